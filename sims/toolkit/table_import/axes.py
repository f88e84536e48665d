"""Lists the columns of a table that can be an axis, and guesses which two a reader means."""

import re
from typing import NamedTuple

import numpy as np

from sims.arrays import F64Vector
from sims.tables.dates import Calendar
from sims.tables.number_parsing import parse_numeral
from sims.tables.table import Table
from sims.toolkit.table_import.source import MAX_MENU_COLUMNS

#: The guess considers this many columns of numbers.
MAX_GUESSED_COLUMNS = 8
INDEX_TITLE = re.compile(r"(.*[ _])?id|index|row_?(names?)?|no\.?|#|unnamed: 0", re.IGNORECASE)
#: A column that counts 1, 2, 3 under such a title is a measurement.
COUNTER_TITLE = re.compile(r"(x1?|t|time|step|epoch|iteration|hour|day|week|month|year)s?\b.*", re.IGNORECASE)


class AxisColumn(NamedTuple):
    """`names` are the table's columns that it derives from: one, none for the row's number, or a year and a month."""

    title: str
    names: tuple[str, ...]
    calendar: Calendar | None = None

    @property
    def is_date(self) -> bool:
        """Whether its values are times."""
        return bool(self.calendar) or len(self.names) > 1

    def get_values(self, table: Table) -> F64Vector:
        """Return each row's value, with NaN for those that are missing."""
        if not self.names:
            return np.arange(1.0, len(table) + 1)
        values = [table.parse_column(name, self.calendar).values for name in self.names]
        if len(values) == 1:
            return values[0]
        year, month, *day = values
        month_start = (12 * (year - 1970) + month - 1).astype("datetime64[M]")
        year_start = month_start.astype("datetime64[Y]")
        year_length = (year_start + np.timedelta64(1, "Y")).astype("datetime64[D]") - year_start
        elapsed = month_start.astype("datetime64[D]") - year_start
        one_day = np.timedelta64(1, "D")
        return np.asarray(year + (elapsed / one_day + (day[0] - 1 if day else 0)) / (year_length / one_day))


def find_axis_columns(table: Table) -> list[AxisColumn]:
    """Return the columns of numbers, and then each reading of those of dates.

    A lone column of numbers comes second: after dates, or else after the row's number.
    """
    numbers, dates = [], []
    for name in table.names[:MAX_MENU_COLUMNS]:
        if calendars := table.find_calendars(name):
            dates += [AxisColumn(calendar.format_title(name), (name,), calendar) for calendar in calendars]
        if name in table.numeric and not (calendars and len(table.numeric) > 1):
            numbers.append(AxisColumn(name, (name,)))
    if not numbers:
        raise ValueError("the table has no column of numbers")
    if parts := _find_date_parts(table, numbers):
        dates.append(AxisColumn(f"{' + '.join(parts)} (year)", parts))
    if len(numbers) == 1:
        if dates and dates[0].names != numbers[0].names:
            numbers.insert(0, dates.pop(0))
        else:
            numbers.insert(0, AxisColumn("Row number" if numbers[0].title == "Row" else "Row", ()))
    return [*numbers, *dates][:MAX_MENU_COLUMNS]


def guess_axes(table: Table, columns: list[AxisColumn], class_name: str | None = None) -> tuple[int, int]:
    """Return the indices of x and y: columns so named, a measurement against time, or the first two measurements."""
    by_title = {column.title.casefold(): index for index, column in enumerate(columns) if column.title != class_name}
    if {"x", "y"} <= by_title.keys():
        return by_title["x"], by_title["y"]
    if not columns[0].names:
        return 0, 1
    dates = [index for index, column in enumerate(columns) if column.is_date]
    numbers = [index for index, column in enumerate(columns) if not column.is_date][:MAX_GUESSED_COLUMNS]
    time_names = {name for index in dates for name in columns[index].names}
    if dates and len(parts := columns[dates[-1]].names) > 1:
        decimal_years = [index for index in numbers if _is_decimal_year(table, columns[index].title, parts[0])]
        dates = decimal_years + dates
        time_names |= {columns[index].title for index in decimal_years}

    def get_unsuitability(index: int) -> tuple[bool, bool]:
        name = columns[index].title
        return name == class_name or name in time_names, _is_index(table, name, has_others=len(numbers) > 2)

    ranked = sorted(numbers, key=get_unsuitability)
    measurements = [index for index in ranked if not any(get_unsuitability(index))]
    if dates:
        is_leading = table.indices[columns[dates[0]].names[0]] < table.indices[columns[ranked[0]].title]
        if len(measurements) < 2 or (is_leading and not class_name):
            return dates[0], ranked[0]
    x_index, y_index = sorted(ranked[:2])
    return x_index, y_index


def _get_sample(table: Table, name: str) -> F64Vector:
    """Return the values of a column's first rows, with NaN for any cell that is not a number."""
    numerals = map(parse_numeral, table.texts(name)[:500])
    return np.array([numeral.estimate if numeral else np.nan for numeral in numerals])


def _is_index(table: Table, name: str, has_others: bool) -> bool:
    """Whether a column numbers the rows. R and pandas leave its title empty, and keep the numbers of filtered rows."""
    if INDEX_TITLE.fullmatch(name):
        return True
    if name != table.names[0] or COUNTER_TITLE.fullmatch(name):
        return False
    values = _get_sample(table, name)
    if table.header_line and name == "Column 1":
        return bool((np.floor(values) == values).all() and len(set(values)) == len(values) and values.min() < 1000)
    return has_others and len(values) > 2 and values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def _find_date_parts(table: Table, numbers: list[AxisColumn]) -> tuple[str, ...]:
    """Return the names of adjacent columns of years, months and perhaps days, if measurements accompany them."""
    names = [column.title for column in numbers[:4]]
    samples = [_get_sample(table, name) for name in names]

    def is_within(index: int, low: int, high: int) -> bool:
        return index < len(names) and bool(np.isin(samples[index], np.arange(low, high + 1)).all())

    for start in range(2):
        if is_within(start, 1500, 2200) and is_within(start + 1, 1, 12):
            keys = 100 * samples[start] + samples[start + 1]
            has_day = len(set(keys)) < len(keys) and is_within(start + 2, 1, 31)
            keys = 100 * keys + samples[start + 2] if has_day else keys
            steps, end = np.diff(keys), start + 2 + has_day
            is_sequence = (steps > 0).all() or (steps < 0).all()
            if is_sequence and len(set(samples[start])) < len(keys) and len(numbers) > end:
                return tuple(names[start:end])
    return ()


def _is_decimal_year(table: Table, name: str, year_name: str) -> bool:
    values, years = _get_sample(table, name), _get_sample(table, year_name)
    return name != year_name and bool((np.floor(values) == years).all() and (values != years).any())
