"""Drags that move a body, change its velocity by the tip of its arrow, or launch a new one."""

from typing import Protocol

from sims.pointer import Grip, Pointer
from sims.toolkit.gestures import DragHandler, Interaction

from .bodies import Body
from .reference_frames import ReferenceFrame
from .run import Run
from .settings import GravitySettings


class GravityModel(Protocol):
    """What the interaction needs of the model."""

    settings: GravitySettings
    run: Run
    halted: str | None

    @property
    def reference_frame(self) -> ReferenceFrame: ...
    def select_body(self, tag: int) -> None: ...
    def set_anchor(self, tag: int) -> None: ...
    def edit_body(self, body: Body, series: object = None, clear_trail: bool = False) -> None: ...


class BodyDrag(DragHandler):
    """Changes only a draft of `body`, and applies it as one edit on commit, so there is nothing to roll back."""

    clears_trail = False

    def __init__(self, model: GravityModel, body: Body, event: Pointer) -> None:
        self.model, self.body, self.start = model, body, complex(event.x, event.y)
        self.reference_frame, self.arrow_time = model.reference_frame, model.run.config.scene.arrow_time
        #: None until the pointer has moved further than it does in a click.
        self.draft: Body | None = None
        # The run is paused during the drag, so the predicted path is exactly the one that follows.
        model.halted = "held"

    def apply_offset(self, position: complex, velocity: complex, offset: complex) -> tuple[complex, complex]:
        """Return the draft's position and velocity after the pointer has moved by `offset`."""
        raise NotImplementedError

    def move(self, event: Pointer) -> None:
        offset, frame = complex(event.x, event.y) - self.start, self.reference_frame
        if self.draft or abs(offset) > event.reach / 3:
            position, velocity = frame.transform_position(self.body.position), frame.transform_velocity(self.body)
            self.draft = frame.inverse_transform(self.body, *self.apply_offset(position, velocity, offset))

    def commit(self, event: Pointer) -> None:
        self.move(event)
        self.model.halted = None
        if self.draft:
            self.apply_draft(self.draft)
        else:
            self.select_body()

    def cancel(self) -> None:
        self.model.halted = None

    def apply_draft(self, draft: Body) -> None:
        self.model.edit_body(draft, clear_trail=self.clears_trail)

    def select_body(self) -> None:
        """Handle a drag that was only a click."""
        if self.model.settings.reference == "follow":
            self.model.set_anchor(self.body.tag)
        self.model.select_body(self.body.tag)


class VelocityDrag(BodyDrag):
    """Drags the tip of the selected body's velocity arrow."""

    def apply_offset(self, position: complex, velocity: complex, offset: complex) -> tuple[complex, complex]:
        return position, velocity + offset / self.arrow_time


class PositionDrag(BodyDrag):
    """Drags a body, and keeps its velocity in the frame of reference."""

    clears_trail = True

    def apply_offset(self, position: complex, velocity: complex, offset: complex) -> tuple[complex, complex]:
        return position + offset, velocity


class LaunchDrag(VelocityDrag):
    """Drags out the velocity arrow of a new body. Its tag is 0 if the scene is full."""

    grip = "stroke"
    clears_trail = True

    def __init__(self, model: GravityModel, event: Pointer) -> None:
        body = Body(model.run.bodies.find_free_tag(), model.settings.launch_mass, 0j, 0j)
        super().__init__(model, model.reference_frame.inverse_transform(body, complex(event.x, event.y), 0j), event)

    def apply_draft(self, draft: Body) -> None:
        if not draft.tag:
            body_count = len(self.model.run.bodies.tags)
            raise ValueError(f"There is room for {body_count} bodies. Delete one to launch another.")
        super().apply_draft(draft)

    def select_body(self) -> None:
        self.model.select_body(0)


class GravityInteraction(Interaction):
    def __init__(self, model: GravityModel) -> None:
        self.model = model

    @property
    def draft(self) -> Body | None:
        """The dragged body as it would be if it were released now."""
        draft = self.drag.draft if isinstance(self.drag, BodyDrag) else None
        return draft if draft and draft.tag else None

    def hover(self, event: Pointer) -> Grip:
        if not self._accepts_drag(event):
            return None
        return "hold" if self._hit_test(event) else "stroke"

    def begin_drag(self, event: Pointer) -> DragHandler | None:
        if not self._accepts_drag(event):
            return None
        if hit := self._hit_test(event):
            drag_type, body = hit
            return drag_type(self.model, body, event)
        return LaunchDrag(self.model, event)

    def _accepts_drag(self, event: Pointer) -> bool:
        """Shift leaves the drag to the camera."""
        return not (event.shift or self.model.run.diverged)

    def _hit_test(self, event: Pointer) -> tuple[type[BodyDrag], Body] | None:
        """Return the drag type and the body for the nearest body or arrow tip within `event.reach`."""
        run, frame, point = self.model.run, self.model.reference_frame, complex(event.x, event.y)
        bodies, scene = run.bodies, run.config.scene
        radii = scene.compute_radii(bodies.mass[: len(bodies.tags)]).tolist()
        targets: list[tuple[float, type[BodyDrag], Body]] = []
        for body, radius in zip(bodies.get_tagged(), radii, strict=True):
            offset = point - frame.transform_position(body.position)
            targets.append((abs(offset) - radius, PositionDrag, body))
            if body.tag == self.model.settings.selected:
                targets.append((abs(offset - scene.arrow_time * frame.transform_velocity(body)), VelocityDrag, body))
        nearest = min(targets, key=lambda target: target[0], default=None)
        return nearest[1:] if nearest and nearest[0] < event.reach else None
