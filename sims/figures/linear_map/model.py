"""A 2 × 2 matrix to drag or type, shown under six topics.

The settings alone determine the final frame. A run is an animation that rewinds and then arrives at that frame again.
"""

import math
from typing import Any

import numpy as np

from sims.arrays import F64Matrix, F64Vector
from sims.linear.algebra import PrincipalAxes, principal_axes, rotation_matrix, solve
from sims.pointer import View
from sims.points import CUSTOM, PointEditor
from sims.points.table_import import CloudSource
from sims.settings import get_assigned_values
from sims.simulation import Frame, Readouts, command
from sims.toolkit.layers import smoothstep
from sims.toolkit.memo import LastValueCache, LayerCache
from sims.toolkit.undo import UndoStack

from .export import build_tables
from .interaction import HandleDrag, LinearMapInteraction
from .notation import format_entries, parse_matrix, parse_vector
from .settings import EXAMPLES, PCA_TOPIC, UNDOABLE_SETTINGS, VECTOR_SETTINGS, LinearMapSettings
from .view import stage
from .view.animation import REVOLUTION_S, REWIND_S, TRANSFORM_S
from .view.pca import HANDLE_DISTANCE, get_line_direction, get_pca_notes
from .view.topics import describe_matrix

#: The half-width and half-height of the region that is always visible.
MIN_HALF_EXTENTS = np.array([2.6, 2.05])
#: The fraction of a narrow stage's height that the headline covers.
HEADLINE_FRACTION = 0.25


