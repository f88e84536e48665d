"""Parsing and formatting of matrices and vectors."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from sims.figures.linear_map.notation import format_entries, parse_matrix, parse_vector

ENTRIES = st.integers(-3, 3).map(float) | st.floats(1e-6, 1e6) | st.floats(-10, -1e-3)
MATRICES, VECTORS = arrays(float, (2, 2), elements=ENTRIES, fill=st.nothing()), arrays(float, 2, elements=ENTRIES)


@pytest.mark.parametrize(
    "text", ["1 -2; 1/2 4", "[[1, -2], [0.5, 4]]", "1,−2,.5,4", "1\t-2\n5e-1\t4\n", "{{1,-2},{1 / 2,+4}}"]
)
def test_matrix_notations_are_parsed(text):
    assert parse_matrix(text).tolist() == [[1, -2], [0.5, 4]]


@pytest.mark.parametrize("text", ["", "1 2 3", "1 2 3; 4", "1 2; 3 x", "1/0 0 0 1", "nan 0 0 1", "1e7 0 0 1"])
def test_invalid_matrix_text_is_rejected(text):
    with pytest.raises(ValueError, match=r"^matrix "):
        parse_matrix(text)


@given(MATRICES, VECTORS)
def test_formatted_values_round_trip(matrix, vector):
    assert (parse_matrix(format_entries(matrix)) == matrix).all()
    assert (parse_vector(format_entries(vector), "b") == vector).all()
