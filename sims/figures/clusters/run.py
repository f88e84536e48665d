"""One run of k-means (Lloyd's algorithm), one phase at a time."""

from collections import deque

import numpy as np

from sims.arrays import F64Matrix, F64Vector
from sims.learning.clustering import (
    allocate_workspace,
    assign_labels,
    compute_inertia,
    initialise_centers,
    update_centers,
)

#: The number of earlier positions of the centers that are kept.
MAX_HISTORY_LENGTH = 60


def init_centers(points: F64Matrix, k: int, uniforms: F64Vector, use_plusplus: bool) -> F64Matrix:
    """Return `k` centers, or one for each distinct point if those are fewer. `uniforms` are random, in [0, 1)."""
    centers = np.empty((k, 2))
    return centers[: initialise_centers(points, uniforms, use_plusplus, centers, np.empty(points.shape[1]))]


class KMeansRun:
    """A step replaces `centers` or `labels`, and never mutates them. The initial assignment is made at once."""

    def __init__(self, points: F64Matrix, centers: F64Matrix) -> None:
        self.points, self.centers = points, centers
        self.scratch, self.sums = allocate_workspace(*centers.shape)
        self.center_history = deque([centers], maxlen=MAX_HISTORY_LENGTH)
        self.labels = np.zeros(points.shape[1], np.int32)
        self.iteration_count = 0
        self.assign_points()
        self.is_reassigned[:] = False
        #: The latest phase: "start", "update", "assign" or "converged".
        self.phase = "start"

    def step(self, relocate_empty: bool) -> None:
        """Run the next phase."""
        if self.phase == "update":
            self.assign_points()
        else:
            self.move_centers(relocate_empty)

    def assign_points(self) -> None:
        """Assign each point to its nearest center. If no label changes, the run has converged."""
        previous_labels, self.labels = self.labels, self.labels.copy()
        changed_count = assign_labels(self.points, self.centers, self.labels, self.scratch) if len(self.centers) else 0
        self.is_reassigned = self.labels != previous_labels
        self.phase = "assign" if changed_count else "converged"
        self._update_metrics()

    def move_centers(self, relocate_empty: bool) -> None:
        """Move each center to the mean of its points."""
        self.centers, self.labels = self.compute_means(relocate_empty)
        self.center_history.append(self.centers)
        self.is_reassigned = np.zeros_like(self.is_reassigned)
        self.iteration_count += 1
        self.phase = "update"
        self._update_metrics()

    def compute_means(self, relocate_empty: bool) -> tuple[F64Matrix, np.ndarray]:
        """Return the centers and labels that an update would give."""
        centers, labels = self.centers.copy(), self.labels.copy()
        update_centers(self.points, centers, labels, relocate_empty, self.sums)
        return centers, labels

    def _update_metrics(self) -> None:
        self.inertia = compute_inertia(self.points, self.centers, self.labels)
        self.cluster_sizes = np.bincount(self.labels, minlength=len(self.centers))
