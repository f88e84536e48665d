"""Hair: chains of masses and springs to comb, blow and blow up."""

from bokeh.models import Span
from bokeh.plotting import figure as BokehPlot
from bokeh.transform import linear_cmap

from sims.figures.hair import Hair, model, springs, stability

from .. import Figure, Plot, Poster, Readout, layer, plots, theme

TEXT = r"""
## How it works

Each strand is a chain of masses $m$. A *structural* spring joins each mass to the next, and keeps the strand's length.
A *bending* spring skips one mass, so folding the strand squeezes it. A spring of rest length $\ell$ that now spans a
distance $d$ pulls its ends together, and a damper along it resists any change of length:

$$F = k\,(d - \ell) + c\,\dot d$$

Add gravity and the drag of the air, divide by $m$, and each mass has an acceleration $\mathbf{a}$. What remains is to
take a time step $h$. **Explicit Euler** moves the mass with the velocity that it had:

$$\mathbf{v}' = \mathbf{v} + h\,\mathbf{a}, \qquad \mathbf{x}' = \mathbf{x} + h\,\mathbf{v}$$

**Semi-implicit Euler** moves it with the velocity that it has just been given:

$$\mathbf{v}' = \mathbf{v} + h\,\mathbf{a}, \qquad \mathbf{x}' = \mathbf{x} + h\,\mathbf{v}'$$

They cost the same, and behave quite differently. Take a vibration of angular frequency $\omega$, with damping $\gamma$.
Each explicit step multiplies its amplitude by $\sqrt{1 - \gamma h + \omega^2 h^2}$, so the method makes energy, and
only damping can hide that. The two methods are stable while

$$h < \frac{\gamma}{\omega^2} \quad \text{(explicit)}, \qquad
h < \frac{4}{\gamma + \sqrt{\gamma^2 + 4\omega^2}} \quad \text{(semi-implicit)}$$

The fastest vibration decides. In it, neighbouring masses move against each other, and $\omega$ is about $2\sqrt{k/m}$.
It is far too quick to see, yet it sets the step for everything else. The figure works it out from your settings, and
slows an unstable run so that you can watch the error grow.

## Things to try

- [Switch to explicit Euler](?integrator=explicit). The hair frizzes, then flies apart. Switch back to start again.
- [Watch one strand go](?scene=strand&integrator=explicit). Neighbouring springs turn red and blue, as one is stretched
  and the next is squeezed. That is the fastest vibration.
- [Step just inside the limit](?time_step=1.3), and all is calm. [Just outside](?time_step=1.4), semi-implicit
  Euler thrashes, and [a little further](?time_step=1.7) it blows up too.
- [Rescue explicit Euler](?integrator=explicit&time_step=0.2) with a shorter step.
  [Near its limit](?integrator=explicit&time_step=0.28) the hair holds together but shivers, because a damper along a
  spring cannot calm a sideways swing.
- [Time one spring](?scene=spring) against $T = 2\pi\sqrt{m/k}$. Then [go explicit](?scene=spring&integrator=explicit),
  and each bounce is larger than the last.
- [Crop the hair and stiffen it](?length=0.14&masses=6&wind=0&bending=600&body=0.3), and it stands out from the head.
  [Take out the bending springs](?length=0.14&masses=6&wind=0&bending=0), and it lies flat.

The springs follow Provot, *Deformation Constraints in a Mass-Spring Model to Describe Rigid Cloth Behavior* (1995).
For hair in three dimensions, see Selle, Lentine and Fedkiw, *A Mass Spring Model for Hair Simulation* (2008).
"""

HAIR_PALETTE = theme.ramp("#3d140b", "#7c2a10", "#b8501a", "#e08a35", "#f6c677", size=32)
BUST_COLOUR = theme.pair("#24425f", "#46688a")
FEATURE_COLOUR = theme.pair("#8fabc6", "#b5cbe0")
STRAIN_PALETTE = theme.ramp(theme.BLUE, theme.MUTED, theme.RED, size=33)


