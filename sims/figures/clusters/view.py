"""The layers that show a run, and the charts that evaluate it."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np

from sims.arrays import F32Matrix, F64Matrix, F64Vector, I32Vector
from sims.kernels import kernel
from sims.simulation import Frame, Layer
from sims.toolkit.layers import smoothstep

from .parameter_sweep import (
    COMPARISON_INIT_COUNT,
    INERTIA_TOLERANCE,
    MAX_CLUSTERS,
    ParameterSweep,
    get_sample_indices,
)
from .run import KMeansRun
from .silhouettes import silhouette_samples
from .voronoi import compute_cells, compute_clipped_rings

#: More spokes, or markers on reassigned points, would hide the points.
MAX_SPOKES, MAX_REASSIGNED_MARKERS = 1000, 300
#: The gap between two clusters' silhouettes, as a fraction of the number of points.
SILHOUETTE_GAP = 0.03
#: A past or next position that is nearer than this to its center gets no marker.
MIN_MARKER_DISTANCE = 0.05
#: The radii of the shaded rings around a center, in descending order. The first fills the cell.
RING_RADII = np.array([6.0, 1.03, 0.82, 0.65, 0.51, 0.39, 0.28, 0.18])
SWEEP_LAYER_NAMES = ("elbow", "scores", "random_starts", "spread_starts", "start_names")


def interpolate_centers(run: KMeansRun, relocate_empty: bool, progress: float) -> tuple[F64Matrix, F64Matrix]:
    """Return the centers at `progress`, from 0 to 1, through the next step, and the centers after that step."""
    if not (len(run.centers) and run.phase in {"start", "assign"}):
        return run.centers, run.centers
    means = run.compute_means(relocate_empty)[0]
    return run.centers + smoothstep(progress) * (means - run.centers) if progress else run.centers, means


def build_run_layers(run: KMeansRun, centers: F64Matrix, means: F64Matrix, show_spokes: bool) -> Frame:
    """Return the centers, their past and next positions, and their points."""
    cluster_labels = np.arange(len(centers), dtype=np.int32)
    # Indexed by axis, center and time. The last two times are the present and the next.
    positions = np.array([*run.center_history, centers, means]).T
    offsets = np.abs(positions - positions[..., -2:-1])
    is_distant = np.maximum(offsets[0], offsets[1]) > MIN_MARKER_DISTANCE
    xs, ys, is_moving, is_footprint = positions[0], positions[1], is_distant[:, -1], is_distant[:, :-1]
    reassigned = run.points.take(run.is_reassigned.nonzero()[0][:MAX_REASSIGNED_MARKERS], axis=1)
    return {
        "centres": {"x": xs[:, -2], "y": ys[:, -2], "label": cluster_labels},
        "means": {"x": xs[:, -1][is_moving], "y": ys[:, -1][is_moving]},
        "aims": {"xs": xs[:, -2:], "ys": ys[:, -2:]},
        "trails": {"xs": xs[:, :-1], "ys": ys[:, :-1]},
        "footprints": {"x": xs[:, :-1][is_footprint], "y": ys[:, :-1][is_footprint]},
        "switched": {"x": reassigned[0], "y": reassigned[1]},
        "spokes": _build_spoke_layer(run, centers, cluster_labels if show_spokes else cluster_labels[:0]),
    }


def build_cell_layers(centers: F64Matrix) -> Frame:
    """Return the cell of each of `centers`, and its shaded rings."""
    (xs, ys), rings = compute_cells(centers), compute_clipped_rings(centers, RING_RADII).astype(np.float32)
    return {
        "cells": {"xs": xs, "ys": ys, "label": np.arange(len(centers), dtype=np.int32)},
        "ripples": {"xs": rings[0], "ys": rings[1], "shade": np.arange(rings.shape[1], dtype=np.int32)},
    }


def _build_spoke_layer(run: KMeansRun, centers: F64Matrix, cluster_labels: I32Vector) -> Layer:
    """Each cluster has one polyline, which alternates between its center and each of its points."""
    if not len(cluster_labels) or len(run.labels) > MAX_SPOKES:
        return {"xs": [], "ys": [], "label": cluster_labels[:0]}
    vertices = np.empty((2, 2 * len(run.labels)), np.float32)
    fill_spokes(run.points, run.labels, centers, vertices)
    return _split_polylines(vertices, [2 * size for size in run.cluster_sizes.tolist()]) | {"label": cluster_labels}


@kernel(boundscheck=False)
def fill_spokes(points: F64Matrix, labels: I32Vector, centers: F64Matrix, vertices: F32Matrix) -> None:
    """Write each point after its center, in the order of the clusters."""
    count = 0
    for label in range(len(centers)):
        for i in range(len(labels)):
            if labels[i] == label:
                vertices[0, count], vertices[1, count] = centers[label, 0], centers[label, 1]
                vertices[0, count + 1], vertices[1, count + 1] = points[0, i], points[1, i]
                count += 2


def _split_polylines(vertices: np.ndarray, sizes: list[int]) -> Layer:
    """Return the columns xs and ys of consecutive polylines, which have `sizes` vertices."""
    ranges = list(pairwise(accumulate(sizes, initial=0)))
    x, y = vertices[0], vertices[1]
    return {"xs": [x[start:end] for start, end in ranges], "ys": [y[start:end] for start, end in ranges]}


def build_silhouette_layers(run: KMeansRun) -> Frame:
    """Return the silhouette plot and its mean, which do not depend on the centers."""
    indices = get_sample_indices(len(run.labels))
    labels = run.labels.take(indices)
    scores = silhouette_samples(run.points.take(indices, axis=1), labels)
    return {
        "silhouettes": _build_silhouette_layer(scores, labels),
        "mean_silhouette": {"y": [float(scores.sum()) / len(scores)] if len(scores) else []},
    }


def build_current_layer(run: KMeansRun, k: int, total_inertia: float, mean_scores: Sequence[float]) -> Layer:
    """Return the marker of `run` on the charts against k. It has no rows if `mean_scores` is empty."""
    if not mean_scores:
        return {"k": [], "share": [], "score": []}
    return {"k": [k], "share": [100 * run.inertia / total_inertia], "score": list(mean_scores)}


def _build_silhouette_layer(scores: F64Vector, labels: I32Vector) -> Layer:
    """Return the silhouette plot: each cluster's scores in descending order, across a total width of 1."""
    sizes = {label: size for label, size in enumerate(np.bincount(labels).tolist()) if size}
    width = 1 / (max(1, len(labels)) * (1 + SILHOUETTE_GAP * (len(sizes) + 1)))
    vertices, order = np.empty((2, 2 * (len(labels) + len(sizes)))), scores.argsort()
    cluster_labels, gap = np.array(list(sizes), np.int32), SILHOUETTE_GAP * len(labels) * width
    outline_bars(scores.take(order), labels.take(order), cluster_labels, width, gap, vertices)
    return _split_polylines(vertices, [2 * size + 2 for size in sizes.values()]) | {"label": cluster_labels}


