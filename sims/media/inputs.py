"""Finds the commands that take a picture or a sound, and decodes their argument from a request's attachment."""

import inspect
from typing import Any, get_type_hints

import numpy as np

from .picture import Picture
from .sound import Sound


def get_input_type(method: Any) -> type[Picture | Sound] | None:
    """Return Picture or Sound, if that is the annotation of the first parameter of `method` after `self`."""
    names = list(inspect.signature(method).parameters)[1:2]
    try:
        annotation = get_type_hints(method).get(names[0]) if names else None
    except NameError:
        return None
    return annotation if annotation in (Picture, Sound) else None


def decode_input(header: dict[str, Any], attachment: bytes | bytearray) -> Picture | Sound:
    """Read RGB bytes of the header's "height" and "width", or else little-endian float32 at its "sample_rate"."""
    is_live = "sequence" in header
    if "sample_rate" in header:
        if not attachment or len(attachment) % 4:
            raise ValueError(f"a sound's attachment must be one or more float32 values; got {len(attachment)} bytes")
        return Sound(np.frombuffer(attachment, "<f4"), header["sample_rate"], is_live)
    height, width = header["height"], header["width"]
    if min(height, width) < 1 or len(attachment) != 3 * height * width:
        raise ValueError(f"an attachment of {len(attachment)} bytes is not an RGB picture of {width} x {height} pixels")
    return Picture(np.frombuffer(attachment, np.uint8).reshape(height, width, 3), is_live)
