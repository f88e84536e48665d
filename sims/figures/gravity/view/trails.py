"""Converts the trails to a layer of fading polylines."""

from functools import lru_cache

import numpy as np

from sims.simulation import Layer
from sims.toolkit.layers import freeze_layer

from ..bodies import Bodies
from ..reference_frames import transform_paths
from ..trails import TRAIL_LENGTH, Trails

#: Limits on all trails together. With many bodies each trail is shorter and has fewer segments, at the same cost.
MAX_POINTS, MAX_SEGMENTS = 3200, 160


def build_trail_layer(trails: Trails, bodies: Bodies, anchor_tags: list[int]) -> Layer:
    """Split each trail into segments, a row each, whose `fade` rises to 1 at the body."""
    trails.sync_tags(bodies)
    tags, trail_count = trails.tags, max(len(trails.tags), 1)
    segment_count = min(30, MAX_SEGMENTS // trail_count)
    segment_length = min(TRAIL_LENGTH, MAX_POINTS // trail_count) // segment_count
    positions = np.vstack([trails.positions[-segment_count * segment_length :], bodies.get_positions()])
    paths = transform_paths(positions, bodies, anchor_tags)
    indices, columns = _lay_out_segments(tuple(tags), segment_count, segment_length)
    segments = paths.astype(np.complex64).take(indices)
    return {"xs": segments.real, "ys": segments.imag, **columns}


@lru_cache(maxsize=4)
def _lay_out_segments(tags: tuple[int, ...], segment_count: int, segment_length: int) -> tuple[np.ndarray, Layer]:
    """Return each segment's flat indices into an array of positions by time and trail, and its constant columns."""
    rows = segment_length * np.arange(segment_count)[:, None] + np.arange(segment_length + 1)
    indices = (len(tags) * rows[:, None] + np.arange(len(tags))[:, None]).reshape(-1, segment_length + 1)
    fade = (((np.arange(segment_count) + 1) / segment_count) ** 1.5).repeat(len(tags))
    return indices, freeze_layer({"tag": np.tile(np.array(tags, np.int32), segment_count), "fade": fade})
