"""A quadcopter to lead, fly, shove, tune and break."""

from typing import Any

from bokeh.plotting import figure as BokehPlot

from sims.figures.drone import Drone, airframe, controller, flight, forces, model, rigid_body
from sims.figures.drone.airframe import FOOT_SPREAD, LEG_M, ROTOR_RADIUS_M, ROTORS, get_hub_m

from .. import Button, Figure, Hint, Plot, Poster, Readout, layer, theme
from ..plots import Span, When
from ..scene import (
    Arrows,
    Box,
    Camera,
    ColourMap,
    Ellipsoid,
    Floor,
    Follow,
    Hoop,
    Lines,
    Mark,
    Mountains,
    Part,
    Points,
    Rod,
    Scene,
    Solids,
    Stars,
)

TEXT = r"""
## How it works

A quadcopter can push in only one direction: along its own rotors' axis. To go anywhere it must first lean, and it
leans by driving some rotors harder than others. The arrows show each thrust.

**Rotors.** At a speed $\Omega$ a rotor gives a thrust $f = k\,\Omega^2$, and its drag twists the body the other way.
Two turn clockwise and two anticlockwise, so in a hover the twists cancel and each carries $mg/4$, here 2.94 N.

**The body** obeys the Newton–Euler equations, with its spin $\boldsymbol\omega$ measured in its own axes:

$$m\,\dot{\mathbf v} = \mathbf F, \qquad
I\,\dot{\boldsymbol\omega} = \boldsymbol\tau - \boldsymbol\omega \times I\boldsymbol\omega$$

The last term is the *gyroscopic* one. Semi-implicit Euler advances the velocities, and then the pose from the new
velocities, 960 times a second. The orientation is a unit quaternion, so its axes stay square.

**The controller** is a cascade. An error in position asks for a velocity, and an error in that asks for a push:

$$\mathbf v^* = k_p\,(\mathbf x^* - \mathbf x)$$

$$\mathbf a^* = k_v\,(\mathbf v^* - \mathbf v) + k_i \int (\mathbf v^* - \mathbf v)\,dt - \mathbf g$$

The direction of $\mathbf a^*$ is the lean that is wanted. An error in lean asks for a spin, and an error in spin for a
torque. Each loop must be quicker than the one that gives it orders. Last, a *mixer* turns the push and the three
torques into four thrusts between 0 and 8 N. When it cannot have everything it keeps the lean, and gives up yaw first.

## Things to try

With a keyboard, click the picture and fly with **W**, **A**, **S** and **D**. **R** and **F** rise and fall, and **Q**
and **E** turn.
In a turn, one diagonal pair of rotors speeds up as the other slows. The orange end is the nose. Click or tap to send
the target there, or drag its ring on the floor to move it nearer or further.

- [Watch a step response](?task=steps). It leans, leans back to brake, and settles in about a second.
  [Take away the damping](?task=steps&position_gain=3&velocity_gain=1.5&integral_gain=0) and it overshoots and rings.
- [Make the inner loop too slow](?task=steps&attitude_gain=3&position_gain=4). The lean always comes late, and the
  swinging never dies away.
- [Hover in a steady wind with no integral](?task=chase&wind=12&gusts=0&integral_gain=0). It sits downwind, since only
  an error can make it lean. Raise the integral gain and it creeps back.
- [Cut a rotor](?task=chase&cut=front_left). Three thrusts cannot set four things, so it gives up its heading, and
  flies on as a spinning top. [Without that fail-safe](?task=chase&cut=front_left&fail_safe=false) it falls.
- [Tell it where the target is going](?feed_forward=true). With the target's velocity and acceleration added to
  $\mathbf v^*$ and $\mathbf a^*$, it no longer needs to fall behind in order to move.
- [Tumble in empty space](?task=tumble). Spun about the axis with the middle moment of inertia, it flips over again and
  again, while its angular momentum stands still. [The other axes](?task=tumble&axis=yaw) are stable, and
  [without the gyroscopic term](?task=tumble&gyroscopic=false) there is no flip. The blue line is the path of one
  rotor, and a tether on the centre of mass keeps it in view.

The controller knows the true state, with no sensor noise, and a soft net keeps a runaway in the room. It is a
simpler relative of that in Mellinger and Kumar, *Minimum Snap Trajectory Generation and Control for Quadrotors* (2011).
Flying on by spinning is from Mueller and D'Andrea, *Stability and Control of a Quadrocopter Despite the Complete Loss
of One, Two, or Three Propellers* (2014).
"""

