"""The generated pictures: a book cover, a desk and a landscape. Points are x + iy, in pixels."""

import cmath
import functools
import math
import random
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numba import njit

from sims.arrays import F64Matrix, U8Cube
from sims.vision.homography import project_points
from sims.vision.warps import clip_span

from .geometry import UNIT_SQUARE, get_corners, map_corners, paste_image

COVER_SHAPE, SCENE_SHAPE = (320, 240, 3), (480, 640, 3)
CREAM, NAVY = 0xF6EEDC, 0x14284B
PALETTE = (0xF2B134, 0xED553B, 0x47AB9C, CREAM, 0x7FC4E8, 0xF08FA0)
#: Each letter's strokes. A pair of digits is a vertex (x, y) on a grid of 5 x 7.
LETTERS = {
    **{"A": "062046 1434", "B": "00063645443303 00303133", "D": "00063644423000", "E": "40000646 0333"},
    **{"F": "400006 0333", "I": "2026 1030 1636", "L": "000646", "N": "06004640", "T": "0040 2026"},
    **{"O": "103041453616050110", "W": "0016233640", " ": ""},
}


@njit(boundscheck=False, error_model="numpy")
def fill_polygon(image: U8Cube, vertices: F64Matrix, color: int, opacity: float, softness: float) -> None:
    """Blend `color`, 0xRRGGBB, over a convex, clockwise polygon whose edges fade over `softness` pixels."""
    count, top, bottom = len(vertices), math.inf, -math.inf
    edges, rgb = np.empty((count, 3)), (color >> 16, (color >> 8) & 255, color & 255)
    rows = image.reshape(image.shape[0], 3 * image.shape[1])
    for k in range(count):
        x, y = vertices[k, 0], vertices[k, 1]
        dx, dy = vertices[(k + 1) % count, 0] - x, vertices[(k + 1) % count, 1] - y
        scale = 1 / (softness * math.sqrt(dx * dx + dy * dy) + 1e-12)
        edges[k, 0], edges[k, 1], edges[k, 2] = -dy * scale, dx * scale, (dy * x - dx * y) * scale + 0.5
        top, bottom = min(top, y - softness), max(bottom, y + softness)
    for row in range(max(int(top), 0), min(int(bottom) + 1, image.shape[0])):
        start, stop = 0.0, float(image.shape[1])
        inner_start, inner_stop = start, stop
        for k in range(count):
            intercept = edges[k, 1] * row + edges[k, 2]
            start, stop = clip_span(start, stop, edges[k, 0], intercept)
            inner_start, inner_stop = clip_span(inner_start, inner_stop, edges[k, 0], intercept - 1)
        levels, first_inner, last_inner = rows[row], math.ceil(inner_start), math.ceil(inner_stop) - 1
        for column in range(math.ceil(start), math.ceil(stop)):
            weight = int(256 * opacity)
            if not first_inner <= column <= last_inner:
                coverage = 1.0
                for k in range(count):
                    coverage = min(coverage, edges[k, 0] * column + edges[k, 1] * row + edges[k, 2])
                weight = int(256 * opacity * coverage)
            for channel in range(3):
                index = np.uint64(3 * column + channel)
                levels[index] += ((rgb[channel] - levels[index]) * weight) >> 8


