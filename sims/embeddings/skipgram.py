"""Skip-gram with negative sampling (Mikolov, Sutskever, Chen, Corrado and Dean 2013).

An example is a row of word ids: a centre word, a word from its window, and then k noise words. With the centre word's
input vector v and the output vectors u of the others, its loss is -log σ(u₀·v) - Σ log σ(-uᵢ·v) (their eq. 4).
"""

import math
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy import uint64

from sims import chance
from sims.arrays import F32Matrix, F32Vector, I32Matrix, I32Vector
from sims.kernels import kernel
from sims.lanes import four, load, store

from .corpus import MAX_SENTENCE_LENGTH, Corpus

MAX_DIMENSIONS, MAX_NEGATIVES, MAX_LEARNING_RATE = 512, 20, 0.25
#: The columns of `Batch.windows`. Bit i of the last is set if subsampling retained the sentence's token i.
SENTENCE, CENTER_OFFSET, CONTEXT_OFFSET, RETAINED_BITS = range(4)
NOISE_TABLE_SIZE = 1 << 16
#: Scores are clamped to this magnitude, so that the product of an example's probabilities cannot underflow.
MAX_SCORE = 25.0


def compute_retention_probabilities(counts: np.ndarray, threshold: float) -> F32Vector:
    """Return the probability that subsampling retains each word: sqrt(`threshold` / frequency), from eq. 5."""
    return np.minimum(1, np.sqrt(threshold * counts.sum() / counts)).astype(np.float32)


def build_noise_table(counts: np.ndarray) -> I32Vector:
    """Return word ids in proportion to `counts` to the power 3/4, so that a uniform index draws a noise word."""
    cumulative = np.cumsum(counts**0.75)
    ends = np.rint(cumulative * (NOISE_TABLE_SIZE / cumulative[-1])).astype(np.int32)
    return np.repeat(np.arange(len(counts), dtype=np.int32), np.diff(ends, prepend=0))


@njit(inline="always")
def _hash_counter(key: int, counter: int) -> int:
    """Return 32 random bits that depend only on `key` and `counter`: SplitMix64's output function."""
    bits = uint64(key) + uint64(counter + 1) * uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> uint64(30))) * uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> uint64(27))) * uint64(0x94D049BB133111EB)
    return np.int64(bits >> uint64(32))  # type: ignore[return-value]


@njit(boundscheck=False)
def _sample_examples(
    tokens: I32Vector,
    sentences: I32Matrix,
    retention: F32Vector,
    noise_table: I32Vector,
    radius: int,
    seed: int,
    visit: int,
    pair_index: int,
    examples: I32Matrix,
    windows: I32Matrix,
) -> tuple[int, int]:
    """Fill `examples` and `windows`, starting at pair `pair_index` of sentence visit `visit`. Return the next start.

    Visits cycle through `sentences`, whose rows are (start, stop) in `tokens`. Each subsamples its sentence afresh,
    and pairs every retained word with those within `radius`. The sequence is independent of the batch size.
    """
    offsets = np.empty(MAX_SENTENCE_LENGTH, np.int32)
    row = 0
    while True:
        sentence = visit % len(sentences)
        start, key = sentences[sentence, 0], (_hash_counter(seed, visit) << 30) + visit
        length = retained_bits = pair_count = 0
        for offset in range(min(sentences[sentence, 1] - start, MAX_SENTENCE_LENGTH)):
            if _hash_counter(key, offset) < retention[tokens[start + offset]] * 2.0**32:
                offsets[length] = offset
                length += 1
                retained_bits |= 1 << offset
        for center in range(length):
            for context in range(max(0, center - radius), min(length, center + radius + 1)):
                if context == center:
                    continue
                if pair_count >= pair_index:
                    if row == len(examples):
                        return visit, pair_count
                    examples[row, 0] = tokens[start + offsets[center]]
                    examples[row, 1] = tokens[start + offsets[context]]
                    for column in range(2, examples.shape[1]):
                        bits = _hash_counter(key, (pair_count + 1) * 1024 + column)
                        examples[row, column] = noise_table[bits & (NOISE_TABLE_SIZE - 1)]
                    windows[row, SENTENCE], windows[row, RETAINED_BITS] = sentence, retained_bits
                    windows[row, CENTER_OFFSET], windows[row, CONTEXT_OFFSET] = offsets[center], offsets[context]
                    row += 1
                pair_count += 1
        visit, pair_index = visit + 1, 0


