"""The caption and the readouts."""

import numpy as np

from sims import Readouts
from sims.arrays import F64Matrix
from sims.vision.features import BIT_COUNT

from ..search import FINAL_STAGES, Search

EMPTY_READOUTS: Readouts = dict.fromkeys(("features", "matches", "inliers", "trials", "error"))


def build_corner_readouts(has_own_scene: bool) -> Readouts:
    caption = "Four corners give eight equations, which fix the eight unknowns of H."
    if has_own_scene:
        caption = "Put the corners on something flat, then press Look for this."
    return EMPTY_READOUTS | {"caption": caption}


def describe_stage(search: Search, step: int) -> str:
    match_count, inlier_count = len(search.accepted), int(search.inliers.sum())
    match search.get_stage(step):
        case "corners":
            return (
                f"FAST: {len(search.cover.points)} corners on the cover, and {len(search.scene.points)} in the scene."
            )
        case "neighbors":
            return "BRIEF: each corner in the scene is paired with the most similar on the cover."
        case "ratio_test":
            return f"Ratio test: {match_count} of {len(search.ratios)} pairs are kept."
        case "trial":
            number = search.count_trials(step)
            trial = search.trials[number - 1]
            if trial.model is None:
                return f"RANSAC trial {number}: three of the four points are in line, so it is skipped."
            suffix = ", the best so far" if trial.is_best else ""
            return f"RANSAC trial {number}: {trial.inlier_count} of {match_count} matches agree{suffix}."
        case _ if search.matrix is None:
            return f"Not found: no plausible view of the cover fits enough of the {match_count} matches."
        case "refit":
            return f"Refit: the normalised DLT fits H to all {inlier_count} inliers."
        case _:
            return f"Found, from {inlier_count} inliers. H lays a new picture on the cover."


def describe_match(search: Search, index: int) -> str:
    distance, ratio = search.neighbors.distances[index], search.ratios[index]
    rows = (search.accepted == index).nonzero()[0]
    verdict = "rejected" if not len(rows) else "an inlier" if search.inliers[rows[0]] else "kept, but an outlier"
    return f"These patches differ in {distance} of {BIT_COUNT} bits. Ratio {ratio:.2f}: {verdict}."


def build_search_readouts(
    search: Search | None, step: int, hovered_index: int | None, true_corners: F64Matrix | None
) -> Readouts:
    if search is None:
        return EMPTY_READOUTS | {"caption": "Let go, and it will look for the book again."}
    stage, error, inlier_count = search.get_stage(step), None, None
    if is_final := stage in FINAL_STAGES:
        inlier_count = int(search.inliers.sum())
    elif stage == "trial":
        inlier_count = search.trials[search.count_trials(step) - 1].inlier_count
    if is_final and search.corners is not None and true_corners is not None:
        error = float(np.hypot(*(search.corners - true_corners).T).mean())
    return {
        "caption": describe_stage(search, step) if hovered_index is None else describe_match(search, hovered_index),
        "features": len(search.scene.points),
        "matches": len(search.accepted),
        "inliers": inlier_count,
        "trials": search.count_trials(step),
        "error": error,
    }
