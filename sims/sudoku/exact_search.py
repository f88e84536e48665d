"""Decides whether a problem has no solution, one or several.

A group with one option left selects it, which covers both naked and hidden singles. The search branches on the group
with the fewest options for each failure that it has caused: dom/wdeg (Boussemart, Hemery, Lecoutre and Sais 2004).
A branch either selects an option or eliminates it, so the group is chosen afresh after every failure. A small
contradiction in a sparse puzzle is thus refuted once for each earlier decision, not for each combination of them.
"""

import numpy as np
from numba import njit
from numpy.typing import ArrayLike

from sims.arrays import I32Matrix, I32Vector

from .constraints import ConstraintGraph


def find_solutions(graph: ConstraintGraph, clues: ArrayLike, limit: int = 2) -> I32Matrix:
    """Return up to `limit` distinct assignments that extend `clues`, one in each row."""
    if limit < 1:
        raise ValueError(f"limit must be at least 1; got {limit}")
    clue_column = graph.parse_assignment(clues)[:, None]
    excluded = np.flatnonzero((clue_column > 0) & (clue_column != np.arange(1, graph.value_count + 1)))
    option_count, group_count = graph.variable_count * graph.value_count, len(graph.groups)
    # Between two decisions each group queues the conflicts of at most one option.
    pending = np.empty(option_count + (group_count + 1) * int(np.diff(graph.conflicts_by_option[0]).max()), np.int32)
    pending[: len(excluded)] = excluded
    sizes, weights = np.full(group_count, graph.value_count, np.int32), np.ones(group_count, np.int32)
    workspace, solutions = np.ones((4, option_count), np.int32), np.zeros((limit, option_count), np.int32)
    indices = *graph.groups_by_option, *graph.conflicts_by_option
    count = search_options(graph.groups, *indices, pending, len(excluded), sizes, weights, workspace, solutions)
    return (solutions[:count].reshape(count, len(clue_column), graph.value_count).argmax(2) + 1).astype(np.int32)


@njit(boundscheck=False)
def search_options(
    groups: I32Matrix,
    group_starts: I32Vector,
    option_groups: I32Vector,
    conflict_starts: I32Vector,
    conflicts: I32Vector,
    pending: I32Vector,
    pending_count: int,
    sizes: I32Vector,
    weights: I32Vector,
    workspace: I32Matrix,
    solutions: I32Matrix,
) -> int:
    """Eliminate the `pending` options, fill rows of `solutions` with a flag for each option, and return their count."""
    is_live, trail, decisions, trail_marks = workspace[0], workspace[1], workspace[2], workspace[3]
    depth = trail_length = solution_count = 0
    while True:
        has_failed = False
        while pending_count > 0 and not has_failed:
            pending_count -= 1
            option = pending[pending_count]
            if not is_live[option]:
                continue
            is_live[option], trail[trail_length] = 0, option
            trail_length += 1
            for index in range(group_starts[option], group_starts[option + 1]):
                group = option_groups[index]
                sizes[group] -= 1
                if sizes[group] == 0:
                    has_failed = True
                    weights[group] += 1
                elif sizes[group] == 1:
                    column = 0
                    while not is_live[groups[group, column]]:
                        column += 1
                    selected = groups[group, column]
                    for position in range(conflict_starts[selected], conflict_starts[selected + 1]):
                        pending[pending_count] = conflicts[position]
                        pending_count += is_live[conflicts[position]]

        if not has_failed:
            best = -1
            for group in range(len(sizes)):
                if sizes[group] > 1 and (best < 0 or sizes[group] * weights[best] < sizes[best] * weights[group]):
                    best = group
            if best >= 0:
                column = 0
                while not is_live[groups[best, column]]:
                    column += 1
                decisions[depth], trail_marks[depth] = groups[best, column], trail_length
                depth += 1
                for other in range(column + 1, groups.shape[1]):
                    pending[pending_count] = groups[best, other]
                    pending_count += 1
                continue
            for index in range(len(is_live)):
                solutions[solution_count, index] = is_live[index]
            solution_count += 1

        if depth == 0 or solution_count == len(solutions):
            return solution_count
        depth -= 1
        while trail_length > trail_marks[depth]:
            trail_length -= 1
            option = trail[trail_length]
            is_live[option] = 1
            for index in range(group_starts[option], group_starts[option + 1]):
                sizes[option_groups[index]] += 1
        pending[0], pending_count = decisions[depth], 1
