"""Osculating orbits: the conic that a body would follow under its parent's gravity alone."""

import numpy as np

from sims.arrays import F64Cube, F64Matrix, F64Vector

#: An unbound orbit is sampled out to this multiple of the body's current distance.
MAX_DISTANCE_RATIO = 50.0


def column_norms(vectors: F64Matrix) -> F64Vector:
    return np.sqrt((vectors * vectors).sum(axis=0))


def compute_orbital_axes(position: F64Matrix, velocity: F64Matrix) -> tuple[F64Matrix, F64Matrix]:
    """Return each body's radial and transverse unit vectors."""
    radial = position / np.maximum(column_norms(position), 1e-30)
    transverse = velocity - radial * (radial * velocity).sum(axis=0)
    return radial, transverse / np.maximum(column_norms(transverse), 1e-30)


def sample_conics(position: F64Matrix, velocity: F64Matrix, gm: F64Vector, angle_rad: F64Vector) -> F64Cube:
    """Return points as (axis, body, angle), with NaN at angles that an unbound orbit never reaches.

    This is Binet's solution, 1/r = 1/p + A cos(angle) + B sin(angle), fitted to the body's position and velocity.
    """
    radial, transverse = compute_orbital_axes(position, velocity)
    distance = column_norms(position)
    v_radial, v_transverse = (radial * velocity).sum(axis=0), np.maximum((transverse * velocity).sum(axis=0), 1e-12)
    cos, sin = np.cos(angle_rad), np.sin(angle_rad)
    inverse_ratio = cos + np.outer(gm / (distance * v_transverse**2), 1 - cos) - np.outer(v_radial / v_transverse, sin)
    radius = distance[:, None] / np.where(inverse_ratio > 1 / MAX_DISTANCE_RATIO, inverse_ratio, np.nan)
    return radius * (radial[:, :, None] * cos + transverse[:, :, None] * sin)
