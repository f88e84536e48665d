"""A recursive-descent parser that records a typed loss on a tape. The text is never executed as code.

sum     = product {("+" | "-") product}
product = signed {("*" | "/") signed | power}       so 1/2x is x/2
signed  = ("+" | "-") signed | power                so -x^2 is -(x^2)
power   = atom ["^" signed]                         so 2^-x works, and 2^3^2 is 2^9
atom    = number | x | y | constant | "(" sum ")" | "|" sum "|" | function ["^" signed] arguments
"""

import math
from typing import NamedTuple

from sims.errors import ParseError

from . import formula_formatting as notation
from .formula_formatting import Notation
from .functions import CONSTANTS, FUNCTIONS, INVERSES, record_real_power
from .losses import Loss
from .tape import Tape, Term
from .tokens import Token, create_parse_error, tokenize

MAX_DEPTH = 40
#: Beyond this, a power overflows for every base above about 2.
MAX_EXPONENT = 1000
BRACKETS = {"(": ")", "[": "]", "{": "}"}


class Formula(Loss):
    """A loss typed in x and y. Invalid `text` raises a ParseError, whose message says "at character N" too."""

    def __init__(self, text: str) -> None:
        if not isinstance(text, str):
            raise ValueError(f"A formula must be text; got {type(text).__name__}.")
        expression = _Parser(text).parse_formula()
        super().__init__(expression.term)
        self.text = text
        #: The formula as it was parsed, with its grouping explicit.
        self.parsed_text = expression.notation.text


class _Expression(NamedTuple):
    term: Term
    notation: Notation


