"""The robot figure's tables. Rows count from 1 at the bottom, and columns from 1 at the left."""

import numpy as np

from sims.simulation import Frame, Layer

from .run import Run
from .view import build_history_layer
from .world import World

#: The colours of the floor, by tile value.
COLOUR_NAMES = np.array(["white", "yellow", "blue", "pink"])


def build_tables(run: Run) -> Frame:
    """Return the probability of each floor cell, the recent steps with their readings, and the chart."""
    world, window, current_row = run.world, run.window, run.current_row
    history, past = build_history_layer(run), slice(current_row + 1)
    return {
        "beliefs": {
            **_build_cell_table(world, world.floor),
            "colour": COLOUR_NAMES[world.tiles[world.floor]],
            "filtered_probability": window.filtered[current_row, world.floor],
            "smoothed_probability": window.smoothed[current_row, world.floor],
        },
        "path": {
            "step": history["step"],
            **_build_cell_table(world, window.cells[past]),
            "reading": COLOUR_NAMES[window.readings[past]],
            **_build_cell_table(world, window.viterbi[past], "viterbi_"),
        },
        "history": history,
    }


def _build_cell_table(world: World, cells: np.ndarray, prefix: str = "") -> Layer:
    row, column = world.to_row_column(cells)
    return {f"{prefix}column": column + 1, f"{prefix}row": row + 1}
