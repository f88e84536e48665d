"""The box of discs, with the edits that the reader can make to it."""

import math
from collections.abc import Callable

import numpy as np

from sims.chance import sample_unit_disc

from . import scenes
from .box import BOX_SIZE_M, Box, compute_disc_radius
from .discs import LARGE_RADIUS_M, MAX_LARGE_DISCS, MAX_SMALL_DISCS, VX, VY
from .metrics import compute_totals
from .settings import CollisionsSettings

DEFAULT_RING_M = (1.25, 0.72)
#: The maximum speed of a dragged disc. Heating also stops above it.
MAX_THROW_SPEED_M_S = 3.0
#: Pouring adds this fraction of the discs at each step.
POUR_FRACTION = 0.004


class BoxEditor:
    """Owns the box and the range query's ring. It calls `on_change` after an edit to either."""

    box: Box

    def __init__(self, settings: CollisionsSettings, on_change: Callable[[], None]) -> None:
        self.settings, self.on_change = settings, on_change
        self.ring_m = np.array(DEFAULT_RING_M)
        #: Each large disc's initial x, y, vx and vy: as it was last released, or else from the scene.
        self.large_disc_states = scenes.get_large_discs(settings.scene)
        self.message = ""

    def rebuild_box(self) -> None:
        """Replace the box with one in its initial state."""
        settings, large_discs = self.settings, self.large_disc_states
        self.box = box = Box(compute_disc_radius(settings.count, settings.coverage), settings.method)
        box.set_rules(settings.restitution, settings.response, settings.spreading)
        box.add_discs(np.transpose(large_discs), large=True)
        box.add_discs(
            scenes.build_small_discs(settings.scene, settings.count, box.radius_m, large_discs, settings.seed)
        )
        self.message = ""
        self.reset_reference_totals()

    def reset_reference_totals(self) -> None:
        """Measure conservation from the current state, because an edit has changed the energy or the momentum."""
        self.reference_totals = compute_totals(self.box.table, self.box.disc_count)
        self.on_change()

    def heat_discs(self) -> None:
        is_too_fast = np.hypot(*self.box.discs[VX : VY + 1]).max() > MAX_THROW_SPEED_M_S
        self.message = "The discs are as hot as this box can take." if is_too_fast else ""
        self.box.scale_speeds(1 if is_too_fast else math.sqrt(2))
        self.reset_reference_totals()

    def cool_discs(self) -> None:
        self.message = ""
        self.box.scale_speeds(math.sqrt(0.5))
        self.reset_reference_totals()

    def release_disc(self, index: int, velocity_m_s: np.ndarray) -> None:
        """Free the held disc `index`. A large disc's position and velocity become its initial state."""
        box = self.box
        box.table[VX : VY + 1, index] = velocity_m_s
        box.restore_mass(index)
        if index < box.large_count:
            self.large_disc_states[index] = [round(value, 3) for value in box.table[: VY + 1, index].tolist()]
        self.reset_reference_totals()

    def pour_discs(self, position_m: np.ndarray, velocity_m_s: np.ndarray) -> None:
        """Add a cluster of small discs. All small discs shrink to keep the coverage constant."""
        box, settings = self.box, self.settings
        small_count = box.disc_count - box.large_count
        added_count = min(math.ceil(POUR_FRACTION * settings.count), MAX_SMALL_DISCS - small_count)
        if not added_count:
            self.message = f"The box is full: it holds {MAX_SMALL_DISCS:,} small discs."
            return
        offsets = sample_unit_disc(settings.seed + box.disc_count, added_count)
        positions_m = position_m[:, None] + 3 * box.radius_m * math.sqrt(added_count) * offsets
        box.add_discs(np.vstack([positions_m, velocity_m_s[:, None] + 2 * scenes.SPEED_M_S * offsets]))
        settings.count = max(settings.count, small_count + added_count)
        box.configure(compute_disc_radius(settings.count, settings.coverage), settings.method)
        self.reset_reference_totals()

    def add_large_disc(self, position_m: np.ndarray) -> None:
        if self.box.large_count == MAX_LARGE_DISCS:
            self.message = f"The box holds {MAX_LARGE_DISCS} large discs. Press Start over to clear them."
            return
        x, y = np.clip(position_m, LARGE_RADIUS_M, BOX_SIZE_M - LARGE_RADIUS_M).round(3).tolist()
        self.large_disc_states.append([x, y, 0.0, 0.0])
        self.box.add_discs(self.large_disc_states[-1], large=True)
        self.reset_reference_totals()
