"""The caption, and the visible pages of the text and of its bits."""

import math

from sims.simulation import Frame, Layer
from sims.toolkit.layers import transpose_rows

from ..encoding import Encoding, Progress
from .characters import format_character, format_code_point, get_character_name, quote_character
from .diagram import HIGHLIGHT, MUTED

BITS_PER_PAGE, MAX_CHARACTERS_PER_PAGE = 38, 20
#: A page of characters has about this many bits under it at most, so that it fits a narrow stage.
NOTE_BITS_PER_PAGE = 64
#: As wide as a digit, so that a word's width does not change as its bits are assigned.
FIGURE_SPACE = "\u2007"
THIN_SPACE = "\u2009"
WORD_COLUMNS = ("text", "note", "colour", "strength", "marked")


def format_quantity(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def get_page(index: int, page_size: int, item_count: int) -> range:
    """Return the indices of the page that has `index`. The last page overlaps the one before, to be full."""
    start = max(0, min(index - index % page_size, item_count - page_size))
    return range(start, min(start + page_size, item_count))


def get_pages(encoding: Encoding, bit_count: int) -> tuple[range, range]:
    """Return the indices of the visible characters and bits, after `bit_count` bits have been decoded."""
    bit_index = max(0, bit_count - 1)
    page_size = min(MAX_CHARACTERS_PER_PAGE, NOTE_BITS_PER_PAGE * len(encoding.text) // len(encoding.bits))
    return (
        get_page(encoding.find_character_index(bit_index), page_size, len(encoding.text)),
        get_page(bit_index, BITS_PER_PAGE, len(encoding.bits)),
    )


def build_line(text: str, note: str = "") -> Layer:
    return {"text": [text], "note": [note]}


def build_caption(encoding: Encoding, progress: Progress) -> Layer:
    """Describe the step that led to `progress`."""
    tree, (merge_count, bit_count) = encoding.tree, progress
    if bit_count == len(encoding.bits):
        title = f"{format_quantity(len(encoding.text), 'character')} in {format_quantity(bit_count, 'bit')}"
        return build_line(title, f"Fixed length: {encoding.fixed_length * len(encoding.text):,}")
    if bit_count:
        node = encoding.get_decoder_path(bit_count)[-1]
        result = f"is {quote_character(tree.characters[node])}" if node < tree.leaf_count else "…"
        return build_line(f"{tree.codewords[node]} {result}", f"Bit {bit_count:,} of {len(encoding.bits):,}")
    if not merge_count:
        return build_line("Count each character", f"{tree.leaf_count:,} distinct")
    if tree.leaf_count == 1:
        return build_line("One character still needs a bit")
    node = tree.leaf_count + merge_count - 1
    left, right = (tree.weights[child] for child in tree.children[node])
    return build_line(f"Merge {left:,} + {right:,} = {left + right:,}", f"{merge_count:,} of {tree.merge_count:,}")


def build_detail(encoding: Encoding, node: int, leaf_count: int) -> Layer:
    """Describe the hovered `node`, which has `leaf_count` leaves under it."""
    tree = encoding.tree
    count, codeword = tree.weights[node], tree.codewords[node]
    if node >= tree.leaf_count:
        prefix = f" Their codes start with {codeword}." if codeword else ""
        return build_line(
            f"{format_quantity(leaf_count, 'distinct character')}, {format_quantity(count, 'time')}.{prefix}"
        )
    character, ideal_length = tree.characters[node], math.log2(len(encoding.text) / count)
    return build_line(
        f"{quote_character(character)} × {count:,} is {codeword}: "
        f"{format_quantity(len(codeword), 'bit')}, ideally {ideal_length:.2f}.",
        f"{format_code_point(character)} {get_character_name(character)}",
    )


def build_text_layers(encoding: Encoding, progress: Progress, hovered_node: int | None) -> Frame:
    """While merging, show the bits that are assigned so far. While decoding, tint what has been read."""
    tree, (merge_count, bit_count) = encoding.tree, progress
    character_indices, bit_indices = get_pages(encoding, bit_count)
    current_index = encoding.find_character_index(bit_count - 1)
    hovered_prefix = None if hovered_node is None else tree.codewords[hovered_node]
    is_merging = merge_count < tree.merge_count

    def get_assigned_bits(leaf: int) -> str:
        codeword = tree.codewords[leaf]
        return encoding.get_partial_codeword(leaf, merge_count).rjust(len(codeword), "·") if is_merging else codeword

    characters = []
    for index in character_indices:
        leaf = encoding.leaves[index]
        is_hovered = hovered_prefix is not None and tree.codewords[leaf].startswith(hovered_prefix)
        is_decoded = encoding.bit_offsets[index + 1] <= bit_count
        label, note = format_character(encoding.text[index]), get_assigned_bits(leaf).replace("·", FIGURE_SPACE)
        colour, strength = (HIGHLIGHT, 1.8) if is_hovered else (MUTED, 0.4 * is_decoded)
        characters.append((label, f"{THIN_SPACE}{note}{THIN_SPACE}", colour, strength, index == current_index))

    digits = encoding.bits[bit_indices.start : bit_indices.stop]
    if is_merging:
        leaves = encoding.leaves[: encoding.find_character_index(bit_indices[-1]) + 1]
        digits = "".join(map(get_assigned_bits, leaves))
    bits = [
        (digit, "", int(digit == "1"), 0 if digit == "·" else 1 if index < bit_count else 0.3, index == bit_count - 1)
        for index, digit in zip(bit_indices, digits, strict=False)
    ]
    return {"characters": transpose_rows(WORD_COLUMNS, characters), "bits": transpose_rows(WORD_COLUMNS, bits)}
