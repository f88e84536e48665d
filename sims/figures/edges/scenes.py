"""Paints the sample pictures, the reader's strokes and noise. Coordinates are pixels from the top left."""

import itertools
import math
from collections.abc import Sequence

import numpy as np
from numba import njit

from sims.arrays import F32Matrix, F64Matrix, U8Cube, U8Vector

WIDTH, HEIGHT = 640, 480
PEN_RADIUS_PX = 3.0
Colour = tuple[int, int, int]
#: The pixels (x, y) that a line passes through.
Stroke = tuple[tuple[int, int], ...]
CHALK, CHARCOAL, SLATE = (244, 240, 228), (20, 22, 30), (30, 38, 56)


@njit(boundscheck=False, error_model="numpy")
def blend_pixel(rgb: U8Cube, x: int, y: int, colour: U8Vector, depth_px: float) -> None:
    """Blend `colour` into a pixel whose center is `depth_px` inside a shape."""
    if depth_px > -0.5:
        coverage = min(depth_px + 0.5, 1.0)
        for channel in range(3):
            rgb[y, x, channel] = int(coverage * colour[channel] + (1 - coverage) * rgb[y, x, channel] + 0.5)


@njit(boundscheck=False, error_model="numpy")
def fill_polygon(rgb: U8Cube, vertices: F64Matrix, colour: U8Vector) -> None:
    """Fill a convex polygon whose `vertices` run clockwise on the screen."""
    sides = np.empty((len(vertices), 3))
    left, right, top, bottom = rgb.shape[1] - 1.0, 0.0, rgb.shape[0] - 1.0, 0.0
    for k in range(len(vertices)):
        x0, y0 = vertices[k, 0], vertices[k, 1]
        dx, dy = x0 - vertices[k - 1, 0], y0 - vertices[k - 1, 1]
        length = math.sqrt(dx * dx + dy * dy)
        sides[k, 0], sides[k, 1], sides[k, 2] = -dy / length, dx / length, (x0 * dy - y0 * dx) / length
        left, right, top, bottom = min(left, x0), max(right, x0), min(top, y0), max(bottom, y0)
    for y in range(max(int(top), 0), min(int(bottom) + 2, rgb.shape[0])):
        for x in range(max(int(left), 0), min(int(right) + 2, rgb.shape[1])):
            depth_px = 1.0
            for k in range(len(sides)):
                depth_px = min(depth_px, sides[k, 0] * x + sides[k, 1] * y + sides[k, 2])
            blend_pixel(rgb, x, y, colour, depth_px)


@njit(boundscheck=False, error_model="numpy")
def draw_polyline(rgb: U8Cube, points: F64Matrix, radius_px: float, colour: U8Vector) -> None:
    """Draw a line with round ends through `points`. One point gives a disc."""
    margin = radius_px + 1
    for k in range(min(1, len(points) - 1), len(points)):
        x0, y0 = points[max(k - 1, 0), 0], points[max(k - 1, 0), 1]
        dx, dy = points[k, 0] - x0, points[k, 1] - y0
        for y in range(max(int(y0 + min(dy, 0.0) - margin), 0), min(int(y0 + max(dy, 0.0) + margin) + 1, len(rgb))):
            # Only the part of the segment within `margin` of this row can cover it.
            start = x0 + dx * (min(max((y - margin - y0) / dy, 0.0), 1.0) if dy else 0.0)
            stop = x0 + dx * (min(max((y + margin - y0) / dy, 0.0), 1.0) if dy else 1.0)
            left, right = int(min(start, stop) - margin), int(max(start, stop) + margin) + 1
            for x in range(max(left, 0), min(right, rgb.shape[1])):
                t = min(max(((x - x0) * dx + (y - y0) * dy) / max(dx * dx + dy * dy, 1e-9), 0.0), 1.0)
                blend_pixel(rgb, x, y, colour, radius_px - math.sqrt((x - x0 - t * dx) ** 2 + (y - y0 - t * dy) ** 2))


@njit(boundscheck=False, error_model="numpy")
def add_noise(rgb: U8Cube, noise: F32Matrix, scale: float) -> None:
    for y in range(rgb.shape[0]):
        for x in range(rgb.shape[1]):
            for channel in range(3):
                rgb[y, x, channel] = int(min(max(rgb[y, x, channel] + scale * noise[y, x] + 0.5, 0.0), 255.0))


