"""The smoke figure's tables."""

from typing import TYPE_CHECKING

import numpy as np

from sims.simulation import Frame
from sims.smoke.grid import CHANNELS
from sims.toolkit.export import rename_columns
from sims.toolkit.layers import zip_columns

from .view import compute_field

if TYPE_CHECKING:
    from .model import Smoke


#: {view: the heading of the field that it shows}
FIELD_HEADINGS = {"velocity": "speed_m_s", "pressure": "pressure_pa", "vorticity": "vorticity_rad_s"}


def build_tables(model: Smoke, dt_s: float) -> Frame:
    """Return the current view's values at the center of each fluid cell, and the charts."""
    fluid, grid = model.fluid, model.fluid.grid
    y_m, x_m = (np.indices((grid.rows, grid.columns)) + 0.5) / grid.rows
    if model.settings.view == "dye":
        dye = grid.get_interior(fluid.dye)
        fields = zip_columns(("amber_dye", "rose_dye", "blue_dye", "heat"), [dye[..., i] for i in range(CHANNELS)])
    else:
        fields = {
            FIELD_HEADINGS[model.settings.view]: grid.get_interior(compute_field(fluid, model.settings.view, dt_s))
        }
    if model.settings.view == "velocity":
        fields |= {"u_m_s": grid.get_interior(fluid.center_u), "v_m_s": grid.get_interior(fluid.center_v)}
    is_fluid = grid.get_interior(fluid.boundaries.fluid) > 0
    history_headings = {"time": "time_s", "before": "divergence_before_per_s", "after": "divergence_after_per_s"}
    return {
        "cells": {heading: values[is_fluid] for heading, values in ({"x_m": x_m, "y_m": y_m} | fields).items()},
        "history": rename_columns(model.history.columns(), **history_headings),
        "profile": zip_columns(("y_m", "u_m_s"), (y_m[:, 0], fluid.centre_line()))
        if model.settings.scene == "cavity"
        else {},
    }
