"""Estimates a bigram hidden Markov model of tags from counts, and measures its accuracy on held-out sentences.

A word's tag distribution is refined through ever more specific features: its shape, its last one to four letters, the
case-folded word, and the word with its shape. This is successive abstraction as in TnT (Brants 2000, section 2.3),
except that each level is weighted by its counts, and that known words are smoothed by it too.
"""

import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numba import njit

from sims import chance
from sims.arrays import F32Matrix, F64Matrix, F64Vector, I32Matrix, I32Vector
from sims.hmm.sequences import decode_sequences

from .treebank import TAGS, Treebank, fold_word, load_sample, load_word_list

TAG_COUNT = len(TAGS)
#: The feature levels. Those between SHAPE and FOLDED_WORD are suffixes.
SHAPE, FOLDED_WORD, EXACT_WORD, LEVEL_COUNT = 0, 5, 6, 7
#: How many of the levels before FOLDED_WORD each value of the setting `unknown_words` uses.
GUESS_LEVEL_COUNTS = {"suffixes": FOLDED_WORD, "shape": 1, "none": 0}
#: At each level, the estimate so far is worth this many observations.
PRIOR_WEIGHTS = np.array([1.0, 4.0, 4.0, 4.0, 4.0, 0.5, 1.0])
#: The same for FOLDED_WORD if the word is capitalised in mid-sentence, so that "Apple" differs from "apple".
CAPITALISED_PRIOR_WEIGHT = 8.0
#: The feature id of that shape.
CAPITALISED_ID = 1
#: Unknown words resemble rare ones, so only words up to this count train the shapes and suffixes.
MAX_RARE_COUNT = 10
#: The weight of each tag in that training. A new word is seldom of a closed class.
OPEN_CLASS_WEIGHTS = np.array(
    [0.02 if tag in {"ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "SCONJ"} else 1 for tag in TAGS]
)
HELD_OUT_DIVISOR, MAX_HELD_OUT_SENTENCES = 5, 2000
#: A word after one of these is capitalised as the first of a sentence is.
SENTENCE_OPENERS = frozenset('.!?"“')


def classify_shape(word: str, is_initial: bool) -> str:
    if not word.isalpha():
        if "@" in word[1:] or "://" in word:
            return "address"
        if not any(map(str.isalpha, word)):
            if any(map(str.isdigit, word)):
                return "number"
            return "punctuation" if unicodedata.category(word[0])[0] == "P" else "symbol"
        if word[0].isdigit():
            return "alphanumeric"
        if "-" in word and word[0].islower():
            return "hyphenated"
    if not word[0].isupper():
        return "lower"
    if len(word) > 1 and word.isupper():
        return "upper"
    return "initial" if is_initial else "capitalised"


def extract_features(words: Sequence[str], shapes: Sequence[str]) -> list[list[str]]:
    """Return the words' features at each level. "" stands for a suffix that would be the whole word."""
    folded_words = [*map(fold_word, words)]
    pairs = [*zip(shapes, folded_words, strict=True)]
    suffixes = [
        [f"{shape}-{word[-length:]}" if len(word) > length else "" for shape, word in pairs]
        for length in range(1, FOLDED_WORD)
    ]
    return [[*shapes], *suffixes, [f"={word}" for word in folded_words], [f"{shape}={word}" for shape, word in pairs]]


class Dataset:
    """A treebank and a word list as arrays. A form is a word, either at the start of a sentence or elsewhere."""

    def __init__(self, treebank: Treebank, word_list: Sequence[tuple[str, int]] = ()) -> None:
        self.treebank = treebank
        is_opener = np.array([word in SENTENCE_OPENERS for word in treebank.vocabulary])
        is_initial = np.roll(is_opener[treebank.word_ids], 1)
        is_initial[treebank.offsets[:-1]] = True
        keys = 2 * treebank.word_ids + is_initial
        is_used = np.bincount(keys) > 0
        form_keys = np.flatnonzero(is_used).tolist()
        #: The form of each token.
        self.form_ids = (is_used.cumsum(dtype=np.int32) - 1)[keys]
        #: The form and the tag of each entry in `word_list`.
        self.listed_forms = len(form_keys) + np.arange(len(word_list), dtype=np.int32)
        self.listed_tags = np.array([tag for _, tag in word_list], np.int32)
        forms = [(treebank.vocabulary[key // 2], key % 2 == 1) for key in form_keys]
        forms += [(word, False) for word, _ in word_list]
        levels = extract_features([word for word, _ in forms], [classify_shape(*form) for form in forms])
        self.feature_to_id = feature_to_id = {"": 0, "capitalised": CAPITALISED_ID}
        #: [level][form]
        self.features = np.array(
            [[feature_to_id.setdefault(name, len(feature_to_id)) for name in level] for level in levels], np.int32
        )

    def encode_sentence(self, words: Sequence[str]) -> I32Matrix:
        """Return the feature ids of `words`, as [level][word]. Id 0, which has no counts, is any unknown feature."""
        shapes = [classify_shape(word, not t or words[t - 1] in SENTENCE_OPENERS) for t, word in enumerate(words)]
        levels = extract_features(words, shapes)
        return np.array([[self.feature_to_id.get(name, 0) for name in level] for level in levels], np.int32)

    def select_tokens(self, sentence_indices: np.ndarray) -> np.ndarray:
        """Return the indices of the tokens of the sentences at `sentence_indices`, in treebank order."""
        is_selected = np.zeros(len(self.treebank.lengths), bool)
        is_selected[sentence_indices] = True
        return np.flatnonzero(is_selected.repeat(self.treebank.lengths))


@cache
def load_sample_dataset() -> Dataset:
    return Dataset(load_sample(), load_word_list())


def split_sentences(sentence_count: int, training_percent: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the sorted indices of the training and held-out sentences. The latter depend only on `seed`."""
    order = np.argsort(chance.uniform(seed, sentence_count, 1)[:, 0], kind="stable")
    held_out_count = min(sentence_count // HELD_OUT_DIVISOR, MAX_HELD_OUT_SENTENCES)
    training_count = max(1, (sentence_count - held_out_count) * training_percent // 100)
    return np.sort(order[held_out_count:][:training_count]), np.sort(order[:held_out_count])


class TagModel:
    """The transition and emission probabilities, estimated from the sentences at `sentence_indices`."""

    def __init__(
        self, dataset: Dataset, sentence_indices: np.ndarray, smoothing: float, unknown_words: str, word_list: bool
    ) -> None:
        self.dataset = dataset
        tokens = dataset.select_tokens(sentence_indices)
        tags = dataset.treebank.tag_ids[tokens].astype(np.int32)
        self.tag_probabilities = (np.bincount(tags, minlength=TAG_COUNT) + 0.5) / (len(tags) + 0.5 * TAG_COUNT)
        self._count_transitions(tags, dataset.treebank.lengths[sentence_indices], smoothing)
        forms = dataset.form_ids[tokens]
        if word_list:
            forms, tags = np.concatenate([forms, dataset.listed_forms]), np.concatenate([tags, dataset.listed_tags])
        self.total_count = len(forms)
        #: [feature][tag]. Row 0, for an unknown feature, is zero.
        self.feature_counts = np.zeros((len(dataset.feature_to_id), TAG_COUNT), np.float32)
        rare_counts, level_count = self.tag_probabilities.copy(), GUESS_LEVEL_COUNTS[unknown_words]
        count_features(dataset.features, forms, tags, level_count, self.feature_counts, rare_counts)
        self.rare_tag_probabilities = rare_counts / rare_counts.sum()

    def _count_transitions(self, tags: I32Vector, lengths: I32Vector, smoothing: float) -> None:
        """Each row gets `smoothing` extra observations, distributed as the tags are. The last row is the start."""
        previous_tags = np.roll(tags, 1)
        previous_tags[lengths.cumsum() - lengths] = TAG_COUNT
        counts = np.bincount(previous_tags * TAG_COUNT + tags, minlength=(TAG_COUNT + 1) * TAG_COUNT)
        smoothed_counts = counts.reshape(-1, TAG_COUNT) + smoothing * self.tag_probabilities
        log_probabilities = np.log(smoothed_counts / smoothed_counts.sum(axis=1, keepdims=True))
        self.log_transitions, self.log_start = log_probabilities[:-1], log_probabilities[-1]

    def estimate_tag_probabilities(self, features: I32Matrix) -> tuple[F64Matrix, np.ndarray]:
        """Return P(tag | word) as [word][tag], and each word's count in training."""
        probabilities, word_counts = np.empty((features.shape[1], TAG_COUNT)), np.empty(features.shape[1])
        refine_probabilities(self.feature_counts, features, self.rare_tag_probabilities, probabilities, word_counts)
        return probabilities, word_counts

    def compute_log_emissions(self, tag_probabilities: F64Matrix, word_counts: np.ndarray) -> F64Matrix:
        """Return ln P(word | tag) by Bayes' rule. An unknown word has the P(word) of a word with a count of 1."""
        word_probabilities = np.maximum(word_counts, 1) / self.total_count
        return np.log(tag_probabilities * word_probabilities[:, None] / self.tag_probabilities)


@njit
def count_features(
    features: I32Matrix,
    forms: I32Vector,
    tags: I32Vector,
    guess_level_count: int,
    feature_counts: F32Matrix,
    rare_counts: F64Vector,
) -> None:
    """Add each token to its word's counts. Shapes, suffixes and `rare_counts` get each rare form and tag only once."""
    for token in range(len(forms)):
        for level in range(FOLDED_WORD, LEVEL_COUNT):
            feature_counts[features[level, forms[token]], tags[token]] += 1
    visited_tag_masks = np.zeros(features.shape[1], np.int32)
    for token in range(len(forms)):
        form, tag = forms[token], tags[token]
        if visited_tag_masks[form] >> tag & 1:
            continue
        visited_tag_masks[form] |= 1 << tag
        word_count = 0.0
        for other_tag in range(TAG_COUNT):
            word_count += feature_counts[features[FOLDED_WORD, form], other_tag]
        if word_count <= MAX_RARE_COUNT:
            rare_counts[tag] += OPEN_CLASS_WEIGHTS[tag]
            for level in range(guess_level_count):
                if features[level, form]:
                    feature_counts[features[level, form], tag] += OPEN_CLASS_WEIGHTS[tag]


@njit(boundscheck=False, error_model="numpy")
def refine_probabilities(
    feature_counts: F32Matrix, features: I32Matrix, prior: F64Vector, probabilities: F64Matrix, word_counts: F64Vector
) -> None:
    """Fill `probabilities`: from `prior`, each level's counts update the estimate to (n + w × p) / (Σ n + w)."""
    for word in range(len(probabilities)):
        estimate = probabilities[word]
        for tag in range(TAG_COUNT):
            estimate[tag] = prior[tag]
        for level in range(LEVEL_COUNT):
            counts, weight, total = feature_counts[features[level, word]], PRIOR_WEIGHTS[level], 0.0
            for tag in range(TAG_COUNT):
                total += float(counts[tag])
            if level == FOLDED_WORD:
                word_counts[word] = total
                if features[SHAPE, word] == CAPITALISED_ID:
                    weight = CAPITALISED_PRIOR_WEIGHT
            scale = 1 / (total + weight)
            for tag in range(TAG_COUNT):
                estimate[tag] = (counts[tag] + weight * estimate[tag]) * scale


class Score(NamedTuple):
    """How many of `total` items each decoder tags correctly."""

    viterbi: int
    greedy: int
    total: int


class Evaluation(NamedTuple):
    words: Score
    unknown_words: Score
    sentences: Score
    #: For each held-out sentence, whether the two decoders differ on it.
    has_disagreement: np.ndarray


def evaluate_model(model: TagModel, sentence_indices: np.ndarray) -> Evaluation:
    """Decode the sentences at `sentence_indices` both ways, and compare the results with the treebank's tags."""
    dataset = model.dataset
    tokens, lengths = dataset.select_tokens(sentence_indices), dataset.treebank.lengths[sentence_indices]
    probabilities, word_counts = model.estimate_tag_probabilities(dataset.features.take(dataset.form_ids[tokens], 1))
    emissions = model.compute_log_emissions(probabilities, word_counts)
    viterbi_tags = decode_sequences(model.log_start, model.log_transitions, emissions, lengths)
    greedy_tags = decode_sequences(model.log_start, model.log_transitions, emissions, lengths, greedy=True)
    is_correct = np.array([viterbi_tags, greedy_tags]) == dataset.treebank.tag_ids[tokens]
    starts = lengths.cumsum() - lengths
    groups = is_correct, is_correct[:, word_counts == 0], np.logical_and.reduceat(is_correct, starts, axis=1)
    words, unknown_words, sentences = (
        Score(int(group[0].sum()), int(group[1].sum()), group.shape[1]) for group in groups
    )
    return Evaluation(words, unknown_words, sentences, np.logical_or.reduceat(viterbi_tags != greedy_tags, starts))
