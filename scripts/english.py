"""Make the normaliser's dictionary and language model: `python scripts/english.py SCOWL_DIRECTORY`.

It needs `pip install symspellpy pocketsphinx`, and SCOWL's word lists (Debian's scowl puts them in
/usr/share/dict/scowl). symspellpy's pairs come from print and the web, and have no "i", no contraction and no start or
end of a sentence. CMU Sphinx's model has all three, so the two are mixed.
"""

import re
import sys
from collections import Counter
from importlib.metadata import distribution
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sims.arrays import F64Vector
from sims.normalize.language_model import (
    BOUNDARY,
    ENGLISH_PATH,
    MAX_WORD_LENGTH,
    PHONES,
    STEPS_PER_NAT,
    TARGET_WORD_COUNT,
    UNKNOWN,
)

BIGRAM_COUNT, PHRASE_COUNT = 800_000, 2500
#: symspellpy's weight in the mixture, and the ratio of its bigram counts to its unigram counts.
WRITTEN_WEIGHT, BIGRAM_COUNT_SCALE = 0.25, 64
#: Model-written. SCOWL lists these, but in a message each nearly always spells out how other words sound.
EXCLUDED_WORDS = """betcha cant cuppa dis dunno em gimme gonna gotcha gotta kinda lemme lotta oughta outta sorta tho
thru til wanna tonite whatcha wont ye"""
#: Model-written. Words of the web and everyday abbreviations, with a guess at how many of a million words each is.
ADDED_WORDS = {"lol": 300, "haha": 150, "hahaha": 50, "omg": 50, "lmao": 50, "hehe": 20, "wtf": 20, "rt": 50, "aw": 30}
ADDED_WORDS |= {
    "ugh": 20,
    "yay": 30,
    "hmm": 30,
    "ok": 200,
    "tv": 80,
    "pm": 20,
    "twitter": 60,
    "tweet": 40,
    "tweets": 20,
}
ADDED_WORDS |= {"facebook": 30, "youtube": 15, "iphone": 15, "app": 20, "apps": 10, "blog": 20, "wifi": 5, "texting": 8}
ADDED_WORDS |= dict.fromkeys(
    ["aww", "brb", "btw", "fyi", "idk", "imo", "jk", "lmfao", "rofl", "smh", "tbh", "ttyl"], 15
)
ADDED_WORDS |= dict.fromkeys(
    ["bestie", "emoji", "hashtag", "instagram", "ipad", "podcast", "selfie", "skype", "xbox"], 4
)
ADDED_WORDS |= dict.fromkeys(["dr", "etc", "inc", "jr", "ltd", "mr", "mrs", "st", "uk", "usa", "vs"], 10)
#: These are never targets, so that no typo is normalised to one.
SLURS = re.compile(r"(nigg(er|a|az)|fagg?ot|fag|dyke|kike|spic|gook|chink|wop|coon|wetback|darkie|retard|cunt)s?")


class BigramModel(NamedTuple):
    """A bigram model with back-off. A pair's key is previous * (number of words) + next, and keys are sorted."""

    unigrams: F64Vector
    keys: np.ndarray
    probabilities: F64Vector

    def compute_backoff(self) -> F64Vector:
        """Return each word's back-off factor, which spreads the remaining mass over its unlisted successors."""
        size = len(self.unigrams)
        previous, following = np.divmod(self.keys, size)
        remaining_mass = 1 - np.bincount(previous, self.probabilities, size)
        return np.maximum(remaining_mass, 0.005) / np.maximum(
            1 - np.bincount(previous, self.unigrams[following], size), 0.005
        )

    def look_up(self, keys: np.ndarray) -> F64Vector:
        previous, following = np.divmod(keys, len(self.unigrams))
        indices = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        backed_off = self.compute_backoff()[previous] * self.unigrams[following]
        return np.where(self.keys[indices] == keys, self.probabilities[indices], backed_off)


Probabilities = tuple[dict[str, float], dict[tuple[str, str], float]]


def locate_package_file(package: str, name: str) -> Path:
    return Path(str(distribution(package).locate_file(f"{package}/{name}")))


