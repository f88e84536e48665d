"""Huffman coding: building the tree for a text, and decoding the text's bits with it."""

from .model import Huffman

__all__ = ["Huffman"]
