"""Divides the stage into a pane for each model. Each pane has a margin above it for its title."""

from typing import NamedTuple

import numpy as np

from sims.pointer import View
from sims.simulation import Layer
from sims.toolkit.viewport import Viewport


class Pane(NamedTuple):
    """The `viewport`'s world is in the cloud's scaled coordinates, and is centered on their origin."""

    viewport: Viewport
    #: Only a small stage is tall enough to stack its panes.
    is_stacked: bool

    @property
    def is_narrow(self) -> bool:
        """Whether it is half of a square stage, which is a small one."""
        return self.viewport.world.top > 1.35 * self.viewport.world.right

    def build_layer(self, x: np.ndarray, y: np.ndarray) -> Layer:
        """Return scaled coordinates as columns in stage coordinates."""
        return self.viewport.layer_to_stage({"x": x, "y": y})

    def build_clipped_layer(self, x: np.ndarray, y: np.ndarray) -> Layer:
        """As `build_layer`, with the coordinates clamped to the pane."""
        world = self.viewport.world
        return self.build_layer(x.clip(world.left, world.right), y.clip(world.bottom, world.top))


def lay_out_panes(stage: View, count: int, half_width: float, half_height: float) -> list[Pane]:
    """Return panes in a row, or on a tall stage in a column. Each shows at least those half-sizes of its world."""
    is_stacked = stage.width < 0.9 * stage.height
    # The squarer the stage, the smaller it is, and the larger the fraction of it that the titles need.
    if is_stacked:
        title_height = 0.125 * stage.width
        width, height = stage.width, stage.height / count - title_height
        x_stride, y_stride = 0.0, height + title_height
    else:
        title_height, gap = stage.height * (0.11 if stage.width > 1.5 * stage.height else 0.15), 0.012 * stage.width
        width, height = (stage.width - gap * (count - 1)) / count, stage.height - title_height
        x_stride, y_stride = width + gap, 0.0
    corners = [(stage.left + index * x_stride, stage.top - title_height - index * y_stride) for index in range(count)]
    return [
        Pane(Viewport.fit(View(left, left + width, top - height, top), 0, half_width, half_height), is_stacked)
        for left, top in corners
    ]
