"""Escape times, basins of attraction and recursive curves."""
# ruff: noqa: ANN001, ANN201
# mypy: ignore-errors

import cmath
import math

import numpy as np
from numba import jit, njit, prange, vectorize

FERN_MAPS = np.array(
    [
        [0.0, 0.0, 0.0, 0.16, 0.0],
        [0.85, 0.04, -0.04, 0.85, 1.6],
        [0.2, -0.26, 0.23, 0.22, 1.6],
        [-0.15, 0.28, 0.26, 0.24, 0.44],
    ]
)
FERN_THRESHOLDS = np.cumsum([0.01, 0.85, 0.07])


@jit
def count_iterations(x, y, max_iterations):
    c, z = complex(x, y), 0j
    for iteration in range(max_iterations):
        z = z * z + c
        if z.real * z.real + z.imag * z.imag >= 4:
            return iteration
    return max_iterations


@njit(parallel=True)
def render_mandelbrot(size, max_iterations):
    image = np.zeros((size, size), dtype=np.uint8)
    for row in prange(size):
        for column in range(size):
            image[row, column] = count_iterations(-2 + 3 * column / size, -1.5 + 3 * row / size, max_iterations)
    return image


@vectorize
def compute_julia_escape(z, c):
    for iteration in range(40):
        if abs(z) > 4:
            return iteration + 1 - math.log2(math.log(abs(z)))
        z = z * z + c
    return 0.0


def create_plane(size):
    axis = np.linspace(-1.5, 1.5, size)
    return axis + 0.01 + 1j * axis[:, None]


@njit(fastmath=True)
def find_newton_basins(plane):
    basins = np.empty(plane.shape, dtype=np.int64)
    for index, z in np.ndenumerate(plane):
        for _ in range(60):
            correction = (z**3 - 1) / (3 * z**2)
            z -= correction
            if abs(correction) < 1e-6:
                break
        basins[index] = round(cmath.phase(z) * 3 / (2 * math.pi)) % 3
    return basins


@njit
def render_fern(point_count, size, seed):
    np.random.seed(seed)
    histogram = np.zeros((size, size), dtype=np.uint32)
    x = y = 0.0
    for _ in range(point_count):
        a, b, c, d, offset = FERN_MAPS[np.searchsorted(FERN_THRESHOLDS, np.random.rand())]
        x, y = a * x + b * y, c * x + d * y + offset
        histogram[int(y / 10.1 * size), int((x + 3) / 6 * size)] += 1
    return histogram


@njit
def trace_dragon_curve(generation_count):
    """Expand an L-system, and return the vertices that a turtle visits."""
    rules = {"F": "F+G", "G": "F-G"}
    word = "F"
    for _ in range(generation_count):
        word = "".join([rules[symbol] if symbol in rules else symbol for symbol in word])  # noqa: SIM401
    direction = 1 + 0j
    vertices = [0j]
    for symbol in word:
        if symbol == "+":
            direction *= 1j
        elif symbol == "-":
            direction *= -1j
        else:
            vertices.append(vertices[-1] + direction)
    return np.array(vertices)


PROGRAMS = {
    "mandelbrot": (render_mandelbrot, lambda size: (size, 100), 40, 400),
    "julia": (compute_julia_escape, lambda size: (create_plane(size), -0.8 + 0.156j), 24, 240),
    "newton": (find_newton_basins, lambda size: (create_plane(size),), 14, 140),
    "fern": (render_fern, lambda size: (size, 64, 1), 4_000, 500_000),
    "dragon_curve": (trace_dragon_curve, lambda size: (size,), 7, 14),
}
