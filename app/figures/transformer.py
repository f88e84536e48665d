"""The dashboard of the transformer figure: a GPT that trains in the page, and its attention."""

import math
from typing import Any

from bokeh.core.properties import value
from bokeh.plotting import figure as BokehPlot

from sims.figures.transformer import TransformerLab, model, pig_latin, training_run
from sims.normalize import language_model
from sims.transformer import attention, linear, network, rowwise, sampling, training

from .. import Button, Figure, Hint, Plot, Poster, Readout, Upload, layer, plots, theme
from ..plots import create_text_style, map_label_colours

TEXT = r"""
## How it works

In Pig Latin, a word's leading consonants move to its end and take *ay*: *string* becomes *ingstray*. A word that starts
with a vowel takes *way*. Nobody tells the model this. It starts from random weights when the page opens, and sees ten
examples such as `pig→igpay.` at each update. Its only job is to predict the next letter. It is tested on 400 words that
it is never trained on, and a word counts only if every letter is right.

**Attention.** Each letter becomes a vector of 32 numbers: one learnt vector for the letter, plus one for its position.
From that, a *head* makes a query $q$, a key $k$ and a value $v$, of $d = 8$ numbers each. Letter $i$ compares its query
with each key, and takes a weighted mean of the values:

$$a_{ij} = \frac{\exp(q_i \cdot k_j / \sqrt{d})}{\sum_{m \le i} \exp(q_i \cdot k_m / \sqrt{d})}, \qquad
y_i = \sum_{j \le i} a_{ij}\, v_j$$

The grids show $a_{ij}$, with a row for each $i$, on a square-root scale. At first every row is spread evenly. Then
a diagonal appears: a head has learnt to look at the letter that it must copy next. A small perceptron follows the heads
of each layer, and works on each letter alone.

**The causal mask** is the limit $j \le i$, and the grey half of each grid. With it, one pass over an example trains
the prediction of every letter at once, and none can see its own answer.

**Sampling.** The last layer gives each possible letter a score $z_c$. One is drawn, with the temperature $T$, and is
fed back in to get the next:

$$p_c = \frac{\exp(z_c / T)}{\sum_b \exp(z_b / T)}$$

**Training** lowers the mean of $-\log p$ for the right letters, at $T = 1$, by backpropagation and AdamW. What you see
and what is tested is a moving average of the weights over about 50 updates, which is steadier. The translation's
positions always start from the same number, whatever the word's length, which makes the rule quicker to learn.

## Things to try

- Drag the timeline back, and watch the attention blur and your word fall apart.
- [Remove the causal mask](?task=pig-latin&causal=false). The loss plunges, since the model reads each answer from the
  next position. When it has to write a word itself, there is nothing there to read.
- [Give it one layer with one head](?task=pig-latin&layers=1&heads=1). It learns much less of the rule.
- [Raise the temperature to 4](?task=pig-latin&temperature=4). Even a trained model now stumbles.
- [Let it write text](?task=text). Spaces come first, then words, then phrases. Paste or open your own text: with only a
  page or two, the held-out loss soon rises as it learns them by heart.
- [Write at temperature 0](?task=text&temperature=0), and it soon repeats itself.

The design is that of Vaswani and others, *Attention Is All You Need* (2017), in the decoder-only form of GPT. The
words are the commonest of an English dictionary, and the built-in text comes from a small model-written grammar.
"""

#: For the roles in the view: a prompt, a sampled letter, a correct one and a wrong one.
ROLE_COLOURS = (theme.MUTED, theme.INK, theme.GREEN, theme.RED)
#: The first colour is the mask's.
ATTENTION_PALETTE = [theme.RULE, *theme.ramp(theme.PAPER, theme.BLUE)]
BOX = ("left", "right", "top", "bottom")
PIG_LATIN, TEXT_TASK = {"task": ["pig-latin"]}, {"task": ["text"]}


def draw_text(plot: BokehPlot, name: str, anchor: Any, size_px: float, colour: Any, **style: Any) -> None:
    plot.text("x", "y", source=layer(name), anchor=anchor, **create_text_style(size_px, colour, **style))


