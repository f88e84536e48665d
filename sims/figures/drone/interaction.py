"""Drags the target or the craft, and handles clicks on a rotor or in empty space."""

import math
from typing import Literal, NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike

from sims.pointer import Grip, Pointer
from sims.toolkit.dragging import GrabTarget, Point
from sims.toolkit.gestures import DragHandler, Interaction
from sims.toolkit.raycasting import Ray

from .airframe import HUBS_M, ROTOR_RADIUS_M
from .flight import Craft
from .forces import BOUNDARY_M, CEILING_M
from .target import HOME_M, MAX_TARGET_M, MIN_TARGET_M, Target

UP = np.array([0.0, 1.0, 0.0])
#: The center of the body, and then each hub.
HANDLES_M = np.vstack([np.zeros(3), HUBS_M])
TARGET_RADIUS_M, FLOOR_MARKER_RADIUS_M = 0.07, 0.16


class DroneModel(Protocol):
    """What the interaction needs of the model."""

    craft: Craft
    target: Target
    is_tumbling: bool

    def begin_manual_control(self) -> None: ...
    def toggle_rotor(self, index: int) -> None: ...


class Hit(NamedTuple):
    """The target, its marker on the floor, or the craft's handle at index `handle` of HANDLES_M."""

    part: Literal["target", "floor_marker", "craft"]
    position_m: Point
    handle: int = 0


def hit_test(ray: Ray, craft: Craft, target: Target | None) -> Hit | None:
    """Return what `ray` hits. The target has priority over the craft's center, which often coincides with it."""
    handles_m = craft.pos_m[:, None] + craft.axes @ HANDLES_M.T
    _, distances_m = ray.project(handles_m)
    if target and ray.pick(target_m := target.pos_m[:, None], TARGET_RADIUS_M):
        _, (distance_m,) = ray.project(target_m)
        if distance_m <= max(distances_m[1:].min(), TARGET_RADIUS_M):
            return Hit("target", target.pos_m.copy())
    if ray.pick(handles_m, ROTOR_RADIUS_M):
        handle = int(distances_m.argmin())
        return Hit("craft", handles_m[:, handle], handle)
    if target and ray.pick((marker_m := target.pos_m * (1 - UP))[:, None], FLOOR_MARKER_RADIUS_M):
        return Hit("floor_marker", marker_m)
    return None


def get_drag_plane_normal(ray: Ray) -> Point:
    """The plane is vertical and faces the camera, or is horizontal if the camera looks steeply down."""
    to_eye_m = ray.eye_m - HOME_M
    return UP if to_eye_m[1] > 0.8 * math.hypot(*to_eye_m) else to_eye_m * (1 - UP)


class PlaneDrag(DragHandler):
    """Moves `grab.goal` in a plane through `hit`. The plane is horizontal for the floor marker, or with Shift."""

    def __init__(self, hit: Hit, event: Pointer, low_m: ArrayLike, high_m: ArrayLike) -> None:
        self.hit, ray = hit, Ray.from_event(event)
        self.normal = UP if event.shift or hit.part == "floor_marker" else get_drag_plane_normal(ray)
        point_m = ray.intersect_plane(hit.position_m, self.normal)
        self.grab = GrabTarget(0, hit.position_m, hit.position_m if point_m is None else point_m, low_m, high_m)

    def move(self, event: Pointer) -> None:
        if (point_m := Ray.from_event(event).intersect_plane(self.hit.position_m, self.normal)) is not None:
            self.grab.set_goal(point_m)


class CraftDrag(PlaneDrag):
    """Pulls the craft by a tether from `attachment_m`, in the body frame, to `grab.goal`."""

    def __init__(self, hit: Hit, event: Pointer) -> None:
        super().__init__(hit, event, (-BOUNDARY_M, 0, -BOUNDARY_M), (BOUNDARY_M, CEILING_M, BOUNDARY_M))
        self.attachment_m = HANDLES_M[hit.handle]


class TargetDrag(PlaneDrag):
    def __init__(self, hit: Hit, event: Pointer, target: Target) -> None:
        super().__init__(hit, event, MIN_TARGET_M, MAX_TARGET_M)
        self.target = target

    def move(self, event: Pointer) -> None:
        super().move(event)
        x, y, z = self.grab.goal
        self.target.set_position((x, self.target.pos_m[1] if self.hit.part == "floor_marker" else y, z))


class DroneInteraction(Interaction):
    def __init__(self, model: DroneModel) -> None:
        self.model = model

    def hover(self, event: Pointer) -> Grip:
        return "hold" if self._hit_test(event) else None

    def begin_drag(self, event: Pointer) -> DragHandler | None:
        if not (hit := self._hit_test(event)):
            return None
        if hit.part == "craft":
            return CraftDrag(hit, event)
        self.model.begin_manual_control()
        return TargetDrag(hit, event, self.model.target)

    def click(self, event: Pointer) -> None:
        if self.model.is_tumbling:
            return
        if hit := self._hit_test(event):
            if hit.handle:
                self.model.toggle_rotor(hit.handle - 1)
            return
        ray = Ray.from_event(event)
        if (point_m := ray.intersect_plane(np.array(HOME_M), get_drag_plane_normal(ray))) is not None:
            self.model.begin_manual_control()
            self.model.target.set_position(point_m)

    def _hit_test(self, event: Pointer) -> Hit | None:
        model = self.model
        return hit_test(Ray.from_event(event), model.craft, None if model.is_tumbling else model.target)
