"""The contents of the room: particles, the links between them, and the blobs that rings of them enclose."""

from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from sims.arrays import F64Matrix, F64Vector, I32Matrix, I32Vector

#: The room spans -HALF_WIDTH_M ≤ x ≤ HALF_WIDTH_M and 0 ≤ y ≤ HEIGHT_M.
HALF_WIDTH_M, HEIGHT_M = 2.0, 2.5
#: The radius of a bead, the smallest particle, which is also half the thickness of a link.
BEAD_RADIUS_M = 0.024
MIN_POSITION_M = np.array([BEAD_RADIUS_M - HALF_WIDTH_M, BEAD_RADIUS_M])
MAX_POSITION_M = np.array([HALF_WIDTH_M - BEAD_RADIUS_M, HEIGHT_M - BEAD_RADIUS_M])
MIN_MASS_KG, MAX_MASS_KG = 0.01, 10.0
#: A particle of 1 kg has this radius. The area of any other is in proportion to its mass.
UNIT_MASS_RADIUS_M = 0.075
MAX_PARTICLES, MAX_LINKS = 600, 1000
HUE_COUNT = 5


class Kind(IntEnum):
    """A link's material. Only ELASTIC has compliance."""

    ROPE = 0
    CHAIN = 1
    BEAM = 2
    ELASTIC = 3


@dataclass
class Rig:
    """Positions and velocities have a row per axis."""

    pos_m: F64Matrix
    vel_m_s: F64Matrix
    mass_kg: F64Vector
    pinned: NDArray[np.bool]
    #: A row for each link: the two particles that it joins.
    links: I32Matrix
    kinds: I32Vector
    rest_length_m: F64Vector
    #: A row for each blob: its first particle, one past its last, and its hue. They run anticlockwise.
    blobs: I32Matrix
    rest_area_m2: F64Vector

    @classmethod
    def empty(cls) -> Rig:
        """Return a rig with no particles."""
        particles = np.zeros((2, 0)), np.zeros((2, 0)), np.zeros(0), np.zeros(0, np.bool)
        links = np.zeros((0, 2), np.int32), np.zeros(0, np.int32), np.zeros(0)
        return cls(*particles, *links, np.zeros((0, 3), np.int32), np.zeros(0))

    def __len__(self) -> int:
        return len(self.mass_kg)

    def copy(self) -> Rig:
        """Return a deep copy."""
        return replace(self, **{name: values.copy() for name, values in vars(self).items()})

    @property
    def radius_m(self) -> F64Vector:
        """The radius of each particle."""
        return np.maximum(BEAD_RADIUS_M, UNIT_MASS_RADIUS_M * np.sqrt(self.mass_kg))

    def get_link_ends_m(self) -> tuple[F64Matrix, F64Matrix]:
        """Return the start positions and the end positions of the links."""
        return self.pos_m[:, self.links[:, 0]], self.pos_m[:, self.links[:, 1]]

    def get_link_lengths_m(self) -> F64Vector:
        start_m, end_m = self.get_link_ends_m()
        return np.hypot(*(end_m - start_m))

    def add_particles(self, points_m: NDArray, mass_kg: float) -> list[int]:
        """Add particles at rest, and return their indices."""
        first, count = len(self), points_m.shape[1]
        if first + count > MAX_PARTICLES:
            raise ValueError(f"the room holds {MAX_PARTICLES} particles; cut something away first")
        self.pos_m = np.ascontiguousarray(
            np.hstack([self.pos_m, points_m.clip(MIN_POSITION_M[:, None], MAX_POSITION_M[:, None])])
        )
        self.vel_m_s = np.hstack([self.vel_m_s, np.zeros((2, count))])
        self.mass_kg = np.append(self.mass_kg, np.full(count, mass_kg))
        self.pinned = np.append(self.pinned, np.zeros(count, np.bool))
        return list(range(first, first + count))

    def add_links(self, pairs: list[tuple[int, int]], kind: Kind, rest_ratio: float = 1.0) -> None:
        """Join `pairs` of particles. A link's rest length is `rest_ratio` times its current length."""
        new_links = np.array([pair for pair in pairs if pair[0] != pair[1]], np.int32).reshape(-1, 2)
        if len(self.links) + len(new_links) > MAX_LINKS:
            raise ValueError(f"the room holds {MAX_LINKS} links; cut something away first")
        self.links = np.vstack([self.links, new_links])
        self.kinds = np.append(self.kinds, np.full(len(new_links), kind, np.int32))
        new_rest_m = np.maximum(rest_ratio * self.get_link_lengths_m()[len(self.rest_length_m) :], BEAD_RADIUS_M)
        self.rest_length_m = np.append(self.rest_length_m, new_rest_m)

    def get_blob_ids(self) -> I32Vector:
        """Return the index of each particle's blob, or -1."""
        blob_ids = np.full(len(self), -1, np.int32)
        for blob, (first, end, _) in enumerate(self.blobs):
            blob_ids[first:end] = blob
        return blob_ids

    def get_linked_mask(self) -> NDArray[np.bool]:
        """Return whether each particle has a link."""
        return np.bincount(self.links.ravel(), minlength=len(self)) > 0

    def cut(self, cut_links: NDArray[np.bool], hit_particles: NDArray[np.bool]) -> None:
        """Remove `cut_links` and the blobs that they bound, then any unlinked bead and any unlinked `hit_particles`."""
        link_blob_ids = self.get_blob_ids()[self.links[cut_links]]
        is_intact = np.ones(len(self.blobs), np.bool)
        is_intact[link_blob_ids[(link_blob_ids[:, 0] == link_blob_ids[:, 1]) & (link_blob_ids[:, 0] >= 0), 0]] = False
        is_bead = self.get_linked_mask() & (self.radius_m < 2 * BEAD_RADIUS_M)
        self.blobs, self.rest_area_m2 = self.blobs[is_intact], self.rest_area_m2[is_intact]
        self.links = self.links[~cut_links]
        self.kinds = self.kinds[~cut_links]
        self.rest_length_m = self.rest_length_m[~cut_links]

        is_kept = self.get_linked_mask() | ~(is_bead | hit_particles)
        new_indices = np.append(0, np.cumsum(is_kept)).astype(np.int32)
        self.links, self.blobs[:, :2] = new_indices[self.links], new_indices[self.blobs[:, :2]]
        self.pos_m, self.vel_m_s = self.pos_m.compress(is_kept, axis=1), self.vel_m_s.compress(is_kept, axis=1)
        self.mass_kg, self.pinned = self.mass_kg[is_kept], self.pinned[is_kept]
