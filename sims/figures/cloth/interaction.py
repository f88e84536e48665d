"""The cloth's gestures: grab, pin, cut, and drag the ball."""

from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np

from sims.pointer import Grip, Pointer
from sims.toolkit.dragging import Point
from sims.toolkit.gestures import DragHandler, Interaction
from sims.toolkit.raycasting import Ray

from .cutting import find_crossed_edges
from .scenes import BALL_RADIUS_M
from .settings import ClothSettings
from .sheet import COLLISION_MARGIN_M, MAX_PINS, Sheet

#: A drag's target is clamped to this distance from the origin along each axis.
DRAG_LIMIT_M = 3.0
#: Once the cloth is taut, a dragged particle lags the pointer. At this distance beyond taut, it follows by half.
DRAG_RESISTANCE_M = 0.6
#: The ball stops this far above the floor, so that it does not crush cloth under it.
BALL_CLEARANCE_M = 0.04
PIN_PICK_RADIUS_M = 0.03
MAX_CUT_RAYS = 48


class Hit(NamedTuple):
    """The result of a ray cast. `slot` is -1 for the ball."""

    kind: Literal["cloth", "pin", "ball"]
    slot: int
    depth_m: float


class ClothInteraction(Interaction):
    """Converts pointer events to cuts, and to targets for the sheet's anchors and ball."""

    def __init__(self, sheet: Sheet, settings: ClothSettings, on_paused_move: Callable[[], None]) -> None:
        self.sheet, self.settings, self.on_paused_move = sheet, settings, on_paused_move
        self.hover_hit: Hit | None = None

    @property
    def highlighted_slots(self) -> list[int]:
        """The particle that is dragged or hovered, if any."""
        hit = self.drag.hit if isinstance(self.drag, GrabDrag) else self.hover_hit
        return [hit.slot] if hit and hit.kind != "ball" else []

    @property
    def cut_rays(self) -> list[Ray]:
        return self.drag.rays if isinstance(self.drag, CutDrag) else []

    def hover(self, event: Pointer) -> Grip:
        if self._is_cutting(event):
            self.hover_hit = None
            return "stroke"
        self.hover_hit = cast_ray(self.sheet, Ray.from_event(event), self.settings.tool == "pin")
        return "hold" if self.hover_hit else None

    def leave(self, event: Pointer) -> None:
        self.hover_hit = None

    def begin_drag(self, event: Pointer) -> DragHandler | None:
        ray, self.hover_hit = Ray.from_event(event), None
        hit = cast_ray(self.sheet, ray, self.settings.tool == "pin")
        if self._is_cutting(event):
            return CutDrag(self.sheet, ray, "hold" if hit else "stroke")
        if hit is None:
            return None
        return (BallDrag if hit.kind == "ball" else ParticleDrag)(self.sheet, hit, ray, self.on_paused_move)

    def click(self, event: Pointer) -> None:
        if self._is_cutting(event) or event.clicks != (1 if self.settings.tool == "pin" else 2):
            return
        self.cancel_drag()
        sheet, self.hover_hit = self.sheet, None
        match cast_ray(sheet, Ray.from_event(event), is_pinning=True):
            case Hit("pin", slot):
                sheet.remove_anchor(slot)
            case Hit("cloth", slot):
                if len(sheet.pinned_slots) >= MAX_PINS:
                    raise ValueError(f"all {MAX_PINS} pins are in use; pull one out first")
                sheet.add_anchor(slot)

    def advance_drag(self) -> None:
        """Update the target of any dragged object. Call it before each step."""
        if isinstance(self.drag, GrabDrag):
            self.drag.has_stepped = True
            self.drag.update_target()

    def _is_cutting(self, event: Pointer) -> bool:
        return self.settings.tool == "cut" or event.shift


class GrabDrag(DragHandler):
    """Drags an object parallel to the screen. A subclass constrains the target and passes it to the sheet."""

    def __init__(self, sheet: Sheet, hit: Hit, ray: Ray, on_paused_move: Callable[[], None]) -> None:
        self.sheet, self.hit, self.on_paused_move = sheet, hit, on_paused_move
        self.depth_ratio = hit.depth_m / ray.focus_m
        position_m = sheet.balls[0, :3] if hit.kind == "ball" else sheet.pos_m[:, hit.slot]
        self.requested_m = position_m.astype(np.float64)
        #: Keeps the object from jumping to the pointer.
        self.offset_m = self.requested_m - ray.point_at(hit.depth_m)
        self.has_stepped = False

    def move(self, event: Pointer) -> None:
        ray = Ray.from_event(event)
        self.requested_m = ray.point_at(self.depth_ratio * ray.focus_m) + self.offset_m
        self.update_target()
        if not self.has_stepped:
            self.on_paused_move()

    def update_target(self) -> None:
        self.sheet.is_driving = True
        self.set_target(self.requested_m.clip(-DRAG_LIMIT_M, DRAG_LIMIT_M))

    def set_target(self, target_m: Point) -> None:
        raise NotImplementedError


