"""The classifier figure's tables, with the names of the classes."""

from typing import TYPE_CHECKING

import numpy as np

from sims.points.cloud import Cloud
from sims.simulation import Frame, Layer
from sims.toolkit.export import build_unscaled_table, concatenate_tables
from sims.toolkit.layers import transpose_rows

from .decision_rule import DecisionRule
from .fitted_model import FittedModel
from .settings import MODEL_PREFIXES

if TYPE_CHECKING:
    from .model import Classifier

#: Samples along each axis of the table of decision regions.
REGION_GRID_SIZE = 51


def build_tables(model: Classifier) -> Frame:
    """Return each model's decision regions and charts. The second model's tables have the prefix "rival_"."""
    if not len(model.cloud):
        return {}
    tables: Frame = {}
    rule = model.rule
    for prefix, fitted_model in zip(MODEL_PREFIXES, model.fit_models(), strict=False):
        false_positive_rate, recall = fitted_model.predictions.compute_roc_curve(rule)
        model_tables = {
            "regions": _build_region_table(fitted_model, rule, model.cloud, model.extent),
            "confusion": _build_confusion_table(fitted_model, rule, model.cloud.classes, model.present_labels.tolist()),
            "roc": {"false_alarms_percent": 100 * false_positive_rate, "recall_percent": 100 * recall},
            "folds": _build_fold_table(fitted_model.cv_result.get_errors(rule)[1].by_fold)
            if fitted_model.cv_result
            else {},
            **_build_complexity_tables(fitted_model, rule),
        }
        tables |= {prefix + name: columns for name, columns in model_tables.items()}
    return tables


def _build_region_table(fitted_model: FittedModel, rule: DecisionRule, cloud: Cloud, extent: Layer) -> Layer:
    if not len(fitted_model.estimator.classes):
        return {}
    samples = [np.linspace(low, high, REGION_GRID_SIZE) for low, high in (extent["x"], extent["y"])]
    x, y = (grid.ravel() for grid in np.meshgrid(*samples))
    labels = rule.predict(fitted_model.estimator.predict_proba(np.column_stack([x, y])))
    return build_unscaled_table(cloud.scaling, x, y, verdict=np.array(cloud.classes)[labels])


def _build_confusion_table(
    fitted_model: FittedModel, rule: DecisionRule, names: tuple[str, ...], labels: list[int]
) -> Layer:
    counts = fitted_model.predictions.get_confusion_matrix(rule)
    rows = [(names[actual], names[predicted], counts[actual, predicted]) for actual in labels for predicted in labels]
    return transpose_rows(("class", "verdict", "count"), rows)


def _build_fold_table(errors: np.ndarray) -> Layer:
    return {"fold": np.arange(1, len(errors) + 1), "error_percent": 100 * errors}


def _build_complexity_tables(fitted_model: FittedModel, rule: DecisionRule) -> Frame:
    param_range, results = fitted_model.estimator.param_range, fitted_model.validation_curve.results
    errors = {
        value: results[params].get_errors(rule)
        for value, params in zip(param_range.values, fitted_model.param_grid, strict=True)
        if params in results
    }
    rows = [(value, 100 * training, 100 * validated.mean) for value, (training, validated) in errors.items()]
    fold_tables = {value: _build_fold_table(validated.by_fold) for value, (_, validated) in errors.items()}
    return {
        "errors": transpose_rows((param_range.name, "training_error_percent", "validated_error_percent"), rows),
        "fold_errors": concatenate_tables(param_range.name, fold_tables),
    }
