"""k-means on points that the reader can edit, from centers that the reader can drag.

One step is one phase of Lloyd's algorithm: an assignment or an update.
"""

from typing import Any

import numpy as np

from sims import chance
from sims.arrays import F64Matrix
from sims.points import PointEditor
from sims.points.view import get_visible_slice
from sims.simulation import Frame, Readouts, command
from sims.toolkit.memo import LastValueCache, LayerCache

from . import view
from .export import build_tables
from .interaction import ClustersInteraction
from .parameter_sweep import INERTIA_TOLERANCE, MAX_CLUSTERS, MAX_SAMPLES, ParameterSweep, compute_total_inertia
from .run import KMeansRun, init_centers
from .serialization import parse_centers
from .settings import MAX_ATTEMPT, ClustersSettings

#: During a drag, the parameter sweep is repeated only after this many edits, since its charts are redrawn seldom.
EDITS_PER_SWEEP = 8
#: Centers that were initialised from fewer points per cluster than this are initialised again after an edit.
MIN_POINTS_PER_CLUSTER = 3


class Clusters(PointEditor):
    """After an edit the run continues from its current centers. New data or a new initialisation restart it."""

    settings = ClustersSettings()
    glides = True

    interaction: ClustersInteraction

    @property
    def steps_per_second(self) -> float:  # type: ignore[override]
        return self.settings.pace

    def setup(self) -> None:
        super().setup()
        self.interaction = ClustersInteraction(self)
        #: The initial centers, if the reader has dragged any.
        self.custom_centers: F64Matrix | None = None
        self._sweep: ParameterSweep | None = None
        self._edits_since_sweep = 0
        self._run_layer_cache: LastValueCache[Frame] = LastValueCache()
        self._total_inertia_cache: LastValueCache[float] = LastValueCache()
        self._layer_cache = LayerCache()

    def reset(self) -> None:
        settings, point_count = self.settings, len(self.cloud)
        uniforms = chance.uniform(settings.seed + (settings.attempt << 31), MAX_CLUSTERS, 1).ravel()
        centers = init_centers(self.cloud.scaled_xy, settings.k, uniforms, settings.start == "plusplus")
        self.interaction.discard_center_drag()
        has_too_few_points = len(centers) < settings.k or point_count < MIN_POINTS_PER_CLUSTER * settings.k
        self._is_init_provisional = self.custom_centers is None and has_too_few_points
        self.begin_run(centers if self.custom_centers is None or not point_count else self.custom_centers)

    def step(self) -> None:
        if not self.interaction.is_dragging_center:
            self.run.step(self.settings.rescue)
            self.halted = "converged" if self.run.phase == "converged" else None

    def begin_run(self, centers: F64Matrix) -> None:
        self.run = KMeansRun(self.cloud.scaled_xy, centers)
        self.halted = None if len(self.cloud) else "waiting"

    def keep_initial_centers(self) -> None:
        """Make the current centers those that a reset and the link start from."""
        self.custom_centers, self._is_init_provisional = self.run.centers, False

    def changed(self, names: set[str]) -> None:
        super().changed(names)
        if "seed" in names:
            self._sweep = None
        if names & {"seed", *self.restart_on}:
            self.custom_centers = None
            self.restart()
        elif "rescue" in names:
            self.begin_run(self.run.centers)

    def points_changed(self, is_new_data: bool) -> None:
        self._edits_since_sweep += 1
        self.interaction.discard_center_drag()
        if is_new_data or not len(self.cloud):
            self.custom_centers = None
        if is_new_data or self._is_init_provisional or not len(self.cloud):
            self.reset()
        else:
            self.begin_run(self.run.centers)

    @command
    def new_start(self) -> None:
        """Begin again from other centres. Reset begins again from the same ones."""
        self.settings.attempt = self.settings.attempt % MAX_ATTEMPT + 1
        self.changed({"attempt"})

    # Saving

    def save(self) -> Any:
        """The link includes the centers only if it determines their points."""
        saved = super().save()
        if self.custom_centers is None or (self.data.is_custom and not saved):
            return saved
        return (saved or {}) | {"centres": self.custom_centers.ravel().tolist()}

    def restore(self, saved: Any) -> None:
        super().restore(saved)
        if "centres" in saved:
            self.custom_centers = parse_centers(saved["centres"], self.settings.k)
            self.restart()

    def save_work(self) -> Any:
        return super().save_work() | {"centres": self.custom_centers}

    def restore_work(self, work: Any) -> None:
        super().restore_work(work)
        if work["centres"] is not None and len(work["centres"]) == self.settings.k:
            self.custom_centers = work["centres"]
            self.restart()

    def results(self) -> dict[str, Any]:
        (x_axis, y_axis), (x, y) = self.cloud.scaling, self.run.centers[self.run.labels].T
        return {
            "cluster": self.run.labels + 1,
            f"centre's {x_axis.name}": x_axis.unscale(x),
            f"centre's {y_axis.name}": y_axis.unscale(y),
        }

    def export_tables(self) -> Frame:
        return super().export_tables() | build_tables(self)

    # Output

    def interpolate_centers(self) -> tuple[F64Matrix, F64Matrix]:
        """Return the displayed centers, and the centers after the next step."""
        progress = 0.0 if self.interaction.is_dragging_center else self.partway
        return view.interpolate_centers(self.run, self.settings.rescue, progress)

    def frame(self) -> Frame:
        run, (centers, means) = self.run, self.interpolate_centers()
        show_spokes = self.settings.show_spokes
        key = run, run.iteration_count, run.phase, centers.tolist(), means.tolist(), show_spokes
        run_layers = self._run_layer_cache.get(key, view.build_run_layers, run, centers, means, show_spokes)
        cell_centers = centers if self.settings.show_cells else centers[:0]
        cells = self._layer_cache.get("cells", cell_centers.tolist(), view.build_cell_layers, cell_centers)
        frame, sweep, k = super().frame(), self._get_sweep(), self.settings.k
        frame["points"]["label"] = run.labels[get_visible_slice(len(run.labels))]
        sweep_layers = self._layer_cache.get("sweep", (sweep, k), view.build_sweep_layers, sweep, k)
        return {**frame, **run_layers, **cells, **self._get_score_layers(), **sweep_layers}

    def _get_sweep(self) -> ParameterSweep | None:
        if not len(self.cloud):
            return None
        is_stale = self._sweep is None or self._sweep.points is not self.cloud.scaled_xy
        if is_stale and not (self._sweep and self.edit and self._edits_since_sweep < EDITS_PER_SWEEP):
            self._sweep, self._edits_since_sweep = ParameterSweep(self.cloud.scaled_xy, self.settings.seed), 0
        return self._sweep

    def _get_silhouette_layers(self) -> Frame:
        run = self.run
        return self._layer_cache.get("silhouettes", (run, run.labels.tobytes()), view.build_silhouette_layers, run)

    def _get_score_layers(self) -> Frame:
        run, k, layers = self.run, self.settings.k, self._get_silhouette_layers()
        total_inertia = self._total_inertia_cache.get(run, compute_total_inertia, run.points) if len(self.cloud) else 0
        return layers | {"now": view.build_current_layer(run, k, total_inertia, layers["mean_silhouette"]["y"])}

    def get_notes(self) -> list[str]:
        k, empty_count = self.settings.k, self.run.cluster_sizes.tolist().count(0)
        conditions = {
            f"Too few different points for {k} clusters": 0 < len(self.run.centers) < k,
            "One centre has no points" if empty_count == 1 else f"{empty_count} centres have no points": empty_count,
            f"The charts use a sample of {MAX_SAMPLES:,} points": len(self.cloud) > MAX_SAMPLES,
        }
        return [note for note, applies in conditions.items() if applies] + super().get_notes()

    def readouts(self) -> Readouts:
        run, scores = self.run, self._get_silhouette_layers()["mean_silhouette"]["y"]
        return super().readouts() | {
            "move": self._describe_phase(),
            "inertia": run.inertia * self._get_inertia_scale() if len(self.cloud) else None,
            "silhouette": float(scores[0]) if np.count_nonzero(run.cluster_sizes) > 1 else None,
            "rounds": run.iteration_count,
        }

    def _get_inertia_scale(self) -> float:
        """Inertia is reported in data units if both axes have the same scale, and otherwise in variances."""
        x_axis, y_axis = self.cloud.scaling
        if x_axis.half_range == y_axis.half_range:
            return x_axis.half_range**2
        return 1 / max(float(self.cloud.scaled_xy.var(axis=1).max()), 1e-20)

    def _describe_phase(self) -> str:
        run, sweep = self.run, self._get_sweep()
        if sweep is None:
            return ""
        if run.phase == "converged":
            min_inertia = sweep.get_min_inertia(self.settings.k)
            if min_inertia < 1e-20 or self.edit or run.inertia <= (1 + INERTIA_TOLERANCE) * min_inertia:
                return "Settled: no point changes its cluster"
            return f"Stuck: inertia is {run.inertia / min_inertia - 1:,.0%} above the best found"
        count = np.count_nonzero(run.is_reassigned)
        return {
            "start": "Assign: each point joins its nearest centre",
            "assign": f"Assign: {count:,} {'point changes' if count == 1 else 'points change'} cluster",
            "update": "Update: each centre moves to its mean",
        }[run.phase]
