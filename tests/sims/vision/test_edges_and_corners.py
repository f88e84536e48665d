"""Non-maximum suppression, hysteresis, the Hough transform and Harris corners, against OpenCV and known answers."""

import math

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sims.vision import canny_edges, harris_corners, harris_response, hough_lines, sobel_gradients
from sims.vision.canny import suppress_non_maxima, trace_edges
from sims.vision.hough import HoughSpace, cast_votes


@pytest.fixture(scope="module")
def image():
    pixels = np.full((120, 160), 40, np.uint8)
    cv2.fillConvexPoly(pixels, np.array([[20, 30], [110, 12], [140, 90], [35, 105]]), 190, cv2.LINE_AA)
    cv2.circle(pixels, (80, 60), 18, 90, -1, cv2.LINE_AA)
    return pixels + np.random.default_rng(1).integers(0, 20, pixels.shape, np.uint8)


@pytest.mark.parametrize(("low", "high"), [(0, 0), (20, 60), (45, 300)])
@pytest.mark.parametrize("shape", [(120, 160), (1, 9), (9, 1), (2, 3)], ids=str)
def test_edges_equal_opencv(image, shape, low, high):
    gradients = [8 * gradient for gradient in sobel_gradients(image[: shape[0], : shape[1]])]
    expected = cv2.Canny(*(gradient.astype(np.int16) for gradient in gradients), low, high, L2gradient=True) > 0
    mask, points = trace_edges(suppress_non_maxima(*gradients), float(low), float(high))
    np.testing.assert_array_equal(mask, expected)
    assert sorted(points[:, ::-1].tolist()) == np.argwhere(expected).tolist()


def test_hysteresis_handles_image_that_is_all_edges():
    mask, points = trace_edges(np.ones((7, 9), np.float32), 0.1, 0.5)
    assert mask.all()
    assert len(set(map(tuple, points.tolist()))) == 63


def test_step_gives_edge_of_one_pixel_width():
    step = np.tile([0.0] * 10 + [0.5] + [1.0] * 10, (12, 1))
    assert np.argwhere(canny_edges(step, 0.02, 0.05)).tolist() == [[y, 10] for y in range(12)]


def test_hough_lines_match_opencv(image):
    edges = canny_edges(image, 5, 15)
    expected = cv2.HoughLinesWithAccumulator(edges.astype(np.uint8), 1, math.pi / 180, 25).reshape(-1, 3)
    expected_votes = {(round(rho), round(math.degrees(theta))): votes for rho, theta, votes in expected.tolist()}
    lines = hough_lines(edges, 40)
    assert len(lines) == 4
    assert lines[0] == pytest.approx(expected[0], abs=1e-5)
    # OpenCV's angles are a running sum in float32. With the same angles, every count is equal.
    angles = np.cumsum([0] + [math.pi / 180] * 179, dtype=np.float32).astype(np.float64)
    y, x = np.array(np.nonzero(edges), np.float32)
    votes = np.zeros((180, 401), np.int32)
    cast_votes(x, y, np.cos(angles).astype(np.float32), np.sin(angles).astype(np.float32), votes)
    assert {(rho, angle): votes[angle, rho + 200] for rho, angle in expected_votes} == expected_votes


def test_vertical_line_is_reported_once_although_angles_wrap():
    edges = np.zeros((40, 60), bool)
    edges[:, 30] = True
    assert hough_lines(edges, 20).tolist() == [[30, 0, 40]]
    assert hough_lines(edges, 41).shape == (0, 3)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.integers(0, 29), st.integers(0, 19)), max_size=30), st.integers(0, 11))
def test_each_point_votes_once_for_each_angle(point_list, row):
    space, points = HoughSpace((20, 30), (14.5, 9.5), 12, 2), np.array(point_list, np.int32).reshape(-1, 2)
    votes = space.count_votes(points)
    assert (votes.sum(axis=1) == len(points)).all()
    assert votes[row].tolist() == [len(space.find_voters(points, column, row)) for column in range(votes.shape[1])]


@pytest.mark.parametrize("shape", [(120, 160), (3, 4), (1, 1)], ids=str)
def test_harris_response_matches_opencv(image, shape):
    pixels = image[: shape[0], : shape[1]].astype(np.float32)
    # OpenCV's M is four times the mean outer product.
    expected = cv2.cornerHarris(pixels, 5, 3, 0.04) / 16
    np.testing.assert_allclose(harris_response(pixels), expected, atol=1e-5 * np.abs(expected).max())


def test_harris_corners_equal_opencv(image):
    expected = cv2.goodFeaturesToTrack(image, 30, 0.001, 8, blockSize=5, useHarrisDetector=True, k=0.04)
    assert len(expected) > 4
    np.testing.assert_array_equal(harris_corners(image, 30, quality=0.001), expected.reshape(-1, 2))


def test_flat_image_has_no_features():
    flat = np.full((9, 9), 0.3)
    assert not canny_edges(flat, 0, 0).any()
    assert harris_corners(flat).shape == (0, 2)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda image: canny_edges(image, 2, 1), "low <= high"),
        (lambda image: hough_lines(image, 0), "min_votes"),
        (lambda image: hough_lines(image, 1, -1), "max_count"),
        (lambda image: hough_lines(image, 1, angle_count=0), "angle_count"),
        (lambda image: hough_lines(image, 1, rho_step=0), "rho_step"),
        (lambda image: hough_lines(image, 1, rho_step=1e-9), "too large"),
        (lambda image: HoughSpace(image.shape, (0, 0), 4, 1).count_votes(np.array([[4, 0]])), "within"),
        (lambda image: harris_corners(image, k=0.3), "k must"),
        (lambda image: harris_corners(image, quality=2), "quality"),
        (lambda image: harris_corners(image, min_distance=-1), "min_distance"),
    ],
)
def test_invalid_argument_raises(call, message):
    with pytest.raises(ValueError, match=message):
        call(np.ones((4, 4)))
