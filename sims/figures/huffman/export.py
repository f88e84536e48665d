"""The tables to download."""

from sims.simulation import Frame
from sims.toolkit.layers import transpose_rows

from .encoding import Encoding
from .view.characters import format_code_point
from .view.charts import get_bits_per_character


def build_tables(encoding: Encoding) -> Frame:
    """Return the complete code, its merges and the lengths, whatever the step."""
    tree, lengths = encoding.tree, get_bits_per_character(encoding)
    leaves = zip(tree.characters, tree.weights, tree.codewords, strict=False)
    # Without the prefix, a spreadsheet would read a codeword as a number and drop its leading zeros.
    code_rows = [(char, format_code_point(char), count, f"0b{bits}", len(bits)) for char, count, bits in leaves]
    merge_rows = [
        (index, tree.weights[children[0]], weight - tree.weights[children[0]], weight)
        for index, (children, weight) in enumerate(zip(tree.children, tree.weights, strict=True), 1 - tree.leaf_count)
        if children
    ]
    return {
        "code": transpose_rows(("character", "code_point", "count", "codeword", "length_bits"), code_rows[::-1]),
        "merges": transpose_rows(("merge", "left_count", "right_count", "count"), merge_rows),
        "lengths": {"method": list(lengths), "bits_per_character": list(lengths.values())},
    }
