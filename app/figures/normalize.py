"""The dashboard of the text normalisation figure."""

from typing import Any

from bokeh.plotting import figure as BokehPlot

from sims.figures.normalize import model, style_nmf
from sims.figures.normalize.view import lattice
from sims.figures.normalize.view.primitives import SHADE_COUNT
from sims.normalize import channel, language_model, rules, sampling

from .. import Figure, Hint, Plot, Poster, Readout, layer, theme
from ..plots import When, create_text_style, map_label_colours
from ..prose import Diagram, Lines, Prose, Words

TEXT = r"""
## How it works

Suppose that the writer meant standard words $t$, and that a noisy channel spelt them as $s$. This is the model of Yang
and Eisenstein (2013).

$$P(s, t) = \prod_n P(t_n \mid t_{n-1}) \, P(s_n \mid t_n)$$

The first factor is a language model, which gives each word its **context** score. The paper used trigrams; we use
bigrams, which are a far smaller download. The second gives the **spelling** score. Both are shown as logarithms.

$$P(s \mid t) = \frac{\exp(\theta \cdot f(s, t))}{Z(t)}$$

The features $f$ are the word pair itself, and whether $t$ is among the 5, 10, 25, … words most like $s$, by edit
distance and by longest common subsequence.

There are too many readings to try them all, so $K$ **particles** each draw one, word by word, from a proposal $Q$. A
particle's weight, shown by its size, then makes up for the difference between $Q$ and the model. Viterbi's algorithm
finds the best path through the candidates, which is the pale band.

$$Q(t_n) \propto \exp(\theta \cdot f(s_n, t_n)) \, P(t_n \mid t_{n-1})$$

$$w_n = w_{n-1} \frac{P(s_n \mid t_n) \, P(t_n \mid t_{n-1})}{Q(t_n)}$$

**Training** is given no answers. It raises the weights of what the particles found, and lowers those of a spelling
$s'$ that the model draws for itself. An L1 penalty pulls each pair's weight back to 0. The other two views use the
weights as you leave them in *Training*, until you change a setting that training depends on.

$$\nabla_\theta \ln P(s) = E_{t \mid s} \left[ f(s, t) - E_{s' \mid t} \, f(s', t) \right]$$

Lining up each word with its normal form gives spelling **rules**, such as “ng” to “n”. We count each author's rules,
take the square root of each one's share, and factorise that matrix as $A \approx WH$, with no entry below 0. Each row
of $H$ is a **style**, and each row of $W$ is an author's mix of them.

## Things to try

- One spelling can be two words. Context tells [a cat from a cut](?sentence=i+hv+a+blk+ct+and+i+ct+the+cake), and
  [a heart from a hurt](?sentence=she+has+a+gd+hrt+but+her+leg+will+hrt).
- Send [one particle](?particles=1), which may miss the best path, and then [fifty](?particles=50).
- “Den” and “wit” are in the dictionary, so [they stay](?sentence=come+wit+me+and+den+we+can+eat) unless you
  [let such words change](?sentence=come+wit+me+and+den+we+can+eat&change_known=true).
- [Mentions, hashtags, links and emoji](?sentence=%40owl_7+dat+was+sooo+gr8+%F0%9F%98%80+%23gr8) pass through untouched.
- [Watch it train](?view=training), and go back to the sentence: more particles now agree on “something”. A
  [heavy penalty](?view=training&penalty=3) keeps far fewer pairs.
- [Find the styles](?view=styles). Two authors mix two of them. Then [allow only three](?view=styles&styles=3).

## What differs from the paper

Our texts are tiny beside the paper's, so the shared weights start from stated guesses. We add a few features: the
chief one prices a respelling by letter and by sound, and another marks a model-written slang list, which you can turn
off. Common pairs of words, such as “give me”, are candidates too, and Viterbi also sees the likeliest words that no
particle drew. The picture shows five candidates to a column.

The sample's messages are model-written, in five invented styles, and its handles are not people. You can paste up to
200,000 characters instead, with up to 4,000 different words that may change. Put one message on a line, after “author:
” if you know who wrote it; otherwise each line counts as an author. Nothing that you type leaves your browser unless
you share the link.

The method is from Yi Yang and Jacob Eisenstein, “A log-linear model for unsupervised text normalization”, EMNLP 2013.
The language model mixes symspellpy's counts, which come from Google Books Ngrams, with CMU Sphinx's model of US
English. The dictionary is SCOWL, and the pronunciations are CMUdict.
"""

CONTEXT, SPELLING = theme.GREEN, theme.ORANGE
BEST = theme.pair("#dbe5ea", "#2a3748")
#: In the order of the roles in `sims.figures.normalize.view.primitives`.
COLOURS = (
    *(theme.INK, theme.MUTED, theme.FAINT, CONTEXT, SPELLING, BEST),
    *theme.SERIES[:7],
    *theme.ramp(theme.SKY, theme.BLUE, theme.PURPLE, theme.RED, size=SHADE_COUNT),
)
SENTENCE: When = {"view": ["sentence"]}
TRAINING: When = {"view": ["training"]}
STYLES: When = {"view": ["styles"]}
TEXT_STYLE = create_text_style(12, text_baseline="middle")


