"""Smoke: dye in an incompressible fluid, to stir, block and blow."""

from bokeh.palettes import Inferno256, interp_palette
from bokeh.plotting import figure as BokehPlot

from sims.figures.smoke import Smoke, model
from sims.figures.smoke.scenes import GHIA_PROFILE
from sims.smoke import advection, fluid, forces, pressure

from .. import Button, Figure, Plot, Poster, Readout, layer, theme
from ..plots import When, field

TEXT = r"""
## How it works

Smoke only shows what the air is doing. The air's velocity $\mathbf{u}$ follows the Navier–Stokes equation,

$$\frac{\partial \mathbf{u}}{\partial t} = -(\mathbf{u} \cdot \nabla)\,\mathbf{u} + \mathbf{f} + \nu \nabla^2 \mathbf{u}
- \frac{\nabla p}{\rho}$$

where the pressure $p$ is whatever keeps the air from being squeezed: $\nabla \cdot \mathbf{u} = 0$.

The tank is 1 m high and cut into square cells. Pressure and dye sit at their centres, and velocity on the faces between
them, so that it is plain what enters and leaves each cell. A step of $h$ = 1/60 s takes the terms in turn.

**Advection.** Each place looks upstream to see where its air came from, and takes the value there. It steers by the
velocity half way back, which keeps an eddy round:

$$q(\mathbf{x}) \leftarrow q\!\left(\mathbf{x} -
h\,\mathbf{u}\!\left(\mathbf{x} - \tfrac{h}{2}\,\mathbf{u}(\mathbf{x})\right)\right)$$

This cannot blow up, but it blurs. The dye is sharpened by running the step backwards and seeing what was lost.

**Forces.** Warm smoke rises. The blur also slows small eddies, so *vorticity confinement* finds them and pushes them
round again. It is a repair, not physics, and it is off in the vortex street and the cavity.

**Viscosity** $\nu$ shares each velocity with its neighbours.

**Projection.** By now air is piling up in some cells and draining out of others. One pressure cancels all of that:

$$\nabla^2 p = \frac{\rho}{h}\,\nabla \cdot \mathbf{u}, \qquad
\mathbf{u} \leftarrow \mathbf{u} - \frac{h}{\rho}\,\nabla p$$

**Gauss–Seidel** balances one cell at a time against its neighbours, so news of a push spreads only slowly across the
tank. **Multigrid** also solves the equation on grids of a half, a quarter and an eighth the size, and so on, where the
far side is near. It needs about four cycles, however fine the grid. Each step begins from the last one's pressure, so a
steady flow may need none. The chart shows the divergence that is left.

## Things to try

- [Shed a vortex street](?scene=street). The wake of a cylinder swings from side to side. See
  [each vortex's spin](?scene=street&view=vorticity), and the [low pressure](?scene=street&view=pressure) at its core.
  Drag the cylinder, or [draw a wing](?scene=street&tool=obstacle&brush=0.02).
- [Thicken the air](?scene=street&viscosity=0.005). At a Reynolds number $UD/\nu$ of 20, the swinging dies away.
- [Check the cavity](?scene=cavity&view=velocity). A lid slides over a square box at a Reynolds number of 100. In ten
  seconds the flow settles on the profile that Ghia, Ghia and Shin published in 1982.
- [Give Gauss–Seidel 40 sweeps](?scene=plume&solver=gauss_seidel&view=pressure). The two lines of the chart close up:
  about a tenth of the divergence is left. [Multigrid](?scene=plume&solver=multigrid&view=pressure) leaves under a
  thousandth, in less time.
- [Turn confinement off](?scene=plume&confinement=0), then [right up](?scene=plume&confinement=15).
- [Place emitters](?scene=emitters&tool=swirl). A radial one has to make new air, since pressure would cancel a mere
  outward push. In a closed tank, as much drains away evenly everywhere.
- [Use the finest grid](?scene=plume&resolution=512), and see the curls grow curls of their own.

Obstacles and emitters stay through a reset, and go in the link. Ctrl+Z takes back a change to them. The method is that
of Stam (1999) and of Fedkiw, Stam and Jensen (2001).
"""

# Dyes are blended additively, so the background is dark in both themes.
BACKGROUND, OBSTACLE_COLOUR, OVERLAY_COLOUR = "#14161d", "#c9ced9", "#ffffff"
#: Three dyes, and the glow of heat.
DYE_COLOURS = ("#ff8c14", "#f52878", "#148cff", "#786450")
SPEED_PALETTE = Inferno256[:232]
SIGNED_PALETTE = interp_palette(["#d4f0ff", "#3fa4f5", "#14508f", "#05060a", "#93400f", "#f5932b", "#ffeec2"], 256)
CAVITY: When = {"scene": ["cavity"]}


