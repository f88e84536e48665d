"""Sorts a grid's rows into the header, the data, and the rows that are excluded."""

from typing import NamedTuple

import numpy as np

from .grid import MAX_ROWS, Grid, Row
from .header import find_header, is_header_like
from .kinds import Vocabulary
from .options import ReadOptions
from .records import RowClassifier, is_rule
from .totals import TotalFinder


class Layout(NamedTuple):
    """`header_line` is 0 if there is no header. `excluded` has a reason, for the reader, by line."""

    header_line: int
    titles: list[str]
    rows: list[Row]
    excluded: dict[int, str]


def find_layout(grid: Grid, options: ReadOptions, vocabulary: Vocabulary | None = None) -> Layout:
    """Assign every row of `grid` to the header, the data or `excluded`."""
    if not grid.rows:
        raise ValueError("the table has no rows of data")
    classifier = RowClassifier(grid, vocabulary)
    header_index, titles = find_header(grid.rows, classifier, options.header_line)
    header = grid.rows[header_index] if header_index >= 0 else Row(0, [])
    body = grid.rows[header_index + 1 :]
    excluded = {row.line: "above the header" for row in grid.rows[: max(header_index, 0)]}
    excluded |= _find_non_data(body, header, classifier)
    rows = [row for row in body if row.line not in excluded]
    if len(rows) > 1 and classifier.numeric_columns and not vocabulary:
        with np.errstate(all="ignore"):
            excluded |= dict.fromkeys(TotalFinder(rows, classifier, options).find_totals(), "total or mean")
    for line in options.keep_lines:
        excluded.pop(line, None)
    skip_lines = set(options.skip_lines) - {header.line}
    excluded |= {row.line: "your choice" for row in grid.rows if row.line in skip_lines and row.line not in excluded}
    rows = [row for row in grid.rows if row.line not in excluded and row is not header]
    if len(rows) > MAX_ROWS:
        raise ValueError(f"the table has over {MAX_ROWS:,} rows")
    return Layout(header.line, titles, rows, excluded)


def _find_non_data(rows: list[Row], header: Row, classifier: RowClassifier) -> dict[int, str]:
    """Return the reason, by line, for each row under the header that is not data."""
    is_record = [not classifier.kinds or classifier.is_record(row) for row in rows]
    first = is_record.index(True) if any(is_record) else 0
    last = len(rows) - 1 - is_record[::-1].index(True) if any(is_record) else len(rows)
    reasons: dict[int, str] = {}
    is_detached = False
    for index, row in enumerate(rows):
        # Whether a blank line separates this row from the last record.
        is_detached = row.follows_blank or (is_detached and not is_record[index - 1])
        if row.cells == header.cells and not (is_record[index] and classifier.kinds and len(row.cells) == 1):
            reasons[row.line] = "repeated header"
        elif classifier.is_comment(row):
            reasons[row.line] = "comment"
        elif is_record[index] and classifier.kinds:
            if index == first and not header.line and len(row.filled) == 1 < classifier.filled_width:
                reasons[row.line] = "title or note"
        elif is_rule(row):
            reasons[row.line] = "ruled line"
        elif is_record[index]:
            continue
        elif first < index < last and is_detached and _starts_table(row, header, classifier):
            return reasons | {other.line: "another table" for other in rows[index:]}
        elif not _is_data(row, classifier, is_leading=index < first, is_trailing=index > last, is_detached=is_detached):
            reasons[row.line] = "title or note"
    return reasons


def _starts_table(row: Row, header: Row, classifier: RowClassifier) -> bool:
    is_titled = len(row.filled) > 1 and is_header_like(row, classifier) and not classifier.is_incomplete_record(row)
    return bool(header.line) and is_titled and not classifier.vocabulary


def _is_data(row: Row, classifier: RowClassifier, is_leading: bool, is_trailing: bool, is_detached: bool) -> bool:
    """Whether a row with no value is data whose values are missing or invalid."""
    if not is_leading and not is_trailing and len(row.filled) >= min(2, classifier.width):
        return classifier.separator != " " or len(row.filled) == classifier.filled_width
    if classifier.is_incomplete_record(row):
        return True
    if is_leading or is_detached or ":" in row.filled[0] or len(row.cells) != classifier.width:
        return False
    return bool(classifier.text_columns) and len(row.filled) > 1
