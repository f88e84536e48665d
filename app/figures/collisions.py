"""Collisions: thousands of hard discs, and three ways to find the ones that touch."""

from typing import Any

from bokeh.plotting import figure as BokehPlot
from bokeh.transform import linear_cmap

from sims.figures.collisions import Collisions, broad_phase, grid, model, quadtree, solver
from sims.figures.collisions.discs import HEIGHT_M, WIDTH_M
from sims.figures.collisions.view import MARK_COUNT

from .. import Button, Figure, Plot, Poster, Readout, layer, theme
from ..plots import When, discs, map_label_colours, only

TEXT = r"""
## How it works

Between collisions, each disc moves in a straight line. When two overlap and are closing at a speed $u$ along the line
$\mathbf{n}$ between their centres, each gets the same impulse, in opposite directions:

$$J = \frac{(1 + e)\,u}{1/m_1 + 1/m_2}, \qquad \mathbf{v}_1 \leftarrow \mathbf{v}_1 - \frac{J}{m_1}\mathbf{n},
\qquad \mathbf{v}_2 \leftarrow \mathbf{v}_2 + \frac{J}{m_2}\mathbf{n}$$

So momentum is conserved, and the discs part at $e\,u$. With a *restitution* $e$ of 1, energy is conserved too. However
the discs start, collisions then share it out until their speeds follow the law of Maxwell and Boltzmann. In a plane
it is

$$f(v) = \frac{2v}{\langle v^2 \rangle}\, e^{-v^2/\langle v^2 \rangle}$$

The hard part is to find which discs touch. Testing **all pairs** of $n$ discs takes $n(n-1)/2$ tests. A **hash grid**
sorts the discs into cells at least a disc wide, and tests each against only the cells around it, so the work grows as
$n$. A **quadtree** cuts a box in four whenever it holds more than six discs, so it spends no cells on empty space.

The ring is a *range query*: which discs have their centres in here? The shaded cells are the only ones that it looks
in. Each large disc finds what it touches in the same way.

## Things to try

- [Watch the quadtree](?method=quadtree) follow the break, and drag the ring from a crowd into a gap.
- [Test all pairs](?method=all_pairs&count=10000) of 10,000 discs, then switch to the grid. The run is the same to the
  last digit, with about a thousandth of the tests.
- [Start every disc at one speed](?scene=one_speed&count=20000). The single bar melts into the curve within a second.
- [Let hot meet cold](?scene=hot_and_cold&count=12000). The hot gas expands, and drives a shock wave through the cold.
- [Lose a little at each collision](?scene=one_speed&count=12000&restitution=0.7&coverage=0.25). Where discs happen to
  crowd they slow down sooner, so more arrive than leave, and the gas curdles into clumps.
- [Start an outbreak](?scene=outbreak). Its colours count how many times it has been passed on.
- [Grow frost](?scene=frost). The tips catch discs before the hollows can, so it branches.
- [Annihilate them](?scene=one_speed&response=vanish&coverage=0.05). The fewer are left, the longer each survives.
- [Play with a few](?scene=one_speed&count=30&query_radius=0), which are large enough to pick up and throw.

The walls take no energy, and the momentum that they take is counted. Reset and the link start each large disc as you
last let go of it. No disc may move much more than a small one's radius between searches, so after a hard throw among
very small discs, time slows down.
"""

SLOW_COLOUR = theme.pair("#23408e", "#3f63c8")
#: Slow to fast.
SPEED_PALETTE = theme.ramp(
    SLOW_COLOUR, theme.pair("#7c55b5", "#a07be0"), theme.pair("#d8476b", "#f2708f"), theme.ORANGE
)
GENERATION_PALETTE = theme.ramp(
    theme.RED, theme.ORANGE, theme.GREEN, theme.BLUE, theme.PURPLE, theme.RED, size=MARK_COUNT + 1
)
FLOOR_COLOUR = theme.pair("#f6f4ee", "#0e1118")
UNMARKED_COLOUR = theme.pair("#bfbaad", "#4a5160")
MARGIN_M = 0.012
WHEN_ALL_MOVING: When = {"response": ["bounce", "colour"]}


def build_speed_colour_map() -> Any:
    return linear_cmap("speed", SPEED_PALETTE, 0, 0.55)


