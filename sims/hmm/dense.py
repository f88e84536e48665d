"""The forward, backward and Viterbi passes over dense matrices, in double precision."""

import math
from typing import Any

from sims.arrays import F64Cube, F64Matrix, F64Vector, I32Vector
from sims.kernels import inline, kernel

from .trellis import LOG, MAX, SUM, backtrack, backward, forward

#: A product of probabilities that stays above this is safe from underflow, and its inverse from overflow.
MIN_SAFE_PROBABILITY = 1e-280
UNDERFLOW = -1


@kernel(boundscheck=False)
def run_forward_backward(
    start: F64Vector,
    transitions: F64Cube,
    likelihoods: F64Matrix,
    symbols: I32Vector,
    smooth: bool,
    rows: F64Matrix,
    scratch: F64Matrix,
) -> int:
    """Filter, and smooth if `smooth`. Return the number of feasible steps, or UNDERFLOW if a state may have
    underflowed.
    """
    model = (transitions, None, likelihoods, symbols, 0, 0.0)
    _set_initial_row(start, rows)
    feasible_count = _forward_unrolled(SUM, model, rows)
    min_transition, has_zeros = _find_min_nonzero(transitions[0])
    min_step = min_transition * _find_min_nonzero(likelihoods)[0]
    # If no transition is zero, `min_step` bounds every posterior from below, and the rows need not be searched.
    min_posterior = min(
        _find_min_nonzero(start[None])[0], _find_min_nonzero(rows[:feasible_count])[0] if has_zeros else min_step
    )
    if not min_posterior * min_step > MIN_SAFE_PROBABILITY:
        return UNDERFLOW
    if smooth and feasible_count == len(rows):
        _transpose_in_place(transitions[0])
        _backward_unrolled(model, rows, scratch[0], scratch[1])
    return feasible_count


@kernel(boundscheck=False)
def run_log_forward_backward(
    start: F64Vector,
    transitions: F64Cube,
    likelihoods: F64Matrix,
    symbols: I32Vector,
    smooth: bool,
    rows: F64Matrix,
    scratch: F64Matrix,
) -> int:
    model = (transitions, None, likelihoods, symbols, 0, 0.0)
    _set_initial_row(start, rows)
    feasible_count = forward(LOG, len(start), model, rows, 0)
    if smooth and feasible_count == len(rows):
        _transpose_in_place(transitions[0])
        backward(LOG, len(start), model, rows, scratch[0], scratch[1])
    return feasible_count


@kernel(boundscheck=False)
def decode_chain(
    start: F64Vector,
    transitions: F64Cube,
    likelihoods: F64Matrix,
    symbols: I32Vector,
    scores: F64Matrix,
    path: I32Vector,
) -> int:
    """Fill `path` by Viterbi decoding of log probabilities. Return the number of feasible steps."""
    model = (transitions, None, likelihoods, symbols, 0, -math.inf)
    _set_initial_row(start, scores)
    return _backtrack_if_feasible(_forward_unrolled(MAX, model, scores), model, scores, path)


@kernel(boundscheck=False)
def decode_lattice(
    transitions: F64Cube,
    actions: I32Vector,
    likelihoods: F64Matrix,
    symbols: I32Vector,
    scores: F64Matrix,
    path: I32Vector,
) -> int:
    """`decode_chain` with `transitions[actions[t]]` at step t. Row 0 of `scores` holds the initial scores."""
    model = (transitions, actions, likelihoods, symbols, 0, -math.inf)
    return _backtrack_if_feasible(forward(MAX, scores.shape[1], model, scores, 0), model, scores, path)


@kernel(boundscheck=False)
def take_logarithms(start: F64Vector, transitions: F64Matrix, likelihoods: F64Matrix) -> None:
    _take_log_in_place(start[None])
    _take_log_in_place(transitions)
    _take_log_in_place(likelihoods)


@inline
def _take_log_in_place(table: F64Matrix) -> None:
    for i in range(len(table)):
        for j in range(table.shape[1]):
            table[i, j] = math.log(table[i, j]) if table[i, j] else -math.inf


@inline
def _forward_unrolled(semiring: int, model: Any, rows: Any) -> int:
    """With few states, loop overhead dominates. A constant `state_count` lets the compiler unroll the loops."""
    state_count = rows.shape[1]
    if state_count == 2:
        return forward(semiring, 2, model, rows, 0)
    if state_count == 3:
        return forward(semiring, 3, model, rows, 0)
    if state_count == 4:
        return forward(semiring, 4, model, rows, 0)
    return forward(semiring, state_count, model, rows, 0)


@inline
def _backward_unrolled(model: Any, rows: Any, beta: Any, weighted_beta: Any) -> None:
    if len(beta) == 2:
        backward(SUM, 2, model, rows, beta, weighted_beta)
    elif len(beta) == 3:
        backward(SUM, 3, model, rows, beta, weighted_beta)
    elif len(beta) == 4:
        backward(SUM, 4, model, rows, beta, weighted_beta)
    else:
        backward(SUM, len(beta), model, rows, beta, weighted_beta)


@inline
def _backtrack_if_feasible(feasible_count: int, model: Any, scores: Any, path: Any) -> int:
    if 0 < feasible_count == len(path):
        backtrack(model, scores, path)
    return feasible_count


@inline
def _set_initial_row(start: F64Vector, rows: F64Matrix) -> None:
    for j in range(len(start) if len(rows) else 0):
        rows[0, j] = start[j]


@inline
def _transpose_in_place(table: F64Matrix) -> None:
    for i in range(len(table)):
        for j in range(i):
            table[i, j], table[j, i] = table[j, i], table[i, j]


@inline
def _find_min_nonzero(probabilities: F64Matrix) -> tuple[float, bool]:
    """Return the smallest nonzero probability, and whether any is zero."""
    minimum, has_zeros = 1.0, False
    for i in range(len(probabilities)):
        for j in range(probabilities.shape[1]):
            probability = probabilities[i, j]
            if probability == 0:
                has_zeros = True
            elif probability < minimum:
                minimum = probability
    return minimum, has_zeros
