"""Two classifiers on the same points, side by side."""

from collections.abc import Callable
from typing import Any

import numpy as np

from sims.learning import metrics
from sims.pointer import View
from sims.points import GENERATORS, LabelledEditor
from sims.points.cloud import CLASSES
from sims.points.view import MIN_HALF_EXTENT
from sims.settings import get_assigned_values
from sims.simulation import Frame, Readouts
from sims.toolkit.layers import freeze_layer
from sims.toolkit.memo import LastValueCache, LayerCache

from .datasets import make_pinwheel
from .decision_rule import DecisionRule
from .estimators import ESTIMATORS, Hyperparameters, KNeighbours
from .export import build_tables
from .fitted_model import FittedModel
from .interaction import ClassifierInteraction
from .settings import MODEL_PREFIXES, ClassifierSettings
from .validation_curve import MAX_SCORED_SAMPLES, Dataset, ValidationCurve
from .view import charts, stage
from .view.score_surface import build_surface_layers
from .view.viewports import Pane, lay_out_panes

#: The time in each step for each model's cross-validation: normally, and during a drag.
CV_BUDGET_MS, DRAG_CV_BUDGET_MS = 1.5, 0.5
STAGE_EXTENT = freeze_layer({axis: [-MIN_HALF_EXTENT, MIN_HALF_EXTENT] for axis in "xy"})


