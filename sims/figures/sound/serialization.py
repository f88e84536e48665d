"""Encodes the reader's examples and sound file for the browser's storage. Neither is ever part of a link."""

from typing import Any

import numpy as np

from sims.media import Sound
from sims.toolkit.stored_work import Part

from .classifier import Example

#: Frames are stored as 16-bit PCM.
PCM_SCALE = 32_767


def create_example(label: int, frames: list[np.ndarray]) -> Example:
    """Quantise `frames` at once, so that a reload restores exactly the same classifier."""
    return _decode_example(label, Part.encode(np.round(np.clip(frames, -1, 1) * PCM_SCALE).astype("<i2")))


def _decode_example(label: int, part: Part) -> Example:
    return Example(label, part.decode().astype(np.float32) / PCM_SCALE, part)


def encode_work(examples: tuple[Example, ...], file: Sound | None) -> dict[str, Any] | None:
    if not examples and file is None:
        return None
    return {"examples": [[example.label, example.part] for example in examples], "file": file and file.to_work()}


def decode_work(work: dict[str, Any]) -> tuple[tuple[Example, ...], Sound | None]:
    examples = tuple(_decode_example(label, part) for label, part in work["examples"])
    return examples, work["file"] and Sound.from_work(work["file"])
