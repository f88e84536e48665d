"""The linear filters against OpenCV, at sizes down to one pixel."""

import math

import cv2
import numpy as np
import pytest

from sims.vision import gaussian_blur, halve_image, sobel_gradients

SHAPES = [(1, 1), (1, 7), (6, 1), (2, 2), (5, 3), (37, 50), (48, 65)]


@pytest.fixture(params=SHAPES, ids=str)
def image(request):
    return np.random.default_rng(0).random(request.param, np.float32)


@pytest.mark.parametrize("sigma", [0, 0.3, 0.6, 1, 1.3, 2, 4.1])
def test_blur_matches_opencv(image, sigma):
    size = 2 * math.ceil(3 * sigma) + 1
    np.testing.assert_allclose(gaussian_blur(image, sigma), cv2.GaussianBlur(image, (size, size), sigma), atol=1e-6)


def test_sobel_matches_opencv(image):
    expected = [cv2.Sobel(image, cv2.CV_32F, *order, scale=1 / 8) for order in ((1, 0), (0, 1))]
    np.testing.assert_allclose(sobel_gradients(image), expected, atol=1e-6)


def test_halving_matches_opencv(image):
    np.testing.assert_allclose(halve_image(image), cv2.pyrDown(image), atol=1e-6)


def test_sobel_returns_slope_of_integer_ramp():
    y, x = np.mgrid[:6, :8]
    gradient_x, gradient_y = sobel_gradients((3 * x + 5 * y).astype(np.uint8))
    assert (gradient_x[:, 1:-1] == 3).all()
    assert (gradient_y[1:-1] == 5).all()


@pytest.mark.parametrize(
    ("pixels", "sigma", "message"),
    [
        (np.zeros((4, 4, 3)), 1, "2-D"),
        (np.zeros((0, 4)), 1, "at least 1 x 1"),
        ([[1, math.nan]], 1, "finite"),
        ([[1e300]], 1, "finite"),
        ([["a"]], 1, "real numbers"),
        ([[1]], -1, "sigma"),
        ([[1]], math.nan, "sigma"),
    ],
)
def test_invalid_input_raises(pixels, sigma, message):
    with pytest.raises(ValueError, match=message):
        gaussian_blur(pixels, sigma)
