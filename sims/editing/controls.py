"""Validates a model's settings, and describes the control of each as JSON values."""

import inspect
import math
import re
from typing import Any

import param

from sims.settings import (
    MAX_TEXT_LENGTH,
    PAGE_PARAMETERS,
    SETTING_TYPES,
    Listed,
    Logarithmic,
    Paragraph,
    get_settings,
)
from sims.simulation import Simulation

#: Options whose labels total about this many characters are a row of buttons. Longer lists are a menu.
MAX_ROW_CHARACTERS = 30
#: An integer setting with a larger range gets a text field in place of a slider.
MAX_SLIDER_POSITIONS = 100_000
#: A control's kind, the properties of its widget, and the details that the page needs to bind it.
WidgetSpec = tuple[str, dict[str, Any], dict[str, Any]]


def check_settings(model: type[Simulation]) -> None:
    """Raise ValueError, with a message that starts with "Model.member", if a figure cannot present a setting."""
    settings = get_settings(model)
    for member in ("restart_on", "work_settings", "presets"):
        if isinstance(names := getattr(model, member), str):
            raise ValueError(f'{model.__name__}.{member} takes a set of names, as in {{"{names}"}}')
        for name in set(names) - settings.keys():
            raise ValueError(f"{model.__name__}.{member} names {name!r}, but the settings are {', '.join(settings)}")
    for name, setting in settings.items():
        qualified_name = f"{model.__name__}.{name}"
        if name in PAGE_PARAMETERS:
            raise ValueError(f"{qualified_name} has the name of one of the page's own URL parameters: rename it")
        if not isinstance(setting, SETTING_TYPES):
            type_names = "Number, Integer, Boolean, Selector, ListSelector, String or CalendarDate"
            raise ValueError(f"{qualified_name} is a param.{type(setting).__name__}; a setting is a {type_names}")
        if isinstance(setting, param.Number) and not setting.constant and None in (setting.bounds or [None]):
            raise ValueError(f"{qualified_name} needs bounds=(low, high), so that a link cannot set an extreme value")


def is_adjustable(setting: Any) -> bool:
    """Return whether `setting` gets a control without the dashboard naming it."""
    return not (setting.constant or (setting.precedence or 0) < 0)


def describe_control(setting: Any) -> dict[str, Any]:
    """Return the fields of a `livefig.controls.Control`, with the properties of its "widget"."""
    unit_match = re.fullmatch(r"(.*) \((.+)\)", setting.label)
    label, unit = unit_match.groups() if unit_match else (setting.label, "")
    kind, widget, details = _describe_widget(setting, label)
    text = {"label": label, "unit": unit, "help": inspect.cleandoc(setting.doc or "")}
    return {"name": setting.name, "kind": kind, **text, "widget": widget, "details": details}


def format_label(name: str) -> str:
    """Capitalise the first letter and keep the case of the others, as in "RK4"."""
    return (name[:1].upper() + name[1:]).replace("_", " ")


def _describe_widget(setting: Any, label: str) -> WidgetSpec:
    if isinstance(setting, param.Boolean):
        return "switch", {"label": label}, {}
    if isinstance(setting, param.Selector):
        values_by_label = setting.names or {format_label(str(value)): value for value in setting.objects}
        labels, details = list(values_by_label), {"values": list(values_by_label.values())}
        if isinstance(setting, param.ListSelector):
            return "several", {"options": labels}, details
        if sum(len(text) + 3 for text in labels) <= MAX_ROW_CHARACTERS + 3:
            return "row", {"options": labels}, details
        return "menu", {"options": labels}, details | {"labels": labels}
    if isinstance(setting, Listed):
        return "listed", {}, {}
    if isinstance(setting, Paragraph):
        # A lower `max_length` would silently truncate a long paste.
        return "paragraph", {"rows": setting.rows, "max_length": 2**31 - 1, "resizable": "height"}, {}
    if isinstance(setting, param.String):
        return "text", {"max_length": MAX_TEXT_LENGTH}, {}
    if isinstance(setting, param.CalendarDate):
        return "date", {}, {"bounds": [str(day) for day in setting.bounds or ()]}
    return _describe_number_widget(setting)


def _describe_number_widget(setting: Any) -> WidgetSpec:
    low, high = setting.get_soft_bounds()
    floor = setting.bounds[0]
    is_integer = isinstance(setting, param.Integer)
    if is_integer and high - low > MAX_SLIDER_POSITIONS:
        return "text", {}, {}
    if is_logarithmic := isinstance(setting, Logarithmic):
        step = 0.05
        start, end = math.log10(low) - step * (floor < low), math.log10(high)
    else:
        step = setting.step or (1 if is_integer else 10 ** math.floor(math.log10((high - low) / 50)))
        start, end = low, high
    details = {"log": is_logarithmic, "floor": floor if is_logarithmic else low, "low": low, "high": high}
    return "slider", {"start": start, "end": end, "step": step}, details
