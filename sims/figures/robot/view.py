"""Converts a run to layers and readouts: two panes of the maze above a tape of readings. One cell is one stage unit."""

import math
from typing import Any

import numpy as np

from sims import Frame, Layer, Readouts, View
from sims.arrays import F32Matrix, F32Vector, F64Matrix, I32Vector
from sims.kernels import kernel
from sims.toolkit.layers import build_point_layer, freeze_frame
from sims.toolkit.memo import LayerCache
from sims.toolkit.viewport import Viewport

from .beliefs import BeliefWindow
from .run import Run
from .world import WAIT, World

#: How many steps the path trails cover, and for how many a kidnapping's arc is shown.
TRAIL_STEPS, KIDNAP_ARC_STEPS = 16, 8
#: The disc radius for a probability of 1.
MAX_DISC_RADIUS = 0.37
#: The probabilities at which a tile's brightness is 0 and 1.
MIN_LIT_PROBABILITY, MAX_LIT_PROBABILITY = 5e-4, 0.06
#: The (x, y) heading for each action.
HEADINGS = np.array([(0, 1), (1, 0), (-1, 0), (0, 1), (0, -1)], float)
#: The endpoints of the robot's two tracks and its nose, as (forward, left).
ROBOT_SEGMENTS = np.array([[(-0.36, 0.66), (0.36, 0.66)], [(-0.36, -0.66), (0.36, -0.66)], [(0.62, 0), (0.76, 0)]])
ROBOT_SEGMENTS_BY_ACTION = [ROBOT_SEGMENTS @ np.array([(x, y), (-y, x)]) for x, y in HEADINGS]


