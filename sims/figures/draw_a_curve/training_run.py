"""Trains one network, records its loss curve, and detects convergence and divergence."""

import math
from typing import NamedTuple

import numpy as np

from sims.arrays import F64Vector
from sims.network import Trainer

from .dataset import Dataset
from .hyperparameters import compute_learning_rate, create_network
from .settings import CurveSettings

#: The approximate time allowed for one step's training, for an estimate of the loss, and for an exact loss.
STEP_BUDGET_NS, ESTIMATE_BUDGET_NS, EXACT_BUDGET_NS = 3_000_000, 1_000_000, 500_000_000
MIN_LOSS_SAMPLE_SIZE = 64
#: The loss curve gains a row each time that the epochs have grown by this factor.
LOSS_CURVE_EPOCH_RATIO = 1.02
#: A run has converged when its loss has not fallen below IMPROVEMENT_RATIO times its best for this many steps.
IMPROVEMENT_RATIO, MAX_STEPS_WITHOUT_IMPROVEMENT = 0.98, 900
#: Losses as multiples of max(1, mean y²), in the network's units. A run has diverged once its loss is above
#: DIVERGED_LOSS, or has been above HIGH_LOSS for MAX_HIGH_LOSS_STEPS. A shorter spike often recovers.
DIVERGED_LOSS, HIGH_LOSS, MAX_HIGH_LOSS_STEPS = 1e12, 100, 60


class Losses(NamedTuple):
    """Mean squared errors in data units. The loss of an empty set is NaN."""

    training: float
    validation: float
    is_exact: bool


class TrainingRun:
    """A network and its optimizer, from their initialisation. The dataset may change during the run."""

    def __init__(self, settings: CurveSettings, dataset: Dataset) -> None:
        self.settings = settings
        #: The network's input is x divided by this, since its units are initialised to cover [-1, 1].
        self.input_scale = float(np.abs(dataset.x).max(initial=1))
        indices = dataset.train_indices
        self.network = create_network(settings, dataset.x[indices] / self.input_scale, dataset.y[indices])
        self.trainer = Trainer(self.network, settings.optimizer, seed=settings.seed)
        self.step_count = 0
        self._high_loss_steps = 0
        self._has_loss_diverged = False
        #: Rows of epochs, training loss and validation loss.
        self.loss_curve: list[tuple[float, float, float]] = []
        self.set_dataset(dataset)

    def set_dataset(self, dataset: Dataset) -> None:
        """Continue on `dataset` from the current weights (a warm start)."""
        self.dataset = dataset
        self.trainer.set_data(dataset.x[dataset.train_indices] / self.input_scale, dataset.y[dataset.train_indices])
        self._losses: Losses | None = None
        self._loss_scale = max(1.0, float(np.square(dataset.y).sum()) / max(1, len(dataset.y)))
        self.apply_settings()

    def apply_settings(self) -> None:
        """Apply the settings that may change during a run, and restart the decay and the test for convergence."""
        trainer, settings = self.trainer, self.settings
        trainer.momentum, trainer.batch_size = settings.momentum, settings.batch_size
        self.best_loss, self.best_step, self.decay_start = math.inf, self.step_count, trainer.update_count

    def step(self) -> None:
        """Train for some epochs. The first steps are short, since the fit changes fastest in them."""
        trainer, settings = self.trainer, self.settings
        epochs = min(1 + self.step_count // 2, settings.pace)
        trainer.rate = compute_learning_rate(settings, trainer.update_count - self.decay_start)
        trainer.train(STEP_BUDGET_NS, min(trainer.epoch_count + epochs, settings.max_epochs or math.inf))
        self.step_count += 1
        self._losses = None
        if trainer.loss < IMPROVEMENT_RATIO * self.best_loss:
            self.best_loss, self.best_step = trainer.loss, self.step_count
        self._update_divergence()
        if trainer.fractional_epochs > (LOSS_CURVE_EPOCH_RATIO * self.loss_curve[-1][0] if self.loss_curve else 0):
            self.loss_curve.append((trainer.fractional_epochs, *self.compute_losses()[:2]))

    def _update_divergence(self) -> None:
        """Detect a loss that has exploded while the weights stay finite, as it does under the adaptive optimizers."""
        is_last_step = self.halt_reason is not None
        # The trainer's running mean is free but lags behind the weights, so it only decides whether to measure.
        loss = self.trainer.loss / self._loss_scale
        if is_last_step or loss > HIGH_LOSS:
            loss = self.compute_losses().training / self.loss_unit / self._loss_scale
        self._high_loss_steps = self._high_loss_steps + 1 if loss > HIGH_LOSS else 0
        max_steps = 1 if is_last_step else MAX_HIGH_LOSS_STEPS
        self._has_loss_diverged = loss > DIVERGED_LOSS or self._high_loss_steps >= max_steps

    @property
    def halt_reason(self) -> str | None:
        """The value for `Simulation.halted`."""
        if not len(self.dataset.train_indices):
            return "waiting"
        if self.trainer.has_diverged or self._has_loss_diverged:
            return "diverged"
        if self.settings.max_epochs:
            return "finished" if self.trainer.epoch_count >= self.settings.max_epochs else None
        has_plateaued = self.step_count > self.best_step + MAX_STEPS_WITHOUT_IMPROVEMENT
        return "converged" if has_plateaued and self.trainer.epoch_count else None

    @property
    def loss_unit(self) -> float:
        """The factor from a loss in scaled units to one in data units."""
        return self.dataset.drawing.scaling.y.half_range**2

    def reset_epoch_count(self) -> None:
        """Clear the epoch count and the loss curve, and keep the weights."""
        self.trainer.epoch_count, self.loss_curve = 0, []

    def predict(self, x: F64Vector) -> F64Vector:
        """Return the network's output at each `x`. Both are scaled."""
        return self.network.predict(x / self.input_scale).astype(np.float64)

    def compute_losses(self, prefer_exact: bool = False) -> Losses:
        """Return the losses. They are estimated from a sample if all points would exceed the time budget."""
        if self._losses is None or (prefer_exact and not self._losses.is_exact):
            dataset, budget_ns = self.dataset, EXACT_BUDGET_NS if prefer_exact else ESTIMATE_BUDGET_NS
            sample_size = max(MIN_LOSS_SAMPLE_SIZE, int(budget_ns / self.network.forward_cost_ns))
            splits = dataset.train_indices, dataset.validation_indices
            training, validation = (
                self.network.compute_loss(dataset.x[indices] / self.input_scale, dataset.y[indices]) * self.loss_unit
                for indices in (split[:sample_size] for split in splits)
            )
            self._losses = Losses(training, validation, max(map(len, splits)) <= sample_size)
        return self._losses
