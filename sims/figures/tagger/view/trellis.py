"""Lays out the trellis: a column for each word and a row for each plausible tag. x and y run from 0 to 1, y down."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from sims.simulation import Frame, Layer
from sims.toolkit.layers import smoothstep, transpose_rows
from sims.toolkit.memo import LayerCache

from ..decoding import Decoding
from ..treebank import TAGS
from . import charts, text

#: Colour roles.
INK, MUTED, GUIDE, VITERBI, GREEDY, GREEDY_TEXT = range(6)
#: The trellis shows this many of the most competitive tags, and any others that their paths pass through.
MIN_ROW_COUNT = 8
#: A cell's strength falls by a factor of e for each drop of this much below the best score in its column.
STRENGTH_SCORE_SCALE = 4.0
#: A trellis of more words than this may scroll, so its rows are also named beside the focused column.
MAX_UNSCROLLED_WORDS = 6
HEADING_Y, TOP_Y, RESULT_PITCH = 0.035, 0.135, 0.062
PATH_WIDTH_PX, GREEDY_WIDTH_PX = 15.0, 3.0
LABEL_COLUMNS = ("text", "x", "y", "colour", "side", "marked", "heading")

#: (x0, y0, x1, y1, width in pixels, colour role, opacity)
type Segment = tuple[float, float, float, float, float, int, float]


class Cell(NamedTuple):
    column: int
    tag: int


def select_rows(decoding: Decoding, relative_scores: np.ndarray) -> list[int]:
    """Return the tags to show. Every back-pointer of one of them leads to another."""
    most_competitive = np.argsort(-relative_scores.max(axis=0), kind="stable")[:MIN_ROW_COUNT].tolist()
    tags = {*most_competitive, *decoding.best_tags, *decoding.greedy_tags, *decoding.correct_tags}
    while missing := {row[tag] for row in decoding.back_pointers[1:] for tag in tags} - tags:
        tags |= missing
    return sorted(tags)


def build_segment_layer(segments: Sequence[Segment]) -> Layer:
    table = np.array(segments, np.float32).reshape(-1, 7)
    return {
        "xs": table[:, 0:4:2].copy(),
        "ys": table[:, 1:4:2].copy(),
        "width": table[:, 4],
        "colour": table[:, 5].astype(np.uint8),
        "strength": table[:, 6],
    }


class TrellisView:
    def __init__(self, decoding: Decoding) -> None:
        self.decoding, self.word_count = decoding, len(decoding.words)
        relative_scores = decoding.scores - decoding.scores.max(axis=1, keepdims=True)
        self.strengths: list[list[float]] = np.exp(relative_scores / STRENGTH_SCORE_SCALE).tolist()
        self.tags = select_rows(decoding, relative_scores)
        self.result_names = ["Viterbi", "Greedy", *["Correct"] * bool(decoding.correct_tags)]
        self.result_y = 0.97 - RESULT_PITCH * (len(self.result_names) - 1)
        pitch = (self.result_y - 0.1 - TOP_Y) / (len(self.tags) - 1)
        self.ys = {tag: TOP_Y + pitch * row for row, tag in enumerate(self.tags)}
        #: The first of the equal columns holds the names of the rows.
        self.column_width = 1 / (self.word_count + 1)
        self.xs = [(column + 1.5) * self.column_width for column in range(self.word_count)]
        self.dot_width_px = min(21.0, 340 * pitch)
        self.layer_cache = LayerCache()

    def find_cell(self, layer: str, row: int, step: int) -> Cell | None:
        """Return the cell that a word or a label stands for at `step`."""
        if layer == "words" and 0 <= row < self.word_count:
            return Cell(row, self.decoding.viterbi_tags[row])
        if layer != "labels" or row < 0:
            return None
        # The order is that of `_build_labels`.
        column, index = divmod(row, 1 + len(self.tags) + len(self.result_names))
        if column >= self.word_count:
            return None
        path = self._get_best_path(step)
        best_tag = path[column] if column < len(path) else self.decoding.best_tags[column]
        tags = [best_tag, *self.tags, best_tag, self.decoding.greedy_tags[column]]
        return Cell(column, tags[index] if index < len(tags) else self.decoding.correct_tags[column])

    def build_frame(self, step: int, partway: float, hovered_cell: Cell | None) -> Frame:
        cache, active_column = self.layer_cache, min(step, self.decoding.last_step - step)
        if step == self.decoding.last_step and self.decoding.disagreements:
            active_column = self.decoding.disagreements[0]
        if hovered_cell and hovered_cell.column > step:
            hovered_cell = None
        focus = hovered_cell or Cell(active_column, self._get_best_path(step)[active_column])
        filled_column = min(step, self.word_count - 1)
        return (
            cache.get("fixed", None, self._build_fixed_layers)
            | cache.get("filled", filled_column, self._build_filled_layers, filled_column)
            | cache.get("focus", (step, hovered_cell), self._build_focus_layers, step, focus, hovered_cell is not None)
            | cache.get("charts", focus, charts.build_cell_chart, self.decoding, *focus)
            | {"growing": self._build_growing_layer(step, partway)}
        )

    def _get_best_path(self, step: int) -> list[int]:
        """Return the best tags for the words that have been read by `step`."""
        column = min(step, self.word_count - 1)
        return self.decoding.trace_path(column, self.decoding.best_tags[column])

    def _connect_cells(self, column: int, source: int, target: int, width: float, role: int, opacity: float) -> Segment:
        """Return a segment from the tag `source` in the column before `column` to the tag `target` in it."""
        return self.xs[column - 1], self.ys[source], self.xs[column], self.ys[target], width, role, opacity

    def _connect_path(self, tags: Sequence[int], width: float, role: int, opacity: float) -> list[Segment]:
        return [self._connect_cells(t, *pair, width, role, opacity) for t, pair in enumerate(pairwise(tags), 1)]

    def _create_dot(self, column: int, tag: int, width: float, role: int, opacity: float = 1.0) -> Segment:
        return self.xs[column], self.ys[tag], self.xs[column], self.ys[tag], width, role, opacity

    def _get_dot_width(self, column: int, tag: int) -> float:
        return 4 + (self.dot_width_px - 4) * self.strengths[column][tag]

    def _build_back_pointers(self, column: int) -> list[Segment]:
        sources, strengths = self.decoding.back_pointers[column], self.strengths[column]
        return [
            self._connect_cells(column, sources[tag], tag, 1 + strengths[tag], INK, 0.2 + 0.6 * strengths[tag])
            for tag in self.tags
        ]

    def _build_fixed_layers(self) -> Frame:
        left, right, rule_y = 1.12 * self.column_width, 1 - 0.1 * self.column_width, self.result_y - 0.045
        segments = [(left, y, right, y, 1.0, GUIDE, 0.16) for y in self.ys.values()]
        segments.append((0.0, rule_y, 1.0, rule_y, 1.0, GUIDE, 0.6))
        segments += [self._create_dot(t, tag, 4, GUIDE, 0.6) for t in range(self.word_count) for tag in self.tags]
        return {"grid": build_segment_layer(segments)}

    def _build_filled_layers(self, last_column: int) -> Frame:
        """Return the back-pointers, the greedy path and the cells, up to `last_column`."""
        columns, greedy_tags = range(last_column + 1), self.decoding.greedy_tags[: last_column + 1]
        pointers = [segment for t in columns[1:] for segment in self._build_back_pointers(t)]
        dots: list[Segment] = []
        for t in columns:
            dots.append(self._create_dot(t, greedy_tags[t], self._get_dot_width(t, greedy_tags[t]) + 7, GREEDY))
            dots += [self._create_dot(t, tag, self._get_dot_width(t, tag), INK) for tag in self.tags]
        return {
            "pointers": build_segment_layer(pointers + self._connect_path(greedy_tags, GREEDY_WIDTH_PX, GREEDY, 1)),
            "cells": build_segment_layer(dots),
        }

    def _build_focus_layers(self, step: int, focus: Cell, is_hovered: bool) -> Frame:
        """Return the best path, every candidate for the back-pointer of `focus`, and the text."""
        decoding, path = self.decoding, self._get_best_path(step)
        first_traced = decoding.last_step - step
        segments = self._connect_path(path, PATH_WIDTH_PX, VITERBI, 0.2)[:first_traced]
        segments += self._connect_path(path, PATH_WIDTH_PX, VITERBI, 0.6)[first_traced:]
        segments += [
            self._create_dot(t, path[t], self._get_dot_width(t, path[t]) + 15, VITERBI)
            for t in range(first_traced, self.word_count)
        ]
        if focus.column and (is_hovered or step < self.word_count):
            segments += [self._connect_cells(focus.column, tag, focus.tag, 1, VITERBI, 0.45) for tag in self.tags]
        if is_hovered:
            segments += self._connect_path(decoding.trace_path(*focus), 4, INK, 1)
            segments.append(self._create_dot(*focus, self._get_dot_width(*focus) + 20, INK, 0.2))
        return {
            "paths": build_segment_layer(segments),
            "labels": self._build_labels(step, focus, path, is_hovered or step < self.word_count),
            "words": text.build_sentence_layer(decoding, focus.column),
            "working": text.build_explanation_layer(decoding, step, *focus, is_hovered),
        }

    def _build_labels(self, step: int, focus: Cell, path: list[int], shows_scores: bool) -> Layer:
        """Return each column's word, cells and results, and then the row names. Blank labels take the pointer."""
        decoding, first_traced = self.decoding, self.decoding.last_step - step
        labels = []
        for t, x in enumerate(self.xs):
            is_filled, is_focused = t <= step, t == focus.column
            labels.append((decoding.words[t], x, HEADING_Y, INK if is_filled else MUTED, 0, is_focused, True))
            shows_names = t == focus.column - 1 and t > 1 and self.word_count > MAX_UNSCROLLED_WORDS
            for tag in self.tags:
                if shows_names or (is_focused and shows_scores):
                    label = TAGS[tag] if shows_names else text.format_score(decoding.scores[t, tag])
                    label_x = x + self.column_width * (0.06 + 0.17 * self.strengths[t][tag])
                    is_marked = tag == focus.tag
                    labels.append((label, label_x, self.ys[tag], INK if is_marked else MUTED, 1, is_marked, False))
                else:
                    labels.append(("", x, self.ys[tag], MUTED, 0, False, False))
            differs = is_filled and path[t] != decoding.greedy_tags[t]
            results = [
                (TAGS[path[t]] if is_filled else "", VITERBI, t >= first_traced),
                (TAGS[decoding.greedy_tags[t]] if is_filled else "", GREEDY_TEXT if differs else MUTED, differs),
            ]
            if decoding.correct_tags:
                results.append((TAGS[decoding.correct_tags[t]], INK, False))
            labels += [
                (name, x, self.result_y + RESULT_PITCH * row, role, 0, is_marked, False)
                for row, (name, role, is_marked) in enumerate(results)
            ]
        x = self.column_width
        labels.append(("", x, HEADING_Y, INK, 0, False, True))
        for tag in self.tags:
            labels.append((TAGS[tag], x, self.ys[tag], INK if tag == focus.tag else MUTED, -1, tag == focus.tag, False))
        for row, (name, role) in enumerate(zip(self.result_names, (VITERBI, GREEDY_TEXT, INK), strict=False)):
            labels.append((name, x, self.result_y + RESULT_PITCH * row, role, -1, True, False))
        return transpose_rows(LABEL_COLUMNS, labels)

    def _build_growing_layer(self, step: int, partway: float) -> Layer:
        """Return the segments that the next step adds, each drawn to the fraction `partway` of its length."""
        decoding, column = self.decoding, self.decoding.last_step - step
        segments: list[Segment] = []
        if partway and step + 1 < self.word_count:
            segments = self._build_back_pointers(step + 1)
            source, target = decoding.greedy_tags[step : step + 2]
            segments.append(self._connect_cells(step + 1, source, target, GREEDY_WIDTH_PX, GREEDY, 1))
        elif partway and 0 < column < self.word_count:
            source, target = decoding.viterbi_tags[column - 1 : column + 1]
            segments = [
                (self.xs[column], self.ys[target], self.xs[column - 1], self.ys[source], PATH_WIDTH_PX, VITERBI, 0.5)
            ]
        t = smoothstep(partway)
        return build_segment_layer(
            [
                (x0, y0, x0 + t * (x1 - x0), y0 + t * (y1 - y0), width, role, opacity)
                for x0, y0, x1, y1, width, role, opacity in segments
            ]
        )
