"""Drags the ball, tilts the tank, and stirs, pours or inspects the water. Events are in the world's frame."""

import math
from collections.abc import Callable

import numpy as np

from sims.pointer import Grip, Pointer
from sims.toolkit.dragging import GrabTarget, Point, find_nearest
from sims.toolkit.gestures import DragHandler, Interaction
from sims.water.tank import Tank

from . import tools
from .settings import MAX_TILT_DEG, WaterSettings

MAX_DRAG_SPEED_M_S = 8.0


def inspect_nearest_particle(tank: Tank, point_m: Point) -> None:
    """Select the particle nearest to `point_m`, which is in the tank's frame."""
    tank.inspected_id = find_nearest(tank.pos_m[:, tank.get_indices_by_id()], point_m, math.inf) or 0


class BallDrag(DragHandler):
    """Moves the ball kinematically, and releases it at the pointer's velocity."""

    def __init__(self, tank: Tank, event: Pointer, on_release: Callable[[], None]) -> None:
        self.tank, self.on_release = tank, on_release
        ball_m = tank.to_world(tank.ball[:2, None])[:, 0]
        self.grab = GrabTarget(0, ball_m, (event.x, event.y), max_speed=MAX_DRAG_SPEED_M_S)

    def move(self, event: Pointer) -> None:
        tank, grab, radius_m = self.tank, self.grab, self.tank.ball[4]
        grab.set_goal((event.x, event.y))
        clamped_m = np.clip(tank.from_world(grab.goal), radius_m, tank.size_m - radius_m)
        grab.goal = tank.to_world(clamped_m[:, None])[:, 0].astype(np.float64)
        if not grab.has_stepped:
            tank.ball[:2] = tank.from_world(grab.snap_to_goal())

    def advance(self, step_s: float) -> None:
        self.grab.advance(step_s)
        self.tank.ball[2:4] = (self.tank.from_world(self.grab.position) - self.tank.ball[:2]) / step_s

    def commit(self, event: Pointer) -> None:
        self._set_release_velocity()
        self.on_release()

    def cancel(self) -> None:
        self._set_release_velocity()

    def _set_release_velocity(self) -> None:
        self.tank.ball[2:4] = self.grab.get_release_velocity() @ self.tank.get_rotation()


class TiltDrag(DragHandler):
    """Sets the tilt that keeps the pressed point in line with the pointer, as seen from the tank's center."""

    grip = "stroke"

    def __init__(self, tank: Tank, settings: WaterSettings, event: Pointer) -> None:
        self.settings, self.offset_rad = settings, math.atan2(event.y, event.x) - tank.tilt_rad

    def move(self, event: Pointer) -> None:
        tilt_deg = math.degrees(math.remainder(math.atan2(event.y, event.x) - self.offset_rad, math.tau))
        self.settings.tilt = max(-MAX_TILT_DEG, min(round(2 * tilt_deg) / 2, MAX_TILT_DEG))


class InspectDrag(DragHandler):
    grip = "stroke"

    def __init__(self, tank: Tank, event: Pointer) -> None:
        self.tank = tank
        self.move(event)

    def move(self, event: Pointer) -> None:
        inspect_nearest_particle(self.tank, self.tank.from_world((event.x, event.y)))


class BrushDrag(DragHandler):
    """Stirs at the pointer in each step, or pours there if it has an `emitter`."""

    grip = "stroke"

    def __init__(self, tank: Tank, event: Pointer, emitter: tools.Emitter | None) -> None:
        self.tank, self.emitter = tank, emitter
        self.grab = GrabTarget(0, (event.x, event.y), (event.x, event.y), max_speed=MAX_DRAG_SPEED_M_S)

    def move(self, event: Pointer) -> None:
        self.grab.set_goal((event.x, event.y))

    def advance(self, step_s: float, gravity_m_s2: float) -> None:
        tank = self.tank
        vel_m_s, center_m = self.grab.advance(step_s) @ tank.get_rotation(), tank.from_world(self.grab.position)
        if self.emitter:
            self.emitter.emit(tank, center_m, gravity_m_s2, step_s)
        else:
            tools.apply_stir(tank, center_m, vel_m_s, step_s)


class WaterInteraction(Interaction):
    def __init__(self, tank: Tank, settings: WaterSettings, on_ball_release: Callable[[], None]) -> None:
        self.tank, self.settings, self.on_ball_release = tank, settings, on_ball_release
        self.emitter = tools.Emitter()
        self._hover_m: Point | None = None

    @property
    def brush_m(self) -> Point | None:
        """The center of the brush's outline, or None if it is hidden."""
        return self.drag.grab.goal if isinstance(self.drag, BrushDrag) else self._hover_m

    def hover(self, event: Pointer) -> Grip:
        action, point_m = self._get_action(event), np.array([event.x, event.y])
        self._hover_m = point_m if action in {"splash", "pour"} else None
        if action == "splash":
            # A stroke may begin in the air, but the cursor changes only over water.
            nearest = find_nearest(self.tank.pos_m, self.tank.from_world(point_m), tools.BRUSH_RADIUS_M / 3)
            return None if nearest is None else "stroke"
        return "hold" if action == "ball" else "stroke"

    def begin_drag(self, event: Pointer) -> DragHandler:
        self._hover_m = None
        match action := self._get_action(event):
            case "ball":
                return BallDrag(self.tank, event, self.on_ball_release)
            case "tilt":
                return TiltDrag(self.tank, self.settings, event)
            case "inspect":
                return InspectDrag(self.tank, event)
        return BrushDrag(self.tank, event, self.emitter if action == "pour" else None)

    def click(self, event: Pointer) -> None:
        self._hover_m = None
        if self._get_action(event) == "splash":
            tools.apply_splash(self.tank, self.tank.from_world((event.x, event.y)))

    def leave(self, event: Pointer) -> None:
        self._hover_m = None

    def advance(self, step_s: float) -> None:
        """Apply any drag for one step."""
        if isinstance(self.drag, BallDrag):
            self.drag.advance(step_s)
        elif isinstance(self.drag, BrushDrag):
            self.drag.advance(step_s, self.settings.gravity)

    def _get_action(self, event: Pointer) -> str:
        """Return "ball" on the ball, "tilt" outside the tank, and otherwise the selected tool."""
        tank, point_m = self.tank, self.tank.from_world((event.x, event.y))
        if tank.ball[4] > 0 and find_nearest(tank.ball[:2, None], point_m, event.reach / 2, tank.ball[4]) is not None:
            return "ball"
        return self.settings.tool if ((point_m >= 0) & (point_m <= tank.size_m)).all() else "tilt"
