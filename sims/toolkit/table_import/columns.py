"""Takes pairs of numbers from two columns of a reader's table."""

from functools import cached_property
from typing import ClassVar

import numpy as np

from sims.arrays import F64Matrix
from sims.tables.options import CHOICES, AmbiguousTableError
from sims.toolkit.axis_scaling import MAX_MAGNITUDE
from sims.toolkit.table_import.source import MAX_MENU_COLUMNS, Menu, TableSource, Usage

from .axes import AxisColumn, find_axis_columns, guess_axes


class PairSource(TableSource):
    """Offers a table's columns of numbers, and then those of dates, for x and y."""

    menu_names: ClassVar[tuple[str, ...]] = ("x_column", "y_column")

    @cached_property
    def columns(self) -> list[AxisColumn]:
        """The columns that can be an axis."""
        return find_axis_columns(self.table)

    @cached_property
    def titles(self) -> list[str]:
        """The titles of `columns`."""
        return [column.title for column in self.columns]

    @property
    def menus(self) -> dict[str, Menu]:
        return {"x_column": Menu("Across", self.titles), "y_column": Menu("Up", self.titles)}

    def guess_selection(self) -> dict[str, int]:
        x_index, y_index = guess_axes(self.table, self.columns)
        return {"x_column": x_index + 1, "y_column": y_index + 1}

    @cached_property
    def axes(self) -> tuple[AxisColumn, AxisColumn]:
        """The selected columns for x and y."""
        return self._get_selected("x_column"), self._get_selected("y_column")

    @cached_property
    def pairs(self) -> F64Matrix:
        """The values of x and y, as two rows, with NaN for those that are missing."""
        pairs = np.array([column.get_values(self.table) for column in self.axes])
        for column, values in zip(self.axes, pairs, strict=True):
            if (np.abs(values) > MAX_MAGNITUDE).any():
                raise ValueError(f"“{column.title[:40]}” has a number beyond ±{MAX_MAGNITUDE:g}")
        if np.isnan(pairs).any(axis=0).all():
            x_title, y_title = (column.title[:40] for column in self.axes)
            raise ValueError(f"no row has a number under both “{x_title}” and “{y_title}”")
        return pairs

    @property
    def is_complete(self) -> np.ndarray:
        """Whether each row has both values."""
        return ~np.isnan(self.pairs).any(axis=0)

    @cached_property
    def usage(self) -> Usage:
        return self._compute_usage()

    def _compute_usage(self) -> Usage:
        table = self.table
        excluded = {table.lines[index]: "missing value" for index in np.flatnonzero(~self.is_complete).tolist()}
        roles: dict[str, str] = {}
        notes, highlights = [], []
        for role, column in zip(("Across", "Up"), self.axes, strict=True):
            roles |= dict.fromkeys(column.names, role)
            if not column.names:
                notes.append(f"The row's number goes {role.lower()}.")
            elif len(column.names) > 1:
                notes.append(f"{' and '.join(f'“{name[:40]}”' for name in column.names)} were read as one date.")
            else:
                parsed = table.parse_column(column.names[0], column.calendar)
                notes += [f"“{column.names[0][:40]}”: {'; '.join(parsed.notes)}."] if parsed.notes else []
                highlights += ["decimal commas"] if parsed.decimal == "," else []
        if len(table.names) > MAX_MENU_COLUMNS:
            notes.append(f"The menus offer the first {MAX_MENU_COLUMNS:,} of {len(table.names):,} columns.")
        return Usage(roles, excluded, [*dict.fromkeys(notes)], highlights[:1])

    def _get_selected(self, menu_name: str) -> AxisColumn:
        """Return a menu's column. A guess must not choose among the readings of a column of dates."""
        if self.selection[menu_name] > len(self.columns):
            raise ValueError(f"the table has only {len(self.columns)} columns of numbers")
        column = self.columns[self.selection[menu_name] - 1]
        readings = [other.calendar for other in self.columns if other.calendar and other.names == column.names]
        if column.calendar and len(readings) > 1 and menu_name not in self.options:
            name = column.names[0]
            cells = self.table.sample_texts(name)
            example = next((cell for cell in cells if len({one.parse(cell) for one in readings}) > 1), cells[0])
            choices = {
                ", ".join(CHOICES[option][value] for option, value in calendar.choices.items()): calendar.choices
                for calendar in readings
            }
            raise AmbiguousTableError(f"“{example[:40]}”, under “{name[:40]}”, could be more than one date", choices)
        return column
