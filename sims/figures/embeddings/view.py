"""Lays out the map, the training pair and the charts. The stage's x and y run from 0 to 1, from the top left."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from sims import Frame, Readouts
from sims.embeddings.skipgram import CENTER_OFFSET, CONTEXT_OFFSET, RETAINED_BITS, SENTENCE
from sims.toolkit.layers import freeze_frame, transpose_rows

from .dataset import MIN_COUNT, Dataset
from .labels import FONT_SIZE_PX, LINE_HEIGHT_PX, estimate_width_px, select_dots, truncate_word
from .layout import CELL_HEIGHT_PX, HEADER_HEIGHT_PX, MARGIN_PX, Layout
from .run import Example, Run

NEIGHBOUR_COUNT = 8
#: The roles of text, boxes and links, each of which the dashboard maps to a colour.
PLAIN, CAPTION, FADED, INVERSE, POSITIVE, NEGATIVE, TRACK, BACKGROUND = range(8)
WORD_PADDING_PX, DIMMED_ALPHA = 4, 0.5
BOX_COLUMNS, TEXT_COLUMNS = ("left", "top", "right", "bottom", "role"), ("x", "y", "text", "role", "anchor")
LINK_COLUMNS, BAR_COLUMNS = ("x0", "y0", "x1", "y1", "role"), ("rank", "cosine", "word", "value", "colour")
LAYER_COLUMNS = {
    "labels": ("x", "y", "text", "colour", "alpha"),
    "dots": ("x", "y", "colour"),
    "links": LINK_COLUMNS,
    "highlights": BOX_COLUMNS,
    "focus": TEXT_COLUMNS,
    "strip_boxes": BOX_COLUMNS,
    "strip_text": TEXT_COLUMNS,
    "neighbours": BAR_COLUMNS,
    "history": ("pairs", "loss", "divergence"),
}
EMPTY_FRAME = freeze_frame({name: transpose_rows(columns, []) for name, columns in LAYER_COLUMNS.items()})

type Rows = list[tuple[Any, ...]]


class Neighbours(NamedTuple):
    word_id: int
    ids: list[int]
    cosines: list[float]
    #: Whether the reader chose the word. Otherwise it is the centre of the window on show.
    is_requested: bool


def _get_map_rows(dataset: Dataset, word_ids: Sequence[int]) -> list[int]:
    return [dataset.map_rows[word_id] for word_id in word_ids if word_id in dataset.map_rows]


def _get_focus(run: Run, neighbours: Neighbours | None, is_slow: bool) -> tuple[int | None, dict[int, int]]:
    """Return the map row of the word in focus, if it has one, and {row: role} for the words to link it to."""
    if not neighbours:
        return None, {}
    dataset, example = run.dataset, run.state.example
    if example and is_slow and not neighbours.is_requested:
        roles = dict.fromkeys(_get_map_rows(dataset, example.word_ids[2:]), NEGATIVE)
        roles |= dict.fromkeys(_get_map_rows(dataset, example.word_ids[1:2]), POSITIVE)
    else:
        roles = dict.fromkeys(_get_map_rows(dataset, neighbours.ids), FADED)
    return dataset.map_rows.get(neighbours.word_id), roles


def build_map_layers(run: Run, layout: Layout, neighbours: Neighbours | None, is_slow: bool) -> Frame:
    """Return a label or a dot for each word, and the links from the word in focus."""
    focus_row, roles = _get_focus(run, neighbours, is_slow)
    labels, centers = run.labels, run.state.labels.centers
    priority_rows = [*roles] if focus_row is None else [focus_row, *roles]
    is_visible = labels.select_visible(run.state.labels, priority_rows)
    is_dot = select_dots(centers, labels.widths, is_visible)
    x, y, colours = centers[0] / layout.width, centers[1] / layout.height, run.dataset.colours[run.dataset.map_ids]
    is_dimmed = bool(neighbours and (neighbours.is_requested or (is_slow and run.state.example)))
    # No label is left half faded when the run stops.
    opacities = np.ceil(run.state.labels.opacities) if run.is_finished else run.state.labels.opacities
    alphas = opacities * (DIMMED_ALPHA if is_dimmed else 1)
    alphas[priority_rows] = 1
    links: Rows = []
    highlights: Rows = []
    focus: Rows = []
    if focus_row is not None:
        xs, ys, is_visible[focus_row] = x[priority_rows].tolist(), y[priority_rows].tolist(), False
        links = [(xs[0], ys[0], *end) for end in zip(xs[1:], ys[1:], roles.values(), strict=True)]
        half_height, widths = (LINE_HEIGHT_PX / 2 + 1) / layout.height, labels.widths[priority_rows].tolist()
        # A box in the background's colour keeps the links from crossing each neighbour's text.
        for index in reversed(range(len(xs))):
            if index == 0 or is_visible[priority_rows[index]]:
                half_width = (widths[index] / 2 + (1 if index else WORD_PADDING_PX)) / layout.width
                box = xs[index] - half_width, ys[index] - half_height, xs[index] + half_width, ys[index] + half_height
                highlights.append((*box, BACKGROUND if index else PLAIN))
        focus = [(xs[0], ys[0], labels.texts[focus_row], INVERSE, "center")]
    rows = is_visible.nonzero()[0]
    texts = [labels.texts[row] for row in rows.tolist()]
    return {
        "labels": {"x": x[rows], "y": y[rows], "text": texts, "colour": colours[rows], "alpha": alphas[rows]},
        "dots": {"x": x[is_dot], "y": y[is_dot], "colour": colours[is_dot]},
        "links": transpose_rows(LINK_COLUMNS, links),
        "highlights": transpose_rows(BOX_COLUMNS, highlights),
        "focus": transpose_rows(TEXT_COLUMNS, focus),
    }


def find_word(run: Run, layout: Layout, x: float, y: float, reach: float) -> str | None:
    """Return the word whose label is at (`x`, `y`), or else the nearest label or dot within `reach`."""
    centers = run.state.labels.centers.astype(np.float64)
    is_visible = run.labels.select_visible(run.state.labels, ())
    dx = np.abs(centers[0] - x * layout.width) - is_visible * run.labels.widths / 2
    dy = np.abs(centers[1] - y * layout.height) - is_visible * (LINE_HEIGHT_PX / 2)
    distances = np.hypot(np.maximum(dx, 0), np.maximum(dy, 0))
    row = int(distances.argmin())
    return run.dataset.map_words[row] if distances[row] <= reach * layout.width else None


def _lay_out_sentence(run: Run, example: Example, layout: Layout, y: float) -> tuple[Rows, Rows]:
    """Return the boxes and text of as much of the example's sentence as fits, around its pair of words."""
    corpus, window = run.dataset.corpus, example.window
    start, stop = run.skipgram.sentences[window[SENTENCE]].tolist()
    words = [truncate_word(corpus.words[word_id]) for word_id in corpus.tokens[start:stop].tolist()]
    center, context = window[CENTER_OFFSET], window[CONTEXT_OFFSET]
    retained = [offset for offset in range(len(words)) if window[RETAINED_BITS] >> offset & 1]
    index, radius = retained.index(center), run.skipgram.window
    in_window = retained[max(0, index - radius) : index + radius + 1]

    def get_width(text: str) -> float:
        return estimate_width_px(text) + 2 * WORD_PADDING_PX

    # Words are elided from the furthest to the nearest, and those between the pair last.
    texts, middle = dict(enumerate(words)), (center + context) / 2
    for offset in sorted(texts.keys() - {center, context}, key=lambda offset: (-abs(offset - middle), offset)):
        if sum(map(get_width, texts.values())) <= layout.width - 2 * MARGIN_PX:
            break
        texts[offset] = "…"
        for previous, current in pairwise([*texts]):
            if texts.get(previous) == texts[current] == "…":
                del texts[previous]

    boxes: Rows = []
    rows: Rows = []
    x = float(MARGIN_PX)
    for offset, text in texts.items():
        right = x + get_width(text)
        if offset in {center, context}:
            boxes.append((x + 1, y - 9, right - 1, y + 9, PLAIN if offset == center else POSITIVE))
        if in_window[0] <= offset <= in_window[-1]:
            boxes.insert(0, (x - 1, y - 11, right + 1, y + 11, TRACK))
        role = INVERSE if offset in {center, context} else PLAIN if offset in retained else FADED
        rows.append(((x + right) / 2, y, text, role, "center"))
        x = right
    return boxes, rows


