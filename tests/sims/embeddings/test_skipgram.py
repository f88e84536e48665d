"""Skip-gram's corpus, examples and gradient, and cosine neighbours."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from sims.embeddings import SkipGram, build_corpus, find_nearest
from sims.embeddings.corpus import MAX_CHARACTERS

TEXT = "The cat sat on the mat. The dog sat on the log!\n\nA title\n\nThe cat saw\nthe dog."


def get_sentences(corpus):
    return [" ".join(corpus.words[index] for index in corpus.tokens[start:stop]) for start, stop in corpus.sentences]


def test_corpus_drops_rare_words_and_joins_wrapped_lines():
    corpus = build_corpus(TEXT, min_count=2)
    assert (corpus.words, corpus.counts.tolist()) == (["the", "cat", "dog", "on", "sat"], [6, 2, 2, 2, 2])
    assert get_sentences(corpus) == ["the cat sat on the", "the dog sat on the", "the cat the dog"]
    assert build_corpus(TEXT, 2, max_words=2).words == ["the", "cat"]


@pytest.mark.parametrize("text", ["\ufeff" + TEXT.replace("\n", "\r\n"), TEXT.upper(), TEXT.replace("\n", "\r")])
def test_corpus_ignores_case_bom_and_line_endings(text):
    assert get_sentences(build_corpus(text, 1)) == get_sentences(build_corpus(TEXT, 1))


def test_long_sentence_is_divided():
    assert build_corpus("a b " * 32).sentences.tolist() == [[0, 30], [30, 60], [60, 64]]


def test_one_pass_yields_each_pair_in_window_once():
    corpus = build_corpus("a b c d. e f.", 1)
    examples = SkipGram(corpus, window=2, subsample=False).sample_batch(12).examples
    pairs = sorted(corpus.words[center] + corpus.words[context] for center, context in examples[:, :2])
    assert pairs == ["ab", "ac", "ba", "bc", "bd", "ca", "cb", "cd", "db", "dc", "ef", "fe"]


@settings(max_examples=20, deadline=None)
@given(sizes=st.lists(st.integers(1, 40), min_size=1, max_size=6), seed=st.integers(0, 2**31 - 1))
def test_examples_are_independent_of_batch_size(sizes, seed):
    whole, divided = (SkipGram(build_corpus(TEXT, 1), seed=seed) for _ in range(2))
    parts = [divided.sample_batch(size).examples for size in sizes]
    np.testing.assert_equal(np.concatenate(parts), whole.sample_batch(sum(sizes)).examples)


def test_noise_follows_three_quarter_power_and_subsampling_follows_square_root():
    corpus = build_corpus("a b. " * 16 + "a c. " + "a a. " * 32, 1)
    batch = SkipGram(corpus).sample_batch(100_000)
    assert np.bincount(batch.examples[:, 2:].ravel()) / 500_000 == approx(np.array([27, 8, 1]) / 36, abs=0.003)
    retention = np.sqrt(98 / 6 / 81), 1
    expected = 16 * retention[0] * retention[1] / (17 * retention[0] + 32 * retention[0] ** 2)
    assert (batch.examples[:, :2] == 1).any(axis=1).mean() == approx(expected, abs=0.01)


@pytest.mark.parametrize("example", [[0, 1, 2, 3, 4], [0, 1, 1, 0, 0]])
def test_step_matches_central_differences(example):
    model = SkipGram(build_corpus(TEXT, 2), dimensions=8, negatives=3)
    model.inputs[:], model.outputs[:] = np.random.default_rng(0).normal(0, 0.6, (2, 5, 8))
    before = np.array([model.inputs, model.outputs], np.float64)

    def compute_loss(vectors):
        return np.logaddexp(0, vectors[1, example[1:]] @ vectors[0, example[0]] * [-1, 1, 1, 1]).sum()

    expected = np.empty_like(before)
    for index in np.ndindex(before.shape):
        delta = np.zeros_like(before)
        delta[index] = 1e-5
        expected[index] = (compute_loss(before + delta) - compute_loss(before - delta)) / 2e-5
    loss, probabilities = model.train_examples(np.array([example]), 0.25)
    assert (before - [model.inputs, model.outputs]) / 0.25 == approx(expected, abs=1e-5 * np.abs(expected).max())
    assert loss == approx(compute_loss(before), rel=1e-6)
    assert probabilities[0] == approx(1 / (1 + np.exp(-before[1, example[1:]] @ before[0, example[0]])), rel=1e-5)


def test_nearest_ranks_by_cosine_and_excludes_query():
    rows, cosines = find_nearest([[1, 0], [0, 0], [300, 400], [-1, 0], [5, 0]], 0, count=9)
    assert rows.tolist() == [4, 2, 1, 3]
    assert cosines == approx([1, 0.6, 0, -1])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: build_corpus("one two three"), "no sentence with two words"),
        (lambda: build_corpus(b"bytes"), "must be a string"),
        (lambda: build_corpus("a" * (MAX_CHARACTERS + 1)), "at most 4,000,000 characters"),
        (lambda: SkipGram(build_corpus(TEXT), dimensions=6), "dimensions must be a multiple of 4"),
        (lambda: SkipGram(build_corpus(TEXT), window=0), "window must be an integer from 1 to 30"),
        (lambda: SkipGram(build_corpus(TEXT)).train_examples(np.full((1, 7), 9), 0.1), "word ids from 0 to 0"),
        (lambda: SkipGram(build_corpus(TEXT)).train_examples(np.zeros((1, 3), int), 0.1), "rows of 7 integers"),
        (lambda: SkipGram(build_corpus(TEXT)).train_examples(np.zeros((1, 7), int), np.nan), "learning_rate"),
        (lambda: find_nearest(np.eye(3), 3), "index must be an integer from 0 to 2"),
    ],
)
def test_invalid_input_raises(call, message):
    with pytest.raises(ValueError, match=message):
        call()
