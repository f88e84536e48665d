"""Bundle adjustment of two calibrated views, by Levenberg-Marquardt with the Schur complement (Triggs et al. 2000).

The first camera is fixed. A point is (u, v, w) = (X, Y, 1) / Z in its frame, so that a distant one is no special case.
The second camera sees it along q = R (u, v, 1) + w t. Kernels take points as 3 rows, and observations as the 4 rows
(x, y, x', y') in calibrated coordinates, so that their loops vectorise.
"""

import math
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
from numba import njit
from numpy.typing import ArrayLike

from ..arrays import F64Cube, F64Matrix, F64Vector
from .epipolar import Pose, calibrate_points, intersect_rays, validate_intrinsics, validate_matrix, validate_pairs

MIN_DAMPING, MAX_DAMPING = 1e-9, 1e6
DAMPING_DECREASE, DAMPING_INCREASE = 3.0, 10.0
#: The iterations in one call of the kernel, which allocates all their states at once.
BATCH_SIZE = 16
#: The relative pose has 5 degrees of freedom, and each match adds one more measurement than unknowns.
MIN_MATCH_COUNT = 5
#: Sums may be reordered, and so vectorise. NaN and infinity keep their meaning.
REORDER = {"reassoc", "contract", "arcp", "nsz"}


class Bundle(NamedTuple):
    """The state after one iteration."""

    pose: Pose
    #: The rows u, v and w.
    parameters: F64Matrix
    #: The root mean square distance between the observed points and their reprojections, in pixels.
    error: float

    @property
    def points(self) -> F64Matrix:
        """The points in the first camera's frame, with shape (n, 3). The unit is the baseline."""
        u, v, w = self.parameters
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.array([u / w, v / w, 1 / w]).T


def adjust_bundle(
    pose: Pose,
    intrinsics: ArrayLike,
    first_points: ArrayLike,
    second_points: ArrayLike,
    *,
    max_iterations: int = 100,
    tolerance: float = 1e-10,
    damping: float = 1e-2,
) -> list[Bundle]:
    """Triangulate the matches from `pose`, and then move the points and `pose` to minimise the reprojection error.

    Return the initial state and that after each iteration. It stops when one lowers the squared error by less than the
    fraction `tolerance`. Every match counts, so remove the wrong ones first. A larger initial `damping` shortens the
    first steps.
    """
    calibration = validate_intrinsics(intrinsics)
    first, second = (
        calibrate_points(points, calibration) for points in validate_pairs(first_points, second_points, MIN_MATCH_COUNT)
    )
    if not (isinstance(max_iterations, Integral) and max_iterations >= 0):
        raise ValueError(f"max_iterations must be an integer of at least 0; got {max_iterations!r}")
    if not MIN_DAMPING <= damping < MAX_DAMPING:
        raise ValueError(f"damping must be at least {MIN_DAMPING:g} and below {MAX_DAMPING:g}; got {damping!r}")
    camera = validate_pose(pose).matrix
    x, y, z, w = intersect_rays(np.eye(3, 4), camera, first, second).T
    points, observed = np.array([x, y, w]) / np.where(z == 0, 1e-300, z), np.array([*first.T, *second.T])
    focal_x, aspect = float(calibration[0, 0]), float(calibration[1, 1] / calibration[0, 0])

    history: list[Bundle] = []
    while not history or (len(history) <= max_iterations and damping < MAX_DAMPING):
        count = int(min(max_iterations + 1 - max(len(history), 1), BATCH_SIZE))
        cameras, states, costs, damping = run_iterations(
            camera, points, observed, aspect, float(damping), float(tolerance), count
        )
        errors = (focal_x * np.sqrt(costs / (2 * len(first)))).tolist()
        for index in range(1 if history else 0, len(errors)):
            camera, points = cameras[index], states[index]
            history.append(Bundle(Pose(camera[:, :3], camera[:, 3]), points, errors[index]))
    return history


