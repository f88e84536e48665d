"""The dashboard of the two-view reconstruction figure."""

from typing import Any

from bokeh.colors import RGB
from bokeh.plotting import figure as BokehPlot

from sims.figures.reconstruction import Reconstruction, island, model, run
from sims.vision import bundle, epipolar

from .. import Figure, Hint, Plot, Poster, Readout, layer, theme
from ..plots import ROUND_LINE_STYLE, create_text_style, discs, map_label_colours

TEXT = r"""
## How it works

A photograph loses depth: each pixel could be anywhere along a ray. Two photographs bring it back. The method is given
only pairs of matching pixels and the cameras' focal length. It does not know where the second camera stands.

**Epipolar lines.** A point and the two cameras span a plane, the orange triangle, which cuts each image in a line. So
the partner of a pixel $\mathbf{x} = (x, y, 1)$ must lie on the line $F\mathbf{x}$ of the other image. One
$3 \times 3$ *fundamental matrix* gives all such lines:

$$\mathbf{x}'^\top F\, \mathbf{x} = 0$$

**The eight-point algorithm.** That equation is linear in the nine entries of $F$, whose scale is free, so eight matches
determine it and more give a least-squares fit. The pixels are centred and scaled first, to keep the equations well
conditioned. The fit is then forced to rank 2, which makes all the lines of an image meet in one point: the *epipole*,
where the other camera would appear. *RANSAC* tries random sets of eight, keeps the $F$ that most matches agree with,
and crosses out the rest. A dozen of those that remain, the white dots, give the first guess.

**Triangulation.** With the calibration $K$, the matrix $K^\top F K = [\mathbf{t}]_\times R$ splits into the
second camera's rotation and direction, drawn dashed. Each match is now two rays, and its point is where they nearly
meet. Images cannot tell a lighthouse from a model of one, so the true distance between the cameras sets the scale.

**Bundle adjustment.** The fit for $F$ minimised a convenient algebraic error. What matters is the *reprojection error*:
how far each point's image $\pi(\cdot)$ falls from the pixel that was measured. Levenberg–Marquardt moves the camera and
all the points together to minimise

$$\sum_i \lVert \pi(\mathbf{X}_i) - \mathbf{x}_i \rVert^2
+ \lVert \pi(R\mathbf{X}_i + \mathbf{t}) - \mathbf{x}'_i \rVert^2$$

Each point appears in only its own two terms, so the points can be eliminated, and an iteration solves just six
equations. With noise of $\sigma$, the error settles near $\sigma / \sqrt{2}$.

## Things to try

- [Turn RANSAC off](?ransac=false). Least squares trusts every match, and the island falls apart.
  [With it on](?wrong=40), even 40% of wrong matches do little harm.
- [Stand the cameras close together](?first_angle=9&first_height=3.2). The reprojection error is as low as before, but
  the rays are nearly parallel, and the points smear along them.
- [Line the cameras up](?first_angle=14&first_distance=8.5&first_height=3.2&second_distance=6.5&sample=100).
  The epipole comes into view, and depth is worst around it.
- [Guess from only eight matches](?sample=8). Bundle adjustment only goes downhill, so from a guess this poor it
  settles in the wrong valley.
- [Remove the noise](?noise=0). The eight-point algorithm is then exact, and there is nothing to adjust.

The methods follow Hartley and Zisserman, *Multiple View Geometry in Computer Vision* (2004), chapters 9 to 12 and
appendix 6.
"""

#: The colour of each material of the island in full light, in the order of their indices.
MATERIAL_COLOURS = "#9dc183", "#eadcb2", "#fffdf5", "#cf7560", "#5d6b80", "#ffe9a0", "#5f9c72", "#8f6c4f"
SHADOW_COLOUR, SKY_COLOUR, SEA_COLOUR = "#2c3a5c", "#cfe4f2", "#7fb0cf"
BLACK, WHITE, PROBE, OUTLIER, RESIDUAL = "#14171f", "#ffffff", "#ff9d14", "#d4146e", "#ffe81f"
CAMERA_COLOURS = theme.BLUE, theme.GREEN


def mix_colours(first: str, second: str, fraction: float) -> str:
    a, b = RGB.from_hex_string(first), RGB.from_hex_string(second)
    return RGB(*(round(x + fraction * (y - x)) for x, y in ((a.r, b.r), (a.g, b.g), (a.b, b.b)))).to_hex()


def draw_faces(plot: BokehPlot, name: str) -> None:
    shadows = [0.5 * (1 - shade / (island.SHADE_COUNT - 1)) for shade in range(island.SHADE_COUNT)]
    palette = [mix_colours(colour, SHADOW_COLOUR, shadow) for colour in MATERIAL_COLOURS for shadow in shadows]
    plot.patches("xs", "ys", source=layer(name), fill_color=map_label_colours(palette, "colour"), line_color=None)


