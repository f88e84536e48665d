"""Finds the translation of one window between two images, by Lucas-Kanade iteration and by exhaustive search.

Both minimise the variance of the difference, so a change of brightness has no effect. An image is passed as
(flat pixels, width, height), and a window as (left, top, column count, row count).
"""

import math

import numpy as np

from ..arrays import F32Matrix, F32Vector
from ..kernels import inline
from ..lanes import Lanes, four, load, store

Image = tuple[F32Vector, int, int]
Window = tuple[int, int, int, int]
Weights = tuple[float, float, float, float]

#: Samples keep this far from the first and last pixel of an axis, so that no reflected pixel contributes.
START_MARGIN, END_MARGIN = 2, 3
#: The fewest pixels of a window that must be inside both images.
MIN_OVERLAP = 48
#: The area, in pixels, over which smoothing and interpolation correlate white noise: 4 pi sigma^2.
CORRELATION_AREA = 10.5
#: Below this ratio of the structure tensor's eigenvalues, a window has texture in one direction only.
MIN_EIGENVALUE_RATIO = 1e-3
MAX_STEP_PX = 3.0
SPLINE_VALUE, SPLINE_DERIVATIVE = (1 / 6, 4 / 6, 1 / 6, 0.0), (-0.5, 0.0, 0.5, 0.0)


@inline
def flatten_image(image: F32Matrix) -> Image:
    return image.reshape(image.size), image.shape[1], image.shape[0]


