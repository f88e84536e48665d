"""Columns of dates in a reader's table."""

import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sims.points.table_import import CloudSource
from sims.tables import read_table
from sims.toolkit.table_import.source import Worksheet


def create_source(*cells, **options):
    text = "When,Sales\n" + "".join(f'"{cell}",{row * row}\n' for row, cell in enumerate(cells))
    return CloudSource([Worksheet("", text)], options)


@pytest.mark.parametrize(
    ("cells", "scale", "x_axis"),
    [
        (("2024-02-27", "2024-03-01"), "days from 2024-02-27", [0, 3]),
        (("27.02.2024", "1.3.2024"), "days from 2024-02-27", [0, 3]),
        (("3/1/24", "2/27/24 6:00 PM"), "days from 2024-02-27", [3, 0.75]),
        (("Feb 27, 2024", "March 1, 2024"), "days from 2024-02-27", [0, 3]),
        (("27-Feb-24", "01-Mar-24"), "days from 2024-02-27", [0, 3]),
        (("Jan 2024", "Sept 2024"), "days from 2024-01-01", [0, 244]),
        (("Nov-23", "Dec-23", "Jan-24"), "days from 2023-11-01", [0, 30, 61]),
        (("1999-01", "2024-01"), "year", [1999, 2024]),
        (("2020-07-02", "2024-01-01"), "year", [2020.5, 2024]),
        (("2024-02-27 12:30 AM", "2024-02-27 12:00:36 PM"), "hours from 2024-02-27", [0.5, 12.01]),
        (("2024-02-27T09:00:00Z", "2024-02-27T09:00:00-03:30"), "hours from 2024-02-27", [9, 12.5]),
        (("20240228", "20240301"), "days from 2024-02-28", [0, 2]),
        (("202311", "202312", "202401"), "days from 2023-11-01", [0, 30, 61]),
        (("09:00", "09:30", "1:00 PM"), "hours", [9, 9.5, 13]),
        (("1-Jan-60", "1-Jan-75", "1-Jan-68"), "year", [1960, 1975, 1968]),
        (("1-Jan-95", "1-Jan-03", "1-Jan-24"), "year", [1995, 2003, 2024]),
        (("1-Jan-30", "1-Jan-55", "1-Jan-80", "1-Jan-05", "1-Jan-20"), "year", [1930, 1955, 1980, 2005, 2020]),
    ],
)
def test_dates_become_x_axis(cells, scale, x_axis):
    cloud = create_source(*cells).create_cloud("fill")
    assert (cloud.scaling.x.name, cloud.x.tolist()) == (f"When ({scale})", pytest.approx(x_axis))


@given(st.dates(datetime.date(1900, 1, 1), datetime.date(2100, 1, 1)), st.integers(2, 700))
def test_days_count_from_first_date(day, later):
    days = day + datetime.timedelta(later), day
    for form in "%Y-%m-%d", "%d %b %Y", "%B %d, %Y":
        assert create_source(*(each.strftime(form) for each in days)).pairs[0].tolist() == [later, 0]


@pytest.mark.parametrize(
    ("cells", "option", "readings"),
    [
        (("01/01/2024", "01/02/2024", "01/03/2024"), "date_order", {"day": [0, 31, 60], "month": [0, 1, 2]}),
        (("1-Jan-25", "1-Jan-45"), "century", {1900: [1925, 1945], 2000: [2025, 2045]}),
    ],
)
def test_ambiguous_dates_need_an_option(cells, option, readings):
    with pytest.raises(ValueError, match=f"could be more than one date. Pass {option}="):
        create_source(*cells).create_cloud("fill")
    for value, expected in readings.items():
        assert create_source(*cells, **{option: value}).pairs[0].tolist() == expected


@pytest.mark.parametrize("cells", ["Jan-24 Jan-25 Jan-26", "Jan-30 Jan-31 Feb-01", "Jan-31 Feb-28 Mar-31 Apr-30"])
def test_yearless_days_are_not_months(cells):
    assert create_source(*cells.split()).titles == ["Row", "Sales"]


def test_date_column_priority():
    rows = "\n1,15 Jan 2024,120\n2,20 Jan 2024,131\n"
    assert CloudSource([Worksheet("", "id,When,Sales" + rows)]).selection == {"x_column": 3, "y_column": 2}
    assert CloudSource([Worksheet("", "Price,When,Sales" + rows)]).selection == {"x_column": 1, "y_column": 2}


def test_invalid_date_error_names_line():
    with pytest.raises(ValueError, match="“2023-02-29” on line 3, under “When”, is not a date"):
        create_source("2023-02-28", "2023-02-29", "2023-03-01").create_cloud("fill")


def test_spaces_in_dates_do_not_split_columns():
    assert read_table("15 Jan 2024,120\n20 Jan 2024,131\n").numbers("Column 2").tolist() == [120, 131]


def test_edge_row_with_missing_value_is_data():
    table = read_table("Month,Change\n2024-01,NA\n2024-02,3\n2024-03,4\n2024-04,\n")
    assert table.names == ["Month", "Change"] and len(table) == 4
    assert read_table("Name,Score\nA,NA\nB,3\nC,4\n").names == ["Name", "Score"]
    with pytest.raises(ValueError, match="“about 2” on line 2"):
        read_table("Month,Change\n2024-01,about 2\n2024-02,3\n2024-03,4\n").numbers("Change")
