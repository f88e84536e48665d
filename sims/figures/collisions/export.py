"""The collisions figure's tables."""

from sims.simulation import Frame
from sims.toolkit.export import rename_columns
from sims.toolkit.layers import zip_columns
from sims.trace import Trace

from . import view
from .box import Box
from .discs import RADIUS, VX, VY, X, Y
from .metrics import SpeedHistogram


def build_tables(box: Box, histogram: SpeedHistogram, history: Trace) -> Frame:
    """Return the discs, large ones first, and the charts."""
    speeds = view.build_speed_layers(histogram)["speeds"]
    speed_headings = {"low": "low_m_s", "high": "high_m_s", "speed": "speed_m_s"}
    return {
        "discs": zip_columns(("x_m", "y_m", "vx_m_s", "vy_m_s", "radius_m"), box.discs[[X, Y, VX, VY, RADIUS]]),
        "speeds": rename_columns(speeds, **speed_headings, share="discs_percent", law="maxwell_boltzmann_percent"),
        "history": rename_columns(history.columns(), time="time_s", tests="tested_pairs", touching="touching_pairs"),
    }
