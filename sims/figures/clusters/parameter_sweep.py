"""Runs k-means many times on the same points: for every k, and with both initialisation methods."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sims import chance
from sims.arrays import F64Matrix, F64Vector, I32Vector
from sims.kernels import kernel
from sims.learning.clustering import allocate_workspace, compute_inertia, initialise_centers, run_lloyd

from .silhouettes import silhouette_samples

MAX_CLUSTERS = 12
#: A larger dataset is subsampled to this size.
MAX_SAMPLES = 1000
#: The number of initialisations for each k of the elbow chart, and for each method in their comparison.
ELBOW_INIT_COUNT, COMPARISON_INIT_COUNT = 8, 40
#: A run has reached the best clustering if its inertia is within this relative tolerance of the minimum.
INERTIA_TOLERANCE = 0.01


class InitResults(NamedTuple):
    """The final inertia of each initialisation, and the centers of the best."""

    inertias: F64Vector
    best_centers: F64Matrix


@kernel(boundscheck=False)
def run_from_inits(
    points: F64Matrix,
    uniforms: F64Matrix,
    use_plusplus: bool,
    inertias: F64Vector,
    final_centers: F64Matrix,
    labels: I32Vector,
    distances: F64Vector,
    scratch: F64Matrix,
    sums: F64Matrix,
) -> int:
    """Run k-means for each row of `uniforms`, and append its centers to `final_centers`. Return the centers per run."""
    k = center_count = len(sums)
    for init_index in range(len(inertias)):
        centers = final_centers[init_index * k : (init_index + 1) * k]
        center_count = initialise_centers(points, uniforms[init_index], use_plusplus, centers, distances)
        run_lloyd(points, centers[:center_count], labels, False, scratch, sums)
        inertias[init_index] = compute_inertia(points, centers, labels)
    return center_count


def get_sample_indices(count: int) -> np.ndarray:
    """Sample at random, since a table's rows are often sorted or interleaved."""
    return chance.sample_indices(0, count, MAX_SAMPLES)


def compute_total_inertia(points: F64Matrix) -> float:
    """Return the inertia for k = 1, or infinity if that is 0, so that dividing by it is always defined."""
    total = float(points.var(axis=1).sum()) * points.shape[1]
    return total if total > 1e-20 else math.inf


class ParameterSweep:
    """Each result is computed on first use. There must be at least one point."""

    def __init__(self, points: F64Matrix, seed: int) -> None:
        self.points, self.sample = points, np.ascontiguousarray(points[:, get_sample_indices(points.shape[1])])
        self.total_inertia = compute_total_inertia(self.sample)
        self.uniforms = chance.uniform(seed, COMPARISON_INIT_COUNT, MAX_CLUSTERS)
        self._comparisons: dict[int, tuple[InitResults, InitResults]] = {}
        self._min_inertias: dict[int, float] = {}

    def run_inits(self, k: int, use_plusplus: bool, count: int) -> InitResults:
        """Run k-means to convergence from `count` initialisations."""
        inertias, final_centers, size = np.empty(count), np.empty((count * k, 2)), self.sample.shape[1]
        buffers = np.empty(size, np.int32), np.empty(size), *allocate_workspace(k, 2)
        center_count = run_from_inits(self.sample, self.uniforms, use_plusplus, inertias, final_centers, *buffers)
        return InitResults(inertias, final_centers.reshape(count, k, 2)[inertias.argmin(), :center_count])

    @cached_property
    def scores_by_k(self) -> tuple[F64Vector, F64Vector]:
        """For each k from 1, the best run's inertia and its mean silhouette."""
        fits = [
            _run_to_convergence(self.sample, self.run_inits(k, True, ELBOW_INIT_COUNT).best_centers)
            for k in range(1, MAX_CLUSTERS + 1)
        ]
        scores = [silhouette_samples(self.sample, labels).mean() for _, labels in fits]
        return np.array([best_inertia for best_inertia, _ in fits]), np.array(scores)

    def compare_inits(self, k: int) -> tuple[InitResults, InitResults]:
        """Return the results of random initialisation and of k-means++."""
        if k not in self._comparisons:
            self._comparisons[k] = (
                self.run_inits(k, False, COMPARISON_INIT_COUNT),
                self.run_inits(k, True, COMPARISON_INIT_COUNT),
            )
        return self._comparisons[k]

    def get_min_inertia(self, k: int) -> float:
        """Return the inertia of the best clustering found, over all of the points."""
        if k not in self._min_inertias:
            best = min(self.compare_inits(k), key=lambda results: results.inertias.min()).best_centers
            self._min_inertias[k] = _run_to_convergence(self.points, best)[0]
        return self._min_inertias[k]


def _run_to_convergence(points: F64Matrix, initial_centers: F64Matrix) -> tuple[float, I32Vector]:
    centers, labels = initial_centers.copy(), np.empty(points.shape[1], np.int32)
    run_lloyd(points, centers, labels, False, *allocate_workspace(*centers.shape))
    return compute_inertia(points, centers, labels), labels
