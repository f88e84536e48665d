"""The homography figure's tables: the result of the whole search, in pixels from the top left."""

from sims import Frame
from sims.arrays import F64Matrix

from .search import Search


def build_tables(search: Search | None, matrix: F64Matrix | None, corners: F64Matrix | None) -> Frame:
    tables: Frame = {}
    if matrix is not None and corners is not None:
        tables["homography"] = {f"column_{index + 1}": matrix[:, index] / matrix[2, 2] for index in range(3)}
        tables["corners"] = {"x_px": corners[:, 0], "y_px": corners[:, 1]}
    if search:
        tables["features"] = {"x_px": search.scene.points[:, 0], "y_px": search.scene.points[:, 1]}
        tables["matches"] = {
            "cover_x_px": search.source[:, 0],
            "cover_y_px": search.source[:, 1],
            "scene_x_px": search.target[:, 0],
            "scene_y_px": search.target[:, 1],
            "hamming_distance": search.neighbors.distances[search.accepted],
            "ratio": search.ratios[search.accepted],
            "inlier": search.inliers.astype(int),
        }
        counts = [trial.inlier_count for trial in search.trials]
        tables["trials"] = {"trial": list(range(1, len(counts) + 1)), "inliers": counts}
    return tables
