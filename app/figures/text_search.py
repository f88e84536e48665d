"""Text search: crawl linked pages, index their words, and rank the results."""

from typing import Any

from bokeh.plotting import figure as BokehPlot

from sims.figures.text_search import TextSearch, model
from sims.figures.text_search.view.charts import CHART_RESULT_COUNT
from sims.retrieval import crawling, index, query, ranking

from .. import Figure, Hint, Plot, Poster, Readout, Upload, layer, theme
from ..plots import When, create_text_style, map_label_colours
from ..prose import Diagram, Lines, Prose, Spans, Words
from ..support.experiment_links import expand_experiment_links

#: The settings behind each link in the text. Most hurry the crawl, since they are about its result.
FAST: dict[str, Any] = {"speed": 60}
EXPERIMENTS: dict[str, dict[str, Any]] = {
    "slow": {"speed": 1},
    "reverse": {"start": 26, "target": 1},
    "unlinked": FAST | {"target": 30, "query": "sedna", "fetch_unlinked": "false"},
    "both": FAST | {"view": "index", "query": "rings AND ice"},
    "either": FAST | {"view": "index", "query": "rings OR ice"},
    "plural": FAST | {"view": "index", "query": "ring OR rings"},
    "rare": FAST | {"view": "ranks", "query": "the OR methane", "target": 1},
    "common": FAST | {"view": "ranks", "query": "the OR methane", "target": 1, "use_idf": "false"},
    "short": FAST | {"view": "ranks", "query": "spacecraft"},
    "long": FAST | {"view": "ranks", "query": "spacecraft", "normalize": "false"},
}

TEXT = r"""
## How it works

A search engine does its reading before you ask. Its **crawler** keeps a queue of pages: it fetches the first, and adds
each page that this one links to and that it has not met before. That is breadth-first search, so it reaches every page
by the fewest links, their **degrees of separation**. Blue lines are the links that it followed, and faint lines
are the rest.

Each fetched page goes into an **inverted index**, which holds for every word a **posting list** of the pages that have
it. The lists are in the order of the crawl, so one pass along two of them finds the pages in both (AND) or in either
(OR). No page is read again.

**TF-IDF** puts the matches in order. A word $t$ weighs more in a page $d$ if it occurs there often (tf), and if few
of the $N$ pages have it (df).

$$w_{t,d} = \text{tf}_{t,d} \cdot \text{idf}_t \qquad \text{idf}_t = 1 + \ln \frac{1 + N}{1 + \text{df}_t}$$

The query $q$ is weighted in the same way, with each word counted once. The score is the cosine of the angle between
the two lists of weights. It is a sum with one part for each word, which *Ranks* draws as a bar.

$$\text{score}(d) = \sum_{t \in q} \frac{w_{t,d}}{\lVert w_d \rVert} \cdot \frac{w_{t,q}}{\lVert w_q \rVert}$$

The length $\lVert w_d \rVert$ is the square root of the sum of all the page's squared weights. Dividing by it keeps a
long page from winning by bulk.

## Things to try

- [Slow the crawl down](?@slow). It finishes each column before it starts on the next.
- Links go one way. Neptune is four links from the Sun, but [the way back](?@reverse) is one.
- No page links to Sedna. A crawler that [only follows links](?@unlinked) never finds it, so neither can you.
- Compare [rings AND ice](?@both) with [rings OR ice](?@either). Then drag the timeline, and watch the lists grow.
- The index knows no grammar: [ring and rings](?@plural) are different words.
- In [the OR methane](?@rare), the rare word lifts its two pages to the top. [Without idf](?@common), “the” decides.
- Five pages say [spacecraft](?@short) just once, and Giotto, the shortest, leads them.
  [Stop dividing by length](?@long), and they tie.

## Your own pages

Choose *Your own*, and then type, paste or open a text file. A line such as `# Bread` starts a page, `[[Flour]]` links
to the page of that title, and `[[Flour|meal]]` does so in other words. With no titles, each paragraph is a page. You
can have 200 pages and 100,000 characters. They stay in your browser unless you share a link that holds them.

The sample pages are model-written.
"""

TERM_COLOURS = (*theme.SERIES[:7], theme.FAINT)
#: In the order of the constants in `view.graph`.
DIAGRAM_COLOURS = (theme.INK, theme.FAINT, theme.BLUE, theme.ORANGE, theme.GREEN, theme.PURPLE, theme.MUTED)
WHEN_OWN: When = {"pages": ["own"]}
WHEN_CRAWL: When = {"view": ["crawl"]}


