"""The tagged sentence, and the explanation under the trellis."""

import math

from sims.simulation import Frame, Layer

from ..decoding import Decoding
from ..treebank import TAG_NAMES, TAGS

MAX_QUOTE_LENGTH = 20
EMPTY_FRAME: Frame = {"working": {"text": ["Type a sentence, or try a held-out one."], "note": [""]}}


def format_score(score: float) -> str:
    return f"{round(score, 1) + 0.0:.1f}".replace("-", "−")


def quote_word(word: str) -> str:
    return f"“{word if len(word) <= MAX_QUOTE_LENGTH else word[: MAX_QUOTE_LENGTH - 1] + '…'}”"


def build_sentence_layer(decoding: Decoding, focus_column: int) -> Layer:
    """Return the words with Viterbi's tags. A word is tinted if the greedy decoder gives it another tag."""
    return {
        "text": decoding.words,
        "note": [TAGS[tag] for tag in decoding.viterbi_tags],
        "strength": [0.35 * (column in decoding.disagreements) for column in range(len(decoding.words))],
        "marked": [column == focus_column for column in range(len(decoding.words))],
    }


def build_explanation_layer(decoding: Decoding, step: int, column: int, tag: int, is_hovered: bool) -> Layer:
    if is_hovered or step < len(decoding.words):
        sentence = describe_cell(decoding, column, tag)
    elif step == decoding.last_step:
        sentence = describe_result(decoding)
    else:
        reason = "The best cell of the last column" if step == len(decoding.words) else "Following the back-pointer"
        source = TAGS[decoding.back_pointers[column][tag]]
        sentence = f"{reason}: {quote_word(decoding.words[column])} is {TAGS[tag]}, which points back to {source}."
    return {"text": [sentence], "note": [""]}


def describe_cell(decoding: Decoding, column: int, tag: int) -> str:
    """Return the sum that gives the score of the cell (`column`, `tag`)."""
    model, source = decoding.model, decoding.back_pointers[column][tag]
    if column:
        context = (
            f"best reached from {TAGS[source]}, at {format_score(decoding.scores[column - 1, source])}. "
            f"Add {format_score(model.log_transitions[source, tag])} for {TAGS[source]} → {TAGS[tag]}"
        )
    else:
        context = f"add {format_score(model.log_start[tag])} for starting with {TAGS[tag]}"
    kind = "word" if decoding.word_counts[column] else "new word"
    return (
        f"{quote_word(decoding.words[column])} as {TAG_NAMES[TAGS[tag]]}: {context} and "
        f"{format_score(decoding.emissions[column, tag])} for the {kind}, "
        f"to get {format_score(decoding.scores[column, tag])}."
    )


def describe_result(decoding: Decoding) -> str:
    viterbi_tags, greedy_tags = decoding.viterbi_tags, decoding.greedy_tags
    columns = decoding.disagreements
    if not columns:
        return "The two taggers agree on this sentence: the best tag at each word also lies on the best path."
    log_ratio = decoding.score_path(viterbi_tags) - decoding.score_path(greedy_tags)
    ratio = math.exp(min(log_ratio, 20))
    factor = "over a million" if ratio > 1e6 else f"{ratio:,.0f}" if ratio >= 10 else f"{ratio:.{1 + (ratio < 2)}f}"
    return (
        f"Greedy takes {quote_word(decoding.words[columns[0]])} for {TAGS[greedy_tags[columns[0]]]} and cannot go back."
        f" It differs on {len(columns)} of {len(viterbi_tags)} tags, and Viterbi’s path is {factor} times as likely."
    )
