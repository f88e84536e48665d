"""The two pictures, and the features, matches and grids that are drawn over them."""

import numpy as np
from numba import njit

from sims import Frame, Layer
from sims.arrays import F64Matrix
from sims.media import Picture
from sims.toolkit.layers import freeze_frame, sample_unit_circle
from sims.toolkit.memo import LastValueCache, LayerCache
from sims.vision.features import PATCH_RADIUS, TEST_PATTERN
from sims.vision.homography import compute_transfer_errors
from sims.vision.warps import clip_span

from ..artwork import draw_landscape
from ..geometry import get_corners, map_corners, paste_image
from ..search import FINAL_STAGES, Search
from ..serialization import Quad
from . import charts
from .layout import Layout, Panel

#: More lines than this would hide the pictures.
MAX_LINES = 70
GRID_DIVISIONS = 4
#: How many of BRIEF's tests are drawn, and how much the patch is magnified.
VISIBLE_TEST_COUNT, PATCH_MAGNIFICATION = 12, 2.0
NO_POINTS = np.zeros((0, 2))
SEGMENT_COLUMNS = "x0", "y0", "x1", "y1"
EMPTY_LAYERS = freeze_frame(
    {name: {column: [] for column in SEGMENT_COLUMNS} for name in ("matches", "inlier_lines", "sample", "grid")}
    | {name: {"x": [], "y": []} for name in ("features", "inliers", "patches")}
    | {"trials": {"trial": [], "inliers": [], "best": []}}
    | {"trial_range": {"x": [0, 20], "y": [0, 100]}}
    | charts.build_ratio_layers(None, False)
    | charts.build_conditioning_layers(NO_POINTS, NO_POINTS)
)


