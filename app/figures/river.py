"""The river crossing: a scene to play in, above the graph of its states."""

from typing import Any

from bokeh.plotting import figure as BokehPlot

from sims.figures.river import model, search_trace, timeline
from sims.figures.river.model import River
from sims.figures.river.settings import READER, SOLVERS
from sims.figures.river.view.shapes import LandscapeMaterial, SpriteMaterial
from sims.river import puzzle
from sims.search import graph_search

from .. import Button, Figure, Plot, Poster, Readout, layer, theme
from ..plots import When, create_text_style, map_label_colours
from ..theme import pair

TEXT = r"""
## How it works

Everyone must cross, and the boat needs somebody to row it. Foxes may never outnumber the chickens on a bank that has
any chickens. Whoever is in the boat counts with the bank where it lands.

Three things describe a **state**: the chickens $c$ and foxes $f$ on the left bank, and where the boat is. With $C$
chickens and $F$ foxes in all, a state is safe when

$$(c = 0 \;\text{ or }\; c \ge f) \quad\text{and}\quad (c = C \;\text{ or }\; C - c \ge F - f)$$

The **graph** under the river has a node for each state, with $c$ written above $f$, and an edge for each crossing.
Each column is one crossing further from the start, and the arrow beneath says which way the boat goes next. To solve
the puzzle is to find a path.

A search keeps a **frontier** of states that it has seen but not yet visited. It takes one, and adds that state's
neighbours. Only the choice differs. **Breadth-first** takes the oldest, so the first path it finds is a shortest one.
**Depth-first** takes the newest, and may find a long way round. **Iterative deepening** (Korf, 1985) runs depth-first
search to a depth of 0, then 1, then 2. It finds a shortest path, and pays by visiting states again.

**Memory** counts the states that a search holds: its frontier, and a table of those it has visited, which keeps it
from rowing in circles. With $b$ moves from each state and a goal $d$ deep, a queue can grow to $b^d$ states, but a
stack only to $bd$. On a huge, bushy graph, iterative deepening drops the table and wins by far. This graph is long and
thin, with many routes to the same few states. So all three keep the table, and the queue is often shorter than the
stack.

## Things to try

- [Play it yourself](?solver=you). Tap animals and then the boat, or tap a neighbouring state in the graph. It can be
  done in 11 crossings, and halfway you must take two animals *back*.
- [Four and four](?chickens=4&foxes=4&speed=4) have no solution. The graph falls into two pieces, and a search proves
  it by running out of states. [A third seat](?chickens=4&foxes=4&boat=3&speed=4) joins them, in 9 crossings.
- That boat also takes [five and five](?chickens=5&foxes=5&boat=3&speed=4), in 11, but
  [not six and six](?chickens=6&foxes=6&boat=3&speed=4). [Four seats](?chickens=10&foxes=10&boat=4&speed=8) are enough
  for any number of pairs.
- Give one puzzle to [breadth-first](?chickens=8&foxes=5&boat=3&speed=10),
  [depth-first](?solver=depth_first&chickens=8&foxes=5&boat=3&speed=10) and
  [iterative deepening](?solver=iterative_deepening&chickens=8&foxes=5&boat=3&speed=40). Depth-first makes the fewest
  visits, and takes 33 crossings where 11 will do. Iterative deepening finds the 11, after 545 visits.

Touch an animal during a search, and you take over from that state. The link keeps your game.
"""

LANDSCAPE_COLOURS = {
    LandscapeMaterial.SKY: pair("#e4f0f2", "#1b2538"),
    LandscapeMaterial.SUN: pair("#f8d98a", "#dfe3ee"),
    LandscapeMaterial.CLOUD: pair("#fefefd", "#36435c"),
    LandscapeMaterial.FAR_HILL: pair("#c5dcd6", "#24364a"),
    LandscapeMaterial.HILL: pair("#a7cba8", "#264446"),
    LandscapeMaterial.TREE: pair("#4f9474", "#172f31"),
    LandscapeMaterial.WATER: pair("#6db8de", "#27598a"),
    LandscapeMaterial.RIPPLE: pair("#b9e0f2", "#5288b8"),
    LandscapeMaterial.SAND: pair("#ebdcae", "#5d6558"),
    LandscapeMaterial.GRASS: pair("#9cc58a", "#33584a"),
}
SPRITE_COLOURS = {
    SpriteMaterial.FEATHER: "#fffdf6",
    SpriteMaterial.WING: "#ecdfc4",
    SpriteMaterial.COMB: "#d93a2b",
    SpriteMaterial.BEAK: "#f2a81d",
    SpriteMaterial.FUR: "#e0672a",
    SpriteMaterial.BIB: "#fdf1dd",
    SpriteMaterial.SOCK: "#3a2622",
    SpriteMaterial.HULL: "#8a5433",
    SpriteMaterial.PLANK: "#d5a067",
    SpriteMaterial.SHADOW: pair("#84b075", "#29483d"),
    SpriteMaterial.WAKE: LANDSCAPE_COLOURS[LandscapeMaterial.RIPPLE],
}
FRONTIER, VISITED, ROUTE, MEMORY = theme.ORANGE, theme.BLUE, theme.GREEN, theme.PURPLE
#: In the order of `sims.figures.river.view.state_graph.Mark`.
OUTLINES = (theme.FAINT, FRONTIER, VISITED, ROUTE, theme.INK)
FILLS = (theme.PAPER, pair("#fbe3b6", "#5a431c"), pair("#d3e6f5", "#203c58"), pair("#c9ebdf", "#17493e"), theme.INK)
TEXT_COLOURS = (theme.MUTED, theme.INK, theme.INK, theme.INK, theme.PAPER)

