"""Evaluates k-nearest neighbours at every node of a grid, without a separate search for each node.

The grid is divided as a quadtree. Most points are among the k nearest either at all nodes of a small cell or at none,
and only the undecided points are passed to its four children. Once few remain, all the cell's nodes rank them in
parallel, in SIMD lanes.
"""

import math

import numpy as np
from numpy import float32, int32, uint64

from sims.arrays import F32Cube, F32Matrix, F32Vector, I32Matrix, I32Vector
from sims.kernels import inline, kernel

#: The side, in nodes, of the largest and of the smallest cell whose candidates are ranked.
MAX_LEAF_SIZE, MIN_LEAF_SIZE = 8, 2
#: A key's two lowest bits hold the class, so that sorting distances sorts the classes with them.
MAX_CLASSES = 4
MAX_KEY = int32(2**31 - 1)
#: The rows of the candidates. A cell's record has its certain votes for each class, and then the number of undecided
#: candidates and the number of neighbours that remain to be chosen among them.
X, Y, LABEL = range(3)
COUNT, REMAINING = MAX_CLASSES, MAX_CLASSES + 1
ZERO, HALF, ONE = float32(0), float32(0.5), float32(1)
#: Bounds are widened by this factor, so that rounding cannot invalidate them.
ROUNDING_MARGIN = float32(1.01)


