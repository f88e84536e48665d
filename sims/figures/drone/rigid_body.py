"""A rigid body under the Newton-Euler equations, by semi-implicit Euler: velocities first, then the pose from them."""

from typing import NamedTuple

from sims.kernels import inline

from .airframe import MASS_KG, apply_inertia, apply_inverse_inertia
from .vectors import Quaternion, Vector, add_scaled, multiply_quaternions, quaternion_from_rotvec, rotate_inverse, scale


class RigidBody(NamedTuple):
    """Position and velocity are in the world frame, and the angular velocity is in the body frame."""

    pos_m: Vector
    vel_m_s: Vector
    attitude: Quaternion
    spin_rad_s: Vector


@inline
def integrate_body(body: RigidBody, force_n: Vector, torque_n_m: Vector, gyroscopic: bool, dt_s: float) -> RigidBody:
    """Take one substep of m dv/dt = F and I dω/dt = τ - ω × Iω. F is in the world frame, and τ in the body frame.

    The gyroscopic term states that the momentum Iω is constant in the world frame while the body rotates. Added as a
    torque, it would increase the momentum's magnitude at every step. We apply it as a rotation, which conserves that
    exactly.
    """
    vel_m_s = add_scaled(body.vel_m_s, force_n, dt_s / MASS_KG)
    momentum = add_scaled(apply_inertia(body.spin_rad_s), torque_n_m, dt_s)
    rotation = quaternion_from_rotvec(scale(apply_inverse_inertia(momentum), dt_s))
    if gyroscopic:
        # Rotating at the midpoint angular velocity conserves the energy too.
        midpoint_momentum = scale(add_scaled(momentum, rotate_inverse(rotation, momentum), 1.0), 0.5)
        rotation = quaternion_from_rotvec(scale(apply_inverse_inertia(midpoint_momentum), dt_s))
        momentum = rotate_inverse(rotation, momentum)
    return RigidBody(
        add_scaled(body.pos_m, vel_m_s, dt_s),
        vel_m_s,
        multiply_quaternions(body.attitude, rotation),
        apply_inverse_inertia(momentum),
    )
