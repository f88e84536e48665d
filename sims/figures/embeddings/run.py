"""One training run and its map. A seek restores a checkpoint and replays the steps after it."""

import copy
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sims.arrays import F32Matrix
from sims.embeddings import TSNE, SkipGram, normalize_rows
from sims.embeddings.skipgram import Batch

from .dataset import Dataset
from .labels import Box, LabelLayout, LabelState, ease_points
from .settings import EmbeddingsSettings

#: At full speed, training takes this many steps, and the map then has some more to come to rest.
TRAINING_STEPS, SETTLING_STEPS = 720, 60
#: After a change of perplexity, the map gets at least this many steps.
REFIT_STEPS = 240
#: The length of training follows that of the text, within bounds that keep a step's cost to a few milliseconds.
PAIRS_PER_TOKEN, MIN_BATCH_SIZE, MAX_BATCH_SIZE = 100, 100, 10_000
INITIAL_LEARNING_RATE = 0.04
TSNE_ITERATIONS, INITIAL_EXAGGERATION = 3, 2.0
#: The fraction of the way to t-SNE's position that a point moves in one step.
POINT_EASING = 0.05
#: In steps. At full speed a displayed pair stays for EXAMPLE_INTERVAL, so that it can be read.
CHECKPOINT_INTERVAL, EXAMPLE_INTERVAL, CHART_INTERVAL = 30, 90, 10
#: This divides CHECKPOINT_INTERVAL, so a checkpoint need not hold t-SNE's affinities.
AFFINITY_INTERVAL = 3


class Example(NamedTuple):
    """A training example for display: a row of each array of a `Batch`, and the predictions for it."""

    number: int
    word_ids: list[int]
    window: list[int]
    probabilities: list[float]


class StepOptions(NamedTuple):
    """The settings that can change during a run."""

    is_slow: bool
    perplexity: int


@dataclass
class State:
    #: The map's coordinates from 0 to 1, which lag t-SNE's in order to move smoothly.
    points: F32Matrix
    labels: LabelState
    step: int = 0
    pair_count: int = 0
    fast_step_count: int = 0
    #: The `fast_step_count` at which the run ends.
    final_count: int = TRAINING_STEPS + SETTLING_STEPS
    example: Example | None = None
    #: The total loss and the number of pairs since the last row of `history`.
    loss_sum: float = 0.0
    loss_count: int = 0
    #: Rows of the pair count, the mean loss and the map's divergence.
    history: tuple[tuple[int, float, float], ...] = ()