def _lay_out_predictions(run: Run, example: Example, layout: Layout, top: float) -> tuple[Rows, Rows]:
    """Return a cell for the context word and for each negative, with a bar for the predicted probability."""
    boxes: Rows = []
    rows: Rows = []
    gap_px = 12
    pitch = (layout.width - 2 * MARGIN_PX + gap_px) / layout.column_count
    for index, (word_id, probability) in enumerate(zip(example.word_ids[1:], example.probabilities, strict=True)):
        row, column = divmod(index, layout.column_count)
        left, y, width = MARGIN_PX + column * pitch, top + row * CELL_HEIGHT_PX + 9, pitch - gap_px
        role, sign = (NEGATIVE, "−") if index else (POSITIVE, "+")
        text = truncate_word(run.dataset.corpus.words[word_id])
        while len(text) > 2 and estimate_width_px(text) > width - 3 * FONT_SIZE_PX:
            text = truncate_word(text, len(text) - 1)
        rows.append((left, y, f"{sign} {text}", role, "center_left"))
        rows.append((left + width, y, f"{probability:.0%}", CAPTION, "center_right"))
        boxes.append((left, y + 10, left + width, y + 15, TRACK))
        boxes.append((left, y + 10, left + width * probability, y + 15, role))
    return boxes, rows


