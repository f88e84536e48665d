"""Edges: Canny's edges, Hough's lines and Harris's corners, in a drawing, a photograph or the camera."""

import math

from bokeh.palettes import Inferno256
from bokeh.plotting import figure as BokehPlot

from sims.figures.edges import Edges, detection, model
from sims.figures.edges.layout import NARROW, WIDE
from sims.vision import canny, filters, harris, hough

from .. import SAMPLE_PHOTOS, Button, Figure, Hint, PictureInput, Plot, Poster, Readout, layer, theme
from ..plots import create_text_style, discs, field, map_label_colours, only, picture

TEXT = r"""
## How it works

A picture is a grid of brightnesses $I$, from 0 to 255. An edge is where they change quickly.

**Blur.** Noise changes quickly too, so each pixel is first replaced by a mean of its neighbours, with weights
$e^{-r^2 / 2\sigma^2}$ that fall with the distance $r$.

**Gradient.** Sobel's operator weighs the 3 × 3 pixels around each one, to find the slope from left to right:

$$g_x = \frac{1}{8} \sum \begin{bmatrix} -1 & 0 & 1 \\ -2 & 0 & 2 \\ -1 & 0 & 1 \end{bmatrix} \odot I$$

Its transpose gives $g_y$, the slope downwards. The two small grids show those nine brightnesses, and each pixel's
gradient as an arrow that points towards the light.

**Non-maximum suppression.** A blurred edge is several pixels wide. A pixel stays only if its gradient is steeper than
those of the two neighbours along its arrow. What is left is an edge if it passes the threshold, or is joined to a pixel
that does. Edge pixels are the lighter cells among the arrows.

**Votes.** A line is fixed by the angle $\theta$ of its normal and its distance $\rho$ from the picture's centre. The
lines through a pixel $(x, y)$ are those with

$$\rho = x \cos\theta + y \sin\theta$$

so each edge pixel votes along one sinusoid in the *accumulator*, whose cells are 0.5° by 2 px. The sinusoids of pixels
in a row all cross in one cell. A peak is therefore a line, even if it has gaps.

**Corners.** Along an edge all the gradients point one way, and at a corner they do not. Harris's response tells the two
apart, from means over 5 × 5 pixels:

$$M = \begin{bmatrix} \overline{g_x^2} & \overline{g_x g_y} \\ \overline{g_x g_y} & \overline{g_y^2} \end{bmatrix},
\qquad R = \det M - 0.04\,(\operatorname{tr} M)^2$$

## Things to try

- [Start with dots](?scene=dots). Each makes one sinusoid. Nine cross at one point, and the two strays miss it. Click to
  add a dot of your own.
- [Watch the votes come in](?scene=blocks&gradual=true). Each straight side piles up a peak, and the moon only a band.
- [Follow a road](?scene=road). The dashes of the centre line vote together.
- [Look at a chessboard](?scene=chessboard). Lines that meet at a vanishing point have their peaks on that point's
  sinusoid, so the peaks fall into two rows. See [the response at its corners](?scene=chessboard&view=corners).
- [Add noise, and take away the blur](?scene=blocks&noise=15&blur=0&view=edges). Edges are everywhere.
  [A blur of 2.5 px](?scene=blocks&noise=15&blur=2.5&view=edges) brings the blocks back.
- [Rule some lines](?scene=blank&tool=ruler). Parallel ones have peaks directly above one another.

A drawing on a sample goes in the link. Your own picture stays in your browser, and the camera's is not kept. The
methods are those of Canny (1986), Duda and Hart (1972), and Harris and Stephens (1988).
"""

# The stage is dark in both themes, since the pictures of gradients and votes are of light on black.
LINE_COLOUR, CORNER_COLOUR, VOTER_COLOUR, SELECTION_COLOUR = "#56c8ff", "#5df2a8", "#ff5fa8", "#ffffff"
BLACK = "#000000"


