"""Parses and formats matrices and vectors."""

import re
from collections.abc import Iterable

import numpy as np

from sims.arrays import F64Matrix, F64Vector

#: The bounds on the magnitude of a nonzero entry.
MIN_ENTRY, MAX_ENTRY = 1e-30, 1e6
_ROW_END = re.compile(r"[;\n\])}]")
_ENTRY = re.compile(r"[^\s,\[({]+")


def parse_matrix(text: str) -> F64Matrix:
    """Parse "1, 2; 3, 4", "[[1, 2], [3, 4]]" or "1 2 3 4", row by row. An entry may be a fraction."""
    rows = _parse_rows(text, "matrix")
    if [len(row) for row in rows] not in ([2, 2], [4]):
        raise ValueError("matrix must be two rows of two numbers, as in 2, 1; 0, 1/2")
    return np.array(rows).reshape(2, 2)


def parse_vector(text: str, name: str) -> F64Vector:
    """Parse "1, 2", "(1 2)" or "[1; 2]". An error message includes `name`."""
    entries = [entry for row in _parse_rows(text, name) for entry in row]
    if len(entries) != 2:
        raise ValueError(f"{name} must be two numbers, as in 2, -0.5")
    return np.array(entries)


def format_entries(entries: F64Matrix | F64Vector) -> str:
    """Format a matrix or a vector so that parsing it gives exactly the same values."""
    rows = [[str(entry + 0.0).removesuffix(".0") for entry in row] for row in np.atleast_2d(entries).tolist()]
    return "; ".join(map(", ".join, rows))


def format_number(number: complex) -> str:
    """Format `number` to three significant digits, for a label."""
    if number.imag:
        return f"{format_number(number.real)} {'+' if number.imag > 0 else '−'} {format_number(abs(number.imag))}i"
    # A half rounds away from zero, as it does in the page's readouts.
    return f"{float(f'{number.real * (1 + 1e-12):.3g}') + 0.0:g}".replace("-", "−")


def format_pair(numbers: Iterable[float]) -> str:
    """Format a vector for a label."""
    return f"({', '.join(map(format_number, numbers))})"


def _parse_rows(text: str, name: str) -> list[list[float]]:
    normalised = "/".join(part.strip() for part in text.replace("−", "-").split("/"))
    rows = ([_parse_entry(token, name) for token in _ENTRY.findall(row)] for row in _ROW_END.split(normalised))
    return [row for row in rows if row]


def _parse_entry(token: str, name: str) -> float:
    numerator, slash, denominator = token.partition("/")
    try:
        number = float(numerator) / (float(denominator) if slash else 1)
    except ValueError, ZeroDivisionError:
        raise ValueError(f"{name} has “{token[:20]}” where a number such as -1.5 or 2/3 should be") from None
    if number and not MIN_ENTRY <= abs(number) <= MAX_ENTRY:
        raise ValueError(f"{name} has “{token[:20]}”; an entry is 0, or between 1e-30 and a million in size")
    return number