@njit(error_model="numpy")
def project_grid(matrix: F64Matrix, width: int, height: int, scene_width: int, scene_height: int) -> F64Matrix:
    """Return the ends of the lines of a grid on a cover of `width` by `height` pixels, under `matrix`.

    A wrong homography may send a line through infinity, so each is clipped to the scene before the division by w.
    """
    cover, scene = (width, height), (scene_width, scene_height)
    ends, count, a, d = np.empty((4 * (GRID_DIVISIONS + 1), 2)), 0, np.empty(3), np.empty(3)
    for line in range(2 * (GRID_DIVISIONS + 1)):
        axis = line % 2
        offset = (line // 2) * cover[1 - axis] / GRID_DIVISIONS - 0.5
        for row in range(3):
            a[row] = matrix[row, 1 - axis] * offset - 0.5 * matrix[row, axis] + matrix[row, 2]
            d[row] = matrix[row, axis] * cover[axis]
        start, stop = 0.0, 1.0
        for row in range(2):
            start, stop = clip_span(start, stop, d[row], a[row])
            start, stop = clip_span(start, stop, scene[row] * d[2] - d[row], scene[row] * a[2] - a[row])
        if stop - start > 1e-9 and min(a[2] + start * d[2], a[2] + stop * d[2]) > 0:
            for t in (start, stop):
                for row in range(2):
                    ends[count, row] = (a[row] + t * d[row]) / (a[2] + t * d[2])
                count += 1
    return ends[:count]


def build_segment_layer(layout: Layout, source: F64Matrix, target: F64Matrix) -> Layer:
    """Join up to MAX_LINES points of the cover to their partners in the scene."""
    stride = len(source) // MAX_LINES + 1
    ends = *layout.cover.from_pixels(source[::stride]), *layout.scene.from_pixels(target[::stride])
    return dict(zip(SEGMENT_COLUMNS, ends, strict=True))


def build_dot_layer(layout: Layout, source: F64Matrix, target: F64Matrix) -> Layer:
    (cover_x, cover_y), (scene_x, scene_y) = layout.cover.from_pixels(source), layout.scene.from_pixels(target)
    return {"x": np.concatenate((cover_x, scene_x)), "y": np.concatenate((cover_y, scene_y))}


def build_homography_layers(layout: Layout, matrix: F64Matrix, shows_grid: bool = True) -> Frame:
    """Return the entries of `matrix`, and the image of the cover's grid."""
    entries = (matrix / (matrix[2, 2] or 1)).ravel().tolist()
    text = [
        f"{value:.{4 if abs(value) < 0.1 else 2 if abs(value) < 100 else 0}f}".replace("-", "−") for value in entries
    ]
    layers = {"matrix": {"x": layout.matrix_x, "y": layout.matrix_y, "text": text}}
    if shows_grid:
        x, y = layout.scene.from_pixels(project_grid(matrix, *layout.cover[3:], *layout.scene[3:]))
        layers["grid"] = {"x0": x[::2], "y0": y[::2], "x1": x[1::2], "y1": y[1::2]}
    return layers


def build_picture_layers(name: str, panel: Panel, picture: Picture, corners: F64Matrix | None, opacity: float) -> Frame:
    image = picture.rgb if corners is None else paste_image(draw_landscape(), corners, picture.rgb.copy(), opacity)
    return {name: panel.build_image_layer(image)}


def build_title_layers(layout: Layout, title: str) -> Frame:
    text = [title, "Homography H", "Scene"][: len(layout.title_x)]
    return {
        "titles": {"x": layout.title_x, "y": layout.title_y, "text": text},
        "matrix": {"x": layout.matrix_x, "y": layout.matrix_y, "text": [*"????????", "1.00"]},
    }


def build_stage_layers(layout: Layout, search: Search, stage: str) -> Frame:
    """Return the layers that are the same throughout `stage`."""
    source, target, is_final = search.source, search.target, stage in FINAL_STAGES
    layers = charts.build_ratio_layers(search, is_final)
    max_count = max((trial.inlier_count for trial in search.trials), default=0)
    layers["trial_range"] = {"x": [0, len(search.trials) + 1], "y": [0, 1.15 * max_count + 4]}
    if stage == "corners":
        layers["features"] = build_dot_layer(layout, search.cover.points, search.scene.points)
    elif stage == "neighbors" and len(search.cover.points):
        partners = search.cover.points[search.neighbors.indices]
        layers["features"] = build_dot_layer(layout, partners, search.scene.points)
        layers["matches"] = build_segment_layer(layout, partners, search.scene.points)
    elif search.matrix is None or not is_final:
        layers["features"] = build_dot_layer(layout, source, target)
        if stage == "ratio_test":
            layers["matches"] = build_segment_layer(layout, source, target)
    else:
        inliers = search.inlier_points
        layers |= build_homography_layers(layout, search.matrix, stage == "refit")
        if stage == "refit":
            layers["features"] = build_dot_layer(layout, source[~search.inliers], target[~search.inliers])
            layers["inliers"] = build_dot_layer(layout, *inliers)
            layers["inlier_lines"] = build_segment_layer(layout, *inliers)
        else:
            layers["inliers"] = build_dot_layer(layout, inliers[0], NO_POINTS)
    return layers


def build_trial_layers(layout: Layout, search: Search, index: int) -> Frame:
    """Return a trial's four matches, their homography, and the matches that agree with it."""
    trial, source, target = search.trials[index], search.source, search.target
    layers = {"sample": build_segment_layer(layout, source[trial.sample], target[trial.sample])}
    if trial.model is not None:
        inliers = compute_transfer_errors(trial.model, source, target) <= search.threshold**2
        layers["inliers"] = build_dot_layer(layout, source[inliers], target[inliers])
        layers |= build_homography_layers(layout, trial.model)
    return layers


def build_patch_layers(layout: Layout, search: Search, index: int) -> Frame:
    """Return one line: a match, and at each end its oriented patch with some of BRIEF's tests."""
    tests = np.column_stack((TEST_PATTERN[:VISIBLE_TEST_COUNT], np.full(VISIBLE_TEST_COUNT, np.nan)))
    shape = np.concatenate((PATCH_RADIUS * sample_unit_circle(32), [np.nan], tests.ravel()))
    parts, centers = [], []
    for panel, features, row in (
        (layout.cover, search.cover, search.neighbors.indices[index]),
        (layout.scene, search.scene, index),
    ):
        x, y = panel.from_pixels(features.points[row : row + 1])
        scale = PATCH_MAGNIFICATION * panel.scale * features.scales[row]
        centers.append(x + 1j * y)
        parts.append(centers[-1] + (scale * np.exp(1j * features.angles[row]) * shape).conj())
    line = np.concatenate(parts + centers)
    return {"patches": {"x": line.real.copy(), "y": line.imag.copy()}}


class Stage:
    """Builds frames, and caches the layers that seldom change."""

    def __init__(self) -> None:
        self._cache = LayerCache()
        self._trial_column_cache: LastValueCache[Layer] = LastValueCache()

    def get_handle_layers(self, layout: Layout, quad: Quad) -> Frame:
        def build_layers() -> Frame:
            x, y = layout.scene.from_fractions(np.array(quad).reshape(-1, 2))
            return {"handles": {"x": x, "y": y}}

        return self._cache.get("handles", (layout, quad), build_layers)

    def _get_picture_layers(
        self, layout: Layout, title: str, cover: Picture, scene: Picture, corners: F64Matrix | None, opacity: float
    ) -> Frame:
        cache, key = self._cache, (layout.scene, scene, None if corners is None else (corners.tolist(), opacity))
        return {
            **EMPTY_LAYERS,
            **cache.get("cover", (layout.cover, cover), build_picture_layers, "cover", layout.cover, cover, None, 0.0),
            **cache.get("scene", key, build_picture_layers, "scene", layout.scene, scene, corners, opacity),
            **cache.get("titles", (layout, title), build_title_layers, layout, title),
        }

    def get_frame_layers(
        self, layout: Layout, cover: Picture, scene: Picture, corners: F64Matrix, opacity: float
    ) -> Frame:
        outline = get_corners(cover.rgb)
        layers = self._get_picture_layers(layout, "Straightened", cover, scene, corners, opacity)
        layers |= build_homography_layers(layout, map_corners(outline, corners))
        return layers | charts.build_conditioning_layers(outline, corners)

    def get_search_layers(
        self,
        layout: Layout,
        cover: Picture,
        scene: Picture,
        search: Search | None,
        step: int,
        opacity: float,
        hovered_index: int | None,
    ) -> Frame:
        if search is None:
            return self._get_picture_layers(layout, "Cover", cover, scene, None, opacity)
        stage, trial_count = search.get_stage(step), search.count_trials(step)
        corners = search.corners if stage == "overlay" else None
        layers = self._get_picture_layers(layout, "Cover", cover, scene, corners, opacity)
        layers |= self._cache.get("conditioning", search, charts.build_conditioning_layers, *search.inlier_points)
        layers |= self._cache.get("stage", (layout, search, stage), build_stage_layers, layout, search, stage)
        columns = self._trial_column_cache.get(search, charts.build_trial_columns, search)
        layers["trials"] = {name: values[:trial_count] for name, values in columns.items()}
        if stage == "trial":
            layers |= build_trial_layers(layout, search, trial_count - 1)
        if hovered_index is not None:
            layers |= build_patch_layers(layout, search, hovered_index)
        return layers
