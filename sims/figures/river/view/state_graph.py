"""The state graph, laid out under the scene with a column for each distance from the start."""

import math
from collections.abc import Iterable
from enum import IntEnum
from functools import cached_property, lru_cache

import numpy as np

from sims.pointer import Pointer, View
from sims.river.puzzle import Puzzle
from sims.simulation import Frame, Layer
from sims.toolkit.layers import freeze_frame, zip_columns
from sims.toolkit.viewport import Viewport

Mark = IntEnum("Mark", "UNSEEN FRONTIER VISITED ROUTE CURRENT", start=0)
BOTTOM, TOP = 0.55, 3.6
#: (width, height) of the largest node, and of the smallest that fits its two numbers.
MAX_NODE_SIZE, MIN_LABELLED_NODE_SIZE = (0.62, 0.9), (0.4, 0.7)


class StateGraph:
    """Shows the states reachable from the start and, if the goal is not among them, those reachable from the goal."""

    def __init__(self, puzzle: Puzzle, view: View) -> None:
        self.puzzle, self.view = puzzle, view
        self.node_columns = puzzle.compute_distances(puzzle.start)
        self.goal_distances = puzzle.compute_distances(puzzle.goal)
        self.reachable_count = len(self.node_columns)
        #: The empty column between the start's states and the goal's, if nothing joins them.
        self.gap_column = None if puzzle.goal in self.node_columns else max(self.node_columns.values()) + 1
        if self.gap_column is not None:
            end = self.gap_column + 1 + max(self.goal_distances.values())
            self.node_columns |= {node: end - distance for node, distance in self.goal_distances.items()}
        columns: list[list[int]] = [[] for _ in range(max(self.node_columns.values()) + 1)]
        for node in sorted(self.node_columns, reverse=True):
            columns[self.node_columns[node]].append(node)
        column_count, row_count = len(columns), max(map(len, columns))
        dx, dy = min(2.4, (view.width - 0.6) / column_count), min(1.15, (TOP - BOTTOM) / row_count)
        half_width, half_height, center_y = dx * column_count / 2, dy * row_count / 2, (TOP + BOTTOM) / 2
        #: Maps (column, row) to the stage. Row 0 is the center line.
        self.viewport = Viewport(
            View(-half_width, half_width, center_y - half_height, center_y + half_height),
            View(-0.5, column_count - 0.5, -row_count / 2, row_count / 2),
        )
        self.positions = {
            node: self.viewport.to_stage(column, row - (len(nodes) - 1) / 2)
            for column, nodes in enumerate(columns)
            for row, node in enumerate(nodes)
        }
        width, height = min(MAX_NODE_SIZE[0], 0.72 * dx), min(MAX_NODE_SIZE[1], 0.94 * dy)
        self.has_labels = width >= MIN_LABELLED_NODE_SIZE[0] and height >= MIN_LABELLED_NODE_SIZE[1]
        self.node_size = (width, height) if self.has_labels else (min(width, 0.85 * height, 0.4),) * 2

    def find_node(self, event: Pointer) -> int | None:
        distances = {node: math.dist(position, (event.x, event.y)) for node, position in self.positions.items()}
        nearest = min(distances, key=distances.__getitem__)
        return nearest if distances[nearest] <= max(event.reach, self.node_size[1] / 2) else None

    def build_edge_layer(self, edges: Iterable[tuple[int, int]]) -> Layer:
        segments = [(*self.positions[source], *self.positions[target]) for source, target in edges]
        return zip_columns(("x0", "y0", "x1", "y1"), np.array(segments, np.float32).reshape(-1, 4).T)

    def build_node_layers(self, marks: dict[int, Mark]) -> Frame:
        mark = np.frombuffer(bytearray([marks.get(node, Mark.UNSEEN) for node in self.positions]), np.uint8)
        return {name: layer | {"mark": mark[: len(layer["x"])]} for name, layer in self._unmarked_layers.items()}

    def build_highlight_layer(self, source: int, target: int, fraction: float) -> Layer:
        """Return a highlight at `fraction` of the edge from `source` to `target`."""
        start, end = self.positions[source], self.positions[target]
        x, y = ((1 - fraction) * start[axis] + fraction * end[axis] for axis in (0, 1))
        outline = _build_capsule(self.node_size[0] + 0.3, self.node_size[1] + 0.3).astype(np.float64)
        return {"xs": [x + outline[0]], "ys": [y + outline[1]]}

    @cached_property
    def _unmarked_layers(self) -> Frame:
        x, y = np.array([*self.positions.values()], np.float32).T
        outline, states = _build_capsule(*self.node_size), self.puzzle.states
        texts = [f"{states[node].chickens}\n{states[node].foxes}" for node in self.positions]
        numbers = {"x": x, "y": y, "text": texts}
        empty_layer = {name: values[:0] for name, values in numbers.items()}
        frame = {"states": {"x": x, "xs": x[:, None] + outline[0], "ys": y[:, None] + outline[1]}}
        frame |= {"numbers": empty_layer, "small_numbers": empty_layer}
        if self.has_labels:
            frame["numbers" if self.view.width > 14.5 else "small_numbers"] = numbers
        return freeze_frame(frame)

    @cached_property
    def static_layers(self) -> Frame:
        puzzle = self.puzzle
        edges = [(node, target) for node in self.positions for target in puzzle.neighbours[node] if node < target]
        # Under each column, an arrow shows the direction of the next crossing.
        boat_sides = {self.positions[node][0]: puzzle.states[node].across for node in self.positions}
        notes = [(x, BOTTOM - 0.27, "←" if is_boat_right else "→") for x, is_boat_right in boat_sides.items()]
        for node, name in ((puzzle.start, "start"), (puzzle.goal, "goal")):
            x, y = self.positions[node]
            notes.append((x, y + self.node_size[1] / 2 + 0.33, name))
        gap = np.array([] if self.gap_column is None else [self.viewport.to_stage(self.gap_column, 0)[0]])
        notes += [(x, TOP + 0.2, "no way across") for x in gap]
        xs, ys, text = zip(*notes, strict=True)
        frame = {
            "edges": self.build_edge_layer(edges),
            "notes": {"x": np.array(xs), "y": np.array(ys), "text": list(text)},
            "gap": {"x0": gap, "x1": gap, "y0": 0 * gap + BOTTOM, "y1": 0 * gap + TOP - 0.1},
        }
        return freeze_frame(frame)


@lru_cache(4)
def _build_capsule(width: float, height: float) -> np.ndarray:
    angle = np.linspace(0, np.pi, 10)
    cap = np.array([width * np.cos(angle), width * np.sin(angle) + height - width], np.float32) / 2
    return np.hstack([cap, -cap])
