"""The marks that draw one object for each row of a layer."""

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, field, fields
from pathlib import Path

from .. import theme
from ..support.errors import BuildError
from .colours import ColourMap, Weave, is_name, normalize_colour_fields
from .values import Triple, Value, When


@dataclass(frozen=True)
class Mark:
    """What all marks that are bound to a layer share."""

    layer: str
    _: KW_ONLY
    x: Value = "x"
    y: Value = "y"
    z: Value = "z"
    #: One colour, or a column of them. A column takes precedence over a colour of the same name.
    colour: str = theme.BLUE
    colour_map: ColourMap | None = None
    #: Show the mark only for these settings.
    when: When = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not is_name(self.colour):
            normalize_colour_fields(self, "colour")

    def get_bindings(self) -> Iterator[Value]:
        """Yield every property that may name a column."""
        yield from (getattr(self, item.name) for item in fields(self) if item.type == Value)
        yield self.colour
        if self.colour_map:
            yield self.colour_map.column

    def get_layer_names(self) -> set[str]:
        columns = [value for value in self.get_bindings() if isinstance(value, str)]
        return {self.layer} | {column.partition(".")[0] for column in columns if "." in column}


@dataclass(frozen=True, kw_only=True)
class Mesh(Mark):
    """A smooth, lit, two-sided surface with a vertex for each row."""

    #: The layer whose columns a, b and c hold each triangle's rows, anticlockwise as seen from the front.
    faces: str
    #: A pattern or a picture file, laid out by `u` and `v`, in place of `colour`. A file loads once the figure is live.
    texture: Weave | Path | None = None
    u: Value = 0.0
    v: Value = 0.0
    #: The colour of the reverse side, through which the front shows faintly.
    back: str | None = None
    #: When to draw the triangles' edges: None is never, and {} always.
    edges: When | None = None
    #: Draw lines of equal height, at round values.
    contours: bool = False
    #: Whether it casts a shadow on the floor.
    shadow: bool = True

    def __post_init__(self) -> None:
        super().__post_init__()
        normalize_colour_fields(self, "back")

    def get_bindings(self) -> Iterator[Value]:
        yield from super().get_bindings()
        yield from (f"{self.faces}.{corner}" for corner in "abc")


@dataclass(frozen=True, kw_only=True)
class Spheres(Mark):
    """Lit balls. For thousands of them, use `Points`."""

    #: In the world's units.
    radius: Value = 0.05
    shadow: bool = True
    #: Report the row under the pointer in `Pointer.layer` and `Pointer.row`.
    pickable: bool = False
    #: Draw over everything else, however far away.
    on_top: bool = False


@dataclass(frozen=True, kw_only=True)
class Part:
    """A piece of a solid, placed in the solid's own axes."""

    at: Triple = (0.0, 0.0, 0.0)
    #: Without one, it takes its row's.
    colour: str | None = None

    def __post_init__(self) -> None:
        normalize_colour_fields(self, "colour")


@dataclass(frozen=True)
class Box(Part):
    """A block with these sides, whose edges are rounded to a radius."""

    size: Triple
    rounding: float = 0.0


@dataclass(frozen=True)
class Rod(Part):
    """A cylinder from `at` to `to`. A different `end_radius` tapers it."""

    to: Triple
    radius: float
    end_radius: float | None = None


@dataclass(frozen=True)
class Ellipsoid(Part):
    """A ball with its own radius along each axis."""

    radii: Triple


@dataclass(frozen=True)
class Hoop(Part):
    """A level ring of round wire."""

    radius: float
    wire_radius: float


@dataclass(frozen=True, kw_only=True)
class Solids(Mark):
    """A rigid, lit object for each row, built of parts and turned by the unit quaternion (qw, qx, qy, qz)."""

    parts: Sequence[Part]
    qw: Value = 1.0
    qx: Value = 0.0
    qy: Value = 0.0
    qz: Value = 0.0
    scale: Value = 1.0
    opacity: Value = 1.0
    shadow: bool = True

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.parts or not all(isinstance(part, Box | Rod | Ellipsoid | Hoop) for part in self.parts):
            raise BuildError(f"The solids of {self.layer!r} need parts, each a Box, Rod, Ellipsoid or Hoop.")


