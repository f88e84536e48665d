"""Encodes and decodes text with a prefix code. A character is a code point, and bits are a string of 0 and 1."""

import math
from collections.abc import Mapping
from itertools import pairwise

from .tree import build_tree, check_string, count_characters


def build_code(text: str) -> dict[str, str]:
    """Return an optimal prefix code for `text` as {character: bits}, with the most frequent character first."""
    tree = build_tree(text)
    return {tree.characters[leaf]: tree.codewords[leaf] for leaf in reversed(range(tree.leaf_count))}


def compute_entropy(text: str) -> float:
    """Return the entropy of the character frequencies of `text`, in bits per character (Shannon 1948)."""
    return math.fsum(count * math.log2(len(text) / count) for count in count_characters(text).values()) / len(text)


def encode_text(text: str, code: Mapping[str, str]) -> str:
    """Concatenate the codeword of each character of `text`."""
    check_string("text", text)
    _check_code(code)
    if missing := set(text) - code.keys():
        raise ValueError(f"code has no codeword for the character {min(missing)!r} of text")
    return "".join(map(code.__getitem__, text))


def decode_bits(bits: str, code: Mapping[str, str]) -> str:
    """Return the text that `encode_text` encodes as `bits`."""
    check_string("bits", bits)
    _check_code(code)
    characters_by_codeword = {codeword: character for character, codeword in code.items()}
    max_length = max(map(len, characters_by_codeword), default=0)
    characters, prefix = [], ""
    for index, bit in enumerate(bits):
        prefix += bit
        if prefix in characters_by_codeword:
            characters.append(characters_by_codeword[prefix])
            prefix = ""
        elif bit not in "01":
            raise ValueError(f"bits must contain only 0 and 1; got {bit!r} at index {index}")
        elif len(prefix) >= max_length:
            raise ValueError(f"bits has {prefix!r} at index {index + 1 - len(prefix)}, which matches no codeword")
    if prefix:
        raise ValueError(f"bits ends with the incomplete codeword {prefix!r}")
    return "".join(characters)


def _check_code(code: Mapping[str, str]) -> None:
    if not isinstance(code, Mapping):
        raise ValueError(f"code must map characters to codewords; got {type(code).__name__}")
    for character, codeword in code.items():
        if not (isinstance(character, str) and len(character) == 1):
            raise ValueError(f"each key of code must be one character; got {character!r}")
        if not (isinstance(codeword, str) and codeword and not codeword.strip("01")):
            raise ValueError(f"code[{character!r}] must be a non-empty string of 0 and 1; got {codeword!r}")
    # In sorted order, a prefix of any codeword is also a prefix of the next one.
    for codeword, successor in pairwise(sorted(code.values())):
        if successor.startswith(codeword):
            raise ValueError(f"code must be prefix-free; {codeword!r} is a prefix of {successor!r}")
