"""Word vectors by skip-gram with negative sampling, their cosine neighbours, and t-SNE."""

from .corpus import Corpus, build_corpus
from .similarity import find_nearest, normalize_rows
from .skipgram import SkipGram
from .tsne import TSNE, fit_tsne

__all__ = ["TSNE", "Corpus", "SkipGram", "build_corpus", "find_nearest", "fit_tsne", "normalize_rows"]
