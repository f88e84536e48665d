"""Semi-Lagrangian advection (Stam 1999): each grid point takes the value at its fluid's position one step earlier."""

import numpy as np

from sims.arrays import F32Matrix, F32Vector, I32Vector
from sims.kernels import inline, kernel
from sims.lanes import Lanes, load, store

from .grid import CHANNELS, HALF, HALO, ZERO, clamp

#: Masking an index with this proves to the compiler that it is non-negative, which removes a branch from each lookup.
INDEX_MASK = 0xFFFFFF
#: Dye below MIN_DYE is flushed to 0. It would otherwise decay to subnormal numbers, which are slow.
MIN_DYE, THRESHOLD_GAIN = np.float32(1e-4), np.float32(1e12)


@inline
def locate_samples(
    cells: I32Vector, fractions: F32Matrix, dx: F32Vector, dy: F32Vector, scale: float, width: int
) -> None:
    """Displace each grid point by `scale` × (dx, dy), and store its lower left cell and its fractional offsets."""
    height, factor, pitch = len(cells) // width, np.float32(scale), np.float32(width)
    first, right, top = np.float32(HALO - 1), np.float32(width - HALO), np.float32(height - HALO)
    for j in range(height):
        offset, row = j * width, np.float32(j)
        cell, fraction_x, fraction_y = cells[offset:], fractions[0, offset:], fractions[1, offset:]
        row_dx, row_dy = dx[offset:], dy[offset:]
        for i in range(width):
            x = clamp(np.float32(np.int32(i)) + factor * row_dx[i], first, right)
            y = clamp(row + factor * row_dy[i], first, top)
            floor_x, floor_y = np.floor(x), np.floor(y)
            cell[i], fraction_x[i], fraction_y[i] = np.int32(floor_y * pitch + floor_x), x - floor_x, y - floor_y


@inline
def interpolate_bilinear(a: Lanes, b: Lanes, c: Lanes, d: Lanes, x: float, y: float) -> Lanes:
    """Interpolate between the corners of a square: a and b below, c and d above."""
    below, above = a + x * (b - a), c + x * (d - c)
    return below + y * (above - below)


@inline
def sample_field(out: F32Vector, field: F32Vector, cells: I32Vector, fractions: F32Matrix, width: int) -> None:
    """Interpolate `field` at the points that `locate_samples` stored."""
    above, x, y = field[width:], fractions[0], fractions[1]
    for k in range(len(out)):
        offset = cells[k] & INDEX_MASK
        out[k] = interpolate_bilinear(field[offset], field[offset + 1], above[offset], above[offset + 1], x[k], y[k])


@kernel(boundscheck=False)
def average_to_centers(at_centers: F32Vector, on_faces: F32Vector, stride: int) -> None:
    """Average each cell's two faces, which are `stride` apart."""
    next_faces = on_faces[stride:]
    for k in range(len(next_faces)):
        at_centers[k] = HALF * (on_faces[k] + next_faces[k])


@kernel(boundscheck=False)
def compute_upstream_velocity(
    upstream_u: F32Vector, upstream_v: F32Vector, center_u: F32Vector, center_v: F32Vector,
    cells: I32Vector, fractions: F32Matrix, width: int, dt_per_cell: float,
) -> None:  # fmt: skip
    """Sample the velocity half a step upstream of each cell's center, for the midpoint rule."""
    locate_samples(cells, fractions, center_u, center_v, -dt_per_cell / 2, width)
    sample_field(upstream_u, center_u, cells, fractions, width)
    sample_field(upstream_v, center_v, cells, fractions, width)


@kernel(boundscheck=False)
def extrapolate_downstream_velocity(downstream: F32Vector, at_centers: F32Vector, upstream: F32Vector) -> None:
    """Extrapolate linearly from `upstream` through the center, to the velocity half a step downstream."""
    for k in range(len(downstream)):
        downstream[k] = at_centers[k] + (at_centers[k] - upstream[k])


