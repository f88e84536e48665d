"""The discs' state, and the operations that add, resize and advance them."""

import math

import numpy as np
from numpy.typing import ArrayLike

from sims.arrays import F32Matrix

from .broad_phase import DISC_COUNT, LARGE_COUNT, BroadPhase
from .discs import CAPACITY, FIELD_COUNT, HEIGHT_M, INV_MASS, LARGE_RADIUS_M, MARK, RADIUS, VX, VY, WIDTH_M, X, Y
from .solver import BOUNCE, RESPONSES, run_substeps

MAX_SMALL_RADIUS_M = 0.035
BOX_SIZE_M = np.array([WIDTH_M, HEIGHT_M])


def compute_disc_radius(count: int, coverage: float) -> float:
    """Return the radius at which `count` discs cover the fraction `coverage` of the box, up to a maximum."""
    return min(MAX_SMALL_RADIUS_M, math.sqrt(coverage * WIDTH_M * HEIGHT_M / (math.pi * count)))


class Box:
    """Discs of two sizes and one density."""

    def __init__(self, radius_m: float, method: str = "grid") -> None:
        # The broad phase reads the small radius from the column after the large discs, which must always exist.
        self.table = np.zeros((FIELD_COUNT, CAPACITY + 1), np.float32)
        self.broad_phase = BroadPhase()
        self.radius_m, self.method = radius_m, method
        self.time_s = 0.0
        self.rules: tuple[float, int, bool] = 1.0, BOUNCE, False
        self._update_layout(0, 0)

    @property
    def disc_count(self) -> int:
        return int(self.broad_phase.header[DISC_COUNT])

    @property
    def large_count(self) -> int:
        return int(self.broad_phase.header[LARGE_COUNT])

    @property
    def discs(self) -> F32Matrix:
        """The columns of the table that are in use."""
        return self.table[:, : self.disc_count]

    def add_discs(self, states: ArrayLike, large: bool = False) -> None:
        """Add small discs at the end, or large ones after the other large ones. `states` has rows x, y, vx and vy."""
        states = np.reshape(states, (4, -1))
        added_count, count = states.shape[1], self.disc_count
        insert_index = self.large_count if large else count
        self.table[:, insert_index + added_count : count + added_count] = self.table[:, insert_index:count].copy()
        new_discs = self.table[:, insert_index : insert_index + added_count]
        new_discs[:] = 0
        new_discs[: VY + 1], new_discs[INV_MASS] = states, 1
        self._update_layout(self.large_count + added_count * large, count + added_count)

    def configure(self, radius_m: float, method: str) -> None:
        """Set the radius of the small discs and the broad phase's `method`."""
        self.radius_m, self.method = radius_m, method
        self._update_layout(self.large_count, self.disc_count)

    def set_rules(self, restitution: float = 1.0, response: str = "bounce", spreading: bool = False) -> None:
        """Set the collision response."""
        self.rules = float(restitution), RESPONSES.index(response), spreading

    def step(self) -> None:
        header, points, buffers, nodes, boxes = self.broad_phase.arrays
        restitution, response, spreading = self.rules
        self.time_s += run_substeps(
            self.table, header, points, buffers, nodes, boxes, self.radius_m, restitution, response, spreading
        )

    def restore_mass(self, index: int) -> None:
        """Give a held or frozen disc its finite mass again."""
        self.table[INV_MASS, index] = (self.radius_m / LARGE_RADIUS_M) ** 2 if index < self.large_count else 1

    def clear_marks(self) -> None:
        """Unfreeze every small disc, and clear every mark."""
        self.table[MARK], self.table[INV_MASS, self.large_count :] = 0, 1

    def scale_speeds(self, factor: float) -> None:
        self.discs[VX : VY + 1] *= factor

    def _update_layout(self, large_count: int, disc_count: int) -> None:
        self.broad_phase.configure(self.method, large_count, disc_count, self.radius_m)
        self.table[RADIUS, :large_count], self.table[RADIUS, large_count:] = LARGE_RADIUS_M, self.radius_m
        for index in range(large_count):
            self.restore_mass(index)
        positions, radii = self.discs[X : Y + 1], self.discs[RADIUS]
        np.clip(positions, radii, BOX_SIZE_M.astype(np.float32)[:, None] - radii, out=positions)
