"""Positions the map's words so that none overlap. Coordinates are CSS pixels, with y downwards."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numba import njit

from sims.arrays import BoolVector, F32Matrix, F32Vector, I32Vector

FONT_SIZE_PX, LINE_HEIGHT_PX = 12, 13.0
#: The advance widths of Inter's characters in em, rounded up.
CHARACTER_WIDTHS = dict.fromkeys("ijl'.,: ", 0.28) | dict.fromkeys("ftr", 0.42) | dict.fromkeys("mw…", 0.92)
CHARACTER_WIDTHS |= dict.fromkeys("acekosvxyz", 0.59) | dict.fromkeys("bdghnpqu", 0.62)
MAX_LABEL_LENGTH = 16
#: Labels repel until they are this far apart horizontally, and half as far vertically.
GAP_PX = 6.0
#: Labels may cover this fraction of the map. The remaining words, which are the least frequent, are dots.
MAX_COVERAGE = 0.36
#: In one step: the fraction of the way that a target moves to its anchor, and a label to its target; and the rise in
#: a label's opacity.
LABEL_EASING, SMOOTHING, FADE_RATE = 0.08, 0.15, 0.08
SEPARATION_ITERATIONS = 10
#: Two labels whose anchors are this far apart, in the opposite order, do not collide. They would block each other.
PASSING_DISTANCE_PX = 45.0


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float


class LabelState(NamedTuple):
    """The labels at one step. Its arrays are never modified."""

    box: Box
    #: Separated positions, which jump when a contact changes, and the smoothed positions that are drawn.
    targets: F32Matrix
    centers: F32Matrix
    opacities: F32Vector


def truncate_word(word: str, max_length: int = MAX_LABEL_LENGTH) -> str:
    return word if len(word) <= max_length else word[: max_length - 1] + "…"


@lru_cache(maxsize=4096)
def estimate_width_px(text: str) -> float:
    """Return about the width of `text` at FONT_SIZE_PX. Characters from U+1100, such as CJK, count as one em."""
    return FONT_SIZE_PX * sum(CHARACTER_WIDTHS.get(letter, 0.68 if letter < "\u1100" else 1.0) for letter in text)


@njit(boundscheck=False, error_model="numpy")
def ease_points(points: F32Matrix, positions: F32Matrix, fraction: float) -> None:
    """Move `points` by `fraction` of the way to `positions`, after scaling each row of those to span 0 to 1."""
    for axis in range(2):
        low = high = positions[axis, 0]
        for i in range(positions.shape[1]):
            low, high = min(low, positions[axis, i]), max(high, positions[axis, i])
        for i in range(positions.shape[1]):
            points[axis, i] += fraction * ((positions[axis, i] - low) / max(high - low, 1e-20) - points[axis, i])


@njit(boundscheck=False, error_model="numpy")
def _relax_labels(centers: F32Matrix, anchors: F32Matrix, widths: F32Vector, box: F32Vector, label_count: int) -> None:
    """Pull `centers` towards `anchors`, and then separate the first `label_count` by Gauss-Seidel projection."""
    x, y, pitch = centers[0], centers[1], LINE_HEIGHT_PX + GAP_PX / 2
    for i in range(len(x)):
        easing = LABEL_EASING if i < label_count else 1.0
        x[i] += easing * (anchors[0, i] - x[i])
        y[i] += easing * (anchors[1, i] - y[i])
    pairs, pair_count = np.empty((label_count * label_count // 2 + 1, 2), np.int32), 0
    for i in range(label_count):
        for j in range(i):
            if abs(y[i] - y[j]) < 2 * pitch and abs(x[i] - x[j]) < (widths[i] + widths[j]) / 2 + 2 * pitch:
                dx, dy = anchors[0, i] - anchors[0, j], anchors[1, i] - anchors[1, j]
                if dx * (x[i] - x[j]) + dy * (y[i] - y[j]) > 0 or dx * dx + dy * dy < PASSING_DISTANCE_PX**2:
                    pairs[pair_count, 0], pairs[pair_count, 1] = i, j
                    pair_count += 1
    for _ in range(SEPARATION_ITERATIONS):
        for pair in range(pair_count):
            i, j = pairs[pair, 0], pairs[pair, 1]
            overlap_x = (widths[i] + widths[j]) / 2 + GAP_PX - abs(x[i] - x[j])
            overlap_y = pitch - abs(y[i] - y[j])
            if overlap_x > 0 and overlap_y > 0:
                axis, overlap = (0, overlap_x) if overlap_x < overlap_y else (1, overlap_y)
                shift = overlap / 2 if centers[axis, i] >= centers[axis, j] else -overlap / 2
                centers[axis, i] += shift
                centers[axis, j] -= shift
        for i in range(len(x)):
            x[i] = min(max(x[i], box[0] + widths[i] / 2), box[2] - widths[i] / 2)
            y[i] = min(max(y[i], box[1] + pitch / 2), box[3] - pitch / 2)


@njit(boundscheck=False)
def _select_visible(centers: F32Matrix, widths: F32Vector, candidates: I32Vector) -> BoolVector:
    """Accept each of `candidates`, in order, unless it overlaps one that has been accepted."""
    is_visible, accepted, count = np.zeros(len(widths), np.bool_), np.empty(len(candidates), np.int32), 0
    for i in candidates:
        for index in range(count):
            j = accepted[index]
            is_same_line = abs(centers[1, i] - centers[1, j]) < LINE_HEIGHT_PX - 1
            if is_same_line and abs(centers[0, i] - centers[0, j]) < (widths[i] + widths[j]) / 2 + 1:
                break
        else:
            is_visible[i], accepted[count] = True, i
            count += 1
    return is_visible


@njit(boundscheck=False)
def select_dots(centers: F32Matrix, widths: F32Vector, is_visible: BoolVector) -> BoolVector:
    """Return which words to draw as dots: those with no label, unless the dot would be under another's."""
    is_dot = np.zeros(len(widths), np.bool_)
    for i in range(len(widths)):
        if is_visible[i]:
            continue
        for j in range(len(widths)):
            is_same_line = abs(centers[1, i] - centers[1, j]) < LINE_HEIGHT_PX / 2 + 2
            if is_visible[j] and is_same_line and abs(centers[0, i] - centers[0, j]) < widths[j] / 2 + 3:
                break
        else:
            is_dot[i] = True
    return is_dot


