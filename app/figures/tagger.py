"""The dashboard of the part-of-speech tagger."""

from typing import Any

from bokeh.plotting import figure as BokehPlot
from bokeh.transform import linear_cmap

from sims.figures.tagger import Tagger, decoding, model, training
from sims.figures.tagger.view.charts import BAR_COUNT, CELL_GROUP_PITCH, GROUP_PITCH
from sims.hmm import sequences

from .. import Button, Figure, Hint, Plot, Poster, Readout, Upload, layer, theme
from ..plots import create_text_style
from ..prose import Diagram, Lines, Prose, Words
from ..support.experiment_links import expand_experiment_links

NONSENSE = "Six glorpous wugs blicked snarfly into Zembla."
#: The settings behind each link in the text.
EXPERIMENTS: dict[str, dict[str, Any]] = {
    "noun": {"sentence": "The book is on the table."},
    "verb": {"sentence": "Book the last flight home."},
    "nonsense": {"sentence": NONSENSE},
    "no_clues": {"sentence": NONSENSE, "unknown_words": "none"},
    "garden_path": {"sentence": "The old man the boats."},
    "small": {"training_percent": 5, "word_list": "false"},
    "no_context": {"smoothing": 1_000_000},
}

TEXT = r"""
## How it works

Is “plants” a noun or a verb? A **hidden Markov model** supposes that each tag $t_i$ is drawn given the tag before it,
and each word $w_i$ given its tag. Both chances are counted from sentences that are already tagged.

$$P(w, t) = \prod_i P(t_i \mid t_{i-1}) \, P(w_i \mid t_i)$$

A **greedy** tagger takes the best tag for each word in turn, and never goes back. One early mistake then misleads it
about the next word, and the next.

With 17 tags, six words can be tagged in 24 million ways. The **Viterbi algorithm** finds the best without trying them
all. Each cell of its **trellis** holds the log probability of the best path that ends there, which needs only the
column before.

$$v_i(t) = \max_s \, [\, v_{i-1}(s) + \ln P(t \mid s) \,] + \ln P(w_i \mid t)$$

A bigger dot is a better score. Each cell also keeps a **back-pointer**, drawn as a thin line, to the $s$ that won. The
pale band is the best path so far, and a later word can move all of it. At the end, the back-pointers lead from the best
cell of the last column to the answer. All 17 tags are scored, but only the rows that compete are drawn.

**Smoothing** keeps a pair of tags possible even if its count $n_{st}$ is zero.

$$P(t \mid s) = \frac{n_{st} + k \, P(t)}{n_s + k}$$

A **new word** has no counts, so the tagger asks what rare words with the same capitals, digits and last one to four
letters were. That gives $P(t \mid w)$, and Bayes' rule turns it round.

## Things to try

- “Book” is [a noun here](?@noun) and [a verb here](?@verb). Greedy has to choose before it sees the next word.
- Tag [words that do not exist](?@nonsense), from their endings. Then [take the clues away](?@no_clues).
- Viterbi finds the likeliest path, which need not be the right one. In [the old man the boats](?@garden_path), “man” is
  the verb, and both taggers miss it.
- Train on [17 sentences and no word list](?@small), and watch the accuracy fall.
- [Smooth the context away](?@no_context). Each word gets its commonest tag, and Viterbi loses its lead.

## The data

The 441 sample sentences, and a list of about 3,200 common words, are model-written and model-labelled with the
Universal POS tags. One sentence in five is held out of training, to measure accuracy. They are short and tidy, so real
text scores lower. To train on a real treebank, in any language, open a CoNLL-U file from Universal Dependencies. It
stays in your browser, as does your sentence unless you share the link.

| Tag | Such as | Tag | Such as |
| --- | --- | --- | --- |
| NOUN | plant, idea | DET | the, every |
| PROPN | Paris, Monday | PRON | she, her, who |
| VERB | need, ran | ADP | in, of, under |
| AUX | is, can, will | PART | not, to, ’s |
| ADJ | green, older | CCONJ | and, but |
| ADV | very, slowly | SCONJ | if, because |
| NUM | two, 1905 | INTJ | oh, hello |
| PUNCT | . , ? | SYM, X | %, and all else |
"""

