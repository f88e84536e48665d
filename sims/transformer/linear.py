"""The linear layer y = x W + b, where most of the arithmetic is.

A matrix is a flat float32 array in row-major order. Its width is a multiple of TILE_COLUMNS, and it is allocated to a
multiple of TILE_ROWS rows.
"""

import numpy as np
from numpy import uint64

from sims.arrays import F32Vector
from sims.kernels import kernel
from sims.lanes import four, load, store

TILE_ROWS, TILE_COLUMNS = 4, 8


@kernel(boundscheck=False)
def multiply_matrices(
    out: F32Vector,
    left: F32Vector,
    right: F32Vector,
    bias: F32Vector,
    row_count: int,
    term_count: int,
    width: int,
    is_left_transposed: bool,
) -> None:
    """out = left · right + bias. The sums of a 4 x 8 tile stay in eight SIMD registers."""
    row_stride, term_stride = (1, row_count) if is_left_transposed else (term_count, 1)
    for row in range(0, row_count, TILE_ROWS):
        for column in range(0, width, TILE_COLUMNS):
            a0 = b0 = c0 = d0 = load(bias, column)
            a1 = b1 = c1 = d1 = load(bias, column + 4)
            for term in range(term_count):
                low, high = load(right, term * width + column), load(right, term * width + column + 4)
                # An unsigned index needs no test for a negative value.
                offset = row * row_stride + term * term_stride
                factor = four(left[uint64(offset)])
                a0, a1 = a0 + factor * low, a1 + factor * high
                factor = four(left[uint64(offset + row_stride)])
                b0, b1 = b0 + factor * low, b1 + factor * high
                factor = four(left[uint64(offset + 2 * row_stride)])
                c0, c1 = c0 + factor * low, c1 + factor * high
                factor = four(left[uint64(offset + 3 * row_stride)])
                d0, d1 = d0 + factor * low, d1 + factor * high
            offset = row * width + column
            store(out, offset, a0)
            store(out, offset + 4, a1)
            store(out, offset + width, b0)
            store(out, offset + width + 4, b1)
            store(out, offset + 2 * width, c0)
            store(out, offset + 2 * width + 4, c1)
            store(out, offset + 3 * width, d0)
            store(out, offset + 3 * width + 4, d1)


@kernel(boundscheck=False)
def transpose_matrix(out: F32Vector, matrix: F32Vector, row_count: int, width: int) -> None:
    for row in range(row_count):
        for column in range(width):
            out[uint64(column * row_count + row)] = matrix[uint64(row * width + column)]


@kernel(boundscheck=False)
def sum_rows(out: F32Vector, matrix: F32Vector, row_count: int, width: int) -> None:
    for column in range(0, width, TILE_COLUMNS):
        low = high = four(0)
        for row in range(row_count):
            low, high = low + load(matrix, row * width + column), high + load(matrix, row * width + column + 4)
        store(out, column, low)
        store(out, column + 4, high)


class Linear:
    """`parameters` and `gradient` each hold W, of shape (fan_in, fan_out), and then b."""

    def __init__(self, parameters: F32Vector, gradient: F32Vector, fan_in: int, fan_out: int, max_rows: int) -> None:
        self.fan_in, self.fan_out = fan_in, fan_out
        self.matrix, self.bias = parameters[:-fan_out], parameters[-fan_out:]
        self.d_matrix, self.d_bias = gradient[:-fan_out], gradient[-fan_out:]
        self.output, self.d_input = np.zeros(max_rows * fan_out, np.float32), np.zeros(max_rows * fan_in, np.float32)
        self._transposed, self._zeros = np.zeros_like(self.matrix), np.zeros(max(fan_in, fan_out), np.float32)

    def forward(self, x: F32Vector, row_count: int) -> F32Vector:
        self._input = x
        multiply_matrices(self.output, x, self.matrix, self.bias, row_count, self.fan_in, self.fan_out, False)
        return self.output

    def backward(self, d_output: F32Vector, row_count: int) -> F32Vector:
        """Write dW = xᵀ dy and db = Σ dy, and return dx = dy Wᵀ."""
        fan_in, fan_out = self.fan_in, self.fan_out
        multiply_matrices(self.d_matrix, self._input, d_output, self._zeros, fan_in, row_count, fan_out, True)
        sum_rows(self.d_bias, d_output, row_count, fan_out)
        transpose_matrix(self._transposed, self.matrix, fan_in, fan_out)
        multiply_matrices(self.d_input, d_output, self._transposed, self._zeros, row_count, fan_out, fan_in, False)
        return self.d_input
