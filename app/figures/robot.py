"""The dashboard of the robot localisation figure: filtered and smoothed beliefs."""

from typing import Any

from bokeh.core.properties import field
from bokeh.models import CDSView, GroupFilter, LinearInterpolator, NumeralTickFormatter
from bokeh.plotting import figure as BokehPlot
from bokeh.transform import linear_cmap

from sims.figures.robot import Robot, beliefs, model, run, trajectory, world
from sims.hmm import trellis

from .. import Button, Figure, Hint, Plot, Poster, Readout, layer, theme
from ..plots import ROUND_LINE_STYLE, create_text_style

TEXT = r"""
## How it works

The robot has a map, but does not know its own place. At each step it tries a move, which may slip, and reads the
colour of the floor, which may come out wrong. Its cell is the hidden state of a *hidden Markov model*, and the readings
$e_t$ are the evidence. The area of each disc is the probability of that cell. Tiles swell with its logarithm, so
that faint hopes show too. The red ring is the robot itself.

**Filtering** asks where the robot is now. Move the last belief as the robot tried to move, weigh each cell by how well
it explains the new reading, and rescale to a total of 1:

$$\alpha_t(j) \propto P(e_t \mid j) \sum_i \alpha_{t-1}(i)\, P(j \mid i)$$

**Smoothing** asks where it was, now that more is known. A second pass runs backwards, and scores each cell by how well
it explains the readings that came *after*. The smoothed belief is proportional to $\alpha_t \beta_t$:

$$\beta_t(i) \propto \sum_j P(j \mid i)\, P(e_{t+1} \mid j)\, \beta_{t+1}(j)$$

Both mazes show the same moment. While the robot roams, its walk is recorded a little ahead of the picture, and only the
second maze may use those later readings. When you drive there are none yet, so the two agree until you scrub back.

**The Viterbi path** is the likeliest whole route. It is filtering with a maximum in place of the sum, traced back from
the best last cell. It need not pass through the likeliest cell of each moment. It is the green line, which ends in a
square, beside the red line of the truth.

**Kidnapping.** A probability of zero stays zero whatever the evidence, so a robot that was sure of itself could never
recover from being moved. This one allows a small chance $\kappa$ of landing on any of the $N$ cells at any step:

$$P(j \mid i) = (1 - \kappa)\, P_\text{move}(j \mid i) + \kappa / N$$

Every cell keeps a little belief. Drag the robot away, and the old guess starts to explain the readings badly, while the
true cell gains on it by some factor at each step, and takes over.

## Things to try

Click the picture and drive with the arrow keys, or tap a cell to go there. Painting changes the map, so the robot
starts again knowing nothing. The scores under the picture cover the last 60 steps. The timeline keeps 1,000 or more.

- [A perfect sensor](?error=0) still needs several steps, since a quarter of the floor has each colour.
- [A useless one](?error=0.75&plan=hall) in an open hall leaves only the walls to learn from.
  [One that is always wrong](?error=1&plan=hall) does better: it rules a colour out.
- [Hide its own orders from it](?odometry=false&error=0.1). The belief spreads both ways along each corridor.
- [Make it sure that it is safe](?kidnap=1e-12), then kidnap it. It takes about twice as long to recover.
- [Build two mazes alike](?plan=twins). No reading can tell them apart, so the belief splits in half, and Viterbi has to
  pick one. Recolour a few cells to break the tie.
- [Cut hindsight to two steps](?hindsight=2), and see how much of the gain is left.

The three passes follow Rabiner, *A Tutorial on Hidden Markov Models and Selected Applications in Speech Recognition*
(1989). For the kidnapped robot, see Thrun, Burgard and Fox, *Probabilistic Robotics* (2005).
"""

