"""The cloth figure's tables. The y axis points up."""

import numpy as np

from sims.simulation import Frame
from sims.toolkit.layers import zip_columns
from sims.trace import Trace

from .sheet import Sheet
from .tearing import compute_particle_strains

POSITION_HEADINGS = ("x_m", "y_m", "z_m")


def build_tables(sheet: Sheet, history: Trace) -> Frame:
    """Return the particles, the pins, the ball and the chart."""
    grid_m = sheet.get_grid_positions_m()
    indices = zip_columns(("row", "column"), np.indices(grid_m.shape[1:]).reshape(2, -1))
    strains = {"strain_percent": 100 * compute_particle_strains(sheet.mesh, grid_m).ravel()}
    return {
        "cloth": indices | zip_columns(POSITION_HEADINGS, grid_m.reshape(3, -1)) | strains,
        "pins": zip_columns(POSITION_HEADINGS, sheet.pos_m[:, sheet.pinned_slots]),
        "ball": zip_columns(POSITION_HEADINGS, sheet.balls[:, :3].T),
        "history": history.columns(),
    }
