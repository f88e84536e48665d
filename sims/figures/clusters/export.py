"""The clusters figure's tables, in data units. Clusters are numbered from 1."""

from typing import TYPE_CHECKING

import numpy as np

from sims.simulation import Frame
from sims.toolkit.export import build_unscaled_table, concatenate_tables, rename_columns

from .parameter_sweep import get_sample_indices
from .silhouettes import silhouette_samples

if TYPE_CHECKING:
    from .model import Clusters


def build_tables(model: Clusters) -> Frame:
    """Return the centers, their histories and the four charts."""
    if not len(model.cloud):
        return {}
    run, scaling, frame = model.run, model.cloud.scaling, model.frame()
    trails, indices = np.array(run.center_history), get_sample_indices(len(model.cloud))
    iterations = np.arange(run.iteration_count + 1 - len(trails), run.iteration_count + 1)
    numbers, points, labels = np.arange(1, len(run.centers) + 1), run.points[:, indices], run.labels[indices]
    inits = {"random": frame["random_starts"], "k-means++": frame["spread_starts"]}
    return {
        "centres": build_unscaled_table(scaling, *run.centers.T, cluster=numbers, points=run.cluster_sizes),
        "trails": concatenate_tables(
            "cluster",
            {n: build_unscaled_table(scaling, *trails[:, n - 1].T, round=iterations) for n in numbers.tolist()},
        ),
        "elbow": rename_columns(frame["elbow"], share="inertia_percent"),
        "scores": rename_columns(frame["scores"], score="mean_silhouette"),
        "silhouettes": build_unscaled_table(
            scaling, *points, cluster=labels + 1, silhouette=silhouette_samples(points, labels)
        ),
        "starts": rename_columns(concatenate_tables("start", inits), share="inertia_percent"),
    }
