"""`estimate_fundamental_matrix`, against the true geometry and OpenCV's eight-point algorithm."""

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from two_views import generate_views, measure_epipolar_error

from sims.vision import estimate_fundamental_matrix


@settings(max_examples=25)
@given(seed=st.integers(0, 10_000), count=st.sampled_from([8, 9, 12, 200]))
def test_exact_matches_give_exact_matrix_of_rank_2(seed, count):
    views = generate_views(seed, 200)
    matrix = estimate_fundamental_matrix(views.first[:count], views.second[:count])
    assert measure_epipolar_error(matrix, *views.exact) < 1e-4
    assert np.linalg.matrix_rank(matrix, tol=1e-14) == 2
    assert np.linalg.norm(matrix) == pytest.approx(1)


@pytest.mark.parametrize(
    ("count", "noise", "wrong_fraction", "plane_fraction", "max_ratio"),
    [
        (10, 0.5, 0, 0, 1.02),
        (20, 1, 0, 0, 1.02),
        (100, 0.5, 0, 0, 1.05),
        (100, 2, 0, 0, 1.05),
        (100, 0.5, 0, 0.95, 1.05),
        (100, 0.5, 0.3, 0, 1.3),
        (200, 0.5, 0.4, 0, 1.3),
        (200, 0.5, 0.2, 0.7, 1.3),
    ],
)
def test_error_is_near_opencv_on_right_matches(count, noise, wrong_fraction, plane_fraction, max_ratio):
    errors, right = [], slice(round(wrong_fraction * count), None)
    for seed in range(10):
        views = generate_views(seed, count, noise, wrong_fraction, plane_fraction)
        expected = cv2.findFundamentalMat(views.first[right], views.second[right], cv2.FM_8POINT)[0]
        actual = estimate_fundamental_matrix(views.first, views.second)
        errors.append([measure_epipolar_error(matrix, *views.exact) for matrix in (actual, expected)])
    actual_error, expected_error = np.mean(errors, axis=0)
    assert actual_error < max_ratio * expected_error


@pytest.mark.parametrize("count", [20, 100])
def test_wrong_matches_leave_exact_data_exact(count):
    for seed in range(10):
        views = generate_views(seed, count, wrong_fraction=0.2)
        assert measure_epipolar_error(estimate_fundamental_matrix(views.first, views.second), *views.exact) < 1e-6


def test_result_is_independent_of_order_and_duplicates():
    views = generate_views(1, 60, 0.5, 0.3)
    rows = np.random.default_rng(0).permutation([*range(60), *range(10)])
    expected = estimate_fundamental_matrix(views.first, views.second)
    assert np.array_equal(estimate_fundamental_matrix(views.first[rows], views.second[rows]), expected)


@pytest.mark.parametrize(("scale", "offset"), [(1 / 600, 0), (10, 1e5)])
def test_default_threshold_follows_units(scale, offset):
    views = generate_views(2, 100, 0.5, 0.3)
    matrix = estimate_fundamental_matrix(scale * views.first + offset, scale * views.second + offset)
    assert measure_epipolar_error(matrix, *(scale * np.array(views.exact) + offset)) < 0.4 * scale


def test_accepts_lists_and_integers():
    views = generate_views(3, 80, wrong_fraction=0.1)
    first, second = views.first.round().astype(np.int16), views.second.round().astype(np.int64)
    matrix = estimate_fundamental_matrix(first, second)
    assert np.array_equal(estimate_fundamental_matrix(first.tolist(), second.tolist()), matrix)
    assert measure_epipolar_error(matrix, *views.exact) < 0.25


def test_rectified_pair_has_horizontal_lines():
    first = generate_views(4, 30).first
    matrix = estimate_fundamental_matrix(first, first - np.outer(np.linspace(5, 60, 30), [1, 0]))
    assert matrix / matrix[2, 1] == pytest.approx(np.array([[0, 0, 0], [0, 0, -1], [0, 1, 0]]), abs=1e-8)


def test_threshold_selects_inliers():
    views = generate_views(5, 100, 0.5, 0.2)
    assert measure_epipolar_error(estimate_fundamental_matrix(*views[:2], threshold=2), *views.exact) < 0.4
    with pytest.raises(ValueError, match="threshold"):
        estimate_fundamental_matrix(*views[:2], threshold=0)


FIRST, SECOND = generate_views(0, 20)[:2]


@pytest.mark.parametrize(
    ("first", "second", "message"),
    [
        ([], [], "too few"),
        (FIRST[:7], SECOND[:7], "too few"),
        (FIRST, SECOND[:19], "mismatched"),
        (FIRST.T, SECOND.T, "shape"),
        (FIRST * [1, np.nan], SECOND, "first_points must be finite"),
        (FIRST, SECOND * np.inf, "second_points must be finite"),
        (FIRST[:, [0, 0]], SECOND, "collinear"),
        (FIRST, np.ones((20, 2)), "coincident"),
        (FIRST, FIRST, "no baseline"),
        (*generate_views(0, 8, plane_fraction=1)[:2], "coplanar"),
        (*generate_views(0, 30, plane_fraction=1)[:2], "coplanar"),
        (*generate_views(0, 60, 0.5, plane_fraction=1)[:2], "coplanar"),
        (*generate_views(0, 100, 0.5, 0.2, plane_fraction=1)[:2], "coplanar"),
        (*generate_views(0, 60, 0.5, baseline=0)[:2], "no baseline"),
        (*generate_views(0, 30, wrong_fraction=1)[:2], "too few inliers"),
    ],
)
def test_degenerate_input_names_cause(first, second, message):
    with pytest.raises(ValueError, match=message):
        estimate_fundamental_matrix(first, second, max_trials=1000)
