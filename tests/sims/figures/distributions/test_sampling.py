"""The uniform variates and the histogram bins."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sims.distributions.inverse_transform import fill_uniform
from sims.figures.distributions.sampling import Bins, derive_key


def test_variates_are_independent_across_lags_and_seeds():
    first, second = np.empty((2, 400_000), np.float32)
    fill_uniform(derive_key(0), 0, 1, first)
    fill_uniform(derive_key(1), 0, 1, second)
    assert first.min() > 0 and first.max() < 1
    for other in (second, np.roll(first, 1), np.roll(first, 8)):
        cells = np.histogram2d(first, other, 20)[0]
        assert ((cells - 1000) ** 2 / 1000).sum() == pytest.approx(399, abs=4 * math.sqrt(2 * 399))


@given(st.integers(1, 100), st.floats(0, 60), st.floats(0.01, 40))
def test_bins_have_equal_lattice_point_counts(n, low, width):
    bins = Bins.from_range(low, low + width, 1 / n)
    assert len(set(bins.histogram((np.arange(-300, 110 * n) / n).astype(np.float32))[1:-1])) == 1
