"""Validates the saved training progress, which is [particle count, step count]. Restoring it repeats the training."""

from typing import Any

import param

from sims.settings import parse_value
from sims.toolkit.url_state import MAX_VALUE_LENGTH


def can_restore_training(text: str) -> bool:
    """Repeating the training on a longer `text` would take minutes."""
    return len(text) <= MAX_VALUE_LENGTH


def parse_training(saved: Any, text: str, max_steps: int, particles_setting: param.Parameter) -> tuple[int, int]:
    """Return the particle count and the step count in `saved`, or raise ValueError."""
    particle_count, step_count = saved
    if type(step_count) is not int or not 0 <= step_count <= max_steps:
        raise ValueError(f"training on this text has from 0 to {max_steps} steps; got {step_count!r:.40}")
    if not can_restore_training(text):
        raise ValueError(f"the state requests training on more text than a link can hold; got {len(text):,} characters")
    return parse_value(particles_setting, particle_count), step_count
