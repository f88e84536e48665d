"""The corners that a link holds, as fractions of the scene's width and height."""

from typing import Any

import numpy as np

from sims.toolkit.state_validation import parse_position

from .geometry import is_convex

Quad = tuple[tuple[float, ...], ...]

DEFAULT_BOOK: Quad = ((0.44, 0.15), (0.73, 0.25), (0.66, 0.85), (0.26, 0.68))
DEFAULT_QUADS = {"book": DEFAULT_BOOK, "frame": DEFAULT_BOOK}
#: The least area of the triangle at each corner, as a fraction of the scene's.
MIN_AREA = 0.002


def parse_quads(saved: Any) -> dict[str, Quad]:
    """Return the quadrilaterals in `saved`, or raise ValueError."""
    if not isinstance(saved, dict) or not saved.keys() <= DEFAULT_QUADS.keys():
        raise ValueError(f"state must have no keys but book and frame; got {saved!r:.40}")
    quads = {}
    for name, corners in saved.items():
        if not isinstance(corners, list) or len(corners) != 4:
            raise ValueError(f"{name} must have 4 corners; got {corners!r:.40}")
        quads[name] = tuple(parse_position(corner, (0, 0), (1, 1), f"a corner of the {name}") for corner in corners)
        if not is_convex(np.array(quads[name]), MIN_AREA):
            raise ValueError(f"the corners of the {name} must be convex and clockwise")
    return quads
