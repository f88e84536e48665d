"""The hair figure's tables."""

from typing import TYPE_CHECKING

import numpy as np

from sims.simulation import Frame
from sims.toolkit.layers import zip_columns

from .stability import Mode
from .view import STEPS_MS

if TYPE_CHECKING:
    from .model import Hair


def build_tables(model: Hair, mode: Mode) -> Frame:
    """Return each strand's masses from its root at 0, and the charts. The growth of `mode` is not clipped."""
    positions_m = model.hair.grid_m[:, 1:].transpose(0, 2, 1)
    indices = zip_columns(("strand", "node"), np.indices(positions_m.shape[1:]).reshape(2, -1))
    growth = {
        name: np.array([mode.get_growth(step_ms / 1000, name == "explicit") for step_ms in STEPS_MS.tolist()])
        for name in ("explicit", "semi_implicit")
    }
    return {
        "hair": indices | zip_columns(("x_m", "y_m"), positions_m.reshape(2, -1)),
        "growth": {"step_ms": STEPS_MS, **growth},
        "history": model.history.columns(),
    }