@kernel(boundscheck=False)
def _train_examples(
    inputs: F32Vector,
    outputs: F32Vector,
    dimension_count: int,
    examples: I32Matrix,
    learning_rate: float,
    probabilities: F32Matrix,
) -> float:
    """Take a step of gradient descent on each of `examples` in turn, and return their total loss.

    Unlike word2vec's code, this has no lookup table for σ and does not skip a noise word that equals the context
    word, so a step follows the exact gradient. The vectors are flat, and processed four floats at a time.
    """
    target_count, loss = examples.shape[1] - 1, 0.0
    starts, scales = np.empty(target_count, np.int32), np.empty(target_count, np.float32)
    for row in range(len(examples)):
        center, likelihood = examples[row, 0] * dimension_count, 1.0
        for target in range(target_count):
            starts[target] = start = examples[row, target + 1] * dimension_count
            sums = four(0.0)
            for block in range(dimension_count // 4):
                sums += load(inputs, center + 4 * block) * load(outputs, start + 4 * block)
            score = (sums[0] + sums[1]) + (sums[2] + sums[3])
            probability = 1 / (1 + math.exp(-min(max(score, -MAX_SCORE), MAX_SCORE)))
            likelihood *= probability if target == 0 else 1 - probability
            probabilities[row, target], scales[target] = probability, learning_rate * ((target == 0) - probability)
        loss -= math.log(likelihood)
        for block in range(dimension_count // 4):
            vector = updated = load(inputs, center + 4 * block)
            for target in range(target_count):
                updated += scales[target] * load(outputs, starts[target] + 4 * block)
            for target in range(target_count):
                index = starts[target] + 4 * block
                store(outputs, index, load(outputs, index) + scales[target] * vector)
            store(inputs, center + 4 * block, updated)
    return loss


class Batch(NamedTuple):
    """Training examples, one to a row, and where in the corpus each came from."""

    examples: I32Matrix
    windows: I32Matrix


class SkipGram:
    """Word vectors for `corpus`. Row i of `inputs` is the embedding of `corpus.words[i]`.

    `dimensions` is a multiple of 4, `window` is the radius of the context, and `negatives` is k.
    """

    def __init__(
        self,
        corpus: Corpus,
        dimensions: int = 32,
        window: int = 5,
        negatives: int = 5,
        subsample: bool = True,
        seed: int = 0,
    ) -> None:
        for name, value, valid in (
            ("dimensions", dimensions, range(4, MAX_DIMENSIONS + 1, 4)),
            ("window", window, range(1, MAX_SENTENCE_LENGTH + 1)),
            ("negatives", negatives, range(MAX_NEGATIVES + 1)),
            ("seed", seed, range(2**31)),
        ):
            if not (isinstance(value, int) and value in valid):
                kind = "an integer" if valid.step == 1 else f"a multiple of {valid.step}"
                raise ValueError(f"{name} must be {kind} from {valid[0]} to {valid[-1]}; got {value!r}")
        self.corpus, self.window, self.negatives, self.seed = corpus, window, negatives, seed
        word_count = len(corpus.words)
        # word2vec divides by `dimensions`. These longer vectors leave the initial plateau of the loss sooner.
        self.inputs = ((chance.uniform(seed, word_count, dimensions) - 0.5) * (2 / dimensions**0.5)).astype(np.float32)
        self.outputs = np.zeros_like(self.inputs)
        #: The number of sentences visited, and the index of the next pair in the current one.
        self.cursor = 0, 0
        self.sentences = corpus.sentences[np.argsort(chance.uniform(seed + 1, 1, len(corpus.sentences))[0])]
        # In a small vocabulary every word exceeds word2vec's default threshold of 0.001.
        threshold = max(1e-3, 0.5 / word_count) if subsample else 1.0
        self._retention = compute_retention_probabilities(corpus.counts, threshold)
        self._noise_table = build_noise_table(corpus.counts)

    def sample_batch(self, example_count: int) -> Batch:
        """Return the next `example_count` examples, and advance `cursor`."""
        batch = Batch(np.empty((example_count, 2 + self.negatives), np.int32), np.empty((example_count, 4), np.int32))
        tables = self.corpus.tokens, self.sentences, self._retention, self._noise_table
        self.cursor = _sample_examples(*tables, self.window, self.seed, *self.cursor, *batch)
        return batch

    def train_examples(self, examples: np.ndarray, learning_rate: float) -> tuple[float, F32Matrix]:
        """Train on rows of word ids. Return their mean loss, and each σ(u·v) from before its update."""
        if examples.dtype.kind not in "iu" or examples.shape[1:] != (2 + self.negatives,) or not len(examples):
            raise ValueError(f"examples must be rows of {2 + self.negatives} integers; got shape {examples.shape}")
        if not 0 <= examples.min() <= examples.max() < len(self.inputs):
            raise ValueError(f"examples must hold word ids from 0 to {len(self.inputs) - 1}")
        if not 0 <= learning_rate <= MAX_LEARNING_RATE:
            raise ValueError(f"learning_rate must be from 0 to {MAX_LEARNING_RATE}; got {learning_rate!r}")
        examples = np.ascontiguousarray(examples, np.int32)
        probabilities = np.empty((len(examples), 1 + self.negatives), np.float32)
        vectors = self.inputs.reshape(-1), self.outputs.reshape(-1), self.inputs.shape[1]
        return _train_examples(*vectors, examples, float(learning_rate), probabilities) / len(examples), probabilities
