"""Classification metrics: the confusion matrix, precision, recall, F1 and the ROC curve."""

from typing import NamedTuple

import numpy as np

from sims.arrays import F64Vector


class ClassMetrics(NamedTuple):
    """One class against the rest. A rate whose denominator is 0 is None."""

    precision: float | None
    recall: float | None
    f1: float | None
    #: The false positive rate.
    false_alarms: float | None


def confusion_matrix(actual: np.ndarray, predicted: np.ndarray, class_count: int) -> np.ndarray:
    """Return the counts of samples, with a row for each actual class and a column for each predicted class."""
    return np.bincount(actual * class_count + predicted, minlength=class_count**2).reshape(class_count, class_count)


def compute_class_metrics(counts: np.ndarray, positive: int) -> ClassMetrics:
    """Return the rates of the class `positive`, from the confusion matrix `counts`."""
    rows = counts.tolist()
    true_positives, actual_positives = int(rows[positive][positive]), int(sum(rows[positive]))
    predicted_positives, total = int(sum(row[positive] for row in rows)), int(sum(map(sum, rows)))
    ratios = (
        (true_positives, predicted_positives),
        (true_positives, actual_positives),
        (2 * true_positives, predicted_positives + actual_positives),
        (predicted_positives - true_positives, total - actual_positives),
    )
    return ClassMetrics(*(numerator / denominator if denominator else None for numerator, denominator in ratios))


def roc_curve(is_positive: np.ndarray, scores: np.ndarray) -> tuple[F64Vector, F64Vector]:
    """Return the false and true positive rates as the threshold falls. Both are empty if either class is missing."""
    count, positive_count = len(scores), int(np.count_nonzero(is_positive))
    if positive_count in (0, count):
        return np.zeros(0), np.zeros(0)
    order = (-scores).argsort()
    # Entry n of each is for a threshold below the n highest scores. Equal scores cross the threshold together.
    sorted_scores, is_vertex, true_positives = scores[order], np.ones(count + 1, bool), np.zeros(count + 1)
    is_vertex[1:-1] = sorted_scores[1:] != sorted_scores[:-1]
    true_positives[1:] = is_positive[order].cumsum()
    predicted_positives, true_positives = is_vertex.nonzero()[0], true_positives[is_vertex]
    return (predicted_positives - true_positives) / (count - positive_count), true_positives / positive_count


def auc(xs: F64Vector, ys: F64Vector) -> float | None:
    """For a ROC curve, this is the probability that a positive sample outscores a negative one. A tie counts 1/2."""
    return float(np.trapezoid(ys, xs)) if len(xs) else None
