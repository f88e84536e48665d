"""The dashboard of the Huffman figure."""

import re
from typing import Any
from urllib.parse import urlencode

from bokeh.plotting import figure as BokehPlot

from sims.figures.huffman import encoding, model
from sims.figures.huffman.settings import SAMPLES
from sims.figures.huffman.view.charts import MAX_CODE_ROWS
from sims.figures.huffman.view.stage import STROKE_LAYERS
from sims.huffman import coding, tree

from .. import Figure, Hint, Plot, Poster, Readout, layer, theme
from ..plots import create_text_style, map_label_colours
from ..prose import Diagram, Lines, Prose, Words

TEXT = r"""
## How it works

A fixed-length code spends the same number of bits on every character. Huffman's code (1952) gives the common ones
fewer. Start with a leaf for each character, weighted by its count. Then **merge** the two lightest trees, again and
again, until one is left. The row of trees is kept in order of weight, so the next pair is always at the left.

A character's code is its path from the root: 0 for left and 1 for right. Characters are only at the leaves, so no code
is the start of another, and the bits need no separators. To **decode** them, follow each bit down the tree. At a leaf,
write its character and go back to the root.

If a fraction $p_i$ of the text is character $i$, and its code has $\ell_i$ bits, the mean length $L$ and the
**entropy** $H$ are

$$L = \sum_i p_i \, \ell_i \qquad H = \sum_i p_i \log_2 \frac{1}{p_i}$$

No prefix code for single characters has a smaller $L$ than Huffman's. The ideal length of a code is $\log_2 (1 / p_i)$,
but bits are whole, so with two or more distinct characters

$$H \le L < H + 1$$

Each merge adds one bit to every character under it. The text's length in bits is therefore the sum of the numbers in
the merged nodes.

## Things to try

- When every fraction is [a power of two](?sample=powers_of_two), the code meets the entropy exactly.
- A [text that is nearly all one character](?sample=skewed) has an entropy of 0.38 bits, but no code is shorter than 1.
- [Equal counts](?text=abcdefghijklmnop) give a balanced tree, and save nothing over a fixed length.
- [Fibonacci counts](?sample=fibonacci) give the deepest tree: each merge takes the result of the last.
- [Emoji and accents](?sample=emoji) are not always one character. The astronaut is a woman, a joiner and a rocket, and
  the two cafés end differently.
- [Six scripts](?sample=multilingual) have some 200 distinct characters.
  [Decode them](?sample=multilingual&start=decoding), and the tree opens along the path.

## What is left out

A real file must also store the tree, which these lengths do not count. Compressors such as gzip can beat this
entropy, since they also use repeated strings.

A character here is a Unicode code point. ␣ is a space, ↵ a new line and ⇥ a tab, and an accent sits on ◌. With more
than 32 distinct characters, “e…” is a folded subtree whose commonest character is e, and “+12” stands for 12 further
back in the row. Nothing that you type leaves your browser unless you share the link.
"""

ZERO, ONE = theme.BLUE, theme.ORANGE
ENTROPY, HUFFMAN = theme.GREEN, theme.PURPLE
#: In the order of the roles in `sims.figures.huffman.view.diagram`.
COLOURS = (
    *(ZERO, ONE, theme.INK, theme.MUTED, theme.SURFACE),
    *(theme.pair("#f6e296", "#5c4f1c"), theme.pair("#dbe5ea", "#2a3748")),
)
TEXT_STYLE = create_text_style(12, text_baseline="middle")


def add_sample_texts(markdown: str) -> str:
    """Add `text` to each link to a sample, since an experiment otherwise keeps the reader's own."""
    return re.sub(r"\?sample=(\w+)", lambda match: f"{match[0]}&{urlencode({'text': SAMPLES[match[1]]})}", markdown)


def build_stage() -> Prose:
    return Prose(
        Lines("caption", size=24, font="serif"),
        Diagram("labels", COLOURS, strokes=STROKE_LAYERS, reserved_space=22, min_heading_fraction=0),
        Words("bits", COLOURS, size=15, font="mono"),
        Words("characters", COLOURS, size=24, font="serif"),
        Lines("detail", size=13, reserved_space=1),
    )


def build_length_chart() -> BokehPlot:
    plot = Plot(title="Bits per character", x=(-0.55, 1.25), y=(4, 0), axes=False)
    source, colour = layer("lengths"), map_label_colours((ENTROPY, HUFFMAN, theme.FAINT, theme.FAINT), "colour")
    bar_style: dict[str, Any] = {"source": source, "fill_color": colour, "line_color": None}
    plot.text(-0.55, "row", "name", source=source, text_color=theme.INK, **TEXT_STYLE)
    plot.hbar("row", 0.55, "end", fill_alpha=0.25, **bar_style)
    plot.hbar("row", 0.55, "filled", **bar_style)
    plot.text("end", "row", "value", source=source, x_offset=5, text_color=theme.INK, **TEXT_STYLE)
    return plot


def build_code_chart() -> BokehPlot:
    plot = Plot(title="Code length, common to rare (dot: ideal)", x=(-0.25, 1.05), y=(MAX_CODE_ROWS, 0), axes=False)
    source = layer("code")
    plot.text(0, "row", "character", source=source, x_offset=-8, text_align="right", text_color=theme.INK, **TEXT_STYLE)
    plot.hbar("row", 0.8, "end", source=source, fill_color=HUFFMAN, fill_alpha=0.25, line_color=None)
    plot.scatter("ideal", "row", size=7, source=source, fill_color=ENTROPY, line_color=None)
    plot.text(0, "row", "codeword", source=source, x_offset=5, text_color=theme.INK, **TEXT_STYLE)
    return plot


def figure() -> Figure:
    return Figure(
        model.Huffman,
        title="Huffman coding",
        summary="Type anything, and watch the shortest code for it grow as a tree.",
        hint=Hint(
            "Type your own text. Point at a character to trace its code, or drag along the bits to decode them.",
            touch="Type your own text. Touch and hold a leaf to trace its code, or tap a bit to decode up to it.",
        ),
        description="A row of characters with their counts. The two lightest merge repeatedly into a binary tree, "
        "whose left branches are 0 and right branches 1. The text's bits then lead down the tree to one character "
        "after another. A chart compares the code's length with the entropy and a fixed-length code.",
        subjects=["Huffman coding", "Entropy", "Greedy algorithms"],
        stage=build_stage(),
        aspect=1.3,
        narrow_aspect=0.52,
        charts=[build_length_chart(), build_code_chart()],
        controls=["text", "sample", "start", "speed"],
        key=[
            Readout("zero", "Left branch", colour=ZERO),
            Readout("one", "Right branch", colour=ONE),
            Readout("huffman_bits", "Huffman", "bits", colour=HUFFMAN),
            Readout("entropy_bits", "Entropy", "bits", digits=4, colour=ENTROPY),
            Readout("fixed_bits", "Fixed length", "bits", colour=theme.FAINT),
        ],
        readouts=[Readout("characters", "Characters"), Readout("distinct", "Distinct")],
        text=add_sample_texts(TEXT),
        source=[tree, coding, encoding, model],
        poster=Poster(steps=38, preview=range(21)),
    )
