"""Draws a sentence's candidates in columns, and the weighted particles that pass through them."""

import math
from functools import cached_property

import numpy as np

from sims.arrays import F64Matrix, F64Vector
from sims.kernels import kernel
from sims.normalize import Column, Decoding
from sims.simulation import Frame, Layer, Readouts
from sims.toolkit.layers import freeze_layer
from sims.toolkit.memo import LayerCache

from .primitives import (
    BEST,
    CONTEXT,
    FIRST_SHADE,
    GUIDE,
    MUTED,
    PLAIN,
    SHADE_COUNT,
    SPELLING,
    Label,
    build_curves,
    build_label_layer,
    build_line_layer,
    concatenate_layers,
    ease_in_out,
    format_score,
)

STEPS_PER_WORD = 4
#: A trail has from 4 to 32 points per word, chosen so that all trails together have about this many at most.
MAX_TRAIL_POINTS = 8000
#: If particles visit more words in a column than this, the last row represents all the others.
MAX_ROWS = 5
OTHERS = -1
#: As fractions of the height: the rows' center, their spacing, and the spread of particles on one word.
CENTER_Y, ROW_PITCH, PARTICLE_SPREAD = 0.6, 0.176, 0.03
#: The maximum horizontal offset of a particle, in columns.
MAX_PARTICLE_LEAD = 0.2
#: A score's bar halves with each drop of this much from the best in its column.
BAR_HALVING_SCORE = 3.0
#: The space for the words on each side of 0 in the score chart, where the longest bar has length 1.
LABEL_HALF_WIDTH = 0.6


