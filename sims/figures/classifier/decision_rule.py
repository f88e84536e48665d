"""Converts class probabilities to predicted labels."""

from typing import NamedTuple

import numpy as np

from sims.arrays import F64Matrix, F64Vector

from .knn_grid import MAX_CLASSES


class DecisionRule(NamedTuple):
    """Predict `positive_label` where its score reaches `threshold`, and elsewhere the most probable other class.

    The score is its probability relative to that one class. With two classes this is its probability itself, and with
    any number a threshold of 0.5 selects the most probable class.
    """

    positive_label: int
    threshold: float

    @property
    def class_weights(self) -> F64Vector:
        """The prediction is the class whose probability is greatest after multiplying by these."""
        # Four votes in five must reach 0.8, however they are rounded.
        weights = [float(self.threshold)] * MAX_CLASSES
        weights[self.positive_label] = 1.000001 * (1 - self.threshold)
        return np.array(weights)

    def predict(self, probabilities: F64Matrix) -> np.ndarray:
        """A tie goes to the positive class, or else to the lower label."""
        return (probabilities * self.class_weights[:, None]).argmax(axis=0)

    def log_odds(self, probabilities: F64Matrix, min_probability: float = 1e-300) -> F64Vector:
        """Return the positive class's score as log odds, with every probability clamped to `min_probability`."""
        best_other = probabilities[np.arange(MAX_CLASSES) != self.positive_label].max(axis=0)
        return np.log(
            np.maximum(probabilities[self.positive_label], min_probability) / np.maximum(best_other, min_probability)
        )
