"""BRIEF descriptors (Calonder et al. 2010) of FAST corners, and their matching.

As in ORB (Rublee et al. 2011), corners come from an image pyramid, and the tests are rotated to each patch's
orientation. The tests are BRIEF's Gaussian pairs and not ORB's learned ones, so descriptors differ from OpenCV's.
"""

import math
from numbers import Integral, Real
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import ArrayLike

from .. import chance
from ..arrays import F32Matrix, F32Vector, F64Matrix, F64Vector, I32Matrix, I32Vector
from .fast import detect_corners, quantize_image, select_strongest, validate_threshold, validate_unit_image
from .filters import compute_gaussian_weights, convolve_symmetric
from .warps import warp_gray

U64Matrix = np.ndarray[tuple[int, int], np.dtype[np.uint64]]

BIT_COUNT = 256
WORD_COUNT = BIT_COUNT // 64
PATCH_RADIUS = 15
#: The number of orientations for which the tests are tabulated.
ANGLE_COUNT = 64
BLUR_SIGMA = 1.3
#: The ratio of the sizes of successive pyramid levels.
LEVEL_SCALE = 1.3
#: Features within this many pixels are one corner at several levels, so the ratio test does not compare them.
MIN_SEPARATION = 6.0


class Features(NamedTuple):
    """A row for each corner. `scales` is the size of a pixel of its pyramid level, and `angles` is in radians."""

    points: F64Matrix
    scales: F64Vector
    angles: F64Vector
    descriptors: U64Matrix


class Neighbors(NamedTuple):
    """For each query, the index of its nearest candidate, and the Hamming distances of the two nearest."""

    indices: I32Vector
    distances: I32Vector
    second_distances: I32Vector

    @property
    def ratios(self) -> F64Vector:
        """The nearest distance over the second nearest. It is 1 for a tie, or if there is no second."""
        has_second = (self.second_distances > 0) & (self.second_distances <= BIT_COUNT)
        return np.where(has_second, self.distances / np.maximum(self.second_distances, 1), 1.0)


def create_test_pattern() -> np.ndarray:
    """Return the ends of each test as x + iy, of shape (BIT_COUNT, 2): BRIEF's pattern G II, within the patch."""
    points = (chance.normal(0, 4 * BIT_COUNT, 2) * (2 * PATCH_RADIUS + 1) / 5).view(np.complex128)[:, 0]
    return points[np.abs(points) < PATCH_RADIUS][: 2 * BIT_COUNT].reshape(BIT_COUNT, 2)


TEST_PATTERN = create_test_pattern()
#: For each orientation, the pixel offsets (x, y) of the ends of each test.
TEST_OFFSETS = (
    np.outer(np.exp(2j * np.pi * np.arange(ANGLE_COUNT) / ANGLE_COUNT), TEST_PATTERN).view(np.float64).round()
).astype(np.int32)


def detect_features(image: ArrayLike, threshold: int = 20, max_count: int = 1000, level_count: int = 4) -> Features:
    """Describe up to `max_count` of the strongest FAST corners of `image`, over `level_count` pyramid levels.

    `image` holds integers from 0 to 255, or floats from 0 to 1.
    """
    for name, value in ("max_count", max_count), ("level_count", level_count):
        if not (isinstance(value, Integral) and value >= 1):
            raise ValueError(f"{name} must be a positive integer; got {value!r}")
    return extract_features(validate_unit_image(image), validate_threshold(threshold), int(max_count), level_count)


def extract_features(image: F32Matrix, threshold: int, max_count: int, level_count: int) -> Features:
    """`detect_features` without validation."""
    levels, remaining_count = [], max_count
    for level in range(level_count):
        scale = LEVEL_SCALE**level
        if level:
            source, image = image, np.empty([int(size / LEVEL_SCALE) for size in image.shape], np.float32)
            if min(image.shape) <= 2 * PATCH_RADIUS:
                break
            warp_gray(source, np.diag([LEVEL_SCALE, LEVEL_SCALE, 1.0]), image)
        # The remaining count is divided among the remaining levels in proportion to their widths.
        quota = round(remaining_count * (1 - 1 / LEVEL_SCALE) / (1 - LEVEL_SCALE ** (level - level_count)))
        corners = select_strongest(detect_corners(quantize_image(image), threshold, PATCH_RADIUS), quota)
        remaining_count -= len(corners)
        blurred = np.empty_like(image)
        convolve_symmetric(image, compute_gaussian_weights(BLUR_SIGMA), blurred)
        angles, descriptors = describe_corners(blurred, corners, TEST_OFFSETS)
        levels.append((corners[:, :2] * scale, np.full(len(corners), scale), angles, descriptors))
    return Features(*map(np.concatenate, zip(*levels, strict=True)))


def match_features(first: Features, second: Features, max_ratio: float = 0.8) -> tuple[F64Matrix, F64Matrix]:
    """Return the points of `first`, and of their nearest neighbours in `second`, that pass Lowe's (2004) ratio test."""
    if not (isinstance(max_ratio, Real) and 0 < max_ratio <= 1):
        raise ValueError(f"max_ratio must be above 0 and at most 1; got {max_ratio!r}")
    for name, features in ("first", first), ("second", second):
        if not isinstance(features, Features) or features.descriptors.shape != (len(features.points), WORD_COUNT):
            raise ValueError(f"{name} must be Features from detect_features, with one descriptor for each point")
    neighbors = find_neighbors(first, second)
    is_accepted = neighbors.ratios < max_ratio
    return first.points[is_accepted], second.points[neighbors.indices[is_accepted]]


