"""Viterbi and greedy decoding of many sequences under one model, from log scores."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from sims.arrays import F64Matrix, F64Vector, I32Vector
from sims.kernels import inline, kernel
from sims.lanes import lanes, load, store

from .trellis import backtrack

I64Vector = np.ndarray[tuple[int], np.dtype[np.int64]]
#: The states whose running maxima stay in SIMD registers together, as three pairs.
BLOCK_SIZE = 6


def decode_sequences(
    start: ArrayLike, transition: ArrayLike, scores: ArrayLike, lengths: ArrayLike, greedy: bool = False
) -> I32Vector:
    """Return the states of each sequence's best path, concatenated.

    `start[state]`, `transition[from][to]` and `scores[t][state]` are finite log scores. The rows of `scores` are
    consecutive sequences of `lengths`. If `greedy`, each state is instead the best given only the choice before it.
    """
    initial, transitions, likelihoods = _parse_scores(start, transition, scores)
    raw_sizes = np.asarray(lengths)
    if raw_sizes.ndim != 1 or (raw_sizes.size and raw_sizes.dtype.kind not in "iu"):
        raise ValueError("lengths must be a list of positive integers")
    sizes, path = raw_sizes.astype(np.int64), np.empty(len(likelihoods), np.int32)
    if not _is_partition(sizes, len(path)):
        raise ValueError(f"lengths must be positive integers that sum to the {len(path)} rows of scores")
    (_decode_greedily if greedy else _decode_viterbi)(initial, transitions, likelihoods, sizes, path)
    return path


def fill_trellis(start: ArrayLike, transition: ArrayLike, scores: ArrayLike) -> tuple[F64Matrix, np.ndarray]:
    """Return Viterbi's tables for one sequence, both [t][state]: the best path's log score, and its previous state.

    These are the log of delta, and psi, in Rabiner (1989, eq. 32 and 33). Row 0 of the back-pointers is -1.
    """
    initial, transitions, likelihoods = _parse_scores(start, transition, scores)
    lengths, path = np.array([len(likelihoods)], np.int64), np.empty(len(likelihoods), np.int32)
    rows = _decode_viterbi(initial, transitions, likelihoods, lengths, path)[:, : len(initial)]
    back_pointers = np.full(rows.shape, -1, np.int32)
    back_pointers[1:] = (rows[:-1, :, None] + transitions).argmax(axis=1)
    return rows, back_pointers


def _parse_scores(start: Any, transition: Any, scores: Any) -> tuple[F64Vector, F64Matrix, F64Matrix]:
    arrays = [np.asarray(array, np.float64, "C") for array in (start, transition, scores)]
    # A kernel's signature has writeable arrays.
    initial, transitions, likelihoods = (array if array.flags.writeable else array.copy() for array in arrays)
    state_count = initial.size
    if initial.ndim != 1 or not state_count:
        raise ValueError(f"start must be a list of one or more scores; got the shape {initial.shape}")
    if transitions.shape != (state_count, state_count):
        raise ValueError(f"transition must be {state_count} by {state_count}; got the shape {transitions.shape}")
    if likelihoods.shape[1:] != (state_count,):
        raise ValueError(f"scores must have {state_count} columns; got the shape {likelihoods.shape}")
    for name, array in ("start", initial), ("transition", transitions), ("scores", likelihoods):
        if not math.isfinite(_sum_values(array.reshape(-1))):
            raise ValueError(f"{name} must hold finite log scores")
    return initial, transitions, likelihoods


@kernel(boundscheck=False, reorder=True)
def _sum_values(values: F64Vector) -> float:
    """The sum is finite only if all of `values` are. `np.isfinite` does not vectorise in the browser."""
    total = 0.0
    for index in range(len(values)):
        total += values[index]
    return total


@kernel(boundscheck=False)
def _is_partition(lengths: I64Vector, total: int) -> bool:
    for length in lengths:
        if not 0 < length <= total:
            return False
        total -= int(length)
    return total == 0


@kernel(boundscheck=False)
def _decode_viterbi(
    start: F64Vector, transitions: F64Matrix, likelihoods: F64Matrix, lengths: I64Vector, path: I32Vector
) -> F64Matrix:
    """Fill `path`, and return the trellis of the last sequence. Impossible states pad it to whole blocks."""
    state_count, max_length = len(start), 0
    for length in lengths:
        max_length = max(max_length, int(length))
    padded_count = -(-state_count // BLOCK_SIZE) * BLOCK_SIZE
    rows, tables = np.empty((max_length, padded_count)), np.empty((1, padded_count, padded_count))
    if not max_length:
        return rows
    for i in range(padded_count):
        for j in range(padded_count):
            tables[0, i, j] = transitions[i, j] if max(i, j) < state_count else -math.inf
    offset = 0
    for length in lengths:
        for j in range(padded_count):
            rows[0, j] = start[j] + likelihoods[offset, j] if j < state_count else -math.inf
        for t in range(1, length):
            row, likelihood = rows[t], likelihoods[offset + t]
            _propagate_blocks(rows[t - 1, :state_count], tables[0], row)
            for j in range(state_count):
                row[j] += likelihood[j]
        # `backtrack` expects the last row to have a maximum of 0.
        last_row, maximum = rows[length - 1], -math.inf
        for j in range(state_count):
            maximum = max(maximum, last_row[j])
        for j in range(state_count):
            last_row[j] -= maximum
        backtrack((tables, None, None, None, 0, -math.inf), rows, path[offset : offset + length])
        for j in range(state_count):
            last_row[j] += maximum
        offset += int(length)
    return rows


@inline
def _propagate_blocks(previous: F64Vector, table: F64Matrix, output: F64Vector) -> None:
    """Set `output[j]` to the maximum over i of `previous[i] + table[i, j]`."""
    for j in range(0, len(output), BLOCK_SIZE):
        a = b = c = lanes(-math.inf, -math.inf)
        for i in range(len(previous)):
            score, weights = lanes(previous[i], previous[i]), table[i]
            a = max(a, score + load(weights, np.uint64(j)))
            b = max(b, score + load(weights, np.uint64(j + 2)))
            c = max(c, score + load(weights, np.uint64(j + 4)))
        store(output, j, a)
        store(output, j + 2, b)
        store(output, j + 4, c)


@kernel(boundscheck=False)
def _decode_greedily(
    start: F64Vector, transitions: F64Matrix, likelihoods: F64Matrix, lengths: I64Vector, path: I32Vector
) -> None:
    offset = 0
    for length in lengths:
        for t in range(offset, offset + length):
            context = start if t == offset else transitions[path[t - 1]]
            best_state, best_score = 0, -math.inf
            for state in range(len(start)):
                score = context[state] + likelihoods[t, state]
                if score > best_score:
                    best_state, best_score = state, score
            path[t] = best_state
        offset += int(length)
