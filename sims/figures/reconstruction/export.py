"""The reconstruction figure's tables: pixels from the top left, and metres from the centre of the island with z up."""

from sims import Frame

from .run import TRIANGULATION, Run
from .view import build_history_layer


def build_tables(run: Run, step: int) -> Frame:
    """Return the matches, the chart, and as far as `step` has them, F and the estimated points."""
    pixels = zip(("first_x_px", "first_y_px", "second_x_px", "second_y_px"), (*run.first.T, *run.second.T), strict=True)
    tables = {
        "matches": dict(pixels) | {"is_wrong": run.is_wrong.astype(int), "is_inlier": run.inliers.astype(int)},
        "history": build_history_layer(run),
    }
    if (matrix := run.compute_fundamental_matrix(step)) is not None:
        tables["fundamental_matrix"] = {f"column_{index + 1}": matrix[:, index] for index in range(3)}
    if step >= TRIANGULATION:
        groups = {"": run.compute_points(step), "true_": run.true_points[run.inliers]}
        tables["points"] = {
            f"{prefix}{axis}_m": points[:, index]
            for prefix, points in groups.items()
            for index, axis in enumerate("xyz")
        }
    return tables
