"""The quadcopter's state, and one step of its flight."""

import math

import numpy as np

from sims.arrays import F64Matrix, F64Vector
from sims.kernels import kernel

from . import controller, forces
from .airframe import GRAVITY_M_S2, INERTIA_KG_M2, MASS_KG, THRUST_N_S2, apply_inertia
from .forces import add_wrenches
from .rigid_body import RigidBody, integrate_body
from .vectors import Quaternion, Vector, add_scaled, load_vector, quaternion_from_rotvec, rotate, store_vector

STEP_S, SUBSTEPS = 1 / 60, 16
#: The rows of `state` and of `inputs`. The pointer's tether joins ATTACHMENT, on the body, to ANCHOR, in the world.
POS, VEL, SPIN, INTEGRATOR = range(4)
SETPOINT, SETPOINT_VEL, SETPOINT_ACC, WIND, ATTACHMENT, ANCHOR = range(6)
#: The rows of `rotors`. ENABLED is whether a motor runs, and AVAILABLE whether the mixer assumes that it does.
SPEED, COMMAND, ENABLED, AVAILABLE = range(4)


@kernel(boundscheck=False)
def run_substeps(
    state: F64Matrix,
    attitude: F64Vector,
    rotors: F64Matrix,
    inputs: F64Matrix,
    gains: F64Vector,
    heading_rad: float,
    is_fail_safe: bool,
    is_held: bool,
    is_tumbling: bool,
    gyroscopic: bool,
) -> None:
    """Take one step's substeps.

    `is_tumbling` disables gravity, drag, the floor and the motors, and tethers the center of mass, which gives no
    torque.
    """
    dt_s = STEP_S / SUBSTEPS
    q = attitude[0], attitude[1], attitude[2], attitude[3]
    body = RigidBody(load_vector(state[POS]), load_vector(state[VEL]), q, load_vector(state[SPIN]))
    setpoint_m_s, setpoint_m_s2 = load_vector(inputs[SETPOINT_VEL]), load_vector(inputs[SETPOINT_ACC])
    for substep in range(SUBSTEPS):
        wrench = forces.compute_boundary_wrench(body)
        if is_held:
            attachment_m, anchor_m = load_vector(inputs[ATTACHMENT]), load_vector(inputs[ANCHOR])
            wrench = add_wrenches(wrench, forces.compute_tether_wrench(body, attachment_m, anchor_m))
        elif is_tumbling:
            anchor_m = load_vector(inputs[SETPOINT])
            wrench = add_wrenches(wrench, forces.compute_tether_wrench(body, (0.0, 0.0, 0.0), anchor_m))
        if not is_tumbling:
            setpoint_m = add_scaled(load_vector(inputs[SETPOINT]), setpoint_m_s, substep * dt_s)
            # The integrator is frozen while the pointer holds the craft, or it would wind up.
            command_m_s2 = controller.compute_acceleration_command(
                body, setpoint_m, setpoint_m_s, setpoint_m_s2, state[INTEGRATOR], gains, 0.0 if is_held else dt_s
            )
            if is_fail_safe:
                torque_n_m = controller.compute_fail_safe_torque(body, command_m_s2, gains)
            else:
                torque_n_m = controller.compute_torque_command(body, command_m_s2, heading_rad, gains)
            thrust_n = controller.compute_thrust_command(body, command_m_s2)
            controller.allocate_thrusts(thrust_n, torque_n_m, rotors[AVAILABLE], rotors[COMMAND])
            forces.advance_motors(rotors[SPEED], rotors[COMMAND], rotors[ENABLED], dt_s)
            wrench = add_wrenches(wrench, forces.compute_rotor_wrench(body, rotors[SPEED]))
            wrench = add_wrenches(wrench, forces.compute_gravity_and_drag(body, load_vector(inputs[WIND])))
            wrench = add_wrenches(wrench, forces.compute_floor_wrench(body))
        body = integrate_body(body, wrench[0], wrench[1], gyroscopic, dt_s)
    store_vector(state[POS], body.pos_m)
    store_vector(state[VEL], body.vel_m_s)
    store_vector(state[SPIN], body.spin_rad_s)
    attitude[0], attitude[1], attitude[2], attitude[3] = body.attitude


class Craft:
    """A quadcopter that starts level, with its rotors at hover speed."""

    def __init__(self, pos_m: F64Vector, heading_rad: float = 0.0) -> None:
        self.state = np.zeros((4, 3))
        self.pos_m, self.vel_m_s, self.spin_rad_s, _ = self.state
        self.pos_m[:] = pos_m
        self.attitude = np.array(quaternion_from_rotvec((0.0, heading_rad, 0.0)))
        self.rotors = np.ones((4, 4))
        self.rotors[SPEED] = math.sqrt(MASS_KG * GRAVITY_M_S2 / 4 / THRUST_N_S2)

    @property
    def quaternion(self) -> Quaternion:
        w, x, y, z = self.attitude.tolist()
        return w, x, y, z

    @property
    def axes(self) -> F64Matrix:
        """The rotation matrix. Its columns are the body's axes in the world frame."""
        q = self.quaternion
        return np.array([rotate(q, axis) for axis in ((1, 0, 0), (0, 1, 0), (0, 0, 1))]).T

    @property
    def thrusts_n(self) -> F64Vector:
        return THRUST_N_S2 * self.rotors[SPEED] ** 2

    @property
    def tilt_rad(self) -> float:
        x, y, z = rotate(self.quaternion, (0, 1, 0))
        return math.atan2(math.hypot(x, z), y)

    @property
    def angular_momentum(self) -> F64Vector:
        """In the world frame, in kg m²/s."""
        return np.array(rotate(self.quaternion, apply_inertia(self.spin_rad_s.tolist())))

    @property
    def spin_energy_j(self) -> float:
        return 0.5 * float((self.spin_rad_s**2 * INERTIA_KG_M2).sum())

    def to_world(self, point_m: Vector) -> F64Vector:
        """Convert `point_m` from the body frame to the world frame."""
        return self.pos_m + rotate(self.quaternion, point_m)
