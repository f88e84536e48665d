"""N-body systems for the tests of sims.orbits."""

import math

import numpy as np
from hypothesis import strategies as st

from sims.orbits import System

SEEDS = st.integers(0, 2**32 - 1)


def create_kepler_system(eccentricity, **options):
    """A test particle at apoapsis of an orbit with a = 1 and a period of 2π."""
    speed = math.sqrt((1 - eccentricity) / (1 + eccentricity))
    return System([1, 0], [[0, 1 + eccentricity], [0, 0], [0, 0]], [[0, 0], [0, speed], [0, 0]], **options)


def create_random_system(seed, count, **options):
    rng = np.random.default_rng(seed)
    gm = rng.uniform(0.5, 1.5, count) / max(count, 1)
    return System(gm, rng.normal(size=(3, count)), 0.4 * rng.normal(size=(3, count)), **options)
