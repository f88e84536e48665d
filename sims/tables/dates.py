"""Dates and times as spreadsheets show them, read as years, days or hours."""

import math
import re
from calendar import isleap
from datetime import datetime, timedelta
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

STAMP = re.compile(
    r"""(?P<day> \d{4} [-/.] \d\d? [-/.] \d\d? | \d\d? [-/.] \d\d? [-/.] (?:\d\d){1,2} | \d{4} [-/] \d\d | \d\d / \d{4}
               | \d{8} | \d{6}
               | (?:\d{1,4} [-/. ]{1,2})? (?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec) [a-z]{0,6}
                 [-/., ]{1,2} (?:\d\d? ,? [- ])? \d{2,4} )?
        (?: (?(day)(?:t|,?[ ]+)) (?P<hour>[01]?\d|2[0-3]) : (?P<minute>[0-5]\d) (?: : (?P<second>[0-5]\d(?:\.\d+)?) )?
            \s* (?P<half>[ap]m)? \s* (?: z | utc | (?P<east>[-+]\d\d) :? (?P<more>\d\d)? )? )?""",
    re.VERBOSE,
)
#: 20240131 and 202401, which are also numbers.
COMPACT = re.compile(r"(1[89]\d\d|2[01]\d\d)(\d\d)(\d\d)?")
DATE_TITLE = re.compile(r"dat|month|monat|mois|period|yyyy", re.IGNORECASE)
TIME_ONLY = ""
#: The parts of a date, with a space between them, as `strptime` names them.
FORMS = (
    *("%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %m %y", "%m %d %y", "%Y %m", "%m %Y"),
    *("%d %b %Y", "%b %d %Y", "%d %b %y", "%Y %b %d", "%b %Y"),
    TIME_ONLY,
)
#: How a spreadsheet shows months, as in Jan-24.
SHORT_MONTH = "%b %y"
#: A column of two-digit years that would end after this year may belong to either century.
LAST_LIKELY_YEAR = 2035
MAX_DATE_LENGTH = 60
UNITS = {"years": timedelta(days=365.2425), "days": timedelta(days=1), "hours": timedelta(hours=1)}


class Calendar(NamedTuple):
    """One way to read a column of dates. Years count from year 0, and the other units from `origin`."""

    form: str
    unit: str
    origin: datetime
    #: If years have two digits, the first of the 100 years that they stand for.
    first_year: int | None = None
    #: "day" or "month", whichever comes first, if the column reads both ways.
    date_order: str | None = None
    #: The century of `first_year`, if the column could start in either.
    century: int | None = None

    @property
    def choices(self) -> dict[str, Any]:
        """The values of the options that select this reading among the column's others."""
        return {name: value for name in ("date_order", "century") if (value := getattr(self, name))}

    @property
    def notes(self) -> list[str]:
        """How the cells are interpreted, for the reader."""
        notes = [f"dates read as {self.scale}s" if self.unit == "years" else f"read as {self.scale}"]
        notes += [f"{self.date_order} first"] if self.date_order else []
        return notes + ([f"two-digit years from {self.first_year}"] if self.first_year else [])

    @property
    def scale(self) -> str:
        """What the numbers count."""
        if self.form == TIME_ONLY:
            return self.unit
        return "year" if self.unit == "years" else f"{self.unit} from {self.origin.date()}"

    def format_title(self, name: str) -> str:
        """Name the column, with what its numbers mean."""
        parts = [self.date_order and f"{self.date_order} first", self.century and f"{self.century}s", self.scale]
        return f"{name[:20]} ({', '.join(map(str, filter(None, parts)))})"

    def parse(self, cell: str) -> datetime | None:
        """Return None for a cell that is not a date."""
        return parse_date(cell, self.form, self.first_year)

    def to_number(self, cell: str) -> float:
        """Return NaN for a cell that is not a date."""
        when = self.parse(cell)
        if when is None:
            return math.nan
        if self.unit != "years":
            return (when - self.origin) / UNITS[self.unit]
        return when.year + (when - datetime(when.year, 1, 1)) / timedelta(days=365 + isleap(when.year))


def is_date(cell: str) -> bool:
    """Whether a cell has the shape of a date or a time."""
    return 0 < len(cell) <= MAX_DATE_LENGTH and bool(STAMP.fullmatch(cell.lower()))


