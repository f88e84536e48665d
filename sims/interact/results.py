"""Converts what a function returns to layers and readouts."""

from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

import numpy as np

from sims.simulation import Frame, Layer, Readouts
from sims.toolkit.layers import triangulate_grid

#: The layer that holds the function's columns.
DATA_LAYER = "data"
USAGE = 'Return {"x": x, "y": y, ...} with an array for each column, or a 2-D array'

type PlotKind = Literal["lines", "heat_map", "line_3d", "surface", "custom"]


class Result(NamedTuple):
    kind: PlotKind
    #: The names of the columns: x and then each line, or x, y and the value.
    names: list[str]
    frame: Frame
    readouts: Readouts
    #: For a heat map or a surface, its x, its y and its values by row and column.
    grid: tuple[np.ndarray, np.ndarray, np.ndarray] | None = None

    def export_tables(self) -> Frame:
        if self.grid is None:
            return self.frame
        return {DATA_LAYER: dict(zip(self.names, map(np.ravel, np.broadcast_arrays(*self.grid)), strict=True))}


def convert_result(returned: Any, has_custom_plot: bool) -> Result:
    """Scalars and strings become readouts. With `has_custom_plot` the rest is left as it is, and a dict is a layer."""
    items = _name_items(returned)
    readouts = {name: np.asarray(item).item() for name, item in items.items() if _is_scalar(item)}
    layers = {name: item for name, item in items.items() if isinstance(item, dict)}
    columns = {name: item for name, item in items.items() if name not in readouts and name not in layers}
    for name in (name for name, value in readouts.items() if isinstance(value, complex)):
        raise TypeError(f'"{name}" is complex. Return its .real, .imag or abs()')
    if has_custom_plot:
        return Result("custom", [*columns], ({DATA_LAYER: columns} if columns else {}) | layers, readouts)
    if layers or not columns:
        problem = f'"{next(iter(layers))}" is a dict, which needs plot=' if layers else "there is no array to plot"
        raise TypeError(f"{problem}. {USAGE}")
    arrays = {name: _to_array(name, column) for name, column in columns.items()}
    if any(array.ndim > 1 for array in arrays.values()):
        return _convert_grid(arrays, readouts)
    if len(arrays) == 1:
        (name, array), *_ = arrays.items()
        arrays = {"row" if name == "index" else "index": np.arange(len(array), dtype=np.int32)} | arrays
    if len({len(array) for array in arrays.values()}) > 1:
        raise TypeError(f"the columns differ in length: {_describe_shapes(arrays)}")
    return Result("line_3d" if [*arrays] == ["x", "y", "z"] else "lines", [*arrays], {DATA_LAYER: arrays}, readouts)


def _is_scalar(item: Any) -> bool:
    return np.isscalar(item) or getattr(item, "shape", None) == ()


def _name_items(returned: Any) -> dict[str, Any]:
    """Accept a mapping or a data frame, a named tuple, a tuple of columns, or one array."""
    if hasattr(returned, "_asdict"):
        returned = returned._asdict()
    if hasattr(returned, "keys") and getattr(returned, "ndim", 2) == 2:
        return {str(name): returned[name] for name in returned.keys()}  # noqa: SIM118
    if isinstance(returned, tuple) and len(returned) > 1 and not any(map(_is_scalar, returned)):
        if len(returned) == 3 and np.ndim(returned[2]) == 2:
            return dict(zip("xyz", returned, strict=True))
        y_names = [f"y{number}" for number in range(1, len(returned))] if len(returned) > 2 else ["y"]
        return dict(zip(["x", *y_names], returned, strict=True))
    if not isinstance(returned, Iterable) or isinstance(returned, str):
        raise TypeError(f"the function returned {type(returned).__name__}. {USAGE}")
    return {"value": returned}


def _to_array(name: str, column: Any) -> np.ndarray:
    array = np.asarray(column)
    if array.dtype.kind == "c":
        raise TypeError(f'"{name}" is complex. Return its .real, .imag or abs()')
    if array.dtype.kind not in "biuf" or array.ndim > 2:
        raise TypeError(f'"{name}" must be numbers in one or two dimensions; got {array.dtype} of shape {array.shape}')
    return array.astype(np.float64)


def _describe_shapes(arrays: dict[str, np.ndarray]) -> str:
    return ", ".join(f'"{name}" has shape {array.shape}' for name, array in arrays.items())


def _convert_grid(arrays: dict[str, np.ndarray], readouts: Readouts) -> Result:
    """`arrays` is one 2-D array, or x, y and that array. x and y may be vectors or come from np.meshgrid."""
    *axis_names, value_name = arrays
    values = arrays[value_name]
    if values.ndim != 2 or not values.size or len(axis_names) not in (0, 2):
        raise TypeError(f"return one 2-D array, alone or after its x and y: {_describe_shapes(arrays)}")
    x, y = (arrays[name] for name in axis_names) if axis_names else (np.arange(size) for size in values.shape[::-1])
    if x.ndim == 2 and len(x) > 1 and (x == x[:, :1]).all():
        # np.mgrid and indexing="ij" put x on the first axis.
        x, y, values = x.T, y.T, values.T
    x, y = np.atleast_2d(x), (y[:, None] if y.ndim == 1 else y)
    row_count, column_count = values.shape
    if x.shape not in {(1, column_count), values.shape} or y.shape not in {(row_count, 1), values.shape}:
        raise TypeError(f"the 2-D array needs a row for each y and a column for each x: {_describe_shapes(arrays)}")
    names = [*(axis_names or ["column", "row"]), value_name]
    if names == ["x", "y", "z"]:
        vertices = dict(zip(names, map(np.ravel, np.broadcast_arrays(x, y, values)), strict=True))
        faces = triangulate_grid(row_count, column_count)
        faces = faces[:, np.isfinite(vertices["z"])[faces].all(axis=0)]
        frame = {DATA_LAYER: vertices, "faces": dict(zip("abc", faces, strict=True))}
        return Result("surface", names, frame, readouts, (x, y, values))
    return Result("heat_map", names, {DATA_LAYER: _build_image_layer(names, x, y, values)}, readouts, (x, y, values))


def _build_image_layer(names: list[str], x: np.ndarray, y: np.ndarray, values: np.ndarray) -> Layer:
    """Each value is at the center of its pixel."""
    layer: Layer = {}
    for name, coordinates, start_key, size_key, axis in ((names[0], x, "x", "dw", 1), (names[1], y, "y", "dh", 0)):
        count, first, last = values.shape[axis], coordinates.flat[0], coordinates.flat[-1]
        spacing = abs(last - first) / (count - 1) if count > 1 else 1.0
        expected = np.expand_dims(np.linspace(first, last, count), 1 - axis)
        if not (np.abs(coordinates - expected) < 0.01 * spacing).all():
            raise TypeError(f'a heat map needs evenly spaced "{name}". For a logarithmic axis, return its logarithm')
        values = np.flip(values, axis) if last < first else values
        layer |= {start_key: [float(min(first, last) - spacing / 2)], size_key: [float(count * spacing)]}
    return layer | {"image": [np.ascontiguousarray(values)]}