class LabelLayout:
    """The labels of `words` within `box`. The caller holds their state, which is part of the timeline."""

    def __init__(self, words: Sequence[str], box: Box) -> None:
        self.box, self.texts = box, [truncate_word(word) for word in words]
        self.widths = np.array([estimate_width_px(text) for text in self.texts], np.float32)
        size = np.array([[box.right - box.left], [box.bottom - box.top]], np.float32)
        areas = np.cumsum((self.widths + GAP_PX) * (LINE_HEIGHT_PX + GAP_PX / 2))
        self.label_count = int(np.searchsorted(areas, MAX_COVERAGE * size.prod()))
        # The margin leaves space for the labels of a cluster at the edge.
        margin = 0.07 * size
        self._origin, self._scale = np.array([[box.left], [box.top]], np.float32) + margin, size - 2 * margin
        self._bounds = np.array(box, np.float32)

    def create_state(self, points: F32Matrix) -> LabelState:
        """Return labels at equilibrium for `points`, whose coordinates are from 0 to 1."""
        anchors = self._origin + self._scale * points
        targets = anchors.copy()
        for _ in range(30):
            _relax_labels(targets, anchors, self.widths, self._bounds, self.label_count)
        is_visible = _select_visible(targets, self.widths, np.arange(self.label_count, dtype=np.int32))
        return LabelState(self.box, targets, targets, is_visible.astype(np.float32))

    def advance_state(self, state: LabelState, points: F32Matrix) -> LabelState:
        """Return the labels one step later. Of two that collide, the fainter disappears, and later fades back in."""
        targets = state.targets.copy()
        _relax_labels(targets, self._origin + self._scale * points, self.widths, self._bounds, self.label_count)
        centers = state.centers + SMOOTHING * (targets - state.centers)
        candidates = (-state.opacities[: self.label_count]).argsort(kind="stable").astype(np.int32)
        opacities = np.minimum(state.opacities + FADE_RATE, 1) * _select_visible(centers, self.widths, candidates)
        return LabelState(self.box, targets, centers, opacities)

    def select_visible(self, state: LabelState, priority_rows: Sequence[int]) -> BoolVector:
        """Return which labels to draw: `priority_rows`, and the visible labels that they do not overlap."""
        candidates = np.array([*priority_rows, *state.opacities.nonzero()[0].tolist()], np.int32)
        return _select_visible(state.centers, self.widths, candidates)
