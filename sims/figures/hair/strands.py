"""The state of all strands, and the kernels' scratch arrays."""

import math
from typing import NamedTuple

import numpy as np

from sims.arrays import F32Cube, F32Matrix, F32Vector, F64Vector
from sims.kernels import kernel

from .external_forces import compute_contact_planes
from .scalp import Roots
from .springs import ROOT_MASSES, run_substeps
from .stability import Mode, compute_max_eigenvalue

#: A greater stretch, or NaN, is clamped to this.
MAX_STRETCH_M = np.float32(1000)


class Material(NamedTuple):
    """Stiffnesses are divided by the mass, and every spring has the same ratio c / k."""

    stiffness_per_s2: float
    bending_per_s2: float = 0.0
    damping_s: float = 0.0
    drag_per_s: float = 0.0
    #: The fraction by which a bending spring's rest length exceeds that of the two springs that it spans.
    body: float = 0.0

    @property
    def prestretch(self) -> float:
        """The ratio of a structural spring's length to its rest length, in a long, straight, unloaded strand."""
        return 1 + self.body * 4 * self.bending_per_s2 / (self.stiffness_per_s2 + 4 * self.bending_per_s2)

    def get_fastest_mode(self, mass_count: int) -> Mode:
        """Return the stretching mode that limits the time step."""
        stiffness_per_s2 = compute_max_eigenvalue(mass_count, self.stiffness_per_s2, self.bending_per_s2)
        return Mode(stiffness_per_s2, self.damping_s * stiffness_per_s2 + self.drag_per_s)


class Strands:
    """Chains of `mass_count` free masses each, which start straight and at rest."""

    def __init__(self, roots: Roots, mass_count: int, length_m: float, origin_m: F64Vector) -> None:
        self.roots, self.count, self.rows = roots, len(roots.length_fraction), mass_count + ROOT_MASSES
        self.spacing_m = self.tile_per_mass(roots.length_fraction * length_m / mass_count)
        self.slice_scale, self.phase = self.tile_per_mass(roots.slice_scale), self.tile_per_mass(roots.phase)
        size = self.rows * self.count
        self.pos_m, self.vel_m_s, self.external_m_s2 = (np.zeros((2, size), np.float32) for _ in range(3))
        self.contact_planes, self.coupling = np.zeros((3, size), np.float32), np.zeros(size, np.float32)
        self.tool_m_s, self.head_m_s = np.zeros(2, np.float32), np.zeros(2, np.float32)
        # The padding beyond the tips holds zero force.
        self.structural, self.bending = (np.zeros((2, size + 2 * self.count), np.float32) for _ in range(2))
        arc_length_m = (np.arange(self.rows)[:, None] - 1) * self.spacing_m[: self.count]
        self.grid_m[:] = (origin_m[:, None] + roots.position_m)[:, None] + roots.direction[:, None] * arc_length_m

    def tile_per_mass(self, values: F64Vector) -> F32Vector:
        """Repeat each strand's value for all its masses."""
        return np.tile(values.astype(np.float32), self.rows)

    @property
    def grid_m(self) -> F32Cube:
        """The positions by axis, index along the strand, and strand."""
        return self.pos_m.reshape(2, self.rows, self.count)

    def drape(self, colliders_m: F32Matrix) -> None:
        """Lay the strands along the external force and around `colliders_m`, approximately at equilibrium."""
        grid_m, external = self.grid_m, self.external_m_s2.reshape(2, self.rows, self.count)
        spacing_m, slice_scale = self.spacing_m[: self.count], self.slice_scale[: self.count]
        contact_planes = np.zeros((3, self.count), np.float32)
        for row in range(ROOT_MASSES, self.rows):
            previous_m, load = grid_m[:, row - 1], external[:, row : row + 6].mean(axis=1)
            link_m = previous_m - grid_m[:, row - 2] + load / (np.hypot(*load) + 1) * spacing_m**2 / 0.025
            next_m = np.ascontiguousarray(previous_m + link_m * spacing_m / (np.hypot(*link_m) + 1e-9))
            compute_contact_planes(contact_planes, next_m, slice_scale, colliders_m)
            link_m = (
                next_m
                - previous_m
                + contact_planes[:2] * np.maximum(0, contact_planes[2] - (contact_planes[:2] * next_m).sum(axis=0))
            )
            grid_m[:, row] = previous_m + link_m * spacing_m / (np.hypot(*link_m) + 1e-9)

    def advance(self, material: Material, substep_count: int, dt_s: float, explicit: bool) -> None:
        """Take `substep_count` time steps, with constant external forces, coupling and contact planes."""
        stiffness, bending, damping_s, drag_per_s, body = material
        run_substeps(
            substep_count, dt_s, explicit, self.count, self.pos_m, self.vel_m_s,
            self.spacing_m / np.float32(material.prestretch), stiffness, bending, 2 * (1 + body), damping_s,
            drag_per_s, self.external_m_s2, self.coupling, self.tool_m_s,
            self.contact_planes, self.head_m_s, self.structural, self.bending,
        )  # fmt: skip

    def get_max_stretch_m(self) -> float:
        """Return the greatest extension of a structural spring from its unloaded length, up to MAX_STRETCH_M."""
        return compute_max_stretch_um(self.pos_m, self.spacing_m, self.count) / 1e6


@kernel(boundscheck=False)
def compute_max_stretch_um(pos_m: F32Matrix, spacing_m: F32Vector, strand_count: int) -> int:
    """Return the greatest length minus spacing, in integer micrometres, since an integer maximum vectorises."""
    x, y = pos_m[0, strand_count:], pos_m[1, strand_count:]
    end_x, end_y = pos_m[0, 2 * strand_count :], pos_m[1, 2 * strand_count :]
    max_stretch_um = np.int32(-1e6 * MAX_STRETCH_M)
    for i in range(len(end_x)):
        stretch = math.sqrt((end_x[i] - x[i]) ** 2 + (end_y[i] - y[i]) ** 2) - spacing_m[i]
        max_stretch_um = max(
            max_stretch_um, np.int32(np.float32(1e6) * (stretch if stretch < MAX_STRETCH_M else MAX_STRETCH_M))
        )
    return int(max_stretch_um)
