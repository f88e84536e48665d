"""Sparse optical flow: pyramidal Lucas-Kanade, with every match checked for precision and uniqueness."""

import math

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import F32Matrix, F32Vector, F64Matrix, U8Matrix
from ..kernels import inline, kernel
from .filters import convolve_symmetric, halve_image
from .images import validate_image
from .points import validate_points
from .window_matching import (
    CORRELATION_AREA,
    Image,
    Window,
    compute_shift_costs,
    extract_template,
    find_cost_minima,
    flatten_image,
    refine_shift,
    select_window,
)

MIN_IMAGE_SIZE = 16
#: The filter [1, 2, 1] / 4, which removes the frequency at which a fractional shift cannot be interpolated.
SMOOTHING_WEIGHTS = np.array([0.5, 0.25], np.float32)
MAX_HALVINGS, COARSE_WINDOW_SIZE = 3, 12
#: A window that gives no precise match is tried again at up to this multiple of its size.
MAX_WINDOW_SCALE = 3
MAX_CANDIDATES = 12
#: The largest ratio of the residual's variance to the template's. It corresponds to a correlation of 0.85.
MAX_RESIDUAL_RATIO = 0.3
#: Standard errors at which a match is accepted: at once, from the largest window, and if a larger window confirms it.
PRECISE_ERROR_PX, MAX_ERROR_PX, MAX_CONFIRMED_ERROR_PX = 0.02, 0.035, 0.1


def track_points(
    previous_image: ArrayLike, next_image: ArrayLike, points: ArrayLike, window_size: int = 24, max_shift: int = 10
) -> F64Matrix:
    """Return the position in `next_image` of each (x, y) of `points` in `previous_image`, or NaN where it is lost.

    A point is lost if its neighbourhood is flat, is a straight edge, has changed, has mostly left the image, or matches
    at two shifts of up to `max_shift` pixels along each axis. Every such shift is searched, and an image pyramid finds
    most larger ones. `window_size` is the side of the neighbourhood, and grows if the match is imprecise.
    """
    for name, value, minimum, maximum in ("window_size", window_size, 8, 128), ("max_shift", max_shift, 0, 128):
        if not isinstance(value, int | np.integer) or not minimum <= value <= maximum:
            raise ValueError(f"{name} must be an integer from {minimum} to {maximum}; got {value!r}")
    first, second, quantum = _normalize_images(previous_image, next_image)
    positions = validate_points(points, "points")
    height, width = first.shape
    is_outside = ((positions < -0.5) | (positions > (width, height))).any(axis=1)
    if is_outside.any():
        index = int(is_outside.argmax())
        x, y = positions[index]
        raise ValueError(f"points[{index}] is outside previous_image of width {width} and height {height}: ({x}, {y})")

    # Most points match precisely at the first attempt, so the pyramid is built only for the others.
    options = int(window_size), int(max_shift), quantum
    shifts = np.full_like(positions, np.nan)
    match_points(first, second, positions, shifts, *options, False)
    if (is_unmatched := np.isnan(shifts[:, 0])).any():
        estimates = _estimate_coarse_shifts(first, second, positions[is_unmatched])
        match_points(first, second, positions[is_unmatched], estimates, *options, True)
        shifts[is_unmatched] = estimates
    return positions + shifts


def _estimate_coarse_shifts(first: F32Matrix, second: F32Matrix, points: F64Matrix) -> F64Matrix:
    pyramid = [(first, second)]
    while len(pyramid) <= MAX_HALVINGS and min(pyramid[-1][0].shape) >= 4 * COARSE_WINDOW_SIZE:
        pyramid.append((halve_image(pyramid[-1][0]), halve_image(pyramid[-1][1])))
    shifts = np.zeros_like(points)
    for level in range(len(pyramid) - 1, 0, -1):
        refine_coarse_shifts(*pyramid[level], points / 2**level, shifts)
        shifts *= 2
    return shifts


