"""Validates a model and its observations in a kernel, since NumPy would take longer than a short inference."""

from typing import Any

import numpy as np

from sims.arrays import F64Matrix, F64Vector, I32Vector
from sims.kernels import inline, kernel

#: How far from 1 a distribution's sum may be. Single precision passes.
SUM_TOLERANCE = 1e-6
ARGUMENT_NAMES = START, TRANSITION, EMISSION, OBSERVATIONS = "start", "transition", "emission", "observations"
FLOAT64 = np.dtype(float)


def parse_model(
    start: Any, transition: Any, emission: Any, observations: Any
) -> tuple[F64Vector, F64Matrix, F64Matrix, I32Vector]:
    """Return the arguments as arrays, with `emission` as [symbol][state], or raise ValueError."""
    start, transition = _parse_array(START, start, 1), _parse_array(TRANSITION, transition, 2)
    emission, observed = _parse_array(EMISSION, emission, 2), _parse_array(OBSERVATIONS, observations, 1)
    state_count, (emission_rows, symbol_count) = len(start), emission.shape
    symbols = np.empty(len(observed), np.int32)
    error_code = _find_first_error(start, transition, emission, observed, symbols)
    if error_code >= 0:
        index, argument = divmod(error_code, len(ARGUMENT_NAMES))
        if ARGUMENT_NAMES[argument] == OBSERVATIONS:
            value = np.asarray(observations)[index]
            raise ValueError(f"observations[{index}] must be a whole number from 0 to {symbol_count - 1}; got {value}")
        row = (start[None], transition, emission)[argument][index]
        if not row.min(initial=0) >= 0:
            raise ValueError(f"{ARGUMENT_NAMES[argument]} must hold probabilities; got {row.min()}")
        name = f"{ARGUMENT_NAMES[argument]}[{index}]" if argument else START
        raise ValueError(f"{name} must sum to 1; got {row.sum():.9g}")
    if transition.shape != (state_count, state_count):
        expected = f"{state_count} by {state_count}"
        raise ValueError(f"start has {state_count} states, so transition must be {expected}; got {transition.shape}")
    if emission_rows != state_count:
        raise ValueError(
            f"start has {state_count} states, so emission must have {state_count} rows; got {emission_rows}"
        )
    return start, transition, emission.T.copy(), symbols


def _parse_array(name: str, raw_value: Any, rank: int) -> Any:
    """Return a copy in float64."""
    try:
        array = np.asarray(raw_value)
        if array.dtype.kind not in "biufO":
            raise TypeError
        array = array.astype(FLOAT64, "C")
    except ValueError, TypeError, OverflowError:
        raise ValueError(_describe_expected(name, rank)) from None
    if array.ndim != rank:
        raise ValueError(f"{_describe_expected(name, rank)}; got the shape {array.shape}")
    return array


def _describe_expected(name: str, rank: int) -> str:
    return f"{name} must be a list of " + ("numbers" if rank == 1 else "equally long rows of numbers")


@kernel(boundscheck=False)
def _find_first_error(
    start: F64Vector, transition: F64Matrix, emission: F64Matrix, observed: F64Vector, symbols: I32Vector
) -> int:
    """Fill `symbols`. Return 4 × the index of the invalid row or step + the argument's index, or else -1."""
    if not _is_distribution(start):
        return 0
    for row in range(len(transition)):
        if not _is_distribution(transition[row]):
            return 4 * row + 1
    for row in range(len(emission)):
        if not _is_distribution(emission[row]):
            return 4 * row + 2
    symbol_count = float(emission.shape[1])
    for t in range(len(observed)):
        if not (0 <= observed[t] < symbol_count and observed[t] == np.floor(observed[t])):
            return 4 * t + 3
        symbols[t] = np.int32(observed[t])
    return -1


@inline(reorder=True)
def _is_distribution(row: F64Vector) -> bool:
    total = negative_sum = 0.0
    for j in range(len(row)):
        total, negative_sum = total + row[j], negative_sum + (abs(row[j]) - row[j])
    return abs(total - 1) <= SUM_TOLERANCE and negative_sum == 0
