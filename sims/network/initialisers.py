"""Weight initialisation."""

import math

import numpy as np

from sims.arrays import F64Matrix, F64Vector
from sims.chance import uniform

#: The weight scale at which a layer's outputs have the variance of its inputs.
GAIN = {"relu": math.sqrt(2), "sigmoid": 4.0, "tanh": 1.0}


def _sample_signed_uniform(seed: int, row_count: int, column_count: int) -> F64Matrix:
    """Return nonzero samples between -1 and 1."""
    return 2 * uniform(seed, row_count, column_count) - 1


def initialise_first_layer(seed: int, activation: str, inputs: int, units: int) -> tuple[F64Matrix, F64Vector]:
    """Spread the units' nonlinear regions over the input range, -1 to 1. After Nguyen and Widrow (1990).

    With small weights and zero biases, all units are centered on the origin, and high frequencies are learnt slowly.
    """
    draws = _sample_signed_uniform(seed, inputs + 1, units)
    directions, jitter = draws[:-1], draws[-1]
    directions /= np.sqrt((directions**2).sum(axis=0))
    centers = (2 * np.arange(units) + 1 + jitter / 2) / units - 1
    # Most units face away from the origin, where they overlap least and decorrelate soonest. Near the origin, alternate
    # units face inwards, or ReLUs would leave a region with zero gradient.
    faces_inwards = (np.abs(centers) < 0.3) & (np.arange(units) % 2 == 0)
    signs = np.where((centers < 0) != faces_inwards, -1, 1)
    slopes = _get_weight_norm(activation, inputs, units) * signs
    return slopes * directions * np.sign(directions[0]), -slopes * centers


def _get_weight_norm(activation: str, inputs: int, units: int) -> float:
    """Return the norm of a first-layer unit's weights."""
    if activation == "relu":
        # An update moves a steep unit's breakpoint less, but too many steep units make SGD unstable.
        return 8 * math.sqrt(32 / max(units, 32)) / inputs
    # A saturating unit rises over about the distance to its neighbour. A sigmoid is a tanh of half the slope.
    return max(1.0, min(units, 64) ** (1 / inputs) / 2) * (2 if activation == "sigmoid" else 1)


def initialise_hidden_layer(seed: int, activation: str, units: int) -> tuple[F64Matrix, F64Vector]:
    """Preserve the variance of the activations (Glorot and Bengio 2010; He and others 2015)."""
    weights = GAIN[activation] * math.sqrt(3 / units) * _sample_signed_uniform(seed, units, units)
    if activation == "relu" and units < 4:
        # In so narrow a layer all ReLUs would often be inactive on every input, and could never learn.
        weights = np.abs(weights)
    # A sigmoid's outputs have a mean of 0.5, which the biases cancel.
    return weights, -weights.sum(axis=0) * (0.5 if activation == "sigmoid" else 0.0)


def initialise_output_layer(seed: int, fan_in: int, outputs: int) -> F64Matrix:
    """The weights are small, so that the initial fit is nearly constant."""
    return 0.1 * math.sqrt(3 / fan_in) * _sample_signed_uniform(seed, fan_in, outputs)
