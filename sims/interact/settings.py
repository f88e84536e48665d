"""Converts the keyword abbreviations of `panel.interact` to settings."""

import copy
from collections.abc import Iterable, Mapping
from inspect import Parameter
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np
import param

NO_DEFAULT = Parameter.empty


class fixed(NamedTuple):
    """An argument that has this value and no control."""

    value: Any


class Control(NamedTuple):
    """A setting, and the argument that each of its options stands for if it is a menu."""

    setting: Any
    arguments: dict[Any, Any] | None = None


def create_control(name: str, abbreviation: Any, default: Any) -> Control:
    """Return the control for the argument `name`, whose default in the function's signature is `default`."""
    label = name.replace("_", " ")
    if isinstance(abbreviation, param.Parameter):
        return Control(copy.copy(abbreviation))
    if isinstance(abbreviation, bool | np.bool):
        return Control(param.Boolean(bool(default if isinstance(default, bool) else abbreviation), label=label))
    if isinstance(abbreviation, str):
        return Control(param.String(default if isinstance(default, str) else abbreviation, label=label))
    if _is_number(abbreviation):
        bounds = sorted([-abbreviation, 3 * abbreviation]) if abbreviation else [abbreviation, abbreviation + 1]
        return Control(_create_slider(name, label, tuple(bounds), default if _is_number(default) else abbreviation))
    if isinstance(abbreviation, tuple) and 2 <= len(abbreviation) <= 4 and all(map(_is_number, abbreviation[:2])):
        return Control(_create_slider(name, label, abbreviation, default))
    if isinstance(abbreviation, Iterable):
        return _create_menu(name, label, abbreviation, default)
    raise TypeError(
        f"{name}={abbreviation!r:.60} cannot be a control. Use (low, high), (low, high, step), a list or dict of "
        "options, a number, a bool, a string, a param parameter, Point, Curve or fixed(value)"
    )


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def _create_slider(name: str, label: str, abbreviation: tuple[Any, ...], default: Any) -> Any:
    """`abbreviation` is (low, high), and may go on with the step and the initial value."""
    low, high = abbreviation[:2]
    step, value = (*abbreviation[2:], None, None)[:2]
    if not (np.isfinite([low, high]).all() and low < high and (step is None or (_is_number(step) and step > 0))):
        raise ValueError(f"{name} needs finite bounds with low < high, and a positive step; got {abbreviation}")
    value = default if _is_number(default) else value
    number_type = int if all(isinstance(item, Integral | None) for item in (low, high, step, value)) else float
    if value is None:
        value = low + (round((high - low) / 2 / step) * step if step else (high - low) / 2)
    if not low <= value <= high:
        raise ValueError(f"the default of {name}, {value}, is outside its range ({low}, {high})")
    setting_type: Any = param.Integer if number_type is int else param.Number
    bounds = number_type(low), number_type(high)
    return setting_type(number_type(value), bounds=bounds, step=step and number_type(step), label=label)


def _create_menu(name: str, label: str, options: Iterable[Any], default: Any) -> Control:
    """A setting's value must be text or a number, so any other option goes by its label."""
    if isinstance(options, set | frozenset):
        raise TypeError(f"the options of {name} need an order: use a list instead of a set")
    if isinstance(options, Mapping):
        pairs = [(str(key), value) for key, value in options.items()]
    else:
        pairs = [(_get_option_label(option), option) for option in options]
    arguments = dict(pairs)
    if not pairs or len({text.strip().lower() for text in arguments}) < len(pairs):
        raise ValueError(f"{name} needs options with distinct labels, as in {{'label': value}}; got {list(arguments)}")
    matches = [text for text, option in pairs if option is default or (np.isscalar(option) and option == default)]
    if default is not NO_DEFAULT and default is not None and not matches:
        raise ValueError(f"the default of {name}, {default!r:.60}, is not among its options {list(arguments)}")
    initial = matches[0] if matches else pairs[0][0]
    return Control(param.Selector(default=initial, objects={text: text for text in arguments}, label=label), arguments)


def _get_option_label(option: Any) -> str:
    return f"{option:.12g}" if isinstance(option, float) else getattr(option, "__name__", str(option))
