"""Declares, parses and formats settings."""

import datetime
import math
from collections.abc import Callable
from typing import Any

import param

from sims import messages

MAX_TEXT_LENGTH = 10_000
#: "figure-eight" is as good as "figure_eight".
UNDERSCORE_TO_HYPHEN = str.maketrans("_", "-")
BOOLEAN_WORDS = {
    "1": True,
    "true": True,
    "yes": True,
    "on": True,
    "0": False,
    "false": False,
    "no": False,
    "off": False,
}


#: The page's own URL parameters.
PAGE_PARAMETERS = {"paused", "theme", "controls", "state", "step"}
#: With the members of `Simulation`, the names that no setting can have.
RESERVED_NAMES = {*PAGE_PARAMETERS, "steps", "halted"}


class Logarithmic(param.Number):
    """A number whose slider moves in ratios, across `softbounds` or else `bounds`. Its far left is the lower bound."""


class Listed(param.Integer):
    """A position, from 1, among the labels in the readout `NAME_options`. Its menu shows while there are any."""


class Paragraph(param.String):
    """Text of up to `longest` characters, in a box `rows` lines tall. It applies as it is typed."""

    __slots__ = ["longest", "rows"]

    def __init__(self, default: str = "", *, rows: int = 4, longest: int = MAX_TEXT_LENGTH, **options: Any) -> None:
        super().__init__(default, **options)
        self.rows, self.longest = rows, longest


class Notation(param.String):
    """Text in a syntax that the model checks, such as a formula. Unlike free text, it appears in the page's address."""


SETTING_TYPES = (param.Boolean, param.CalendarDate, param.Number, param.Selector, param.String)


def get_settings(model: type[param.Parameterized]) -> dict[str, Any]:
    """Return a model's settings by name, the seed last."""
    settings = {name: setting for name, setting in model.param.objects(False).items() if name != "name"}
    return dict(sorted(settings.items(), key=lambda item: item[0] == "seed"))


def is_free_text(setting: Any) -> bool:
    """Return whether a setting holds text that reaches a URL only when the reader shares it."""
    return isinstance(setting, param.String) and not isinstance(setting, Notation)


def get_assigned_values(sim: param.Parameterized) -> dict[str, Any]:
    """Return the values assigned to settings. `param`'s public API is too slow to call for every frame."""
    return dict(sim._param__private.values)


def assign_declared_values(sim: param.Parameterized) -> None:
    """Give each unassigned setting its default. `param` would otherwise catch a KeyError at every read."""
    values, classes = sim._param__private.values, type(sim).__mro__
    for name, setting in get_settings(type(sim)).items():
        # A subclass may hide a setting with an attribute of its own.
        if next(vars(cls)[name] for cls in classes if name in vars(cls)) is setting:
            values.setdefault(name, setting.default)


def create_value_getter(name: str) -> Callable[[Any], Any]:
    """Return a function that reads a setting of a group's model. `param`'s descriptors take up to three calls."""

    def get_value(group: Any) -> Any:
        try:
            return group._model._param__private.values[name]
        except KeyError, AttributeError:
            return getattr(group._model, name)

    return get_value


def describe_valid_values(setting: Any, translate: Callable[..., str] = messages.translate) -> str:
    """Return a phrase for the values that `setting` accepts, such as "a number between 0 and 1"."""
    if isinstance(setting, param.Boolean):
        return translate("valid_boolean")
    if isinstance(setting, param.Selector):
        options = ", ".join(map(format_value, setting.objects))
        return translate(
            "valid_options" if isinstance(setting, param.ListSelector) else "valid_option", options=options
        )
    if isinstance(setting, param.String):
        return translate("valid_text", count=f"{_get_max_length(setting):,}")
    key = "valid_date" if isinstance(setting, param.CalendarDate) else "valid_number"
    key = "valid_integer" if isinstance(setting, param.Integer) else key
    return translate(key, minimum=format_value(setting.bounds[0]), maximum=format_value(setting.bounds[1]))


def parse_value(setting: Any, raw_value: Any) -> Any:
    """Convert `raw_value` from a link, a widget or the page API to a value of `setting`, or raise ValueError."""
    try:
        value = _convert_value(setting, raw_value)
        setting._validate(value)
    except ValueError, TypeError, KeyError, OverflowError:
        text = format_value(raw_value) or messages.translate("empty_value")
        text = text if len(text) <= 40 else text[:40] + "…"
        valid_values = describe_valid_values(setting)
        message = messages.translate("invalid_value", name=setting.name, valid_values=valid_values, value=text)
        raise ValueError(message) from None
    return value


def _get_max_length(setting: Any) -> int:
    return setting.longest if isinstance(setting, Paragraph) else MAX_TEXT_LENGTH


def _convert_value(setting: Any, raw_value: Any) -> Any:
    if isinstance(setting, param.String):
        if len(raw_value) > _get_max_length(setting):
            raise ValueError
        return raw_value
    text = format_value(raw_value).strip().lower()
    if isinstance(setting, param.Boolean):
        return BOOLEAN_WORDS[text]
    if isinstance(setting, param.Selector):
        options = {format_value(option).lower().translate(UNDERSCORE_TO_HYPHEN): option for option in setting.objects}
        text = text.translate(UNDERSCORE_TO_HYPHEN)
        if isinstance(setting, param.ListSelector):
            return list(dict.fromkeys(options[part.strip()] for part in text.split(",") if part.strip()))
        return options[text]
    if isinstance(setting, param.CalendarDate):
        return datetime.date.fromisoformat(text)
    number = float(text)
    if not math.isfinite(number):
        raise ValueError
    return int(number) if isinstance(setting, param.Integer) and number.is_integer() else number


def format_value(value: Any) -> str:
    """Return `value` as it is written in a link."""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, list):
        return ",".join(map(format_value, value))
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
