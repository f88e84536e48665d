"""A neural network that learns a curve while the reader draws it."""

import math
from typing import Any, Self

import numpy as np

from sims.points.base import BaseEditor
from sims.simulation import Frame, Readouts, command
from sims.toolkit.axis_scaling import AxisScaling
from sims.toolkit.memo import LastValueCache
from sims.toolkit.undo import EditTransaction

from . import view
from .dataset import Dataset
from .export import build_point_table, build_tables
from .interaction import CurveInteraction
from .presets import create_preset_drawing
from .serialization import CurveData, parse_drawing
from .settings import ACTIVATIONS, OPTIMIZERS, CurveSettings
from .table_import import CurveSource
from .training_run import TrainingRun
from .view import MAX_VISIBLE_DOTS, FitView, PinnedFit, PlotArea

#: The network is reinitialised if a drawing takes the magnitude of its input above this.
MAX_INPUT_MAGNITUDE = 1.25
#: The settings that apply to a run in progress.
LIVE_SETTINGS = {"rate", "ease", "momentum", "batch_size", "max_epochs"}
#: The message for each value of `halted` at which there is no usable fit.
NO_FIT_MESSAGES = {
    "waiting": "Draw a curve here",
    "diverged": "Training diverged. Lower the learning rate.",
}


class DrawACurve(BaseEditor[CurveData, CurveSource]):
    """New data reinitialise the network. After an edit, training continues from the current weights."""

    settings = CurveSettings()
    data_type = CurveData
    undo_depth = 30
    drawing_tool = "draw"

    interaction: CurveInteraction

    def setup(self) -> None:
        super().setup()
        self.interaction = CurveInteraction(self)
        self.pinned_fit: PinnedFit | None = None
        self._data_layer_cache: LastValueCache[Frame] = LastValueCache()
        self._loss_layer_cache: LastValueCache[Frame] = LastValueCache()

    # Training

    def reset(self) -> None:
        self.run = TrainingRun(self.settings, self._create_dataset())
        self.halted = self.run.halt_reason

    def restart(self) -> None:
        super().restart()
        #: The run to return to if the drag in progress is cancelled.
        self._run_before_edit = self.run

    def step(self) -> None:
        self.run.step()
        self.halted = self.run.halt_reason

    def settle(self) -> None:
        self.run.compute_losses(prefer_exact=True)

    def changed(self, names: set[str]) -> None:
        super().changed(names)
        if names & LIVE_SETTINGS:
            if self.halted == "diverged" or 0 < self.settings.max_epochs < self.run.trainer.epoch_count:
                self.restart()
            self.run.apply_settings()
            self.halted = self.run.halt_reason

    def points_changed(self, is_new_data: bool) -> None:
        if is_new_data or self.halted in NO_FIT_MESSAGES:
            self.reset()
            return
        if self.halted == "finished":
            self.run.reset_epoch_count()
        self.run.set_dataset(self._create_dataset())
        self.halted = self.run.halt_reason

    def _create_dataset(self) -> Dataset:
        return Dataset(self.data.points, self.settings.noise, self.settings.holdout)

    # Data

    @property
    def source_type(self) -> type[CurveSource]:
        return CurveSource

    def _generate_preset(self) -> CurveData:
        return CurveData(create_preset_drawing(self.settings.preset), (self.settings.preset,))

    def _import_table(self, source: CurveSource) -> CurveData:
        return CurveData(source.create_drawing(), source=source)

    def begin_edit(self) -> EditTransaction[CurveData]:
        self._run_before_edit = self.run
        return super().begin_edit()

    def finish_edit(self) -> None:
        """Reinitialise the network if the run that followed the drag is not valid for the finished drawing."""
        is_out_of_range = np.abs(self.run.dataset.x_range).max(initial=0) > MAX_INPUT_MAGNITUDE * self.run.input_scale
        # Validation points must never have been trained on, and `max_epochs` counts epochs on the finished drawing.
        if self.settings.holdout or self.settings.max_epochs or is_out_of_range:
            self.reset()

    def _roll_back_edit(self, initial_data: CurveData) -> None:
        self.run, self.halted = self._run_before_edit, None
        super()._roll_back_edit(initial_data)

    # Comparing fits

    @command
    def new_weights(self) -> None:
        """Start again from other random weights. Reset starts again from the same ones."""
        self.settings.seed = (self.settings.seed + 1) % 2**31
        self.restart()

    @command
    def pin(self) -> None:
        """Keep this fit and its loss on show, to compare with the next."""
        if self.halted in NO_FIT_MESSAGES:
            raise ValueError("there is no fit to pin")
        loss = self.run.compute_losses(prefer_exact=True).training
        self.pinned_fit = PinnedFit.from_run(self.run, f"Pinned: {self._describe_network()}\nLoss {loss:.2g}")

    @command
    def unpin(self) -> None:
        """Remove the pinned fit."""
        self.pinned_fit = None

    def _describe_network(self) -> str:
        settings, labels = self.settings, {value: label for label, value in (ACTIVATIONS | OPTIMIZERS).items()}
        hidden_layers = f"{settings.layers} × {settings.units} {labels[settings.activation]}"
        return f"{hidden_layers if settings.layers else 'a straight line'}, {labels[settings.optimizer]}"

    # Saving

    @command
    def download(self) -> str:
        """Save each point with the network's value there, as CSV in the points' own units."""
        return self._write_csv(lambda: build_point_table(self.run))

    def export_tables(self) -> Frame:
        return build_tables(self.run, self._plot_area, self.frame()["units"], self.pinned_fit)

    def save(self) -> Any:
        """A link reaches the site's host, so it never includes a reader's file."""
        data = self.committed_data
        return data.link_strokes if self.shows_work() and not data.source else None

    def restore(self, saved: Any) -> None:
        self._use_data(CurveData(parse_drawing(saved)), is_new_data=True)

    def get_link_note(self) -> str:
        data = self.committed_data
        if data.source:
            return "Your file is left out."
        if (strokes := self.save()) and (point_count := sum(map(len, strokes)) // 2) < len(data.points):
            return f"Your drawing is thinned from {len(data.points):,} points to {point_count:,}."
        return ""

    def save_work(self) -> Any:
        return super().save_work() | {"pin": self.pinned_fit}

    def restore_work(self, work: Any) -> None:
        if work["pin"]:
            label, axes, curve, loss_layer = work["pin"]
            self.pinned_fit = PinnedFit(label, AxisScaling.decode(axes), curve, loss_layer)
        super().restore_work(work)

    def inherit_work(self, previous: Self) -> None:
        super().inherit_work(previous)
        self.pinned_fit = previous.pinned_fit

    # Output

    @property
    def _plot_area(self) -> PlotArea:
        return PlotArea(self.data.points.scaling, view.WIDE_EXTENT if self.settings.beyond else view.DEFAULT_EXTENT)

    def frame(self) -> Frame:
        run, area, dataset = self.run, self._plot_area, self.run.dataset
        return {
            **self._data_layer_cache.get((area, dataset), view.build_data_layers, area, dataset, self.data.preset),
            **FitView(area, run).build_layers(self.settings.show_units, self.settings.show_bends),
            **self._loss_layer_cache.get((run, run.loss_curve[-1:]), view.build_loss_layers, run),
            **view.build_pinned_layers(area, self.pinned_fit),
            "nib": area.build_layer(self.interaction.pen_tip),
            "eraser": area.build_layer(self.interaction.eraser_outline),
            "notes": area.build_caption_layer("\n".join(self._get_notes()), is_at_top=False),
        }

    def readouts(self) -> Readouts:
        losses, source = self.run.compute_losses(prefer_exact=bool(self.halted)), self.data.source
        column_titles = source.titles if source and len(source.titles) > 2 else []
        return self.get_table_readouts() | {
            "loss": losses.training if math.isfinite(losses.training) else None,
            "validation_loss": losses.validation if math.isfinite(losses.validation) else None,
            "epochs": self.run.trainer.epoch_count,
            "points": len(self.data.points),
            "weights": self.run.network.parameter_count,
            "x_column_options": column_titles,
            "y_column_options": column_titles,
            "message": "" if self.edit else NO_FIT_MESSAGES.get(self.halted or "", ""),
        }

    def _get_notes(self) -> list[str]:
        conditions = {
            "Converged": self.halted == "converged",
            "Stopped at the limit on epochs": self.halted == "finished",
            "Loss estimated from a sample": not self.run.compute_losses(prefer_exact=bool(self.halted)).is_exact,
            f"Showing {MAX_VISIBLE_DOTS:,} of the points": len(self.data.points) > MAX_VISIBLE_DOTS
            and self.data.source,
        }
        return [note for note, applies in conditions.items() if applies]
