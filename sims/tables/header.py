"""Finds a table's header."""

import re
from itertools import pairwise
from typing import NamedTuple

from .grid import COMMENT_MARKER, MAX_EXTRA_ROWS, Row
from .kinds import LABEL, TEXT, classify_cell
from .number_parsing import is_missing, parse_numeral
from .options import AmbiguousTableError
from .records import RowClassifier, is_rule

UNIT = re.compile(r"[(\[].*[)\]]|(?:[kcmµn]?[mgslLVAWN]|k?(?:Hz|Pa|J)|min|h|K|°[CF]?|%|ppm|[$€£])(?:[²³]|/\w+)?|-")
YEAR = re.compile(r"(?:1[89]|2[01])\d\d")
#: A preamble of names and values, such as "Year,2024", has at most this many rows that look like data.
MAX_PREAMBLE_RECORDS = 10


class Header(NamedTuple):
    """`row_index` is among the grid's rows, and is -1 if there is no header."""

    row_index: int
    titles: list[str]


def find_header(rows: list[Row], classifier: RowClassifier, header_line: int | None) -> Header:
    """Return the header on `header_line`, or infer it if that is None."""
    if header_line is None:
        index = _infer_header_index(rows[:MAX_EXTRA_ROWS], classifier)
    else:
        index = next((index for index, row in enumerate(rows) if row.line == header_line), -1)
        if header_line and index < 0:
            raise ValueError(f"header_line is {header_line}, but no row starts on that line")
    return Header(index, split_titles(rows[index], classifier) if index >= 0 else [])


def split_titles(row: Row, classifier: RowClassifier) -> list[str]:
    """Return a row as column titles. A comment may have another separator, and R omits the title of its row names."""
    cells, width = row.cells, classifier.width
    line = (classifier.separator or " ").join(cells).strip()
    marker = COMMENT_MARKER.match(line)
    if marker and classifier.separator != " " and len(cells) == width:
        is_title = cells[0] in {"#", "%"} or re.match(r"# of |% \w+$", cells[0])
        return cells if is_title else [cells[0][marker.end() :], *cells[1:]]
    if marker:
        line = line[marker.end() :]
        splits = ([*filter(None, map(str.strip, line.split(mark)))] for mark in (",", ";", "\t", None))
        return next((titles for titles in splits if len(titles) == classifier.filled_width), [line])
    if classifier.separator == " ":
        # A unit belongs to the title before it.
        merged = re.findall(r"\S+(?: [(\[][^)\]]*[)\]])?", line)
        cells = merged if len(merged) == classifier.filled_width < len(row.filled) else cells
    return ["", *cells] if len(cells) == width - 1 and _has_row_names(classifier) else cells


def is_header_like(row: Row, classifier: RowClassifier) -> bool:
    """Whether a row has no values, and titles for nearly all columns."""
    if classifier.is_record(row) and not classifier.is_comment(row):
        return False
    titles = split_titles(row, classifier)
    count, expected = sum(map(bool, titles)), classifier.filled_width
    if classifier.separator == " " or classifier.is_comment(row):
        return count == expected or (count == expected - 1 and not titles[0] and len(titles) == classifier.width)
    has_typed_title = any(column < len(titles) and titles[column] for column in classifier.kinds if column)
    is_wide = count >= expected or (count >= expected - 1 and has_typed_title) or count > max(2, expected / 2)
    return is_wide and not is_rule(row) and not all(map(is_missing, titles))


def _has_row_names(classifier: RowClassifier) -> bool:
    records = [row for row in classifier.records if len(row.cells) == classifier.width]
    names = [row.cells[0] for row in records]
    if classifier.width < 3 or not all(row.cells[-1] for row in records) or len(set(names)) < len(names):
        return False
    # Among commas, an extra cell after a number is more likely a decimal comma.
    is_index = classifier.separator != "," and all(name.isdecimal() and not YEAR.fullmatch(name) for name in names)
    return is_index or 0 in classifier.text_columns


def _infer_header_index(rows: list[Row], classifier: RowClassifier) -> int:
    if not classifier.kinds:
        return _infer_text_header_index(rows, classifier)
    required_count = min(2, len(classifier.kinds), classifier.filled_width)
    records = [index for index, row in enumerate(rows) if classifier.is_record(row) and not classifier.is_comment(row)]
    if not records:
        return -1
    first = next((index for index in records if classifier.count_values(rows[index]) >= required_count), records[0])
    index = _choose_title_row(rows[:first], classifier)
    later_records = [rows[later] for later in records if later > first]
    for count, record in enumerate(records[1 : MAX_PREAMBLE_RECORDS + 1], 1):
        # The records so far are a preamble if a header follows them, over a longer table.
        start = records[count - 1] + 1
        later = start + _choose_title_row(rows[start:record], classifier)
        if later >= start and record > first and len(records) > 2 * count:
            is_separate = any(row.follows_blank for row in rows[start : later + 1])
            if index < 0 or (is_separate and rows[later].cells != rows[index].cells):
                return later
    # A header that holds a year has a value, but maybe too few to be the first record.
    for candidate in dict.fromkeys([max((early for early in records if index < early < first), default=first), first]):
        below = [rows[first], *later_records] if candidate < first else later_records
        if _is_header_with_values(rows[candidate], below, classifier, has_header_above=index >= 0):
            return candidate
    return index


