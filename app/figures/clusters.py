"""Clusters: k-means, one move at a time."""

from typing import Any

from bokeh.models import FixedTicker
from bokeh.palettes import interp_palette
from bokeh.plotting import figure as BokehPlot

from sims.figures.clusters import Clusters, model, run
from sims.figures.clusters.parameter_sweep import COMPARISON_INIT_COUNT, MAX_CLUSTERS
from sims.figures.clusters.view import RING_RADII
from sims.learning import clustering
from sims.toolkit import url_state

from .. import Button, Figure, Plot, Poster, Readout, layer, points, theme
from ..plots import create_text_style, glow, map_label_colours

TEXT = r"""
## How it works

Nobody has said which points belong together. **k-means** looks for the $k$ centres $\mu_j$ that make the *inertia*
least: the sum of squared distances from each point to the centre of its cluster $c_i$.

$$J = \sum_{i=1}^{n} \lVert x_i - \mu_{c_i} \rVert^2$$

Lloyd's algorithm makes two moves by turns. **Assign** gives each point to its nearest centre, which cuts the plane
into *Voronoi cells*, each lit by its centre. A ring marks each point that has just changed sides. **Update** moves
each centre to the mean of its points, which a small cross marks beforehand.

$$c_i = \arg\min_j \lVert x_i - \mu_j \rVert \qquad \mu_j = \frac{1}{n_j} \sum_{c_i = j} x_i$$

Neither move can raise $J$, so the run must settle. But it settles in a *local* optimum, which depends on the start.
**k-means++** (Arthur and Vassilvitskii, 2007) spreads the start out: it picks each new centre with a chance that goes
as the squared distance from the nearest one so far.

More centres can always lower $J$, so $J$ alone cannot choose $k$. Look for the **elbow**, after which another centre
buys little. Or ask how well each point sits. If $a$ is its mean distance to the rest of its cluster, and $b$ to the
nearest other cluster, its **silhouette** (Rousseeuw, 1987) is

$$s = \frac{b - a}{\max(a, b)}$$

which is near 1 deep inside a cluster, and near 0 on a border. The charts give inertia as a share of that for $k = 1$.
Their lines show the best of eight starts for each $k$, and the red dot is the run in the picture.

## Things to try

- [Take one move at a time](?paused=1), with the step button. Guess where each centre will go.
- **Trap it.** Drag two centres into one blob, so that another must serve two. Or watch
  [an unlucky start](?attempt=12) do that unaided. No single move leads out, but you can drag a centre to freedom.
- On [nine islands](?preset=islands&attempt=2), a random start nearly always sticks. Switch to
  [k-means++](?preset=islands&attempt=2&start=plusplus), press *New start* a few times, and compare the two in the
  last chart.
- Ask for [too few](?k=3&start=plusplus) clusters or [too many](?k=9&start=plusplus). The elbow and the highest
  silhouette both say five. With [no pattern](?preset=uniform) there is no sharp elbow, yet k-means still finds
  clusters.
- Cells have straight sides, and suit round clusters of one size. So k-means cuts across [stripes](?preset=stripes),
  [moons](?preset=moons) and [a ring](?preset=ring), and splits [a large cluster](?preset=uneven) before it parts two
  small ones.
- [A centre in an empty corner](?state=STRANDED) wins no points, and never moves again.
  [Rescue it](?rescue=1&state=STRANDED), as scikit-learn does.
""".replace("STRANDED", url_state.encode_state({"centres": [-0.5, 0.7, 0.9, 0.5, -0.7, -0.6, 0.6, -0.5, 1.4, -0.9]}))

COLOURS = (
    *(theme.BLUE, theme.ORANGE, theme.GREEN, theme.PURPLE, theme.RED, theme.SKY, theme.YELLOW),
    *(theme.pair("#5b45b0", "#a08cf5"), theme.pair("#8a5a33", "#c79b76"), theme.pair("#5f8f1f", "#a5d65c")),
    *(theme.pair("#a81d4d", "#f5608f"), theme.MUTED),
)
#: Each cell's colours, far from its center and near it. A dim orange would look brown, so it fades through purple.
CELL_COLOURS = (
    *(("#112a78", "#1c64e0"), ("#651c44", "#dd5a24"), ("#073f58", "#089683"), ("#35197a", "#9440cf")),
    *(("#4d0f4c", "#c81e50"), ("#10386e", "#1a8fd0"), ("#0c4646", "#62a01e"), ("#1e1c70", "#5b45e0")),
    *(("#481c48", "#b0524e"), ("#093c44", "#259a44"), ("#421062", "#c42488"), ("#1e2850", "#56659c")),
)
CELL_EDGE_COLOUR = "#0d1433"