#: Each floor colour has its own corner radii, so that none is distinguished by hue alone.
FLOOR_CORNER_RADII = {
    "#fffdf6": (1, 1, 1, 1),
    "#ffc83a": (8, 1, 8, 1),
    "#4db8ff": (1, 8, 1, 8),
    "#f56fae": (7, 7, 7, 7),
}
WALL_COLOUR, CORRIDOR_COLOUR = theme.pair("#0d1226", "#070910"), "#232b4a"
#: The side and opacity of a tile at zero brightness.
MIN_TILE_SIDE, MIN_TILE_ALPHA = 0.3, 0.55
BLACK, TRUTH, VITERBI, WHITE = "#101218", "#f2501d", "#3df0b4", "#ffffff"


def draw_tiles(plot: BokehPlot, name: str, side: Any, **style: Any) -> None:
    source = layer(name, "colour")
    for colour_index, (colour, radii) in enumerate(FLOOR_CORNER_RADII.items()):
        colour_view = CDSView(filter=GroupFilter(column_name="colour", group=colour_index))
        plot.rect(
            "x", "y", side, side, source=source, view=colour_view, fill_color=colour, border_radius=radii, **style
        )


def draw_maze(plot: BokehPlot) -> None:
    plot.quad("left", "right", "top", "bottom", source=layer("walls"), color=WALL_COLOUR, border_radius=6)
    plot.rect("x", "y", 1, 1, source=layer("corridors"), color=CORRIDOR_COLOUR, line_width=1)
    alpha = field("light", LinearInterpolator(x=[0, 1], y=[MIN_TILE_ALPHA, 1]))
    draw_tiles(
        plot,
        "floor",
        field("light", LinearInterpolator(x=[0, 1], y=[MIN_TILE_SIDE, 0.88])),
        fill_alpha=alpha,
        line_color=None,
    )
    for name, colour in ("truth", TRUTH), ("viterbi", VITERBI):
        path = layer(name)
        plot.line("x", "y", source=path, color=BLACK, alpha=0.75, line_width=5, **ROUND_LINE_STYLE)
        plot.line("x", "y", source=path, color=colour, line_width=2.6, **ROUND_LINE_STYLE)
    outline_alpha = field("probability", LinearInterpolator(x=[0, 0.001, 0.01, 2], y=[0, 0, 1, 1]))
    for name in "filtered", "smoothed":
        plot.circle(
            "x",
            "y",
            "radius",
            source=layer(name),
            fill_color=WHITE,
            line_color=BLACK,
            line_alpha=outline_alpha,
            line_width=1.4,
        )
    plot.rect(
        "x",
        "y",
        1.06,
        1.06,
        source=layer("viterbi_end"),
        fill_color=None,
        line_color=VITERBI,
        line_width=2.6,
        border_radius=3,
    )
    plot.scatter("x", "y", source=layer("goal"), marker="x", size=11, color=TRUTH, line_width=2.5)


def draw_robot(plot: BokehPlot) -> None:
    arc, body, limbs = layer("arc"), layer("robot"), layer("limbs")
    plot.line("x", "y", source=arc, color=WHITE, line_width=4, alpha=0.8, **ROUND_LINE_STYLE)
    plot.line("x", "y", source=arc, color=TRUTH, line_width=2, line_dash=[5, 4])
    label_style: dict[str, Any] = {"background_fill_color": TRUTH, "padding": (5, 2), "border_radius": 4}
    plot.text("x", "y", source=layer("news"), color=WHITE, anchor="center", **label_style, **create_text_style(11))
    for colour, extra_width in (WHITE, 2.4), (TRUTH, 0):
        plot.circle("x", "y", 0.56, source=body, fill_color=None, line_color=colour, line_width=2.6 + extra_width)
        plot.segment("x", "y", "to_x", "to_y", source=limbs, color=colour, line_width=5 + extra_width, line_cap="round")


