"""Particles: ropes, chains, bridges and blobs, by position-based dynamics."""

from typing import Any

from bokeh.plotting import figure as BokehPlot
from bokeh.transform import linear_cmap

from sims.figures.particles import Particles, model
from sims.numerics import pbd
from sims.particles import constraints, solver
from sims.particles.rig import BEAD_RADIUS_M, HALF_WIDTH_M, HEIGHT_M, MAX_PARTICLES

from .. import Button, Figure, Plot, Poster, Readout, layer, theme
from ..plots import ROUND_LINE_STYLE, When, create_text_style, map_label_colours, only

TEXT = r"""
## How it works

Everything here is made of particles, and of *constraints* that say where they may be. A link keeps two of them a
distance apart. A blob keeps the area inside a ring of them. A collision keeps one out of another thing. Each is a
function of the positions that should be zero, such as $C = |\mathbf{x}_a - \mathbf{x}_b| - \ell$ for a link.

**Position-based dynamics** (PBD) first lets every particle fall as if it were alone. Then it takes the constraints one
at a time, and moves the particles of each by the least that puts it right:

$$\Delta\mathbf{x}_i = w_i \, \nabla_i C \, \Delta\lambda,
\qquad \Delta\lambda = \frac{-k \, C}{\sum_j w_j \, |\nabla_j C|^2}$$

Here $w = 1/m$ is the inverse mass, so a heavy particle moves little, and a pin, with $w = 0$, not at all. Each
correction spoils its neighbours a little, so the pass is repeated: this is the *Gauss–Seidel* method. Last, each
velocity is set to the distance moved over the time taken, $h$.

For something soft, PBD removes only a share $k$ of the error. But every pass removes that share again, so more
iterations make it stiffer. **Extended PBD** (XPBD) gives the constraint a compliance $\alpha$, in metres per newton,
and keeps a running total $\lambda$ of what it has done:

$$\Delta\lambda = \frac{-C - \tilde\alpha\lambda}{\sum_j w_j \, |\nabla_j C|^2 + \tilde\alpha},
\qquad \tilde\alpha = \frac{\alpha}{h^2}$$

The corrections now stop when the stretch is what Hooke's law asks for. And $-\lambda/h^2$ is the force in the link,
which colours the beams of a bridge: red in tension, blue in compression.

## Things to try

- [Follow one pass](?scene=lesson), constraint by constraint. Each arrow is a correction. The heavy particle moves a
  quarter as far as its neighbours. Drag any particle out of place, or click it and change its mass.
- [Put PBD beside XPBD](?scene=compare). The two sides match. Now [make ten passes](?scene=compare&iterations=10): the
  left cord shortens and the left blob firms up, while the right side stays as it was.
- [Hang a chain](?scene=catenary). It settles on the dashed catenary, $y = a \cosh(x/a)$, which the solver knows nothing
  about. Drag a pin. Then [make one link heavy](?scene=catenary&selected=15&mass=3), and the curve no longer fits.
- [Starve the solver](?scene=catenary&substeps=1&iterations=1), and steel stretches like rubber.
  [Twenty passes](?scene=catenary&substeps=1&iterations=20) help less than
  [twenty substeps](?scene=catenary&substeps=20&iterations=1), for the same work.
- [Load a bridge](?scene=bridges). Cut one beam of the truss, and see which others take the strain.
- [Squash some blobs](?scene=blobs&compliance=0.008). Their skins stretch, but their areas hold. Cut one and it bursts.
- [Build your own](?scene=empty&tool=build). A rope hangs from where you begin it, and ties on to any particle or blob
  that it begins or ends on.

Ctrl+Z undoes a change. Reset and the link go back to the moment of your last one.

The methods are from Müller, Heidelberger, Hennix and Ratcliff, *Position Based Dynamics* (2007), and Macklin, Müller
and Chentanez, *XPBD: Position-Based Simulation of Compliant Constrained Dynamics* (2016).
"""