def _normalize_images(previous_image: ArrayLike, next_image: ArrayLike) -> tuple[F32Matrix, F32Matrix, float]:
    """Validate and smooth both images, and map their values by one affine function to a range that float32 resolves.

    Also return the step between their grey levels, after that mapping.
    """
    arrays, extents = {}, []
    for name, image in ("previous_image", previous_image), ("next_image", next_image):
        try:
            array = arrays[name] = np.asarray(image)
        except ValueError as error:
            raise ValueError(f"{name} must be a 2-D array; got rows of different lengths") from error
        if array.dtype.kind not in "biuf" or array.ndim != 2 or min(array.shape) < MIN_IMAGE_SIZE:
            validate_image(array, name, MIN_IMAGE_SIZE)
    first, second = arrays.values()
    if first.shape != second.shape:
        raise ValueError(f"previous_image and next_image must have the same shape; got {first.shape}, {second.shape}")
    for name, array in arrays.items():
        # Bytes need no scaling, so a sample that varies saves two passes over them.
        sample = array[::8, ::8]
        values = sample if array.dtype == np.uint8 and sample.min() < sample.max() else array
        minimum, maximum = float(values.min()), float(values.max())
        if not (math.isfinite(minimum) and math.isfinite(maximum)):
            raise ValueError(f"{name} must be finite; got NaN or infinity")
        if minimum == maximum:
            raise ValueError(f"{name} is constant, so it has no texture to track; every pixel is {minimum:g}")
        extents += [minimum, maximum]
    center, radius = min(extents) / 2 + max(extents) / 2, max(extents) / 2 - min(extents) / 2
    is_bytes = first.dtype == second.dtype == np.uint8
    if not is_bytes and not (1e-3 < radius < 1e6 and abs(center) < 4 * radius):
        first, second = ((array.astype(np.float64) - center) / radius for array in (first, second))
        radius = 1.0
    smoothed = np.empty(first.shape, np.float32), np.empty(first.shape, np.float32)
    for array, output in zip((first, second), smoothed, strict=True):
        if is_bytes:
            smooth_bytes(np.require(array, np.uint8, ["C", "W", "E"]), output)
        else:
            convolve_symmetric(np.require(array, np.float32, ["C", "W", "E"]), SMOOTHING_WEIGHTS, output)
    if is_bytes:
        return *smoothed, 1.0
    gaps = np.diff(np.sort([first[::8, ::8], second[::8, ::8]], axis=None).astype(np.float64))
    return *smoothed, float(gaps[gaps > 0].min(initial=radius / 64))


@kernel(boundscheck=False)
def smooth_bytes(image: U8Matrix, output: F32Matrix) -> None:
    """Apply `SMOOTHING_WEIGHTS` along both axes in 16-bit integers, which saves a conversion of the whole image."""
    height, width = image.shape
    sums = np.empty(width + 2, np.uint16)
    for y in range(height):
        above, row, below = image[max(y - 1, 0)], image[y], image[min(y + 1, height - 1)]
        for x in range(width):
            sums[x + 1] = np.int32(above[x]) + row[x] + row[x] + below[x]
        sums[0], sums[width + 1] = sums[1], sums[width]
        result = output[y]
        for x in range(width):
            total = np.int32(sums[x] + sums[x + 1] + sums[x + 1] + sums[x + 2])
            result[x] = np.float32(total) * np.float32(1 / 16)


@kernel(boundscheck=False)
def refine_coarse_shifts(first: F32Matrix, second: F32Matrix, points: F64Matrix, shifts: F64Matrix) -> None:
    """Improve `shifts` at one level of the pyramid (Bouguet 2000). A shift whose window does not match is unchanged."""
    source, target = flatten_image(first), flatten_image(second)
    planes = np.empty((4, COARSE_WINDOW_SIZE**2), np.float32)
    for index in range(len(points)):
        window = select_window(source, points[index, 0], points[index, 1], COARSE_WINDOW_SIZE)
        extract_template(source, window, planes)
        dx, dy, _, residual, variance, _ = refine_shift(
            target, window, planes, shifts[index, 0], shifts[index, 1], 6, 0.25
        )
        if residual < variance:
            shifts[index, 0], shifts[index, 1] = dx, dy


