"""Homography: find a book cover, and lay a picture on it."""

from bokeh.models import FixedTicker
from bokeh.plotting import figure as BokehPlot

from sims.figures.homography import Homography, model, search
from sims.figures.homography.view.charts import BIN_COUNT
from sims.toolkit import url_state
from sims.vision import fast, features, homography, ransac

from .. import SAMPLE_PHOTOS, Button, Figure, Hint, PictureInput, Plot, Poster, Readout, layer, theme
from ..plots import create_text_style, discs, picture

TEXT = r"""
## How it works

Any two pictures of a flat surface are related by a **homography**: a 3 × 3 matrix $H$, and a division that makes
distant things small.

$$x' = \frac{h_{11} x + h_{12} y + h_{13}}{h_{31} x + h_{32} y + h_{33}} \qquad
y' = \frac{h_{21} x + h_{22} y + h_{23}}{h_{31} x + h_{32} y + h_{33}}$$

Scaling $H$ changes nothing, so it has eight unknowns. A pair of points gives two equations, and four pairs fix it.
You can drag those four, or let the computer find hundreds.

**FAST** (Rosten and Drummond, 2006) calls a pixel a corner if, on a ring of 16 round it, 9 in a row are all brighter
or all darker. **BRIEF** (Calonder and others, 2010) describes a corner by 256 bits, each of which says which of two
nearby pixels is darker. Here the tests turn with the patch, and are made at several sizes. Each corner in the scene is
paired with the one on the cover whose bits differ least. The **ratio test** (Lowe, 2004) keeps the pair only if that
distance is clearly less than the runner-up's.

Many pairs are still wrong, and one is enough to ruin a least-squares fit. So **RANSAC** (Fischler and Bolles, 1981)
picks four at random, solves for $H$, and counts the *inliers*: the pairs that agree. If a fraction $w$ are right, the
number of trials that draws four right ones with probability $p$, here 0.999, is

$$N = \frac{\log(1 - p)}{\log(1 - w^4)}$$

Last, the inliers' equations are stacked as $A h = 0$. The **direct linear transform** (DLT) takes the unit vector $h$
that makes $\lVert A h \rVert$ least. In pixels, the columns of $A$ range from 1 to about 100,000, and so do its
singular values. **Normalising** each set of points to a mean of 0 and a mean radius of $\sqrt{2}$ (Hartley, 1997)
evens them out, as the last chart shows. A few Gauss–Newton steps then minimise the error in pixels.

## Things to try

- [Take one trial at a time](?paused=1), with the step button. One wrong pair among the four throws the grid far off.
- [Turn off the ratio test](?ratio=1), and RANSAC needs more trials. With [a strict one](?ratio=0.6) nearly every pair
  is right.
- [Hide half of the book](?occlusion=0.5). The rest still gives away all four corners.
- [Turn it upside down](?state=INVERTED), and it is still found. At [a grazing angle](?state=GRAZING) the patches are
  too distorted to match.
- [Drag the corners yourself](?task=corners). The grid's lines stay straight, but not parallel or evenly spaced.
- **Use your own book.** Choose a picture or the camera, put the four corners on the cover, and press *Look for this*.
  Then move the book, or choose another picture of it.
"""
EXPERIMENT_POSES = {
    "INVERTED": [[0.62, 0.84], [0.27, 0.72], [0.42, 0.16], [0.72, 0.22]],
    "GRAZING": [[0.42, 0.45], [0.62, 0.45], [0.8, 0.58], [0.24, 0.58]],
}
for placeholder, corners in EXPERIMENT_POSES.items():
    TEXT = TEXT.replace(placeholder, url_state.encode_state({"book": corners}))

#: These lie on pictures, which are the same in both themes.
MATCH_COLOUR, INLIER_COLOUR, SAMPLE_COLOUR, OUTLINE_COLOUR = "#ff9d3c", "#3df2c0", "#ffffff", "#0b1020"
FIND_TASK = {"task": ["find"]}


