"""Generates handwritten digits from splines, and rasterises them and the reader's strokes in the same way."""

import functools
import math
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numba import njit

from sims.arrays import F32Matrix, F32Vector, F64Matrix, F64Vector, I32Matrix, I32Vector
from sims.chance import uniform

DATA_FILES = ["styles.txt"]
SIDE_PX, CLASS_COUNT = 16, 10
PIXEL_COUNT = SIDE_PX**2
#: The longer side of a digit's bounding box, and the distance from a stroke at which the ink ends.
BOX_PX, INK_RADIUS_PX = 12.5, 1.45
#: The random numbers of a digit: those of its global distortion, and then two for each control point.
GLOBAL_DRAW_COUNT, MAX_CONTROL_COUNT = 10, 16
DRAW_COUNT = GLOBAL_DRAW_COUNT + 2 * MAX_CONTROL_COUNT
#: A polyline is rows of (x, y), with a row of NaN after each stroke.
Polyline = F64Matrix


class Dataset(NamedTuple):
    images: F32Matrix
    labels: I32Vector


class Styles(NamedTuple):
    #: Rows of (x, y, whether it is the last point of its spline).
    controls: I32Matrix
    #: The rows of style i start at offsets[i], and the styles of digit d at first_indices[d].
    offsets: I32Vector
    first_indices: I32Vector


@functools.cache
def load_styles() -> Styles:
    controls, offsets, digits = [], [0], []
    for line in Path(__file__).with_name("styles.txt").read_text("utf-8").splitlines():
        if not line.startswith("#"):
            for spline in map(str.split, line[2:].split("|")):
                controls += [
                    (int(x), int(y), index == len(spline)) for index, (x, y) in enumerate(map(tuple, spline), 1)
                ]
            offsets.append(len(controls))
            digits.append(int(line[0]))
    first_indices = [*map(digits.index, range(CLASS_COUNT)), len(digits)]
    return Styles(*(np.array(values, np.int32) for values in (controls, offsets, first_indices)))


@njit(boundscheck=False, error_model="numpy")
def trace_style(controls: I32Matrix, draws: F64Vector, subdivisions: int) -> Polyline:
    """Distort `controls` by `draws`, which are from -1 to 1, and sample the Catmull-Rom splines through them."""
    count = len(controls)
    knots, polyline, length = np.empty((count, 2)), np.empty((count * (subdivisions + 2), 2)), 0
    stretch, shear, angle = math.exp(0.45 * draws[0]), 0.3 * draws[1], 0.22 * draws[2]
    for k in range(count):
        u, v = controls[k, 0] - 4.5, controls[k, 1] - 4.5
        x = u + 0.8 * draws[3] * math.sin(0.6 * v + 3 * draws[4]) + 0.06 * draws[5] * u * v
        y = v + 0.9 * draws[6] * math.cos(0.4 * v) + 0.6 * draws[7] * math.sin(0.6 * u + 3 * draws[8])
        x, y = x + 0.45 * draws[GLOBAL_DRAW_COUNT + 2 * k], y + 0.45 * draws[GLOBAL_DRAW_COUNT + 2 * k + 1]
        knots[k, 0], knots[k, 1] = stretch * x - (shear + angle) * y, y + angle * stretch * x
    for k in range(count):
        if controls[k, 2]:
            for axis in range(2):
                polyline[length, axis], polyline[length + 1, axis] = knots[k, axis], math.nan
            length += 2
            continue
        before, after = k if k == 0 or controls[k - 1, 2] else k - 1, k + 1 if controls[k + 1, 2] else k + 2
        for index in range(subdivisions):
            t = index / subdivisions
            for axis in range(2):
                a, b, c, d = knots[before, axis], knots[k, axis], knots[k + 1, axis], knots[after, axis]
                polyline[length, axis] = b + t / 2 * (
                    c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a))
                )
            length += 1
    return polyline[:length]


@njit(boundscheck=False, error_model="numpy")
def rasterise_polyline(polyline: Polyline, image: F32Vector) -> None:
    """Center and scale `polyline`, and draw it on the blank `image`. Its position and size then have no effect."""
    left, right, top, bottom = math.inf, -math.inf, math.inf, -math.inf
    for k in range(len(polyline)):
        if not math.isnan(polyline[k, 0]):
            left, right = min(left, polyline[k, 0]), max(right, polyline[k, 0])
            top, bottom = min(top, polyline[k, 1]), max(bottom, polyline[k, 1])
    scale, center = BOX_PX / max(right - left, bottom - top, 1e-6), (SIDE_PX - 1) / 2
    x0 = y0 = math.nan
    for k in range(len(polyline)):
        x1 = center + scale * (polyline[k, 0] - (left + right) / 2)
        y1 = center + scale * (polyline[k, 1] - (top + bottom) / 2)
        if not math.isnan(x1):
            dx, dy = (0.0, 0.0) if math.isnan(x0) else (x0 - x1, y0 - y1)
            inverse_length_sq = 1 / max(dx * dx + dy * dy, 1e-12)
            # BOX_PX + 2 * INK_RADIUS_PX is less than SIDE_PX + 1, so these ranges are within the image.
            for y in range(int(y1 + min(dy, 0.0) - INK_RADIUS_PX + 1), int(y1 + max(dy, 0.0) + INK_RADIUS_PX) + 1):
                for x in range(int(x1 + min(dx, 0.0) - INK_RADIUS_PX + 1), int(x1 + max(dx, 0.0) + INK_RADIUS_PX) + 1):
                    t = min(max(((x - x1) * dx + (y - y1) * dy) * inverse_length_sq, 0.0), 1.0)
                    ink = INK_RADIUS_PX - math.sqrt((x - x1 - t * dx) ** 2 + (y - y1 - t * dy) ** 2)
                    image[y * SIDE_PX + x] = max(image[y * SIDE_PX + x], min(ink, 1.0))
        x0, y0 = x1, y1


@njit(boundscheck=False)
def draw_digits(
    controls: I32Matrix, offsets: I32Vector, styles: I32Vector, draws: F64Matrix, images: F32Matrix
) -> None:
    for index in range(len(images)):
        style_controls = controls[offsets[styles[index]] : offsets[styles[index] + 1]]
        rasterise_polyline(trace_style(style_controls, draws[index], 3), images[index])


def generate_digits(seed: int, count: int) -> Dataset:
    """Return `count` digits, whose labels cycle from 0 to 9, each in a random style with a random distortion."""
    controls, offsets, first_indices = load_styles()
    draws, labels = uniform(seed, count, DRAW_COUNT), np.arange(count, dtype=np.int32) % CLASS_COUNT
    styles = first_indices[labels] + draws[:, GLOBAL_DRAW_COUNT - 1] * np.diff(first_indices)[labels]
    images = np.zeros((count, PIXEL_COUNT), np.float32)
    draw_digits(controls, offsets, styles.astype(np.int32), 2 * draws - 1, images)
    return Dataset(images, labels)


def trace_sample(digit: int) -> Polyline:
    """Return the first style of `digit`, undistorted, with coordinates from -4.5 to 4.5."""
    controls, offsets, first_indices = load_styles()
    style = first_indices[digit]
    return trace_style(controls[offsets[style] : offsets[style + 1]], np.zeros(DRAW_COUNT), 8)


def rasterise_digit(polyline: Polyline) -> F32Matrix:
    """Return a batch of one image."""
    images = np.zeros((1, PIXEL_COUNT), np.float32)
    rasterise_polyline(polyline, images[0])
    return images
