"""Adversarial examples: attacks on a digit classifier, adversarial training, and overfitting by width."""

from typing import Any

from bokeh.layouts import row
from bokeh.models import NumeralTickFormatter
from bokeh.plotting import figure as BokehPlot

from sims.figures.adversarial import Adversarial, classifiers, digits, model, runs
from sims.figures.adversarial.layout import EXAMPLES_STAGE, NARROW, WIDE
from sims.network import attacks

from .. import Button, Figure, Hint, Plot, Poster, Readout, Stages, layer, theme
from ..plots import ROUND_LINE_STYLE, When, create_text_style, field, map_label_colours

TEXT = r"""
## How it works

Your strokes are centred, scaled and reduced to 16 × 16 pixels $x$, each from 0 to 1. Two networks of 64 hidden units
turn those into a probability for each digit, which the bars show. They differ only in how they were trained.

**Saliency.** Training follows the gradient of the loss $L = -\log p_y$ with respect to the weights, where $y$ is the
right answer. An attacker keeps the weights, and takes the gradient with respect to the *pixels*. That is the saliency
map, $\nabla_x L$. More ink on an orange pixel makes the network doubt its answer, and so does less ink on a blue one.

**FGSM**, the fast gradient sign method, moves every pixel by $\varepsilon$ in whichever direction raises the loss. Each
change is faint, but all 256 push the same way. Here its steps walk along that one line:

$$x' = x + \varepsilon \operatorname{sign} \nabla_x L(x, y)$$

**PGD**, projected gradient descent, takes smaller steps of size $\alpha$, and a fresh gradient for each. The projection
$\Pi$ clips every pixel to within $\varepsilon$ of where it began, and to between 0 and 1:

$$x_{t+1} = \Pi \left( x_t + \alpha \operatorname{sign} \nabla_x L(x_t, y) \right)$$

Each network is attacked through its own gradient, and its first reading of your digit stands for $y$. To force a chosen
answer, the attack lowers that answer's loss instead. The chart applies the same attack to 200 *held-out* digits, on
which neither network was trained, and counts those that it has not yet misread.

**Adversarial training** attacks each batch before learning from it, and so minimises the worst loss nearby:

$$\min_\theta \; \mathbb{E} \left[ \max_{\lVert \delta \rVert_\infty \le \varepsilon} L_\theta(x + \delta, y) \right]$$

It gains accuracy under attack. It costs accuracy on clean digits, and five more gradients for every batch. *Defend*
trains such a pair from scratch, in your browser.

**Width.** *Overfit* trains eight networks on the same few digits, some with wrong labels. A narrow one cannot fit them.
A wide one memorises even the wrong labels, and the gap between training and held-out accuracy opens.

## Things to try

- [Take a single gradient](?method=fgsm&epsilon=0.2). FGSM leaves more held-out digits standing than
  [PGD at the same strength](?method=pgd&epsilon=0.2).
- [Turn a 7 into a 2](?sample=7&target=2&epsilon=0.15). The first network gives in, and the second does not.
- [Attack harder than the defence expects](?epsilon=0.3). The second network was trained at 0.15, and now falls too.
- [Train the defence](?topic=training). Compare the two solid lines for its cost, and the dashed ones for its gain.
  [Too strong a defence](?topic=training&training_epsilon=0.25) loses on both counts.
- [Watch wide networks overfit](?topic=width). Their held-out accuracy peaks early, and falls as they memorise.
  [With every label right](?topic=width&label_noise=0) they too fit all their digits, but width does no harm.

The training and held-out digits are random distortions of 70 model-written styles, and not people's handwriting.
Your drawing goes in the link. The methods are from Goodfellow, Shlens and Szegedy (2015) and Madry and others (2018).
"""

