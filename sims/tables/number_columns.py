"""Parses a column of cells as numbers, with one decimal mark and one unit."""

import math
import re
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from sims.arrays import F64Vector

from .number_parsing import AMBIGUOUS_DIGITS, OTHER_MARK, Numeral, is_missing, parse_numeral
from .options import AmbiguousTableError

#: Suffixes that scale a number, so that a bare number among them is not in the same unit.
MAGNITUDES = {"k", "K", "m", "M", "B", "bn", "mn", "Mio", "Mio."}


class ParsedColumn(NamedTuple):
    """`values` has NaN for missing and invalid cells."""

    values: F64Vector
    #: What is wrong with each invalid cell, by index.
    errors: dict[int, str]
    #: How cells were interpreted, for the reader.
    notes: list[str]
    #: The decimal mark, if any cell has a point or a comma.
    decimal: str = ""


def parse_numbers(
    cells: list[str],
    decimal: str | None,
    separator: str,
    get_table_decimal: Callable[[], str | None],
    describe_cell: Callable[[int], str],
) -> ParsedColumn:
    """Parse `cells`. If `decimal` is None and they prove no mark, the rest of the table or `separator` decides."""
    if decimal != "," and (column := _parse_plain_numbers(cells)):
        return column
    numerals = list(map(parse_numeral, cells))
    marks = [numeral.decimal_mark if numeral else "" for numeral in numerals]
    if not decimal and ("." in marks or "," in marks):
        decimal = max(".,", key=marks.count)
    elif not decimal and "?" in marks:
        decimal = get_table_decimal() or _infer_decimal(numerals, separator)
        if not decimal:
            index = marks.index("?")
            example = numerals[index]
            assert example
            readings = {
                f"{'Decimals' if mark in example.digits else 'Thousands'}: {example.to_float(mark):g}": {
                    "decimal": mark
                }
                for mark in ".,"
            }
            raise AmbiguousTableError(f"{describe_cell(index)} could be thousands or decimals", readings)
    decimal = decimal or "."

    present = list(filter(None, numerals))
    unit = _get_commonest([numeral.unit for numeral in present])
    currency = _get_commonest([numeral.currency for numeral in present if numeral.currency])
    units = {unit} if unit in MAGNITUDES else {unit, ""}
    values, errors = [math.nan] * len(cells), {}
    for index, numeral in enumerate(numerals):
        if not numeral:
            if re.search(r"\d", cells[index]) and not is_missing(cells[index]):
                errors[index] = "is not a number"
        elif numeral.unit not in units or (numeral.currency and numeral.currency != currency):
            errors[index] = "has another unit than its column" if unit or numeral.currency else "is not a number"
        elif marks[index] == OTHER_MARK[decimal]:
            errors[index] = "has another decimal mark than its column"
        elif math.isinf(value := numeral.to_float(decimal)):
            errors[index] = "is not a finite number"
        else:
            values[index] = value

    counts = {
        f"in {unit}": sum(bool(numeral.unit) for numeral in present) if unit else 0,
        f"in {currency}": sum(bool(numeral.currency) for numeral in present),
        "in percent, divided by 100": sum(numeral.is_percentage for numeral in present),
        "in brackets, read as negative": sum("(" in cell for cell, one in zip(cells, numerals, strict=True) if one),
        "with a dash, read as 0": sum(
            one.digits == "0" and "0" not in cell for cell, one in zip(cells, numerals, strict=True) if one
        ),
        f"with “{OTHER_MARK[decimal]}” between thousands": sum(OTHER_MARK[decimal] in one.digits for one in present),
        "with a decimal comma": sum("," in numeral.digits for numeral in present) if decimal == "," else 0,
    }
    notes = [f"{count:,} {description}" for description, count in counts.items() if count]
    return ParsedColumn(np.array(values), errors, notes, decimal if any(marks) else "")


def _parse_plain_numbers(cells: list[str]) -> ParsedColumn | None:
    """Parse a column as programs write it, several times faster. Return None if any cell needs interpretation."""
    text = "\n".join(cells)
    if re.search(r"[^-+.0-9eE\n]", text):
        return None
    if "." in text and all(AMBIGUOUS_DIGITS.fullmatch(cell.lstrip("+-")) for cell in cells if "." in cell):
        return None
    try:
        values = np.array([float(cell or "nan") for cell in cells])
    except ValueError:
        return None
    return None if np.isinf(values).any() else ParsedColumn(values, {}, [], "." if "." in text else "")


def _infer_decimal(numerals: list[Numeral | None], separator: str) -> str | None:
    """Return the decimal mark of a column whose only marks are as in 1.200 or 1,200, or None if both are plausible."""
    present = list(filter(None, numerals))
    ambiguous = [numeral for numeral in present if numeral.decimal_mark == "?"]
    has_comma = any("," in numeral.digits for numeral in ambiguous)
    if separator == ",":
        return "."
    if has_comma and ambiguous[0].currency[-1:] in {"$", "£", "¥", "₹"}:
        return "."
    if not has_comma and ambiguous[0].currency == "€" and len(ambiguous) < len(present):
        return ","
    if separator == ";":
        return "," if has_comma else None
    # Tabs come from a spreadsheet in any locale. Other text has a decimal point, unless it looks like 950 and 1.200.
    is_grouped = len(ambiguous) < len(present) and any(numeral.digits.endswith("0") for numeral in ambiguous)
    return None if has_comma or separator == "\t" or is_grouped else "."


def _get_commonest(values: list[str]) -> str:
    return Counter(values).most_common(1)[0][0] if values else ""
