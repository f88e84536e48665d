"""The layers of the two side charts."""

import math

from sims.simulation import Frame
from sims.toolkit.layers import transpose_rows

from ..encoding import Encoding
from .characters import format_character

LENGTH_COLUMNS = ("row", "name", "end", "filled", "value", "colour")
CODE_COLUMNS = ("row", "character", "end", "ideal", "codeword")
MAX_CODE_ROWS = 8


def get_bits_per_character(encoding: Encoding) -> dict[str, float]:
    return {
        "Entropy": encoding.entropy,
        "Huffman": len(encoding.bits) / len(encoding.text),
        "Fixed length": encoding.fixed_length,
        "UTF-8": encoding.utf8_bit_count / len(encoding.text),
    }


def build_length_chart(encoding: Encoding, merge_count: int) -> Frame:
    """Return bars that end between 0 and 1. Huffman's is filled up to the bits that `merge_count` merges assign."""
    lengths = get_bits_per_character(encoding)
    filled = lengths | {"Huffman": encoding.partial_lengths[merge_count] / len(encoding.text)}
    scale = max(lengths.values())
    rows = [
        (row + 0.5, name, length / scale, filled[name] / scale, f"{length:.2f}", row)
        for row, (name, length) in enumerate(lengths.items())
    ]
    return {"lengths": transpose_rows(LENGTH_COLUMNS, rows)}


def build_code_chart(encoding: Encoding) -> Frame:
    """Return the codeword length and the ideal length of characters at evenly spaced ranks, scaled to at most 1."""
    tree = encoding.tree
    row_count = min(tree.leaf_count, MAX_CODE_ROWS)
    leaves = [(tree.leaf_count - 1) * row // max(1, row_count - 1) for row in reversed(range(row_count))]
    ideal_lengths = [math.log2(len(encoding.text) / tree.weights[leaf]) for leaf in leaves]
    scale = max(*ideal_lengths, *(len(tree.codewords[leaf]) for leaf in leaves))
    rows = [
        (row + 0.5, format_character(tree.characters[leaf]), len(bits) / scale, ideal_length / scale, bits)
        for row, (leaf, ideal_length) in enumerate(zip(leaves, ideal_lengths, strict=True))
        for bits in [tree.codewords[leaf]]
    ]
    return {"code": transpose_rows(CODE_COLUMNS, rows)}
