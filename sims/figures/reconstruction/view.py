"""Layers and text for the overview, the two images and the charts."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sims import Frame, Layer, Readouts
from sims.arrays import F64Matrix
from sims.toolkit.layers import smoothstep
from sims.toolkit.memo import LayerCache
from sims.toolkit.viewport import Viewport
from sims.vision.linalg import decompose_symmetric

from .camera import Camera
from .island import Island, build_ring
from .layout import OBSERVER, Layout, build_point_layer, build_polygon_layer, build_segment_layer, clip_line
from .run import EIGHT_POINT, MATCHES, TRIANGULATION, Run
from .settings import MAX_DISTANCE_M

IMAGE_NAMES = "first", "second"
RESIDUAL_MAGNIFICATION, MAX_RESIDUAL_LENGTH_PX = 5, 90
LINK_COUNT, VEIL_ALPHA = 24, 0.66
PENCIL_OFFSETS_PX = np.linspace(-245, 245, 8)[:, None]
#: A camera's outline in its own frame, in metres, as one line through its centre and the corners of its image.
FRUSTUM = np.array([(0, 0, 0), (-0.8, -0.6, 1.25), (0.8, -0.6, 1.25), (0.8, 0.6, 1.25), (-0.8, 0.6, 1.25)])[
    [0, 1, 2, 0, 3, 4, 0, 1, 4, 3, 2]
]
#: On the lighthouse's gallery.
DEFAULT_PROBE_M = np.array([-1.9, -0.3, 4.0])
NO_POINTS = np.zeros((0, 2))
FAILURE_MESSAGES = {
    "no baseline": "The cameras are in the same place, so there is no depth to find. Move one.",
    "too few matches": "The cameras share fewer than 8 points. Move them closer together.",
    "too few inliers": "RANSAC found no 8 matches that agree. Move the cameras, or add points.",
    "degenerate": "These matches do not determine the geometry. Move a camera.",
}


class Probe(NamedTuple):
    """The pointer, as a pixel of image 0 or 1, and how near a match must be for it to snap there."""

    image: int
    x: float
    y: float
    reach_px: float


class Board:
    def __init__(self, island: Island) -> None:
        self.island, self.layout, self.cache = island, Layout(is_narrow=False), LayerCache()

    def build_frame(self, run: Run, step: int, partway: float, probe: Probe | None) -> Frame:
        layout, get = self.layout, self.cache.get
        frame = get("backdrop", layout, self.build_backdrop) | get("cameras", (layout, run), self.build_cameras, run)
        for index, camera in enumerate(run.cameras):
            frame |= get(IMAGE_NAMES[index], (layout, camera.key), self.build_photograph, index, camera)
        frame |= get("matches", (layout, run, min(step, TRIANGULATION)), self.build_matches, run, step)
        frame |= get("estimate", (layout, run, step, partway), self.build_estimate, run, step, smoothstep(partway))
        frame |= get("pencils", (layout, run, step), self.build_pencils, run, step)
        frame |= get("probe", (layout, run, step, probe), self.build_probe, run, step, probe)
        frame |= get("history", run, lambda: {"history": build_history_layer(run)})
        history, row = frame["history"], slice(max(step - TRIANGULATION, 0), max(step - EIGHT_POINT, 0))
        return frame | get("present", (run, step), lambda: {"present": {k: v[row] for k, v in history.items()}})

    def build_faces(self, pane: Viewport, camera: Camera) -> Layer:
        indices = self.island.sort_visible_faces(camera.position)
        polygons = camera.project(self.island.polygons[indices])
        return build_polygon_layer(pane, polygons) | {"colour": self.island.colours[indices]}

    def build_backdrop(self) -> Frame:
        layout, (left, right, bottom, top, _) = self.layout, self.layout.extent
        sea = build_ring(0, 0, 0, MAX_DISTANCE_M, 72)
        bounds = np.array([pane.bounds[:4] for pane in layout.images]).T
        return {
            "view": {"x": np.array([left, right]), "y": np.array([bottom, top])},
            "sea": build_polygon_layer(layout.overview, OBSERVER.project(sea[None])),
            "island": self.build_faces(layout.overview, OBSERVER),
            "borders": dict(zip(("left", "right", "bottom", "top"), bounds, strict=True))
            | {"camera": [0, 1], "text": ["Camera 1", "Camera 2"]},
        }

    def build_photograph(self, index: int, camera: Camera) -> Frame:
        pane, name = self.layout.images[index], IMAGE_NAMES[index]
        left, right, bottom, top, _ = pane.bounds
        horizon_px = camera.intrinsics[1, 2] - camera.intrinsics[1, 1] * math.tan(camera.pitch_rad)
        horizon = float(pane.to_stage(0, max(horizon_px, 0))[1])
        background = {"left": [left] * 2, "right": [right] * 2, "bottom": [horizon, bottom], "top": [top, horizon]}
        return {f"{name}_background": background | {"colour": [0, 1]}, f"{name}_faces": self.build_faces(pane, camera)}

    def build_cameras(self, run: Run) -> Frame:
        pane, positions = self.layout.overview, np.array([camera.position for camera in run.cameras])
        outlines = OBSERVER.project(np.array([camera.position + FRUSTUM @ camera.rotation for camera in run.cameras]))
        xs, ys = pane.to_stage(outlines[..., 0], outlines[..., 1])
        return {
            "frusta": {"xs": xs, "ys": ys, "camera": [0, 1]},
            "stands": build_segment_layer(pane, outlines[:, 0], OBSERVER.project(positions * (1, 1, 0))),
            "handles": build_point_layer(pane, outlines[:, 0]) | {"camera": [0, 1], "text": ["1", "2"]},
        }

    def build_image_points(self, first: np.ndarray, second: np.ndarray) -> Layer:
        """Return one layer for some pixels of each image."""
        return join_layers(*map(build_point_layer, self.layout.images, (first, second), strict=True))

    def build_matches(self, run: Run, step: int) -> Frame:
        inliers = run.inliers | (step == MATCHES)
        sample = run.sample[: None if step == EIGHT_POINT else 0]
        rows = slice(LINK_COUNT if step == MATCHES else 0)
        ends = [
            build_point_layer(*item)
            for item in zip(self.layout.images, (run.first[rows], run.second[rows]), strict=True)
        ]
        return {
            "inliers": self.build_image_points(run.first[inliers], run.second[inliers]),
            "outliers": self.build_image_points(run.first[~inliers], run.second[~inliers]),
            "sample": self.build_image_points(run.first[sample], run.second[sample]),
            "links": ends[0] | {"to_x": ends[1]["x"], "to_y": ends[1]["y"]},
        }

    def build_estimate(self, run: Run, step: int, t: float) -> Frame:
        """Return the points, second camera and residuals at the fraction `t` of the way to the next step."""
        pane, next_step = self.layout.overview, min(step + 1, run.last_step)
        visibility = 1.0 if step >= TRIANGULATION else t * (step == EIGHT_POINT)
        cloud = truth = outline = NO_POINTS
        measured = residuals = np.zeros((2, 0, 2))
        if visibility:
            start, end = (compute_geometry(run, index) for index in (step, next_step if t else step))
            points, frustum, residuals = (a + t * (b - a) for a, b in zip(start, end, strict=True))
            # During triangulation, each point travels out along its ray from the first camera.
            eye = run.cameras[0].position
            cloud, outline = OBSERVER.project(eye + visibility * (points - eye)), OBSERVER.project(frustum)
            is_shown = OBSERVER.contains(cloud)
            cloud, truth = cloud[is_shown], OBSERVER.project(run.true_points[run.inliers][is_shown])
            measured = np.array([run.first[run.inliers], run.second[run.inliers]])
            lengths = np.hypot(residuals[..., :1], residuals[..., 1:]) + 1e-9
            residuals = residuals * visibility * np.minimum(RESIDUAL_MAGNIFICATION, MAX_RESIDUAL_LENGTH_PX / lengths)
        left, right, bottom, top, _ = pane.bounds
        return {
            "veil": {"left": [left], "right": [right], "bottom": [bottom], "top": [top]}
            | {"alpha": [VEIL_ALPHA * visibility]},
            "cloud": build_point_layer(pane, cloud),
            "displacements": build_segment_layer(pane, cloud, truth if step >= TRIANGULATION else cloud),
            "estimated_camera": build_segment_layer(pane, outline[:-1], outline[1:]),
            "residuals": join_layers(
                *map(build_segment_layer, self.layout.images, measured, measured + residuals, strict=True)
            ),
        }

    def build_epipolar_lines(self, matrix: F64Matrix | None, image: int, pixels: F64Matrix) -> Layer:
        """Return the epipolar lines, in both images, of some `pixels` of one."""
        ends = np.zeros((2, 0, 2, 2))
        if matrix is not None and len(pixels):
            matrix = matrix.T if image else matrix
            other_lines = pixels @ matrix.T[:2] + matrix.T[2]
            # Any point of a line in the other image maps back to the line through the pixel. This is its nearest to 0.
            a, b, c = other_lines.T
            own_lines = np.array([a * c, b * c, -a * a - b * b]).T @ matrix
            lines = (other_lines, own_lines) if image else (own_lines, other_lines)
            ends = np.array([[clip_line(*line) for line in group.tolist()] for group in lines])
        return join_layers(*map(build_segment_layer, self.layout.images, ends[:, :, 0], ends[:, :, 1], strict=True))

    def build_pencils(self, run: Run, step: int) -> Frame:
        matrix, pixels = run.compute_fundamental_matrix(step), NO_POINTS
        if matrix is not None and step > MATCHES:
            # The lines are evenly spaced across the direction from the image's centre to the epipole.
            x, y, w = decompose_symmetric(matrix.T @ matrix)[1][0].tolist()
            angle = math.atan2(y - 240 * w, x - 320 * w)
            pixels = np.array([320, 240]) + PENCIL_OFFSETS_PX * (-math.sin(angle), math.cos(angle))
        return {"pencils": self.build_epipolar_lines(matrix, 0, pixels)}

    def build_probe(self, run: Run, step: int, probe: Probe | None) -> Frame:
        """Return the pointer's epipolar lines and plane. Without a pointer they are those of DEFAULT_PROBE_M."""
        if probe is None and run.history:
            distances = np.abs(run.true_points - DEFAULT_PROBE_M).sum(axis=1)
            x, y = run.first[np.where(run.is_wrong, np.inf, distances).argmin()].tolist()
            probe = Probe(0, x, y, 1)
        marks, image, triangles = [NO_POINTS, NO_POINTS], 0, np.zeros((0, 3, 3))
        if probe:
            image, camera = probe.image, run.cameras[probe.image]
            marks[image] = np.array([[probe.x, probe.y]])
            apex = camera.position + camera.distance_m * camera.compute_ray(probe.x, probe.y)
            distances = np.hypot(*((run.first, run.second)[image] - marks[image]).T)
            if len(distances) and distances[nearest := distances.argmin()] <= probe.reach_px:
                marks = [run.first[[nearest]], run.second[[nearest]]]
                apex = apex if image and run.is_wrong[nearest] else run.true_points[nearest]
            triangles = np.array([[run.cameras[0].position, apex, run.cameras[1].position]])
        return {
            "probe": self.build_image_points(*marks),
            "epipolar_lines": self.build_epipolar_lines(run.compute_fundamental_matrix(step), image, marks[image]),
            "epipolar_plane": build_polygon_layer(self.layout.overview, OBSERVER.project(triangles)),
        }


