"""Finds the discs that overlap each other or lie in a circle, by any of three methods with identical results."""

from typing import NamedTuple

import numpy as np

from sims.arrays import F32Matrix, I32Matrix, I32Vector
from sims.kernels import inline, kernel
from sims.spatial_hash import count_buckets, reserve_index

from . import grid
from .discs import CAPACITY, HEIGHT_M, RADIUS, WIDTH_M, Real, X, Y
from .grid import LANE_COUNT, find_grid_pairs, find_grid_ranges
from .pairs import INDEX_BITS, INDEX_MASK, append_pair, find_brute_force_pairs, get_distance_sq, sort_pairs
from .quadtree import CHILD, build_tree, find_tree_pairs, find_tree_ranges

METHODS = ("all_pairs", "grid", "quadtree")
ALL_PAIRS, GRID, QUADTREE = range(3)
#: Discs that only touch form under 3 pairs each. Under compression, pairs beyond this wait for the next search.
MAX_PAIRS = 8 * CAPACITY
#: The rows of `buffers`.
ORDER, STARTS, BUCKET_IDS, SORTED_BUCKET_IDS, CANDIDATES, RAW_PAIRS, PAIRS, PAIR_STARTS = range(8)
#: The entries of `header`: the search's parameters, and then the counts from the last search.
LARGE_COUNT, DISC_COUNT, METHOD, ROW_STRIDE, ROW_COUNT, NODE_COUNT, RANGE_COUNT, PAIR_COUNT, TEST_COUNT = range(9)


class QueryResult(NamedTuple):
    """The result of a range query."""

    indices: I32Vector
    test_count: int
    #: The left, bottom, right and top of each region that was searched.
    visited_boxes: F32Matrix


class BroadPhase:
    """The buffers of the search kernels."""

    def __init__(self) -> None:
        self.header = np.zeros(9, np.int32)
        self.points = np.zeros((2, CAPACITY + LANE_COUNT), np.float32)
        self.buffers = np.zeros((8, MAX_PAIRS + 1), np.int32)
        # The first half of each holds the quadtree, and the second the point ranges of a range query.
        self.nodes = np.zeros((4 * CAPACITY, 4), np.int32)
        self.boxes = np.zeros((4 * CAPACITY, 4), np.float32)
        self.arrays = self.header, self.points, self.buffers, self.nodes, self.boxes

    def configure(self, method: str, large_count: int, count: int, radius_m: float) -> None:
        """Prepare for `count` discs, of which the first `large_count` are large and the rest have `radius_m`."""
        layout = grid.compute_layout(count - large_count, radius_m)
        self.header[:NODE_COUNT] = large_count, count, METHODS.index(method), *layout

    def find_pairs(self, discs: F32Matrix) -> I32Matrix:
        """Return the overlapping pairs in sorted order, each with its higher index first."""
        keys = self.buffers[PAIRS, : find_overlapping_pairs(discs, *self.arrays)]
        return np.column_stack([keys >> INDEX_BITS, keys & INDEX_MASK])

    def query_range(self, discs: F32Matrix, x_m: float, y_m: float, reach_m: float) -> QueryResult:
        """Return the small discs whose centres are within `reach_m` of (x_m, y_m)."""
        match_count = run_range_query(discs, *self.arrays, x_m, y_m, reach_m)
        range_rows = slice(2 * CAPACITY, 2 * CAPACITY + self.header[RANGE_COUNT])
        test_count = int((self.nodes[range_rows, 1] - self.nodes[range_rows, 0]).sum())
        return QueryResult(self.buffers[CANDIDATES, :match_count].copy(), test_count, self.boxes[range_rows].copy())

    def get_cell_borders(self) -> F32Matrix:
        """Return the lines between the cells of the last search, as rows of x0, y0, x1 and y1."""
        if self.header[METHOD] == QUADTREE:
            node_count = self.header[NODE_COUNT]
            left, bottom, right, top = self.boxes[:node_count][self.nodes[:node_count, CHILD] > 0].T
            x, y = (left + right) / 2, (bottom + top) / 2
            return np.hstack([[x, bottom, x, top], [left, y, right, y]])
        cell_m = HEIGHT_M / self.header[ROW_COUNT] if self.header[METHOD] == GRID else WIDTH_M
        x, y = np.arange(cell_m, WIDTH_M - 1e-6, cell_m), np.arange(cell_m, HEIGHT_M - 1e-6, cell_m)
        return np.hstack([[x, 0 * x, x, 0 * x + HEIGHT_M], [0 * y, y, 0 * y + WIDTH_M, y]]).astype(np.float32)


@inline
def build_index(
    discs: F32Matrix, header: I32Vector, points: F32Matrix, buffers: I32Matrix, nodes: I32Matrix, boxes: F32Matrix
) -> None:
    """Copy the small discs' positions to `points`, so that those in each cell are contiguous."""
    large_count, small_count, order = header[LARGE_COUNT], header[DISC_COUNT] - header[LARGE_COUNT], buffers[ORDER]
    xs, ys = discs[X, large_count:], discs[Y, large_count:]
    if header[METHOD] == GRID:
        bucket_ids = buffers[BUCKET_IDS, :small_count]
        cells_per_m = np.float32(header[ROW_COUNT] / HEIGHT_M)
        row_stride = np.float32(header[ROW_STRIDE])
        last_bucket = np.float32(header[ROW_STRIDE] * header[ROW_COUNT] - 1)
        for k in range(small_count):
            bucket = np.floor(xs[k] * cells_per_m) + row_stride * np.floor(ys[k] * cells_per_m)
            bucket_ids[k] = np.int32(bucket if (bucket >= 0) & (bucket <= last_bucket) else last_bucket)
        starts = buffers[STARTS, : header[ROW_STRIDE] * (header[ROW_COUNT] + 1) + 3]
        sorted_bucket_ids = buffers[SORTED_BUCKET_IDS]
        count_buckets(bucket_ids, starts)
        for i in range(small_count):
            x, y, bucket_id = xs[i], ys[i], bucket_ids[i]
            index = reserve_index(starts, bucket_id)
            points[0, index], points[1, index] = x, y
            sorted_bucket_ids[index], order[index] = bucket_id, i + large_count
    else:
        for k in range(small_count):
            points[0, k], points[1, k], order[k] = xs[k], ys[k], k + large_count
        if header[METHOD] == QUADTREE:
            header[NODE_COUNT] = build_tree(points, order, small_count, nodes[: 2 * CAPACITY], boxes)


