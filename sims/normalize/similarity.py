"""Edit distance and longest common subsequence from one spelling to every word at once.

Both are bit-parallel: a word's column of the usual table is one 16-bit number, so one instruction serves eight words.
"""

import numpy as np

from sims.arrays import I32Vector, U8Matrix, U8Vector, U16Matrix, U16Vector
from sims.kernels import inline, kernel

#: a to z, the apostrophe, and one code for all else, which matches nothing.
ALPHABET = "abcdefghijklmnopqrstuvwxyz'"
CODES = np.full(256, len(ALPHABET), np.uint8)
CODES[list(ALPHABET.encode())] = range(len(ALPHABET))
#: Words per block, so that their columns stay in the L1 cache.
BLOCK_SIZE = 1024
Bits = np.uint16


@kernel(boundscheck=False)
def build_match_masks(words: U8Matrix, codes: U8Vector, match_masks: U16Matrix, length_masks: U16Vector) -> None:
    """Set bit i of match_masks[letter, word] if that is the word's ith letter.

    Set bit i of length_masks[word] if it has an ith letter.
    """
    for word in range(len(words)):
        bit = 1
        for byte in words[word]:
            if codes[byte] < len(match_masks) - 1:
                match_masks[codes[byte], word] |= bit
                length_masks[word] |= bit
                bit <<= 1


@inline
def count_bits(bits: np.uint16) -> np.uint16:
    bits = np.uint16(bits - (np.uint16(bits >> 1) & 0x5555))
    bits = np.uint16((bits & 0x3333) + (np.uint16(bits >> 2) & 0x3333))
    bits = np.uint16(np.uint16(bits + np.uint16(bits >> 4)) & 0x0F0F)
    return np.uint16(np.uint16(bits + np.uint16(bits >> 8)) & 0x1F)


@inline
def advance_column(match: Bits, positive: Bits, negative: Bits, lcs: Bits) -> tuple[Bits, Bits, Bits]:
    """Advance a word's column by one letter of the spelling. `match` marks that letter's positions in the word."""
    diagonal_zero = Bits((Bits((match & positive) + positive) ^ positive) | match | negative)
    # The horizontal positive deltas are kept complemented, since "and not" is one instruction and "not" is two.
    not_horizontal_positive, horizontal_negative = (
        Bits(Bits((diagonal_zero | positive) & ~negative) << 1),
        Bits(Bits(diagonal_zero & positive) << 1),
    )
    lcs = Bits(Bits(lcs + (lcs & match)) | (lcs & ~match))
    return (
        Bits(horizontal_negative | (not_horizontal_positive & ~diagonal_zero)),
        Bits(diagonal_zero & ~not_horizontal_positive),
        lcs,
    )


@kernel(boundscheck=False)
def compare_words(
    spelling: U8Vector,
    match_masks: U16Matrix,
    length_masks: U16Vector,
    positive_deltas: U16Vector,
    negative_deltas: U16Vector,
    lcs_bits: U16Vector,
    edit_distances: U8Vector,
    lcs_lengths: U8Vector,
) -> None:
    """Levenshtein distance (Myers 1999) and longest common subsequence (Crochemore and others 2001).

    `positive_deltas` and `negative_deltas` mark where the distance increases and decreases down a column, and
    `lcs_bits` where the subsequence does not grow. They are scratch space for one block.
    """
    for start in range(0, len(length_masks), len(positive_deltas)):
        count = min(len(positive_deltas), len(length_masks) - start)
        for word in range(count):
            positive_deltas[word], negative_deltas[word], lcs_bits[word] = 0xFFFF, 0, 0xFFFF
        # Two letters per pass halve the loads and stores.
        for pair in range(len(spelling) // 2):
            first, second = match_masks[spelling[2 * pair], start:], match_masks[spelling[2 * pair + 1], start:]
            for word in range(count):
                column = advance_column(first[word], positive_deltas[word], negative_deltas[word], lcs_bits[word])
                positive_deltas[word], negative_deltas[word], lcs_bits[word] = advance_column(second[word], *column)
        if len(spelling) % 2:
            last = match_masks[spelling[-1], start:]
            for word in range(count):
                positive_deltas[word], negative_deltas[word], lcs_bits[word] = advance_column(
                    last[word], positive_deltas[word], negative_deltas[word], lcs_bits[word]
                )
        block_masks, distances, lengths = length_masks[start:], edit_distances[start:], lcs_lengths[start:]
        for word in range(count):
            positive_count, negative_count = (
                count_bits(np.uint16(positive_deltas[word] & block_masks[word])),
                count_bits(np.uint16(negative_deltas[word] & block_masks[word])),
            )
            distances[word] = np.uint16(len(spelling)) + positive_count - negative_count
            lengths[word] = count_bits(np.uint16(~lcs_bits[word] & block_masks[word]))


@kernel(boundscheck=False)
def find_smallest(keys: U8Vector, starts: I32Vector, out: I32Vector) -> None:
    """Fill `out` with the indices of the smallest `keys`, in order, by a stable counting sort."""
    starts[:] = 0
    # Once enough small keys are counted, larger ones need not be, and nearly all are skipped.
    bound, counted = 255, 0
    for key in keys:
        if key <= bound:
            starts[key] += 1
            counted += 1
            while bound > 0 and counted - starts[bound] >= len(out):
                counted -= starts[bound]
                bound -= 1
    total = largest = 0
    while total < len(out):
        starts[largest], total = total, total + starts[largest]
        largest += 1
    for index in range(len(keys)):
        key = keys[index]
        if key < largest and starts[key] < len(out):
            out[starts[key]] = index
            starts[key] += 1


def argsort_smallest(keys: U8Vector, count: int) -> I32Vector:
    out = np.empty(min(count, len(keys)), np.int32)
    find_smallest(keys, np.empty(256, np.int32), out)
    return out


class SimilarityIndex:
    """Words of up to 16 letters, as rows of bytes, ready to be compared. Spaces in them are skipped."""

    def __init__(self, words: U8Matrix) -> None:
        self._match_masks = np.zeros((len(ALPHABET) + 1, len(words)), np.uint16)
        self._length_masks = np.zeros(len(words), np.uint16)
        build_match_masks(words, CODES, self._match_masks, self._length_masks)
        self.lengths: U8Vector = np.bitwise_count(self._length_masks)
        self._scratch = [np.empty(BLOCK_SIZE, np.uint16) for _ in range(3)]

    def compare(self, spelling: str) -> tuple[U8Vector, U8Vector]:
        """Return each word's edit distance from the spelling, and the length of their longest common subsequence."""
        edit_distances, lcs_lengths = np.empty_like(self.lengths), np.empty_like(self.lengths)
        positive_deltas, negative_deltas, lcs_bits = self._scratch
        letters = CODES[np.frombuffer(spelling.encode(), np.uint8)]
        compare_words(
            letters,
            self._match_masks,
            self._length_masks,
            positive_deltas,
            negative_deltas,
            lcs_bits,
            edit_distances,
            lcs_lengths,
        )
        return edit_distances, lcs_lengths
