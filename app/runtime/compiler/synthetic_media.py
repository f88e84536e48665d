"""Synthetic requests that call a model's picture and sound commands while its types are traced."""

import sys
from collections.abc import Iterator
from typing import Any

import numpy as np

SAMPLE_RATE = 16_000
PICTURE_HEIGHT, PICTURE_WIDTH, BLOCK_SIZE = 240, 320, 16
LIVE_INPUT_COUNT = 3


def generate_requests(name: str, method: Any) -> Iterator[list[dict[str, Any]]]:
    """Yield the requests of a still input and then those of a stream, if the command takes a picture or a sound."""
    # The model must be the one to import it, or its kernel would not be registered as the model's.
    media = sys.modules.get("sims.media")
    if not (media and (input_type := media.inputs.get_input_type(method))):
        return
    create_input = _create_picture if input_type is media.Picture else _create_sound

    def create_request(index: int, **fields: int) -> dict[str, Any]:
        header, array = create_input(index)
        return {"calls": [["media", header | fields | {"command": name}], ["step", 1]], "attachment": array.tobytes()}

    yield [create_request(0)]
    live_requests = [create_request(index, sequence=index) for index in range(LIVE_INPUT_COUNT)]
    yield [*live_requests, {"calls": [["end_stream", name]]}]


def _create_picture(index: int) -> tuple[dict[str, int], np.ndarray]:
    """Return blocks of random colours, which have edges and corners, shifted by `index` pixels."""
    shape = PICTURE_HEIGHT // BLOCK_SIZE, PICTURE_WIDTH // BLOCK_SIZE, 3
    blocks = np.random.default_rng(0).integers(0, 256, shape, np.uint8)
    pixels = blocks.repeat(BLOCK_SIZE, axis=0).repeat(BLOCK_SIZE, axis=1)
    return {"height": PICTURE_HEIGHT, "width": PICTURE_WIDTH}, np.roll(pixels, index, axis=1)


def _create_sound(index: int) -> tuple[dict[str, int], np.ndarray]:
    """Return second number `index` of a 440 Hz tone."""
    time_s = index + np.arange(SAMPLE_RATE) / SAMPLE_RATE
    return {"sample_rate": SAMPLE_RATE}, (0.5 * np.sin(2 * np.pi * 440 * time_s)).astype("<f4")
