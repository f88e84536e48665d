"""The tables of each view of the normalisation figure."""

import numpy as np

from sims.simulation import Frame
from sims.toolkit.export import concatenate_tables
from sims.toolkit.layers import transpose_rows

from .training_history import CHECKPOINT_INTERVAL, TrainingHistory
from .view.lattice import STEPS_PER_WORD, LatticeView
from .view.styles import StylesView
from .view.training import MAX_VISIBLE_PAIRS, TrainingView


def build_tables(view: LatticeView | TrainingView | StylesView, step: int) -> Frame:
    """Return the tables of `view` at `step`."""
    if isinstance(view, LatticeView):
        return _build_sentence_tables(view, step)
    if isinstance(view, StylesView):
        return _build_style_tables(view, step)
    return _build_training_tables(view.history, step)


def _build_sentence_tables(view: LatticeView, step: int) -> Frame:
    decoding, word_count = view.decoding, min(step // STEPS_PER_WORD, len(view.columns))
    words, scores = [], []
    for position, (column, standard) in enumerate(zip(view.columns, decoding.words, strict=True), 1):
        words.append((position, column.token, standard))
        if column.noisy:
            candidates = zip(column.words, column.context.tolist(), column.spelling.tolist(), strict=True)
            scores += [(position, column.token, *candidate) for candidate in candidates]
    particles = [
        (" ".join(view.columns[n].words[path[n]] for n in range(word_count)), weights[word_count - 1])
        for path, weights in zip(decoding.paths, decoding.weights, strict=True)
        if word_count
    ]
    return {
        "words": transpose_rows(("position", "written", "standard"), words),
        "scores": transpose_rows(("position", "written", "candidate", "context", "spelling"), scores),
        "particles": transpose_rows(("reading", "weight"), particles),
    }


def _build_training_tables(history: TrainingHistory, step: int) -> Frame:
    normaliser, weights = history.normaliser, history.get_weights(step)
    pairs = normaliser.get_pair_weights(weights)
    plotted_pairs = {(written, standard) for written, standard, weight in pairs[:MAX_VISIBLE_PAIRS] if weight > 0}
    checkpoints = dict(zip(range(0, step, CHECKPOINT_INTERVAL), history.checkpoints, strict=False)) | {step: weights}
    history_rows = [
        (message_count, *pair)
        for message_count, checkpoint in checkpoints.items()
        for pair in normaliser.get_pair_weights(checkpoint)
        if pair[:2] in plotted_pairs
    ]
    return {
        "pairs": transpose_rows(("written", "standard", "weight"), pairs),
        "history": transpose_rows(("messages_read", "written", "standard", "weight"), history_rows),
        "shared": transpose_rows(("feature", "weight"), list(normaliser.get_feature_weights(weights).items())),
    }


def _build_style_tables(view: StylesView, step: int) -> Frame:
    rule_counts, iteration = view.get_rule_counts(step), step - view.counting_step_count - 1
    rules = [str(rule) for rule in rule_counts.rules]
    counts = [
        (rule_counts.authors[row], rules[column], rule_counts.counts[row, column])
        for row, column in np.argwhere(rule_counts.counts)
    ]
    tables = {"matrix": transpose_rows(("author", "rule", "count"), counts)}
    if iteration >= 0 and rules:
        author_weights, styles, _ = view.iterations[iteration]
        author_tables = {
            n: {"author": rule_counts.authors, "weight": weights} for n, weights in enumerate(author_weights.T, 1)
        }
        rule_tables = {n: {"rule": rules, "weight": weights} for n, weights in enumerate(styles, 1)}
        errors = [100 * factors.error for factors in view.iterations[: iteration + 1]]
        tables |= {
            "authors": concatenate_tables("style", author_tables),
            "rules": concatenate_tables("style", rule_tables),
            "errors": {"round": np.arange(len(errors)), "unexplained_percent": errors},
        }
    return tables
