"""The controller's setpoint, and its trajectories."""

import math

import numpy as np

from sims.arrays import F64Vector
from sims.toolkit.dragging import clamp_length

from .airframe import LEG_M

HOME_M = (0.0, 1.1, 0.0)
#: The bounds of the target. At its lowest, the quadcopter lands.
MIN_TARGET_M, MAX_TARGET_M = (-1.6, LEG_M, -1.5), (1.6, 1.85, 0.9)

#: The tour is a figure of eight: a sine along each axis, with these amplitudes and cycles per lap.
TOUR_AMPLITUDES_M, TOUR_CYCLES, LAP_S = np.array([1.35, 0.3, 0.75]), np.array([1, 1, 2]), 4.6
#: The tour starts in the far left turn, heading towards the camera.
TOUR_PHASES_RAD = np.array([0.0, math.pi / 2, 0.0]) - TOUR_CYCLES
#: The step input is a square wave along x about HOME_M, with this amplitude and this time between jumps.
STEP_AMPLITUDE_M, STEP_INTERVAL_S = 0.75, 4.0

#: The velocity direction of each key's action, relative to the heading.
MOVE_DIRECTIONS = {
    "forward": (0, 0, -1),
    "back": (0, 0, 1),
    "left": (-1, 0, 0),
    "right": (1, 0, 0),
    "up": (0, 1, 0),
    "down": (0, -1, 0),
}
TURN_SIGNS = {"turn_left": 1, "turn_right": -1}
KEY_SPEED_M_S, KEY_ACCELERATION_M_S2, KEY_TURN_DEG_S = 1.5, 6.0, 120.0


class Target:
    """A position, a velocity and an acceleration. With all three fed forward, the controller tracks it without lag."""

    def __init__(self) -> None:
        self.motion = np.zeros((3, 3))
        self.pos_m, self.vel_m_s, self.acc_m_s2 = self.motion
        self.set_position(HOME_M)

    def set_position(self, pos_m: F64Vector | tuple[float, ...]) -> None:
        """Put the target at rest at `pos_m`, clamped to its bounds."""
        self.pos_m[:] = np.clip(pos_m, MIN_TARGET_M, MAX_TARGET_M)
        self.motion[1:] = 0

    @property
    def stopping_point_m(self) -> F64Vector:
        """Where the target will stop once the keys are released."""
        coast_m = self.vel_m_s * math.hypot(*self.vel_m_s) / (2 * KEY_ACCELERATION_M_S2)
        return (self.pos_m + coast_m).clip(MIN_TARGET_M, MAX_TARGET_M)

    def follow_tour(self, time_s: float) -> None:
        rate_rad_s = 2 * math.pi * TOUR_CYCLES / LAP_S
        angle_rad = rate_rad_s * time_s + TOUR_PHASES_RAD
        offset_m = TOUR_AMPLITUDES_M * np.sin(angle_rad)
        self.motion[:] = (
            HOME_M + offset_m,
            TOUR_AMPLITUDES_M * rate_rad_s * np.cos(angle_rad),
            -offset_m * rate_rad_s**2,
        )

    def follow_steps(self, time_s: float) -> None:
        """The first jump comes after half a second."""
        side = 1 if (time_s - 0.5) // STEP_INTERVAL_S % 2 == 0 else -1
        self.set_position((side * STEP_AMPLITUDE_M, *HOME_M[1:]))

    def steer(self, actions: frozenset[str], heading_rad: float, dt_s: float) -> None:
        """Accelerate in the direction of `actions`, and decelerate before reaching the bounds."""
        if not actions and not self.motion[1:].any():
            return
        x, y, z = clamp_length(
            sum((np.array(MOVE_DIRECTIONS[action]) for action in actions & MOVE_DIRECTIONS.keys()), np.zeros(3)), 1.0
        )
        cos, sin = math.cos(heading_rad), math.sin(heading_rad)
        command_m_s = KEY_SPEED_M_S * np.array([cos * x + sin * z, y, cos * z - sin * x])
        command_m_s = command_m_s.clip(3 * (MIN_TARGET_M - self.pos_m), 3 * (MAX_TARGET_M - self.pos_m))
        self.acc_m_s2[:] = clamp_length((command_m_s - self.vel_m_s) / dt_s, KEY_ACCELERATION_M_S2)
        self.vel_m_s += self.acc_m_s2 * dt_s
        self.pos_m[:] = (self.pos_m + self.vel_m_s * dt_s).clip(MIN_TARGET_M, MAX_TARGET_M)