def predict_proba_grid(
    points: np.ndarray, labels: np.ndarray, k: int, xs: F32Vector, ys: F32Vector, probabilities: F32Cube
) -> None:
    """Fill probabilities[class, row, column] with the class's fraction of the k nearest points to that node.

    `xs` and `ys` must ascend. Among equidistant points, the lower label comes first.
    """
    has_valid_shape = probabilities.shape[1:] == (len(ys), len(xs)) and len(probabilities) <= MAX_CLASSES
    if len(xs) % MAX_LEAF_SIZE or len(ys) % MAX_LEAF_SIZE or not has_valid_shape:
        raise ValueError(
            f"probabilities must have shape (at most {MAX_CLASSES}, {len(ys)}, {len(xs)}), with both sides multiples "
            f"of {MAX_LEAF_SIZE}; got {probabilities.shape}"
        )
    count, levels = len(points), ((max(len(xs), len(ys)) - 1) // MIN_LEAF_SIZE).bit_length() + 1
    k = min(k, count)
    candidates, records = np.empty((levels + 1, 3, count), float32), np.zeros((levels + 1, REMAINING + 1), int32)
    candidates[0, :LABEL], candidates[0, LABEL], records[0, COUNT:] = points.T, labels, (count, k)
    bounds, selected = np.empty((2, count), float32), np.empty(count + 1, int32)
    nodes, ranks = np.empty((2, MAX_LEAF_SIZE**2), float32), np.empty((k + 2, MAX_LEAF_SIZE**2), int32)
    traverse_quadtree(xs, ys.copy(), candidates, records, bounds, selected, nodes, ranks, probabilities)


@kernel(boundscheck=False)
def traverse_quadtree(
    xs: F32Vector,
    ys: F32Vector,
    candidates: F32Cube,
    records: I32Matrix,
    bounds: F32Matrix,
    selected: I32Vector,
    nodes: F32Matrix,
    ranks: I32Matrix,
    probabilities: F32Cube,
) -> None:
    """Visit the cells depth first. Level 0 holds every point, and each deeper level its cell's undecided points."""
    max_level, vote_weight = len(records) - 1, float32(1 / records[0, REMAINING])
    level, row, column = 1, 0, 0
    while True:
        side = MIN_LEAF_SIZE << (max_level - level)
        if row < len(ys) and column < len(xs):
            cell_xs, cell_ys, record = xs[column : column + side], ys[row : row + side], records[level]
            parent_candidates, parent_record = candidates[level - 1], records[level - 1]
            low, high = compute_distance_bounds(
                cell_xs, cell_ys, parent_candidates, parent_record[COUNT], parent_record[REMAINING], bounds
            )
            filter_candidates(parent_candidates, parent_record, bounds, low, high, selected, candidates[level], record)
            if record[REMAINING] == 0:
                fill_cell(record, vote_weight, probabilities, row, column, len(cell_ys), len(cell_xs))
            elif side == MIN_LEAF_SIZE or (side <= MAX_LEAF_SIZE and record[REMAINING] * side * side < 900):
                rank_candidates(cell_xs, cell_ys, candidates[level], record, nodes, ranks)
                count_votes(record, ranks, vote_weight, probabilities, row, column, side)
            else:
                level += 1
                continue
        # After a cell's last child, continue with that cell's next sibling.
        while level > 1 and row & side and column & side:
            level, row, column, side = level - 1, row - side, column - side, 2 * side
        if level == 1:
            break
        row, column = (row + side, column - side) if column & side else (row, column + side)


@inline(reorder=True)
def bisect_kth_value(values: F32Vector, remaining: int, low: float32, high: float32) -> tuple[float32, float32]:
    """Halve the interval that contains the `remaining`-th smallest value. Counting vectorises, unlike sorting."""
    midpoint, within = HALF * (low + high), int32(0)
    for i in range(len(values)):
        within = int32(within + int32(values[i] <= midpoint))
    return (low, midpoint) if within >= remaining else (midpoint, high)


@inline(reorder=True)
def compute_distance_bounds(
    cell_xs: F32Vector, cell_ys: F32Vector, parent_candidates: F32Matrix, count: int, remaining: int, bounds: F32Matrix
) -> tuple[float32, float32]:
    """Bound each candidate's squared distance within a cell, and return bounds on the `remaining`-th smallest.

    Only the order matters, so the change in the squared distance of one reference point among the nearest is subtracted
    from each. The remainder is linear across the cell, and varies slowly for candidates near that point.
    """
    width, height = cell_xs[len(cell_xs) - 1] - cell_xs[0], cell_ys[len(cell_ys) - 1] - cell_ys[0]
    x, y, xs, ys = cell_xs[0] + HALF * width, cell_ys[0] + HALF * height, parent_candidates[X], parent_candidates[Y]
    lower_bounds, upper_bounds, total = bounds[0, :count], bounds[1, :count], ZERO
    for i in range(len(lower_bounds)):
        lower_bounds[i] = (xs[i] - x) * (xs[i] - x) + (ys[i] - y) * (ys[i] - y)
        total += lower_bounds[i]
    # Markov's inequality bounds the `remaining`-th smallest distance by the total.
    low, high = ZERO, ROUNDING_MARGIN * total / float32(count - remaining + 1)
    while high - low > max(HALF * width * height, float32(1e-4) * high, float32(1e-30)):
        low, high = bisect_kth_value(lower_bounds, remaining, low, high)

    near_x = near_y = near_count = ZERO
    for i in range(len(lower_bounds)):
        within = ONE if lower_bounds[i] <= high else ZERO
        near_x, near_y, near_count = near_x + within * (xs[i] - x), near_y + within * (ys[i] - y), near_count + within
    near_x, near_y = x + near_x / near_count, y + near_y / near_count
    for i in range(len(lower_bounds)):
        variation = width * abs(xs[i] - near_x) + height * abs(ys[i] - near_y)
        lower_bounds[i], upper_bounds[i] = lower_bounds[i] - variation, lower_bounds[i] + variation

    diagonal, radius = ROUNDING_MARGIN * math.sqrt(width * width + height * height), math.sqrt(high)
    closest = np.maximum(np.sqrt(low), HALF * diagonal)
    lower = closest * closest / ROUNDING_MARGIN - diagonal * (closest + radius), high
    upper = low, ROUNDING_MARGIN * high + float32(2) * diagonal * radius
    for _ in range(4):
        lower, upper = (
            bisect_kth_value(lower_bounds, remaining, lower[0], lower[1]),
            bisect_kth_value(upper_bounds, remaining, upper[0], upper[1]),
        )
    return lower[0], upper[1]


@inline
def filter_candidates(
    source: F32Matrix,
    parent_record: I32Vector,
    bounds: F32Matrix,
    low: float32,
    high: float32,
    selected: I32Vector,
    target: F32Matrix,
    record: I32Vector,
) -> None:
    """Count the `source` candidates that are neighbours throughout a cell, and copy the undecided ones to `target`."""
    lower_bounds, upper_bounds, selected_count = bounds[0], bounds[1], 0
    # Writing every candidate and advancing conditionally avoids an unpredictable branch.
    for i in range(parent_record[COUNT]):
        selected[uint64(selected_count)] = i
        selected_count += lower_bounds[i] <= high
    # Each class has 16 bits of `certain_votes`.
    undecided_count, certain_votes, label_mask = 0, 0, 0
    for position in range(selected_count):
        index, slot = uint64(selected[position]), uint64(undecided_count)
        label, is_certain = int(source[LABEL, index]), int(upper_bounds[index] < low)
        target[X, slot], target[Y, slot], target[LABEL, slot] = source[X, index], source[Y, index], source[LABEL, index]
        undecided_count += 1 - is_certain
        certain_votes += is_certain << 16 * label
        label_mask |= (1 - is_certain) << label
    remaining = int(parent_record[REMAINING])
    for label in range(MAX_CLASSES):
        votes = (certain_votes >> 16 * label) & 0xFFFF
        record[label], remaining = parent_record[label] + votes, remaining - votes
    if label_mask & (label_mask - 1) == 0:
        # The undecided candidates all have one label, so it does not matter which of them are nearest.
        record[int32(target[LABEL, 0])] += remaining
        remaining = 0
    record[COUNT], record[REMAINING] = undecided_count, remaining


@inline
def fill_cell(
    record: I32Vector, vote_weight: float32, probabilities: F32Cube, row: int, column: int, rows: int, columns: int
) -> None:
    """Give every node of a cell the same probabilities."""
    for label in range(len(probabilities)):
        probability = float32(record[label]) * vote_weight
        for row_offset in range(rows):
            for i in range(columns):
                probabilities[label, uint64(row + row_offset), uint64(column + i)] = probability


@inline
def pack_key(dx: float32, dy: float32, label: int32) -> int32:
    """Pack a squared distance and a label in one integer. Positive floats sort as their bits do."""
    return int32(float32(dx * dx + dy * dy).view(int32) & int32(-MAX_CLASSES) | label)


@inline
def rank_candidates(
    cell_xs: F32Vector, cell_ys: F32Vector, candidates: F32Matrix, record: I32Vector, nodes: F32Matrix, ranks: I32Matrix
) -> None:
    """Set ranks[j, node] to the key of the node's j-th nearest candidate, by a branchless insertion sort."""
    remaining, count, side = record[REMAINING], record[COUNT], len(cell_xs)
    lanes, xs, ys, first, second = side * side, nodes[X], nodes[Y], ranks[len(ranks) - 2], ranks[len(ranks) - 1]
    for row_offset in range(side):
        for i in range(side):
            xs[uint64(row_offset * side + i)], ys[uint64(row_offset * side + i)] = cell_xs[i], cell_ys[row_offset]
    for slot in range(remaining):
        for node in range(lanes):
            ranks[slot, node] = MAX_KEY
    # Inserting two candidates per pass halves the memory accesses.
    for pair in range((count + 1) // 2):
        for member in range(2):
            keys, index = ranks[len(ranks) - 2 + member], min(2 * pair + member, count - 1)
            x = candidates[X, index] if 2 * pair + member < count else float32(np.inf)
            y, label = candidates[Y, index], int32(candidates[LABEL, index])
            for node in range(lanes):
                keys[node] = pack_key(xs[node] - x, ys[node] - y, label)
        for slot in range(min(2 * pair + 2, remaining)):
            for node in range(lanes):
                a, b, c = ranks[slot, node], first[node], second[node]
                nearer = min(a, b)
                ranks[slot, node], first[node], second[node] = min(nearer, c), max(a, b), max(nearer, c)


@inline
def count_votes(
    record: I32Vector, ranks: I32Matrix, vote_weight: float32, probabilities: F32Cube, row: int, column: int, side: int
) -> None:
    """Add the labels of each node's nearest candidates to the cell's certain votes."""
    votes, lanes = ranks[len(ranks) - 1], side * side
    for label in range(len(probabilities)):
        certain_votes, class_label = record[label], int32(label)
        for node in range(lanes):
            votes[node] = certain_votes
        for slot in range(record[REMAINING]):
            for node in range(lanes):
                votes[node] += int32(int32(ranks[slot, node] & int32(MAX_CLASSES - 1)) == class_label)
        for row_offset in range(side):
            for i in range(side):
                probabilities[label, uint64(row + row_offset), uint64(column + i)] = (
                    float32(votes[uint64(row_offset * side + i)]) * vote_weight
                )
