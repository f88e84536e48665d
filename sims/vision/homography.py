"""Plane-to-plane projective transforms, estimated from point correspondences."""

import math

import numpy as np
from numba import njit
from numpy.typing import ArrayLike

from ..arrays import F64Matrix, F64Vector
from .linalg import decompose_symmetric, invert_matrix, multiply_matrices
from .points import RELATIVE_TOLERANCE, compute_median, find_degeneracy, normalize_points, validate_matches
from .ransac import Consensus, I64Vector, Trial, run_ransac

SAMPLE_SIZE = 4
#: The stopping rule assumes that any sample of inliers finds the model, which noise or a dominant line makes untrue.
#: So the least number of trials is in this range, and as near as possible to ERROR_BUDGET over the number of matches.
MIN_TRIAL_RANGE, ERROR_BUDGET = (100, 1000), 200_000
GAUSS_NEWTON_ITERATIONS = 3
#: A second search, among the inliers, has a threshold of this many standard deviations of their noise.
MAX_DEVIATIONS = 4.5
#: Fewer inliers than this give too poor an estimate of the noise to omit any.
MIN_NOISE_SAMPLES = 20
#: The second search is discarded unless it keeps this fraction of the inliers.
MIN_REFINED_FRACTION = 0.8


def estimate_homography(
    source_points: ArrayLike,
    target_points: ArrayLike,
    *,
    threshold: float = 3.0,
    confidence: float = 0.9999,
    max_trials: int = 10_000,
    seed: int = 0,
) -> F64Matrix:
    """Return the 3 x 3 matrix H that maps `source_points` to `target_points`, ignoring wrong matches.

    Both have shape (n, 2), with n >= 4. RANSAC finds the matches that H maps to within `threshold` pixels of their
    targets, and H is refitted to those. H[2, 2] is 1, unless it vanishes and H has unit norm instead. The same
    arguments give the same result. Degenerate input raises a ValueError that names the cause.
    """
    names = "source_points", "target_points"
    source, target = validate_matches(source_points, target_points, names, SAMPLE_SIZE)
    # Far from the origin, evaluating H would cancel most of its digits.
    source_center, target_center = compute_median(source), compute_median(target)
    source -= source_center
    target -= target_center
    min_trials = min(max(ERROR_BUDGET // len(source), MIN_TRIAL_RANGE[0]), MIN_TRIAL_RANGE[1])
    consensus = find_consensus(source, target, threshold, confidence, max_trials, seed, min_trials)
    if consensus is None:
        raise ValueError(f"the matches are degenerate: each of {max_trials} samples of 4 has 3 collinear points")
    matrix, inliers = consensus.model, consensus.inliers
    if inliers.sum() < min(len(source), SAMPLE_SIZE + 1):
        raise ValueError(
            f"too few inliers: no homography fits more than 4 of the {len(source)} matches within threshold={threshold}"
        )
    if inliers.mean() < 0.5 and is_collinear_within_noise(source, 0.5):
        raise ValueError("source_points are degenerate: they are collinear to within 1 pixel, and most are outliers")
    source, target = source[inliers], target[inliers]
    noise = estimate_noise(compute_transfer_errors(matrix, source, target))
    for points, name in zip((source, target), names, strict=True):
        if degeneracy := find_degeneracy(points, SAMPLE_SIZE):
            raise ValueError(f"the inliers among {name} are degenerate: {degeneracy}")
    if is_collinear_within_noise(target, noise):
        raise ValueError(f"the inliers are degenerate: they are collinear to within their noise of {noise:.2g} pixels")
    if len(source) >= MIN_NOISE_SAMPLES and (noise_threshold := MAX_DEVIATIONS * noise + 1e-6 * threshold) < threshold:
        # A wrong match that happens to be within `threshold` would bias the fit.
        refined = find_consensus(source, target, noise_threshold, confidence, max_trials, seed, MIN_TRIAL_RANGE[0])
        if refined and refined.inliers.mean() > MIN_REFINED_FRACTION:
            matrix = refined.model
    shift_source, shift_target = np.eye(3), np.eye(3)
    shift_source[:2, 2], shift_target[:2, 2] = -source_center, target_center
    # H[2, 2] is a sum of three terms. It vanishes if they cancel to rounding error.
    magnitude = np.abs(matrix[2] * shift_source[:, 2]).sum()
    matrix = shift_target @ matrix @ shift_source
    return matrix / (matrix[2, 2] if abs(matrix[2, 2]) > 1e-11 * magnitude else math.hypot(*matrix.flat))


def find_consensus(
    source: F64Matrix,
    target: F64Matrix,
    threshold: float,
    confidence: float,
    max_trials: int,
    seed: int,
    min_trials: int = 1,
    trials: list[Trial] | None = None,
) -> Consensus | None:
    """Call `run_ransac` for a homography between at least 4 validated matches."""
    return run_ransac(
        lambda indices: fit_matches(source, target, indices),
        lambda matrix: compute_transfer_errors(matrix, source, target),
        *(len(source), SAMPLE_SIZE, threshold, confidence, max_trials, seed, min_trials, trials),
    )


def fit_matches(source: F64Matrix, target: F64Matrix, indices: I64Vector) -> F64Matrix | None:
    """Return the homography of the matches at `indices`, or None if they do not determine one."""
    matrix, is_valid = fit_homography(source, target, indices)
    return matrix if is_valid else None


def estimate_noise(squared_errors: F64Vector) -> float:
    """Return the standard deviation along each axis, from the median of chi-squared with 2 degrees of freedom."""
    count = len(squared_errors)
    return math.sqrt(compute_median(squared_errors) / (2 * math.log(2)) * count / max(count - SAMPLE_SIZE, 1))


def is_collinear_within_noise(points: F64Matrix, noise: float) -> bool:
    """Return whether `points` form a thin strip whose width is explained by `noise`."""
    centered = points - points.mean(axis=0)
    minor, major = decompose_symmetric(centered.T @ centered / len(points))[0]
    return bool(minor < min(4 * noise**2, 1e-3 * major))


@njit(error_model="numpy")
def fit_homography(source: F64Matrix, target: F64Matrix, indices: I64Vector) -> tuple[F64Matrix, bool]:
    """Return the homography of the matches at `indices`, and whether they determine it.

    The points are normalised first (Hartley and Zisserman 2004, algorithm 4.2). The third coordinate of the image of
    their centroid is not negative.
    """
    count = len(indices)
    first, second = np.empty((count, 2)), np.empty((count, 2))
    for row in range(count):
        for axis in range(2):
            first[row, axis], second[row, axis] = source[indices[row], axis], target[indices[row], axis]
    first, source_transform = normalize_points(first)
    second, target_transform = normalize_points(second)
    if count == SAMPLE_SIZE:
        # The exact solution is faster than the eigenvector, and does not square the condition number.
        source_basis, is_source_valid = compute_projective_basis(first)
        target_basis, is_target_valid = compute_projective_basis(second)
        matrix = multiply_matrices(target_basis, invert_matrix(source_basis))
        is_valid = is_source_valid and is_target_valid
    else:
        matrix, is_valid = solve_dlt(first, second)
    sign = math.copysign(1.0, matrix[2, 2])
    matrix = multiply_matrices(invert_matrix(target_transform), multiply_matrices(matrix, source_transform))
    for index in range(9):
        matrix[index // 3, index % 3] *= sign
    return matrix, is_valid


@njit(error_model="numpy")
def compute_projective_basis(points: F64Matrix) -> tuple[F64Matrix, bool]:
    """Return the map from the three axes and (1, 1, 1) to 4 normalised `points`, and whether no 3 are collinear."""
    basis, total_area, is_valid = np.empty((3, 3)), 0.0, True
    x, y = points[3, 0], points[3, 1]
    for i in range(3):
        j, k = (i + 1) % 3, (i + 2) % 3
        area = (points[j, 0] - x) * (points[k, 1] - y) - (points[k, 0] - x) * (points[j, 1] - y)
        basis[0, i], basis[1, i], basis[2, i] = area * points[i, 0], area * points[i, 1], area
        total_area += area
        is_valid &= abs(area) > RELATIVE_TOLERANCE
    return basis, is_valid and abs(total_area) > RELATIVE_TOLERANCE


@njit(error_model="numpy")
def solve_dlt(source: F64Matrix, target: F64Matrix) -> tuple[F64Matrix, bool]:
    """Return the least-squares homography of normalised points, and whether it is unique.

    Iteration 0 is the direct linear transform: h is the eigenvector of AᵀA with the least eigenvalue. Each later one is
    a Gauss-Newton step on the transfer error, whose Jacobian is A for the predicted targets, divided by w.
    """
    h, is_valid = np.zeros(9), True
    for iteration in range(1 + GAUSS_NEWTON_ITERATIONS):
        normal, gradient, row = np.zeros((9, 9)), np.zeros(9), np.zeros(9)
        for index in range(len(source)):
            x, y = source[index, 0], source[index, 1]
            weight = 1 / (h[6] * x + h[7] * y + h[8]) if iteration else 1.0
            for axis in range(2):
                image, start = target[index, axis], 3 * axis
                if iteration:
                    image = weight * (h[start] * x + h[start + 1] * y + h[start + 2])
                row[3 - start] = row[4 - start] = row[5 - start] = 0.0
                row[start], row[start + 1], row[start + 2] = weight * x, weight * y, weight
                row[6], row[7], row[8] = -image * weight * x, -image * weight * y, -image * weight
                for i in range(9):
                    gradient[i] += row[i] * (target[index, axis] - image)
                    for j in range(i, 9):
                        normal[i, j] += row[i] * row[j]
        values, vectors = decompose_symmetric(normal)
        if not values[1] > 1e-13 * values[8]:
            is_valid = iteration > 0
            break
        # The least eigenvector is h itself, along which the error is constant.
        for k in range(1 if iteration else 0, 9 if iteration else 1):
            projection = 0.0
            for i in range(9):
                projection += vectors[k, i] * gradient[i]
            for i in range(9):
                h[i] += vectors[k, i] * (projection / values[k] if iteration else 1.0)
    matrix = np.empty((3, 3))
    for i in range(9):
        matrix[i // 3, i % 3] = h[i]
    return matrix, is_valid


@njit(error_model="numpy")
def project_points(matrix: F64Matrix, points: F64Matrix) -> F64Matrix:
    """Return the images of `points` under the homography `matrix`."""
    images = np.empty((len(points), 2))
    for index in range(len(points)):
        x, y = points[index, 0], points[index, 1]
        scale = 1 / (matrix[2, 0] * x + matrix[2, 1] * y + matrix[2, 2])
        for axis in range(2):
            images[index, axis] = scale * (matrix[axis, 0] * x + matrix[axis, 1] * y + matrix[axis, 2])
    return images


@njit(error_model="numpy")
def compute_transfer_errors(matrix: F64Matrix, source: F64Matrix, target: F64Matrix) -> F64Vector:
    """Return the squared distance of each row of `target` from the image of that row of `source`."""
    images, errors = project_points(matrix, source), np.empty(len(source))
    for index in range(len(source)):
        errors[index] = (images[index, 0] - target[index, 0]) ** 2 + (images[index, 1] - target[index, 1]) ** 2
    return errors
