"""The quadcopter figure's settings."""

import param

from sims.setting_group import SettingGroup

from .airframe import ROTORS

AXES = ("pitch", "yaw", "roll")


class DroneSettings(SettingGroup):
    task: param.Selector[str] = param.Selector(
        objects=["tour", "chase", "steps", "tumble"],
        doc="The target flies a figure of eight, stays where you put it, or jumps. A tumble is in empty space.",
    )
    wind = param.Number(0.0, bounds=(0, 20), step=0.5, label="Wind (m/s)", doc="Its mean speed, from the left.")
    cut = param.ListSelector(
        [], objects=list(ROTORS), label="Cut a rotor", doc="The rotors that give no thrust. Or click on one."
    )
    position_gain = param.Number(
        2.2, bounds=(0, 10), step=0.1, label="Position gain (1/s)", doc="The speed asked for each metre of error."
    )
    velocity_gain = param.Number(
        6.0, bounds=(0.5, 20), step=0.1, label="Velocity gain (1/s)", doc="The push for each m/s of error. It damps."
    )
    integral_gain = param.Number(
        5.0, bounds=(0, 20), step=0.5, label="Integral gain (1/s²)", doc="How fast it learns to lean on a steady wind."
    )
    attitude_gain = param.Number(
        14.0, bounds=(1, 40), step=0.5, label="Attitude gain (1/s)", doc="The spin asked for each radian of error."
    )
    rate_gain = param.Number(
        35.0, bounds=(1, 80), step=1, label="Spin gain (1/s)", doc="How hard an error in the spin is corrected."
    )
    heading = param.Number(
        0.0, bounds=(-180, 180), step=5, label="Heading (°)", doc="Where the nose should point, turning to the left."
    )
    gusts = param.Number(0.25, bounds=(0, 0.6), step=0.05, doc="How much the wind varies, as a share of its mean.")
    feed_forward = param.Boolean(
        False, label="Feed-forward", doc="On the tour, tell the controller the target's velocity and acceleration too."
    )
    fail_safe = param.Boolean(
        True, label="Fail-safe", doc="With a rotor cut, give up the heading and fly gently, spinning, on the rest."
    )
    axis: param.Selector[str] = param.Selector(
        objects=list(AXES), label="Spin about", doc="Pitch has the middle moment of inertia."
    )
    gyroscopic = param.Boolean(True, label="Gyroscopic term", doc="Keep ω × Iω in Euler's equation, as nature does.")

    work_settings = {"task"}