def find_calendars(name: str, sample: list[str], date_order: str | None, century: int | None) -> list[Calendar]:
    """Return the ways to read most of `sample` as dates. There are several for the likes of 01/02/2024."""
    stamps = [cell for cell in sample if is_date(cell)]
    if 2 * len(stamps) <= len(sample):
        return []
    parsed = {form: _parse_dates(stamps, form) for form in (*FORMS, SHORT_MONTH)}
    if not _are_months(parsed[SHORT_MONTH]):
        del parsed[SHORT_MONTH]
    max_count = max(map(len, parsed.values()))
    forms = {moments: form for form, moments in parsed.items() if len(moments) == max_count > len(sample) / 2}
    if stamps[0].isdecimal() and not (max_count == len(sample) and _are_compact_dates(name, sample)):
        return []
    calendars = []
    for moments, form in forms.items():
        order = None if len(forms) == 1 else "day" if form.startswith("%d") else "month"
        first_years = _find_first_years([moment.year % 100 for moment in moments]) if "%y" in form else [None]
        for first_year in first_years:
            own_century = first_year // 100 * 100 if first_year and len(first_years) > 1 else None
            if (date_order and order and date_order != order) or (century and own_century and century != own_century):
                continue
            dated = _parse_dates(stamps, form, first_year) or moments
            span = max(dated) - min(dated)
            unit = next((unit for unit, length in UNITS.items() if span >= 2 * length), "hours")
            origin = datetime.fromordinal(min(dated).toordinal())
            calendars.append(Calendar(form, unit, origin, first_year, order, own_century))
    return calendars


def _are_compact_dates(name: str, sample: list[str]) -> bool:
    """Eight digits are rarely valid dates by chance. Six also need a title, or a step from December to January."""
    if not all(map(COMPACT.fullmatch, sample)):
        return False
    has_new_year = any(abs(int(after) - int(before)) == 89 for before, after in pairwise(sample))
    return bool(DATE_TITLE.search(name)) or has_new_year or (len(sample[0]) == 8 and len(sample) > 1)


def _find_first_years(years: list[int]) -> list[int | None]:
    """Return the years in which a column of two-digit years could start."""
    steps = [after - before for before, after in pairwise(years) if after != before]
    if len(steps) > 2 and sum(step < 0 for step in steps) <= 1 and (min(steps) > 0 or years[-1] < years[0]):
        start = years[0]
    else:
        # Out of order, the years are taken to span as short a time as possible.
        distinct = sorted(set(years))
        start = max(pairwise([distinct[-1] - 100, *distinct]), key=lambda pair: pair[1] - pair[0])[1]
    end = 2000 + start + max((year - start) % 100 for year in years)
    if end <= LAST_LIKELY_YEAR:
        return [2000 + start]
    return [1900 + start] if start >= 50 or end >= 2100 else [1900 + start, 2000 + start]


def _are_months(moments: tuple[datetime, ...]) -> bool:
    """Jan-24 could be a day. It is a month if the column is then in order, and months change more often than years."""
    in_order = sorted(moments) in ([*moments], [*moments][::-1])
    return in_order and sum((a.month != b.month) - (a.year != b.year) for a, b in pairwise(moments)) > 0


def _parse_dates(cells: list[str], form: str, first_year: int | None = None) -> tuple[datetime, ...]:
    return tuple(filter(None, (parse_date(cell, form, first_year) for cell in cells)))


@lru_cache(maxsize=64)
def _parse_day(day: str, form: str, first_year: int | None) -> datetime:
    compact = COMPACT.fullmatch(day)
    parts = filter(None, compact.groups()) if compact else re.findall(r"\d+|\b[a-z]{3}", day)
    midnight = datetime.strptime(" ".join(parts), form)
    # A long column is sampled, so its first year may be just before the sample's.
    return midnight.replace(year=first_year - 1 + (midnight.year - first_year + 1) % 100) if first_year else midnight


def parse_date(cell: str, form: str, first_year: int | None = None) -> datetime | None:
    """Parse a date in one of the forms, and any time after it. A time that names its zone is converted to UTC."""
    stamp = STAMP.fullmatch(cell.lower()) if cell else None
    if not stamp:
        return None
    _, hour, minute, second, half, east, more = stamp.groups("0")
    hours = int(hour) if half == "0" else int(hour) % 12 + 12 * (half == "pm")
    minutes = int(minute) - 60 * int(east) - math.copysign(int(more), float(east))
    try:
        midnight = _parse_day(stamp["day"] or "", form, first_year)
        return midnight + timedelta(hours=hours, minutes=minutes, seconds=float(second))
    except ValueError, OverflowError:
        return None