class BallDrag(GrabDrag):
    """Drags the ball, which stays above the floor."""

    def set_target(self, target_m: Point) -> None:
        target_m[1] = max(target_m[1], self.sheet.scene.floor_m + BALL_RADIUS_M + BALL_CLEARANCE_M)
        self.sheet.ball_target_m = target_m


class ParticleDrag(GrabDrag):
    """Drags a pin, or a free particle as a temporary anchor, as far as the other anchors and the colliders allow."""

    def __init__(self, sheet: Sheet, hit: Hit, ray: Ray, on_paused_move: Callable[[], None]) -> None:
        super().__init__(sheet, hit, ray, on_paused_move)
        if hit.kind == "cloth":
            sheet.grab_particle(hit.slot)

    def set_target(self, target_m: Point) -> None:
        sheet, slot = self.sheet, self.hit.slot
        max_distances_m = sheet.anchor_distances_m[list(sheet.anchor_targets_m).index(slot)] * sheet.tether_scale
        taut_m = target_m
        for _ in range(3):
            for anchor, max_distance_m in zip(sheet.anchors, max_distances_m, strict=True):
                taut_m = clamp_distance(taut_m, sheet.pos_m[:, anchor], 0, max_distance_m)
        excess_m = float(np.linalg.norm(target_m - taut_m))
        target_m = taut_m + (target_m - taut_m) * excess_m**2 / (excess_m**2 + DRAG_RESISTANCE_M**2)
        for ball in sheet.balls:
            target_m = clamp_distance(target_m, ball[:3], ball[6], np.inf)
        target_m[1] = max(target_m[1], sheet.scene.floor_m + COLLISION_MARGIN_M)
        sheet.anchor_targets_m[slot] = target_m

    def commit(self, event: Pointer) -> None:
        self.sheet.release_particle()

    def cancel(self) -> None:
        self.sheet.release_particle()


class CutDrag(DragHandler):
    """Cuts every layer of cloth that the pointer's ray sweeps."""

    def __init__(self, sheet: Sheet, ray: Ray, grip: Grip) -> None:
        self.sheet, self.rays, self.grip = sheet, [ray], grip

    def move(self, event: Pointer) -> None:
        ray = Ray.from_event(event)
        self.sheet.cut_edges(find_crossed_edges(self.sheet.get_grid_positions_m(), self.rays[-1], ray))
        self.rays = [*self.rays[1 - MAX_CUT_RAYS :], ray]


def cast_ray(sheet: Sheet, ray: Ray, is_pinning: bool) -> Hit | None:
    """Return the first hit. A pin has priority over cloth and, unless `is_pinning`, the ball over cloth on it."""
    mesh, hit = sheet.mesh, None
    pinned_slots = np.array(sheet.pinned_slots, np.int32)
    if pick := ray.pick(sheet.pos_m[:, pinned_slots], PIN_PICK_RADIUS_M):
        hit = Hit("pin", int(pinned_slots[pick[0]]), pick[1])
    elif pick := ray.pick(sheet.pos_m[:, mesh.active_slots], 0.8 * mesh.spacing_m):
        slot = int(mesh.active_slots[pick[0]])
        hit = Hit("pin" if slot in pinned_slots else "cloth", slot, pick[1])
    for ball in sheet.balls:
        depth_m = ray.intersect_sphere(ball[:3], BALL_RADIUS_M)
        if depth_m is not None and (
            hit is None
            or hit.depth_m > depth_m + mesh.spacing_m
            or (not is_pinning and hit.kind == "cloth" and is_touching_ball(sheet.pos_m[:, hit.slot], ball))
        ):
            hit = Hit("ball", -1, depth_m)
    return hit


def is_touching_ball(point_m: np.ndarray, ball: np.ndarray) -> bool:
    return bool(np.linalg.norm(point_m - ball[:3]) < ball[6] + COLLISION_MARGIN_M)


def clamp_distance(point_m: Point, center_m: np.ndarray, min_m: float, max_m: float) -> Point:
    """Return the nearest point to `point_m` whose distance from `center_m` is between `min_m` and `max_m`."""
    distance_m = max(float(np.linalg.norm(point_m - center_m)), 1e-9)
    return center_m + (point_m - center_m) * (min(max(distance_m, min_m), max_m) / distance_m)