class Canvas:
    """Draws on `image` through the homography `matrix`."""

    def __init__(self, image: U8Cube, matrix: F64Matrix | None = None) -> None:
        self.image, self.matrix = image, np.eye(3) if matrix is None else matrix

    def draw_polygon(self, points: Sequence[complex], color: int, opacity: float = 1.0, softness: float = 1.2) -> None:
        vertices = np.array(points, np.complex128).view(np.float64).reshape(-1, 2)
        fill_polygon(self.image, project_points(self.matrix, vertices), color, opacity, softness)

    def draw_bar(self, start: complex, end: complex, width: float, color: int, *blend: float) -> None:
        side = 0.5j * width * (end - start) / abs(end - start)
        self.draw_polygon([start - side, end - side, end + side, start + side], color, *blend)

    def draw_regular(self, center: complex, radius: complex, side_count: int, color: int, *blend: float) -> None:
        vertices = [center + radius * cmath.rect(1, math.tau * k / side_count) for k in range(side_count)]
        self.draw_polygon(vertices, color, *blend)

    def draw_text(self, text: str, origin: complex, unit: complex, color: int) -> None:
        for index, letter in enumerate(text):
            for stroke in LETTERS[letter].split():
                points = [
                    complex(6 * index + int(x), 1.3 * int(y)) for x, y in zip(stroke[::2], stroke[1::2], strict=True)
                ]
                for start, end in pairwise(points):
                    cap = 0.4 * (end - start) / abs(end - start)
                    self.draw_bar(origin + unit * (start - cap), origin + unit * (end + cap), 1.1 * abs(unit), color)

    def draw_page(self, origin: complex, direction: complex, width: int, height: int, color: int) -> None:
        """Draw a sheet with rows of words. `origin` is the middle of its top edge, and `direction` its x axis."""
        generator, end = random.Random(width), origin + 1j * direction * height
        self.draw_bar(origin + 3 + 5j, end + 3 + 5j, width, 0, 0.45, 9.0)
        self.draw_bar(origin, end, width, color)
        for y in range(20, height - 12, 15):
            x = 14 - width / 2
            while (stop := x + generator.uniform(8, 34)) < width / 2 - 12:
                self.draw_bar(origin + direction * complex(x, y), origin + direction * complex(stop, y), 4, NAVY, 0.8)
                x = stop + 6


@functools.cache
def draw_cover() -> U8Cube:
    """Return a cover for Abbott's Flatland (1884), whose characters are polygons."""
    canvas, generator = Canvas(np.zeros(COVER_SHAPE, np.uint8)), random.Random(4)
    canvas.draw_bar(120 - 2j, 120 + 322j, 244, NAVY)
    canvas.draw_text("FLATLAND", 25 + 24j, 4.15, CREAM)
    canvas.draw_text("EDWIN A ABBOTT", 38 + 284j, 2, PALETTE[0])
    discs: list[tuple[complex, float]] = []
    for attempt in range(300):
        radius = 6 + 34 * 0.975**attempt
        center = complex(generator.uniform(14 + radius, 226 - radius), generator.uniform(70 + radius, 274 - radius))
        if all(abs(center - other) > 0.85 * (radius + other_radius) for other, other_radius in discs):
            discs.append((center, radius))
            vertex, side_count = cmath.rect(radius, generator.uniform(0, 7)), generator.choice((3, 3, 4, 4, 5, 6))
            canvas.draw_regular(center, vertex, side_count, PALETTE[len(discs) % len(PALETTE)])
            if radius > 13:
                canvas.draw_regular(center + 0.2 * vertex, 0.36j * vertex, generator.choice((3, 4)), NAVY)
    return canvas.image


