"""Converts one step of a search comparison to layers."""

from functools import cached_property

import numpy as np

from sims.arrays import F32Matrix, F64Vector, I32Vector, U8Vector
from sims.kernels import kernel
from sims.search.grid import nodes_to_cells
from sims.simulation import Frame, Layer
from sims.toolkit.grid_brush import Cell
from sims.toolkit.layers import build_xy_layer, freeze_frame, freeze_layer, join_polylines, zip_columns
from sims.toolkit.memo import LastValueCache

from ..map_presets import FOREST, WALL
from ..search_comparison import RUN_PREFIXES, SearchComparison
from .text import describe_outcome, describe_scores
from .viewports import Board

#: A cell's level is its ground type, or FRONTIER plus the run's index, or a shade from VISITED on. Each run has
#: SHADE_COUNT shades for open ground and as many for forest, from the start to the costliest cell expanded.
FRONTIER, VISITED, SHADE_COUNT = 3, 8, 62
#: Above this size the cells are too small for grid lines, forest symbols or the search tree.
MAX_DETAILED_SIZE = 72
LINE_BREAK, NO_POINTS = np.full((2, 1), np.nan, np.float32), np.empty((2, 0), np.float32)
#: An edge of a search tree is two vertices and a line break.
VERTICES_PER_EDGE = 3
EMPTY_LAYER = freeze_layer(build_xy_layer(NO_POINTS))
NO_PROBE_LAYERS = freeze_frame({"probe": {"x": [], "y": [], "text": [], "anchor": [], "lift": []}, "way": EMPTY_LAYER})


