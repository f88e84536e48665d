"""Distributions: a histogram of draws under their density, and one of their means under a normal curve."""

from typing import Any

from bokeh.core.properties import field
from bokeh.plotting import figure as BokehPlot
from bokeh.transform import linear_cmap

from sims.distributions import inverse_transform, univariate
from sims.figures.distributions import Distributions, model, sampling
from sims.figures.distributions.settings import NAMED_DISTRIBUTIONS

from .. import Button, Download, Figure, Plot, Poster, Readout, layer, plots, theme
from ..plots import create_text_style

TEXT = r"""
## How it works

A distribution says how likely each value is. If the values are whole numbers, each has a **probability**. If they fill
a range, the curve is a **density**, and the chance of landing between two values is the area between them. Each blue
bead is a draw, until the beads have filled that area. After that, each stands for more. Point at a column to compare
its chance with its share so far.

- [Bernoulli](?distribution=bernoulli): one trial, which gives 1 with probability $p$, and otherwise 0.
- [Categorical](?distribution=categorical): a loaded die, with a probability for each face.
- [Binomial](?distribution=binomial): $k$ successes in $m$ trials, with probability $\binom{m}{k} p^k (1-p)^{m-k}$.
- [Poisson](?distribution=poisson): $k$ events when $\lambda$ are expected, with probability
  $\lambda^k e^{-\lambda} / k!$.
- [Uniform](?distribution=uniform): anywhere from $a$ to $b$, with density $1/(b-a)$.
- [Exponential](?distribution=exponential): the wait for an event, with density $\lambda e^{-\lambda x}$.
- [Normal](?distribution=normal): a sum of many small effects, with mean $\mu$ and standard deviation $\sigma$. Its
  density goes as $e^{-z^2/2}$, where $z = (x-\mu)/\sigma$.

Every $n$ draws make a **sample**, and its mean $\bar{X}$ falls through the funnel as an orange bead. The means have the
same centre $\mu$ as the draws, on the dashed line, but their spread is only $\sigma/{\surd}n$, the **standard error**.
The funnel shows how much the lower scale is magnified to make up for that.

The **central limit theorem** says that their shape is forgotten too. For independent draws from any distribution with
a finite variance above zero, as $n$ grows,

$$\frac{\bar{X} - \mu}{\sigma / {\surd}n} \to \mathcal{N}(0, 1)$$

The lower curve is that bell. It is worked out from $\mu$, $\sigma$ and $n$, and is not fitted to the beads.
Lopsidedness is the last thing to go: the *skewness* of the means is that of the draws, $\gamma$, over ${\surd}n$.

Each draw is made by **inversion**: pick $u$ evenly between 0 and 1, and find where the cumulative probability $F$
reaches it, $x = F^{-1}(u)$. When you change a parameter the same values of $u$ are used again, so
the piles bend with the curve.

## Things to try

- **Draw the least bell-like curve you can.** Then slide $n$ up from 1.
- [Follow one sample](?speed=0.7&n=5): five draws land, slide together, and drop as one mean.
- [A valley](?shape=valley&n=2&speed=300) has almost no draws in the middle, yet that is where the mean of two is most
  often found. By [twelve](?shape=valley&n=12&speed=300) it is a bell.
- The mean of [two uniform draws](?distribution=uniform&n=2&speed=300) makes a triangle.
- Put both piles [on one scale](?distribution=normal&n=4&magnify=false&speed=300). Four draws halve the spread, and it
  takes [sixteen](?distribution=normal&n=16&magnify=false&speed=300) to halve it again.
- Thirty is not always enough. With [a rare jackpot](?shape=jackpot&n=30&speed=300) or
  [a rare success](?distribution=bernoulli&p=0.02&n=30&speed=300), the means are lumpy and lopsided.
- [Twenty trials with a small chance](?distribution=binomial&trials=20&p=0.05) have nearly the probabilities of
  [a Poisson count](?distribution=poisson&events=1) with the same mean.
"""

#: The distributions for which each control is shown.
DISTRIBUTIONS_BY_CONTROL = {
    **{name: ["drawn"] for name in ("shape", "undo", "clear")},
    **{name: ["uniform"] for name in ("low", "high")},
    **{name: ["normal"] for name in ("mu", "sigma")},
    "p": ["bernoulli", "binomial"],
    "trials": ["binomial"],
    "weights": ["categorical"],
    "events": ["poisson"],
    "rate": ["exponential"],
}
DRAW_COLOUR, MEAN_COLOUR = theme.BLUE, theme.ORANGE


