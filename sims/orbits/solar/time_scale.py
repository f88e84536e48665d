"""Time as integer ticks since J2000, so that no rounding depends on the playback speed or direction.

UTC approximates both TDB and UT1. To date it has stayed within 70 seconds of each.
"""

import datetime

DAY_S = 86_400
#: One tick is one step of the figure in real time.
TICKS_PER_SECOND = 60
TICKS_PER_DAY = TICKS_PER_SECOND * DAY_S
J2000 = datetime.datetime(2000, 1, 1, 12)
J2000_JD = 2_451_545.0
FIRST_DATE, LAST_DATE = datetime.date(1900, 1, 1), datetime.date(2050, 12, 31)
SECOND = datetime.timedelta(seconds=1)


def to_tick(moment: datetime.datetime) -> int:
    """Return the tick of `moment`, rounded down to a whole second."""
    return (moment - J2000) // SECOND * TICKS_PER_SECOND


def to_datetime(tick: int) -> datetime.datetime:
    """Return the date and time of `tick`, rounded down to a whole second."""
    return J2000 + tick // TICKS_PER_SECOND * SECOND


FIRST_TICK = to_tick(datetime.datetime.combine(FIRST_DATE, datetime.time.min))
LAST_TICK = to_tick(datetime.datetime.combine(LAST_DATE, datetime.time.max))


def clamp_tick(tick: int) -> int:
    """Clamp `tick` to the years 1900 to 2050."""
    return min(max(tick, FIRST_TICK), LAST_TICK)


def get_current_time() -> datetime.datetime:
    """Return the current UTC time, clamped to the supported range."""
    return to_datetime(clamp_tick(to_tick(datetime.datetime.now(datetime.UTC).replace(tzinfo=None))))


def parse_time(text: str) -> datetime.time:
    """Parse "9:30" or "20:17:40"."""
    try:
        return datetime.time(*map(int, text.split(":", 2)))  # type: ignore[arg-type]
    except ValueError, OverflowError:
        raise ValueError(f"time must be a time of day, such as 20:17; got {text[:40] or 'nothing'}") from None
