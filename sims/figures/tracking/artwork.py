"""Generates the background and the RGBA sprites of the moving scenes."""

import cmath
import functools
import random

import numpy as np

from sims.arrays import F64Matrix, U8Cube
from sims.vision.linalg import invert_matrix
from sims.vision.warps import composite_warped

WIDTH, HEIGHT = 512, 384
Colour = tuple[int, int, int]


def build_pose(center: complex, x_axis: complex, y_axis: complex) -> F64Matrix:
    """Return the affine matrix that maps the origin to `center` and the unit vectors to the axes. Points are x + iy."""
    return np.array([[x_axis.real, y_axis.real, center.real], [x_axis.imag, y_axis.imag, center.imag], [0, 0, 1]])


def draw_sprite(image: U8Cube, sprite: U8Cube, pose: F64Matrix, opacity: float = 1.0) -> None:
    """Blend `sprite` over `image`. `pose` maps pixels about the sprite's centre to the image."""
    matrix = invert_matrix(pose)
    matrix[0, 2] += (sprite.shape[1] - 1) / 2
    matrix[1, 2] += (sprite.shape[0] - 1) / 2
    composite_warped(sprite, matrix, image, opacity)


def _create_grid(width: int, height: int) -> np.ndarray:
    return np.arange(width) - (width - 1) / 2 + 1j * (np.arange(height)[:, None] - (height - 1) / 2)


def _blend(rgb: np.ndarray, colour: Colour, coverage: np.ndarray) -> np.ndarray:
    return rgb + (colour - rgb) * coverage.clip(0, 1)[..., None]


def _pack_sprite(rgb: np.ndarray, alpha: np.ndarray) -> U8Cube:
    sprite = np.empty((alpha.shape[0], alpha.shape[1], 4), np.uint8)
    sprite[..., :3], sprite[..., 3] = rgb, 255 * alpha.clip(0, 1)
    return sprite


@functools.lru_cache(maxsize=16)
def create_disc(colour: Colour, edge_width: float) -> U8Cube:
    """Return a disc of radius 16 whose alpha falls to 0 over the outer `edge_width` pixels."""
    return _pack_sprite(np.array(colour), (16 - np.abs(_create_grid(33, 33))) / edge_width)


@functools.lru_cache(maxsize=1)
def create_meadow(seed: int) -> U8Cube:
    """Return a dusk sky with defocused lights, above grass and flowers. The result is cached: do not write to it."""
    rng, stops = random.Random(seed), np.array([(13, 20, 66), (20, 62, 124), (22, 122, 140), (96, 178, 150)])
    sky = np.array([np.interp(np.arange(HEIGHT) / HEIGHT, (0, 0.4, 0.75, 1), channel) for channel in stops.T], np.uint8)
    image = np.repeat(sky.T[:, None], WIDTH, axis=1)

    def draw_ellipse(center: complex, axis: complex, width: float, sprite: U8Cube, opacity: float) -> None:
        draw_sprite(image, sprite, build_pose(center, axis / 16, 1j * axis / abs(axis) * width / 16), opacity)

    for _ in range(46):
        radius, colour = rng.uniform(7, 30), rng.choice([(120, 220, 235), (110, 140, 255), (200, 240, 200)])
        center = complex(rng.uniform(0, WIDTH), rng.uniform(0, 0.85 * HEIGHT))
        draw_ellipse(center, radius, radius, create_disc(colour, 2.5), rng.uniform(1.2, 3) / (radius + 4))
    for colour, max_length in ((14, 92, 104), 150), ((7, 48, 66), 105), ((4, 22, 38), 60):
        for index in range(54):
            root = complex(rng.uniform(0, WIDTH), HEIGHT + 4)
            blade = cmath.rect(rng.uniform(0.35, 1) * max_length, rng.gauss(-1.57, 0.2))
            draw_ellipse(root, blade, rng.uniform(2, 4), create_disc(colour, 5), 1.0)
            if index % 14 == 0:
                for petal in (cmath.rect(5.5, 0.9 * k + index) for k in range(7)):
                    draw_ellipse(root + 0.85 * blade + petal, petal, 2.8, create_disc((206, 200, 250), 5), 0.9)
                draw_ellipse(root + 0.85 * blade, 3.2, 3.2, create_disc((250, 214, 110), 5), 1.0)
    return image