SEARCH: When = {"solver": [solver for solver in SOLVERS.values() if solver != READER]}
GAME: When = {"solver": [READER]}


def draw_state_graph(plot: BokehPlot) -> None:
    """Draw the states and the crossings between them."""
    endpoint_columns = "x0", "y0", "x1", "y1"
    plot.segment(*endpoint_columns, source=layer("edges"), color=theme.FAINT, alpha=0.5)
    plot.segment(*endpoint_columns, source=layer("gap"), color=theme.RED, line_width=1.5, line_dash=[4, 4])
    plot.segment(*endpoint_columns, source=layer("tree"), color=VISITED, line_width=1.5)
    plot.segment(*endpoint_columns, source=layer("route"), color=ROUTE, line_width=3.5, line_cap="round")
    plot.patches("xs", "ys", source=layer("light"), fill_color="#f7c948", fill_alpha=0.75, line_color=None)
    fill, outline = map_label_colours(FILLS, "mark"), map_label_colours(OUTLINES, "mark")
    plot.patches("xs", "ys", source=layer("states"), fill_color=fill, line_color=outline, line_width=1.3)
    text_style: dict[str, Any] = {"anchor": "center", "text_align": "center"}
    plot.text("x", "y", source=layer("notes"), **create_text_style(11, theme.MUTED, **text_style))
    text_style |= {"color": map_label_colours(TEXT_COLOURS, "mark"), "text_font_style": "bold"}
    plot.text("x", "y", source=layer("numbers"), text_line_height=1.1, **create_text_style(13, **text_style))
    plot.text("x", "y", source=layer("small_numbers"), text_line_height=1.0, **create_text_style(10, **text_style))


def build_stage() -> BokehPlot:
    plot = Plot(x=(-5, 5), y=(0, 10), axes=False, equal=True)
    for name, colours in (
        ("landscape", [*map(LANDSCAPE_COLOURS.__getitem__, LandscapeMaterial)]),
        ("cast", [*map(SPRITE_COLOURS.__getitem__, SpriteMaterial)]),
    ):
        plot.patches("xs", "ys", source=layer(name), fill_color=map_label_colours(colours, "stuff"), line_color=None)
    draw_state_graph(plot)
    return plot


def build_memory_chart() -> BokehPlot:
    plot = Plot(title="States in memory, and those of them waiting", x_label="Visits", y_label="States", when=SEARCH)
    plot.y_range.update(start=0)
    for column, colour in (("held", MEMORY), ("waiting", FRONTIER)):
        plot.varea("visits", 0, column, source=layer("memory"), color=colour, alpha=0.15)
        plot.line("visits", column, source=layer("memory"), color=colour, line_width=2)
    for axis in plot.axis:
        axis.ticker.min_interval = 1
    return plot


def figure() -> Figure:
    return Figure(
        River,
        title="River crossing",
        summary="Row chickens and foxes over a river, or watch three searches find the way through its states.",
        subjects=["Breadth-first search", "State spaces"],
        hint="Tap an animal, then the boat. Each state shows the chickens over the foxes on the left bank.",
        description="Chickens and foxes wait on the banks of a river, and a rowing boat carries a few at a time. Below "
        "is a graph of every state that they can reach, with the present one lit.",
        stage=build_stage(),
        charts=[build_memory_chart()],
        headline=["headline", "note"],
        controls=["solver", "chickens", "foxes", "boat", "speed", Button("cross", "Row across", key="r")],
        when={"speed": SEARCH, "cross": GAME},
        keys_help="R rows across.",
        readouts=[
            Readout("visited", "Visited", when=SEARCH, colour=VISITED),
            Readout("waiting", "Waiting", when=SEARCH, colour=FRONTIER),
            Readout("crossings", "Crossings", colour=ROUTE),
            Readout("memory", "In memory", when=SEARCH, colour=MEMORY),
            Readout("peak_memory", "Peak memory", when=SEARCH),
            Readout("fewest", "Shortest way"),
        ],
        text=TEXT,
        source=[puzzle, graph_search, search_trace, timeline, model],
        poster=Poster(steps=8, preview=range(12)),
    )
