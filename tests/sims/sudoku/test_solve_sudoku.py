"""`solve_sudoku` and `read_puzzle`, against the rules and published puzzles."""

import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sims.sudoku import find_solutions, get_sudoku_graph, parse_puzzle, read_puzzle, solve_sudoku

#: Arto Inkala's puzzle of 2012, and its solution.
INKALA = "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4.."
SOLUTION = "812753649943682175675491283154237896369845721287169534521974368438526917796318452"
SEVENTEEN_CLUES = "000000010400000000020000000000050407008000300001090000300400200050100000000806000"
#: From Peter Norvig's essay on Sudoku. Propagation with plain MRV needs millions of steps for each.
SPARSE_IMPOSSIBLE = ".....5.8....6.1.43..........1.5........1.6...3.......553.....61........4........."
SPARSE_AMBIGUOUS = ".....6....59.....82....8....45........3........6..3.54...325..6.................."
ROWS = [INKALA[start : start + 9] for start in range(0, 81, 9)]


def assert_solves(puzzle, solution):
    assert all(clue in (".", "0", digit) for clue, digit in zip(puzzle, solution, strict=True))
    for index in range(9):
        corner = 27 * (index // 3) + 3 * (index % 3)
        box = "".join(solution[corner + 9 * row :][:3] for row in range(3))
        for unit in (solution[9 * index :][:9], solution[index::9], box):
            assert sorted(unit) == list("123456789")


def permute_puzzle(puzzle, generator):
    """Apply a random symmetry of Sudoku, which keeps the number of solutions."""
    rows, columns = (
        [3 * band + line for band in generator.sample(range(3), 3) for line in generator.sample(range(3), 3)]
        for _ in range(2)
    )
    digits = str.maketrans("123456789", "".join(generator.sample("123456789", 9)))
    return "".join(puzzle[9 * row + column] for row in rows for column in columns).translate(digits)


def test_known_solution():
    assert solve_sudoku(INKALA) == solve_sudoku(INKALA.replace(".", "0")) == solve_sudoku(SOLUTION) == SOLUTION


@pytest.mark.parametrize(
    ("puzzle", "expected_count"),
    [(INKALA, 1), (SEVENTEEN_CLUES, 1), (SPARSE_AMBIGUOUS, 2), ("." * 81, 2), (SPARSE_IMPOSSIBLE, 0)],
)
def test_solution_count_is_invariant_under_symmetries(puzzle, expected_count):
    generator = random.Random(0)
    for _ in range(40):
        variant = permute_puzzle(puzzle, generator)
        assert len(find_solutions(get_sudoku_graph(), parse_puzzle(variant))) == expected_count
        if expected_count:
            assert_solves(variant, solve_sudoku(variant))
        else:
            assert solve_sudoku(variant) is None


@pytest.mark.parametrize("index", [8, 72, 10], ids=["row", "column", "box"])
def test_clashing_clues_have_no_solution(index):
    assert solve_sudoku("5" + "." * (index - 1) + "5" + "." * (80 - index)) is None
    assert solve_sudoku(SOLUTION[:index] + SOLUTION[0] + SOLUTION[index + 1 :]) is None


@given(st.sets(st.integers(0, 80)))
def test_any_subset_of_a_solution_is_solved(indices):
    puzzle = "".join(digit if index in indices else "." for index, digit in enumerate(SOLUTION))
    assert_solves(puzzle, solve_sudoku(puzzle))


@pytest.mark.parametrize(
    ("puzzle", "message"),
    [
        ("", "length 0"),
        (INKALA + "\n", "length 82"),
        ("x" + INKALA[1:], "'x' at index 0"),
        (INKALA[:80] + "٣", "'٣' at index 80"),
        (None, "type NoneType"),
        (INKALA.encode(), "type bytes"),
        (list(INKALA), "type list"),
    ],
)
def test_invalid_puzzle_is_named(puzzle, message):
    with pytest.raises(ValueError, match=message):
        solve_sudoku(puzzle)


def format_ruled_grid(rule, bar="|"):
    lines = [f" {bar} ".join(" ".join(row[start : start + 3]) for start in (0, 3, 6)) for row in ROWS]
    return "\n".join([rule, *lines[:3], rule, *lines[3:6], rule, *lines[6:], rule])


def format_table(separator, border=""):
    return "\n".join(border + separator.join(row).replace(".", "") + border for row in ROWS)


LAYOUTS = {
    "line": f"  {INKALA}\n",
    "rated line": f"{INKALA} ED=10.7/1.2/1.2",
    "line with its solution": f"puzzle,solution\n{INKALA.replace('.', '0')},{SOLUTION}",
    "title, BOM and CRLF": "\ufeffGrid 01\r\n\r\n" + "\r\n".join(ROWS),
    "comment": "# 2012\n" + "\n".join(ROWS),
    "groups": " ".join(ROWS),
    "rules": format_ruled_grid("------+-------+------"),
    "dotted rules": format_ruled_grid(".-----.-------.-----."),
    "starred rules": format_ruled_grid("*-----------*"),
    "box drawing": format_ruled_grid("──────┼───────┼──────", "│"),
    "dashes and rules": format_ruled_grid("------+-------+------").replace(".", "-"),
    **{f"blank {blank}": "\n".join(ROWS).replace(".", blank) for blank in "0_*xX?- "},
    "CSV": format_table(","),
    "semicolons": "Puzzle;;;;;;;;\n" + format_table(";"),
    "padded CSV": "Title,,,,,,,,\n,,,,,,,,\n" + format_table(",") + "\n,,,,,,,,",
    "floats": "\n".join(",".join(f"{cell}.0" for cell in row.replace(".", "0")) for row in ROWS),
    "spreadsheet": format_table("\t") + "\n",
    "Markdown": "|---" * 9 + "|\n" + format_table(" | ", "|"),
    "JSON": json.dumps([[*map(int, row.replace(".", "0"))] for row in ROWS]),
    "assignment": "board = [" + ",\n".join(str([*map(int, row.replace(".", "0"))]) for row in ROWS) + "]",
    "labels": "  1 2 3 4 5 6 7 8 9\n" + "\n".join(f"{a} {' '.join(b)}" for a, b in zip("ABCDEFGHI", ROWS, strict=True)),
    "full width": "".join(chr(ord(character) + 0xFEE0) for character in INKALA),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_layout_is_read(name):
    assert read_puzzle(LAYOUTS[name]) == INKALA


@pytest.mark.parametrize("empty_row", ["-" * 9, "," * 8, "\t" * 8])
def test_empty_row_is_not_a_rule(empty_row):
    rows = [row.replace(".", "-") for row in ROWS[1:]]
    assert read_puzzle("\n".join([empty_row, *rows])) == "." * 9 + INKALA[9:]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "0 cells"),
        (INKALA[1:], "80 cells"),
        (f"{INKALA}\n{SEVENTEEN_CLUES}", "2 puzzles"),
        ("\n".join([ROWS[0] + ".", ROWS[1][1:], *ROWS[2:]]), "line 1 has 10 cells"),
        ("\n".join(ROWS).replace("36", "3b"), "line 2 has the invalid character 'b'"),
        ("." * 10_001, "limit is 10,000"),
        (5, "type int"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_unreadable_text_is_refused(text, message):
    with pytest.raises(ValueError, match=message):
        read_puzzle(text)
