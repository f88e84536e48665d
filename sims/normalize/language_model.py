"""Standard English: a dictionary, the targets that a noisy word may become, and a bigram model P(next | previous)."""

import functools
from pathlib import Path

import numpy as np

from sims.arrays import F64Matrix, F64Vector, I32Vector, U8Matrix, U8Vector, U16Vector
from sims.kernels import kernel

DATA_FILES = ["english.npz"]
#: scripts/english.py writes it, from the sources that the notice credits.
ENGLISH_PATH = Path(__file__).with_name("english.npz")
NOTICE_PATH = Path(__file__).with_name("english-model.txt")

#: The first two words: a sentence boundary, and any out-of-vocabulary token.
BOUNDARY, UNKNOWN = "<s>", "<?>"
BOUNDARY_ID, UNKNOWN_ID = 0, 1
#: Only this many words, the commonest, have frequencies and may be targets. None is over `MAX_WORD_LENGTH` letters.
TARGET_WORD_COUNT, MAX_WORD_LENGTH = 40_000, 16
#: Log probabilities are stored as bytes.
STEPS_PER_NAT = 6
#: One character for each of CMUdict's phones.
PHONES = dict(
    zip(
        "AA AE AH AO AW AY B CH D DH EH ER EY F G HH IH IY JH K L M N NG OW OY P R S SH T TH UH UW V W Y Z ZH".split(),  # noqa: SIM905
        "a@^cWYbCdDeRAfghiEjklmnNOQprsStTuUvwyzZ",
        strict=True,
    )
)


@kernel(boundscheck=False)
def look_up_bigrams(
    previous: I32Vector,
    following: I32Vector,
    starts: I32Vector,
    successors: U16Vector,
    bigrams: U8Vector,
    unigrams: F64Vector,
    backoff: F64Vector,
    out: F64Matrix,
) -> None:
    """Find log P(following | previous) by binary search, backing off to the unigram probability."""
    for row in range(len(previous)):
        first, end = starts[previous[row]], starts[previous[row] + 1]
        for column in range(len(following)):
            word, low, high = following[column], first, end
            while low < high:
                middle = (low + high) >> 1
                if successors[middle] < word:
                    low = middle + 1
                else:
                    high = middle
            if word == UNKNOWN_ID:
                out[row, column] = 0.0
            elif low < end and successors[low] == word:
                out[row, column] = bigrams[low] / -STEPS_PER_NAT
            else:
                out[row, column] = backoff[previous[row]] + unigrams[word]


def to_byte_rows(texts: list[str]) -> U8Matrix:
    """Return one row of bytes for each text, padded with zeros."""
    return np.array(texts, f"S{MAX_WORD_LENGTH}").view(np.uint8).reshape(-1, MAX_WORD_LENGTH)


class LanguageModel:
    """The targets are the commonest words, whose ids they share, and then common phrases of two words."""

    def __init__(self) -> None:
        with np.load(ENGLISH_PATH) as stored:
            data = dict(stored)
        words = data["words"].tobytes().decode().split("\n")
        self.ids = dict(zip(words, range(len(words)), strict=True))
        self.unigrams, self._backoff = data["single"] / -STEPS_PER_NAT, data["backoff"] / -STEPS_PER_NAT
        self._starts = np.concatenate([[0], np.cumsum(data["successors"])]).astype(np.int32)
        # Each successor is stored as its distance from the last, modulo 2 ** 16.
        self._successors = np.cumsum(data["high"].astype(np.uint16) << 8 | data["low"], dtype=np.uint16)
        self._bigrams = data["pair"]

        firsts, seconds = data["phrases"].astype(np.int32)
        phrases = list(zip(firsts.tolist(), seconds.tolist(), strict=True))
        self.targets: list[str] = words[:TARGET_WORD_COUNT] + [f"{words[a]} {words[b]}" for a, b in phrases]
        self.phrase_ids = {
            text: TARGET_WORD_COUNT + index for index, text in enumerate(self.targets[TARGET_WORD_COUNT:])
        }
        #: Each target's first and last word, and log P(last | first) within it.
        self.first_words = np.concatenate([np.arange(TARGET_WORD_COUNT, dtype=np.int32), firsts])
        self.last_words = np.concatenate([np.arange(TARGET_WORD_COUNT, dtype=np.int32), seconds])
        self.phrase_scores = np.zeros(len(self.targets))
        for word in set(firsts.tolist()):
            indices = np.flatnonzero(firsts == word)
            self.phrase_scores[TARGET_WORD_COUNT + indices] = self.get_bigram_scores(
                firsts[indices[:1]], seconds[indices]
            )[0]
        #: log P(target), with no context.
        self.log_frequencies = self.unigrams[self.first_words] + self.phrase_scores
        self.letters = to_byte_rows(["", "", *self.targets[2:]])
        sounds = data["sounds"].view(f"S{MAX_WORD_LENGTH}")
        phrase_sounds = to_byte_rows(
            [a + b for a, b in zip(sounds[firsts].tolist(), sounds[seconds].tolist(), strict=True)]
        )
        self.sounds = np.concatenate([data["sounds"].reshape(-1, MAX_WORD_LENGTH), phrase_sounds])

    def __contains__(self, word: str) -> bool:
        """Return whether the lower-case `word` is in the dictionary, or is the possessive of a word that is."""
        return word in self.ids or word.removesuffix("'s") in self.ids

    def get_target_id(self, text: str) -> int:
        """Return the id of a word or phrase, or `UNKNOWN_ID` if it is no target."""
        target_id = self.ids.get(text, self.phrase_ids.get(text, UNKNOWN_ID))
        return target_id if target_id < TARGET_WORD_COUNT or " " in text else UNKNOWN_ID

    def get_bigram_scores(self, previous: I32Vector, following: I32Vector) -> F64Matrix:
        """Return log P(following | previous) for each pair of words. An unknown word is as likely after any word."""
        out = np.empty((len(previous), len(following)))
        look_up_bigrams(
            previous, following, self._starts, self._successors, self._bigrams, self.unigrams, self._backoff, out
        )
        return out

    def get_transition_scores(self, previous: I32Vector, following: I32Vector) -> F64Matrix:
        """`get_bigram_scores` for each pair of targets, which may be phrases."""
        return (
            self.get_bigram_scores(self.last_words[previous], self.first_words[following])
            + self.phrase_scores[following]
        )


@functools.cache
def load_english() -> LanguageModel:
    return LanguageModel()
