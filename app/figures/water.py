"""Water: a tank of particles to splash, pour and tilt."""

from typing import Any

from bokeh.plotting import figure as BokehPlot
from bokeh.transform import linear_cmap

from sims.figures.water import Water, model
from sims.water import solver, sph

from .. import Figure, Plot, Poster, Readout, layer, theme
from ..plots import When, discs, liquid, map_label_colours, marble, only

TEXT = r"""
## How it works

There is no surface in this model, and no grid of velocities: only particles, each a small parcel of water. In
*smoothed particle hydrodynamics* (SPH) a parcel's mass $m$ is smeared over a short reach $R$ by a bell-shaped kernel
$W$. The **density** at a particle is the sum of the bells around it, and crowding raises its **pressure**:

$$\rho_i = \sum_j m \, W(|\mathbf{x}_{ij}|), \qquad p_i = c^2 \max(\rho_i - \rho_0, \, 0)$$

Here $\mathbf{x}_{ij} = \mathbf{x}_i - \mathbf{x}_j$, $\rho_0$ is the density at rest and $c$ the speed of sound.
Pressure pushes each pair apart, and **viscosity** $\nu$ resists their closing or parting:

$$\mathbf{a}_i = \mathbf{g} - \sum_j m \left( \frac{p_i}{\rho_i^2} + \frac{p_j}{\rho_j^2}
- \frac{8 \nu}{\rho_0} \, \frac{\mathbf{v}_{ij} \cdot \mathbf{x}_{ij}}{|\mathbf{x}_{ij}|^2} \right) \nabla W_{ij}$$

Whatever one particle gains, the other loses, so momentum is conserved. Walls and the ball count towards the density
as water would, and push back in the same way. Nothing tells the ball to float: the pressure under it is simply higher
than the pressure above.

Sound must not cross more than one particle in a step. At its true speed that would take about a thousand steps a
frame, so this water is made softer, and squeezes by about 1%. With smaller particles the steps must still shorten, and
the *pace* falls below that of real time.

Comparing every pair of 20,000 particles would take 200 million tests a step. A **spatial hash** sorts them into cells,
and each looks only in the cells around its own. The cost then grows in step with their number.

## Things to try

- **Lift some water out**, and throw it. Hold the ball under, and let go.
- [Break a dam](?scene=dam). In 1952 Martin and Moyce filmed the same collapse, with a column a few centimetres wide.
  Scaled by its width $a$, their front and this one stay within 20% of each other until it meets the far wall.
- [Weigh still water](?scene=still&show=pressure). The pressure settles at $\rho_0 g$ times the depth, though no
  particle knows how deep it is.
- [Meet the neighbours](?scene=still&tool=inspect&show=particles&particles=1500). Click a particle. It tries those in
  the shaded cells, and feels only those in the circle. Add particles, and it tries no more of them.
- [Rock the tank by 2°](?scene=still&rocking=2) every 3.3 seconds, the time that a wave takes to go there and back, and
  the slosh builds up. [A little faster](?scene=still&rocking=2&rocking_period=2), and it does not.
- [Sink the ball](?scene=still&ball=true&ball_density=2000), [pour syrup](?scene=tap&viscosity=0.1), or
  [make waves on the Moon](?gravity=1.62).
- [Break the dam with 20,000 particles](?scene=dam&particles=20000), in slow motion.

The method is Monaghan's, from "Simulating free surface flows with SPH" (1994), with Wendland's kernel.
"""

AIR = theme.pair("#fad9b5", "#0a111d")
DEEP, FAST, FOAM = theme.pair("#0a4f96", "#1459b0"), theme.pair("#0b72b8", "#1683d2"), theme.pair("#27aee0", "#4cc8f2")
RIM = theme.pair("#5fe0dc", "#6eeaf0")
GLASS, SUN = theme.pair("#274059", "#4a6385"), theme.pair("#fdecd0", "#131f35")
INSPECTING: When = {"tool": ["inspect"]}


def build_stage() -> BokehPlot:
    plot = Plot(x=(-2.11, 2.11), y=(-1.235, 1.235), axes=False, equal=True, view="view")
    plot.background_fill_color = plot.border_fill_color = AIR
    plot.circle([0.45], [0.15], radius=0.72, fill_color=SUN, line_color=None)
    by_speed = linear_cmap("shade", theme.ramp(DEEP, FAST, FOAM), 0, 1)
    liquid(plot, layer("water"), by_speed, edge=RIM, foam="foam")
    liquid(plot, layer("pressure"), linear_cmap("shade", theme.ramp(*theme.HEAT), 0, 1))
    discs(plot, layer("particles"), by_speed)
    marble(plot, layer("ball"), "#f4683c", "#b02418")
    plot.patch("x", "y", source=layer("tap"), color=theme.MUTED, line_width=3, line_join="round")
    plot.patch("x", "y", source=layer("surround"), fill_color=theme.SURFACE, line_color=None)
    plot.patch("x", "y", source=layer("tank"), fill_color=None, line_color=GLASS, line_width=4, line_join="round")
    plot.line("x", "y", source=layer("asked"), color=theme.FAINT, line_dash=[4, 5])
    plot.circle("x", "y", "radius", source=layer("hand"), fill_color=None, line_color=theme.FAINT, line_width=1.5)
    permanent_count = len(plot.renderers)
    add_magnifier(plot)
    only(INSPECTING, *plot.renderers[permanent_count:])
    return plot


