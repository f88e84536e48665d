"""The initialisation of the centers."""

import numpy as np
import pytest

from sims.figures.clusters.run import init_centers


@pytest.mark.parametrize(("use_plusplus", "fraction"), [(True, 0.9), (False, 0.5)])
def test_second_center_has_expected_distribution(use_plusplus, fraction):
    points = np.array([[0.0, 1, 3], [0, 0, 0]])
    second_centers = [
        init_centers(points, 2, np.array([0, (draw + 0.5) / 100]), use_plusplus)[1, 0] for draw in range(100)
    ]
    assert second_centers.count(3) == 100 * fraction and 0 not in second_centers
