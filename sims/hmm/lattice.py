"""The best path through a lattice, whose candidates and scores differ at every position."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from .dense import decode_lattice


def best_path(scores: Sequence[ArrayLike], links: Sequence[ArrayLike]) -> list[int]:
    """Return the candidate to take at each position, so that the log scores on the path have the largest sum.

    `scores[t][i]` is that of candidate i at position t, and `links[t][i][j]` that of following it with candidate j.
    Minus infinity forbids either.
    """
    rows = [np.asarray(row, float) for row in scores]
    if len(links) != max(len(rows) - 1, 0):
        raise ValueError(
            f"there must be one table of links between each two positions; got {len(links)} for {len(rows)}"
        )
    if not rows:
        return []
    if any(row.ndim != 1 or not row.size for row in rows):
        raise ValueError("each position must have a list of one or more scores")
    max_size = max(map(len, rows))
    likelihoods, transitions = (
        np.full((len(rows), max_size), -np.inf),
        np.full((len(rows), max_size, max_size), -np.inf),
    )
    for t, row in enumerate(rows):
        likelihoods[t, : len(row)] = row
        if t:
            table, shape = np.asarray(links[t - 1], float), (len(rows[t - 1]), len(row))
            if table.shape != shape:
                raise ValueError(f"links[{t - 1}] must have the shape {shape}; got {table.shape}")
            transitions[t, : shape[0], : shape[1]] = table
    if not ((likelihoods < np.inf).all() and (transitions < np.inf).all()):
        raise ValueError("a score must be a finite number or minus infinity")
    positions, path = np.arange(len(rows), dtype=np.int32), np.zeros(len(rows), np.int32)
    feasible_count = decode_lattice(
        transitions, positions, likelihoods, positions.copy(), np.zeros_like(likelihoods), path
    )
    if feasible_count < len(rows):
        raise ValueError(f"no path reaches position {feasible_count}")
    return path.tolist()
