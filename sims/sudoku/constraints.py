"""A constraint problem in which adjacent variables must have different values.

An assignment has one integer for each variable: a value from 1 to `value_count`, or 0 if it is unassigned. An *option*
is a pair of a variable and a value, with the index `variable * value_count + value - 1`.
"""

from collections.abc import Iterable, Sequence
from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike

from sims.arrays import I32Vector

MAX_VARIABLES, MAX_VALUES = 255, 16


class ConstraintGraph:
    """The variables, and the pairs in `edges` that must differ.

    Each of `units` lists `value_count` variables that must all differ, and that therefore have every value once.
    """

    def __init__(
        self,
        variable_count: int,
        value_count: int,
        edges: Iterable[tuple[int, int]] = (),
        units: Sequence[Sequence[int]] = (),
    ) -> None:
        if not 1 <= variable_count <= MAX_VARIABLES:
            raise ValueError(f"variable_count must be from 1 to {MAX_VARIABLES}; got {variable_count}")
        if not 2 <= value_count <= MAX_VALUES:
            raise ValueError(f"value_count must be from 2 to {MAX_VALUES}; got {value_count}")
        pairs = [*edges]
        for unit in units:
            if len(unit) != value_count:
                raise ValueError(f"a unit must have value_count = {value_count} variables; got {len(unit)}")
            pairs += combinations(unit, 2)
        for a, b in pairs:
            if a == b or not (0 <= a < variable_count and 0 <= b < variable_count):
                raise ValueError(f"an edge must join two variables from 0 to {variable_count - 1}; got ({a}, {b})")
        self.variable_count, self.value_count = variable_count, value_count
        self.adjacency = np.zeros((variable_count, variable_count), np.int32)
        first, second = np.array(pairs, np.int32).reshape(-1, 2).T
        self.adjacency[first, second] = self.adjacency[second, first] = 1
        #: Two rows of variables, with each edge in both directions.
        self.arcs = np.array(np.nonzero(self.adjacency), np.int32)

        options = np.arange(variable_count * value_count, dtype=np.int32).reshape(variable_count, value_count)
        #: Rows of options of which exactly one holds: a variable's values, and then a value's positions in a unit.
        self.groups = np.concatenate([options, *(options[list(unit)].T for unit in units)])
        low, high = np.triu_indices(value_count, 1)
        first, second = self.arcs[:, self.arcs[0] < self.arcs[1]]
        #: Rows of two options that cannot both hold.
        self.conflicts = np.concatenate(
            [
                np.stack([options[:, low].ravel(), options[:, high].ravel()], axis=1),
                np.stack([options[first].ravel(), options[second].ravel()], axis=1),
            ]
        )
        group_starts, positions = index_by_key(self.groups.ravel(), options.size)
        self.groups_by_option = group_starts, positions // value_count
        conflict_starts, positions = index_by_key(self.conflicts.ravel(), options.size)
        self.conflicts_by_option = conflict_starts, self.conflicts.ravel()[positions ^ 1]

    def parse_assignment(self, raw_values: ArrayLike) -> I32Vector:
        """Return `raw_values` as a new int32 assignment, or raise ValueError."""
        values = np.asarray(raw_values)
        if values.shape != (self.variable_count,) or values.dtype.kind not in "iu":
            raise ValueError(f"clues must be {self.variable_count} integers; got {values.dtype}, shape {values.shape}")
        if values.min() < 0 or values.max() > self.value_count:
            raise ValueError(f"clues must be from 0 to {self.value_count}; got {values.min()} to {values.max()}")
        return values.astype(np.int32)

    def find_clashes(self, assignment: np.ndarray) -> np.ndarray:
        """Return a row for each pair of adjacent variables that have the same value."""
        first, second = assignment[self.arcs]
        return self.arcs[:, (first == second) & (first > 0) & (self.arcs[0] < self.arcs[1])].T

    def compute_candidates(self, assignment: np.ndarray) -> np.ndarray:
        """Return, by variable and value - 1, whether the variable is unassigned and no neighbour has the value."""
        is_candidate = np.ones((self.variable_count, self.value_count + 1), bool)
        is_candidate[self.arcs[0], assignment[self.arcs[1]]] = False
        is_candidate[assignment > 0] = False
        return is_candidate[:, 1:]


def index_by_key(keys: np.ndarray, key_count: int) -> tuple[I32Vector, I32Vector]:
    """Return `starts` and `positions`, such that `positions[starts[k] : starts[k + 1]]` are where `keys` equals k."""
    starts = np.zeros(key_count + 1, np.int32)
    starts[1:] = np.bincount(keys, minlength=key_count).cumsum()
    # NumPy's stable sort of 16-bit integers is a radix sort.
    return starts, np.argsort(keys.astype(np.uint16), kind="stable").astype(np.int32)
