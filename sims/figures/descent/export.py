"""The descent figure's tables. They are the same on the map and in 3-D."""

import numpy as np

from sims.arrays import F64Matrix
from sims.descent import LineFit, Loss, Run
from sims.simulation import Frame
from sims.toolkit.export import concatenate_tables
from sims.toolkit.layers import transpose_rows, zip_columns

from .settings import OPTIMIZER_LABELS


def build_tables(loss: Loss, runs: dict[str, Run], step: int, points: F64Matrix) -> Frame:
    """Return each optimizer's position at `step`, its whole path and losses, and the `points` of a line fit."""
    runs = {OPTIMIZER_LABELS[name]: run for name, run in runs.items()}
    steps = {name: min(step, run.step_count) for name, run in runs.items()}
    positions = [(name, steps[name], *run.path[steps[name]], run.losses[steps[name]]) for name, run in runs.items()]
    losses = {name: {"step": np.arange(run.step_count + 1), "loss": run.losses} for name, run in runs.items()}
    tables = {
        "racers": transpose_rows(("optimizer", "step", "x", "y", "loss"), positions),
        "routes": transpose_rows(("optimizer", "xs", "ys"), [(name, *run.path.T) for name, run in runs.items()]),
        "losses": concatenate_tables("optimizer", losses),
    }
    if isinstance(loss, LineFit):
        lines = [(name, *loss.get_line(*run.path[steps[name]])) for name, run in runs.items()]
        tables |= {
            "points": zip_columns("xy", points),
            "fits": transpose_rows(("optimizer", "slope", "intercept"), lines),
        }
    return tables
