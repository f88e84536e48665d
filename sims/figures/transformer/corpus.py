"""The language-modelling task: predict each character of a text from those before it."""

import functools
import unicodedata
from collections import Counter
from random import Random

from sims.transformer import Example

MIN_CHARACTERS, MAX_CHARACTERS, MAX_ALPHABET_SIZE = 300, 200_000, 48
#: Stands for every character outside the alphabet.
UNKNOWN = "□"
HELD_OUT_FRACTION = 0.1
#: The grammar of the built-in text, which is model-written.
SENTENCES = (
    "the {adjective} {animal} {verb} {location}.",
    "{time}, the {animal} found a {adjective} {item}.",
    "the {animal} gave the {item} to the {adjective} {second_animal}.",
    "where is my {item}? asked the {animal}.",
    "{time}, a {animal} and a {second_animal} {verb} {location}.",
)
ANIMALS = ("fox", "crow", "rabbit", "badger", "heron", "mouse", "wolf", "turtle", "goat", "sparrow")
PHRASES = {
    "animal": ANIMALS,
    "second_animal": ANIMALS,
    "adjective": ("quick", "little", "clever", "lazy", "green", "quiet", "proud", "tiny"),
    "verb": ("slept", "danced", "waited", "sang", "jumped", "hid"),
    "location": ("by the river", "under the bridge", "in the garden", "behind the mill", "on the hill"),
    "time": ("one morning", "at night", "in winter", "after the rain", "long ago"),
    "item": ("key", "lantern", "basket", "feather", "boat", "letter"),
}


def generate_sample_text() -> str:
    rng = Random(0)
    return " ".join(
        rng.choice(SENTENCES).format(**{name: rng.choice(options) for name, options in PHRASES.items()})
        for _ in range(300)
    )


def normalise_text(text: str) -> str:
    """Return `text` in lower case, with no byte order mark, blank line or repeated space."""
    lines = unicodedata.normalize("NFC", text.replace("\ufeff", "").lower()).splitlines()
    return "\n".join(filter(None, (" ".join(line.split()) for line in lines)))


class TextTask:
    """The end of the text is held out. A text shorter than MIN_CHARACTERS is replaced by the built-in one."""

    context = 24
    batch_size, held_out_batch_size, update_count = 7, 1, 6000

    def __init__(self, raw_text: str) -> None:
        text = normalise_text(raw_text)
        self.is_built_in = len(text) < MIN_CHARACTERS
        text = generate_sample_text() if self.is_built_in else text
        frequent = [character for character, _ in Counter(text).most_common() if character != UNKNOWN]
        self.alphabet = "".join(sorted(frequent[: MAX_ALPHABET_SIZE - 1])) + UNKNOWN
        self._indices = {character: index for index, character in enumerate(self.alphabet)}
        self.tokens = self.encode_text(text)
        self.training_length = round(len(text) * (1 - HELD_OUT_FRACTION))
        self.held_out_count = (len(text) - self.training_length - 1) // self.context

    def encode_text(self, text: str) -> list[int]:
        indices, unknown = self._indices, len(self.alphabet) - 1
        return [indices.get(character, unknown) for character in text]

    def sample_batch(self, rng: Random) -> list[Example]:
        limit = self.training_length - self.context
        return [self._create_example(rng.randrange(limit)) for _ in range(self.batch_size)]

    def get_held_out_example(self, index: int) -> Example:
        return self._create_example(self.training_length + index * self.context)

    def _create_example(self, start: int) -> Example:
        window = self.tokens[start : start + self.context + 1]
        return Example(window[:-1], range(self.context), window[1:])


@functools.lru_cache(maxsize=2)
def load_text(raw_text: str) -> TextTask:
    return TextTask(raw_text)