def join_layers(first: Layer, second: Layer) -> Layer:
    return {name: np.concatenate([values, second[name]]) for name, values in first.items()}


@lru_cache(maxsize=2)
def compute_geometry(run: Run, step: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the estimated points and the outline of the second camera in the world, and the residuals."""
    rotation, translation = run.get_bundle(step).pose
    frustum = run.to_world((FRUSTUM / run.baseline_m - translation) @ rotation)
    return run.compute_points(step), frustum, run.compute_residuals(step)


def build_history_layer(run: Run) -> Layer:
    return {
        "iteration": np.arange(len(run.history), dtype=np.int32),
        "reprojection_error_px": np.array([bundle.error for bundle in run.history]),
        "point_error_cm": 100 * np.array(run.point_errors_m),
    }


def build_readouts(run: Run, step: int) -> Readouts:
    count, inlier_count = len(run.first), int(run.inliers.sum())
    stage, detail = "Matching", f"{count} points appear in both images"
    if step == EIGHT_POINT:
        stage, detail = "Eight-point algorithm", f"F is fitted to {len(run.sample)} of {inlier_count} accepted matches"
    elif step >= TRIANGULATION:
        stage = "Triangulation" if step == TRIANGULATION else f"Bundle adjustment {step - TRIANGULATION}"
        detail = f"Reprojection error {run.get_bundle(step).error:.2f} px"
    is_estimated, missed_count = step >= TRIANGULATION, int((run.inliers & run.is_wrong).sum())
    return {
        "stage": stage,
        "detail": detail,
        "matches": count if step == MATCHES else inlier_count,
        "rejected": 0 if step == MATCHES else count - inlier_count,
        "wrong_accepted": missed_count,
        "residuals": f"× {RESIDUAL_MAGNIFICATION}",
        "point_error": f"{100 * run.point_errors_m[step - TRIANGULATION]:.1f} cm" if is_estimated else "not yet",
        "baseline_m": run.baseline_m,
        "message": FAILURE_MESSAGES.get(run.failure or "", ""),
    }
