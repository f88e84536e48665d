"""A cascaded controller with position, velocity, attitude and rate loops, and the mixer that allocates its output."""

import math

from sims.arrays import F64Vector
from sims.kernels import inline

from .airframe import ARM_M, GRAVITY_M_S2, MASS_KG, MAX_THRUST_N, TORQUE_M, apply_inertia, get_hub_m, get_yaw_sign
from .rigid_body import RigidBody
from .vectors import EPSILON, Vector, add_scaled, clamp_norm, cross, load_vector, rotate_inverse, scale, store_vector

#: Indices into `gains`, whose last element is the limit on the tilt's tangent.
POSITION, VELOCITY, INTEGRAL, ATTITUDE, RATE, TILT_LIMIT = range(6)
MAX_SPEED_M_S = 4.0
MAX_TILT_TANGENT = 1.2
#: The gain limits after a rotor failure. These and the next two were tuned on simulated failures.
MAX_FAIL_SAFE_GAINS = (1.0, 3.7, 1.4, 7.0, 20.0, 0.6)
PRECESSION_GAIN, NUTATION_GAIN = 22.0, 0.5
#: The limits on the commanded vertical acceleration, and on the integral term.
MIN_LIFT_M_S2, MAX_LIFT_M_S2, MAX_INTEGRAL_M_S2 = 2.5, 20.0, 9.0
#: Rotor drag gives little yaw authority, so the heading error has this weight relative to the tilt error.
YAW_WEIGHT = 0.25


@inline
def compute_acceleration_command(
    body: RigidBody,
    setpoint_m: Vector,
    setpoint_m_s: Vector,
    setpoint_m_s2: Vector,
    integrator: F64Vector,
    gains: F64Vector,
    dt_s: float,
) -> Vector:
    """Run the position and velocity loops, and return the thrust vector per kilogram. Updates `integrator`."""
    correction_m_s = clamp_norm(scale(add_scaled(setpoint_m, body.pos_m, -1.0), gains[POSITION]), MAX_SPEED_M_S)
    error_m_s = add_scaled(add_scaled(setpoint_m_s, correction_m_s, 1.0), body.vel_m_s, -1.0)
    x, y, z = add_scaled(add_scaled(setpoint_m_s2, error_m_s, gains[VELOCITY]), load_vector(integrator), 1.0)
    lift = min(max(y + GRAVITY_M_S2, MIN_LIFT_M_S2), MAX_LIFT_M_S2)
    lateral = clamp_norm((x, 0.0, z), gains[TILT_LIMIT] * lift)
    # Anti-windup by back-calculation: the saturated part of the command is subtracted from the error.
    saturation = x - lateral[0], y + GRAVITY_M_S2 - lift, z - lateral[2]
    integrated_error_m_s = add_scaled(error_m_s, saturation, -1 / gains[VELOCITY])
    integral = add_scaled(load_vector(integrator), integrated_error_m_s, gains[INTEGRAL] * dt_s)
    store_vector(integrator, clamp_norm(integral, MAX_INTEGRAL_M_S2))
    return lateral[0], lift, lateral[2]


@inline
def compute_tilt_error(body: RigidBody, command_m_s2: Vector) -> Vector:
    """Return the shortest rotation vector, in the body frame, that aligns the thrust axis with `command_m_s2`."""
    x, y, z = rotate_inverse(body.attitude, command_m_s2)
    lateral = math.sqrt(x * x + z * z)
    # When the body is exactly inverted, every horizontal axis gives a shortest rotation.
    axis = (z / lateral, 0.0, -x / lateral) if lateral > EPSILON else (1.0, 0.0, 0.0)
    return scale(axis, math.atan2(lateral, y))


@inline
def compute_torque_command(body: RigidBody, command_m_s2: Vector, heading_rad: float, gains: F64Vector) -> Vector:
    """Run the attitude and rate loops. The last term cancels the gyroscopic torque."""
    w, _, about_y, _ = body.attitude
    heading_error_rad = heading_rad - 2 * math.atan2(about_y, w)
    yaw_rad = math.atan2(math.sin(heading_error_rad), math.cos(heading_error_rad))
    error_rad = add_scaled(compute_tilt_error(body, command_m_s2), (0.0, yaw_rad, 0.0), YAW_WEIGHT)
    command_rad_s = scale(error_rad, gains[ATTITUDE])
    spin = body.spin_rad_s
    command_rad_s2 = scale(add_scaled(command_rad_s, spin, -1.0), gains[RATE])
    return add_scaled(apply_inertia(command_rad_s2), cross(spin, apply_inertia(spin)), 1.0)


@inline
def compute_fail_safe_torque(body: RigidBody, command_m_s2: Vector, gains: F64Vector) -> Vector:
    """Run the attitude and rate loops without yaw control. The spinning body precesses, so a cross term steers it."""
    error_rad, (pitch, yaw, roll) = compute_tilt_error(body, command_m_s2), body.spin_rad_s
    command_rad_s2 = scale(add_scaled(scale(error_rad, gains[ATTITUDE]), (pitch, 0.0, roll), -1.0), gains[RATE])
    precession_rad_s = add_scaled(scale(error_rad, PRECESSION_GAIN), (pitch, 0.0, roll), NUTATION_GAIN)
    return apply_inertia(add_scaled(command_rad_s2, cross(precession_rad_s, (0.0, yaw, 0.0)), 1.0))


@inline
def compute_thrust_command(body: RigidBody, command_m_s2: Vector) -> float:
    """Return the component of the commanded force along the thrust axis."""
    return MASS_KG * max(rotate_inverse(body.attitude, command_m_s2)[1], 0.0)


@inline
def allocate_thrusts(thrust_n: float, torque_n_m: Vector, available: F64Vector, out_n: F64Vector) -> None:
    """Mix the commands into rotor thrusts within their limits. The priority is tilt, then total thrust, then yaw.

    `available` is 0 for a rotor that is known to have failed. The yaw torque is then whatever makes its thrust 0.
    """
    max_differential_n = 0.0
    for rotor in range(4):
        x, _, z = get_hub_m(rotor)
        out_n[rotor] = (torque_n_m[2] * x - torque_n_m[0] * z) / (4 * ARM_M * ARM_M)
        max_differential_n = max(max_differential_n, abs(out_n[rotor]))
    torque_scale = min(1.0, MAX_THRUST_N / (2 * max_differential_n + EPSILON))
    mean_n = min(max(thrust_n / 4, torque_scale * max_differential_n), MAX_THRUST_N - torque_scale * max_differential_n)

    yaw_n, failed_count, forced_n = torque_n_m[1] / (4 * TORQUE_M), 0.0, 0.0
    for rotor in range(4):
        rotor_n = out_n[rotor] = mean_n + torque_scale * out_n[rotor]
        yaw_n = get_yaw_sign(rotor) * min(max(get_yaw_sign(rotor) * yaw_n, -rotor_n), MAX_THRUST_N - rotor_n)
        failed_count += 1 - available[rotor]
        forced_n -= (1 - available[rotor]) * get_yaw_sign(rotor) * rotor_n
    if failed_count > 0:
        yaw_n = forced_n / failed_count
    for rotor in range(4):
        out_n[rotor] = available[rotor] * min(max(out_n[rotor] + get_yaw_sign(rotor) * yaw_n, 0.0), MAX_THRUST_N)
