"""One reconstruction: from the two photographs to the last iteration of bundle adjustment."""

import math

import numpy as np

from sims import chance
from sims.arrays import F64Matrix
from sims.vision.bundle import Bundle, adjust_bundle
from sims.vision.epipolar import (
    SAMPLE_SIZE,
    compose_fundamental_matrix,
    find_epipolar_consensus,
    fit_fundamental_matrix,
    recover_pose,
)
from sims.vision.points import compute_median

from .camera import Camera
from .island import Island, find_unoccluded
from .settings import ReconstructionSettings

#: The first steps of the timeline. Each later one is an iteration of bundle adjustment.
MATCHES, EIGHT_POINT, TRIANGULATION = range(3)
MAX_ITERATIONS, TOLERANCE = 30, 1e-3
#: Heavy damping is safe from a poor first guess, and makes the first iterations short enough to follow.
INITIAL_DAMPING = 10.0
CONFIDENCE, MIN_TRIALS, MAX_TRIALS = 0.995, 20, 800
#: RANSAC's threshold is this many standard deviations of the noise, and at least MIN_THRESHOLD_PX.
THRESHOLD_DEVIATIONS, MIN_THRESHOLD_PX = 3.0, 0.01


class Run:
    """Only `match_points` and the scoring use the truth. The estimate has the matches and the calibration alone."""

    def __init__(self, settings: ReconstructionSettings, island: Island, points: F64Matrix) -> None:
        self.cameras = (
            Camera(settings.first_angle, settings.first_distance, settings.first_height),
            Camera(settings.second_angle, settings.second_distance, settings.second_height),
        )
        self.intrinsics = self.cameras[0].intrinsics
        self.baseline_m = math.dist(*(camera.position for camera in self.cameras))
        self.match_points(settings, island, points)
        self.inliers = np.ones(len(self.first), bool)
        #: The indices of the matches for the eight-point algorithm.
        self.sample = np.zeros(0, np.int64)
        self.matrix: F64Matrix | None = None
        self.history: list[Bundle] = []
        #: Why there is no reconstruction, if there is none.
        self.failure = self.estimate_geometry(settings)
        self.last_step = EIGHT_POINT + len(self.history) if self.history else MATCHES
        self.point_errors_m = self.measure_point_errors_m()

    def match_points(self, settings: ReconstructionSettings, island: Island, points: F64Matrix) -> None:
        """Match the points that both cameras see. Each keeps its noise and its wrong partner as the cameras move."""
        count = len(points)
        noise_px = settings.noise * chance.normal(settings.seed + 1, count, 4)
        wrong_draws, partner_draws = chance.uniform(settings.seed + 2, count, 2).T
        is_wrong = wrong_draws < settings.wrong / 100
        offsets = np.where(is_wrong, 1 + (partner_draws * (count - 1)).astype(int), 0)
        first = self.cameras[0].project(points) + noise_px[:, :2]
        second = self.cameras[1].project(points[(np.arange(count) + offsets) % count]) + noise_px[:, 2:]
        is_matched = np.ones(count, bool)
        for camera, pixels in zip(self.cameras, (first, second), strict=True):
            is_matched &= camera.contains(pixels)
            is_matched[is_matched] = find_unoccluded(points[is_matched], camera.position, island.planes, island.starts)
        self.first, self.second = first[is_matched], second[is_matched]
        self.true_points, self.is_wrong = points[is_matched], is_wrong[is_matched]

    def estimate_geometry(self, settings: ReconstructionSettings) -> str | None:
        """Fill in `inliers`, `matrix` and `history`, or return the reason that the matches do not allow it."""
        first, second = self.first, self.second
        if self.baseline_m < 1e-6:
            return "no baseline"
        if len(first) < SAMPLE_SIZE:
            return "too few matches"
        if settings.ransac:
            threshold_px = max(THRESHOLD_DEVIATIONS * settings.noise, MIN_THRESHOLD_PX)
            options = threshold_px, CONFIDENCE, MAX_TRIALS, settings.seed, MIN_TRIALS
            consensus = find_epipolar_consensus(first, second, *options)
            if consensus is None or consensus.inliers.sum() < SAMPLE_SIZE:
                return "too few inliers"
            self.inliers = consensus.inliers
        self.sample = self.inliers.nonzero()[0][: settings.sample].astype(np.int64)
        self.matrix = fit_fundamental_matrix(first, second, self.sample)
        if self.matrix is None:
            return "degenerate"
        first, second = first[self.inliers], second[self.inliers]
        pose = recover_pose(self.matrix, self.intrinsics, first, second)
        self.history = adjust_bundle(
            pose,
            self.intrinsics,
            first,
            second,
            max_iterations=MAX_ITERATIONS,
            tolerance=TOLERANCE,
            damping=INITIAL_DAMPING,
        )
        return None

    def get_bundle(self, step: int) -> Bundle:
        return self.history[max(step - TRIANGULATION, 0)]

    def compute_fundamental_matrix(self, step: int) -> F64Matrix | None:
        """Return the eight-point estimate, or from the triangulation onwards the F of the estimated pose."""
        if step < TRIANGULATION:
            return self.matrix
        return compose_fundamental_matrix(self.get_bundle(step).pose, self.intrinsics)

    def to_world(self, points: np.ndarray) -> np.ndarray:
        """Place estimated points in the world, by the true first camera and baseline, which images cannot determine."""
        return self.cameras[0].position + self.baseline_m * points @ self.cameras[0].rotation

    def place_points(self, parameters: np.ndarray) -> np.ndarray:
        """Convert the rows (u, v, w) of one or more bundles to the world. A point at infinity is merely far away."""
        rays, w = parameters.copy(), parameters[..., 2:, :]
        rays[..., 2, :] = 1
        return self.to_world((rays / np.where(np.abs(w) > 1e-9, w, 1e-9)).mT)

    def compute_points(self, step: int) -> F64Matrix:
        """Return the estimated position of each inlier in the world."""
        return self.place_points(self.get_bundle(step).parameters)

    def measure_point_errors_m(self) -> list[float]:
        """Return the median distance of the estimated points from the true ones, for each state in `history`."""
        if not self.history:
            return []
        offsets = (
            self.place_points(np.array([bundle.parameters for bundle in self.history])) - self.true_points[self.inliers]
        )
        return np.sqrt(compute_median(((offsets * offsets) @ np.ones(3)).T)).tolist()

    def compute_residuals(self, step: int) -> np.ndarray:
        """Return the reprojection of each inlier minus its measurement, in pixels, with shape (2, n, 2)."""
        pose, (u, v, w), _ = self.get_bundle(step)
        rays = pose.matrix @ np.array([u, v, np.ones(len(u)), w])
        pixels = np.array([[u, v], rays[:2] / rays[2]]).mT * self.intrinsics[0, 0] + self.intrinsics[:2, 2]
        return pixels - np.array([self.first[self.inliers], self.second[self.inliers]])
