"""Aligns a rectangular template with an image, by the methods in Baker and Matthews (2004), "Lucas-Kanade 20 Years On".

A warp is a 3 x 3 affine matrix from pixels about the template's centre to pixels of the image. Its six parameters are
the shift (p0, p1), and the columns (p2, p3) and (p4, p5) of the linear part, times the template's radius.
"""

import math
from typing import Literal, NamedTuple

import numpy as np
from numba import njit

from ..arrays import F32Matrix, F64Matrix
from .filters import downsample
from .linalg import decompose_symmetric, invert_matrix, multiply_matrices
from .warps import warp_gray

Method = Literal["translation", "affine", "inverse"]

IDENTITY = np.eye(3)
#: The finest patch comes from the first pyramid level at which its longer side has at most this many samples.
MAX_PATCH_SIZE = 80
MIN_COARSE_PATCH_SIZE, MIN_AFFINE_PATCH_SIZE = 6, 16
MAX_COARSE_ITERATIONS = 6
#: Iteration stops when no corner moves by more than this many samples, at the finest level and at the others.
TOLERANCE, COARSE_TOLERANCE = 0.01, 0.2
#: The warp is not updated along eigenvectors of the Hessian whose eigenvalue is below this fraction of the largest.
MIN_EIGENVALUE_RATIO = 1e-3
#: Patches are scaled to unit variance, unless their standard deviation is below this. Intensities run from 0 to 1.
MIN_CONTRAST = 0.01
#: An affine update clips residuals to this many standard deviations of the patch (Huber 1964). Otherwise a few samples
#: of a changing background would pull the warp along its weakly constrained directions.
MAX_RESIDUAL = np.float32(0.65)


class Alignment(NamedTuple):
    """The initial estimate, and the estimate after each iteration."""

    warps: list[F64Matrix]
    #: The root mean square difference between the normalised template and the image under each warp.
    errors: list[float]
    #: The pyramid level of the iteration that led to each warp, counted from the template's finest.
    levels: list[int]


