"""The quadcopter's parameters. In the body frame, x is to the right, y is up and the nose points along -z."""

import numpy as np

from sims.kernels import inline

from .vectors import Vector

GRAVITY_M_S2 = 9.81
MASS_KG = 1.2
#: About the pitch, yaw and roll axes. The battery is lengthwise, which makes pitch the intermediate axis.
INERTIA_KG_M2 = (0.019, 0.029, 0.012)

ROTORS = ("front_left", "front_right", "rear_left", "rear_right")
#: A hub's offset from the center of mass along both x and z, and along y.
ARM_M, HUB_HEIGHT_M = 0.2, 0.06
ROTOR_RADIUS_M = 0.15
#: A foot's horizontal offset as a fraction of its hub's, and its depth below the center of mass.
FOOT_SPREAD, LEG_M = 0.75, 0.12

#: A rotor's thrust over its speed squared, and its drag torque over its thrust.
THRUST_N_S2, TORQUE_M = 2e-5, 0.02
MAX_THRUST_N = 8.0
MOTOR_TIME_CONSTANT_S = 0.02

#: The linear and quadratic drag coefficients.
DRAG_N_S_M, DRAG_N_S2_M2 = 0.12, 0.03
SPIN_DRAG_N_M_S = (0.004, 0.016, 0.004)


@inline
def get_hub_m(rotor: int) -> Vector:
    """Return the position of the rotor at index `rotor` of ROTORS, in the body frame."""
    return (ARM_M if rotor & 1 else -ARM_M), HUB_HEIGHT_M, (ARM_M if rotor >= 2 else -ARM_M)


#: A row for each rotor.
HUBS_M = np.array([get_hub_m(rotor) for rotor in range(4)])


@inline
def get_yaw_sign(rotor: int) -> float:
    """Return the sign of a rotor's drag torque: 1 turns the body left. The rotor spins the opposite way."""
    return -1.0 if 1 <= rotor <= 2 else 1.0


@inline
def apply_inertia(spin_rad_s: Vector) -> Vector:
    """Return the angular momentum for `spin_rad_s`, in the body frame."""
    return INERTIA_KG_M2[0] * spin_rad_s[0], INERTIA_KG_M2[1] * spin_rad_s[1], INERTIA_KG_M2[2] * spin_rad_s[2]


@inline
def apply_inverse_inertia(momentum: Vector) -> Vector:
    """Return the angular velocity for `momentum`, in the body frame."""
    return momentum[0] / INERTIA_KG_M2[0], momentum[1] / INERTIA_KG_M2[1], momentum[2] / INERTIA_KG_M2[2]
