"""Describes how a source was read, as the JSON values that static/ui/tables/preview.js shows."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from sims.tables.grid import Row
from sims.tables.options import CHOICES, SEPARATORS, AmbiguousTableError

from ..input_errors import is_input_error
from .source import TableSource, format_count

PAGE_ROWS = 50
#: The preview shows this many columns, and any other that is in use.
MAX_PREVIEW_COLUMNS = 12
MAX_CELL_CHARACTERS = 120
#: How many rows, from the first and beyond the header, are offered as the header.
HEADER_CHOICE_ROWS = 30
#: How many rows above the header the first page shows.
CONTEXT_ROWS = 2


def create_preview(source: TableSource, start: int | None, only_excluded: bool) -> dict[str, Any]:
    """Describe `source` as far as it can be read, with the rows from index `start`, or from near the header if None."""
    grid, layout = _get_or_none(lambda: source.grid), _get_or_none(lambda: source.layout)
    table = layout and _get_or_none(lambda: source.table)
    usage = _get_or_none(lambda: source.usage) if table else None
    header_line = layout.header_line if layout else 0
    reasons = (table.excluded if table else layout.excluded if layout else {}) | (usage.excluded if usage else {})
    all_rows = grid.rows if grid else []
    header_index = next((index for index, row in enumerate(all_rows) if row.line == header_line), 0)
    rows = [row for row in all_rows if row.line in reasons] if only_excluded else all_rows
    if start is None:
        start = header_index - CONTEXT_ROWS if header_index > 2 * CONTEXT_ROWS and not only_excluded else 0
    start = max(0, min(start, len(rows) - 1))
    page = rows[start : start + PAGE_ROWS]

    roles = {table.indices[name]: role for name, role in usage.roles.items()} if table and usage else {}
    titles = {index: name for name, index in table.indices.items()} if table else {}
    width = max(titles, default=0) + 1 if table else max((len(row.cells) for row in page), default=0)
    columns = sorted({*range(min(width, MAX_PREVIEW_COLUMNS)), *roles})
    notes = [*(grid.notes if grid else []), *(usage.notes if usage else [])]
    if reasons:
        counts = ", ".join(f"{reason} ({count:,})" for reason, count in Counter(reasons.values()).items())
        notes.insert(0, f"Left out: {counts}.")
    if width > len(columns):
        notes.append(f"The preview shows {len(columns)} of {format_count(width, 'column')}.")

    def describe_row(row: Row) -> dict[str, Any]:
        is_header, is_unusable = row.line == header_line, bool(usage and row.line in usage.excluded)
        cells = layout.titles if layout and is_header else row.cells
        # A row of another shape is shown whole, since its cells are not in the table's columns.
        is_irregular = row.line in reasons and not is_unusable and (any(cells[width:]) or len(row.filled) == 1)
        visible_cells = (
            [" ".join(row.filled)] if is_irregular else [Row(0, cells).get_cell(column) for column in columns]
        )
        return {
            "line": row.line,
            "cells": [cell[:MAX_CELL_CHARACTERS] for cell in visible_cells],
            "kind": "header" if is_header else "excluded" if row.line in reasons else "data",
            "reason": "header" if is_header else reasons.get(row.line, ""),
            "isFixed": is_header or is_unusable or reasons.get(row.line) == "too many cells",
        }

    return {
        "summary": source.summary if usage else "",
        "fields": _describe_fields(source, all_rows[: header_index + HEADER_CHOICE_ROWS]),
        "notes": notes,
        "columns": [{"title": titles.get(column, "")[:60], "role": roles.get(column, "")} for column in columns],
        "rows": list(map(describe_row, page)),
        "start": start,
        "pageSize": PAGE_ROWS,
        "rowCount": len(rows),
        "excludedCount": len(reasons),
    }


def has_rows(source: TableSource) -> bool:
    """Whether the preview has any rows to show."""
    return bool(_get_or_none(lambda: source.grid.rows))


def describe_problem(error: ValueError) -> dict[str, Any]:
    """Return an error's message, and any answers to it with the options that each one sets."""
    if isinstance(error, AmbiguousTableError):
        answers = [{"label": label, "options": options} for label, options in error.choices.items()]
        return {"problem": error.question, "answers": answers}
    return {"problem": str(error), "answers": []}


def _describe_fields(source: TableSource, header_rows: list[Row]) -> list[dict[str, Any]]:
    """Return the menus of the preview. Each has `choices` of [value, label], and None is the inferred value."""
    fields = []

    def add_field(name: str, label: str, choices: dict[Any, str], value: Any) -> None:
        choices = choices if value in choices else {None: "Choose…"} | choices
        fields.append({"name": name, "label": label, "choices": list(choices.items()), "value": value})

    if len(source.sheets) > 1:
        add_field("sheet", "Sheet", dict(enumerate(sheet.name for sheet in source.sheets)), source.sheet_index)
    lines = {0: "None"} | {row.line: f"{row.line}: {', '.join(row.filled[:12])[:50]}" for row in header_rows}
    add_field("header_line", "Header row", lines, _get_or_none(lambda: source.layout.header_line))
    if not source.sheet.name:
        add_field("separator", "Separator", SEPARATORS, _get_or_none(lambda: source.grid.separator))
    if not source.vocabulary:
        add_field("decimal", "Decimal mark", {None: "Automatic"} | CHOICES["decimal"], source.read_options.decimal)
    for name, label in ("date_order", "Dates"), ("century", "Two-digit years"), ("skip_invalid", "Unreadable rows"):
        if name in source.options:
            add_field(name, label, CHOICES[name], source.options[name])
    selection = _get_or_none(lambda: source.selection) or source.options
    for name, menu in (_get_or_none(lambda: source.menus) or {}).items():
        add_field(
            name, menu.label, {index: entry[:60] for index, entry in enumerate(menu.entries, 1)}, selection.get(name)
        )
    return fields


def _get_or_none[Value](get_value: Callable[[], Value]) -> Value | None:
    """Return None if that stage of reading rejects the table."""
    try:
        return get_value()
    except ValueError as error:
        if not is_input_error(error):
            raise
        return None
