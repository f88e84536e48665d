"""Shows a rectangle of another coordinate system in part of a 2-D stage."""

from typing import Any, NamedTuple

from sims.pointer import Pointer, View
from sims.simulation import Layer


def _divide(numerator: float, denominator: float) -> float:
    """Rounding can leave a rectangle far from the origin with no size. Its points then all map to one."""
    return numerator / denominator if denominator else 0.0


class Viewport(NamedTuple):
    """An axis-aligned map from `world` onto `bounds`, a rectangle of the stage.

    Coordinates are numbers or arrays. An axis is reversed if its ends are, as in a `world` whose rows count downwards.
    """

    bounds: View
    world: View

    @classmethod
    def fit(cls, bounds: View, center: complex, half_width: float, half_height: float) -> Viewport:
        """Return the viewport with one scale on both axes that shows at least those half-sizes around `center`."""
        units_per_length = max(_divide(half_width, bounds.width), _divide(half_height, bounds.height))
        corner = complex(bounds.width, bounds.height) * units_per_length
        low, high = center - corner, center + corner
        return cls(bounds, View(low.real, high.real, low.imag, high.imag))

    @property
    def x_scale(self) -> float:
        """Stage units per world unit along x."""
        return _divide(self.bounds.width, self.world.width)

    @property
    def y_scale(self) -> float:
        """Stage units per world unit along y."""
        return _divide(self.bounds.height, self.world.height)

    def to_stage(self, x: Any, y: Any) -> tuple[Any, Any]:
        """Convert world coordinates to the stage's."""
        bounds, world = self
        return bounds.left + (x - world.left) * self.x_scale, bounds.bottom + (y - world.bottom) * self.y_scale

    def to_world(self, x: Any, y: Any) -> tuple[Any, Any]:
        """Convert stage coordinates to the world's."""
        return Viewport(self.world, self.bounds).to_stage(x, y)

    def layer_to_stage(self, layer: Layer) -> Layer:
        """Return `layer` with its arrays `x` and `y` in stage coordinates."""
        x, y = self.to_stage(layer["x"], layer["y"])
        return layer | {"x": x, "y": y}

    def event_to_world(self, event: Pointer) -> Pointer:
        """Return `event` with its position, `reach` and `aspect` in world coordinates."""
        x, y = self.to_world(event.x, event.y)
        x_scale, y_scale = abs(self.x_scale), abs(self.y_scale)
        return event._replace(
            x=x, y=y, reach=_divide(event.reach, x_scale), aspect=_divide(event.aspect * x_scale, y_scale)
        )
