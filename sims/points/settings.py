"""The settings that every figure with editable points has."""

from typing import Any, ClassVar

import param

from sims.setting_group import SettingGroup
from sims.settings import Listed
from sims.toolkit.table_import.source import MAX_MENU_COLUMNS

from .cloud import CLASSES
from .data import CUSTOM
from .datasets import TITLES

#: The settings from which, with the seed, a preset's points are generated.
PRESET_SETTING_NAMES = ("preset", "count", "noise")


def create_preset_setting(*names: str) -> Any:
    """Return a menu of the generators `names`, of which the first is the default, and of the custom points."""
    options = {TITLES.get(name, name.replace("_", " ").capitalize()): name for name in names} | {"Your own": CUSTOM}
    return param.Selector(default=names[0], objects=options, label="Points", doc="Ready-made points, or your own.")


def create_column_setting(default: int, label: str, doc: str) -> Any:
    """Return a menu of the columns of the reader's table."""
    return Listed(default, bounds=(1, MAX_MENU_COLUMNS + 1), label=label, doc=doc)


class PointSettings(SettingGroup):
    """A subclass's group extends this one, and redeclares a setting to change its default."""

    preset = create_preset_setting("blobs")
    count = param.Integer(
        200, bounds=(2, 10_000), softbounds=(2, 1000), label="Number of points", doc="How many ready-made points."
    )
    noise = param.Number(0.25, bounds=(0, 1), step=0.01, doc="How far ready-made points stray from their pattern.")
    tool: param.Selector[str] = param.Selector(
        default="move",
        objects={"Move": "move", "Paint": "paint", "Erase": "erase"},
        doc="Move drags a point, or adds one where there is none. Paint sprays points. Holding Shift also erases.",
    )
    x_column = create_column_setting(1, "Across", "The column of your table that runs across.")
    y_column = create_column_setting(2, "Up", "The column of your table that runs up.")
    share_file = param.Boolean(
        False,
        label="Put my file's points in the link",
        doc="Whoever has the link, and the host of this site, can then read the columns on show.",
    )

    work_settings: ClassVar[set[str]] = {*PRESET_SETTING_NAMES}


class LabelledSettings(PointSettings):
    brush: param.Selector[str] = param.Selector(
        default="A", objects=list(CLASSES), label="Class", doc="The class of the points that you add."
    )
    label_column = create_column_setting(1, "Classes", "The column of your table that says which class each row is in.")