def draw_titles(plot: BokehPlot) -> None:
    titles, by_pane = layer("titles"), linear_cmap("pane", [theme.INK, theme.BLUE], 0, 1)
    title_style = create_text_style(13, by_pane, text_font_style="bold", source=titles)
    plot.text("x", "y", "name", anchor="bottom_left", y_offset=-14, **title_style)
    plot.text("x", "y", "note", source=titles, anchor="bottom_left", color=theme.MUTED, **create_text_style(11))
    # The top right corner is reserved for the button that releases the stage on a touch screen.
    plot.text(
        "x",
        "y",
        "score",
        anchor="bottom_left",
        x_offset=76,
        y_offset=-14,
        **title_style | {"text_font_style": "normal"},
    )


def draw_tape(plot: BokehPlot) -> None:
    draw_tiles(plot, "tape", "side", line_color=theme.FAINT, line_width=0.6)
    plot.rect(
        "x",
        "y",
        "side",
        "side",
        source=layer("present"),
        fill_color=None,
        line_color=TRUTH,
        line_width=2,
        border_radius=4,
    )
    plot.scatter("x", "y", source=layer("misread"), marker="x", size=7, color=BLACK, line_width=1.2)
    plot.text("x", "y", source=layer("captions"), anchor=field("anchor"), color=theme.MUTED, **create_text_style(11))


def build_stage() -> BokehPlot:
    plot = Plot(x=(-1, 31), y=(-4, 13), axes=False, equal=True, view="view")
    for draw in draw_maze, draw_titles, draw_tape, draw_robot:
        draw(plot)
    return plot


def build_history_chart() -> BokehPlot:
    plot = Plot(title="Belief in the true cell", x_label="Step", y_label="Probability", y=(0, 1.04))
    plot.yaxis.formatter, history = NumeralTickFormatter(format="0%"), layer("history")
    plot.xaxis.ticker.min_interval = 1
    plot.varea("step", "filtered", "smoothed", source=history, color=theme.BLUE, alpha=0.14)
    for column, colour in ("filtered", theme.INK), ("smoothed", theme.BLUE):
        plot.line("step", column, source=history, color=colour, line_width=1.8, **ROUND_LINE_STYLE)
    return plot


def figure() -> Figure:
    return Figure(
        Robot,
        title="Lost robot",
        summary="It knows the maze but not its place in it, and its colour sensor lies. Watch it work out where it is.",
        subjects=["Hidden Markov models", "Viterbi algorithm"],
        hint=Hint(
            "Drag the robot to kidnap it. Click a cell or use the arrow keys to drive, then scrub back.",
            touch="Drag the robot to kidnap it. Tap a cell to drive there, then scrub back.",
        ),
        hints={
            "Drag over the floor to build a wall, or start on a wall to clear one.": {"tool": ["wall"]},
            "Drag over the floor to give it the next colour.": {"tool": ["colour"]},
        },
        description="Two copies of a maze with a floor of four colours, and a robot in each. Discs show where it "
        "believes it is: in the first from the readings so far, and in the second with later readings too. The second "
        "also shows its true path beside the Viterbi path.",
        keys_help="The arrow keys drive the robot.",
        stage=build_stage(),
        aspect=1.9,
        narrow_aspect=0.6,
        charts=[build_history_chart()],
        controls=[
            "driver",
            *(Button(direction, key=f"arrow{direction}") for direction in ("left", "up", "down", "right")),
            "error",
            "hindsight",
            "tool",
            Button("new_maze"),
            Button("undo", key="ctrl+z"),
        ],
        key=[
            Readout("truth", "Truth", colour=TRUTH),
            Readout("filtered_right", "Filtered", colour=theme.INK),
            Readout("smoothed_right", "Smoothed", colour=theme.BLUE),
            Readout("viterbi_right", "Viterbi path", colour=theme.pair("#12c48b", VITERBI)),
        ],
        text=TEXT,
        source=[trellis, world, beliefs, trajectory, run, model],
        poster=Poster(steps=44, preview=range(10, 46)),
    )
