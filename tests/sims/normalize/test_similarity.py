"""The normaliser's kernels against the textbook recurrences."""

import functools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sims.normalize import edit_costs
from sims.normalize.candidates import PRIOR_WEIGHTS, TOP_RANKS, find_candidates
from sims.normalize.language_model import load_english, to_byte_rows
from sims.normalize.similarity import BLOCK_SIZE, SimilarityIndex, argsort_smallest


@functools.cache
def edit_distance(a, b):
    if not a or not b:
        return len(a + b)
    return min(edit_distance(a[1:], b) + 1, edit_distance(a, b[1:]) + 1, edit_distance(a[1:], b[1:]) + (a[0] != b[0]))


@functools.cache
def lcs_length(a, b):
    if not a or not b:
        return 0
    return 1 + lcs_length(a[1:], b[1:]) if a[0] == b[0] else max(lcs_length(a[1:], b), lcs_length(a, b[1:]))


@given(st.text("abc'2", max_size=24), st.lists(st.text("abc'", max_size=16), min_size=1, max_size=5))
def test_similarities_match_recurrences(spelling, words):
    copies = BLOCK_SIZE // len(words) + 3
    edit_distances, lcs_lengths = SimilarityIndex(to_byte_rows(words * copies)).compare(spelling)
    assert edit_distances.tolist() == [edit_distance(spelling, word) for word in words] * copies
    assert lcs_lengths.tolist() == [lcs_length(spelling, word) for word in words] * copies


def test_known_similarities():
    edit_distances, lcs_lengths = SimilarityIndex(to_byte_rows(["sitting", "kit ten", "abcdefghijklmnop"])).compare(
        "kitten"
    )
    assert (edit_distances.tolist(), lcs_lengths.tolist()) == ([3, 0, 14], [4, 6, 2])


@given(st.lists(st.integers(0, 5) | st.just(255), max_size=40), st.integers(0, 50))
def test_argsort_smallest_matches_stable_sort(keys, count):
    assert (
        argsort_smallest(np.array(keys, np.uint8), count).tolist() == np.argsort(keys, kind="stable")[:count].tolist()
    )


def test_top_features_match_edit_distance_rank():
    candidates = find_candidates("beleive", False)
    edit_distances, _ = SimilarityIndex(load_english().letters).compare("beleive")
    ranks = 2 + np.argsort(edit_distances[2:], kind="stable")
    for count in TOP_RANKS:
        feature = candidates.features[:, list(PRIOR_WEIGHTS).index(f"top {count} by edit distance")]
        assert feature.any()
        assert feature.tolist() == np.isin(candidates.targets, ranks[:count]).tolist()


RULES = [("a", "a", 0), ("b", "b", 0), ("a", "", 3), ("b", "a", 4), ("ab", "ba", 2), ("<b", "", 1), ("ab>", "a", 0.5)]


@given(st.text("ab", max_size=5).map(lambda text: text + "a"), st.text("ab", min_size=1, max_size=6))
def test_edit_cost_matches_recurrence(spelling, word):
    insertion_costs = edit_costs.get_insertion_costs(spelling)

    @functools.cache
    def get_min_cost(i, j):
        costs = [0 if (i, j) == (len(word), len(spelling)) else edit_costs.MAX_COST]
        if j < len(spelling):
            costs.append(insertion_costs[j] + get_min_cost(i, j + 1))
        for rule, written, cost in RULES:
            end = i + len(rule.strip("<>"))
            is_anchored = (rule[0] != "<" or i == 0) and (rule[-1] != ">" or end == len(word))
            if is_anchored and word[i:end] == rule.strip("<>") and spelling.startswith(written, j):
                costs.append(cost + get_min_cost(end, j + len(written)))
        return min(costs)

    assert edit_costs.compute_edit_costs(spelling, to_byte_rows([word]), edit_costs.build_rule_table(RULES))[
        0
    ] == pytest.approx(get_min_cost(0, 0))


@pytest.mark.parametrize(
    ("spelling", "word", "expected_cost"),
    [
        ("nite", "night", 2.5),
        ("gr8", "great", edit_costs.PHONETIC + 0.3),
        ("coool", "cool", edit_costs.LENGTHEN),
        ("mins", "minutes", edit_costs.TRUNCATE),
        ("frm", "from", edit_costs.DELETE_VOWEL * edit_costs.VOWELLESS_DELETE_FACTOR),
    ],
)
def test_known_respelling_costs(spelling, word, expected_cost):
    targets = np.int32([load_english().get_target_id(word)])
    assert edit_costs.compute_respelling_costs(spelling, targets, load_english())[0] == pytest.approx(expected_cost)
