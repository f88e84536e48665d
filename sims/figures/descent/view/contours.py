"""A loss sampled over a region, and its contours: filled bands, shaded edges and labels."""

import math
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from contourpy import contour_generator

from sims.arrays import F64Matrix, F64Vector
from sims.descent import Loss
from sims.pointer import View
from sims.simulation import Frame
from sims.toolkit.layers import freeze_frame

from .formatting import build_shape_layer, format_number

LEVEL_COUNT = 18
#: Losses are clipped to this magnitude, so that their differences cannot overflow.
MAX_LOSS = 1e150
#: Edges are quantised into this many shades, by their angle to the light.
SHADE_COUNT = 14
#: As fractions of the view's size: the minimum distance between labels, and the gap in a labelled contour.
LABEL_SPACING, LABEL_GAP = 0.15, 0.024


def get_view_size(view: View) -> float:
    """Return the geometric mean of the width and the height."""
    return math.sqrt(view.width * view.height)


def choose_levels(sorted_losses: F64Vector) -> F64Vector:
    """Choose round numbers that divide the losses into bands, which on a quadratic have about equal widths."""
    quantiles = np.linspace(0.07, 1, LEVEL_COUNT + 1) ** 1.9
    raw_levels = sorted_losses[(quantiles * (len(sorted_losses) - 1)).astype(int)].tolist()
    levels = set()
    for level, next_level in pairwise(raw_levels):
        if next_level - level > max(1e-12 * abs(level), 1e-200):
            gap = (next_level - level) / 2
            unit = 10.0 ** math.floor(math.log10(gap))
            unit *= 5 if gap >= 5 * unit else 2 if gap >= 2 * unit else 1
            levels.add(float(f"{round(level / unit) * unit:.14g}"))
    return np.array(sorted(level for level in levels if sorted_losses[0] < level < sorted_losses[-1]))


def join_contours(points: list[Any], offsets: list[Any]) -> F64Matrix:
    """Join contourpy's rings or lines into rows of x and y, with NaN after each."""
    if points[0] is None:
        return np.zeros((2, 0))
    return np.insert(points[0], offsets[0][1:].astype(np.intp), np.nan, axis=0).T


class ContourMap:
    """The grid extends past `view` by `margin`, a fraction of its size, so that a pan reveals no blank area."""

    def __init__(self, loss: Loss, view: View, sample_count: int, margin: float = 0.0) -> None:
        self.loss, self.view, self.size = loss, view, get_view_size(view)
        padding = margin * self.size
        self.xs, self.ys = (
            np.linspace(
                low - padding, high + padding, min(max(round(sample_count * (high - low) / self.size), 8), 1000)
            )
            for low, high in ((view.left, view.right), (view.bottom, view.top))
        )
        self.losses = np.clip(loss.evaluate_grid(self.xs, self.ys), -MAX_LOSS, MAX_LOSS)
        self.is_undefined = np.isnan(self.losses)
        #: Every defined sample, lowest first.
        self.sorted_losses = np.zeros(1) if self.is_undefined.all() else np.sort(self.losses[~self.is_undefined])
        self.levels = choose_levels(self.sorted_losses)
        self._generator = self._create_generator(self.losses)

    def _create_generator(self, values: Any) -> Any:
        output_format = "ChunkCombinedOffset"
        return contour_generator(self.xs, self.ys, values, line_type=output_format, fill_type=output_format)

    @cached_property
    def lines(self) -> list[F64Matrix]:
        """The contours of each level. The higher loss is on the left of each."""
        return [join_contours(*self._generator.lines(level)) for level in self.levels]

    @cached_property
    def layers(self) -> Frame:
        limits = [-2 * MAX_LOSS, *self.levels, 2 * MAX_LOSS]
        bands = [join_contours(*self._generator.filled(low, high)) for low, high in pairwise(limits)]
        labels = self._build_label_layer()
        layers = {
            "bands": build_shape_layer(bands, height=np.linspace(0, 1, len(bands))),
            "edges": self._build_edge_layer(labels["x"] + 1j * labels["y"]),
            "levels": labels,
            **self._build_undefined_layers(),
        }
        return freeze_frame(layers)

    def _build_undefined_layers(self) -> Frame:
        """Outline and label the region where the loss is undefined."""
        rows, columns = np.nonzero(self.is_undefined)
        if not len(rows):
            return {"undefined": build_shape_layer([]), "undefined_label": {"x": [], "y": [], "text": []}}
        x, y = self.xs[columns], self.ys[rows]
        label_indices = [np.argmin(np.hypot(x - x.mean(), y - y.mean()))] * (len(rows) > self.is_undefined.size / 100)
        region = join_contours(*self._create_generator(self.is_undefined.astype(float)).filled(0.01, 2))
        label = {"x": x[label_indices], "y": y[label_indices], "text": ["undefined"] * len(label_indices)}
        return {"undefined": build_shape_layer([region]), "undefined_label": label}

    def _build_edge_layer(self, label_positions: Any) -> dict[str, Any]:
        """Shade each contour as the edge of a terrace lit from the top left (Tanaka 1950)."""
        x, y = np.concatenate([np.zeros((2, 0)), *self.lines], axis=1)
        for label in label_positions:
            x[(x - label.real) ** 2 + (y - label.imag) ** 2 < (LABEL_GAP * self.size) ** 2] = np.nan
        dx, dy = np.diff(x), np.diff(y)
        facing = -(dx + dy) / (math.sqrt(2) * np.hypot(dx, dy) + 1e-300)
        shades = np.floor((facing + 1) * (0.4999 * SHADE_COUNT))
        strokes = []
        for shade in range(SHADE_COUNT if len(x) else 0):
            has_shade = shades == shade
            is_vertex = np.append(has_shade, False) | np.append(False, has_shade)
            # One NaN is enough to end a stroke.
            is_included = is_vertex | np.append(False, is_vertex[:-1])
            strokes.append(np.where(is_vertex[is_included], [x[is_included], y[is_included]], np.nan))
        return build_shape_layer(strokes, facing=np.linspace(-1, 1, SHADE_COUNT)[: len(strokes)])

    def _build_label_layer(self) -> dict[str, Any]:
        """Put each level's label where its contour is straight, near horizontal and clear of other labels."""
        view, margin = self.view, 0.07 * self.size
        positions: list[complex] = []
        angles, texts = [], []
        for level, (x, y) in zip(self.levels, self.lines, strict=True):
            line = x + 1j * y
            before, candidates, after = line[:-8:3], line[4:-4:3], line[8::3]
            chord = after - before
            is_usable = (view.left + margin < candidates.real) & (candidates.real < view.right - margin)
            is_usable &= (view.bottom + margin < candidates.imag) & (candidates.imag < view.top - margin)
            is_usable &= np.abs(before + after - 2 * candidates) < 0.25 * np.abs(chord)
            candidates, chord = candidates[is_usable], chord[is_usable]
            scores = np.abs(chord.real) / np.abs(chord) + 0.1 * (candidates.real + 0.3 * candidates.imag) / self.size
            scores[(np.abs(candidates[:, None] - positions) < LABEL_SPACING * self.size).any(axis=1)] = -np.inf
            if scores.max(initial=-np.inf) > -np.inf:
                best = scores.argmax()
                positions.append(candidates[best])
                angles.append((np.angle(chord[best]) + math.pi / 2) % math.pi - math.pi / 2)
                texts.append(format_number(level, 14))
        return {"x": np.real(positions), "y": np.imag(positions), "angle": np.array(angles), "text": texts}
