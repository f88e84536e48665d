"""Maps positions into the scene, where the Sun is at the origin and y points to the ecliptic north pole."""

import math

import numpy as np

from sims.arrays import F64Matrix, F64Vector, I32Vector
from sims.kernels import inline, kernel
from sims.orbits.solar.bodies import (
    ALL_BODIES,
    AU_KM,
    EARTH,
    MOON,
    ORBIT_KM,
    PARENT,
    PLANETS,
    RADIUS_KM,
    ROGUE,
    SUN,
    get_moons,
)

ECLIPTIC_TO_SCENE = np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]])
#: The outer radius of each body's rings, as a multiple of its own, or 1 if it has none.
RING_RADIUS_RATIO = np.array([(body["rings_km"] or [body["radius_km"]])[-1] for body in ALL_BODIES]) / RADIUS_KM
#: The interval of arcsinh(2 × distance in au) at which the ideal scale is tabulated.
KNOT_SPACING = 0.02


class TrueScale:
    """One unit is one astronomical unit, for sizes and distances alike."""

    #: The width of a view that contains Neptune's orbit.
    overview_width = 64.0

    def __init__(self) -> None:
        self.radius = RADIUS_KM / AU_KM
        #: The radius to show in the overview, where that is larger.
        self.far_radius = np.zeros(len(ALL_BODIES))
        self.orbit_radius = ORBIT_KM / AU_KM

    def transform_heliocentric(self, position_au: F64Matrix) -> F64Matrix:
        return ECLIPTIC_TO_SCENE @ position_au

    def transform_planetocentric(self, offset_au: F64Matrix, moon: I32Vector) -> F64Matrix:
        """Convert offsets from a planet to the scene. `moon` has the index of the moon for each offset."""
        return ECLIPTIC_TO_SCENE @ offset_au

    def get_system_radius(self, index: int) -> float:
        """Return the radius that contains a body, its rings and its moons."""
        moon_extents = [self.orbit_radius[moon] + self.radius[moon] for moon in get_moons(index)]
        return float(max([self.radius[index] * RING_RADIUS_RATIO[index], *moon_extents]))

    def get_close_up_width(self, index: int) -> float:
        return float(7 * self.radius[index] * RING_RADIUS_RATIO[index] ** 0.5)


class IdealScale(TrueScale):
    """Bodies are enlarged and distances compressed, so that all show at once and none touch. Directions stay true."""

    overview_width = 95.0
    #: Heliocentric distances in au, and the same in the scene. The gaps leave space for each planet's moons.
    DISTANCES_AU = (0, 0.387, 0.723, 1.0, 1.524, 5.2, 9.55, 19.2, 30.1, 1e10)
    SCENE_DISTANCES = (0, 6.5, 9.9, 13.4, 17.5, 25.0, 35.2, 41.1, 46.6, 190)
    #: In the overview the Sun and the planets grow into that space. Only Saturn's rings can then overlap a neighbour.
    FAR_RADII = (4.2, 1.0, 1.45, 1.65, 1.25, 3.6, 2.6, 2.0, 1.9)
    MOON_GAP = 0.08

    def __init__(self) -> None:
        # A triangular filter smooths the corners of the piecewise linear map, which would show in an eccentric orbit.
        knots = np.arange(0, 24, KNOT_SPACING)
        offsets = np.linspace(-1, 1, 41)
        window = knots + np.minimum(0.06 * knots**2, 0.7) * offsets[:, None]
        unsmoothed = np.interp(window, np.arcsinh(2 * np.array(self.DISTANCES_AU)), self.SCENE_DISTANCES)
        self.knot_distances = np.average(unsmoothed, axis=0, weights=1 - np.abs(offsets))
        radius_ratio = RADIUS_KM / RADIUS_KM[EARTH]
        self.radius = np.where(ORBIT_KM > 0, np.maximum(0.26 * radius_ratio**0.5, 0.045), 0.5 * radius_ratio**0.36)
        self.radius[[SUN, ROGUE]] = 2.2, 1.6
        self.far_radius = np.zeros(len(ALL_BODIES))
        self.far_radius[[SUN, *PLANETS]] = self.FAR_RADII
        self.orbit_radius = np.zeros(len(ALL_BODIES))
        for planet in PLANETS:
            inner_edge = self.radius[planet] * max(RING_RADIUS_RATIO[planet], 1.2)
            for moon in get_moons(planet):
                self.orbit_radius[moon] = inner_edge + self.MOON_GAP + self.radius[moon]
                inner_edge = self.orbit_radius[moon] + self.radius[moon]
        self.orbit_radius[MOON] += 0.1

    def transform_heliocentric(self, position_au: F64Matrix) -> F64Matrix:
        points = np.empty(position_au.shape)
        compress_distances(np.ascontiguousarray(position_au), self.knot_distances, points)
        return points

    def transform_planetocentric(self, offset_au: F64Matrix, moon: I32Vector) -> F64Matrix:
        points = np.empty(offset_au.shape)
        scale_moon_offsets(np.ascontiguousarray(offset_au), moon, ORBIT_KM, self.orbit_radius, points)
        return points

    def get_close_up_width(self, index: int) -> float:
        return 2.5 * self.get_system_radius(index) if index in PARENT[MOON:ROGUE] else super().get_close_up_width(index)


@inline
def get_column_norm(vectors: F64Matrix, index: int) -> float:
    return math.sqrt(vectors[0, index] ** 2 + vectors[1, index] ** 2 + vectors[2, index] ** 2)


@inline
def store_scene_point(vectors: F64Matrix, index: int, factor: float, points: F64Matrix) -> None:
    """Multiply column `index` of `vectors` by `factor` and ECLIPTIC_TO_SCENE."""
    x, y, z = vectors[0, index], vectors[1, index], vectors[2, index]
    points[0, index], points[1, index], points[2, index] = factor * x, factor * z, -factor * y


@kernel
def compress_distances(position_au: F64Matrix, knot_distances: F64Vector, points: F64Matrix) -> None:
    """Write each position at the distance that is interpolated from `knot_distances`. NaN stays NaN."""
    last_knot = len(knot_distances) - 1
    for index in range(position_au.shape[1]):
        distance_au, factor = get_column_norm(position_au, index), math.nan
        if not math.isnan(distance_au):
            coordinate = min(math.asinh(2 * distance_au) / KNOT_SPACING, last_knot)
            knot = min(int(coordinate), last_knot - 1)
            low, high = knot_distances[knot], knot_distances[knot + 1]
            factor = (low + (high - low) * (coordinate - knot)) / max(distance_au, 1e-12)
        store_scene_point(position_au, index, factor, points)


@kernel
def scale_moon_offsets(
    offset_au: F64Matrix, moons: I32Vector, orbit_km: F64Vector, orbit_radius: F64Vector, points: F64Matrix
) -> None:
    """Write each offset, scaled so that its moon's mean distance becomes `orbit_radius`."""
    for index, moon in enumerate(moons):
        # An escaping moon's offset is compressed towards 0, so that it joins the heliocentric scale continuously.
        inv_orbit_au = AU_KM / orbit_km[moon]
        escape_ratio = max(get_column_norm(offset_au, index) * inv_orbit_au / 1.2, 1.0)
        store_scene_point(offset_au, index, orbit_radius[moon] * inv_orbit_au / escape_ratio**3, points)


SCALES = {"ideal": IdealScale(), "true": TrueScale()}