class Classifier(LabelledEditor):
    """An edit only stores the new points. The models are fitted lazily, so a burst of moves costs one fit."""

    settings = ClassifierSettings()
    generators = GENERATORS | {"pinwheel": make_pinwheel}

    interaction: ClassifierInteraction

    def setup(self) -> None:
        super().setup()
        self.interaction = ClassifierInteraction(self)
        self.stage = View(-2.0, 2.0, -MIN_HALF_EXTENT, MIN_HALF_EXTENT)
        self._layer_cache = LayerCache()
        self._model_cache: LastValueCache[list[FittedModel]] = LastValueCache()
        self._pane_cache: LastValueCache[list[Pane]] = LastValueCache()
        self._score_cache: LastValueCache[Readouts] = LastValueCache()

    def reset(self) -> None:
        self._models: list[FittedModel] = []
        self._update_dataset()

    def points_changed(self, is_new_data: bool) -> None:
        self.halted = None
        if is_new_data or len(self.cloud) < 2:
            self.reset()
        self._update_dataset()

    def changed(self, names: set[str]) -> None:
        super().changed(names)
        self.halted = None
        if "folds" in names:
            self.reset()

    def step(self) -> None:
        are_unfinished = [
            model.advance(DRAG_CV_BUDGET_MS if self.edit else CV_BUDGET_MS) for model in self.fit_models()
        ]
        self.halted = None if any(are_unfinished) else "converged"

    def _update_dataset(self) -> None:
        self.dataset = Dataset(self.cloud.samples, self.cloud.labels, self.settings.folds, self.settings.seed)
        self.present_labels = np.flatnonzero(np.bincount(self.cloud.labels))

    def fit_models(self) -> list[FittedModel]:
        """Return the selected models, after fitting any whose hyperparameters or data have changed."""
        return self._model_cache.get((self.dataset, get_assigned_values(self)), self._refit_models)

    def _refit_models(self) -> list[FittedModel]:
        settings, models, fold = self.settings, [], self.held_out_fold
        for index, (prefix, kind) in enumerate(zip(MODEL_PREFIXES, (settings.model, settings.rival), strict=True)):
            if kind == "none":
                continue
            values = {name: getattr(settings, prefix + name) for name in ESTIMATORS[kind].param_names}
            params = Hyperparameters(kind, seed=settings.seed, **values)
            previous = self._models[index] if index < len(self._models) else None
            validation_curve = previous.validation_curve if previous else ValidationCurve()
            model = previous if previous and previous.params == params else FittedModel(params, validation_curve)
            model.fit(self.dataset, fold)
            models.append(model)
        self._models = models
        return models

    @property
    def held_out_fold(self) -> int:
        """The setting `fold`, clamped to the last fold. It counts from 1, and 0 is none."""
        return min(self.settings.fold, self.settings.folds, len(self.cloud)) if len(self.cloud) > 1 else 0

    @property
    def rule(self) -> DecisionRule:
        """If the selected positive class has no points, the first class that has any replaces it."""
        label = CLASSES.index(self.settings.positive)
        if len(self.present_labels) and label not in self.present_labels.tolist():
            label = int(self.present_labels[0])
        return DecisionRule(label, self.settings.threshold)

    # Output

    def look(self, view: View) -> None:
        self.stage = view

    @property
    def panes(self) -> list[Pane]:
        arguments = self.stage, 1 if self.settings.rival == "none" else 2, self.extent["x"][1], self.extent["y"][1]
        return self._pane_cache.get(arguments, lay_out_panes, *arguments)

    def frame(self) -> Frame:
        models, rule, lift = self.fit_models(), self.rule, self.settings.lift
        frame = {"view": STAGE_EXTENT} | self._get_chart_layers(models, rule)
        if self.settings.view_as == "3d":
            key, estimator = (models[0].predictions, rule, lift), models[0].estimator
            return frame | self._layer_cache.get(
                "surface", key, build_surface_layers, self.cloud, estimator, rule, lift
            )
        return frame | self._get_pane_layers(models, rule)

    def _get_chart_layers(self, models: list[FittedModel], rule: DecisionRule) -> Frame:
        frame: Frame = {}
        cache, classes = self._layer_cache, (self.present_labels.tolist(), self.cloud.classes)
        for prefix, model in zip(MODEL_PREFIXES, models, strict=False):
            curve_key = model, rule, list(model.validation_curve.results.values())
            confusion_key = model.predictions.get_confusion_matrix(rule).tobytes(), rule, classes
            layers = {
                **cache.get(prefix + "confusion", confusion_key, self._build_confusion_layers, model, rule),
                **cache.get(prefix + "roc", (model.predictions, rule), charts.build_roc_layers, model, rule),
                **cache.get(prefix + "curve", curve_key, charts.build_validation_curve_layers, model, rule),
            }
            frame |= {prefix + name: layer for name, layer in layers.items()}
        arguments, cv_results = (rule, self.settings.folds, self.held_out_fold), [model.cv_result for model in models]
        return frame | cache.get("folds", (cv_results, arguments), charts.build_fold_layers, models, *arguments)

    def _get_pane_layers(self, models: list[FittedModel], rule: DecisionRule) -> Frame:
        panes, fold = self.panes, self.held_out_fold
        pairs = list(zip(models, panes, strict=True))

        def get_layers(build_layers: Callable[..., Frame], key: Any, *arguments: Any) -> Frame:
            return self._layer_cache.get(
                build_layers.__name__, (key, panes), stage.merge_panes, build_layers, pairs, *arguments
            )

        predictions, cv_results = [model.predictions for model in models], [model.cv_result for model in models]
        frame = {
            **get_layers(stage.build_region_layers, (predictions, rule), rule),
            **get_layers(stage.build_sample_layers, [(model, model.fit_key) for model in models], self.cloud, fold),
            **get_layers(stage.build_tick_layers, self.cloud.scaling, self.cloud.scaling),
            **get_layers(stage.build_title_layers, (predictions, rule, cv_results), rule, fold),
        }
        if query := self.interaction.query:
            frame |= stage.merge_panes(stage.build_query_layers, pairs, rule, query, self.cloud.classes)
        notes = self.get_notes(), panes[-1].viewport
        frame |= self._layer_cache.get("notes", notes, stage.build_note_layers, *notes)
        cursor = self.interaction.cursor
        if len(cursor["x"]):
            cursor = self.interaction.get_active_pane(panes).build_clipped_layer(**cursor)
        return frame | {"cursor": cursor}

    def _build_confusion_layers(self, model: FittedModel, rule: DecisionRule) -> Frame:
        counts = model.predictions.get_confusion_matrix(rule)
        return charts.build_confusion_layers(counts, self.present_labels, rule.positive_label, self.cloud.classes)

    def get_notes(self) -> list[str]:
        notes = super().get_notes()
        for estimator in (model.estimator for model in self.fit_models()):
            if len(self.cloud) > len(estimator.samples) == estimator.max_samples:
                notes.append(f"{estimator.title}: fitted to {estimator.max_samples:,} points")
            if isinstance(estimator, KNeighbours) and 0 < len(estimator.samples) < estimator.params.k:
                notes.append("k is more than the points, so all of them vote")
        if len(self.cloud) > MAX_SCORED_SAMPLES:
            notes.append(f"Scored on a sample of {MAX_SCORED_SAMPLES:,}")
        return list(dict.fromkeys(notes))

    def results(self) -> dict[str, Any]:
        class_names = np.array(self.cloud.classes)
        return {
            f"{side} verdict": class_names[self.rule.predict(model.estimator.predict_proba(self.cloud.samples))]
            for side, model in zip(("left", "right"), self.fit_models(), strict=False)
        }

    def export_tables(self) -> Frame:
        return super().export_tables() | build_tables(self)

    def readouts(self) -> Readouts:
        readouts = super().readouts() | {"positive_labels": list(self.cloud.classes)}
        models, rule = self.fit_models(), self.rule
        key = rule, [(model.predictions, model.cv_result) for model in models]
        readouts |= self._score_cache.get(key, _compute_scores, models, rule)
        if len(self.present_labels) == 1 and not self.edit:
            readouts["message"] = "There is only one class. Choose another, and add some points."
        return readouts


def _compute_scores(models: list[FittedModel], rule: DecisionRule) -> Readouts:
    readouts: Readouts = {}
    for prefix, model in zip(MODEL_PREFIXES, models, strict=False):
        counts, cv_result = model.predictions.get_confusion_matrix(rule), model.cv_result
        scores = metrics.compute_class_metrics(counts, rule.positive_label)._asdict() | {
            "error": float(1 - counts.trace() / counts.sum()) if counts.any() else None,
            "validated_error": float(cv_result.get_errors(rule)[1].mean) if cv_result else None,
        }
        readouts |= {prefix + name: value for name, value in scores.items()}
    return readouts
