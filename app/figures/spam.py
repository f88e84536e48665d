"""Spam: each word of a message pushes the verdict."""

from typing import Any

from bokeh.models import FixedTicker
from bokeh.plotting import figure as BokehPlot
from bokeh.transform import linear_cmap

from sims.figures.spam import Spam, filters, model, text_generation
from sims.figures.spam.evaluation import FOLD_COUNT, TOP_FEATURE_COUNT

from .. import Button, Download, Figure, Hint, Plot, Poster, Readout, Upload, layer, theme
from ..plots import When, create_text_style
from ..prose import Lines, Prose, Spans, Words
from ..support.experiment_links import expand_experiment_links

#: The settings behind each link in the text.
EXPERIMENTS: dict[str, dict[str, Any]] = {
    "plain": {"message": "Call now for your free prize money today, Mum"},
    "ruined": {"message": "Call now for your free prize money today, Mum", "smoothing": 0},
    "undecided": {"message": "Claim your dinner", "smoothing": 0},
    "repeated": {"message": "Sorry, I am free free free free free free for lunch"},
    "once": {"message": "Sorry, I am free free free free free free for lunch", "method": "boolean"},
    "padded": {"message": "Claim your free prize now. Thanks Mum, see you at dinner tomorrow"},
    "wanted": {"message": "Are you free", "method": "ngrams", "smoothing": 0.01},
    "unwanted": {"message": "You are free", "method": "ngrams", "smoothing": 0.01},
    "trigrams": {"method": "ngrams", "order": 3, "smoothing": 0.01},
    "weights": {"method": "logistic"},
    "loose": {"method": "logistic", "freedom": 100},
}

TEXT = r"""
## How it works

A filter learns from messages that are marked as spam or as *ham*, the wanted kind. It judges a new one by its **log
odds**: 0 is evens, and each $+2.3$ makes spam ten times as likely. Bayes' rule turns them into a sum, so that each word
$w_i$ has a push of its own. The bars add those pushes up, from top to bottom.

$$\ln \frac{P(\text{spam} \mid w)}{P(\text{ham} \mid w)} = \ln \frac{P(\text{spam})}{P(\text{ham})}
+ \sum_i \ln \frac{P(w_i \mid \text{spam})}{P(w_i \mid \text{ham})}$$

**Naive Bayes** treats each class as a bag of words, whose order does not matter. If a word came up $n_w$ times among
the $N$ words of a class, and the vocabulary has $V$ words, then

$$P(w \mid \text{class}) = \frac{n_w + k}{N + kV}$$

Adding $k$ to every count is **smoothing**: never having seen a word does not make it impossible. A word that neither
class has used is passed over. The **Boolean** form counts a word at most once in each message.

A **language model** predicts each word from its history $h$, the one or two words before it. Its vocabulary has two
more entries, for the end of a message and for any unknown word.

$$P(w \mid h, \text{class}) = \frac{n_{hw} + k}{n_h + kV}$$

Both say how a class writes, so both can **write a message**, drawing one word after another. They draw from the plain
counts unless you turn on *Write with smoothing*.

**Logistic regression** cannot write. It keeps the sum, but fits all the pushes $\beta_w$ together, to minimise
$C \sum \text{log loss} + \frac{1}{2} \sum \beta_w^2$. Words that travel together then share the credit, where naive
Bayes counts the same evidence twice, and is too sure of itself.

## Things to try

- [This message](?@plain) is plainly spam. Now [turn smoothing to zero](?@ruined). No training spam says “Mum”, so that
  one word overrules all the rest. Click it to leave it out. With such a word on each side there is
  [no verdict at all](?@undecided).
- [Repeat a word](?@repeated) until it wins. [Boolean counts](?@once) are not fooled.
- Be the spammer: [pad your message](?@padded) with homely words. Then fight back with *Teach as spam*.
- To a bag of words, [are you free](?@wanted) and [you are free](?@unwanted) are the same. To 2-grams they are not.
- Press *Write spam* with each of [the language models](?@trigrams). 1-grams babble, 2-grams splice, and 3-grams mostly
  recite, since they have so little to learn from.
- See [logistic regression's weights](?@weights), and how they swell when you [set them free](?@loose).

The sample messages are model-written, and far tidier than real mail. Edit them under *More settings*, or open a CSV
file or a workbook, with a message and one of two labels in each row. Nothing that you type leaves your browser unless
you share the link, which holds it.
"""