@kernel(boundscheck=False)
def outline_bars(
    heights: F64Vector, labels: I32Vector, cluster_labels: I32Vector, width: float, gap: float, vertices: F64Matrix
) -> None:
    """Write the outline of each cluster's bars, from the last of `heights` to the first."""
    xs, ys, x, count = vertices[0], vertices[1], 0.0, 0
    for label in cluster_labels:
        x += gap
        xs[count], ys[count] = x, 0
        for i in range(len(labels) - 1, -1, -1):
            if labels[i] == label:
                xs[count + 1], xs[count + 2], ys[count + 1], ys[count + 2] = x, x + width, heights[i], heights[i]
                x, count = x + width, count + 2
        xs[count + 1], ys[count + 1] = x, 0
        count += 2


def build_sweep_layers(sweep: ParameterSweep | None, k: int) -> Frame:
    """Inertias are percentages of the inertia for k = 1."""
    if sweep is None:
        return {name: {} for name in SWEEP_LAYER_NAMES}
    (inertias, scores), ks = sweep.scores_by_k, np.arange(1, MAX_CLUSTERS + 1)
    final_inertias: F64Matrix = np.sort([results.inertias for results in sweep.compare_inits(k)])
    elbow = np.where(ks == k, np.minimum(inertias, final_inertias.min()), inertias)
    success_counts = (final_inertias <= (1 + INERTIA_TOLERANCE) * final_inertias.min() + 1e-20).sum(axis=1).tolist()
    random, plusplus = 100 * final_inertias / sweep.total_inertia
    ranks = np.arange(1, COMPARISON_INIT_COUNT + 1)
    return {
        "elbow": {"k": ks, "share": 100 * elbow / sweep.total_inertia},
        "scores": {"k": ks[1:], "score": scores[1:]},
        "random_starts": {"rank": ranks, "share": random},
        "spread_starts": {"rank": ranks, "share": plusplus},
        "start_names": {
            "share": [max(random[-1], plusplus[-1])] * 2,
            "text": [f"Random: {success_counts[0]} reach the best", f"k-means++: {success_counts[1]}"],
            "label": [0, 1],
            "drop": [0, 15],
        },
    }
