"""The points to be fitted, which are strokes and isolated dots.

The pen and the network use scaled coordinates, about [-1, 1] on each axis, whatever the units of the data.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from sims.arrays import F64Vector
from sims.toolkit.axis_scaling import AxisScaling

#: Scaled coordinates, as x + iy.
Positions = np.ndarray[tuple[int], np.dtype[np.complex128]]
Mask = np.ndarray[tuple[int], np.dtype[np.bool_]]


@dataclass(frozen=True, eq=False)
class Drawing:
    """`x` and `y` are in data units. `is_joined` marks the points that are connected to the previous point."""

    x: F64Vector = field(default_factory=lambda: np.zeros(0))
    y: F64Vector = field(default_factory=lambda: np.zeros(0))
    is_joined: Mask = field(default_factory=lambda: np.zeros(0, bool))
    scaling: AxisScaling = field(default_factory=AxisScaling)

    def __len__(self) -> int:
        return len(self.x)

    @cached_property
    def positions(self) -> Positions:
        return self.scaling.x.scale(self.x) + 1j * self.scaling.y.scale(self.y)

    @cached_property
    def is_on_line(self) -> Mask:
        """Whether each point is part of a line. The others are dots."""
        return self.is_joined | np.roll(self.is_joined, -1)

    def with_stroke(self, positions: Positions) -> Drawing:
        """Append a line through `positions`, or a dot if there is only one."""
        return replace(
            self,
            x=np.append(self.x, self.scaling.x.unscale(positions.real)),
            y=np.append(self.y, self.scaling.y.unscale(positions.imag)),
            is_joined=np.append(self.is_joined, np.arange(len(positions)) > 0),
        )

    def without_points(self, mask: Mask) -> Drawing:
        """Remove the points where `mask` is true, which splits their lines, and any point of a line left isolated."""
        if not mask.any():
            return self
        is_joined = self.is_joined & ~mask & ~np.roll(mask, 1)
        is_retained = np.where(self.is_on_line, is_joined | np.roll(is_joined, -1), ~mask)
        return replace(self, x=self.x[is_retained], y=self.y[is_retained], is_joined=is_joined[is_retained])

    def split_strokes(self) -> list[Positions]:
        """Return each line and each dot."""
        return np.split(self.positions, np.flatnonzero(~self.is_joined))[1:]

    def encode(self) -> dict[str, Any]:
        """Return the fields under the keys of stored work."""
        return {"x": self.x, "y": self.y, "joined": self.is_joined, "sheet": self.scaling}

    @classmethod
    def decode(cls, value: dict[str, Any]) -> Drawing:
        """Reverse `encode`."""
        return cls(value["x"], value["y"], value["joined"], AxisScaling.decode(value["sheet"]))
