"""Huffman coding of Unicode text."""

from .coding import build_code, compute_entropy, decode_bits, encode_text
from .tree import HuffmanTree, build_tree

__all__ = ["HuffmanTree", "build_code", "build_tree", "compute_entropy", "decode_bits", "encode_text"]