class Board:
    """The panes are side by side, or stacked if that makes them larger."""

    def __init__(self, world: World, view: View | None) -> None:
        self.world, self.row_count, self.column_count = world, len(world.tiles) // world.width - 2, world.width - 1
        aspect = view.width / view.height if view and view.height > 0 else 2.0
        #: The unit of margins and lettering, which keep their size on the page whatever the size of the maze.
        self.unit = unit = max(self.row_count / 11, self.column_count / 15)
        self.is_stacked = aspect < 1
        second_origin = (
            (0.0, -self.row_count - 2.6 * unit) if self.is_stacked else (self.column_count + 1.1 * unit, 0.0)
        )
        # A pane's world coordinates are (column, row).
        extent = View(-0.5, self.column_count - 0.5, -0.5, self.row_count - 0.5)
        self.panes = [
            Viewport(View(x - 0.5, x + extent.right, y - 0.5, y + extent.top), extent)
            for x, y in ((0.0, 0.0), second_origin)
        ]
        #: The bottom left corner of each pane.
        self.corners = np.array([(pane.bounds.left, pane.bounds.bottom) for pane in self.panes])
        self.left, self.right = -0.5, second_origin[0] + self.column_count - 0.5
        self.tape_y = second_origin[1] - 0.5 - 1.3 * unit
        row, column = world.to_row_column(np.arange(len(world.tiles)))
        #: The stage's (x, y) of each cell, indexed by pane and cell.
        self.cell_points = np.array([viewport.to_stage(column, row) for viewport in self.panes]).mT.copy()
        self.floor, self._layer_cache = world.floor.astype(np.int32), LayerCache()
        self.static_layers = self._build_static_layers()

    def find_pane(self, x: float, y: float) -> Viewport:
        """Return the pane whose center is nearest to (x, y)."""
        center = (self.column_count - 1) / 2, (self.row_count - 1) / 2
        return min(self.panes, key=lambda pane: math.dist(pane.to_world(x, y), center))

    def cells_to_points(self, cells: Any, pane: int | None = None) -> Any:
        """Return (x, y) on the stage for each of `cells`, in `pane`, or in both if that is None."""
        if pane is None:
            return self.cell_points.take(cells, axis=1).reshape(-1, 2)
        return self.cell_points[pane].take(cells, axis=0)

    def _build_static_layers(self) -> Frame:
        floor, unit = self.world.floor, self.unit
        x, y = self.corners.T
        margin = 0.24 * unit
        frame: Frame = {
            "view": {
                "x": np.array([self.left - 0.8 * unit, self.right + 0.8 * unit]),
                "y": np.array([self.tape_y - 1.7 * unit, self.row_count - 0.5 + 2.3 * unit]),
            },
            "walls": {
                "left": x - margin,
                "right": x + self.column_count + margin,
                "bottom": y - margin,
                "top": y + self.row_count + margin,
            },
            "filtered": build_point_layer(self.cells_to_points(floor, 0)),
            "smoothed": build_point_layer(self.cells_to_points(floor, 1)),
            "corridors": build_point_layer(self.cells_to_points(floor)),
            "titles": build_point_layer(self.corners + np.array([0, self.row_count + 0.45 * unit]))
            | {"name": ["Filtered", "Smoothed"], "pane": np.arange(2, dtype=np.uint8)},
            "floor": build_point_layer(self.cells_to_points(floor)) | {"colour": np.tile(self.world.tiles[floor], 2)},
        }
        return freeze_frame(frame)

    def build_frame(self, run: Run) -> Frame:
        window, current_row, trajectory, goal = run.window, run.current_row, run.trajectory, run.goal
        end = run.step + 1 - trajectory.first_step
        past = slice(end - current_row - 1, end)
        actions, kidnapped = trajectory.actions[past], trajectory.kidnapped[past]
        trail = slice(max(0, current_row - TRAIL_STEPS), current_row + 1)
        cache, kidnap_cells = self._layer_cache, _find_recent_kidnapping(window.cells, kidnapped)
        return self.static_layers | {
            **self._build_belief_layers(window.filtered[current_row], window.smoothed[current_row]),
            "titles": self._build_title_layer(window, current_row),
            "truth": self._build_path_layer(window.cells[trail], -0.11),
            "viterbi": self._build_path_layer(window.viterbi[trail], 0.11),
            "viterbi_end": build_point_layer(self.cells_to_points(window.viterbi[current_row : current_row + 1], 1)),
            **cache.get("goal", goal, self._build_goal_layers, goal),
            **cache.get("kidnap", kidnap_cells, self._build_kidnap_layers, kidnap_cells),
            **self._build_robot_layers(window.cells[current_row], actions),
            **self._build_tape_layers(window, current_row),
            "history": build_history_layer(run),
        }

    def _build_goal_layers(self, goal: int | None) -> Frame:
        return {"goal": build_point_layer(self.cells_to_points(np.array([] if goal is None else [goal], np.int32)))}

    def _build_title_layer(self, window: BeliefWindow, current_row: int) -> Layer:
        later_count, true_cell = len(window.cells) - 1 - current_row, window.cells[current_row]
        hindsight = (
            f"with {later_count} later reading{'s' * (later_count > 1)} too" if later_count else "no later readings"
        )
        return self.static_layers["titles"] | {
            "note": ["from the readings so far", hindsight],
            "score": [
                f"{rows[current_row, true_cell]:.0%} on the true cell" for rows in (window.filtered, window.smoothed)
            ],
        }

    def _build_belief_layers(self, filtered: F32Vector, smoothed: F32Vector) -> Frame:
        """Return each floor cell's brightness, and a disc with an area proportional to its probability."""
        static_layers, count = self.static_layers, len(self.floor)
        probability, radius, light = (np.empty(2 * count, np.float32) for _ in range(3))
        shade_floor(filtered, smoothed, self.floor, probability, radius, light)
        return {
            "floor": static_layers["floor"] | {"light": light},
            "filtered": static_layers["filtered"] | {"probability": probability[:count], "radius": radius[:count]},
            "smoothed": static_layers["smoothed"] | {"probability": probability[count:], "radius": radius[count:]},
        }

    def _build_path_layer(self, cells: I32Vector, offset: float) -> Layer:
        """Return a line in the second pane, broken at each jump, and shifted by `offset` to avoid overlap."""
        line = np.empty((2, 2 * len(cells)))
        count = trace_path(self.cell_points[1], cells, offset, line)
        return {"x": line[0, :count], "y": line[1, :count]}

    def _build_kidnap_layers(self, cells: list[int]) -> Frame:
        """Return an arc from the origin to the destination of a kidnapping, if `cells` has those."""
        arc = np.empty((0, 2))
        if cells:
            (begin, end), t = self.cells_to_points(cells, 0), np.linspace(0, 1, 25)[:, None]
            arc = begin + t * (end - begin) + 0.5 * t * (1 - t) * (end - begin)[::-1] * (-1, 1)
        return {
            "arc": build_point_layer(arc),
            "news": build_point_layer(arc[12:13]) | {"text": ["kidnapped"] * bool(cells)},
        }

    def _build_robot_layers(self, cell: int, actions: I32Vector) -> Frame:
        """Return the robot as a ring, so that the belief shows through, facing its last attempted move."""
        last_move = next((action for action in reversed(actions.tolist()) if action != WAIT), WAIT)
        points = self.cell_points[:, cell]
        ends = (points[:, None, None] + ROBOT_SEGMENTS_BY_ACTION[last_move]).reshape(-1, 4)
        return {
            "robot": build_point_layer(points),
            "limbs": {"x": ends[:, 0], "y": ends[:, 1], "to_x": ends[:, 2], "to_y": ends[:, 3]},
        }

    def _build_tape_layers(self, window: BeliefWindow, current_row: int) -> Frame:
        """Return the readings before and after the current one, which is centered."""
        pitch, center = 0.76 * self.unit, (self.left + self.right) / 2
        max_row_offset = int((center - self.left) / pitch - 0.4)
        start, end = max(0, current_row - max_row_offset), min(len(window.cells), current_row + max_row_offset + 1)
        offsets, readings = (start - current_row, end - current_row), window.readings[start:end]
        layers = self._layer_cache.get("tape", offsets, self._build_tape_layout, center, pitch, *offsets)
        tape, is_wrong = layers["tape"], readings != self.world.tiles.take(window.cells[start:end])
        misread = {"x": tape["x"][is_wrong], "y": tape["y"][is_wrong]}
        return layers | {"tape": tape | {"colour": readings}, "misread": misread}

    def _build_tape_layout(self, center: float, pitch: float, start: int, end: int) -> Frame:
        """Return the positions of the readings from `start` to `end`, which count from the current one."""
        x, y = center + pitch * np.arange(start, end), np.full(end - start, self.tape_y)
        left_caption, right_caption = (
            "readings (× is wrong)",
            "later readings" if end > 1 else "scrub back for hindsight",
        )
        if self.is_stacked:
            left_caption, right_caption = "readings (× wrong)", right_caption.removesuffix(" for hindsight")
        return {
            "tape": {"x": x, "y": y, "side": np.full(len(x), 0.86 * pitch)},
            "present": {"x": np.array([center]), "y": y[:1], "side": np.array([1.08 * pitch])},
            "captions": {
                "x": np.array([self.left, center, self.right]),
                "y": np.full(3, self.tape_y - 0.75 * pitch),
                "text": [left_caption, "now", right_caption],
                "anchor": ["top_left", "top_center", "top_right"],
            },
        }


