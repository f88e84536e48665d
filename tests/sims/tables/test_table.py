import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sims.tables import MAX_ROWS, read_table, write_table

X, Y = [0.5, 2, 3.25], [1200.25, -3.5, 7]
CLEAN = "x,y\n0.5,1200.25\n2,-3.5\n3.25,7\n"
SAVED = {
    "clean": CLEAN,
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",", "   "),
    "comma and space": CLEAN.replace(",", ", "),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "decimal commas and spaces": CLEAN.replace(",", " ").replace(".", ","),
    "thousands": 'x,y\n0.5,"1,200.25"\n2,(3.5)\n3.25,$7\n',
    "continental thousands": "x;y\n0,5;1.200,25\n2;−3,5\n3,25;7\n",
    "separator hint": "sep=|\n" + CLEAN.replace(",", "|"),
    "title": "Results, week 3\n2024\n\n" + CLEAN,
    "padded title": "Results,\n,\n" + CLEAN,
    "units": CLEAN.replace("y\n", "y\n(s),(m)\n"),
    "empty rows and columns": ",x,,y,\n,0.5,,1200.25,\n,,,,\n\n,2,,-3.5,\n,3.25,,7,\n",
    "comments": "# x y\n0.5 1200.25\n# a break\n2 -3.5\n3.25 7",
    "repeated header": CLEAN.replace("2,-", "x,y\n2,-"),
    "total and footnote": CLEAN + "Total,1203.75\nSource: a notebook\n",
    "markdown": "| x | y |\n|---|---|\n| 0.5 | 1200.25 |\n| 2 | -3.5 |\n| 3.25 | 7 |",
}


@pytest.mark.parametrize("text", SAVED.values(), ids=SAVED)
def test_result_is_independent_of_file_format(text):
    table = read_table(text)
    assert table.names == table.numeric == ["x", "y"]
    assert [table.numbers(name).tolist() for name in table.names] == [X, Y]


def test_header_is_optional():
    table = read_table(CLEAN.partition("\n")[2])
    assert table.numbers("Column 2").tolist() == Y


def test_text_and_missing_cells_are_accepted():
    table = read_table('kind,x,y\n"a, b",,1\n#c,2,N/A\nd,3,4\n')
    assert (table.numeric, table.texts("kind")) == (["x", "y"], ["a, b", "#c", "d"])
    np.testing.assert_array_equal([table.numbers("x"), table.numbers("y")], [[np.nan, 2, 3], [1, np.nan, 4]])


def test_text_only_table():
    assert read_table("My post\nlabel,text\nspam,win now\nham,see you at 5\n").texts("label") == ["spam", "ham"]


def test_one_number_among_words_loses_no_rows():
    table = read_table("label,text\n" + "ham,hello\n" * 5 + "spam,87121\n")
    assert (table.numeric, table.texts("text")) == ([], ["hello"] * 5 + ["87121"])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no rows"),
        ("x,y\n", "no rows"),
        ("PK\3\4\0", "Save it .* as CSV"),
        ("x,y\n1,2\n2,about 3\n3,4\n", "“about 3” on line 3, under “y”, is not a number"),
        ("x,y\n1,2\n2,1e999\n3,4\n", "line 3.* not a finite number"),
        ("x;y\n1;1.234\n2;5\n", "line 2.* thousands or decimals"),
        ("x;y\n1;1.5\n2;2,5\n3;3,5\n", "line 2.* another decimal mark"),
        ("x,y\n1,2\n2,3,5\n3,4\n", "line 3 has 3 cells"),
        ('x,y\n1,2\n2,"3\n3,4\n', "line 3 opens a quote"),
        pytest.param("1,2\n" * (MAX_ROWS + 1), "over 100,000 rows", id="too long"),
    ],
)
def test_error_names_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        table = read_table(text)
        list(map(table.numbers, table.numeric))


@given(st.lists(st.tuples(*[st.floats(allow_nan=False, allow_infinity=False)] * 2), min_size=1))
def test_write_then_read_round_trips(rows):
    x, y = np.array(rows).T
    table = read_table(write_table({"x": x, "y": y}))
    np.testing.assert_array_equal([table.numbers("x"), table.numbers("y")], [x, y])


@given(st.text(alphabet='12.,;\t "\n\r#-xe|'))
def test_any_text_is_read_or_refused(text):
    try:
        table = read_table(text)
        assert all(len(table.numbers(name)) == len(table) for name in table.numeric)
    except ValueError as error:
        assert "line" in str(error) or "no rows" in str(error)


def test_written_text_is_never_a_spreadsheet_formula():
    assert write_table({"=a": ["@b", "c"], "n": [-1.5, np.nan]}) == "'=a,n\n'@b,-1.5\nc,\n"


def test_formula_like_heading_round_trips():
    assert read_table(write_table({"-log p": [1.5], "@home": [2]})).names == ["-log p", "@home"]
