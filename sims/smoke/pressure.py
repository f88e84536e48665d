"""Solves the pressure equation A p = b, where A is the negative Laplacian and b is each cell's net inflow.

Pressure is stored as p dt / (density × cell size), so that a difference across a face is a change of velocity. Each
face has an aperture: 0 at a wall, 1 in the fluid, and 2 at an outlet, where the pressure is zero half a cell away.
"""

import numpy as np

from sims.arrays import F32Vector, I32Matrix
from sims.kernels import inline, kernel

from .grid import HALO, ZERO, Grid, get_stencil

#: Multigrid stops when it has reduced the RMS divergence by this factor,
TARGET_REDUCTION = 2000
#: or to float32's rounding error in a velocity, or after this many cycles.
VELOCITY_EPSILON_M_S, MAX_CYCLES = 3e-8, 60
GAUSS_SEIDEL_SWEEPS = 40
#: Two Jacobi passes with these Chebyshev weights damp all high-frequency error at least 4.5 times.
JACOBI_WEIGHT_LOW, JACOBI_WEIGHT_HIGH = 0.562, 1.39


@kernel(reorder=True, boundscheck=False)
def compute_net_inflow(
    net_inflow: F32Vector, u: F32Vector, v: F32Vector, source: F32Vector, fluid: F32Vector, width: int
) -> float:
    """Compute each cell's net inflow, and return the sum of the squares."""
    right, above, total = u[1:], v[width:], ZERO
    for k in range(len(above)):
        net_inflow[k] = value = fluid[k] * (source[k] - (right[k] - u[k]) - (above[k] - v[k]))
        total += value * value
    return float(total)


@kernel(boundscheck=False)
def subtract_gradient(
    u: F32Vector, v: F32Vector, p: F32Vector, open_x: F32Vector, open_y: F32Vector, width: int
) -> None:
    """Subtract the gradient of `p` from the velocity of each open face."""
    center, left, _, below, _ = get_stencil(p, width)
    face_u, face_v, west, south = u[width:], v[width:], open_x[width:], open_y[width:]
    for k in range(len(center)):
        face_u[k] -= west[k] * (center[k] - left[k])
        face_v[k] -= south[k] * (center[k] - below[k])


@inline
def apply_laplacian(out: F32Vector, p: F32Vector, open_x: F32Vector, open_y: F32Vector, width: int) -> None:
    """Set `out` to A p in the interior, and to 0 in the ghost cells beyond an outlet."""
    center, left, right, below, above = get_stencil(p, width)
    west, east, south, north = open_x[width:], open_x[width + 1 :], open_y[width:], open_y[2 * width :]
    result = out[width:]
    for k in range(len(center)):
        c = center[k]
        flow_x = west[k] * (c - left[k]) + east[k] * (c - right[k])
        result[k] = flow_x + (south[k] * (c - below[k]) + north[k] * (c - above[k]))
    for ghost in range(width - HALO, len(p), width):
        out[ghost] = ZERO


@inline
def relax(
    out: F32Vector, p: F32Vector, b: F32Vector, open_x: F32Vector, open_y: F32Vector, inv_diagonal: F32Vector,
    width: int, weight: float,
) -> None:  # fmt: skip
    """Make one weighted Jacobi pass from `p` to `out`. `inv_diagonal` is the reciprocal of A's diagonal."""
    center, left, right, below, above = get_stencil(p, width)
    west, east, south, north = open_x[width:], open_x[width + 1 :], open_y[width:], open_y[2 * width :]
    result, rhs, inv_diag, omega = out[width:], b[width:], inv_diagonal[width:], np.float32(weight)
    for k in range(len(center)):
        c = center[k]
        flow_x = west[k] * (c - left[k]) + east[k] * (c - right[k])
        flow = flow_x + (south[k] * (c - below[k]) + north[k] * (c - above[k]))
        result[k] = c + omega * inv_diag[k] * (rhs[k] - flow)


@kernel(boundscheck=False)
def run_gauss_seidel(
    p: F32Vector, b: F32Vector, scratch: F32Vector, open_x: F32Vector, open_y: F32Vector,
    red_inv_diagonal: F32Vector, black_inv_diagonal: F32Vector, width: int,
) -> None:  # fmt: skip
    """Improve `p` by red-black Gauss–Seidel sweeps."""
    for _ in range(GAUSS_SEIDEL_SWEEPS):
        relax(scratch, p, b, open_x, open_y, red_inv_diagonal, width, 1.0)
        relax(p, scratch, b, open_x, open_y, black_inv_diagonal, width, 1.0)