def draw_strokes(rgb: U8Cube, strokes: Sequence[Stroke]) -> None:
    """Draw `strokes` in chalk on a dark picture, and in charcoal on a light one."""
    colour = np.array(CHALK if rgb[::16, ::16].mean() < 140 else CHARCOAL, np.uint8)
    for stroke in strokes:
        draw_polyline(rgb, np.array(stroke, np.float64), PEN_RADIUS_PX, colour)


def paint_polygon(rgb: U8Cube, colour: Colour, *vertices: tuple[float, float]) -> None:
    fill_polygon(rgb, np.array(vertices, np.float64), np.array(colour, np.uint8))


def paint_disc(rgb: U8Cube, colour: Colour, x: float, y: float, radius_px: float) -> None:
    draw_polyline(rgb, np.array([[x, y]], np.float64), float(radius_px), np.array(colour, np.uint8))


def create_backdrop(top: Colour, bottom: Colour) -> U8Cube:
    rows = np.linspace(top, bottom, HEIGHT).astype(np.uint8)
    return np.repeat(rows, WIDTH, axis=0).reshape(HEIGHT, WIDTH, 3)


def paint_blocks() -> U8Cube:
    rgb = create_backdrop((20, 26, 52), (44, 44, 84))
    paint_disc(rgb, (240, 214, 160), 548, 76, 38)
    paint_polygon(rgb, (250, 200, 120), (58, 168), (212, 104), (352, 150), (204, 226))
    paint_polygon(rgb, (214, 116, 66), (58, 168), (204, 226), (210, 424), (76, 350))
    paint_polygon(rgb, (146, 62, 62), (204, 226), (352, 150), (342, 330), (210, 424))
    paint_polygon(rgb, (126, 170, 206), (470, 158), (492, 432), (368, 384))
    paint_polygon(rgb, (62, 92, 150), (470, 158), (604, 368), (492, 432))
    return rgb


def paint_road() -> U8Cube:
    rgb = create_backdrop((36, 40, 96), (255, 170, 110))
    paint_disc(rgb, (255, 222, 160), 440, 170, 52)
    paint_polygon(rgb, (62, 52, 92), (-40, 216), (110, 128), (270, 216))
    paint_polygon(rgb, (22, 38, 44), (-1, 210), (640, 210), (640, 480), (-1, 480))
    paint_polygon(rgb, (72, 72, 88), (326, 210), (334, 210), (650, 480), (20, 480))
    for distance in (1.0, 1.7, 2.4, 3.1, 3.8, 4.5, 5.2):
        far, near = 1 / (distance + 0.4), 1 / distance
        corners = ((-32, far), (-18, far), (-18, near), (-32, near))
        paint_polygon(rgb, CHALK, *((330 + x * scale, 207 + 273 * scale) for x, scale in corners))
    return rgb


def paint_chessboard() -> U8Cube:
    def project(column: int, row: int) -> tuple[float, float]:
        u, v = column - 4, row - 4
        depth = 1 - 0.016 * u - 0.042 * v
        return 322 + (52 * u - 16 * v) / depth, 208 + (12 * u + 36 * v) / depth

    rgb = create_backdrop(SLATE, SLATE)
    for u, v in itertools.product(range(8), repeat=2):
        colour = (122, 74, 58) if (u + v) % 2 else (214, 180, 134)
        paint_polygon(rgb, colour, project(u, v), project(u + 1, v), project(u + 1, v + 1), project(u, v + 1))
    return rgb


def paint_dots() -> U8Cube:
    rgb = create_backdrop(SLATE, SLATE)
    for x, y in [(80 + 60 * index, 330 - 32 * index) for index in range(9)] + [(150, 90), (500, 390)]:
        paint_disc(rgb, CHALK, x, y, PEN_RADIUS_PX)
    return rgb


def paint_scene(scene: str) -> U8Cube:
    painters = {"blocks": paint_blocks, "road": paint_road, "chessboard": paint_chessboard, "dots": paint_dots}
    return painters[scene]() if scene in painters else create_backdrop(SLATE, SLATE)