class MazeView:
    """Caches the layers that do not change during playback."""

    def __init__(self, comparison: SearchComparison, boards: list[Board]) -> None:
        self.comparison, self.boards, self.size = comparison, boards, len(comparison.ground)
        #: The ground type of each node.
        self.ground = np.zeros((self.size + 2, self.size + 1), np.uint8)
        self.ground[1:-1, :-1] = comparison.ground
        self.run_boards = list(zip(comparison.runs, (boards[0], boards[-1]), strict=True))
        self.max_costs = [max(1.0, float(run.result.costs.max())) for run in comparison.runs]
        self.static_layers = freeze_frame(self._build_endpoint_layers() | self._build_detail_layers())
        edges = np.array([board.bounds[:4] for board in boards]).T
        self.edge_columns = freeze_layer(zip_columns(("left", "right", "bottom", "top"), edges))
        self.step_cache: LastValueCache[Frame] = LastValueCache()

    def build_frame(self, step_count: int, probed_cell: Cell | None) -> Frame:
        return (
            self.static_layers
            | self.step_cache.get(step_count, self._build_search_layers, step_count)
            | self._build_probe_layers(step_count, probed_cell)
        )

    def _build_search_layers(self, step_count: int) -> Frame:
        layers = self._build_cell_layer(step_count) | self._build_title_layers(step_count)
        for prefix, (run, board) in zip(RUN_PREFIXES, self.run_boards, strict=True):
            result = run.result
            # Until the goal is found, show the path to the cell that was expanded last.
            path = (
                result.path
                if step_count >= len(result)
                else result.get_path_to(result.expanded_entries[step_count - 1] if step_count else 0)
            )
            line, is_finished = build_xy_layer(self._trace_path(board, path)), step_count >= len(result)
            layers[f"{prefix}path"] = line if is_finished else EMPTY_LAYER
            layers[f"{prefix}attempt"] = EMPTY_LAYER if is_finished else line
        return layers | {"tree": self._build_tree_layer(step_count)}

    def _build_tree_layer(self, step_count: int) -> Layer:
        if self.size > MAX_DETAILED_SIZE or len(self.boards) == 1:
            return EMPTY_LAYER
        vertex_count = VERTICES_PER_EDGE * max(step_count - 1, 0)
        return build_xy_layer(np.concatenate([tree[:, :vertex_count] for tree in self._trees], axis=1))

    @cached_property
    def _trees(self) -> list[np.ndarray]:
        """Each run's whole search tree, as a polyline with the edges in the order of their expansion."""
        trees = []
        for run, board in self.run_boards:
            nodes, entries = run.result.nodes, run.result.expanded_entries[1:]
            ends = (self._nodes_to_points(board, nodes[index]) for index in (entries, run.result.parents[entries]))
            trees.append(join_polylines(*ends))
        return trees

    def _trace_path(self, board: Board, path: I32Vector) -> np.ndarray:
        """Return the stage coordinates of the ends and the corners of `path`."""
        bounds, points = board.bounds, np.empty((2, len(path)), np.float32)
        grid = bounds.left, bounds.top, bounds.width / self.size, self.comparison.graph.width
        return points[:, : _trace_corners(path, *grid, points)]

    def _nodes_to_points(self, board: Board, nodes: I32Vector) -> np.ndarray:
        return board.cells_to_points(*nodes_to_cells(self.comparison.graph, nodes), self.size)

    def _build_cell_layer(self, step_count: int) -> Frame:
        images = [self.ground.copy() for _ in self.boards]
        # On a shared board, the search with fewer expansions is drawn on top.
        for run_index in sorted((0, 1), key=lambda run_index: -len(self.comparison.runs[run_index].result)):
            result, image = self.comparison.runs[run_index].result, images[run_index % len(images)].ravel()
            reached_nodes = result.nodes[: result.get_entry_count(step_count)]
            _shade_cells(
                self.ground.ravel(),
                reached_nodes,
                result.costs,
                result.expanded_entries[:step_count],
                self.max_costs[run_index],
                run_index,
                image,
            )
        return {"cells": {"image": [image[-2:0:-1, :-1] for image in images], **self.edge_columns}}

    def _build_endpoint_layers(self) -> Frame:
        endpoints = {"start": self.comparison.start, "goal": self.comparison.goal}
        return {
            name: build_xy_layer(self._cells_to_all_boards(*np.array([cell]).T)) for name, cell in endpoints.items()
        }

    def _cells_to_all_boards(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        return np.hstack([board.cells_to_points(rows, columns, self.size) for board in self.boards])

    def _build_detail_layers(self) -> Frame:
        if self.size > MAX_DETAILED_SIZE:
            return {"rules": build_xy_layer(NO_POINTS), "woods": build_xy_layer(NO_POINTS)}
        offsets, edge = np.arange(1, self.size) - 0.5, np.full(self.size - 1, -0.5)
        starts = self._cells_to_all_boards(np.append(offsets, edge), np.append(edge, offsets))
        ends = self._cells_to_all_boards(np.append(offsets, edge + self.size), np.append(edge + self.size, offsets))
        rows, columns = np.nonzero(self.comparison.ground == FOREST)
        tree_vertices = [
            self._cells_to_all_boards(rows + row_delta, columns + column_delta)
            for row_delta, column_delta in ((0.2, -0.2), (-0.2, 0), (0.2, 0.2))
        ]
        return {
            "rules": build_xy_layer(join_polylines(starts, ends)),
            "woods": build_xy_layer(join_polylines(*tree_vertices)),
        }

    def _build_title_layers(self, step_count: int) -> Frame:
        layers: Frame = {}
        for run_index, (run, board) in enumerate(self.run_boards):
            facts = [] if run.is_deferred else [f"{min(step_count, len(run.result)):,} expanded"]
            facts.append(describe_outcome(self.comparison, run, step_count))
            shares_board, bounds = len(self.boards) == 1, board.bounds
            align = ("left", "right")[run_index] if shares_board else "center"
            direction = {"left": -1, "center": 0, "right": 1}[align]
            layers[f"{RUN_PREFIXES[run_index]}title"] = {
                "x": [bounds.left + bounds.width / 2 + direction * (bounds.width / 2 + board.title_margin)],
                "y": [bounds.top],
                "name": [run.name],
                "facts": [("\n" if shares_board else " · ").join(facts)],
                "lift": [-35 if shares_board else -22],
                "anchor": [f"bottom_{align}"],
                "align": [align],
            }
        return layers

    def _build_probe_layers(self, step_count: int, cell: Cell | None) -> Frame:
        """Mark `cell`, label it with its scores, and show each search's path to it."""
        if cell is None or self.comparison.ground[cell] == WALL:
            return NO_PROBE_LAYERS
        texts, paths = [], [NO_POINTS]
        for run, board in self.run_boards:
            texts.append(describe_scores(self.comparison, run, cell, step_count))
            if (entry := self.comparison.find_entry(run, cell, step_count)) is not None:
                paths += [self._trace_path(board, run.result.get_path_to(entry)), LINE_BREAK]
        if len(self.boards) == 1:
            texts = ["\n".join(f"{run.name}: {text}" for run, text in zip(self.comparison.runs, texts, strict=True))]
        is_label_below, anchor_x = cell[0] < 0.25 * self.size, (cell[1] + 0.5) / self.size
        label = {
            "text": texts,
            "anchor": [[anchor_x, 0 if is_label_below else 1]] * len(texts),
            "lift": [16 if is_label_below else -16] * len(texts),
        }
        return {
            "probe": build_xy_layer(self._cells_to_all_boards(*np.array([cell]).T)) | label,
            "way": build_xy_layer(np.hstack(paths)),
        }


@kernel(boundscheck=False)
def _trace_corners(path: I32Vector, left: float, top: float, pitch: float, row_stride: int, points: F32Matrix) -> int:
    """Write the centers of the nodes of `path` that are not collinear to `points`, and return their number."""
    count = 0
    for i, node in enumerate(path):
        if i == 0 or i == len(path) - 1 or path[i + 1] - node != node - path[i - 1]:
            # The first row of nodes is padding.
            row, column = node // row_stride - 1, node % row_stride
            points[0, count], points[1, count] = left + (column + 0.5) * pitch, top - (row + 0.5) * pitch
            count += 1
    return count


@kernel(boundscheck=False)
def _shade_cells(
    ground: U8Vector,
    nodes: I32Vector,
    costs: F64Vector,
    expanded: I32Vector,
    max_cost: float,
    run_index: int,
    out: U8Vector,
) -> None:
    """Mark all reached `nodes` as frontier, then shade the `expanded` entries by their path cost."""
    for node in nodes:
        out[node] = FRONTIER + run_index
    scale = (SHADE_COUNT - 1) / max_cost
    for entry in expanded:
        node = nodes[entry]
        out[node] = VISITED + SHADE_COUNT * (2 * run_index + ground[node]) + int(scale * costs[entry])
