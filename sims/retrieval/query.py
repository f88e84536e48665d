"""Parses and evaluates Boolean queries.

    disjunction = conjunction {"OR" conjunction}
    conjunction = operand {["AND"] operand}
    operand     = word | "NOT" operand | "(" disjunction ")"

Operators ignore case. In double quotes, an operator is an ordinary word.
"""

import re
from functools import reduce
from typing import NamedTuple, NoReturn

from sims.errors import ParseError
from sims.text import split_words

from .index import InvertedIndex, merge_postings

MAX_QUERY_LENGTH, MAX_QUERY_WORDS, MAX_QUERY_DEPTH = 500, 12, 12
TOKEN = re.compile(r'[()]|["“”][^"“”]*["“”]?|[^\s()"“”]+')


class Query(NamedTuple):
    """A node of the syntax tree: an operator and its operands, or a term, which has none."""

    value: str
    operands: tuple[Query, ...] = ()

    def __str__(self) -> str:
        """The query with every operator and grouping explicit."""
        if not self.operands:
            return f'"{self.value}"' if self.value in {"and", "or", "not"} else self.value
        parts = [f"({operand})" if len(operand.operands) > 1 else str(operand) for operand in self.operands]
        return f"NOT {parts[0]}" if self.value == "NOT" else f" {self.value} ".join(parts)

    def get_terms(self, is_negated: bool = False) -> list[str]:
        """Return the distinct terms that count towards a rank: those under an even number of NOTs."""
        if not self.operands:
            return [] if is_negated else [self.value]
        is_negated ^= self.value == "NOT"
        return list(dict.fromkeys(term for operand in self.operands for term in operand.get_terms(is_negated)))

    def get_subqueries(self) -> list[Query]:
        """Return the distinct nodes of the tree, each after its operands."""
        return list(dict.fromkeys([*(node for operand in self.operands for node in operand.get_subqueries()), self]))

    def find_matches(self, index: InvertedIndex, document_count: int | None = None) -> list[int]:
        """Return the sorted list of those of the first `document_count` documents that satisfy the query."""
        if not self.operands:
            return index.get_postings(self.value, document_count)
        lists = [operand.find_matches(index, document_count) for operand in self.operands]
        if self.value == "NOT":
            return sorted(set(range(index.resolve_document_count(document_count))).difference(lists[0]))
        return reduce(lambda first, second: merge_postings(first, second, self.value == "OR"), lists)


def parse_query(text: str) -> Query:
    """Return the syntax tree of `text`, or raise a ParseError with the position of the mistake."""
    parser = _Parser(text)
    query = parser.parse_disjunction(0)
    if parser.token:
        parser.raise_error("“)” has no matching “(”")
    return query


def _join_operands(operator: str, operands: list[Query]) -> Query:
    return Query(operator, tuple(operands)) if len(operands) > 1 else operands[0]


class _Parser:
    """A recursive-descent parser. `token` is the next token, or "" at the end, and `position` is its index."""

    def __init__(self, text: str) -> None:
        if len(text) > MAX_QUERY_LENGTH:
            self.raise_error(f"a query may have at most {MAX_QUERY_LENGTH} characters", MAX_QUERY_LENGTH)
        self._matches, self._length, self._word_count = TOKEN.finditer(text), len(text), 0
        self.read_token()

    def read_token(self) -> None:
        match = next(self._matches, None)
        self.token, self.position = (match[0], match.start()) if match else ("", self._length)

    def accept_token(self, expected: str) -> bool:
        if is_expected := self.token.upper() == expected:
            self.read_token()
        return is_expected

    def raise_error(self, reason: str, position: int | None = None) -> NoReturn:
        position = self.position if position is None else position
        raise ParseError(f"{reason}, at character {position + 1}", position)

    def parse_disjunction(self, depth: int) -> Query:
        operands = [self.parse_conjunction(depth)]
        while self.accept_token("OR"):
            operands.append(self.parse_conjunction(depth))
        return _join_operands("OR", operands)

    def parse_conjunction(self, depth: int) -> Query:
        operands = [self.parse_operand(depth)]
        while self.accept_token("AND") or self.token.upper() not in {"", ")", "OR"}:
            operands.append(self.parse_operand(depth))
        return _join_operands("AND", operands)

    def parse_operand(self, depth: int) -> Query:
        start = self.position
        if depth > MAX_QUERY_DEPTH:
            self.raise_error(f"a query may be nested at most {MAX_QUERY_DEPTH} deep")
        if self.accept_token("NOT"):
            return Query("NOT", (self.parse_operand(depth + 1),))
        if not self.accept_token("("):
            return self.parse_word()
        query = self.parse_disjunction(depth + 1)
        if not self.accept_token(")"):
            self.raise_error("“(” has no matching “)”", start)
        return query

    def parse_word(self) -> Query:
        """A token such as "red-hot" has several terms, all of which must occur."""
        token, terms = self.token, split_words(self.token)
        if token.startswith(tuple('"“”')):
            if len(token) == 1 or token[-1] not in '"“”':
                self.raise_error("the quotation mark is not closed")
            if len(token[1:-1].split()) > 1:
                self.raise_error("the index has no word order, so join the words of a phrase with AND")
        if not terms or token.upper() in {"AND", "OR"}:
            self.raise_error(f"expected a word but found {f'“{token[:20]}”' if token else 'the end of the query'}")
        if token.startswith("-"):
            self.raise_error("write NOT, instead of “-”, to exclude a word")
        self._word_count += len(terms)
        if self._word_count > MAX_QUERY_WORDS:
            self.raise_error(f"a query may have at most {MAX_QUERY_WORDS} words")
        self.read_token()
        return _join_operands("AND", [*map(Query, terms)])
