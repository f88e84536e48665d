"""The Voronoi cells of the cluster centers."""

import numpy as np

from sims.arrays import F64Cube, F64Matrix, F64Vector, I32Vector
from sims.kernels import inline, kernel
from sims.toolkit.layers import sample_unit_circle

#: The cells are clipped to a square of this half-size, which is far outside the view.
BOUNDING_HALF_SIZE = 20.0
BOUNDING_SQUARE = BOUNDING_HALF_SIZE * np.array([[1.0, -1, -1, 1], [1, 1, -1, -1]])
DIRECTIONS = sample_unit_circle(96)[:-1, None].view(np.float64).T.copy()


def compute_cells(centers: F64Matrix) -> tuple[list[F64Vector], list[F64Vector]]:
    """Return the x and the y of each cell's vertices. Of coincident centers, only the first has a cell."""
    # A bisector adds one vertex. The rest of the capacity is for those that rounding adds.
    vertices, counts = np.empty((2, len(centers), 2 * len(centers) + 8)), np.empty(len(centers), np.int32)
    clip_cells(centers, BOUNDING_SQUARE, np.empty((2, vertices.shape[2])), vertices, counts)
    xs, ys = ([vertices[axis, cell, :count] for cell, count in enumerate(counts.tolist())] for axis in (0, 1))
    return xs, ys


def compute_clipped_rings(centers: F64Matrix, radii: F64Vector) -> F64Cube:
    """Return circles around each center, clipped to its cell. The indices are axis, center and radius, and vertex."""
    rings = np.empty((2, len(centers) * len(radii), DIRECTIONS.shape[1]))
    clip_rings(centers, radii, DIRECTIONS, rings)
    return rings


@kernel(boundscheck=False)
def clip_cells(centers: F64Matrix, square: F64Matrix, scratch: F64Matrix, vertices: F64Cube, counts: I32Vector) -> None:
    """Clip `square` to each center's side of its bisectors. `vertices` is indexed by axis, cell and vertex."""
    for cell in range(len(centers)):
        xs, ys, count = vertices[0, cell], vertices[1, cell], 4
        for i in range(count):
            xs[i], ys[i] = square[0, i], square[1, i]
        x, y = centers[cell, 0], centers[cell, 1]
        for other in range(len(centers)):
            dx, dy = centers[other, 0] - x, centers[other, 1] - y
            if other < cell and dx == 0 and dy == 0:
                count = 0
            count = clip_to_half_plane(xs, ys, count, x + dx / 2, y + dy / 2, dx, dy, scratch)
        counts[cell] = count


@inline
def clip_to_half_plane(
    xs: F64Vector, ys: F64Vector, count: int, x: float, y: float, normal_x: float, normal_y: float, scratch: F64Matrix
) -> int:
    """Clip a convex polygon to behind a line through (x, y), and return its size (Sutherland and Hodgman 1974)."""
    clipped_count = 0
    for i in range(count):
        previous = i - 1 if i else count - 1
        distance = (xs[i] - x) * normal_x + (ys[i] - y) * normal_y
        previous_distance = (xs[previous] - x) * normal_x + (ys[previous] - y) * normal_y
        if (previous_distance > 0) != (distance > 0) and clipped_count < len(xs):
            t = distance / (distance - previous_distance)
            scratch[0, clipped_count] = xs[i] + (xs[previous] - xs[i]) * t
            scratch[1, clipped_count] = ys[i] + (ys[previous] - ys[i]) * t
            clipped_count += 1
        if distance <= 0 and clipped_count < len(xs):
            scratch[0, clipped_count], scratch[1, clipped_count] = xs[i], ys[i]
            clipped_count += 1
    for i in range(clipped_count):
        xs[i], ys[i] = scratch[0, i], scratch[1, i]
    return clipped_count


@kernel(boundscheck=False)
def clip_rings(centers: F64Matrix, radii: F64Vector, directions: F64Matrix, rings: F64Cube) -> None:
    """In direction u, the bisector with a center at offset g is at distance |g|² / 2(g · u)."""
    for cell in range(len(centers)):
        x, y = centers[cell, 0], centers[cell, 1]
        for vertex in range(directions.shape[1]):
            ux, uy, inverse_distance = directions[0, vertex], directions[1, vertex], 1 / BOUNDING_HALF_SIZE
            for other in range(len(centers)):
                dx, dy = centers[other, 0] - x, centers[other, 1] - y
                inverse_distance = max(inverse_distance, 2 * (dx * ux + dy * uy) / max(dx * dx + dy * dy, 1e-18))
            for ring in range(len(radii)):
                radius, row = min(radii[ring], 1 / inverse_distance), cell * len(radii) + ring
                rings[0, row, vertex], rings[1, row, vertex] = x + radius * ux, y + radius * uy
