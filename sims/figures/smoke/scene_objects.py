"""Obstacles and emitters. A position is x + iy, in metres."""

import math
from cmath import rect
from typing import Any, NamedTuple

import numpy as np

from sims.smoke.fluid import Splat

KINDS = ("obstacle", "radial", "swirl", "jet")
MAX_OBJECTS, MAX_POINTS = 40, 600
MIN_RADIUS_M, MAX_RADIUS_M = 0.02, 0.15
DYE_COUNT = 3
SOURCE_M_S, SWIRL_M_S, JET_M_S = 0.5, 2.2, 1.0


def create_splat(
    position: complex, radius_m: float, *, relaxation: float = 0.0, velocity: complex = 0j, spin_m_s: float = 0.0,
    dye: int = 0, amount: float = 0.0, heat: float = 0.0,
) -> Splat:  # fmt: skip
    """Return a splat for `Fluid.add_splats`. Its dye displaces the others."""
    dyes = (amount if index == dye % DYE_COUNT else -amount for index in range(DYE_COUNT))
    return position.real, position.imag, radius_m, relaxation, velocity.real, velocity.imag, spin_m_s, *dyes, heat


class SceneObject(NamedTuple):
    """An obstacle, which is a thick polyline through `points`, or an emitter, which has one point."""

    kind: str
    points: tuple[complex, ...]
    radius_m: float
    #: The emitter's first dye. A swirl with an odd index rotates clockwise.
    dye: int = 0

    def get_segments(self) -> tuple[Any, Any]:
        """Return the start points and the end points of the segments."""
        points = np.array(self.points)
        return (points[:-1], points[1:]) if len(points) > 1 else (points, points)

    def get_distance_m(self, position: complex) -> float:
        """Return the signed distance from the surface to `position`."""
        start, stop = self.get_segments()
        t = ((position - start) * (stop - start).conj()).real / np.maximum(abs(stop - start) ** 2, 1e-12)
        return float(abs(start + t.clip(0, 1) * (stop - start) - position).min()) - self.radius_m

    def translate(self, offset: complex) -> SceneObject:
        return self._replace(points=tuple(round_to_mm(point + offset) for point in self.points))

    def get_capsules(self, velocity: complex) -> list[tuple[float, ...]]:
        """Return an obstacle's capsules for `Boundaries`."""
        motion = velocity.real, velocity.imag
        return [
            (a.real, a.imag, b.real, b.imag, self.radius_m, *motion) for a, b in zip(*self.get_segments(), strict=True)
        ]

    def get_splats(self, time_s: float, phase_rad: float, strength: float) -> list[Splat]:
        """Return an emitter's splats for one step."""
        position, radius_m = self.points[0], self.radius_m
        if self.kind == "jet":
            # A perfectly steady jet would take a long time to lose its symmetry.
            sway_rad = 0.22 * math.sin(2.3 * time_s + phase_rad) + 0.16 * math.sin(7.1 * time_s + 3 * phase_rad)
            velocity = rect(JET_M_S * strength, math.pi / 2 + sway_rad)
            return [
                create_splat(position, radius_m, relaxation=0.5, velocity=velocity, dye=self.dye, amount=0.6, heat=0.4)
            ]
        sign = -1 if self.dye % 2 else 1
        spokes = [position + rect(0.8 * radius_m, phase_rad + sign * 0.7 * time_s + n * math.tau / 6) for n in range(6)]
        if self.kind == "radial":
            return [create_splat(point, 0.4 * radius_m, dye=self.dye + n, amount=0.7) for n, point in enumerate(spokes)]
        vortex = create_splat(position, 2 * radius_m, relaxation=0.3, spin_m_s=sign * SWIRL_M_S * strength)
        return [
            vortex,
            *(create_splat(point, 0.4 * radius_m, dye=self.dye + n, amount=0.7) for n, point in enumerate(spokes[::3])),
        ]

    def get_outflow_m_s(self, strength: float) -> float:
        """Return the source's speed at its edge. The projection would cancel a radial force."""
        return strength * SOURCE_M_S * {"radial": 1.0, "swirl": 0.25}.get(self.kind, 0.0)


SceneObjects = tuple[SceneObject, ...]


def round_to_mm(position: complex) -> complex:
    """Round to the precision of the saved state."""
    return complex(round(1000 * position.real) / 1000, round(1000 * position.imag) / 1000)


def check_capacity(objects: SceneObjects) -> None:
    if len(objects) > MAX_OBJECTS:
        raise ValueError(f"the tank has room for {MAX_OBJECTS} obstacles and emitters; erase one first")
    if sum(len(scene_object.points) for scene_object in objects) > MAX_POINTS:
        raise ValueError("the tank has no room for more wall; erase some first")
