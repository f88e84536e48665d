"""The silhouette coefficient against its definition."""

import numpy as np
import pytest

from sims.figures.clusters.silhouettes import silhouette_samples


def test_silhouettes_match_definition():
    scores = silhouette_samples(np.array([[0.0, 4, 1, 6, 20], [0] * 5]), np.array([0, 2, 0, 2, 3], np.int32))
    assert scores == pytest.approx([4 / 5, 1.5 / 3.5, 3 / 4, 3.5 / 5.5, 0], abs=1e-6)
