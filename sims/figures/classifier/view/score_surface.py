"""The 3-D view. Each point's height is the model's score, so the threshold is a horizontal plane between the classes.

For logistic regression that score is the direction in feature space that best separates the classes.
"""

import numpy as np

from sims.points import Cloud
from sims.points.view import get_visible_slice
from sims.simulation import Frame
from sims.toolkit.layers import freeze, triangulate_grid, zip_columns

from ..decision_maps import LEVELS_PER_CLASS
from ..decision_rule import DecisionRule
from ..estimators import Estimator

SURFACE_GRID_SIZE, PLANE_LINE_COUNT = 81, 13
#: The maximum magnitude of a point's height, and the further height over which the surface saturates.
MAX_POINT_HEIGHT, SURFACE_HEADROOM = 0.55, 0.2
FACES = zip_columns("abc", freeze(triangulate_grid(SURFACE_GRID_SIZE, SURFACE_GRID_SIZE)))


def build_surface_layers(cloud: Cloud, estimator: Estimator, rule: DecisionRule, lift: float) -> Frame:
    """Return the raised points, the score surface and the threshold plane. The scene's y is up."""
    if not len(estimator.classes):
        return {}
    visible = get_visible_slice(len(cloud))
    samples, labels = cloud.samples[visible], cloud.labels[visible]
    extent = max(1.0, float(np.abs(samples).max()))
    x, y = (axis.ravel() for axis in np.meshgrid(*2 * [np.linspace(-1.05, 1.05, SURFACE_GRID_SIZE)]))
    probabilities = estimator.predict_proba(extent * np.column_stack([x, y]))
    scores, surface_scores = (
        rule.log_odds(values, estimator.min_probability) for values in (estimator.predict_proba(samples), probabilities)
    )
    threshold_score = np.log(rule.threshold / (1 - rule.threshold))
    low, high = min(scores.min(), -1), max(scores.max(), 1)

    def score_to_height(score: np.ndarray) -> np.ndarray:
        height = MAX_POINT_HEIGHT * (2 * score - low - high) / (high - low)
        clipped = np.clip(height, -MAX_POINT_HEIGHT, MAX_POINT_HEIGHT)
        return lift * (clipped + SURFACE_HEADROOM * np.tanh((height - clipped) / SURFACE_HEADROOM))

    # The colour fades towards each boundary, which hides the surface's triangles.
    second, best = np.sort(
        np.log(np.maximum(probabilities, estimator.min_probability) * rule.class_weights[:, None]), axis=0
    )[-2:]
    levels = (
        LEVELS_PER_CLASS * rule.predict(probabilities)
        + 0.5
        + (LEVELS_PER_CLASS - 1) * np.tanh(8 * (best - second) / (high - low))
    )

    offsets, segment_mask = np.linspace(-1.15, 1.15, PLANE_LINE_COUNT)[:, None], np.array([1, 1, np.nan])
    lines, ends = (offsets * segment_mask).ravel(), np.tile([-1.15, 1.15, np.nan], PLANE_LINE_COUNT)
    plane = {
        "x": np.append(lines, ends),
        "y": np.full(6 * PLANE_LINE_COUNT, score_to_height(threshold_score)),
        "z": np.append(ends, lines),
    }
    return {
        "sheet": {"x": x, "y": score_to_height(surface_scores) - 0.012, "z": -y, "level": levels},
        "faces": FACES,
        "lifted": {
            "x": samples[:, 0] / extent,
            "y": score_to_height(scores),
            "z": -samples[:, 1] / extent,
            "label": labels,
        }
        | {"radius": np.full(len(samples), min(0.028, 0.12 / len(samples) ** 0.28))},
        "plane": plane,
        "plane_name": {"x": [1.15], "y": plane["y"][:1], "z": [-1.15], "text": ["Threshold"]},
    }
