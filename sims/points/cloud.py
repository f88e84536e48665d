"""Labelled points in the plane. "Scaled" coordinates are those of the cloud's AxisScaling, about [-1, 1]."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from sims.arrays import F64Matrix, F64Vector, I32Vector
from sims.toolkit.axis_scaling import AxisScaling

CLASSES = ("A", "B", "C", "D")
#: The bound on the magnitude of a scaled coordinate.
MAX_COORDINATE = 4.0
#: Generated and painted points are snapped to a grid, so that a link holds them exactly.
GRID_STEPS_PER_UNIT = 500


def snap_to_grid(coordinates: Any, steps_per_unit: int = GRID_STEPS_PER_UNIT) -> Any:
    """Clamp scaled `coordinates` to ±MAX_COORDINATE, and round them to the grid."""
    return np.rint(steps_per_unit * np.clip(coordinates, -MAX_COORDINATE, MAX_COORDINATE)) / steps_per_unit + 0.0


@dataclass(frozen=True, eq=False)
class Cloud:
    """`x` and `y` are in data units, and `labels` are indices into `classes`. An edit creates a new cloud."""

    x: F64Vector = field(default_factory=lambda: np.zeros(0))
    y: F64Vector = field(default_factory=lambda: np.zeros(0))
    labels: I32Vector = field(default_factory=lambda: np.zeros(0, np.int32))
    scaling: AxisScaling = field(default_factory=AxisScaling)
    classes: tuple[str, ...] = CLASSES

    def __len__(self) -> int:
        return len(self.x)

    @cached_property
    def scaled_xy(self) -> F64Matrix:
        """The scaled coordinates, of shape (2, point count)."""
        return np.array([self.scaling.x.scale(self.x), self.scaling.y.scale(self.y)])

    @cached_property
    def samples(self) -> F64Matrix:
        """The scaled coordinates, of shape (point count, 2), as an estimator takes them."""
        return np.ascontiguousarray(self.scaled_xy.T)

    def with_points(self, scaled_xy: F64Matrix, label: int) -> Cloud:
        """Append points of one class. `scaled_xy` has a row per axis."""
        x, y = snap_to_grid(scaled_xy)
        return replace(
            self,
            x=np.append(self.x, self.scaling.x.unscale(x)),
            y=np.append(self.y, self.scaling.y.unscale(y)),
            labels=np.append(self.labels, np.full(len(x), label, np.int32)),
        )

    def with_moved_point(self, index: int, position: F64Vector) -> Cloud:
        """Move point `index` to the scaled `position`."""
        x, y, (scaled_x, scaled_y) = self.x.copy(), self.y.copy(), snap_to_grid(position)
        x[index], y[index] = self.scaling.x.unscale(scaled_x), self.scaling.y.unscale(scaled_y)
        return replace(self, x=x, y=y)

    def without_points(self, mask: np.ndarray) -> Cloud:
        """Remove the points where `mask` is true."""
        return replace(self, x=self.x[~mask], y=self.y[~mask], labels=self.labels[~mask]) if mask.any() else self

    def encode(self) -> dict[str, Any]:
        """Return the fields under the keys of stored work."""
        return {"x": self.x, "y": self.y, "labels": self.labels, "sheet": self.scaling, "classes": self.classes}

    @classmethod
    def decode(cls, value: dict[str, Any]) -> Cloud:
        """Reverse `encode`."""
        return cls(value["x"], value["y"], value["labels"], AxisScaling.decode(value["sheet"]), tuple(value["classes"]))