class Pyramid:
    """The levels of a Gaussian pyramid, each computed on first use."""

    def __init__(self, image: F32Matrix) -> None:
        self._levels = [image]

    def get_level(self, level: int) -> F32Matrix:
        while len(self._levels) <= level:
            height, width = self._levels[-1].shape
            self._levels.append(np.empty(((height + 1) // 2, (width + 1) // 2), np.float32))
            downsample(*self._levels[-2:])
        return self._levels[level]


class Patch:
    """The template at one pyramid level, with the terms that the inverse compositional method computes only once."""

    def __init__(self, pyramid: Pyramid, warp: F64Matrix, width: float, height: float, level: int) -> None:
        self.level, self.spacing, self.radius = level, 2.0**level, max(width, height) / 2
        self.shape = max(round(height / self.spacing), 3), max(round(width / self.spacing), 3)
        self.pixels = self.sample_image(pyramid, warp)
        self.descent_images = compute_descent_images(self.pixels, IDENTITY, self.spacing, self.radius, 6)
        self.hessian = compute_hessian(self.descent_images)
        self.inverse_hessian = compute_pseudoinverse(self.hessian)

    def sample_image(self, pyramid: Pyramid, warp: F64Matrix, margin: int = 0) -> F32Matrix:
        """Return the normalised image under `warp`, on this patch's grid extended by `margin` samples."""
        output = np.empty((self.shape[0] + 2 * margin, self.shape[1] + 2 * margin), np.float32)
        sample_normalized(pyramid.get_level(self.level), warp, self.spacing, margin, output)
        return output


class Template:
    """The `width` x `height` pixels around `center` (x, y) of an image whose intensities run from 0 to 1."""

    def __init__(
        self, pyramid: Pyramid, center: tuple[float, float], width: float, height: float, level_count: int = 3
    ) -> None:
        if not (0 < width < math.inf and 0 < height < math.inf):
            raise ValueError(f"width and height must be positive and finite; got {width} and {height}")
        self.width, self.height = width, height
        self.initial_warp = np.array([[1.0, 0, center[0]], [0, 1, center[1]], [0, 0, 1]])
        finest = max(math.ceil(math.log2(max(width, height) / MAX_PATCH_SIZE)), 0)
        #: Finest first.
        self.patches = [
            Patch(pyramid, self.initial_warp, width, height, level)
            for level in range(finest, finest + max(level_count, 1))
            if level == finest or min(width, height) / 2**level >= MIN_COARSE_PATCH_SIZE
        ]

    def align(self, pyramid: Pyramid, warp: F64Matrix, method: Method, max_iterations: int = 20) -> Alignment:
        """Refine `warp` from coarse to fine. A coarse patch with few samples is only translated."""
        finest = self.patches[0]
        warped = finest.sample_image(pyramid, warp)
        alignment = Alignment([warp], [compute_rms_difference(warped, finest.pixels)], [len(self.patches) - 1])
        for level, patch in reversed(list(enumerate(self.patches))):
            for _ in range(min(max_iterations, MAX_COARSE_ITERATIONS) if level else max_iterations):
                samples = patch.sample_image(pyramid, warp) if level else warped
                if method == "translation" or (level and min(patch.shape) < MIN_AFFINE_PATCH_SIZE):
                    warp, step_px = update_forward_additive(patch, samples, warp, 2)
                elif method == "affine":
                    warp, step_px = update_forward_additive(patch, samples, warp, 6)
                else:
                    warp, step_px = update_inverse_compositional(patch, samples, warp)
                warped = finest.sample_image(pyramid, warp)
                alignment.warps.append(warp)
                alignment.errors.append(compute_rms_difference(warped, finest.pixels))
                alignment.levels.append(level)
                if step_px < patch.spacing * (COARSE_TOLERANCE if level else TOLERANCE):
                    break
        return alignment


def update_forward_additive(
    patch: Patch, warped: F32Matrix, warp: F64Matrix, parameter_count: int
) -> tuple[F64Matrix, float]:
    """One iteration of Lucas and Kanade (1981), which linearises the image, and so needs a new Hessian each time."""
    descent_images = compute_descent_images(warped, warp, patch.spacing, patch.radius, parameter_count)
    inverse_hessian = compute_pseudoinverse(compute_hessian(descent_images))
    increment, step_px = solve_increment(descent_images, inverse_hessian, patch.pixels, warped, patch.radius)
    return warp + increment, step_px


def update_inverse_compositional(patch: Patch, warped: F32Matrix, warp: F64Matrix) -> tuple[F64Matrix, float]:
    """One iteration that linearises the template instead, and composes `warp` with the inverse of the increment."""
    increment, step_px = solve_increment(
        patch.descent_images, patch.inverse_hessian, warped, patch.pixels, patch.radius
    )
    return multiply_matrices(warp, invert_matrix(IDENTITY + increment)), step_px


@njit(boundscheck=False, error_model="numpy", fastmath={"reassoc"})
def sample_normalized(image: F32Matrix, warp: F64Matrix, spacing: float, margin: int, output: F32Matrix) -> None:
    """Sample a pyramid level under `warp`, and give all but the `margin` zero mean and unit variance."""
    height, width = output.shape
    matrix = warp.copy()
    for row in range(2):
        matrix[row, 2] = warp[row, 2] / spacing - warp[row, 0] * (width - 1) / 2 - warp[row, 1] * (height - 1) / 2
    warp_gray(image, matrix, output)
    origin, total, total_squared = output[height // 2, width // 2], np.float32(0), np.float32(0)
    for y in range(margin, height - margin):
        values = output[y, margin:]
        for x in range(width - 2 * margin):
            total += values[x] - origin
            total_squared += (values[x] - origin) * (values[x] - origin)
    count = (height - 2 * margin) * (width - 2 * margin)
    gain = np.float32(1 / math.sqrt(max(float(total_squared / count - (total / count) ** 2), MIN_CONTRAST**2)))
    mean, values = np.float32(origin + total / count), output.reshape(output.size)
    for index in range(len(values)):
        values[index] = (values[index] - mean) * gain


@njit(boundscheck=False, error_model="numpy")
def compute_descent_images(
    patch: F32Matrix, warp: F64Matrix, spacing: float, radius: float, parameter_count: int
) -> F32Matrix:
    """Return the steepest descent images: a row for each parameter, with the derivative of every sample of `patch`."""
    height, width = patch.shape
    images = np.zeros((parameter_count, height * width), np.float32)
    # The chain rule turns differences along the patch into the gradient along the axes of the image.
    inverse, scale = invert_matrix(warp), 0.5 / spacing
    for y in range(1, height - 1):
        v = (y - (height - 1) / 2) * spacing / radius
        for x in range(1, width - 1):
            du, dv = scale * (patch[y, x + 1] - patch[y, x - 1]), scale * (patch[y + 1, x] - patch[y - 1, x])
            gx, gy = du * inverse[0, 0] + dv * inverse[1, 0], du * inverse[0, 1] + dv * inverse[1, 1]
            index, u = y * width + x, (x - (width - 1) / 2) * spacing / radius
            images[0, index], images[1, index] = gx, gy
            if parameter_count == 6:
                images[2, index], images[3, index] = gx * u, gy * u
                images[4, index], images[5, index] = gx * v, gy * v
    return images


@njit(boundscheck=False, error_model="numpy", fastmath={"reassoc"})
def compute_hessian(descent_images: F32Matrix) -> F64Matrix:
    """Return the Gauss-Newton approximation to the Hessian. Its first 2 x 2 block is the structure tensor."""
    hessian = np.empty((len(descent_images), len(descent_images)))
    for i in range(len(hessian)):
        for j in range(i + 1):
            total = np.float32(0)
            for index in range(descent_images.shape[1]):
                total += descent_images[i, index] * descent_images[j, index]
            hessian[i, j] = hessian[j, i] = total
    return hessian


@njit(error_model="numpy")
def compute_pseudoinverse(hessian: F64Matrix) -> F64Matrix:
    """Invert `hessian` in the directions that the texture constrains. On an edge, that gives the normal flow."""
    values, vectors = decompose_symmetric(hessian)
    inverse = np.zeros(hessian.shape)
    for k in range(len(values)):
        if values[k] > max(MIN_EIGENVALUE_RATIO * values[-1], 1e-6):
            for i in range(len(values)):
                for j in range(len(values)):
                    inverse[i, j] += vectors[k, i] * vectors[k, j] / values[k]
    return inverse


@njit(boundscheck=False, error_model="numpy", fastmath={"reassoc"})
def solve_increment(
    descent_images: F32Matrix, inverse_hessian: F64Matrix, target: F32Matrix, current: F32Matrix, radius: float
) -> tuple[F64Matrix, float]:
    """Return the change of warp that takes `current` towards `target`, and a bound on a corner's motion in pixels."""
    target_values, current_values = target.reshape(target.size), current.reshape(current.size)
    parameters, increment, step_px = np.zeros(6), np.zeros((3, 3)), 0.0
    limit = MAX_RESIDUAL if len(descent_images) == 6 else np.float32(np.inf)
    for i in range(len(descent_images)):
        total = np.float32(0)
        for index in range(len(target_values)):
            residual = target_values[index] - current_values[index]
            total += descent_images[i, index] * min(max(residual, -limit), limit)
        for j in range(len(descent_images)):
            parameters[j] += inverse_hessian[j, i] * total
    for axis in range(2):
        shift, along_u, along_v = parameters[axis], parameters[2 + axis], parameters[4 + axis]
        increment[axis, 0], increment[axis, 1], increment[axis, 2] = along_u / radius, along_v / radius, shift
        step_px = max(step_px, abs(shift) + abs(along_u) + abs(along_v))
    return increment, step_px


@njit(boundscheck=False, error_model="numpy", fastmath={"reassoc"})
def compute_rms_difference(first: F32Matrix, second: F32Matrix) -> float:
    first_values, second_values, total = first.reshape(first.size), second.reshape(second.size), np.float32(0)
    for index in range(len(first_values)):
        difference = first_values[index] - second_values[index]
        total += difference * difference
    return math.sqrt(total / len(first_values))
