"""Estimates a fundamental matrix from matches with an unknown noise level and unknown wrong matches."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import BoolVector, F64Matrix, F64Vector
from .epipolar import (
    SAMPLE_SIZE,
    build_cross_matrix,
    compute_sampson_errors,
    find_epipolar_consensus,
    fit_fundamental_matrix,
)
from .homography import compute_transfer_errors, find_consensus
from .points import compute_median, validate_matches
from .ransac import I64Vector, run_ransac, validate_ransac_options

#: The degrees of freedom of F.
PARAMETER_COUNT = 7
MIN_TRIALS, MAX_SHORT_TRIALS, MAX_REFITS, MAX_SEARCHES = 100, 300, 20, 4
#: As fractions of the points' spread: the first RANSAC threshold, the least noise, and the most noise of a plane.
INITIAL_THRESHOLD, MIN_NOISE, MAX_PLANE_NOISE = 0.015, 1e-7, 0.03
#: The threshold, as such a fraction, of a short search for matches with no noise.
EXACT_THRESHOLD = 1e-6
#: In standard deviations of the noise: the largest error of an inlier, and of a match that a homography explains.
INLIER_DEVIATIONS, PLANE_DEVIATIONS = 3.5, 5.0
#: The matches have parallax if a homography leaves this many times the variance that F does.
MIN_VARIANCE_RATIO = 2.0
#: A few matches always have a subset that fits better by chance, so omitting any must lower the score by this much.
SUBSET_PENALTY = 3.0
#: With fewer matches, heavy noise cannot be told from the absence of any geometry.
MIN_SIGNIFICANT_COUNT = 16
#: With fewer inliers, the most noise of a plane is lowered in proportion.
RELIABLE_NOISE_COUNT = 45
HOMOGRAPHY_MESSAGE = (
    "the matches are degenerate: one homography explains them, so the scene points are coplanar or the cameras have "
    "no baseline (no translation, as in a pure rotation)"
)


class Fit(NamedTuple):
    matrix: F64Matrix
    inliers: BoolVector
    #: The standard deviation of the inliers' coordinates.
    noise: float
    #: The logarithm of the number of fits as good that random matches would give. Lower is better.
    score: float


def estimate_fundamental_matrix(
    first_points: ArrayLike,
    second_points: ArrayLike,
    *,
    threshold: float | None = None,
    confidence: float = 0.9999,
    max_trials: int = 20_000,
    seed: int = 0,
) -> F64Matrix:
    """Return the 3 x 3 matrix F, of rank 2 and unit norm, with `second @ F @ first = 0` for points (x, y, 1).

    Both sets have shape (n, 2), with n >= 8. RANSAC finds the right matches, and F is their normalised eight-point fit.
    `threshold` is the largest Sampson distance of a right match. By default it follows the noise in the data, in any
    units. The same arguments give the same result. Degenerate input raises a ValueError that names the cause.
    """
    first, second = validate_matches(first_points, second_points, ("first_points", "second_points"), SAMPLE_SIZE)
    validate_ransac_options(1.0 if threshold is None else threshold, confidence, max_trials, seed)
    # A repeated match would confirm any sample that has it. Sorting also makes the result independent of the order.
    rows = np.array(sorted(set(map(tuple, np.hstack([first, second]).tolist()))))
    center = compute_median(rows)
    search = FundamentalSearch(rows - center, not (rows % 1).any(), threshold, confidence, max_trials, seed)
    fit = search.reject_homography(search.find_best_fit())
    first_shift, second_shift = np.eye(3), np.eye(3)
    first_shift[:2, 2], second_shift[:2, 2] = -center[:2], -center[2:]
    matrix = second_shift.T @ fit.matrix @ first_shift
    return matrix / math.copysign(math.hypot(*matrix.flat), matrix.flat[np.abs(matrix).argmax()])


def get_indices(mask: BoolVector) -> I64Vector:
    return mask.nonzero()[0].astype(np.int64)


class FundamentalSearch:
    """One call of `estimate_fundamental_matrix`, on `rows` of (x, y, x', y') that are distinct and centred."""

    def __init__(
        self, rows: F64Matrix, is_rounded: bool, threshold: float | None, confidence: float, max_trials: int, seed: int
    ) -> None:
        self.first, self.second, self.count = rows[:, :2].copy(), rows[:, 2:].copy(), len(rows)
        self.threshold, self.confidence, self.max_trials, self.seed = threshold, confidence, max_trials, seed
        radii = np.hypot(rows[:, ::2], rows[:, 1::2]).T
        first_spread, second_spread = (float(compute_median(values[values > 0])) for values in radii)
        #: The variance of a transfer error over that of a coordinate.
        self.transfer_variance = 1 + (second_spread / first_spread) ** 2
        self.spread = second_spread * math.sqrt(2 / self.transfer_variance)
        # Rounding to integers has a variance of 1/12, though it can leave many errors at exactly 0.
        self.min_noise = max(MIN_NOISE * self.spread, min(is_rounded / math.sqrt(12), 0.005 * self.spread))
        self.log_factorials = np.concatenate([[0.0], np.log(np.arange(1, self.count + 1)).cumsum()])

    def compute_errors(self, matrix: F64Matrix) -> F64Vector:
        return compute_sampson_errors(matrix, self.first, self.second)

    def compute_scores(self, squared_errors: F64Vector, parameter_count: int) -> F64Vector:
        """Return the log number of false alarms (Moisan and Stival 2004) for each count of inliers.

        Item 0 is for `parameter_count + 1` inliers. `squared_errors` is sorted.
        """
        total, table = len(squared_errors), self.log_factorials
        counts = np.arange(parameter_count + 1, total + 1)
        subsets = table[total] - table[total - counts] - table[counts - parameter_count] - table[parameter_count]
        # The probability that a random match is as near to its epipolar line.
        distances = np.maximum(np.sqrt(squared_errors[parameter_count:]), self.min_noise)
        return math.log(len(counts)) + subsets + (counts - parameter_count) * np.log(1.2 * distances / self.spread)

    def refine_fit(self, inliers: BoolVector) -> Fit | None:
        """Alternately fit F to `inliers`, and select them by the noise that it leaves."""
        fit = None
        for _ in range(MAX_REFITS):
            indices = get_indices(inliers)
            if (
                len(indices) < SAMPLE_SIZE
                or (matrix := fit_fundamental_matrix(self.first, self.second, indices)) is None
            ):
                break
            errors = self.compute_errors(matrix)
            sorted_errors = np.sort(errors)
            scores = self.compute_scores(sorted_errors, PARAMETER_COUNT)
            count = SAMPLE_SIZE + int(scores.argmin())
            noise = max(math.sqrt(sorted_errors[:count].sum() / (count - PARAMETER_COUNT)), self.min_noise)
            fit = Fit(matrix, inliers, noise, scores.min() + SUBSET_PENALTY * (not inliers.all()))
            limit = self.threshold or max(INLIER_DEVIATIONS * noise, math.sqrt(sorted_errors[count - 1]) * (1 + 1e-9))
            inliers = errors <= limit**2
            if np.array_equal(inliers, fit.inliers):
                break
        return fit

    def improve_fit(self, best: Fit | None, threshold: float, max_trials: int) -> Fit | None:
        """Run RANSAC at `threshold`, and return the better of its refined result and `best`."""
        options = threshold, self.confidence, max_trials, self.seed, MIN_TRIALS
        consensus = find_epipolar_consensus(self.first, self.second, *options)
        fit = self.refine_fit(consensus.inliers) if consensus else None
        return fit if fit and (best is None or fit.score < best.score) else best

    def find_best_fit(self) -> Fit:
        """Compare the fit to all matches with those of RANSAC, whose threshold shrinks towards the noise."""
        best = self.refine_fit(np.ones(self.count, bool))
        if best is None and self.count == SAMPLE_SIZE:
            raise ValueError(HOMOGRAPHY_MESSAGE)
        if best and best.inliers.all() and (best.noise <= MIN_NOISE * self.spread or self.count == SAMPLE_SIZE):
            return best
        if not self.threshold:
            best = self.improve_fit(best, EXACT_THRESHOLD * self.spread, min(self.max_trials, MAX_SHORT_TRIALS))
        threshold = self.threshold or INITIAL_THRESHOLD * self.spread
        for _ in range(MAX_SEARCHES):
            best = self.improve_fit(best, threshold, self.max_trials)
            # A wrong match within a loose threshold can bend F to itself, and so pass for an inlier.
            if best is None or self.threshold or not self.min_noise < best.noise < threshold / 5:
                break
            threshold = 2 * best.noise
        if best is None:
            raise ValueError(HOMOGRAPHY_MESSAGE)
        if best.score > 0 and self.count >= MIN_SIGNIFICANT_COUNT:
            raise ValueError(f"too few inliers: no epipolar geometry fits the {self.count} matches better than chance")
        return best

    def reject_homography(self, fit: Fit) -> Fit:
        """Return `fit`, or a better one if a plane has misled RANSAC. Raise ValueError if a plane is all there is."""
        # Forcing rank 2 on a few matches can leave errors far above the noise, which would pass real parallax as noise.
        max_noise = MAX_PLANE_NOISE * self.spread * min(1, fit.inliers.sum() / RELIABLE_NOISE_COUNT)
        limit = PLANE_DEVIATIONS * min(fit.noise, max_noise) * math.sqrt(self.transfer_variance)
        first, second = self.first[fit.inliers], self.second[fit.inliers]
        plane = find_consensus(first, second, limit, self.confidence, MAX_SHORT_TRIALS, self.seed)
        if plane is None or plane.inliers.sum() < max(len(first) / 2, SAMPLE_SIZE - 1):
            return fit
        errors = compute_transfer_errors(plane.model, self.first, self.second)
        on_plane = errors <= limit**2
        variance = errors[on_plane].sum() / (2 * on_plane.sum() - 8) / self.transfer_variance
        if variance > min(MIN_VARIANCE_RATIO * fit.noise**2, max_noise**2):
            return fit
        off_plane_count = self.count - int(on_plane.sum())
        if off_plane_count >= 2 and fit.inliers.all():
            return fit
        if off_plane_count > 2:
            candidate = self.fit_parallax(plane.model, on_plane, self.threshold or INLIER_DEVIATIONS * fit.noise)
            fit = candidate if candidate and candidate.score < fit.score else fit
            # Any two matches off the plane define an epipole, so the others must confirm it.
            if self.compute_scores(np.sort(self.compute_errors(fit.matrix)[~on_plane]), 2).min() < -SUBSET_PENALTY:
                return fit
        raise ValueError(HOMOGRAPHY_MESSAGE)

    def fit_parallax(self, homography: F64Matrix, on_plane: BoolVector, threshold: float) -> Fit | None:
        """Search for F = [e']ₓ H among the matches off the plane, as DEGENSAC does (Chum, Werner and Matas 2005)."""
        first, second = self.first[~on_plane], self.second[~on_plane]
        ones = np.ones((len(first), 1))
        # The line through H x and x' passes through the epipole.
        lines = np.cross(np.hstack([first, ones]) @ homography.T, np.hstack([second, ones]))

        def fit_epipole(indices: I64Vector) -> F64Matrix | None:
            epipole = build_cross_matrix(lines[indices[0]]) @ lines[indices[-1]]
            return build_cross_matrix(epipole) @ homography if epipole.any() else None

        consensus = run_ransac(
            fit_epipole,
            lambda matrix: compute_sampson_errors(matrix, first, second),
            *(len(first), 2, threshold, self.confidence, self.max_trials, self.seed, MIN_TRIALS),
        )
        return self.refine_fit(self.compute_errors(consensus.model) <= threshold**2) if consensus else None
