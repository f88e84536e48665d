"""The spatial hash, against brute force."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from sims.spatial_hash import SpatialHash


@given(st.integers(0, 2**32 - 1), st.integers(1, 300), st.floats(0.01, 2), st.floats(-50, 50), st.sampled_from([2, 3]))
def test_pairs_match_brute_force(seed, count, radius, center, axis_count):
    rng = np.random.default_rng(seed)
    points = (center + 3 * radius * rng.normal(size=(axis_count, count))).astype(np.float32)
    indices = np.flatnonzero(rng.random(count) < 0.9).astype(np.int32)
    pairs = SpatialHash(count, count**2, axis_count).find_close_pairs(points, indices, radius)
    sorted_pairs = [tuple(sorted(pair)) for pair in pairs.tolist()]
    distances = np.linalg.norm(points[:, :, None] - points[:, None, :], axis=0)
    assert sorted(sorted_pairs) == [(i, j) for i in indices for j in indices if i < j and distances[i, j] < radius]


def test_coincident_and_non_finite_points_respect_capacity():
    points = np.zeros((3, 200), np.float32)
    points[0, :3] = np.nan, np.inf, -1e30
    pairs = SpatialHash(200, 50).find_close_pairs(points, np.arange(200, dtype=np.int32), 0.1)
    assert len(pairs) == 50
    assert pairs.min() >= 3
