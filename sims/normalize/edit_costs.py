"""The respelling cost: the cheapest sequence of rules that rewrites a word's letters, or its phones, as a spelling s.

The paper has no such feature. It substitutes for the word-pair weights that the paper learns from a large sample of
tweets. The costs are priors, roughly in nats, and are model-written: see letters.txt and sounds.txt.
"""

import functools
import itertools
from collections.abc import Iterable, Iterator
from pathlib import Path
from string import ascii_lowercase
from typing import NamedTuple

import numpy as np

from sims.arrays import F32Matrix, F32Vector, I32Matrix, I32Vector, U8Matrix, U8Vector
from sims.kernels import inline, kernel

from .language_model import MAX_WORD_LENGTH, PHONES, LanguageModel

DATA_FILES = ["letters.txt", "sounds.txt"]

VOWELS, KEYBOARD = "aeiou", ("qwertyuiop", "asdfghjkl", "zxcvbnm")
#: The cost of each edit operation.
DELETE_VOWEL, DELETE_CONSONANT, DELETE_DOUBLE = 3.0, 6.0, 2.0
TRANSPOSE, SUBSTITUTE_VOWEL, SUBSTITUTE_ADJACENT_KEY, SUBSTITUTE = 4.5, 5.5, 7.0, 10.0
INSERT, INSERT_VOWEL, DOUBLE, DOUBLE_LAST, LENGTHEN = 8.0, 6.5, 4.0, 1.5, 0.1
#: The cost of keeping only a prefix of a word, and the base cost of a phonetic spelling.
TRUNCATE, PHONETIC = 5.5, 2.0
#: Scales the cost of deletions in a spelling that has no vowels.
VOWELLESS_DELETE_FACTOR = 0.5
MAX_COST, SPACE, S = 99.0, ord(" "), ord("s")
AT_START, AT_END, IS_DELETION = 1, 2, 4


class RuleTable(NamedTuple):
    """Sorted by first standard symbol. Each row of `shapes` has the length of both sides, then flags."""

    standard: U8Matrix
    written: U8Matrix
    shapes: I32Matrix
    costs: F32Vector


def build_rule_table(rules: Iterable[tuple[str, str, float]], start: str = "<", end: str = ">") -> RuleTable:
    """Pack (standard, written, cost) tuples. A later cost for the same rule replaces an earlier one."""
    costs = {(standard, written): cost for standard, written, cost in rules}
    keys = sorted(costs, key=lambda key: key[0].lstrip(start))
    sides = [(standard.strip(start + end), written) for standard, written in keys]
    flags = [AT_START * (a[0] == start) + AT_END * (a[-1] == end) + IS_DELETION * (not b) for a, b in keys]
    standard, written = (np.array(side, "S8").view(np.uint8).reshape(-1, 8) for side in zip(*sides, strict=True))
    shapes = np.array([(len(a), len(b), flag) for (a, b), flag in zip(sides, flags, strict=True)], np.int32)
    return RuleTable(standard, written, shapes, np.array([costs[key] for key in keys], np.float32))


def read_rules(name: str) -> Iterator[tuple[str, str, float]]:
    for line in Path(__file__).with_name(name).read_text("utf-8").splitlines():
        if line and not line.startswith("#"):
            standard, *alternatives = line.split()
            for written, cost in zip(alternatives[::2], alternatives[1::2], strict=True):
                yield standard.replace("_", " "), written.strip("-"), float(cost)


def generate_typo_rules() -> Iterator[tuple[str, str, float]]:
    """Yield the identity, deletion, substitution and transposition rules of every letter."""
    neighbours = " ".join(KEYBOARD)
    for a, b in itertools.permutations(ascii_lowercase, 2):
        is_adjacent = a + b in neighbours or b + a in neighbours
        yield (
            a,
            b,
            SUBSTITUTE_VOWEL if a in VOWELS and b in VOWELS else SUBSTITUTE_ADJACENT_KEY if is_adjacent else SUBSTITUTE,
        )
        yield a + b, b + a, TRANSPOSE
    for letter in ascii_lowercase:
        yield letter, letter, 0
        yield letter, "", DELETE_VOWEL if letter in VOWELS else DELETE_CONSONANT
        yield letter * 2, letter, DELETE_DOUBLE


@functools.cache
def get_letter_rules() -> RuleTable:
    return build_rule_table(itertools.chain(generate_typo_rules(), read_rules("letters.txt")))


@functools.cache
def get_phonetic_rules() -> RuleTable:
    def encode_phones(phones: str) -> str:
        inner = phones.strip("<>")
        return phones.replace(inner, "".join(PHONES[phone] for phone in inner.split("+")))

    return build_rule_table(
        (encode_phones(phones), written, cost) for phones, written, cost in read_rules("sounds.txt")
    )


@inline
def matches_at(text: U8Vector, position: int, pattern: U8Vector, length: int) -> bool:
    if position + length > len(text):
        return False
    matched = 0
    while matched < length and text[position + matched] == pattern[matched]:
        matched += 1
    return matched == length


