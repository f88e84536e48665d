"""Tracking: Lucas-Kanade alignment of a box, and region growing from a colour."""

from typing import Any

from bokeh.models import LinearColorMapper
from bokeh.palettes import interp_palette
from bokeh.plotting import figure as BokehPlot

from sims.figures.tracking import Tracking, model, run, trackers
from sims.toolkit import url_state
from sims.vision import alignment, regions

from .. import SAMPLE_PHOTOS, Button, Figure, PictureInput, Plot, Poster, Readout, layer, theme
from ..plots import create_text_style, field, picture

#: A box over the top edge of the striped card.
EDGE_STATE = url_state.encode_state({"box": [0, 255.5, 100, 100, 100]})
TEXT = r"""
## How it works

The box cuts a **template** $T$ out of one frame. In each later frame $I$, **Lucas-Kanade** (1981) looks for the warp
$W(x; p)$ that makes the picture under the box look like the template again:

$$\min_p \sum_x \left[ I(W(x; p)) - T(x) \right]^2$$

A *translation* has two parameters. An *affine* warp has six, so the box can also turn, stretch and shear. Starting
from the last frame's answer, each iteration treats brightness as linear in $p$, and solves for the best change:

$$J = \nabla I \, \frac{\partial W}{\partial p} \qquad H = \sum_x J^\top J$$

$$\Delta p = H^{-1} \sum_x J^\top \left[ T(x) - I(W(x; p)) \right]$$

That needs a new $J$ and $H$ every time. The **inverse compositional** method (Baker and Matthews, 2004) swaps the
roles of the two pictures. It asks how the *template* should move, and then undoes that move:
$W \leftarrow W \circ W(\Delta p)^{-1}$. Now $J$ and $H$ depend only on $T$, so they are computed once.

Brightness is nearly linear only over a few pixels. So the first iterations slide the box over smaller copies of the
frame, an image **pyramid**, in which a long jump is short. Both patches are scaled to the same mean and contrast, so
that a change of exposure does no harm. Large differences are capped, so that a few stray pixels cannot drag the box.

If every edge in the box runs the same way, sliding along them changes nothing. One eigenvalue of $H$ is then zero, the
bowl in the first chart becomes a valley, and only the motion *across* the edges can be found. This is the
**aperture problem**.

The colour tool needs no template. **Region growing** starts at a seed pixel, and keeps adding neighbours whose colour
is close to the one that you clicked. The region's centre is the brush, and the next frame's seed is the nearest patch
of that colour.

## Things to try

- [Watch one iteration at a time](?scene=meadow&tool=box&iterate=1). The box closes in, and the difference fades. Pause,
  and scrub back and forth.
- [Allow only translation](?scene=meadow&tool=box&method=translation). The box cannot turn with the butterfly, so the
  difference lights up. [Affine](?scene=meadow&tool=box&method=affine) holds on, just as the inverse method does.
- [Look through an aperture](?scene=stripes&tool=box&method=translation). The card moves sideways, but the box moves
  diagonally. [Put it where the stripes end](?scene=stripes&tool=box&method=translation&state=EDGE),
  and it follows the card.
- [Speed up with no pyramid](?scene=meadow&tool=box&speed=12&levels=1), and the butterfly gets away.
  [Three levels](?scene=meadow&tool=box&speed=12&levels=3) keep up.
- [Paint with a lantern](?scene=meadow&tool=colour), and [watch its region grow](?scene=meadow&tool=colour&iterate=1).
- Start the camera, and draw a box round your face. Or hold up something bright, click it, and write in the air.
  The pictures never leave your browser.
""".replace("EDGE", EDGE_STATE)

# These are drawn over the frame, whose colours are the same in both themes.
ESTIMATE, TRUTH, LOST, WEAK_AXIS, SHADOW = "#5dffc8", "#ffffff", "#ff5d73", "#38b6ff", "#060b1c"
DIFFERENCE_PALETTE = interp_palette(("#bfe6ff", "#2b7fe0", "#141c3a", "#e8681c", "#ffe2a8"), 33)
GROWTH_PALETTE = interp_palette(("#141c3a", "#3b3fa8", "#1f9fb0", "#7be08a", "#fff3a0"), 33)
SURFACE_PALETTE = interp_palette(("#fff3b0", "#4cc9a0", "#1f7fa8", "#2a3a86", "#141c3a"), 64)
BOX_TOOL, COLOUR_TOOL = {"tool": ["box"]}, {"tool": ["colour"]}
ROUND: dict[str, Any] = {"line_join": "round", "line_cap": "round"}