#: Indexed by the colour roles of the trellis.
COLOURS = (theme.INK, theme.MUTED, theme.FAINT, theme.BLUE, theme.ORANGE, theme.pair("#965a00", "#f2b13c"))


def create_stage() -> Prose:
    strokes = ("grid", "paths", "pointers", "growing", "cells")
    return Prose(
        Words("words", (theme.ORANGE,), size=27, font="serif"),
        Diagram("labels", COLOURS, size=13.5, strokes=strokes, reserved_space=41),
        Lines("working", size=13.5, reserved_space=2),
    )


def create_label_style(size: int, colour: str) -> dict[str, Any]:
    return create_text_style(size, colour, text_baseline="middle")


def create_bar_chart(title: str, bars: str, headings: str, last_y: float, colours: list[str]) -> BokehPlot:
    """Return a chart of the layer `bars`, in groups under the rows of the layer `headings`."""
    left, source = -0.33, layer(bars)
    plot = Plot(title=title, x=(left, 1.28), y=(last_y + 0.6, -0.6), axes=False)
    plot.text(left, "y", source=layer(headings), **create_label_style(12, theme.INK))
    colour = linear_cmap("colour", colours, 0, 1)
    plot.hbar("y", 0.66, right="fraction", source=source, fill_color=colour, line_color=None)
    plot.text(0, "y", "name", source=source, x_offset=-6, text_align="right", **create_label_style(11, theme.MUTED))
    plot.text("fraction", "y", "percent", source=source, x_offset=5, **create_label_style(11, theme.INK))
    return plot


def figure() -> Figure:
    return Figure(
        Tagger,
        title="Part-of-speech tagging",
        summary="Type a sentence, and watch Viterbi find the tags that a greedy tagger misses.",
        hint=Hint(
            "Type a sentence. Point at a dot for its sum, or drag along the words.",
            touch="Type a sentence. Tap a dot for its sum.",
        ),
        description="A sentence with a tag under each word, above a trellis with a column for each word and a row for "
        "each tag. Dots grow with their scores, and thin lines are back-pointers. A blue band follows the best path, "
        "and an orange line the greedy tagger's. Both taggers' answers are listed under the columns.",
        stage=create_stage(),
        aspect=1.3,
        narrow_aspect=0.7,
        charts=[
            create_bar_chart(
                "Accuracy on held-out sentences",
                "accuracy",
                "accuracy_heading",
                2 * GROUP_PITCH + 2,
                [theme.BLUE, theme.ORANGE],
            ),
            create_bar_chart(
                "What the word and its context suggest",
                "evidence",
                "evidence_heading",
                CELL_GROUP_PITCH + BAR_COUNT,
                [theme.BLUE, theme.FAINT],
            ),
        ],
        controls=[
            "sentence",
            Button("show_held_out", "Try a held-out sentence"),
            "training_percent",
            "unknown_words",
            Upload("load_treebank", "Train on a CoNLL-U file"),
        ],
        more=[Button("use_sample", "Train on the sample")],
        key=[
            Readout("viterbi_accuracy", "Viterbi", colour=theme.BLUE),
            Readout("greedy_accuracy", "Greedy", colour=theme.ORANGE),
            Readout("corpus", ""),
        ],
        readouts=[Readout("training_sentences", "Training sentences"), Readout("held_out_sentences", "Held out")],
        subjects=["Part-of-speech tagging", "Hidden Markov models", "Viterbi algorithm"],
        text=expand_experiment_links(TEXT, EXPERIMENTS),
        source=[sequences, training, decoding, model],
        poster=Poster(steps=11, preview=range(12)),
    )
