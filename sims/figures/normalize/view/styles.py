"""Links authors to the spelling rules that they use: first directly, and then through a few styles."""

import math
from functools import cached_property

import numpy as np

from sims.arrays import F64Matrix
from sims.normalize.channel import Weights
from sims.normalize.rules import Rule, extract_rules
from sims.simulation import Frame, Layer
from sims.toolkit.memo import LastValueCache

from ..style_nmf import ITERATION_COUNT, Factors, RuleCounts, count_rules, factorise, normalise_counts
from ..training_history import TrainingHistory
from .primitives import (
    FIRST_HUE,
    MUTED,
    PLAIN,
    Label,
    build_curves,
    build_dot_layer,
    build_label_layer,
    build_line_layer,
    concatenate_layers,
)

#: The maximum number of authors, and of rules, that are drawn.
MAX_VISIBLE_ROWS = 17
#: A step processes at least MIN_BATCH_SIZE messages, and more if needed to finish in MAX_COUNTING_STEPS.
MIN_BATCH_SIZE, MAX_COUNTING_STEPS = 2, 300
LEFT, RIGHT, TOP, BOTTOM = 0.29, 0.75, 0.11, 0.975
#: A link with a smaller weight is not drawn.
MIN_VISIBLE_WEIGHT = 0.08


class StylesView:
    """The first steps each normalise a batch of messages and count their rules. The rest are NMF iterations."""

    def __init__(self, history: TrainingHistory, weights: Weights, style_count: int) -> None:
        self.history, self.weights, self.style_count = history, weights, style_count
        self.batch_size = max(MIN_BATCH_SIZE, math.ceil(len(history.messages) / MAX_COUNTING_STEPS))
        self.counting_step_count = math.ceil(len(history.messages) / self.batch_size)
        self.step_count = self.counting_step_count + 1 + ITERATION_COUNT
        #: Each use of a rule, in order, and how many there were after each step.
        self.uses: list[tuple[str, Rule]] = []
        self.use_counts = [0]
        #: An example word for each rule.
        self.examples: dict[Rule, str] = {}
        self._counts_cache: LastValueCache[RuleCounts] = LastValueCache()

    def get_steps_per_second(self, step: int) -> float:
        """The first few iterations change the factors most, so they are played slowly."""
        return 45.0 if step < self.counting_step_count else 2.5 if step < self.counting_step_count + 5 else 30.0

    def count_until(self, step: int) -> None:
        """Count the rules in any messages up to `step` that have not been processed."""
        history = self.history
        for batch in range(len(self.use_counts) - 1, min(step, self.counting_step_count)):
            for author, tokens in history.messages[batch * self.batch_size : (batch + 1) * self.batch_size]:
                lattice = history.normaliser.build_lattice(tokens, self.weights, None, history.particles, history.seed)
                for standard, written in zip(lattice.get_words(), tokens, strict=True):
                    for rule in extract_rules(standard.lower(), written.lower()) if standard != written else ():
                        self.uses.append((author, rule))
                        self.examples.setdefault(rule, f"{standard} → {written}")
            self.use_counts.append(len(self.uses))

    def get_rule_counts(self, step: int) -> RuleCounts:
        """Return the author × rule matrix at `step`."""
        self.count_until(step)
        total = self.use_counts[min(step, self.counting_step_count)]
        return self._counts_cache.get(total, count_rules, self.uses[:total])

    def set_style_count(self, style_count: int) -> None:
        """Change the number of styles, keeping the rule counts."""
        self.style_count = style_count
        vars(self).pop("iterations", None)

    @cached_property
    def iterations(self) -> list[Factors]:
        """The factors after each iteration. The most used style comes first."""
        counts = self.get_rule_counts(self.counting_step_count).counts
        iterations = factorise(normalise_counts(counts), min(self.style_count, *counts.shape), self.history.seed)
        order = np.argsort(-iterations[-1].author_weights.sum(axis=0).round(6), kind="stable")
        return [Factors(author_weights[:, order], styles[order], error) for author_weights, styles, error in iterations]

    def build_frame(self, step: int, hovered: tuple[str, int] | None) -> Frame:
        """Return the layers at `step`, with an explanation of any `hovered` author or rule."""
        rule_counts, iteration = self.get_rule_counts(step), step - self.counting_step_count - 1
        is_factorising = iteration >= 0 and bool(rule_counts.rules)
        authors, rules = (np.arange(min(MAX_VISIBLE_ROWS, size)) for size in rule_counts.counts.shape)
        author_hues, rule_hues = np.full(len(authors), MUTED), np.full(len(rules), MUTED)
        if is_factorising:
            final, current = self.iterations[-1], self.iterations[iteration]
            authors, rules = _order_by_style(final.author_weights[authors]), _order_by_style(final.styles.T[rules])
            author_weights, styles = current.author_weights[authors], current.styles[:, rules]
            author_hues, rule_hues = FIRST_HUE + author_weights.argmax(axis=1), FIRST_HUE + styles.argmax(axis=0)
        counts = rule_counts.counts[np.ix_(authors, rules)]
        author_ys, rule_ys = _get_row_ys(len(authors)), _get_row_ys(len(rules))
        row = hovered[1] if hovered and hovered[0] == "labels" else -1
        names = [rule_counts.authors[index] for index in authors] + [str(rule_counts.rules[index]) for index in rules]
        sides = [-1] * len(authors) + [1] * len(rules)
        xs, ys = np.where(np.less(sides, 0), LEFT, RIGHT), np.concatenate([author_ys, rule_ys])
        rows = [
            Label(name, x + 0.02 * side, y, PLAIN, side, marked=index == row)
            for index, (name, side, x, y) in enumerate(zip(names, sides, xs.tolist(), ys.tolist(), strict=True))
        ]
        rows += [Label("authors", LEFT - 0.02, 0.035, side=-1, heading=True)]
        rows += [Label("rules", RIGHT + 0.02, 0.035, side=1, heading=True)]
        dots = build_dot_layer(xs, ys, 7, np.concatenate([author_hues, rule_hues]))
        author_indices, rule_indices = np.nonzero(counts)
        fraction = counts[author_indices, rule_indices] / counts.max(initial=1)
        cells = {"x": (rule_indices + 0.5) / len(rules), "y": (author_indices + 0.5) / len(authors)}
        frame: Frame = {"matrix": cells | {"size": 2 + 8 * np.sqrt(fraction), "colour": rule_hues[rule_indices]}}

        if is_factorising:
            style_ys, center_x = _get_row_ys(len(styles)), (LEFT + RIGHT) / 2
            rows += [Label("styles", center_x, 0.035, heading=True)]
            threads = concatenate_layers(
                _build_style_links(author_weights, LEFT, author_ys, style_ys),
                _build_style_links(styles.T, RIGHT, rule_ys, style_ys),
            )
            dots = concatenate_layers(dots, build_dot_layer(center_x, style_ys, 22, FIRST_HUE + np.arange(len(styles))))
            explained = max(0, 1 - current.error)
            title = f"{len(styles)} style{'s' * (len(styles) > 1)}", f"{explained:.0%} of the matrix explained"
            errors = [100 * factors.error for factors in self.iterations[: iteration + 1]]
            frame["errors"] = {"x": np.arange(iteration + 1), "y": errors}
        else:
            curves = build_curves(LEFT, author_ys[author_indices], RIGHT, rule_ys[rule_indices])
            threads = build_line_layer(*curves, 0.6 + 5 * fraction, FIRST_HUE, 0.35)
            message_count = min(step * self.batch_size, len(self.history.messages))
            title = "Counting rules", f"{message_count:,} of {len(self.history.messages):,} messages"
            if iteration >= 0 and not rule_counts.rules:
                title = "No styles", "No word in this text was respelt."
        explanation = "Point at an author or a rule." if names else ""
        if 0 <= row < len(authors):
            top_rules = _format_most_common(rule_counts.counts[authors[row]], rule_counts.rules)
            explanation = f"{names[row]} uses {top_rules}."
        elif 0 <= row < len(names):
            index = rules[row - len(authors)]
            top_authors = _format_most_common(rule_counts.counts[:, index], rule_counts.authors)
            explanation = f"{names[row]}, as in {self.examples[rule_counts.rules[index]]}: {top_authors}."
        text_layers = {"title": {"text": [title[0]], "note": [title[1]]}, "working": {"text": [explanation]}}
        return frame | text_layers | {"labels": build_label_layer(rows), "threads": threads, "dots": dots}


