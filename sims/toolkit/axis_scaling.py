"""Scales data to about [-1, 1] on each axis, whatever its units."""

from typing import Any, NamedTuple

import numpy as np

from sims.arrays import F64Vector

#: Squares of numbers larger than this, or that differ by less than its inverse, would overflow or vanish.
MAX_MAGNITUDE = 1e100


class Axis(NamedTuple):
    """An affine map of one axis, which takes `center` to 0 and `center + half_range` to 1."""

    name: str
    center: float = 0.0
    half_range: float = 1.0

    @classmethod
    def fit(cls, name: str, values: F64Vector, fill_fraction: float) -> Axis:
        """Return the axis on which `values` span `fill_fraction` of [-1, 1]."""
        low, high = float(values.min()), float(values.max())
        center, half_range = (low + high) / 2, (high - low) / 2 / fill_fraction
        return cls(name, center, half_range if half_range > 1 / MAX_MAGNITUDE else max(abs(center) / 10, 1.0))

    def scale(self, values: Any) -> Any:
        return (values - self.center) / self.half_range

    def unscale(self, scaled: Any) -> Any:
        return self.center + self.half_range * np.asarray(scaled, np.float64)


class AxisScaling(NamedTuple):
    x: Axis = Axis("x")
    y: Axis = Axis("y")

    @classmethod
    def decode(cls, axes: list[list[Any]]) -> AxisScaling:
        """Rebuild a scaling from its JSON form."""
        return cls(*(Axis(*axis) for axis in axes))