@functools.cache
def create_butterfly() -> U8Cube:
    """Return a monarch butterfly, as one half and its mirror image. A wing is a lobe in polar coordinates."""
    z = _create_grid(300, 264)[:, 150:]
    radius, angle = np.abs(z + 4j), np.angle(z + 4j)
    rgb, alpha, dark = np.zeros((*z.shape, 3)), np.zeros(z.shape), (26, 14, 22)
    for direction, half_angle, length, skew, cell_count in (0.7, 0.86, 108, 0.0, 6), (-0.46, 0.72, 150, -0.2, 7):
        t = ((angle - direction) / half_angle).clip(-1, 1)
        depth = length * (1 + skew * t) * (1 - t**4) ** 0.42 - radius
        wing = _blend(np.array([255.0, 206, 64]), (244, 92, 18), radius / length * 1.35)
        phase = (t + 0.2 * t * radius / length) * cell_count / 2
        vein_distance = np.abs(phase % 1 - 0.5) * radius * half_angle * 2 / cell_count
        wing = _blend(wing, dark, np.maximum(2.1 - vein_distance, 13 + 26 / (vein_distance + 2) - depth))
        for row_depth, spot_count, spot_radius in (11.5, 7, 3.3), (4.8, 12, 2.1):
            offset = (t * spot_count % 1 - 0.5) * radius * half_angle / spot_count
            wing = _blend(wing, (255, 248, 230), (spot_radius - np.hypot(offset, depth - row_depth)) * (radius > 62))
        coverage = depth.clip(0, 1)
        rgb, alpha = np.where(alpha[..., None] > 0, rgb + (wing - rgb) * coverage[..., None], wing), alpha + coverage
    x, y = z.real, z.imag
    body = np.maximum(7.5 * (1 - np.hypot(x / 7.5, (y - 14) / 50)), 8 - np.abs(z + 38j))
    stalk = np.minimum(1.4 - np.abs(x - 2 - (y + 40) ** 2 / 90), 22 - np.abs(y + 62))
    antenna = np.maximum(stalk, 3 - np.abs(z - 24 + 84j))
    rgb = _blend(_blend(rgb, dark, np.maximum(body, antenna) + 0.5), (120, 84, 70), (body - 3) / 7)
    half = _pack_sprite(rgb, np.maximum(alpha, np.maximum(body, antenna)))
    return np.concatenate([half[:, ::-1], half], axis=1).copy()


@functools.cache
def create_striped_card() -> U8Cube:
    z = _create_grid(320, 250)
    wave = np.sin((z.real + z.imag) * (2 * np.pi / 68))
    rgb = _blend(np.array([252.0, 244, 228]), (216, 48, 62), 0.5 + 2 * wave)
    return _pack_sprite(rgb, np.ones(z.shape))


@functools.cache
def create_lantern(colour: Colour) -> U8Cube:
    """Return a shaded ball of radius 27, with a halo."""
    z = _create_grid(96, 96)
    radius = np.abs(z)
    rgb = _blend(np.array(colour) * (1 - 0.14 * (radius[..., None] / 27).clip(0, 1) ** 2), colour, radius - 27)
    rgb = _blend(rgb, (255, 255, 255), 0.9 * np.exp(-(np.abs(z + 11 + 12j) ** 2) / 26))
    return _pack_sprite(rgb, np.maximum(27.5 - radius, 0.4 * ((47 - radius) / 20).clip(0, 1) ** 2))
