"""The stages that position-based solvers share: predict, project and recover velocities (Müller et al. 2007).

Arrays have a row per axis, for any number of axes, in single or double precision.
"""

import math

import numpy as np
from numpy.typing import NDArray

from sims.kernels import inline

FloatMatrix = NDArray[np.floating]

#: Keeps a division finite when two particles coincide, or when neither can move.
EPSILON = np.float32(1e-12)


@inline
def predict_positions(
    pos_m: FloatMatrix, predicted_m: FloatMatrix, vel_m_s: FloatMatrix, acc_m_s2: FloatMatrix, dt_s: float
) -> None:
    """Integrate every particle without constraints (semi-implicit Euler)."""
    dt = pos_m.dtype.type(dt_s)
    for axis in range(len(pos_m)):
        pos, predicted, vel, acc = pos_m[axis], predicted_m[axis], vel_m_s[axis], acc_m_s2[axis]
        for i in range(len(pos)):
            vel[i] += acc[i] * dt
            pos[i] = predicted[i] = pos[i] + vel[i] * dt


@inline
def compute_distance_correction(length_sq: float, rest_m: float, effective_mass_kg: float) -> float:
    """Return the factor s that projects C = |a - b| - rest: Δa = -s w_a (a - b) and Δb = s w_b (a - b).

    w is inverse mass, and `effective_mass_kg` is 1 / (w_a + w_b) for a rigid constraint. s is effective mass * C /
    length, arranged so that the square root and the division can run in parallel.
    """
    return (length_sq - rest_m * math.sqrt(length_sq)) * (effective_mass_kg / length_sq)


@inline
def recover_velocities(vel_m_s: FloatMatrix, pos_m: FloatMatrix, predicted_m: FloatMatrix, dt_s: float) -> None:
    """Add each particle's constraint correction, divided by `dt_s`, to its velocity.

    This equals (position - previous position) / dt, but in single precision that form rounds away part of gravity.
    """
    inv_dt = pos_m.dtype.type(1 / dt_s)
    for axis in range(len(pos_m)):
        vel, pos, predicted = vel_m_s[axis], pos_m[axis], predicted_m[axis]
        for i in range(len(pos)):
            vel[i] += (pos[i] - predicted[i]) * inv_dt


@inline
def recover_and_predict(
    pos_m: FloatMatrix, predicted_m: FloatMatrix, vel_m_s: FloatMatrix, acc_m_s2: FloatMatrix, dt_s: float
) -> None:
    """End one substep and begin the next, in one pass over memory."""
    dt, inv_dt = pos_m.dtype.type(dt_s), pos_m.dtype.type(1 / dt_s)
    for axis in range(len(pos_m)):
        pos, predicted, vel, acc = pos_m[axis], predicted_m[axis], vel_m_s[axis], acc_m_s2[axis]
        for i in range(len(pos)):
            vel[i] = vel[i] + (pos[i] - predicted[i]) * inv_dt + acc[i] * dt
            pos[i] = predicted[i] = pos[i] + vel[i] * dt
