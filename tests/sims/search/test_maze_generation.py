"""Maze generation."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from sims.search import shortest_path
from sims.search.maze_generation import generate_maze


@given(st.integers(1, 16), st.integers(1, 16), st.integers(0, 99))
def test_generated_maze_is_tree(rows, columns, seed):
    free = ~generate_maze(rows, columns, seed)
    assert free[::2, ::2].all()
    assert (free[1:] & free[:-1]).sum() + (free[:, 1:] & free[:, :-1]).sum() == free.sum() - 1
    assert all(shortest_path(~free, (0, 0), cell) for cell in np.argwhere(free))