def build_stage() -> BokehPlot:
    plot, cluster_colour = points.create_stage(night=True), map_label_colours(COLOURS)
    ring_colour = map_label_colours(
        [shade for stops in CELL_COLOURS for shade in interp_palette((CELL_EDGE_COLOUR, *stops), len(RING_RADII))],
        "shade",
    )
    plot.patches("xs", "ys", source=layer("ripples"), fill_color=ring_colour, line_color=None)
    plot.patches("xs", "ys", source=layer("cells"), fill_color=None, line_color=theme.SKY, line_alpha=0.5)
    plot.multi_line(
        "xs", "ys", source=layer("spokes"), color=cluster_colour, alpha=0.55, line_width=0.7, line_join="bevel"
    )
    # The points are lighter than their cell.
    points.draw_editor(plot, [interp_palette((theme.get_dark_colour(colour), "#ffffff"), 6)[2] for colour in COLOURS])
    plot.scatter("x", "y", source=layer("switched"), size=13, fill_color=None, line_color=theme.INK, line_alpha=0.8)
    plot.multi_line("xs", "ys", source=layer("trails"), color=theme.INK, alpha=0.85, line_width=1.8, line_join="round")
    plot.scatter("x", "y", source=layer("footprints"), size=5.5, fill_color=theme.SPACE, line_color=theme.INK)
    plot.multi_line("xs", "ys", source=layer("aims"), color=theme.INK, line_width=1.6, line_dash=[3, 4])
    plot.scatter("x", "y", source=layer("means"), marker="cross", size=13, color=theme.INK, line_width=2)
    centers = layer("centres")
    glow(plot, centers, cluster_colour, radius=0.034)
    for colour, width in (theme.SPACE, 6), (theme.INK, 2.6):
        plot.scatter("x", "y", source=centers, size=27, fill_color=None, line_color=colour, line_width=width)
    return plot


def build_k_chart(title: str, name: str, column: str, **options: Any) -> BokehPlot:
    plot = Plot(title=title, x=(0.5, MAX_CLUSTERS + 0.5), x_label="Clusters, k", **options)
    plot.xaxis.ticker = FixedTicker(ticks=list(range(1, MAX_CLUSTERS + 1)))
    plot.xgrid.visible = False
    best_runs = layer(name)
    plot.line("k", column, source=best_runs, color=theme.MUTED, line_width=1.6)
    plot.scatter("k", column, source=best_runs, color=theme.MUTED, size=4)
    plot.scatter("k", column, source=layer("now"), fill_color=theme.RED, line_color=theme.PAPER, size=11)
    return plot


def build_charts() -> list[BokehPlot]:
    elbow = build_k_chart("The elbow: inertia (%)", "elbow", "share", y=(-4, 105))
    scores = build_k_chart("Mean silhouette", "scores", "score")
    scores.y_range.range_padding = 0.3

    silhouettes = Plot(title="Each point's silhouette", x=(0, 1), y=(-0.25, 1), x_label="Points, by cluster")
    silhouettes.xaxis.ticker = FixedTicker(ticks=[])
    silhouettes.xgrid.visible = False
    silhouettes.patches("xs", "ys", source=layer("silhouettes"), fill_color=map_label_colours(COLOURS), line_color=None)
    silhouettes.hspan("y", source=layer("mean_silhouette"), line_color=theme.INK, line_dash=[4, 3])

    inits = Plot(
        title=f"Where {COMPARISON_INIT_COUNT} starts end: inertia (%)",
        x=(0, COMPARISON_INIT_COUNT + 1),
        x_label="Starts, best first",
    )
    inits.y_range.range_padding = 0.25
    init_colours = theme.ORANGE, theme.BLUE
    for name, colour, size in zip(("random_starts", "spread_starts"), init_colours, (7, 4), strict=True):
        inits.scatter("rank", "share", source=layer(name), color=colour, size=size)
    label_style = create_text_style(12, map_label_colours(init_colours), anchor="center_left")
    inits.text(1, "share", source=layer("start_names"), y_offset="drop", **label_style)
    return [elbow, scores, silhouettes, inits]


def figure() -> Figure:
    return Figure(
        Clusters,
        title="Clusters",
        summary="Step k-means through its two moves, trap it in a bad answer, and find how many clusters there are.",
        subjects=["k-means"],
        hint="Drag a ringed centre somewhere awkward, and let go.",
        drawing=points.WHEN_PAINTING,
        description="Coloured points in groups. Each is joined to one of several ringed centres, and the plane is cut "
        "into a glowing cell round each centre. The centres glide towards the middles of the groups, leaving trails.",
        stage=build_stage(),
        charts=build_charts(),
        controls=["k", "start", Button("new_start", key="n"), *points.build_controls()],
        more=points.MORE_CONTROLS,
        when=points.build_conditions(Clusters) | {"scaling": {"preset": ["own"]}},
        key=[Readout("move", "This run", colour=theme.RED)],
        readouts=[
            Readout("inertia", "Inertia"),
            Readout("silhouette", "Silhouette", digits=2),
            Readout("rounds", "Rounds"),
            Readout("points", "Points"),
        ],
        text=TEXT + points.HELP,
        source=[run, clustering, model],
        poster=Poster(steps=4, preview=range(9)),
    )
