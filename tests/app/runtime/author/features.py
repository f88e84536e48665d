"""Ordinary Numba code that uses each supported feature, and a model that calls all of it as it starts."""

import contextlib
import heapq
import io
import math
import random
import sys
from collections import namedtuple

import numba as nb
import numpy as np
from numba import float64, int32, int64, jit, njit, prange, types, vectorize
from numba.typed import Dict, List

from sims import Simulation, command, kernel
from sims.arrays import F64Vector

TABLE = np.arange(12).reshape(3, 4)[:, ::2]
Particle = namedtuple("Particle", "x mass")
#: Arrays that broadcast against each other in every way.
BLOCKS = [
    np.arange(48.0).reshape(2, 3, 8)[index].copy()
    for index in (np.s_[:, :, :4], np.s_[:1, :, ::2], np.s_[:, :1, :1], np.s_[:, :, :1], np.s_[:1, :1, :4])
]
DTYPES = ["?", "i1", "u1", "i2", "u4", "i8", "u8", "f4", "f8", "c8", "c16"]


class SolverError(Exception):
    pass


@njit
def pass_through(values):
    return values, values[1:], values.copy()


@njit(cache=True)
def double_in_place(values):
    values *= 2
    return values


@njit
def shift_rows(target, source):
    target[:, :] = source
    target[1:] = target[:-1]


@njit
def use_array_features(size):
    grid = np.arange(size * size * 1.0).reshape(size, size)
    inner = grid[:-2, 1:-1] + grid[2:, 1:-1] - 2 * grid[1:-1, 1:-1] + grid[1:-1, :1] * grid[0, 1:-1]
    grid[1:-1, 1:-1] += inner
    grid[0] = 7
    order = np.argsort(-grid[:, 1])
    picked = grid[order][:, 1]
    picked[picked > 40] = TABLE[2, 1]
    return grid.T.sum(axis=0), np.sort(picked), np.median(grid), picked.cumsum(), grid.std(), np.where(picked > 9)[0]


@njit
def combine(first, second):
    return first - 2 * second


@jit(nopython=True, parallel=True, fastmath=True)
def sum_in_parallel(values):
    total = 0
    for index in prange(len(values)):
        total += values[index]
    return total


@njit
def seed_generators(seed):
    np.random.seed(seed)
    random.seed(seed)


@njit
def draw_samples():
    counts = np.random.poisson(40.0), np.random.randint(10**12), random.randrange(99), np.random.binomial(9, 0.5)
    return np.random.random(), np.random.randn(3), random.gauss(0, 1), counts, np.random.permutation(5)


@njit
def use_containers(size):
    counts, rows, typed_rows = {}, [], List()
    arrays = Dict.empty(types.unicode_type, types.float64[:])
    for index in range(size):
        key = (index % 3, index % 2)
        counts[key] = counts[key] + 1 if key in counts else 1
        rows.insert(0, np.full(2, index))
        typed_rows.append(np.full(2, index))
        arrays["row" + str(index % 4)] = np.full(2, index * 1.0)
    rows.pop(1)
    return counts, set([index % 5 for index in range(size)]), rows[2], typed_rows[size - 2], arrays["row1"]  # noqa: C403


@njit
def edit_containers(size):
    values, squares = List(range(size)), {index: index * index for index in range(size)}
    values.pop(2)
    del values[1:3]
    values.insert(1, 40)
    values.sort()
    del squares[3]
    visited = {(0, 0)}
    for index in range(50):
        visited.add((index % 20, 0))
    squares[-1] = len(visited)
    heap = [(squares[4], 1.5)]
    heapq.heappush(heap, (squares.popitem()[1], 0.5))
    return values.copy(), sum([key * value for key, value in squares.copy().items()]), heapq.heappop(heap), len(squares)


@njit
def move_particle(particle, steps=2, offsets=(1.0, 2.0)):
    return Particle(particle.x + steps * offsets[1], particle.mass)


@njit
def use_mathematics(x, z):
    special = math.gamma(x), math.lgamma(x), math.erf(x), math.erfc(x), math.ldexp(x, 3), math.frexp(x)
    rounded = math.floor(x), math.ceil(x), round(x), math.gcd(12, 18), math.nextafter(x, 0.0), round(x, 1)
    return special, rounded, math.log1p(x), math.acosh(x), x**2.5, x**-3, z**z, np.exp(z), abs(z), z / (z + 1)


@njit
def compute_fibonacci(n):
    return n if n < 2 else compute_fibonacci(n - 1) + compute_fibonacci(n - 2)


@njit
def measure_depth(parents, node):
    return 0 if node < 0 else 1 + measure_depth(parents, parents[node])


@njit
def is_even(n):
    return True if n == 0 else is_odd(n - 1)


@njit
def is_odd(n):
    return False if n == 0 else is_even(n - 1)


@njit
def print_values(x):
    print("x is", x, np.arange(3), (True, None))


@njit
def fail(mode, size):
    scratch = np.ones(size)
    if mode == 0:
        raise SolverError("no solution")
    if mode == 1:
        raise ValueError(f"size {size} is too large", size)
    if mode == 2:
        return scratch[size]  # bad index
    if mode == 3:
        return scratch[np.array([0, size])].sum()
    if mode == 4:
        return size // (mode - 4)
    if mode == 5:
        scratch += np.ones(size - 1)
    if mode == 6:
        return List([1.0])[size]
    if mode == 7:
        try:
            return [1.0][size]
        except Exception:
            return -1.0
    assert size < 0, "size must be negative"
    return 0.0


@njit
def allocate(size):
    return np.empty(size, np.uint8).size


