"""Gravity: a sandbox of bodies to drag, launch and merge."""

from typing import Any

from bokeh.models import Label, LinearInterpolator
from bokeh.plotting import figure as BokehPlot
from bokeh.transform import linear_cmap, transform

from sims.figures.gravity import Gravity, force_law, model, presets, run
from sims.figures.gravity.bodies import MAX_BODIES
from sims.figures.gravity.settings import PRESETS

from .. import Button, Exercise, Figure, Plot, Poster, Readout, layer, theme
from ..plots import FONT, When, create_text_style, dust, glow
from ..theme import BLUE, FAINT, GREEN, INK, MUTED, ORANGE, PURPLE, RED, SKY

TEXT = r"""
## How it works

Every body pulls on every other, and nothing else is put in. In units that make Newton's constant $G = 1$, body $i$
accelerates at

$$\mathbf{a}_i = \sum_{j \ne i} m_j \, \frac{\mathbf{x}_j - \mathbf{x}_i}{|\mathbf{x}_j - \mathbf{x}_i|^3}$$

Two bodies move on an ellipse, which a formula describes. For three there is no such formula, and an *integrator* has to
follow them in small steps of time $h$. **Explicit Euler** moves each body along its old velocity, so it always
overshoots the curve and the orbit spirals outwards. **Semi-implicit Euler** updates the velocity first, and at the same
cost the spiral is gone. **Leapfrog** makes that step symmetric in time:

$$\mathbf{v} \leftarrow \mathbf{v} + \tfrac{h}{2}\,\mathbf{a}, \qquad \mathbf{x} \leftarrow \mathbf{x} + h\,\mathbf{v},
\qquad \mathbf{v} \leftarrow \mathbf{v} + \tfrac{h}{2}\,\mathbf{a}$$

Its energy error wobbles but does not grow. **Runge–Kutta 4** finds the forces four times a step and is far closer,
though it drifts. The **adaptive** method shortens its steps in a close pass, and keeps the error near the last digit
that the computer holds.

True gravity conserves energy and angular momentum, so any change in them is the integrator's doing. The chart shows
that change since your last edit, with what merges and rocket burns add or remove left out. Playing faster takes more
steps of the same length, so it never alters the run.

## Things to try

- **Upset the eight.** Three equal masses chase each other along one curve. Nudge one and the dance survives; drag it
  further and it ends in a collision or an escape.
- [Check Kepler's laws](?preset=one_planet). The sectors are swept in equal times, and their areas agree. Change the
  starting speed: the period $T$ and semi-major axis $a$ change, but $T^2/a^3$ stays at $4\pi^2/GM$. At
  $\sqrt{GM/r}$ the orbit is [a circle](?preset=one_planet&start_speed=1), and at $\sqrt{2}$ times that the planet
  [escapes](?preset=one_planet&start_speed=1.42).
- [Let Euler steer](?preset=one_planet&integrator=euler), then
  [leapfrog](?preset=one_planet&integrator=leapfrog). They cost the same. Compare their charts.
- [Ride with a planet](?preset=sun_planet_moon&reference=follow&anchor=2), and its moon's wavy path closes into a loop.
  Drag the moon towards the edge of the Hill sphere, and the Sun steals it.
- [Weigh two stars](?preset=binary). The one with twice the mass keeps half as far from the centre of mass. A
  planet circles both.
- [Visit the Trojans](?preset=lagrange). Seen from a frame that turns with the planet, they trace tadpoles around L4
  and L5. [From a fixed frame](?preset=lagrange&reference=fixed) they merely share its orbit.
- [Steal speed from a planet](?preset=slingshot). [As the planet sees it](?preset=slingshot&reference=follow&anchor=2),
  the probe leaves about as fast as it came: on the chart, the flyby is only a small bump. It has just been turned, to
  point the way that the planet is going.
- [Change orbit with two burns](?preset=hohmann). Both speed the craft up, and it ends up slower.
- [Drop three bodies from rest](?preset=pythagorean). After sixty units of time, two pair off and eject the third.
  [Runge–Kutta](?preset=pythagorean&integrator=rk4) does not survive the first close pass.
- [Stir 5,000 stars](?preset=cluster&bodies=5000), and throw a heavy body through them. Their own gravity draws out the
  arms. Their pull is softened at short range, and they never merge.

Click a body to set its mass and velocity, or drag the ring on its green arrow. Red arrows are forces, with the weak
ones enlarged. Delete removes a body, and Ctrl+Z undoes any change. Drag with Shift held to pan. Reset and the link go
back to the moment of your last change.
"""

