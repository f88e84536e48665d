"""The geometry of two views. Section numbers are those of Hartley and Zisserman, Multiple View Geometry (2004)."""

import math
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import ArrayLike

from ..arrays import F64Matrix, F64Vector
from .linalg import decompose_symmetric, invert_matrix, multiply_matrices
from .points import normalize_points, validate_points
from .ransac import Consensus, I64Vector, run_ransac

SAMPLE_SIZE = 8
#: An eigenvalue below this fraction of the matrix's scale is rounding error.
RANK_TOLERANCE = 1e-14
#: At most this many matches vote for one of the four poses.
MAX_POSE_VOTES = 48


class Pose(NamedTuple):
    """The second camera. A point X in the first camera's frame is `rotation @ X + translation` in its own."""

    rotation: F64Matrix
    translation: F64Vector

    @property
    def matrix(self) -> F64Matrix:
        """The 3 x 4 matrix [R | t]."""
        return np.concatenate([self.rotation, self.translation[:, None]], axis=1)


def validate_matrix(matrix: ArrayLike, shape: tuple[int, ...], name: str) -> np.ndarray:
    """Return a float64 copy of `matrix`, or raise a ValueError that names it as `name`."""
    array = np.array(matrix, np.float64, order="C")
    if array.shape != shape:
        raise ValueError(f"{name} must have shape {shape}; got {array.shape}")
    if not np.isfinite(array).all():
        raise ValueError(f"{name} must be finite, with no NaN or infinity")
    return array


def validate_intrinsics(intrinsics: ArrayLike) -> F64Matrix:
    """Return the calibration matrix K as float64, or raise ValueError."""
    matrix = validate_matrix(intrinsics, (3, 3), "intrinsics")
    (focal_x, skew, _), (zero, focal_y, _), last_row = matrix.tolist()
    if not (focal_x > 0 and focal_y > 0 and skew == zero == 0 and last_row == [0, 0, 1]):
        raise ValueError(
            f"intrinsics must be [[fx, 0, cx], [0, fy, cy], [0, 0, 1]] with fx, fy > 0; got {matrix.tolist()}"
        )
    return matrix


def validate_pairs(first_points: ArrayLike, second_points: ArrayLike, min_count: int) -> tuple[F64Matrix, F64Matrix]:
    """Validate two sets of points of equal length, which may be in any configuration."""
    first, second = validate_points(first_points, "first_points"), validate_points(second_points, "second_points")
    if len(first) != len(second):
        raise ValueError(f"mismatched lengths: first_points has {len(first)} rows and second_points {len(second)}")
    if len(first) < min_count:
        raise ValueError(f"too few points: at least {min_count} matches are required; got {len(first)}")
    return first, second


def calibrate_points(points: F64Matrix, intrinsics: F64Matrix) -> F64Matrix:
    """Convert pixels to the (X / Z, Y / Z) of their rays."""
    return (points - intrinsics[:2, 2]) / intrinsics.diagonal()[:2]


def build_cross_matrix(vector: F64Vector) -> F64Matrix:
    """Return the matrix M for which `M @ other` is the cross product of `vector` and `other`."""
    x, y, z = vector.tolist()
    return np.array([[0.0, -z, y], [z, 0.0, -x], [-y, x, 0.0]])


