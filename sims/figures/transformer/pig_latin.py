"""The Pig Latin task. An example is a word, an arrow, its translation and a full stop: "pig→igpay."."""

import functools
import re
import unicodedata
from collections import Counter
from itertools import accumulate
from pathlib import Path
from random import Random

from sims.transformer import IGNORED, Example

DATA_FILES = ["words.txt"]
#: scripts/pig_latin_words.py writes it.
WORDS_PATH = Path(__file__).with_name("words.txt")
ALPHABET = "abcdefghijklmnopqrstuvwxyz→."
ARROW, STOP = ALPHABET.index("→"), ALPHABET.index(".")
MAX_WORD_LENGTH = 12
OUTPUT_POSITION = MAX_WORD_LENGTH + 1
#: With "way" and the full stop.
MAX_OUTPUT_LENGTH = MAX_WORD_LENGTH + 4
#: Every 16th word of the list is held out from training.
HELD_OUT_STRIDE = 16
#: The leading consonants. "qu" counts as one, and "y" is one only as the first letter.
ONSET = re.compile("y?(?:qu|[^aeiouy])*")


def translate_word(word: str) -> str:
    """Move the leading consonants to the end and add "ay", or add "way" if there are none."""
    length = get_onset_length(word)
    return word[length:] + (word[:length] or "w") + "ay"


def get_onset_length(word: str) -> int:
    match = ONSET.match(word)
    return match.end() if match else 0


def parse_word(text: str) -> str:
    """Return the letters a to z of the last word that has any, without case or accents. It may exceed the limit."""
    words = re.sub(r"[^a-z\s]", "", unicodedata.normalize("NFKD", text).casefold()).split()
    return words[-1] if words else ""


def encode_text(text: str) -> list[int]:
    return list(map(ALPHABET.index, text))


def assign_positions(tokens: list[int]) -> list[int]:
    """Count from 0 up to the arrow, and from OUTPUT_POSITION after it, whatever the word's length."""
    length = tokens.index(ARROW) + 1
    return [*range(length), *range(OUTPUT_POSITION, OUTPUT_POSITION + len(tokens) - length)]


def create_example(word: str) -> Example:
    """Only the translation and the full stop are targets."""
    tokens = encode_text(f"{word}→{translate_word(word)}.")
    return Example(tokens[:-1], assign_positions(tokens[:-1]), [IGNORED] * len(word) + tokens[len(word) + 1 :])


class PigLatinTask:
    alphabet = ALPHABET
    context = MAX_WORD_LENGTH + MAX_OUTPUT_LENGTH
    batch_size, held_out_batch_size, update_count = 10, 4, 2400

    def __init__(self) -> None:
        words = WORDS_PATH.read_text("utf-8").split()
        self.held_out_words, self.training_words = words[::HELD_OUT_STRIDE], words
        del self.training_words[::HELD_OUT_STRIDE]
        self.training_vocabulary = frozenset(self.training_words)
        self.held_out_count = len(self.held_out_words)
        # Words of a rare length or onset length, such as "a" and "string", are drawn more often.
        groups = [(len(word), get_onset_length(word)) for word in self.training_words]
        weights = {group: count**-0.5 for group, count in Counter(groups).items()}
        self._cumulative_weights = list(accumulate(map(weights.__getitem__, groups)))

    def sample_batch(self, rng: Random) -> list[Example]:
        words = rng.choices(self.training_words, cum_weights=self._cumulative_weights, k=self.batch_size)
        return list(map(create_example, words))

    def get_held_out_example(self, index: int) -> Example:
        return create_example(self.held_out_words[index])


@functools.cache
def load_pig_latin() -> PigLatinTask:
    return PigLatinTask()
