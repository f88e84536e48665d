"""The passes over a grid, in single precision. The jump probability keeps every state from underflowing."""

import math
from typing import Any, NamedTuple

import numpy as np

from sims.arrays import F32Cube, F32Matrix, F32Vector, I32Vector
from sims.kernels import kernel

from .trellis import MAX, SUM, backtrack, backward, forward, get_direction_offset, to_log_space


class GridModel(NamedTuple):
    """The leading arguments of `run_inference`.

    Transitions are [action][direction][state], by destination in `incoming` and by source in `outgoing`. Likelihoods
    are [symbol][state].
    """

    incoming: F32Cube
    outgoing: F32Cube
    likelihoods: F32Matrix
    log_incoming: F32Cube
    log_likelihoods: F32Matrix
    width: int
    #: The probability of a transition from any state to any other.
    jump_probability: float

    @classmethod
    def from_outgoing(cls, outgoing: Any, likelihoods: Any, width: int, jump_probability: float) -> GridModel:
        shifted = [
            np.roll(outgoing[:, direction], get_direction_offset(direction, width), axis=1)
            for direction in range(outgoing.shape[1])
        ]
        incoming = np.stack(shifted, axis=1)
        # A step to a neighbour might also have been a jump.
        tables = incoming, outgoing, likelihoods, np.log(incoming + jump_probability), to_log_space(likelihoods)
        incoming, outgoing, likelihoods, log_incoming, log_likelihoods = (
            np.ascontiguousarray(table, np.float32) for table in tables
        )
        return cls(incoming, outgoing, likelihoods, log_incoming, log_likelihoods, width, jump_probability)


@kernel(boundscheck=False)
def run_inference(
    incoming: F32Cube,
    outgoing: F32Cube,
    likelihoods: F32Matrix,
    log_incoming: F32Cube,
    log_likelihoods: F32Matrix,
    width: int,
    jump_probability: float,
    actions: I32Vector,
    symbols: I32Vector,
    valid_count: int,
    filtered: F32Matrix,
    scores: F32Matrix,
    smoothed: F32Matrix,
    path: I32Vector,
    beta: F32Vector,
    weighted_beta: F32Vector,
) -> None:
    """Filter and score from step `valid_count` on, then smooth and decode the last `len(path)` steps."""
    state_count, width, end, log_jump = len(beta), max(width, 1), len(symbols), math.log(jump_probability)
    if not valid_count:
        filtered[0, :], scores[0, :] = 1, 0
    model = incoming, actions, likelihoods, symbols, width, jump_probability
    forward(SUM, state_count, model, filtered[:end], valid_count)
    log_model = log_incoming, actions, log_likelihoods, symbols, width, log_jump
    forward(MAX, state_count, log_model, scores[:end], valid_count)
    begin = end - len(path)
    for t in range(len(path)):
        row, source = smoothed[t], filtered[begin + t]
        for j in range(state_count):
            row[j] = source[j]
    reverse_model = outgoing, actions[begin:], likelihoods, symbols[begin:], width, jump_probability
    backward(SUM, state_count, reverse_model, smoothed, beta, weighted_beta)
    backtrack((log_incoming, actions[begin:], None, None, width, log_jump), scores[begin:end], path)
