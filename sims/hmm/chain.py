"""Filtering, smoothing and decoding for any hidden Markov model with discrete observations.

Each function takes `start[state]`, the distribution of the state that emits the first observation,
`transition[from][to]`, `emission[state][symbol]`, and `observations`, which are symbols counted from 0.
"""

import numpy as np
from numpy.typing import ArrayLike

from sims.arrays import F64Matrix, F64Vector, I32Vector

from . import dense
from .validation import parse_model


def filtered(start: ArrayLike, transition: ArrayLike, emission: ArrayLike, observations: ArrayLike) -> F64Matrix:
    """Return `[t][state]`: the probability of each state, given the observations up to and including t."""
    return _compute_posteriors(*parse_model(start, transition, emission, observations), False)


def smoothed(start: ArrayLike, transition: ArrayLike, emission: ArrayLike, observations: ArrayLike) -> F64Matrix:
    """Return `[t][state]`: the probability of each state, given all the observations."""
    return _compute_posteriors(*parse_model(start, transition, emission, observations), True)


def viterbi(start: ArrayLike, transition: ArrayLike, emission: ArrayLike, observations: ArrayLike) -> list[int]:
    """Return the most likely sequence of states."""
    initial, transitions, likelihoods, symbols = parse_model(start, transition, emission, observations)
    scores, path = np.empty((len(symbols), len(initial))), np.empty(len(symbols), np.int32)
    dense.take_logarithms(initial, transitions, likelihoods)
    _check_feasible(dense.decode_chain(initial, transitions[None], likelihoods, symbols, scores, path), symbols)
    return path.tolist()


def _compute_posteriors(
    start: F64Vector, transitions: F64Matrix, likelihoods: F64Matrix, symbols: I32Vector, smooth: bool
) -> F64Matrix:
    """Scaling keeps each row's sum in range, but a single state can still underflow and become likely later.

    If that may have happened, the passes are repeated in log space, which is slower.
    """
    rows, scratch = np.empty((len(symbols), len(start))), np.empty((2, len(start)))
    feasible_count = dense.run_forward_backward(start, transitions[None], likelihoods, symbols, smooth, rows, scratch)
    if feasible_count != dense.UNDERFLOW:
        _check_feasible(feasible_count, symbols)
        return rows
    dense.take_logarithms(start, transitions, likelihoods)
    _check_feasible(
        dense.run_log_forward_backward(start, transitions[None], likelihoods, symbols, smooth, rows, scratch), symbols
    )
    with np.errstate(under="ignore"):
        return np.exp(rows, out=rows)


def _check_feasible(feasible_count: int, symbols: I32Vector) -> None:
    if feasible_count < len(symbols):
        raise ValueError(
            f"observations[{feasible_count}] is impossible: no reachable state emits {symbols[feasible_count]}"
        )
