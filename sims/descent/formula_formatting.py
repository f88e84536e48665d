"""Formats a parsed formula as text in which every function's argument and every ambiguous grouping is bracketed."""

import re
from enum import IntEnum, auto
from typing import NamedTuple

_SUPERSCRIPTS = str.maketrans("0123456789−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
_SYMBOLS = {"pi": "π", "tau": "τ", "√": "sqrt"}


class Precedence(IntEnum):
    """How tightly the outermost operator of an expression binds."""

    SUM = auto()
    NEGATION = auto()
    QUOTIENT = auto()
    PRODUCT = auto()
    POWER = auto()
    ATOM = auto()


class Notation(NamedTuple):
    """The text of an expression. Parsing it again gives the same function."""

    text: str
    precedence: Precedence = Precedence.ATOM

    def format_operand(self, minimum: Precedence) -> str:
        """Return the text, in brackets if its precedence is below `minimum`."""
        return self.text if self.precedence >= minimum else f"({self.text})"


def format_name(name: str) -> Notation:
    return Notation(_SYMBOLS.get(name, name))


def format_number(value: float) -> Notation:
    """Scientific notation becomes a product with a power of 10, since "2e-5" can be misread as 2e − 5."""
    mantissa, _, exponent = repr(value).removesuffix(".0").partition("e")
    if not exponent:
        return Notation(mantissa)
    return Notation(
        f"{mantissa} · 10{str(int(exponent)).replace('-', '−').translate(_SUPERSCRIPTS)}", Precedence.PRODUCT
    )


def format_sum(left: Notation, operator: str, right: Notation) -> Notation:
    text = f"{left.text} {operator.replace('-', '−')} {right.format_operand(Precedence.QUOTIENT)}"
    return Notation(text, Precedence.SUM)


def format_negation(operand: Notation) -> Notation:
    return Notation(f"−{operand.format_operand(Precedence.QUOTIENT)}", Precedence.NEGATION)


def format_product(left: Notation, right: Notation) -> Notation:
    """A coefficient is juxtaposed, as in 2x. Other factors are separated by a dot."""
    is_negated = left.precedence == Precedence.NEGATION and "/" not in left.text
    first = left.text if is_negated else left.format_operand(Precedence.PRODUCT)
    second = right.format_operand(Precedence.PRODUCT)
    separator = "" if re.fullmatch(r"−?[\d.]+", first) and second[0] in "xyπτ(" else " · "
    return Notation(first + separator + second, Precedence.NEGATION if is_negated else Precedence.PRODUCT)


def format_quotient(numerator: Notation, denominator: Notation) -> Notation:
    text = f"{numerator.format_operand(Precedence.POWER)}/{denominator.format_operand(Precedence.POWER)}"
    return Notation(text, Precedence.QUOTIENT)


def format_power(base: Notation, exponent: Notation) -> Notation:
    if re.fullmatch(r"−?\d+", exponent.text):
        suffix = exponent.text.translate(_SUPERSCRIPTS)
    else:
        suffix = f"^{exponent.text}" if re.fullmatch(r"[\d.]+|\w", exponent.text) else f"^({exponent.text})"
    return Notation(base.format_operand(Precedence.ATOM) + suffix, Precedence.POWER)


def format_call(name: str, arguments: list[Notation]) -> Notation:
    return Notation(f"{format_name(name).text}({', '.join(argument.text for argument in arguments)})")
