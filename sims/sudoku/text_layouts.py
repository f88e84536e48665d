"""Reads a Sudoku puzzle from text in any of the usual layouts."""

import re
import unicodedata

from .grid import CELL_COUNT

MAX_TEXT_LENGTH = 10_000
BLANKS = "0._*?xX·•□-"
CELL = f"[1-9{re.escape(BLANKS)}]"
ONE_LINE_PUZZLE = re.compile(f"(?<!{CELL}){CELL}{{{CELL_COUNT}}}(?!{CELL})")
DECORATION = re.compile(r"""[\s|!+:,;'"`=/\\()\[\]{}\u2500-\u257f]""")
ROW_LABEL = re.compile(r"^\s*[A-Ja-j](?=[\s|:│║])")
ASSIGNMENT = re.compile(r"""^[^=:]*[A-Za-z][\w"]{0,9}\s*[=:]\s*(?=[\[({"'])""")
HORIZONTAL_RULE = re.compile(r"(?!.*[1-9]).*(-\s?-|==|[─━═])")
COMMENT = re.compile(r"\s*(#|//)")


def read_puzzle(text: str) -> str:
    """Return the puzzle in `text` as 81 characters with "." for a blank, or raise ValueError.

    It may be one line, a grid with or without rules, a CSV, spreadsheet or Markdown table, or nested lists. Titles and
    comments are skipped.
    """
    if not isinstance(text, str):
        raise ValueError(f"text must be a string; got type {type(text).__name__}")
    if len(text) > MAX_TEXT_LENGTH:
        raise ValueError(f"the text has {len(text):,} characters; the limit is {MAX_TEXT_LENGTH:,}")
    text = re.sub("[–—−]", "-", re.sub("[\ufeff\u200b]", "", unicodedata.normalize("NFKC", text)))
    lines = {number: line for number, line in enumerate(text.splitlines(), 1) if not COMMENT.match(line)}
    puzzles = [match[0] for line in lines.values() if (match := ONE_LINE_PUZZLE.search(line)) and match[0].strip("-")]
    if len(puzzles) > 1:
        raise ValueError(f"the text has {len(puzzles)} puzzles; expected one")
    cells = puzzles[0] if puzzles else _read_fixed_width_grid([*lines.values()]) or _read_grid(lines)
    return re.sub("[^1-9]", ".", cells)


def _read_fixed_width_grid(lines: list[str]) -> str | None:
    """Return the cells of nine rows of nine characters in which a space is a blank, or None for any other layout."""
    rows = [row for line in lines if re.fullmatch("[1-9 ]{9}", row := line.replace("|", ""))]
    return "".join(rows) if len(rows) == 9 else None


def _read_grid(lines: dict[int, str]) -> str:
    """Return the cells in `lines`, which maps line numbers to text."""
    all_rows = {number: row for number, line in lines.items() if (row := _read_row(line))}
    cell_rows = {number: row for number, row in all_rows.items() if re.fullmatch(f"{CELL}+", row)}
    # A line of dashes is either a rule or, where dashes are blanks, an empty row.
    rows = {number: row for number, row in cell_rows.items() if not HORIZONTAL_RULE.match(lines[number])}
    if any("-" in row for row in rows.values()):
        rows = {
            number: row
            for number, row in cell_rows.items()
            if number in rows or (len(row) == 9 and "+" not in lines[number])
        }
    # A spreadsheet may have empty rows around the grid, or between its bands.
    filled_rows = {number: row for number, row in rows.items() if row.strip(".")}
    rows = filled_rows if len(filled_rows) == 9 else rows
    cells = "".join(rows.values())
    if len(rows) == 10 and cells.startswith("123456789") and any(ROW_LABEL.match(lines[number]) for number in rows):
        cells = cells[9:]
    irregular = [(number, len(row)) for number, row in rows.items() if len(row) != 9]
    if len(rows) == 9 and irregular:
        raise ValueError("line {} has {} cells; expected 9".format(*irregular[0]))
    if len(cells) == CELL_COUNT:
        return cells
    for number, row in all_rows.items():
        if 0 < len(invalid := re.sub(CELL, "", row)) < len(row) / 3:
            raise ValueError(f"line {number} has the invalid character {invalid[0]!r}; expected 1 to 9, '.' or '0'")
    raise ValueError(f"the text has {len(cells)} cells; expected {CELL_COUNT}, with '.' or '0' for each blank")


def _read_row(line: str) -> str:
    """Return the characters of `line` that are not decoration. An empty field of a nine-column table becomes "."."""
    line = ROW_LABEL.sub("", ASSIGNMENT.sub("", line))
    bordered = re.sub("[│┃║]", "|", line).strip().removeprefix("|").removesuffix("|")
    for fields in (*(line.split(separator) for separator in "\t,;"), bordered.split("|")):
        cells = [DECORATION.sub("", field).removesuffix(".0") for field in fields]
        if len(cells) == 9 and all(len(cell) <= 1 for cell in cells):
            return "".join(cell or "." for cell in cells)
    return DECORATION.sub("", line)
