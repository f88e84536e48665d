"""A stage of text, which the browser lays out. It wraps at any width, and never interprets its content as markup."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal

from . import theme


@dataclass(frozen=True)
class Block:
    """A part of a `Prose`, with an item for each row of a layer. It is hidden while the layer has no rows.

    Besides `text`, a layer may have `colour` (a position in `colours`), `strength` (of that colour, from 0 to 1) and
    `marked` (true to pick the row out). The pointer reports the `layer` and `row` of the item under it.
    """

    layer: str
    colours: Sequence[str] = (theme.BLUE,)
    #: A small heading.
    title: str = ""
    #: The font size, in pixels on a wide stage. Large text is smaller on a narrow one.
    size: float = 14
    font: Literal["sans", "serif", "mono"] = "sans"

    def to_spec(self) -> dict[str, Any]:
        """Describe the block to the page, as JSON values."""
        return asdict(self) | {"kind": type(self).__name__.lower(), "colours": [*map(theme.to_css, self.colours)]}


@dataclass(frozen=True)
class Lines(Block):
    """A paragraph for each row, in its colour. A `note` follows it in grey."""

    colours: Sequence[str] = (theme.INK,)
    #: Reserve space for this many lines, and more on a narrow stage, so that the blocks below do not move.
    reserved_space: int = 0
    #: For a log or a conversation: scroll if the rows do not fit, and go to the last one whenever they change.
    scrolls: bool = False


@dataclass(frozen=True)
class Words(Block):
    """A tinted word for each row, flowing like a sentence, with its `note` small beneath.

    `struck` crosses a word out, and `breaks` starts a new line with it. Words that do not fit shrink, and then scroll.
    """


@dataclass(frozen=True)
class Spans(Block):
    """A bar for each row, from `start` to `end` (0 is the left edge, 1 the right). They share the height that is left.

    Their `text` shows while there is space for it. The `title` goes under the scale.
    """

    size: float = 12
    #: A layer whose `x` and `text` rule and label the scale.
    ticks: str = ""


@dataclass(frozen=True)
class Diagram(Block):
    """A label for each row, at `x` and `y` (0 to 1, from the top left), over lines. It takes the height that is left.

    `side` is -1 to put a label left of its position, or 1 for right. The pointer reports the nearest label.
    A `heading` is set larger. If there is too little width for them, the diagram scrolls to the marked one.
    A label may be about as wide as a heading's share of the diagram, or `span` times that.
    """

    size: float = 13
    #: Layers of lines, the lowest first. `xs` and `ys` are matrices with a row for each line, and a single point makes
    #: a dot. Each line also has a `width` in pixels, a `colour` and a `strength`.
    strokes: Sequence[str] = ()
    #: The minimum width for each heading, in pixels.
    reserved_space: int = 0
    #: The same minimum, as a fraction of the visible width. The larger of the two applies.
    min_heading_fraction: float = 0.11


class Prose:
    """Blocks, from top to bottom."""

    def __init__(self, *blocks: Block) -> None:
        self.blocks = blocks

    @property
    def layers(self) -> set[str]:
        """The layers that some block shows."""
        names_by_block = (
            (block.layer, getattr(block, "ticks", ""), *getattr(block, "strokes", ())) for block in self.blocks
        )
        return {name for names in names_by_block for name in names if name}

    def to_spec(self) -> dict[str, Any]:
        """Describe the stage to the page, as JSON values."""
        return {"kind": "prose", "blocks": [block.to_spec() for block in self.blocks]}
