"""A part-of-speech tagger that shows the Viterbi trellis beside a greedy decoder."""

from .model import Tagger

__all__ = ["Tagger"]