@inline
def restrict(coarse: F32Vector, b: F32Vector, flow: F32Vector, width: int, height: int) -> None:
    """Set each coarse cell to the sum of its four fine cells' residuals, `b` - `flow`."""
    columns = width // 2 - HALO
    for j in range(height // 2 - HALO):
        start = (HALO + 2 * j) * width + HALO
        out = coarse[(HALO + j) * (columns + 2 * HALO) + HALO :]
        b_low, b_high, low, high = b[start:], b[start + width :], flow[start:], flow[start + width :]
        for i in range(2 * columns):
            low[i] = (b_low[i] - low[i]) + (b_high[i] - high[i])
        for i in range(columns):
            out[i] = low[2 * i] + low[2 * i + 1]


@inline
def prolong(fine: F32Vector, coarse: F32Vector, scratch: F32Vector, width: int, height: int) -> None:
    """Add each coarse cell's pressure to its four fine cells."""
    columns = width // 2 - HALO
    doubled = scratch[HALO * width + HALO :]
    for j in range(height // 2 - HALO):
        row = coarse[(HALO + j) * (columns + 2 * HALO) + HALO :]
        for i in range(columns):
            doubled[2 * i] = doubled[2 * i + 1] = row[i]
        for half in range(2):
            out = fine[(HALO + 2 * j + half) * width + HALO :]
            for i in range(2 * columns):
                out[i] += doubled[i]


@inline
def run_v_cycle(
    correction: F32Vector, residuals: F32Vector, scratch: F32Vector,
    open_x: F32Vector, open_y: F32Vector, inv_diagonal: F32Vector, levels: I32Matrix,
) -> None:  # fmt: skip
    """Approximately solve A `correction` = `residuals`. Each level smooths the error at its own highest frequencies."""
    last = len(levels) - 1
    for level in range(last + 1):
        start, end, width, height = levels[level, 0], levels[level, 1], levels[level, 2], levels[level, 3]
        p, b = correction[start:end], residuals[start:end]
        temporary, inv_diag = scratch[start:end], inv_diagonal[start:end]
        for k in range(len(p)):
            temporary[k] = np.float32(JACOBI_WEIGHT_LOW) * inv_diag[k] * b[k]
        relax(p, temporary, b, open_x[start:], open_y[start:], inv_diag, width, JACOBI_WEIGHT_HIGH)
        if level < last:
            apply_laplacian(temporary, p, open_x[start:], open_y[start:], width)
            restrict(residuals[end:], b, temporary, width, height)
    for level in range(last, -1, -1):
        start, end, width, height = levels[level, 0], levels[level, 1], levels[level, 2], levels[level, 3]
        p, b = correction[start:end], residuals[start:end]
        temporary, inv_diag = scratch[start:end], inv_diagonal[start:end]
        if level < last:
            prolong(p, correction[end:], temporary, width, height)
        for _ in range(1 if level < last else 8):
            relax(temporary, p, b, open_x[start:], open_y[start:], inv_diag, width, JACOBI_WEIGHT_HIGH)
            relax(p, temporary, b, open_x[start:], open_y[start:], inv_diag, width, JACOBI_WEIGHT_LOW)


@inline(reorder=True)
def dot(a: F32Vector, b: F32Vector) -> float:
    total = ZERO
    for k in range(len(a)):
        total += a[k] * b[k]
    return float(total)


@kernel(boundscheck=False)
def run_multigrid_pcg(
    p: F32Vector, b: F32Vector, direction: F32Vector, correction: F32Vector, residuals: F32Vector,
    scratch: F32Vector, open_x: F32Vector, open_y: F32Vector, inv_diagonal: F32Vector, levels: I32Matrix,
) -> int:  # fmt: skip
    """Run conjugate gradients, preconditioned by a V-cycle (after McAdams, Sifakis and Teran 2010).

    Return the number of cycles. V-cycles alone stall at a thin wall, which the coarse grids do not resolve.
    """
    size, width = len(p), levels[0, 2]
    residual, rhs_norm_sq = residuals[:size], dot(b, b)
    tolerance_sq = max(rhs_norm_sq / TARGET_REDUCTION**2, size * VELOCITY_EPSILON_M_S**2)
    apply_laplacian(scratch, p, open_x, open_y, width)
    for k in range(size):
        residual[k] = b[k] - scratch[k]
    residual_norm_sq, rho = dot(residual, residual), np.inf
    if not residual_norm_sq < rhs_norm_sq:
        # The last step's pressure is a worse initial guess than zero.
        residual_norm_sq = rhs_norm_sq
        for k in range(size):
            p[k], residual[k] = ZERO, b[k]
    for cycle in range(MAX_CYCLES):
        if not residual_norm_sq > tolerance_sq:
            return cycle
        run_v_cycle(correction, residuals, scratch, open_x, open_y, inv_diagonal, levels)
        previous_rho, rho = rho, dot(residual, correction)
        beta = np.float32(rho / previous_rho)
        for k in range(size):
            conjugate = correction[k] + beta * direction[k]
            direction[k] = conjugate if inv_diagonal[k] > ZERO else ZERO
        apply_laplacian(scratch, direction, open_x, open_y, width)
        alpha = np.float32(rho / dot(direction, scratch))
        for k in range(size):
            p[k] += alpha * direction[k]
            residual[k] -= alpha * scratch[k]
        residual_norm_sq = dot(residual, residual)
    return MAX_CYCLES


class PoissonSolver:
    """The pressure equation on a grid and on each coarsening of it. Each array concatenates all levels."""

    def __init__(self, grid: Grid) -> None:
        self.grids = [grid]
        while grid.rows > 2 and grid.rows % 2 == grid.columns % 2 == 0:
            self.grids.append(grid := Grid(grid.columns // 2, grid.rows // 2))
        levels, end = [], 0
        for level_grid in self.grids:
            levels.append((end, end := end + level_grid.width * level_grid.height, level_grid.width, level_grid.height))
        self.levels = np.array(levels, np.int32)
        self.open_x, self.open_y, self.inv_diagonal, self.correction, self.residual, self.scratch = (
            np.zeros(end, np.float32) for _ in range(6)
        )
        self.direction = self.grids[0].create_field()
        self.red_black_inv_diagonals: tuple[F32Vector, F32Vector] | None = None

    def set_apertures(self, open_x: F32Vector, open_y: F32Vector) -> None:
        """Set the faces' apertures. A coarse face has the mean of the two that it covers."""
        x, y = self.grids[0].reshape(open_x), self.grids[0].reshape(open_y)
        for grid, (start, end, _, _) in zip(self.grids, self.levels.tolist(), strict=True):
            level_x, level_y = grid.reshape(self.open_x[start:end]), grid.reshape(self.open_y[start:end])
            if start:
                level_x[HALO:-HALO, HALO:-1] = (x[HALO:-HALO:2, HALO:-1:2] + x[HALO + 1 : -HALO : 2, HALO:-1:2]) / 2
                level_y[HALO:-1, HALO:-HALO] = (y[HALO:-1:2, HALO:-HALO:2] + y[HALO:-1:2, HALO + 1 : -HALO : 2]) / 2
            else:
                level_x[:], level_y[:] = x, y
            x, y = level_x, level_y
            east, north = x[HALO:-HALO, HALO + 1 : -1], y[HALO + 1 : -1, HALO:-HALO]
            diagonal = grid.get_interior(x) + east + grid.get_interior(y) + north
            grid.get_interior(self.inv_diagonal[start:end])[:] = (diagonal > 0) / np.maximum(diagonal, 1e-6)
        self.red_black_inv_diagonals = None

    def solve_multigrid(self, p: F32Vector, b: F32Vector) -> int:
        """Improve `p`, and return the number of cycles."""
        buffers = self.direction, self.correction, self.residual, self.scratch
        return run_multigrid_pcg(p, b, *buffers, self.open_x, self.open_y, self.inv_diagonal, self.levels)

    def solve_gauss_seidel(self, p: F32Vector, b: F32Vector) -> int:
        """Improve `p`, and return the number of sweeps."""
        grid = self.grids[0]
        if self.red_black_inv_diagonals is None:
            inv_diagonal = self.inv_diagonal[: len(p)]
            red = np.indices((grid.height, grid.width)).sum(0).ravel() % 2 == 0
            self.red_black_inv_diagonals = inv_diagonal * red, inv_diagonal * ~red
        run_gauss_seidel(
            p, b, self.scratch[: len(p)], self.open_x, self.open_y, *self.red_black_inv_diagonals, grid.width
        )
        return GAUSS_SEIDEL_SWEEPS
