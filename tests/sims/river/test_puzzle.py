"""Solving the river-crossing puzzle."""

import pytest

from sims.river import solve


@pytest.mark.parametrize(
    ("puzzle", "crossings"),
    [((3, 3, 2), 11), ((4, 4, 2), None), ((4, 4, 3), 9), ((5, 5, 3), 11), ((6, 6, 3), None), ((10, 10, 4), 17)],
)
def test_known_solution_lengths(puzzle, crossings):
    path = solve(*puzzle)
    assert (path and len(path) - 1) == crossings


@pytest.mark.parametrize("invalid_value", [(0, 3, 2), (3, -1, 2), (3, 3, 0), (3.5, 3, 2), (101, 3, 2)])
def test_invalid_puzzle_is_rejected(invalid_value):
    with pytest.raises(ValueError, match="must be a whole number"):
        solve(*invalid_value)
