"""Cloth: a sheet to grab, throw, pin, tear and cut."""

from sims.figures.cloth import Cloth, constraints, gravity, model, sheet, solver
from sims.numerics import pbd

from .. import Exercise, Figure, Plot, Poster, Readout, layer, theme
from ..plots import When
from ..scene import Camera, ColourMap, Floor, Lines, Mesh, Points, Scene, Spheres, Weave

TEXT = r"""
## How it works

The sheet is a grid of particles. *Constraints* tie each one to its neighbours: four threads resist stretching
and shearing, two hinges resist bending, and a tether keeps it from straying further from a pin than the fabric between
them allows. Treated as springs, threads this stiff would fly apart at any affordable time step.
**Position-based dynamics** leaves out their forces and moves the particles directly. Each sixtieth of a second
is cut into substeps of length $h$, and each substep has three moves.

**Predict.** Every particle flies freely under gravity and wind, as if it had no neighbours:

$$\mathbf{v} \leftarrow \mathbf{v} + h\,\mathbf{a}, \qquad \mathbf{x} \leftarrow \mathbf{x} + h\,\mathbf{v}$$

**Project.** A thread of rest length $\ell$ now spans a distance $d$, and so is too long by $C = d - \ell$.
Its ends move towards each other, each in proportion to its inverse mass $w$. With $\mathbf{n}$ the unit vector from
$\mathbf{x}_2$ to $\mathbf{x}_1$:

$$\Delta\mathbf{x}_1 = -\frac{w_1\,C}{w_1 + w_2 + \alpha / h^2}\,\mathbf{n}$$

A pin is a particle with $w = 0$. The *compliance* $\alpha$ is the inverse of stiffness. Dividing it by $h^2$ makes it a
property of the fabric and not of the time step, which is what the extended method, XPBD, adds.

**Recover.** The velocity is whatever explains the move:

$$\mathbf{v} \leftarrow (\mathbf{x} - \mathbf{x}_\text{before}) / h$$

A thread breaks when its *strain*, $C / \ell$, passes the tear threshold. The chart follows the worst strain.

## Things to try

- [See where the load goes](?colour_by_strain=true&stretch_compliance=0.004&wind=0). The weight funnels into a few
  threads at each pin. Add a third pin and watch it take its share.
- [Starve the solver](?substeps=3&colour_by_strain=true). A correction travels only a few threads in each substep, so
  with three substeps the worst thread is eight times as stretched. Raise them and watch the chart fall.
- [Look at the particles](?resolution=14&show_mesh=true). A coarse sheet is the same fabric, with fewer ways to fold.
- [Fly a flag in a gale](?scene=flag&wind=13). Wind pushes only along the cloth's normal, and that is enough to make it
  flap. Cut it into streamers.
- [Drape silk](?scene=drape&bend_compliance=1e7), then [canvas](?scene=drape&bend_compliance=1e3), and count the
  folds. Drag the ball out from under it.
- [Make it as weak as tissue](?tear_threshold=0.1) and pull. A tear runs on, because each broken thread hands its
  load to the next.

The method is from Macklin, Müller and Chentanez, *XPBD: Position-Based Simulation of Compliant Constrained Dynamics*
(2016), and Macklin and others, *Small Steps in Physics Simulation* (2019).
"""

EXERCISES = [
    Exercise(
        "Make the ball a planet",
        r"""
        Gravity here is the same everywhere. Make it point to the centre of the ball instead, with strength $g$ at the
        surface, $R = 0.24$ m out, and falling as $1/r^2$ beyond. Does any of the cloth still reach the floor? Drag
        the ball, and see what follows it.
        """,
        target="return 0, -g, 0",
        solution="""
        offset = ball_m - pos_m
        distance = np.sqrt((offset * offset).sum(axis=0)).clip(min=0.24)
        return offset * (g * 0.24**2 / (distance * distance * distance))
        """,
        settings={"scene": "drape"},
    ),
    Exercise(
        "Find its resonance",
        r"""
        In a room that shakes, gravity seems to rock. Give it a $z$ component of $0.1 \, g \sin(2 \pi f t)$. At
        $f = 1$ Hz the sheet only trembles. A hanging chain of length $L$ swings at $f = 0.19 \sqrt{g / L}$, and this
        sheet is 1 m long. Shake it at that frequency.
        """,
        target="return 0, -g, 0",
        solution="""
        frequency_hz = 0.6
        return 0, -g, 0.1 * g * np.sin(2 * np.pi * frequency_hz * time_s)
        """,
        settings={"scene": "hanging", "wind": 0},
    ),
]

