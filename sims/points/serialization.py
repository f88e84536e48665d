"""Encodes a cloud for a link: as integer grid coordinates if its scaling is the identity, else in data units."""

from typing import Any

import numpy as np

from sims.toolkit import url_state
from sims.toolkit.axis_scaling import MAX_MAGNITUDE, Axis, AxisScaling
from sims.toolkit.state_validation import is_number_list

from .cloud import CLASSES, GRID_STEPS_PER_UNIT, MAX_COORDINATE, Cloud
from .table_import import MAX_NAME_LENGTH

#: More points than this never fit in a link, so they are not encoded at all.
MAX_LINK_POINTS = 4000
#: The length that is reserved in a link for the rest of a figure's state.
RESERVED_CHARACTERS = 400


def encode_cloud(cloud: Cloud) -> dict[str, Any] | None:
    """Return JSON values, or None if they do not fit in a link."""
    if len(cloud) > MAX_LINK_POINTS:
        return None
    state: dict[str, Any] = {}
    if cloud.scaling == AxisScaling():
        state["x"], state["y"] = np.rint(GRID_STEPS_PER_UNIT * cloud.scaled_xy).astype(np.int32).tolist()
    else:
        state |= {"x": cloud.x.tolist(), "y": cloud.y.tolist(), "sheet": [list(axis) for axis in cloud.scaling]}
    if cloud.labels.any():
        state["labels"] = "".join(map(str, cloud.labels.tolist()))
    if cloud.classes != CLASSES:
        state["classes"] = list(cloud.classes)
    return state if len(url_state.encode_state(state)) <= url_state.MAX_VALUE_LENGTH - RESERVED_CHARACTERS else None


def parse_cloud(state: Any) -> Cloud:
    """Reverse `encode_cloud`, or raise ValueError."""
    if not isinstance(state, dict):
        raise ValueError(f"points must be an object; got {state!r:.40}")
    x, y = (parse_numbers(state.get(name), MAX_LINK_POINTS, name) for name in "xy")
    digits, classes = state.get("labels", "0" * len(x)), state.get("classes", list(CLASSES))
    if len(x) != len(y):
        raise ValueError(f"x and y must have the same length; got {len(x)} and {len(y)}")
    if not (isinstance(digits, str) and set(digits) <= set("0123") and len(digits) == len(x)):
        raise ValueError(f"labels must be {len(x)} digits from 0 to 3; got {digits!r:.40}")
    if not (isinstance(classes, list) and len(classes) == len(CLASSES) and all(map(_is_valid_name, classes))):
        raise ValueError(f"classes must be {len(CLASSES)} names; got {classes!r:.40}")
    labels = np.array(list(map(int, digits)), np.int32)
    if "sheet" in state:
        scaling = AxisScaling(_parse_axis(state["sheet"][0]), _parse_axis(state["sheet"][1]))
        cloud = Cloud(x, y, labels, scaling, tuple(classes))
    else:
        cloud = Cloud(x / GRID_STEPS_PER_UNIT, y / GRID_STEPS_PER_UNIT, labels, AxisScaling(), tuple(classes))
    check_bounds(cloud.scaled_xy, "points")
    return cloud


def parse_numbers(values: Any, max_count: int, name: str) -> np.ndarray:
    """Return a list from a link as an array, or raise a ValueError that includes `name`."""
    max_value = 10 * MAX_MAGNITUDE
    if not (is_number_list(values) and len(values) <= max_count and all(abs(value) <= max_value for value in values)):
        raise ValueError(f"{name} must be at most {max_count:,} numbers within ±{max_value:g}; got {values!r:.40}")
    return np.array(values, np.float64)


def check_bounds(coordinates: np.ndarray, name: str) -> None:
    """Raise ValueError if scaled `coordinates` exceed MAX_COORDINATE by more than rounding could."""
    if (magnitude := np.abs(coordinates).max(initial=0)) > 1.01 * MAX_COORDINATE:
        raise ValueError(f"the scaled coordinates of {name} must be within ±{MAX_COORDINATE:g}; got {magnitude:g}")


def _parse_axis(values: Any) -> Axis:
    center, half_range = parse_numbers(values[1:], 2, "the range of an axis").tolist()
    if not _is_valid_name(values[0]) or half_range < 1 / MAX_MAGNITUDE:
        raise ValueError(f"an axis must be a name, a center and a positive half-range; got {values!r:.40}")
    return Axis(values[0], center, half_range)


def _is_valid_name(name: Any) -> bool:
    return (
        isinstance(name, str) and 0 < len(name) <= MAX_NAME_LENGTH and not any("\ud800" <= c <= "\udfff" for c in name)
    )