def build_strip_layers(run: Run, layout: Layout) -> Frame:
    """Return the strip under the map: the window in its sentence, and the predictions for the pair and negatives."""
    example, top, width, height = run.state.example, layout.strip_top, layout.width, layout.height
    boxes: Rows = [(MARGIN_PX, top, width - MARGIN_PX, top + 1, TRACK)]
    caption = "Every vector starts at random."
    rows: Rows = []
    if example:
        word = truncate_word(run.dataset.corpus.words[example.word_ids[0]])
        caption = f"Pair {example.number:,}: what comes near “{word}”?"
        if width > 600:
            caption += " The real word (+) should score 100%" + ", random ones (−) 0%" * bool(run.skipgram.negatives)
            caption += "."
        for part_boxes, part_rows in (
            _lay_out_sentence(run, example, layout, top + 41),
            _lay_out_predictions(run, example, layout, top + HEADER_HEIGHT_PX),
        ):
            boxes += part_boxes
            rows += part_rows
    rows.append((MARGIN_PX, top + 16, caption, CAPTION, "center_left"))
    boxes = [(x0 / width, y0 / height, x1 / width, y1 / height, role) for x0, y0, x1, y1, role in boxes]
    rows = [(x / width, y / height, *rest) for x, y, *rest in rows]
    return {"strip_boxes": transpose_rows(BOX_COLUMNS, boxes), "strip_text": transpose_rows(TEXT_COLUMNS, rows)}


def build_neighbour_layers(dataset: Dataset, neighbours: Neighbours | None) -> Frame:
    """Return a bar for each neighbour's cosine, under one for the word itself."""
    pairs = [(neighbours.word_id, 1.0), *zip(neighbours.ids, neighbours.cosines, strict=True)] if neighbours else []
    rows = [
        (rank, cosine, truncate_word(dataset.corpus.words[index]), f"{cosine:.2f}", int(dataset.colours[index]))
        for rank, (index, cosine) in enumerate(pairs)
    ]
    return {"neighbours": transpose_rows(BAR_COLUMNS, rows)}


def build_history_layers(history: Sequence[tuple[int, float, float]]) -> Frame:
    pair_counts, losses, divergences = np.array(history, np.float64).reshape(-1, 3).T
    return {"history": {"pairs": pair_counts / 1000, "loss": losses, "divergence": divergences}}


def build_readouts(run: Run | None, neighbours: Neighbours | None, query: str, is_slow: bool) -> Readouts:
    if not run:
        return dict.fromkeys(("pairs", "vocabulary", "tokens")) | {"nearest": "", "note": "", "legend": ""}
    dataset, words, note, nearest = run.dataset, run.dataset.corpus.words, "Type a word, or choose one on the map.", ""
    if not neighbours:
        note = f"Not among the {len(words):,} words learnt. A word must occur at least {MIN_COUNT} times."
    else:
        nearest = ", ".join(words[index] for index in neighbours.ids)
        if query:
            note = f"{truncate_word(query)}: " + ", ".join(truncate_word(words[index]) for index in neighbours.ids[:4])
            note += "" if neighbours.word_id in dataset.map_rows else " (not on the map)"
    legend = "Colours mark the model-written sample's topics, which training never sees. " * dataset.is_sample
    if is_slow and not query:
        legend += "A blue line joins the real pair, and red lines the random words."
    else:
        legend += "Lines join a word to its nearest."
    return {
        "pairs": run.state.pair_count,
        "vocabulary": len(words),
        "tokens": len(dataset.corpus.tokens),
        "nearest": nearest,
        "note": note,
        "legend": legend,
    }