@njit
def use_linear_algebra(matrix):
    vector = matrix[0].copy()
    products = matrix @ matrix.T, matrix.T @ matrix, matrix @ vector, vector @ matrix, np.dot(vector, vector)
    norms = np.linalg.norm(vector), np.linalg.norm(matrix)
    return products, norms, np.linalg.solve(matrix, vector), np.linalg.inv(matrix), np.linalg.det(matrix)


@njit
def convert_to_integers(values):
    return int(values[0]), values.astype(np.int32)


@njit
def negate(x):
    return -x


@njit
def apply_twice(function, x):
    return function(function(x) + 1)


def create_scaler(factor):
    return njit(lambda x: factor * x)


@njit
def count_matches(first, second):
    return sum([a == b for a, b in zip(first, second)]), first.upper()  # noqa: B905


@njit([float64(float64[:], int32), "int64(int64[::1], int64)"])
def pick(values, index):
    return values[index]


@njit
def never_traced(values: F64Vector, scale: float):
    return values * scale


@vectorize([float64(float64, float64), int64(int64, int64)])
def add_squared(a, b):
    return a + b * b


@nb.vectorize
def clip_to_unit(x):
    return min(max(x, 0.0), 1.0)


@njit
def call_vectorized(values):
    return clip_to_unit(values) + add_squared(values, 2.0)


@kernel
def smooth(values: F64Vector, weights) -> F64Vector:
    return np.convolve(values, weights)


def create_matrix(size, dtype):
    matrix = np.sin(np.arange(size * size) ** 2.0).reshape(size, size) + 4 * np.eye(size)
    return (matrix + 1j * matrix.T if dtype[0] == "c" else matrix).astype(dtype)


def freeze(array):
    array.flags.writeable = False
    return array


#: The build sees these calls.
TRACED = [
    *(f"pass_through(np.arange(3).astype('{dtype}'))" for dtype in DTYPES),
    "pass_through(np.arange(6.0).reshape(2, 3).T)",
    "pass_through(np.arange(12.0).reshape(3, 4)[::-1, ::2])",
    "pass_through(freeze(np.arange(3.0)))",
    "[np.shares_memory(a, b) for a in [np.ones(3)] for b in pass_through(a)]",
    "[(double_in_place(a) is a, a) for a in [np.arange(4), np.arange(4.0)[::2]]]",
    "[(double_in_place(a[::-1, 1::2]), a) for a in [np.arange(-6, 6).reshape(3, 4)]]",
    "[(np.shares_memory(a, b), b) for a in [np.arange(3)] for b in pass_through(a)]",
    "[(shift_rows(a[:, :2], a[::-1, 1:]), a) for a in [np.arange(12.0).reshape(4, 3)]]",
    "use_array_features(7)",
    "[combine(a, b).tolist() == (a - 2 * b).tolist() for a in BLOCKS for b in BLOCKS]",
    "sum_in_parallel(np.arange(100_000) * 3)",
    "(seed_generators(5), draw_samples(), draw_samples())",
    "use_containers(20)",
    "edit_containers(9)",
    "(move_particle(Particle(1.0, 2.0)).x, move_particle(steps=3, particle=Particle(1.0, 2.0)))",
    "use_mathematics(2.75, 1 + 2j)",
    "(compute_fibonacci(20), is_even(9), measure_depth(np.int32([-1, 0, 1]), 2))",
    "print_values(1.5)",
    *(f"fail({mode}, 9)" for mode in range(9)),
    "allocate(2**62)",
    *(f"use_linear_algebra(create_matrix({size}, '{dtype}'))" for size, dtype in [(3, "f8"), (21, "f8"), (5, "c16")]),
    "use_linear_algebra(np.zeros((2, 2)))",
    "convert_to_integers(np.array([np.nan, 1e30, -2.7]))",
    "(apply_twice(negate, 2), apply_twice(create_scaler(3), 2), create_scaler(2)(1.5), create_scaler(4)(1.5))",
    "count_matches('naïve', 'naive')",
    "(pick(np.arange(9.0)[::2], 2), pick(np.arange(9), 2))",
    "(add_squared(np.ones((2, 1)), np.arange(3.0)), add_squared(1, 2), clip_to_unit(np.array([-1, 0.5, 2])))",
    "call_vectorized(np.array([-1, 0.5, 2]))",
    "smooth(np.arange(4.0), np.ones(2))",
]


def simplify(value):
    """Return JSON values, with each array's dtype unless that is NumPy's default integer."""
    if isinstance(value, np.ndarray):
        return [value.dtype.kind if value.dtype.kind == "i" else value.dtype.name, simplify(value.tolist())]
    if isinstance(value, complex):
        return [value.real, value.imag]
    if isinstance(value, set):
        return sorted(value)
    if hasattr(value, "items"):
        return simplify(list(value.items()))
    if isinstance(value, tuple | list | List):
        return [*getattr(value, "_fields", ()), *map(simplify, value)]
    return value.item() if isinstance(value, np.generic) else value


def run_case(expression):
    """Return the result or the error, and what was printed to stdout and to stderr."""
    with contextlib.redirect_stdout(io.StringIO()) as output, contextlib.redirect_stderr(io.StringIO()) as errors:
        try:
            result = simplify(eval(expression))
        except Exception as error:
            result = f"{type(error).__name__}: {error}"
    return [result, output.getvalue(), errors.getvalue()]


def repeat_case(expression, count):
    for _ in range(count):
        with contextlib.suppress(ValueError):
            eval(expression)


class Features(Simulation):
    def reset(self):
        if sys.platform != "emscripten":
            self.results = [run_case(expression) for expression in TRACED]

    def step(self):
        pass

    def frame(self):
        return {}

    @command
    def evaluate(self, expression):
        return eval(expression)
