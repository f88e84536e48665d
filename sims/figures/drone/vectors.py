"""Vectors and unit quaternions as tuples, which a kernel keeps in registers. A quaternion is (w, x, y, z)."""

import math

from sims.arrays import F64Vector
from sims.kernels import inline

Vector = tuple[float, float, float]
Quaternion = tuple[float, float, float, float]

EPSILON = 1e-12


@inline
def load_vector(row: F64Vector) -> Vector:
    return row[0], row[1], row[2]


@inline
def store_vector(row: F64Vector, v: Vector) -> None:
    row[0], row[1], row[2] = v


@inline
def add_scaled(a: Vector, b: Vector, factor: float) -> Vector:
    """Return `a` + `factor` × `b`."""
    return a[0] + factor * b[0], a[1] + factor * b[1], a[2] + factor * b[2]


@inline
def scale(v: Vector, factor: float) -> Vector:
    return v[0] * factor, v[1] * factor, v[2] * factor


@inline
def cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@inline
def norm(v: Vector) -> float:
    return math.sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2])


@inline
def clamp_norm(v: Vector, max_norm: float) -> Vector:
    """Return `v`, scaled down to `max_norm` if it is longer."""
    return scale(v, min(1.0, max_norm / (norm(v) + EPSILON)))


@inline
def quaternion_from_rotvec(v: Vector) -> Quaternion:
    """The rotation about `v` by its length in radians."""
    angle = norm(v)
    x, y, z = scale(v, math.sin(angle / 2) / max(angle, EPSILON))
    return math.cos(angle / 2), x, y, z


@inline
def multiply_quaternions(p: Quaternion, q: Quaternion) -> Quaternion:
    """Return the product p q, renormalised so that rounding errors do not accumulate."""
    u, v = (p[1], p[2], p[3]), (q[1], q[2], q[3])
    w = p[0] * q[0] - u[0] * v[0] - u[1] * v[1] - u[2] * v[2]
    x, y, z = add_scaled(add_scaled(cross(u, v), v, p[0]), u, q[0])
    magnitude = math.sqrt(w * w + x * x + y * y + z * z)
    return w / magnitude, x / magnitude, y / magnitude, z / magnitude


@inline
def rotate(q: Quaternion, v: Vector) -> Vector:
    """Convert `v` from the body frame to the world frame."""
    u = q[1], q[2], q[3]
    return add_scaled(v, cross(u, add_scaled(cross(u, v), v, q[0])), 2.0)


@inline
def rotate_inverse(q: Quaternion, v: Vector) -> Vector:
    """Convert `v` from the world frame to the body frame."""
    return rotate((-q[0], q[1], q[2], q[3]), v)
