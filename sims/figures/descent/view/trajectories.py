"""The optimizers' paths, on the map and on the 3-D mesh. The column `racer` is an index into OPTIMIZER_LABELS."""

from functools import cached_property

import numpy as np

from sims.arrays import F64Matrix
from sims.descent import Run
from sims.simulation import Frame, Layer
from sims.toolkit.layers import freeze_layer
from sims.toolkit.memo import LastValueCache, LayerCache

from ..settings import OPTIMIZER_LABELS
from .formatting import build_shape_layer, truncate_shapes
from .loss_chart import LossChart
from .surface_mesh import SurfaceMesh, build_3d_layer

#: A canvas draws incorrectly at coordinates much larger than this.
MAX_DRAWN_COORDINATE = 1e6
#: Among a run's first MAX_MARKED_STEPS, a step has a marker if it is longer than this fraction of the view's size.
MIN_MARKED_LENGTH, MAX_MARKED_STEPS = 0.012, 80


class Trajectories:
    def __init__(self, runs: dict[str, Run]) -> None:
        self.runs = runs
        self.optimizer_indices = np.array([list(OPTIMIZER_LABELS).index(name) for name in runs], np.int32)
        #: The step count of the longest run.
        self.step_count = max((run.step_count for run in runs.values()), default=0)
        self._paths = [_clip_points(run.path.T).copy() for run in runs.values()]
        self._path_layer = freeze_layer(build_shape_layer(self._paths, racer=self.optimizer_indices))
        self._layer_cache = LayerCache()
        self._marker_cache: LastValueCache[tuple[Layer, np.ndarray]] = LastValueCache()
        self._projection_cache: LastValueCache[tuple[list[tuple[F64Matrix, np.ndarray]], Layer]] = LastValueCache()

    @cached_property
    def loss_chart(self) -> LossChart:
        return LossChart(list(self.runs.values()), self.optimizer_indices)

    def get_positions(self, step: int) -> F64Matrix:
        """Return each optimizer's position at `step`, as a row of x and a row of y."""
        return np.array([[path.item(axis, min(step, path.shape[1] - 1)) for path in self._paths] for axis in (0, 1)])

    def build_map_layers(self, step: int, view_size: float) -> Frame:
        """Return the whole paths, the trails up to `step` with a marker at each long step, and the positions."""
        markers, marker_steps = self._marker_cache.get(view_size, self._find_markers, view_size)
        positions, marker_step = self.get_positions(step), min(step, MAX_MARKED_STEPS)
        # Only some optimizers have probes.
        probing = {name: run for name, run in self.runs.items() if step < run.step_count and run.probes.size}
        probe_key = step if probing else None
        return {
            "routes": self._path_layer,
            "trails": truncate_shapes(self._path_layer, step + 1),
            **self._layer_cache.get("beads", (view_size, marker_step), _select_markers, markers, marker_steps, step),
            **self._layer_cache.get("probes", probe_key, self._build_probe_layers, probing, step),
            "racers": {"x": positions[0], "y": positions[1], "racer": self.optimizer_indices},
        }

    def _find_markers(self, view_size: float) -> tuple[Layer, np.ndarray]:
        """Return the layer of all the markers, and the step at which each appears."""
        steps = [_find_long_steps(path[:, :MAX_MARKED_STEPS], MIN_MARKED_LENGTH * view_size) for path in self._paths]
        layer = self._join_points([path[:, indices] for path, indices in zip(self._paths, steps, strict=True)])
        return layer, np.concatenate([np.zeros(0, np.intp), *steps])

    def _build_probe_layers(self, probing: dict[str, Run], step: int) -> Frame:
        probes = {
            name: _clip_points(run.probes[step].T) if name in probing else np.zeros((2, 0))
            for name, run in self.runs.items()
        }
        return {
            "probes": self._join_points(list(probes.values())),
            "simplex": build_shape_layer([probes["nelder_mead"]] if "nelder_mead" in probes else []),
        }

    def build_3d_layers(self, step: int, mesh: SurfaceMesh) -> Frame:
        """Return the whole paths, the trails up to `step`, and the positions, all projected onto `mesh`."""
        projections, path_layer = self._projection_cache.get(mesh, self._project_paths, mesh)
        trails = [path[:, : columns[min(step, len(columns) - 1)] + 1] for path, columns in projections]
        return {
            "routes_3d": path_layer,
            "trails_3d": self._join_3d(trails, gap=1),
            "racers_3d": self._join_3d([trail[:, -1:] for trail in trails], gap=0),
        }

    def _project_paths(self, mesh: SurfaceMesh) -> tuple[list[tuple[F64Matrix, np.ndarray]], Layer]:
        projections = [mesh.project_path(path) for path in self._paths]
        return projections, freeze_layer(self._join_3d([path for path, _ in projections], gap=1))

    def _join_points(self, groups: list[F64Matrix]) -> Layer:
        """Concatenate one group of points for each optimizer."""
        x, y = np.concatenate([np.zeros((2, 0)), *groups], axis=1)
        sizes = np.array([group.shape[1] for group in groups], np.intp)
        return {"x": x, "y": y, "racer": np.repeat(self.optimizer_indices, sizes)}

    def _join_3d(self, groups: list[F64Matrix], gap: int) -> Layer:
        """Concatenate one group of 3-D points for each optimizer, with `gap` columns of NaN after each."""
        parts = [part for group in groups for part in (group, np.full((3, gap), np.nan))]
        layer = build_3d_layer(np.concatenate([np.zeros((3, 0)), *parts], axis=1))
        sizes = np.array([group.shape[1] + gap for group in groups], np.intp)
        return layer | {"racer": np.repeat(self.optimizer_indices, sizes)[: len(layer["x"])]}


def _select_markers(markers: Layer, marker_steps: np.ndarray, step: int) -> Frame:
    is_reached = marker_steps <= step
    return {"beads": {name: values[is_reached] for name, values in markers.items()}}


def _clip_points(points: F64Matrix) -> F64Matrix:
    return np.clip(points, -MAX_DRAWN_COORDINATE, MAX_DRAWN_COORDINATE)


def _find_long_steps(path: F64Matrix, min_length: float) -> np.ndarray:
    """Return the index in `path` of the end of each step that is longer than `min_length`."""
    return 1 + np.flatnonzero(np.hypot(*np.diff(path)) > min_length)
