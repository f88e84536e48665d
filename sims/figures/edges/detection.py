"""From a picture to its edges and corners, and from the edges to lines."""

from typing import NamedTuple

import numpy as np
from numba import njit

from sims.arrays import F32Matrix, F32Vector, I32Matrix, U8Cube, U8Matrix
from sims.media import Picture
from sims.vision.canny import suppress_non_maxima, trace_edges
from sims.vision.filters import compute_gaussian_weights, compute_sobel, convolve_symmetric
from sims.vision.harris import compute_harris
from sims.vision.hough import HoughSpace
from sims.vision.peaks import find_peaks

#: The grey level of white. Images here run from 0 to 1.
WHITE = 255
#: Canny (1986, section VI) puts the two thresholds in a ratio of two or three to one.
LOW_THRESHOLD_FRACTION = 0.4
HARRIS_K = 0.04
#: A weaker response is rounding error in 8-bit pixels.
MIN_CORNER_RESPONSE = 1e-10
#: Corners are this far from each other, and from the border, where reflection folds any slanting edge into one.
CORNER_SPACING_PX = 10
ANGLE_COUNT, RHO_STEP_PX, PEAK_SPACING_CELLS = 360, 2.0, 10.0
#: Voting is the costliest stage for a photograph, so a camera frame has fewer angles.
LIVE_ANGLE_COUNT = 180


class Features(NamedTuple):
    """The result of each stage, for one picture."""

    rgb: U8Cube
    blurred: F32Matrix
    gradient_x: F32Matrix
    gradient_y: F32Matrix
    ridges: F32Matrix
    edge_mask: U8Matrix
    edge_points: I32Matrix
    response: F32Matrix
    corners: I32Matrix


class Lines(NamedTuple):
    space: HoughSpace
    #: The edge pixels that have voted.
    points: I32Matrix
    votes: I32Matrix
    #: (column, row) in `votes` of each line, strongest first.
    peaks: I32Matrix


@njit(boundscheck=False, error_model="numpy")
def find_maximum(values: F32Vector) -> float:
    """Return max(0, *values). Positive floats sort as their bits do, and an integer maximum vectorises."""
    bits, maximum = values.view(np.int32), np.zeros(1, np.int32)
    largest = maximum[0]
    for index in range(len(bits)):
        largest = max(largest, bits[index])
    maximum[0] = largest
    return float(maximum.view(np.float32)[0])


def detect_features(picture: Picture, sigma: float, threshold: float, quality: float, max_corners: int) -> Features:
    gray, high = picture.gray, threshold / WHITE
    blurred, gradient_x, gradient_y = np.empty_like(gray), np.empty_like(gray), np.empty_like(gray)
    convolve_symmetric(gray, compute_gaussian_weights(sigma), blurred)
    compute_sobel(blurred, gradient_x, gradient_y)
    ridges = suppress_non_maxima(gradient_x, gradient_y)
    edge_mask, edge_points = trace_edges(ridges, LOW_THRESHOLD_FRACTION * high, high)
    response = compute_harris(gradient_x, gradient_y, HARRIS_K)
    min_response = max(quality * find_maximum(response.reshape(-1)), MIN_CORNER_RESPONSE)
    corners = find_peaks(response, min_response, CORNER_SPACING_PX, max_corners, margin=CORNER_SPACING_PX)
    return Features(picture.rgb, blurred, gradient_x, gradient_y, ridges, edge_mask, edge_points, response, corners)


def detect_lines(features: Features, voter_count: int, angle_count: int, min_votes: int, max_lines: int) -> Lines:
    """Let the first `voter_count` edge pixels vote. rho is measured from the pixel corner nearest the center."""
    height, width = features.blurred.shape
    space = HoughSpace((height, width), (width // 2 - 0.5, height // 2 - 0.5), angle_count, RHO_STEP_PX)
    points = features.edge_points[:voter_count]
    votes = space.count_votes(points)
    return Lines(space, points, votes, space.find_lines(votes, min_votes, PEAK_SPACING_CELLS, max_lines))
