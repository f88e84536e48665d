"""A step of position-based dynamics: predict, project the constraints, recover velocities."""

import math
from typing import NamedTuple

import numpy as np

from sims.arrays import F64Matrix, F64Vector, I32Matrix
from sims.kernels import inline, kernel
from sims.numerics.pbd import EPSILON, predict_positions, recover_velocities

from .constraints import (
    CURRENT_GAP,
    MULTIPLIER,
    REST_GAP,
    project_areas,
    project_contacts,
    project_links,
    project_walls,
    update_approach_bound,
)
from .contacts import ContactFinder
from .graph_colouring import PADDING, order_constraints
from .interleaved import deinterleave_positions, interleave_positions
from .rig import HALF_WIDTH_M, HEIGHT_M, Kind, Rig

STEP_S = 1 / 60
#: Every correction becomes velocity, so without this limit a large one could cause tunnelling.
MAX_SPEED_M_S = 15.0
#: For the same reason, shapes that overlap at the start of a step separate no faster than this.
MAX_DEPENETRATION_M_S = 1.0
#: A grab closes the distance to its target in this time, with at most this force beyond the particle's weight.
GRAB_TIME_CONSTANT_S, MAX_GRAB_FORCE_N = 0.03, 120.0


class Physics(NamedTuple):
    """The settings that the solver reads."""

    method: str = "xpbd"
    substeps: int = 20
    iterations: int = 4
    compliance: float = 2e-3
    stiffness: float = 0.013
    gravity: float = 9.81
    damping: float = 0.15
    friction: float = 0.3


class Solver:
    """Advances one rig. Create another when anything but the rig's positions and velocities changes."""

    def __init__(self, rig: Rig, physics: Physics, kinematic_particle: int | None = None) -> None:
        """`kinematic_particle` keeps whatever velocity it is given, as a pin does."""
        self.rig, self.physics, self.contacts = rig, physics, ContactFinder(rig)
        is_kinematic = rig.pinned | (np.arange(len(rig)) == kinematic_particle)
        self.inv_mass = np.where(is_kinematic, 0, 1 / rig.mass_kg)
        #: Each particle's maximum offset from the centre of the room, interleaved as x, y, x, y.
        self.max_offsets_m = (
            np.where(is_kinematic, np.inf, -rig.radius_m)[:, None] + [HALF_WIDTH_M, HEIGHT_M / 2]
        ).ravel()
        self.acc_m_s2 = np.outer([0, -physics.gravity], ~is_kinematic).astype(np.float64)
        #: The fraction of each velocity that remains after one step's damping.
        self.damping_factors = np.where([is_kinematic, is_kinematic], 1, math.exp(-physics.damping * STEP_S))
        self.predicted_m, self.scratch = np.zeros_like(rig.pos_m), np.zeros((4, 2 * len(rig)))
        self.dt_s = STEP_S / physics.substeps
        is_on_left = rig.pos_m[0, rig.links].sum(axis=1) < 0
        #: Whether each link uses PBD rather than XPBD.
        self.uses_pbd = is_on_left if physics.method == "both" else np.full_like(is_on_left, physics.method == "pbd")
        #: The links in projection order: their indices, their particles and their parameters.
        self.link_order = order = order_constraints(rig.links, 2, len(rig))
        self.links = np.vstack([rig.links, np.zeros(2, np.int32)])[order]
        self.link_table = self.build_link_table(self.dt_s)
        #: The index of each link in `link_order`.
        self.inverse_order = order.argsort()[np.count_nonzero(order == PADDING) :]

    def build_link_table(self, dt_s: float) -> F64Matrix:
        """Return a column for each entry of `link_order`, with the rows that `project_links` reads."""
        rig, is_elastic, uses_pbd = self.rig, self.rig.kinds == Kind.ELASTIC, self.uses_pbd
        alpha_tilde = np.where(is_elastic & ~uses_pbd, self.physics.compliance / dt_s**2, 0)
        stiffness = np.where(is_elastic & uses_pbd, self.physics.stiffness, 1)
        w_a, w_b = self.inv_mass[rig.links.T]
        effective_mass_kg = (w_a + w_b > 0) * stiffness / (w_a + w_b + alpha_tilde + EPSILON)
        # The last column stays zero. PADDING selects it.
        link_table = np.zeros((MULTIPLIER + 1, len(effective_mass_kg) + 1))
        link_table[:MULTIPLIER, :-1] = rig.rest_length_m, alpha_tilde, effective_mass_kg, w_a, w_b
        return link_table.take(self.link_order, 1)

    def step(self, grabbed_particle: int = -1, target_m: F64Vector | tuple[float, float] = (0.0, 0.0)) -> None:
        """Advance by STEP_S, and pull `grabbed_particle`, unless it is -1, towards `target_m`."""
        rig = self.rig
        rig.vel_m_s *= self.damping_factors
        self.solve(self.contacts.find(STEP_S), grabbed_particle, target_m)
        damp_links(rig.pos_m, rig.vel_m_s, self.inv_mass, rig.links)

    def solve(
        self, contacts: I32Matrix, grabbed_particle: int = -1, target_m: F64Vector | tuple[float, float] = (0.0, 0.0)
    ) -> None:
        """Run one step's substeps with the `contacts` that were last found."""
        rig, physics = self.rig, self.physics
        run_substeps(
            physics.substeps, physics.iterations, self.dt_s,
            rig.pos_m, self.predicted_m, rig.vel_m_s, self.acc_m_s2, self.inv_mass,
            self.links, self.link_table, rig.blobs, rig.rest_area_m2, self.scratch,
            contacts, self.contacts.gaps_m, self.max_offsets_m, physics.friction,
            grabbed_particle, *target_m,
        )  # fmt: skip

    def tensions_n(self) -> F64Vector:
        """Return the force in each link over the last substep, -λ / dt². It is negative in compression."""
        return self.link_table[MULTIPLIER].take(self.inverse_order) / -(self.dt_s**2)


