"""Interpolation from the identity to a matrix."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from sims.figures.linear_map.view.animation import interpolate_matrix, interpolate_svd
from sims.linear.algebra import rotation_matrix

ENTRIES = st.integers(-3, 3).map(float) | st.floats(1e-6, 1e6) | st.floats(-10, -1e-3)
MATRICES, VECTORS = arrays(float, (2, 2), elements=ENTRIES, fill=st.nothing()), arrays(float, 2, elements=ENTRIES)


@given(MATRICES)
def test_interpolations_run_from_identity_to_matrix(matrix):
    for interpolate, end in ((interpolate_matrix, 1), (interpolate_svd, 3)):
        assert interpolate(matrix, 0) == pytest.approx(np.eye(2))
        assert interpolate(matrix, end - 1e-12) == pytest.approx(matrix, abs=1e-10 * (1 + np.abs(matrix).max()))


def test_interpolated_rotation_is_rigid():
    assert interpolate_matrix(rotation_matrix(3.0), 0.5) == pytest.approx(rotation_matrix(1.5))
