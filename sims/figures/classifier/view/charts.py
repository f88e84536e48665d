"""The layers of the charts. All but the ROC curve are laid out in a unit square, and include their own text."""

from typing import Any

import numpy as np

from sims.learning import metrics
from sims.simulation import Frame, Layer

from ..decision_rule import DecisionRule
from ..fitted_model import FittedModel
from .class_names import abbreviate_names
from .stage import format_percent

Row = tuple[Any, ...]
#: The values of a box's "kind", after the four class labels.
MISCLASSIFIED, BACKGROUND, HELD_OUT = range(4, 7)
BOX_COLUMNS, TEXT_COLUMNS = ("left", "right", "bottom", "top", "kind", "strength"), ("x", "y", "text", "anchor")
#: The mean width of a character as a fraction of the narrowest chart, and the longest row heading that fits.
CHARACTER_WIDTH, MAX_ROW_NAME_LENGTH = 0.022, 11
ERROR_AXIS_LIMITS = (0.04, 0.1, 0.2, 0.3, 0.4, 0.6, 0.8, 1.0)


def build_layer(names: tuple[str, ...], rows: list[Row]) -> Layer:
    """Convert `rows` to columns. Arrays are faster than lists to compare with the last frame's."""
    return {name: np.array(values) for name, values in zip(names, zip(*rows, strict=True), strict=False)}


def build_confusion_layers(
    counts: np.ndarray, classes: np.ndarray, positive_label: int, names: tuple[str, ...]
) -> Frame:
    """Return the confusion matrix, and below it the precision, recall and F1 of the positive class."""
    labels, class_count = classes.tolist(), max(1, len(classes))
    present_names = [names[label] for label in labels]
    row_names = abbreviate_names(present_names, MAX_ROW_NAME_LENGTH)
    matrix_left = 0.03 + CHARACTER_WIDTH * max([3, *map(len, row_names)])
    width, height = (1 - matrix_left) / class_count, 0.5 / class_count
    column_names = abbreviate_names(present_names, int(width / CHARACTER_WIDTH))
    boxes: list[Row] = []
    texts: list[Row] = [(0.0, 0.86, "Is ↓", "center_left"), ((1 + matrix_left) / 2, 1.02, "Called →", "top_center")]
    for row, actual in enumerate(labels):
        top, size = 0.8 - row * height, max(1, counts[actual].sum())
        texts.append((matrix_left - 0.02, top - height / 2, row_names[row], "center_right"))
        texts.append((matrix_left + (row + 0.5) * width, 0.86, column_names[row], "center"))
        for column, predicted in enumerate(labels):
            left, count = matrix_left + column * width, counts[actual, predicted]
            kind = BACKGROUND if not count else actual if actual == predicted else MISCLASSIFIED
            opacity = 0.12 + 0.38 * (count / size) ** 0.5 if count else 0.4
            boxes.append((left + 0.004, left + width - 0.004, top - height + 0.008, top - 0.008, kind, opacity))
            texts.append((left + width / 2, top - height / 2, str(count), "center"))

    positive_name = abbreviate_names([names[positive_label]], 30)[0]
    texts.append((0.0, 0.22, f"Finding {positive_name}", "center_left"))
    rates = metrics.compute_class_metrics(counts, positive_label)
    for left, right, name, rate in zip(
        (0, 0.4, 0.75), (0.35, 0.7, 1), ("Precision", "Recall", "F1"), rates, strict=False
    ):
        boxes += [
            (left, right, 0, 0.035, BACKGROUND, 1),
            (left, left + (right - left) * (rate or 0), 0, 0.035, positive_label, 1),
        ]
        texts += [
            (left, 0.1, name, "center_left"),
            (right, 0.1, "–" if rate is None else f"{rate:.2f}", "center_right"),
        ]
    return {"confusion": build_layer(BOX_COLUMNS, boxes), "confusion_words": build_layer(TEXT_COLUMNS, texts)}


