"""Queries of a figure's page that the tests, the benchmarks and the checks of other browsers share."""

from pathlib import Path
from typing import Any

import numpy as np

from livefig.site.figure_loader import Page
from sims.runtime.player import Player

#: A JavaScript function of [grips, near].
FIND_GRIP = Path(__file__).with_name("grip.js").read_text("utf-8").rstrip(";\n")
#: A JavaScript expression: what each plot on the stage has in view.
VIEWS = """Bokeh.index.roots.filter((view) => view.el.closest("[data-stage]")).map(
  ({ model: { x_range: x, y_range: y }, frame: { bbox } }) =>
    ({ left: x.start, right: x.end, bottom: y.start, top: y.end, width_px: bbox.width, height_px: bbox.height }))"""
#: Of a column's largest value.
TOLERANCE = 1e-3


def get_drag_grips(has_prose_stage: bool) -> list[str]:
    """What a hover shows where a drag would be claimed. Only on a stage of text is that also where a click is."""
    return ["hold", "stroke", "click"] if has_prose_stage else ["hold", "stroke"]


def assert_frame_matches_host(
    page: Page, views: list[dict[str, float]], steps: int, browser_frame: dict[str, dict[str, Any]]
) -> None:
    """Take some steps on the host, and compare every column of floats with those of a browser's frame."""
    player = Player(page.figure.model)
    player.open({"defaults": page.defaults})
    for view in views:
        player.set_view(view)
    player.step(steps)
    floats = [
        (f"{layer}.{column}", values.ravel(), np.array(browser_frame[layer][column], float).ravel())
        for layer, columns in player.sim.frame().items()
        for column, values in columns.items()
        if isinstance(values, np.ndarray) and values.dtype.kind == "f" and values.size
    ]
    assert floats, "there is nothing to compare"
    for name, expected, actual in floats:
        # JSON has null for whatever is not finite.
        expected = np.where(np.isfinite(expected), expected, np.nan)
        np.testing.assert_allclose(
            actual, expected, 0, TOLERANCE * np.nanmax(np.abs(expected), initial=1), err_msg=name
        )
