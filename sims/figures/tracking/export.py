"""The tables to download. Positions are in pixels of the frame, with y downwards."""

import numpy as np

from sims import Frame

from .run import Run
from .trackers import BoxTracker


def build_tables(run: Run) -> Frame:
    frame_index, x, y, measurement = run.state.path.T
    path = {"frame": frame_index.astype(np.int32), "x_px": x, "y_px": y}
    if not isinstance(run.tracker, BoxTracker):
        return {"path": path | {"area_px": measurement}}
    warps, errors, levels = run.state.estimate.alignment
    entries = np.array(warps)[:, :2].reshape(-1, 6).T
    iterations = {"iteration": np.arange(len(warps)), "pyramid_level": levels, "rms_difference": errors}
    return {
        "path": path | {"corner_error_px": measurement},
        "iterations": iterations | dict(zip(("a11", "a12", "x_px", "a21", "a22", "y_px"), entries, strict=True)),
    }
