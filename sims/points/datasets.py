"""Generators of synthetic datasets. Each takes a count, a noise from 0 to 1 and a seed, and returns x, y and labels."""

from collections.abc import Callable
from typing import Any

import numpy as np

from sims import chance

Generator = Callable[[int, float, int], tuple[Any, Any, Any]]
#: The standard deviation at a noise of 1, in scaled units.
MAX_NOISE_STD = 0.3
GOLDEN_RATIO_CONJUGATE = (5**0.5 - 1) / 2


def _sample_golden_sequence(count: int) -> Any:
    """Return a low-discrepancy sequence in [0, 1), so that raising `count` only appends points."""
    return (0.5 + GOLDEN_RATIO_CONJUGATE * np.arange(count)) % 1


def _add_noise(positions: Any, labels: Any, noise: float, seed: int) -> tuple[Any, Any, Any]:
    x, y = MAX_NOISE_STD * noise * chance.normal(seed, len(positions), 2).T
    return positions.real + x, positions.imag + y, labels


def make_moons(count: int, noise: float, seed: int) -> tuple[Any, Any, Any]:
    labels = np.arange(count) % 2
    arc = 0.64 * np.exp(1j * np.pi * _sample_golden_sequence(count)) - (0.32 + 0.12j)
    return _add_noise(np.where(labels, -arc, arc), labels, noise, seed)


def make_circles(count: int, noise: float, seed: int) -> tuple[Any, Any, Any]:
    labels, radial_fraction = np.arange(count) % 2, chance.uniform(seed + 1, count, 1)[:, 0]
    radius = np.where(labels, 0.7 + 0.15 * radial_fraction, 0.34 * np.sqrt(radial_fraction))
    return _add_noise(radius * np.exp(2j * np.pi * _sample_golden_sequence(count)), labels, 0.7 * noise, seed)


def make_xor(count: int, noise: float, seed: int) -> tuple[Any, Any, Any]:
    quadrant, (x, y) = np.arange(count) % 4, 0.08 + 0.78 * chance.uniform(seed + 1, count, 2).T
    return _add_noise((x + 1j * y) * 1j**quadrant, quadrant % 2, noise, seed)


def make_spirals(count: int, noise: float, seed: int) -> tuple[Any, Any, Any]:
    labels, radius = np.arange(count) % 2, np.sqrt(0.01 + 0.99 * _sample_golden_sequence(count))
    return _add_noise(0.95 * radius * np.exp(1j * np.pi * (3 * radius + labels)), labels, 0.4 * noise, seed)


def make_uniform(count: int, noise: float, seed: int) -> tuple[Any, Any, Any]:
    x, y = 1.8 * chance.uniform(seed + 1, count, 2).T - 0.9
    return _add_noise(x + 1j * y, np.zeros(count), 0.3 * noise, seed)


def create_blob_generator(
    *components: tuple[complex, float], stretch: float = 1.0, angle_rad: float = 0.0, class_count: int = 4
) -> Generator:
    """Return a generator of Gaussian blobs, each a center and a standard deviation. Points alternate among them, and
    noise widens them.
    """
    centers, stds = map(np.array, zip(*components, strict=True))

    def generate(count: int, noise: float, seed: int) -> tuple[Any, Any, Any]:
        component, (major, minor) = np.arange(count) % len(components), chance.normal(seed, count, 2).T
        std_factor = 0.5 + 2 * noise
        offsets = major * (stretch - 1 + std_factor) + 1j * minor * std_factor
        positions = centers[component] + stds[component] * offsets * np.exp(1j * angle_rad)
        return positions.real, positions.imag, component % class_count

    return generate


def create_curve_generator(function: Callable[[Any], Any], outlier_stride: int = 0) -> Generator:
    """Return a generator of y = function(x) + noise. On the right, one point in `outlier_stride` is an outlier far
    below it.
    """

    def generate(count: int, noise: float, seed: int) -> tuple[Any, Any, Any]:
        x = 2 * _sample_golden_sequence(count) - 1
        y = function(x) + MAX_NOISE_STD * noise * chance.normal(seed, count, 1)[:, 0]
        if outlier_stride:
            y[np.flatnonzero(x > 0.3)[::outlier_stride]] -= 1.1
        return x, y, np.zeros(count)

    return generate


BLOBS = (-1 + 0.42j, 0.18), (-0.6 - 0.52j, 0.19), (-0.12 + 0.55j, 0.16), (0.5 - 0.55j, 0.2), (1 + 0.3j, 0.18)
ISLANDS = [(0.72 * complex(1.25 * column, row), 0.07) for row in (-1, 0, 1) for column in (-1, 0, 1)]
GENERATORS: dict[str, Generator] = {
    "moons": make_moons,
    "ring": make_circles,
    "xor": make_xor,
    "spirals": make_spirals,
    "pair": create_blob_generator((-0.5 - 0.35j, 0.15), (0.5 + 0.35j, 0.15)),
    "overlap": create_blob_generator((-0.26 - 0.18j, 0.29), (0.26 + 0.18j, 0.29)),
    "three": create_blob_generator((-0.52 - 0.35j, 0.2), (0.52 - 0.35j, 0.2), (0.5j, 0.2)),
    "four": create_blob_generator((-0.55 + 0.4j, 0.19), (0.4 + 0.55j, 0.19), (0.55 - 0.4j, 0.19), (-0.4 - 0.55j, 0.19)),
    "blobs": create_blob_generator(*BLOBS),
    "islands": create_blob_generator(*ISLANDS),
    "uneven": create_blob_generator(*[(-0.25 + 0j, 0.32)] * 8, (0.88 + 0.3j, 0.05), (0.88 - 0.3j, 0.05), class_count=1),
    "stripes": create_blob_generator((-0.2 + 0.32j, 0.05), (0j, 0.05), (0.2 - 0.32j, 0.05), stretch=8, angle_rad=0.55),
    "uniform": make_uniform,
    "ellipse": create_blob_generator((0j, 0.15), stretch=2.6, angle_rad=0.55),
    "line": create_curve_generator(lambda x: 0.6 * x + 0.1),
    "wave": create_curve_generator(lambda x: 0.65 * np.sin(np.pi * x)),
    "cubic": create_curve_generator(lambda x: 1.9 * x**3 - 1.1 * x),
    "step": create_curve_generator(lambda x: np.where(x > 0, 0.5, -0.5)),
    "outliers": create_curve_generator(lambda x: 0.6 * x + 0.1, outlier_stride=3),
}
#: Menu labels for the generators whose names are not descriptive enough.
TITLES = {
    "xor": "Chequer (XOR)",
    "pair": "Two, well apart",
    "overlap": "Two, overlapping",
    "three": "Three classes",
    "four": "Four classes",
    "blobs": "Five blobs",
    "islands": "Nine islands",
    "uneven": "Uneven sizes",
    "uniform": "No pattern",
    "outliers": "Line with outliers",
}
