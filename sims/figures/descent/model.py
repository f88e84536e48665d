"""Optimizers on one loss. `reset` computes every run in full, and a step only advances the playback."""

from typing import Any

import numpy as np

from sims.descent import (
    GRADIENT_FREE_METHODS,
    Formula,
    LineFit,
    Loss,
    Run,
    record_run,
    run_gradient_free,
    run_optimizers,
)
from sims.numerics.optimizers import NAMES, create_basic_rule
from sims.pointer import Grip, Pointer, View
from sims.simulation import Frame, Readouts, Simulation, command
from sims.toolkit.layers import build_point_layer
from sims.toolkit.memo import LastValueCache, LayerCache

from .custom_optimizer import generate_points
from .export import build_tables
from .interaction import DescentInteraction
from .serialization import decode_points, encode_points
from .settings import DescentSettings
from .surfaces import LINE_FIT_POINTS, SURFACES, format_bowl_formula
from .view.arrows import build_arrow_layers
from .view.contours import ContourMap, get_view_size
from .view.inset import build_inset_layers
from .view.readouts import build_loss_readouts, build_run_readouts, get_message
from .view.surface_mesh import SurfaceMesh, build_3d_layer
from .view.trajectories import Trajectories

#: Samples across the map. The line fit is a quadratic that is resampled at each move of a point, so it has fewer.
SAMPLE_COUNT, LINE_FIT_SAMPLE_COUNT = 190, 80
BATCH_SIZES = {"full": 0, "minibatch": 4, "single": 1}
#: The settings that do not affect the runs.
DISPLAY_SETTINGS = {"view", "playback", "inspect", "arrows"}


