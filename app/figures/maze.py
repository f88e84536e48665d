"""Finding a way: paint a map, and race two searches across it."""

from typing import Any

from bokeh.core.properties import field
from bokeh.plotting import figure as BokehPlot

from sims.figures.maze import model
from sims.figures.maze.model import DEFAULT_VIEW, Maze
from sims.figures.maze.search_comparison import RUN_PREFIXES
from sims.figures.maze.view.stage import SHADE_COUNT, VISITED
from sims.search import frontier, graph_search, heuristics

from .. import Button, Figure, Hint, Plot, Poster, Readout, layer, plots, theme
from ..plots import create_text_style

TEXT = r"""
## How it works

All five searches are one loop. Take a cell from the **frontier**, the bright rim of cells that have been found but not
yet looked at. If it is the goal, stop. Otherwise **expand** it: put its neighbours on the frontier, and note where each
came from. Those notes make the fine tree, and the path is the branch that leads to the goal.

The searches differ only in which cell they take next. Let $g$ be the cost of the best way yet found to a cell, which
the shading shows, and $h$ an estimate of the cost from there to the goal.

| Search | Takes | Finds a shortest path |
| --- | --- | --- |
| Breadth-first | the oldest cell | if all moves cost the same |
| Depth-first | the newest cell | by luck |
| Dijkstra | the least $f = g$ | always |
| Greedy best-first | the least $f = h$ | by luck |
| A\* | the least $f = g + w\,h$ | if $w\,h$ never overestimates |

For a goal that is $a$ cells away along one axis and $b$ along the other, with $a \ge b$, the estimates are

$$h_\text{Manhattan} = a + b$$

$$h_\text{octile} = a + (\sqrt2 - 1)\,b$$

$$h_\text{Euclidean} = \sqrt{a^2 + b^2}$$

On open ground, Manhattan distance is exact with four neighbours, and octile distance with eight. The nearer an estimate
comes to the truth, the less A\* has to look at. Once it can exceed the truth, A\* may settle for a worse path, though
never worse than by the same factor.

The heuristic, its weight, the neighbours and the size are under *More settings*. The lines under the picture say when
a choice can miss the shortest path.

## Things to try

- [Trust the estimate twice as much](?weight=2). A\* expands far fewer cells, and misses the shortest path.
- [Trap a greedy search](?world=trap&rival=greedy). It runs into the cup, and has to fill it to get out.
- [Count moves, not costs](?rival=breadth). Breadth-first search marches straight through the forest.
- [Overestimate](?heuristic=manhattan&seed=49). With eight neighbours, Manhattan distance counts a diagonal as 2, and
  here A\* pays 15% too much.
- [Go deep in a maze](?world=maze&neighbours=4&algorithm=depth&rival=breadth). One follows a thread, and one floods.
- [Watch each decision](?size=12&world=trap&neighbours=4&pace=0.1). Pause, and probe the frontier: the least
  $f$ goes next.
- [Cross a quarter of a million cells](?size=512), or [a maze of them](?size=512&world=maze&neighbours=4).

The methods are those of Dijkstra (1959) and of Hart, Nilsson and Raphael (1968). The weight is due to Pohl (1970).
"""

COLOURS = (theme.BLUE, theme.RED)
GROUND_COLOURS = (theme.pair("#fdfcf9", "#181b21"), theme.pair("#cfe5cb", "#1f3d31"), theme.pair("#3a3d47", "#7d8595"))
FRONTIER_COLOURS = (theme.pair("#4f9be0", "#4489cc"), theme.pair("#f2953a", "#d18c3e"))
#: For each search, from the start outwards.
OPEN_RAMPS = (
    (theme.pair("#eaf6fa", "#1a2a44"), theme.pair("#a9d8ef", "#1d4a7c"), theme.pair("#80b6ec", "#2a69ab")),
    (theme.pair("#fdf3d2", "#33222a"), theme.pair("#fad48c", "#6e3a28"), theme.pair("#f5ac76", "#a85c2a")),
)
FOREST_RAMPS = (
    (theme.pair("#bfe0d2", "#1b3c40"), theme.pair("#8fcacb", "#1b5567"), theme.pair("#66adc2", "#25738f")),
    (theme.pair("#dbe3ae", "#333a29"), theme.pair("#d3cb7c", "#585026"), theme.pair("#c9ac5e", "#857029")),
)
#: A ramp has so few shades that its bands show as contours of the path cost.
BAND_COUNT = 10


