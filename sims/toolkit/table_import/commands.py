"""The commands through which a page loads a table into a model, previews it and changes how it is read."""

from typing import Any

from sims.simulation import Readouts, command

from ..input_errors import is_input_error
from .preview import create_preview, describe_problem, has_rows
from .source import TableSource, Worksheet


class TableCommands[Source: TableSource]:
    """A base for a model that takes a table. An Upload button for its `load` gets the summary line and the preview."""

    #: A source that could not be used, with `describe_problem` of the cause. The preview shows it until it closes.
    _pending: tuple[Source, dict[str, Any]] | None = None

    @property
    def source_type(self) -> type[Source]:
        """The class that reads this model's tables."""
        raise NotImplementedError

    @property
    def table_source(self) -> Source | None:
        """The table in use."""
        raise NotImplementedError

    def use_source(self, source: Source) -> None:
        """Take the data of `source` as one undoable edit, or raise ValueError and change nothing."""
        raise NotImplementedError

    def get_table_readouts(self) -> Readouts:
        """Return the readout that the page shows as the summary line, while there is a table."""
        return {"table_summary": self.table_source.summary if self.table_source else ""}

    @command
    def load(self, text: str, options: dict[str, Any] | None = None) -> None:
        """Open a CSV file or an Excel workbook, or paste cells from a spreadsheet."""
        self.use_source(self.source_type([Worksheet("", text)], options))

    @command
    def open_table(self, sheets: list[tuple[str, str]]) -> bool:
        """Load the first of a file's [name, text] sheets. Return False if the reader must decide something first."""
        source = self.source_type([Worksheet(*sheet) for sheet in sheets])
        if self._try_source(source):
            return True
        assert self._pending
        problem = self._pending[1]
        if len(sheets) == 1 and not problem["answers"] and not has_rows(source):
            self._pending = None
            raise ValueError(problem["problem"])
        return False

    @command
    def change_table(self, changes: dict[str, Any]) -> None:
        """Change options of the table in the preview."""
        source = self._get_previewed_source()
        if not self._pending and changes.keys() & set(source.menu_names):
            changes = source.pin_selection(changes)
        self._try_source(source.with_options(changes))

    @command
    def include_table_line(self, line: int, is_included: bool) -> None:
        """Keep or leave out a row of the table in the preview."""
        self._try_source(self._get_previewed_source().with_line(line, is_included))

    @command
    def preview_table(self, start: int | None = None, only_excluded: bool = False) -> dict[str, Any] | None:
        """Return how the table was read, with a page of its rows, or None if there is no table."""
        if not self._pending and not self.table_source:
            return None
        problem = self._pending[1] if self._pending else {"problem": "", "answers": []}
        preview = create_preview(self._get_previewed_source(), start, only_excluded) | problem
        return preview | {"summary": ""} if self._pending else preview

    @command
    def close_table(self) -> None:
        """Discard a table or a change that could not be used."""
        self._pending = None

    def _get_previewed_source(self) -> Source:
        source = self._pending[0] if self._pending else self.table_source
        if not source:
            raise ValueError("no table is loaded")
        return source

    def _try_source(self, source: Source) -> bool:
        try:
            self.use_source(source)
        except ValueError as error:
            if not is_input_error(error):
                raise
            self._pending = source, describe_problem(error)
            return False
        self._pending = None
        return True
