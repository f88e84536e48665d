"""Accumulates arrows, lines and labels into layers. An item's `role` selects its colour."""

import math
from collections.abc import Callable
from enum import IntEnum
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from sims.arrays import F64Matrix, F64Vector, U8Vector
from sims.pointer import View
from sims.simulation import Frame, Layer
from sims.toolkit.layers import build_point_layer, freeze, sample_unit_circle, zip_columns
from sims.toolkit.memo import LayerCache

ORIGIN = np.zeros(2)
#: The length of an arrowhead, as a fraction of the view's shorter side.
ARROWHEAD_FRACTION = 0.052


class Role(IntEnum):
    #: The first column, or the first of any two vectors.
    FIRST = 0
    SECOND = 1
    #: The first eigenvector, singular vector or principal axis.
    MAJOR = 2
    MINOR = 3
    INPUT = 4
    OUTPUT = 5
    GUIDE = 6


def sample_circle(segment_count: int) -> F64Matrix:
    """Return the points of `sample_unit_circle`, one to a row."""
    return sample_unit_circle(segment_count)[:, None].view(np.float64)


def normalise(vector: F64Vector) -> F64Vector:
    """Return the unit vector along `vector`, or zero if `vector` is zero."""
    return vector / (math.hypot(*vector.tolist()) or 1)


def build_path_layer(points: ArrayLike, **columns: ArrayLike) -> Layer:
    """Return the layer of the paths `points`, which are indexed by path, vertex and axis."""
    array = np.asarray(points, np.float64)
    return {"xs": array[..., 0], "ys": array[..., 1], **columns}


@lru_cache(maxsize=64)
def _build_role_column(roles: tuple[Role, ...]) -> U8Vector:
    """The column is frozen, so that the player need not compare it with the last frame's."""
    return freeze(np.array(roles, np.uint8))


class LayerBuilder:
    """Builds one frame for `view`. `cache` holds the layers that outlast a frame."""

    def __init__(self, view: View, cache: LayerCache | None = None) -> None:
        self.view, self._cache = view, cache or LayerCache()
        self.size = min(view.width, view.height)
        #: Nothing in view is further than this from the origin.
        self.radius = math.hypot(max(-view.left, view.right), max(-view.bottom, view.top))
        self.layers: Frame = {}
        self._paths: dict[str, list[tuple[Any, Role]]] = {}
        self._markers: dict[str, list[tuple[ArrayLike, Role]]] = {}
        self._labels: list[tuple[tuple[float, ...], str, Role]] = []

    def draw_cached(self, draw: Callable[..., None], *arrays: np.ndarray) -> None:
        """Add the layers of `draw(builder, *arrays)`. It is called only if the view or `arrays` have changed."""

        def build_layers() -> Frame:
            builder = LayerBuilder(self.view)
            draw(builder, *arrays)
            return builder.layers

        self.layers |= self._cache.get(draw.__name__, (self.view, [array.tobytes() for array in arrays]), build_layers)

    def add_path(self, layer: str, role: Role, *points: ArrayLike) -> None:
        """Add a path. All paths of a layer must have the same number of points."""
        self._paths.setdefault(layer, []).append((points, role))

    def add_marker(self, layer: str, role: Role, point: F64Vector) -> None:
        self._markers.setdefault(layer, []).append((point, role))

    def add_line(self, role: Role, direction: F64Vector, point: F64Vector = ORIGIN, layer: str = "lines") -> None:
        """Add a line through `point` that extends beyond the view in both directions."""
        line_direction = normalise(direction)
        nearest = point - (point @ line_direction) * line_direction
        self.add_path(layer, role, nearest - self.radius * line_direction, nearest + self.radius * line_direction)

    def add_arrow(self, role: Role, tip: F64Vector, text: str = "", tail: F64Vector = ORIGIN) -> None:
        end, start = complex(*tip.tolist()), complex(*tail.tolist())
        length = abs(end - start)
        head = (end - start) / (length or 1) * min(ARROWHEAD_FRACTION * self.size, 0.6 * length)
        self.add_path("shafts", role, *[(z.real, z.imag) for z in (start, end - 0.7 * head)])
        corners = end, end - head + 0.42j * head, end - 0.8 * head, end - head - 0.42j * head
        self.add_path("heads", role, *[(z.real, z.imag) for z in corners])
        if text:
            self.add_label(role, tip, text, normalise(tip - tail))

    def get_max_label_y(self, x: float) -> float:
        """Return the highest y at which text at `x` is below the headline. A square view is a small one."""
        view = self.view
        if view.width < 1.3 * view.height:
            return view.top - 0.22 * self.size
        return view.top - 0.16 * self.size if x < view.left + 0.8 * self.size else view.top

    def add_label(self, role: Role, point: F64Vector, text: str, offset: F64Vector = ORIGIN) -> None:
        """Add `text` at `point`, displaced along the unit vector `offset`, or opposite to it if it would not fit."""
        (x, y), (dx, dy) = point.tolist(), offset.tolist()
        view, distance = self.view, self.size * (0.07 + 0.025 * len(text))
        max_y = self.get_max_label_y(x + dx * distance)
        fits_x, fits_y = view.left < x + dx * distance < view.right, view.bottom < y + dy * distance < max_y
        if max_y < y < view.top + 0.1 * self.size:
            y, fits_y = max_y, dy < 0
        # Longer text needs a larger horizontal offset to clear its point.
        self._labels.append(((x, y, (dx if fits_x else -dx) * (4 + len(text)), dy if fits_y else -dy), text, role))

    def build_frame(self) -> Frame:
        frame = dict(self.layers)
        for groups, build_layer in (self._paths, build_path_layer), (self._markers, build_point_layer):
            for layer, items in groups.items():
                shapes, roles = zip(*items, strict=True)
                frame[layer] = build_layer(shapes, role=_build_role_column(roles))
        if self._labels:
            rows, texts, roles = zip(*self._labels, strict=True)
            columns = zip_columns(("x", "y", "right", "up"), np.array(rows, np.float64).T)
            frame["labels"] = columns | {"text": list(texts), "role": _build_role_column(roles)}
        return frame