ROTOR_COLOURS = (theme.ORANGE, theme.RED, theme.GREEN, theme.BLUE)
CARBON, SHELL, GLASS = theme.pair("#444b59", "#7d8594"), "#fbfaf6", "#1b2433"
BY_ROTOR = ColourMap("number", 0, 3, palette=ROTOR_COLOURS)
MIST, SKY = theme.pair("#ffe3cf", "#7a4a6e"), theme.pair("#8fc4ea", "#0c1330")
ROCK, DECK = theme.pair("#4f7fc0", "#131b38"), theme.pair("#47648c", "#2c364b")
PAINT, MARKER_COLOUR = theme.pair("#dfe6f0", "#7886a3"), "#f0a6d8"
FLYING: When = {"task": ["tour", "chase", "steps"]}
TUMBLING: When = {"task": ["tumble"]}
KEYS = {"W": "forward", "S": "back", "A": "left", "D": "right", "R": "up", "F": "down"}
KEYS |= {"Q": "turn_left", "E": "turn_right"}


def build_airframe_parts() -> list[Part]:
    parts: list[Part] = [
        Ellipsoid((0.088, 0.054, 0.18), at=(0, 0.02, 0), colour=SHELL),
        Ellipsoid((0.064, 0.044, 0.11), at=(0, 0.032, -0.088), colour=theme.ORANGE),
        Ellipsoid((0.042, 0.026, 0.085), at=(0, 0.059, -0.01), colour=GLASS),
        Box((0.1, 0.05, 0.22), 0.014, at=(0, -0.026, 0.01), colour=CARBON),
        Ellipsoid((0.028, 0.028, 0.028), at=(0, -0.045, -0.135), colour=GLASS),
    ]
    for rotor, colour in enumerate(ROTOR_COLOURS):
        x, y, z = get_hub_m(rotor)
        parts += [
            Rod((x, y - 0.045, z), 0.032, 0.017, at=(0.15 * x, 0.012, 0.3 * z), colour=SHELL),
            Rod((x, y - 0.025, z), 0.024, 0.032, at=(x, y - 0.07, z), colour=SHELL),
            Rod((x, y - 0.004, z), 0.032, 0.022, at=(x, y - 0.025, z), colour=colour),
            Rod((FOOT_SPREAD * x, -LEG_M, FOOT_SPREAD * z), 0.011, 0.006, at=(0.55 * x, 0.005, 0.6 * z), colour=CARBON),
            Ellipsoid((0.013, 0.008, 0.013), at=(FOOT_SPREAD * x, 0.006 - LEG_M, FOOT_SPREAD * z), colour=CARBON),
            Hoop(ROTOR_RADIUS_M + 0.012, 0.008, at=(x, y, z), colour=colour),
            Hoop(ROTOR_RADIUS_M + 0.01, 0.01, at=(x, y - 0.014, z), colour=SHELL),
            Rod((x * 1.56, y - 0.014, z * 1.56), 0.012, 0.007, at=(x, y - 0.045, z), colour=SHELL),
        ]
    return parts


def build_craft_marks() -> list[Mark]:
    """The airframe, and for each rotor its blades, the disc that they blur into, and its thrust."""
    orientation: dict[str, Any] = {part: part for part in ("qw", "qx", "qy", "qz")}
    half_radius_m = ROTOR_RADIUS_M / 2
    blades = [Ellipsoid((half_radius_m, 0.003, 0.014), at=(side * half_radius_m, 0, 0)) for side in (-1, 1)]
    disc = Rod((0, 0.001, 0), ROTOR_RADIUS_M)
    return [
        Solids("body", parts=build_airframe_parts(), **orientation),
        Solids("rotors", parts=blades, colour=CARBON, shadow=False, **orientation),
        Solids("rotors", parts=[disc], colour_map=BY_ROTOR, opacity="blur", shadow=False, **orientation),
        Arrows("rotors", scale=0.11, width=0.021, colour_map=BY_ROTOR),
    ]


def build_stage() -> Scene:
    pad: list[Part] = [Hoop(0.6, 0.014), Box((0.3, 0.002, 0.07))]
    pad += [Box((0.07, 0.002, 0.56), at=(side * 0.185, 0, 0)) for side in (-1, 1)]
    return Scene(
        Mountains(sky=SKY, colour=ROCK, mist=MIST, when=FLYING),
        Stars(when=TUMBLING),
        Floor(radius=2.7, grid=0.45, colour=DECK, rim=PAINT, when=FLYING),
        Solids("pad", parts=pad, colour=PAINT, shadow=False, when=FLYING),
        *build_craft_marks(),
        Lines("ribbons", width="width", colour_map=BY_ROTOR),
        Lines("trail", width=2.2, opacity="freshness", colour=theme.SKY),
        Lines("wind", width=1.4, opacity="strength", colour=SHELL),
        Lines("plumb", width=1.6, opacity=0.8, colour=MARKER_COLOUR),
        Solids(
            "target",
            y=0.0,
            parts=[Hoop(0.13, 0.012), Ellipsoid((0.025, 0.004, 0.025))],
            colour=MARKER_COLOUR,
            shadow=False,
        ),
        Points("target", size=34, opacity=0.35, colour=theme.PURPLE, on_top=True),
        Points("target", size=20, colour=SHELL, on_top=True),
        Points("target", size=15, colour=theme.PURPLE, on_top=True),
        Lines("tether", width=2.5, colour=SHELL, on_top=True),
        Points("tether", size=9, colour=SHELL, on_top=True),
        Arrows("momentum", scale=3.9, width=0.012, colour=theme.PURPLE, when=TUMBLING),
        Arrows("spin", scale=0.06, width=0.012, colour=theme.YELLOW, when=TUMBLING),
        camera=[
            Camera((0.9, 2.0, 2.6), (0, 1.19, 0), frame=(1.2, 1.2), when=TUMBLING),
            Camera((0.42, 0.6, 1.55), (0, -0.05, 0), frame=(1.2, 1), zoom=(0.25, 3), follow=Follow("focus")),
        ],
        background=theme.SPACE,
    )