def add_magnifier(plot: BokehPlot) -> None:
    by_role = map_label_colours([theme.FAINT, theme.BLUE, theme.ORANGE, theme.RED], "role")
    outline: dict[str, Any] = {"line_color": theme.ORANGE, "line_width": 2}
    plot.patch("x", "y", source=layer("spot"), fill_color=None, **outline)
    plot.patch("x", "y", source=layer("loupe"), fill_color=theme.PAPER, line_color=None)
    plot.patch("x", "y", source=layer("searched"), fill_color=theme.BLUE, fill_alpha=0.2, line_color=None)
    plot.line("x", "y", source=layer("cells"), color=theme.FAINT, line_alpha=0.6)
    plot.line("x", "y", source=layer("loupe"), **outline)
    plot.circle("x", "y", "radius", source=layer("reach"), fill_color=None, line_color=theme.RED, line_width=1.5)
    plot.line("x", "y", source=layer("bonds"), color=theme.ORANGE, line_alpha=0.7)
    plot.circle("x", "y", "radius", source=layer("enlarged"), fill_color=by_role, line_color=None)


def build_charts() -> list[BokehPlot]:
    depths = layer("depths")
    pressure = Plot(title="Pressure at each depth", x_label="Depth below rest level (m)", y_label="Pressure (kPa)")
    hydrostatic = pressure.line(
        "depth_m", "hydrostatic_kpa", source=depths, color=theme.MUTED, legend_label="Still water"
    )
    pressure.scatter("depth_m", "measured_kpa", source=depths, color=theme.BLUE, size=7, legend_label="Particles")
    # The axes follow the theory, which holds steady while the water sloshes.
    pressure.x_range.update(start=0, range_padding=0.1)
    pressure.y_range.update(start=0, range_padding=1, renderers=[hydrostatic])
    front = Plot(
        x=(0, 4), y=(0, 6), title="The front", x_label="Time × √(2g/a)", y_label="Distance / a", when={"scene": ["dam"]}
    )
    front.line("time", "front", source=layer("front"), color=theme.BLUE, line_width=2, legend_label="Particles")
    front.scatter("time", "front", source=layer("experiment"), color=theme.RED, size=7, legend_label="Martin and Moyce")
    for chart in (front, pressure):
        chart.legend.update(location="top_left", orientation="horizontal")
    return [front, pressure]


def figure() -> Figure:
    by_speed: When = {"show": ["water", "particles"]}
    by_pressure: When = {"show": ["pressure"]}
    return Figure(
        Water,
        title="Water",
        summary="Splash, pour and tilt a tank of water, made of thousands of particles that push on their neighbours.",
        subjects=["Fluids", "Neighbour search"],
        hint="Scoop up water and throw it. Drag the ball, or tilt the tank by its rim.",
        hints={
            "Press and hold in the air to pour. Drag to move the stream about.": {"tool": ["pour"]},
            "Drag round the middle of the tank to turn it, as you would a wheel.": {"tool": ["tilt"]},
            "Click anywhere in the water to follow one particle and its neighbours.": INSPECTING,
        },
        description="A tank seen from the side. A great blue wave rears up, curls over a red ball, and breaks "
        "into white foam.",
        stage=build_stage(),
        aspect=1.7,
        keep_aspect=True,
        charts=build_charts(),
        controls=["scene", "tool", "show", "tilt", "particles"],
        when={"ball_density": {"ball": [True]}},
        key=[
            Readout("zero", "Still", "m/s", when=by_speed, colour=DEEP),
            Readout("fast_m_s", "Fast", "m/s", digits=1, when=by_speed, colour=FOAM),
            Readout("zero", "Low", "kPa", when=by_pressure, colour=theme.HEAT[0]),
            Readout("high_kpa", "High", "kPa", digits=2, when=by_pressure, colour=theme.HEAT[-1]),
            Readout("tried", "Tried", when=INSPECTING, colour=theme.BLUE),
            Readout("neighbours", "Neighbours", when=INSPECTING, colour=theme.ORANGE),
        ],
        readouts=[
            Readout("time_s", "Time", "s"),
            Readout("particles", "Particles"),
            Readout("squeeze_percent", "Squeezed by", "%", digits=2),
            Readout("pace", "Pace", "×", digits=2),
        ],
        text=TEXT,
        source=[solver, sph, model],
        poster=Poster(steps=21),
    )
