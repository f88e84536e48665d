"""Backtracking search with four optional heuristics (Russell and Norvig, *Artificial Intelligence*, 3rd ed., 6.3).

A step tries one value for one variable. A domain is a bit mask of the values that no assigned neighbour has. Each depth
has its own copy of the domains, so backtracking restores nothing, and an update is one loop that vectorises.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import ArrayLike

from sims.arrays import I32Matrix, I32Vector

from .constraints import MAX_VARIABLES, ConstraintGraph

#: The variable with the least key is next. From its highest bits down, a key has an "assigned" flag, the size of the
#: domain, 255 minus the number of unassigned neighbours, and the variable's index.
ASSIGNED, SIZE_SHIFT, DEGREE_SHIFT, FIELD_MASK = 1 << 28, 16, 8, 255
SOLVED, UNSATISFIABLE, STEP_LIMIT = range(3)
OUTCOMES = ("solved", "unsatisfiable", "step_limit")


class Heuristics(NamedTuple):
    forward_checking: bool = True
    mrv: bool = True
    degree: bool = True
    lcv: bool = True


class BacktrackingTrace(NamedTuple):
    """The search tree. Each array has an item for each step."""

    clues: I32Vector
    #: One of `OUTCOMES`.
    outcome: str
    variables: I32Vector
    values: I32Vector
    #: The index of the step that this one extends, or -1.
    parents: I32Vector
    #: The number of variables that the search had assigned before this step.
    depths: I32Vector

    @property
    def step_count(self) -> int:
        return len(self.variables)

    def get_assignment(self, step_count: int) -> I32Vector:
        """Return the assignment after `step_count` steps. It includes the last value tried, even if that clashes."""
        path, index = [], min(step_count, self.step_count) - 1
        while index >= 0:
            path.append(index)
            index = self.parents.item(index)
        assignment, indices = self.clues.copy(), np.array(path, np.intp)
        assignment[self.variables[indices]] = self.values[indices]
        return assignment


def run_backtracking(
    graph: ConstraintGraph, clues: ArrayLike, heuristics: Heuristics | None = None, max_steps: int = 100_000
) -> BacktrackingTrace:
    """Search for a solution that extends `clues`, for up to `max_steps` steps. By default every heuristic is on."""
    if max_steps < 0:
        raise ValueError(f"max_steps must be at least 0; got {max_steps}")
    forward_checking, mrv, degree, lcv = map(bool, heuristics or Heuristics())
    assignment = graph.parse_assignment(clues)
    is_blank, candidates = assignment == 0, graph.compute_candidates(assignment)
    blank_count = int(is_blank.sum())
    domains, keys = np.empty((2, blank_count + 1, graph.variable_count), np.int32)
    domains[0] = candidates @ (1 << np.arange(graph.value_count))
    keys[0] = ASSIGNED * ~is_blank + (candidates.sum(1) << SIZE_SHIFT) + np.arange(graph.variable_count)
    keys[0] += (MAX_VARIABLES - graph.adjacency @ is_blank) << DEGREE_SHIFT
    key_mask = ASSIGNED | FIELD_MASK | mrv * FIELD_MASK << SIZE_SHIFT | degree * FIELD_MASK << DEGREE_SHIFT
    record, stack = np.empty((4, max_steps), np.int32), np.empty((3, blank_count + 1), np.int32)
    if len(graph.find_clashes(assignment)) or (forward_checking and keys[0].min() < 1 << SIZE_SHIFT):
        outcome, step_count = UNSATISFIABLE, 0
    else:
        stack[0, 0] = (keys[0] & key_mask).min() & FIELD_MASK
        outcome, step_count = search_tree(
            graph.adjacency, graph.value_count, forward_checking, lcv, key_mask, domains, keys, stack, record
        )
    return BacktrackingTrace(assignment, OUTCOMES[outcome], *record[:, :step_count])


@njit(boundscheck=False)
def search_tree(
    adjacency: I32Matrix,
    value_count: int,
    forward_checking: bool,
    lcv: bool,
    key_mask: int,
    domains: I32Matrix,
    keys: I32Matrix,
    stack: I32Matrix,
    record: I32Matrix,
) -> tuple[int, int]:
    """Search depth first from the variable `stack[0, 0]`, fill `record`, and return the outcome and the step count."""
    variables, tried, parents = stack[0], stack[1], stack[2]
    depth = step = 0
    tried[0], parents[0] = 0, -1
    while 0 <= depth < len(domains) - 1:
        variable = variables[depth]
        domain = domains[depth, variable]
        # Forward checking has already pruned the values that plain backtracking must try and reject.
        untried = (domain if forward_checking else (1 << value_count) - 1) & ~tried[depth]
        if untried == 0:
            depth -= 1
            continue
        if step == record.shape[1]:
            return STEP_LIMIT, step
        value = select_value(untried, adjacency[variable], domains[depth], lcv)
        tried[depth] |= 1 << value
        record[0, step], record[1, step], record[2, step], record[3, step] = variable, value + 1, parents[depth], depth
        step += 1
        if domain >> value & 1:
            next_variable, has_empty_domain = assign_value(adjacency, domains, keys, depth, variable, value, key_mask)
            if not (forward_checking and has_empty_domain):
                depth += 1
                variables[depth], tried[depth], parents[depth] = next_variable, 0, step - 1
    return (UNSATISFIABLE if depth < 0 else SOLVED), step


@njit(boundscheck=False, inline="always")
def select_value(untried: int, is_neighbour: I32Vector, domains: I32Vector, lcv: bool) -> int:
    """Return the lowest bit index of `untried` or, with `lcv`, the one that is in the fewest neighbours' domains."""
    best_value, best_count, value = 0, MAX_VARIABLES + 1, 0
    while untried >> value:
        if untried >> value & 1:
            if not lcv or untried == 1 << value:
                return value
            bit, count = np.int32(1 << value), np.int32(0)
            for other in range(len(domains)):
                count = np.int32(count + (is_neighbour[other] & np.int32(np.int32(domains[other] & bit) != 0)))
            if count < best_count:
                best_value, best_count = value, int(count)
        value += 1
    return best_value


@njit(boundscheck=False, inline="always")
def assign_value(
    adjacency: I32Matrix, domains: I32Matrix, keys: I32Matrix, depth: int, variable: int, value: int, key_mask: int
) -> tuple[int, bool]:
    """Fill row `depth + 1` of `domains` and `keys`. Return the next variable, and whether any domain is empty."""
    is_neighbour, bit, mask = adjacency[variable], np.int32(1 << value), np.int32(key_mask)
    old_domains, new_domains, old_keys, new_keys = domains[depth], domains[depth + 1], keys[depth], keys[depth + 1]
    old_keys[variable] |= ASSIGNED
    min_key = min_masked_key = np.int32(2 * ASSIGNED)
    # The casts keep the arithmetic in 32 bits, at four variables to an instruction.
    for other in range(len(is_neighbour)):
        pruned = np.int32(old_domains[other] & bit & -is_neighbour[other])
        new_domains[other] = old_domains[other] ^ pruned
        key = np.int32(old_keys[other] + (is_neighbour[other] << DEGREE_SHIFT) - (np.int32(pruned != 0) << SIZE_SHIFT))
        new_keys[other] = key
        min_key, min_masked_key = min(min_key, key), min(min_masked_key, np.int32(key & mask))
    new_domains[variable] = 0
    return int(min_masked_key & FIELD_MASK), bool(min_key < 1 << SIZE_SHIFT)