def read_symspell() -> Probabilities:
    """Return P(word) and P(next | previous)."""
    lines = locate_package_file("symspellpy", "frequency_dictionary_en_82_765.txt").read_text("utf-8-sig").splitlines()
    counts = {word: int(count) for word, count in map(str.split, lines)}
    lines = (
        locate_package_file("symspellpy", "frequency_bigramdictionary_en_243_342.txt")
        .read_text("utf-8-sig")
        .splitlines()
    )
    pairs = {(first, second): int(count) / BIGRAM_COUNT_SCALE for first, second, count in map(str.split, lines)}
    bigram_totals: Counter[str] = Counter()
    for (first, _), count in pairs.items():
        bigram_totals[first] += round(count)
    total = sum(counts.values())
    probabilities = {
        pair: count / max(counts.get(pair[0], 0), bigram_totals[pair[0]] / 0.9) for pair, count in pairs.items()
    }
    return {word: count / total for word, count in counts.items()}, probabilities


def read_sphinx() -> Probabilities:
    """Return the same from the first two levels of Sphinx's trie, which leads from a word to those before it."""
    data = locate_package_file("pocketsphinx", "model/en-us/en-us.lm.bin").read_bytes()
    words, _, triples = map(int, np.frombuffer(data, "<u4", 3, 20))
    levels = 1.0001 ** np.frombuffer(data, "<f4", 2**16, 36).astype(float)
    start = 36 + 3 * 4 * 2**16
    unigram_records = np.frombuffer(data, [("log", "<f4"), ("backoff", "<f4"), ("first", "<u4")], words + 1, start)
    pairs, word_bits = int(unigram_records["first"][-1]), words.bit_length()
    width = word_bits + 32 + triples.bit_length()
    bits = np.unpackbits(
        np.frombuffer(data, "u1", offset=start + unigram_records.nbytes), count=pairs * width, bitorder="little"
    )
    rows = bits.reshape(pairs, width)
    previous = rows[:, :word_bits] @ (1 << np.arange(word_bits))
    probabilities = levels[rows[:, word_bits + 16 : word_bits + 32] @ (1 << np.arange(16))]
    following = np.repeat(np.arange(words), np.diff(unigram_records["first"]))
    names = [name.decode() for name in data[-2_000_000:].split(b"\0")[-words - 1 : -1]]
    names = [BOUNDARY if name in ("<s>", "</s>") else name for name in names]
    unigrams: dict[str, float] = {}
    for name, log in zip(names, unigram_records["log"].tolist(), strict=False):
        unigrams[name] = unigrams.get(name, 0) + 1.0001**log
    return unigrams, {(names[a], names[b]): p for a, b, p in zip(previous, following, probabilities, strict=True)}


def read_sounds() -> dict[str, str]:
    """Return each word's first pronunciation in CMUdict, one character to a phone."""
    lines = locate_package_file("pocketsphinx", "model/en-us/cmudict-en-us.dict").read_text().splitlines()
    return {word: "".join(PHONES[phone] for phone in phones) for word, *phones in map(str.split, lines)}


def select_dictionary(scowl: Path, spoken: dict[str, float]) -> set[str]:
    """Return SCOWL up to size 70, without the words that are more likely to be respellings.

    Nearly any short string is a rare word or a name, so a shorter and more obscure word needs a higher frequency. A
    word is also excluded if it is far rarer than the same letters with an apostrophe.
    """
    sizes: dict[str, int] = {}
    for path in scowl.iterdir():
        if match := re.fullmatch(
            r"(?:english|american|british)-(words|contractions|upper|proper-names)\.(\d+)", path.name
        ):
            for word in path.read_text().lower().split() if int(match[2]) <= 70 else ():
                size = int(match[2]) if match[1] in ("words", "contractions") else max(50, int(match[2]))
                sizes[word] = min(size, sizes.get(word, size))
    contracted = {
        word.replace("'", ""): probability for word, probability in spoken.items() if "'" in word and word in sizes
    }

    def is_standard(word: str, size: int) -> bool:
        probability = spoken.get(word, 0)
        min_probabilities = {2: 1e-5, 3: 3e-7} if size <= 35 else {2: 5e-5, 3: 2e-6, 4: 2e-7}
        if size > 50 and len(word) < (5 if size <= 60 else 8):
            return False
        if len(word) == 1:
            return word in "ai"
        if word.endswith("'s"):
            return probability > 2e-6 and len(word) > 3
        return probability >= min_probabilities.get(len(word), 0) and contracted.get(word, 0) <= 50 * probability

    word_pattern = re.compile(r"[a-z']+")
    words = {word for word, size in sizes.items() if word_pattern.fullmatch(word) and is_standard(word, size)}
    return words - set(EXCLUDED_WORDS.split()) | set(ADDED_WORDS)


