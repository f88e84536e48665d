"""The uniform grid. Cells are at least a disc wide, so a disc can touch only those in the nine cells around it."""

import math

import numpy as np

from sims.arrays import F32Matrix, I32Matrix, I32Vector
from sims.kernels import inline

from .discs import HEIGHT_M, WIDTH_M
from .pairs import append_pairs_in_range, get_distance_sq

LANE_COUNT = 4
#: More cells would mean fewer tests, but the sort has to visit every one.
CELLS_PER_DISC = 1.7


def compute_layout(count: int, radius_m: float) -> tuple[int, int]:
    """Return the buckets in a row of cells, and the number of rows. Each row ends in an empty padding bucket."""
    row_count = max(1, int(min(math.sqrt(CELLS_PER_DISC * count * HEIGHT_M / WIDTH_M), HEIGHT_M / (2.001 * radius_m))))
    return math.ceil(row_count * WIDTH_M / HEIGHT_M) + 1, row_count


@inline
def is_any_within(points: F32Matrix, first: int, x: float, y: float, limit_sq: float) -> bool:
    """Test four points at once, with SIMD."""
    is_near = False
    for lane in range(LANE_COUNT):
        is_near |= get_distance_sq(points, first + lane, x, y) < limit_sq
    return is_near


@inline
def find_grid_pairs(
    points: F32Matrix,
    order: I32Vector,
    sorted_bucket_ids: I32Vector,
    starts: I32Vector,
    row_stride: int,
    limit_sq: float,
    candidates: I32Vector,
    pairs: I32Vector,
) -> tuple[int, int]:
    """Test each disc against the rest of its cell, the cell to its right and the three above, so no pair repeats.

    Those are two ranges of points, seldom over four long. A branchless first pass rejects nearly every disc. Return the
    numbers of pairs and of tests.
    """
    test_count, candidate_count, pair_count = np.int32(0), np.uint32(0), 0
    for k in range(len(sorted_bucket_ids)):
        x, y, bucket = points[0, k], points[1, k], np.uint32(sorted_bucket_ids[k])
        first = starts[np.uint32(bucket + row_stride - 1)]
        same_row_count = np.int32(starts[bucket + 2] - k - 1)
        next_row_count = np.int32(starts[np.uint32(bucket + row_stride + 2)] - first)
        is_near = is_any_within(points, k + 1, x, y, limit_sq) | is_any_within(points, first, x, y, limit_sq)
        candidates[candidate_count] = k
        candidate_count = np.uint32(candidate_count + (is_near | (max(same_row_count, next_row_count) > LANE_COUNT)))
        test_count = np.int32(test_count + same_row_count + next_row_count)
    for k in candidates[:candidate_count]:
        bucket = np.uint32(sorted_bucket_ids[np.uint32(k)])
        first, end = starts[np.uint32(bucket + row_stride - 1)], starts[np.uint32(bucket + row_stride + 2)]
        pair_count = append_pairs_in_range(points, order, k, k + 1, starts[bucket + 2], limit_sq, pairs, pair_count)
        pair_count = append_pairs_in_range(points, order, k, first, end, limit_sq, pairs, pair_count)
    return pair_count, int(test_count)


@inline
def find_grid_ranges(
    starts: I32Vector,
    row_stride: int,
    cell_m: float,
    x: float,
    y: float,
    reach_m: float,
    ranges: I32Matrix,
    visited_boxes: F32Matrix,
) -> int:
    """List the range of points, and its box, in each row of cells that a circle intersects. Return their count."""
    count, row_count, reach_m = 0, int(HEIGHT_M / cell_m + 0.5), reach_m + 1e-6
    for row in range(max(0, int((y - reach_m) / cell_m)), min(row_count, int((y + reach_m) / cell_m) + 1)):
        gap_m = max(row * cell_m - y, y - (row + 1) * cell_m, 0.0)
        half_chord_m = math.sqrt(max(reach_m * reach_m - gap_m * gap_m, 0.0))
        low, high = max(0, int((x - half_chord_m) / cell_m)), min(row_stride - 1, int((x + half_chord_m) / cell_m) + 1)
        ranges[count, 0], ranges[count, 1] = starts[row * row_stride + low], starts[row * row_stride + high]
        visited_boxes[count, 0], visited_boxes[count, 1] = low * cell_m, row * cell_m
        visited_boxes[count, 2], visited_boxes[count, 3] = min(high * cell_m, WIDTH_M), (row + 1) * cell_m
        count += 1
    return count
