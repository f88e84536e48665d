"""Interprets a list of arithmetic instructions at many points at once.

An instruction is (operation, result, a, b), where the last three are rows of the matrix `registers`. Each column is one
point, so the cost of decoding an instruction is amortised, and its loop is SIMD. Rows 0 and 1 hold x and y.
"""

import math
from enum import IntEnum, auto

import numpy as np

from sims.arrays import F64Matrix, F64Vector, I32Matrix, I32Vector
from sims.kernels import inline, kernel

from .taylor_series import MAX_EXP_ARGUMENT, MAX_SINCOS_ARGUMENT, exp, sincos

X, Y = 0, 1
#: The column count of `registers` is a multiple of this.
LANES = 8


class Op(IntEnum):
    ADD = auto()
    SUBTRACT = auto()
    MULTIPLY = auto()
    DIVIDE = auto()
    #: A product for the chain rule: zero if either factor is, even when the other is infinite.
    CHAIN = auto()
    SQRT = auto()
    ABS = auto()
    SIGN = auto()
    FLOOR = auto()
    MAX = auto()
    POWER = auto()
    EXP = auto()
    LOG = auto()
    SIN = auto()
    COS = auto()
    TAN = auto()
    ASIN = auto()
    ACOS = auto()
    ATAN2 = auto()
    SINH = auto()
    COSH = auto()
    TANH = auto()
    ASINH = auto()
    ERF = auto()
    SOFTPLUS = auto()
    #: The sine of a, with its cosine written to b, for little more than the cost of one.
    SINCOS = auto()


@inline
def execute_code(code: I32Matrix, registers: F64Matrix) -> None:
    for instruction in range(len(code)):
        op = code[instruction, 0]
        out, a, b = (
            registers[np.uint32(code[instruction, 1])],
            registers[np.uint32(code[instruction, 2])],
            registers[np.uint32(code[instruction, 3])],
        )
        # A constant `op` specialises each loop, so that it has no branch.
        if op == Op.MULTIPLY:
            _apply_arithmetic(Op.MULTIPLY, a, b, out)
        elif op == Op.ADD:
            _apply_arithmetic(Op.ADD, a, b, out)
        elif op == Op.SUBTRACT:
            _apply_arithmetic(Op.SUBTRACT, a, b, out)
        elif op == Op.CHAIN:
            _apply_arithmetic(Op.CHAIN, a, b, out)
        elif op == Op.DIVIDE:
            _apply_arithmetic(Op.DIVIDE, a, b, out)
        elif op == Op.SQRT:
            _apply_arithmetic(Op.SQRT, a, b, out)
        elif op == Op.ABS:
            _apply_arithmetic(Op.ABS, a, b, out)
        elif op == Op.EXP:
            for i in range(len(out)):
                out[i] = exp(a[i])
            _recompute_out_of_range(op, MAX_EXP_ARGUMENT, a, b, out)
        elif op == Op.SIN or op == Op.COS or op == Op.SINCOS:
            _apply_trigonometric(op, a, b, out)
        else:
            for i in range(len(out)):
                out[i] = _compute_function(op, a[i], b[i])


