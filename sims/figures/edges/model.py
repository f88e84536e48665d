"""Finds the edges, lines and corners of a picture, and explains one pixel or one vote at a time."""

from typing import Any, Self

from sims.media import Picture
from sims.pointer import Grip, Pointer, View
from sims.simulation import Frame, Readouts, Simulation, command
from sims.toolkit.memo import LastValueCache, LayerCache

from . import view
from .canvas import Canvas
from .detection import ANGLE_COUNT, LIVE_ANGLE_COUNT, Features, Lines, detect_features, detect_lines
from .export import build_tables
from .interaction import EdgesInteraction
from .layout import NARROW, WIDE
from .selection import LAST_STEP, Selection, plan_tour, select_on_tour
from .serialization import decode_strokes, encode_strokes
from .settings import EdgesSettings

MIN_PICTURE_SIZE = 3


class Edges(Simulation):
    """Each result is computed when it is first needed. A step moves the selection, or lets more pixels vote."""

    settings = EdgesSettings()

    def setup(self) -> None:
        self.canvas = Canvas(self.settings)
        self.interaction = EdgesInteraction(self.canvas, self.get_lines)
        self.is_streaming = False
        self._features, self._lines = LastValueCache[Features](), LastValueCache[Lines]()
        self._tour, self._layers = LastValueCache[Any](), LayerCache()

    def reset(self) -> None:
        self.interaction.pinned = self.interaction.drag = None

    def step(self) -> None:
        if self.steps + 1 >= LAST_STEP:
            self.halted = "finished"

    def last_step(self) -> int:
        return LAST_STEP

    def seek(self, step: int) -> None:
        self.interaction.pinned = None
        self.halted = "finished" if step >= LAST_STEP else None

    def get_features(self) -> Features:
        key = self._get_features_key()
        return self._features.get(key, detect_features, *key)

    def get_lines(self) -> Lines:
        key = self._get_lines_key()
        return self._lines.get(key, detect_lines, self.get_features(), *key[1:])

    def _get_features_key(self) -> tuple[Any, ...]:
        settings, picture = self.settings, self.canvas.get_picture(self.seed)
        return picture, settings.blur, settings.threshold, settings.corner_quality, settings.max_corners

    def _get_lines_key(self) -> tuple[Any, ...]:
        voter_count = len(self.get_features().edge_points)
        if self.settings.gradual and not self.is_streaming:
            voter_count = voter_count * min(self.steps, LAST_STEP) // LAST_STEP
        angle_count = LIVE_ANGLE_COUNT if self.is_streaming else ANGLE_COUNT
        return self._get_features_key(), voter_count, angle_count, self.settings.min_votes, self.settings.max_lines

    def get_selection(self, lines: Lines) -> Selection:
        """Return what the reader points at or, by default, the pixel that the run has reached."""
        for selection in (self.interaction.hovered, self.interaction.pinned):
            if selection and selection.is_in_range(lines):
                return selection
        if self.is_streaming or not len(lines.points):
            return Selection((lines.space.shape[1] // 2, lines.space.shape[0] // 2))
        if self.settings.gradual:
            return Selection(tuple(lines.points[-1].tolist()))
        if not len(lines.peaks):
            index = (len(lines.points) - 1) * min(self.steps, LAST_STEP) // LAST_STEP
            return Selection(tuple(lines.points[index].tolist()))
        return select_on_tour(self._tour.get(lines.space, plan_tour, lines), self.steps)

    def pointer(self, event: Pointer) -> Grip:
        return self.interaction.handle_event(event)

    def look(self, view: View) -> None:
        self.interaction.layout = NARROW if view.is_narrow else WIDE

    @command
    def load_picture(self, picture: Picture) -> bool:
        """Search a photograph or the camera. It stays in your browser."""
        if min(picture.width, picture.height) < MIN_PICTURE_SIZE:
            size = f"{picture.width} × {picture.height}"
            raise ValueError(f"a picture must be at least {MIN_PICTURE_SIZE} pixels on each side; got {size}")
        if not picture.is_live:
            with self.canvas.begin_edit():
                self.settings.scene, self.canvas.still, self.canvas.camera_frame = "own", picture, None
                self.canvas.set_strokes(())
            self.is_streaming = False
            self.restart()
        elif self.is_streaming and self.settings.scene != "own":
            # The reader has chosen a sample since the last frame.
            self.is_streaming = False
            return False
        else:
            self.settings.scene, self.canvas.camera_frame = "own", picture
            self.is_streaming, self.halted = True, "live"
        return True

    def stream_ended(self, command: str) -> None:
        self.is_streaming = False
        self.halted = "finished" if self.steps >= LAST_STEP else None

    @command
    def undo(self) -> None:
        """Take back the last stroke or picture (Ctrl+Z)."""
        self.interaction.cancel_drag()
        self.canvas.set_state(self.canvas.undo_stack.pop())

    @command
    def clear(self) -> None:
        """Rub out what you drew on this picture. Undo brings it back."""
        self.interaction.cancel_drag()
        with self.canvas.begin_edit():
            self.canvas.set_strokes(())

    def save(self) -> Any:
        # A tracing of the reader's picture is as private as the picture.
        return None if self.settings.scene == "own" else encode_strokes(self.canvas.strokes) or None

    def restore(self, saved: Any) -> None:
        self.canvas.set_strokes(decode_strokes(saved))

    def get_link_note(self) -> str:
        return "The link leaves out your picture, and what you drew on it." if self.canvas.own_picture else ""

    def shows_work(self) -> bool:
        return bool(self.canvas.strokes or (self.settings.scene == "own" and self.canvas.still))

    def save_work(self) -> Any:
        state, history = self.canvas.get_state(), self.canvas.undo_stack.save()
        return {"state": state, "history": history} if state["drawings"] or state["still"] or history else None

    def restore_work(self, work: Any) -> None:
        self.canvas.set_state(work["state"] | {"scene": self.settings.scene})
        self.canvas.undo_stack.restore(work["history"])

    def inherit_work(self, previous: Self) -> None:
        inherited = {
            scene: strokes for scene, strokes in previous.canvas.drawings.items() if scene != self.settings.scene
        }
        self.canvas.drawings = inherited | self.canvas.drawings
        self.canvas.still = self.canvas.still or previous.canvas.still

    def frame(self) -> Frame:
        features, lines, layout, get_layers = (
            self.get_features(),
            self.get_lines(),
            self.interaction.layout,
            self._layers.get,
        )
        pixel, cell = self.get_selection(lines)
        # Each detection has a new space, so that identifies it.
        features_key, lines_key, shown = (self._get_features_key(), layout), (lines.space, layout), self.settings.view
        return {
            **get_layers("labels", (layout, shown, lines.votes.shape), view.build_labels, layout, shown, lines),
            **get_layers("thumbnails", features_key, view.build_thumbnails, layout, features),
            **get_layers("picture", (features_key, shown), view.build_picture, layout, features, shown),
            **get_layers("lines", lines_key, view.build_lines, layout, lines),
            **get_layers("cell", (lines_key, cell), view.build_cell, layout, lines, cell),
            **get_layers("pixel", (lines_key, pixel, cell), view.build_pixel, layout, features, lines, pixel, cell),
        }

    def export_tables(self) -> Frame:
        return build_tables(self.get_features(), self.get_lines())

    def readouts(self) -> Readouts:
        features, lines = self.get_features(), self.get_lines()
        is_empty = self.settings.scene == "own" and not (self.canvas.own_picture or self.canvas.strokes)
        return {
            "edge_count": len(features.edge_points),
            "line_count": len(lines.peaks),
            "corner_count": len(features.corners),
            "legend": view.LEGENDS[self.settings.view],
            "selection": view.describe_selection(features, lines, self.get_selection(lines)),
            "message": "Choose, drop or paste a picture, or start the camera." if is_empty else "",
        }
