"""Constraints between particles, by XPBD (Macklin, Müller and Chentanez 2016, eq. 18).

There is one solver iteration per substep (Macklin et al. 2019), so every Lagrange multiplier starts from zero.
Positions have a row per axis. An inverse mass of zero fixes a particle, and an infinite compliance disables a
constraint.

Constraints are stored in batches: the k-th of a batch joins particle a + k to particle b + k. No particle appears twice
in a batch, so SIMD can project four constraints at once. Free particles have equal masses, so a batch moves every
particle as if it were free, and the few anchors are then restored.
"""

import numpy as np

from sims.arrays import F32Matrix, F32Vector, I32Matrix, I32Vector
from sims.kernels import inline, kernel
from sims.numerics.pbd import EPSILON, compute_distance_correction

#: The magnitude of ∇C at each particle of a constraint.
DISTANCE_GRADIENTS, BENDING_GRADIENTS = (1, 1), (1, 2, 1)


@inline
def slice_axes(pos_m: F32Matrix, first: int) -> tuple[F32Vector, F32Vector, F32Vector]:
    """Return views of the x, y and z of the particles from slot `first` onwards."""
    i = np.uint32(first)
    return pos_m[0, i:], pos_m[1, i:], pos_m[2, i:]


@inline
def restore_anchors(pos_m: F32Matrix, predicted_m: F32Matrix, anchors: I32Vector) -> None:
    """Undo a batch's corrections to the anchors."""
    for anchor in anchors:
        i = np.uint32(anchor)
        pos_m[0, i], pos_m[1, i], pos_m[2, i] = predicted_m[0, i], predicted_m[1, i], predicted_m[2, i]


@inline
def fill_scale_factors(
    scale_factors: F32Vector,
    inv_mass: F32Vector,
    batches: I32Matrix,
    gradients: tuple,
    alpha_tilde: F32Vector,
    particle_mass_kg: float,
) -> None:
    """Fill `scale_factors` for one kind of constraint, whose |∇C| at each particle is in `gradients`."""
    for batch in batches:
        scale, alpha, count = scale_factors[batch[0] :], alpha_tilde[batch[0] :], batch[1]
        for k in range(count):
            scale[k] = alpha[k] + EPSILON
        for member, gradient in enumerate(gradients):
            w = inv_mass[batch[2 + member] :]
            for k in range(count):
                scale[k] += w[k] * np.float32(gradient * gradient)
        for k in range(count):
            scale[k] = np.float32(1 / particle_mass_kg) / scale[k]


@kernel(boundscheck=False)
def compute_scale_factors(
    scale_factors: F32Vector,
    inv_mass: F32Vector,
    distance_batches: I32Matrix,
    bending_batches: I32Matrix,
    alpha_tilde: F32Vector,
    particle_mass_kg: float,
) -> None:
    """Compute each constraint's s = w / (Σ w |∇C|² + α̃). It corrects a free particle by Δx = -s C ∇C.

    `alpha_tilde` is α̃ = α / dt², where α is the compliance.
    """
    fill_scale_factors(scale_factors, inv_mass, distance_batches, DISTANCE_GRADIENTS, alpha_tilde, particle_mass_kg)
    fill_scale_factors(scale_factors, inv_mass, bending_batches, BENDING_GRADIENTS, alpha_tilde, particle_mass_kg)


@inline
def project_distance_constraints(
    pos_m: F32Matrix,
    predicted_m: F32Matrix,
    anchors: I32Vector,
    batches: I32Matrix,
    rest_m: F32Vector,
    scale_factors: F32Vector,
) -> None:
    """Project C = |a - b| - rest. A batch is (first constraint, count, a, b), and has one rest length."""
    for batch in range(len(batches)):
        scale, rest = scale_factors[batches[batch, 0] :], rest_m[batch]
        (xa, ya, za), (xb, yb, zb) = slice_axes(pos_m, batches[batch, 2]), slice_axes(pos_m, batches[batch, 3])
        for k in range(batches[batch, 1]):
            ax, ay, az, bx, by, bz = xa[k], ya[k], za[k], xb[k], yb[k], zb[k]
            dx, dy, dz = ax - bx, ay - by, az - bz
            correction = compute_distance_correction((dx * dx + dy * dy) + (dz * dz + EPSILON * rest), rest, scale[k])
            xa[k], ya[k], za[k] = ax - correction * dx, ay - correction * dy, az - correction * dz
            xb[k], yb[k], zb[k] = bx + correction * dx, by + correction * dy, bz + correction * dz
        restore_anchors(pos_m, predicted_m, anchors)


@inline
def project_bending_constraints(
    pos_m: F32Matrix, predicted_m: F32Matrix, anchors: I32Vector, batches: I32Matrix, scale_factors: F32Vector
) -> None:
    """Project C = a - 2b + c, which is a thread's curvature times the spacing squared.

    A batch is (first constraint, count, a, b, c). A distance constraint from a to c would not suffice: it shortens only
    with the square of the angle, so it barely resists fine creases.
    """
    for batch in range(len(batches)):
        scale = scale_factors[batches[batch, 0] :]
        (xa, ya, za), (xb, yb, zb) = slice_axes(pos_m, batches[batch, 2]), slice_axes(pos_m, batches[batch, 3])
        xc, yc, zc = slice_axes(pos_m, batches[batch, 4])
        for k in range(batches[batch, 1]):
            xa[k], xb[k], xc[k] = project_bending_axis(xa[k], xb[k], xc[k], scale[k])
            ya[k], yb[k], yc[k] = project_bending_axis(ya[k], yb[k], yc[k], scale[k])
            za[k], zb[k], zc[k] = project_bending_axis(za[k], zb[k], zc[k], scale[k])
        restore_anchors(pos_m, predicted_m, anchors)


@inline
def project_bending_axis(a: float, b: float, c: float, scale: float) -> tuple[float, float, float]:
    """Return one coordinate of a bending constraint's three particles, after projection."""
    delta = scale * ((a - b) + (c - b))
    return a - delta, b + (delta + delta), c - delta


@inline
def project_tethers(pos_m: F32Matrix, anchors: I32Vector, lengths_m: F32Matrix, tether_scale: float) -> None:
    """Project long range attachments (Kim, Chentanez and Müller 2012): |x - anchor| ≤ length * `tether_scale`.

    Distance constraints propagate a correction by about one particle per substep, so on their own they let a fine mesh
    sag. A tether propagates it across the whole sheet at once. An infinite length disables a tether.
    """
    x, y, z = pos_m[0], pos_m[1], pos_m[2]
    for tether, anchor in enumerate(anchors):
        ax, ay, az, lengths = x[anchor], y[anchor], z[anchor], lengths_m[tether]
        for i in range(len(x)):
            dx, dy, dz, length = x[i] - ax, y[i] - ay, z[i] - az, lengths[i] * np.float32(tether_scale)
            distance_sq = dx * dx + dy * dy + dz * dz
            # One Newton step on distance² = length², which needs no root and never overshoots.
            excess = (distance_sq - length * length) / (distance_sq + distance_sq)
            excess = excess if excess > 0 else np.float32(0)
            x[i], y[i], z[i] = x[i] - excess * dx, y[i] - excess * dy, z[i] - excess * dz
