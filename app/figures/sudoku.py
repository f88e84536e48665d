"""Sudoku and maps: enter a puzzle or colour a map, and race three constraint solvers on it."""

from typing import Any

from bokeh.core.properties import field
from bokeh.plotting import figure as BokehPlot

from sims.figures.sudoku import model
from sims.figures.sudoku.model import DEFAULT_VIEW, Sudoku
from sims.figures.sudoku.problems import PUZZLES
from sims.figures.sudoku.race import SOLVER_NAMES
from sims.figures.sudoku.view import PREFIXES
from sims.sudoku import backtracking, clauses, exact_search, local_search

from .. import Button, Figure, Hint, Plot, Poster, Readout, Upload, layer, plots, theme
from ..plots import create_text_style, map_label_colours

TEXT = r"""
## How it works

A Sudoku and a map are the same kind of problem. Each cell or region is a **variable** $X_i$, its **domain** $D_i$ is
the digits or colours that it could take, and each pair of neighbours has the constraint $X_i \ne X_j$. A cell's
neighbours are the 20 others in its row, column and box. The same code solves both.

**Backtracking** fills one variable at a time, and takes back its latest choice at a dead end. A step is one value
tried. Without forward checking, that includes the values that clash at once.

| Switch | What it does |
| --- | --- |
| Forward checking | Crosses each value off the neighbours' domains (the dots), and goes back once one is empty |
| MRV | Fills the variable with the minimum remaining values, the least $\lvert D_i \rvert$, to fail early |
| Degree | Fills the variable with the most empty neighbours. With MRV, it only breaks ties. |
| Least-constraining value | First tries the value that is in the fewest neighbours' domains |

**GSAT** and **WalkSAT** get the problem as clauses. Let $x_{iv}$ mean that variable $i$ has value $v$. Each variable
needs a value, cannot have two, and cannot share one with a neighbour $j$:

$$x_{i1} \lor x_{i2} \lor \dots \lor x_{i9}$$

$$\lnot x_{iv} \lor \lnot x_{iw} \qquad \lnot x_{iv} \lor \lnot x_{jv}$$

Further clauses put each digit somewhere in each row, column and box. Both solvers start from random truth values, so a
cell may have several digits, drawn as dots, or none. A step flips one $x_{iv}$. GSAT takes the flip that leaves the
fewest clauses unmet, and starts afresh every so often. WalkSAT picks one unmet clause, and flips the variable in it
that breaks the fewest others. If each would break some, it sometimes flips one at random, which gets it out of a rut.

Only backtracking can prove that there is no solution. The verdict over the large board comes from a stronger search,
which also notices when a digit has one place left, and looks for a second solution.

## Things to try

- [Switch every heuristic off](?problem=medium&forward_checking=0&mrv=0&degree=0&lcv=0&max_steps=20000). Backtracking
  needs 7,114 steps instead of 104, and loses to WalkSAT.
- [Add forward checking alone](?problem=medium&mrv=0&degree=0&lcv=0), and it needs 278.
- [Trust degree without MRV](?problem=medium&mrv=0). It scatters its guesses where they cannot check each other, and
  gives up.
- [Give GSAT a chance](?problem=easy). On an easy puzzle all three finish.
- [See a heuristic backfire](?problem=hard&lcv=0). This puzzle takes 56 steps without the least-constraining value, and
  [650 with it](?problem=hard).
- [Ask the impossible](?problem=impossible). Backtracking proves it, while the other two search on.
- [Leave out a clue](?problem=several), and the puzzle has several solutions.
- [Colour an island](?problem=island), and then [try with three colours](?problem=island&colours=3).
- [Follow each choice in Australia](?problem=australia&colours=3&pace=0.1). Degree starts with South Australia, which
  has five neighbours.

The heuristics follow Russell and Norvig's *Artificial Intelligence: A Modern Approach*. GSAT is due to Selman,
Levesque and Mitchell (1992), and WalkSAT to Selman, Kautz and Cohen (1994). The puzzles and islands are generated, and
the outline of Australia is model-written and approximate.
"""

