"""The closed forms, against NumPy's LAPACK and against known answers."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from sims import chance
from sims.figures.linear_map.notation import parse_matrix
from sims.linear import determinant, eigen, principal_axes, solve, svd
from sims.linear.algebra import rotation_matrix

ENTRIES = st.integers(-3, 3).map(float) | st.floats(1e-6, 1e6) | st.floats(-10, -1e-3)
MATRICES, VECTORS = arrays(float, (2, 2), elements=ENTRIES, fill=st.nothing()), arrays(float, 2, elements=ENTRIES)
SMALL_MATRICES = [np.reshape(entries, (2, 2)) - 2.0 for entries in np.ndindex(5, 5, 5, 5)]


def check_decompositions(matrix):
    tolerance = 1e-13 * np.abs(matrix).max()
    first_rad, stretches, last_rad = svd(matrix)
    assert rotation_matrix(last_rad) @ np.diag(stretches) @ rotation_matrix(first_rad) == pytest.approx(
        matrix, abs=tolerance
    )
    assert np.abs(stretches) == pytest.approx(np.linalg.svd(matrix)[1], abs=tolerance)
    assert abs(first_rad) <= math.pi / 2
    values, vectors = eigen(matrix)
    assert sum(values) == pytest.approx(matrix.trace(), abs=tolerance)
    assert math.prod(values) == pytest.approx(np.linalg.det(matrix), abs=tolerance * np.abs(matrix).max())
    for value, vector in zip(values, vectors, strict=False):
        assert math.hypot(*vector) == pytest.approx(1)
        assert matrix @ vector == pytest.approx(value * vector, abs=tolerance)


@given(MATRICES)
def test_decompositions_match_lapack(matrix):
    check_decompositions(matrix)


def test_all_small_integer_matrices():
    for matrix in SMALL_MATRICES:
        check_decompositions(matrix)
        x, count = solve(matrix, [1, 2])
        assert x == pytest.approx(np.linalg.pinv(matrix, rcond=1e-12) @ [1, 2], abs=1e-12)
        rank, augmented_rank = np.linalg.matrix_rank(matrix), np.linalg.matrix_rank(np.c_[matrix, [1, 2]])
        assert count == ("one" if rank == 2 else "many" if augmented_rank == rank else "none")


@pytest.mark.parametrize(
    ("text", "values", "eigenvector_count"),
    [
        ("1 1; 0 1", (1, 1), 1),
        ("2 0; 0 2", (2, 2), 2),
        ("0 -1; 1 0", (1j, -1j), 0),
        ("1.1 0.1; -0.1 0.9", (1, 1), 1),
        ("1e6 1; 0 1e-12", (1e6, 1e-12), 2),
    ],
)
def test_degenerate_and_ill_conditioned_eigenvalues(text, values, eigenvector_count):
    result = eigen(parse_matrix(text))
    assert result.values == pytest.approx(values, rel=1e-14, abs=0)
    assert len(result.vectors) == eigenvector_count


def test_singularity_is_robust_to_rounding():
    assert determinant([[0.1, 0.7], [0.3, 2.1]]) == 0
    assert solve([[0.1, 0.7], [0.3, 2.1]], [0.3, 0.9]).solutions == "many"
    assert determinant([[1e-20, 0], [0, 1e-20]]) > 0
    assert solve([[1, 1], [1, 1 + 1e-12]], [1, 2]).solutions == "one"


def test_principal_axes_match_covariance_far_from_origin():
    samples = chance.normal(1, 300, 2) @ [[3, 1], [0, 0.5]] + 1e7
    values, vectors = np.linalg.eigh(np.cov(samples.T))
    mean, axes, variances = principal_axes(samples)
    assert mean == pytest.approx(samples.mean(axis=0), rel=1e-14)
    assert variances == pytest.approx(values[::-1], rel=1e-9)
    assert np.abs(axes @ vectors[:, ::-1]) == pytest.approx(np.eye(2), abs=1e-9)


@pytest.mark.parametrize("points", [[], [[1, 2]], [[1, 2, 3], [4, 5, 6]], [[1, 2], [np.nan, 0]]])
def test_principal_axes_rejects_invalid_points(points):
    with pytest.raises(ValueError, match="at least two points"):
        principal_axes(points)


@pytest.mark.parametrize("target", [[1], [1, 2, 3], [[1], [2]], [1, np.nan]])
def test_solve_rejects_invalid_target(target):
    with pytest.raises(ValueError, match="two finite numbers"):
        solve(np.eye(2), target)
