"""Viterbi and greedy decoding of many sequences, against brute force."""

from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from sims.hmm.sequences import decode_sequences, fill_trellis


def create_problem(seed, state_count, row_count):
    rng = np.random.default_rng(seed)
    return [rng.normal(size=shape) for shape in (state_count, (state_count, state_count), (row_count, state_count))]


def score_path(start, transition, scores, path):
    return start[path[0]] + sum(transition[pair] for pair in pairwise(path)) + scores[range(len(path)), path].sum()


def find_best_path(start, transition, scores, last_states):
    paths = product(*[range(len(start))] * (len(scores) - 1), last_states)
    return max(paths, key=lambda path: score_path(start, transition, scores, path))


@given(st.integers(0, 2**32 - 1), st.integers(1, 7), st.lists(st.integers(1, 3), max_size=3))
def test_viterbi_matches_brute_force(seed, state_count, lengths):
    start, transition, scores = create_problem(seed, state_count, sum(lengths))
    expected = [
        state
        for first, end in pairwise(np.cumsum([0, *lengths]))
        for state in find_best_path(start, transition, scores[first:end], range(state_count))
    ]
    assert decode_sequences(start, transition, scores, lengths).tolist() == expected


def test_every_cell_of_trellis_matches_brute_force():
    start, transition, scores = create_problem(1, 5, 4)
    rows, back_pointers = fill_trellis(start, transition, scores)
    for t, state in product(range(4), range(5)):
        path = find_best_path(start, transition, scores[: t + 1], [state])
        assert rows[t, state] == approx(score_path(start, transition, scores, path), abs=1e-12)
        assert back_pointers[t, state] == (path[-2] if t else -1)


def test_greedy_commits_to_first_choice_and_restarts_for_each_sequence():
    problem = [0, -1], [[0, -10], [-10, 0]], [[0, 0], [-5, 0], [-2, 0]], [2, 1]
    assert decode_sequences(*problem, greedy=True).tolist() == [0, 0, 1]
    assert decode_sequences(*problem).tolist() == [1, 1, 1]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"start": []}, "start must be a list of one or more"),
        ({"transition": [[0, 0]]}, "transition must be 2 by 2"),
        ({"scores": [0, 0]}, "scores must have 2 columns"),
        ({"scores": [[0, np.nan]]}, "scores must hold finite"),
        ({"start": [0, -np.inf]}, "start must hold finite"),
        ({"lengths": [1, 0]}, "positive integers"),
        ({"lengths": [0.5, 0.5]}, "positive integers"),
        ({"lengths": [2]}, "sum to the 1 rows"),
    ],
)
def test_invalid_argument_is_named(change, message):
    arguments = {"start": [0, 0], "transition": np.zeros((2, 2)), "scores": [[0, 0]], "lengths": [1]}
    with pytest.raises(ValueError, match=message):
        decode_sequences(**arguments | change)
