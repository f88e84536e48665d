"""Lists of overlapping discs. A pair is packed into one integer, so that a list sorts quickly.

Every search works on `points`, a reordered copy of the small discs' positions. `order` holds their disc indices.
"""

import numpy as np

from sims.arrays import F32Matrix, I32Vector
from sims.kernels import inline

from .discs import Index, Real

INDEX_BITS = 15
INDEX_MASK = (1 << INDEX_BITS) - 1
BLOCK_SIZE = 64


@inline
def get_distance_sq(points: F32Matrix, k: int, x: Real, y: Real) -> Real:
    dx, dy = points[0, np.uint32(k)] - x, points[1, np.uint32(k)] - y
    return dx * dx + dy * dy


@inline
def append_pair(pairs: I32Vector, pair_count: int, i: int, j: int, is_touching: bool) -> int:
    """Write the pair, and count it only if `is_touching`. That avoids an unpredictable branch."""
    pairs[np.uint32(pair_count)] = max(i, j) << INDEX_BITS | min(i, j)
    return min(pair_count + is_touching, len(pairs) - 1)


@inline
def append_pairs_in_range(
    points: F32Matrix,
    order: I32Vector,
    k: int,
    first: Index,
    end: int,
    limit_sq: float,
    pairs: I32Vector,
    pair_count: int,
) -> int:
    """Test point `k` against those in [first, end), and return the new `pair_count`."""
    index = np.uint32(k)
    x, y, i = points[0, index], points[1, index], order[index]
    for other in range(np.uint32(first), np.uint32(end)):
        pair_count = append_pair(pairs, pair_count, i, order[other], get_distance_sq(points, other, x, y) < limit_sq)
    return pair_count


@inline
def find_brute_force_pairs(
    points: F32Matrix, order: I32Vector, count: int, limit_sq: float, pairs: I32Vector
) -> tuple[int, int]:
    """Test every pair, a block at a time with SIMD. Return the numbers of pairs and of tests."""
    pair_count = 0
    for k in range(count):
        x, y = points[0, k], points[1, k]
        for first in range(k + 1, count, BLOCK_SIZE):
            end = min(first + BLOCK_SIZE, count)
            xs, ys, is_near = points[0, first:end], points[1, first:end], False
            for other in range(len(xs)):
                dx, dy = xs[other] - x, ys[other] - y
                is_near |= dx * dx + dy * dy < limit_sq
            if is_near:
                pair_count = append_pairs_in_range(points, order, k, first, end, limit_sq, pairs, pair_count)
    return pair_count, count * (count - 1) // 2


@inline
def sort_pairs(pairs: I32Vector, pair_count: int, count: int, starts: I32Vector, sorted_pairs: I32Vector) -> None:
    """Sort pairs of `count` discs: a counting sort into `pair_count` buckets, and then an insertion sort."""
    bucket_scale = (pair_count << INDEX_BITS) // count if count else 0
    starts[: pair_count + 1] = 0
    for k in range(pair_count):
        starts[np.uint32(((pairs[k] >> INDEX_BITS) * bucket_scale >> INDEX_BITS) + 1)] += 1
    for bucket in range(pair_count):
        starts[bucket + 1] += starts[bucket]
    for k in range(pair_count):
        target_bucket = np.uint32((pairs[k] >> INDEX_BITS) * bucket_scale >> INDEX_BITS)
        sorted_pairs[np.uint32(starts[target_bucket])] = pairs[k]
        starts[target_bucket] += 1
    for k in range(1, pair_count):
        pair, index = sorted_pairs[k], k
        while index > 0 and sorted_pairs[np.uint32(index - 1)] > pair:
            sorted_pairs[np.uint32(index)] = sorted_pairs[np.uint32(index - 1)]
            index -= 1
        sorted_pairs[np.uint32(index)] = pair
