"""The preset scenes. In each, tag 1 is the star and tag 2 the planet, if it has them."""

import math
import random
from cmath import rect
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sims.arrays import F64Vector
from sims.orbits import integrate

from .bodies import MIN_MASS, Bodies, Body, combine_bodies
from .tabulated_law import IS_INVERSE_SQUARE, compute_circular_speed_ratio

STAR, PLANET, CRAFT = 1, 2, 3
#: The radii of the circular orbits that the Hohmann transfer joins.
INNER_RADIUS, OUTER_RADIUS = 0.5, 1.2


class Burn(NamedTuple):
    """An impulsive prograde burn."""

    time: float
    tag: int
    delta_v: float


@dataclass(frozen=True)
class Scene:
    """The initial bodies, and the scales at which to draw them."""

    start: Bodies
    #: The half-width, half-height and centre of the default view.
    half_size: tuple[float, float]
    center: complex = 0j
    #: The fraction of that size to show, ignoring the star, while the frame follows another body.
    close_up_scale: float | None = None
    unit_mass_radius: float = 0.09
    #: A velocity arrow is the velocity multiplied by this time.
    arrow_time: float = 0.4
    #: The body that the readouts describe while none is selected.
    subject_tag: int = PLANET
    #: Steps between the points of a trail.
    trail_stride: int = 2
    #: The number of steps of trail that precede the start.
    initial_trail_steps: int = 0
    softening: float = 0.0
    burns: tuple[Burn, ...] = ()

    def compute_radii(self, mass: F64Vector) -> F64Vector:
        """All bodies have equal density, but with a minimum radius, so that the lightest can still collide."""
        return self.unit_mass_radius * np.cbrt(np.maximum(mass, 1e-4))


def create_orbiting_body(primary: Body, tag: int, mass: float, offset: complex, speed_ratio: float = 1.0) -> Body:
    """Return a body that orbits `primary` anticlockwise, at `speed_ratio` times the circular speed."""
    speed = speed_ratio * math.sqrt((primary.mass + mass) / abs(offset)) * compute_circular_speed_ratio(abs(offset))
    return Body(tag, mass, primary.position + offset, primary.velocity + 1j * speed * offset / abs(offset))


def to_barycentric(*bodies: Body) -> Bodies:
    """Return `bodies` with their centre of mass at rest at the origin."""
    _, _, position, velocity = combine_bodies(list(bodies))
    return Bodies.from_bodies(Body(tag, mass, z - position, v - velocity) for tag, mass, z, v in bodies)


SUN = Body(STAR, 1.0, 0j, 0j)


def build_one_planet(speed_ratio: float) -> Scene:
    """A planet starts at `speed_ratio` times the circular speed: 1 gives a circle, and the square root of 2 escapes."""
    distance = 0.45
    start = to_barycentric(SUN, create_orbiting_body(SUN, PLANET, 1e-3, distance, speed_ratio))
    if not IS_INVERSE_SQUARE:
        # The orbit may precess, so the view is centred on the star, and the trail covers several revolutions.
        return Scene(start, (1.1, 1.1), unit_mass_radius=0.07, arrow_time=0.25, trail_stride=6)
    semi_major_axis = distance / max(2 - speed_ratio * speed_ratio, 0.25)
    semi_minor_axis = math.sqrt(distance * (2 * semi_major_axis - distance))
    return Scene(
        start,
        (1.25 * max(semi_major_axis, 0.5), 1.25 * max(semi_minor_axis, 0.5)),
        distance - semi_major_axis,
        unit_mass_radius=0.07,
        arrow_time=0.25,
    )


def build_sun_planet_moon() -> Scene:
    """The moon stays well inside the planet's Hill sphere, where its gravity exceeds the Sun's tidal force."""
    planet = create_orbiting_body(SUN, PLANET, 0.03, 1)
    moon = create_orbiting_body(planet, CRAFT, 2e-4, 0.075)
    return Scene(
        to_barycentric(SUN, planet, moon), (1.35, 1.35), close_up_scale=0.24, subject_tag=CRAFT, initial_trail_steps=400
    )


def build_binary() -> Scene:
    """Two stars on ellipses about their centre of mass, and a circumbinary planet."""
    companion = create_orbiting_body(SUN, PLANET, 0.5, 0.7, speed_ratio=math.sqrt(1 - 0.3))
    planet = create_orbiting_body(combine_bodies([SUN, companion]), CRAFT, 1e-3, 1.75j)
    return Scene(to_barycentric(SUN, companion, planet), (1.95, 1.95), unit_mass_radius=0.11, initial_trail_steps=480)


def build_figure_eight() -> Scene:
    """Three equal masses on one curve (Moore 1993), from the values in Chenciner and Montgomery (2000), figure 1."""
    position, velocity = 0.97000436 - 0.24308753j, -0.93240737 - 0.86473146j
    bodies = Body(1, 1.0, position, -velocity / 2), Body(2, 1.0, -position, -velocity / 2), Body(3, 1.0, 0j, velocity)
    return Scene(
        Bodies.from_bodies(bodies),
        (1.3, 0.62),
        unit_mass_radius=0.05,
        arrow_time=0.3,
        trail_stride=1,
        initial_trail_steps=240,
    )