NETWORK_COLOURS = (theme.PURPLE, theme.GREEN)
INK_PALETTE = theme.ramp(theme.PAPER, theme.INK)
SIGNED_PALETTE = theme.ramp(theme.BLUE, theme.PAPER, theme.ORANGE, size=65)
PEN_WIDTH_PX = 11
LINE_STYLE: dict[str, Any] = {"line_width": 2.2, **ROUND_LINE_STYLE}
CAPTION_STYLE: dict[str, Any] = {"y_offset": 4, "text_align": "center", "text_baseline": "top"}
ATTACK: When = {"topic": ["attack"]}
TRAINING: When = {"topic": ["training"]}
WIDTH: When = {"topic": ["width"]}
WITH_ATTACKS: When = {"topic": ["attack", "training"]}


def create_title_style(*colours: str) -> dict[str, Any]:
    return create_text_style(13, map_label_colours(colours, "colour"), text_font_style="bold", y_offset=-5)


def create_accuracy_plot(y_label: str = "Held-out accuracy", **options: Any) -> BokehPlot:
    plot = Plot(y=(0, 1.04), y_label=y_label, **options)
    plot.yaxis.formatter = NumeralTickFormatter(format="0%")
    return plot


def build_attack_stage() -> BokehPlot:
    plot = Plot(x=WIDE.stage[:2], y=WIDE.stage[2:4], axes=False, equal=True, view="view")
    plot.quad(source=layer("panels"), fill_color=theme.PAPER, line_color=theme.FAINT, border_radius=8)
    plot.quad(source=layer("bar_tracks"), fill_color=theme.PAPER, line_color=None)
    plot.text(source=layer("titles"), **create_title_style(*NETWORK_COLOURS, theme.INK))
    plot.text(source=layer("captions"), **create_text_style(11, theme.MUTED, **CAPTION_STYLE))
    plot.text(source=layer("button"), anchor="center", **create_text_style(13, theme.INK))
    plot.line(source=layer("strokes"), color=theme.INK, line_width=PEN_WIDTH_PX, **ROUND_LINE_STYLE)
    plot.scatter(source=layer("stroke_ends"), size=PEN_WIDTH_PX, fill_color=theme.INK, line_color=None)
    for name, palette in ("input", INK_PALETTE), ("attacked", INK_PALETTE), ("signed_images", SIGNED_PALETTE):
        field(plot, layer(name), palette, smooth=False)
    bar_colour = map_label_colours([theme.INK, theme.RED, theme.FAINT], "colour")
    plot.quad(source=layer("bars"), fill_color=bar_colour, line_color=None)
    plot.text(source=layer("verdicts"), text_align="right", **create_title_style(theme.INK, theme.RED))
    return plot


def build_training_plot() -> BokehPlot:
    plot = create_accuracy_plot(x=(0, runs.TrainingRun.step_count * runs.DIGITS_PER_STEP), x_label="Training digits")
    plot.xaxis.formatter, source = NumeralTickFormatter(format="0,0"), layer("training")
    for name, colour in zip(classifiers.NETWORK_NAMES, NETWORK_COLOURS, strict=True):
        plot.line("digits", f"{name}_clean", source=source, color=colour, **LINE_STYLE)
        plot.line("digits", f"{name}_robust", source=source, color=colour, line_width=2.2, line_dash=[6, 4])
    return plot


def build_examples_plot() -> BokehPlot:
    plot = Plot(x=EXAMPLES_STAGE[:2], y=EXAMPLES_STAGE[2:4], axes=False, equal=True, view="example_view")
    plot.text(source=layer("example_titles"), **create_title_style(*NETWORK_COLOURS))
    colour = map_label_colours([theme.INK, theme.RED], "colour")
    plot.text(source=layer("example_predictions"), **create_text_style(12, colour, **CAPTION_STYLE))
    field(plot, layer("example_images"), INK_PALETTE, smooth=False)
    field(plot, layer("example_saliency"), SIGNED_PALETTE, smooth=False)
    return plot


