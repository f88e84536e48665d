"""The generator that this figure adds to the point editor's."""

from typing import Any

import numpy as np

from sims import chance
from sims.points.datasets import MAX_NOISE_STD


def make_pinwheel(count: int, noise: float, seed: int) -> tuple[Any, Any, Any]:
    """Return three spiral arms, one per class."""
    labels, radius = np.arange(count) % 3, np.sqrt(0.02 + 0.98 * chance.uniform(seed + 1, count, 1)[:, 0])
    arms = 0.88 * radius * np.exp(1j * (2 * np.pi * labels / 3 + 3.8 * radius))
    x, y = 0.8 * MAX_NOISE_STD * noise * chance.normal(seed, count, 2).T
    return arms.real + x, arms.imag + y, labels
