"""Files as people and programs save them, and the reading of each."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from players import create_player

from sims.figures.classifier.model import Classifier
from sims.figures.draw_a_curve.model import DrawACurve
from sims.figures.regression.model import Regression
from sims.figures.spam import Spam
from sims.tables import MAX_ROWS, AmbiguousTableError, read_table

FILES = Path(__file__).parents[2] / "reference" / "tables"
NAN = np.nan
YEARS, MID_JANUARY = [2001, 2002, 2003], 14 / 365
#: The number of rows, and the title and values of x and y.
READINGS = {
    "accounting.csv": (4, {"q": [1, 2, 3, 4], "p": [1200, 0, -300, 50]}),
    "class-first-average.csv": (5, {"x": [1, 2, 3, 4, 5], "y": [2, 3, 4, 4, 4]}),
    "comment-as-header.txt": (3, {"year": YEARS, "level": [1.1, 1.3, 1.2]}),
    "cp1252-header.csv": (3, {"Größe": [1.5, 2.5, 3.5], "Gewicht": [2.5, 3.5, 1.5]}),
    "cp1252-nbsp-thousands.csv": (4, {"annee": [2020, 2021, 2022, 2023], "ventes": [950, 980, 990, 1200]}),
    "cp1252-pound.csv": (3, {"year": YEARS, "price": [550, 725, 910]}),
    "date-and-two-series.csv": (
        4,
        {"day (year)": [*np.add(YEARS, MID_JANUARY), 2004 + 14 / 366], "level": [5.1, 5.5, 5.2, 6]},
    ),
    "de-one-column.csv": (3, {"Row": [1, 2, 3], "Wert": [1.5, 2.5, 3.25]}),
    "first-value-text.csv": (4, {"Row": [2, 3, 4], "lead": [3, 5, 7]}),
    "last-values-text.csv": (4, {"x": [1, 2, 3], "y": [2, 3, 5]}),
    "pairs.csv": (3, {"Column 1": [1, 2, 3], "Column 2": [2, 5, 7]}),
    "pandas-no-index.csv": (3, {"0": [50.5, 52.2, 51.4], "1": [70.7, 70.9, 71.1]}),
    "percent-comments.txt": (3, {"Year": YEARS, "Level": [1.1, 1.3, 1.2]}),
    "r-write-csv.csv": (4, {"width": [3.1, 1.4, 3.9, 2.2], "mass": [71, 52, 77, 60]}),
    "r-write-table.txt": (3, {"width": [3.1, 1.4, 3.9], "mass": [71, 52, 77]}),
    "rownames.csv": (4, {"width": [3.1, 1.4, 3.9, 2.2], "mass": [71, 52, 77, 60]}),
    "rupee.csv": (3, {"q": [1, 2, 3], "p": [500, 700, 900]}),
    "stars-missing.csv": (4, {"Year": [*YEARS, 2004], "Jan": [0.1, 0.2, 0.3, 0.4]}),
    "title-as-header.txt": (3, {"Year": YEARS, "Raw": [1.1, 1.3, 1.2]}),
    "total-row-labelled.csv": (3, {"x": [1, 2, 3], "y": [2, 3, 5]}),
    "two-digit-year.csv": (
        4,
        {"date (year)": [1960 + 14 / 366, *np.add([1965, 1970, 1975], MID_JANUARY)], "v": [1, 2, 3, 4]},
    ),
    "units-in-cells.csv": (3, {"h": [170, 180, 165], "w": [65, 80, 55]}),
    "unlabelled-sum.csv": (4, {"x": [1, 2, 3, 4], "y": [10, 25, 31, 47]}),
    "us-dollars.csv": (3, {"size": [80, 95, 120], "price": [250_000, 310_000, 405_000]}),
    "us-thousands.csv": (3, {"year": [2020, 2021, 2022], "sales": [1200, 1350, 2100]}),
    "year-header-preamble.csv": (3, {"2001": [10, 20, 30], "2002": [32, 21, 12]}),
    "year-headers.csv": (3, {"2020": [1.5, 2.5, 3.5], "2021": [2.5, 3.1, 1.2]}),
    "year-month.csv": (
        6,
        {
            "decimal date": [2001.042, 2001.125, 2001.208, 2002.042, 2002.125, 2002.208],
            "level": [5.1, 5.3, 5.6, 6.2, 6.4, 6.9],
        },
    ),
    "yyyymmdd.csv": (3, {"date (days from 2024-01-30)": [0, 1, 2], "v": [1, 2, 3]}),
}


def read_file(name):
    return (FILES / name).read_bytes().decode("cp1252" if name.startswith("cp1252") else "utf-8")


def get_numbers(text, **options):
    table = read_table(text, **options)
    return {name: table.numbers(name).tolist() for name in table.numeric}


@pytest.mark.parametrize("model", [Classifier, Regression, DrawACurve])
def test_reference_files_parse_in_each_figure(model):
    player = create_player(model)
    for name, (row_count, expected) in READINGS.items():
        player.run_command(["load", read_file(name)])
        points = player.sim.data.points if model is DrawACurve else player.sim.cloud
        actual = {axis.name: values.tolist() for axis, values in zip(points.scaling, (points.x, points.y), strict=True)}
        assert list(actual) == list(expected), name
        np.testing.assert_allclose(list(actual.values()), list(expected.values()), rtol=1e-12, err_msg=name)
        assert len(player.sim.table_source.table) == row_count, name


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        # Totals and means
        ("Jahr;a\n2020;12\n2021;15\nSomme;27\n", {"Jahr": [2020, 2021], "a": [12, 15]}),
        ("r,v\nNord,120\nSud,75\nCentro,33\nRazem,228\n", {"v": [120, 75, 33]}),
        ("r,v,w\nA,120,3\nB,75,5\nC,33,9\nYhteensä,228,17\nKeskiarvo,76,5.7", {"v": [120, 75, 33], "w": [3, 5, 9]}),
        ("r,v,w\nWorld,228,17\nA,120,3\nB,75,5\nC,33,9\n", {"v": [120, 75, 33], "w": [3, 5, 9]}),
        ("g,v\na,1\nb,4\nSubtotal,5\nc,3\nd,7\nSubtotal,10\nGrand Total,15\n", {"v": [1, 4, 3, 7]}),
        ("x,y\n1,2\n2,4\n3,6\n4,8\n,20\n", {"x": [1, 2, 3, 4], "y": [2, 4, 6, 8]}),
        ("x,y\n1,1\n2,4\n3,9\n6,36\n", {"x": [1, 2, 3, 6], "y": [1, 4, 9, 36]}),
        ("k,v\ngood,1\ngood,2\npoor,8\naverage,5\n", {"v": [1, 2, 8, 5]}),
        # Missing values
        ("x,y\n1,#DIV/0!\n2,4\n3,***\n4,7\n", {"x": [1, 2, 3, 4], "y": [NAN, 4, NAN, 7]}),
        ("s,x,y\nA,low,low\nB,1,2\nC,4,3\n", {"x": [NAN, 1, 4], "y": [NAN, 2, 3]}),
        ("v\nn.d.\n3\n5\n7\nn.d.\n", {"v": [NAN, 3, 5, 7, NAN]}),
        # Brackets
        ("[[1, 2],\n [2, 5]]", {"Column 1": [1, 2], "Column 2": [2, 5]}),
        ("(1,2), (2,-5)", {"Column 1": [1, 2], "Column 2": [2, -5]}),
        ("a,b\n(1),(2)\n(3),(5)\n", {"a": [-1, -3], "b": [-2, -5]}),
        # Headers
        ("0,1\n0.1,0.995\n0.2,0.98", {"Column 1": [0, 0.1, 0.2], "Column 2": [1, 0.995, 0.98]}),
        ("dose,10,20\n1,0.5,0.7\n2,0.9,1.4", {"dose": [1, 2], "10": [0.5, 0.9], "20": [0.7, 1.4]}),
        ("country,2020\nFrance,1.5\nSpain,2.5", {"2020": [1.5, 2.5]}),
        ("Year,2024\n\nname,score\nA,1\nB,5\nC,7", {"score": [1, 5, 7]}),
        ("x,y\n1,2\n2,5\n\na,b\n7,8\n9,10", {"x": [1, 2], "y": [2, 5]}),
        ("t,h,v\nseconds,metres,knots\n1,2,3\n2,5,1", {"t": [1, 2], "h": [2, 5], "v": [3, 1]}),
        ("From 2001 to 2003 only\nYear Level\n1 2\n2 5\nUpdated on 5 May 2020", {"Year": [1, 2], "Level": [2, 5]}),
        ("# Lake levels\n# measured at the pier\n1 2\n2 5", {"Column 1": [1, 2], "Column 2": [2, 5]}),
        ("# t h\n# (s) (m)\n1 2\n2 5", {"t": [1, 2], "h": [2, 5]}),
        ("city      pop\nNew York  8.3\nChicago   2.7", {"pop": [8.3, 2.7]}),
        # Formats
        ("v\n１．５\n２", {"v": [1.5, 2]}),
        ("q;p\n1;1.200 €\n2;950 €\n3;- €", {"q": [1, 2, 3], "p": [1200, 950, 0]}),
        ("h\n170 cm\n180 cm", {"h": [170, 180]}),
        ("room,v\n1A,1\n1B,2\n2A,5\n2B,3", {"v": [1, 2, 5, 3]}),
    ],
)
def test_variants_of_reference_files(text, expected):
    np.testing.assert_equal(get_numbers(text), expected)


@pytest.mark.parametrize(
    ("text", "option", "readings"),
    [
        (read_file("de-paste-thousands.csv"), "decimal", [[950, 1.2, 1.35], [950, 1200, 1350]]),
        ("v\n1\n2\n3\n6\n", "skip_lines", [[1, 2, 3], [1, 2, 3, 6]]),
        ("0,1\n50,70\n52,71\n51,75", "header_line", [[70, 71, 75], [1, 70, 71, 75]]),
        ("Gewicht in kg\n1,5\n2,25", "separator", [[1.5, 2.25], [5, 25]]),
        ("s,v\nA,<0.5\nB,3\nC,5", "skip_invalid", [[NAN, 3, 5]]),
        ("x,v\n1,950\n2,1.2k\n3,1.5k\n4,2k", "skip_invalid", [[NAN, 1.2, 1.5, 2]]),
        ("x,y\n1,2\n2,3,5\n3,4\n", "skip_invalid", [[2, 4]]),
    ],
)
def test_each_option_resolves_ambiguity(text, option, readings):
    with pytest.raises(AmbiguousTableError, match=f"Pass {option}=") as raised:
        get_numbers(text)
    actual = [list(get_numbers(text, **options).values())[-1] for options in raised.value.choices.values()]
    np.testing.assert_equal(actual, readings)


@given(st.lists(st.sampled_from(["x,y", "1,2", "3,5", "4,7", "# a", "note", "", ",", "Total,9", "a,b", "-,-", "---"])))
def test_every_row_is_the_header_or_data_or_counted(lines):
    try:
        table = read_table("\n".join(lines), separator=",")
    except ValueError:
        return
    assigned = [*table.lines, *table.excluded, *filter(None, [table.header_line])]
    assert sorted(assigned) == [number for number, line in enumerate(lines, 1) if line.strip(",")]


def test_total_row_of_long_table_is_detected():
    values = [index * 7 % 100 for index in range(5000)]
    rows = "".join(f"p{index},{value}\n" for index, value in enumerate(values))
    assert get_numbers(f"name,v\n{rows}Razem,{sum(values)}\n") == {"v": values}


def test_year_and_month_columns_make_one_date():
    player = create_player(Regression)
    player.run_command(["load", "year,month,v\n2001,1,5\n2001,7,6\n2002,1,7"])
    assert player.sim.cloud.x.tolist() == pytest.approx([2001, 2001 + 181 / 365, 2002])


def test_maximum_width_table_loads():
    rows = [[f"c{column}" for column in range(16_384)], *([str(row * row)] * 16_384 for row in range(10))]
    player = create_player(Regression)
    player.run_command(["load", "\n".join(map(",".join, rows))])
    assert len(player.sim.cloud) == 10
    assert "The menus offer the first 1,000 of 16,384 columns." in player.run_command(["preview_table"])["notes"]


@pytest.mark.parametrize(
    ("text", "ham", "spam"),
    [
        (read_file("truefalse.csv"), "see you soon", "free cash now"),
        (read_file("cp1252-spam.csv"), "Café at 5? I’ll pay", "Win £500 now – it’s free"),
        ("text,not_spam\nhello,1\nwin,0", "hello", "win"),
        (",text,label\n0,win now,1\n1,hello,0", "hello", "win now"),
        ("label,text\nspam,#win\nham,# 1 fan\nham,yes", "# 1 fan\nyes", "#win"),
        ("legit,hi\nspam,a\nspam,b\nlegit,yo\nlegit,bye\nspam,c", "hi\nyo\nbye", "a\nb\nc"),
    ],
)
def test_spam_reads_labels(text, ham, spam):
    sim = Spam()
    sim.load(text)
    assert (sim.ham_messages, sim.spam_messages) == (ham, spam)


@pytest.mark.parametrize("labels", [("privat", "Werbung"), ("yes", "no")])
def test_spam_asks_which_unfamiliar_label_is_spam(labels):
    sim, text = Spam(), "Nachricht;Art\nHallo du;{0}\nGewinn jetzt;{1}\nbis dann;{0}".format(*labels)
    with pytest.raises(AmbiguousTableError, match="“Art” could mean spam") as raised:
        sim.load(text)
    sim.load(text, raised.value.choices[f"{labels[1]} is spam"])
    assert sim.spam_messages == "Gewinn jetzt"


def test_spam_loads_a_header_and_the_maximum_of_rows():
    sim, text = Spam(), "label,text\nspam,win now\n" + "ham,see you at the station\n" * (MAX_ROWS - 1)
    sim.load(text)
    assert sim.readouts()["messages"] == MAX_ROWS
    with pytest.raises(ValueError, match="over 100,000 rows"):
        sim.load(text + "ham,one more\n")