def _get_row_ys(row_count: int) -> np.ndarray:
    return TOP + (BOTTOM - TOP) * (np.arange(row_count) + 0.5) / max(row_count, 1)


def _order_by_style(weights: F64Matrix) -> np.ndarray:
    """Order the rows of `weights` by their dominant style, and then by their weighted mean style index."""
    mean_style = weights @ np.arange(weights.shape[1]) / (weights.sum(axis=1) + 1e-9)
    return np.lexsort((mean_style.round(3), weights.argmax(axis=1)))


def _build_style_links(weights: F64Matrix, x: float, ys: np.ndarray, style_ys: np.ndarray) -> Layer:
    """Link each row to its styles, by lines whose widths are proportional to `weights`."""
    rows, styles = np.nonzero(weights > MIN_VISIBLE_WEIGHT)
    fraction = np.minimum(weights[rows, styles], 1)
    curves = build_curves(x, ys[rows], (LEFT + RIGHT) / 2, style_ys[styles])
    return build_line_layer(*curves, 8 * fraction, FIRST_HUE + styles, 0.25 + 0.45 * fraction)


def _format_most_common(counts: np.ndarray, names: list) -> str:
    indices = np.argsort(-counts, kind="stable")[:3]
    return ", ".join(f"{names[index]} ({counts[index]:.0f})" for index in indices if counts[index])
