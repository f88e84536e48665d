"""A seeded run of training, with its record and the checkpoints that let the timeline return to any update."""

from random import Random

import numpy as np

from sims.transformer import IGNORED, Architecture, Example, Trainer, Transformer

from .corpus import TextTask
from .pig_latin import PigLatinTask
from .settings import TransformerSettings

WARM_UP_UPDATES = 50
#: The scores are means over this many updates, in which every held-out word is tested once.
SCORE_WINDOW = 100
#: The weights that write a sample of text are refreshed this often, so that it can be read.
SAMPLE_INTERVAL = 60
MAX_CHECKPOINTS = 50


def check_translations(model: Transformer, examples: list[Example]) -> list[bool]:
    """Return whether greedy decoding gets each of `examples` wholly right. They must be the last forward pass's."""
    if not model.architecture.is_causal:
        return [_decodes_correctly(model, example) for example in examples]
    # Up to its first error, greedy decoding sees just what the causal mask leaves of the true answer.
    predictions = iter(model.get_predictions())
    matches = [[target in (next(predictions), IGNORED) for target in example.targets] for example in examples]
    return list(map(all, matches))


def _decodes_correctly(model: Transformer, example: Example) -> bool:
    """Feed the model each prefix alone, since without the mask it would read the answer."""
    tokens, positions, targets = example
    return all(
        model.forward([Example(tokens[:length], positions[:length])])[-1].argmax() == target
        for length, target in enumerate(targets, 1)
        if target != IGNORED
    )


class TrainingRun:
    def __init__(self, task: PigLatinTask | TextTask, settings: TransformerSettings) -> None:
        self.task, self.seed, self.peak_rate = task, settings.seed, settings.rate
        sizes = len(task.alphabet), task.context, settings.width, settings.layers, settings.heads
        self.trainer = Trainer(Transformer(Architecture(*sizes, settings.causal), task.batch_size, self.seed))
        #: The model that is tested and shown.
        self.model = self.trainer.averaged_model
        self.sample_model = Transformer(self.model.architecture, 1, self.seed)
        #: Row n has the sums, over the first n updates, of the training loss, held-out loss and held-out accuracy.
        self._score_sums = np.zeros((task.update_count + 1, 3))
        self.recorded_count = 0
        self._checkpoint_interval = SAMPLE_INTERVAL * -(-task.update_count // (MAX_CHECKPOINTS * SAMPLE_INTERVAL))
        self._checkpoints = [self.trainer.create_checkpoint()]

    @property
    def update_count(self) -> int:
        return self.trainer.update_count

    def get_batch(self, index: int) -> list[Example]:
        return self.task.sample_batch(Random(self.seed << 20 | index))

    def get_learning_rate(self, index: int) -> float:
        """A linear warm-up, and then a linear decay to 0."""
        return self.peak_rate * min((index + 1) / WARM_UP_UPDATES, 1 - index / self.task.update_count)

    def step(self) -> None:
        """Train on one batch, and test on a few held-out examples."""
        index = self.update_count
        loss = self.trainer.train_batch(self.get_batch(index), self.get_learning_rate(index))
        if self.update_count % SAMPLE_INTERVAL == 0:
            self.sample_model.weights[:] = self.model.weights
        if index == self.recorded_count:
            self._score_sums[index + 1] = self._score_sums[index] + (loss, *self._test_held_out(index))
            self.recorded_count += 1
            if self.update_count % self._checkpoint_interval == 0:
                self._checkpoints.append(self.trainer.create_checkpoint())

    def _test_held_out(self, batch_index: int) -> tuple[float, float]:
        task, size = self.task, self.task.held_out_batch_size
        examples = [task.get_held_out_example((batch_index * size + i) % task.held_out_count) for i in range(size)]
        loss = self.model.compute_loss(examples)
        return loss, sum(check_translations(self.model, examples)) / size if isinstance(task, PigLatinTask) else 0.0

    def seek(self, update_count: int) -> None:
        """Replay from the nearest earlier state. `update_count` must not exceed `recorded_count`."""
        checkpoint = self._checkpoints[update_count // self._checkpoint_interval]
        if not checkpoint[0] <= self.update_count <= update_count:
            self.trainer.restore_checkpoint(checkpoint)
            self.sample_model.weights[:] = self.model.weights
        while self.update_count < update_count:
            self.step()

    def get_scores(self) -> list[float]:
        """Return the mean training loss, held-out loss and accuracy of the last SCORE_WINDOW updates, if any."""
        end, count = self.update_count, min(self.update_count, SCORE_WINDOW)
        return ((self._score_sums[end] - self._score_sums[end - count]) / count).tolist() if count else []

    def get_history(self, interval: int) -> dict[str, np.ndarray]:
        """Return `get_scores` as it was at every `interval` updates so far."""
        ends = np.arange(interval, self.update_count + 1, interval)
        counts = np.minimum(ends, SCORE_WINDOW)
        training, held_out, accuracy = (self._score_sums[ends] - self._score_sums[ends - counts]).T / counts
        history = {"update": ends, "training_loss": training, "held_out_loss": held_out}
        return history | {"accuracy_percent": 100 * accuracy}
