"""Seeded random sampling."""
# ruff: noqa: ANN001, ANN201
# mypy: ignore-errors

import math

import numpy as np
from numba import njit, prange


@njit(parallel=True)
def estimate_pi(sample_count, seed):
    np.random.seed(seed)
    hit_count = 0
    for _ in prange(sample_count):
        x, y = np.random.random(), np.random.random()
        if x**2 + y**2 < 1.0:
            hit_count += 1
    return 4.0 * hit_count / sample_count


@njit(cache=True)
def sample_ising(size, beta, sweep_count, seed):
    np.random.seed(seed)
    spins = np.ones((size, size), dtype=np.int8)
    for _ in range(sweep_count * size * size):
        i, j = np.random.randint(0, size), np.random.randint(0, size)
        field = spins[(i + 1) % size, j] + spins[i - 1, j] + spins[i, (j + 1) % size] + spins[i, j - 1]
        energy_change = 2 * spins[i, j] * field
        if energy_change <= 0 or np.random.random() < np.exp(-beta * energy_change):
            spins[i, j] *= -1
    return spins, spins.mean()


@njit(fastmath=True)
def price_asian_option(path_count, spot, strike, rate, volatility, seed):
    np.random.seed(seed)
    step_count = 50
    dt = 1.0 / step_count
    payoffs = np.empty(path_count)
    for path in range(path_count):
        shocks = np.random.standard_normal(step_count)
        prices = spot * np.exp(np.cumsum((rate - 0.5 * volatility**2) * dt + volatility * math.sqrt(dt) * shocks))
        payoffs[path] = max(prices.mean() - strike, 0.0)
    return math.exp(-rate) * payoffs.mean(), payoffs.std() / math.sqrt(path_count)


@njit
def bootstrap_median(data, resample_count, seed):
    np.random.seed(seed)
    medians = np.empty(resample_count)
    for index in range(resample_count):
        medians[index] = np.median(data[np.random.randint(0, len(data), len(data))])
    return np.percentile(medians, np.array([2.5, 50.0, 97.5]))


@njit
def sample_self_avoiding_walks(walk_count, seed):
    np.random.seed(seed)
    lengths = np.zeros(walk_count, dtype=np.int64)
    for walk in range(walk_count):
        x, y = 0, 0
        visited = {(x, y)}
        while True:
            candidates = [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)]
            unvisited = [site for site in candidates if site not in visited]
            if len(unvisited) == 0:
                break
            x, y = unvisited[np.random.randint(len(unvisited))]
            visited.add((x, y))
        lengths[walk] = len(visited)
    return lengths


PROGRAMS = {
    "pi": (estimate_pi, lambda size: (size, 1), 8_000, 1_000_000),
    "ising": (sample_ising, lambda size: (size, 0.42, 8, 2), 16, 160),
    "asian_option": (price_asian_option, lambda size: (size, 100.0, 100.0, 0.03, 0.2, 3), 60, 6_000),
    "bootstrap": (bootstrap_median, lambda size: (np.random.default_rng(4).random(200), size, 4), 20, 2_000),
    "self_avoiding_walk": (sample_self_avoiding_walks, lambda size: (size, 5), 6, 600),
}
