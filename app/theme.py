"""The colour palette. A dashboard names a colour by its light value, and the page swaps in the dark one."""

import re
from collections.abc import Iterator
from typing import Any

from bokeh.colors import named
from bokeh.palettes import Viridis, interp_palette

PAPER = "#fcfbf8"
SURFACE = "#f3f1ea"
RULE = "#dfdbd0"
FAINT = "#a39e92"
MUTED = "#645f55"
INK = "#1e1d1a"
#: A background that is dark in both themes.
SPACE = "#0a1022"

# Hues after Okabe and Ito (2008), which stay apart under the common kinds of colour blindness.
BLUE = "#0b6bb3"
ORANGE = "#e69412"
GREEN = "#089672"
RED = "#d2501e"
PURPLE = "#b9649f"
SKY = "#4fb0e4"
YELLOW = "#b8a611"
SERIES = (BLUE, ORANGE, GREEN, RED, PURPLE, SKY, YELLOW, MUTED)

#: Low to high, alike in both themes.
HEAT = tuple(Viridis[9])

#: {CSS variable: (light, dark)}
COLOURS = {
    "paper": (PAPER, "#15171c"),
    "surface": (SURFACE, "#1e2128"),
    "rule": (RULE, "#343944"),
    "faint": (FAINT, "#6b7280"),
    "muted": (MUTED, "#a6adba"),
    "ink": (INK, "#eceef2"),
    "space": (SPACE, "#05070e"),
    "blue": (BLUE, "#62aef0"),
    "orange": (ORANGE, "#f5b042"),
    "green": (GREEN, "#36c9a0"),
    "red": (RED, "#f67c4f"),
    "purple": (PURPLE, "#df94c6"),
    "sky": (SKY, "#a3dbf7"),
    "yellow": (YELLOW, "#ecdf5c"),
    "invalid-text": ("#a83c10", "#f67c4f"),
}

#: {light: dark}
DARK = dict(COLOURS.values())


class _ThemedColour(str):
    """A figure's own light colour. It carries its dark value, so that the pairing affects no other figure."""

    dark: str


def get_dark_colour(colour: str) -> str:
    """Return what a colour becomes in the dark theme."""
    return colour.dark if isinstance(colour, _ThemedColour) else DARK.get(colour, colour)


def to_css(colour: str) -> str:
    """Write a colour as CSS that follows the theme."""
    return f"light-dark({colour}, {get_dark_colour(colour)})"


def pair(light: str, dark: str) -> str:
    """Return a colour of a figure's own that follows the theme."""
    colour = _ThemedColour(light.lower())
    colour.dark = dark.lower()
    return colour


def ramp(*stops: str, size: int = 64) -> list[str]:
    """Blend colours into a colour map that follows the theme."""
    return [*map(pair, interp_palette(stops, size), interp_palette([*map(get_dark_colour, stops)], size), strict=True)]


def collect_dark_colours(description: Any) -> dict[str, str]:
    """Return {light: dark} for the palette, and for each `pair` in the nested lists and dicts of `description`."""
    return DARK | {text: text.dark for text in _iter_strings(description) if isinstance(text, _ThemedColour)}


def is_monochrome(description: Any) -> bool:
    """Return whether BLUE is the only hue in `description`, so that an accent can replace it without ambiguity."""
    colours = {
        text.lower()
        for text in _iter_strings(description)
        if re.match(r"#[0-9a-f]{3,8}$|(rgba?|hsla?|light-dark)\(", text, re.I) or text.lower() in named.__all__
    }
    return colours <= {BLUE, PAPER, SURFACE, RULE, FAINT, MUTED, INK, "black", "white"}


def _iter_strings(description: Any) -> Iterator[str]:
    pending = [description]
    for value in pending:
        if isinstance(value, str):
            yield value
        elif isinstance(value, dict | list | tuple):
            pending += value.values() if isinstance(value, dict) else value