class LatticeView:
    """A step moves every particle a little further, and each takes its new weight as it reaches a word."""

    def __init__(self, decoding: Decoding, note: str) -> None:
        self.decoding, self.note = decoding, note
        self.columns = columns = decoding.columns
        self.step_count = STEPS_PER_WORD * len(columns)
        self.rows = [
            _select_rows(column, decoding.paths[:, n], decoding.weights[:, -1]) for n, column in enumerate(columns)
        ]
        #: The column and candidate of each label: the words as written, and then the candidates.
        self.label_candidates = [(n, column.chosen) for n, column in enumerate(columns)]
        self.label_candidates += [(n, word) for n, rows in enumerate(self.rows) for word in rows]
        self.background = freeze_layer(self._build_background()) if columns else {}
        self.layer_cache = LayerCache()
        count = len(decoding.paths)
        path_ys = [[self._get_y(n, word) for n, word in enumerate(path)] for path in decoding.paths.tolist()]
        # Sorting puts particles with the same path side by side, which minimises crossings.
        self.order = sorted(range(count), key=path_ys.__getitem__)
        offsets = (np.arange(count) - (count - 1) / 2)[:, None] * PARTICLE_SPREAD / max(count - 1, 5)
        levels = np.reshape(path_ys, (count, len(columns)))[self.order] + offsets
        # Each trail starts at the height of its first word, so it crosses no other.
        self.particle_ys = np.ascontiguousarray(np.column_stack([levels[:, :1], levels]))
        self.weights = np.column_stack([np.full(count, 1 / count), decoding.weights[self.order]])

    def get_steps_per_second(self, step: int) -> float:
        return 5.5

    def _get_x(self, n: int) -> float:
        return (n + 0.5) / len(self.columns)

    def _get_y(self, n: int, word: int) -> float:
        rows = self.rows[n]
        return CENTER_Y + ROW_PITCH * (rows.index(word if word in rows else OTHERS) - (len(rows) - 1) / 2)

    def _build_background(self) -> Layer:
        """Return every edge between adjacent columns, the Viterbi path, and two score bars under each candidate."""
        edges, best, bars, roles = [], [], [], []
        for n, (column, rows) in enumerate(zip(self.columns, self.rows, strict=True)):
            x, previous = self._get_x(n), max(n - 1, 0)
            start = self._get_x(previous)
            edges += [
                (start, self._get_y(previous, a), x, self._get_y(n, b)) for a in self.rows[previous] for b in rows if n
            ]
            best.append((start, self._get_y(previous, self.columns[previous].chosen), x, self._get_y(n, column.chosen)))
            words = [word for word in rows if word != OTHERS and column.noisy]
            for role, direction, scores in ((CONTEXT, -1, column.context), (SPELLING, 1, column.spelling)):
                for word, length in zip(words, _get_bar_lengths(scores[words]), strict=True):
                    y, unit = self._get_y(n, word) - 0.036, direction / max(len(self.columns), 4)
                    bars.append((x + 0.025 * unit, y, x + (0.025 + 0.2 * length) * unit, y))
                    roles.append(role)
        parts = (edges, 1, GUIDE, 0.22), (best, 19, BEST, 1), (bars, 2.6, np.array(roles), 0.9)
        return concatenate_layers(
            *(build_line_layer(*build_curves(*np.reshape(ends, (-1, 4)).T), *style) for ends, *style in parts)
        )

    def find_column(self, layer: str, row: int) -> int | None:
        """Return the column that a word of the sentence or a label belongs to."""
        count = {"words": len(self.columns), "labels": len(self.label_candidates)}.get(layer, 0)
        return self.label_candidates[row][0] if 0 <= row < count else None

    def _get_focus(self, time: float, hovered: tuple[str, int] | None) -> tuple[int, int]:
        """Return the hovered (column, candidate), or else the best candidate of the particles' next column."""
        if hovered and self.find_column(*hovered) is not None:
            return self.label_candidates[hovered[1]]
        return self.label_candidates[max(math.ceil(time / STEPS_PER_WORD) - 1, 0)]

    def build_readouts(self, time: float, hovered: tuple[str, int] | None) -> Readouts:
        """Return the effective sample size, and the scores of the focused word."""
        readouts = {"effective": 1 / float(np.square(self.weights[:, int(time / STEPS_PER_WORD)]).sum())}
        n, word = self._get_focus(time, hovered) if self.columns else (0, OTHERS)
        if word == OTHERS:
            return readouts
        column = self.columns[n]
        context, spelling = column.context[word], column.spelling[word]
        return readouts | {"context": format_score(context), "spelling": format_score(spelling)}

    def build_frame(self, time: float, hovered: tuple[str, int] | None) -> Frame:
        """Return the layers at `time`, which is a fractional step."""
        if not self.columns:
            return {"title": {"text": ["Type a sentence"], "note": ["Spell it any way you like."]}}
        cache_key = self._get_focus(time, None)[0], *self._get_focus(time, hovered), int(time / STEPS_PER_WORD)
        text_layers = self.layer_cache.get("text", cache_key, self._build_text_layers, *cache_key)
        return text_layers | {"ground": self.background} | self._build_particle_layers(time / STEPS_PER_WORD)

    def _build_text_layers(self, current: int, n: int, word: int, completed_count: int) -> Frame:
        """Return the layers that change only when the particles reach another column or the focus changes."""
        return {
            "words": self._build_sentence_layer(n),
            "labels": self._build_label_layer(current, (n, word)),
            "working": self._build_explanation_layer(n, word, completed_count),
            "scores": self._build_score_layer(n, word),
        }

    def _build_sentence_layer(self, focus: int) -> Layer:
        words = self.decoding.words
        changed = [word != column.token for word, column in zip(words, self.columns, strict=True)]
        strengths = [0.4 * is_changed for is_changed in changed]
        return {"text": words, "strength": strengths, "marked": np.arange(len(words)) == focus}

    def _build_label_layer(self, current: int, focus: tuple[int, int]) -> Layer:
        columns = self.columns
        rows = [Label(c.token, self._get_x(n), 0.05, marked=n == current, heading=True) for n, c in enumerate(columns)]
        for n, word in self.label_candidates[len(columns) :]:
            is_best = word == columns[n].chosen
            text = "others" if word == OTHERS else columns[n].words[word]
            colour = PLAIN if is_best or (n, word) == focus else MUTED
            y = self._get_y(n, word) - 0.055 - 0.015 * columns[n].noisy
            rows.append(Label(text, self._get_x(n), y, colour, marked=is_best))
        return build_label_layer(rows)

    def _build_particle_layers(self, progress: float) -> Frame:
        """Return each particle's trail and head, after `progress` words. A head's area is its weight."""
        particle_count, word_count = len(self.particle_ys), len(self.columns)
        offsets, knot_xs, shade = self._particle_constants
        ends = progress + min(progress, 1) * MAX_PARTICLE_LEAD * offsets / particle_count
        spacing = 1 / min(max(MAX_TRAIL_POINTS // (particle_count * word_count), 4), 32)
        t = np.arange(0, ends.item(-1) + 2 * spacing, spacing)
        xs, ys = np.empty((particle_count, len(t))), np.empty((particle_count, len(t)))
        trace_trails(t, ends, knot_xs, self.particle_ys, xs, ys)
        last = min(int(progress), word_count - 1)
        blend = (progress - last) ** 4
        weight = (1 - blend) * self.weights[:, last] + blend * self.weights[:, last + 1]
        size, heaviest_first = np.sqrt(weight), np.rint(-1e6 * weight).argsort(kind="stable")
        threads = build_line_layer(xs, ys, 0.4 + 5.5 * size, shade, 0.8)
        heads = {"xs": threads["xs"][:, -1:], "ys": threads["ys"][:, -1:], "width": 3 + 32 * size, "colour": shade}
        dots = {name: values.take(heaviest_first, 0) for name, values in heads.items()}
        return {"threads": threads, "dots": dots | {"strength": np.full(particle_count, 0.9, np.float32)}}

    @cached_property
    def _particle_constants(self) -> tuple[F64Vector, F64Vector, np.ndarray]:
        """The particles' offsets in x, which distinguish those on one word, the x of each knot, and their colours."""
        particle_count, word_count = len(self.particle_ys), len(self.columns)
        indices = np.arange(particle_count)
        knot_xs = np.array([0.14 / word_count, *map(self._get_x, range(word_count + 1))])
        shade = FIRST_SHADE + indices * SHADE_COUNT // particle_count
        return 2.0 * indices + 1 - particle_count, knot_xs, shade.astype(np.uint8)

    def _build_explanation_layer(self, n: int, word: int, completed_count: int) -> Layer:
        column, paths = self.columns[n], self.decoding.paths[:, n]
        is_on_word = paths == word if word != OTHERS else ~np.isin(paths, self.rows[n])
        text = f"“{column.token[:24]}” stays as it is."
        if word == OTHERS:
            text = "Words that there is no room to show."
        elif column.noisy:
            scores = f"context {format_score(column.context[word])}, spelling {format_score(column.spelling[word])}"
            text = f"“{column.words[word][:24]}” for “{column.token[:24]}”: {scores}."
        if column.noisy and n < completed_count:
            weight = self.decoding.weights[is_on_word, completed_count - 1].sum()
            text += f" Drawn by {is_on_word.sum()} of {len(paths)} particles, with {weight:.0%} of the weight."
        return {"text": [text], "note": [self.note]}

    def _build_score_layer(self, n: int, focus: int) -> Layer:
        """Return the bars and the scores of column `n`, likeliest word first."""
        column = self.columns[n]
        words = sorted(word for word in self.rows[n] if word != OTHERS)
        context, spelling = column.context[words], column.spelling[words]
        return {
            "rank": np.arange(len(words)) + 0.5,
            "text": [column.words[word][:12] for word in words],
            "left": -LABEL_HALF_WIDTH - _get_bar_lengths(context),
            "right": LABEL_HALF_WIDTH + _get_bar_lengths(spelling),
            "context": [*map(format_score, context.tolist())],
            "spelling": [*map(format_score, spelling.tolist())],
            "strength": [0.9 if word == focus else 0.4 for word in words],
        }


@kernel(boundscheck=False)
def trace_trails(
    times: F64Vector, ends: F64Vector, knot_xs: F64Vector, knot_ys: F64Matrix, xs: F64Matrix, ys: F64Matrix
) -> None:
    """Interpolate each particle's knots at `times`, which count words and stop at its entry in `ends`."""
    for particle, end in enumerate(ends):
        for i, time in enumerate(times):
            t = min(time, end)
            knot, word = min(int(t), len(knot_xs) - 2), min(int(t), knot_ys.shape[1] - 2)
            xs[particle, i] = knot_xs[knot] + (knot_xs[knot + 1] - knot_xs[knot]) * min(t - knot, 1.0)
            start_y, end_y = knot_ys[particle, word], knot_ys[particle, word + 1]
            ys[particle, i] = start_y + (end_y - start_y) * ease_in_out(t - word)


def _get_bar_lengths(scores: F64Vector) -> F64Vector:
    return 2 ** ((scores - scores.max(initial=-np.inf)) / BAR_HALVING_SCORE)


def _select_rows(column: Column, sampled: np.ndarray, weights: F64Vector) -> list[int]:
    """Select the best word, then the sampled ones, then the likeliest, and return them in alphabetical order."""
    visited = list(dict.fromkeys([column.chosen, *sampled[np.argsort(-weights, kind="stable")].tolist()]))
    has_overflow = len(visited) > MAX_ROWS
    visible = list(dict.fromkeys([*visited, *range(len(column.words))]))[: MAX_ROWS - has_overflow]
    return sorted(visible, key=column.words.__getitem__) + [OTHERS] * has_overflow