def _find_recent_kidnapping(cells: I32Vector, kidnapped: Any) -> list[int]:
    """Return the origin and the destination of the latest kidnapping within KIDNAP_ARC_STEPS, if there is one."""
    first_row = max(1, len(kidnapped) - KIDNAP_ARC_STEPS)
    rows = [row for row, is_kidnapped in enumerate(kidnapped[first_row:].tolist(), first_row) if is_kidnapped]
    return cells[rows[-1] - 1 : rows[-1] + 1].tolist() if rows else []


@kernel(boundscheck=False)
def shade_floor(
    filtered: F32Vector,
    smoothed: F32Vector,
    floor: I32Vector,
    probability: F32Vector,
    radius: F32Vector,
    light: F32Vector,
) -> None:
    """Fill the outputs for both panes. `light` is from 0 to 1 and logarithmic, so that small probabilities show."""
    for i, cell in enumerate(floor):
        probability[i], probability[len(floor) + i] = filtered[cell], smoothed[cell]
    for i, value in enumerate(probability):
        radius[i], light[i] = MAX_DISC_RADIUS * math.sqrt(value), 0
        if value > MIN_LIT_PROBABILITY:
            ratio = min(float(value), MAX_LIT_PROBABILITY) / MIN_LIT_PROBABILITY
            light[i] = math.log(ratio) / math.log(MAX_LIT_PROBABILITY / MIN_LIT_PROBABILITY)


@kernel(boundscheck=False)
def trace_path(cell_points: F64Matrix, cells: I32Vector, offset: float, line: F64Matrix) -> int:
    """Write the points of `cells` plus `offset` to `line`, with a NaN between any that are apart. Return the length."""
    count = 0
    for cell in cells:
        x, y = cell_points[cell, 0] + offset, cell_points[cell, 1] + offset
        if count and abs(x - line[0, count - 1]) + abs(y - line[1, count - 1]) > 1.5:
            line[0, count] = line[1, count] = np.nan
            count += 1
        line[0, count], line[1, count] = x, y
        count += 1
    return count


def build_history_layer(run: Run) -> Layer:
    """Return the probability of the true cell at each step of the window, up to the current one."""
    window, row_count = run.window, run.current_row + 1
    true_cells = window.cells[:row_count] + np.arange(0, row_count * window.filtered.shape[1], window.filtered.shape[1])
    return {
        "step": np.arange(run.step - run.current_row, run.step + 1, dtype=np.float64),
        "filtered": window.filtered.take(true_cells),
        "smoothed": window.smoothed.take(true_cells),
    }


@kernel(boundscheck=False)
def count_correct_modes(beliefs: F32Matrix, true_cells: I32Vector) -> int:
    """Return in how many rows of `beliefs` the first maximum is at the true cell."""
    count = 0
    for row, true_cell in enumerate(true_cells):
        belief, rival_count = beliefs[row], np.int32(0)
        earlier, later, probability = belief[:true_cell], belief[true_cell + 1 :], belief[true_cell]
        for i in range(len(earlier)):
            rival_count = np.int32(rival_count + (earlier[i] >= probability))
        for i in range(len(later)):
            rival_count = np.int32(rival_count + (later[i] > probability))
        count += rival_count == 0
    return count


def build_readouts(run: Run) -> Readouts:
    window, past = run.window, slice(run.current_row + 1)
    cells = window.cells[past]
    correct_counts = {
        "filtered": count_correct_modes(window.filtered, cells),
        "smoothed": count_correct_modes(window.smoothed, cells),
        "viterbi": int(np.count_nonzero(window.viterbi[past] == cells)),
    }
    accuracies = {name: count / len(cells) for name, count in correct_counts.items()}
    (row, column), true_cell = run.position, (run.current_row, window.cells[run.current_row])
    return {
        **{f"{name}_right": f"{round(100 * accuracy)}% right" for name, accuracy in accuracies.items()},
        "truth": f"column {column + 1}, row {row + 1}",
        "filtered_on_truth": float(window.filtered[true_cell]),
        "smoothed_on_truth": float(window.smoothed[true_cell]),
    }