EXERCISES = [
    Exercise(
        "Break the inverse square",
        r"""
        Make the force fall as $1/r^{2.2}$. The ellipse no longer closes, and the planet draws a rosette. Newton showed
        that under $1/r^n$ a nearly circular orbit comes closest once every $360° / \sqrt{3 - n}$. Which of Kepler's
        laws survives? What happens at $n = 3$?
        """,
        target="return 1 / distance**2",
        solution="return 1 / distance**2.2",
        settings={"preset": "one_planet", "start_speed": 1.15, "playback": 2},
    ),
    Exercise(
        "Replace gravity with a spring",
        r"""
        Only one other law closes every bound orbit, as Bertrand proved in 1873: a force in proportion to the distance.
        Try it. Where in the ellipse is the star now? Launch more planets, near and far, and compare their years. Can
        any of them escape?
        """,
        target="return 1 / distance**2",
        solution="""
        # Every orbit is an ellipse about the centre of mass, and all take 2π / √(total mass).
        return distance
        """,
        settings={"preset": "one_planet", "start_speed": 1.6, "playback": 2},
    ),
]

#: Indexed by tag, cyclically: a star, a planet, a moon or craft, and so on.
COLOURS = (ORANGE, BLUE, PURPLE, GREEN, RED, SKY)
WHEN_SELECTED: When = {"selected": list(range(1, MAX_BODIES + 1))}


def when_preset(*names: str) -> When:
    return {"preset": list(names)}


def build_stage() -> BokehPlot:
    plot = Plot(x=(-1.3, 1.3), y=(-0.62, 0.62), axes=False, equal=True, navigable=True, night=True, view="view")
    by_tag = linear_cmap("tag", [COLOURS[tag % len(COLOURS)] for tag in range(MAX_BODIES)], 0.5, MAX_BODIES + 0.5)
    by_rank = linear_cmap("rank", theme.ramp(ORANGE, RED, PURPLE, BLUE, SKY, size=32), 0, 1)
    trails, labels = layer("trails"), layer("labels")

    def interpolate_fade(low: float, high: float) -> Any:
        return transform("fade", LinearInterpolator(x=[0, 1], y=[low, high]))

    plot.patches("xs", "ys", source=layer("sectors"), fill_color=BLUE, fill_alpha=0.2, line_color=None)
    plot.line("x", "y", source=layer("guides"), color=FAINT, line_dash=[3, 5])
    plot.multi_line(
        "xs",
        "ys",
        source=trails,
        line_color=by_tag,
        line_alpha=interpolate_fade(0, 0.14),
        line_width=interpolate_fade(3, 10),
    )
    plot.multi_line("xs", "ys", source=trails, line_color=by_tag, line_alpha="fade", line_width=interpolate_fade(1, 3))
    dust(plot, layer("stars"), by_rank)
    plot.line("x", "y", source=layer("prediction"), color=INK, line_width=1.6, line_dash=[2, 5], line_cap="round")
    plot.line("x", "y", source=layer("forces"), color=RED, line_width=2, line_cap="round")
    plot.line("x", "y", source=layer("velocities"), color=GREEN, line_width=2, line_cap="round")
    glow(plot, layer("bodies"), by_tag)
    plot.line("x", "y", source=layer("selection"), color=MUTED, line_width=1.2)
    plot.scatter("x", "y", source=layer("centre"), marker="circle_cross", size=11, color=INK, fill_color=None)
    plot.scatter("x", "y", source=labels, marker="x", size=7, color=INK)
    plot.text(
        "x", "y", "text", source=labels, y_offset=-9, text_color=INK, **create_text_style(12, text_align="center")
    )
    return plot