@njit(boundscheck=False, error_model="numpy")
def solve_eight_point(first: F64Matrix, second: F64Matrix) -> tuple[F64Matrix, bool]:
    """Return the F of rank 2 that minimises the algebraic error, and whether it is unique (11.1)."""
    # Each match is a row of A, and F is the eigenvector of AᵀA with the least eigenvalue.
    normal, row = np.zeros((9, 9)), np.ones(9)
    for index in range(len(first)):
        x, y, u, v = first[index, 0], first[index, 1], second[index, 0], second[index, 1]
        row[0], row[1], row[2], row[3], row[4], row[5], row[6], row[7] = u * x, u * y, u, v * x, v * y, v, x, y
        for i in range(9):
            for j in range(i, 9):
                normal[i, j] += row[i] * row[j]
    values, vectors = decompose_symmetric(normal)
    matrix, gram = np.empty((3, 3)), np.zeros((3, 3))
    for i in range(3):
        for j in range(3):
            matrix[i, j] = vectors[0, 3 * i + j]
            for k in range(3):
                gram[i, j] += vectors[0, 3 * k + i] * vectors[0, 3 * k + j]
    # The nearest matrix of rank 2 is F (I - e eᵀ), where e is the right singular vector of least singular value.
    epipole = decompose_symmetric(gram)[1]
    for i in range(3):
        product = matrix[i, 0] * epipole[0, 0] + matrix[i, 1] * epipole[0, 1] + matrix[i, 2] * epipole[0, 2]
        for j in range(3):
            matrix[i, j] -= product * epipole[0, j]
    # normal[8, 8] is the number of matches, which for normalised points is the scale of AᵀA.
    return matrix, values[1] > 10 * RANK_TOLERANCE * normal[8, 8]


def fit_fundamental_matrix(first: F64Matrix, second: F64Matrix, indices: I64Vector) -> F64Matrix | None:
    """Return the normalised eight-point fit (algorithm 11.1) to the matches at `indices`, or None if degenerate."""
    first, first_transform = normalize_points(first.take(indices, 0))
    second, second_transform = normalize_points(second.take(indices, 0))
    matrix, is_unique = solve_eight_point(first, second)
    return (
        multiply_matrices(second_transform.T.copy(), multiply_matrices(matrix, first_transform)) if is_unique else None
    )


@njit(boundscheck=False, error_model="numpy")
def compute_sampson_errors(matrix: F64Matrix, first: F64Matrix, second: F64Matrix) -> F64Vector:
    """Return, to first order, the squared distance that each match must move to satisfy `matrix` (11.4.3)."""
    errors = np.empty(min(len(first), len(second)))
    for index in range(len(errors)):
        x, y, u, v = first[index, 0], first[index, 1], second[index, 0], second[index, 1]
        a = matrix[0, 0] * x + matrix[0, 1] * y + matrix[0, 2]
        b = matrix[1, 0] * x + matrix[1, 1] * y + matrix[1, 2]
        c = matrix[0, 0] * u + matrix[1, 0] * v + matrix[2, 0]
        d = matrix[0, 1] * u + matrix[1, 1] * v + matrix[2, 1]
        residual = a * u + b * v + matrix[2, 0] * x + matrix[2, 1] * y + matrix[2, 2]
        errors[index] = residual * residual / (a * a + b * b + c * c + d * d + 1e-300)
    return errors


def find_epipolar_consensus(
    first: F64Matrix,
    second: F64Matrix,
    threshold: float,
    confidence: float,
    max_trials: int,
    seed: int,
    min_trials: int = 1,
) -> Consensus | None:
    """Call `run_ransac` for a fundamental matrix between at least 8 validated matches."""
    return run_ransac(
        lambda indices: fit_fundamental_matrix(first, second, indices),
        lambda matrix: compute_sampson_errors(matrix, first, second),
        *(len(first), SAMPLE_SIZE, threshold, confidence, max_trials, seed, min_trials),
    )


def compose_fundamental_matrix(pose: Pose, intrinsics: F64Matrix) -> F64Matrix:
    """Return F = K⁻ᵀ [t]ₓ R K⁻¹ (9.2.2)."""
    inverse = invert_matrix(intrinsics)
    return inverse.T @ build_cross_matrix(pose.translation) @ pose.rotation @ inverse