def build_stage() -> BokehPlot:
    plot = Plot(x=(-0.22, 0.5), y=(-0.4, 0.19), axes=False, equal=True, view="view")
    plot.patch("x", "y", source=layer("bust"), color=BUST_COLOUR, line_color=None)
    plot.line("x", "y", source=layer("features"), color=FEATURE_COLOUR, line_width=1.5, line_cap="round")
    plot.patch("x", "y", source=layer("scalp"), color=HAIR_PALETTE[4], line_color=None)
    plots.strands(plot, layer("hair"), linear_cmap("exposure", HAIR_PALETTE, 0, 1))

    plot.line("x", "y", source=layer("bends"), color=theme.GREEN, line_width=1.5, alpha=0.7)
    strain = linear_cmap("strain", STRAIN_PALETTE, -0.15, 0.15)
    plot.multi_line("xs", "ys", source=layer("coils"), line_color=strain, line_width=2, line_join="round")
    plot.patch("x", "y", source=layer("block"), color=BUST_COLOUR, line_width=5, line_join="round")
    plot.circle("x", "y", "radius", source=layer("masses"), color=theme.ORANGE, line_color=theme.SURFACE)

    plot.line("x", "y", source=layer("jet"), color=theme.SKY, line_width=2, line_cap="round")
    for tool in ("comb", "dryer"):
        plot.patch("x", "y", source=layer(tool), color=theme.INK, line_color=theme.SURFACE, line_width=0.7)
    plot.scatter("x", "y", source=layer("held"), size=26, color=theme.INK, fill_alpha=0.12, line_width=1.5)
    return plot


def build_charts() -> list[BokehPlot]:
    growth = Plot(
        title="Growth of the fastest vibration",
        x=(0.02, 50),
        y=(0.1, 1.55),
        x_label="Time step (ms)",
        y_label="Factor per step",
        x_axis_type="log",
    )
    growth.xaxis.ticker = [0.1, 1, 10]
    growth.xaxis.major_label_overrides = {0.1: "0.1", 1: "1", 10: "10"}
    growth.add_layout(Span(location=1, dimension="width", line_color=theme.MUTED, line_dash="dashed"))
    curves = layer("growth")
    growth.line("step_ms", "explicit", source=curves, color=theme.RED, line_width=2, legend_label="Explicit")
    growth.line("step_ms", "semi_implicit", source=curves, color=theme.BLUE, line_width=2, legend_label="Semi-implicit")
    growth.scatter("step_ms", "growth", source=layer("chosen"), size=9, color=theme.INK, line_color=theme.SURFACE)
    growth.legend.location = "bottom_left"
    growth.legend.orientation = "horizontal"
    stretch = Plot(title="Most stretched spring", x_label="Time (s)", y_label="Stretch (mm)")
    stretch.line("time_s", "stretch_mm", source=layer("history"), color=theme.BLUE, line_width=2)
    return [growth, stretch]


def figure() -> Figure:
    spring = {"scene": ["spring"]}
    return Figure(
        Hair,
        title="Hair",
        summary="Comb and blow hundreds of chains of springs, then change the integrator and watch them fly apart.",
        subjects=["Springs", "Numerical stability"],
        hint="Comb the hair, or drag the face to shake it. Then switch to explicit Euler.",
        hints={
            "Press and hold beside the hair to run the dryer, and move it about.": {"tool": ["blow"]},
            "Pull the mass down and let go. Then switch to explicit Euler.": spring,
            "Pull the strand, or shake its block. Then switch to explicit Euler.": {"scene": ["strand"]},
            "Pull a lock of hair, or drag the face. Then switch to explicit Euler.": {"tool": ["pull"]},
        },
        description="A head in profile, whose long auburn hair streams in a gusty wind. Other scenes show one strand "
        "as a chain of masses and springs, and one mass bouncing on a spring.",
        stage=build_stage(),
        charts=build_charts(),
        controls=["scene", "tool", "integrator", "time_step", "wind"],
        when={"strands": {"scene": ["head"]}},
        readouts=[
            Readout("limit_ms", "Stability limit", unit="ms"),
            Readout("growth", "Growth", digits=4),
            Readout("springs", "Springs", when={"scene": ["head", "strand"]}),
            Readout("period_s", "Timed period", unit="s", when=spring),
            Readout("predicted_period_s", "Predicted", unit="s", when=spring),
        ],
        text=TEXT,
        source=[springs, stability, model],
        poster=Poster(steps=100),
    )