def draw_labels(plot: BokehPlot) -> None:
    """These layers seldom change, and come first so that the stage caches them in one bitmap."""
    colours = map_label_colours(ROLE_COLOURS)
    draw_text(plot, "titles", "bottom_left", 12, theme.INK, y_offset=-7, text_font_style="bold")
    draw_text(plot, "layer_names", "bottom_center", 10, theme.MUTED, angle=math.pi / 2, x_offset=-4)
    draw_text(plot, "alphabet", "top_center", 10, theme.MUTED, y_offset=3)
    draw_text(plot, "bar_ticks", "center_right", 10, theme.MUTED, x_offset=-5)
    plot.quad(*BOX, source=layer("panes"), fill_color=theme.PAPER, line_color=theme.RULE)
    plot.quad(*BOX, source=layer("selected_heads"), fill_color=None, line_color=theme.INK, line_width=3)
    plot.quad(*BOX, source=layer("tiles"), fill_color=theme.PAPER, line_color=colours, line_width=1.2, border_radius=5)
    draw_text(plot, "letters", "center", 20, map_label_colours([theme.INK, *ROLE_COLOURS[1:]]), text_font_style="bold")
    sample_style = create_text_style(19, colours) | {"text_font": value("ui-monospace, Menlo, Consolas, monospace")}
    plot.text("x", "y", source=layer("sample"), anchor="center", **sample_style)
    draw_text(plot, "corrections", "top_center", 11, theme.MUTED, y_offset=3)
    draw_text(plot, "keys", "bottom_center", 10, theme.INK, y_offset=-2)
    draw_text(plot, "queries", "center", 10, theme.INK, x_offset=-9)


def build_stage() -> BokehPlot:
    plot = Plot(x=(0, 1), y=(0, 1), axes=False, equal=True)
    draw_labels(plot)
    control_points = "x0", "y_control", "x1", "y_control"
    link_style: dict[str, Any] = {"line_color": theme.BLUE, "line_alpha": "alpha", "line_width": "width"}
    plot.bezier("x0", "y0", "x1", "y1", *control_points, source=layer("links"), **link_style)
    plot.quad(*BOX, source=layer("tints"), fill_color=theme.SKY, fill_alpha="alpha", line_color=None)
    plots.field(plot, layer("attention"), ATTENTION_PALETTE, smooth=False)
    plot.quad(*BOX, source=layer("bars"), fill_color=theme.ORANGE, line_color=None)
    draw_text(plot, "mask_label", "center", 11, theme.MUTED, text_align="center")
    plot.quad(*BOX, source=layer("cursor"), fill_color=None, line_color=theme.ORANGE, line_width=2, border_radius=4)
    return plot


def build_charts() -> list[BokehPlot]:
    accuracy = Plot(title="Unseen words wholly right (%)", x=(0, None), y=(0, 100), x_label="Updates", when=PIG_LATIN)
    accuracy.line("update", "accuracy_percent", source=layer("scores"), color=theme.GREEN, line_width=2)
    losses = Plot(title="Loss (nats a letter)", x=(0, None), y=(0, None), x_label="Updates")
    for column, label, colour in ("training_loss", "Training", theme.BLUE), ("held_out_loss", "Held out", theme.ORANGE):
        losses.line("update", column, source=layer("scores"), color=colour, line_width=2, legend_label=label)
    return [accuracy, losses]


def figure() -> Figure:
    return Figure(
        TransformerLab,
        title="A transformer learns Pig Latin",
        summary="Type a word, and watch a small GPT learn to translate it, from random weights, in this page.",
        hint=Hint(
            "Type a word while it learns. Point at a letter that it wrote, or click a head.",
            touch="Type a word while it learns. Tap a letter that it wrote, or a head.",
        ),
        hints={"Point at a letter to see what the model looked at, or open a text of your own.": TEXT_TASK},
        description="A word in tiles above the model's Pig Latin for it, joined by curves as thick as the attention "
        "between them. Beneath are a triangular grid of attention for each head, one of them enlarged, and bars for "
        "the probability of each possible letter.",
        stage=build_stage(),
        aspect=800 / 590,
        narrow_aspect=320 / 712,
        charts=build_charts(),
        controls=[
            *("task", "word", "prompt", "text"),
            Upload("load", "Your text file"),
            *("temperature", "head"),
            Button("sample_again"),
        ],
        when={"word": PIG_LATIN, "prompt": TEXT_TASK, "text": TEXT_TASK, "load": TEXT_TASK},
        notes={"word": "word_note", "text": "text_note"},
        readouts=[
            Readout("accuracy", "Accuracy", "%", when=PIG_LATIN),
            Readout("held_out_loss", "Held-out loss", digits=2),
            Readout("updates", "Updates"),
            Readout("weights", "Weights"),
        ],
        key=[Readout("caption", "")],
        subjects=["Transformers", "Attention", "Language models"],
        text=TEXT,
        source=[network, attention, rowwise, linear, training, sampling, pig_latin, training_run, model],
        notices=[language_model.NOTICE_PATH],
        poster=Poster(steps=1500, preview=range(0, 1152, 8)),
    )
