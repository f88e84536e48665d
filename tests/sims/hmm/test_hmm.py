"""Filtering, smoothing and Viterbi, against hmmlearn and against exhaustive enumeration."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reference_data import load_reference

from sims.hmm import best_path, filtered, smoothed, viterbi

CASES = load_reference("hmm")["cases"]
COIN = {"start": [0.5, 0.5], "transition": [[0.9, 0.1], [0.2, 0.8]], "emission": [[0.5, 0.5], [0.1, 0.9]]}
for_each_function = pytest.mark.parametrize("function", [filtered, smoothed, viterbi])


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_matches_hmmlearn(case):
    model = [case[name] for name in ("start", "transition", "emission", "observations")]
    np.testing.assert_allclose(filtered(*model), case["filtered"], rtol=0, atol=1e-9)
    np.testing.assert_allclose(smoothed(*model), case["smoothed"], rtol=0, atol=1e-9)
    assert viterbi(*model) == case["viterbi_path"]


@given(st.integers(0, 10**6), st.integers(1, 6), st.integers(1, 4), st.sampled_from([0, 1e-200]))
def test_matches_exhaustive_enumeration(seed, state_count, step_count, tiny_probability):
    rng = np.random.default_rng(seed)

    def sample_distributions(count, size):
        table = np.where(rng.random((count, size)) < 0.3, tiny_probability, rng.random((count, size)))
        table[:, 0] += 0.01
        return table / table.sum(axis=1, keepdims=True)

    start, transition, emission = (
        sample_distributions(1, state_count)[0],
        sample_distributions(state_count, state_count),
        sample_distributions(state_count, 3),
    )
    emission[0] = 1 / 3
    observations = rng.integers(3, size=step_count)
    paths = np.array(list(itertools.product(range(state_count), repeat=step_count)))
    path_probabilities = (
        start[paths[:, 0]] * transition[paths[:, :-1], paths[:, 1:]].prod(1) * emission[paths, observations].prod(1)
    )
    expected = (
        np.array([np.bincount(column, path_probabilities, state_count) for column in paths.T])
        / path_probabilities.sum()
    )
    model = start, transition, emission, observations
    np.testing.assert_allclose(smoothed(*model), expected, atol=1e-12)
    np.testing.assert_allclose(filtered(*model)[-1], expected[-1], atol=1e-12)
    assert path_probabilities[paths.tolist().index(viterbi(*model))] == pytest.approx(path_probabilities.max())


def test_long_sequence_does_not_underflow():
    observations = np.random.default_rng(0).integers(2, size=100_000)
    filtered_rows, smoothed_rows = (
        filtered(**COIN, observations=observations),
        smoothed(**COIN, observations=observations),
    )
    np.testing.assert_allclose([filtered_rows.sum(1), smoothed_rows.sum(1)], 1, atol=1e-12)
    # The chain mixes, so a window from the middle gives the same results at its center.
    window = observations[50_000:50_400]
    np.testing.assert_allclose(smoothed_rows[50_200], smoothed(**COIN, observations=window)[200], atol=1e-12)
    assert viterbi(**COIN, observations=observations)[50_100:50_300] == viterbi(**COIN, observations=window)[100:300]


def test_underflowed_state_recovers():
    model = [0.5, 0.5], np.eye(2), [[0.9, 0.1], [0.1, 0.9]], [0] * 2000 + [1] * 2001
    np.testing.assert_allclose(filtered(*model)[-1], [0.1, 0.9], atol=1e-9)
    np.testing.assert_allclose(smoothed(*model), [[0.1, 0.9]] * 4001, atol=1e-9)
    assert viterbi(*model) == [1] * 4001


def test_impossible_state_does_not_overflow():
    model = [1, 0], np.eye(2), [[0.9, 0.1], [0.1, 0.9]], [1] * 2000
    np.testing.assert_allclose(smoothed(*model), [[1, 0]] * 2000, atol=1e-12)


@for_each_function
def test_empty_observations(function):
    assert len(function(**COIN, observations=[])) == 0


@for_each_function
@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"start": [0.5, 0.6]}, "start must sum to 1; got 1.1"),
        ({"start": []}, "start must sum to 1"),
        ({"start": [1.5, -0.5]}, "start must hold probabilities"),
        ({"start": [np.nan, 1]}, "start must hold probabilities"),
        ({"start": [1]}, "transition must be 1 by 1"),
        ({"transition": [[1, 0], [0.5, 0.4]]}, r"transition\[1\] must sum to 1"),
        ({"emission": [[1, 0], [1.5, -0.5]]}, "emission must hold probabilities; got -0.5"),
        ({"observations": [0, np.nan]}, r"observations\[1\] must be a whole number"),
        ({"transition": [[1, 0], [1]]}, "equally long rows"),
        ({"emission": [[1, 0]]}, "emission must have 2 rows"),
        ({"observations": [0, 2]}, r"observations\[1\] must be a whole number from 0 to 1; got 2"),
        ({"observations": [-1]}, "from 0 to 1"),
        ({"observations": [0.5]}, "whole number"),
        ({"observations": ["a"]}, "list of numbers"),
        ({"observations": [[0]]}, "list of numbers"),
        ({"emission": [[1, 0], [1, 0]], "observations": [0, 0, 1]}, r"observations\[2\] is impossible"),
    ],
)
def test_invalid_input_error_message(function, overrides, message):
    with pytest.raises(ValueError, match=message):
        function(**COIN | {"observations": [0, 1]} | overrides)


@given(st.lists(st.integers(1, 5), min_size=1, max_size=4), st.integers(0, 10**6))
def test_best_path_is_optimal(sizes, seed):
    rng = np.random.default_rng(seed)
    scores = [rng.normal(size=size) for size in sizes]
    links = [rng.normal(size=shape) for shape in itertools.pairwise(sizes)]

    def score_path(path):
        step_count = zip(links, itertools.pairwise(path), strict=True)
        return sum(row[i] for row, i in zip(scores, path, strict=True)) + sum(table[pair] for table, pair in step_count)

    assert tuple(best_path(scores, links)) == max(itertools.product(*map(range, sizes)), key=score_path)


@pytest.mark.parametrize(
    ("links", "message"),
    [([], "one table"), ([[[0, 0]]], "shape"), ([[[np.nan]]], "finite"), ([[[-np.inf]]], "no path reaches position 1")],
)
def test_invalid_lattice_error_message(links, message):
    with pytest.raises(ValueError, match=message):
        best_path([[0], [0]], links)
