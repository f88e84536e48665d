"""The bars of the side charts. A bar's length is a fraction from 0 to 1."""

from typing import Any

import numpy as np

from sims.arrays import F64Vector
from sims.simulation import Frame
from sims.toolkit.layers import transpose_rows

from ..decoding import Decoding
from ..training import Evaluation
from ..treebank import TAGS
from .text import quote_word

BAR_COLUMNS = ("name", "y", "fraction", "percent", "colour")
BAR_COUNT = 3
#: The height of a group in the accuracy chart: its heading, two bars and a gap.
GROUP_PITCH = 3.3
#: The same in the chart of a cell.
CELL_GROUP_PITCH = BAR_COUNT + 1.3


def format_percent(count: int, total: int) -> str | None:
    return f"{100 * count / total:.1f}%" if total else None


def build_accuracy_chart(evaluation: Evaluation) -> Frame:
    groups = {"words": evaluation.words, "new words": evaluation.unknown_words, "whole sentences": evaluation.sentences}
    headings, bars = [], []
    for index, (name, score) in enumerate(groups.items()):
        headings.append((f"Of {score.total:,} {name}", GROUP_PITCH * index))
        for role, (decoder, count) in enumerate((("Viterbi", score.viterbi), ("Greedy", score.greedy))):
            if score.total:
                y = GROUP_PITCH * index + role + 1
                bars.append((decoder, y, count / score.total, format_percent(count, score.total), role))
    return {
        "accuracy_heading": transpose_rows(("text", "y"), headings),
        "accuracy": transpose_rows(BAR_COLUMNS, bars),
    }


def build_cell_chart(decoding: Decoding, column: int, tag: int) -> Frame:
    """Return P(tag | word) for the word in `column`, and the transition probabilities from the cell's predecessor."""
    model, word, count = decoding.model, quote_word(decoding.words[column]), int(decoding.word_counts[column])
    source = decoding.back_pointers[column][tag]
    frequency = f"seen {count:,} times" if count > 1 else "seen once" if count else "never seen, so guessed"
    transitions = np.exp(model.log_transitions[source] if column else model.log_start)
    context = f"After {TAGS[source]}" if column else "At the start"
    bars = _build_tag_bars(decoding.tag_probabilities[column], tag, 0.0)
    bars += _build_tag_bars(transitions, tag, CELL_GROUP_PITCH)
    return {
        "evidence_heading": {"text": [f"{word}, {frequency}", context], "y": [0.0, CELL_GROUP_PITCH]},
        "evidence": transpose_rows(BAR_COLUMNS, bars),
    }


def _build_tag_bars(probabilities: F64Vector, focus_tag: int, heading_y: float) -> list[tuple[Any, ...]]:
    """Return bars for the likeliest tags. `focus_tag` replaces the last if it is not among them."""
    values = probabilities.tolist()
    tags = sorted(range(len(TAGS)), key=lambda tag: -round(values[tag], 12))[:BAR_COUNT]
    if focus_tag not in tags:
        tags[-1] = focus_tag
    return [
        (TAGS[tag], heading_y + row, values[tag], f"{values[tag]:.1%}", int(tag != focus_tag))
        for row, tag in enumerate(tags, 1)
    ]
