"""Splits text into rows of cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from .kinds import DATE, MISSING, NUMBER, TEXT, Vocabulary, classify_cell
from .options import SEPARATORS, AmbiguousTableError

MAX_ROWS = 100_000
#: The width of a spreadsheet.
MAX_COLUMNS = 16_384
MAX_CHARACTERS = 30_000_000
#: How many titles, comments and footnotes may accompany MAX_ROWS rows of data.
MAX_EXTRA_ROWS = 2000
#: How many rows decide the layout.
SAMPLE_ROWS = 300
SAMPLE_CHARACTERS, SAMPLE_COLUMNS = 1_000_000, 50
#: Excel's way of naming the separator, on the first line.
SEPARATOR_HINT = re.compile(r'"?sep=(.)"?(?=\n)', re.IGNORECASE)
COMMENT_MARKER = re.compile(r"(?:#+|%+|//+|!+)\s*")
#: Unlike a hashtag or #N/A, this start of a line is a comment whatever the columns hold.
COMMENT_START = re.compile(r"(?:#+|%+|//+|!+)(?:\s|$)")
#: Points as mathematics, Python and JSON write them: (1, 2) or [1, 2].
TUPLE = re.compile(r"[(\[{] *([^()\[\]{}\n]+?[,; \t][^()\[\]{}\n]+)[)\]}]")
#: Appended as the last line, where only an unclosed quote can absorb it.
SENTINEL = "\0"


class Row(NamedTuple):
    """A row that is not empty. `line` is the line of the text on which it starts, from 1."""

    line: int
    cells: list[str]
    follows_blank: bool = False

    @property
    def filled(self) -> list[str]:
        """The cells that are not empty."""
        return [cell for cell in self.cells if cell]

    def get_cell(self, column: int) -> str:
        """Return a cell, which is empty beyond the end of the row."""
        return self.cells[column] if column < len(self.cells) else ""


class Grid(NamedTuple):
    """All rows of a text. `notes` tell the reader of any change beyond splitting."""

    rows: list[Row]
    separator: str
    notes: list[str]


def split_text(text: str, separator: str | None = None, vocabulary: Vocabulary | None = None) -> Grid:
    """Split text at `separator`, which is inferred if None, or raise ValueError."""
    if not isinstance(text, str):
        raise ValueError("a table must be given as text")
    if len(text) > MAX_CHARACTERS:
        raise ValueError(f"the table has over {MAX_CHARACTERS:,} characters")
    if "\0" in text:
        raise ValueError("this is not plain text. Save it from your spreadsheet as CSV or .xlsx")
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if hint := SEPARATOR_HINT.match(text):
        text, separator = text[hint.end() :], hint[1] if separator is None else separator
    notes = []
    if not vocabulary and _is_tuple_list(text[:2000]):
        text = re.sub(r"[)\]}][,; ]*+(?=[(\[{])", "\n", text)
        text = re.sub(r"(?m)^[ (\[{]+|[)\]}][)\]},; ]*+$", "", text)
        notes.append("The brackets round each point were removed.")
    if separator is None:
        separator = _infer_separator(text, vocabulary)
    rows = _split_rows(text, separator)
    if vocabulary and (joined_count := _join_free_text(rows, separator, vocabulary)):
        notes.append(f"Rows in which a separator was read as part of the text: {joined_count:,}.")
    return Grid(rows, separator, notes)


def _is_tuple_list(sample: str) -> bool:
    """Whether most digits are in bracketed groups with nothing between them. "(300)" and "(1,200.50)" are negative."""
    lines = [line for line in sample.split("\n") if re.search(r"\d", line)]
    tuple_count = sum(
        not re.search(r"\w", TUPLE.sub("", line[: max(map(line.rfind, ")]}")) + 1] or line))
        and not re.search(r"[)\]}][^(\[{]*\w[^(\[{]*$|[)\]}][\t\"]|^\(\D?\d+(,\d{3})+(\.\d+)?\)$", line)
        for line in lines
    )
    return 2 * tuple_count > len(lines)


def _iterate_rows(text: str, separator: str, **dialect: Any) -> Iterator[Row]:
    """Yield the rows that are not empty. `dialect` goes to `csv.reader`."""
    if separator == " ":
        text = text.replace("\t", " ")
    elif separator == "  ":
        text = re.sub(r"[ \t]{2,}", "\t", re.sub(r"(?m)^[ \t]+", "", text))
    delimiter = {"": "\x1f", "  ": "\t"}.get(separator, separator)
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, **dialect)
    line, follows_blank = 1, False
    try:
        for raw_cells in reader:
            if len(raw_cells) > MAX_COLUMNS + 1:
                raise ValueError(f"line {line} has over {MAX_COLUMNS:,} columns")
            cells = list(map(str.strip, raw_cells))
            if any(cells):
                yield Row(line, cells, follows_blank)
            line, follows_blank = reader.line_num + 1, not any(cells)
    except csv.Error:
        raise ValueError(f"line {line} has a cell that never ends. Is a closing quote missing?") from None


def _split_rows(text: str, separator: str) -> list[Row]:
    def read_rows(**dialect: Any) -> list[Row]:
        return list(islice(_iterate_rows(f"{text}\n{SENTINEL}", separator, **dialect), MAX_ROWS + MAX_EXTRA_ROWS))

    try:
        rows, is_well_quoted = read_rows(strict=True), True
    except ValueError:
        rows, is_well_quoted = [], False
    if separator == "\t" and '"' in text:
        # A spreadsheet quotes cells between tabs. In other tab-separated files a quotation mark is part of the text.
        if not is_well_quoted or any("\t" in cell and "\n" in cell for row in rows for cell in row.cells):
            rows = read_rows(quoting=csv.QUOTE_NONE)
    elif not is_well_quoted:
        rows = read_rows()
        for row in rows:
            if any("\n" in cell for cell in row.cells):
                raise ValueError(f"line {row.line} opens a quote that has no closing quote")
    if rows.pop().cells != [SENTINEL]:
        raise ValueError(f"the table has over {MAX_ROWS:,} rows")
    return rows


def _infer_separator(text: str, vocabulary: Vocabulary | None) -> str:
    """Return the separator that gives the most rows of one width, and the most values in them."""
    all_lines = text[:SAMPLE_CHARACTERS].split("\n")
    lines = [line for line in all_lines if not COMMENT_START.match(line)][:SAMPLE_ROWS]
    sample = "\n".join(lines)

    def score_separator(separator: str) -> int:
        try:
            rows = [row.cells for row in _iterate_rows(sample, separator)]
        except ValueError:
            return 0
        split_rows = [cells for cells in rows if len(cells) > 1 or not separator]
        weights: Counter[int] = Counter()
        value_counts: Counter[int] = Counter()
        for cells in split_rows:
            kinds = [classify_cell(cell, vocabulary) for cell in cells[:SAMPLE_COLUMNS]]
            value_count = sum(kind not in {TEXT, MISSING} for kind in kinds)
            value_counts[len(cells)] += value_count
            # Spaces also separate words, so they count only next to values. A date outweighs its three numbers.
            if value_count or separator.strip(" "):
                date_count = sum(kind == DATE and ":" not in cell[:3] for cell, kind in zip(cells, kinds, strict=False))
                weights[len(cells)] += 1 + value_count + 3 * date_count
        if vocabulary and separator.strip(" "):
            return weights.total()
        if not weights or (2 * len(split_rows) < len(rows) - 10 and not value_counts.total()):
            return 0
        return max(weights.values())

    separator = max(SEPARATORS, key=score_separator)
    return "" if separator in {",", " "} and _is_single_column(lines, separator) else separator


def _is_single_column(lines: list[str], separator: str) -> bool:
    """Whether `separator` is within the numbers of one column, as in 1,5 or 1 200."""
    lines = [line.strip() for line in lines]
    start = next((index for index, line in enumerate(lines) if classify_cell(line).startswith(NUMBER)), len(lines))
    values = [line for line in lines[start:] if classify_cell(line) != MISSING]
    if not values or not all(classify_cell(line).startswith(NUMBER) for line in values):
        return False
    title = re.sub(r"\s*[(\[].*", "", lines[start - 1]) if start else ""
    above = next(filter(None, reversed(lines[:start])), "")
    if separator in above and (separator == "," or separator in title):
        return False
    if not all(separator in line for line in values):
        return True
    if " " in title:
        example = values[0][:40]
        raise AmbiguousTableError(
            f"“{example}”, under the line “{title[:40]}”, could be one number or two",
            {"One column": {"separator": ""}, "Two columns": {"separator": separator}},
        )
    return bool(title)


def _join_free_text(rows: list[Row], separator: str, vocabulary: Vocabulary) -> int:
    """In rows of a label and an unquoted text, rejoin the text where it was split. Return how many rows changed."""

    def is_record(row: Row) -> bool:
        has_title = any(cell.casefold() in vocabulary.titles for cell in row.cells)
        return not has_title and any(map(vocabulary.get_family, row.cells))

    start = next((index for index, row in enumerate(rows[:SAMPLE_ROWS]) if is_record(row)), 0)
    header_width = max((len(row.filled) for row in rows[:start]), default=0)
    is_ragged = len({len(row.cells) for row in rows[start:] if len(row.cells) > 1}) > 1
    has_index = start > 0 and not rows[start - 1].cells[0]
    if has_index or not (header_width == 2 or (header_width < 2 and is_ragged)):
        return 0
    glue, joined_count = f"{separator} ".lstrip("\t"), 0
    for row in rows[start:]:
        filled = row.filled
        if len(filled) > 2 and vocabulary.get_family(filled[0]):
            row.cells[:] = filled[0], glue.join(filled[1:])
        elif len(filled) > 2 and vocabulary.get_family(filled[-1]):
            row.cells[:] = glue.join(filled[:-1]), filled[-1]
        joined_count += len(filled) > len(row.cells)
    return joined_count