def build_width_plot() -> BokehPlot:
    plot = create_accuracy_plot("Accuracy", x=(1.7, 300), x_label="Hidden units", x_axis_type="log")
    plot.xaxis.ticker, plot.xaxis.formatter = list(runs.WIDTHS), NumeralTickFormatter(format="0")
    source, limit = layer("widths"), layer("label_limit")
    plot.varea("units", "held_out", "training", source=source, color=theme.ORANGE, alpha=0.16)
    plot.hspan(y="y", source=limit, line_color=theme.FAINT, line_dash=[3, 3])
    plot.text(source=limit, y_offset=-3, text_align="right", **create_text_style(11, theme.MUTED))
    for column, colour in ("training", theme.ORANGE), ("held_out", theme.BLUE):
        plot.line("units", column, source=source, color=colour, **LINE_STYLE)
        plot.scatter("units", column, source=source, color=colour, size=6)
    return plot


def build_epoch_plot() -> BokehPlot:
    plot = create_accuracy_plot(x=(0, runs.WidthRun.step_count), x_label="Epoch")
    source = layer("epochs")
    for width, colour in (2, theme.FAINT), (8, theme.GREEN), (32, theme.PURPLE), (256, theme.BLUE):
        plot.line("epoch", f"held_out_{width}", source=source, color=colour, legend_label=str(width), **LINE_STYLE)
    plot.legend.update(title="Hidden units", orientation="horizontal", location="top_right")
    return plot


def build_accuracy_chart() -> BokehPlot:
    plot = create_accuracy_plot(title="The same attack on 200 digits", x_label="Attack step", when=ATTACK)
    plot.xaxis.ticker.min_interval, source = 1, layer("accuracy")
    for name, colour in zip(classifiers.NETWORK_NAMES, NETWORK_COLOURS, strict=True):
        plot.line("step", name, source=source, color=colour, **LINE_STYLE)
    return plot


def figure() -> Figure:
    stages = {
        "attack": build_attack_stage(),
        "training": row(build_training_plot(), build_examples_plot()),
        "width": row(build_width_plot(), build_epoch_plot()),
    }
    return Figure(
        Adversarial,
        title="Adversarial examples",
        summary="Draw a digit, and watch a faint smudge make a neural network read it as another.",
        hint=Hint(
            "Draw a digit on the pad. The attack adds ink where the maps are orange, and takes it where they are blue.",
            touch="Draw a digit on the pad. The attack adds ink at orange pixels, and takes it from blue ones.",
        ),
        hints={
            "Solid lines are clean digits, and dashed ones attacked. Five attacked digits are shown, over their "
            "saliency maps.": TRAINING,
            "Eight networks learn the same digits. The shaded gap is overfitting: change the wrong labels.": WIDTH,
        },
        drawing=ATTACK,
        description="A handwritten digit on a pad. Beside it, for an ordinary network and an adversarially trained "
        "one: a saliency map, the attack's change to each pixel, the changed digit, and the ten probabilities. "
        "The other topics plot accuracy during training, and against the number of hidden units.",
        stage=Stages("topic", stages),
        aspect=WIDE.stage.width / WIDE.stage.height,
        narrow_aspect=NARROW.stage.width / NARROW.stage.height,
        charts=[build_accuracy_chart()],
        controls=[
            *("topic", "method", "epsilon", "target", "training_epsilon", "training_count", "label_noise"),
            Button("clear", key="delete"),
            Button("undo", key="ctrl+z"),
        ],
        when=dict.fromkeys(("method", "target", "sample", "iterations", "clear", "undo"), ATTACK)
        | {"epsilon": WITH_ATTACKS, "training_epsilon": TRAINING, "training_count": WIDTH, "label_noise": WIDTH},
        key=[
            Readout("standard_summary", "Ordinary", colour=NETWORK_COLOURS[0], lines=2, when=WITH_ATTACKS),
            Readout("adversarial_summary", "Adversarial", colour=NETWORK_COLOURS[1], lines=2, when=WITH_ATTACKS),
            Readout("training_summary", "Training", colour=theme.ORANGE, lines=2, when=WIDTH),
            Readout("held_out_summary", "Held out", colour=theme.BLUE, lines=2, when=WIDTH),
        ],
        subjects=["Adversarial examples", "Saliency maps", "Overfitting", "Neural networks"],
        text=TEXT,
        source=[attacks, classifiers, runs, digits, model],
        poster=Poster(steps=20, preview=range(0, 20)),
    )