def build_stage() -> BokehPlot:
    plot = Plot(x=(0, 2), y=(0, 1), axes=False, equal=True, view="view")
    plot.background_fill_color = plot.border_fill_color = BACKGROUND
    field(plot, layer("dye"), DYE_COLOURS)
    field(plot, layer("speed"), SPEED_PALETTE)
    field(plot, layer("signed"), SIGNED_PALETTE)
    plot.line("x", "y", source=layer("arrows"), color=OVERLAY_COLOUR, alpha=0.7, line_join="round")
    plot.patches("xs", "ys", source=layer("obstacles"), color=OBSTACLE_COLOUR, line_width=3, line_join="round")
    plot.circle(
        "x", "y", "radius", source=layer("emitters"), fill_color=None, line_color=OVERLAY_COLOUR, line_alpha=0.75
    )
    return plot


def build_charts() -> list[BokehPlot]:
    history = layer("history")
    divergence = Plot(y=(1e-5, 1e3), title="Divergence", x_label="Time (s)", y_label="RMS (1/s)", y_axis_type="log")
    divergence.line("time", "before", source=history, color=theme.RED, line_width=2, legend_label="Before projection")
    divergence.line("time", "after", source=history, color=theme.BLUE, line_width=2, legend_label="After")
    divergence.legend.update(location="top_left", orientation="horizontal")
    divergence.yaxis.ticker = [1e-4, 1e-2, 1, 100]
    profile = Plot(
        x=(0, 1), y=(-0.4, 1.05), title="Across the middle", x_label="Height (m)", y_label="u (m/s)", when=CAVITY
    )
    profile.line("y", "u", source=layer("profile"), color=theme.BLUE, line_width=2, legend_label="Here")
    profile.scatter(
        list(GHIA_PROFILE),
        list(GHIA_PROFILE.values()),
        size=6,
        color=theme.ORANGE,
        legend_label="Ghia et al., Re = 100",
    )
    profile.legend.location = "top_left"
    return [divergence, profile]


def build_key() -> list[Readout]:
    """Return the readouts for both ends of each view's colour scale."""
    ends = {
        "velocity": ("m/s", "Still", "Fast", SPEED_PALETTE[0], SPEED_PALETTE[-1]),
        "pressure": ("Pa", "Low", "High", SIGNED_PALETTE[40], SIGNED_PALETTE[-40]),
        "vorticity": ("rad/s", "Clockwise", "Anticlockwise", SIGNED_PALETTE[40], SIGNED_PALETTE[-40]),
    }
    return [
        Readout(name, label, unit, digits=2, when={"view": [view]}, colour=colour)
        for view, (unit, low, high, low_colour, high_colour) in ends.items()
        for name, label, colour in (("scale_low", low, low_colour), ("scale_high", high, high_colour))
    ]


def figure() -> Figure:
    return Figure(
        Smoke,
        title="Smoke",
        summary="Stir glowing smoke, put things in its way, and see the pressure and spin that shape it.",
        subjects=["Fluids", "Pressure projection"],
        hint="Drag to stir and paint. Drag a ring to move a jet, or choose a tool and draw a wall.",
        hints={
            "Drag to draw a wall, or click to place a post. Drag either to move it.": {"tool": ["obstacle"]},
            "Click to place an emitter. Drag the ring of any emitter to move it.": {"tool": ["radial", "swirl", "jet"]},
            "Click or drag over an obstacle or an emitter to take it out.": {"tool": ["erase"]},
            "Drag the cylinder, or drag anywhere else to stir and paint.": {"scene": ["street"]},
            "The lid slides to the right. Drag to stir, and watch the flow recover.": {"scene": ["cavity"]},
        },
        drawing={"tool": ["obstacle", "erase"]},
        description="Amber, rose and blue smoke rises from three jets in a dark tank. Each plume rolls up into a "
        "mushroom cap, and then breaks into eddies that wind the colours round one another.",
        stage=build_stage(),
        aspect=2,
        keep_aspect=True,
        charts=build_charts(),
        controls=["scene", "tool", "view", "confinement", "solver", Button("undo", key="ctrl+z"), Button("clear")],
        more=[Button("revert")],
        readouts=[
            Readout("reduction", "Reduction", "×"),
            Readout("iterations", "Cycles", when={"solver": ["multigrid"]}),
            Readout("iterations", "Sweeps", when={"solver": ["gauss_seidel"]}),
            Readout("reynolds", "Reynolds", when={"scene": ["street", "cavity"]}),
            Readout("ghia_gap", "Gap to Ghia", digits=2, when=CAVITY),
        ],
        key=build_key(),
        text=TEXT,
        source=[fluid, advection, forces, pressure, model],
        poster=Poster(steps=45),
    )
