"""Each preset's guide lines, labels and readouts, measured from the bodies as they move."""

import math
from cmath import phase, rect
from collections import deque
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np

from ..bodies import Bodies, Points
from ..kepler import Orbit
from ..presets import CRAFT, INNER_RADIUS, OUTER_RADIUS, PLANET, STAR, Scene
from ..run import Run
from ..tabulated_law import IS_INVERSE_SQUARE, NOT_APPLICABLE
from .primitives import UNIT_CIRCLE

SECTOR_COUNT = 12


@dataclass
class Annotations:
    """Guide lines, labels and shaded sectors, all in the inertial frame, and readouts."""

    guides: list[Points] = field(default_factory=list)
    labels: dict[str, complex] = field(default_factory=dict)
    readouts: dict[str, Any] = field(default_factory=dict)
    #: A row of vertices for each sector.
    sectors: Points = field(default_factory=lambda: np.zeros((0, 1), complex))


class Annotator:
    """Annotates one run, while the bodies in `required_tags` exist. Each edit creates a new one."""

    required_tags: tuple[int, ...] = ()

    def __init__(self, scene: Scene, run: Run) -> None:
        self.scene, self.run, self.was_applicable_at_start = scene, run, True
        self.was_applicable_at_start = self.is_applicable()

    def is_applicable(self) -> bool:
        """Return whether the required bodies exist and have distinct positions."""
        bodies = self.run.bodies
        positions = {bodies[tag].position for tag in self.required_tags if tag in bodies}
        return self.was_applicable_at_start and len(positions) == len(self.required_tags) and not self.run.diverged

    def record_step(self) -> None:
        """Take any measurement that is needed at every step."""

    def annotate(self, bodies: Bodies) -> Annotations:
        return Annotations()


class KeplerAnnotator(Annotator):
    """Kepler's second and third laws: equal areas in equal times, and T² proportional to a³."""

    required_tags = (STAR, PLANET)

    def __init__(self, scene: Scene, run: Run) -> None:
        super().__init__(scene, run)
        self.completed_sectors: deque[list[complex]] = deque(maxlen=SECTOR_COUNT - 1)
        self.current_sector: list[complex] = []
        self.sector_count, self.swept_angle_rad, self.revolution_start_time = 0, 0.0, run.bodies.time
        self.measured_period: float | None = None
        if self.was_applicable_at_start:
            period = (IS_INVERSE_SQUARE and Orbit(run.bodies[PLANET], run.bodies[STAR]).period) or 4.0
            self.steps_per_sector = min(max(round(period / SECTOR_COUNT / run.config.time_step), 1), 200)
            self.current_sector.append(self._get_planet_offset())

    def _get_planet_offset(self) -> complex:
        return self.run.bodies[PLANET].position - self.run.bodies[STAR].position

    def record_step(self) -> None:
        offset = self._get_planet_offset()
        angle_rad = phase(offset * self.current_sector[-1].conjugate())
        self.swept_angle_rad += angle_rad
        if abs(self.swept_angle_rad) >= math.tau:
            self.swept_angle_rad -= math.copysign(math.tau, self.swept_angle_rad)
            crossing_time = self.run.bodies.time - self.run.config.time_step * self.swept_angle_rad / angle_rad
            self.measured_period, self.revolution_start_time = crossing_time - self.revolution_start_time, crossing_time
        self.current_sector.append(offset)
        if len(self.current_sector) > self.steps_per_sector:
            self.completed_sectors.append(self.current_sector)
            self.current_sector, self.sector_count = [offset], self.sector_count + 1

    def _build_sectors(self) -> Points:
        padded = self.current_sector + self.current_sector[-1:] * (self.steps_per_sector + 1 - len(self.current_sector))
        # Alternate sectors are shaded.
        shaded = [*self.completed_sectors, padded][(self.sector_count - len(self.completed_sectors)) % 2 :: 2]
        vertices = np.array([[0, *sector] for sector in shaded], complex).reshape(-1, self.steps_per_sector + 2)
        return vertices + self.run.bodies[STAR].position

    def _compute_areas(self) -> list[float]:
        """Return the areas of the last two completed sectors, by the shoelace formula."""
        vertices = np.array(list(self.completed_sectors)[-2:], complex).reshape(-1, self.steps_per_sector + 1)
        return list(np.abs((vertices[:, :-1].conj() * vertices[:, 1:]).imag.sum(axis=1)) / 2)

    def annotate(self, bodies: Bodies) -> Annotations:
        orbit = Orbit(bodies[PLANET], bodies[STAR])
        readouts = dict(zip(("area", "area_before"), reversed(self._compute_areas()), strict=False))
        if not IS_INVERSE_SQUARE:
            # Any central force sweeps equal areas, but the orbit is not a conic about a focus.
            return Annotations(readouts=readouts, sectors=self._build_sectors())
        if self.measured_period and orbit.period:
            readouts["third_law"] = self.measured_period**2 / orbit.semi_major_axis**3
        return Annotations([orbit.sample_path()], readouts=readouts, sectors=self._build_sectors())