class LinearMap(PointEditor):
    """`A` and `vectors` are parsed from the text settings."""

    settings = LinearMapSettings()

    def setup(self) -> None:
        super().setup()
        self.interaction = LinearMapInteraction(self)
        #: Earlier values of UNDOABLE_SETTINGS. The points have their own stack.
        self.settings_undo_stack: UndoStack[dict[str, Any]] = UndoStack()
        self._output_cache: LastValueCache[tuple[Frame, Readouts]] = LastValueCache()
        self._matrix_readout_cache: LastValueCache[Readouts] = LastValueCache()
        self._layer_cache = LayerCache()
        self._is_narrow = False
        self._load_settings()
        self._fit_extent()
        self._update_pca()
        if not self._shows_points:
            half_size = max(self.plane_extent["x"][1], self.plane_extent["y"][1])
            self.view = View(-half_size, half_size, -half_size, half_size)

    @property
    def _shows_points(self) -> bool:
        return self.settings.topic == PCA_TOPIC

    # The animation

    def reset(self) -> None:
        self.time_s = 0.0

    def step(self) -> None:
        self.seek(self.steps + 1)

    def last_step(self) -> int:
        return round(self._duration_s * self.steps_per_second)

    def seek(self, step: int) -> None:
        # The last frame is the same as the first.
        is_finished = step >= self.last_step()
        self.time_s, self.halted = (0.0, "finished") if is_finished else (step / self.steps_per_second, None)

    @command
    def replay(self) -> None:
        """Wind back, and play the movement again."""
        self.restart()

    def finish_animation(self) -> None:
        self.steps = self.last_step()
        self.seek(self.steps)

    @property
    def _duration_s(self) -> float:
        topic = self.settings.topic
        transform_s = REWIND_S + TRANSFORM_S * (math.ceil(self.settings.moves) if topic == "svd" else 1)
        durations_s = {"eigenvectors": transform_s + REVOLUTION_S, "dot_product": REVOLUTION_S, PCA_TOPIC: REVOLUTION_S}
        return durations_s.get(topic, transform_s)

    @property
    def _revolution_rad(self) -> float:
        """The angle by which the animation has rotated x or v. The projection line rotates by half of it."""
        return math.tau * smoothstep(max(self.time_s + REVOLUTION_S - self._duration_s, 0) / REVOLUTION_S)

    @property
    def _tilt_deg(self) -> float:
        return self.settings.tilt + math.degrees(self._revolution_rad) / 2

    # The matrix and the vectors

    def changed(self, names: set[str]) -> None:
        previous_values = self._undoable_values
        # Invalid text raises here, before any state has changed.
        self._parse_settings()
        super().changed(names)
        self._load_settings()
        if self._undoable_values != previous_values:
            series = ("direction", self.edit_id) if names == {"direction"} else None
            self.settings_undo_stack.push(previous_values, series)
        if names & {"topic", "mapped", "matrix", *VECTOR_SETTINGS}:
            self._fit_extent()
        if names & {"topic", "example", "seed", "preset"}:
            self.restart()
        else:
            self.finish_animation()

    def apply_settings(self, values: dict[str, Any]) -> None:
        """Assign `values` and show the result, without an undo step."""
        self.settings.update(**values)
        self._load_settings()
        self.finish_animation()

    def _parse_settings(self) -> tuple[F64Matrix, dict[str, F64Vector]]:
        matrix, texts = parse_matrix(self.settings.matrix), self.settings.get_values(VECTOR_SETTINGS)
        return matrix, {name: parse_vector(text, name) for name, text in texts.items()}

    def _load_settings(self) -> None:
        self.A, self.vectors = self._parse_settings()
        self._undoable_values = self.settings.get_values(UNDOABLE_SETTINGS)
        self.settings.example = next(
            (name for name, text in EXAMPLES.items() if text == format_entries(self.A)), CUSTOM
        )

    def get_handles(self) -> dict[str, F64Vector]:
        """Return the position of each draggable handle, by name."""
        topic = self.settings.topic
        if topic == PCA_TOPIC:
            if not self.pca or self.settings.tool != "move":
                return {}
            return {"line": self.pca.mean - HANDLE_DISTANCE * get_line_direction(self.pca, self._tilt_deg)}
        if topic == "dot_product":
            return {"u": self.vectors["u"], "v": rotation_matrix(self._revolution_rad) @ self.vectors["v"]}
        topic_handles = {
            "eigenvectors": {"x": rotation_matrix(math.radians(self.settings.direction) + self._revolution_rad)[:, 0]},
            "solve": {"b": self.vectors["b"]},
        }
        return topic_handles.get(topic, {}) | {"a1": self.A[:, 0], "a2": self.A[:, 1]}

    @command
    def undo(self) -> None:
        """Take back the last change (Ctrl+Z)."""
        if self._shows_points:
            super().undo()
            return
        if isinstance(self.interaction.drag, HandleDrag):
            self.interaction.cancel_drag()
        else:
            self.apply_settings(self.settings_undo_stack.pop())
        self._fit_extent()

    # The points

    def points_changed(self, is_new_data: bool) -> None:
        self._update_pca()
        if is_new_data:
            self.restart()
        else:
            self.finish_animation()

    def _update_pca(self) -> None:
        pca = principal_axes(self.cloud.samples) if len(self.cloud) > 1 else None
        self.pca: PrincipalAxes | None = pca if pca and pca.variances.any() else None

    @command
    def clear(self) -> None:
        """Start on a blank sheet. Undo brings the points back."""
        # A script may call this while the points are hidden.
        if self._shows_points:
            super().clear()

    def use_source(self, source: CloudSource) -> None:
        super().use_source(source)
        self.settings.topic = PCA_TOPIC

    # Saving

    def save_work(self) -> Any:
        return super().save_work() | {"undo_settings": self.settings_undo_stack.save()}

    def restore_work(self, work: Any) -> None:
        super().restore_work(work)
        self.settings_undo_stack.restore(work["undo_settings"])

    def shows_work(self) -> bool:
        return self._shows_points and super().shows_work()

    def results(self) -> dict[str, Any]:
        if not self.pca:
            return {}
        (x_axis, y_axis), (mean, axes, variances) = self.cloud.scaling, self.pca
        # Columns with different scales have no common unit, so their scores are in standard deviations.
        scale = x_axis.half_range if x_axis.half_range == y_axis.half_range else 1 / math.sqrt(variances.mean())
        first, second = scale * axes @ (self.cloud.samples - mean).T
        return {"pc1": first, "pc2": second}

    def export_tables(self) -> Frame:
        return (super().export_tables() if self._shows_points else {}) | build_tables(self)

    # Output

    def look(self, view: View) -> None:
        super().look(view)
        if self._is_narrow != view.is_narrow:
            self._is_narrow = view.is_narrow
            self._fit_extent()

    def _fit_extent(self) -> None:
        """Set `plane_extent` to contain every handle, below the headline. A drag does not call this."""
        corner = self.A.sum(axis=1)
        points = [*self.A.T, corner, np.hypot(*self.A.T)]
        if self.settings.topic == "dot_product":
            points = [self.vectors["u"], self.vectors["v"]]
            points += [self.A @ point for point in points if self.settings.mapped]
        elif self.settings.topic == "solve":
            # The solution of a nearly singular system is too large to keep in view.
            solution = solve(self.A, self.vectors["b"]).x
            points = [*self.A.T, self.vectors["b"], *np.clip([solution, solution[0] * self.A[:, 0]], -5, 5)]
        x, y = np.maximum(MIN_HALF_EXTENTS, 1.16 * np.abs(points).max(axis=0)).tolist()
        max_y = 1.1 * float(np.max([point[1] for point in points if point is not corner]))
        top = max(y, (max_y + HEADLINE_FRACTION * y) / (1 - HEADLINE_FRACTION)) if self._is_narrow else y
        self.plane_extent = {"x": [-x, x], "y": [-y, top]}

    def frame(self) -> Frame:
        return (super().frame() if self._shows_points else {"view": self.plane_extent}) | self._get_output()[0]

    def readouts(self) -> Readouts:
        if not self._shows_points:
            return self._get_output()[1]
        readouts = super().readouts() | self._get_output()[1]
        if len(self.cloud) and not self.pca:
            readouts["message"] = "It takes two different points to have an axis."
        return readouts

    def get_notes(self) -> list[str]:
        return super().get_notes() + (get_pca_notes(self.cloud, self.pca) if self.pca else [])

    def _get_output(self) -> tuple[Frame, Readouts]:
        key = get_assigned_values(self), self.time_s, self.view, self.cloud
        return self._output_cache.get(key, self._build_output)

    def _build_output(self) -> tuple[Frame, Readouts]:
        if self._shows_points:
            return stage.draw_points(self.view, self.settings, self.get_handles(), self.cloud, self.pca, self._tilt_deg)
        handles = self.get_handles()
        frame, readouts = stage.draw_plane(self.view, self.settings, handles, self.A, self.time_s, self._layer_cache)
        return frame, self._matrix_readout_cache.get(self.A.tobytes(), describe_matrix, self.A) | readouts