def validate_pose(pose: Pose) -> Pose:
    """Return `pose` with a translation of length 1, or raise ValueError."""
    rotation = validate_matrix(pose[0], (3, 3), "pose.rotation")
    translation = validate_matrix(pose[1], (3,), "pose.translation")
    (a, b, c), (d, e, f), (g, h, i) = rotation.tolist()
    determinant = a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g)
    if determinant < 0 or np.abs(rotation @ rotation.T - np.eye(3)).max() > 1e-5:
        raise ValueError(f"pose.rotation must be orthonormal with determinant 1; got {rotation.tolist()}")
    if not translation.any():
        raise ValueError("no baseline: pose.translation is zero")
    return Pose(rotation, translation / math.hypot(*translation))


@njit(boundscheck=False, error_model="numpy")
def run_iterations(
    camera: F64Matrix,
    points: F64Matrix,
    observed: F64Matrix,
    aspect: float,
    damping: float,
    tolerance: float,
    max_count: int,
) -> tuple[F64Cube, F64Cube, F64Vector, float]:
    """Return the cameras [R | t], points and costs of the start and up to `max_count` iterations, and the damping.

    `aspect` is fy / fx. The damping is at least MAX_DAMPING if there is no more to gain.
    """
    cameras, states = np.empty((max_count + 1, 3, 4)), np.empty((max_count + 1, 3, points.shape[1]))
    costs, count = np.empty(max_count + 1), 0
    for row in range(3):
        for column in range(4):
            cameras[0, row, column] = camera[row, column]
        for index in range(points.shape[1]):
            states[0, row, index] = points[row, index]
    costs[0] = compute_cost(camera, points, observed, aspect)
    while count < max_count and damping < MAX_DAMPING:
        step = solve_augmented(reduce_system(cameras[count], states[count], observed, aspect, damping))
        baseline = move_camera(cameras[count], step, cameras[count + 1])
        move_points(cameras[count], states[count], observed, aspect, damping, step, baseline, states[count + 1])
        costs[count + 1] = compute_cost(cameras[count + 1], states[count + 1], observed, aspect)
        if costs[count + 1] < costs[count]:
            has_converged = costs[count] - costs[count + 1] < tolerance * costs[count]
            damping = MAX_DAMPING if has_converged else max(damping / DAMPING_DECREASE, MIN_DAMPING)
            count += 1
        else:
            damping *= DAMPING_INCREASE
    return cameras[: count + 1], states[: count + 1], costs[: count + 1], damping


@njit(boundscheck=False, forceinline=True)
def unpack_camera(camera: Any) -> Any:
    """Return the rows of `camera` as tuples, which a loop can keep in registers."""
    return (
        (camera[0, 0], camera[0, 1], camera[0, 2], camera[0, 3]),
        (camera[1, 0], camera[1, 1], camera[1, 2], camera[1, 3]),
        (camera[2, 0], camera[2, 1], camera[2, 2], camera[2, 3]),
    )


@njit(error_model="numpy", fastmath=REORDER, forceinline=True)
def project_point(rows: Any, u: float, v: float, w: float) -> tuple[float, float, float]:
    """Return the point's image in the second camera, and 1 / q_z."""
    p, q, r = rows
    scale = 1 / (r[0] * u + r[1] * v + r[2] + r[3] * w)
    return (p[0] * u + p[1] * v + p[2] + p[3] * w) * scale, (q[0] * u + q[1] * v + q[2] + q[3] * w) * scale, scale


