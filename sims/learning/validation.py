"""Converts a caller's data to arrays, or raises a ValueError that names the invalid argument or cell."""

import math
import numbers
from typing import Any

import numpy as np

from sims.arrays import F64Matrix, F64Vector, I32Vector

#: Sums of squares of anything larger may overflow.
MAX_MAGNITUDE = 1e100


def check_matrix(values: Any, name: str = "X") -> F64Matrix:
    """Return a matrix of finite numbers with a row for each sample, and at least one row and column."""
    rows = _to_finite_array(values, name)
    if rows.ndim and not len(rows):
        raise ValueError(f"{name} has no points")
    if rows.ndim != 2 or not rows.size:
        raise ValueError(f"{name} must have a row for each point and a column for each feature; got shape {rows.shape}")
    return rows


def check_queries(values: Any, column_count: int, name: str = "queries") -> F64Matrix:
    """Return any number of rows, each with `column_count` columns."""
    rows = _to_finite_array(values, name)
    if rows.ndim and not len(rows):
        return np.zeros((0, column_count))
    if rows.ndim != 2 or rows.shape[1] != column_count:
        raise ValueError(f"{name} must be rows of {column_count} numbers, as X is; got shape {rows.shape}")
    return rows


def check_targets(values: Any, row_count: int) -> F64Vector:
    """Return a finite number for each row."""
    return _check_length(_to_finite_array(values, "y"), row_count)


def encode_labels(values: Any, row_count: int) -> tuple[np.ndarray, I32Vector]:
    """Return the sorted distinct labels, and each row's code, its index among them. Labels may be text."""
    labels = _check_length(np.asarray(values, dtype=object), row_count).tolist()
    for row, label in enumerate(labels):
        if label is None or label != label:
            raise ValueError(f"y[{row}] is missing")
    try:
        label_to_code = {label: index for index, label in enumerate(sorted(set(labels)))}
    except TypeError:
        raise ValueError("y must be all numbers or all text") from None
    return np.array([*label_to_code]), np.array([label_to_code[label] for label in labels], np.int32)


def check_scalar(value: Any, name: str, allow_zero: bool = True) -> float:
    """Return `value` if it is finite and positive, or 0 with `allow_zero`."""
    if not (isinstance(value, numbers.Real) and 0 <= float(value) < math.inf and (allow_zero or value)):
        raise ValueError(f"{name} must be a finite number {'of at least' if allow_zero else 'above'} 0; got {value!r}")
    return float(value)


def check_problem_size(description: str, size: int, limit: int) -> None:
    """Raise ValueError if `size`, a product of dimensions that `description` names, is above `limit`."""
    if size > limit:
        raise ValueError(f"the problem is too large: {description} must be at most {limit:,}; got {size:,}")


def _to_finite_array(values: Any, name: str) -> Any:
    try:
        array = np.asarray(np.asarray(values).astype(np.float64, copy=False), order="C")
    except TypeError, ValueError, OverflowError:
        raise ValueError(f"{name} must hold only numbers, in rows of equal length") from None
    is_valid = np.abs(array) <= MAX_MAGNITUDE
    if not is_valid.all():
        index = np.argwhere(~is_valid)[0].tolist()
        cause = "is missing (NaN)" if np.isnan(array[tuple(index)]) else f"is beyond ±{MAX_MAGNITUDE:g}"
        raise ValueError(f"{name}{index} {cause}")
    return array


def _check_length(values: Any, row_count: int) -> Any:
    if values.shape not in {(row_count,), (row_count, 1)}:
        raise ValueError(f"y must have one value for each of the {row_count} rows of X; got shape {values.shape}")
    return values.reshape(row_count)
