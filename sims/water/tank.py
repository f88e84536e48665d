"""A closed tank with its particles and a ball. All state is in the tank's frame."""

import math
from typing import NamedTuple

import numpy as np

from sims.arrays import F32Matrix, F64Matrix, I32Vector

from .solver import run_substeps, sort_particles
from .sph import CELLS_PER_SUPPORT, ID_ROW, LANE_COUNT, ROW_PITCH, SUPPORT_SPACINGS

SUBSTEPS = 15
#: The maximum number of spacings that sound crosses in a substep.
MAX_COURANT_NUMBER = 0.95
#: The maximum of viscosity × substep / spacing².
MAX_DIFFUSION_NUMBER = 0.12
WATER_KG_M3 = 1000.0
#: A negative radius puts the ball outside every particle's support.
NO_BALL = (0.0, 0.0, 0.0, 0.0, -1.0)


class NeighbourSearch(NamedTuple):
    """All positions, and the indices into them of one particle, its candidates in nearby cells, and its neighbours."""

    pos_m: F32Matrix
    particle_index: int
    candidates: I32Vector
    neighbours: I32Vector


def compute_spacing_m(area_m2: float, count: int) -> float:
    """Return the spacing at which `count` particles fill `area_m2`."""
    return math.sqrt(area_m2 / (count * ROW_PITCH))


def build_lattice(width_m: float, count: int, spacing_m: float) -> F64Matrix:
    """Return `count` positions in staggered rows from the origin, at the rest density."""
    column_count = max(1, round(width_m / spacing_m - 0.35))
    pitch_m = width_m / (column_count + 0.35)
    row, column = np.divmod(np.arange(count), column_count)
    return np.array([(column + 0.425 + row % 2 / 2) * pitch_m, (row + 0.5) * ROW_PITCH * spacing_m**2 / pitch_m])


