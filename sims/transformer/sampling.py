"""Autoregressive sampling with a temperature."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from sims.arrays import F64Matrix, F64Vector
from sims.kernels import kernel

from .network import Example, Transformer


def apply_temperature(logits: np.ndarray, temperature: float) -> F64Matrix:
    """Return softmax(logits / temperature) for each row. At 0, the largest logit has all of the probability."""
    if not 0 <= temperature < math.inf:
        raise ValueError(f"temperature must be finite and at least 0; got {temperature}")
    probabilities = np.array(logits, np.float64, order="C", ndmin=2)
    if probabilities.ndim != 2 or not probabilities.size:
        raise ValueError(f"logits must be a non-empty matrix; got shape {probabilities.shape}")
    _normalise_rows(probabilities, max(float(temperature), 1e-30))
    return probabilities


@kernel
def _normalise_rows(values: F64Matrix, temperature: float) -> None:
    for row in values:
        maximum, total = row[0], 0.0
        for value in row:
            maximum = max(maximum, value)
        for index in range(len(row)):
            row[index] = math.exp((row[index] - maximum) / temperature)
            total += row[index]
        for index in range(len(row)):
            row[index] /= total


@kernel
def _invert_distribution(probabilities: F64Vector, draw: float) -> int:
    """Return the first token at which the cumulative probability exceeds `draw`."""
    for token in range(len(probabilities)):
        draw -= probabilities[token]
        if draw < 0:
            return token
    return len(probabilities) - 1


def generate_tokens(
    model: Transformer,
    prompt: Sequence[int],
    draws: Sequence[float],
    temperature: float = 1.0,
    stop_token: int | None = None,
    create_example: Callable[[list[int]], Example] | None = None,
    draft: Sequence[int] = (),
) -> list[int]:
    """Return one new token for each of `draws`, which are uniform in [0, 1), or fewer if `stop_token` comes.

    `create_example` assigns positions. By default they count from 0, over the last `context` tokens.
    A `draft` of the result never changes it, but a causal model verifies all of a correct draft in one forward pass.
    """
    if not len(prompt):
        raise ValueError("prompt must have at least 1 token")
    context, tokens = model.architecture.context, list(prompt)
    end = len(prompt) + len(draws)
    while len(tokens) < end:
        guesses = list(draft[len(tokens) - len(prompt) :]) if model.architecture.is_causal else []
        guesses = guesses[: max(0, min(context, end - 1) - len(tokens))]
        window = (tokens + guesses)[-context:]
        logits = model.forward([create_example(window) if create_example else Example(window, range(len(window)))])
        rows = apply_temperature(logits[-1 - len(guesses) :], temperature)
        for index, guess in enumerate([*guesses, None]):
            tokens.append(_invert_distribution(rows[index], draws[len(tokens) - len(prompt)]))
            if tokens[-1] == stop_token:
                return tokens[len(prompt) :]
            if tokens[-1] != guess:
                break
    return tokens[len(prompt) :]
