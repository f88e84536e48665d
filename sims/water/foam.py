"""Foam, which is only drawn: the model has no air, and foam exerts no force."""

import math

import numpy as np

from sims.arrays import F32Vector

from .sph import ID_ROW
from .tank import Tank

#: A particle is partly exposed below this relative density, and fully exposed this much lower.
SURFACE_DENSITY, SURFACE_DENSITY_RANGE = 0.98, 0.22
#: An exposed particle foams fully from this speed.
SATURATION_SPEED_M_S = 2.6
DECAY_TIME_S = 1.8
#: Above this viscosity, foam is inversely proportional to viscosity.
REFERENCE_VISCOSITY_M2_S = 0.004


def update_foam(foam: F32Vector, tank: Tank, elapsed_s: float, viscosity_m2_s: float) -> None:
    """Decay `foam`, which is indexed by particle ID, and renew it where particles are sparse and fast."""
    u, v, density = tank.state[2:5, : tank.count]
    generated = ((SURFACE_DENSITY - density) / SURFACE_DENSITY_RANGE).clip(0, 1) * np.minimum(
        (u * u + v * v) / SATURATION_SPEED_M_S**2, 1
    )
    generated *= min(1, REFERENCE_VISCOSITY_M2_S / viscosity_m2_s)
    ids = tank.state[ID_ROW, : tank.count].astype(np.int32)
    foam[ids] = np.maximum(foam[ids] * math.exp(-elapsed_s / DECAY_TIME_S), generated)
