"""The sources of frames: sprites that move over a meadow, and the camera. Time counts frames at speed 1."""

import cmath
import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from sims.arrays import F64Matrix, U8Cube
from sims.media import Picture

from . import artwork
from .artwork import HEIGHT, WIDTH, build_pose

CENTER = complex(WIDTH - 1, HEIGHT - 1) / 2
LANTERN_COLOURS = (255, 84, 150), (255, 206, 60), (150, 245, 110)
#: The longer side of the reader's still picture in the scene, in pixels.
CARD_SIZE = 330


class Sprite(NamedTuple):
    pixels: U8Cube
    #: Returns the map from pixels about the sprite's centre to the frame, at a time.
    compute_pose: Callable[[float], F64Matrix]


class GeneratedScene(NamedTuple):
    background: U8Cube
    #: From back to front.
    sprites: list[Sprite]
    #: The default box's size, and its offset from the front sprite's centre.
    box_size: complex
    box_offset: complex = 0j

    def render_frame(self, time: float) -> Picture:
        image = self.background.copy()
        for sprite in self.sprites:
            artwork.draw_sprite(image, sprite.pixels, sprite.compute_pose(time))
        return Picture(image)


class Camera:
    """Holds the latest live frame."""

    def __init__(self, picture: Picture) -> None:
        self.picture = picture

    def render_frame(self, time: float) -> Picture:
        return self.picture


def compute_flight_pose(time: float, scale: float = 1.0, flap: float = 0.1) -> F64Matrix:
    """A figure of eight, with a roll and a zoom. The width also varies by `flap`."""
    phase = time * (2 * math.pi / 480)
    axis = cmath.rect(scale * (1 - 0.16 * math.sin(phase / 2) ** 2), 0.42 * math.sin(1.5 * phase))
    center = CENTER + complex(112 * math.sin(phase), -40 * math.sin(2 * phase))
    return build_pose(center, axis * (1 - 2 * flap * math.sin(3 * phase) ** 2), 1j * axis)


def compute_slide_pose(time: float) -> F64Matrix:
    return build_pose(CENTER + 80 * math.sin(time * (2 * math.pi / 300)), 1, 1j)


def compute_lantern_pose(index: int, time: float) -> F64Matrix:
    """A trochoid with 5, 3 or 4 loops."""
    phase = time * (2 * math.pi / 700) + 2.1 * index
    offset = 84 * cmath.exp(1j * phase) + 66 * cmath.exp((-4j, -2j, 5j)[index] * phase)
    return build_pose(CENTER + complex(1.4 * offset.real, offset.imag), 1, 1j)


def build_scene(name: str, tool: str, seed: int, still: Picture | None) -> GeneratedScene:
    """Return the scene called `name`. Without a `still` picture, "own" gives the meadow."""
    meadow = artwork.create_meadow(seed)
    if name == "own" and still:
        scale = CARD_SIZE / max(still.width, still.height)
        sprite = Sprite(still.rgb, partial(compute_flight_pose, scale=scale, flap=0.0))
        return GeneratedScene(meadow, [sprite], 0.45 * scale * complex(still.width, still.height))
    if name == "stripes":
        return GeneratedScene(meadow, [Sprite(artwork.create_striped_card(), compute_slide_pose)], 100 + 100j)
    if tool == "colour":
        lanterns = [
            Sprite(artwork.create_lantern(colour), partial(compute_lantern_pose, index))
            for index, colour in enumerate(LANTERN_COLOURS)
        ]
        return GeneratedScene(meadow, lanterns[::-1], 0j)
    return GeneratedScene(meadow, [Sprite(artwork.create_butterfly(), compute_flight_pose)], 140 + 88j, 26j)
