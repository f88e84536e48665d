"""Encoding a grid for a link."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from sims.toolkit.grid_codec import decode_grid, encode_grid


@given(arrays(np.uint8, st.tuples(st.integers(1, 9), st.integers(1, 9)), elements=st.integers(0, 7)))
def test_grid_codec_round_trip(grid):
    assert np.array_equal(decode_grid(encode_grid(grid), 9, 7), grid)


@pytest.mark.parametrize("encoded", [None, [1, 2, "0"], [1, 1, "4"], [1, 1, "é"], [0, 0, ""], [1, 10, "0" * 10]])
def test_invalid_encoded_grid_is_rejected(encoded):
    with pytest.raises(ValueError, match="grid must be"):
        decode_grid(encoded, 9, 3)