@njit(boundscheck=False, error_model="numpy", fastmath=REORDER, forceinline=True)
def linearize_match(rows: Any, points: Any, observed: Any, index: int, aspect: float, damping: float) -> Any:
    """Return the terms of one match in the damped least-squares problem.

    The first image and the damping alone would move the point by `shift`, with the diagonal covariance C. In the second
    image the residual is then e, with Jacobians A for the camera and B for the point. Eliminating the point leaves the
    cost |e + A step|² under the 2 x 2 weight M = (diag(1, 1 / aspect²) + B C Bᵀ)⁻¹, by the Woodbury identity.
    """
    p, q, r = rows
    u, v, w = points[0, index], points[1, index], points[2, index]
    x, y, scale = project_point(rows, u, v, w)
    c = 1 / (1 + damping), 1 / (aspect * aspect + damping), 1 / damping
    shift = (observed[0, index] - u) * c[0], (observed[1, index] - v) * (aspect * aspect * c[1])
    bx = (p[0] - x * r[0]) * scale, (p[1] - x * r[1]) * scale, (p[3] - x * r[3]) * scale
    by = (q[0] - y * r[0]) * scale, (q[1] - y * r[1]) * scale, (q[3] - y * r[3]) * scale
    ex = x - observed[2, index] + bx[0] * shift[0] + bx[1] * shift[1]
    ey = y - observed[3, index] + by[0] * shift[0] + by[1] * shift[1]
    gain_x, gain_y = (c[0] * bx[0], c[1] * bx[1], c[2] * bx[2]), (c[0] * by[0], c[1] * by[1], c[2] * by[2])
    xx = 1 + gain_x[0] * bx[0] + gain_x[1] * bx[1] + gain_x[2] * bx[2]
    xy = gain_x[0] * by[0] + gain_x[1] * by[1] + gain_x[2] * by[2]
    yy = 1 / (aspect * aspect) + gain_y[0] * by[0] + gain_y[1] * by[1] + gain_y[2] * by[2]
    inverse = 1 / (xx * yy - xy * xy)
    # The step is a small rotation of the second camera about its centre, and then a translation.
    ax = -x * y, 1 + x * x, -y, w * scale, 0.0, -x * w * scale
    ay = -1 - y * y, x * y, x, 0.0, w * scale, -y * w * scale
    return ax, ay, ex, ey, (yy * inverse, -xy * inverse, xx * inverse), shift, gain_x, gain_y


@njit(fastmath=REORDER | {"nnan", "ninf"}, forceinline=True)
def add_row(total: Any, row: int, terms: Any) -> Any:
    """Add one match to a row of [AᵀMA | -AᵀMe]. Once inlined, the unused lower triangle and the zeros cost nothing."""
    ax, ay, ex, ey, weight, _, _, _ = terms
    x, y = weight[0] * ax[row] + weight[1] * ay[row], weight[1] * ax[row] + weight[2] * ay[row]
    return (
        total[0] + (x * ax[0] + y * ay[0]),
        total[1] + (x * ax[1] + y * ay[1]),
        total[2] + (x * ax[2] + y * ay[2]),
        total[3] + x * ax[3],
        total[4] + y * ay[4],
        total[5] + (x * ax[5] + y * ay[5]),
        total[6] - (x * ex + y * ey),
    )


@njit(boundscheck=False, error_model="numpy", fastmath=REORDER)
def reduce_system(
    camera: F64Matrix, points: F64Matrix, observed: F64Matrix, aspect: float, damping: float
) -> F64Matrix:
    """Return the upper triangle of the 6 x 6 Schur complement for the camera, with the right-hand side as column 6."""
    rows = unpack_camera(camera)
    a = b = c = d = e = f = (0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0)
    for index in range(points.shape[1]):
        terms = linearize_match(rows, points, observed, index, aspect, damping)
        a, b, c = add_row(a, 0, terms), add_row(b, 1, terms), add_row(c, 2, terms)
        d, e, f = add_row(d, 3, terms), add_row(e, 4, terms), add_row(f, 5, terms)
    upper_triangle = a + b[1:] + c[2:] + d[3:] + e[4:] + f[5:]
    system, position = np.zeros((6, 7)), 0
    for row in range(6):
        for column in range(row, 7):
            system[row, column] = upper_triangle[position]
            position += 1
        system[row, row] += damping
    return system


