"""Backdrops, which are bound to no layer."""

from dataclasses import dataclass, field

from .. import theme
from .colours import normalize_colour_fields
from .values import Triple, When


@dataclass(frozen=True, kw_only=True)
class Floor:
    """A level disc around the vertical axis that fades into the background and takes soft shadows."""

    #: Its height, whichever axis is up.
    y: float = 0.0
    radius: float = 2.0
    colour: str = theme.RULE
    #: Rule it in squares of this side.
    grid: float = 0.0
    #: The colour of a band round its edge. With one it is a solid deck, and does not fade.
    rim: str | None = None
    when: When = field(default_factory=dict)

    def __post_init__(self) -> None:
        normalize_colour_fields(self, "colour", "rim")


@dataclass(frozen=True, kw_only=True)
class Mountains:
    """An invented view from a summit, infinitely far away: a sky, and ridges that rise from a mist."""

    #: The colour overhead, and that of the nearest ridge. Both fade into the mist.
    sky: str = theme.SKY
    colour: str = theme.BLUE
    mist: str = theme.SURFACE
    when: When = field(default_factory=dict)

    def __post_init__(self) -> None:
        normalize_colour_fields(self, "sky", "colour", "mist")


@dataclass(frozen=True, kw_only=True)
class Stars:
    """An invented night sky, infinitely far away, with a milky band round the great circle about `pole`."""

    count: int = 4000
    pole: Triple = (0.0, 1.0, 0.0)
    when: When = field(default_factory=dict)
