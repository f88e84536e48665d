"""Turns each stage's numbers into an image. With a `stride`, only every so many pixels are used."""

import numpy as np
from numba import njit

from sims.arrays import F32Matrix, I32Matrix, U8Cube, U8Matrix

from .detection import Features

#: The gradient that is drawn at half brightness, in intensity per pixel.
HALF_BRIGHT_GRADIENT = 0.03


@njit(boundscheck=False, error_model="numpy")
def shade_gray(values: F32Matrix, stride: int, scale: float, maximum: float) -> U8Matrix:
    levels = np.empty((len(values[::stride]), len(values[0, ::stride])), np.uint8)
    for y in range(len(levels)):
        row, result = values[y * stride], levels[y]
        for x in range(len(result)):
            result[x] = np.int32(min(scale * row[np.uintp(x * stride)] + 0.5, maximum))
    return levels


@njit(boundscheck=False, error_model="numpy")
def shade_pair(first: F32Matrix, second: F32Matrix, stride: int, is_response: bool) -> U8Cube:
    """Show the size of `first` in orange, and of `second` in blue. A response is orange above 0, and blue below."""
    rgb = np.empty((len(first[::stride]), len(first[0, ::stride]), 3), np.uint8)
    for y in range(len(rgb)):
        first_row, second_row, result = first[y * stride], second[y * stride], rgb[y]
        for x in range(len(result)):
            warm, cool = first_row[np.uintp(x * stride)], second_row[np.uintp(x * stride)]
            if is_response:
                # The response is of the fourth degree in the gradient.
                root = np.sqrt(np.sqrt(abs(warm)))
                warm, cool = (np.float32(8) * root, np.float32(0)) if warm > 0 else (np.float32(0), root)
            scale = 1 / (HALF_BRIGHT_GRADIENT + abs(warm) + abs(cool))
            orange, blue = scale * abs(warm), scale * abs(cool)
            result[x, 0] = np.int32(min(340 * orange + 50 * blue, 255.0))
            result[x, 1] = np.int32(205 * orange + 215 * blue)
            result[x, 2] = np.int32(min(30 * orange + 360 * blue, 255.0))
    return rgb


@njit(boundscheck=False, error_model="numpy")
def shade_votes(votes: I32Matrix) -> U8Matrix:
    """Return the accumulator with a row for each rho. A square root keeps single votes visible beside the peaks."""
    maximum = 30
    for vote_count in votes.reshape(-1):
        maximum = max(maximum, int(vote_count))
    table = np.empty(maximum + 1, np.uint8)
    for count in range(maximum + 1):
        table[count] = int(255 * np.sqrt(min(2 * count / maximum, 1.0)))
    levels = np.empty((votes.shape[1], votes.shape[0]), np.uint8)
    for row in range(votes.shape[0]):
        for column in range(votes.shape[1]):
            levels[column, row] = table[np.uintp(votes[row, column])]
    return levels


@njit(boundscheck=False, error_model="numpy")
def mark_points(levels: U8Matrix, points: I32Matrix, stride: int) -> None:
    """Set the pixel of `levels` that holds each of `points` to white."""
    scale = 1 / stride
    for k in range(len(points)):
        levels[int((points[k, 1] + 0.5) * scale), int((points[k, 0] + 0.5) * scale)] = 255


def shade_view(features: Features, view: str, stride: int) -> np.ndarray:
    match view:
        case "blur":
            return shade_gray(features.blurred, stride, 255.0, 255.0)
        case "gradient":
            return shade_pair(features.gradient_x, features.gradient_y, stride, False)
        case "corners":
            return shade_pair(features.response, features.response, stride, True)
        case "edges":
            levels = shade_gray(features.ridges, stride, 255.0 * 30, 90.0)
            mark_points(levels, features.edge_points, stride)
            return levels
    # A view of the array, so that freezing the layer leaves the picture writable, as the kernels' signatures require.
    return features.rgb[:] if stride == 1 else sample_rgb(features.rgb, stride)


@njit(boundscheck=False, error_model="numpy")
def sample_rgb(rgb: U8Cube, stride: int) -> U8Cube:
    result = np.empty((len(rgb[::stride]), len(rgb[0, ::stride]), 3), np.uint8)
    for y in range(result.shape[0]):
        for x in range(result.shape[1]):
            for channel in range(3):
                result[y, x, channel] = rgb[y * stride, np.uintp(x * stride), channel]
    return result
