"""Encodes and validates the position of the ring and the initial states of the large discs."""

from typing import Any

import numpy as np

from sims.toolkit.state_validation import parse_position

from .box import BOX_SIZE_M
from .discs import MAX_LARGE_DISCS
from .editor import DEFAULT_RING_M, MAX_THROW_SPEED_M_S, BoxEditor
from .scenes import get_large_discs


def encode_edits(editor: BoxEditor) -> dict[str, Any] | None:
    """Return the ring and the large discs as JSON values, or None if they are the scene's."""
    ring, large_discs = editor.ring_m.round(3).tolist(), editor.large_disc_states
    is_default = ring == list(DEFAULT_RING_M) and large_discs == get_large_discs(editor.settings.scene)
    return None if is_default else {"ring": ring, "large": large_discs}


def parse_edits(saved: Any) -> tuple[np.ndarray, list[list[float]]]:
    """Return the ring and the large discs that `encode_edits` encoded, or raise ValueError."""
    if not 1 <= len(saved["large"]) <= MAX_LARGE_DISCS:
        raise ValueError(f"large must list 1 to {MAX_LARGE_DISCS} discs; got {len(saved['large'])}")
    low = (0, 0, -MAX_THROW_SPEED_M_S, -MAX_THROW_SPEED_M_S)
    high = (*BOX_SIZE_M, MAX_THROW_SPEED_M_S, MAX_THROW_SPEED_M_S)
    large_discs = [list(parse_position(disc, low, high, "a large disc")) for disc in saved["large"]]
    return np.array(parse_position(saved["ring"], low[:2], high[:2], "the ring")), large_discs
