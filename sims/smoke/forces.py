"""Buoyancy, vorticity confinement, viscosity, wall velocities and splats."""

import math

import numpy as np

from sims.arrays import F32Matrix, F32Vector
from sims.kernels import inline, kernel

from .grid import CHANNELS, HALF, HALO, HEAT, ONE, ZERO, clamp, get_stencil

#: Regularises confinement's direction where the gradient of |vorticity| is below this, in m/s per cell.
GRADIENT_EPSILON = np.float32(1e-4)
#: The columns of a splat. Its position and radius are in cells. It moves the fluid's velocity by the fraction
#: `RELAXATION` towards (U, V) plus a rotation whose speed at its edge is `SPIN`, and adds the amounts from `DYES` on.
X, Y, RADIUS, RELAXATION, U, V, SPIN, DYES = range(8)


@kernel(boundscheck=False)
def compute_curl(curl: F32Vector, center_u: F32Vector, center_v: F32Vector, width: int) -> None:
    """Compute the anticlockwise vorticity times the cell size."""
    _, _, _, u_below, u_above = get_stencil(center_u, width)
    _, v_left, v_right, _, _ = get_stencil(center_v, width)
    out = get_stencil(curl, width)[0]
    for k in range(len(out)):
        out[k] = HALF * ((v_right[k] - v_left[k]) - (u_above[k] - u_below[k]))


@kernel(boundscheck=False)
def apply_body_forces(
    u: F32Vector, v: F32Vector, curl: F32Vector, dye: F32Vector, impulse_x: F32Vector, impulse_y: F32Vector,
    width: int, confinement_dt: float, buoyancy_dt: float,
) -> None:  # fmt: skip
    """Apply buoyancy and vorticity confinement (Fedkiw, Stam and Jensen 2001, eqs. 8 to 11)."""
    vorticity, left, right, below, above = get_stencil(curl, width)
    out_x, out_y, heat = impulse_x[width:], impulse_y[width:], dye[CHANNELS * width + HEAT :]
    confinement, buoyancy = np.float32(confinement_dt), np.float32(buoyancy_dt)
    for k in range(len(vorticity)):
        gradient_x, gradient_y = abs(right[k]) - abs(left[k]), abs(above[k]) - abs(below[k])
        strength = (
            confinement
            * vorticity[k]
            / np.sqrt(gradient_x * gradient_x + gradient_y * gradient_y + GRADIENT_EPSILON * GRADIENT_EPSILON)
        )
        out_x[k], out_y[k] = strength * gradient_y, -strength * gradient_x
    for k in range(len(vorticity)):
        out_y[k] += buoyancy * heat[CHANNELS * k]
    face_u, face_v, left_x = u[width:], v[width:], impulse_x[width - 1 :]
    for k in range(len(vorticity)):
        face_u[k] += HALF * (out_x[k] + left_x[k])
        face_v[k] += HALF * (out_y[k] + impulse_y[k])


@kernel(boundscheck=False)
def apply_wall_velocity(component: F32Vector, aperture: F32Vector, wall: F32Vector) -> None:
    """Set each closed face to its wall's velocity."""
    for k in range(len(component)):
        open_fraction = clamp(aperture[k], ZERO, ONE)
        component[k] = open_fraction * component[k] + (ONE - open_fraction) * wall[k]


@kernel(boundscheck=False)
def fill_velocity_halo(u: F32Vector, v: F32Vector, width: int, mirror: float, lid_m_s: float) -> None:
    """Set the ghost cells. `mirror` is -1 for no-slip sides, and 1 for free-slip."""
    bottom, top = HALO * width, len(u) - (HALO + 1) * width
    for i in range(width):
        u[bottom - width + i] = mirror * u[bottom + i]
        u[top + width + i] = mirror * u[top + i] + 2 * lid_m_s
    for start in range(0, len(u), width):
        left, right = start + HALO, start + width - HALO - 1
        v[left - 1], v[right + 1] = mirror * v[left], mirror * v[right]
        u[left - 1], u[right + 2] = u[left], u[right + 1]


def get_diffusion_stages(diffusion_number: float) -> list[tuple[float, float]]:
    """Return the weights of each stage of a step. `diffusion_number` is viscosity × time step / cell area.

    One explicit step is stable only up to a `diffusion_number` of 1/4. By Legendre's recurrence, s stages extend that
    (s² + s) / 2 times (Meyer, Balsara and Aslam 2014, the first-order scheme). We keep a safety margin of 20%.
    """
    count = math.ceil((math.sqrt(1 + 40 * diffusion_number) - 1) / 2)
    return [((2 * j - 1) / j, 2 * diffusion_number / (count * count + count)) for j in range(1, count + 1)]


@kernel(boundscheck=False)
def apply_diffusion_stage(
    previous: F32Vector, current: F32Vector, aperture: F32Vector, width: int, mu: float, diffusion_number: float
) -> None:  # fmt: skip
    """Compute one Runge–Kutta–Legendre stage from the last two, and write it over `previous`."""
    center, left, right, below, above = get_stencil(current, width)
    out, is_open = previous[width:], aperture[width:]
    current_weight, previous_weight, rate = np.float32(mu), np.float32(1 - mu), np.float32(diffusion_number)
    for k in range(len(center)):
        value = center[k]
        smoothed = value + rate * ((left[k] + right[k]) + (below[k] + above[k]) - np.float32(4) * value)
        staged = current_weight * smoothed + previous_weight * out[k]
        out[k] = value + clamp(is_open[k], ZERO, ONE) * (staged - value)


@inline
def bump(dx: float, dy: float) -> float:
    """1 at the center of the unit disc, falling smoothly to 0 at its edge."""
    falloff = clamp(ONE - dx * dx - dy * dy, ZERO, ONE)
    return falloff * falloff


@inline
def get_cell_range(center: float, radius: float, size: int) -> tuple[int, int]:
    """Return the range of interior columns or rows that a disc may overlap."""
    low, high = float(HALO), float(size - HALO)
    return int(clamp(center - radius, low, high)), int(clamp(center + radius + 2, low, high))


@kernel(boundscheck=False)
def apply_splats(u: F32Vector, v: F32Vector, dye: F32Vector, width: int, splats: F32Matrix) -> None:
    """Add circular splats of dye, heat and velocity."""
    for splat in splats:
        x, y, inv_radius, relaxation, spin = splat[X], splat[Y], ONE / splat[RADIUS], splat[RELAXATION], splat[SPIN]
        first, last = get_cell_range(x, splat[RADIUS], width)
        bottom, top = get_cell_range(y, splat[RADIUS], len(u) // width)
        for j in range(bottom, top):
            offset, dy = j * width + first, (np.float32(j) - y) * inv_radius
            row_u, row_v, row_dye, start = u[offset:], v[offset:], dye[CHANNELS * offset :], np.float32(first) - x
            for i in range(last - first):
                dx = (start + np.float32(np.int32(i))) * inv_radius
                row_u[i] += relaxation * bump(dx - HALF * inv_radius, dy) * (splat[U] - spin * dy - row_u[i])
                row_v[i] += relaxation * bump(dx, dy - HALF * inv_radius) * (splat[V] + spin * dx - row_v[i])
            for i in range(last - first):
                weight = bump((start + np.float32(np.int32(i))) * inv_radius, dy)
                for n in range(CHANNELS):
                    row_dye[CHANNELS * i + n] = clamp(row_dye[CHANNELS * i + n] + weight * splat[DYES + n], ZERO, ONE)
