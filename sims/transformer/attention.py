"""Multi-head scaled dot-product attention (Vaswani et al. 2017, section 3.2), and its gradient.

Sequences are packed without padding: sequence s has the rows from starts[s] to starts[s + 1]. A row of `qkv` has a
token's query, key and value, each `width` long and divided among the heads. `weights[row, head, j]` is the attention
that the row pays to token j of its own sequence.
"""

import math

import numpy as np
from numpy import uint64

from sims.arrays import F32Cube, F32Vector, I32Vector
from sims.kernels import inline, kernel
from sims.lanes import four, load, store

#: exp(x) counts as 0 below this. The error is under 3e-9, and it prevents slow subnormal products.
MIN_EXPONENT = np.float32(-20)


@inline
def dot(a: F32Vector, a_offset: int, b: F32Vector, b_offset: int, size: int) -> np.float32:
    """Return the dot product of `size` elements, which is a multiple of 4."""
    total = four(0)
    for k in range(size >> 2):
        total += load(a, a_offset + 4 * k) * load(b, b_offset + 4 * k)
    return (total[0] + total[1]) + (total[2] + total[3])


@inline
def apply_softmax(values: F32Vector, offset: int, count: int) -> None:
    """Replace `count` scores from `offset` with their probabilities."""
    maximum, total = values[uint64(offset)], np.float32(0)
    for j in range(count):
        maximum = max(maximum, values[uint64(offset + j)])
    for j in range(count):
        exponent = values[uint64(offset + j)] - maximum
        values[uint64(offset + j)] = power = np.float32(0) if exponent < MIN_EXPONENT else np.exp(exponent)
        total += power
    for j in range(count):
        values[uint64(offset + j)] /= total


@kernel(boundscheck=False)
def compute_attention(
    out: F32Vector, weights: F32Cube, qkv: F32Vector, starts: I32Vector, width: int, is_causal: bool
) -> None:
    """out = softmax(Q Kᵀ / √d) V, for each sequence and head."""
    _, head_count, context = weights.shape
    size, stride, scores = width // head_count, 3 * width, weights.reshape(-1)
    scale = np.float32(1 / math.sqrt(size))
    for sequence in range(len(starts) - 1):
        start, end = starts[sequence], starts[sequence + 1]
        for row in range(start, end):
            # The causal mask: a token sees itself and those before it.
            count = row + 1 - start if is_causal else end - start
            for head in range(head_count):
                query, offset = row * stride + head * size, (row * head_count + head) * context
                keys = start * stride + width + head * size
                for j in range(count):
                    scores[uint64(offset + j)] = scale * dot(qkv, query, qkv, keys + j * stride, size)
                apply_softmax(scores, offset, count)
                for k in range(0, size, 4):
                    total = four(0)
                    for j in range(count):
                        total += scores[uint64(offset + j)] * load(qkv, keys + width + j * stride + k)
                    store(out, row * width + head * size + k, total)


@kernel(boundscheck=False)
def backpropagate_attention(
    d_qkv: F32Vector, d_out: F32Vector, weights: F32Cube, qkv: F32Vector, starts: I32Vector, width: int, is_causal: bool
) -> None:
    """Write the gradient by the queries, keys and values. That by score j is w_j (dw_j − Σ w dw)."""
    _, head_count, context = weights.shape
    size, stride, w = width // head_count, 3 * width, weights.reshape(-1)
    scale, d_scores = np.float32(1 / math.sqrt(size)), np.empty(context, np.float32)
    for index in range(starts[len(starts) - 1] * stride):
        d_qkv[index] = 0
    for sequence in range(len(starts) - 1):
        start, end = starts[sequence], starts[sequence + 1]
        for row in range(start, end):
            count = row + 1 - start if is_causal else end - start
            for head in range(head_count):
                query, offset = row * stride + head * size, (row * head_count + head) * context
                keys, output, mean = start * stride + width + head * size, row * width + head * size, np.float32(0)
                for j in range(count):
                    d_scores[j] = dot(d_out, output, qkv, keys + width + j * stride, size)
                    mean += w[uint64(offset + j)] * d_scores[j]
                for j in range(count):
                    d_scores[j] = scale * w[uint64(offset + j)] * (d_scores[j] - mean)
                for k in range(0, size, 4):
                    q, d_q, d_y = load(qkv, query + k), four(0), load(d_out, output + k)
                    for j in range(count):
                        key = keys + j * stride + k
                        d_q += d_scores[j] * load(qkv, key)
                        store(d_qkv, key, load(d_qkv, key) + d_scores[j] * q)
                        store(d_qkv, key + width, load(d_qkv, key + width) + w[uint64(offset + j)] * d_y)
                    store(d_qkv, query + k, d_q)
