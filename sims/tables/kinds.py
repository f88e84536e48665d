"""Classifies cells and columns as numbers, dates, labels or text."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

from .dates import is_date
from .number_parsing import is_missing, parse_numeral

#: A number with a unit has a kind of its own, such as "number cm", and so has each family of labels.
MISSING, TEXT, NUMBER, DATE, LABEL = "missing", "text", "number", "date", "label"
PLAIN_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")


class Vocabulary(NamedTuple):
    """Identifies the records in a table of labelled text, which may have no numbers."""

    #: Returns the family of a label, such as "boolean" for yes and no, or None for another cell.
    get_family: Callable[[str], str | None]
    #: Words, in lower case, that mark a row as the header.
    titles: Collection[str]


def classify_cell(cell: str, vocabulary: Vocabulary | None = None) -> str:
    """Return the kind of a cell."""
    if PLAIN_NUMBER.fullmatch(cell):
        return NUMBER
    if is_missing(cell):
        return MISSING
    if numeral := parse_numeral(cell):
        return f"{NUMBER} {numeral.unit}".strip()
    if vocabulary and (family := vocabulary.get_family(cell)):
        return f"{LABEL} {family}"
    return DATE if is_date(cell) else TEXT


def fold_label(cell: str) -> str:
    """Return the key under which spellings of one label are equal, whatever their case and Unicode form."""
    return unicodedata.normalize("NFKC", cell).casefold()


def matches_kind(cell_kind: str, column_kind: str) -> bool:
    """Whether a cell is a value of its column. A number may omit the column's unit."""
    return cell_kind == column_kind or (cell_kind == NUMBER and column_kind.startswith(NUMBER))


def classify_column(cells: Iterable[str], vocabulary: Vocabulary | None = None, max_header_rows: int = 0) -> str:
    """Return the kind of at least half of the cells that are not missing, or else TEXT.

    Up to `max_header_rows` cells above the first value are ignored.
    """
    classified = [(cell, kind) for cell in cells if (kind := classify_cell(cell, vocabulary)) != MISSING]
    counts = Counter(kind for _, kind in reversed(classified) if kind != TEXT)
    if not counts:
        return TEXT if classified else MISSING
    column_kind = counts.most_common(1)[0][0]
    is_value = [matches_kind(kind, column_kind) for _, kind in classified]
    start = min(is_value.index(True), max_header_rows)
    values = [cell for (cell, _), matches in zip(classified, is_value, strict=True) if matches]
    words = [cell for (cell, _), matches in zip(classified[start:], is_value[start:], strict=True) if not matches]
    # With "spam" and an unusual label such as "legit", the usual one does not tell which rows are records.
    if column_kind.startswith(LABEL) and len(words) > 1 and len(set(words)) == 1 == len(set(values)):
        return TEXT
    # Codes such as 1A and 1B look like numbers with units, so a unit needs a strict majority.
    has_majority = len(values) >= len(words) + column_kind.startswith(f"{NUMBER} ")
    # One word that is repeated among varied numbers, such as "below limit", stands for a missing value.
    has_placeholder = column_kind == NUMBER and len(set(words)) == 1 < len(set(values))
    return column_kind if has_majority or has_placeholder else TEXT
