"""Converts the discs, the broad phase and the histogram of speeds to layers."""

import numpy as np

from sims.simulation import Frame
from sims.toolkit.layers import freeze, freeze_frame, join_polylines, zip_columns

from . import metrics
from .box import Box
from .broad_phase import QueryResult
from .discs import MARK, RADIUS, X, Y

#: Marks index a cyclic palette. Contagion advances by one, and any other collision by a visibly larger stride.
MARK_COUNT, MARK_STRIDE = 48, 19
NO_CIRCLES = {name: np.zeros(0, np.float32) for name in ("x", "y", "radius")}
NO_MARKED_LAYERS = freeze_frame({"marked": NO_CIRCLES | {"mark": np.zeros(0, np.int32)}, "unmarked": NO_CIRCLES})
EXPECTED_PERCENTAGES = freeze(100 * metrics.EXPECTED_FRACTIONS)


def build_circle_layer(table: np.ndarray, selection: slice | np.ndarray) -> dict[str, np.ndarray]:
    return {"x": table[X][selection], "y": table[Y][selection], "radius": table[RADIUS][selection]}


def build_disc_layers(box: Box, by_speed: bool, spreading: bool) -> Frame:
    """Put the small discs in one layer if `by_speed`, or else in two, by whether they are marked."""
    small, layers = box.discs[:, box.large_count :], {"large": build_circle_layer(box.table, slice(box.large_count))}
    if by_speed:
        discs = build_circle_layer(small, slice(None)) | {"speed": metrics.compute_speeds(small)}
        return layers | NO_MARKED_LAYERS | {"discs": discs}
    marked, unmarked = small[MARK] > 0, small[MARK] == 0
    marks = (small[MARK][marked].astype(np.int32) - 1) % MARK_COUNT * (1 if spreading else MARK_STRIDE) % MARK_COUNT
    return layers | {
        "discs": NO_CIRCLES | {"speed": NO_CIRCLES["x"]},
        "marked": build_circle_layer(small, marked) | {"mark": marks},
        "unmarked": build_circle_layer(small, unmarked),
    }


def build_search_layers(box: Box, query: QueryResult, center_m: np.ndarray, radius_m: float) -> Frame:
    """Return the ring, the regions that its query searched, and the discs that it found."""
    ring_rows = slice(None if radius_m else 0)
    return {
        "ring": zip_columns(("x", "y", "radius"), np.array([[*center_m, radius_m]])[ring_rows].T),
        "seen": zip_columns(("left", "bottom", "right", "top"), query.visited_boxes[ring_rows].T),
        "found": build_circle_layer(box.table, query.indices),
    }


def build_cell_layers(box: Box, show_cells: bool) -> Frame:
    """Return the lines between the cells of the last search."""
    ends = box.broad_phase.get_cell_borders() if show_cells else np.zeros((4, 0))
    return {"cells": zip_columns("xy", join_polylines(ends[:2], ends[2:]))}


def build_speed_layers(histogram: metrics.SpeedHistogram) -> Frame:
    """Return the histogram, in per cent, with the Maxwell-Boltzmann distribution of the same energy."""
    edges = metrics.BIN_EDGES * max(histogram.rms_m_s, 1e-3)
    centers = (edges[:-1] + edges[1:]) / 2
    bars = {"low": edges[:-1], "high": edges[1:], "speed": centers, "share": 100 * histogram.fractions}
    return {"speeds": bars | {"law": EXPECTED_PERCENTAGES}}
