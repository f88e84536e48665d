"""The initial conditions of each scene."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from sims.arrays import F64Vector
from sims.chance import uniform
from sims.water.tank import Tank, build_lattice, compute_spacing_m

WIDTH_M, HEIGHT_M = 4.0, 2.25
MAX_PARTICLES = 20_000
BALL_RADIUS_M = 0.22
#: The dam holds a column this wide and twice as high.
DAM_WIDTH_M = 0.9
#: A perfect lattice is an unstable equilibrium, so each particle is displaced by up to this much.
JITTER_SPACINGS = 0.004


class Scene(NamedTuple):
    """`area_m2` of water, under a surface of the shape of `profile`."""

    area_m2: float
    ball_m: tuple[float, float]
    profile: Callable[[F64Vector], F64Vector] = np.ones_like
    width_m: float = WIDTH_M
    #: The position of a tap. With one, the tank starts with half of its particles.
    tap_m: tuple[float, float] | None = None
    #: The initial stream function under the Earth's gravity, in m²/s. Its flow is divergence-free.
    stream_function: Callable[[F64Vector, F64Vector], F64Vector] | None = None


def breaking_wave_stream_function(x: F64Vector, y: F64Vector) -> F64Vector:
    """An undertow runs back beneath a swell and lifts it, while the crest runs forward. The shape is empirical."""
    undertow = -4 * y * np.exp(-(((x - 1.9) / 0.9) ** 2)) * np.tanh((WIDTH_M - x) / 0.3)
    swell = 0.4 * y**2 * np.exp(-(((x - 0.8) / 0.7) ** 2)) * np.tanh(x / 0.3)
    return undertow + swell + 2.4 * np.maximum(y - 0.5, 0) ** 2


SCENES = {
    "wave": Scene(
        3.0,
        (3.4, 0.62),
        lambda x: 1 + 1.2 * np.exp(-(((x - 0.5) / 0.5) ** 2)),
        stream_function=breaking_wave_stream_function,
    ),
    "dam": Scene(2 * DAM_WIDTH_M**2, (3.2, BALL_RADIUS_M), width_m=DAM_WIDTH_M),
    "still": Scene(2.6, (2.0, 0.7)),
    "tap": Scene(2.6, (2.2, 0.37), tap_m=(1.3, 2.1)),
}


def create_tank(
    scene: Scene, particles: int, ball_m: tuple[float, float] | None, compression_per_m: float, seed: int
) -> Tank:
    """Return a tank with the scene's water. Its relative density grows by `compression_per_m` per metre of depth."""
    spacing_m = compute_spacing_m(scene.area_m2, particles)
    tank = Tank(WIDTH_M, HEIGHT_M, spacing_m, particles if scene.tap_m else min(2 * particles, MAX_PARTICLES))
    if ball_m:
        tank.ball[:] = *ball_m, 0, 0, BALL_RADIUS_M
    lattice_m = build_lattice(scene.width_m, int(scene.width_m * HEIGHT_M / tank.particle_m2), spacing_m)
    x, y = tank.filter_free_points(lattice_m)
    count, profile = particles // 2 if scene.tap_m else particles, scene.profile(x)
    lowest = np.argsort(y / profile, kind="stable")[:count]
    x, y, profile = x[lowest], y[lowest], profile[lowest]
    # Starting in hydrostatic compression avoids an initial oscillation.
    surface_m = profile * (y / profile).max()
    y = y - compression_per_m * y * (surface_m - y / 2)
    tank.add(np.array([x, y]) + JITTER_SPACINGS * spacing_m * (2 * uniform(seed, count, 2).T - 1))
    tank.state[4, :count] += compression_per_m * (surface_m - y)
    return tank


def set_initial_velocity(tank: Tank, scene: Scene, gravity_m_s2: float) -> None:
    """Apply the scene's flow. Speeds scale with √gravity, so that the wave's shape is independent of gravity."""
    if stream := scene.stream_function:
        (x, y), h = tank.pos_m.astype(float), 0.005
        curl = [stream(x, y + h) - stream(x, y - h), stream(x - h, y) - stream(x + h, y)]
        tank.vel_m_s[:] = np.array(curl) / (2 * h) * (gravity_m_s2 / 9.81) ** 0.5
