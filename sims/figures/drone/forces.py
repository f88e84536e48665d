"""The wrenches on the body. Each is a force in the world frame and a torque in the body frame."""

import math

from sims.arrays import F64Vector
from sims.kernels import inline

from . import airframe
from .airframe import (
    FOOT_SPREAD,
    LEG_M,
    MOTOR_TIME_CONSTANT_S,
    ROTOR_RADIUS_M,
    THRUST_N_S2,
    TORQUE_M,
    get_hub_m,
    get_yaw_sign,
)
from .rigid_body import RigidBody
from .vectors import Vector, add_scaled, clamp_norm, cross, norm, rotate, rotate_inverse, scale

Wrench = tuple[Vector, Vector]

FLOOR_N_M, FLOOR_N_S_M, FRICTION = 4000.0, 25.0, 0.6
#: A spring-damper boundary, at this distance along x and z and at this height, contains an unstable craft.
BOUNDARY_M, CEILING_M, BOUNDARY_N_M, BOUNDARY_N_S_M = 2.6, 3.0, 150.0, 12.0
#: The pointer pulls through a spring-damper tether.
TETHER_N_M, TETHER_N_S_M, MAX_TETHER_N = 70.0, 5.0, 45.0


@inline
def add_wrenches(a: Wrench, b: Wrench) -> Wrench:
    return add_scaled(a[0], b[0], 1.0), add_scaled(a[1], b[1], 1.0)


@inline
def compute_point_wrench(body: RigidBody, point_m: Vector, force_n: Vector) -> Wrench:
    """Return the wrench of `force_n` applied at `point_m` of the body."""
    return force_n, cross(point_m, rotate_inverse(body.attitude, force_n))


@inline
def get_point_motion(body: RigidBody, point_m: Vector) -> tuple[Vector, Vector]:
    """Return the world position and velocity of `point_m` of the body."""
    rotational_m_s = rotate(body.attitude, cross(body.spin_rad_s, point_m))
    return add_scaled(body.pos_m, rotate(body.attitude, point_m), 1.0), add_scaled(body.vel_m_s, rotational_m_s, 1.0)


@inline
def advance_motors(speed_rad_s: F64Vector, command_n: F64Vector, enabled: F64Vector, dt_s: float) -> None:
    """Move each rotor's speed towards that of its commanded thrust, with a first-order lag."""
    for rotor in range(4):
        command_rad_s = enabled[rotor] * math.sqrt(command_n[rotor] / THRUST_N_S2)
        speed_rad_s[rotor] += (command_rad_s - speed_rad_s[rotor]) * dt_s / MOTOR_TIME_CONSTANT_S


@inline
def compute_rotor_wrench(body: RigidBody, speed_rad_s: F64Vector) -> Wrench:
    """Each rotor's thrust and drag torque are proportional to its speed squared."""
    total_n, torque = 0.0, (0.0, 0.0, 0.0)
    for rotor in range(4):
        thrust_n = THRUST_N_S2 * speed_rad_s[rotor] * speed_rad_s[rotor]
        x, _, z = get_hub_m(rotor)
        total_n += thrust_n
        torque = add_scaled(torque, (-z, get_yaw_sign(rotor) * TORQUE_M, x), thrust_n)
    return rotate(body.attitude, (0.0, total_n, 0.0)), torque


@inline
def compute_gravity_and_drag(body: RigidBody, wind_m_s: Vector) -> Wrench:
    airspeed_m_s = add_scaled(wind_m_s, body.vel_m_s, -1.0)
    weight_n = 0.0, -airframe.MASS_KG * airframe.GRAVITY_M_S2, 0.0
    force_n = add_scaled(weight_n, airspeed_m_s, airframe.DRAG_N_S_M + airframe.DRAG_N_S2_M2 * norm(airspeed_m_s))
    spin, drag = body.spin_rad_s, airframe.SPIN_DRAG_N_M_S
    return force_n, (-drag[0] * spin[0], -drag[1] * spin[1], -drag[2] * spin[2])


@inline
def compute_contact_wrench(body: RigidBody, point_m: Vector) -> Wrench:
    """Return the floor's wrench on one point: a spring-damper normal force, and Coulomb friction."""
    pos_m, vel_m_s = get_point_motion(body, point_m)
    normal_n = max(-FLOOR_N_M * pos_m[1] - FLOOR_N_S_M * vel_m_s[1], 0.0) if pos_m[1] < 0 else 0.0
    x, _, z = clamp_norm(scale((vel_m_s[0], 0.0, vel_m_s[2]), -FLOOR_N_S_M), FRICTION * normal_n)
    return compute_point_wrench(body, point_m, (x, normal_n, z))


@inline
def compute_floor_wrench(body: RigidBody) -> Wrench:
    """The contact points are the feet and the outer rims of the rotors."""
    wrench = (0.0, 0.0, 0.0), (0.0, 0.0, 0.0)
    rim_scale = 1 + ROTOR_RADIUS_M / (math.sqrt(2) * airframe.ARM_M)
    for rotor in range(4):
        x, y, z = get_hub_m(rotor)
        wrench = add_wrenches(wrench, compute_contact_wrench(body, (FOOT_SPREAD * x, -LEG_M, FOOT_SPREAD * z)))
        wrench = add_wrenches(wrench, compute_contact_wrench(body, (rim_scale * x, y + 0.02, rim_scale * z)))
    return wrench


@inline
def compute_boundary_wrench(body: RigidBody) -> Wrench:
    x, y, z = body.pos_m
    penetration_m = (
        x - min(max(x, -BOUNDARY_M), BOUNDARY_M),
        y - min(max(y, -BOUNDARY_M), CEILING_M),
        z - min(max(z, -BOUNDARY_M), BOUNDARY_M),
    )
    damping = BOUNDARY_N_S_M if norm(penetration_m) > 0 else 0.0
    return add_scaled(scale(penetration_m, -BOUNDARY_N_M), body.vel_m_s, -damping), (0.0, 0.0, 0.0)


@inline
def compute_tether_wrench(body: RigidBody, point_m: Vector, anchor_m: Vector) -> Wrench:
    pos_m, vel_m_s = get_point_motion(body, point_m)
    force_n = add_scaled(scale(add_scaled(anchor_m, pos_m, -1.0), TETHER_N_M), vel_m_s, -TETHER_N_S_M)
    return compute_point_wrench(body, point_m, clamp_norm(force_n, MAX_TETHER_N))
