"""Converts polylines to layers, and numbers to labels."""

import math
from typing import Any

from sims.simulation import Layer
from sims.toolkit.layers import freeze


def build_shape_layer(outlines: list[Any], **columns: Any) -> Layer:
    """Return a layer with a row for each line or outline, given as rows of x and y."""
    return {name: tuple(freeze(xy[row]) for xy in outlines) for row, name in enumerate(("xs", "ys"))} | columns


def truncate_shapes(layer: Layer, vertex_count: int) -> Layer:
    """Return `layer` with at most `vertex_count` vertices in each line."""
    return layer | {name: [line[:vertex_count] for line in layer[name]] for name in ("xs", "ys")}


def format_number(number: float, digits: int = 3) -> str:
    """Format `number` with at most `digits` significant digits."""
    number = float(f"{number:.{digits}g}")
    if not number or 1e-3 <= abs(number) < 1e6 or not math.isfinite(number):
        return f"{number:,.14g}".replace("-", "−")
    mantissa, exponent = f"{number:.{digits - 1}e}".split("e")
    return f"{float(mantissa):.14g}e{int(exponent)}".replace("-", "−")
