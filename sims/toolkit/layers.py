"""Converts arrays to the columns of a layer."""

from collections.abc import Iterable, Sequence
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike

from sims.simulation import Frame, Layer

#: Breaks a line whose points are x + iy.
LINE_BREAK = complex(np.nan, np.nan)
#: Values of these types cannot change.
SCALAR_TYPES = {str, int, float, bool, type(None)}


class FrozenLayer(dict[str, Any]):
    """The result of `freeze_layer`. The player skips one that it has sent. `|` and `copy` return a plain layer."""

    def _reject_change(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError("a frozen layer cannot be changed; use `layer | columns` to create another")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _reject_change

    def __reduce__(self) -> tuple[Any, ...]:
        """A deep copy's arrays are writeable, so it is a plain layer."""
        return dict, (dict(self),)


def zip_columns(names: Sequence[str], values: Iterable[Any]) -> Layer:
    """Return a layer with a column for each of `names`. The string "xy" is two names."""
    if isinstance(values, np.ndarray) and len(values) == len(names):
        # An array ends its iteration by formatting and raising an IndexError, which is slow.
        return dict(zip(names, values, strict=False))
    return dict(zip(names, values, strict=True))


def build_xy_layer(points: ArrayLike) -> Layer:
    """Return the rows of `points` as float32 columns x and y. That suffices for drawing, and halves the transfer."""
    array = np.ascontiguousarray(points, np.float32)
    if len(array) != 2:
        raise ValueError(f"points must have 2 rows; got {len(array)}")
    return {"x": array[0], "y": array[1]}


def build_xyz_layer(points: ArrayLike) -> Layer:
    """Return the rows of `points` as float32 columns x, y and z."""
    array = np.ascontiguousarray(points, np.float32)
    if len(array) != 3:
        raise ValueError(f"points must have 3 rows; got {len(array)}")
    return {"x": array[0], "y": array[1], "z": array[2]}


def build_point_layer(points: ArrayLike, **extra_columns: Any) -> Layer:
    """Return float64 columns x and y from `points` of shape (n, 2), with `extra_columns`."""
    array = np.asarray(points, np.float64)
    return {"x": array[:, 0], "y": array[:, 1], **extra_columns}


def join_polylines(*vertices: np.ndarray) -> np.ndarray:
    """Return polylines separated by NaN. The k-th runs through the k-th column of each of `vertices`."""
    polylines = np.empty((*vertices[0].shape, len(vertices) + 1), np.result_type(*vertices))
    for index, points in enumerate((*vertices, np.nan)):
        polylines[..., index] = points
    return polylines.reshape(len(polylines), -1)


def build_arrow_polyline(tails: np.ndarray, shafts: np.ndarray, max_head_length: float) -> np.ndarray:
    """Return one NaN-separated polyline for all arrows, with heads of at most `max_head_length`. Points are x + iy."""
    tips, breaks = tails + shafts, np.full(len(tails), LINE_BREAK)
    barb = shafts * np.minimum(0.4, max_head_length / np.maximum(np.abs(shafts), 1e-300))
    return np.array([tails, tips, breaks, tips - barb * (1 + 0.5j), tips, tips - barb * (1 - 0.5j), breaks]).T.ravel()


def transpose_rows(names: Sequence[str], rows: Sequence[Sequence[Any]]) -> Layer:
    """Convert `rows` of numbers and text to columns called `names`."""
    return {name: [row[index] for row in rows] for index, name in enumerate(names)}


def clip_for_log_axis(layer: Layer, minimum: float, *names: str) -> Layer:
    """Raise the values of the named columns to at least `minimum`, since a logarithmic axis cannot show 0."""
    return layer | {name: np.maximum(layer[name], minimum) for name in names}


def freeze(values: Any) -> Any:
    """Make an array read-only, or a list a tuple, so that the player need not compare it with the last frame's."""
    if isinstance(values, (list, tuple)):
        return tuple(values if SCALAR_TYPES.issuperset(map(type, values)) else map(freeze, values))
    if isinstance(values, np.ndarray):
        values.setflags(write=False)
    return values


def freeze_layer(layer: Layer) -> Layer:
    """Apply `freeze` to every column, and return them as a layer that cannot be changed."""
    if type(layer) is FrozenLayer:
        return layer
    return FrozenLayer({name: freeze(values) for name, values in layer.items()})


def freeze_frame(frame: Frame) -> Frame:
    """Apply `freeze` to every column of every layer."""
    return {name: freeze_layer(layer) for name, layer in frame.items()}


def triangulate_grid(row_count: int, column_count: int) -> np.ndarray:
    """Return the vertex indices of two triangles for each cell of a grid whose nodes are in row-major order."""
    indices = np.arange(row_count * column_count, dtype=np.int32).reshape(row_count, column_count)
    a, b, c, d = (part.ravel() for part in (indices[:-1, :-1], indices[:-1, 1:], indices[1:, 1:], indices[1:, :-1]))
    return np.concatenate([[a, b, c], [a, c, d]], axis=1)


def smoothstep(t: Any) -> Any:
    """Map [0, 1] to [0, 1], with zero slope at both ends."""
    return t * t * (3 - 2 * t)


def sample_unit_circle(segment_count: int) -> np.ndarray:
    """Return points x + iy on the unit circle, with the first repeated at the end."""
    return np.exp(1j * np.linspace(0, 2 * np.pi, segment_count + 1))
