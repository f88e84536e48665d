"""The network's initial weights, and the schedule of its learning rate."""

import numpy as np

from sims.network import Network

from .settings import CurveSettings


def create_network(settings: CurveSettings, x: np.ndarray, y: np.ndarray) -> Network:
    """Return the untrained network.

    `x` and `y` are the training points, shuffled, and scaled to about -1 to 1.
    `network.get_layers(network.weights)` lists a writable (weights, biases) for
    each layer, with the output last. Those weights have a row for each of the
    layer's inputs and a column for each of its units.
    """
    network = Network(settings.units, settings.layers, settings.activation, seed=settings.seed)
    return network


def compute_learning_rate(settings: CurveSettings, update_count: int) -> float:
    """Return the rate, `update_count` updates after the latest change."""
    return float(settings.rate / (1 + settings.ease * update_count / 2000))