def build_charts() -> list[BokehPlot]:
    history = layer("history")
    errors = Plot(
        y=(1e-17, 1e6), title="What should be conserved", x_label="Time", y_label="Relative error", y_axis_type="log"
    )
    for column, colour, width, left_px in (("energy", RED, 2, 8), ("angular_momentum", BLUE, 1, 60)):
        errors.line("time", column, source=history, color=colour, line_width=width)
        name = column.replace("_", " ").capitalize()
        text_style = create_text_style(11, colour, text_font=FONT)
        errors.add_layout(Label(x=left_px, x_units="screen", y=1e3, text=name, **text_style))
    errors.yaxis.ticker = [1e-16, 1e-12, 1e-8, 1e-4, 1]
    except_cluster = when_preset(*(name for name in PRESETS.values() if name != "cluster"))
    speed = Plot(
        title="Speed of one body in this frame (select one)", x_label="Time", y_label="Speed", when=except_cluster
    )
    speed.y_range.start = 0
    speed.line("time", "speed", source=layer("history"), color=GREEN, line_width=2)
    return [errors, speed]


def figure() -> Figure:
    when_kepler, when_orbit = (
        when_preset("one_planet"),
        when_preset("one_planet", "sun_planet_moon", "binary", "slingshot", "hohmann"),
    )
    return Figure(
        Gravity,
        title="Gravity",
        summary="Launch planets, upset a three-body dance and stir a galaxy, under nothing but Newton’s law.",
        subjects=["Orbits", "Three-body problem", "Runge-Kutta methods", "Symplectic integrators"],
        hint="Drag a body, or click to edit it. Drag from empty space to launch one.",
        description="Glowing bodies move in a plane under their own gravity, each drawing a fading trail. At first, "
        "three equal stars chase one another around a figure of eight.",
        stage=build_stage(),
        charts=build_charts(),
        controls=[
            *("preset", "start_speed", "bodies", "integrator", "reference", "playback"),
            Button("undo", key="ctrl+z"),
            Button("delete", key="delete backspace"),
            Button("revert"),
            *("mass", "speed", "heading"),
        ],
        when={
            "start_speed": when_kepler,
            "bodies": when_preset("cluster"),
            "mass": WHEN_SELECTED,
            "speed": WHEN_SELECTED,
            "heading": WHEN_SELECTED,
        },
        readouts=[
            Readout("time", "Time"),
            Readout("energy_error", "Energy error", digits=2),
            Readout("force_evaluations", "Force sums"),
            Readout("orbit_speed", "Speed", when=when_orbit),
            Readout("circular_speed", "Circular", when=when_orbit),
            Readout("escape_speed", "Escape", when=when_orbit),
            Readout("axis", "Half-axis a", when=when_orbit),
            Readout("eccentricity", "Eccentricity", when=when_orbit),
            Readout("period", "Period T", when=when_orbit),
            Readout("area", "Last sector", when=when_kepler),
            Readout("area_before", "Sector before", when=when_kepler),
            Readout("third_law", "Timed T²/a³", when=when_kepler),
            Readout("hill_radius", "Hill radius", when=when_preset("sun_planet_moon")),
            Readout("speed_before", "Before flyby", when=when_preset("slingshot")),
            Readout("speed_after", "After flyby", when=when_preset("slingshot")),
            Readout("speed_bought", "Burns so far", when=when_preset("hohmann")),
            Readout("virial_ratio", "Virial 2K/|U|", when=when_preset("cluster")),
        ],
        text=TEXT,
        exercises=EXERCISES,
        source=[force_law, run, presets, model],
        poster=Poster(steps=60, preview=range(288)),
    )