def build_lagrange() -> Scene:
    """Trojans share a planet's orbit, and librate about L4 and L5, 60 degrees ahead of it and behind."""
    planet = create_orbiting_body(SUN, PLANET, 0.003, 1)
    angles = [side * degrees for degrees in (60, 68, 76, 84, 92, 100) for side in (1, -1)]
    # Each starts on the circle through L4 and L5 about the centre of mass, co-rotating with the planet.
    center = combine_bodies([SUN, planet])
    radius, planet_velocity = abs(rect(1, math.pi / 3) - center.position), planet.velocity
    offsets = [rect(radius, math.radians(angle)) for angle in angles]
    trojans = [
        Body(tag, MIN_MASS, center.position + z, center.velocity + planet_velocity * z)
        for tag, z in enumerate(offsets, 3)
    ]
    return Scene(
        to_barycentric(SUN, planet, *trojans),
        (1.3, 1.25),
        unit_mass_radius=0.12,
        trail_stride=6,
        initial_trail_steps=1440,
    )


def build_slingshot() -> Scene:
    """A probe passes just behind a planet. It is placed at periapsis, and integrated backwards to its start."""
    planet = create_orbiting_body(SUN, PLANET, 0.01, 1j)
    periapsis, excess_speed, lead_time = 0.05, 0.45, 1.9
    periapsis_speed = math.sqrt(excess_speed**2 + 2 * planet.mass / periapsis)
    flyby = to_barycentric(
        SUN, planet, Body(CRAFT, 1e-6, planet.position + periapsis, planet.velocity + 1j * periapsis_speed)
    )
    pos, vel = integrate(flyby.mass, flyby.pos.T, flyby.vel.T, -lead_time)
    return Scene(
        Bodies(flyby.tags, flyby.mass, pos.T.copy(), vel.T.copy()), (1.4, 1.3), subject_tag=CRAFT, trail_stride=4
    )


def build_hohmann() -> Scene:
    """Two burns, half an ellipse apart, raise a craft from one circular orbit to another (Hohmann 1925)."""
    semi_major_axis, first_burn_time = (INNER_RADIUS + OUTER_RADIUS) / 2, math.pi * INNER_RADIUS**1.5
    burns = (
        Burn(first_burn_time, CRAFT, (math.sqrt(OUTER_RADIUS / semi_major_axis) - 1) / math.sqrt(INNER_RADIUS)),
        Burn(
            first_burn_time + math.pi * semi_major_axis**1.5,
            CRAFT,
            (1 - math.sqrt(INNER_RADIUS / semi_major_axis)) / math.sqrt(OUTER_RADIUS),
        ),
    )
    start = to_barycentric(SUN, create_orbiting_body(SUN, CRAFT, MIN_MASS, -INNER_RADIUS))
    return Scene(start, (1.45, 1.4), subject_tag=CRAFT, trail_stride=5, burns=burns)


def build_pythagorean() -> Scene:
    """Masses 3, 4 and 5 fall from rest, each opposite the side of that length (Burrau 1913)."""
    bodies = Body(3, 3.0, 1 + 3j, 0j), Body(2, 4.0, -2 - 1j, 0j), Body(1, 5.0, 1 - 1j, 0j)
    return Scene(
        Bodies.from_bodies(bodies), (3.6, 3.6), unit_mass_radius=0.06, arrow_time=0.6, subject_tag=3, trail_stride=2
    )


def build_cluster(count: int, seed: int) -> Scene:
    """A disc of stars about a massive nucleus, cold enough for self-gravity to form spiral arms.

    Stars are uniform in radius, innermost first. Each starts near the circular speed for the enclosed mass.
    """
    rng, softening = random.Random(seed), 0.08
    nucleus_mass, disc_mass, inner_radius, outer_radius = 0.85, 0.15, 0.12, 1.5
    bodies = [Body(STAR, nucleus_mass, 0j, 0j)]
    for rank in range(1, count):
        fraction = rank / count
        radius, radial_direction = (
            inner_radius + fraction * (outer_radius - inner_radius),
            rect(1, rng.uniform(0, math.tau)),
        )
        circular_speed = radius * math.sqrt(nucleus_mass + fraction * disc_mass) / (radius**2 + softening**2) ** 0.75
        circular_speed *= compute_circular_speed_ratio(math.hypot(radius, softening))
        velocity_noise = 0.02 * complex(rng.gauss(), rng.gauss())
        bodies.append(
            Body(
                0,
                disc_mass / (count - 1),
                radius * radial_direction,
                1j * circular_speed * radial_direction + velocity_noise,
            )
        )
    return Scene(to_barycentric(*bodies), (1.75, 1.7), unit_mass_radius=0.05, softening=softening)


#: The builders that take no settings, by preset.
PARAMETERLESS_BUILDERS: dict[str, Callable[[], Scene]] = {
    "sun_planet_moon": build_sun_planet_moon,
    "binary": build_binary,
    "figure_eight": build_figure_eight,
    "lagrange": build_lagrange,
    "slingshot": build_slingshot,
    "hohmann": build_hohmann,
    "pythagorean": build_pythagorean,
}
