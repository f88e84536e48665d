"""Viterbi decoding over the sampled candidates."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from sims.arrays import F64Matrix, F64Vector, I32Matrix
from sims.hmm import best_path

from .language_model import load_english
from .sampling import Particles, TokenOptions
from .tokens import fold_case, is_all_caps, match_case

#: Besides those sampled, the lattice has this many of the candidates that are likeliest with no context.
UNIGRAM_CANDIDATE_COUNT = 20
#: The selected options of a token that cannot change, and of each end of the sentence.
IDENTITY_ONLY = np.zeros(1, np.intp)


class Column(NamedTuple):
    """One token's column of the lattice. Its candidates are in lower case, likeliest first."""

    token: str
    noisy: bool
    words: list[str]
    #: log P(s | t), and log P(t | previous) + log P(next | t) between the neighbours on the best path.
    spelling: F64Vector
    context: F64Vector
    chosen: int = 0


class Decoding(NamedTuple):
    """The best path, the lattice, and for each particle and token its candidate and its normalised weight so far."""

    words: list[str]
    columns: list[Column]
    paths: I32Matrix
    weights: F64Matrix


class Lattice:
    """Holds each token unchanged, its sampled and its likeliest candidates, and the Viterbi path through them."""

    def __init__(
        self, tokens: list[str], options: list[TokenOptions], transitions: list[F64Matrix], particles: Particles
    ) -> None:
        self.tokens, self.options, self.particles = tokens, options, particles
        #: For each token, the indices of its options that are in the lattice.
        self.selected = list(map(_select_options, options, particles.paths.T.tolist(), strict=True))
        selection_pairs = pairwise([IDENTITY_ONLY, *self.selected, IDENTITY_ONLY])
        self.transitions = [
            transition.take(rows, 0).take(columns, 1)
            for transition, (rows, columns) in zip(transitions, selection_pairs, strict=True)
        ]
        self.emissions = [
            (option.scores - option.log_z)[selected] for option, selected in zip(options, self.selected, strict=True)
        ]
        self.viterbi_path = best_path([np.zeros(1), *self.emissions, np.zeros(1)], self.transitions)

    def get_words(self) -> list[str]:
        """Return the Viterbi path's words, with the capitalisation of the tokens."""
        all_caps = is_all_caps(self.tokens)
        chosen = (self._get_word(n, selected[self.viterbi_path[n + 1]]) for n, selected in enumerate(self.selected))
        return [match_case(token, word, all_caps) for token, word in zip(self.tokens, chosen, strict=True)]

    def build_decoding(self) -> Decoding:
        """Return the Viterbi path with the scores and the particles, for display."""
        columns, paths, viterbi_path = [], np.empty_like(self.particles.paths), self.viterbi_path
        for n, (token, option, spelling) in enumerate(zip(self.tokens, self.options, self.emissions, strict=True)):
            context = self.transitions[n][viterbi_path[n]] + self.transitions[n + 1][:, viterbi_path[n + 2]]
            order = np.argsort(np.where(np.arange(len(context)) == viterbi_path[n + 1], -np.inf, -spelling - context))
            selected = self.selected[n][order].tolist()
            words = [self._get_word(n, index) for index in selected]
            columns.append(Column(token, len(option.targets) > 1, words, spelling[order], context[order]))
            paths[:, n] = [selected.index(index) for index in self.particles.paths[:, n].tolist()]
        return Decoding(self.get_words(), columns, paths, self.particles.weights)

    def _get_word(self, n: int, index: int) -> str:
        return load_english().targets[self.options[n].targets[index]] if index else fold_case(self.tokens[n])


def _select_options(option: TokenOptions, sampled: list[int]) -> np.ndarray:
    if len(option.targets) == 1:
        return IDENTITY_ONLY
    costs = option.log_z - option.scores - load_english().log_frequencies[option.targets]
    likeliest = np.argsort(costs)[:UNIGRAM_CANDIDATE_COUNT]
    return np.array(sorted({0, *sampled, *likeliest.tolist()}))
