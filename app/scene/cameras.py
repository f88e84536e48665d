"""The cameras of a scene."""

import math
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field

from ..support.errors import BuildError
from .values import Triple, When


@dataclass(frozen=True)
class Follow:
    """Carries a camera along with the one row of a layer that has the columns x, y, z and frame.

    The camera's own lengths are then measured from that point, in multiples of `frame`.
    """

    layer: str
    #: When one of these settings changes, the camera flies to the new point, and arrives on its lit side.
    settings: Sequence[str] = ()


@dataclass(frozen=True)
class Camera:
    """A view that does not depend on the data. The reader can orbit the target, zoom, and pan with Shift."""

    position: Triple = (2.0, 1.5, 3.0)
    target: Triple = (0.0, 0.0, 0.0)
    _: KW_ONLY
    #: The width and height around the target, in the world's units, that stay in view on a stage of any shape.
    frame: tuple[float, float] = (2.0, 2.0)
    #: How far the reader may zoom out and in, as magnifications of the starting view.
    zoom: tuple[float, float] = (0.4, 4.0)
    #: The position on a stage that is square or upright, as on a phone, if it differs.
    narrow_position: Triple | None = None
    follow: Follow | None = None
    when: When = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.position == self.target or min(self.frame) <= 0 or not 0 < self.zoom[0] <= 1 <= self.zoom[1]:
            raise BuildError("A camera needs a position away from its target, a frame above zero, and zoom around 1.")


@dataclass(frozen=True)
class FittedCamera:
    """The default camera, which keeps the data in view. The reader's orbit, zoom and pan are relative to that fit."""

    #: From the center of the data towards the camera. By default the view is oblique, and from above.
    direction: Triple | None = None
    _: KW_ONLY
    #: As in `Camera`.
    zoom: tuple[float, float] = (0.4, 8.0)

    def __post_init__(self) -> None:
        direction = self.direction
        if direction is not None and not (len(direction) == 3 and 0 < math.hypot(*direction) < math.inf):
            raise BuildError(f"FittedCamera's direction takes three finite numbers, not all zero; got {direction!r}.")
        if not 0 < self.zoom[0] <= 1 <= self.zoom[1]:
            raise BuildError(f"FittedCamera's zoom needs 0 < low <= 1 <= high; got {self.zoom!r}.")
