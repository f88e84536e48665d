"""A mouse, finger, pen or keyboard gesture, in a simulation's own coordinates."""

from typing import Literal, NamedTuple

Triple = tuple[float, float, float]

#: What a simulation makes of a gesture. "hold": it is on something that can be dragged, so a swipe must not scroll the
#: page. "stroke": it draws or launches from empty space, which gives way to scrolling until the reader has entered the
#: figure, unless `Figure.drawing` applies. None: the camera may have it. "click", in answer to a hover: a click here
#: would do something.
Grip = Literal["hold", "stroke", "click"] | None


class Pointer(NamedTuple):
    """One event. A gesture is "down", any number of "move", then "up", or "cancel" if the page scrolled instead.

    With nothing pressed the events are "hover" and "leave". A press that ends where it began is followed by "click".
    """

    kind: Literal["down", "move", "up", "cancel", "click", "hover", "leave"]
    #: On a 3-D stage, the point under the pointer that is as deep as what the camera looks at.
    x: float = 0.0
    y: float = 0.0
    z: float = 0.0
    #: How far from (x, y, z) an object may be and still count as hit. A finger reaches further than a mouse.
    reach: float = 0.05
    #: On a 3-D stage, where the camera is. The pointer is then the ray from here through (x, y, z).
    eye: Triple | None = None
    #: On a 2-D stage `reach` is along x, and along y it is this many times as much.
    aspect: float = 1.0
    shift: bool = False
    #: How many clicks in quick succession this "click" completes.
    clicks: int = 1
    #: The layer and row of the pickable mark under the pointer, on stages that report one. A plot needs a `TapTool`.
    layer: str | None = None
    row: int | None = None
    #: On "up" and "click": this was the tap by which a finger enters the figure, so it should paint nothing.
    entering: bool = False
    #: If the stage is a row, column or grid, the index of the plot whose coordinates these are, in the layout's order.
    #: A gesture keeps the plot on which it began.
    plot: int = 0


class View(NamedTuple):
    """The part of the world that a 2-D stage shows."""

    left: float
    right: float
    bottom: float
    top: float
    #: True if the reader panned or zoomed; False if the stage was resized or sent here by the simulation.
    by_reader: bool = False

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def is_narrow(self) -> bool:
        """Whether it is about square or taller, as a stage is on a phone."""
        return self.width < 1.2 * self.height

    def contains(self, x: float, y: float) -> bool:
        """Return whether the point (x, y) is in the view."""
        return self.left <= x <= self.right and self.bottom <= y <= self.top


class PlotView(View):
    """The view that `Simulation.look` gets. Its attributes are not fields, so that a view unpacks to five values."""

    #: Which plot of a row, column or grid this is, as in `Pointer.plot`.
    plot: int = 0
    #: The region's width and height in CSS pixels, for laying out text. They are 0 if the page has not reported them.
    width_px: float = 0.0
    height_px: float = 0.0