def build_stage() -> BokehPlot:
    stage = WIDE.stage
    plot = Plot(
        x=(stage.left, stage.right), y=(stage.bottom, stage.top), axes=False, equal=True, night=True, view="view"
    )
    picture(plot, layer("picture"))
    picture(plot, layer("thumbnails"))
    field(plot, layer("accumulator"), Inferno256)
    plot.quad(source=layer("chosen_thumbnail"), fill_color=None, line_color=theme.INK, line_width=2)
    label = create_text_style(11, theme.MUTED)
    plot.text(source=layer("titles"), y_offset=-5, **create_text_style(12, theme.INK))
    plot.text(source=layer("labels_below"), y_offset=5, text_align="center", text_baseline="top", **label)
    plot.text(source=layer("labels_left"), x_offset=-4, text_align="right", text_baseline="middle", **label)
    plot.text(source=layer("theta_label"), y_offset=19, text_align="center", text_baseline="top", **label)
    plot.text(source=layer("rho_label"), x_offset=-28, angle=math.pi / 2, text_align="center", **label)
    lines = plot.segment(source=layer("lines"), color=LINE_COLOUR, line_width=1, alpha=0.85)
    only({"view": ["picture"]}, lines)
    plot.scatter(source=layer("peaks"), size=10, fill_color=None, line_color=LINE_COLOUR, line_width=1.5)
    plot.scatter(source=layer("corners"), size=10, fill_color=None, line_color=CORNER_COLOUR, line_width=1.5)
    plot.segment(source=layer("cell_line"), color=VOTER_COLOUR, line_width=1.5)
    discs(plot, layer("voters"), VOTER_COLOUR)
    plot.scatter(source=layer("cell"), size=14, fill_color=None, line_color=VOTER_COLOUR, line_width=2.5)
    plot.line(source=layer("sinusoid"), color=SELECTION_COLOUR, line_width=1.5)
    for colour, width in ((BLACK, 4), (SELECTION_COLOUR, 2)):
        plot.scatter(
            source=layer("pixel"), marker="square", size=12, fill_color=None, line_color=colour, line_width=width
        )
    picture(plot, layer("grids"), smooth=False)
    level_style = create_text_style(11, map_label_colours([SELECTION_COLOUR, BLACK], "is_light"))
    plot.text(source=layer("levels"), text_align="center", text_baseline="middle", **level_style)
    plot.line(source=layer("arrows"), color=theme.ORANGE, line_width=2, line_join="round")
    return plot


def figure() -> Figure:
    return Figure(
        Edges,
        title="Edges",
        summary="Draw, or bring a picture, and see how its pixels vote for lines.",
        subjects=["Edge detection", "Hough transform", "Corner detection"],
        hint=Hint(
            "Point at any pixel or any vote. Drag to draw, and click a small picture to enlarge it.",
            touch="Drag on the picture to draw, or on the votes to see their lines. Tap a small picture to enlarge it.",
        ),
        hints={
            "Drag over the picture to see each pixel's sinusoid, or over the votes to see lines.": {"tool": ["point"]}
        },
        drawing={"tool": ["pen", "ruler"]},
        description="A cube and a pyramid under a moon, with blue lines along their sides and green rings on their "
        "corners. Beside them, glowing sinusoids cross at one bright peak for each line. Small pictures show the blur, "
        "the gradient, the thinned edges and the corner response.",
        stage=build_stage(),
        aspect=WIDE.stage.width / WIDE.stage.height,
        narrow_aspect=NARROW.stage.width / NARROW.stage.height,
        controls=[
            "scene",
            PictureInput("load_picture", "Your picture", samples=SAMPLE_PHOTOS),
            "tool",
            "blur",
            "threshold",
            Button("undo", key="ctrl+z"),
            Button("clear"),
        ],
        readouts=[
            Readout("edge_count", "Edge pixels"),
            Readout("line_count", "Lines", colour=LINE_COLOUR),
            Readout("corner_count", "Corners", colour=CORNER_COLOUR),
        ],
        key=[Readout("selection", ""), Readout("legend", "")],
        text=TEXT,
        source=[detection, filters, canny, hough, harris, model],
        poster=Poster(steps=60),
    )