def create_stage() -> Prose:
    return Prose(
        Lines("headline", size=26, font="serif"),
        Diagram(
            "labels",
            DIAGRAM_COLOURS,
            strokes=["links", "path", "tree", "growth", "pulse", "halos", "dots"],
            reserved_space=44,
        ),
        Lines("caption", (theme.MUTED,), size=13.5, reserved_space=1),
        Words("postings", TERM_COLOURS, title="Posting lists, in the order of the crawl", size=21),
        Words("merges", TERM_COLOURS, title="Merged: AND is in both, OR in either", size=21),
        Words("entries", TERM_COLOURS, title="Elsewhere in the index", size=21),
        Words("results", TERM_COLOURS, size=18),
        Words("excerpt", TERM_COLOURS, size=19, font="serif"),
        Lines("working", size=13.5),
        Spans("bars", TERM_COLOURS, ticks="ticks", title="score, word by word"),
    )


def create_score_chart() -> BokehPlot:
    plot = Plot(title="The best matches, word by word", x=(-0.42, 1.22), y=(CHART_RESULT_COUNT - 0.5, -0.5), axes=False)
    plot.xaxis.axis_label = "score"
    segments, scores, colour = layer("segments"), layer("scores"), map_label_colours(TERM_COLOURS, "colour")
    plot.hbar("rank", 0.8, "end", "start", source=segments, fill_color=colour, fill_alpha=0.45, line_color=None)
    style = create_text_style(11, theme.INK, anchor="center_left", x_offset=3)
    plot.text("start", "rank", source=segments, **style)
    plot.text("end", "rank", source=scores, **style | {"text_color": theme.MUTED})
    plot.text(-0.03, "rank", "title", source=scores, **create_text_style(12, theme.INK, anchor="center_right"))
    return plot


def create_distance_chart() -> BokehPlot:
    plot = Plot(title="Degrees of separation, between all pages", x_label="Links", y_label="Pairs", y=(0, None))
    plot.vbar(
        "links", 0.8, "pairs", source=layer("separations"), fill_color=theme.PURPLE, fill_alpha=0.6, line_color=None
    )
    plot.x_range.update(range_padding=0.06)
    for axis in plot.axis:
        axis.ticker.min_interval = 1
    return plot


def figure() -> Figure:
    return Figure(
        TextSearch,
        title="Text search",
        summary="Crawl a small web, search its index, and see why each result ranks where it does.",
        subjects=["Breadth-first search", "Inverted index", "TF-IDF"],
        hint="Click a page for the shortest path to it. Click it again to crawl from there.",
        hints={
            "Search with AND, OR and brackets. The strongly tinted pages match it all.": {"view": ["index"]},
            Hint(
                "Click a result to explain it, and point at a bar for its sums.",
                touch="Tap a result to explain it, and a bar for its sums.",
            ): {"view": ["ranks"]},
        },
        description="Linked pages in columns, by their number of links from the start, light up as a crawler fetches "
        "them. Other views list the pages that have each word of the query, and add up a result's score word by word.",
        stage=create_stage(),
        aspect=1.3,
        charts=[create_score_chart(), create_distance_chart()],
        controls=[
            "query",
            "view",
            "pages",
            "documents",
            Upload("load", "Open a file"),
            "start",
            "target",
            "use_idf",
            "normalize",
        ],
        when={"documents": WHEN_OWN, "load": WHEN_OWN, "start": WHEN_CRAWL, "target": WHEN_CRAWL}
        | {name: {"view": ["ranks"]} for name in ("use_idf", "normalize")},
        notes={"documents": "collection"},
        key=[
            Readout("fetched", "Fetched", colour=theme.BLUE, when=WHEN_CRAWL),
            Readout("queued", "In the queue", colour=theme.ORANGE, when=WHEN_CRAWL),
            Readout("matches", "Match the search", colour=theme.GREEN, when=WHEN_CRAWL),
            Readout("separation", "Degrees apart", colour=theme.PURPLE, when=WHEN_CRAWL),
        ],
        readouts=[Readout("vocabulary", "Words indexed")],
        text=expand_experiment_links(TEXT, EXPERIMENTS),
        source=[crawling, index, query, ranking, model],
        poster=Poster(steps=16, preview=range(31)),
    )
