"""Finds close pairs of points, in 2-D or 3-D, in linear time (after Teschner et al. 2003).

A cell's bucket is x + row_stride y + layer_stride z, modulo the table's size. Cells that are adjacent along x have
adjacent buckets, so once the points are sorted by bucket, those in a row of cells are contiguous, which suits SIMD.
"""

import math

import numpy as np

from .arrays import F32Matrix, I32Matrix, I32Vector
from .kernels import inline, kernel

#: For 3-D. In a table of 4096 or more, no two cells of a neighbourhood share a bucket.
ROW_STRIDE, LAYER_STRIDE = 73, 73 * 61 + 29
MIN_BUCKET_COUNT = 4096
MAX_CELL_INDEX = np.float32(1e5)


class SpatialHash:
    """Buffers for a search of up to `point_count` points, in 2 or 3 dimensions, for up to `capacity` pairs."""

    def __init__(self, point_count: int, capacity: int, axis_count: int = 3) -> None:
        bucket_count = max(MIN_BUCKET_COUNT, 1 << point_count.bit_length())
        self.row_stride, self.layer_stride = (
            (ROW_STRIDE, LAYER_STRIDE) if axis_count == 3 else (math.isqrt(2 * bucket_count) | 1, 0)
        )
        self.starts = np.zeros(bucket_count + 1, np.int32)
        self.bucket_ids = np.zeros(point_count, np.int32)
        self.order = np.zeros(point_count, np.int32)
        self.sorted_points = np.zeros((axis_count, point_count), np.float32)
        self.pairs = np.zeros((capacity, 2), np.int32)

    def find_close_pairs(self, points: F32Matrix, indices: I32Vector, radius: float) -> I32Matrix:
        """Return each pair of the points in `indices` that are less than `radius` apart, once.

        `points` has a row per axis. Pairs beyond the capacity are omitted. The next search overwrites the result.
        """
        row_stride, layer_stride, starts = self.row_stride, self.layer_stride, self.starts
        sort_into_buckets(
            points, indices, radius, row_stride, layer_stride, starts, self.bucket_ids, self.order, self.sorted_points
        )
        count = find_sorted_pairs(self.sorted_points, self.order, starts, row_stride, layer_stride, radius, self.pairs)
        return self.pairs[:count]


@inline
def get_cell_index(coordinate: float, inv_cell_size: np.float32) -> np.int32:
    """Return the index of the cell that contains `coordinate`, or 0 if that is NaN or out of range."""
    scaled = coordinate * inv_cell_size
    return np.int32(np.floor(scaled if abs(scaled) < MAX_CELL_INDEX else np.float32(0)))


@inline
def count_buckets(bucket_ids: I32Vector, starts: I32Vector) -> None:
    """Write each bucket's end offset to `starts`. One `reserve_index` for each item turns those into start offsets."""
    starts[:] = 0
    for k in range(len(bucket_ids)):
        starts[np.uint32(bucket_ids[k])] += 1
    total, unrolled_count = np.int32(0), len(starts) & -4
    for first in range(0, unrolled_count, 4):
        for bucket in range(4):
            total = np.int32(total + starts[np.uint32(first + bucket)])
            starts[np.uint32(first + bucket)] = total
    for bucket in range(unrolled_count, len(starts)):
        total = np.int32(total + starts[bucket])
        starts[bucket] = total


@inline
def reserve_index(starts: I32Vector, bucket: int) -> np.uint32:
    """Reserve the last free index in `bucket`, and return it."""
    index = np.uint32(starts[np.uint32(bucket)] - 1)
    starts[np.uint32(bucket)] = index
    return index


@inline
def counting_sort(bucket_ids: I32Vector, starts: I32Vector, order: I32Vector) -> None:
    """Sort so that order[starts[b]:starts[b + 1]] are the indices at which `bucket_ids` is b."""
    count_buckets(bucket_ids, starts)
    for k in range(len(bucket_ids)):
        order[reserve_index(starts, bucket_ids[k])] = k


@kernel(boundscheck=False)
def sort_into_buckets(
    points: F32Matrix,
    indices: I32Vector,
    cell_size: float,
    row_stride: int,
    layer_stride: int,
    starts: I32Vector,
    bucket_ids: I32Vector,
    order: I32Vector,
    sorted_points: F32Matrix,
) -> None:
    """Sort points by cell, so that bucket b holds the points order[starts[b]:starts[b + 1]].

    In 2-D, `layer_stride` is 0. The number of buckets is a power of two.
    """
    mask, inv_cell_size = len(starts) - 2, np.float32(1 / cell_size)
    for k in range(len(indices)):
        i = np.uint32(indices[k])
        bucket = get_cell_index(points[0, i], inv_cell_size) + row_stride * get_cell_index(points[1, i], inv_cell_size)
        if layer_stride:
            bucket += layer_stride * get_cell_index(points[2, i], inv_cell_size)
        bucket_ids[k] = bucket & mask
    counting_sort(bucket_ids[: len(indices)], starts, order)
    for k in range(len(indices)):
        order[k] = indices[np.uint32(order[k])]
    for axis in range(len(sorted_points)):
        for k in range(len(indices)):
            sorted_points[axis, k] = points[axis, np.uint32(order[k])]


@inline
def append_pairs_in_range(
    points: F32Matrix, order: I32Vector, k: int, first: int, end: int, radius: float, pairs: I32Matrix, pair_count: int
) -> int:
    """Append the close pairs of sorted point `k` with the points in [first, end). Return the new `pair_count`."""
    is_3d, radius_sq = len(points) > 2, np.float32(radius * radius)
    x, y, z = points[0, k], points[1, k], points[2, k] if is_3d else np.float32(0)
    for other in range(np.uint32(first), np.uint32(end)):
        if pair_count == len(pairs):
            break
        dx, dy, dz = points[0, other] - x, points[1, other] - y, points[2, other] - z if is_3d else z
        # Writing every candidate, and counting only the close ones, avoids an unpredictable branch.
        pairs[np.uint32(pair_count), 0], pairs[np.uint32(pair_count), 1] = order[k], order[other]
        pair_count += 1 if dx * dx + dy * dy + dz * dz < radius_sq else 0
    return pair_count


@kernel(boundscheck=False)
def find_sorted_pairs(
    points: F32Matrix,
    order: I32Vector,
    starts: I32Vector,
    row_stride: int,
    layer_stride: int,
    radius: float,
    pairs: I32Matrix,
) -> int:
    """Fill `pairs` and return their count. Each point searches half of its 9 or 27 cells, so no pair repeats."""
    bucket_count, pair_count = len(starts) - 1, 0
    for bucket in range(bucket_count):
        if starts[bucket] == starts[bucket + 1]:
            continue
        for row in range(5 if layer_stride else 2):
            offset = 0 if row == 0 else row_stride if row == 1 else layer_stride + (row - 3) * row_stride
            low = bucket if row == 0 else (bucket + offset - 1) & (bucket_count - 1)
            high = low + (2 if row == 0 else 3)
            for k in range(starts[bucket], starts[bucket + 1]):
                first = k + 1 if row == 0 else starts[low]
                end = starts[min(high, bucket_count)]
                pair_count = append_pairs_in_range(points, order, k, first, end, radius, pairs, pair_count)
                if high > bucket_count:
                    end = starts[high - bucket_count]
                    pair_count = append_pairs_in_range(points, order, k, 0, end, radius, pairs, pair_count)
    return pair_count