@dataclass(frozen=True, kw_only=True)
class Arrows(Mark):
    """Solid arrows, from each row's position to that position plus `scale` times (dx, dy, dz)."""

    dx: Value = "dx"
    dy: Value = "dy"
    dz: Value = "dz"
    scale: Value = 1.0
    #: The shaft's, in the world's units. A very short arrow is thinner.
    width: Value = 0.02


@dataclass(frozen=True)
class Rings:
    """A flat band round a globe's equator. The picture runs outwards from left to right, and may be transparent."""

    picture: Path
    #: In the globe's radii.
    inner: float
    outer: float

    def __post_init__(self) -> None:
        if not 1 <= self.inner < self.outer:
            raise BuildError(f"The rings {self.picture.name} need 1 <= inner < outer, in radii of their globe.")


@dataclass(frozen=True, kw_only=True)
class Look:
    """How one globe looks. A map has north at the top and longitude 0 in the middle. It loads once live."""

    #: Its colour until the map has loaded, and of its glow.
    colour: str = theme.BLUE
    map: Path | None = None
    #: A map of the lights on its dark side.
    night: Path | None = None
    #: The colour of the haze at its rim.
    air: str | None = None
    #: Above zero it shines by itself, with a glow that reaches this many radii beyond it.
    glow: float = 0.0
    rings: Rings | None = None
    #: However far away, its radius is drawn no smaller than this, in CSS pixels.
    least_px: float = 0.0

    def __post_init__(self) -> None:
        normalize_colour_fields(self, "colour", "air")

    @property
    def files(self) -> list[Path]:
        return [path for path in (self.map, self.night, self.rings and self.rings.picture) if path]


@dataclass(frozen=True, kw_only=True)
class Globes(Mark):
    """A few dozen balls that each have a look of their own, lit by the scene's lamp."""

    #: One for each row. The last also serves for any rows beyond.
    looks: Sequence[Look] = (Look(),)
    radius: Value = 0.05
    #: The direction of the north pole.
    pole_x: Value = 0.0
    pole_y: Value = 1.0
    pole_z: Value = 0.0
    #: Radians anticlockwise about the pole, to longitude 0 from where the equator rises through the level plane.
    spin: Value = 0.0
    #: The strength, from 0 to 1, of a circle drawn round it.
    highlight: Value = 0.0
    #: A larger radius, and an aura, for when the camera is `far` or more from its target. Closing in takes them away.
    far_radius: Value = 0.0
    far: float = 1.0
    pickable: bool = False

    def __post_init__(self) -> None:
        if not self.looks or self.colour_map:
            raise BuildError(f"The globes of {self.layer!r} take their colours from `looks`, and need at least one.")


@dataclass(frozen=True, kw_only=True)
class Labels(Mark):
    """Text at each row's position, clear of any globe there. Of two that overlap, the lower priority is hidden."""

    #: The column of text.
    text: str = "text"
    priority: Value = 0.0
    #: The font size, in CSS pixels.
    size: Value = 12.0
    colour: str = theme.INK
    pickable: bool = False

    def get_bindings(self) -> Iterator[Value]:
        yield from super().get_bindings()
        yield self.text


@dataclass(frozen=True, kw_only=True)
class Points(Mark):
    """Flat, round dots that keep their size on the screen."""

    #: The diameter, in CSS pixels.
    size: Value = 4.0
    opacity: Value = 1.0
    #: Report the row under the pointer in `Pointer.layer` and `Pointer.row`.
    pickable: bool = False
    #: Draw over everything else, however far away.
    on_top: bool = False


@dataclass(frozen=True, kw_only=True)
class Lines(Mark):
    """A line through the rows in order, broken wherever a coordinate is NaN."""

    #: In CSS pixels, or for a rod in the world's units.
    width: Value = 2.0
    opacity: Value = 1.0
    #: Draw a solid rod, which is lit and shrinks with distance.
    rod: bool = False
    #: Shine on a dark background, with a glow that reaches this many widths beyond the line.
    glow: float = 0.0
    #: Draw over everything else, however far away.
    on_top: bool = False