@functools.cache
def draw_desk() -> U8Cube:
    """Return a desk in perspective, with clutter whose corners resemble the cover's."""
    image, generator = np.zeros(SCENE_SHAPE, np.uint8), random.Random(2)
    far_edge = np.array([[170.0, 0.0], [-170.0, 0.0], [0.0, 0.0], [0.0, 0.0]])
    canvas = Canvas(image, map_corners(get_corners(image) - 0.5 * far_edge, get_corners(image)))
    for index, color in enumerate((0x7C5236, 0x8A5C3B, 0x94653F, 0x8B5D3A, 0x9C6C44, 0x93643E)):
        y = 82j * index + 35j
        canvas.draw_bar(y - 120, y + 760, 80.5, color)
        for _ in range(9):
            start = y + complex(generator.uniform(-300, 500), generator.uniform(-35, 35))
            canvas.draw_bar(start, start + complex(420, generator.uniform(-6, 6)), 2, 0x4A2C18, 0.22, 3.0)
    canvas.draw_page(10 + 30j, cmath.rect(1, -0.3), 170, 190, 0xECE8DF)
    canvas.draw_page(585 + 300j, cmath.rect(1, 0.35), 140, 170, 0xBFDCD6)
    for center in 60 + 330j, 105 + 385j, 48 + 420j, 120 + 445j, 250 + 30j, 305 + 22j, 415 + 445j, 640 + 235j, 470 + 25j:
        vertex, side_count = cmath.rect(generator.uniform(16, 27), generator.uniform(0, 7)), generator.choice((3, 4, 5))
        canvas.draw_regular(center + 2 + 3j, vertex, side_count, 0, 0.4, 4.0)
        canvas.draw_regular(center, vertex, side_count, generator.choice(PALETTE))
    cup = 612 + 100j
    canvas.draw_regular(cup + 6 + 9j, 76, 32, 0, 0.5, 14.0)
    canvas.draw_regular(cup, 74, 40, 0xDAD6CE)
    canvas.draw_regular(cup + 4 + 6j, 52, 32, 0, 0.35, 10.0)
    canvas.draw_bar(cup, cup + 58 + 34j, 15, 0xFBF9F4)
    for radius, color in (50, 0xFBF9F4), (42, 0xB07A45), (38, 0x3B2114):
        canvas.draw_regular(cup - 4j, radius, 32, color)
    canvas.draw_bar(192 + 448j, 352 + 470j, 10, 0, 0.45, 6.0)
    canvas.draw_polygon([190 + 448.5j, 168 + 441j, 191 + 439.5j], 0xE8CFA5)
    canvas.draw_bar(190 + 444j, 350 + 466j, 9, PALETTE[0])
    canvas.draw_bar(338 + 464.3j, 354 + 466.6j, 9, PALETTE[5])
    return image


@functools.cache
def draw_landscape() -> U8Cube:
    """Return the picture that is laid on the plane."""
    image = np.empty(COVER_SHAPE, np.uint8)
    for channel, levels in enumerate(((58, 214, 255), (40, 78, 200), (120, 120, 110))):
        image[..., channel] = np.interp(np.arange(len(image)), (0, 110, 215), levels)[:, None]
    canvas = Canvas(image)
    canvas.draw_regular(135 + 150j, 62, 32, 0xFFE9A8, 0.5, 40.0)
    canvas.draw_regular(135 + 150j, 40, 40, 0xFFF4CF)
    for peak, color in (45 + 150j, 0xA4508B), (205 + 165j, 0x8C4482), (110 + 200j, 0x5B3070), (5 + 225j, 0x35245A):
        canvas.draw_polygon([peak, peak + 190 + 180j, peak - 190 + 180j], color)
        canvas.draw_polygon([peak, peak - 45 + 180j, peak - 190 + 180j], 0x140F30, 0.25)
    canvas.draw_polygon([225 + 240j, 400 + 330j, 70 + 330j], 0x1F1842)
    for start, end in pairwise((0, 239, 239 + 319j, 319j, 0)):
        canvas.draw_bar(start, end, 12, CREAM)
    return image


def draw_scene(cover: U8Cube, corners: F64Matrix, occlusion: float) -> U8Cube:
    """Return the desk with a book at `corners`, and a sheet of paper over the fraction `occlusion` of its cover."""
    image = draw_desk().copy()
    fill_polygon(image, corners + np.array([6.0, 15.0]), 0, 0.55, 14.0)
    canvas, points = Canvas(image), [complex(x, y) for x, y in corners.tolist()]
    # The pages show under each edge that faces the reader.
    for start, end in pairwise([*points, points[0]]):
        if end.real < start.real:
            for depth, color in (10j, NAVY), (7j, 0xD9CFB8):
                canvas.draw_polygon([end, start, start + depth, end + depth], color)
    paste_image(cover, corners, image)
    if occlusion:
        sheet = Canvas(np.full(COVER_SHAPE, 240, np.uint8))
        sheet.draw_page(120, 1, 240, 320, 0xF7E9A8)
        row_count = max(round(occlusion * len(sheet.image)), 1)
        region = np.maximum(UNIT_SQUARE, (0, 1 - occlusion))
        paste_image(sheet.image[:row_count], project_points(map_corners(UNIT_SQUARE, corners), region), image)
    return image
