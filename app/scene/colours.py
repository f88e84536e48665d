"""Parses a scene's colours, and describes colour maps and textures."""

import difflib
import re
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from bokeh import palettes
from bokeh.colors import RGB
from bokeh.core.properties import Color
from PIL import ImageColor

from .. import theme
from ..support.errors import BuildError
from .values import When, parse_limits

#: Bands of thread side by side, as (colour, relative width).
Threads = Sequence[tuple[str, float]]


def is_name(value: Any) -> bool:
    """Return whether `value` can name a column or a CSS colour, as opposed to spelling out a colour's channels."""
    return isinstance(value, str) and not re.match(r"#|(rgb|hsl)a?\(", value)


def is_colour_name(name: str) -> bool:
    return name.lower() in ImageColor.colormap


def suggest_colour_name(name: str) -> str | None:
    """Return the CSS colour of which `name` may be a misspelling."""
    matches = difflib.get_close_matches(name.lower(), ImageColor.colormap, n=1, cutoff=0.66)
    return matches[0] if matches else None


def describe_unknown_colour(value: Any) -> str:
    if isinstance(value, str) and (suggestion := suggest_colour_name(value)):
        return f'{value!r} is not a colour. Did you mean "{suggestion}"?'
    return f'{value!r} is not a colour. Use a CSS name, "#rgb", "#rrggbb", (r, g, b) from 0 to 255, or livefig.theme.'


def parse_colour(value: Any) -> str:
    """Return an opaque colour as a CSS name or in hexadecimal. A theme's colour is returned as the same object."""
    if isinstance(value, str) and (is_colour_name(value) or re.fullmatch("#([0-9a-fA-F]{3}){1,2}", value)):
        return value
    if isinstance(value, str) and value.startswith("hsl("):
        try:
            return RGB(*ImageColor.getrgb(value)).to_hex()
        except ValueError:
            pass
    if isinstance(value, int) or not Color().is_valid(value):
        raise BuildError(describe_unknown_colour(value))
    if isinstance(value, tuple):
        colour = RGB.from_tuple(value)
    elif isinstance(value, RGB):
        colour = value
    elif value.startswith("#"):
        colour = RGB.from_hex_string(value)
    else:
        red, green, blue, *alpha = map(float, re.findall(r"[\d.]+", value))
        colour = RGB(round(red), round(green), round(blue), *alpha)
    if colour.a < 1:
        raise BuildError(f"A colour in a scene is opaque; got {value!r}. Use the mark's `opacity` for transparency.")
    return colour.to_hex()


def normalize_colour_fields(instance: Any, *names: str) -> None:
    """Apply `parse_colour` to these fields of a frozen dataclass, unless they are None."""
    for name in names:
        if (value := getattr(instance, name)) is not None:
            object.__setattr__(instance, name, parse_colour(value))


def parse_palette(palette: Any) -> tuple[str, ...]:
    """Return the colours of a sequence, or of the Bokeh palette of that name."""
    if isinstance(palette, str):
        if palette not in palettes.__palettes__:
            raise BuildError(f'palette takes a list of colours, or a name such as "Magma256"; got {palette!r}.')
        palette = getattr(palettes, palette)
    return tuple(map(parse_colour, palette))


@dataclass(frozen=True)
class ColourMap:
    """Colours a mark by a column of numbers, in place of its own colour and texture. NaN takes the lowest colour."""

    column: str
    #: A limit that is None fits the column, at a round number.
    low: float | None = None
    high: float | None = None
    _: KW_ONLY
    #: Colours from low to high, or the name of one of Bokeh's palettes.
    palette: Sequence[str] = theme.HEAT
    #: Space the colours by ratio, for values that span several powers of ten.
    log: bool = False
    #: The legend's title. Without one there is no legend.
    label: str = ""
    #: What the legend says at its two ends, if not `low` and `high` themselves.
    ends: tuple[str, str] | None = None
    #: As `Axes.initial`, for the fitted limits.
    initial: tuple[float, float] | None = None
    when: When = field(default_factory=dict)

    def __post_init__(self) -> None:
        object.__setattr__(self, "palette", parse_palette(self.palette))
        subject = f"colour map of {self.column!r}"
        limits = parse_limits((self.low, self.high), f"The {subject}")
        object.__setattr__(self, "low", limits[0])
        object.__setattr__(self, "high", limits[1])
        if len(self.palette) < 2:
            raise BuildError(f"The {subject} needs at least two colours; got {len(self.palette)}.")
        if self.log and any(limit is not None and limit <= 0 for limit in limits):
            raise BuildError(f"The logarithmic {subject} needs limits above zero; got {limits}.")


@dataclass(frozen=True)
class Weave:
    """A texture of woven twill. Two equal bands each way make gingham, a plain weft stripes, and more bands tartan."""

    #: The threads met while going along u, for one repeat of the pattern.
    warp: Threads
    #: The same along v. By default, like the warp.
    weft: Threads | None = None
    #: How many times the pattern repeats as u or v goes from 0 to 1.
    repeats: float = 4

    def __post_init__(self) -> None:
        for name in ["warp"] if self.weft is None else ["warp", "weft"]:
            threads = getattr(self, name)
            if not threads or any(width <= 0 for _, width in threads):
                raise BuildError("A weave needs at least one band of threads each way, and widths above zero.")
            object.__setattr__(self, name, tuple((parse_colour(colour), width) for colour, width in threads))