def draw_overview(plot: BokehPlot) -> None:
    by_camera, handles = map_label_colours(CAMERA_COLOURS, "camera"), layer("handles")
    plot.patches("xs", "ys", source=layer("sea"), fill_color=theme.pair("#b9d6e8", "#24405a"), line_color=None)
    draw_faces(plot, "island")
    veil = {"fill_color": theme.SURFACE, "fill_alpha": "alpha", "line_color": None}
    plot.quad("left", "right", "top", "bottom", source=layer("veil"), **veil)
    plot.line("x", "y", source=layer("displacements"), color=theme.RED, alpha=0.6, line_width=1)
    discs(plot, layer("cloud"), theme.INK, 0.024)
    plot.patches(
        "xs", "ys", source=layer("epipolar_plane"), color=PROBE, fill_alpha=0.13, line_width=1.5, line_join="round"
    )
    plot.line("x", "y", source=layer("stands"), color=theme.MUTED, line_width=1, line_dash=[2, 3])
    plot.multi_line("xs", "ys", source=layer("frusta"), color=by_camera, line_width=2, **ROUND_LINE_STYLE)
    plot.line("x", "y", source=layer("estimated_camera"), color=theme.INK, line_width=1.2, line_dash=[4, 3])
    plot.scatter("x", "y", source=handles, size=22, fill_color=by_camera, line_color=theme.SURFACE, line_width=2)
    plot.text("x", "y", source=handles, anchor="center", **create_text_style(12, theme.PAPER, text_font_style="bold"))


def draw_images(plot: BokehPlot) -> None:
    by_camera, borders = map_label_colours(CAMERA_COLOURS, "camera"), layer("borders")
    sides: Any = "left", "right", "top", "bottom"
    for name in "first", "second":
        colours = map_label_colours([SKY_COLOUR, SEA_COLOUR], "colour")
        plot.quad(*sides, source=layer(f"{name}_background"), fill_color=colours, line_color=None)
        draw_faces(plot, f"{name}_faces")
    plot.line("x", "y", source=layer("pencils"), color=WHITE, alpha=0.6, line_width=1)
    plot.quad(*sides, source=borders, fill_color=None, line_color=by_camera, line_width=2)
    label_style: dict[str, Any] = {"background_fill_color": by_camera, "padding": (5, 2), "anchor": "top_left"}
    plot.text(
        "left", "top", source=borders, **label_style, **create_text_style(11, theme.PAPER, text_font_style="bold")
    )
    discs(plot, layer("inliers"), BLACK, 0.02)
    plot.scatter("x", "y", source=layer("outliers"), marker="x", size=5, color=OUTLIER, line_width=1.3)
    plot.segment("x", "y", "to_x", "to_y", source=layer("links"), color=theme.INK, alpha=0.45, line_width=1)
    plot.line("x", "y", source=layer("residuals"), color=RESIDUAL, line_width=1)
    plot.scatter("x", "y", source=layer("sample"), size=7, fill_color=WHITE, line_color=BLACK, line_width=1.2)
    lines, probe = layer("epipolar_lines"), layer("probe")
    for colour, width in (BLACK, 3.4), (PROBE, 2):
        plot.line("x", "y", source=lines, color=colour, line_width=width)
    for colour, width in (BLACK, 3.4), (PROBE, 2):
        plot.scatter("x", "y", source=probe, size=12, fill_color=None, line_color=colour, line_width=width)


def build_stage() -> BokehPlot:
    plot = Plot(x=(0, 12.4), y=(-0.15, 6.75), axes=False, equal=True, view="view")
    draw_overview(plot)
    draw_images(plot)
    return plot


def build_chart(column: str, title: str, y_label: str, colour: str) -> BokehPlot:
    plot = Plot(title=title, x_label="Iteration of bundle adjustment", y_label=y_label, y=(0, None))
    plot.xaxis.ticker.min_interval = 1
    plot.line("iteration", column, source=layer("history"), color=colour, line_width=1.8, **ROUND_LINE_STYLE)
    plot.scatter("iteration", column, source=layer("present"), size=8, color=colour)
    return plot


def figure() -> Figure:
    return Figure(
        Reconstruction,
        title="Depth from two photographs",
        summary="Two cameras, a few hundred matching points, and the third dimension comes back.",
        subjects=["Epipolar geometry", "Bundle adjustment", "RANSAC"],
        hint=Hint(
            "Drag a camera round the island. Point at either photograph to see the epipolar line in the other.",
            touch="Drag a camera round the island. Tap either photograph to see the epipolar line in the other.",
        ),
        description="An island with a lighthouse, a cottage and trees, two cameras that look at it, and the photograph "
        "that each takes. Dots mark the matching points, and lines their epipolar lines. A cloud of reconstructed "
        "points settles onto the island as bundle adjustment runs.",
        stage=build_stage(),
        aspect=1.8,
        narrow_aspect=0.75,
        headline=["stage", "detail"],
        charts=[
            build_chart("reprojection_error_px", "Reprojection error", "RMS (px)", theme.INK),
            build_chart("point_error_cm", "Distance from the true points", "Median (cm)", theme.RED),
        ],
        controls=["noise", "wrong", "sample", "ransac"],
        key=[
            Readout("matches", "Matches", colour=theme.INK),
            Readout("rejected", "Rejected", colour=OUTLIER),
            Readout("residuals", "Residuals", colour=RESIDUAL),
            Readout("point_error", "3-D error", colour=theme.RED),
        ],
        readouts=[Readout("baseline_m", "Baseline", "m"), Readout("wrong_accepted", "Wrong, but kept")],
        text=TEXT,
        source=[run, epipolar, bundle, model],
        poster=Poster(steps=1, preview=range(1, 11)),
    )