class _Parser:
    def __init__(self, text: str) -> None:
        self.tokens = tokenize(text)
        self.token_index = 0
        self.depth = 0
        self.open_brackets: list[str] = []
        self.tape = Tape()
        self.variables = dict(zip("xy", self.tape.inputs, strict=True))

    @property
    def next_token(self) -> Token:
        return self.tokens[self.token_index]

    def take_token(self) -> Token:
        self.token_index += 1
        return self.tokens[self.token_index - 1]

    def parse_formula(self) -> _Expression:
        expression = self.parse_sum()
        if self.next_token.kind != "end":
            raise self.create_unexpected_error()
        return expression

    def parse_sum(self) -> _Expression:
        left = self.parse_product()
        while self.next_token.text in ("+", "-"):
            operator, right = self.take_token(), self.parse_product()
            term = _check_finite(left.term + right.term if operator.text == "+" else left.term - right.term, operator)
            left = _Expression(term, notation.format_sum(left.notation, operator.text, right.notation))
        return left

    def parse_product(self) -> _Expression:
        left = self.parse_signed()
        while self.next_token.text in ("*", "/") or self.has_implicit_factor():
            operator = self.take_token() if self.next_token.text in ("*", "/") else self.next_token
            left = (_divide if operator.text == "/" else _multiply)(left, self.parse_signed(), operator)
        return left

    def has_implicit_factor(self) -> bool:
        """Return whether a product continues with no operator, as in 2x. Ambiguous forms raise ParseError."""
        previous, token = self.tokens[self.token_index - 1], self.next_token
        if token.kind == "number" and previous.kind != "operator":
            raise create_parse_error("A sign is missing", token.position, "Write * for a product or ^ for a power.")
        if token.text == "[" and previous.text in self.variables:
            raise self.create_unexpected_error()
        if token.text == "|":
            return self.open_brackets[-1:] != ["|"]
        return token.kind in ("number", "name") or token.text in BRACKETS

    def parse_signed(self) -> _Expression:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise create_parse_error(
                "The formula is nested too deeply", self.next_token.position, f"The limit is {MAX_DEPTH} levels."
            )
        if self.next_token.text in ("+", "-"):
            operator, expression = self.take_token(), self.parse_signed()
            if operator.text == "-":
                expression = _Expression(-expression.term, notation.format_negation(expression.notation))
        else:
            expression = self.parse_atom()
            if self.next_token.text == "^":
                operator = self.take_token()
                expression = _exponentiate(expression, self.parse_signed(), operator)
        self.depth -= 1
        return expression

    def parse_atom(self) -> _Expression:
        token = self.next_token
        if token.text in BRACKETS:
            return self.parse_enclosed()[0]
        if token.text == "|":
            return _apply_function("abs", self.parse_enclosed(), token)
        if token.text in FUNCTIONS:
            return self.parse_call()
        if token.kind == "number":
            value = float(self.take_token().text)
            return _Expression(_check_finite(self.tape.as_term(value), token), notation.format_number(value))
        if token.kind == "name":
            term = self.variables.get(self.take_token().text) or self.tape.as_term(CONSTANTS[token.text])
            return _Expression(term, notation.format_name(token.text))
        raise self.create_unexpected_error()

    def parse_enclosed(self, allow_commas: bool = False) -> list[_Expression]:
        opening = self.take_token()
        self.open_brackets.append(opening.text)
        expressions = [self.parse_sum()]
        while allow_commas and self.next_token.text == ",":
            self.take_token()
            expressions.append(self.parse_sum())
        if self.next_token.kind == "end":
            raise create_parse_error(f"Nothing closes the “{opening.text}”", opening.position)
        if self.next_token.text != BRACKETS.get(self.open_brackets.pop(), "|"):
            raise self.create_unexpected_error()
        self.take_token()
        return expressions

    def parse_call(self) -> _Expression:
        name, exponent = self.take_token(), None
        function_name = name.text
        if self.next_token.text == "^":
            self.take_token()
            exponent = self.parse_signed()
            if exponent.term.value == -1:
                if name.text not in INVERSES:
                    raise create_parse_error(
                        f"{name.text} has no inverse here", name.position, f"Write 1/{name.text}(x)."
                    )
                function_name, exponent = INVERSES[name.text], None
        function = FUNCTIONS[function_name]
        arguments = (
            self.parse_enclosed(allow_commas=True)
            if self.next_token.text in BRACKETS
            else [self.parse_bare_argument(name)]
        )
        if not function.min_arity <= len(arguments) <= function.max_arity:
            arity_names = {(1, 1): "one argument", (1, 2): "one or two arguments", (2, 2): "two arguments"}
            arity_name = arity_names.get((function.min_arity, int(min(function.max_arity, 3))), "two or more arguments")
            raise create_parse_error(f"{name.text} takes {arity_name}", name.position)
        if name.text == "pow":
            return _exponentiate(arguments[0], arguments[1], name)
        result = _apply_function(function_name, arguments, name)
        return result if exponent is None else _exponentiate(result, exponent, name)

    def parse_bare_argument(self, name: Token) -> _Expression:
        """Parse the 2x of "sin 2x cos y". A root sign covers one factor only."""
        argument, has_spaces = self.parse_signed(), False
        while name.text != "√" and self.has_implicit_factor() and self.continues_argument(argument, has_spaces):
            has_spaces |= self.next_token.follows_space
            argument = _multiply(argument, self.parse_signed(), name)
        return argument

    def continues_argument(self, argument: _Expression, has_spaces: bool) -> bool:
        """Return whether the next factor belongs to an unbracketed argument.

        A coefficient takes the factor that follows it, as in "cos 2pi x". An argument with a variable ends at a
        bracket, at an exponential, and at a space unless it `has_spaces` between its factors, as in "sin 2 pi x y".
        """
        token = self.next_token
        is_exponential = token.text == "e" and self.tokens[self.token_index + 1].text == "^"
        if token.text in FUNCTIONS or (is_exponential and token.follows_space):
            return False
        if argument.term.value is not None:
            return True
        return token.kind == "name" and not is_exponential and (has_spaces or not token.follows_space)

    def create_unexpected_error(self) -> ParseError:
        token = self.next_token
        if token.kind == "end":
            problem = "The formula stops short" if self.token_index else "The formula is empty"
            return create_parse_error(problem, token.position, "A number, x or y should come next.")
        advice = "Write decimals with a point, as in 0.5." if token.text == "," else ""
        return create_parse_error(f"Unexpected “{token.text}”", token.position, advice)


def _multiply(left: _Expression, right: _Expression, token: Token) -> _Expression:
    return _Expression(
        _check_finite(left.term * right.term, token), notation.format_product(left.notation, right.notation)
    )


def _divide(left: _Expression, right: _Expression, token: Token) -> _Expression:
    if right.term.value == 0:
        raise create_parse_error("Division by zero", token.position)
    return _Expression(
        _check_finite(left.term / right.term, token), notation.format_quotient(left.notation, right.notation)
    )


def _exponentiate(base: _Expression, exponent: _Expression, token: Token) -> _Expression:
    if abs(exponent.term.value or 0) > MAX_EXPONENT:
        raise create_parse_error("The power is too large", token.position, f"The limit is {MAX_EXPONENT:,}.")
    term = _check_finite(record_real_power(base.term, exponent.term), token)
    return _Expression(term, notation.format_power(base.notation, exponent.notation))


def _apply_function(name: str, arguments: list[_Expression], token: Token) -> _Expression:
    term = _check_finite(FUNCTIONS[name].record(*(argument.term for argument in arguments)), token)
    return _Expression(term, notation.format_call(name, [argument.notation for argument in arguments]))


def _check_finite(term: Term, token: Token) -> Term:
    if term.value is not None and not math.isfinite(term.value):
        raise create_parse_error("The value is undefined or too large", token.position)
    return term
