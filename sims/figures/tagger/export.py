"""The tagger's tables. Scores are natural logarithms, and the whole trellis is included at any step."""

import numpy as np

from sims.simulation import Frame

from .decoding import Decoding
from .training import Evaluation, TagModel
from .treebank import TAGS


def build_tables(model: TagModel, evaluation: Evaluation, decoding: Decoding | None) -> Frame:
    scores = evaluation.words, evaluation.unknown_words, evaluation.sentences
    tables: Frame = {
        "accuracy": {
            "held_out": ["words", "unknown words", "sentences"],
            "viterbi_correct": [score.viterbi for score in scores],
            "greedy_correct": [score.greedy for score in scores],
            "total": [score.total for score in scores],
        },
        "transitions": {
            "from": [tag for tag in ("start", *TAGS) for _ in TAGS],
            "to": [*TAGS] * (len(TAGS) + 1),
            "probability": np.exp(np.concatenate([model.log_start, model.log_transitions.ravel()])),
        },
    }
    if not decoding:
        return tables
    words = {
        "word": [*decoding.words],
        "viterbi": [TAGS[tag] for tag in decoding.viterbi_tags],
        "greedy": [TAGS[tag] for tag in decoding.greedy_tags],
        "training_count": decoding.word_counts,
    }
    if decoding.correct_tags:
        words["correct"] = [TAGS[tag] for tag in decoding.correct_tags]
    trellis = {
        "position": np.arange(1, len(decoding.words) + 1).repeat(len(TAGS)),
        "word": [word for word in decoding.words for _ in TAGS],
        "tag": [*TAGS] * len(decoding.words),
        "log_emission": decoding.emissions.ravel(),
        "log_score": decoding.scores.ravel(),
        "back_pointer": [TAGS[tag] if tag >= 0 else "start" for row in decoding.back_pointers for tag in row],
    }
    return {"words": words, "trellis": trellis} | tables
