"""The gravity figure's settings."""

from typing import Any, ClassVar

import param

from sims.setting_group import SettingGroup
from sims.settings import Logarithmic

from .bodies import MAX_BODIES, MAX_MASS, MIN_MASS

PRESETS = {
    "Figure of eight": "figure_eight",
    "One planet": "one_planet",
    "Sun, planet and moon": "sun_planet_moon",
    "Binary star": "binary",
    "Lagrange points": "lagrange",
    "Slingshot": "slingshot",
    "Hohmann transfer": "hohmann",
    "Pythagorean three": "pythagorean",
    "Star cluster": "cluster",
}
INTEGRATORS = {
    "Explicit Euler": "euler",
    "Semi-implicit Euler": "semi-implicit-euler",
    "Leapfrog": "leapfrog",
    "Runge–Kutta 4": "rk4",
    "Adaptive, high order": "adaptive",
}
REFERENCE_FRAMES = {"Fixed": "fixed", "Follow": "follow", "Rotate": "rotate"}
MAX_SPEED = 100
#: The settings that select a scene.
SCENE_SETTINGS = ("preset", "start_speed", "bodies", "seed")
#: Those, and the settings of its run. Undo restores all of these when it returns to another preset.
RUN_SETTINGS = (*SCENE_SETTINGS, "integrator", "time_step", "merge", "reference")


class GravitySettings(SettingGroup):
    """Quantities are in units with G = 1."""

    preset: param.Selector[str] = param.Selector(
        default="figure_eight", objects=PRESETS, label="Scene", doc="The bodies to start from."
    )
    start_speed = param.Number(
        1.25,
        bounds=(0.5, 1.6),
        step=0.01,
        label="Starting speed (× circular)",
        doc="The one planet's first speed. 1 gives a circle; 1.414, the square root of 2, escapes.",
    )
    bodies = param.Integer(2000, bounds=(2, 5000), label="Stars", doc="How many stars the cluster has.")
    integrator: param.Selector[str] = param.Selector(
        default="adaptive", objects=INTEGRATORS, doc="The rule that advances the bodies."
    )
    reference: param.Selector[str] = param.Selector(
        default="fixed",
        objects=REFERENCE_FRAMES,
        label="Frame of reference",
        doc="Stand still, ride with a body, or turn with it as it orbits. Click a body to choose it.",
    )
    playback = Logarithmic(
        1.0, bounds=(0.1, 10), label="Playback (×)", doc="Faster takes more steps a second. The run is the same."
    )
    time_step = Logarithmic(
        0.01, bounds=(0.001, 0.1), doc="The time that one step covers. The adaptive method divides it as it needs."
    )
    launch_mass = Logarithmic(
        0.01, bounds=(MIN_MASS, MAX_MASS), softbounds=(1e-6, 10), doc="The mass of the next body that you launch."
    )
    merge = param.Boolean(True, label="Merge on contact", doc="Bodies that touch become one. A cluster's never do.")
    show_trails = param.Boolean(True, label="Trails", doc="Draw where each body has been.")
    show_velocities = param.Boolean(False, label="Velocity arrows", doc="Draw each body's velocity.")
    show_forces = param.Boolean(False, label="Force arrows", doc="Draw the net pull on each body.")
    show_centre = param.Boolean(False, label="Centre of mass", doc="Mark the centre of mass of all the bodies.")
    auto_zoom = param.Boolean(True, label="Automatic zoom", doc="Keep the bodies in view. Zooming turns it off.")
    selected = param.Integer(
        0, bounds=(0, MAX_BODIES), label="Selected body", doc="The number of the body to edit, or 0 for none."
    )
    anchor = param.Integer(
        0,
        bounds=(0, MAX_BODIES),
        label="Body to follow",
        doc="The number of the body that a moving frame rides with, or 0 for the scene's own choice.",
    )
    mass = Logarithmic(1.0, bounds=(MIN_MASS, MAX_MASS), softbounds=(1e-6, 10), doc="The selected body's mass.")
    speed = param.Number(
        0.0, bounds=(0, MAX_SPEED), softbounds=(0, 4), step=0.01, doc="The selected body's speed, in the frame in use."
    )
    heading = param.Number(
        0.0,
        bounds=(-180, 180),
        step=1,
        label="Heading (°)",
        doc="The direction of the selected body's velocity, anticlockwise from the right.",
    )

    restart_on: ClassVar[set[str]] = {"preset", "start_speed", "bodies", "integrator", "time_step", "merge"}
    work_settings: ClassVar[set[str]] = {*SCENE_SETTINGS}
    presets: ClassVar[dict[str, dict[Any, dict[str, Any]]]] = {
        "preset": {
            "figure_eight": {"auto_zoom": True, "selected": 0, "anchor": 0},
            "one_planet": {"show_velocities": True, "show_forces": True, "time_step": 0.008},
            "sun_planet_moon": {"time_step": 0.006},
            "binary": {"show_centre": True, "time_step": 0.015},
            "lagrange": {"reference": "rotate", "merge": False, "time_step": 0.04, "launch_mass": 1e-6},
            "slingshot": {"time_step": 0.005, "launch_mass": 1e-6},
            "hohmann": {"time_step": 0.008, "launch_mass": 1e-6},
            "pythagorean": {"merge": False, "time_step": 0.015, "launch_mass": 1.0},
            "cluster": {"integrator": "leapfrog", "merge": False, "time_step": 0.012, "launch_mass": 0.3},
        }
    }

    @property
    def is_cluster(self) -> bool:
        return bool(self.preset == "cluster")
