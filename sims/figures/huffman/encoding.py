"""A text with its Huffman tree, indexed so that any step of merging or decoding is found without a replay."""

from bisect import bisect_right
from itertools import accumulate
from typing import NamedTuple

from sims.huffman import build_tree, compute_entropy


class Progress(NamedTuple):
    """How many merges are complete, and how many bits have been decoded."""

    merge_count: int
    bit_count: int


class Encoding:
    def __init__(self, text: str) -> None:
        self.text = text
        self.tree = tree = build_tree(text)
        leaves_by_character = {character: leaf for leaf, character in enumerate(tree.characters)}
        #: The leaf of each character of the text.
        self.leaves = list(map(leaves_by_character.__getitem__, text))
        codewords = list(map(tree.codewords.__getitem__, self.leaves))
        self.bits = "".join(codewords)
        #: The index of each character's first bit, and then the number of bits.
        self.bit_offsets = list(accumulate(map(len, codewords), initial=0))
        #: The encoded length after each number of merges. A merge adds one bit to every character under it.
        self.partial_lengths = list(accumulate(tree.weights[tree.leaf_count :], initial=0))
        #: Every node in the order in which it leaves the queue, which is by weight.
        self.queue_order = [child for children in tree.children for child in children] + [tree.root]
        self.entropy = compute_entropy(text)
        self.fixed_length = max(1, (tree.leaf_count - 1).bit_length())
        self.utf8_bit_count = 8 * len(text.encode(errors="surrogatepass"))

    def get_roots(self, merge_count: int) -> list[int]:
        """Return the roots of the forest after `merge_count` merges, lightest first."""
        if merge_count == self.tree.merge_count:
            return [self.tree.root]
        node_count = self.tree.leaf_count + merge_count
        return [node for node in self.queue_order[2 * merge_count :] if node < node_count]

    def get_partial_codeword(self, leaf: int, merge_count: int) -> str:
        """Return the suffix of the codeword of `leaf` that the first `merge_count` merges determine."""
        node_count = self.tree.leaf_count + merge_count
        return self.tree.codewords[leaf][sum(node >= node_count for node in self.tree.get_path(leaf)) :]

    def find_character_index(self, bit_index: int) -> int:
        """Return the index in the text of the character whose codeword has the bit at `bit_index`."""
        return bisect_right(self.bit_offsets, bit_index) - 1

    def get_decoder_path(self, bit_count: int) -> list[int]:
        """Return the decoder's nodes from the root after `bit_count` bits. A complete codeword ends at a leaf."""
        index = self.find_character_index(max(0, bit_count - 1))
        return self.tree.get_path(self.leaves[index])[: bit_count - self.bit_offsets[index] + 1]
