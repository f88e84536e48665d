"""Lays out a histogram as beads, the discs that each represent one or more values."""

import math

import numpy as np

from sims.arrays import F32Vector, F64Matrix, F64Vector, I32Vector
from sims.kernels import kernel
from sims.toolkit.viewport import Viewport

from ..sampling import Bins

#: The approximate minimum, on a stage whose height is 2.
BEAD_DIAMETER = 0.03
#: Generates a low-discrepancy sequence, which scatters falling beads across a wide bin.
INVERSE_GOLDEN_RATIO = (math.sqrt(5) - 1) / 2


class BeadHistogram:
    """Each bead is one value until `capacity` beads fill the area under the curve. After that, each represents more.

    The world coordinates of `viewport` are the value and the density.
    """

    def __init__(self, viewport: Viewport, bins: Bins, max_total: int, has_gaps: bool) -> None:
        self.viewport, self.bins = viewport, bins
        edges, full_bar_top = viewport.to_stage(bins.edges, 1 / bins.width)
        self.centers, pitch = (edges[:-1] + edges[1:]) / 2, edges[1] - edges[0]
        self.bar_width = width = min(0.8 * pitch, 0.45) if has_gaps else pitch
        #: The height of a bar that contains every value.
        self.full_bar_height = height = full_bar_top - viewport.bounds.bottom
        self.beads_per_row = max(1, round(width / max(BEAD_DIAMETER, math.sqrt(height * width / max_total))))
        column_width = width / self.beads_per_row
        self.capacity = max(1, min(max_total, round(self.beads_per_row * height / column_width)))
        self.row_height = self.beads_per_row * height / self.capacity
        self.bead_radius = 0.45 * min(column_width, self.row_height)
        #: The x of each bead in a row, from the center of its bar.
        self.column_offsets = width * ((np.arange(self.beads_per_row) + 0.5) / self.beads_per_row - 0.5)
        self.set_counts(np.zeros(bins.bin_count + 2, np.int32))

    def set_counts(self, counts: I32Vector) -> None:
        """Set the bars from `counts`, whose first and last entries are the underflow and the overflow."""
        self.total = int(counts.sum())
        self.fractions = counts[1:-1] / max(self.total, self.capacity)
        self.bar_tops = self.viewport.bounds.bottom + self.fractions * self.full_bar_height

    def get_bead_positions(self) -> F64Matrix:
        """Return a row of x and a row of y."""
        # Rounding adds less than one bead to each bar.
        points, bottom = np.empty((2, self.capacity + len(self.centers))), self.viewport.bounds.bottom
        layout = self.centers, self.column_offsets, bottom, float(self.row_height)
        return points[:, : stack_beads(self.fractions, self.capacity, *layout, points)]

    def get_landing_positions(self, values: F32Vector, first_index: int) -> F64Matrix:
        """Return where the falling beads for `values` end. One outside the bins ends off the stage."""
        points, bins = np.empty((2, len(values))), self.bins
        layout = self.centers, self.column_offsets, self.bar_tops + self.bead_radius, 2 * self.viewport.bounds.right
        land_beads(values, first_index, float(bins.low), float(bins.width), *layout, points)
        return points


@kernel(boundscheck=False)
def stack_beads(
    fractions: F64Vector,
    capacity: int,
    centers: F64Vector,
    column_offsets: F64Vector,
    bottom: float,
    row_height: float,
    points: F64Matrix,
) -> int:
    """Fill each bar with its fraction of `capacity` beads, row by row. Return the number of beads."""
    count = 0
    for bar, fraction in enumerate(fractions):
        row = column = 0
        for _ in range(int(np.rint(fraction * capacity))):
            points[0, count], points[1, count] = (
                centers[bar] + column_offsets[column],
                bottom + (row + 0.5) * row_height,
            )
            count += 1
            row, column = (row, column + 1) if column + 1 < len(column_offsets) else (row + 1, 0)
    return count


@kernel(boundscheck=False)
def land_beads(
    values: F32Vector,
    first_index: int,
    low: float,
    width: float,
    centers: F64Vector,
    column_offsets: F64Vector,
    landing_ys: F64Vector,
    off_stage_x: float,
    points: F64Matrix,
) -> None:
    """Put each value on its bar. Its index, which counts from `first_index`, selects the column."""
    for i, value in enumerate(values):
        unclipped_bin = np.floor((value - np.float32(low)) / np.float32(width))
        bar = int(min(unclipped_bin, len(centers) - 1)) if unclipped_bin > 0 else 0
        column = int(len(column_offsets) * (float(first_index + i) ** 2 * INVERSE_GOLDEN_RATIO % 1))
        is_inside = unclipped_bin == bar
        points[0, i] = centers[bar] + column_offsets[column] if is_inside else np.sign(unclipped_bin) * off_stage_x
        points[1, i] = landing_ys[bar]
