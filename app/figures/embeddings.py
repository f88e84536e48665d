"""Embeddings: words find their neighbours, by skip-gram and t-SNE."""

from bokeh.plotting import figure as BokehPlot

from sims.embeddings import skipgram, tsne
from sims.figures.embeddings import Embeddings, model, run
from sims.figures.embeddings.view import NEIGHBOUR_COUNT

from .. import Figure, Hint, Plot, Poster, Readout, Upload, layer, theme
from ..plots import create_text_style, map_label_colours

TEXT = r"""
## How it works

Words that keep the same company tend to mean similar things. **Skip-gram** (Mikolov and others, 2013) turns that into
a game. Each word has two lists of numbers: a vector $v$ for when it is the centre of a **window**, and a vector $u$ for
when it is in another word's window. The chance that word $o$ really came near word $c$ is scored as

$$\sigma(u_o \cdot v_c) \qquad \sigma(x) = \frac{1}{1 + e^{-x}}$$

Each real pair should score 100%. Alone, that could be won by making all the vectors alike. So $k$ words $n_i$ are also
drawn at random, and should score 0%. This is **negative sampling**, and its loss is

$$L = -\ln \sigma(u_o \cdot v_c) - \sum_{i=1}^{k} \ln \sigma(-u_{n_i} \cdot v_c)$$

A step down its gradient pulls $v_c$ towards $u_o$, and pushes it from each $u_{n_i}$. Words with the same company get
the same pulls, so they end up pointing the same way. A word's **neighbours** are those with the highest cosine:

$$\cos(a, b) = \frac{v_a \cdot v_b}{\lVert v_a \rVert \, \lVert v_b \rVert}$$

The strip under the map shows one pair out of the many. Its window is shaded. Faint words were skipped this time, as
frequent words mostly are, and words that occur fewer than three times are left out.

The vectors have too many dimensions to draw. **t-SNE** (van der Maaten and Hinton, 2008) gives each pair of words a
weight $p_{ij}$ that is high for near neighbours. It then moves points $y_i$ on the page until their own weights match:

$$q_{ij} \propto \frac{1}{1 + \lVert y_i - y_j \rVert^2} \qquad
\mathrm{KL} = \sum_{i \ne j} p_{ij} \ln \frac{p_{ij}}{q_{ij}}$$

Trust the map for who is next to whom, and no further. It has no axes, it is stretched to fill the page, labels are
nudged apart, and the gaps between clusters mean little. A word with no room for its label is a dot, or is hidden. The
cosines come from the full vectors.

## Things to try

- [Go pair by pair](?pace=slow), and watch the window slide. At first every score is near 50%. Run at full speed for a
  while and switch back: now most random words score low.
- [Ask for “violin”](?corpus=sample&word=violin). Nobody told the model what an instrument is.
- A word has only one vector, however many meanings it has. [“Mouse”](?corpus=sample&word=mouse) is torn between
  the barn and the keyboard, and [“pitch”](?corpus=sample&word=pitch) between music and sport.
- [Take away the negatives](?corpus=sample&negatives=0&word=violin). The loss falls almost to nothing, as all the
  vectors swing towards one direction. It can be won without telling words apart.
- [Narrow the window to one word](?corpus=sample&window=1&subsample=0). Most words then see little but “the” and “a”,
  and the topics mix.
- [Lower the perplexity](?corpus=sample&perplexity=2), and the same vectors break into many small islands.
  [Another seed](?corpus=sample&seed=1) finds the same groups, in other places.
- Open a novel as a text file, and look up one of its characters.

The sample is model-written: about 2,100 words on eight topics, which repeat their key words far more than real prose
does. Real text needs a book's length to give good neighbours. A file never leaves your browser, and typed text does
only in a link that you share.
"""

