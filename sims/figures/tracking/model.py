"""Follows a box or a colour through a generated scene or the camera. One step is one frame, or one iteration."""

from typing import Any

from sims import Frame, Grip, Pointer, Readouts, Simulation, View, command
from sims.media import Picture

from .export import build_tables
from .interaction import BoxDrag, TrackingInteraction
from .run import Run
from .scenes import Camera, build_scene
from .serialization import Selection, encode_selections, parse_selections
from .settings import TrackingSettings
from .view import Stage, build_readouts

MIN_CAMERA_SIZE = 16


class Tracking(Simulation):
    settings = TrackingSettings()

    @property
    def steps_per_second(self) -> float:  # type: ignore[override]
        """The scene is still while a box is drawn, and the camera's frames set their own rate."""
        if self.interaction.drag:
            return 0
        return 4 if self.settings.iterate else 0 if self.camera else 60

    def setup(self) -> None:
        self.selections: dict[str, Selection] = {}
        self.still: Picture | None = None
        self.camera: Camera | None = None
        self.is_streaming = self.is_narrow = False
        self.interaction = TrackingInteraction(self)

    def reset(self) -> None:
        settings = self.settings
        scene = self.camera or build_scene(settings.scene, settings.tool, settings.seed, self.still)
        self.run = Run(settings, scene, self.selections.get(settings.tool))
        self.stage = Stage(self.run, self.is_narrow)

    def step(self) -> None:
        self.run.advance()

    def last_step(self) -> int | None:
        return None if self.camera else self.run.first_step + len(self.run.states) - 1

    def seek(self, step: int) -> None:
        self.steps = max(step, self.run.first_step)
        self.run.seek(self.steps)

    def changed(self, names: set[str]) -> None:
        self.interaction.cancel_drag()
        if "scene" in names:
            self.selections, self.camera = {}, None
        # A camera cannot return to the frame that the template came from, so its run continues where it can.
        if not self.camera or names & {"tool", "levels"}:
            self.restart()
        elif "iterate" in names:
            self.run.replace_state(iteration=0 if self.settings.iterate else self.run.state.estimate.iteration_count)

    def select_target(self, center: complex, size: complex) -> None:
        """Restart from the current frame, with the box of this `center` and `size` or the colour at `center`."""
        center, size = (complex(round(value.real, 1), round(value.imag, 1)) for value in (center, size))
        self.selections = self.selections | {self.settings.tool: Selection(self.run.state.time, center, size)}
        self.restart()

    def pointer(self, event: Pointer) -> Grip:
        return self.interaction.handle_event(event)

    @command
    def load_picture(self, picture: Picture) -> bool:
        """Track in your camera's view, or in a picture of yours that drifts across the meadow."""
        if picture.is_live and min(picture.width, picture.height) < MIN_CAMERA_SIZE:
            raise ValueError(
                f"a camera frame must be at least {MIN_CAMERA_SIZE} pixels on each side; "
                f"got {picture.width} x {picture.height}"
            )
        if picture.is_live and self.is_streaming:
            if self.camera is None:
                # The reader has chosen another scene, so the camera stops.
                self.is_streaming = False
                return False
            if picture.rgb.shape == self.camera.picture.rgb.shape:
                self.camera.picture = picture
                if not self.settings.iterate:
                    self.run.advance()
                return True
        self.settings.update(scene="own")
        self.selections, self.is_streaming = {}, picture.is_live
        self.camera, self.still = (Camera(picture), self.still) if picture.is_live else (None, picture)
        self.restart()
        return True

    def stream_ended(self, command: str) -> None:
        self.is_streaming = False

    @command
    def clear_paint(self) -> None:
        """Wipe the paint, and keep following the same colour."""
        self.run.replace_state(path=self.run.state.path[-1:])

    def save(self) -> Any:
        return None if self.settings.scene == "own" else encode_selections(self.selections)

    def restore(self, saved: Any) -> None:
        self.selections = parse_selections(saved)
        self.restart()

    def save_work(self) -> Any:
        selections = None if self.camera else encode_selections(self.selections)
        return {"selections": selections, "picture": self.still and self.still.to_work()}

    def restore_work(self, work: Any) -> None:
        self.still = None if work["picture"] is None else Picture.from_work(work["picture"])
        self.restore(work["selections"] or {})

    def shows_work(self) -> bool:
        return not self.camera and (bool(self.selections) or (self.settings.scene == "own" and bool(self.still)))

    def inherit_work(self, previous: Tracking) -> None:
        self.still = self.still or previous.still

    def get_link_note(self) -> str:
        return "The link does not include your picture or camera." if self.settings.scene == "own" else ""

    def look(self, view: View) -> None:
        if view.is_narrow != self.is_narrow:
            self.is_narrow, self.stage = view.is_narrow, Stage(self.run, view.is_narrow)

    def frame(self) -> Frame:
        drag = self.interaction.drag
        return self.stage.build_frame((drag.start, drag.end) if isinstance(drag, BoxDrag) else None)

    def export_tables(self) -> Frame:
        return build_tables(self.run)

    def readouts(self) -> Readouts:
        readouts = build_readouts(self.run)
        if self.settings.scene == "own" and not (self.camera or self.still):
            readouts["message"] = "Start the camera, or choose a picture."
        elif self.camera and not self.is_streaming:
            readouts["message"] = "The camera is off. This is its last frame."
        return readouts
