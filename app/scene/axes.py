"""The axes of a scene."""

import math
from dataclasses import dataclass, field

from ..support.errors import BuildError
from .colours import normalize_colour_fields
from .values import Limits, Triple, When, parse_limits


@dataclass(frozen=True, kw_only=True)
class Axes:
    """A box around the data, with a grid on its far walls, and round ticks and labels along three edges."""

    #: Each axis's (low, high). A limit that is None fits the data. Marks are clipped at a limit that is given.
    x: Limits | None = None
    y: Limits | None = None
    z: Limits | None = None
    #: The titles, which may have $LaTeX$ in them.
    x_label: str = "x"
    y_label: str = "y"
    z_label: str = "z"
    #: Stretch the ranges to a box with these relative sides, such as (1, 1, 1). None keeps one scale on all three axes.
    box: Triple | None = None
    #: Draw the walls and their grid.
    grid: bool = True
    #: The colour of the text and the edges. By default it contrasts with the background.
    colour: str | None = None
    #: The x, y and z ranges that the data will come to span. The fit includes them until a setting changes.
    initial: tuple[tuple[float, float], ...] | None = None
    when: When = field(default_factory=dict)

    def __post_init__(self) -> None:
        normalize_colour_fields(self, "colour")
        for name in "xyz":
            if (limits := getattr(self, name)) is not None:
                object.__setattr__(self, name, parse_limits(limits, f"The {name} axis"))
        box = self.box
        if box is not None and not (
            isinstance(box, tuple | list) and len(box) == 3 and all(0 < side < math.inf for side in box)
        ):
            raise BuildError(f"box takes three sides above zero, such as (1, 1, 1); got {box!r}.")
        if self.initial is not None and [len(limits) for limits in self.initial] != [2, 2, 2]:
            raise BuildError(f"initial takes a (low, high) for each of x, y and z; got {self.initial!r}.")