@kernel(boundscheck=False)
def advect_velocity(
    out: F32Vector, component: F32Vector, stride: int, upstream_u: F32Vector, upstream_v: F32Vector,
    scratch: F32Vector, cells: I32Vector, fractions: F32Matrix, width: int, dt_per_cell: float,
) -> None:  # fmt: skip
    """Advect u (`stride` 1) or v (`stride` a row). A face is traced with the mean velocity of its two cells."""
    face_x, face_y, next_x, next_y = out[stride:], scratch[stride:], upstream_u[stride:], upstream_v[stride:]
    for k in range(len(face_x)):
        face_x[k], face_y[k] = upstream_u[k] + next_x[k], upstream_v[k] + next_y[k]
    locate_samples(cells, fractions, out, scratch, -dt_per_cell / 2, width)
    sample_field(out, component, cells, fractions, width)


@kernel(boundscheck=False)
def advect_dye(
    out: F32Vector, dye: F32Vector, predicted: F32Vector, fluid: F32Vector,
    upstream_u: F32Vector, upstream_v: F32Vector, downstream_u: F32Vector, downstream_v: F32Vector,
    cells: I32Vector, fractions: F32Matrix, forward_cells: I32Vector, forward_fractions: F32Matrix,
    retention: F32Vector, width: int, dt_per_cell: float,
) -> None:  # fmt: skip
    """Advect dye and heat by MacCormack's method (Selle, Fedkiw, Kim, Liu and Rossignac 2008).

    Advecting the prediction backwards should recover `dye`. Half of the difference estimates the error, and the
    corrected value is clamped to the range of the interpolated corners. Each channel is then multiplied by its
    `retention`.
    """
    locate_samples(cells, fractions, upstream_u, upstream_v, -dt_per_cell, width)
    locate_samples(forward_cells, forward_fractions, downstream_u, downstream_v, dt_per_cell, width)
    for k in range(len(cells)):
        a, b, c, d = load_corners(dye, cells[k], width)
        store(predicted, CHANNELS * k, interpolate_bilinear(a, b, c, d, fractions[0, k], fractions[1, k]))
    retained = load(retention, 0)
    for k in range(len(cells)):
        a, b, c, d = load_corners(predicted, forward_cells[k], width)
        recovered = interpolate_bilinear(a, b, c, d, forward_fractions[0, k], forward_fractions[1, k])
        error = load(dye, CHANNELS * k) - recovered
        a, b, c, d = load_corners(dye, cells[k], width)
        corrected = max(load(predicted, CHANNELS * k) + HALF * error, min(min(a, b), min(c, d)))
        corrected = min(corrected, max(max(a, b), max(c, d))) * (fluid[k] * retained)
        # This is `corrected` if that exceeds MIN_DYE, and otherwise 0.
        store(out, CHANNELS * k, max(min(corrected, (corrected - MIN_DYE) * THRESHOLD_GAIN), ZERO))
    fill_dye_halo(out, width)


@inline
def load_corners(dye: F32Vector, cell: int, width: int) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    """Return all channels of `cell`, of its right neighbour, and of the two cells above those."""
    offset, above = CHANNELS * cell, CHANNELS * (cell + width)
    return load(dye, offset), load(dye, offset + CHANNELS), load(dye, above), load(dye, above + CHANNELS)


@inline
def fill_dye_halo(dye: F32Vector, width: int) -> None:
    """Copy the outermost cells into the halo, so that the tank's sides absorb no dye."""
    row = CHANNELS * width
    for start in range(0, len(dye), row):
        for n in range(CHANNELS):
            left, right = start + CHANNELS * HALO + n, start + row - CHANNELS * (HALO + 1) + n
            dye[left - CHANNELS], dye[right + CHANNELS] = dye[left], dye[right]
    bottom, top = HALO * row, len(dye) - (HALO + 1) * row
    for i in range(row):
        dye[bottom - row + i], dye[top + row + i] = dye[bottom + i], dye[top + i]