@inline
def match_window(
    source: Image,
    target: Image,
    window: Window,
    initial_shift: tuple[float, float],
    max_shift: int,
    scratch: tuple[F32Matrix, F32Vector, F32Matrix, F64Matrix],
) -> tuple[float, float, float, float]:
    """Return the first four results of `refine_shift` for the unique match of `window`. With none, two are infinite."""
    planes, costs, minima, matches = scratch
    extract_template(source, window, planes)
    slack = compute_shift_costs(source, target, window, max_shift + 1, costs)
    match_count, best = 0, 0
    first_candidate = 0 if math.isnan(initial_shift[0]) else -1
    for candidate in range(first_candidate, find_cost_minima(costs, max_shift + 1, slack, minima)):
        dx, dy = initial_shift
        if candidate >= 0:
            dx, dy = np.float64(minima[candidate, 0]), np.float64(minima[candidate, 1])
        if match_count and max(abs(dx - matches[best, 0]), abs(dy - matches[best, 1])) < 1:
            continue
        result = refine_shift(target, window, planes, dx, dy, 15, 0.02)
        dx, dy, sensitivity, residual, variance, energy = result
        if residual < MAX_RESIDUAL_RATIO * variance:
            match = matches[match_count]
            match[0], match[1], match[2], match[3], match[4] = dx, dy, sensitivity, residual, energy
            best = match_count if residual < matches[best, 3] else best
            match_count += 1
    if match_count == 0:
        return 0.0, 0.0, math.inf, math.inf

    # A match ties with the best if noise, or a misalignment of 0.05 px, could explain the difference in residual.
    tie_residual = 2 * matches[best, 3] + 0.05**2 * matches[best, 4]
    limit = max_shift + 0.5
    for index in range(match_count):
        if matches[index, 3] <= tie_residual and max(abs(matches[index, 0]), abs(matches[index, 1])) <= limit:
            if max(abs(matches[best, 0]), abs(matches[best, 1])) > limit:
                best = index
            elif max(abs(matches[index, 0] - matches[best, 0]), abs(matches[index, 1] - matches[best, 1])) > 0.5:
                return 0.0, 0.0, math.inf, math.inf
    return matches[best, 0], matches[best, 1], matches[best, 2], matches[best, 3]


@kernel(boundscheck=False)
def match_points(
    first: F32Matrix,
    second: F32Matrix,
    points: F64Matrix,
    shifts: F64Matrix,
    window_size: int,
    max_shift: int,
    quantum: float,
    is_final: bool,
) -> None:
    """Replace each of the estimated `shifts` with the verified shift, or with NaN. `quantum` is one grey level.

    An estimate may be NaN. Unless `is_final`, only a precise match of the smallest window is accepted.
    """
    rounding_variance = 2 * quantum**2 / 12 / CORRELATION_AREA
    source, target = flatten_image(first), flatten_image(second)
    planes = np.empty((4, (MAX_WINDOW_SCALE * window_size) ** 2), np.float32)
    costs = np.empty((2 * max_shift + 6) ** 2, np.float32)
    scratch = planes, costs, np.empty((MAX_CANDIDATES + 1, 3), np.float32), np.empty((MAX_CANDIDATES + 1, 5))
    for index in range(len(points)):
        x, y, initial_shift = points[index, 0], points[index, 1], (shifts[index, 0], shifts[index, 1])
        base_window = select_window(source, x, y, window_size)
        best = base = 0.0, 0.0, math.inf, math.inf
        max_error_px, best_scale = MAX_ERROR_PX if is_final else PRECISE_ERROR_PX, 1
        for scale in range(1, MAX_WINDOW_SCALE + 1):
            window = select_window(source, x, y, scale * window_size)
            dx, dy, sensitivity, residual = match_window(source, target, window, initial_shift, max_shift, scratch)
            # Rounding can hide a fractional shift of faint texture, so it limits the precision. The exception is an
            # exact copy of the largest window, within the range that was searched for other matches.
            is_exact = scale == MAX_WINDOW_SCALE and residual < 1e-3 * rounding_variance
            is_exact = is_exact and max(abs(dx), abs(dy)) <= max_shift + 0.5
            error_px = math.sqrt(sensitivity * max(residual, 0.0 if is_exact else rounding_variance))
            match = dx, dy, error_px, residual
            # Rotation or zoom leaves a residual at every size. A larger window that agrees rules out a chance match.
            if scale == 1:
                base = match
            agrees = max(abs(match[0] - base[0]), abs(match[1] - base[1])) < 0.5
            if window != base_window and agrees and max(base[2], match[2]) < MAX_CONFIRMED_ERROR_PX:
                max_error_px = MAX_CONFIRMED_ERROR_PX
            if error_px < 0.7 * best[2] or error_px < max_error_px <= best[2]:
                best, best_scale = match, scale
            if best[2] < PRECISE_ERROR_PX or not is_final:
                break
        dx, dy, error_px, residual = best
        is_tracked = error_px < max_error_px
        if is_tracked and best_scale > 1:
            # The larger window must not outvote a centre that is occluded, moves differently or is flat.
            extract_template(source, base_window, planes)
            center = refine_shift(target, base_window, planes, dx, dy, 1, 1.0)
            is_tracked = center[5] != 0 and not 3 * residual + 0.1**2 * center[5] < center[3] < math.inf
        shifts[index, 0], shifts[index, 1] = (dx, dy) if is_tracked else (math.nan, math.nan)