def find_neighbors(queries: Features, candidates: Features) -> Neighbors:
    """Search exhaustively. With no candidate, each index is -1."""
    return Neighbors(*search_descriptors(queries.descriptors, candidates.descriptors, candidates.points))


@njit(boundscheck=False, fastmath=True)
def compute_orientation(pixels: F32Vector, center: int, width: int) -> float:
    """Return the direction of the intensity centroid (Rosin 1999) of the disc at index `center` of a flat image."""
    moment_x = moment_y = np.float32(0)
    # The image is blurred, so every second row suffices.
    for dy in range(1 - PATCH_RADIUS, PATCH_RADIUS, 2):
        half_width = int(math.sqrt(PATCH_RADIUS**2 - dy * dy))
        row, total = pixels[center + dy * width - half_width :], np.float32(0)
        for index in range(2 * half_width + 1):
            total += row[index]
            moment_x += np.float32(np.int32(index - half_width)) * row[index]
        moment_y += np.float32(dy) * total
    return math.atan2(moment_y, moment_x)


@njit(boundscheck=False)
def describe_corners(blurred: F32Matrix, corners: I32Matrix, offsets: I32Matrix) -> tuple[F64Vector, U64Matrix]:
    """Return the orientation and descriptor of each corner, which must be PATCH_RADIUS or more from the border."""
    pixels, width = blurred.reshape(blurred.size), blurred.shape[1]
    angles, descriptors = np.empty(len(corners)), np.empty((len(corners), WORD_COUNT), np.uint64)
    for index in range(len(corners)):
        center = corners[index, 1] * width + corners[index, 0]
        angles[index] = compute_orientation(pixels, center, width)
        tests = offsets[int(angles[index] * ANGLE_COUNT / (2 * math.pi) + ANGLE_COUNT + 0.5) % ANGLE_COUNT]
        for word in range(WORD_COUNT):
            bits = np.uint64(0)
            for bit in range(64):
                k = 4 * (64 * word + bit)
                first = pixels[np.uint32(center + tests[k + 1] * width + tests[k])]
                second = pixels[np.uint32(center + tests[k + 3] * width + tests[k + 2])]
                bits |= np.uint64(first < second) << np.uint64(bit)
            descriptors[index, word] = bits
    return angles, descriptors


@njit
def count_bits(word: np.uint64) -> np.int32:
    """Return the population count of `word` (Warren, Hacker's Delight, 5-1). LLVM makes this one instruction."""
    word -= (word >> np.uint64(1)) & np.uint64(0x5555555555555555)
    word = (word & np.uint64(0x3333333333333333)) + ((word >> np.uint64(2)) & np.uint64(0x3333333333333333))
    word = (word + (word >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return np.int32((word * np.uint64(0x0101010101010101)) >> np.uint64(56))


@njit(boundscheck=False)
def search_descriptors(
    queries: U64Matrix, candidates: U64Matrix, points: F64Matrix
) -> tuple[I32Vector, I32Vector, I32Vector]:
    """Return the fields of `Neighbors`. The second nearest is MIN_SEPARATION or more from the nearest in `points`."""
    count, words = len(queries), candidates.reshape(candidates.size)
    indices, nearest, second_nearest = np.empty(count, np.int32), np.empty(count, np.int32), np.empty(count, np.int32)
    shortlist = np.empty((len(candidates), 2), np.int32)
    for query in range(count):
        a, b, c, d = queries[query, 0], queries[query, 1], queries[query, 2], queries[query, 3]
        # Of two candidates 2 MIN_SEPARATION apart, at most one is near the eventual nearest. The greater of their
        # distances therefore bounds the second nearest, and no candidate beyond that bound matters.
        best_index, best, bound, length = -1, BIT_COUNT + 1, BIT_COUNT + 1, 0
        for index in range(len(candidates)):
            distance = count_bits(a ^ words[4 * index]) + count_bits(b ^ words[4 * index + 1])
            distance += count_bits(c ^ words[4 * index + 2]) + count_bits(d ^ words[4 * index + 3])
            if distance < bound:
                shortlist[length, 0], shortlist[length, 1] = index, distance
                length += 1
                if best_index >= 0 and are_separated(points, index, best_index, 2 * MIN_SEPARATION):
                    bound = min(bound, max(distance, best))
                if distance < best:
                    best_index, best = index, distance
        second = BIT_COUNT + 1
        for row in range(length):
            if shortlist[row, 1] < second and are_separated(points, shortlist[row, 0], best_index, MIN_SEPARATION):
                second = shortlist[row, 1]
        indices[query], nearest[query], second_nearest[query] = best_index, best, second
    return indices, nearest, second_nearest


@njit(boundscheck=False, inline="always")
def are_separated(points: F64Matrix, first: int, second: int, distance: float) -> bool:
    """Return whether two rows of `points` are at least `distance` apart."""
    dx, dy = points[first, 0] - points[second, 0], points[first, 1] - points[second, 1]
    return bool(dx * dx + dy * dy >= distance * distance)
