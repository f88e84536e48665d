"""Hit tests for a pointer in three dimensions."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sims.pointer import Pointer

from .dragging import Point


class Ray(NamedTuple):
    """The line from the camera through the pointer."""

    eye_m: Point
    direction: Point
    #: The depth of the event's point, and the hit tolerance at that depth.
    focus_m: float
    reach_m: float

    @classmethod
    def from_event(cls, event: Pointer) -> Ray:
        """Return the ray of `event`. Without a camera, it points along -z from far away."""
        point = np.array([event.x, event.y, event.z], np.float64)
        eye = point + np.array([0, 0, 100]) if event.eye is None else np.array(event.eye, np.float64)
        distance = max(float(np.linalg.norm(point - eye)), 1e-9)
        return cls(eye, (point - eye) / distance, distance, event.reach)

    def point_at(self, depth_m: float) -> Point:
        """Return the point at `depth_m` along the ray."""
        return self.eye_m + depth_m * self.direction

    def project(self, points_m: NDArray) -> tuple[NDArray, NDArray]:
        """Return each point's depth along the ray and its distance from it, which is infinite behind the camera."""
        offsets = points_m - self.eye_m[:, None]
        depth = (offsets * self.direction[:, None]).sum(axis=0)
        distance_off_ray = np.sqrt(np.maximum(np.square(offsets).sum(axis=0) - depth * depth, 0))
        return depth, np.where(depth > 0, distance_off_ray, np.inf)

    def pick(self, points_m: NDArray, radius_m: float) -> tuple[int, float] | None:
        """Return the index and depth of the point under the pointer, or else of the closest within reach, or None."""
        depth, distance_off_ray = self.project(points_m)
        if (is_under_pointer := distance_off_ray <= radius_m).any():
            candidates = is_under_pointer & (depth <= depth[is_under_pointer].min() + 2 * radius_m)
        else:
            candidates = distance_off_ray <= self.reach_m * depth / self.focus_m
        if not candidates.any():
            return None
        best = int(np.where(candidates, distance_off_ray, np.inf).argmin())
        return best, float(depth[best])

    def intersect_sphere(self, center_m: NDArray, radius_m: float) -> float | None:
        """Return the depth at which the ray enters a sphere, or None."""
        (depth,), (distance_off_ray,) = self.project(center_m[:, None])
        return float(depth - np.sqrt(radius_m**2 - distance_off_ray**2)) if distance_off_ray < radius_m else None

    def intersect_plane(self, point_m: Point, normal: Point) -> Point | None:
        """Return where the ray crosses the plane through `point_m`, or None."""
        plane_distance_m, normal_component = (
            float(((point_m - self.eye_m) * normal).sum()),
            float((self.direction * normal).sum()),
        )
        return self.point_at(plane_distance_m / normal_component) if plane_distance_m * normal_component > 0 else None