@kernel(boundscheck=False)
def run_substeps(
    substeps: int,
    iterations: int,
    dt_s: float,
    pos_m: F64Matrix,
    predicted_m: F64Matrix,
    vel_m_s: F64Matrix,
    acc_m_s2: F64Matrix,
    inv_mass: F64Vector,
    links: I32Matrix,
    link_table: F64Matrix,
    blobs: I32Matrix,
    rest_area_m2: F64Vector,
    scratch: F64Matrix,
    contacts: I32Matrix,
    gaps_m: F64Matrix,
    max_offsets_m: F64Vector,
    friction: float,
    grabbed_particle: int,
    target_x_m: float,
    target_y_m: float,
) -> None:
    """Run algorithm 1 of Macklin, Müller and Chentanez (2016) `substeps` times."""
    points, previous, gradients, last_checked, approach_m = scratch[0], scratch[1], scratch[2], scratch[3], 0.0
    interleave_positions(last_checked, pos_m)
    for _ in range(substeps):
        if grabbed_particle >= 0:
            apply_grab_force(pos_m, vel_m_s, acc_m_s2, inv_mass, grabbed_particle, target_x_m, target_y_m, dt_s)
        interleave_positions(previous, pos_m)
        begin_substep(link_table, gaps_m, dt_s)
        predict_positions(pos_m, predicted_m, vel_m_s, acc_m_s2, dt_s)
        interleave_positions(points, pos_m)
        for _ in range(iterations):
            project_links(points, links, link_table)
            project_areas(points, inv_mass, blobs, rest_area_m2, gradients)
            if len(contacts):
                approach_m += update_approach_bound(points, last_checked)
                project_contacts(points, previous, inv_mass, contacts, gaps_m, friction, approach_m)
            project_walls(points, previous, max_offsets_m, friction)
        deinterleave_positions(pos_m, points)
        recover_velocities(vel_m_s, pos_m, predicted_m, dt_s)
        clamp_velocities(vel_m_s)


@inline
def add_velocity(vel_m_s: F64Matrix, i: int, scale: float, dx: float, dy: float) -> None:
    """Add `scale` times (dx, dy) to the velocity of particle `i`."""
    vel_m_s[0, i] += scale * dx
    vel_m_s[1, i] += scale * dy


@inline
def begin_substep(link_table: F64Matrix, gaps_m: F64Matrix, dt_s: float) -> None:
    """Zero the Lagrange multipliers, and reduce the overlap that each contact allows."""
    link_table[MULTIPLIER, :] = 0
    current_gaps_m, rest_gaps_m = gaps_m[CURRENT_GAP], gaps_m[REST_GAP]
    for contact in range(len(current_gaps_m)):
        current_gaps_m[contact] = min(current_gaps_m[contact] + MAX_DEPENETRATION_M_S * dt_s, rest_gaps_m[contact])


@inline
def apply_grab_force(
    pos_m: F64Matrix,
    vel_m_s: F64Matrix,
    acc_m_s2: F64Matrix,
    inv_mass: F64Vector,
    i: int,
    x: float,
    y: float,
    dt: float,
) -> None:
    """Accelerate particle `i` towards (x, y). The force is limited, so it cannot push one shape through another."""
    max_acc_m_s2 = MAX_GRAB_FORCE_N * inv_mass[i] - acc_m_s2[1, i]
    dx, dy = x - pos_m[0, i], y - pos_m[1, i]
    # Limit the speed to one from which the force can stop the particle in time.
    braking_s = math.sqrt(math.sqrt(dx * dx + dy * dy) / (MAX_GRAB_FORCE_N * inv_mass[i] + EPSILON))
    rate = 1 / max(GRAB_TIME_CONSTANT_S, dt, braking_s)
    dvx, dvy = rate * dx - vel_m_s[0, i], rate * dy - vel_m_s[1, i] - acc_m_s2[1, i] * dt
    add_velocity(vel_m_s, i, min(1.0, max_acc_m_s2 * dt / (math.sqrt(dvx * dvx + dvy * dvy) + EPSILON)), dvx, dvy)


@inline
def clamp_velocities(vel_m_s: F64Matrix) -> None:
    """Clamp each component of velocity to MAX_SPEED_M_S."""
    for axis in range(2):
        vel = vel_m_s[axis]
        for i in range(len(vel)):
            vel[i] = min(max(vel[i], -MAX_SPEED_M_S), MAX_SPEED_M_S)


@kernel(boundscheck=False)
def damp_links(pos_m: F64Matrix, vel_m_s: F64Matrix, inv_mass: F64Vector, links: I32Matrix) -> None:
    """Halve the rate at which each link changes length. This conserves linear and angular momentum."""
    for link in range(len(links)):
        a, b = links[link, 0], links[link, 1]
        dx, dy = pos_m[0, a] - pos_m[0, b], pos_m[1, a] - pos_m[1, b]
        separation_rate = (vel_m_s[0, a] - vel_m_s[0, b]) * dx + (vel_m_s[1, a] - vel_m_s[1, b]) * dy
        impulse = 0.5 * separation_rate / ((dx * dx + dy * dy) * (inv_mass[a] + inv_mass[b]) + EPSILON)
        add_velocity(vel_m_s, a, -impulse * inv_mass[a], dx, dy)
        add_velocity(vel_m_s, b, impulse * inv_mass[b], dx, dy)
