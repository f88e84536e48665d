"""Minibatch training that can pause after any tile of samples, and resume with identical results."""

import math
import random

import numpy as np
from numpy.typing import ArrayLike

from sims.arrays import F32Cube, F32Matrix, F32Vector, F64Vector, I32Vector
from sims.kernels import inline, kernel
from sims.numerics.optimizers import STATE_ROWS, create_basic_rule, update_weights

from .backprop import TILE_SIZE, backward, compute_loss, forward, load_input
from .perceptron import Network, check_integer

#: The fields of `counters`: completed epochs and updates, samples so far in this epoch and in this batch, the sum of
#: this epoch's losses, the mean loss of the previous epoch, and the state of the shuffle's generator.
EPOCHS, UPDATES, EPOCH_SAMPLES, BATCH_SAMPLES, LOSS_SUM, LAST_LOSS, RNG_STATE = range(7)
#: A weight of this magnitude has diverged. Below it, four layers of 256 units cannot overflow float32.
MAX_WEIGHT = 1e5


@inline
def _shuffle_next(order: I32Vector, index: int, counters: F64Vector) -> None:
    """Swap a random later sample into `index`: one step of a Fisher-Yates shuffle."""
    counters[RNG_STATE] = rng_state = (int(counters[RNG_STATE]) * 1664525 + 1013904223) & 0xFFFFFFFF
    other = index + (rng_state * (len(order) - index) >> 32)
    order[index], order[other] = order[other], order[index]


@kernel(boundscheck=False)
def _train_samples(
    layout: I32Vector,
    weights: F32Vector,
    tape: F32Cube,
    gradient: F32Vector,
    rule: F64Vector,
    optimizer_state: F32Matrix,
    x: F32Matrix,
    y: F32Matrix,
    order: I32Vector,
    counters: F64Vector,
    batch_size: int,
    sample_budget: int,
    max_epochs: float,
) -> None:
    """Train on about `sample_budget` samples. An epoch uses each sample once, and its last batch may be short."""
    while sample_budget > 0 and counters[EPOCHS] < max_epochs:
        epoch_samples, batch_samples = int(counters[EPOCH_SAMPLES]), int(counters[BATCH_SAMPLES])
        count = max(1, min(TILE_SIZE, batch_size - batch_samples, len(x) - epoch_samples))
        for row in range(count):
            _shuffle_next(order, epoch_samples + row, counters)
            load_input(layout, tape, row, x, order[epoch_samples + row])
        forward(layout, weights, tape, count, 1)
        for row in range(count):
            counters[LOSS_SUM] += compute_loss(layout, tape, row, y, order[epoch_samples + row])
        backward(layout, weights, tape, count, gradient)
        epoch_samples, batch_samples, sample_budget = (
            epoch_samples + count,
            batch_samples + count,
            sample_budget - count,
        )

        if batch_samples >= batch_size or epoch_samples == len(x):
            scale = np.float32(1 / batch_samples)
            for i in range(len(gradient)):
                gradient[i] *= scale
            counters[UPDATES] += 1
            update_weights(rule, int(counters[UPDATES]), weights, gradient, optimizer_state)
            gradient[:], batch_samples = 0, 0
        if epoch_samples == len(x):
            counters[EPOCHS] += 1
            counters[LAST_LOSS], counters[LOSS_SUM], epoch_samples = counters[LOSS_SUM] / epoch_samples, 0, 0
        counters[EPOCH_SAMPLES], counters[BATCH_SAMPLES] = epoch_samples, batch_samples


class Trainer:
    """Trains a network in place. The data, `rate`, `momentum` and `batch_size` may all change between calls."""

    def __init__(
        self,
        network: Network,
        optimizer: str = "adam",
        rate: float = 0.01,
        momentum: float = 0.9,
        batch_size: int = 32,
        seed: int = 0,
    ) -> None:
        create_basic_rule(optimizer, rate, momentum)
        self.network, self.optimizer = network, optimizer
        self.rate, self.momentum, self.batch_size = rate, momentum, check_integer("batch_size", batch_size, 1)
        #: If set, the weights are as they were before the call of `train` that diverged, and training has stopped.
        self.has_diverged = False
        #: The indices of the samples, in the order of the latest epoch.
        self.order = np.zeros(0, np.int32)
        self._x, self._y = network.validate_data([], [])
        self._tape = network.create_tape()
        self._gradient = np.zeros_like(network.weights)
        self._optimizer_state = np.zeros((STATE_ROWS, len(network.weights)), np.float32)
        self._counters = np.zeros(RNG_STATE + 1)
        self._counters[[LAST_LOSS, RNG_STATE]] = math.nan, random.Random(seed).getrandbits(32)

    def set_data(self, x: ArrayLike, y: ArrayLike) -> None:
        """Replace the training data. If the number of samples changes, the current epoch restarts."""
        self._x, self._y = self.network.validate_data(x, y)
        if len(self._x) != len(self.order):
            self.order = np.arange(len(self._x), dtype=np.int32)
            self._counters[[EPOCH_SAMPLES, LOSS_SUM, LAST_LOSS]] = 0, 0, math.nan

    def train(self, work: float, max_epochs: float | None = None) -> None:
        """Train until `epoch_count` reaches `max_epochs`, or for about `work` nanoseconds of a browser's time.

        The time is estimated from the network's size, not measured, so a run is the same on every machine.
        """
        rule = create_basic_rule(self.optimizer, self.rate, self.momentum)
        batch_size = check_integer("batch_size", self.batch_size, 1)
        if self.has_diverged or not len(self.order):
            return
        network, batch_size = self.network, min(batch_size, len(self.order))
        # A sample costs a forward pass, a backward pass, and its fraction of one optimizer step.
        sample_cost_ns = 2.5 * network.forward_cost_ns + (200 + 1.5 * len(network.weights)) / batch_size
        checkpoint = network.weights.copy(), self._counters.copy()
        _train_samples(
            network.layout, network.weights, self._tape, self._gradient, rule, self._optimizer_state, self._x, self._y,
            self.order, self._counters, batch_size, math.ceil(work / sample_cost_ns),
            math.inf if max_epochs is None else max_epochs,
        )  # fmt: skip
        if not np.abs(network.weights).max() < MAX_WEIGHT:
            network.weights[:], self._counters = checkpoint
            self.has_diverged = True

    @property
    def epoch_count(self) -> int:
        """The number of completed passes through the data."""
        return int(self._counters[EPOCHS])

    @epoch_count.setter
    def epoch_count(self, count: int) -> None:
        self._counters[EPOCHS] = count

    @property
    def fractional_epochs(self) -> float:
        """`epoch_count`, plus the completed fraction of the current epoch."""
        return self.epoch_count + float(self._counters[EPOCH_SAMPLES]) / max(1, len(self.order))

    @property
    def update_count(self) -> int:
        """The number of optimizer steps."""
        return int(self._counters[UPDATES])

    @property
    def loss(self) -> float:
        """The mean loss of the last complete epoch, or so far in the first. NaN before any training."""
        last_loss, loss_sum, epoch_samples = map(float, self._counters[[LAST_LOSS, LOSS_SUM, EPOCH_SAMPLES]])
        return loss_sum / epoch_samples if math.isnan(last_loss) and epoch_samples else last_loss
