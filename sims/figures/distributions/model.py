"""Draws samples from a distribution, and compares their means with the central limit theorem."""

from typing import Any, Self

import numpy as np

from sims.arrays import F32Vector, I32Vector
from sims.distributions.univariate import normalise_weights
from sims.pointer import Grip, Pointer, View
from sims.simulation import Frame, Readouts, Simulation, command
from sims.tables.writer import write_table
from sims.toolkit.undo import UndoStack

from .drawn_density import KNOTS, Drawing, get_preset_heights
from .export import build_tables
from .families import BLANK_FAMILY, build_drawn_family, build_named_family
from .interaction import DistributionsInteraction
from .sampling import Sampler, derive_key
from .serialization import decode_heights
from .settings import CUSTOM_SHAPE, DistributionsSettings, parse_weights
from .view import sample_statistics
from .view.animation import AVERAGING_S, MEAN_FALL_S
from .view.stage import Stage

#: A change of parameters recomputes at most this many draws, so that a drag stays responsive. The rest are replayed.
MAX_RECOMPUTED_DRAWS = 400_000
#: The limit on the layout's distance from its centre. The stage always shows at least -1 to 1.
MAX_VIEW_EXTENT = 8


class Distributions(Simulation):
    """Takes samples of n draws from a distribution, and averages each."""

    settings = DistributionsSettings()

    @property
    def heights(self) -> I32Vector:
        """The heights of the displayed drawing."""
        if self.settings.shape != CUSTOM_SHAPE:
            return get_preset_heights(self.settings.shape)
        return np.zeros(len(KNOTS), np.int32) if self.custom_heights is None else self.custom_heights

    @property
    def means(self) -> F32Vector:
        """The sample means that have reached the lower histogram."""
        return self.sampler.means[: self.mean_count]

    def setup(self) -> None:
        self._validate_weights()
        self.custom_heights: I32Vector | None = None
        self.undo_stack: UndoStack[Drawing] = UndoStack()
        self.view = View(-1.6, 1.6, -1, 1)
        self.interaction = DistributionsInteraction(self)

    def reset(self) -> None:
        # A drag ends where it is, since its viewport and handle may belong to another distribution.
        self.interaction.drag = None
        self.key = derive_key(self.settings.seed)
        #: The number of samples due in the upper histogram, with a fraction, and of means in the lower one.
        self.progress, self.mean_count = 0.0, 0
        self._rebuild_sampler(0)

    def step(self) -> None:
        self._advance(step_count=1)

    def _advance(self, sample_count: float = 0, step_count: int = 0) -> None:
        """Take `sample_count` samples, and those due in `step_count` steps. Their means follow after the animation."""
        sampler, speed = self.sampler, self.settings.speed
        self.progress = progress = self.progress + sample_count + speed * step_count / self.steps_per_second
        sampler.sample_until(int(progress))
        due_mean_count = int(progress - speed * (AVERAGING_S + MEAN_FALL_S))
        self.mean_count = min(sampler.sample_count, max(self.mean_count, due_mean_count))
        self.halted = "finished" if self.mean_count == len(sampler.means) else None

    def resample(self) -> None:
        """Map the same uniform variates through the current distribution, so the histograms change continuously."""
        self._rebuild_sampler(self.sampler.sample_count)

    def _rebuild_sampler(self, sample_count: int) -> None:
        settings = self.settings
        family = build_drawn_family(self.heights) if settings.distribution == "drawn" else build_named_family(settings)
        self.is_blank, self.family = family is None, family or BLANK_FAMILY
        self.sampler: Sampler = Sampler(
            self.family.distribution, self.family.bins, settings.n, settings.samples, self.key
        )
        self.stage: Stage = Stage(self.family, self.sampler, self.view, settings.magnify)
        sample_count = 0 if self.is_blank else min(sample_count, settings.samples, MAX_RECOMPUTED_DRAWS // settings.n)
        if int(self.progress) != sample_count:
            self.progress, self.mean_count = sample_count, min(self.mean_count, sample_count)
        self._advance()
        self.halted = "blank" if self.is_blank else self.halted

    def _validate_weights(self) -> None:
        """Reject invalid weights even while they are unused, since their control is then hidden."""
        normalise_weights(parse_weights(self.settings.weights))

    def changed(self, names: set[str]) -> None:
        self._validate_weights()
        if names & {"seed", *self.restart_on}:
            self.restart()
        elif names - {"speed", "magnify"}:
            self.resample()
        elif "magnify" in names:
            self.look(self.view)

    def look(self, view: View) -> None:
        # The numbers of ticks and beads grow with the view, so it is clamped beyond any real screen's aspect ratio.
        edges = np.clip([-view.left, view.right, -view.bottom, view.top], 1, MAX_VIEW_EXTENT) * [-1, 1, -1, 1]
        self.view = View(*edges.tolist())
        self.stage = Stage(self.family, self.sampler, self.view, self.settings.magnify)

    def pointer(self, event: Pointer) -> Grip:
        return self.interaction.handle_event(event)

    def get_drawing(self) -> Drawing:
        return self.settings.shape, self.custom_heights

    def set_drawing(self, drawing: Drawing) -> None:
        self.settings.shape, self.custom_heights = drawing
        self.resample()

    @command
    def add_samples(self) -> None:
        """Take 1,000 more samples at once."""
        if self.is_blank:
            raise ValueError("draw a density first")
        settings, target_count = self.settings, self.sampler.sample_count + 1000
        settings.samples = min(max(settings.samples, target_count), self.param["samples"].bounds[1])
        self._rebuild_sampler(0)
        self._advance(min(target_count, settings.samples))
        self.mean_count = self.sampler.sample_count
        self._advance()

    @command
    def undo(self) -> None:
        """Take back the last stroke."""
        self.set_drawing(self.undo_stack.pop())

    @command
    def clear(self) -> None:
        """Start from a blank sheet."""
        self.undo_stack.push(self.get_drawing())
        self.set_drawing((CUSTOM_SHAPE, None))

    @command
    def download(self) -> str:
        """Save each sample's first draw and its mean, as CSV."""
        first_draws = self.sampler.fill_draws(0, np.empty(self.mean_count, np.float32), stride=self.settings.n)
        return write_table({"sample": range(1, self.mean_count + 1), "first_draw": first_draws, "mean": self.means})

    def save(self) -> Any:
        return None if self.custom_heights is None else self.custom_heights.tolist()

    def restore(self, saved: Any) -> None:
        self.set_drawing((self.settings.shape, decode_heights(saved)))

    def save_work(self) -> Any:
        return {"drawing": self.custom_heights, "undo": self.undo_stack.save()}

    def restore_work(self, work: Any) -> None:
        self.undo_stack.restore(work["undo"])
        self.set_drawing((self.settings.shape, work["drawing"]))

    def shows_work(self) -> bool:
        settings = self.settings
        return settings.distribution == "drawn" and settings.shape == CUSTOM_SHAPE and self.custom_heights is not None

    def inherit_work(self, previous: Self) -> None:
        if self.custom_heights is None and previous.custom_heights is not None:
            self.set_drawing((self.settings.shape, previous.custom_heights))

    def frame(self) -> Frame:
        means, event = self.means, self.interaction.probe_event
        layers = self.stage.build_layers(means, self.progress, self.settings.speed)
        if self.is_blank:
            return {name: layers[name] for name in ("rules", "captions", "funnel")}
        return {
            **layers,
            **self.stage.statistics.build_layers(means),
            "probe": self.stage.build_probe_layer(event.x, event.y, means) if event else {},
        }

    def export_tables(self) -> Frame:
        return {} if self.is_blank else build_tables(self.stage, self.means, self.frame())

    def readouts(self) -> Readouts:
        moments, message = sample_statistics.compute_moments(self.sampler, self.means), ""
        if self.is_blank:
            moments, message = dict.fromkeys(moments, "–"), "Drag above the upper line to draw a density."
        elif not self.stage.normal_approximation:
            message = "One value is all but certain, so the means have no bell."
        draw_count = self.sampler.sample_count * self.settings.n
        return moments | {"draws": draw_count, "means": self.mean_count, "message": message}
