"""A polynomial fitted to the reader's points, beside the weight plane in which its error meets its penalty."""

from typing import Any

import numpy as np

from sims.pointer import View
from sims.points import PointEditor
from sims.simulation import Frame, Readouts, command
from sims.toolkit.layers import freeze_frame
from sims.toolkit.memo import LastValueCache, LayerCache
from sims.toolkit.viewport import Viewport

from .export import build_tables
from .fitting import Objective, build_polynomial_features
from .interaction import RegressionInteraction
from .parameter_sweep import DRAG_BUDGET, MAX_STRENGTH, MIN_STRENGTH, STEP_BUDGET, ParameterSweep
from .settings import RegressionSettings
from .view import stage
from .view.text import describe_coefficients, format_equation
from .view.viewports import split_stage
from .weight_space import WeightPlane

#: The region that the stage must show. Each viewport has its own coordinates.
STAGE_EXTENT = {"x": [-1.0, 1.0], "y": [-1.0, 1.0]}
#: The speed at which the setting `sweep` animates the strength.
STRENGTH_DECADES_PER_STEP = 0.015
STEPS_PER_FOLD = 50


class Regression(PointEditor):
    """The fit is computed at once. The run animates cross-validation, one fold after another."""

    settings = RegressionSettings()
    scaling = "fill"

    interaction: RegressionInteraction

    def setup(self) -> None:
        super().setup()
        self.interaction = RegressionInteraction(self)
        self.stage = View(-2, 2, -1, 1)
        #: The parameter sweep of the current points, and the inputs that it was created from.
        self.parameter_sweep: ParameterSweep | None = None
        self._sweep_key: Any = None
        #: The latest sweep that has results. It may lag behind a drag.
        self.displayed_sweep: ParameterSweep | None = None
        #: A sweep of the points from earlier in this drag, which is finished before another is begun.
        self._pending_sweep: ParameterSweep | None = None
        self._fold_in_layers: int | None = None
        self._fit_readout_cache: LastValueCache[Readouts] = LastValueCache()
        self._layer_cache = LayerCache()
        self._fit_count = 0

    def reset(self) -> None:
        self._is_strength_rising = True
        self._fold_animation_step = 0
        self.refit()

    def points_changed(self, is_new_data: bool) -> None:
        if is_new_data:
            self._fold_animation_step = 0
        self.refit()

    def changed(self, names: set[str]) -> None:
        super().changed(names)
        if "folds" in names:
            self._fold_animation_step = 0
        self.refit()

    def step(self) -> None:
        if self.parameter_sweep and self.parameter_sweep.is_finished:
            self._fold_animation_step += 1
        self.advance_sweep(is_stepping=True)
        if self._is_animating_strength and not self.interaction.weight_plane.drag:
            decades = STRENGTH_DECADES_PER_STEP * (1 if self._is_strength_rising else -1)
            strength = self.settings.strength * 10**decades
            self._is_strength_rising ^= not MIN_STRENGTH <= strength <= MAX_STRENGTH
            self.set_hyperparameter(strength)

    # Fitting

    @property
    def objective(self) -> Objective:
        return Objective(self.settings.error, self.settings.penalty)

    @property
    def hyperparameter(self) -> float:
        """The value that the sweep varies: the strength of the penalty or, without one, the degree."""
        return self.settings.degree if self.settings.penalty == "none" else self.settings.strength

    def set_hyperparameter(self, value: float) -> None:
        if self.settings.penalty == "none":
            self.settings.degree = int(value)
        else:
            self.settings.strength = min(max(float(f"{value:.3g}"), MIN_STRENGTH), MAX_STRENGTH)
        self.refit()

    def refit(self) -> None:
        """Fit the weights, and begin a new sweep if its inputs have changed."""
        settings, objective, degree = self.settings, self.objective, self.settings.degree
        self._validation_error: tuple[float, bool] | None = None
        self.plane: WeightPlane | None = None
        self._layers: Frame | None = None
        self._fit_count += 1
        if not len(self.cloud):
            self.parameter_sweep = self.displayed_sweep = self._pending_sweep = self._sweep_key = None
            self.halted = "no points"
            return
        x, y = self.cloud.scaled_xy
        features = build_polynomial_features(x, degree)
        self.weights = objective.fit(features, y, np.array([self.hyperparameter]))[0]
        self.residuals = y - self.weights @ features
        if degree and settings.panels != "points":
            x_power, y_power = min(settings.weight_across, degree), min(settings.weight_up, degree)
            powers = x_power, y_power - (y_power == x_power)
            self.plane = WeightPlane(objective, features, self.residuals, self.weights, powers)
        arguments = objective, 0 if settings.penalty == "none" else degree, settings.folds, settings.seed
        if self._sweep_key != (self.cloud, arguments):
            self._sweep_key = self.cloud, arguments
            self.parameter_sweep = ParameterSweep(self.cloud.scaled_xy, *arguments, self.hyperparameter)
            if not self.edit:
                self.displayed_sweep = None
        self.advance_sweep()

    # Cross-validation

    def advance_sweep(self, is_stepping: bool = False) -> None:
        """Finish the sweep if that is cheap, and otherwise compute a part of it at each step."""
        sweep = self.parameter_sweep
        if not sweep:
            return
        is_cheap = sweep.total_cost <= (DRAG_BUDGET if self.edit else 10 * STEP_BUDGET)
        if not sweep.is_finished and (is_cheap or (is_stepping and not self.edit)):
            sweep.advance(10 * STEP_BUDGET if is_cheap else STEP_BUDGET)
            self.displayed_sweep, self._layers = sweep, None
        if sweep.is_finished or not self.edit:
            self._pending_sweep = None
        elif is_stepping and sweep.can_advance_during_drag:
            self._advance_pending_sweep(self._pending_sweep or sweep)
        is_animating_folds = sweep.is_validated and self._fold_animation_step < STEPS_PER_FOLD * sweep.fold_count
        is_animating = self._is_animating_strength or is_animating_folds
        self.halted = "converged" if sweep.is_finished and not is_animating else None

    def _advance_pending_sweep(self, sweep: ParameterSweep) -> None:
        sweep.advance(DRAG_BUDGET)
        self._pending_sweep = None if sweep.is_finished else sweep
        if sweep.is_finished:
            self.displayed_sweep, self._layers = sweep, None

    @property
    def _is_animating_strength(self) -> bool:
        return self.settings.sweep and self.settings.penalty != "none"

    @property
    def displayed_fold(self) -> int | None:
        """The index of the fold that is shown held out. It is None during a drag, whose effect it would obscure."""
        sweep, step = self.parameter_sweep, self._fold_animation_step
        if not sweep or not sweep.is_validated or self._is_animating_strength or self.edit:
            return None
        return step // STEPS_PER_FOLD if 0 < step < STEPS_PER_FOLD * sweep.fold_count else None

    @command
    def choose_best(self) -> None:
        """Take the strength, or without a penalty the degree, at which the held-out error is least."""
        sweep = self.parameter_sweep
        if not sweep or len(self.cloud) < 2:
            raise ValueError("cross-validation needs at least two points")
        if not sweep.is_finished:
            raise ValueError("cross-validation has not finished: let the figure play")
        self.settings.sweep = False
        self.set_hyperparameter(sweep.param_values[sweep.best_index])

    # The stage

    def look(self, view: View) -> None:
        self.stage, self._layers = view, None

    def get_viewports(self) -> tuple[Viewport | None, Viewport | None]:
        """Return the viewports of the points and of the weight plane, or None for one that is hidden."""
        shows_both = self.settings.degree and self.settings.panels == "both"
        point_bounds, plane_bounds = split_stage(self.stage) if shows_both else (self.stage,) * 2
        self.view = View(*self.extent["x"], *self.extent["y"])
        point_viewport = Viewport(point_bounds, self.view)
        if not self.plane:
            return point_viewport, None
        drag, half_size = self.interaction.weight_plane.drag, max(0.85 * self.plane.minimum_norm, 0.05)
        return (
            point_viewport if shows_both else None,
            drag.viewport if drag else Viewport.fit(plane_bounds, 0.4 * self.plane.minimum, half_size, half_size),
        )

    def frame(self) -> Frame:
        viewport, plane_viewport = self.get_viewports()
        if self._layers is None or self._fold_in_layers != self.displayed_fold:
            self._layers = freeze_frame(self._build_fit_layers(viewport, plane_viewport))
            self._fold_in_layers = self.displayed_fold
        cursor, cache = self.interaction.cursor, self._layer_cache
        key = self.cloud, self.committed_data.needs_notes_at_bottom, self.get_notes(), self.stage, viewport
        return {
            **cache.get("editor", key, self._build_editor_layers, viewport),
            "cursor": (viewport.layer_to_stage(cursor) if len(cursor["x"]) else cursor) if viewport else {},
            **self._layers,
        }

    def _build_editor_layers(self, viewport: Viewport | None) -> Frame:
        editor_layers = {name: layer for name, layer in super().frame().items() if name not in {"view", "cursor"}}
        layers = {name: viewport.layer_to_stage(layer) if viewport else {} for name, layer in editor_layers.items()}
        if viewport:
            # The editor sizes its markers for a whole stage. They keep their size when the weight plane is hidden.
            scale = Viewport(split_stage(self.stage)[0], self.view).x_scale
            layers["points"]["radius"] = layers["points"]["radius"] * scale * 1.2
        return layers | {
            "view": STAGE_EXTENT,
            "sheet": stage.build_rectangle_layer(viewport.bounds) if viewport else {},
        }

    def _build_fit_layers(self, viewport: Viewport | None, plane_viewport: Viewport | None) -> Frame:
        layers: Frame = {name: {} for name in stage.LAYER_NAMES}
        if not len(self.cloud):
            return layers
        settings, sweep, points, fold = self.settings, self.displayed_sweep, self.cloud.scaled_xy, self.displayed_fold
        if viewport:
            layers["fit"] = stage.build_curve_layer(viewport, self.weights[None])
            layers |= stage.build_residual_layers(viewport, points, self.residuals, settings.error == "squared")
            layers["fan"] = stage.build_sweep_curve_layer(viewport, sweep) if sweep and settings.show_fan else {}
            if self.parameter_sweep and fold is not None:
                layers |= stage.build_fold_layers(viewport, self.parameter_sweep, fold, self.hyperparameter, points)
        if plane_viewport and self.plane:
            layers |= stage.build_plane_layers(plane_viewport, self.plane, sweep)
        if sweep:
            layers |= stage.build_validation_layers(sweep, self.error_scale)
            layers["chosen"] = {"choice": [self.hyperparameter]}
            if settings.penalty != "none":
                labelled_powers = self.plane.powers if self.plane else ()
                layers |= stage.build_path_layers(sweep, settings.strength, self.weights, labelled_powers)
        return layers

    # Readouts and tables

    @property
    def error_scale(self) -> float:
        """The factor from an error in scaled units to one in data units."""
        return self.cloud.scaling.y.half_range ** (2 if self.settings.error == "squared" else 1)

    def get_notes(self) -> list[str]:
        settings, notes, sweep = self.settings, super().get_notes(), self.parameter_sweep
        if not sweep:
            return notes
        if not sweep.is_finished and not self.edit:
            notes.append(f"Cross-validating as it plays: {sweep.completed_count / len(sweep.param_values):.0%} done")
        if settings.penalty == "none" and self.weights[-1] == 0 and len(set(self.cloud.x.tolist())) <= settings.degree:
            notes.append(f"Too few different x to settle degree {settings.degree}")
        if self.displayed_fold is not None:
            notes.append(f"Without fold {self.displayed_fold + 1}")
        # With stacked viewports the equation would cover the curve, so it is then shown only for an imported table.
        is_stacked = self.plane and settings.panels == "both" and split_stage(self.stage)[0].bottom > self.stage.bottom
        if is_stacked and not self.data.source:
            return notes
        return [*filter(None, [self._get_fit_readouts()["equation"]]), *notes]

    def results(self) -> dict[str, Any]:
        residuals = self.residuals * self.cloud.scaling.y.half_range
        return {"fit": self.cloud.y - residuals, "residual": residuals}

    def export_tables(self) -> Frame:
        return super().export_tables() | build_tables(self)

    def readouts(self) -> Readouts:
        names = "training_error", "held_out_error", "r_squared", "weights_in_use", "best", "equation"
        readouts, sweep = super().readouts() | dict.fromkeys(names), self.parameter_sweep
        if not sweep:
            return readouts
        self._validation_error = self._validation_error or sweep.get_validation_error(self.hyperparameter)
        if self._validation_error:
            error, is_exact = self._validation_error
            readouts["held_out_error"] = self.error_scale * error if is_exact else f"≈ {self.error_scale * error:.2g}"
        if sweep.is_finished and sweep.is_validated:
            readouts["best"] = sweep.param_values[sweep.best_index].item()
        return readouts | self._get_fit_readouts()

    def _get_fit_readouts(self) -> Readouts:
        return self._fit_readout_cache.get(self._fit_count, self._describe_fit)

    def _describe_fit(self) -> Readouts:
        variance, scaling = float(self.cloud.scaled_xy[1].var()), self.cloud.scaling
        return {
            "equation": format_equation(self.weights, scaling),
            "training_error": self.error_scale * float(self.objective.compute_mean_error(self.residuals)),
            "r_squared": 1 - float(np.mean(self.residuals**2)) / variance if variance > 1e-24 else None,
            "weights_in_use": f"{np.count_nonzero(self.weights[1:])} of {self.settings.degree}",
            **describe_coefficients(self.weights, scaling),
        }
