"""Bilinear sampling and warping, against OpenCV and closed forms."""

import cv2
import numpy as np
import pytest

from sims.vision import warp_image
from sims.vision.sampling import sample_bilinear
from sims.vision.warps import composite_warped

HOMOGRAPHY = np.array([[0.9, 0.2, 3.0], [-0.1, 1.1, -2.0], [1e-3, -2e-3, 1.0]])


def test_sample_interpolates_and_replicates_border():
    image = np.array([[0, 10], [20, 50]], np.float32)
    points = [(0.5, 0.5), (1.0, 0.25), (-3.0, 9.0), (np.nan, np.inf)]
    assert [sample_bilinear(image, *point) for point in points] == [20, 20, 20, 20]


def test_warp_matches_opencv():
    image = cv2.GaussianBlur(np.random.default_rng(0).random((40, 50), np.float32), (0, 0), 1.5)
    expected = cv2.warpPerspective(image, HOMOGRAPHY, (61, 45), borderMode=cv2.BORDER_REPLICATE)
    np.testing.assert_allclose(warp_image(image, HOMOGRAPHY, (45, 61)), expected, atol=1e-5)


@pytest.mark.parametrize("shape", [(1, 1), (1, 5), (5, 1), (4, 6)])
def test_identity_warp_preserves_image(shape):
    image = np.arange(np.prod(shape)).reshape(shape)
    np.testing.assert_array_equal(warp_image(image, [[1, 0, 0], [0, 1, 0]]), image)


@pytest.mark.parametrize(
    ("matrix", "shape", "message"),
    [
        (np.eye(2), None, "matrix must have shape"),
        (np.full((3, 3), np.nan), None, "finite"),
        ([[1, 2, 0], [2, 4, 0]], None, "singular"),
        (np.eye(3), (0, 3), "output_shape"),
    ],
)
def test_warp_rejects_invalid_arguments(matrix, shape, message):
    with pytest.raises(ValueError, match=message):
        warp_image(np.ones((4, 4)), matrix, shape)


def test_composite_matches_opencv():
    rng = np.random.default_rng(0)
    source, output = rng.integers(0, 256, (20, 30, 4), np.uint8), rng.integers(0, 256, (40, 50, 3), np.uint8)
    flags, pixels = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, source.astype(np.float32)
    matrix = np.linalg.inv(HOMOGRAPHY)
    warped = cv2.warpPerspective(pixels, matrix, (50, 40), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    coverage = cv2.warpPerspective(np.ones((20, 30), np.float32), matrix, (50, 40), flags=flags)
    alpha = (0.8 * coverage * warped[..., 3] / 255)[..., None]
    expected = alpha * warped[..., :3] + (1 - alpha) * output
    composite_warped(source, matrix, output, 0.8)
    np.testing.assert_allclose(output, expected, atol=0.51)


@pytest.mark.parametrize("matrix", [-np.eye(3), np.zeros((3, 3)), np.full((3, 3), np.nan)])
def test_composite_skips_pixels_without_positive_w(matrix):
    output = np.zeros((6, 6, 3), np.uint8)
    composite_warped(np.full((4, 4, 4), 255, np.uint8), matrix, output, 1.0)
    assert not output.any()