def _infer_text_header_index(rows: list[Row], classifier: RowClassifier) -> int:
    """In a table of text the first full row is the header, unless it repeats a label of the rows below."""
    index = next((index for index, row in enumerate(rows) if len(row.filled) >= classifier.filled_width), 0)
    first = rows[index].cells
    others = [row for row in rows[index + 1 :] if row.cells != first]
    is_data = classifier.vocabulary and any(
        cell and cell == row.get_cell(column) for row in others for column, cell in enumerate(first[:10])
    )
    return -1 if is_data else index


def _choose_title_row(rows: list[Row], classifier: RowClassifier) -> int:
    """Return the index of the header among rows that precede data, or -1."""
    # Any sentence may have as many words as the table has columns, so only the last comment with titles can be it.
    comments = [index for index, row in enumerate(rows) if classifier.is_comment(row) and _has_words(row)]
    prose = set(comments[:-1])
    candidates = [index for index, row in enumerate(rows) if index not in prose and is_header_like(row, classifier)]

    def count_titles(index: int) -> int:
        return len(set(filter(None, split_titles(rows[index], classifier))))

    def rank_candidate(index: int) -> tuple[bool, ...]:
        row, has_row_above = rows[index], index - 1 in candidates and not rows[index].follows_blank
        is_data = classifier.is_incomplete_record(row) and index != candidates[0]
        is_units = has_row_above and all(map(UNIT.fullmatch, filter(None, split_titles(row, classifier))))
        # Under a row of three or more titles, a second row describes them. A row of two may be a name and a value.
        is_description = (
            has_row_above
            and classifier.separator != " "
            and not classifier.is_comment(rows[index - 1])
            and count_titles(index - 1) >= max(3, classifier.filled_width)
        )
        is_full = count_titles(index) >= classifier.filled_width - (not row.cells[0])
        return not is_data, not is_units, not is_description, is_full

    index = max(reversed(candidates), key=rank_candidate, default=-1)
    is_gap = index >= 0 and all(is_missing(rows[index].get_cell(column)) for column in classifier.kinds)
    return -1 if is_gap and classifier.is_incomplete_record(rows[index]) else index


def _has_words(row: Row) -> bool:
    """Whether a row has letters other than units."""
    return any(re.search(r"[^\W\d]", cell) and not UNIT.fullmatch(cell) for cell in row.cells)


def _is_header_with_values(row: Row, below: list[Row], classifier: RowClassifier, has_header_above: bool) -> bool:
    """Whether a row with numbers or labels in it is a header, as "country,2020,2021" or the "0,1" of pandas."""
    if not below or len(row.filled) < classifier.filled_width - 1:
        return False
    if vocabulary := classifier.vocabulary:
        if not has_header_above and any(cell.casefold() in vocabulary.titles for cell in row.cells):
            return True
        if any(kind.startswith(LABEL) for kind in classifier.kinds.values()):
            return False
    columns = [column for column in classifier.numeric_columns if classifier.has_value(row, column)]
    titles = [row.cells[column] for column in columns]
    words = [row.get_cell(column) for column in classifier.kinds if not classifier.has_value(row, column)]
    has_word = any(classify_cell(word) == TEXT and not re.search(r"\d", word) for word in words)
    if not titles or not all(map(str.isdecimal, titles)) or max(map(len, titles)) > 9:
        return (
            bool(titles) and has_word and not has_header_above and not classifier.has_value(row, min(classifier.kinds))
        )
    numbers = list(map(int, titles))
    cells_below = [[cell for other in below if (cell := other.get_cell(column))] for column in columns]
    values_below = [[numeral.estimate for numeral in map(parse_numeral, cells) if numeral] for cells in cells_below]
    is_outlier = [_is_outlier(number, values) for number, values in zip(numbers, values_below, strict=True)]
    is_decimal = [not any(map(str.isdecimal, cells)) for cells in cells_below]
    is_ordered = sorted(set(numbers)) in (numbers, numbers[::-1])

    if all(map(YEAR.fullmatch, titles)) and is_ordered:
        is_year_column = [all(1000 <= value <= 2200 for value in values) for values in values_below]
        if len(titles) > 1 and not any(is_year_column) and (all(is_outlier) or not has_header_above):
            return True
        is_possible = not all(is_year_column) and all(is_outlier) if len(titles) == 1 else numbers[1] - numbers[0] == 1
        if has_word and not has_header_above:
            return True
        if len(titles) == 1 and len(row.filled) > 1 and all(is_outlier + is_decimal) and not has_header_above:
            return True
        is_possible &= len(row.filled) > len(titles) or len(titles) > 1
    elif has_header_above:
        return False
    elif has_word:
        return not classifier.has_value(row, min(classifier.kinds))
    elif len(numbers) > 1 and numbers == list(range(len(numbers))):
        steps = [after - before for before, after in pairwise([0, *values_below[0]])]
        if steps and min(steps) > 0 and steps[0] <= 3 * max(steps[1:], default=steps[0]) and len(numbers) < 4:
            return False
        if sum(is_decimal) > 1 or len(numbers) > 3 or not row.cells[0]:
            return True
        is_possible = any(is_outlier)
    else:
        return False
    if is_possible and not has_header_above:
        raise AmbiguousTableError(
            f"line {row.line}, “{', '.join(row.filled)[:40]}”, could be the header or a row of data",
            {"It is the header": {"header_line": row.line}, "It is data": {"header_line": 0}},
        )
    return False


def _is_outlier(number: float, values: list[float]) -> bool:
    """Whether `number` is further from `values` than their range."""
    if not values:
        return False
    low, high = min(values), max(values)
    return not 2 * low - high <= number <= 2 * high - low
