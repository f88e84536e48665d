"""Encodes a constraint problem in conjunctive normal form."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from sims.arrays import I32Vector

from .constraints import ConstraintGraph, index_by_key


class Formula(NamedTuple):
    """Clauses over Boolean variables. The literal 2v means that variable v is true, and 2v + 1 that it is false."""

    #: The option of the constraint graph that each Boolean variable represents.
    options: I32Vector
    #: Clause c is `literals[clause_starts[c] : clause_starts[c + 1]]`.
    clause_starts: I32Vector
    literals: I32Vector
    #: The clauses that have literal l are `occurrences[occurrence_starts[l] : occurrence_starts[l + 1]]`.
    occurrence_starts: I32Vector
    occurrences: I32Vector

    @property
    def clause_count(self) -> int:
        return len(self.clause_starts) - 1


def encode_clauses(graph: ConstraintGraph, clues: ArrayLike) -> Formula:
    """Return a positive clause for each group that no clue satisfies, and a negative one for each conflict.

    For Sudoku this is the extended encoding of Lynce and Ouaknine (2006). Options that a clue decides are left out.
    Each pair of clashing clues gives an empty clause.
    """
    assignment = graph.parse_assignment(clues)
    is_open = graph.compute_candidates(assignment).ravel()
    is_clue = (assignment[:, None] == np.arange(1, graph.value_count + 1)).ravel()
    positive_literals = 2 * (is_open.cumsum() - 1)
    groups = graph.groups[~is_clue[graph.groups].any(axis=1)]
    conflicts = graph.conflicts[is_open[graph.conflicts[:, 0]] & is_open[graph.conflicts[:, 1]]]
    literals = np.concatenate([positive_literals[groups[is_open[groups]]], positive_literals[conflicts.ravel()] + 1])
    empty_lengths = np.zeros(len(graph.find_clashes(assignment)), np.intp)
    lengths = np.concatenate([is_open[groups].sum(axis=1), np.full(len(conflicts), 2), empty_lengths])
    options = np.flatnonzero(is_open).astype(np.int32)
    occurrence_starts, positions = index_by_key(literals, 2 * len(options))
    occurrences = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)[positions]
    clause_starts = np.concatenate([[0], lengths.cumsum()]).astype(np.int32)
    return Formula(options, clause_starts, literals.astype(np.int32), occurrence_starts, occurrences)
