"""Infers the kinds of a grid's columns, to tell rows of data from titles, comments and notes."""

import re
from collections import Counter
from itertools import islice

from .grid import COMMENT_MARKER, COMMENT_START, SAMPLE_COLUMNS, SAMPLE_ROWS, Grid, Row
from .kinds import MISSING, NUMBER, TEXT, Vocabulary, classify_cell, classify_column, matches_kind
from .number_parsing import is_missing

#: Names, units and a description may be above a column of numbers.
MAX_HEADER_ROWS = 3
#: Markdown's line under a header, and the fence of a code block.
RULE = re.compile(r"[-=:+| ]{3,}|```\w*")


class RowClassifier:
    """`kinds` has the kind of each column, among the first SAMPLE_COLUMNS, that holds values and not text."""

    def __init__(self, grid: Grid, vocabulary: Vocabulary | None) -> None:
        self.separator, self.vocabulary = grid.separator, vocabulary
        uncommented = (row for row in grid.rows if not COMMENT_START.match(row.cells[0]) and not is_rule(row))
        rows = list(islice(uncommented, SAMPLE_ROWS)) or grid.rows[:SAMPLE_ROWS]
        with_values = [row for row in rows if any(map(self._is_value, row.cells[:SAMPLE_COLUMNS]))] or rows
        if self.separator == " ":
            # Sentences also split at spaces, but few of their words are values.
            with_values = [row for row in with_values if self._is_mostly_values(row)] or with_values
        #: The usual number of cells in a row, and of those that are not empty.
        self.width = Counter(len(row.cells) for row in reversed(with_values)).most_common(1)[0][0]
        self.filled_width = Counter(len(row.filled) for row in reversed(with_values)).most_common(1)[0][0]
        if self.separator == " ":
            rows = [row for row in rows if len(row.filled) == self.filled_width]
        self.sample = [row for row in rows if len(row.filled) >= min(2, self.filled_width)]
        self.kinds: dict[int, str] = {}
        self.text_columns: list[int] = []
        for column in range(min(max(len(row.cells) for row in self.sample), SAMPLE_COLUMNS)):
            kind = classify_column((row.get_cell(column) for row in self.sample), vocabulary, MAX_HEADER_ROWS)
            if kind == TEXT:
                self.text_columns.append(column)
            elif kind != MISSING:
                self.kinds[column] = kind
        self.numeric_columns = [column for column, kind in self.kinds.items() if kind.startswith(NUMBER)]
        self.records = [row for row in self.sample if self.is_record(row)]

    def has_value(self, row: Row, column: int) -> bool:
        """Whether a row's cell is of the kind of its column."""
        return matches_kind(classify_cell(row.get_cell(column), self.vocabulary), self.kinds[column])

    def count_values(self, row: Row) -> int:
        """Return how many of a row's cells are of the kind of their column."""
        return sum(self.has_value(row, column) for column in self.kinds)

    def is_record(self, row: Row) -> bool:
        """Whether a row has a value. A sentence that is split at spaces may have one too, and is not a record."""
        if self.separator == " " and len(row.cells) != self.width:
            word_count = sum(not self._is_value(cell) for cell in row.filled)
            if word_count > len(self.text_columns) + 1 or word_count > len(self.text_columns) < len(row.filled) < 3:
                return False
        return any(self.has_value(row, column) for column in self.kinds)

    def is_comment(self, row: Row) -> bool:
        """Whether a row is a comment, and not data that starts with a hashtag or #N/A."""
        first = row.cells[0]
        if not COMMENT_MARKER.match(first) or (is_missing(first) and first != "#"):
            return False
        if not self.kinds:
            return len(row.filled) == 1 < self.filled_width
        return 0 in self.kinds or first in {"#", "%"} or len(row.cells) != self.width or not self.is_record(row)

    def is_incomplete_record(self, row: Row) -> bool:
        """Whether a row with no value is still data, such as "A,n.d." among "B,3" and "C,5"."""
        cells = {column: row.get_cell(column) for column in self.kinds}
        keys = {column: row.cells[column] for column in self.text_columns if row.get_cell(column)}
        if all(map(is_missing, cells.values())):
            return any(cells.values()) or any(self._is_like_column(*key) for key in keys.items())
        if all(any(cell == record.get_cell(column) for record in self.records) for column, cell in cells.items()):
            return True
        return len(row.cells) == self.width and any(self._is_like_column(*key) for key in keys.items())

    def _is_like_column(self, column: int, cell: str) -> bool:
        """Whether a text recurs in its column, or has the pattern of all the others, as S1 among S2 and S3."""
        others = {record.get_cell(column) for record in self.records}
        patterns = set(map(_get_pattern, others))
        return cell in others or (len(others) > 1 and not cell.islower() and patterns == {_get_pattern(cell)})

    def _is_mostly_values(self, row: Row) -> bool:
        cells = row.filled[:SAMPLE_COLUMNS]
        return 2 * sum(map(self._is_value, cells)) >= len(cells)

    def _is_value(self, cell: str) -> bool:
        return classify_cell(cell, self.vocabulary) not in {TEXT, MISSING}


def is_rule(row: Row) -> bool:
    """Whether a row is a horizontal line or a fence."""
    return all(RULE.fullmatch(cell) for cell in row.cells if cell)


def _get_pattern(cell: str) -> str:
    """Replace capitals with A and numbers with 0."""
    return re.sub(r"\d+", "0", re.sub(r"[A-Z]", "A", cell[:40]))
