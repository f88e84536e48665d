"""Quadrilaterals, and pictures mapped to and from them. Corners run clockwise from the top left, in pixels."""

import numpy as np

from sims.arrays import F64Matrix, U8Cube
from sims.vision.homography import fit_homography
from sims.vision.linalg import invert_matrix
from sims.vision.warps import composite_warped

UNIT_SQUARE = np.array([[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]])
CORNER_INDICES = np.arange(4, dtype=np.int64)


def scale_to_image(fractions: F64Matrix, image: U8Cube) -> F64Matrix:
    """Convert fractions of the width and height of `image` to pixels, whose centres are at integers."""
    return fractions * image.shape[1::-1] - 0.5


def get_corners(image: U8Cube) -> F64Matrix:
    return scale_to_image(UNIT_SQUARE, image)


def map_corners(source: F64Matrix, target: F64Matrix) -> F64Matrix:
    """Return the homography between two convex quadrilaterals."""
    return fit_homography(source, target, CORNER_INDICES)[0]


def is_convex(corners: F64Matrix, min_area: float) -> bool:
    """Return whether each three successive `corners` turn clockwise, in a triangle larger than `min_area`."""
    points = [complex(x, y) for x, y in corners.tolist()]
    edges = [points[index] - points[index - 1] for index in range(4)]
    return all((edges[index - 1].conjugate() * edges[index]).imag > 2 * min_area for index in range(4))


def paste_image(image: U8Cube, corners: F64Matrix, output: U8Cube, opacity: float = 1.0) -> U8Cube:
    """Warp `image` on to the quadrilateral `corners` of `output`, and return `output`."""
    composite_warped(image, invert_matrix(map_corners(get_corners(image), corners)), output, opacity)
    return output


def rectify_image(image: U8Cube, corners: F64Matrix, shape: tuple[int, int, int]) -> U8Cube:
    """Return the quadrilateral `corners` of `image` as a rectangle of `shape`."""
    output = np.zeros(shape, np.uint8)
    composite_warped(image, map_corners(get_corners(output), corners), output, 1.0)
    return output
