"""AdamW with gradient clipping (Loshchilov and Hutter 2019; Pascanu, Mikolov and Bengio 2013)."""

import math
from collections.abc import Sequence

import numpy as np

from sims.arrays import F32Matrix, F32Vector, F64Vector
from sims.kernels import kernel
from sims.numerics.optimizers import LR, STATE_ROWS, create_rule, update_weights

from .attention import dot
from .network import Example, Transformer

Checkpoint = tuple[int, F32Matrix]
BETAS, WEIGHT_DECAY, MAX_GRADIENT_NORM = (0.9, 0.99), 0.05, 1.0
#: The weight of the latest update in the moving average, which therefore spans about 50 updates.
AVERAGING_RATE = np.float32(0.02)


@kernel(boundscheck=False)
def clip_and_update(rule: F64Vector, step: int, weights: F32Vector, gradient: F32Vector, state: F32Matrix) -> None:
    """Clip as torch.nn.utils.clip_grad_norm_ does, and take one step of the optimizer."""
    norm = math.sqrt(dot(gradient, 0, gradient, 0, len(gradient)))
    scale = np.float32(min(1.0, MAX_GRADIENT_NORM / (norm + 1e-6)))
    for index in range(len(gradient)):
        gradient[index] *= scale
    update_weights(rule, step, weights, gradient, state)


@kernel(boundscheck=False)
def update_average(average: F32Vector, weights: F32Vector) -> None:
    for index in range(len(weights)):
        average[index] += AVERAGING_RATE * (weights[index] - average[index])


class Trainer:
    """Trains `model` in place. `averaged_model` has a moving average of its weights, which is less noisy."""

    def __init__(self, model: Transformer) -> None:
        self.model, self.update_count = model, 0
        self.averaged_model = Transformer(model.architecture, model.max_batch_size, model.seed)
        self.averaged_model.weights[:] = model.weights
        self._state = np.zeros((STATE_ROWS, len(model.weights)), np.float32)
        self._rule = create_rule("adamw", betas=BETAS, weight_decay=WEIGHT_DECAY)

    def train_batch(self, examples: Sequence[Example], learning_rate: float) -> float:
        """Take one step, and return the loss before it."""
        if not 0 <= learning_rate < math.inf:
            raise ValueError(f"learning_rate must be finite and at least 0; got {learning_rate}")
        loss = self.model.compute_gradient(examples)
        self._rule[LR] = learning_rate
        self.update_count += 1
        clip_and_update(self._rule, self.update_count, self.model.weights, self.model.gradient, self._state)
        update_average(self.averaged_model.weights, self.model.weights)
        return loss

    def create_checkpoint(self) -> Checkpoint:
        """Return a copy of all that determines later updates. AdamW uses two rows of its state."""
        return self.update_count, np.vstack([self.model.weights, self.averaged_model.weights, self._state[:2]])

    def restore_checkpoint(self, checkpoint: Checkpoint) -> None:
        self.update_count, rows = checkpoint
        self.model.weights[:], self.averaged_model.weights[:], self._state[:2] = rows[0], rows[1], rows[2:]