def build_stage() -> Prose:
    return Prose(
        Lines("title", size=30, font="serif"),
        Words("words", size=38, font="serif"),
        Diagram("labels", COLOURS, size=14, strokes=("ground", "threads", "dots"), reserved_space=54),
        Lines("working", size=13.5, reserved_space=2),
    )


def build_score_chart() -> BokehPlot:
    title, gap = "Context and spelling scores: longer is likelier", lattice.LABEL_HALF_WIDTH
    plot = Plot(title=title, x=(-2.3, 2.3), y=(lattice.MAX_ROWS, 0), axes=False, when=SENTENCE)
    source = layer("scores")
    plot.text(0, "rank", source=source, text_align="center", text_color=theme.INK, **TEXT_STYLE)
    bar_style: dict[str, Any] = {"source": source, "fill_alpha": "strength", "line_color": None}
    number_style: dict[str, Any] = {"source": source, "text_color": theme.MUTED, **TEXT_STYLE}
    plot.hbar("rank", 0.5, -gap, "left", fill_color=CONTEXT, **bar_style)
    plot.hbar("rank", 0.5, "right", gap, fill_color=SPELLING, **bar_style)
    plot.text("left", "rank", "context", x_offset=-5, text_align="right", **number_style)
    plot.text("right", "rank", "spelling", x_offset=5, **number_style)
    return plot


def build_shared_weight_chart() -> BokehPlot:
    plot = Plot(title="Weights that all pairs share", x=(-2.9, 1.2), y=(1, 0), axes=False, when=TRAINING)
    source = layer("shared")
    plot.text(-2.9, "rank", source=source, text_color=theme.INK, **TEXT_STYLE)
    plot.text(-1.06, "rank", "sum", source=source, text_align="right", text_color=theme.MUTED, **TEXT_STYLE)
    plot.hbar("rank", "height", "end", source=source, fill_color=SPELLING, fill_alpha=0.6, line_color=None)
    return plot


def build_matrix_chart() -> BokehPlot:
    plot = Plot(title="The matrix: authors down, rules across", x=(0, 1), y=(1, 0), axes=False, when=STYLES)
    colour = map_label_colours(COLOURS, "colour")
    plot.scatter("x", "y", size="size", source=layer("matrix"), fill_color=colour, line_color=None)
    return plot


def build_error_chart() -> BokehPlot:
    plot = Plot(
        title="Left unexplained (%)", x=(0, style_nmf.ITERATION_COUNT), y=(0, 100), x_label="Round", when=STYLES
    )
    plot.line("x", "y", source=layer("errors"), color=theme.MUTED, line_width=1.6)
    return plot


def figure() -> Figure:
    return Figure(
        model.Normalize,
        title="Text normalisation",
        summary="Type the way you text, and watch it become standard English.",
        subjects=["Edit distance", "Language models"],
        hint=Hint(
            "Type a sentence, and point at its words. Then see Training and Styles.",
            touch="Type a sentence, and touch and hold its words. Then see Training and Styles.",
        ),
        hints={
            "Watch the weights rise, then go back to Sentence.": TRAINING,
            Hint(
                "Point at an author or a rule, or change the number of styles.",
                touch="Touch and hold an author or a rule, or change the number of styles.",
            ): STYLES,
        },
        description="A sentence in standard English, over a column of candidates for each word as it was typed. "
        "Particles trail threads from column to column, and grow or shrink with their weights. Other views show the "
        "weights of word pairs rising in training, and authors joined to spelling rules by way of a few styles.",
        stage=build_stage(),
        aspect=1.4,
        charts=[build_score_chart(), build_shared_weight_chart(), build_matrix_chart(), build_error_chart()],
        controls=["view", "sentence", "text", "particles", "penalty", "styles", "change_known"],
        when={
            "sentence": SENTENCE,
            "change_known": SENTENCE,
            "text": {"view": ["training", "styles"]},
            "particles": {"view": ["sentence", "training"]},
            "penalty": TRAINING,
            "styles": STYLES,
        },
        key=[
            Readout("context", "Context", colour=CONTEXT, when=SENTENCE),
            Readout("spelling", "Spelling", colour=SPELLING, when=SENTENCE),
        ],
        readouts=[
            Readout("effective", "Effective particles", digits=2, when=SENTENCE),
            Readout("messages", "Messages", when={"view": ["training", "styles"]}),
            Readout("trained", "Steps of training"),
        ],
        text=TEXT,
        source=[sampling, channel, rules, style_nmf, model],
        notices=[language_model.NOTICE_PATH],
        poster=Poster(steps=20, preview=range(21)),
    )
