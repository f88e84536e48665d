"""The base of every model whose points the reader edits: presets, undo, table import and stored work."""

from collections.abc import Callable
from dataclasses import replace
from operator import attrgetter
from typing import Any, ClassVar, Self

import numpy as np

from sims.pointer import Grip, Pointer
from sims.simulation import Layer, Simulation, command
from sims.tables import write_table
from sims.toolkit.axis_scaling import AxisScaling
from sims.toolkit.gestures import Interaction
from sims.toolkit.stored_work import Part
from sims.toolkit.table_import.columns import PairSource
from sims.toolkit.table_import.commands import TableCommands
from sims.toolkit.undo import EditTransaction, UndoStack

from .data import CUSTOM, Data

#: The values of the column menus while there is no table.
DEFAULT_SELECTION = {"x_column": 1, "y_column": 2, "label_column": 1}


class DataEdit[EditedData](EditTransaction[EditedData]):
    """The transaction of a drag that edits points. It is `editor.edit` until it is committed or rolled back."""

    def __init__(self, editor: BaseEditor[Any, Any], roll_back: Callable[[EditedData], None]) -> None:
        super().__init__(lambda: editor.data, roll_back, editor.undo_stack)
        self._editor, self.initial_custom_data = editor, editor.custom_data
        editor.edit = self

    def commit(self) -> None:
        self._editor.edit = None
        super().commit()

    def rollback(self) -> None:
        self._editor.edit, self._editor.custom_data = None, self.initial_custom_data
        super().rollback()


class BaseEditor[EditedData: Data[Any, Any], Source: PairSource](TableCommands[Source], Simulation):
    """Holds `data`, keeps the settings consistent with it, and calls `points_changed` whenever it changes.

    A subclass sets `interaction` in `setup`. Its settings include `preset`, `tool` and the source's `menu_names`.
    """

    data_type: type[EditedData]
    undo_depth: ClassVar[int] = 50
    #: The tool that replaces the eraser once the points are cleared.
    drawing_tool: ClassVar[str]

    settings: Any
    interaction: Interaction
    data: EditedData

    def setup(self) -> None:
        #: The latest data that the reader edited or imported. They are retained while a preset is selected.
        self.custom_data = self.data_type.create_empty()
        self.undo_stack: UndoStack[EditedData] = UndoStack(self.undo_depth, attrgetter("part"), self._decode_data)
        #: The transaction of the drag that is editing the points, if there is one.
        self.edit: DataEdit[EditedData] | None = None
        self._store_data(self._get_selected_data())

    # Hooks

    def points_changed(self, is_new_data: bool) -> None:
        """Handle different data (`is_new_data`) or an edit, which may be one move of a drag."""
        self.halted = None
        self.reset()

    def _generate_preset(self) -> EditedData:
        raise NotImplementedError

    def _import_table(self, source: Source) -> EditedData:
        raise NotImplementedError

    def _update_data(self, changed_names: set[str]) -> None:
        """Handle changed settings that select neither another preset nor other columns."""

    def _use_undone_data(self, data: EditedData) -> None:
        self._use_data(data, is_new_data=True)

    # Selecting data

    def changed(self, names: set[str]) -> None:
        source = self.committed_data.source
        if "preset" in names:
            self._replace_data(self._get_selected_data())
        elif source and (selection := {name: getattr(self, name) for name in source.menu_names}) != source.selection:
            self.use_source(source.with_options(selection))
        else:
            self._update_data(names)
        self._store_data(self.data)
        super().changed(names)

    @property
    def table_source(self) -> Source | None:
        return self.data.source

    def use_source(self, source: Source) -> None:
        self._replace_data(self._import_table(source))

    @command
    def undo(self) -> None:
        """Take back the last change to the points (Ctrl+Z)."""
        self._cancel_edit()
        self._use_undone_data(self.undo_stack.pop())

    @command
    def clear(self) -> None:
        """Start on a blank sheet. Undo brings the points back."""
        if len(self.data.points) or self.data.source or self.data.points.scaling != AxisScaling():
            self._replace_data(self.data_type.create_empty())
        if self.settings.tool == "erase":
            self.settings.tool = self.drawing_tool

    def _get_selected_data(self) -> EditedData:
        return self.custom_data if self.settings.preset == CUSTOM else self._generate_preset()

    def _replace_data(self, data: EditedData, series: object = None) -> None:
        """Switch to `data` as an undoable edit. See `UndoStack.push` for `series`."""
        self._cancel_edit()
        self.undo_stack.push(self.data, series)
        self.steps = 0
        self._use_data(data, is_new_data=True)

    def _use_data(self, data: EditedData, is_new_data: bool) -> None:
        self._store_data(data)
        self.points_changed(is_new_data)

    def _store_data(self, data: EditedData) -> None:
        """Assign `data`, and the settings that describe it."""
        self.data = data
        if data.is_custom:
            self.custom_data = data
        values: dict[str, Any] = dict(zip(data.preset_setting_names, data.preset_values or [CUSTOM], strict=False))
        values |= data.source.selection if data.source else DEFAULT_SELECTION
        self.settings.update(**{name: value for name, value in values.items() if getattr(self, name, value) != value})

    # Editing with the pointer

    def pointer(self, event: Pointer) -> Grip:
        return self.interaction.handle_event(event)

    @property
    def committed_data(self) -> EditedData:
        """The data without the changes of a drag in progress."""
        return self.edit.initial_state if self.edit else self.data

    def begin_edit(self) -> EditTransaction[EditedData]:
        """Return the transaction for a drag that will call `edit_points`."""
        return DataEdit(self, self._roll_back_edit)

    def edit_points(self, points: Any, is_new_data: bool = False) -> None:
        """Replace the points during a drag. A preset's points become custom."""
        if points is not self.data.points:
            self._use_data(replace(self.data, points=points, preset_values=()), is_new_data)

    def _roll_back_edit(self, initial_data: EditedData) -> None:
        self._use_data(initial_data, is_new_data=False)

    def _cancel_edit(self) -> None:
        if self.edit:
            self.interaction.cancel_drag()

    # Saving

    def save_work(self) -> Any:
        custom_data = self.edit.initial_custom_data if self.edit else self.custom_data
        return {"data": self.committed_data.part, "own": custom_data.part, "undo": self.undo_stack.save()}

    def restore_work(self, work: Any) -> None:
        self.undo_stack.restore(work["undo"])
        self.custom_data = self._decode_data(work["own"])
        data = self.custom_data if work["data"] == work["own"] else self._decode_data(work["data"])
        self._use_data(data, is_new_data=True)

    def shows_work(self) -> bool:
        return self.committed_data.is_custom and len(self.committed_data.points) > 0

    def inherit_work(self, previous: Self) -> None:
        if not self.data.is_custom:
            self.custom_data = previous.custom_data

    def _decode_data(self, part: Part) -> EditedData:
        return self.data_type.decode(part, self.source_type, self.custom_data.source)

    def _write_csv(self, build_table: Callable[[], Layer]) -> str:
        """Return the result of `build_table` as CSV, or raise ValueError if there are no points."""
        if not len(self.data.points):
            raise ValueError("there are no points yet")
        return write_table({heading: np.asarray(values).tolist() for heading, values in build_table().items()})
