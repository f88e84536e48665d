"""Updates a k-nearest-neighbours map after one point has moved, by evaluating only the nodes where it can vote."""

from typing import NamedTuple

import numpy as np
from numpy import float32, int32

from sims.arrays import F32Cube, F32Matrix, F32Vector, F64Matrix, I32Vector
from sims.kernels import inline, kernel

from .knn_grid import HALF, MAX_LEAF_SIZE, predict_proba_grid

#: A point counts as nearer than another only by this fraction of their squared distances, which exceeds any rounding.
RELATIVE_MARGIN = float32(1e-4)


class KnnMap(NamedTuple):
    """The arguments of `predict_proba_grid`."""

    points: F64Matrix
    labels: I32Vector
    k: int
    xs: F32Vector
    ys: F32Vector
    probabilities: F32Cube


def fill_map(current: KnnMap, previous: KnnMap | None) -> None:
    """Fill `current.probabilities`. If one point alone differs from `previous`, most of them are copied from there."""
    moved_index = _find_moved_point(current, previous) if previous else None
    if previous is None or moved_index is None:
        predict_proba_grid(*current)
        return
    points, labels, k, xs, ys, probabilities = current
    columns = np.ascontiguousarray(points.T, float32)
    old_x, old_y = previous.points[moved_index].tolist()
    bounds = np.array([len(ys), 0, len(xs), 0], int32)
    find_affected_bounds(columns, moved_index, old_x, old_y, k, xs, ys, bounds)
    bottom, top, left, right = bounds.tolist()
    probabilities[:] = previous.probabilities
    if bottom < top:
        block = np.empty((len(probabilities), top - bottom, right - left), float32)
        predict_proba_grid(points, labels, k, xs[left:right], ys[bottom:top], block)
        probabilities[:, bottom:top, left:right] = block


def _find_moved_point(current: KnnMap, previous: KnnMap) -> int | None:
    """Return the index of the point that has moved, or None unless that is the only difference."""

    def get_key(knn_map: KnnMap) -> tuple[object, ...]:
        _, labels, k, xs, ys, probabilities = knn_map
        return labels.tobytes(), k, xs.tobytes(), ys.tobytes(), probabilities.shape

    if get_key(current) != get_key(previous):
        return None
    indices = set((current.points != previous.points).nonzero()[0].tolist())
    return indices.pop() if len(indices) == 1 else None


@kernel(boundscheck=False)
def find_affected_bounds(
    points: F32Matrix,
    moved_index: int,
    old_x: float,
    old_y: float,
    k: int,
    xs: F32Vector,
    ys: F32Vector,
    bounds: I32Vector,
) -> None:
    """Extend `bounds`, a range of rows and one of columns, over each cell where the point may vote or have voted."""
    new_x, new_y = points[0, moved_index], points[1, moved_index]
    for row in range(0, len(ys), MAX_LEAF_SIZE):
        for column in range(0, len(xs), MAX_LEAF_SIZE):
            if bounds[0] <= row < bounds[1] and bounds[2] <= column < bounds[3]:
                continue
            cell_xs, cell_ys = xs[column : column + MAX_LEAF_SIZE], ys[row : row + MAX_LEAF_SIZE]
            # The new position may be among those that are nearer than the old, so that needs one more.
            if (
                count_nearer_points(points, new_x, new_y, cell_xs, cell_ys) < k
                or count_nearer_points(points, float32(old_x), float32(old_y), cell_xs, cell_ys) < k + 1
            ):
                bounds[0], bounds[1] = min(bounds[0], row), max(bounds[1], row + MAX_LEAF_SIZE)
                bounds[2], bounds[3] = min(bounds[2], column), max(bounds[3], column + MAX_LEAF_SIZE)


@inline
def count_nearer_points(points: F32Matrix, x: float32, y: float32, cell_xs: F32Vector, cell_ys: F32Vector) -> int:
    """Count the points that are nearer than (x, y) to every node of a cell.

    A difference of two squared distances is linear across the cell, so its value at the center and its slope bound it.
    """
    width, height = cell_xs[len(cell_xs) - 1] - cell_xs[0], cell_ys[len(cell_ys) - 1] - cell_ys[0]
    center_x, center_y = cell_xs[0] + HALF * width, cell_ys[0] + HALF * height
    limit = (x - center_x) * (x - center_x) + (y - center_y) * (y - center_y)
    limit -= RELATIVE_MARGIN * (limit + width * width + height * height)
    point_xs, point_ys, count = points[0], points[1], int32(0)
    for i in range(len(point_xs)):
        dx, dy = point_xs[i] - center_x, point_ys[i] - center_y
        variation = width * abs(point_xs[i] - x) + height * abs(point_ys[i] - y)
        count = int32(count + int32(dx * dx + dy * dy + variation < limit))
    return int(count)