@inline
def select_window(image: Image, x: float, y: float, size: int) -> Window:
    """Return the window of side `size` that is nearest to (x, y) and inside the margins of `image`."""
    _, width, height = image
    column_count = min(size, width - START_MARGIN - END_MARGIN)
    row_count = min(size, height - START_MARGIN - END_MARGIN)
    left = min(max(int(x) + 1 - size // 2, START_MARGIN), width - END_MARGIN - column_count)
    top = min(max(int(y) + 1 - size // 2, START_MARGIN), height - END_MARGIN - row_count)
    return left, top, column_count, row_count


@inline
def compute_spline_weights(t: float) -> Weights:
    """Return the cubic B-spline's weights for the pixels at -1, 0, 1 and 2, for a sample at `t` in [0, 1).

    Unlike bilinear weights, they blur by the same amount at every `t`, so fine texture does not bias the shift.
    """
    s = 1 - t
    return s * s * s / 6, 2 / 3 - t * t * (1 - t / 2), 2 / 3 - s * s * (1 - s / 2), t * t * t / 6


@inline
def filter_window(image: Image, window: Window, x_weights: Weights, y_weights: Weights, output: F32Vector) -> None:
    """Apply a separable 4 x 4 filter to `window`, and write its rows one after another to `output`."""
    pixels, width, _ = image
    left, top, column_count, row_count = window
    x0, x1, x2, x3 = four(x_weights[0]), four(x_weights[1]), four(x_weights[2]), four(x_weights[3])
    y0, y1, y2, y3 = four(y_weights[0]), four(y_weights[1]), four(y_weights[2]), four(y_weights[3])
    for strip in range(0, column_count, 4):
        column = min(strip, column_count - 4)
        row0 = row1 = row2 = four(0.0)
        for row in range(-3, row_count):
            k = (top + row + 2) * width + left + column - 1
            row3 = x0 * load(pixels, k) + x1 * load(pixels, k + 1)
            row3 += x2 * load(pixels, k + 2) + x3 * load(pixels, k + 3)
            if row >= 0:
                store(output, row * column_count + column, y0 * row0 + y1 * row1 + (y2 * row2 + y3 * row3))
            row0, row1, row2 = row1, row2, row3


@inline
def extract_template(image: Image, window: Window, planes: F32Matrix) -> None:
    """Write the values in `window` to `planes[0]`, and their derivatives along x and y to the next two."""
    filter_window(image, window, SPLINE_VALUE, SPLINE_VALUE, planes[0])
    filter_window(image, window, SPLINE_DERIVATIVE, SPLINE_VALUE, planes[1])
    filter_window(image, window, SPLINE_VALUE, SPLINE_DERIVATIVE, planes[2])


@inline
def sum_lanes(values: Lanes) -> float:
    return np.float64(values[0] + values[1]) + np.float64(values[2] + values[3])


@inline
def refine_shift(
    image: Image, window: Window, planes: F32Matrix, dx: float, dy: float, max_iterations: int, tolerance_px: float
) -> tuple[float, float, float, float, float, float]:
    """Iterate Lucas and Kanade (1981) from the shift (dx, dy), for the template that `extract_template` wrote.

    Return dx, dy, their variance per unit of residual variance, the residual's variance, the template's variance, and
    its mean squared gradient. The third and fourth are infinite if the window leaves `image` or determines no shift.
    """
    _, width, height = image
    left, top, column_count, row_count = window
    template, gradient_x, gradient_y, warped = planes[0], planes[1], planes[2], planes[3]
    sensitivity = residual = math.inf
    variance = energy = step_px = 0.0
    for _ in range(max_iterations):
        # Only the part of the window that is inside both images takes part.
        x, y = left + math.floor(dx), top + math.floor(dy)
        first_column, first_row = max(START_MARGIN - x, 0), max(START_MARGIN - y, 0)
        columns = (min(width - END_MARGIN - x, column_count) - first_column) // 4 * 4
        rows = min(height - END_MARGIN - y, row_count) - first_row
        if columns <= 0 or columns * rows < MIN_OVERLAP:
            return dx, dy, math.inf, math.inf, variance, math.nan
        x_weights, y_weights = compute_spline_weights(dx - math.floor(dx)), compute_spline_weights(dy - math.floor(dy))
        filter_window(image, (x + first_column, y + first_row, columns, rows), x_weights, y_weights, warped)

        start = first_row * column_count + first_column
        template_origin, warped_origin = four(template[start]), four(warped[0])
        sum_x = sum_y = sum_t = sum_e = sum_xx = sum_xy = sum_yy = sum_xe = sum_ye = sum_tt = sum_ee = four(0.0)
        for row in range(rows):
            for group in range(columns // 4):
                k = start + row * column_count + 4 * group
                gx, gy, t = load(gradient_x, k), load(gradient_y, k), load(template, k) - template_origin
                e = load(warped, row * columns + 4 * group) - warped_origin - t
                sum_x, sum_y, sum_t, sum_e = sum_x + gx, sum_y + gy, sum_t + t, sum_e + e
                sum_xx, sum_xy, sum_yy = sum_xx + gx * gx, sum_xy + gx * gy, sum_yy + gy * gy
                sum_xe, sum_ye, sum_tt, sum_ee = sum_xe + gx * e, sum_ye + gy * e, sum_tt + t * t, sum_ee + e * e
        count = columns * rows
        mean_x, mean_y, mean_e = sum_lanes(sum_x) / count, sum_lanes(sum_y) / count, sum_lanes(sum_e) / count
        xx, yy = sum_lanes(sum_xx) / count - mean_x * mean_x, sum_lanes(sum_yy) / count - mean_y * mean_y
        xy = sum_lanes(sum_xy) / count - mean_x * mean_y
        xe, ye = sum_lanes(sum_xe) / count - mean_x * mean_e, sum_lanes(sum_ye) / count - mean_y * mean_e
        variance, energy = sum_lanes(sum_tt) / count - (sum_lanes(sum_t) / count) ** 2, xx + yy

        min_eigenvalue = energy / 2 - math.sqrt((xx - yy) ** 2 / 4 + xy * xy)
        # The second bound rejects a linear ramp, whose centred gradients are only rounding error.
        if not min_eigenvalue > max(MIN_EIGENVALUE_RATIO * energy, 1e-5 * (mean_x * mean_x + mean_y * mean_y)):
            return dx, dy, math.inf, math.inf, variance, energy
        determinant = xx * yy - xy * xy
        step_x, step_y = (xy * ye - yy * xe) / determinant, (xy * xe - xx * ye) / determinant
        step_px = math.sqrt(step_x * step_x + step_y * step_y)
        if not step_px < math.inf:
            return dx, dy, math.inf, math.inf, variance, energy
        scale = min(1.0, MAX_STEP_PX / max(step_px, 1e-9))
        dx, dy = dx + scale * step_x, dy + scale * step_y
        residual = max(sum_lanes(sum_ee) / count - mean_e * mean_e + step_x * xe + step_y * ye, 0.0)
        sensitivity = 1 / (min_eigenvalue * (count / CORRELATION_AREA - 3))
        if step_px < tolerance_px:
            break
    else:
        # An iteration that has not converged is as uncertain as its last step.
        sensitivity += step_px * step_px / max(residual, 1e-30)
    return dx, dy, sensitivity, residual, variance, energy


@inline
def compute_variance(total: Lanes, total_squared: Lanes, count: int) -> Lanes:
    """Return the sample variance of `count` values, or infinity if they are too few to compare."""
    return (total_squared - total * total * (1 / count)) * (1 / (count - 1)) if count >= 6 else four(math.inf)


@inline
def compute_shift_costs(first: Image, second: Image, window: Window, radius: int, costs: F32Vector) -> float:
    """Write the variance of the difference, over a sparse grid in `window`, for each integer shift up to `radius`.

    `costs` gets rows of `2 * radius + 4`, starting at the shift (-radius, -radius). Return how much a fraction of a
    pixel can add to a cost.
    """
    template, width, height = first
    pixels = second[0]
    left, top, column_count, row_count = window
    stride = 3 if min(column_count, row_count) > 20 else 2
    right, bottom = left + column_count, top + row_count
    for dy in range(-radius, radius + 1):
        first_y, stop_y = top + (max(1 - dy - top, 0) + stride - 1) // stride * stride, min(bottom, height - 1 - dy)
        row_total = max((stop_y - first_y + stride - 1) // stride, 0)
        dx = -radius
        while dx <= radius:
            first_x, stop_x = left + (max(1 - dx - left, 0) + stride - 1) // stride * stride, min(right, width - 4 - dx)
            column_total = max((stop_x - first_x + stride - 1) // stride, 0)
            # Away from the border, three groups of four shifts share each sample of the template.
            is_wide = dx + 8 <= radius and first_x == left and right <= width - 12 - dx
            sum_a = sum_b = sum_c = sum_aa = sum_bb = sum_cc = four(0.0)
            for row in range(row_total):
                start = (first_y + row * stride) * width + first_x
                for column in range(column_total):
                    value = four(template[np.uint32(start + column * stride)])
                    k = start + column * stride + dy * width + dx
                    a = load(pixels, k) - value
                    sum_a, sum_aa = sum_a + a, sum_aa + a * a
                    if is_wide:
                        b, c = load(pixels, k + 4) - value, load(pixels, k + 8) - value
                        sum_b, sum_bb, sum_c, sum_cc = sum_b + b, sum_bb + b * b, sum_c + c, sum_cc + c * c
            count, index = row_total * column_total, (dy + radius) * (2 * radius + 4) + dx + radius
            store(costs, index, compute_variance(sum_a, sum_aa, count))
            if is_wide:
                store(costs, index + 4, compute_variance(sum_b, sum_bb, count))
                store(costs, index + 8, compute_variance(sum_c, sum_cc, count))
            dx += 12 if is_wide else 4
    roughness, count = 0.0, 0
    for y in range(top, bottom, stride):
        for i in range(y * width + left, y * width + right, stride):
            along_x = max(abs(template[i + 1] - template[i]), abs(template[i - 1] - template[i]))
            along_y = max(abs(template[i + width] - template[i]), abs(template[i - width] - template[i]))
            roughness, count = roughness + (along_x + along_y) ** 2, count + 1
    return roughness / (4 * count)


@inline
def find_cost_minima(costs: F32Vector, radius: int, slack: float, minima: F32Matrix) -> int:
    """Write (dx, dy, cost) of the lowest local minima that may be a match to `minima`, best first. Return the count."""
    side, stride = 2 * radius + 1, 2 * radius + 4
    lowest = four(math.inf)
    for y in range(side):
        for x in range(0, side, 4):
            lowest = min(lowest, load(costs, y * stride + max(min(x, side - 4), 0)))
    bound, count = np.float32(slack + 3 * max(min(lowest[0], lowest[1], lowest[2], lowest[3]), 0.0)), 0
    for y in range(side):
        for x in range(side):
            cost = costs[np.uint32(y * stride + x)]
            if not cost < bound:
                continue
            is_minimum = True
            for other_y in range(max(y - 1, 0), min(y + 2, side)):
                for other_x in range(max(x - 1, 0), min(x + 2, side)):
                    is_minimum &= cost <= costs[other_y * stride + other_x]
            if is_minimum:
                # Insertion sort. The last row is scratch for the candidate that does not fit.
                index, count = count, min(count + 1, len(minima) - 1)
                while index > 0 and minima[index - 1, 2] > cost:
                    for column in range(3):
                        minima[index, column] = minima[index - 1, column]
                    index -= 1
                minima[index, 0], minima[index, 1], minima[index, 2] = x - radius, y - radius, cost
    return count