@njit(boundscheck=False, error_model="numpy")
def intersect_rays(first_camera: F64Matrix, second_camera: F64Matrix, first: F64Matrix, second: F64Matrix) -> F64Matrix:
    """Return the homogeneous point (X, Y, Z, W) of each match, by linear triangulation (12.2)."""
    points, rows, normal = np.empty((len(first), 4)), np.empty((4, 4)), np.empty((4, 4))
    for index in range(len(first)):
        for axis in range(2):
            for j in range(4):
                rows[axis, j] = first[index, axis] * first_camera[2, j] - first_camera[axis, j]
                rows[2 + axis, j] = second[index, axis] * second_camera[2, j] - second_camera[axis, j]
        for i in range(4):
            for j in range(4):
                normal[i, j] = 0.0
                for k in range(4):
                    normal[i, j] += rows[k, i] * rows[k, j]
        vectors = decompose_symmetric(normal)[1]
        for j in range(4):
            points[index, j] = vectors[0, j]
    return points


def triangulate_points(
    first_camera: ArrayLike, second_camera: ArrayLike, first_points: ArrayLike, second_points: ArrayLike
) -> F64Matrix:
    """Return the 3-D point of each match, with shape (n, 3). The cameras are 3 x 4 projection matrices, K [R | t].

    Parallel rays give a very distant point, or an infinite one.
    """
    cameras = (
        validate_matrix(first_camera, (3, 4), "first_camera"),
        validate_matrix(second_camera, (3, 4), "second_camera"),
    )
    first, second = validate_pairs(first_points, second_points, 0)
    centers = []
    for camera, name in zip(cameras, ("first_camera", "second_camera"), strict=True):
        inverse = invert_matrix(camera[:, :3].copy())
        if not inverse.any():
            raise ValueError(f"{name} is degenerate: its first three columns are singular")
        centers.append(-inverse @ camera[:, 3])
    baseline = math.dist(*centers)
    if baseline <= 1e-12 * math.hypot(*centers[0]):
        raise ValueError("no baseline: first_camera and second_camera have the same centre")
    # The solution is well conditioned in a frame at the first camera whose unit is the baseline.
    to_world = np.diag([baseline, baseline, baseline, 1.0])
    to_world[:3, 3] = centers[0]
    first_matrix, second_matrix = (camera @ to_world / math.hypot(*camera[2, :3]) for camera in cameras)
    points = intersect_rays(first_matrix, second_matrix, first, second)
    with np.errstate(divide="ignore", invalid="ignore"):
        return centers[0] + baseline * points[:, :3] / points[:, 3:]


def recover_pose(
    fundamental_matrix: ArrayLike, intrinsics: ArrayLike, first_points: ArrayLike, second_points: ArrayLike
) -> Pose:
    """Return the pose of the second camera, with a translation of length 1. Both have the calibration `intrinsics`.

    The essential matrix Kᵀ F K has four poses. This is the one with most matches in front of both cameras (9.6).
    """
    calibration = validate_intrinsics(intrinsics)
    essential = calibration.T @ validate_matrix(fundamental_matrix, (3, 3), "fundamental_matrix") @ calibration
    pairs = validate_pairs(first_points, second_points, 1)
    stride = math.ceil(len(pairs[0]) / MAX_POSE_VOTES)
    first, second = (calibrate_points(points[::stride], calibration) for points in pairs)
    # The singular vectors of E, from the eigenvectors of EᵀE.
    values, (_, v2, v1) = decompose_symmetric(essential.T @ essential)
    if not values[1] > RANK_TOLERANCE * values[2]:
        raise ValueError("fundamental_matrix is degenerate: its rank is below 2")
    u1, u2 = (image / math.hypot(*image) for image in (essential @ v1, essential @ v2))
    u3, v3 = build_cross_matrix(u1) @ u2, build_cross_matrix(v1) @ v2
    candidates = []
    for sign in 1, -1:
        pose = Pose(np.array([sign * u2, -sign * u1, u3]).T @ np.array([v1, v2, v3]), u3)
        points = intersect_rays(np.eye(3, 4), pose.matrix, first, second)
        depths = np.array([points[:, 2], points @ pose.matrix[2]]) * points[:, 3]
        # Reversing the translation reverses both depths.
        candidates += [((depths > 0).all(0).sum(), pose), ((depths < 0).all(0).sum(), Pose(pose.rotation, -u3))]
    return max(candidates, key=lambda candidate: candidate[0])[1]