def build_stage() -> BokehPlot:
    plot, tier = (
        Plot(x=(-1, 1), y=(-1, 1), axes=False, equal=True),
        linear_cmap("tier", [DRAW_COLOUR, MEAN_COLOUR], 0, 1),
    )
    plot.patch("x", "y", source=layer("funnel"), fill_color=MEAN_COLOUR, fill_alpha=0.08, line_color=None)
    rule_colour = linear_cmap("strong", [theme.RULE, theme.MUTED], 0, 1)
    plot.segment("x0", "y0", "x1", "y1", source=layer("rules"), line_color=rule_colour)
    plot.vbar("x", "width", "top", "bottom", source=layer("bars"), fill_color=tier, fill_alpha=0.2, line_color=None)
    plots.discs(plot, layer("beads"), tier)
    plot.line("x", "y", source=layer("mean"), color=theme.INK, alpha=0.55, line_dash=[4, 4])
    for name in ("law", "bell"):
        plot.line("x", "y", source=layer(name), color=theme.INK, line_width=2, line_join="round")
    plot.scatter("x", "y", source=layer("gathering"), size=9, fill_color=MEAN_COLOUR, line_color=theme.PAPER)
    plot.scatter("x", "y", source=layer("handles"), size=15, fill_color=theme.PAPER, line_color=theme.INK, line_width=2)
    plot.text("x", "y", source=layer("numbers"), anchor=field("anchor"), **create_text_style(11, theme.MUTED))
    captions, probe = layer("captions"), layer("probe")
    caption_style: dict[str, Any] = {"source": captions, "anchor": "top_left", "padding": (4, 1), "x_offset": -4}
    caption_style |= {"background_fill_color": theme.SURFACE, "background_fill_alpha": 0.85, "border_radius": 4}
    plot.text("x", "y", "title", text_font_style="bold", **caption_style, **create_text_style(13, theme.INK))
    plot.text("x", "y", "note", y_offset=16, **caption_style, **create_text_style(11, theme.MUTED))
    plot.vbar("x", "width", "top", "bottom", source=probe, fill_color=theme.INK, fill_alpha=0.1, line_color=None)
    tooltip_style: dict[str, Any] = {
        "padding": 6,
        "background_fill_color": theme.PAPER,
        "border_line_color": theme.RULE,
    }
    plot.text(
        "beside",
        "top",
        source=probe,
        anchor=field("anchor"),
        border_radius=5,
        **tooltip_style,
        **create_text_style(12, theme.INK),
    )
    return plot


def build_charts() -> list[BokehPlot]:
    cumulative = Plot(title="Cumulative probability, and share of draws", x_label="x", y=(-0.04, 1.04))
    cumulative.line("x", "y", source=layer("cdf"), color=theme.INK, line_width=1.4)
    cumulative.scatter("x", "y", source=layer("seen_cdf"), color=DRAW_COLOUR, size=4.5)

    running = Plot(title="Mean so far, and μ ± 2 standard errors", x_label="Draws", x_axis_type="log")
    running.varea("draws", "low", "high", source=layer("margin"), color=DRAW_COLOUR, alpha=0.15)
    running.line("draws", "mean", source=layer("running"), color=DRAW_COLOUR, line_width=1.8)

    normal = Plot(title="Quantiles of the means: straight if normal", x_label="Normal quantile", x=(-3.3, 3.3))
    normal.line([-3.3, 3.3], [-3.3, 3.3], color=theme.INK, line_width=1.2)
    normal.scatter("normal", "found", source=layer("quantiles"), color=MEAN_COLOUR, size=5)

    spread = Plot(title="Spread of the means, and σ/√n", x_label="Draws in a sample, n", x=(-1, 103))
    spread.y_range.start = 0
    spread.line("n", "spread", source=layer("errors"), color=theme.INK, line_width=1.4)
    spread.scatter("n", "spread", source=layer("spread"), fill_color=MEAN_COLOUR, line_color=theme.PAPER, size=11)
    return [cumulative, running, normal, spread]


def figure() -> Figure:
    return Figure(
        Distributions,
        title="Distributions",
        summary="Draw any curve, watch samples pile up under it, and see their means settle into a bell.",
        subjects=["Central limit theorem", "Random sampling"],
        hint="Reshape the upper curve, then slide n.",
        hints={
            "Drag a round handle, then slide n.": {"distribution": list(NAMED_DISTRIBUTIONS)},
        },
        drawing={"distribution": ["drawn"]},
        description="Blue beads rain down and pile up under a curve. Below it, orange beads, each the mean of several "
        "blue ones, fall through a funnel and pile up in the shape of a bell.",
        stage=build_stage(),
        aspect=1.45,
        charts=build_charts(),
        controls=[
            *("distribution", "shape", "trials", "p", "weights", "events", "low", "high", "rate", "mu", "sigma"),
            *("n", "speed", Button("add_samples", "Add 1,000", key="a")),
            *(Button("undo", key="ctrl+z"), Button("clear", key="delete backspace")),
        ],
        more=[Download("download", "Download the means", file="means.csv")],
        when={name: {"distribution": distributions} for name, distributions in DISTRIBUTIONS_BY_CONTROL.items()},
        readouts=[
            Readout("mean", "Mean, μ"),
            Readout("error", "Spread, σ/√n"),
            Readout("skewness", "Skew, γ/√n", digits=2),
            Readout("mean_found", "Mean", colour=MEAN_COLOUR),
            Readout("error_found", "Spread", colour=MEAN_COLOUR),
            Readout("skewness_found", "Skew", digits=2, colour=MEAN_COLOUR),
        ],
        text=TEXT,
        source=[univariate, inverse_transform, sampling, model],
        poster=Poster(steps=800, preview=range(800)),
    )
