"""The noisy channel P(s, t) = P(t) x prod P(s_n | t_n): unsupervised training, and decoding."""

import itertools
import math
from collections.abc import Iterable, Sequence

import numpy as np

from sims.arrays import F64Matrix, F64Vector
from sims.chance import uniform

from .candidates import PRIOR_VECTOR, PRIOR_WEIGHTS, find_candidates
from .channel import INITIAL_WEIGHTS, Channel, Weights
from .decoding import Decoding, Lattice
from .language_model import BOUNDARY_ID, UNKNOWN_ID, load_english
from .sampling import Particles, TokenOptions, estimate_gradient, sample_particles
from .tokens import fold_case, get_placeholder, get_spelling, is_all_caps, remove_lengthening

DEFAULT_PARTICLE_COUNT, DEFAULT_PENALTY = 10, 0.1
CHUNK_SIZE, CHUNK_OVERLAP = 100, 10
#: Learning rates, and the decay per step of the shared weights towards their priors. Z(t) sums only over observed
#: spellings, so in a small text every respelling looks likely, and unregularised shared weights would allow any.
PAIR_LEARNING_RATE, SHARED_LEARNING_RATE, SHARED_DECAY = 0.4, 0.0002, 0.05
#: log P of a correct out-of-vocabulary word, such as a name: a constant, and a term for each of its first seven
#: letters.
OOV_SCORE, OOV_LETTER_SCORE = -10.0, -1.5
#: Added to that for a capital within a sentence, and for a lengthened letter, as in "sooo".
CAPITAL_SCORE, LENGTHENED_SCORE = 4.0, -6.0
#: The scores for keeping a 2 or a 4 as a number, and for keeping a word that the caller has marked as noisy.
NUMERAL_SCORE, MARKED_SCORE = 1.0, -8.0
#: The rows and the scores of a token that may not change.
IDENTITY_ROWS, IDENTITY_SCORES = np.array([-1], np.int32), np.zeros(1)
IDENTITY_ROWS.flags.writeable = IDENTITY_SCORES.flags.writeable = False


def parse_tokens(tokens: Iterable[str]) -> list[str]:
    if isinstance(tokens, str):
        raise TypeError("tokens must be a list of strings, not one string; split it with tokenise(text).")
    tokens = list(tokens)
    for token in tokens:
        if not isinstance(token, str):
            raise TypeError(f"Every token must be a string; got {type(token).__name__}.")
    return tokens


def parse_marks(noisy: Iterable[bool] | None, count: int) -> list[bool] | None:
    marks = None if noisy is None else list(noisy)
    if marks is not None and len(marks) != count:
        raise ValueError(f"noisy must have one mark for each of the {count} tokens; got {len(marks)}.")
    if marks and any(mark not in (True, False) for mark in marks):
        raise TypeError("Every mark in noisy must be True or False.")
    return marks


def score_unchanged_token(token: str, is_capital_expected: bool) -> tuple[int, float]:
    """Return the target id of an unchanged `token`, and any log probability that the language model omits."""
    language, word, spelling = load_english(), fold_case(token), get_spelling(token)
    if word in language:
        target = language.get_target_id(word)
        return target, OOV_SCORE * (target == UNKNOWN_ID)
    target = language.get_target_id(get_placeholder(token))
    if not spelling or word.isdigit():
        return target, NUMERAL_SCORE * bool(spelling)
    is_name = token[0].isupper() and not is_capital_expected
    adjustment = CAPITAL_SCORE * is_name + LENGTHENED_SCORE * (spelling != remove_lengthening(spelling))
    return target, OOV_SCORE + OOV_LETTER_SCORE * min(len(spelling), 7) + adjustment


def compute_transitions(options: list[TokenOptions]) -> list[F64Matrix]:
    """Return log P(t_n | t_n-1) from the start of the sentence to its end."""
    boundary = np.array([BOUNDARY_ID], np.int32)
    position_targets = [boundary, *(option.targets for option in options), boundary]
    return list(itertools.starmap(load_english().get_transition_scores, itertools.pairwise(position_targets)))


