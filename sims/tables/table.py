"""Reads a table into named columns of numbers or text."""

import re
from collections import Counter
from functools import cached_property
from typing import Any

import numpy as np

from . import dates
from .grid import MAX_CHARACTERS, SAMPLE_COLUMNS, SAMPLE_ROWS, Row, split_text
from .kinds import DATE, MISSING, NUMBER, classify_column
from .number_columns import ParsedColumn, parse_numbers
from .number_parsing import is_missing, parse_numeral
from .options import AmbiguousTableError, ReadOptions
from .sniffing import Layout, find_layout
from .writer import remove_formula_guard

#: About how many cells decide the kinds of all columns.
SAMPLE_CELLS = 60_000
MIN_SAMPLE_ROWS = 10


class Table:
    """Columns by name. `names` lists them all, and `numeric` those that hold numbers.

    `header_line` is 0 if there is no header. `lines` has the line of each row, and `excluded` the reason, by line, for
    each other row of the text.
    """

    def __init__(self, layout: Layout, separator: str, options: ReadOptions, has_exact_numbers: bool = False) -> None:
        #: Whether numbers come from a workbook's cells, so that a point is always a decimal point.
        self._has_exact_numbers = has_exact_numbers
        self.separator, self.options, self.header_line = separator, options, layout.header_line
        too_wide = _find_wide_rows(layout, bool(options.skip_invalid))
        self.excluded = layout.excluded | dict.fromkeys(too_wide, "too many cells")
        self._rows = rows = [row for row in layout.rows if row.line not in too_wide]
        if not rows:
            raise ValueError("the table has no rows of data")
        self.lines = [row.line for row in rows]
        width = max(len(row.cells) for row in rows)
        if width * len(rows) > MAX_CHARACTERS:
            raise ValueError(f"the table has over {MAX_CHARACTERS:,} cells")
        #: The index of each column among a row's cells.
        self.indices: dict[str, int] = {}
        self.kinds: dict[str, str] = {}
        sample = rows[:: 1 + len(rows) // max(MIN_SAMPLE_ROWS, min(SAMPLE_ROWS, SAMPLE_CELLS // width))]
        for column, title in enumerate((layout.titles + [""] * width)[:width]):
            cells = [cell for row in sample if (cell := row.get_cell(column))]
            cells = cells or [cell for row in rows if (cell := row.get_cell(column))][: len(sample)]
            if cells:
                name = remove_formula_guard(" ".join(title.split())) or f"Column {len(self.indices) + 1}"
                while name in self.indices:
                    name = f"{name} ({column + 1})"
                self.indices[name], self.kinds[name] = column, classify_column(cells)
        self.names = list(self.indices)
        self.numeric = [name for name, kind in self.kinds.items() if kind.startswith(NUMBER)]
        self._parsed: dict[tuple[str, dates.Calendar | None], ParsedColumn] = {}

    def __len__(self) -> int:
        return len(self._rows)

    def texts(self, name: str) -> list[str]:
        """Return a column's cells, without the spaces around them."""
        column = self.indices[name]
        return [cells[column] if column < len(cells) else "" for _, cells, _ in self._rows]

    def sample_texts(self, name: str) -> list[str]:
        """Return up to SAMPLE_ROWS evenly spaced cells of a column, without those that are missing."""
        cells = (row.get_cell(self.indices[name]) for row in self._rows[:: 1 + len(self) // SAMPLE_ROWS])
        return [cell for cell in cells if not is_missing(cell)]

    def numbers(self, name: str) -> np.ndarray:
        """Return a column as float64, with NaN where a value is missing, or raise ValueError naming the line."""
        return self.parse_column(name).values.copy()

    def find_calendars(self, name: str) -> list[dates.Calendar]:
        """Return the ways in which a column reads as dates, if any."""
        is_compact = self.kinds[name] == NUMBER and dates.COMPACT.fullmatch(self._rows[0].get_cell(self.indices[name]))
        if self.kinds[name] != DATE and not is_compact:
            return []
        return dates.find_calendars(name, self.sample_texts(name), self.options.date_order, self.options.century)

    def parse_column(self, name: str, calendar: dates.Calendar | None = None) -> ParsedColumn:
        """Parse a column as numbers, or as dates in `calendar`. Raise ValueError for an invalid cell."""
        if (name, calendar) in self._parsed:
            return self._parsed[name, calendar]
        cells = self.texts(name)

        def describe_cell(index: int) -> str:
            return f"“{cells[index][:40]}” on line {self.lines[index]}, under “{name[:40]}”,"

        if calendar:
            values = np.array(list(map(calendar.to_number, cells)))
            absent = np.flatnonzero(np.isnan(values)).tolist()
            invalid = (index for index in absent if re.search(r"\d", cells[index]) and not is_missing(cells[index]))
            column = ParsedColumn(values, dict.fromkeys(invalid, "is not a date like the others"), calendar.notes)
        else:
            column = parse_numbers(cells, self.options.decimal, self.separator, lambda: self._decimal, describe_cell)
        absent = np.flatnonzero(np.isnan(column.values)).tolist()
        if len(absent) == len(cells) and not column.errors and self.kinds[name] != MISSING:
            index = next(index for index, cell in enumerate(cells) if not is_missing(cell))
            raise ValueError(f"{describe_cell(index)} is not a number")
        if column.errors and not self.options.skip_invalid:
            index, problem = next(iter(column.errors.items()))
            raise _create_invalid_error(f"{describe_cell(index)} {problem}", len(column.errors))
        if absent:
            words = Counter(f"“{cells[index][:20]}”" if cells[index] else "empty" for index in absent).most_common(4)
            examples = ", ".join([word for word, _ in words[:3]] + ["…"] * (len(words) > 3))
            column.notes.append(f"{len(absent):,} missing ({examples})")
        self._parsed[name, calendar] = column
        return column

    @cached_property
    def _decimal(self) -> str | None:
        """The decimal mark that the columns of numbers prove, if they agree."""
        if self._has_exact_numbers:
            return "."
        cells = (cell for name in self.numeric[:SAMPLE_COLUMNS] for cell in self.sample_texts(name))
        marks = {numeral.decimal_mark for numeral in map(parse_numeral, cells) if numeral} & {".", ","}
        return marks.pop() if len(marks) == 1 else None


def read_table(text: str, **options: Any) -> Table:
    """Read CSV, or cells pasted from a spreadsheet, or raise ValueError naming the cause. See ReadOptions."""
    read_options = ReadOptions(**options)
    grid = split_text(text, read_options.separator)
    return Table(find_layout(grid, read_options), grid.separator, read_options)


def _find_wide_rows(layout: Layout, skip_invalid: bool) -> set[int]:
    """Return the lines with too many cells, in which a stray separator would shift values into the wrong columns."""
    width = len(layout.titles) or max((len(row.cells) for row in layout.rows[:3]), default=0)
    rows: list[Row] = [row for row in layout.rows if len(row.cells) > width and any(row.cells[width:])]
    if rows and not skip_invalid:
        problem = f"line {rows[0].line} has {len(rows[0].cells)} cells, but the table has {width} columns"
        raise _create_invalid_error(problem, len(rows))
    return {row.line for row in rows}


def _create_invalid_error(problem: str, row_count: int) -> AmbiguousTableError:
    label = "Leave out that row" if row_count == 1 else f"Leave out the {row_count:,} such rows"
    return AmbiguousTableError(problem, {label: {"skip_invalid": True}})
