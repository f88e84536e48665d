"""Tagged sentences: the sample corpus, and a parser for CoNLL-U files."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from sims.arrays import I32Vector, U8Vector

DATA_FILES = ["sample-sentences.txt", "sample-words.txt"]

#: The Universal POS tags, in the order of the trellis's rows.
TAG_NAMES = {
    "DET": "determiner",
    "PRON": "pronoun",
    "NUM": "numeral",
    "ADJ": "adjective",
    "PROPN": "proper noun",
    "NOUN": "noun",
    "VERB": "verb",
    "AUX": "auxiliary",
    "ADV": "adverb",
    "ADP": "adposition",
    "PART": "particle",
    "SCONJ": "subordinator",
    "CCONJ": "coordinator",
    "INTJ": "interjection",
    "SYM": "symbol",
    "X": "other",
    "PUNCT": "punctuation",
}
TAGS = tuple(TAG_NAMES)
#: Version 1 of Universal Dependencies has CONJ for CCONJ.
TAG_IDS = {tag: index for index, tag in enumerate(TAGS)} | {"CONJ": TAGS.index("CCONJ")}
MAX_CHARACTERS, MAX_VOCABULARY_SIZE = 64_000_000, 300_000
#: This many lines of other text, such as a title or column headings, may precede the first word.
MAX_HEADER_LINES = 3
COLUMN_COUNT = 10
#: The ID of a multiword token, such as 3-4, or of an empty node, such as 5.1.
SPECIAL_ID = re.compile(r"[0-9]{1,9}(?:-([0-9]{1,9})|\.[0-9]+)")


@dataclass(frozen=True, eq=False)
class Treebank:
    """Concatenated sentences. `word_ids`, which index `vocabulary`, and `tag_ids` have an item for each token."""

    vocabulary: list[str]
    word_ids: I32Vector
    tag_ids: U8Vector
    #: The index of each sentence's first token, and then the token count.
    offsets: I32Vector
    #: The words of each case-folded multiword token, such as {"du": ["de", "le"]}.
    contractions: dict[str, list[str]] = field(default_factory=dict)
    header_line_count: int = 0

    @cached_property
    def lengths(self) -> I32Vector:
        return np.diff(self.offsets)

    @cached_property
    def folded_words(self) -> frozenset[str]:
        return frozenset(map(fold_word, self.vocabulary))

    def get_sentence(self, index: int) -> tuple[list[str], list[int]]:
        """Return the words and the tag ids of sentence `index`."""
        tokens = slice(*self.offsets[index : index + 2])
        return [self.vocabulary[word_id] for word_id in self.word_ids[tokens].tolist()], self.tag_ids[tokens].tolist()


def fold_word(word: str) -> str:
    """Return `word` in one case, Unicode form and style of apostrophe."""
    return word.lower() if word.isascii() else unicodedata.normalize("NFKC", word).casefold().replace("’", "'")


@cache
def load_sample() -> Treebank:
    word_to_id: dict[str, int] = {}
    word_ids, tag_ids, offsets = [], [], [0]
    for tokens in _read_data_file("sample-sentences.txt"):
        for token in tokens:
            word, _, tag = token.rpartition("/")
            word_ids.append(word_to_id.setdefault(word, len(word_to_id)))
            tag_ids.append(TAG_IDS[tag])
        offsets.append(len(word_ids))
    return Treebank([*word_to_id], *_create_arrays(word_ids, tag_ids, offsets))


def load_word_list() -> list[tuple[str, int]]:
    """Return (word, tag id) for each entry of the list that supplements the sample."""
    return [(word, TAG_IDS[tag]) for tag, *words in _read_data_file("sample-words.txt") for word in words]


def _read_data_file(name: str) -> list[list[str]]:
    lines = Path(__file__).with_name(name).read_text("utf-8").splitlines()
    return [line.split() for line in lines if not line.startswith("#")]


def _create_arrays(
    word_ids: list[int], tag_ids: list[int], offsets: list[int]
) -> tuple[I32Vector, U8Vector, I32Vector]:
    return np.array(word_ids, np.int32), np.array(tag_ids, np.uint8), np.array(offsets, np.int32)


def parse_conllu(text: str) -> Treebank:
    """Read the columns ID, FORM and UPOS, or raise ValueError with the number of the first invalid line.

    A sentence starts at each ID of 1, so blank lines have no effect. Empty nodes are skipped.
    """
    if not isinstance(text, str):
        raise ValueError(f"a CoNLL-U file must be text; got {type(text).__name__}")
    if len(text) > MAX_CHARACTERS:
        raise ValueError(f"the file has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}")
    word_to_id: dict[str, int] = {}
    word_ids: list[int] = []
    tag_ids, offsets, contractions = [], [], {}
    previous_id = header_line_count = contraction_end = 0
    contraction_words: list[str] = []
    for line_number, fields in _split_rows(text):
        raw_id = fields[0]
        if not (raw_id.isdecimal() and len(raw_id) < 10):
            if match := SPECIAL_ID.fullmatch(raw_id):
                if match[1] and len(fields) > 1:
                    contraction_end, contraction_words = int(match[1]), []
                    contractions[fold_word(fields[1])] = contraction_words
            elif word_ids or header_line_count == MAX_HEADER_LINES or _is_tagged_row(fields):
                raise ValueError(
                    f"line {line_number:,} must start with an ID such as 1, 2-3 or 4.1; got {raw_id[:30]!r}"
                )
            else:
                header_line_count += 1
            continue
        if not (_is_tagged_row(fields) and fields[1]):
            raise ValueError(f"line {line_number:,} {_describe_invalid_row(fields)}")
        token_id = int(raw_id)
        if token_id == 1:
            offsets.append(len(word_ids))
        elif token_id != previous_id + 1:
            expected = f"{previous_id + 1}, or 1 for a new sentence" if previous_id else "1"
            raise ValueError(f"line {line_number:,} has the ID {token_id}; expected {expected}")
        previous_id = token_id
        word_ids.append(word_to_id.setdefault(fields[1], len(word_to_id)))
        tag_ids.append(TAG_IDS[fields[3].upper()])
        if contraction_end:
            contraction_words.append(fields[1])
            contraction_end *= token_id < contraction_end
    if not word_ids:
        raise ValueError("the file has no words. A CoNLL-U line starts with ID, FORM, LEMMA and UPOS, between tabs")
    if [*word_to_id] == ["_"]:
        raise ValueError("every FORM is '_': this treebank is distributed without its text")
    if len(word_to_id) > MAX_VOCABULARY_SIZE:
        raise ValueError(f"the file has {len(word_to_id):,} distinct words; the limit is {MAX_VOCABULARY_SIZE:,}")
    arrays = _create_arrays(word_ids, tag_ids, [*offsets, len(word_ids)])
    return Treebank([*word_to_id], *arrays, contractions, header_line_count)


def _split_rows(text: str) -> Iterator[tuple[int, list[str]]]:
    """Yield the number and the first fields of each line that is neither blank nor a comment."""
    # `splitlines` would also split at characters that a FORM may contain, such as U+2028.
    for line_number, raw_line in enumerate(text.replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1):
        # Concatenated files have a byte order mark at the start of each.
        line = raw_line.strip(" \t\ufeff\xa0")
        if not line or line[0] == "#":
            continue
        fields = line.split("\t", 4)
        if len(fields) < 4 or fields[3] not in TAG_IDS or " " in fields[0] or " " in fields[1]:
            fields = [value.strip() for value in fields]
            if not _is_tagged_row(fields):
                spaced_fields = _split_at_spaces(line)
                fields = spaced_fields if len(fields) < 4 or _is_tagged_row(spaced_fields) else fields
        yield line_number, fields


def _split_at_spaces(line: str) -> list[str]:
    """Split a line whose tabs have become spaces. Its FORM and LEMMA may contain spaces too, as in "10 000"."""
    fields = line.split() or [line]
    if len(fields) > COLUMN_COUNT:
        for tag_index in range(4, len(fields) - COLUMN_COUNT + 4):
            if fields[tag_index] in TAG_IDS and not _is_tagged_row(fields):
                form_end = tag_index - 1 if fields[tag_index - 1] == "_" else 1 + tag_index // 2
                return [fields[0], " ".join(fields[1:form_end]), "_", fields[tag_index]]
    return fields


def _is_tagged_row(fields: list[str]) -> bool:
    return len(fields) > 3 and fields[3].upper() in TAG_IDS


def _describe_invalid_row(fields: list[str]) -> str:
    if len(fields) < 4:
        return f"has only {len(fields)} of the columns ID, FORM, LEMMA and UPOS"
    if not fields[1]:
        return "has an empty FORM in column 2"
    return f"has {fields[3][:30]!r} in column 4; expected a Universal POS tag, such as NOUN or VERB"
