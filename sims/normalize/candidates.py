"""Candidate target words t for a source spelling s, and the features f(s, t) whose weights all pairs share."""

import functools
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sims.arrays import F64Matrix, I32Vector

from .edit_costs import MAX_COST, compute_respelling_costs
from .language_model import TARGET_WORD_COUNT, UNKNOWN_ID, load_english
from .similarity import SimilarityIndex, argsort_smallest
from .tokens import remove_lengthening

DATA_FILES = ["slang.txt"]

TOP_RANKS = (5, 10, 25, 50, 100, 250)
#: Each shared feature, and its weight before training. A word that is written as itself has no features.
PRIOR_WEIGHTS = {
    "changed": -1.8,
    "respelling": -0.9,
    "slang": 2.0,
    "phrase": -1.0,
    "one new letter": -2.0,
    **{f"top {count} by edit distance": 0.05 for count in TOP_RANKS},
    **{f"top {count} by common subsequence": 0.05 for count in TOP_RANKS},
}
PRIOR_VECTOR = np.array(list(PRIOR_WEIGHTS.values()))
#: How many targets get a respelling cost, and how many of those are kept. P(s | t) is 0 for the rest.
SHORTLIST_SIZE, MAX_CANDIDATES = 400, 48
#: The cap on the respelling cost of an entry in the slang list.
MAX_SLANG_COST = 1.5
DIGIT_SPELLINGS = str.maketrans({"0": "o", "1": "one", "2": "to", "3": "e", "4": "for", "8": "ate"})


class Candidates(NamedTuple):
    """Targets other than the spelling itself, likeliest first, with a row of features for each."""

    targets: I32Vector
    features: F64Matrix


@functools.cache
def load_slang() -> dict[str, list[int]]:
    targets_by_spelling: dict[str, list[int]] = {}
    for line in Path(__file__).with_name("slang.txt").read_text("utf-8").splitlines():
        standard, _, spellings = line.partition(":")
        for spelling in () if line.startswith("#") else spellings.split():
            targets_by_spelling.setdefault(spelling, []).append(load_english().get_target_id(standard))
    return targets_by_spelling


class TargetSearch:
    """Compares a spelling with every target."""

    def __init__(self) -> None:
        self.index = SimilarityIndex(load_english().letters)
        self.initials = load_english().letters[:, 0].copy()
        # Phrases are penalised, so that they do not displace words from the shortlist.
        self.rarity = (
            -2 * load_english().log_frequencies + 6 * (np.arange(len(load_english().targets)) >= TARGET_WORD_COUNT)
        ).astype(np.uint8)

    def find_nearest(self, spelling: str) -> tuple[I32Vector, I32Vector, I32Vector]:
        """Return the nearest targets by edit distance, those by longest common subsequence, and the shortlist."""
        letters = remove_lengthening(spelling).translate(DIGIT_SPELLINGS)[:24]
        edit_distances, lcs_lengths = self.index.compare(letters)
        lengths = self.index.lengths
        unmatched = lengths + len(letters) - 2 * lcs_lengths
        # Deletions are far more common than insertions.
        heuristic_costs = self.rarity + 2 * edit_distances + 5 * (len(letters) - lcs_lengths)
        heuristic_costs += 5 * (self.initials != ord(letters[0])).view(np.uint8)
        for keys in (edit_distances, unmatched, heuristic_costs):
            keys[: UNKNOWN_ID + 1] = 255
        return (
            argsort_smallest(edit_distances, TOP_RANKS[-1]),
            argsort_smallest(unmatched, TOP_RANKS[-1]),
            argsort_smallest(heuristic_costs, SHORTLIST_SIZE),
        )


get_target_search = functools.cache(TargetSearch)


@functools.lru_cache(maxsize=8192)
def find_candidates(spelling: str, slang: bool) -> Candidates:
    language = load_english()
    by_edit_distance, by_subsequence, shortlist = get_target_search().find_nearest(spelling)
    slang_targets = load_slang().get(spelling) or load_slang().get(remove_lengthening(spelling), []) if slang else []
    chosen = {*by_edit_distance[:25].tolist(), *by_subsequence[:25].tolist(), *shortlist.tolist(), *slang_targets}
    targets = np.array(sorted(chosen - {language.get_target_id(spelling), UNKNOWN_ID}), np.int32)

    is_slang = (targets[:, None] == np.array(slang_targets, np.int32)).any(axis=1)
    costs = np.minimum(
        compute_respelling_costs(spelling, targets, language), np.where(is_slang, MAX_SLANG_COST, MAX_COST)
    )
    is_new_letter = (language.letters[targets, 1] == 0) & (language.letters[targets, 0] != ord(spelling[0]))
    columns = [np.ones(len(targets)), costs, is_slang, targets >= TARGET_WORD_COUNT, is_new_letter]
    for nearest in (by_edit_distance, by_subsequence):
        ranks = np.full(len(language.targets), 255, np.uint8)
        ranks[nearest] = np.arange(len(nearest))
        columns += list(ranks[targets] < np.array(TOP_RANKS)[:, None])
    features = np.array(columns, np.float64).T
    best = np.argsort(-(features @ PRIOR_VECTOR + language.log_frequencies[targets]), kind="stable")[:MAX_CANDIDATES]
    return Candidates(targets[best], features[best])