#: One for each topic, then for a word of several topics, and for the reader's text. All are legible as small text.
WORD_COLOURS = (
    theme.pair("#067a5c", "#36c9a0"),
    theme.pair("#c2431a", "#f67c4f"),
    theme.pair("#a8438c", "#df94c6"),
    theme.pair("#5b48c2", "#ab9cff"),
    theme.pair("#66760a", "#c5d95a"),
    theme.pair("#0b7f93", "#7fdcec"),
    theme.pair("#a36500", "#f5b042"),
    theme.BLUE,
    theme.MUTED,
    theme.INK,
)
#: In the order of the roles in the figure's view.
ROLE_COLOURS = (theme.INK, theme.MUTED, theme.FAINT, theme.PAPER, theme.BLUE, theme.RED, theme.RULE, theme.SURFACE)


def build_stage() -> BokehPlot:
    plot = Plot(x=(0, 1), y=(1, 0), axes=False)
    word_colour, role_colour = map_label_colours(WORD_COLOURS, "colour"), map_label_colours(ROLE_COLOURS, "role")
    role_style = create_text_style(12, role_colour, anchor={"field": "anchor"})
    plot.quad(source=layer("strip_boxes"), fill_color=role_colour, line_color=None)
    plot.text(source=layer("strip_text"), **role_style)
    plot.scatter(source=layer("dots"), size=4, fill_color=word_colour, fill_alpha=0.4, line_color=None)
    plot.segment(source=layer("links"), line_color=role_colour, line_width=1.3, line_alpha=0.65)
    plot.quad(source=layer("highlights"), fill_color=role_colour, line_color=None, border_radius=3)
    plot.text(source=layer("labels"), **create_text_style(12, word_colour, anchor="center", text_alpha="alpha"))
    plot.text(source=layer("focus"), **role_style)
    return plot


def build_charts() -> list[BokehPlot]:
    bars = Plot(title="A word and its nearest, by cosine", x=(0, 1), y=(NEIGHBOUR_COUNT + 0.5, -0.5), axes=False)
    source, colour = layer("neighbours"), map_label_colours(WORD_COLOURS, "colour")
    bars.hbar("rank", 0.86, right="cosine", source=source, fill_color=colour, fill_alpha=0.22, line_color=None)
    bars.text(0.02, "rank", "word", source=source, **create_text_style(12, theme.INK, anchor="center_left"))
    bars.text(0.98, "rank", "value", source=source, **create_text_style(11, theme.MUTED, anchor="center_right"))
    charts = [bars]
    for title, column in ("Skip-gram's loss for a pair (nats)", "loss"), ("The map's error, KL (nats)", "divergence"):
        charts.append(Plot(title=title, x_label="Thousands of pairs", y=(0, None)))
        charts[-1].line("pairs", column, source=layer("history"), color=theme.BLUE, line_width=1.6)
    return charts


def figure() -> Figure:
    return Figure(
        Embeddings,
        title="Embeddings",
        summary="Watch words find their neighbours, knowing nothing but the company that they keep.",
        subjects=["Word embeddings", "Cosine similarity", "t-SNE"],
        hint=Hint(
            "Point at a word to see its nearest neighbours, or type one. Open a book to map its words.",
            touch="Tap a word to see its nearest neighbours, or type one. Open a book to map its words.",
        ),
        description="A map of words that start jumbled and drift into groups, such as food, music and weather. Lines "
        "join one word to its nearest neighbours. Below are a sentence with the training window shaded, and the scores "
        "of one real neighbour and several random words.",
        stage=build_stage(),
        aspect=1.3,
        narrow_aspect=0.62,
        charts=build_charts(),
        controls=["word", "pace", "window", "corpus", "text", Upload("load_text", "Open a text file")],
        when={"text": {"corpus": ["typed"]}},
        notes={"word": "note"},
        readouts=[Readout("pairs", "Pairs trained"), Readout("vocabulary", "Vocabulary", "words")],
        key=[Readout("legend", "")],
        text=TEXT,
        source=[skipgram, tsne, run, model],
        poster=Poster(steps=780, preview=range(40, 256, 3)),
    )
