"""Plots the word-pair weights during training."""

import numpy as np

from sims.normalize.channel import Weights
from sims.simulation import Frame, Layer

from ..training_history import CHECKPOINT_INTERVAL, TrainingHistory
from .primitives import (
    FIRST_HUE,
    GUIDE,
    HUE_COUNT,
    MUTED,
    PLAIN,
    Label,
    build_curves,
    build_dot_layer,
    build_label_layer,
    build_line_layer,
    concatenate_layers,
    format_score,
)

Pair = tuple[str, str]

#: The maximum number of pairs that are drawn, and of points in each one's curve.
MAX_VISIBLE_PAIRS, MAX_HISTORY_POINTS = 14, 60
LEFT, RIGHT, LABEL_X, TOP, BOTTOM = 0.06, 0.48, 0.53, 0.09, 0.92


class TrainingView:
    """A step trains on one message."""

    def __init__(self, history: TrainingHistory) -> None:
        self.history, self.step_count = history, history.step_count
        #: The pair weights at each checkpoint that is drawn.
        self.checkpoint_pairs: dict[int, dict[Pair, float]] = {}

    def get_steps_per_second(self, step: int) -> float:
        return 60.0

    def _get_pair_weights(self, weights: Weights) -> dict[Pair, float]:
        pairs = self.history.normaliser.get_pair_weights(weights)
        return {(written, standard): weight for written, standard, weight in pairs}

    def build_frame(self, step: int, hovered: tuple[str, int] | None) -> Frame:
        """Return the history of the pairs with the largest weights at `step`, and highlight any that is `hovered`."""
        history = self.history
        weights = history.get_weights(step)
        current_pairs = self._get_pair_weights(weights)
        heaviest = [pair for pair in list(current_pairs)[:MAX_VISIBLE_PAIRS] if current_pairs[pair] > 0]
        stride = 1 << (step // CHECKPOINT_INTERVAL // MAX_HISTORY_POINTS).bit_length()
        checkpoint_indices = range(0, step // CHECKPOINT_INTERVAL + 1, stride)
        self.checkpoint_pairs = {
            index: self.checkpoint_pairs.get(index) or self._get_pair_weights(history.checkpoints[index])
            for index in checkpoint_indices
        }
        snapshots = *self.checkpoint_pairs.values(), current_pairs
        series = np.array([[pairs.get(pair, 0) for pairs in snapshots] for pair in heaviest])
        series = np.maximum(series, 0).reshape(len(heaviest), len(checkpoint_indices) + 1)
        max_weight = max(1.0, series.max(initial=0))
        snapshot_steps = np.array([*(CHECKPOINT_INTERVAL * index for index in checkpoint_indices), step])
        xs = LEFT + (RIGHT - LEFT) * snapshot_steps / max(step, 1)
        ys = BOTTOM - (BOTTOM - TOP) * series / max_weight

        label_ys = np.linspace(TOP, BOTTOM, MAX_VISIBLE_PAIRS)[: len(heaviest)]
        # The hue depends only on the pair, so it is stable as the ranking changes.
        hues = np.array([FIRST_HUE + sum(map(ord, "".join(pair))) % HUE_COUNT for pair in heaviest], int)
        focus = hovered[1] if hovered and hovered[0] == "labels" and hovered[1] < len(heaviest) else None
        strength = np.array([1.0 if focus in {None, row} else 0.2 for row in range(len(heaviest))])
        texts = [f"{pair[0]} → {pair[1]}  {format_score(current_pairs[pair])}" for pair in heaviest]
        names = [
            Label(text, LABEL_X + 0.02, y, PLAIN, 1, marked=row == focus)
            for row, (text, y) in enumerate(zip(texts, label_ys.tolist(), strict=True))
        ]
        levels = np.arange(0, max_weight + 1e-9, np.ceil(max_weight / 5))
        grid_ys = BOTTOM - (BOTTOM - TOP) * levels / max_weight
        axis_labels = [
            Label(f"{level:.0f}", LEFT - 0.015, y, side=-1) for level, y in zip(levels, grid_ys.tolist(), strict=True)
        ]
        axis_labels += [Label("weight", 0, 0.025, side=1), Label(f"{step:,} messages read", RIGHT, 0.97, MUTED, -1)]
        leaders = build_line_layer(*build_curves(RIGHT, ys[:, -1], LABEL_X, label_ys), 1, hues, 0.6 * strength)
        pair_count = sum(weight > 0 for weight in current_pairs.values())
        message = history.messages[history.get_message_index(max(step - 1, 0))]
        title = f"{pair_count:,} word pair{'s' * (pair_count != 1)}"
        return {
            "title": {"text": [title], "note": ["learnt with no answers given"]},
            "labels": build_label_layer(names + axis_labels),
            "ground": concatenate_layers(
                build_line_layer(*build_curves(LEFT, grid_ys, RIGHT, grid_ys), 1, GUIDE, 0.35), leaders
            ),
            "threads": build_line_layer(xs, ys, 2.2, hues, 0.9 * strength),
            "dots": build_dot_layer(np.full(len(label_ys), LABEL_X), label_ys, 8, hues, strength),
            "working": {"text": [f"{message.author[:20]}: {' '.join(message.tokens)}"[:90]]},
            "shared": self._build_shared_layer(weights),
        }

    def _build_shared_layer(self, weights: Weights) -> Layer:
        """Return the shared weights, relative to the largest. The top-N weights of each measure are summed."""
        features: dict[str, float] = {}
        for name, weight in self.history.normaliser.get_feature_weights(weights).items():
            measure = name.rpartition(" by ")[2].removeprefix("common ")
            features[measure] = features.get(measure, 0) + weight
        values = np.array([*features.values()])
        return {
            "rank": (np.arange(len(values)) + 0.5) / len(values),
            "height": np.full(len(values), 0.6 / len(values)),
            "text": [*features],
            "end": values / max(1.0, np.abs(values).max()),
            "sum": [format_score(value) for value in values.tolist()],
        }