@kernel(boundscheck=False)
def find_rule_matches(
    spelling: U8Vector, standard: U8Matrix, written: U8Matrix, shapes: I32Matrix, matches: I32Matrix, starts: I32Vector
) -> None:
    """Fill `matches` with each rule whose written side occurs in `spelling`, and a bit mask of its positions.

    The rules whose standard side begins with `symbol` are matches[starts[symbol] : starts[symbol + 1]].
    """
    starts[:] = 0
    count = 0
    for rule in range(len(shapes)):
        position_bits = 0
        for position in range(len(spelling) + 1):
            if matches_at(spelling, position, written[rule], shapes[rule, 1]):
                position_bits |= 1 << position
        if position_bits:
            matches[count, 0], matches[count, 1] = rule, position_bits
            count += 1
            starts[standard[rule, 0] + 1] = count
    for symbol in range(1, len(starts)):
        starts[symbol] = max(starts[symbol], starts[symbol - 1])


@kernel(boundscheck=False)
def align_words(
    words: U8Matrix,
    standard: U8Matrix,
    shapes: I32Matrix,
    costs: F32Vector,
    matches: I32Matrix,
    starts: I32Vector,
    insertion_costs: F32Vector,
    truncation_cost: float,
    is_plural: bool,
    table: F32Matrix,
    out: F32Vector,
) -> None:
    """Weighted edit distance: table[i, j] is the minimum cost of writing i symbols of a word as j of the spelling.

    For `truncation_cost`, all but a prefix of three or more letters may be deleted, except the s of a plural.
    """
    size = len(insertion_costs)
    for row in range(len(words)):
        word, length = words[row], 0
        while length < len(word) and word[length]:
            length += 1
        table[: length + 1] = MAX_COST
        table[0, 0], truncated_cost = 0, MAX_COST
        for i in range(length + 1):
            table_row = table[i]
            for j in range(size):
                if table_row[j] + insertion_costs[j] < table_row[j + 1]:
                    table_row[j + 1] = table_row[j] + insertion_costs[j]
            if i == length:
                break
            if word[i] == SPACE:
                truncated_cost = MAX_COST
            elif i >= 3 and word[i - 1] != SPACE:
                truncated_cost = min(truncated_cost, table_row[size] + truncation_cost)
                if is_plural and word[length - 1] == S:
                    truncated_cost = min(truncated_cost, table_row[size - 1] + truncation_cost)
            for match in range(starts[word[i]], starts[word[i] + 1]):
                rule, position_bits = matches[match, 0], matches[match, 1]
                standard_length, written_length, flags = shapes[rule, 0], shapes[rule, 1], shapes[rule, 2]
                if standard_length > 1 and not matches_at(word, i, standard[rule], standard_length):
                    continue
                if flags & AT_START and i > 0 and word[i - 1] != SPACE:
                    continue
                if flags & AT_END and i + standard_length < length and word[i + standard_length] != SPACE:
                    continue
                j = 0
                while position_bits:
                    if (
                        position_bits & 1
                        and table_row[j] + costs[rule] < table[i + standard_length, j + written_length]
                    ):
                        table[i + standard_length, j + written_length] = table_row[j] + costs[rule]
                    position_bits >>= 1
                    j += 1
        out[row] = min(table[length, size], truncated_cost) if length else MAX_COST


def get_insertion_costs(spelling: str) -> F32Vector:
    """Return the cost of each letter of `spelling` as an insertion."""

    def get_cost(position: int, letter: str) -> float:
        if spelling[position - 1 : position] != letter:
            return INSERT_VOWEL if letter in VOWELS + "'" else INSERT
        if letter * 3 in spelling[max(position - 2, 0) : position + 2]:
            return LENGTHEN
        return DOUBLE_LAST if position == len(spelling) - 1 else DOUBLE

    return np.array(list(itertools.starmap(get_cost, enumerate(spelling))), np.float32)


def compute_edit_costs(
    spelling: str, words: U8Matrix, rules: RuleTable, truncation_cost: float = MAX_COST
) -> F32Vector:
    """Return the minimum cost at which `rules` rewrite each of `words` as `spelling`, of at most 30 letters."""
    matches, starts = np.empty((len(rules.costs), 2), np.int32), np.empty(257, np.int32)
    find_rule_matches(
        np.frombuffer(spelling.encode(), np.uint8).copy(), rules.standard, rules.written, rules.shapes, matches, starts
    )
    costs = rules.costs
    if not set(spelling) & set(VOWELS):
        costs = np.where(rules.shapes[:, 2] & IS_DELETION, costs * VOWELLESS_DELETE_FACTOR, costs)
    table, out = np.empty((MAX_WORD_LENGTH + 1, len(spelling) + 1), np.float32), np.empty(len(words), np.float32)
    insertion_costs, is_plural = get_insertion_costs(spelling), spelling.endswith("s")
    align_words(
        words,
        rules.standard,
        rules.shapes,
        costs,
        matches,
        starts,
        insertion_costs,
        truncation_cost,
        is_plural,
        table,
        out,
    )
    return out


def compute_respelling_costs(spelling: str, targets: I32Vector, language: LanguageModel) -> F32Vector:
    letter_costs = compute_edit_costs(spelling, language.letters[targets], get_letter_rules(), TRUNCATE)
    phonetic_costs = compute_edit_costs(spelling, language.sounds[targets], get_phonetic_rules()) + PHONETIC
    return np.minimum(letter_costs, phonetic_costs)
