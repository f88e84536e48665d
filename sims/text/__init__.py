"""Tokenization, shared by the figures that read text."""

from .tokenizer import split_words, split_words_and_punctuation, tokenize, tokenize_verbatim

__all__ = ["split_words", "split_words_and_punctuation", "tokenize", "tokenize_verbatim"]
