"""Region growing against OpenCV's flood fill."""

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sims.vision import grow_region


@settings(deadline=None)
@given(
    shape=st.tuples(st.integers(1, 30), st.integers(1, 120), st.sampled_from([1, 3])),
    tolerance=st.integers(0, 255),
    seed=st.integers(0, 1000),
)
def test_matches_opencv(shape, tolerance, seed):
    rng = np.random.default_rng(seed)
    image = rng.integers(0, 256, shape if shape[2] == 3 else shape[:2], np.uint8)
    point, bounds = (int(rng.integers(shape[1])), int(rng.integers(shape[0]))), (tolerance,) * 3
    flags = 4 | cv2.FLOODFILL_FIXED_RANGE | cv2.FLOODFILL_MASK_ONLY
    mask = np.zeros((shape[0] + 2, shape[1] + 2), np.uint8)
    cv2.floodFill(image, mask, point, 0, bounds, bounds, flags)
    np.testing.assert_array_equal(grow_region(image, point, tolerance), mask[1:-1, 1:-1] > 0)


def test_long_runs_stop_at_dissimilar_pixel():
    image = np.full((100, 100, 3), (250, 3, 128), np.uint8)
    image[np.arange(100), np.arange(100), np.arange(100) % 3] = 30
    np.testing.assert_array_equal(grow_region(image, (0, 99), 20), np.tri(100, k=-1, dtype=bool))


@pytest.mark.parametrize(
    ("image", "point", "tolerance", "message"),
    [
        (np.zeros((4, 4)), (0, 0), 1, "image must be uint8"),
        (np.zeros((4, 4), np.uint8), (4, 0), 1, "seed_point"),
        (np.zeros((4, 4), np.uint8), (0, 0), np.nan, "tolerance"),
    ],
)
def test_invalid_argument_is_named(image, point, tolerance, message):
    with pytest.raises(ValueError, match=message):
        grow_region(image, point, tolerance)
