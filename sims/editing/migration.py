"""Carries the values of settings over to edited declarations."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import param

from sims.defaults import Defaults
from sims.settings import format_value, get_settings, parse_value
from sims.simulation import Simulation

from .notices import Notice, create_notice


def migrate_site_defaults(raw_values: dict[str, Any], old: type[Simulation], new: type[Simulation]) -> dict[str, Any]:
    """Return the `raw_values` that are valid for the `new` model, and would not hide a default that was edited."""
    old_settings, new_settings = get_settings(old), get_settings(new)
    values = {
        name: parse_value(new_settings[name], value)
        for name, value in raw_values.items()
        if all(name in settings and _is_valid(settings[name], value) for settings in (old_settings, new_settings))
    }

    def is_edited(name: str) -> bool:
        """The default may come from the declaration, a preset or `get_dependent_defaults`."""
        other_values = {other: value for other, value in values.items() if other != name}
        old_default, new_default = (Defaults(model, other_values).resolve({})[name] for model in (old, new))
        return old_default != new_default or old_settings[name].default != new_settings[name].default

    return {name: raw_values[name] for name in values if not is_edited(name)}


def find_hidden_defaults(old: dict[str, Any], new: dict[str, Any], defaults: dict[str, Any]) -> Iterator[Notice]:
    """Yield a notice for each setting whose declared default was edited, but is not among the resolved `defaults`."""
    for name, setting in new.items():
        if name in old and old[name].default != setting.default != defaults[name]:
            yield create_notice("edit_default_hidden", name=setting.label, value=format_value(defaults[name]))


def migrate_query(query: dict[str, str], declarations: dict[str, Any]) -> tuple[dict[str, str], list[Notice]]:
    """Clamp each number to its bounds, and drop removed options from each list. The player reports other values."""
    query, notices = dict(query), []
    for name, setting in declarations.items():
        if name not in query or setting.constant or _is_valid(setting, text := query[name]):
            continue
        label: str = setting.label
        bounds: Any = getattr(setting, "bounds", None)
        if isinstance(setting, param.ListSelector):
            query[name] = ",".join(option for option in text.split(",") if _is_valid(setting, option))
            notices.append(create_notice("edit_options_dropped", name=label))
        elif isinstance(setting, param.Number) and not isinstance(setting, param.CalendarDate):
            with suppress(ValueError):
                number = min(max(float(text), bounds[0]), bounds[1])
                if number != float(text) and _is_valid(setting, number):
                    query[name] = format_value(number)
                    values = {"name": label, "previous": text, "value": query[name]}
                    notices.append(create_notice("edit_value_clamped", **values))
    return query, notices


def _is_valid(setting: Any, raw_value: Any) -> bool:
    try:
        parse_value(setting, raw_value)
    except ValueError:
        return False
    return True
