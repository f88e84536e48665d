"""FAST corners, BRIEF descriptors and matching."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reference_data import load_reference

from sims.vision import detect_features, estimate_homography, fast_corners, gaussian_blur, match_features, warp_image
from sims.vision.fast import detect_corners
from sims.vision.features import BIT_COUNT, MIN_SEPARATION, search_descriptors
from sims.vision.homography import project_points

REFERENCE = load_reference("homography")
IMAGE = np.array([list(bytes.fromhex(row)) for row in REFERENCE["image"]], np.uint8)
TEXTURE = gaussian_blur(np.kron(np.random.default_rng(0).random((30, 30)), np.ones((8, 8))), 0.8)


@pytest.mark.parametrize("threshold", REFERENCE["corners"])
def test_corners_and_scores_equal_opencv(threshold):
    expected = REFERENCE["corners"][threshold]
    assert detect_corners(IMAGE, int(threshold), 0).tolist() == expected
    strongest_first = [row[:2] for row in sorted(expected, key=lambda row: -row[2])]
    for image in IMAGE, IMAGE / 255, IMAGE.tolist():
        assert fast_corners(image, int(threshold)).tolist() == strongest_first


@pytest.mark.parametrize("margin", [4, 5, 11, 12])
def test_margin_only_omits_corners(margin):
    height, width = IMAGE.shape
    corners = REFERENCE["corners"]["1"]
    expected = [row for row in corners if margin <= row[0] < width - margin and margin <= row[1] < height - margin]
    assert detect_corners(IMAGE, 1, margin).tolist() == expected


@given(st.integers(0, 2**32 - 1), st.integers(0, 40))
def test_search_equals_brute_force(seed, count):
    generator = np.random.default_rng(seed)
    queries, candidates = (generator.integers(0, 8, (size, 4), np.uint64) << np.uint64(61) for size in (5, count))
    points = generator.uniform(0, 25, (count, 2))
    for query, *actual in zip(queries, *search_descriptors(queries, candidates, points), strict=True):
        expected = [-1, BIT_COUNT + 1, BIT_COUNT + 1]
        if count:
            distances = np.bitwise_count(query ^ candidates).sum(axis=1)
            is_separated = np.hypot(*(points - points[distances.argmin()]).T) >= MIN_SEPARATION
            expected = [distances.argmin(), distances.min(), distances[is_separated].min(initial=BIT_COUNT + 1)]
        assert actual == expected


@pytest.mark.parametrize(("angle", "scale"), [(0.0, 1.0), (0.7, 1.2), (2.5, 0.7), (-1.6, 1.0)])
def test_matches_recover_rotation_scale_and_perspective(angle, scale):
    cosine, sine = scale * np.cos(angle), scale * np.sin(angle)
    to_center = np.array([[1, 0, -120], [0, 1, -120], [0, 0, 1]])
    matrix = np.linalg.inv(to_center) @ [[cosine, -sine, 0], [sine, cosine, 0], [5e-4, 0, 1]] @ to_center
    source, target = match_features(detect_features(TEXTURE), detect_features(warp_image(TEXTURE, matrix)))
    errors = project_points(estimate_homography(source, target), source) - project_points(matrix, source)
    assert len(source) > 30 and np.hypot(*errors.T).mean() < 1


@pytest.mark.parametrize("image", [np.zeros((1, 1)), np.full((100, 100), 0.5), TEXTURE[:30]])
def test_image_without_features_has_no_matches(image):
    empty, features = detect_features(image), detect_features(TEXTURE, max_count=50)
    assert len(features.points) == 50
    for first, second in (empty, features), (features, empty):
        assert [points.shape for points in match_features(first, second)] == [(0, 2), (0, 2)]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: fast_corners(IMAGE * 1.0), "floats from 0 to 1"),
        (lambda: fast_corners(IMAGE, 0.1), "threshold"),
        (lambda: detect_features(np.zeros((40, 40, 3))), "2-D"),
        (lambda: detect_features(IMAGE, level_count=0), "level_count"),
        (lambda: match_features(IMAGE, IMAGE), "first must be Features"),
        (lambda: match_features(IMAGE, IMAGE, 2), "max_ratio"),
    ],
)
def test_invalid_argument_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