def build_roc_layers(model: FittedModel, rule: DecisionRule) -> Frame:
    """Return the ROC curve, and the operating point of the threshold."""
    x, y = model.predictions.compute_roc_curve(rule)
    if not len(x):
        return {}
    rates = metrics.compute_class_metrics(model.predictions.get_confusion_matrix(rule), rule.positive_label)
    text = f"{model.estimator.title}: {metrics.auc(x, y):.3f}"
    return {"roc": {"x": x, "y": y}, "roc_spot": {"x": [rates.false_alarms], "y": [rates.recall], "text": [text]}}


def build_validation_curve_layers(model: FittedModel, rule: DecisionRule) -> Frame:
    """Return the training, cross-validated and per-fold errors at each value of the complexity parameter."""
    param_range, results = model.estimator.param_range, model.validation_curve.results
    positions = np.linspace(0.16, 0.96, len(param_range.values))
    curve = [
        (x, *results[params].get_errors(rule))
        for x, params in zip(positions, model.param_grid, strict=True)
        if params in results
    ]
    max_error = max((max(training, validated.by_fold.max()) for _, training, validated in curve), default=0.4)
    axis_limit = next(limit for limit in ERROR_AXIS_LIMITS if limit >= max_error)

    def error_to_y(error: Any) -> Any:
        return 0.24 + 0.62 * error / axis_limit

    texts: list[Row] = [
        (x, 0.2, f"{value:g}", "top_center") for x, value in zip(positions, param_range.values, strict=True)
    ]
    texts += [(0.11, error_to_y(error), f"{error:.0%}", "center_right") for error in (0, axis_limit / 2, axis_limit)]
    texts.append((0.56, 0.0, f"{param_range.label} (more complex →)", "bottom_center"))
    if not curve and len(model.dataset.labels) > 1:
        texts.append((0.56, 0.7, "Worked out while the figure plays", "center"))
    order = np.argsort(param_range.values)
    selected_x = np.interp(
        getattr(model.params, param_range.name), np.array(param_range.values)[order], positions[order]
    )
    boxes: list[Row] = [
        (0.13, 1, error_to_y(error) - 0.003, error_to_y(error) + 0.003, BACKGROUND, 1)
        for error in (0, axis_limit / 2, axis_limit)
    ]
    boxes.append((selected_x - 0.025, selected_x + 0.025, error_to_y(0), error_to_y(axis_limit), BACKGROUND, 0.7))
    return {
        "complexity": build_layer(BOX_COLUMNS, boxes),
        "complexity_words": build_layer(TEXT_COLUMNS, texts),
        "errors": build_layer(
            ("x", "training", "validated"),
            [(x, error_to_y(training), error_to_y(cv.mean)) for x, training, cv in curve],
        ),
        "fold_errors": build_layer(
            ("x", "y"), [(x, y) for x, _, validated in curve for y in error_to_y(validated.by_fold)]
        ),
    }


def build_fold_layers(models: list[FittedModel], rule: DecisionRule, fold_count: int, selected_fold: int) -> Frame:
    """Return a row for each split, with the fold that it holds out and each model's error on that fold."""
    height, width = 0.88 / (fold_count + 1), 0.56 / fold_count
    boxes: list[Row] = []
    texts: list[Row] = [(0.08, 1.0, "Each fit holds one fold out", "top_left")]
    for row in range(fold_count):
        top, opacity = 0.88 - row * height, 1 if selected_fold in (0, row + 1) else 0.3
        texts.append((0.06, top - height / 2, str(row + 1), "center_right"))
        for fold in range(fold_count):
            left, kind = 0.08 + fold * width, HELD_OUT if fold == row else BACKGROUND
            boxes.append((left, left + width - 0.008, top - 0.87 * height, top - 0.13 * height, kind, opacity))
    texts.append((0.63, height / 2, "Validated error", "center_right"))
    for x, heading, model in zip((0.83, 1.0), ("First", "Second"), models, strict=False):
        texts.append((x, 1.0, heading, "top_right"))
        if model.cv_result:
            validated = model.cv_result.get_errors(rule)[1]
            rows = enumerate(validated.by_fold[:fold_count])
            texts += [(x, 0.88 - (row + 0.5) * height, format_percent(error), "center_right") for row, error in rows]
            texts.append((x, height / 2, format_percent(validated.mean), "center_right"))
    return {"folds": build_layer(BOX_COLUMNS, boxes), "folds_words": build_layer(TEXT_COLUMNS, texts)}