class Descent(Simulation):
    settings = DescentSettings()

    @property
    def steps_per_second(self) -> float:  # type: ignore[override]
        return float(self.settings.playback)

    def setup(self) -> None:
        self.points = np.array(LINE_FIT_POINTS)
        #: Restored when the reader selects the custom surface again.
        self.custom_formula = SURFACES["custom"].formula
        self.default_view = self.stage_view = SURFACES[self.settings.surface].default_view
        self.interaction = DescentInteraction(self)
        self._loss_cache: LastValueCache[Loss] = LastValueCache()
        self._contour_cache: LastValueCache[ContourMap] = LastValueCache()
        self._mesh_cache: LastValueCache[SurfaceMesh] = LastValueCache()
        self._layer_cache = LayerCache()
        self._select_custom_if_edited(explicit_names=set(self.param))

    def reset(self) -> None:
        self._update_loss()
        if self.default_view != (default_view := SURFACES[self.settings.surface].default_view):
            self.default_view = default_view
            self.stage_view = expand_to_aspect(default_view, self.stage_view.width / self.stage_view.height)
        self.runs = self._compute_runs()
        self.trajectories = Trajectories(self.runs)
        self.start_loss = self.loss.evaluate_at(*self.settings.start)
        self.seek(0)

    def step(self) -> None:
        if self.steps + 1 >= self.last_step():
            self.halted = self._get_final_status()

    def last_step(self) -> int:
        return self.trajectories.step_count

    def seek(self, step: int) -> None:
        if self.interaction.is_editing:
            self.halted = "held"
        elif step >= self.last_step():
            self.halted = self._get_final_status()

    def _compute_runs(self) -> dict[str, Run]:
        settings = self.settings
        start, max_steps = settings.start, settings.max_steps
        names = [name for name in NAMES if name in settings.optimizers]
        rules = [
            create_basic_rule(name, settings.get_learning_rate(name), settings.get_momentum(name)) for name in names
        ]
        runs = dict(zip(names, run_optimizers(self.loss, rules, start, max_steps), strict=True))
        for name in GRADIENT_FREE_METHODS:
            if name in settings.optimizers:
                runs[name] = run_gradient_free(self.loss, name, start, max_steps, settings.search_radius, settings.seed)
        if "custom" in settings.optimizers:
            points = generate_points(self.loss, np.array(start, float), settings.sgd_rate)
            runs["custom"] = record_run(self.loss, points, start, max_steps)
        return runs

    def _get_final_status(self) -> str:
        """Return the status that all runs have, or "finished" if they differ."""
        statuses = {run.status for run in self.runs.values()}
        return statuses.pop() if len(statuses) == 1 else "finished"

    def _update_loss(self) -> None:
        """Build the loss if its arguments have changed. Its contours and mesh are cached for as long as it is."""
        settings = self.settings
        call: tuple[Any, ...]
        if settings.surface == "line_fit":
            call = LineFit, *self.points.tolist(), settings.standardise, BATCH_SIZES[settings.batch], settings.seed
        elif settings.surface == "bowl":
            call = Formula, format_bowl_formula(settings.condition, settings.rotation)
        else:
            call = Formula, settings.formula
        self.loss = self._loss_cache.get(call, *call)
        if settings.surface == "custom":
            self.custom_formula = settings.formula

    def changed(self, names: set[str]) -> None:
        if "surface" in names and self.settings.formula == SURFACES["custom"].formula:
            self.settings.formula = self.custom_formula
        if "formula" in names:
            self._select_custom_if_edited(explicit_names=names)
        if names - DISPLAY_SETTINGS:
            # An invalid formula must raise before `restart` resets the step.
            self._update_loss()
            self.restart()

    def _select_custom_if_edited(self, explicit_names: set[str]) -> None:
        """Select the custom surface if the formula is not the selected surface's.

        Settings that have that surface's defaults take the custom ones, unless they are in `explicit_names`.
        """
        settings = self.settings
        surface = SURFACES[settings.surface]
        if settings.surface != "custom" and settings.formula != surface.formula:
            # Raise any ParseError before another setting changes.
            Formula(settings.formula)
            at_default = {name for name, value in surface.get_preset().items() if getattr(settings, name) == value}
            preset = SURFACES["custom"].get_preset()
            settings.update(surface="custom", **{name: preset[name] for name in at_default - explicit_names})

    @command
    def restore_points(self) -> None:
        """Put the line fit's points back where they began."""
        self.restore(LINE_FIT_POINTS)

    def save(self) -> Any:
        return encode_points(self.points)

    def restore(self, saved: Any) -> None:
        self.points = decode_points(saved)
        self.restart()

    def look(self, view: View) -> None:
        self.stage_view = view

    def pointer(self, event: Pointer) -> Grip:
        return self.interaction.handle_event(event)

    @property
    def contours(self) -> ContourMap:
        loss, view = self.loss, self.stage_view
        sample_count = LINE_FIT_SAMPLE_COUNT if isinstance(loss, LineFit) else SAMPLE_COUNT
        return self._contour_cache.get((loss, view), lambda: ContourMap(loss, view, sample_count, margin=0.06))

    @property
    def mesh(self) -> SurfaceMesh:
        view = self.stage_view if self.stage_view.by_reader else self.default_view
        return self._mesh_cache.get((self.loss, view), SurfaceMesh, self.loss, view)

    @property
    def displayed_step(self) -> int:
        """During a drag, every run is shown to its end."""
        return self.last_step() if self.interaction.is_editing else self.steps

    def frame(self) -> Frame:
        view, step = self.default_view, self.displayed_step
        return {
            "view": {"x": [view.left, view.right], "y": [view.bottom, view.top]},
            **(self._build_map_layers(step) if self.settings.view == "map" else self._build_3d_layers(step)),
            **self.trajectories.loss_chart.get_layers(step),
        }

    def _build_map_layers(self, step: int) -> Frame:
        settings, view, trajectories = self.settings, self.stage_view, self.trajectories
        layers = self.contours.layers | trajectories.build_map_layers(step, get_view_size(view))
        start = settings.start
        layers |= self._layer_cache.get("start", start, lambda: {"start": build_point_layer([start])})
        active_runs = {name: run for name, run in self.runs.items() if step < run.step_count}
        if settings.arrows and step and active_runs:
            inspected_run = active_runs.get(settings.inspect) or next(iter(active_runs.values()))
            layers |= build_arrow_layers(self.loss, inspected_run, step, view)
        if isinstance(self.loss, LineFit):
            lines = [self.loss.get_line(x, y) for x, y in trajectories.get_positions(step).T]
            layers |= build_inset_layers(view, self.points, lines, trajectories.optimizer_indices)
        return layers

    def _build_3d_layers(self, step: int) -> Frame:
        mesh = self.mesh
        start = mesh.to_scene(np.reshape(self.settings.start, (2, 1)), np.nan_to_num([self.start_loss]))
        return mesh.layers | self.trajectories.build_3d_layers(step, mesh) | {"start_3d": build_3d_layer(start)}

    def export_tables(self) -> Frame:
        return build_tables(self.loss, self.runs, self.displayed_step, self.points)

    def readouts(self) -> Readouts:
        step = self.displayed_step
        return {
            **build_run_readouts(self.runs, step),
            "message": get_message(self.runs, step, self.start_loss),
            **build_loss_readouts(self.loss, self.settings),
        }


def expand_to_aspect(view: View, aspect: float) -> View:
    """Expand `view` about its center until width / height is `aspect`, as the stage is about to."""
    x_padding, y_padding = max(view.height * aspect - view.width, 0) / 2, max(view.width / aspect - view.height, 0) / 2
    return View(view.left - x_padding, view.right + x_padding, view.bottom - y_padding, view.top + y_padding)