def build_palette() -> list[str]:
    """Return a colour for each cell level of `sims.figures.maze.view.stage`."""
    ramps = [
        theme.ramp(*stops, size=BAND_COUNT)
        for ramp_pair in zip(OPEN_RAMPS, FOREST_RAMPS, strict=True)
        for stops in ramp_pair
    ]
    shades = [ramp[shade * BAND_COUNT // SHADE_COUNT] for ramp in ramps for shade in range(SHADE_COUNT)]
    return [*GROUND_COLOURS, *FRONTIER_COLOURS, *[theme.PAPER] * VISITED][:VISITED] + shades


def build_stage() -> BokehPlot:
    plot = Plot(x=DEFAULT_VIEW[:2], y=DEFAULT_VIEW[2:4], axes=False, equal=True)

    def draw_line(source: Any, colour: str, width: float, **style: Any) -> None:
        plot.line("x", "y", source=source, color=colour, line_width=width, line_join="round", line_cap="round", **style)

    plots.field(plot, layer("cells"), build_palette(), smooth=False)
    draw_line(layer("rules"), theme.FAINT, 0.5, alpha=0.22)
    draw_line(layer("woods"), theme.GREEN, 1, alpha=0.55)
    draw_line(layer("tree"), theme.INK, 0.7, alpha=0.2)
    # On a shared board, coincident paths show as a blue line inside an orange one.
    paths = [(layer(f"{prefix}path"), colour) for prefix, colour in zip(RUN_PREFIXES, COLOURS, strict=True)]
    for path, _ in paths:
        draw_line(path, theme.PAPER, 7.5)
    for (path, colour), width in zip(paths[::-1], (4.6, 3.4), strict=True):
        draw_line(path, colour, width)
    draw_line(layer("way"), theme.INK, 1.5, line_dash=[1, 4])
    for prefix, colour in zip(RUN_PREFIXES, COLOURS, strict=True):
        draw_line(layer(f"{prefix}attempt"), colour, 1.5, alpha=0.8)
        title: dict[str, Any] = {"source": layer(f"{prefix}title"), "anchor": field("anchor")}
        facts_style = create_text_style(12) | {"text_align": field("align"), "text_line_height": 1.05}
        name_style = create_text_style(14, text_font_style="bold")
        plot.text("x", "y", "name", color=colour, y_offset="lift", **title, **name_style)
        plot.text("x", "y", "facts", color=theme.MUTED, y_offset=-5, **title, **facts_style)
    start, goal, probe = layer("start"), layer("goal"), layer("probe")
    plot.scatter("x", "y", source=start, size=17, fill_color=theme.INK, line_color=theme.PAPER, line_width=2.5)
    plot.scatter("x", "y", source=goal, size=23, fill_color=theme.PAPER, line_color=theme.INK, line_width=2)
    plot.scatter("x", "y", source=goal, marker="star", size=15, fill_color=theme.INK, line_color=None)
    plot.scatter("x", "y", source=probe, size=10, fill_color=None, line_color=theme.INK, line_width=1.5)
    label_style: dict[str, Any] = {"background_fill_color": theme.INK, "padding": (7, 4), "border_radius": 5}
    plot.text(
        "x",
        "y",
        source=probe,
        color=theme.PAPER,
        anchor=field("anchor"),
        y_offset="lift",
        **label_style,
        **create_text_style(12),
    )
    return plot


def figure() -> Figure:
    return Figure(
        Maze,
        title="Finding a way",
        summary="Paint a map, and race A* against four other searches to cross it.",
        subjects=["A* search", "Dijkstra’s algorithm", "Breadth-first search"],
        hint=Hint(
            "Drag the dot or the star, paint walls or slow green forest, or hover over a cell for its f, g and h.",
            touch="Drag the dot or the star, or tap the maze and then paint. Probe shows a cell’s f, g and h.",
        ),
        description="A square grid of open ground, forest and walls, with a start and a goal. Two searches spread "
        "across it from the start, one in blue and one in orange, until each draws its path to the goal.",
        stage=build_stage(),
        aspect=1.8,
        narrow_aspect=0.55,
        controls=["algorithm", "rival", "world", "tool", Button("new_maze")],
        more=[Button("undo", key="ctrl+z"), Button("clear", "Clear paint")],
        key=[
            Readout(f"{prefix}promise", "", colour=colour) for prefix, colour in zip(RUN_PREFIXES, COLOURS, strict=True)
        ],
        text=TEXT,
        source=[graph_search, frontier, heuristics, model],
        poster=Poster(steps=900, preview=range(1400)),
    )
