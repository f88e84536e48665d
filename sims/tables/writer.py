"""Writes columns as CSV."""

import csv
import io
import re
from collections.abc import Iterable, Mapping
from itertools import zip_longest
from typing import Any


def write_table(columns: Mapping[str, Iterable[Any]]) -> str:
    """Return CSV with a header. Numbers keep every digit, and NaN is left empty."""
    output = io.StringIO()
    cells = ([_format_cell(name), *map(_format_cell, values)] for name, values in columns.items())
    csv.writer(output, lineterminator="\n").writerows(zip_longest(*cells, fillvalue=""))
    return output.getvalue()


def remove_formula_guard(cell: str) -> str:
    """Take off the mark that keeps a spreadsheet from running a cell. It is no part of the text."""
    return re.sub(r"^'(?=[-+=@])", "", cell)


def _format_cell(value: Any) -> str:
    if isinstance(value, str):
        # A spreadsheet would run such text as a formula.
        return "'" + value if value.lstrip(" ").startswith(("=", "+", "-", "@", "\t", "\r")) else value
    return "" if value is None or value != value else str(value)