@inline
def find_ranges(
    header: I32Vector, buffers: I32Matrix, nodes: I32Matrix, boxes: F32Matrix, x: Real, y: Real, reach_m: Real
) -> I32Matrix:
    """Return the index ranges of `points` whose cells intersect a circle."""
    ranges, visited_boxes = nodes[2 * CAPACITY :], boxes[2 * CAPACITY :]
    if header[METHOD] == GRID:
        count = find_grid_ranges(
            buffers[STARTS], header[ROW_STRIDE], HEIGHT_M / header[ROW_COUNT], x, y, reach_m, ranges, visited_boxes
        )
    elif header[METHOD] == QUADTREE:
        count = find_tree_ranges(nodes, boxes, x, y, reach_m * reach_m, ranges, visited_boxes)
    else:
        count, ranges[0, 0], ranges[0, 1] = 1, 0, header[DISC_COUNT] - header[LARGE_COUNT]
        visited_boxes[0, 0], visited_boxes[0, 1], visited_boxes[0, 2], visited_boxes[0, 3] = 0, 0, WIDTH_M, HEIGHT_M
    header[RANGE_COUNT] = count
    return ranges[:count]


@kernel(boundscheck=False)
def run_range_query(
    discs: F32Matrix,
    header: I32Vector,
    points: F32Matrix,
    buffers: I32Matrix,
    nodes: I32Matrix,
    boxes: F32Matrix,
    x_m: float,
    y_m: float,
    radius_m: float,
) -> int:
    """List the small discs whose centres lie in a circle, and return their count."""
    build_index(discs, header, points, buffers, nodes, boxes)
    x, y, reach_m, match_count = np.float32(x_m), np.float32(y_m), np.float32(radius_m), 0
    ranges = find_ranges(header, buffers, nodes, boxes, x, y, reach_m)
    for range_index in range(len(ranges)):
        for k in range(ranges[range_index, 0], ranges[range_index, 1]):
            buffers[CANDIDATES, match_count] = buffers[ORDER, k]
            match_count += get_distance_sq(points, k, x, y) < reach_m * reach_m
    return match_count


@kernel(boundscheck=False)
def find_overlapping_pairs(
    discs: F32Matrix, header: I32Vector, points: F32Matrix, buffers: I32Matrix, nodes: I32Matrix, boxes: F32Matrix
) -> int:
    """List the overlapping pairs and return their count. They are sorted, so the method cannot alter the run."""
    build_index(discs, header, points, buffers, nodes, boxes)
    large_count, small_count = header[LARGE_COUNT], header[DISC_COUNT] - header[LARGE_COUNT]
    order, pairs = buffers[ORDER], buffers[RAW_PAIRS, :MAX_PAIRS]
    radius_m = discs[RADIUS, large_count]
    limit_sq = (radius_m + radius_m) * (radius_m + radius_m)
    if header[METHOD] == GRID:
        sorted_bucket_ids, starts = buffers[SORTED_BUCKET_IDS, :small_count], buffers[STARTS]
        pair_count, test_count = find_grid_pairs(
            points, order, sorted_bucket_ids, starts, header[ROW_STRIDE], limit_sq, buffers[CANDIDATES], pairs
        )
    elif header[METHOD] == QUADTREE:
        pair_count, test_count = find_tree_pairs(points, order, nodes[: header[NODE_COUNT]], boxes, limit_sq, pairs)
    else:
        pair_count, test_count = find_brute_force_pairs(points, order, small_count, limit_sq, pairs)
    # A large disc spans many cells, so it makes a range query of its own.
    for i in range(large_count):
        x, y, reach_m = discs[X, i], discs[Y, i], discs[RADIUS, i] + radius_m
        ranges = find_ranges(header, buffers, nodes, boxes, x, y, reach_m)
        for range_index in range(len(ranges)):
            test_count += ranges[range_index, 1] - ranges[range_index, 0]
            for k in range(np.uint32(ranges[range_index, 0]), np.uint32(ranges[range_index, 1])):
                if get_distance_sq(points, k, x, y) < reach_m * reach_m:
                    pair_count = append_pair(pairs, pair_count, i, order[k], True)
        for j in range(i):
            reach_m = discs[RADIUS, i] + discs[RADIUS, j]
            pair_count = append_pair(pairs, pair_count, i, j, get_distance_sq(discs, j, x, y) < reach_m * reach_m)
        test_count += i
    sort_pairs(pairs, pair_count, header[DISC_COUNT], buffers[PAIR_STARTS], buffers[PAIRS])
    header[PAIR_COUNT], header[TEST_COUNT] = pair_count, test_count
    return pair_count