SOLVER_COLOURS = (theme.BLUE, theme.pair("#a04c86", "#df94c6"), theme.pair("#067a5d", "#36c9a0"))
BLANK_COLOUR = theme.pair("#fffefb", "#181b21")
VIOLATED_COLOUR = theme.pair("#f9cdb9", "#63301f")
#: For each cell level of `sims.figures.sudoku.view`.
CELL_COLOURS = (BLANK_COLOUR, theme.pair("#e9e5d9", "#2c313b"), theme.pair("#f8ecac", "#4d4619"), VIOLATED_COLOUR)
REGION_COLOURS = (
    theme.pair("#7db9e8", "#2f74b0"),
    theme.pair("#f6c667", "#a9781f"),
    theme.pair("#4fb596", "#17614e"),
    theme.pair("#e9bcd9", "#95588a"),
    theme.pair("#e0825a", "#8f3a22"),
    theme.pair("#aaa69b", "#5d6472"),
)
IS_SUDOKU, IS_MAP = {"problem": [*PUZZLES]}, {"problem": ["island", "australia"]}
ARROWS = {"arrowleft": (-1, 0), "arrowright": (1, 0), "arrowup": (0, -1), "arrowdown": (0, 1)}


def build_stage() -> BokehPlot:
    plot = Plot(x=DEFAULT_VIEW[:2], y=DEFAULT_VIEW[2:4], axes=False, equal=True)

    def draw_digits(source: Any, colour: str, **style: Any) -> None:
        style = create_text_style(12, colour, **style) | {"text_font_size": field("size")}
        plot.text("x", "y", source=source, text_align="center", text_baseline="middle", y_offset=1, **style)

    def draw_outline(name: str, colour: str, width: float) -> None:
        style: dict[str, Any] = {"line_color": colour, "line_width": width, "line_join": "round"}
        plot.patches("xs", "ys", source=layer(name), fill_color=None, **style)

    region_colours = map_label_colours([BLANK_COLOUR, *REGION_COLOURS], "level")
    for prefix, width in zip(PREFIXES, (1.2, 0.6, 0.6), strict=True):
        plots.field(plot, layer(f"{prefix}cells"), CELL_COLOURS, smooth=False)
        border: dict[str, Any] = {"line_color": theme.MUTED, "line_width": width, "line_join": "bevel"}
        plot.patches("xs", "ys", source=layer(f"{prefix}regions"), fill_color=region_colours, **border)
    # The static layers are adjacent, so that the stage caches them as one bitmap.
    plot.line("x", "y", source=layer("cell_rules"), color=theme.FAINT, line_width=0.6, alpha=0.7)
    plot.line("x", "y", source=layer("box_rules"), color=theme.MUTED, line_width=1.5, line_cap="square")
    plot.line("x", "y", source=layer("clashes"), color=theme.RED, line_width=2.5, line_cap="round", alpha=0.8)
    keys, key_colours = layer("keys"), map_label_colours([theme.SURFACE, *REGION_COLOURS], "level")
    key_style: dict[str, Any] = {"fill_color": key_colours, "line_color": theme.FAINT, "border_radius": 6}
    plot.rect("x", "y", "key_width", "key_height", source=keys, line_width=0.8, **key_style)
    draw_digits(keys, theme.INK)
    for prefix in PREFIXES:
        draw_digits(layer(f"{prefix}clues"), theme.INK, text_font_style="bold")
    title_style = create_text_style(14, text_font_style="bold") | {"y_offset": -21}
    verdict_colours = map_label_colours([theme.INK, theme.RED], "level")
    verdict_style = title_style | {"text_align": field("align"), "y_offset": "y_offset", "text_color": verdict_colours}
    plot.text("x", "y", source=layer("verdict"), **verdict_style)
    for prefix, colour in zip(PREFIXES, SOLVER_COLOURS, strict=True):
        dot_colours = map_label_colours([theme.FAINT, *REGION_COLOURS], "level")
        plots.discs(plot, layer(f"{prefix}dots"), dot_colours)
        draw_digits(layer(f"{prefix}digits"), colour)
        plot.scatter("x", "y", source=layer(f"{prefix}crosses"), marker="x", size=8, color=theme.INK, line_width=1.8)
        draw_outline(f"{prefix}active", colour, 2.5)
        title = layer(f"{prefix}title")
        plot.text("x", "y", "name", source=title, text_color=colour, **title_style)
        plot.text("x", "y", "facts", source=title, y_offset=-5, **create_text_style(12, theme.MUTED))
    draw_outline("cursor", theme.ORANGE, 3.5)
    return plot


