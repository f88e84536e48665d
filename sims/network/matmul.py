"""The matrix products that a network needs, written so that their sums stay in SIMD registers.

A matrix is a flat array in row-major order. Its rows are `width` long, which is a multiple of LANES.
Indices are cast to unsigned, which avoids the check for a negative one.
"""

import numpy as np
from numpy import uint64

from sims.arrays import F32Vector, I32Vector
from sims.kernels import inline
from sims.lanes import load, store

LANES = 16


@inline
def matmul_add(
    out: F32Vector,
    addend: F32Vector,
    addend_stride: int,
    left: F32Vector,
    left_strides: tuple[int, int],
    right: F32Vector,
    sizes: tuple[int, int, int],
) -> None:
    """out = addend + left · right. `sizes` has the row count of `out`, that of `right`, and their width.

    The strides let `left` be read transposed, and `addend` be one row that is broadcast.
    """
    row_count, inner_size, width = sizes
    for row in range(row_count):
        for block in range(width // LANES):
            column = block * LANES
            offset = row * addend_stride + column
            a, b = load(addend, offset), load(addend, offset + 4)
            c, d = load(addend, offset + 8), load(addend, offset + 12)
            for term in range(inner_size):
                scale, offset = left[uint64(row * left_strides[0] + term * left_strides[1])], term * width + column
                a, b = a + scale * load(right, offset), b + scale * load(right, offset + 4)
                c, d = c + scale * load(right, offset + 8), d + scale * load(right, offset + 12)
            offset = row * width + column
            store(out, offset, a)
            store(out, offset + 4, b)
            store(out, offset + 8, c)
            store(out, offset + 12, d)


@inline
def add_sparse_product(
    out: F32Vector, addend: F32Vector, left: F32Vector, right: F32Vector, width: int, indices: I32Vector
) -> None:
    """out = addend + left · right, for one row `left`, whose zeros are skipped. `indices` is scratch of its length."""
    count = 0
    for term in range(len(left)):
        indices[uint64(count)] = term
        count += left[term] != 0
    for block in range(width // LANES):
        column = block * LANES
        a, b = load(addend, column), load(addend, column + 4)
        c, d = load(addend, column + 8), load(addend, column + 12)
        for index in range(count):
            term = indices[index]
            scale, offset = left[uint64(term)], term * width + column
            a, b = a + scale * load(right, offset), b + scale * load(right, offset + 4)
            c, d = c + scale * load(right, offset + 8), d + scale * load(right, offset + 12)
        store(out, column, a)
        store(out, column + 4, b)
        store(out, column + 8, c)
        store(out, column + 12, d)


@inline(reorder=True)
def matmul_transposed(out: F32Vector, left: F32Vector, right: F32Vector, sizes: tuple[int, int, int]) -> None:
    """out = left · rightᵀ, with `sizes` giving the rows of left, the rows of right, and the width of all three.

    It processes four rows at a time, so `left` and `out` must be padded to a multiple of four rows.
    """
    row_count, column_count, width = sizes
    for group in range((row_count + 3) // 4):
        offset = 4 * group * width
        for column in range(column_count):
            a = b = c = d = np.float32(0)
            for k in range(width // LANES * LANES):
                factor = right[uint64(column * width + k)]
                a += factor * left[uint64(offset + k)]
                b += factor * left[uint64(offset + width + k)]
                c += factor * left[uint64(offset + 2 * width + k)]
                d += factor * left[uint64(offset + 3 * width + k)]
            out[uint64(offset + column)], out[uint64(offset + width + column)] = a, b
            out[uint64(offset + 2 * width + column)], out[uint64(offset + 3 * width + column)] = c, d
