"""Splits a typed or pasted formula into numbers, names and operators."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from sims.errors import ParseError

from .functions import CONSTANTS, FUNCTIONS

MAX_LENGTH = 1000

_SUPERSCRIPTS, _SUPERSCRIPT_BASES = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ˣʸ", "0123456789+-xy"
_FRACTIONS = "½⅓⅔¼¾⅕⅛"
_SIGNS = str.maketrans("−–—‐×·⋅∙•∗÷∕⁄∣ˆ\u200b\u2061\u2062\ufeff", "----******///|^    ")
_SPELLINGS = {"**": "^", "π": "pi", "τ": "tau"}
#: Longest first, so that "sinh" is not read as "sin". "log100" is log 100, and "sine" is not sin e.
_NAME = "|".join(
    name + r"(?![0-9.])" * name[-1].isdigit() + "(?!e)" * (name in FUNCTIONS and name.isalpha())
    for name in sorted([*FUNCTIONS, *CONSTANTS, "x", "y", "π", "τ"], key=len, reverse=True)
)
_TOKEN = re.compile(
    rf"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?)|(?P<fraction>[{_FRACTIONS}])"
    rf"|(?P<superscript>[{_SUPERSCRIPTS}]+)|(?P<name>{_NAME})"
    r"|(?P<operator>\*\*|[-+*/^()\[\]{}|,])|(?P<space>\s+)"
)
_HEADING = re.compile(r"\s*(?![xy]\s*=)[a-z]+\s*(?:\(\s*x\s*(?:,\s*y\s*)?\)\s*)?:?=(?!=)")
_ADVICE = {
    "=": "Give only the loss, as in x^2 + y^2.",
    "%": "For a remainder, write mod(x, 2).",
    "_": "The variables are x and y. For a base, write log(x, 3).",
    **dict.fromkeys("\\$", "Write plain text, not LaTeX, as in sin(x)/2."),
}


class Token(NamedTuple):
    #: "number", "name", "operator" or "end".
    kind: str
    text: str
    #: The zero-based index of its first character in the formula.
    position: int
    follows_space: bool = False


def create_parse_error(problem: str, position: int, advice: str = "") -> ParseError:
    """Return an error at the zero-based `position`. Its message counts characters from 1."""
    return ParseError(f"{problem} at character {position + 1}. {advice}".strip(), position)


def tokenize(formula: str) -> list[Token]:
    """Return the tokens after any heading such as "f(x, y) =". The last token marks the end."""
    if len(formula) > MAX_LENGTH:
        raise create_parse_error("The formula is too long", MAX_LENGTH, f"The limit is {MAX_LENGTH:,} characters.")
    text = "".join(map(_normalise_character, formula))
    heading = _HEADING.match(text)
    return [*_scan(text, heading.end() if heading else 0), Token("end", "", len(text))]


def _normalise_character(character: str) -> str:
    """Map a capital, italic or typographic character to exactly one plain one, which preserves positions."""
    normalised = unicodedata.normalize("NFKC", character).lower()
    return (character if character in _SUPERSCRIPTS or len(normalised) != 1 else normalised).translate(_SIGNS)


def _scan(text: str, position: int) -> Iterator[Token]:
    while position < len(text):
        if not (match := _TOKEN.match(text, position)):
            raise _create_scan_error(text, position)
        if match.lastgroup == "superscript":
            exponent = match[0].translate(str.maketrans(_SUPERSCRIPTS, _SUPERSCRIPT_BASES))
            yield from (token._replace(position=position) for token in _scan(f"^({exponent})", 0))
        elif match.lastgroup == "fraction":
            yield Token("number", str(unicodedata.numeric(match[0])), position)
        elif match.lastgroup != "space":
            yield Token(
                str(match.lastgroup),
                _SPELLINGS.get(match[0], match[0]),
                position,
                text[position - 1 : position].isspace(),
            )
        position = match.end()


def _create_scan_error(text: str, position: int) -> ParseError:
    for word in re.finditer(r"[^\W\d_]+", text):
        if word.start() <= position < word.end():
            is_module = text[word.end() :].startswith(".")
            advice = "Write a function's name alone, as in sin(x)." if is_module else "The variables are x and y."
            return create_parse_error(f"Unknown name “{word[0][:20]}”", word.start(), advice)
    character = text[position] if text[position].isprintable() else f"U+{ord(text[position]):04X}"
    return create_parse_error(f"Unexpected “{character}”", position, _ADVICE.get(character, ""))
