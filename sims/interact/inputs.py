"""Arguments that the reader sets on the plot itself. Each value is an array that unpacks as `x, y = value`."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from sims.pointer import Grip, Pointer
from sims.toolkit.gestures import DragHandler, Interaction
from sims.toolkit.undo import EditTransaction

MAX_CURVE_POINTS = 5000
#: No stage reaches this far, and its square is still finite.
MAX_COORDINATE = 1e100


class StageInput:
    """The declaration of an argument, with its initial value."""

    def __init__(self, x: ArrayLike, y: ArrayLike) -> None:
        if np.shape(x) != np.shape(y):
            raise ValueError(f"x and y must have the same shape; got {np.shape(x)} and {np.shape(y)}")
        self.initial = np.array([x, y], np.float64)
        if not np.isfinite(self.initial).all():
            raise ValueError(f"the x and y of a {type(self).__name__} must be finite")

    def parse_value(self, name: str, saved: Any) -> np.ndarray:
        """Return the value that a link holds, or raise ValueError."""
        value = np.array(saved, np.float64)
        if value.shape != self.initial.shape or not (np.abs(value) <= MAX_COORDINATE).all():
            raise ValueError(f"{name} must be finite numbers of shape {self.initial.shape}; got shape {value.shape}")
        return value

    def format_value(self, value: np.ndarray) -> Any:
        return value.tolist()


class Point(StageInput):
    """A point that the reader drags. The function gets an array [x, y]."""

    def __init__(self, x: float = 0.0, y: float = 0.0) -> None:
        super().__init__(float(x), float(y))


class Curve(StageInput):
    """A curve that the reader draws. The function gets a row of x and a row of y, as long as those given here.

    If `x` increases throughout, the curve is a graph: a stroke changes y where it passes, and x stays as it is.
    Otherwise a stroke replaces the whole path, which is resampled at equal distances.
    """

    def __init__(self, x: ArrayLike, y: ArrayLike) -> None:
        super().__init__(x, y)
        if self.initial.ndim != 2 or not 2 <= self.initial.shape[1] <= MAX_CURVE_POINTS:
            raise ValueError(f"a Curve takes 1-D x and y of 2 to {MAX_CURVE_POINTS:,} points; got {np.shape(x)}")
        self.is_graph = bool((np.diff(self.initial[0]) > 0).all())

    def parse_value(self, name: str, saved: Any) -> np.ndarray:
        if self.is_graph and np.shape(saved) != self.initial[0].shape:
            raise ValueError(f"{name} must be {self.initial.shape[1]} numbers; got shape {np.shape(saved)}")
        return super().parse_value(name, [self.initial[0], saved] if self.is_graph else saved)

    def format_value(self, value: np.ndarray) -> Any:
        return (value[1] if self.is_graph else value).tolist()


def _round_to_pointer(values: Any, reach: float) -> Any:
    """Drop the digits that are far finer than a pixel, which would only lengthen the link."""
    return np.round(values, math.ceil(-math.log10(max(abs(reach), 1e-300) / 200)))


class InputInteraction(Interaction):
    """Edits `values`, which has an array for each of `inputs`. An array is replaced, and never mutated."""

    def __init__(self, inputs: dict[str, StageInput]) -> None:
        self.inputs = inputs
        self.values = {name: item.initial for name, item in inputs.items()}
        #: Increases with each change of `values`.
        self.revision = 0

    def set_value(self, name: str, value: np.ndarray) -> None:
        self.values[name] = value
        self.revision += 1

    def hover(self, event: Pointer) -> Grip:
        name = self._find_input(event)
        return None if name is None else "hold" if isinstance(self.inputs[name], Point) else "stroke"

    def begin_drag(self, event: Pointer) -> DragHandler | None:
        if (name := self._find_input(event)) is None:
            return None
        item = self.inputs[name]
        handler_type = PointDrag if not isinstance(item, Curve) else GraphStroke if item.is_graph else PathStroke
        return handler_type(self, name, event)

    def _find_input(self, event: Pointer) -> str | None:
        """Return the nearest point within reach, or else the nearest curve."""
        distances = {
            name: np.hypot(x - event.x, (y - event.y) / (event.aspect or 1)).min()
            for name, (x, y) in self.values.items()
        }
        points = [name for name, item in self.inputs.items() if isinstance(item, Point)]
        curves = [name for name in self.inputs if name not in points]
        in_reach = [name for name in points if distances[name] <= 1.5 * event.reach]
        return min(in_reach or curves, key=distances.__getitem__, default=None)


class InputDrag(DragHandler):
    """A drag that edits the input `name`."""

    def __init__(self, interaction: InputInteraction, name: str, event: Pointer) -> None:
        self.interaction, self.name = interaction, name
        self.initial = interaction.values[name]
        self.positions = [(event.x, event.y)]
        self.transaction = EditTransaction(lambda: interaction.values[name], self.set_value, is_equal=np.array_equal)

    def set_value(self, value: np.ndarray) -> None:
        self.interaction.set_value(self.name, value)


class PointDrag(InputDrag):
    def move(self, event: Pointer) -> None:
        x, y = self.initial + np.subtract((event.x, event.y), self.positions[0])
        self.set_value(np.array([_round_to_pointer(x, event.reach), _round_to_pointer(y, event.reach * event.aspect)]))


class GraphStroke(InputDrag):
    grip = "stroke"

    def move(self, event: Pointer) -> None:
        (x0, y0), (x1, y1) = sorted([self.positions[0], (event.x, event.y)])
        self.positions = [(event.x, event.y)]
        x, y = value = self.interaction.values[self.name].copy()
        is_covered = (x0 <= x) & (x <= x1)
        is_covered[np.abs(x - event.x).argmin()] |= x[0] - event.reach <= event.x <= x[-1] + event.reach
        heights = np.interp(x[is_covered], [x0, x1], [y0, y1]) if x0 < x1 else event.y
        y[is_covered] = _round_to_pointer(heights, event.reach * event.aspect)
        self.set_value(value)


class PathStroke(InputDrag):
    grip = "stroke"

    def move(self, event: Pointer) -> None:
        self.positions.append((event.x, event.y))
        x, y = np.transpose(self.positions)
        lengths = np.concatenate([[0], np.hypot(np.diff(x), np.diff(y) / (event.aspect or 1)).cumsum()])
        # A tap leaves the earlier path as it is.
        if lengths[-1] > event.reach:
            samples = np.linspace(0, lengths[-1], self.initial.shape[1])
            x, y = np.interp(samples, lengths, x), np.interp(samples, lengths, y)
            self.set_value(
                np.array([_round_to_pointer(x, event.reach), _round_to_pointer(y, event.reach * event.aspect)])
            )
