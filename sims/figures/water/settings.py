"""The water figure's settings."""

import param

from sims.setting_group import SettingGroup
from sims.settings import Logarithmic

from .scenes import MAX_PARTICLES

MAX_TILT_DEG = 45


class WaterSettings(SettingGroup):
    scene: param.Selector[str] = param.Selector(
        default="wave",
        objects={"Wave": "wave", "Dam": "dam", "Tap": "tap", "Still": "still"},
        doc="Watch a wave break, break a dam, run a tap, or start at rest.",
    )
    tool: param.Selector[str] = param.Selector(
        default="splash",
        objects={"Splash": "splash", "Pour": "pour", "Tilt": "tilt", "Inspect": "inspect"},
        doc="What the pointer does. With any tool, you can drag the ball, or tilt the tank from outside it.",
    )
    show: param.Selector[str] = param.Selector(
        default="water",
        objects={"Water": "water", "Particles": "particles", "Pressure": "pressure"},
        doc="Draw the liquid or its particles, shaded by speed, or colour it by pressure.",
    )
    tilt = param.Number(
        0, bounds=(-MAX_TILT_DEG, MAX_TILT_DEG), step=0.5, label="Tilt (°)", doc="Turn the tank anticlockwise."
    )
    particles = param.Integer(
        2000,
        bounds=(500, MAX_PARTICLES),
        step=500,
        doc="How many share the water. Smaller particles need shorter steps, so time slows down.",
    )
    viscosity = Logarithmic(
        0.001,
        bounds=(0.0005, 0.5),
        label="Viscosity (m²/s)",
        doc="How strongly neighbours drag on each other. Real water has far less, but its particles are far smaller.",
    )
    gravity = param.Number(
        9.81, bounds=(0, 20), step=0.01, label="Gravity (m/s²)", doc="9.81 on Earth, 1.62 on the Moon."
    )
    sound_speed = param.Number(
        23,
        bounds=(10, 60),
        step=1,
        label="Speed of sound (m/s)",
        doc="Faster makes the water harder to squeeze, and needs shorter steps. In real water it is 1,480.",
    )
    ball = param.Boolean(True, doc="Put a ball in the tank.")
    ball_density = param.Number(
        400, bounds=(150, 3000), step=50, label="Ball's density (kg/m³)", doc="It floats below 1,000."
    )
    rocking = param.Number(0, bounds=(0, 10), step=0.5, label="Rocking (°)", doc="Rock the tank this far each way.")
    rocking_period = param.Number(
        3.3, bounds=(1, 6), step=0.1, label="Rocking period (s)", doc="The time to rock there and back."
    )

    restart_on = {"scene", "particles"}
    work_settings = {"scene"}
    presets = {"scene": {"dam": {"ball": False}, "tap": {"viscosity": 0.003}, "still": {"ball": False}}}
