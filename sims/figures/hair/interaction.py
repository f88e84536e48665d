"""Combs the hair, aims the dryer, pulls strands, and moves the head."""

import math

import numpy as np

from sims.arrays import F32Vector, F64Vector
from sims.pointer import Grip, Pointer
from sims.toolkit.dragging import GrabTarget, clamp_length, find_nearest
from sims.toolkit.gestures import DragHandler, Interaction

from .external_forces import set_comb_coupling
from .scalp import MAX_ORIGIN_M, MIN_ORIGIN_M
from .settings import HairSettings
from .springs import ROOT_MASSES
from .strands import Strands

MAX_DRAG_SPEED_M_S = 3.0
#: The rate at which hair among the teeth relaxes to the comb's velocity.
COMB_PER_S = 500.0
#: The discs by which the head and a single strand's block are dragged: x and y from the origin, and radius.
FACE_HANDLE_M, BLOCK_HANDLE_M = (-0.055, -0.045, 0.062), (0, 0.015, 0.035)


class ToolDrag(DragHandler):
    """Moves the comb or the dryer. `action` is the tool's name."""

    def __init__(self, action: str, strands: Strands, grab: GrabTarget) -> None:
        self.action, self.strands, self.grab = action, strands, grab

    def move(self, event: Pointer) -> None:
        grab = self.grab
        self.set_goal(event)
        # No step has run since the press, so the figure may be paused.
        if not grab.has_stepped:
            previous_m = grab.position
            self.translate(grab.snap_to_goal() - previous_m)

    def set_goal(self, event: Pointer) -> None:
        self.grab.set_goal((event.x, event.y))

    def translate(self, shift_m: F64Vector) -> None:
        """Move any held masses immediately."""

    def advance(self, frame_s: float) -> None:
        self.strands.tool_m_s[:] = self.grab.advance(frame_s)


class PullDrag(ToolDrag):
    """Holds one mass of each nearby strand, until a strand is `max_pull_ratio` times its unloaded length."""

    def __init__(self, strands: Strands, grab: GrabTarget, max_pull_ratio: float) -> None:
        super().__init__("pull", strands, grab)
        self.max_pull_ratio = max_pull_ratio
        distances_m = np.hypot(*(strands.grid_m[:, ROOT_MASSES:] - grab.position[:, None, None]))
        nearby = np.flatnonzero(distances_m.min(axis=0) <= distances_m.min() + 0.015)
        self.held_indices = (ROOT_MASSES + distances_m.argmin(axis=0)[nearby]) * strands.count + nearby

    def set_goal(self, event: Pointer) -> None:
        super().set_goal(event)
        strands, shift_m = self.strands, self.grab.goal - self.grab.position
        row, strand = np.divmod(self.held_indices, strands.count)
        from_root_m = strands.pos_m[:, self.held_indices] - strands.grid_m[:, 1, strand]
        max_m = np.maximum(self.max_pull_ratio * (row - 1) * strands.spacing_m[strand], np.hypot(*from_root_m))
        for _ in range(6):
            tightest = (np.hypot(*(from_root_m + shift_m[:, None])) - max_m).argmax()
            shift_m = clamp_length(from_root_m[:, tightest] + shift_m, max_m[tightest]) - from_root_m[:, tightest]
        self.grab.goal = self.grab.position + shift_m

    def translate(self, shift_m: F64Vector) -> None:
        self.strands.pos_m[:, self.held_indices] += shift_m[:, None]

    def advance(self, frame_s: float) -> None:
        super().advance(frame_s)
        self.strands.coupling[self.held_indices] = 1


class HeadDrag(ToolDrag):
    """Moves the roots, and updates `origin_m` in place."""

    def __init__(self, strands: Strands, origin_m: F64Vector, point_m: F64Vector) -> None:
        grab = GrabTarget(0, origin_m, point_m, MIN_ORIGIN_M, MAX_ORIGIN_M, MAX_DRAG_SPEED_M_S)
        super().__init__("head", strands, grab)
        self.origin_m = origin_m

    def translate(self, shift_m: F64Vector) -> None:
        self.origin_m += shift_m
        self.strands.pos_m += shift_m[:, None]

    def advance(self, frame_s: float) -> None:
        super().advance(frame_s)
        self.strands.head_m_s[:], self.origin_m[:] = self.strands.tool_m_s, self.grab.position


class HairInteraction(Interaction):
    drag: ToolDrag | None
    handle_m: tuple[float, ...]

    def __init__(self, strands: Strands, origin_m: F64Vector, settings: HairSettings) -> None:
        self.strands, self.origin_m, self.settings = strands, origin_m, settings
        self.handle_m, self.max_pull_ratio = (FACE_HANDLE_M, 1.1) if settings.scene == "head" else (BLOCK_HANDLE_M, 2.2)
        self._hover_action: str | None = None
        self._hover_m = np.zeros(2)

    @property
    def action(self) -> str | None:
        """What a press is doing, or would do: "comb", "blow", "pull", "head" or None."""
        return self.drag.action if self.drag else self._hover_action

    def hover(self, event: Pointer) -> Grip:
        self._hover_m = np.array([event.x, event.y])
        self._hover_action, grip = self._hit_test(self._hover_m, event.reach)
        return grip

    def leave(self, event: Pointer) -> None:
        self._hover_action = None

    def begin_drag(self, event: Pointer) -> ToolDrag | None:
        self._hover_action, point_m = None, np.array([event.x, event.y])
        action, grip = self._hit_test(point_m, event.reach)
        if action is None:
            return None
        if action == "head":
            return HeadDrag(self.strands, self.origin_m, point_m)
        grab = GrabTarget(0, point_m, point_m, max_speed=math.inf if action == "blow" else MAX_DRAG_SPEED_M_S)
        if action == "pull":
            return PullDrag(self.strands, grab, self.max_pull_ratio)
        drag = ToolDrag(action, self.strands, grab)
        drag.grip = grip
        return drag

    def get_pose(self) -> F32Vector:
        """Return the tool's position and direction. The dryer aims at the hair, and the comb away from the head."""
        point_m = self.drag.grab.position if self.drag else self._hover_m
        direction_m = point_m - self.origin_m
        if self.action == "blow":
            direction_m = self.origin_m + np.array([0.04, -0.14]) - point_m
        angle_rad = math.atan2(direction_m[1], direction_m[0])
        return np.array([*point_m, math.cos(angle_rad), math.sin(angle_rad)], np.float32)

    def advance(self, frame_s: float, dt_s: float) -> None:
        """Set the coupling and the velocities of the tool and the head, for the next `frame_s` in steps of `dt_s`."""
        strands = self.strands
        strands.coupling[:] = strands.head_m_s[:] = 0
        if self.drag:
            if self.action == "comb":
                set_comb_coupling(strands.coupling, strands.pos_m, -math.expm1(-COMB_PER_S * dt_s), self.get_pose())
            self.drag.advance(frame_s)

    def _hit_test(self, point_m: F64Vector, reach_m: float) -> tuple[str | None, Grip]:
        """Return the action and the grip of a press at `point_m`."""
        if math.dist(point_m, self.origin_m + self.handle_m[:2]) < self.handle_m[2]:
            return "head", "hold"
        strands, tool, free = self.strands, self.settings.tool, slice(ROOT_MASSES * self.strands.count, None)
        if find_nearest(strands.pos_m[:, free], point_m, reach_m, strands.spacing_m[free].clip(0, 0.04) / 2) is None:
            return (None, None) if tool == "pull" else (tool, "stroke")
        return tool, "hold"