def build_chart(title: str, y_label: str, y: Span, when: When, lines: dict[str, tuple[str, str]]) -> BokehPlot:
    """A chart of some columns of the history, each with its colour and its name in the legend."""
    plot, history = Plot(title=title, x_label="Time (s)", y_label=y_label, y=y, when=when), layer("history")
    for column, (colour, name) in lines.items():
        legend = {"legend_label": name} if name else {}
        plot.line("time_s", column, source=history, color=colour, line_width=1.8, **legend)
    for legend in plot.legend:
        legend.update(orientation="horizontal", location="top_left")
    return plot


def figure() -> Figure:
    names = [rotor.replace("_", " ").capitalize() for rotor in ROTORS]
    thrusts = {rotor: (colour, "") for rotor, colour in zip(ROTORS, ROTOR_COLOURS, strict=True)}
    positions = {"target_x_m": (theme.PURPLE, "Target"), "x_m": (theme.SKY, "Quadcopter")}
    spins = {"pitch": (theme.RED, "Pitch"), "yaw": (theme.GREEN, "Yaw"), "roll": (theme.BLUE, "Roll")}
    momenta = {"lx": (theme.PURPLE, "x"), "ly": (theme.SKY, "y"), "lz": (theme.MUTED, "z")}
    flight_settings = ("wind", "cut", "position_gain", "velocity_gain", "integral_gain", "attitude_gain", "rate_gain")
    return Figure(
        Drone,
        title="Quadcopter",
        summary="Four rotors and a controller. Lead it, shove it, detune it, or cut a rotor and watch it cope.",
        subjects=["Feedback control", "Rigid bodies"],
        hint=Hint(
            "Drag the purple target, throw the craft, or click a rotor to cut it. WASD flies.",
            touch="Drag the purple target, throw the craft, or tap a rotor to cut it.",
        ),
        hints={
            "Pull on a rotor to change the spin, or choose another axis.": TUMBLING,
        },
        description="A quadcopter in three dimensions banks after a purple target, above a deck among mountains. "
        "An arrow on each of its four rotors grows and shrinks with that rotor's thrust.",
        keys={f"Key{key}": action for key, action in KEYS.items()},
        keys_help="W, A, S and D fly, R and F rise and fall, Q and E turn, and X shoves.",
        stage=build_stage(),
        charts=[
            build_chart("Thrust of each rotor", "Thrust (N)", (0, 8.2), FLYING, thrusts),
            build_chart("Position, left to right", "x (m)", (-2.1, 3), FLYING, positions),
            build_chart("Spin, in the body's axes", "Spin (rad/s)", (-10, 15), TUMBLING, spins),
            build_chart("Angular momentum, in the world's axes", "L (kg m²/s)", (-0.2, 0.3), TUMBLING, momenta),
        ],
        controls=[
            "task",
            "wind",
            "position_gain",
            "velocity_gain",
            "cut",
            "axis",
            "gyroscopic",
            Button("shove", key="x"),
        ],
        when=dict.fromkeys((*flight_settings, "heading", "gusts", "fail_safe"), FLYING)
        | {"feed_forward": {"task": ["tour"]}}
        | dict.fromkeys(("axis", "gyroscopic"), TUMBLING),
        swatches={"cut": ROTOR_COLOURS},
        key=[
            *(
                Readout(f"{rotor}_n", name, "N", when=FLYING, colour=colour)
                for rotor, name, colour in zip(ROTORS, names, ROTOR_COLOURS, strict=True)
            ),
            Readout("momentum", "Angular momentum", "kg m²/s", digits=4, when=TUMBLING, colour=theme.PURPLE),
            Readout("spin_rad_s", "Angular velocity", "rad/s", when=TUMBLING, colour=theme.YELLOW),
        ],
        readouts=[
            Readout("error_cm", "Off target", "cm", digits=2, when=FLYING),
            Readout("lean_deg", "Lean", "°", digits=2, when=FLYING),
            Readout("yaw_deg_s", "Yaw", "°/s", when=FLYING),
            Readout("energy_j", "Energy", "J", digits=4, when=TUMBLING),
        ],
        text=TEXT,
        source=[model, flight, rigid_body, controller, forces, airframe],
        poster=Poster(steps=312, preview=range(200, 380)),
    )