@njit(boundscheck=False, error_model="numpy")
def solve_augmented(system: F64Matrix) -> F64Vector:
    """Solve a positive definite system from `reduce_system`, by Gaussian elimination in place."""
    size = len(system)
    for pivot in range(size):
        for row in range(pivot + 1, size):
            factor = system[pivot, row] / system[pivot, pivot]
            for column in range(row, size + 1):
                system[row, column] -= factor * system[pivot, column]
    solution = np.zeros(size)
    for row in range(size - 1, -1, -1):
        remainder = system[row, size]
        for column in range(row + 1, size):
            remainder -= system[row, column] * solution[column]
        solution[row] = remainder / system[row, row]
    return solution


@njit(boundscheck=False, error_model="numpy")
def move_camera(camera: F64Matrix, step: F64Vector, moved: F64Matrix) -> float:
    """Fill `moved` with `camera`, rotated by the Cayley transform of `step[:3]` and translated by `step[3:]`.

    Images do not determine the scale, so the translation is divided by its length, which is returned.
    """
    a, b, c = step[0] / 2, step[1] / 2, step[2] / 2
    scale = 2 / (1 + a * a + b * b + c * c)
    for column in range(4):
        x, y, z = camera[0, column], camera[1, column], camera[2, column]
        p, q, r = b * z - c * y, c * x - a * z, a * y - b * x
        moved[0, column] = x + scale * (p + b * r - c * q)
        moved[1, column] = y + scale * (q + c * p - a * r)
        moved[2, column] = z + scale * (r + a * q - b * p)
    x, y, z = moved[0, 3] + step[3], moved[1, 3] + step[4], moved[2, 3] + step[5]
    baseline = math.sqrt(x * x + y * y + z * z)
    moved[0, 3], moved[1, 3], moved[2, 3] = x / baseline, y / baseline, z / baseline
    return baseline


@njit(boundscheck=False, error_model="numpy", fastmath=REORDER)
def move_points(
    camera: F64Matrix,
    points: F64Matrix,
    observed: F64Matrix,
    aspect: float,
    damping: float,
    step: F64Vector,
    baseline: float,
    moved: F64Matrix,
) -> None:
    """Fill `moved` with the points after the camera's `step`, by back-substitution, in units of `baseline`."""
    rows = unpack_camera(camera)
    s = step[0], step[1], step[2], step[3], step[4], step[5]
    for index in range(points.shape[1]):
        ax, ay, ex, ey, weight, shift, gain_x, gain_y = linearize_match(rows, points, observed, index, aspect, damping)
        ex += ax[0] * s[0] + ax[1] * s[1] + ax[2] * s[2] + ax[3] * s[3] + ax[5] * s[5]
        ey += ay[0] * s[0] + ay[1] * s[1] + ay[2] * s[2] + ay[4] * s[4] + ay[5] * s[5]
        x, y = weight[0] * ex + weight[1] * ey, weight[1] * ex + weight[2] * ey
        u, v, w = points[0, index], points[1, index], points[2, index]
        moved[0, index] = u + shift[0] - gain_x[0] * x - gain_y[0] * y
        moved[1, index] = v + shift[1] - gain_x[1] * x - gain_y[1] * y
        moved[2, index] = (w - gain_x[2] * x - gain_y[2] * y) * baseline


@njit(boundscheck=False, error_model="numpy", fastmath=REORDER)
def compute_cost(camera: F64Matrix, points: F64Matrix, observed: F64Matrix, aspect: float) -> float:
    """Return the sum of squared reprojection errors in both images, in units of fx²."""
    rows, x_cost, y_cost = unpack_camera(camera), 0.0, 0.0
    for index in range(points.shape[1]):
        u, v = points[0, index], points[1, index]
        x, y, _ = project_point(rows, u, v, points[2, index])
        x_cost += (u - observed[0, index]) ** 2 + (x - observed[2, index]) ** 2
        y_cost += (v - observed[1, index]) ** 2 + (y - observed[3, index]) ** 2
    return x_cost + aspect * aspect * y_cost