def soft_threshold(values: F64Vector, amount: float) -> F64Vector:
    """The proximal operator of the L1 penalty."""
    return np.sign(values) * np.maximum(np.abs(values) - amount, 0)


class Normaliser:
    """A model over the spellings in `sentences`. It is immutable: `train` returns new weights.

    `slang` adds the model-written slang list as a feature. `change_known` lets words in the dictionary change too.
    """

    initial_weights = INITIAL_WEIGHTS

    def __init__(self, sentences: Iterable[Sequence[str]] = (), slang: bool = True, change_known: bool = False) -> None:
        self.sentences = [parse_tokens(tokens) for tokens in sentences]
        self.slang, self.change_known = slang, change_known
        self.channel = self._build_channel(self._get_spellings(itertools.chain(*self.sentences)))

    def train(
        self,
        index: int,
        weights: Weights,
        seed: int,
        particles: int = DEFAULT_PARTICLE_COUNT,
        penalty: float = DEFAULT_PENALTY,
    ) -> Weights:
        """Take one gradient step on sentences[index], up the log likelihood minus penalty x |theta - prior|."""
        if not 0 <= penalty < math.inf:
            raise ValueError(f"penalty must be a finite number, 0 or more; got {penalty}.")
        tokens = self.sentences[index]
        if not tokens:
            return weights
        options = self.get_options(tokens, weights)
        samples = self._sample_particles(options, compute_transitions(options), particles, 2 * seed)
        gradient = estimate_gradient(
            self.channel, weights, options, samples, uniform(2 * seed + 1, particles, len(tokens))
        )
        sentence_penalty = penalty / len(self.sentences)
        deviation = (1 - SHARED_DECAY) * (weights.shared - PRIOR_VECTOR) + SHARED_LEARNING_RATE * gradient.shared
        shared = PRIOR_VECTOR + soft_threshold(deviation, SHARED_LEARNING_RATE * sentence_penalty)
        rows, inverse = np.unique(np.concatenate([weights.rows, gradient.rows]), return_inverse=True)
        terms = np.concatenate([weights.pairs, PAIR_LEARNING_RATE * gradient.pairs])
        updated_pairs = np.bincount(inverse, terms).astype(np.float64)
        pairs = soft_threshold(updated_pairs, PAIR_LEARNING_RATE * sentence_penalty)
        return Weights(shared, rows[pairs != 0], pairs[pairs != 0])

    def decode(
        self,
        tokens: Iterable[str],
        weights: Weights | None = None,
        noisy: Iterable[bool] | None = None,
        particles: int = DEFAULT_PARTICLE_COUNT,
        seed: int = 0,
    ) -> Decoding:
        """Sample candidates for each token, and find the best path through them by Viterbi."""
        lattice = self.build_lattice(parse_tokens(tokens), weights or self.initial_weights, noisy, particles, seed)
        return lattice.build_decoding()

    def build_lattice(
        self, tokens: list[str], weights: Weights, noisy: Iterable[bool] | None, particles: int, seed: int
    ) -> Lattice:
        """`decode` without validating `tokens` or building the Decoding."""
        options = self.get_options(tokens, weights, noisy)
        transitions = compute_transitions(options)
        return Lattice(tokens, options, transitions, self._sample_particles(options, transitions, particles, seed))

    def get_options(
        self, tokens: list[str], weights: Weights, noisy: Iterable[bool] | None = None
    ) -> list[TokenOptions]:
        """Return the candidate targets of each token. The first is always the token unchanged."""
        marks = parse_marks(noisy, len(tokens))
        spellings = self._get_spellings(tokens, marks)
        # Spellings that the training text lacks count towards Z(t) too, with no weights for their word pairs.
        unseen = self._build_channel(spelling for spelling in spellings if spelling not in self.channel.spelling_rows)
        untrained = INITIAL_WEIGHTS._replace(shared=weights.shared)
        option_fields = []
        target, all_caps = BOUNDARY_ID, is_all_caps(tokens)
        for token, spelling in zip(tokens, spellings, strict=True):
            target, score = score_unchanged_token(token, all_caps or target == BOUNDARY_ID)
            if not spelling:
                option_fields.append((np.array([target], np.int32), IDENTITY_ROWS, IDENTITY_SCORES))
                continue
            table, theta = (unseen, untrained) if spelling in unseen.spelling_rows else (self.channel, weights)
            rows = np.array([-1, *table.spelling_rows[spelling]], np.int32)
            targets = np.full(len(rows), target, np.int32)
            scores = np.full(len(rows), score + MARKED_SCORE * bool(marks))
            targets[1:], scores[1:] = table.targets[rows[1:]], table.compute_scores(rows[1:], theta)
            option_fields.append((targets, rows if table is self.channel else np.full_like(rows, -1), scores))
        distinct_targets = np.unique(np.concatenate([np.zeros(0, np.int32), *(fields[0] for fields in option_fields)]))
        log_z = np.log1p(
            self.channel.compute_partition(distinct_targets, weights)
            + unseen.compute_partition(distinct_targets, untrained)
        )
        return [TokenOptions(*fields, log_z[distinct_targets.searchsorted(fields[0])]) for fields in option_fields]

    def get_pair_weights(self, weights: Weights) -> list[tuple[str, str, float]]:
        """Return (noisy, standard, weight) for each word pair that has a weight, largest first."""
        order = np.argsort(-weights.pairs, kind="stable")
        rows, names = weights.rows[order], load_english().targets
        entries = zip(rows.tolist(), self.channel.targets[rows].tolist(), weights.pairs[order].tolist(), strict=True)
        return [(self.channel.spellings[row], names[target], weight) for row, target, weight in entries]

    def get_feature_weights(self, weights: Weights) -> dict[str, float]:
        return dict(zip(PRIOR_WEIGHTS, weights.shared.tolist(), strict=True))

    def _get_spellings(self, tokens: Iterable[str], marks: list[bool] | None = None) -> list[str | None]:
        """Return the spelling of each token that may change, and None for the others."""
        words = map(get_spelling, tokens)
        if marks is not None:
            return [word if mark else None for word, mark in zip(words, marks, strict=True)]
        return [word if word and (self.change_known or word not in load_english()) else None for word in words]

    def _build_channel(self, spellings: Iterable[str | None]) -> Channel:
        return Channel({word: find_candidates(word, self.slang) for word in dict.fromkeys(spellings) if word})

    def _sample_particles(
        self, options: list[TokenOptions], transitions: list[F64Matrix], particles: int, seed: int
    ) -> Particles:
        if particles < 1:
            raise ValueError(f"particles must be 1 or more; got {particles}.")
        return sample_particles(options, transitions, uniform(seed, particles, len(options)))


def normalize(tokens: Iterable[str], noisy: Iterable[bool] | None = None, *, slang: bool = True) -> list[str]:
    """Return the tokens in standard English, one string for each. A string may be two words: "give me".

    Only words outside the dictionary may change, unless `noisy` has a mark for each token that says which may. A mark
    is also taken as evidence that the word is wrong. Mentions, hashtags, links, emoji and numbers never change.
    """
    tokens, normaliser = parse_tokens(tokens), Normaliser(slang=slang)
    marks = parse_marks(noisy, len(tokens))
    words: list[str] = []
    # A long text is decoded in chunks that overlap for context, so that no lattice is large.
    for start in range(0, len(tokens), CHUNK_SIZE):
        context_size = min(start, CHUNK_OVERLAP)
        chunk = slice(start - context_size, start + CHUNK_SIZE + CHUNK_OVERLAP)
        lattice = normaliser.build_lattice(
            tokens[chunk], INITIAL_WEIGHTS, marks and marks[chunk], DEFAULT_PARTICLE_COUNT, seed=0
        )
        words += lattice.get_words()[context_size : context_size + CHUNK_SIZE]
    return words
