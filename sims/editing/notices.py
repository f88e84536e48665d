"""Messages to the reader about an edit. The page translates them by key."""

from typing import Any

ENGLISH = {
    "edit_dashboard": "This change is not part of the model, so it has no effect here. It takes effect in the "
    "downloaded project.",
    "edit_fixed_file": "{file} is part of livefig or of an installed package, so changes to it have no effect.",
    "edit_not_drawn": "The page does not show {names}. To show them, download the project and edit its dashboard.",
    "edit_not_returned": "The model no longer returns {names}, which the page may need.",
    "edit_missing_module": "This page has no module named {name}. It has NumPy, most of Python’s standard library, and "
    "the modules that the figure already uses. To use another, download the project.",
    "edit_drawing_module": "{name} draws the dashboard when a site is built, and a model cannot import it.",
    "edit_missing_model": "The page looks for a model named {name}. Keep that name.",
    "edit_default_hidden": "The new default of {name} does not apply, since a preset or another setting makes it "
    "{value}.",
    "edit_value_clamped": "{name} was {previous}, which is outside its new bounds. It is now {value}.",
    "edit_options_dropped": "{name} no longer has some of the options that you had selected.",
}

Notice = dict[str, Any]


def create_notice(key: str, location: tuple[str, int | None] | None = None, /, **values: str) -> Notice:
    """Return the "key", its "values" and the English "text", with the "file" and "line" of any `location`."""
    notice = {"key": key, "values": values, "text": ENGLISH[key].format_map(values)}
    return notice | dict(zip(("file", "line"), location or (), strict=False))