class Tank:
    """Holds up to `capacity` particles, which are `spacing_m` apart at rest."""

    def __init__(self, width_m: float, height_m: float, spacing_m: float, capacity: int) -> None:
        self.size_m = np.array([width_m, height_m])
        self.spacing_m, self.support_m, self.capacity = spacing_m, SUPPORT_SPACINGS * spacing_m, capacity
        self.particle_m2 = ROW_PITCH * spacing_m**2
        self.count, self.tilt_rad, self.inspected_id = 0, 0.0, 0
        self.ball, self.ball_force = np.array(NO_BALL), np.zeros(2)
        self.state, self.sorted_state = (np.zeros((ID_ROW + 1, capacity + LANE_COUNT), np.float32) for _ in range(2))
        self.density, self.pressure_term, self.ax, self.ay = (
            np.zeros(capacity + LANE_COUNT, np.float32) for _ in range(4)
        )
        # The tank is bounded, so every cell has its own bucket, and no range of buckets wraps around.
        self.row_stride = math.ceil(width_m / self.support_m * CELLS_PER_SUPPORT) + CELLS_PER_SUPPORT + 1
        bucket_count = self.row_stride * (math.ceil(height_m / self.support_m) + 2)
        self.bucket_starts = np.zeros(bucket_count + 1, np.int32)
        self.indices = np.arange(capacity, dtype=np.int32)
        self.state[ID_ROW, :capacity] = self.indices
        self.buckets = np.zeros_like(self.indices)

    @property
    def pos_m(self) -> F32Matrix:
        return self.state[:2, : self.count]

    @property
    def vel_m_s(self) -> F32Matrix:
        return self.state[2:4, : self.count]

    def get_indices_by_id(self) -> I32Vector:
        """Return each particle's current index in `state`, in order of ID."""
        indices = np.empty(self.count, np.int32)
        indices[self.state[ID_ROW, : self.count].astype(np.int32)] = self.indices[: self.count]
        return indices

    def filter_free_points(self, pos_m: F64Matrix) -> F64Matrix:
        """Return the points of `pos_m` that are inside the tank and outside the ball."""
        margin_m = 0.3 * self.spacing_m
        inside = ((pos_m > margin_m) & (pos_m < self.size_m[:, None] - margin_m)).all(axis=0)
        return pos_m[:, inside & (np.hypot(*(pos_m - self.ball[:2, None])) > self.ball[4] + margin_m)]

    def add(self, pos_m: F64Matrix, vel_m_s: tuple[float, float] = (0, 0)) -> None:
        """Add particles. Any beyond `capacity` replace the lowest."""
        if not ((pos_m >= 0) & (pos_m <= self.size_m[:, None])).all():
            raise ValueError(f"pos_m must be inside the tank, from (0, 0) to {tuple(self.size_m.tolist())}")
        new_count = min(pos_m.shape[1], self.capacity - self.count)
        indices = np.concatenate(
            [self.indices[self.count : self.count + new_count], self.indices[: pos_m.shape[1] - new_count]]
        )
        self.state[:2, indices], self.state[2:4, indices] = pos_m, np.reshape(vel_m_s, (2, 1))
        self.state[4, indices] = 1
        self.count += new_count

    def get_max_substep_s(self, sound_m_s: float, viscosity_m2_s: float) -> float:
        """Return the longest stable substep."""
        return 1 / math.hypot(
            sound_m_s / (MAX_COURANT_NUMBER * self.spacing_m),
            viscosity_m2_s / (MAX_DIFFUSION_NUMBER * self.spacing_m**2),
        )

    def advance(
        self,
        step_s: float,
        sound_m_s: float,
        viscosity_m2_s: float,
        gravity_m_s2: float,
        ball_kg_m3: float = math.inf,
        turn_rad: float = 0.0,
    ) -> None:
        """Take one step, while the tank rotates about its center. A ball of infinite density keeps its velocity."""
        ball_inv_mass = WATER_KG_M3 * self.particle_m2 / (ball_kg_m3 * math.pi * self.ball[4] ** 2)
        run_substeps(
            SUBSTEPS, step_s / SUBSTEPS, self.count, self.state, self.sorted_state,
            self.bucket_starts, self.row_stride, self.buckets, self.density, self.pressure_term, self.ax, self.ay,
            self.size_m, self.tilt_rad, turn_rad / step_s, self.ball, self.ball_force, float(ball_inv_mass),
            self.spacing_m, sound_m_s, viscosity_m2_s, gravity_m_s2,
        )  # fmt: skip
        self.tilt_rad += turn_rad

    def search(self) -> NeighbourSearch:
        """Find the neighbours of particle `inspected_id` as a substep would, without changing `state`."""
        sort_particles(
            self.count, self.state, self.sorted_state, self.support_m, self.bucket_starts, self.row_stride, self.buckets
        )
        index = int((self.sorted_state[ID_ROW, : self.count] == self.inspected_id).argmax())
        pos_m = self.sorted_state[:2, : self.count]
        center_buckets = self.buckets[index] + self.row_stride * np.arange(-1, 2)
        bucket_ranges = [center_buckets - CELLS_PER_SUPPORT, center_buckets + CELLS_PER_SUPPORT + 1]
        ranges = self.bucket_starts[np.maximum(bucket_ranges, 0)].T
        candidates = np.concatenate([self.indices[start:end] for start, end in ranges])
        candidates = candidates[candidates != index]
        return NeighbourSearch(
            pos_m, index, candidates, candidates[np.hypot(*(pos_m[:, candidates] - pos_m[:, [index]])) < self.support_m]
        )

    def get_rotation(self) -> F64Matrix:
        """Return the matrix that converts a vector from the tank's frame to the world's."""
        cos, sin = math.cos(self.tilt_rad), math.sin(self.tilt_rad)
        return np.array([[cos, -sin], [sin, cos]])

    def to_world(self, pos_m: np.ndarray) -> F32Matrix:
        """Convert points, with a row per axis, to the world's frame, whose origin is the tank's center."""
        x, y = (pos_m - self.size_m[:, None] / 2).astype(np.float32)
        rotation = self.get_rotation().astype(np.float32)
        return rotation[:, :1] * x + rotation[:, 1:] * y

    def from_world(self, point_m: np.ndarray | tuple[float, float]) -> np.ndarray:
        """Convert one point to the tank's frame."""
        return np.asarray(point_m) @ self.get_rotation() + self.size_m / 2
