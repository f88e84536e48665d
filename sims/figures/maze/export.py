"""The maze figure's tables. Rows count from 1 at the top, and columns from 1 at the left."""

import numpy as np

from sims.search.grid import nodes_to_cells
from sims.simulation import Frame, Layer
from sims.toolkit.layers import zip_columns

from .map_presets import FOREST, OPEN, WALL
from .search_comparison import RUN_PREFIXES, SearchComparison, SearchRun

GROUND_NAMES = {OPEN: "open", FOREST: "forest", WALL: "wall"}


def build_tables(comparison: SearchComparison, step_count: int) -> Frame:
    """Return the map, and for each search the cells expanded so far and its path, once it has found one."""
    indices = np.indices(comparison.ground.shape).reshape(2, -1) + 1
    ground = [GROUND_NAMES[ground_type] for ground_type in comparison.ground.ravel().tolist()]
    endpoints = np.transpose([comparison.start, comparison.goal]) + 1
    tables = {
        "cells": zip_columns(("row", "column"), indices) | {"ground": ground},
        "ends": {"end": ["start", "goal"]} | zip_columns(("row", "column"), endpoints),
    }
    for prefix, run in zip(RUN_PREFIXES, comparison.runs, strict=True):
        result = run.result
        entries = result.expanded_entries[:step_count]
        step_column = {"step": np.arange(1, len(entries) + 1)}
        tables[f"{prefix}expanded"] = step_column | _build_entry_table(comparison, run, entries)
        if result.found_goal and len(entries) == len(result):
            path = [int(entries[-1])]
            while result.parents[path[-1]] >= 0:
                path.append(int(result.parents[path[-1]]))
            tables[f"{prefix}path"] = _build_entry_table(comparison, run, np.array(path[::-1]))
    return tables


def _build_entry_table(comparison: SearchComparison, run: SearchRun, entries: np.ndarray) -> Layer:
    row, column = nodes_to_cells(comparison.graph, run.result.nodes[entries])
    return {"row": row + 1, "column": column + 1, "cost": run.result.costs[entries]}
