"""A reader's file, with the options that it is read with and the columns that a figure takes from it."""

from contextlib import suppress
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, Self

from sims.tables.grid import MAX_CHARACTERS, Grid, split_text
from sims.tables.kinds import Vocabulary
from sims.tables.options import OPTION_NAMES, ReadOptions
from sims.tables.sniffing import Layout, find_layout
from sims.tables.table import Table
from sims.toolkit.stored_work import Part

MAX_SHEETS = 200
#: A menu offers at most this many columns.
MAX_MENU_COLUMNS = 1000


class Worksheet(NamedTuple):
    """A workbook's sheet as CSV, or a text file, whose `name` is empty."""

    name: str
    text: str


class Menu(NamedTuple):
    """A choice among columns or labels. Its value is a position in `entries`, from 1."""

    label: str
    entries: list[str]


class Usage(NamedTuple):
    """What a figure takes from a table."""

    #: The label of the menu that selects each column in use, by the column's name.
    roles: dict[str, str]
    #: The reason, by line, for each row of the table that the figure cannot use.
    excluded: dict[int, str]
    #: Sentences for the preview, and phrases for the summary line.
    notes: list[str]
    highlights: list[str]


class TableSource:
    """Immutable, and parsed on first use. Any property may raise ValueError.

    `options` holds JSON values: those of ReadOptions, "sheet" (an index), and a position for any of `menu_names`.
    """

    vocabulary: ClassVar[Vocabulary | None] = None
    menu_names: ClassVar[tuple[str, ...]] = ()

    def __init__(self, sheets: list[Worksheet], options: dict[str, Any] | None = None) -> None:
        if not 0 < len(sheets) <= MAX_SHEETS:
            raise ValueError(f"a file must have 1 to {MAX_SHEETS} sheets that are not empty; got {len(sheets)}")
        if not all(isinstance(part, str) for sheet in sheets for part in sheet):
            raise ValueError("a table must be given as text")
        if sum(len(sheet.text) for sheet in sheets) > MAX_CHARACTERS:
            raise ValueError(f"the file has over {MAX_CHARACTERS:,} characters")
        self.sheets = sheets
        self.options = {name: value for name, value in (options or {}).items() if value is not None}
        for name, value in self.options.items():
            if name not in (*OPTION_NAMES, "sheet", *self.menu_names):
                raise ValueError(f"a table has no option named {name[:40]}")
            if name not in OPTION_NAMES and not (type(value) is int and value >= (name != "sheet")):
                raise ValueError(f"{name} must be a position; got {value!r:.40}")
        self.sheet_index: int = self.options.get("sheet", 0)
        if self.sheet_index >= len(sheets):
            raise ValueError(f"sheet is {self.sheet_index}, but the file has {len(sheets)} sheets")
        self.sheet = sheets[self.sheet_index]
        self.read_options = ReadOptions(**{name: self.options[name] for name in OPTION_NAMES if name in self.options})

    # For subclasses

    @property
    def menus(self) -> dict[str, Menu]:
        """The figure's choices, by the names in `menu_names`."""
        raise NotImplementedError

    def guess_selection(self) -> dict[str, int]:
        """Return the likeliest position in each menu."""
        raise NotImplementedError

    @property
    def usage(self) -> Usage:
        """What the figure takes with `selection`."""
        raise NotImplementedError

    # Stages of reading

    @cached_property
    def grid(self) -> Grid:
        """The sheet's rows."""
        if self.sheet.name:
            return split_text(self.sheet.text, ",")
        return split_text(self.sheet.text, self.read_options.separator, self.vocabulary)

    @cached_property
    def layout(self) -> Layout:
        """The header, the data and the other rows."""
        return find_layout(self.grid, self.read_options, self.vocabulary)

    @cached_property
    def table(self) -> Table:
        """The named columns."""
        return Table(self.layout, self.grid.separator, self.read_options, has_exact_numbers=bool(self.sheet.name))

    @cached_property
    def selection(self) -> dict[str, int]:
        """The position in each menu: the reader's choice, or else the guess."""
        chosen = {name: self.options[name] for name in self.menu_names if name in self.options}
        return chosen if len(chosen) == len(self.menu_names) else self.guess_selection() | chosen

    @cached_property
    def summary(self) -> str:
        """One line that says how the table was read."""
        table, usage = self.table, self.usage
        line_word = "row" if self.sheet.name else "line"
        parts = [
            format_count(len(table) - len(usage.excluded), "row"),
            f"header on {line_word} {table.header_line}" if table.header_line else "no header",
        ]
        if excluded_count := len(table.excluded) + len(usage.excluded):
            parts.append(f"{format_count(excluded_count, 'row')} left out")
        if len(self.sheets) > 1:
            parts.append(f"sheet {self.sheet_index + 1} of {len(self.sheets)}")
        return ", ".join([*parts, *usage.highlights])

    # Changes and storage

    def with_options(self, changes: dict[str, Any]) -> Self:
        """Return a source with some options changed. A value of None restores the inferred one."""
        if changes.get("sheet", self.sheet_index) != self.sheet_index:
            return self._derive(changes)
        source = self._derive(self.options | changes)
        if changes.keys() & set(self.menu_names) or not self.options.keys() & set(self.menu_names):
            return source
        # The reader's positions still mean the same columns only if the menus keep their sizes.
        with suppress(ValueError):
            if all(len(source.menus[name].entries) == len(menu.entries) for name, menu in self.menus.items()):
                return source
        return source._derive(source.options | dict.fromkeys(self.menu_names))

    def pin_selection(self, changes: dict[str, Any]) -> dict[str, Any]:
        """Add the present positions to `changes`, so that a change in one menu leaves the others as they are."""
        return self.selection | changes

    def with_line(self, line: int, is_included: bool) -> Self:
        """Return a source that keeps or skips the row on `line`."""
        keep_lines, skip_lines = set(self.read_options.keep_lines) - {line}, set(self.read_options.skip_lines) - {line}
        (keep_lines if is_included else skip_lines).add(line)
        return self.with_options({"keep_lines": sorted(keep_lines), "skip_lines": sorted(skip_lines)})

    def has_same_sheet(self, other: TableSource | None) -> bool:
        """Whether `other` reads the same text."""
        return other is not None and other.sheet == self.sheet

    @cached_property
    def part(self) -> Part:
        """The stored form. Sources that differ only in their options share the part that holds the file."""
        return Part.encode({"file": self._file_part, "options": self.options})

    @classmethod
    def decode(cls, part: Part, loaded: Self | None) -> Self:
        """Reverse `part`. What `loaded` has parsed of the same file is reused."""
        value = part.decode()
        if loaded and loaded._file_part == value["file"]:
            return loaded if loaded.part == part else loaded._derive(value["options"])
        return cls([Worksheet(*sheet) for sheet in value["file"].decode()], value["options"])

    @cached_property
    def _file_part(self) -> Part:
        return Part.encode(self.sheets)

    def _derive(self, options: dict[str, Any]) -> Self:
        """Return a source of the same file, which shares the stages that `options` do not affect."""
        source = type(self)(self.sheets, options)
        shared = ["_file_part"]
        if (source.sheet_index, source.read_options.separator) == (self.sheet_index, self.read_options.separator):
            shared += ["grid", "layout", "table"] if source.read_options == self.read_options else ["grid"]
        vars(source).update({name: vars(self)[name] for name in shared if name in vars(self)})
        return source


def format_count(count: int, noun: str) -> str:
    """Return a count with its noun, such as "1 row" or "1,200 rows"."""
    return f"{count:,} {noun}{'s' * (count != 1)}"