class HillSphereAnnotator(Annotator):
    """The Hill sphere, of radius r (m / 3M)^(1/3), within which a planet can retain a moon."""

    required_tags = (STAR, PLANET)

    def annotate(self, bodies: Bodies) -> Annotations:
        if not IS_INVERSE_SQUARE:
            return Annotations(readouts={"hill_radius": NOT_APPLICABLE})
        star, planet = bodies[STAR], bodies[PLANET]
        radius = abs(planet.position - star.position) * (planet.mass / (3 * star.mass)) ** (1 / 3)
        labels = {"Hill sphere": planet.position + 1j * radius}
        return Annotations([planet.position + radius * UNIT_CIRCLE], labels, {"hill_radius": radius})


class BinaryAnnotator(Annotator):
    """The line between two stars, which passes through their barycentre."""

    required_tags = (STAR, PLANET)

    def annotate(self, bodies: Bodies) -> Annotations:
        return Annotations([np.array([bodies[STAR].position, bodies[PLANET].position])])


class LagrangeAnnotator(Annotator):
    """The five equilibrium points in the frame that co-rotates with a star and its planet."""

    required_tags = (STAR, PLANET)

    def annotate(self, bodies: Bodies) -> Annotations:
        if not IS_INVERSE_SQUARE:
            return Annotations()
        star, planet = bodies[STAR], bodies[PLANET]
        separation = planet.position - star.position
        points = find_lagrange_points(planet.mass / (star.mass + planet.mass))
        labels = {f"L{number}": star.position + point * separation for number, point in enumerate(points, 1)}
        return Annotations(
            [np.array([star.position, labels["L4"], planet.position, labels["L5"], star.position])], labels
        )


class SlingshotAnnotator(Annotator):
    """The speeds before and after a gravity assist, both at the planet's distance from the star."""

    required_tags = (STAR, PLANET, CRAFT)

    def __init__(self, scene: Scene, run: Run) -> None:
        super().__init__(scene, run)
        if self.was_applicable_at_start:
            self.initial_orbit = Orbit(run.bodies[CRAFT], run.bodies[STAR])
            self.initial_path = self.initial_orbit.sample_path() - run.bodies[STAR].position

    def annotate(self, bodies: Bodies) -> Annotations:
        if not IS_INVERSE_SQUARE:
            return Annotations(readouts=dict.fromkeys(("speed_before", "speed_after"), NOT_APPLICABLE))
        star = bodies[STAR]
        distance = abs(bodies[PLANET].position - star.position)
        speeds = {
            "speed_before": self.initial_orbit.compute_speed(distance),
            "speed_after": Orbit(bodies[CRAFT], star).compute_speed(distance),
        }
        path = self.initial_path + star.position
        return Annotations([path], {"Orbit without the planet": path[len(path) // 2]}, speeds)


class HohmannAnnotator(Annotator):
    """The two circular orbits, and the position of each burn."""

    required_tags = (STAR,)

    def annotate(self, bodies: Bodies) -> Annotations:
        labels = {
            f"Burn {number}: +{burn.delta_v:.3f}": position
            for number, (burn, position) in enumerate(self.run.completed_burns, 1)
        }
        circles = [bodies[STAR].position + radius * UNIT_CIRCLE for radius in (INNER_RADIUS, OUTER_RADIUS)]
        return Annotations(circles, labels, {"speed_bought": sum(burn.delta_v for burn, _ in self.run.completed_burns)})


class PythagoreanAnnotator(Annotator):
    """The right-angled triangle of the initial positions."""

    def annotate(self, bodies: Bodies) -> Annotations:
        return Annotations([self.scene.start.get_positions()[[0, 1, 2, 0]]])


ANNOTATORS: dict[str, type[Annotator]] = {
    "one_planet": KeplerAnnotator,
    "sun_planet_moon": HillSphereAnnotator,
    "binary": BinaryAnnotator,
    "lagrange": LagrangeAnnotator,
    "slingshot": SlingshotAnnotator,
    "hohmann": HohmannAnnotator,
    "pythagorean": PythagoreanAnnotator,
}


@lru_cache(maxsize=1)
def find_lagrange_points(mass_ratio: float) -> list[complex]:
    """Return L1 to L5 for a star at 0 and a planet at 1 that has `mass_ratio` of their total mass.

    On the axis, the net acceleration is monotonic between its singularities, so bisection finds each root.
    """

    def find_equilibrium(low: float, high: float) -> complex:
        for _ in range(40):
            x = (low + high) / 2
            acceleration = x - mass_ratio - (1 - mass_ratio) * x / abs(x) ** 3 - mass_ratio * (x - 1) / abs(x - 1) ** 3
            low, high = (low, x) if acceleration > 0 else (x, high)
        return complex(x)

    return [
        find_equilibrium(0, 1),
        find_equilibrium(1, 3),
        find_equilibrium(-2, 0),
        rect(1, math.pi / 3),
        rect(1, -math.pi / 3),
    ]