ROPE_COLOUR = theme.pair("#a8763e", "#d2a56d")
#: The hues of blobs; then rope, chain, beam and elastic; then weights.
TINTS = [
    theme.BLUE,
    theme.ORANGE,
    theme.GREEN,
    theme.PURPLE,
    theme.RED,
    ROPE_COLOUR,
    theme.MUTED,
    theme.MUTED,
    theme.GREEN,
]
TINTS += [theme.pair("#3d4350", "#c3c9d6")]
#: A beam has its full colour at this force.
FULL_LOAD_N = 60
WHEN_STEPPING: When = {"walkthrough": [True]}
WHEN_RUNNING: When = {"walkthrough": [False]}
WHEN_COMPARING: When = {"scene": ["compare"]} | WHEN_RUNNING


def build_stage() -> BokehPlot:
    half_width, height = HALF_WIDTH_M, HEIGHT_M
    plot = Plot(x=(-half_width - 0.03, half_width + 0.03), y=(-0.07, height + 0.03), axes=False, equal=True)
    tint = map_label_colours(TINTS, "tint")
    tension_colour = linear_cmap(
        "tension_n", theme.ramp(theme.BLUE, theme.FAINT, theme.RED, size=33), -FULL_LOAD_N, FULL_LOAD_N
    )

    plot.quad(
        [-20, half_width, -20, -20],
        [-half_width, 20, 20, 20],
        [20, 20, 0, 20],
        [-20, -20, -20, height],
        color=theme.RULE,
    )
    divider = plot.line([0, 0], [0, height], color=theme.FAINT, line_dash=[2, 6])
    method_labels = plot.text(
        [-1.3, 1.3],
        [height - 0.25] * 2,
        ["PBD", "XPBD"],
        text_color=theme.MUTED,
        **create_text_style(16, text_align="center"),
    )
    only({"method": ["both"]}, divider, method_labels)

    plot.line(
        "x", "y", source=layer("constraint"), color=theme.ORANGE, line_width=12, line_alpha=0.5, **ROUND_LINE_STYLE
    )
    plot.patches("xs", "ys", source=layer("blobs"), color=tint, fill_alpha=0.42, line_width=3, line_join="round")
    plot.segment("x0", "y0", "x1", "y1", source=layer("beams"), color=tension_colour, line_width=5, line_cap="round")
    plot.line("x", "y", source=layer("ropes"), color=ROPE_COLOUR, line_width=3)
    plot.line("x", "y", source=layer("cords"), color=theme.GREEN, line_width=2)
    link_style: dict[str, Any] = {"fill_color": None, "line_color": theme.MUTED, "line_width": 2}
    plot.ellipse("x", "y", "length", 2 * BEAD_RADIUS_M, angle="angle", source=layer("chains"), **link_style)
    plot.circle("x", "y", "radius", source=layer("particles"), fill_color=tint, line_color=None)
    plot.circle("x", "y", 0.036, source=layer("pins"), fill_color=theme.PAPER, line_color=theme.INK, line_width=2.5)
    plot.line("x", "y", source=layer("catenary"), color=theme.RED, line_width=2, line_dash=[6, 5])

    for name, colour in (("marked", theme.INK), ("involved", theme.ORANGE)):
        plot.circle("x", "y", "radius", source=layer(name), fill_color=None, line_color=colour, line_width=2)
    plot.line(
        "x", "y", source=layer("corrected"), color=theme.MUTED, line_width=1.3, line_alpha=0.7, **ROUND_LINE_STYLE
    )
    plot.line("x", "y", source=layer("correction"), color=theme.RED, line_width=3, **ROUND_LINE_STYLE)
    plot.line("x", "y", source=layer("hand"), color=theme.INK, line_dash=[2, 4])
    plot.line("x", "y", source=layer("draft"), color=theme.INK, line_width=3, line_alpha=0.45)
    plot.line("x", "y", source=layer("blade"), color=theme.RED, line_width=2, **ROUND_LINE_STYLE)
    return plot


def build_time_chart(title: str, y_label: str, when: When, lines: dict[str, tuple[str, str]]) -> BokehPlot:
    chart, history = Plot(title=title, x_label="Time (s)", y_label=y_label, when=when), layer("history")
    # The second line is dashed, so that both show where they agree.
    for (column, (label, colour)), dash in zip(lines.items(), ([], [5, 4]), strict=True):
        chart.line("time_s", column, source=history, color=colour, line_width=2, line_dash=dash, legend_label=label)
    chart.y_range.update(start=0, range_padding=0.6)
    chart.legend.update(location="top_right", orientation="horizontal")
    return chart