def build_stage() -> BokehPlot:
    plot = Plot(x=(0, 1000), y=(0, 560), axes=False, equal=True, night=True)
    picture(plot, layer("cover"))
    picture(plot, layer("scene"))
    plot.text("x", "y", source=layer("titles"), **create_text_style(12, theme.MUTED, anchor="bottom_left"))
    ends = "x0", "y0", "x1", "y1"
    plot.segment(*ends, source=layer("matches"), color=MATCH_COLOUR, alpha=0.7)
    plot.segment(*ends, source=layer("inlier_lines"), color=INLIER_COLOUR, alpha=0.55)
    for name, colour in ("features", MATCH_COLOUR), ("inliers", INLIER_COLOUR):
        dots = layer(name)
        discs(plot, dots, OUTLINE_COLOUR, radius=3.3)
        discs(plot, dots, colour, radius=2.2)
    plot.segment(*ends, source=layer("grid"), color=SAMPLE_COLOUR, alpha=0.85, line_width=1.3)
    sample, patches = layer("sample"), layer("patches")
    plot.segment(*ends, source=sample, color=theme.SKY, line_width=2)
    for x, y in ends[:2], ends[2:]:
        plot.scatter(x, y, source=sample, size=9, fill_color=theme.SKY, line_color=OUTLINE_COLOUR)
    for colour, width in (OUTLINE_COLOUR, 3.5), (SAMPLE_COLOUR, 1.3):
        plot.line("x", "y", source=patches, color=colour, line_width=width)
    handle_style = {"fill_color": OUTLINE_COLOUR, "fill_alpha": 0.35, "line_color": SAMPLE_COLOUR, "line_width": 2.5}
    plot.scatter("x", "y", source=layer("handles"), size=17, **handle_style)
    plot.text("x", "y", source=layer("matrix"), **create_text_style(12, theme.INK, anchor="center_right"))
    return plot


def build_charts() -> list[BokehPlot]:
    ratios = Plot(title="Matches, by ratio", x=(0, 1), y=(0, None), x_label="Best ÷ second best", when=FIND_TASK)
    bins = layer("ratios")
    for column, label, colour in (
        ("all", "Rejected", theme.FAINT),
        ("accepted", "Kept", theme.ORANGE),
        ("inliers", "Inliers", theme.GREEN),
    ):
        ratios.vbar("ratio", 0.85 / BIN_COUNT, column, source=bins, color=colour, line_color=None, legend_label=label)
    ratios.legend.location = "top_left"

    trials = Plot(
        title="Inliers of each trial", x=(0, 20), y=(0, 100), x_label="Trial", view="trial_range", when=FIND_TASK
    )
    counts = layer("trials")
    trials.step("trial", "best", source=counts, mode="after", color=theme.GREEN, line_width=2)
    trials.scatter("trial", "inliers", source=counts, color=theme.BLUE, size=4)

    conditioning = Plot(
        title="Singular values of the DLT", x=(0.5, 8.5), y=(1e-7, 3), x_label="Largest first", y_axis_type="log"
    )
    conditioning.xaxis.ticker = FixedTicker(ticks=list(range(1, 9)))
    values = layer("singular_values")
    for column, label, colour in ("normalised", "Normalised", theme.BLUE), ("raw", "In pixels", theme.RED):
        conditioning.line("rank", column, source=values, color=colour, line_width=2, legend_label=label)
        conditioning.scatter("rank", column, source=values, color=colour, size=5)
    conditioning.legend.location = "bottom_left"
    return [ratios, trials, conditioning]


def figure() -> Figure:
    return Figure(
        Homography,
        title="Homography",
        summary="Find a book cover among wrong matches with RANSAC, and lay a picture on it in perspective.",
        subjects=["Homographies", "RANSAC", "Feature matching", "Corner detection"],
        hint=Hint(
            "Drag the book or its corners. Point at a feature to see its match.",
            touch="Drag a corner of the book. Tap a feature to see its match.",
        ),
        hints={"Drag the four corners on to anything flat.": {"task": ["corners"]}},
        description="A flat book cover beside a cluttered desk on which the same book lies at an angle. Lines join "
        "matching corners, trial grids flicker until one fits the book, and a sunset is then laid on its cover.",
        stage=build_stage(),
        aspect=1000 / 570,
        narrow_aspect=0.79,
        charts=build_charts(),
        controls=[
            *("task", "ratio", "occlusion"),
            PictureInput("load_picture", "Your picture", samples=SAMPLE_PHOTOS, mirror=False),
            Button("capture_cover", "Look for this"),
        ],
        more=[Button("clear_pictures", "Back to the desk")],
        when={"capture_cover": {"task": ["corners"]}}
        | dict.fromkeys(("ratio", "occlusion", "tolerance", "contrast", "pace"), FIND_TASK),
        key=[
            Readout("caption", ""),
            Readout("matches", "Matches", colour=theme.ORANGE, when=FIND_TASK),
            Readout("inliers", "Inliers", colour=theme.GREEN, when=FIND_TASK),
        ],
        readouts=[
            Readout("features", "Corners", when=FIND_TASK),
            Readout("trials", "Trials", when=FIND_TASK),
            Readout("error", "Error", "px", digits=2, when=FIND_TASK),
        ],
        text=TEXT,
        source=[search, fast, features, ransac, homography, model],
        poster=Poster(steps=58, preview=range(40, 60)),
    )
