"""Panel widgets, derived from the settings that a simulation declares."""

import inspect
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import panel as pn

from sims import Simulation
from sims.editing.controls import describe_control, format_label
from sims.toolkit.table_import.commands import TableCommands

from .theme import to_css

#: The widget for each kind of control that `describe_control` returns.
WIDGET_CLASSES: dict[str, Any] = {
    "switch": pn.widgets.Checkbox,
    "several": pn.widgets.CheckButtonGroup,
    "row": pn.widgets.RadioButtonGroup,
    "menu": pn.widgets.Select,
    "listed": pn.widgets.Select,
    "paragraph": pn.widgets.TextAreaInput,
    "text": pn.widgets.TextInput,
    "date": pn.widgets.TextInput,
    "slider": pn.widgets.FloatSlider,
}
WIDGET_LAYOUT: dict[str, Any] = {"margin": 0, "sizing_mode": "stretch_width"}


@dataclass(frozen=True)
class Button:
    """Calls one of the simulation's commands. `key` lists shortcuts for the stage: "delete ctrl+x"."""

    command: str
    label: str = ""
    key: str = ""

    def get_media_options(self, method: Any) -> dict[str, Any] | None:
        """Return the options for static/media/, if this is a control for pictures or sounds that calls `method`."""
        return None


@dataclass(frozen=True)
class Upload(Button):
    """Calls a command with the text of a file that the reader chooses, drops on the figure or pastes.

    An .xlsx workbook arrives as the CSV of its first sheet.
    """


@dataclass(frozen=True)
class Download(Button):
    """Saves the text that a command returns, under the name `file`."""

    file: str = "data.csv"


@dataclass
class Control:
    """A widget, and the metadata that the page needs to bind it."""

    name: str
    kind: str
    label: str
    help: str
    widget: pn.widgets.Widget
    unit: str = ""
    details: dict[str, Any] = field(default_factory=dict)


def button_control(model: type[Simulation], button: Button) -> Control:
    """Return the control for a command."""
    method = getattr(model, button.command, None)
    if not getattr(method, "is_command", False):
        raise ValueError(f"{model.__name__} has no method {button.command} that is marked @command")
    label = button.label or format_label(button.command)
    widget = pn.widgets.Button(label=label, **WIDGET_LAYOUT)
    details = {"key": button.key, "upload": isinstance(button, Upload), "file": getattr(button, "file", None)}
    details["table"] = isinstance(button, Upload) and method is TableCommands.load
    if media_options := button.get_media_options(method):
        details["media"] = media_options
    return Control(button.command, "button", label, inspect.getdoc(method) or "", widget, details=details)


def setting_control(setting: Any, swatches: Sequence[str] = ()) -> Control:
    """Return the control for a setting. `swatches` gives a colour to each option of a ListSelector."""
    fields = describe_control(setting)
    properties = fields["widget"] | WIDGET_LAYOUT
    if fields["kind"] == "slider":
        properties |= {"value": properties["start"], "show_value": False, "tooltips": False}
    widget = WIDGET_CLASSES[fields["kind"]](**properties)
    details = fields["details"] | {"swatches": [to_css(colour) for colour in swatches]}
    return Control(**fields | {"widget": widget, "details": details})
