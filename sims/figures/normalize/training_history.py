"""A training run that can seek to any step."""

from sims.normalize.channel import Weights
from sims.normalize.normaliser import Normaliser

from .messages import Message

EPOCH_COUNT, MAX_STEPS = 3, 2000
#: The steps between checkpoints. Other steps' weights are recomputed from the previous checkpoint.
CHECKPOINT_INTERVAL = 8


class TrainingHistory:
    """Each step trains on one message. They are used in order, or evenly subsampled if there are more than steps."""

    def __init__(
        self, normaliser: Normaliser, messages: list[Message], particles: int, penalty: float, seed: int
    ) -> None:
        self.normaliser, self.messages = normaliser, messages
        self.particles, self.penalty, self.seed = particles, penalty, seed
        self.step_count = min(max(EPOCH_COUNT * len(messages), 60), MAX_STEPS) if messages else 0
        self.checkpoints = [normaliser.initial_weights]
        self._cached = 0, normaliser.initial_weights
        #: The furthest step that has been computed.
        self.furthest_step = 0

    def get_message_index(self, step: int) -> int:
        message_count = len(self.messages)
        return step * message_count // self.step_count if message_count > self.step_count else step % message_count

    def get_weights(self, step_count: int) -> Weights:
        checkpoint_index = min(step_count // CHECKPOINT_INTERVAL, len(self.checkpoints) - 1)
        start_step, weights = checkpoint_index * CHECKPOINT_INTERVAL, self.checkpoints[checkpoint_index]
        if start_step < self._cached[0] <= step_count:
            start_step, weights = self._cached
        for step in range(start_step, step_count):
            seed = self.seed * MAX_STEPS + step
            weights = self.normaliser.train(self.get_message_index(step), weights, seed, self.particles, self.penalty)
            if step + 1 == len(self.checkpoints) * CHECKPOINT_INTERVAL:
                self.checkpoints.append(weights)
        self._cached, self.furthest_step = (step_count, weights), max(self.furthest_step, step_count)
        return weights
