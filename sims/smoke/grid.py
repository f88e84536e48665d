"""The staggered grid of Harlow and Welch (1965), in a tank that is 1 m high.

A field is a flat array in row-major order from the bottom, with a halo of ghost cells. Pressure and dye are stored at a
cell's center, `u` on its left face and `v` on its bottom face. A stencil is therefore one loop over shifted slices.
"""

from typing import Any, NamedTuple

import numpy as np

from sims.arrays import F32Vector
from sims.kernels import inline

HALO = 2
#: Three dyes and heat are interleaved in each cell, and are processed as one SIMD vector.
CHANNELS, HEAT = 4, 3
ZERO, HALF, ONE = np.float32(0), np.float32(0.5), np.float32(1)


class Grid(NamedTuple):
    """The number of square cells, excluding the halo."""

    columns: int
    rows: int

    @property
    def cell_m(self) -> float:
        return 1 / self.rows

    @property
    def width(self) -> int:
        """The row stride of a field."""
        return self.columns + 2 * HALO

    @property
    def height(self) -> int:
        return self.rows + 2 * HALO

    def create_field(self, channels: int = 1) -> F32Vector:
        """Return a field of zeros."""
        return np.zeros(self.height * self.width * channels, np.float32)

    def reshape(self, field: Any) -> Any:
        """View `field` by row and column, and by channel if it has several."""
        shape = self.height, self.width
        return field.reshape(shape if field.size == self.height * self.width else (*shape, -1))

    def get_interior(self, field: Any) -> Any:
        """View `field` as `reshape` does, without the halo."""
        return self.reshape(field)[HALO:-HALO, HALO:-HALO]

    def to_cells(self, distance_m: Any) -> Any:
        """Convert x or y to a column or row, which is an integer at a cell's center."""
        return distance_m * self.rows + HALO - 0.5


@inline
def get_stencil(field: F32Vector, width: int) -> tuple[F32Vector, F32Vector, F32Vector, F32Vector, F32Vector]:
    """Return `field` without its first and last rows, and the views of its left, right, lower and upper neighbours."""
    return field[width : len(field) - width], field[width - 1 :], field[width + 1 :], field, field[2 * width :]


@inline
def clamp(value: Any, low: Any, high: Any) -> Any:
    """NaN becomes `low`, so an index made from the result is always safe."""
    value = value if low < value else low
    return value if value < high else high
