"""Chains of masses and damped springs, integrated by explicit or semi-implicit Euler.

Arrays have a row per axis. Mass j of strand s has index j * strand_count + s, so the stride along a strand is
`strand_count`, and each loop sweeps all strands at once. The first two masses of a strand are its root. They move with
the head, and set the strand's initial direction.
"""

import math

import numpy as np

from sims.arrays import F32Matrix, F32Vector
from sims.kernels import inline, kernel

ROOT_MASSES = 2
#: Keeps a division finite when a spring has zero length.
EPSILON_M2 = np.float32(1e-14)


@kernel(boundscheck=False)
def run_substeps(
    substep_count: int, dt_s: float, explicit: bool, strand_count: int, pos_m: F32Matrix, vel_m_s: F32Matrix,
    rest_m: F32Vector, stiffness_per_s2: float, bending_per_s2: float, bending_span: float, damping_s: float,
    drag_per_s: float, external_m_s2: F32Matrix, coupling: F32Vector, tool_m_s: F32Vector,
    contact_planes: F32Matrix, head_m_s: F32Vector, structural: F32Matrix, bending: F32Matrix,
) -> None:  # fmt: skip
    """Take the time steps. Stiffnesses are k / m, and `damping_s` is c / k. The last two arrays are scratch space."""
    for step in range(substep_count):
        compute_spring_forces(structural, pos_m, vel_m_s, strand_count, rest_m, 1.0, stiffness_per_s2, damping_s)
        compute_spring_forces(
            bending, pos_m, vel_m_s, 2 * strand_count, rest_m, bending_span, bending_per_s2, damping_s
        )
        for axis in range(2):
            pos, vel = pos_m[axis], vel_m_s[axis]
            move_roots(pos, vel, strand_count, head_m_s[axis], dt_s)
            integrate(
                pos, vel, strand_count, structural[axis], bending[axis], external_m_s2[axis],
                drag_per_s, coupling, tool_m_s[axis], dt_s, explicit,
            )  # fmt: skip
        resolve_contacts(pos_m, vel_m_s, strand_count, contact_planes, head_m_s, (step + 1) * dt_s)


@inline
def compute_spring_forces(
    force_m_s2: F32Matrix,
    pos_m: F32Matrix,
    vel_m_s: F32Matrix,
    stride: int,
    rest_m: F32Vector,
    span: float,
    stiffness_per_s2: float,
    damping_s: float,
) -> None:
    """Hooke's law, damped along the spring: k (length - rest) + c d(length)/dt.

    A spring joins mass i to mass i + `stride`, and its rest length is `span` times `rest_m`. Its force on the first
    mass is stored at the index of the second, which receives the opposite force.
    """
    k, damping, scale = np.float32(stiffness_per_s2), np.float32(damping_s), np.float32(span)
    x, y, u, v = pos_m[0], pos_m[1], vel_m_s[0], vel_m_s[1]
    end_x, end_y, end_u, end_v = x[stride:], y[stride:], u[stride:], v[stride:]
    force_x, force_y = force_m_s2[0, stride:], force_m_s2[1, stride:]
    for i in range(len(end_x)):
        dx, dy = end_x[i] - x[i], end_y[i] - y[i]
        inv_length = np.float32(1) / math.sqrt(dx * dx + dy * dy + EPSILON_M2)
        extension_rate = ((end_u[i] - u[i]) * dx + (end_v[i] - v[i]) * dy) * inv_length
        tension_per_length = k + k * (damping * extension_rate - scale * rest_m[i]) * inv_length
        force_x[i], force_y[i] = tension_per_length * dx, tension_per_length * dy


@inline
def integrate(
    pos_m: F32Vector,
    vel_m_s: F32Vector,
    strand_count: int,
    structural: F32Vector,
    bending: F32Vector,
    external_m_s2: F32Vector,
    drag_per_s: float,
    coupling: F32Vector,
    tool_m_s: float,
    dt_s: float,
    explicit: bool,
) -> None:
    """Take one time step along one axis. `coupling`, from 0 to 1, blends a mass's velocity towards `tool_m_s`."""
    h, drag, first_free = np.float32(dt_s), np.float32(drag_per_s), ROOT_MASSES * strand_count
    pos, vel = pos_m[first_free:], vel_m_s[first_free:]
    external, weight = external_m_s2[first_free:], coupling[first_free:]
    above, below = structural[first_free:], structural[first_free + strand_count :]
    two_above, two_below = bending[first_free:], bending[first_free + 2 * strand_count :]
    for i in range(len(pos)):
        old = vel[i]
        new = old + h * (below[i] - above[i] + two_below[i] - two_above[i] + external[i] - drag * old)
        new += weight[i] * (tool_m_s - new)
        vel[i] = new
        # The only difference between the two integrators.
        pos[i] += h * (old if explicit else new)


@inline
def move_roots(pos_m: F32Vector, vel_m_s: F32Vector, strand_count: int, head_m_s: float, dt_s: float) -> None:
    """Move the roots with the head, along one axis."""
    for i in range(ROOT_MASSES * strand_count):
        vel_m_s[i] = head_m_s
        pos_m[i] += head_m_s * np.float32(dt_s)


@inline
def resolve_contacts(
    pos_m: F32Matrix,
    vel_m_s: F32Matrix,
    strand_count: int,
    contact_planes: F32Matrix,
    head_m_s: F32Vector,
    elapsed_s: float,
) -> None:
    """Keep each mass outside its contact plane, n . x = offset, which moves with the head. Contact is inelastic."""
    first_free, zero = ROOT_MASSES * strand_count, np.float32(0)
    x, y, u, v = pos_m[0, first_free:], pos_m[1, first_free:], vel_m_s[0, first_free:], vel_m_s[1, first_free:]
    normal_x, normal_y = contact_planes[0, first_free:], contact_planes[1, first_free:]
    offset = contact_planes[2, first_free:]
    head_u, head_v, elapsed = head_m_s[0], head_m_s[1], np.float32(elapsed_s)
    for i in range(len(x)):
        nx, ny = normal_x[i], normal_y[i]
        plane_speed = nx * head_u + ny * head_v
        depth = offset[i] + plane_speed * elapsed - nx * x[i] - ny * y[i]
        closing_speed = plane_speed - nx * u[i] - ny * v[i]
        depth = depth if depth > zero else zero
        closing_speed = closing_speed if (depth > zero) & (closing_speed > zero) else zero
        x[i], y[i] = x[i] + depth * nx, y[i] + depth * ny
        u[i], v[i] = u[i] + closing_speed * nx, v[i] + closing_speed * ny