def build_stage() -> BokehPlot:
    plot = Plot(x=(-MARGIN_M, WIDTH_M + MARGIN_M), y=(-MARGIN_M, HEIGHT_M + MARGIN_M), axes=False, equal=True)
    plot.quad(0, WIDTH_M, HEIGHT_M, 0, fill_color=FLOOR_COLOUR, line_color=theme.FAINT, line_width=1.5)
    plot.quad("left", "right", "top", "bottom", source=layer("seen"), color=theme.GREEN, alpha=0.2, line_width=0)
    cells = layer("cells")
    only({"method": ["grid"]}, plot.line("x", "y", source=cells, color=theme.FAINT, alpha=0.28))
    only({"method": ["quadtree"]}, plot.line("x", "y", source=cells, color=theme.MUTED, alpha=0.6))
    discs(plot, layer("unmarked"), UNMARKED_COLOUR)
    discs(plot, layer("marked"), map_label_colours(GENERATION_PALETTE[:MARK_COUNT], "mark"))
    discs(plot, layer("discs"), build_speed_colour_map())
    discs(plot, layer("found"), theme.GREEN)
    plot.circle("x", "y", "radius", source=layer("ring"), fill_color=None, line_color=theme.GREEN, line_width=2)
    large = layer("large")
    discs(plot, large, theme.INK)
    plot.scatter("x", "y", source=large, size=12, fill_color=None, line_color=theme.PAPER, line_width=1.5)
    return plot


def build_charts() -> list[BokehPlot]:
    bars, history = layer("speeds"), layer("history")
    speed_chart = Plot(y=(0, 14), title="Speeds of the small discs", x_label="Speed (m/s)", y_label="Share (%)")
    speed_chart.quad(
        "low", "high", "share", 0, source=bars, fill_color=build_speed_colour_map(), line_color=theme.PAPER
    )
    speed_chart.line("speed", "law", source=bars, color=theme.INK, line_width=2, legend_label="Maxwell–Boltzmann")
    pair_chart = Plot(
        y=(0.7, 1e11), title="Pairs in one search", x_label="Time (s)", y_label="Pairs", y_axis_type="log"
    )
    pair_chart.line("time", "all_pairs", source=history, color=theme.MUTED, line_dash=[3, 4], legend_label="All")
    pair_chart.line("time", "tests", source=history, color=theme.BLUE, line_width=2, legend_label="Tested")
    pair_chart.line("time", "touching", source=history, color=theme.RED, line_width=2, legend_label="Touching")
    pair_chart.legend.update(location="top_left", orientation="horizontal")
    pair_chart.yaxis.ticker = [1, 1e2, 1e4, 1e6, 1e8]
    return [speed_chart, pair_chart]


def figure() -> Figure:
    return Figure(
        Collisions,
        title="Collisions",
        summary="Smash a rack of thousands of discs, watch it become a gas, and see how a computer finds what touches.",
        subjects=["Collision detection", "Kinetic theory", "Neighbour search"],
        hint="Throw the large disc, or click to add one. Drag elsewhere to pour small ones. Move the green ring.",
        description="A large disc smashes into a round rack of small ones, which scatter through a box and are "
        "coloured by speed. Faint lines show the cells of the search, and a green ring picks out the discs within it.",
        aspect=WIDTH_M / HEIGHT_M,
        keep_aspect=True,
        stage=build_stage(),
        charts=build_charts(),
        controls=["scene", "count", "restitution", "method", "response", *map(Button, ("heat", "cool", "start_over"))],
        when={"spreading": {"response": ["colour", "freeze", "vanish"]}},
        readouts=[
            Readout("discs", "Discs"),
            Readout("pair_tests", "Pairs tested", digits=2),
            Readout("touching", "Touching"),
            Readout("in_ring", "In the ring"),
            Readout("ring_tests", "Ring tested"),
            Readout("energy_kept", "Energy kept", "%", digits=4),
            Readout("misfit", "Off the curve", "%", digits=2),
            Readout("momentum_error", "Momentum error", digits=1, when=WHEN_ALL_MOVING),
        ],
        text=TEXT,
        source=[solver, broad_phase, grid, quadtree, model],
        poster=Poster(steps=42),
    )
