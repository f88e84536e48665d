"""Huffman codes against brute force, known answers and round trips."""

import heapq
import sys
from collections import Counter
from fractions import Fraction
from itertools import combinations_with_replacement, permutations

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from sims.huffman import build_code, build_tree, compute_entropy, decode_bits, encode_text

#: Any code point, with lone surrogates and repetition made likely.
TEXTS = st.lists(
    st.integers(0, sys.maxunicode) | st.integers(0xD800, 0xDFFF) | st.integers(48, 52), min_size=1, max_size=200
).map(lambda code_points: "".join(map(chr, code_points)))


def build_text(counts):
    return "".join(chr(97 + index) * count for index, count in enumerate(counts))


def compute_length(text):
    return len(encode_text(text, build_code(text)))


def find_optimal_length(counts):
    """Try every multiset of codeword lengths that satisfies Kraft's inequality, with the shortest for the commonest."""
    size = len(counts)
    return min(
        sum(count * length for count, length in zip(sorted(counts, reverse=True), lengths, strict=True))
        for lengths in combinations_with_replacement(range(1, size + 1), size)
        if sum(1 << size - length for length in lengths) <= 1 << size
    )


def count_executed_lines(function, *arguments):
    line_count = 0

    def trace_line(frame, event, argument):
        nonlocal line_count
        line_count += event == "line"
        return trace_line

    previous_tracer = sys.gettrace()
    sys.settrace(trace_line)
    try:
        function(*arguments)
    finally:
        sys.settrace(previous_tracer)
    return line_count


def test_known_code():
    text = build_text([45, 13, 12, 16, 9, 5])
    assert build_code(text) == {"a": "0", "b": "101", "c": "100", "d": "111", "e": "1101", "f": "1100"}
    assert compute_length(text) == 224


@pytest.mark.parametrize("size", range(1, 6))
def test_length_is_optimal_for_all_small_counts(size):
    for counts in combinations_with_replacement(range(1, 7), size):
        assert compute_length(build_text(counts)) == find_optimal_length(counts), counts


@given(st.lists(st.integers(1, 300), min_size=6, max_size=8))
def test_length_is_optimal_for_random_counts(counts):
    assert compute_length(build_text(counts)) == find_optimal_length(counts)


@given(TEXTS)
@example("\ud83d\ude00😀\udc00\0\r\n\ufeffe\u0301")
def test_any_text_round_trips(text):
    code = build_code(text)
    assert code.keys() == set(text)
    assert decode_bits(encode_text(text, code), code) == text


@given(TEXTS.filter(lambda text: len(set(text)) > 1))
def test_code_is_complete_prefix_free_and_within_one_bit_of_entropy(text):
    codewords = build_code(text).values()
    assert not any(first.startswith(second) for first, second in permutations(codewords, 2))
    assert sum(Fraction(1, 2 ** len(codeword)) for codeword in codewords) == 1
    assert -1e-12 <= compute_length(text) / len(text) - compute_entropy(text) < 1


@given(TEXTS, st.randoms())
def test_code_depends_only_on_counts(text, generator):
    shuffled = "".join(generator.sample(text, len(text)))
    assert list(build_code(shuffled).items()) == list(build_code(text).items())


def test_ties_minimise_longest_codeword():
    assert sorted(map(len, build_code(build_text([1, 1, 2, 2, 4])).values())) == [2, 2, 2, 3, 3]


@pytest.mark.parametrize("text", ["a", "😀" * 9])
def test_single_character_gets_one_bit(text):
    assert build_code(text) == {text[0]: "0"}
    assert compute_entropy(text) == 0


def test_entropy_of_dyadic_counts():
    assert compute_entropy("aaaabbcd") == 1.75


def test_path_follows_codeword():
    tree = build_tree("aaaabbc")
    assert [tree.weights[node] for node in tree.get_path(tree.characters.index("b"))] == [7, 3, 2]


def test_millions_of_characters_need_no_more_python_steps():
    # Only the count reads the text, in one pass in C. benchmarks/huffman.py times it.
    text = "she sells 海 shells 🐚"
    expected = build_code(text)
    assert build_code(text * 150_000) == expected
    assert count_executed_lines(build_code, text * 150_000) == count_executed_lines(build_code, text) > 0


def test_large_alphabet_matches_heap_construction():
    text = "".join(chr(code_point) * (1 + code_point % 7) for code_point in range(40_000, 60_000))
    heap, expected = sorted(Counter(text).values()), 0
    while len(heap) > 1:
        weight = heapq.heappop(heap) + heapq.heappop(heap)
        heapq.heappush(heap, weight)
        expected += weight
    assert compute_length(text) == expected


@pytest.mark.parametrize("function", [build_code, build_tree, compute_entropy])
@pytest.mark.parametrize(
    ("text", "message"), [("", "an empty string"), (None, "NoneType"), (b"ab", "bytes"), (["a"], "list"), (3, "int")]
)
def test_invalid_text_raises_value_error(function, text, message):
    with pytest.raises(ValueError, match=f"^text must .* got {message}"):
        function(text)


@pytest.mark.parametrize(
    ("function", "value", "code", "message"),
    [
        (encode_text, "ax", {"a": "0"}, "no codeword for the character 'x'"),
        (encode_text, "a", {"a": "0", "b": "01"}, "'0' is a prefix of '01'"),
        (encode_text, "a", {"a": "0", "b": "0"}, "prefix-free"),
        (encode_text, "a", {"a": "020"}, "non-empty string of 0 and 1"),
        (encode_text, "a", {"ab": "0"}, "one character"),
        (decode_bits, "0", None, "code must map"),
        (decode_bits, 101, {"a": "0"}, "bits must be a string"),
        (decode_bits, "0 1", {"a": "0"}, "' ' at index 1"),
        (decode_bits, "011", {"a": "0", "b": "10"}, "'11' at index 1"),
        (decode_bits, "01", {"a": "0", "b": "10"}, "incomplete codeword '1'"),
    ],
)
def test_invalid_code_or_bits_raise_value_error(function, value, code, message):
    with pytest.raises(ValueError, match=message):
        function(value, code)
