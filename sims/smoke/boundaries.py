"""Boundary conditions: the tank's sides, the obstacles and the sources."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from sims.arrays import F32Matrix, F32Vector, I32Vector
from sims.kernels import kernel

from .forces import get_cell_range
from .grid import HALF, HALO, ONE, ZERO, Grid, clamp
from .pressure import compute_net_inflow


class Sides(NamedTuple):
    """The boundary conditions at the tank's sides."""

    #: Whether the sides are no-slip, and the speed at which the top one then slides.
    sticky: bool = False
    lid_m_s: float = 0.0
    #: The inflow speed on the left. If it is not 0, the right side is an outlet.
    wind_m_s: float = 0.0


class Source(NamedTuple):
    """A disc of positive divergence, whose fluid leaves its edge at `speed_m_s`."""

    center_m: complex
    radius_m: float
    speed_m_s: float


@kernel(boundscheck=False)
def rasterise_capsules(fluid: F32Vector, wall_u: F32Vector, wall_v: F32Vector, width: int, capsules: F32Matrix) -> None:
    """Mark the cells in `capsules` as solid. A row holds both ends and the radius, in cells, and then the velocity."""
    for capsule in capsules:
        x, y, dx, dy, radius = capsule[0], capsule[1], capsule[2] - capsule[0], capsule[3] - capsule[1], capsule[4]
        first, last = get_cell_range(x + HALF * dx, HALF * abs(dx) + radius, width)
        bottom, top = get_cell_range(y + HALF * dy, HALF * abs(dy) + radius, len(fluid) // width)
        for j in range(bottom, top):
            for i in range(first, last):
                t = clamp(((i - x) * dx + (j - y) * dy) / (dx * dx + dy * dy), ZERO, ONE)
                if (i - x - t * dx) ** 2 + (j - y - t * dy) ** 2 <= radius * radius:
                    k = j * width + i
                    fluid[k] = 0
                    wall_u[k] = wall_u[k + 1] = capsule[5]
                    wall_v[k] = wall_v[k + width] = capsule[6]


@kernel(boundscheck=False)
def balance_closed_regions(
    source: F32Vector, net_inflow: F32Vector, unvisited: F32Vector, open_x: F32Vector, queue: I32Vector, width: int
) -> None:
    """Flood-fill each connected region of fluid. If it has no outlet, add a uniform sink that cancels its net inflow.

    The pressure equation would otherwise have no solution.
    """
    for seed in range(len(unvisited)):
        if not unvisited[seed]:
            continue
        queue[0], unvisited[seed] = seed, 0
        head, tail, total, is_closed = 0, 1, 0.0, True
        while head < tail:
            k = queue[head]
            head, total, is_closed = head + 1, total + net_inflow[k], is_closed and open_x[k + 1] <= 1
            for side in range(4):
                neighbour = k + (1 if side < 2 else width) * (2 * (side & 1) - 1)
                if unvisited[neighbour]:
                    queue[tail], unvisited[neighbour] = neighbour, 0
                    tail += 1
        for n in range(tail if is_closed else 0):
            source[queue[n]] -= total / tail


class Boundaries:
    """The `fluid` mask, each face's aperture, the velocity of the closed faces, and each cell's `source`."""

    def __init__(
        self, grid: Grid, sides: Sides, capsules: Iterable[tuple[float, ...]] = (), sources: Iterable[Source] = ()
    ) -> None:
        """A capsule is x and y of both ends and a radius, in metres, and then a velocity."""
        self.fluid, self.u, self.v, self.open_x, self.open_y, self.source = (grid.create_field() for _ in range(6))
        width = grid.width
        grid.get_interior(self.fluid)[:] = 1
        capsule_rows = np.array(list(capsules), np.float32).reshape(-1, 7)
        capsule_rows[:, :4], capsule_rows[:, 4] = grid.to_cells(capsule_rows[:, :4]), capsule_rows[:, 4] * grid.rows
        rasterise_capsules(self.fluid, self.u, self.v, width, capsule_rows)
        self.open_x[1:] = self.fluid[1:] * self.fluid[:-1]
        self.open_y[width:] = self.fluid[width:] * self.fluid[:-width]
        if sides.wind_m_s:
            fluid = grid.reshape(self.fluid)
            grid.reshape(self.u)[:, HALO] = sides.wind_m_s * fluid[:, HALO]
            grid.reshape(self.open_x)[:, -HALO] = 2 * fluid[:, -HALO - 1]
        for source in sources:
            self._add_source(grid, source)
        net_inflow = grid.create_field()
        compute_net_inflow(net_inflow, self.u, self.v, self.source, self.fluid, width)
        balance_closed_regions(
            self.source, net_inflow, self.fluid.copy(), self.open_x, np.empty(len(net_inflow), np.int32), width
        )

    def _add_source(self, grid: Grid, source: Source) -> None:
        x, y = grid.to_cells(source.center_m.real), grid.to_cells(source.center_m.imag)
        radius = source.radius_m * grid.rows
        columns, rows = slice(*get_cell_range(x, radius, grid.width)), slice(*get_cell_range(y, radius, grid.height))
        j, i = np.ogrid[rows, columns]
        weight = np.maximum(radius**2 - (i - x) ** 2 - (j - y) ** 2, 0)
        grid.reshape(self.source)[rows, columns] += 2 * np.pi * radius * source.speed_m_s * weight / weight.sum()
