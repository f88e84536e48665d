"""Labels and lines for a diagram, in which x runs right and y runs down, both from 0 to 1."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from sims.arrays import F64Matrix
from sims.kernels import inline
from sims.simulation import Layer
from sims.toolkit.layers import transpose_rows

from ..settings import MAX_STYLES

#: Colour roles. They are followed by HUE_COUNT categorical colours, and SHADE_COUNT colours for particles.
PLAIN, MUTED, GUIDE, CONTEXT, SPELLING, BEST, FIRST_HUE = range(7)
HUE_COUNT, SHADE_COUNT = MAX_STYLES, 10
FIRST_SHADE = FIRST_HUE + HUE_COUNT
CURVE_POINT_COUNT = 25


class Label(NamedTuple):
    text: str
    x: float
    y: float
    colour: int = MUTED
    #: -1 puts the text to the left of (x, y), and 1 to the right.
    side: int = 0
    strength: float = 1.0
    marked: bool = False
    heading: bool = False


def build_label_layer(rows: Sequence[Label]) -> Layer:
    return transpose_rows(Label._fields, rows)


def build_line_layer(xs: Any, ys: Any, width: Any, colour: Any, strength: Any = 1.0) -> Layer:
    """Return a layer with a line for each row of `xs` and `ys`. The rest are one value for all, or one for each."""
    xs, ys = _broadcast_and_stack(np.float32, xs, ys)
    ones = np.ones(len(xs), np.float32)
    return {
        "xs": xs,
        "ys": ys,
        "width": ones * width,
        "colour": (ones * colour).astype(np.uint8),
        "strength": ones * strength,
    }


def build_dot_layer(x: Any, y: Any, width: Any, colour: Any, strength: Any = 1.0) -> Layer:
    return build_line_layer(np.reshape(x, (-1, 1)), np.reshape(y, (-1, 1)), width, colour, strength)


def concatenate_layers(*layers: Layer) -> Layer:
    """Concatenate layers whose lines have the same number of points. The last is drawn on top."""
    return {name: np.concatenate([layer[name] for layer in layers]) for name in layers[0]}


@inline
def ease_in_out(t: Any) -> Any:
    """Map [0, 1] to [0, 1], flat at both ends."""
    t = np.minimum(np.maximum(1.2 * t - 0.1, 0.0), 1.0)
    return t**3 * (10 - 15 * t + 6 * t**2)


CURVE_T = np.linspace(0, 1, CURVE_POINT_COUNT)
CURVE_EASED_T = ease_in_out(CURVE_T)


def build_curves(x0: Any, y0: Any, x1: Any, y1: Any) -> tuple[F64Matrix, F64Matrix]:
    """Return the `xs` and `ys` of an S-shaped curve between each pair of points."""
    x0, y0, x1, y1 = _broadcast_and_stack(float, x0, y0, x1, y1).reshape(4, -1, 1)
    return x0 + (x1 - x0) * CURVE_T, y0 + (y1 - y0) * CURVE_EASED_T


def _broadcast_and_stack(dtype: type, *arrays: Any) -> np.ndarray:
    """Broadcast some arrays and stack them. `np.broadcast_arrays` would take longer than all the rest of a layer."""
    stack: np.ndarray = np.empty((len(arrays), *np.broadcast(*arrays).shape), dtype)
    for index, array in enumerate(arrays):
        stack[index] = array
    return stack


def format_score(value: float) -> str:
    """Format `value` to one decimal place, with a Unicode minus sign."""
    return f"{round(value, 1) + 0.0:.1f}".replace("-", "−")
