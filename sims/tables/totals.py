"""Finds rows that hold the sums or the means of other rows."""

import math
import re
from collections import Counter

import numpy as np

from .grid import SAMPLE_ROWS, Row
from .number_parsing import Numeral, is_missing, parse_numeral
from .options import AmbiguousTableError, ReadOptions
from .records import RowClassifier

#: Words decide only where the numbers cannot, such as under a filtered table whose total no longer adds up.
TOTAL_LABEL = re.compile(r"(grand |sub-?)?(totals?|sum|summe|gesamt):?", re.IGNORECASE)
TOTAL_WORD = re.compile(r"total|\bsum|somm|gesamt|totaal|итого|合計|合计", re.IGNORECASE)
MEAN_WORD = re.compile(r"average|mean|avg|mittel|moyenne|media|promedio", re.IGNORECASE)
MAX_COMPARED_COLUMNS = 12
#: In a longer table, only columns with an extreme value near either end are compared.
MAX_FULL_SCAN_ROWS = 2000
END_ROWS = 5
#: Odds against a chance match (see `_compute_odds`) that suffice with other evidence, and with little of it.
MODERATE_ODDS, HIGH_ODDS = 50, 1000


class TotalFinder:
    """Compares each row with the rows above it, and the first row with those below."""

    def __init__(self, rows: list[Row], classifier: RowClassifier, options: ReadOptions) -> None:
        self.rows, self.classifier, self.options = rows, classifier, options
        columns = classifier.numeric_columns[:MAX_COMPARED_COLUMNS]
        if len(rows) > MAX_FULL_SCAN_ROWS:
            columns = [column for column in columns if self._may_have_summary(column)]
        self.columns = columns
        parsed = [_parse_values([row.get_cell(column) for row in rows]) for column in columns]
        self.values = np.array([values for values, _ in parsed]).reshape(len(columns), len(rows)).T
        #: The value of the last displayed digit, for each column.
        self.resolutions = np.array([resolution for _, resolution in parsed])
        self.label_counts = Counter(map(self._get_label, rows))

    def find_totals(self) -> set[int]:
        """Return the lines of the totals, subtotals and means."""
        count = len(self.rows)
        is_data = np.ones(count, bool)
        group_start = 0
        filled = np.nan_to_num(self.values)
        group_sums, sums = np.zeros((2, len(self.columns)))
        is_long = count > MAX_FULL_SCAN_ROWS
        for index, row in enumerate(self.rows if self.columns else []):
            is_near_end = index >= count - END_ROWS
            if is_long and not is_near_end and not TOTAL_WORD.search(self._get_label(row)):
                is_total = False
            else:
                starts = [
                    start
                    for start, expected in {0: sums, group_start: group_sums}.items()
                    if is_near_end or (np.abs(expected - self.values[index]) <= index * self.resolutions).any()
                ]
                groups = (start + np.flatnonzero(is_data[start:index]) for start in starts)
                is_last = index == count - 1 and bool(is_data[index - 1])
                is_total = any(self._is_total(index, group, is_last) for group in groups) or (
                    is_near_end and self._is_mean(index, np.flatnonzero(is_data[:index]))
                )
            if is_total:
                is_data[index], group_start, group_sums = False, index + 1, np.zeros(len(self.columns))
            else:
                sums, group_sums = sums + filled[index], group_sums + filled[index]
        if self.columns and self._is_total(0, 1 + np.flatnonzero(is_data[1:]), is_last=False):
            is_data[0] = False
        for index in range(count - 1, max(0, count - END_ROWS), -1):
            label = self._get_label(self.rows[index])
            if TOTAL_LABEL.fullmatch(label) and self.label_counts[label] == 1:
                is_data[index] = False
        return {self.rows[index].line for index in np.flatnonzero(~is_data).tolist()}

    def _is_total(self, index: int, group: np.ndarray, is_last: bool) -> bool:
        if len(group) < 2:
            return False
        row, label = self.rows[index], self._get_label(self.rows[index])
        values, addends = self.values[index], np.nan_to_num(self.values[group])
        # A spreadsheet adds the numbers before it rounds them for display. Integers are taken as exact.
        rounding = self.resolutions * (self.resolutions < 1) * math.sqrt(len(group)) * 0.6 * bool(label)
        matches = np.abs(addends.sum(axis=0) - values) <= rounding + 1e-12 * np.abs(values)
        matches &= np.count_nonzero(addends, axis=0) >= 2
        if not matches.any():
            return False
        if TOTAL_WORD.search(label) or (self._lacks_key(row) and (is_last or len(group) > 2 or bool(label))):
            return is_last or 2 * matches.sum() >= np.isfinite(values).sum() or bool(TOTAL_WORD.search(label))
        matches &= np.abs(values) > np.abs(addends).max(axis=0)
        match_count = int(matches.sum())
        mismatch_count = int(np.isfinite(values).sum()) - match_count
        odds = math.prod(
            _compute_odds(addends[:, column], self.resolutions[column]) for column in np.flatnonzero(matches)
        )
        if not match_count or (label and self.label_counts[label] > 1 and (match_count < 2 or odds < HIGH_ODDS)):
            return False
        if len(group) == 2 or not is_last:
            is_at_end = index in {0, len(self.rows) - 1}
            return bool(label) and not mismatch_count and odds >= HIGH_ODDS and (match_count > 1 or is_at_end)
        if mismatch_count:
            return odds >= (MODERATE_ODDS if label else HIGH_ODDS) and (bool(label) or match_count > mismatch_count)
        if (label and match_count > 1) or (odds >= MODERATE_ODDS and (label or match_count > 1)):
            return True
        if row.line in (*self.options.keep_lines, *self.options.skip_lines):
            return False
        raise AmbiguousTableError(
            f"line {row.line}, “{', '.join(row.filled)[:40]}”, is the sum of the rows above it, and could be a total",
            {
                "It is a total": {"skip_lines": [*self.options.skip_lines, row.line]},
                "It is data": {"keep_lines": [*self.options.keep_lines, row.line]},
            },
        )

    def _is_mean(self, index: int, group: np.ndarray) -> bool:
        row, label = self.rows[index], self._get_label(self.rows[index])
        if len(group) < 2 or not label or self.label_counts[label] > 1:
            return False
        values, addends = self.values[index], self.values[group]
        means = np.nansum(addends, axis=0) / np.isfinite(addends).sum(axis=0)
        own_resolutions = np.array([_parse_values([row.get_cell(column)])[1] for column in self.columns])
        matches = np.abs(means - values) <= 0.51 * own_resolutions
        if not matches.any() or (np.isfinite(values) & ~matches).any():
            return False
        spreads = np.fmax.reduce(addends) - np.fmin.reduce(addends)
        odds = np.prod((spreads / own_resolutions)[matches])
        return bool(MEAN_WORD.search(label) or self._lacks_key(row) or (matches.sum() > 1 and odds >= HIGH_ODDS))

    def _get_label(self, row: Row) -> str:
        """Return a row's first text, which may be in a column of numbers or dates."""
        kinds = self.classifier.kinds
        for column, cell in enumerate(row.cells[:3]):
            is_value = column in kinds and (cell[:1].isdecimal() or self.classifier.has_value(row, column))
            if not is_value and not is_missing(cell):
                return cell
        return ""

    def _lacks_key(self, row: Row) -> bool:
        """Whether the first column, which the first rows fill, is empty or has a word in place of a value."""
        column = min([*self.classifier.kinds, *self.classifier.text_columns])
        if column in self.classifier.kinds and not is_missing(row.get_cell(column)):
            return not self.classifier.has_value(row, column)
        return not row.get_cell(column) and all(other.get_cell(column) for other in self.rows[:2])

    def _may_have_summary(self, column: int) -> bool:
        ends = [self.rows[0], *self.rows[-END_ROWS:]]
        if any(self._lacks_key(row) or MEAN_WORD.search(self._get_label(row)) for row in ends):
            return True
        inner = self.rows[1 : -END_ROWS : len(self.rows) // SAMPLE_ROWS]
        end_size, inner_size = (
            np.nan_to_num(np.abs(_parse_values([row.get_cell(column) for row in rows])[0])).max()
            for rows in (ends, inner)
        )
        return bool(end_size > 3 * inner_size)


def _parse_values(cells: list[str]) -> tuple[list[float], float]:
    """Return the values, with NaN for other cells, and the value of the last digit of the most precise one."""
    numerals = list(map(parse_numeral, cells))
    present = list(filter(None, numerals))
    marks = {numeral.decimal_mark for numeral in present}
    # Sums match under either reading of 1.200, unless the column also has plain integers such as 950.
    is_grouped = marks == {"?", ""} and any("." in numeral.digits for numeral in present)
    decimal = "," if "," in marks or is_grouped else "."

    def get_resolution(numeral: Numeral) -> float:
        decimal_count = len(numeral.digits.partition(decimal)[2]) + 2 * numeral.is_percentage
        return float(f"1e{int(numeral.exponent[1:] or 0) - decimal_count}")

    values = [numeral.to_float(decimal) if numeral else math.nan for numeral in numerals]
    return values, min(map(get_resolution, present), default=1.0)


def _compute_odds(addends: np.ndarray, resolution: float) -> float:
    """Return about how many values a sum could have taken: its size, in units of the addends' common divisor."""
    multiples = np.abs(addends / resolution)
    if not multiples.max() < 2**53:
        return math.inf
    integers = np.rint(multiples).astype(np.int64)
    return float(multiples.sum() / max(1, np.gcd.reduce(integers)))