class Run:
    def __init__(self, dataset: Dataset, settings: EmbeddingsSettings, box: Box) -> None:
        self.dataset, self.labels = dataset, LabelLayout(dataset.map_words, box)
        self.skipgram = SkipGram(
            dataset.corpus, settings.dimensions, settings.window, settings.negatives, settings.subsample, settings.seed
        )
        self.tsne = TSNE(len(dataset.map_ids), settings.seed, scale=1.0)
        batch_size = PAIRS_PER_TOKEN * len(dataset.corpus.tokens) // TRAINING_STEPS
        self.batch_size = min(max(batch_size, MIN_BATCH_SIZE), MAX_BATCH_SIZE)
        self._is_mapped = np.zeros(len(dataset.corpus.words), bool)
        self._is_mapped[dataset.map_ids] = True
        points = np.zeros_like(self.tsne.positions)
        ease_points(points, self.tsne.positions, 1.0)
        self.state = State(points, self.labels.create_state(points))
        #: The options of each step on the timeline.
        self.schedule: list[StepOptions] = []
        #: Changes whenever the vectors do.
        self.revision = 0
        self._checkpoints = {0: self._create_checkpoint()}

    @property
    def is_finished(self) -> bool:
        state = self.state
        return state.fast_step_count >= state.final_count and not self.schedule[state.step - 1].is_slow

    def advance(self, options: StepOptions) -> None:
        """Take a step. If the timeline has that step with other `options`, the rest of the timeline is discarded."""
        state = self.state
        if self.schedule[state.step : state.step + 1] != [options]:
            self.schedule[state.step :] = [options]
            self._checkpoints = {step: value for step, value in self._checkpoints.items() if step <= state.step}
        if state.step and self.schedule[state.step - 1].perplexity != options.perplexity:
            state.final_count = max(state.final_count, state.fast_step_count + REFIT_STEPS)
        progress = min(state.fast_step_count / TRAINING_STEPS, 1.0)
        if options.is_slow or progress < 1:
            self._train_vectors(options.is_slow, INITIAL_LEARNING_RATE * max(1 - progress, 1e-4))
        state.step += 1
        if options.is_slow:
            # One pair barely changes the vectors, so the map waits for full speed.
            return
        state.fast_step_count += 1
        self._update_map(options.perplexity, max(1.0, INITIAL_EXAGGERATION - 2 * progress))
        if state.fast_step_count % CHART_INTERVAL == 0 and state.loss_count:
            state.history += ((state.pair_count, state.loss_sum / state.loss_count, self.tsne.compute_divergence()),)
            state.loss_sum, state.loss_count = 0.0, 0
        if state.fast_step_count % CHECKPOINT_INTERVAL == 0 and progress < 1:
            self._checkpoints[state.step] = self._create_checkpoint()

    def _train_vectors(self, is_slow: bool, learning_rate: float) -> None:
        state, count = self.state, 1 if is_slow else self.batch_size
        batch = self.skipgram.sample_batch(count)
        loss, probabilities = self.skipgram.train_examples(batch.examples, learning_rate)
        if is_slow or state.fast_step_count % EXAMPLE_INTERVAL == 0:
            state.example = self._select_example(batch, probabilities)
        self.revision += 1
        state.pair_count += count
        state.loss_sum += loss * count
        state.loss_count += count

    def _select_example(self, batch: Batch, probabilities: F32Matrix) -> Example:
        """Return the first example whose centre and context words are both on the map, or else the first."""
        row = int(self._is_mapped[batch.examples[:, :2]].all(axis=1).argmax())
        columns = (array[row].tolist() for array in (*batch, probabilities))
        return Example(self.state.pair_count + row + 1, *columns)

    def _update_map(self, perplexity: int, exaggeration: float) -> None:
        state = self.state
        if (state.fast_step_count - 1) % AFFINITY_INTERVAL == 0:
            # The squared distance between unit vectors is 2 - 2 cos, so t-SNE sees cosine neighbours.
            vectors = normalize_rows(self.skipgram.inputs[self.dataset.map_ids])
            self.tsne.set_points(vectors, min(perplexity, len(vectors) / 3))
        self.tsne.run_descent(TSNE_ITERATIONS, exaggeration)
        # The first maps are of random vectors and change quickly, so the points follow them slowly.
        ease_points(state.points, self.tsne.positions, POINT_EASING * min(1, (state.fast_step_count / 120) ** 2))
        state.labels = self.labels.advance_state(state.labels, state.points)

    def resize_layout(self, box: Box) -> None:
        """Lay out the labels within `box`."""
        if box != self.labels.box:
            self.labels = LabelLayout(self.dataset.map_words, box)
        if box != self.state.labels.box:
            self.state.labels = self.labels.create_state(self.state.points)

    def _get_arrays(self) -> list[np.ndarray]:
        skipgram, tsne = self.skipgram, self.tsne
        return [skipgram.inputs, skipgram.outputs, tsne.positions, tsne.velocities, tsne.log_precisions]

    def _create_checkpoint(self) -> tuple[State, tuple[int, int], list[np.ndarray]]:
        return _copy_state(self.state), self.skipgram.cursor, [array.copy() for array in self._get_arrays()]

    def seek(self, step: int) -> None:
        """Restore the state after `step` steps of `schedule`."""
        state, self.skipgram.cursor, arrays = self._checkpoints[max(key for key in self._checkpoints if key <= step)]
        self.state = _copy_state(state)
        for array, values in zip(self._get_arrays(), arrays, strict=True):
            array[:] = values
        self.revision += 1
        self.resize_layout(self.labels.box)
        for options in self.schedule[state.step : step]:
            self.advance(options)


def _copy_state(state: State) -> State:
    return copy.replace(state, points=state.points.copy())