COLOURS = (theme.BLUE, theme.RED, theme.FAINT)
WHEN_GENERATIVE: When = {"method": ["counts", "boolean", "ngrams"]}
WHEN_LOGISTIC: When = {"method": ["logistic"]}


def create_stage() -> Prose:
    return Prose(
        Lines("verdict", (theme.BLUE, theme.RED, theme.MUTED), size=30, font="serif"),
        Words("words", COLOURS, size=25, font="serif"),
        Lines("working", size=13.5, reserved_space=2),
        Spans("bars", COLOURS, ticks="ticks", title="← ham · log odds of spam · spam →"),
    )


def create_top_feature_chart() -> BokehPlot:
    plot = Plot(
        title="The strongest pushes, to ham and to spam", x=(-1, 1), y=(TOP_FEATURE_COUNT - 0.5, -0.5), axes=False
    )
    plot.xaxis.axis_label = "push"
    words, colour = layer("telling"), linear_cmap("colour", list(COLOURS[:2]), 0, 1)
    plot.hbar("rank", 0.84, right="reach", source=words, fill_color=colour, fill_alpha=0.3, line_color=None)
    plot.text("x", "rank", source=words, anchor={"field": "anchor"}, **create_text_style(12, theme.INK))
    return plot


def create_error_chart(label: str, ticks: dict[float, str], when: When) -> BokehPlot:
    title = f"Mistakes on unseen messages (%), in {FOLD_COUNT} folds"
    plot = Plot(title=title, x=(min(ticks) - 0.2, max(ticks) + 0.2), x_label=label, when=when)
    plot.xaxis.update(ticker=FixedTicker(ticks=list(ticks)), major_label_overrides=ticks)
    plot.y_range.update(start=0, range_padding=0.3)
    plot.line("power", "error", source=layer("curve"), color=theme.MUTED, line_width=1.6)
    plot.scatter("power", "error", source=layer("now"), fill_color=theme.INK, line_color=theme.PAPER, size=11)
    return plot


def figure() -> Figure:
    tick_labels: dict[float, str] = {power: f"{10.0**power:g}" for power in range(-3, 3)}
    return Figure(
        Spam,
        title="Spam",
        summary="Type a message, and watch each word push a spam filter towards its verdict.",
        subjects=["Naive Bayes", "Logistic regression"],
        hint=Hint(
            "Type a message. Point at a word for its sums, or click to leave it out.",
            touch="Type a message. Slide along the words for their sums, or tap one to leave it out.",
        ),
        description="A verdict, then a message whose words are tinted blue if they suggest wanted mail and red if they "
        "suggest spam. Below, a bar for each word starts where the last one ended, and the final bar is their total.",
        stage=create_stage(),
        aspect=1.3,
        charts=[
            create_top_feature_chart(),
            create_error_chart(
                "Smoothing, k",
                {model.ZERO_K_EXPONENT: "0"} | {p: t for p, t in tick_labels.items() if p < 2},
                WHEN_GENERATIVE,
            ),
            create_error_chart("Freedom, C", {p: t for p, t in tick_labels.items() if p > -3}, WHEN_LOGISTIC),
        ],
        controls=[
            "message",
            *("method", "order", "smoothing", "freedom"),
            *(Button("write_spam"), Button("write_ham")),
            *(Button("teach_spam", "Teach as spam"), Button("teach_ham", "Teach as ham"), Button("undo", key="ctrl+z")),
        ],
        more=[Upload("load", "Open messages"), Download("download", "Save messages", file="messages.csv")],
        when={"order": {"method": ["ngrams"]}, "freedom": WHEN_LOGISTIC}
        | dict.fromkeys(("smoothing", "write_spam", "write_ham", "smooth_writing"), WHEN_GENERATIVE),
        readouts=[
            Readout("chance_shown", "Chance of spam"),
            Readout("held_out", "Right when unseen"),
            Readout("messages", "Training messages"),
        ],
        text=expand_experiment_links(TEXT, EXPERIMENTS),
        source=[filters, text_generation, model],
        poster=Poster(steps=7, preview=range(12)),
    )