def restrict_model(words: list[str], source: Probabilities) -> BigramModel:
    """Restrict a model to these words, and its pairs to those that may be targets."""
    ids = {word: index for index, word in enumerate(words[:TARGET_WORD_COUNT])}
    unigrams = np.array([source[0].get(word, 0) for word in words])
    selected = sorted((ids[a] * len(words) + ids[b], p) for (a, b), p in source[1].items() if a in ids and b in ids)
    return BigramModel(
        unigrams, np.array([key for key, _ in selected]), np.array([probability for _, probability in selected])
    )


def interpolate_models(unigrams: F64Vector, spoken: BigramModel, written: BigramModel) -> BigramModel:
    """Interpolate, then keep the pairs that back-off would get most wrong, weighted by how often they occur."""
    size, keys = len(unigrams), np.union1d(spoken.keys, written.keys)
    previous, following = np.divmod(keys, size)
    covered = np.isin(previous, written.keys // size) & np.isin(following, written.keys % size)
    written_weight = np.where(spoken.unigrams[previous] > 0, WRITTEN_WEIGHT * covered, 1)
    full_model = BigramModel(
        unigrams, keys, (1 - written_weight) * spoken.look_up(keys) + written_weight * written.look_up(keys) + 1e-12
    )
    backed_off = full_model.compute_backoff()[previous] * unigrams[following]
    importance = unigrams[previous] ** 0.75 * (
        full_model.probabilities * np.log(full_model.probabilities / backed_off) - full_model.probabilities + backed_off
    )
    selected = np.sort(np.argsort(-importance, kind="stable")[:BIGRAM_COUNT])
    return BigramModel(unigrams, keys[selected], full_model.probabilities[selected])


def select_phrases(words: list[str], model: BigramModel) -> np.ndarray:
    previous, following = np.divmod(model.keys, len(words))
    lengths = np.array([len(word) for word in words])
    usable = (previous > 1) & (following > 1) & (lengths[previous] + lengths[following] < MAX_WORD_LENGTH)
    best = np.argsort(-model.unigrams[previous] * model.probabilities * usable, kind="stable")[:PHRASE_COUNT]
    return np.stack([previous[best], following[best]]).astype(np.uint16)


def is_excluded_target(word: str) -> bool:
    return len(word) > MAX_WORD_LENGTH or bool(SLURS.fullmatch(word))


def main() -> None:
    spoken, written, sounds = read_sphinx(), read_symspell(), read_sounds()
    word_probabilities = {
        word: (1 - WRITTEN_WEIGHT) * spoken[0].get(word, 0) + WRITTEN_WEIGHT * written[0].get(word, 0)
        for word in select_dictionary(Path(sys.argv[1]), spoken[0])
    }
    word_probabilities |= {word: max(word_probabilities[word], count / 1e6) for word, count in ADDED_WORDS.items()}
    # Words of one rounded frequency are in alphabetical order, which compresses well.
    ranked = sorted(
        word_probabilities,
        key=lambda word: (
            is_excluded_target(word),
            -round(STEPS_PER_NAT * np.log(word_probabilities[word] + 1e-9)),
            word,
        ),
    )
    words = [BOUNDARY, UNKNOWN, *ranked[: TARGET_WORD_COUNT - 2], *sorted(ranked[TARGET_WORD_COUNT - 2 :])]
    unigrams = np.array([spoken[0][BOUNDARY], 1e-9, *(word_probabilities[word] + 1e-9 for word in words[2:])])
    model = interpolate_models(unigrams / unigrams.sum(), restrict_model(words, spoken), restrict_model(words, written))
    previous, following = np.divmod(model.keys, len(words))
    gaps = np.diff(following, prepend=0).astype("<u2")

    def quantise(probabilities: F64Vector) -> np.ndarray:
        return np.round(-STEPS_PER_NAT * np.log(probabilities)).astype(np.int16)

    np.savez_compressed(
        ENGLISH_PATH,
        words=np.frombuffer("\n".join(words).encode(), np.uint8),
        sounds=np.array([sounds.get(word, "") for word in words[:TARGET_WORD_COUNT]], f"S{MAX_WORD_LENGTH}").view(
            np.uint8
        ),
        single=quantise(model.unigrams[:TARGET_WORD_COUNT]),
        backoff=quantise(model.compute_backoff()[:TARGET_WORD_COUNT]),
        successors=np.bincount(previous, minlength=TARGET_WORD_COUNT).astype(np.uint16),
        low=(gaps & 255).astype(np.uint8),
        high=(gaps >> 8).astype(np.uint8),
        pair=quantise(model.probabilities).astype(np.uint8),
        phrases=select_phrases(words, model),
    )
    print(f"{len(words):,} words and {len(model.keys):,} pairs in {ENGLISH_PATH.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
