"""Kernels of every kind, and a model through which a test can call them."""

import math

import numpy as np

from sims import Simulation, command, inline, kernel
from sims.arrays import F32Cube, F32Vector, F64Matrix, F64Vector, I32Vector, U8Vector


@inline
def sum_and_product(a, b):
    return a + b, a * b


@kernel
def sum_or_multiply(integer: int, real: float, first: bool = True) -> float:
    total, product = sum_and_product(integer, real)
    return total if first else product


@kernel
def increment(value: int) -> int:
    return value + 1


@kernel
def is_odd(value: int) -> bool:
    return increment(value) % 2 == 0


@kernel
def add(target: F32Vector, source: F32Vector) -> None:
    for i in range(target.size):
        target[i] += source[i]


@kernel
def combine_elements(cube: F32Cube, matrix: F64Matrix, counts: I32Vector, flags: U8Vector) -> float:
    return cube[1, 2, 3] + 100 * matrix[2, 1] + 1e4 * counts[-1] + 1e6 * flags[1] + 1e8 * cube.shape[1]


@kernel
def checked_sqrt(value: float) -> float:
    if value < 0:
        raise ValueError('no "real" root \\ é')
    if value > 100:
        raise OverflowError("too large")
    return math.sqrt(value)


@kernel
def compensated_sum(values: F32Vector) -> float:
    total = compensation = np.float32(0)
    for value in values:
        term = value - compensation
        new_total = total + term
        compensation = (new_total - total) - term
        total = new_total
    return total


@kernel(reorder=True)
def reordered_sum(values: F32Vector) -> float:
    total = np.float32(0)
    for i in range(values.size):
        total += values[i]
    return total


@kernel
def call_math_functions(x: float, out: F64Vector) -> None:
    out[:] = 0
    out[0], out[1], out[2], out[3] = math.sin(x) + math.cos(x), math.exp(x), math.atan2(x, 2), x**x
    out[4], out[5], out[6], out[7] = math.floor(-x), x % 0.3, math.tanh(np.float32(x)), math.hypot(x, 1)


@kernel
def index_tuple(index: int, a: float, b: float, c: float) -> float:
    return (a, b, c, a * b, b * c, a * c)[index]


@kernel
def shift_left(values: I32Vector) -> None:
    for i in range(values.size - 1):
        values[i] = values[i + 1]


def call_and_get_arrays(function, *arguments):
    """Call a kernel, and return its arrays."""
    function(*arguments)
    return [argument.tolist() for argument in arguments if isinstance(argument, np.ndarray)]


def describe_result(expression):
    try:
        return repr(eval(expression))
    except Exception as error:
        return f"{type(error).__name__}: {error}"


class Probe(Simulation):
    def reset(self):
        pass

    def step(self):
        pass

    def frame(self):
        return {}

    @command
    def evaluate(self, expression):
        return eval(expression)

    @command
    def stumble(self):
        return 1 // 0

    @command
    def hang(self):
        while True:
            pass