def build_charts() -> list[BokehPlot]:
    when_not_comparing = {"scene": [name for name in Particles.param.scene.objects if name != "compare"]} | WHEN_RUNNING
    errors = {"length_error_percent": ("Length", theme.RED), "area_error_percent": ("Area", theme.BLUE)}
    cords = {"pbd_stretch_cm": ("PBD", theme.ORANGE), "xpbd_stretch_cm": ("XPBD", theme.BLUE)}
    passes = Plot(title="Largest move in each pass", x_label="Pass", y_label="Move (mm)", when=WHEN_STEPPING)
    passes.vbar("pass", 0.7, "correction_mm", source=layer("passes"), color=theme.RED)
    # Reserves space for ten bars from the start.
    passes.line([0.5, 10.5], [0, 0], color=theme.FAINT)
    passes.y_range.start, passes.xaxis.ticker.min_interval = 0, 1
    return [
        build_time_chart("Worst error in a rigid constraint", "Error (%)", when_not_comparing, errors),
        build_time_chart("How far each cord has stretched", "Stretch (cm)", WHEN_COMPARING, cords),
        passes,
    ]


def figure() -> Figure:
    return Figure(
        Particles,
        title="Particles",
        summary="Build ropes, chains, bridges and squishy blobs, then watch the solver hold them together.",
        subjects=["Position-based dynamics", "Soft bodies"],
        hint="Throw things. Click a particle to set its mass.",
        hints={
            "Drag a particle out of place, then step.": WHEN_STEPPING,
            "Drag to draw a part, or click to place one.": {"tool": ["build"]},
            "Drag across a link to cut it.": {"tool": ["cut"]},
            "Click a particle to pin it, or to free it.": {"tool": ["pin"]},
            "Red beams are in tension, blue in compression.": {"scene": ["bridges"]},
            "Choose Build, then draw in the room.": {"scene": ["empty"]},
        },
        drawing={"tool": ["cut", "build"]},
        description="A room of things made from linked particles. A heavy ball on a chain swings into soft, coloured "
        "blobs on a truss bridge, while others drop into a hanging rope.",
        stage=build_stage(),
        aspect=1.56,
        keep_aspect=True,
        charts=build_charts(),
        controls=[
            *("scene", "tool", "part", "mass", "method", "iterations", "walkthrough", "pace"),
            Button("next_constraint", key="n"),
            Button("finish_pass"),
            Button("undo", key="ctrl+z"),
            Button("revert"),
        ],
        when={
            "tool": WHEN_RUNNING,
            "part": {"tool": ["build"]} | WHEN_RUNNING,
            "mass": {"selected": list(range(1, MAX_PARTICLES + 1))},
            "iterations": WHEN_RUNNING,
            "undo": WHEN_RUNNING,
            "revert": WHEN_RUNNING,
            "pace": WHEN_STEPPING,
            "next_constraint": WHEN_STEPPING,
            "finish_pass": WHEN_STEPPING,
            "compliance": {"method": ["xpbd", "both"]},
            "stiffness": {"method": ["pbd", "both"]},
        },
        readouts=[
            Readout("particles", "Particles", when=WHEN_RUNNING),
            Readout("length_error_percent", "Length error", "%", digits=2, when=WHEN_RUNNING),
            Readout("area_error_percent", "Area error", "%", digits=2, when=WHEN_RUNNING),
            Readout("catenary_gap_mm", "Off the curve", "mm", digits=2, when={"scene": ["catenary"]}),
            Readout("pbd_stretch_cm", "PBD stretch", "cm", when=WHEN_COMPARING),
            Readout("xpbd_stretch_cm", "XPBD stretch", "cm", when=WHEN_COMPARING),
            Readout("error_before", "Error before", when=WHEN_STEPPING),
            Readout("error_after", "Error after", when=WHEN_STEPPING),
            Readout("arrows", "Arrows", when=WHEN_STEPPING),
        ],
        headline=["doing"],
        key=[Readout("note", "", when=WHEN_STEPPING)],
        text=TEXT,
        source=[constraints, solver, pbd, model],
        poster=Poster(steps=44),
    )