def build_charts() -> list[BokehPlot]:
    options: dict[str, Any] = {"x": (1, 5000), "x_label": "Step", "x_axis_type": "log"}
    depth = Plot(title="Backtracking: variables left to fill", y=(0, 81), view="depth_view", **options)
    unmet = Plot(title="Local search: unmet clauses", y=(0.5, 1000), y_axis_type="log", view="clause_view", **options)
    for plot, prefix, name, colour in zip((depth, unmet, unmet), PREFIXES, SOLVER_NAMES, SOLVER_COLOURS, strict=True):
        legend: dict[str, Any] = {"legend_label": name} if plot is unmet else {}
        plot.line("step", "count", source=layer(f"{prefix}chart"), color=colour, line_width=1.6, **legend)
    unmet.legend.location = "bottom_left"
    return [depth, unmet]


def figure() -> Figure:
    return Figure(
        Sudoku,
        title="Sudoku and maps",
        summary="Type a puzzle or colour a map, and race backtracking against GSAT and WalkSAT.",
        subjects=["Constraint satisfaction", "Backtracking", "Local search", "Boolean satisfiability"],
        hint=Hint(
            "Click a cell and type a digit, or paste a whole puzzle. Then press play.",
            touch="Tap a cell and then a digit, or paste a whole puzzle. Then press play.",
        ),
        hints={"Click a region to colour it, and again for the next colour. Then press play.": IS_MAP},
        description="Three copies of a Sudoku grid or a map, with a keypad. Backtracking fills the large one step by "
        "step, while GSAT and WalkSAT repair random guesses on the two small ones.",
        stage=build_stage(),
        aspect=1.5,
        narrow_aspect=0.51,
        charts=build_charts(),
        controls=[
            "problem",
            "forward_checking",
            "mrv",
            "degree",
            "lcv",
            "colours",
            Upload("load_puzzle", "Paste a puzzle"),
        ],
        more=[Button("undo", key="ctrl+z"), Button("clear", "Erase all clues"), Button("revert", "Original clues")],
        when={"colours": IS_MAP, "regions": {"problem": ["island"]}, "load_puzzle": IS_SUDOKU},
        shortcuts={str(digit): ("enter_value", digit) for digit in range(1, 10)}
        | {"0 backspace delete": ("enter_value", 0)}
        | {key: ("move_cursor", *direction) for key, direction in ARROWS.items()},
        keys_help="The arrows select a cell or region, a digit sets its clue, and Delete erases it.",
        key=[
            Readout("verdict_text", ""),
            Readout("violated_key", "Red", colour=VIOLATED_COLOUR, when=IS_SUDOKU),
            Readout("violated_key", "Cross", colour=theme.INK, when=IS_MAP),
            Readout("dots_key", "Dots", colour=theme.FAINT),
            Readout("selection", ""),
        ],
        readouts=[Readout("boolean_variables", "Boolean variables"), Readout("clauses", "Clauses")],
        text=TEXT,
        source=[backtracking, clauses, local_search, exact_search, model],
        poster=Poster(steps=70, preview=range(140)),
    )
