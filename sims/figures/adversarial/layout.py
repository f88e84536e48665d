"""The attack stage's panels. The origin is the top left corner, and y runs up."""

from typing import NamedTuple

from sims.pointer import View
from sims.toolkit.viewport import Viewport

from .serialization import PAD_SIZE


class NetworkRow(NamedTuple):
    #: The saliency map, the perturbation and the attacked image.
    images: tuple[View, ...]
    bars: View


class Layout(NamedTuple):
    stage: View
    pad: View
    input_image: View
    clear_button: View
    rows: tuple[NetworkRow, ...]

    @property
    def pad_viewport(self) -> Viewport:
        return Viewport(self.pad, View(0, PAD_SIZE, PAD_SIZE, 0))


def create_box(left: float, top: float, width: float, height: float) -> View:
    """Return a rectangle whose `top` is measured down from the top of the stage."""
    return View(left, left + width, -top - height, -top)


def create_row(left: float, top: float, side: float, count: int = 3) -> tuple[View, ...]:
    return tuple(create_box(left + (side + 8) * index, top, side, side) for index in range(count))


WIDE = Layout(
    create_box(0, 0, 1000, 510),
    create_box(14, 44, 262, 262),
    create_box(14, 320, 152, 152),
    create_box(180, 320, 96, 44),
    tuple(NetworkRow(create_row(306, top, 168), create_box(842, top, 146, 168)) for top in (44, 304)),
)
NARROW = Layout(
    create_box(0, 0, 400, 790),
    create_box(8, 34, 240, 240),
    create_box(269, 34, 123, 123),
    create_box(269, 224, 123, 50),
    tuple(NetworkRow(create_row(8, top, 122.5), create_box(8, top + 150, 384, 40)) for top in (316, 568)),
)
#: The stage of examples during training.
EXAMPLES_STAGE = create_box(0, 0, 448, 510)
