"""Parses one cell as a number, in the formats that spreadsheets display: 1.234,5 and $(1,234.50) and 170 cm."""

import re
from typing import NamedTuple

#: Words for no value. In a column of numbers any other word without a digit is missing too.
MISSING = re.compile(
    r"""[-–—?.*:…_/\#]* | n[./]?\ ?[adv]\.? | k\.\ ?a\.? | nan | nat | null | none | nil | missing | unknown | \\n
      | absent | pending | tb[ad] | bdl | not\ \w+ | no\ data
      | \#(?:n/?[avd] | [^\W\d]+(?:/0)?[!?]) | err:\d+""",
    re.IGNORECASE | re.VERBOSE,
)
NORMALIZATION = str.maketrans("−–－．，％￥", "---.,%¥", "'’\xa0\u202f\u2009")
CURRENCY = r"(?:[A-Z]{0,3}[$¢£¥฿\u20a0-\u20c0] | USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN | Rs\.? | kr\.?)"
MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
NUMERAL = re.compile(
    rf"""(?P<opening> [-+(]? \s*+ (?P<prefix>{CURRENCY})? \s*+ (?(prefix)[-+(]?) ) \s*+
         (?P<digits> \d{{1,3}} (?:[ ]\d{{3}})+ (?:[.,]\d*)?
                   | \d{{1,3}} (?:,\d{{2,3}})* ,\d{{3}} (?:\.\d*)?
                   | \d{{1,3}} (?:\.\d{{3}})+ (?:,\d+)?
                   | \d+ (?:\.\d*|,\d+)? | [.,]\d+ )
         (?P<exponent>[eE][-+]?\d+)? (?P<inner_closing>\))? \s*+
         (?: (?P<percent>%) | (?P<suffix>{CURRENCY})
           | (?!{MONTH}) (?P<unit> (?:[°‰℃℉]|[^\W\d_]) [^\W\d_]{{0,9}} (?:(?<=m)[23])? (?:/[^\W\d_]{{1,5}})? \.? ) )?
         (?P<closing>[-)])?""",
    re.VERBOSE,
)
#: Zero in a spreadsheet's accounting format.
ACCOUNTING_ZERO = re.compile(rf"({CURRENCY}) \s*+ - | - \s*+ ({CURRENCY})", re.VERBOSE)
#: Either thousands, or three decimals.
AMBIGUOUS_DIGITS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
OTHER_MARK = {".": ",", ",": "."}
MAX_NUMERAL_LENGTH = 400


class Numeral(NamedTuple):
    """The parts of a cell that holds a number."""

    digits: str
    exponent: str = ""
    is_negative: bool = False
    is_percentage: bool = False
    currency: str = ""
    unit: str = ""

    @property
    def decimal_mark(self) -> str:
        """The decimal mark that the digits prove, "?" if they read two ways, or "" if they have no mark."""
        digits = self.digits
        last = max(digits.rfind("."), digits.rfind(","))
        if last < 0:
            return ""
        if not self.exponent and AMBIGUOUS_DIGITS.fullmatch(digits):
            return "?"
        return OTHER_MARK[digits[last]] if digits.count(digits[last]) > 1 else digits[last]

    @property
    def estimate(self) -> float:
        """The value without regard to the column: the decimal mark is a point unless the digits prove a comma."""
        return self.to_float("," if self.decimal_mark == "," else ".")

    def to_float(self, decimal: str) -> float:
        """Return the value, given the decimal mark."""
        size = float(
            self.digits.replace(OTHER_MARK[decimal], "").replace(" ", "").replace(decimal, ".") + self.exponent
        )
        return (-size if self.is_negative else size) / (100 if self.is_percentage else 1)


def is_missing(cell: str) -> bool:
    """Whether a cell is empty, a usual word for no value, or a spreadsheet's error code."""
    return bool(MISSING.fullmatch(cell))


def parse_numeral(cell: str) -> Numeral | None:
    """Return the parts of a cell, or None if it is not a number."""
    if len(cell) > MAX_NUMERAL_LENGTH:
        return None
    cell = cell.translate(NORMALIZATION).strip()
    match = NUMERAL.fullmatch(cell)
    if not match:
        zero = ACCOUNTING_ZERO.fullmatch(cell)
        return Numeral("0", currency=zero[1] or zero[2]) if zero else None
    opening, prefix, digits, exponent, inner_closing, percent, suffix, unit, closing = match.groups("")
    if opening.count("(") != (inner_closing + closing).count(")"):
        return None
    is_negative = "-" in opening or "(" in opening or closing == "-"
    # "1 day" and "2 days" have one unit, but "ms" is not "m".
    unit = unit.removesuffix("s") if len(unit) > 2 else unit
    return Numeral(digits, exponent, is_negative, bool(percent), prefix or suffix, unit)