def build_stage() -> BokehPlot:
    plot = Plot(x=(0, 828), y=(0, 480), axes=False, equal=True, night=True, view="view")
    picture(plot, layer("picture"))
    paint = layer("paint")
    plot.multi_line("xs", "ys", source=paint, color="colour", line_width=8, line_join="bevel", line_cap="round")
    plot.multi_line("xs", "ys", source=paint, color=TRUTH, line_width=1.5, alpha=0.7, line_join="bevel")
    picture(plot, layer("region"))
    plot.scatter("x", "y", source=layer("seed"), size=7, fill_color=TRUTH, line_color=SHADOW)
    plot.line("x", "y", source=layer("trail"), color=ESTIMATE, line_width=2, alpha=0.8, line_join="bevel")
    plot.line("x", "y", source=layer("earlier_boxes"), color=ESTIMATE, line_width=1.2, alpha=0.65)
    for name, colour in ("weak_axis", WEAK_AXIS), ("lost_box", LOST), ("box", ESTIMATE), ("drawn_box", TRUTH):
        source = layer(name)
        plot.line("x", "y", source=source, color=SHADOW, line_width=6, alpha=0.75, **ROUND)
        plot.line("x", "y", source=source, color=colour, line_width=3, **ROUND)
    true_box = layer("true_box")
    plot.scatter("x", "y", source=true_box, size=9, fill_color=TRUTH, line_color=SHADOW, line_width=1.5)
    picture(plot, layer("patches"))
    field(plot, layer("heat"), DIFFERENCE_PALETTE)
    field(plot, layer("growth"), GROWTH_PALETTE)
    plot.text("x", "y", "text", source=layer("titles"), **create_text_style(12, theme.INK, anchor="bottom_center"))
    return plot


def build_charts() -> list[BokehPlot]:
    surface = Plot(title="Difference at each shift", x_label="Shift right (px)", y_label="Shift up (px)", when=BOX_TOOL)
    surface.x_range.range_padding = surface.y_range.range_padding = 0
    mapper, descent = LinearColorMapper(SURFACE_PALETTE, low=0, high=255), layer("descent")
    surface.image("image", "x", "y", "side", "side", source=layer("surface"), color_mapper=mapper)
    surface.line("x", "y", source=descent, color=SHADOW, line_width=1.5)
    surface.scatter("x", "y", source=descent, size=6, fill_color=TRUTH, line_color=SHADOW)

    errors = Plot(title="Difference in this frame", x_label="Iteration", y_label="RMS", y=(0, None), when=BOX_TOOL)
    errors.xaxis.ticker.min_interval, source = 1, layer("errors")
    errors.line("x", "y", source=source, color=theme.GREEN, line_width=1.8)
    errors.scatter("x", "y", source=source, color=theme.GREEN, size=6)

    charts = [surface, errors]
    for title, when in ("Distance from the true corners (px)", BOX_TOOL), ("Area of the region (px)", COLOUR_TOOL):
        charts.append(Plot(title=title, x_label="Frame", y=(0, None), when=when))
        charts[-1].line("x", "y", source=layer("history"), color=theme.BLUE, line_width=1.6, line_join="bevel")
    return charts


def figure() -> Figure:
    return Figure(
        Tracking,
        title="Tracking",
        summary="Draw a box round something that moves, and watch Lucas-Kanade hold on. Or paint with a colour.",
        subjects=["Lucas-Kanade tracking", "Aperture problem", "Region growing"],
        hint="Drag a new box over a wing, or start the camera and draw one round your face.",
        hints={"Click a colour to follow it and paint with it.": COLOUR_TOOL},
        description="A butterfly flies over a meadow at dusk, and a green box turns and stretches to stay on it. Three "
        "insets show the template, the picture under the box warped back, and their difference. With the colour tool, "
        "a lantern leaves a trail of paint.",
        stage=build_stage(),
        aspect=828 / 480,
        narrow_aspect=640 / 688,
        charts=build_charts(),
        controls=[
            "tool",
            "method",
            "tolerance",
            Button("clear_paint", "Clear the paint"),
            "scene",
            "iterate",
            PictureInput("load_picture", "Your picture", samples=SAMPLE_PHOTOS),
        ],
        when=dict.fromkeys(("method", "levels", "max_iterations"), BOX_TOOL)
        | dict.fromkeys(("tolerance", "clear_paint"), COLOUR_TOOL),
        key=[
            Readout("progress", "Estimate", colour=theme.pair("#12b886", ESTIMATE), when=BOX_TOOL),
            Readout("corner_error", "True corners", "px off", digits=2, colour=theme.INK, when=BOX_TOOL),
            Readout("eigenvalue_ratio", "Eigenvalue ratio", digits=2, when=BOX_TOOL),
            Readout("area", "Region", "px", when=COLOUR_TOOL),
        ],
        headline=["level"],
        text=TEXT,
        source=[alignment, regions, trackers, run, model],
        poster=Poster(steps=84, preview=range(20, 164)),
    )
