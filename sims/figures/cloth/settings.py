"""The cloth figure's settings."""

import param

from sims.setting_group import SettingGroup
from sims.settings import Logarithmic

#: Above this ratio of resolution to substeps, the solver's residual stretches threads that ought to be rigid. It grows
#: as the ratio under an impact, and as its square under a steady load.
MAX_RESOLUTION_PER_SUBSTEP = 64 / 15


class ClothSettings(SettingGroup):
    scene: param.Selector[str] = param.Selector(
        default="hanging",
        objects={"Hanging": "hanging", "Flag": "flag", "Drape": "drape"},
        doc="Hang the sheet by two corners, fly it from a pole, or drop it over a ball.",
    )
    tool: param.Selector[str] = param.Selector(
        default="grab",
        objects={"Grab": "grab", "Pin": "pin", "Cut": "cut"},
        doc="What the pointer does. While grabbing, a double click pins or unpins, and a drag with Shift cuts.",
    )
    resolution = param.Integer(
        64, bounds=(8, 256), doc="Particles along each side. A finer sheet needs more substeps to stay as firm."
    )
    substeps = param.Integer(
        15,
        bounds=(1, 60),
        doc="Passes of the solver in each sixtieth of a second. Twice as many leave a quarter of the error.",
    )
    stretch_compliance = Logarithmic(
        1e-4,
        bounds=(0, 1),
        softbounds=(1e-5, 0.1),
        label="Stretch compliance (m/N)",
        doc="How much longer the sheet gets for each newton spread along its edge. It weighs about 2 N.",
    )
    bend_compliance = Logarithmic(
        1e5,
        bounds=(0, 1e7),
        softbounds=(1e3, 1e7),
        label="Bend compliance (1/(N·m))",
        doc="The curvature from a unit of bending moment per metre of width. Low is like canvas, high like silk.",
    )
    gravity = param.Number(
        9.81, bounds=(0, 25), step=0.01, label="Gravity (m/s²)", doc="9.81 on Earth, 1.62 on the Moon."
    )
    wind = param.Number(
        1.0,
        bounds=(0, 15),
        step=0.1,
        label="Wind (m/s)",
        doc="The mean speed of a gusty wind, which pushes along the cloth's normal. At 0 there is no air at all.",
    )
    damping = param.Number(0.4, bounds=(0, 10), step=0.1, label="Damping (1/s)", doc="How fast all motion dies away.")
    tear_threshold = param.Number(
        0.5,
        bounds=(0.05, 5),
        softbounds=(0.05, 2),
        step=0.05,
        doc="The strain at which a thread breaks: 0.5 is half as long again. Near a pin or the hand it takes more.",
    )
    friction = param.Number(0.5, bounds=(0, 1.5), step=0.05, doc="Against the ball, the floor and the cloth itself.")
    self_collision = param.Boolean(False, label="Self-collision", doc="Stop the cloth from passing through itself.")
    colour_by_strain = param.Boolean(False, doc="Show how far the threads are stretched.")
    show_mesh = param.Boolean(False, doc="Show the triangles between the particles.")

    restart_on = work_settings = {"scene", "resolution"}
    presets = {
        "scene": {
            "flag": {"wind": 7.0, "bend_compliance": 1e4, "substeps": 24},
            "drape": {
                "wind": 0.0,
                "bend_compliance": 3e4,
                "damping": 1.5,
                "tear_threshold": 1.0,
                "self_collision": True,
            },
        }
    }

    @property
    def breaking_strain(self) -> float:
        """`tear_threshold`, raised where the solver's residual would otherwise tear the sheet."""
        return self.tear_threshold * max(1, self.resolution / self.substeps / MAX_RESOLUTION_PER_SUBSTEP) ** 1.5
