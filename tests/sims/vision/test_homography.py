"""Homography estimation, and the validation, eigen-solver and RANSAC under it."""

import numpy as np
import pytest
from pytest import approx
from reference_data import load_reference

from sims.vision import estimate_homography
from sims.vision.linalg import decompose_symmetric
from sims.vision.points import normalize_points
from sims.vision.ransac import count_required_trials, draw_sample, run_ransac

MATRIX = np.array([[0.9, -0.2, 60], [0.15, 1.1, -20], [4e-4, -3e-4, 1]])
SQUARE = [[0, 0], [100, 0], [100, 100], [0, 100]]
SCATTERED = np.random.default_rng(0).uniform(0, 640, (30, 2))
LINE = np.arange(30.0)[:, None] * [7.3, 3.1] + [11.7, 5.3]


def apply_homography(matrix, points):
    images = np.column_stack((points, np.ones(len(points)))) @ matrix.T
    return images[:, :2] / images[:, 2:]


def generate_matches(seed, count, size=640):
    """Return sources, targets with 0.5 px of noise of which 40% are wrong, and the true targets."""
    generator = np.random.default_rng(seed)
    source = generator.uniform(0, size, (count, 2))
    expected = apply_homography(MATRIX, source * 640 / size) * size / 640
    target = expected + generator.normal(0, 0.5, (count, 2))
    target[: 2 * count // 5] = generator.uniform(0, size, (2 * count // 5, 2))
    return source, target, expected


@pytest.mark.parametrize(
    ("count", "size", "offset", "seed_count"),
    [(60, 640, 0, 20), (200, 64, 0, 10), (200, 20_000, 0, 10), (200, 640, -1e8, 10), (100_000, 4000, 0, 1)],
)
def test_mean_error_is_under_half_a_pixel(count, size, offset, seed_count):
    for seed in range(seed_count):
        source, target, expected = (points + offset for points in generate_matches(seed, count, size))
        images = apply_homography(estimate_homography(source, target), source)
        assert np.hypot(*(images - expected).T).mean() < 0.5


def test_matches_opencv_fit_to_true_inliers():
    for case in load_reference("homography")["homographies"]:
        images = apply_homography(estimate_homography(case["source"], case["target"]), case["source"])
        assert images == approx(apply_homography(np.array(case["matrix"]), case["source"]), abs=1e-3)


@pytest.mark.parametrize("count", [4, 5, 30])
@pytest.mark.parametrize("matrix", [MATRIX, np.diag([-1.0, 1, 1]), np.array([[1, 0, 0], [0, 1, 0], [-0.004, 0, 1]])])
def test_exact_points_give_exact_matrix(matrix, count):
    source = SCATTERED[:count]
    assert estimate_homography(source, apply_homography(matrix, source)) == approx(matrix, abs=1e-8)


def test_origin_may_map_to_infinity():
    matrix = np.array([[0, 0, 1], [0, 1, 0], [1, 0, 0.0]])
    source = np.add(SQUARE, 50) / 100
    assert np.abs(estimate_homography(source, apply_homography(matrix, source))) == approx(matrix / 3**0.5, abs=1e-9)


@pytest.mark.parametrize("convert", [np.ndarray.tolist, np.uint8, np.int64, np.float32, np.asfortranarray])
def test_accepts_lists_and_any_real_dtype(convert):
    matrix = estimate_homography(convert(np.array(SQUARE)), convert(2 * np.array(SQUARE) + [5, 7]))
    assert matrix == approx(np.array([[2, 0, 5], [0, 2, 7], [0, 0, 1]]), abs=1e-10)


def test_is_deterministic_and_does_not_modify_arguments():
    source, target, _ = generate_matches(0, 100)
    assert np.array_equal(estimate_homography(source, target), estimate_homography(source, target))
    assert np.array_equal((source, target), generate_matches(0, 100)[:2])


def test_wrong_match_within_threshold_is_ignored():
    target = apply_homography(MATRIX, SCATTERED)
    target[:2] += [1.5, -1.0]
    assert estimate_homography(SCATTERED, target) == approx(MATRIX, abs=1e-8)


def test_distant_outlier_is_ignored():
    source, target = SCATTERED.copy(), apply_homography(MATRIX, SCATTERED)
    source[0], target[1] = (1e12, 3e11), (-1e12, 7e11)
    assert estimate_homography(source, target) == approx(MATRIX, abs=1e-8)


@pytest.mark.parametrize(
    ("source", "target", "message"),
    [
        (SQUARE[:3], SQUARE[:3], "too few points.*got 3"),
        ([], [], "too few points"),
        (SQUARE, SCATTERED, "same number of points; got 4 and 30"),
        (LINE, SCATTERED, "source_points.*all points are collinear"),
        (SCATTERED, LINE.astype(np.float32), "target_points.*all points are collinear"),
        (LINE + 1e9, SCATTERED, "collinear"),
        ([*LINE[1:], (300, -80)], SCATTERED, "all points but one are collinear"),
        (SQUARE, [[0, 0], [1, 1], [2, 2], [5, 0]], "target_points.*all points but one are collinear"),
        (LINE + np.sin(SCATTERED) / 2, 2 * LINE + np.cos(SCATTERED) / 2, "collinear to within their noise"),
        (LINE.round(), SCATTERED, "source_points.*collinear to within 1 pixel"),
        ([[3, 4]] * 4, SQUARE, "source_points.*coincident"),
        (SQUARE[:3] * 10, SCATTERED, "too few distinct points: 3"),
        (SQUARE, [*SQUARE[:3], [np.nan, 0]], "target_points must be finite.*row 3"),
        ([[np.inf, 0], *SQUARE[1:]], SQUARE, "source_points must be finite"),
        (np.zeros((4, 3)), SQUARE, r"shape \(n, 2\); got \(4, 3\)"),
        ([[0, 0], [1]], SQUARE, "different lengths"),
        ([["a", "b"]] * 4, SQUARE, "real numbers"),
        (SCATTERED[:6], SCATTERED[6:12], "too few inliers"),
    ],
)
def test_degenerate_input_names_cause(source, target, message):
    with pytest.raises(ValueError, match=message):
        estimate_homography(source, target)


@pytest.mark.parametrize("option", [{"threshold": 0}, {"confidence": 1}, {"max_trials": 0}, {"seed": -1}])
def test_invalid_option_is_named(option):
    with pytest.raises(ValueError, match=next(iter(option))):
        estimate_homography(SQUARE, SQUARE, **option)


@pytest.mark.parametrize("size", [1, 2, 3, 9])
def test_eigen_decomposition_matches_numpy(size):
    factor = np.random.default_rng(size).normal(size=(size, size))
    values, vectors = decompose_symmetric(matrix := factor + factor.T)
    assert values == approx(np.linalg.eigvalsh(matrix), abs=1e-12)
    assert vectors.T @ np.diag(values) @ vectors == approx(matrix, abs=1e-12)


def test_normalized_points_have_mean_radius_root_two():
    points, transform = normalize_points(SCATTERED)
    assert points.mean(axis=0) == approx([0, 0], abs=1e-12) and np.hypot(*points.T).mean() == approx(2**0.5)
    assert apply_homography(transform, SCATTERED) == approx(points)


def test_samples_are_distinct_and_uniform():
    samples = np.empty((2000, 4), np.int64)
    for trial, sample in enumerate(samples):
        draw_sample(0, trial, 10, sample)
    assert np.diff(np.sort(samples), axis=1).all()
    assert np.bincount(samples.ravel()) == approx(np.full(10, 800), rel=0.1)


def test_required_trials_match_hartley_and_zisserman_table():
    assert [np.ceil(count_required_trials(fraction, 4, 0.99)) for fraction in (1.0, 0.8, 0.6, 0.5)] == [1, 9, 34, 72]


def test_ransac_fits_any_model():
    values, trials = np.array([4.9, 5.0, 5.1, 40.0, -7.0]), []
    consensus = run_ransac(lambda rows: values[rows].mean(), lambda mean: (values - mean) ** 2, 5, 1, 1, trials=trials)
    assert consensus.model == approx(5) and consensus.inliers.tolist() == [True, True, True, False, False]
    assert len(trials) == consensus.trial_count == np.ceil(count_required_trials(0.6, 1, 0.999))