@inline
def _apply_arithmetic(op: int, a: F64Vector, b: F64Vector, out: F64Vector) -> None:
    """Both points of a pair are read before either is written, so the pair vectorises even if the rows alias."""
    for block in range(len(out) // LANES):
        for pair in range(LANES // 2):
            i = LANES * block + 2 * pair
            out[i], out[i + 1] = _compute_arithmetic(op, a[i], b[i]), _compute_arithmetic(op, a[i + 1], b[i + 1])


@inline
def _compute_arithmetic(op: int, a: float, b: float) -> float:
    if op == Op.MULTIPLY:
        return a * b
    if op == Op.ADD:
        return a + b
    if op == Op.SUBTRACT:
        return a - b
    if op == Op.CHAIN:
        return 0.0 if (a == 0) | (b == 0) else a * b
    if op == Op.DIVIDE:
        return a / b
    return np.sqrt(a) if op == Op.SQRT else abs(a)


@inline
def _apply_trigonometric(op: int, a: F64Vector, b: F64Vector, out: F64Vector) -> None:
    if op == Op.SIN:
        for i in range(len(out)):
            out[i] = sincos(a[i])[0]
    elif op == Op.COS:
        for i in range(len(out)):
            out[i] = sincos(a[i])[1]
    else:
        for i in range(len(out)):
            out[i], b[i] = sincos(a[i])
    _recompute_out_of_range(op, MAX_SINCOS_ARGUMENT, a, b, out)


@inline
def _recompute_out_of_range(op: int, limit: float, a: F64Vector, b: F64Vector, out: F64Vector) -> None:
    """Call libm wherever the magnitude of `a` exceeds `limit`, the range of the Taylor series."""
    if _sum_of_squares(a) < limit * limit:
        return
    for i in range(len(out)):
        if not abs(a[i]) < limit:
            out[i] = math.exp(a[i]) if op == Op.EXP else math.cos(a[i]) if op == Op.COS else math.sin(a[i])
            if op == Op.SINCOS:
                b[i] = math.cos(a[i])


@inline(reorder=True)
def _sum_of_squares(values: F64Vector) -> float:
    total = 0.0
    for i in range(len(values)):
        total += values[i] * values[i]
    return total


@inline
def _compute_function(op: int, a: float, b: float) -> float:
    if op == Op.LOG:
        return math.log(a)
    if a != a or b != b:
        return math.nan
    if op == Op.POWER:
        return math.pow(a, b)
    if op == Op.SIGN:
        return 0.0 if a == 0 else math.copysign(1.0, a)
    if op == Op.FLOOR:
        return np.floor(a)
    if op == Op.MAX:
        return a if a > b else b
    if op == Op.TAN:
        return math.tan(a)
    if op == Op.ASIN:
        return math.asin(a)
    if op == Op.ACOS:
        return math.acos(a)
    if op == Op.ATAN2:
        return np.arctan2(a, b)
    if op == Op.SINH:
        return math.sinh(a)
    if op == Op.COSH:
        return math.cosh(a)
    if op == Op.TANH:
        return math.tanh(a)
    if op == Op.ASINH:
        return math.asinh(a)
    if op == Op.ERF:
        return math.erf(a)
    return max(a, 0.0) + math.log1p(math.exp(-abs(a)))


@inline
def load_constants(constants: F64Vector, registers: F64Matrix) -> None:
    for row in range(len(registers)):
        registers[row, :] = constants[row]


@kernel(boundscheck=False)
def evaluate_points(code: I32Matrix, registers: F64Matrix) -> None:
    if registers.shape[1] % LANES:
        raise ValueError("the column count of registers must be a multiple of LANES")
    execute_code(code, registers)


@kernel(boundscheck=False)
def evaluate_axis(
    code: I32Matrix, constants: F64Vector, axis: int, coordinates: F64Vector, registers: F64Matrix
) -> None:
    """Run the instructions that depend only on x, or only on y, at each of `coordinates`."""
    load_constants(constants, registers)
    for i in range(len(coordinates)):
        registers[axis, i] = coordinates[i]
    execute_code(code, registers)


@kernel(boundscheck=False)
def evaluate_grid_rows(
    code: I32Matrix,
    registers: F64Matrix,
    y_registers: I32Vector,
    y_values: F64Matrix,
    result_register: int,
    grid: F64Matrix,
) -> None:
    """Fill `grid`. The terms in x alone are already in `registers`, and those in y alone in `y_values`."""
    for row in range(len(grid)):
        for register in y_registers:
            registers[register, :] = y_values[register, row]
        execute_code(code, registers)
        _copy_finite(registers[result_register], grid[row])


@inline
def _copy_finite(values: F64Vector, out: F64Vector) -> None:
    """Copy `values`, with NaN for ±∞: v − v is NaN for those, and 0 for any finite v."""
    for i in range(len(out)):
        out[i] = values[i] + (values[i] - values[i])


def pad_to_lanes(point_count: int) -> int:
    """Round `point_count` up to a multiple of LANES."""
    return point_count + -point_count % LANES
