"""Hidden Markov models: filtering, smoothing and Viterbi decoding."""

from .chain import filtered, smoothed, viterbi
from .lattice import best_path

__all__ = ["best_path", "filtered", "smoothed", "viterbi"]