# The fabric has the same blue in the dark theme, whose paler blue would wash out the folds.
FABRIC_BLUE, FABRIC_WHITE = "#1465ad", "#fbf6ea"
TARTAN = Weave(
    [(FABRIC_BLUE, 12), (theme.ORANGE, 1), (FABRIC_BLUE, 12), (theme.SKY, 7), (FABRIC_WHITE, 3), (theme.SKY, 7)],
    repeats=4.6,
)
STRAIN_COLOUR_MAP = ColourMap(
    "strain",
    low=0.002,
    high=0.05,
    log=True,
    palette=theme.HEAT[2:],
    label="Strain",
    ends=("0.2%", "5%"),
    when={"colour_by_strain": [True]},
)
#: When the particles are few enough to be drawn one by one.
WHEN_COARSE_MESH: When = {"show_mesh": [True], "resolution": list(range(8, 33))}


def figure() -> Figure:
    stage = Scene(
        Floor(radius=1.6),
        Mesh(
            "cloth",
            faces="faces",
            texture=TARTAN,
            u="weave.u",
            v="weave.v",
            back=theme.ORANGE,
            colour_map=STRAIN_COLOUR_MAP,
            edges={"show_mesh": [True]},
        ),
        Spheres("cloth", radius=0.009, colour=FABRIC_WHITE, shadow=False, when=WHEN_COARSE_MESH),
        Spheres("ball", radius="radius", colour=theme.RED),
        Spheres("pins", radius=0.018, colour=theme.RED, shadow=False, on_top=True),
        Lines("pole", width=0.022, rod=True, colour=theme.FAINT),
        Lines("blade", width=3, colour=theme.RED, on_top=True),
        Points("held", size=22, opacity=0.6, colour=theme.ORANGE, on_top=True),
        camera=[
            Camera((1.5, 1.3, 2.3), (0, 0.38, 0), frame=(1.3, 1.12), when={"scene": ["drape"]}),
            Camera((0.7, 1.2, 2.6), (0, 0.72, 0), frame=(1.4, 1.75), when={"scene": ["flag"]}),
            Camera((0.9, 1.2, 2.6), (0, 0.68, 0), frame=(1.2, 1.66)),
        ],
    )
    chart = Plot(title="Worst strain", x_label="Time (s)", y_label="Strain (%)")
    chart.y_range.start = 0
    chart.line("time_s", "strain_percent", source=layer("history"), color=theme.BLUE, line_width=2)
    return Figure(
        Cloth,
        title="Cloth",
        summary="Thousands of particles, tied into a sheet that you can throw, pin, tear and cut.",
        subjects=["Cloth simulation", "Position-based dynamics"],
        hint="Throw the cloth, or pull until it tears. Drag beside it to look around.",
        hints={
            "Click the cloth to pin it, or a pin to pull it out.": {"tool": ["pin"]},
            "Drag across the cloth to cut it.": {"tool": ["cut"]},
        },
        drawing={"tool": ["cut"]},
        description="A square of blue tartan cloth in three dimensions. It hangs from two pins, flies from a pole or "
        "drapes over a ball, and folds and swings as it is pulled.",
        stage=stage,
        charts=[chart],
        controls=["scene", "tool", "wind", "colour_by_strain"],
        readouts=[
            Readout("worst_strain_percent", "Worst strain", unit="%", digits=2),
            Readout("particles", "Particles"),
            Readout("torn", "Torn edges"),
        ],
        text=TEXT,
        exercises=EXERCISES,
        source=[gravity, model, sheet, solver, pbd, constraints],
        poster=Poster(steps=150),
    )
