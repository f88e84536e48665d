"""Where each panel is on the stage, whose origin is its top left corner and whose y runs up."""

import functools
from typing import NamedTuple

from sims.pointer import View
from sims.toolkit.viewport import Viewport

from .settings import VIEWS


class Layout(NamedTuple):
    stage: View
    picture: View
    thumbnails: tuple[View, ...]
    accumulator: View
    #: The two 3 x 3 grids.
    brightness: View
    gradient: View


def create_box(left: float, top: float, width: float, height: float) -> View:
    """Return a rectangle whose `top` is measured down from the top of the stage."""
    return View(left, left + width, -top - height, -top)


WIDE = Layout(
    create_box(0, 0, 1000, 600),
    create_box(14, 14, 600, 450),
    tuple(create_box(14 + 122 * index, 476, 112, 84) for index in range(len(VIEWS))),
    create_box(690, 40, 290, 312),
    create_box(660, 436, 150, 150),
    create_box(830, 436, 150, 150),
)
NARROW = Layout(
    create_box(0, 0, 400, 680),
    create_box(8, 8, 384, 288),
    tuple(create_box(8 + 78 * index, 304, 72, 54) for index in range(len(VIEWS))),
    create_box(58, 422, 210, 208),
    create_box(290, 422, 102, 102),
    create_box(290, 562, 102, 102),
)


@functools.lru_cache(maxsize=32)
def fit_image(box: View, height: int, width: int) -> Viewport:
    """Return the map from an image's pixels to the largest rectangle of its shape that is centered in `box`."""
    scale = min(box.width / width, box.height / height)
    left, top = (box.left + box.right - scale * width) / 2, (box.bottom + box.top + scale * height) / 2
    return Viewport(create_box(left, -top, scale * width, scale * height), View(-0.5, width - 0.5, height - 0.5, -0.5))


def fit_accumulator(box: View, angle_count: int, rho_count: int) -> Viewport:
    """Return the map from a cell's (row, column) to `box`: theta runs right, and rho up."""
    return Viewport(box, View(-0.5, angle_count - 0.5, -0.5, rho_count - 0.5))
