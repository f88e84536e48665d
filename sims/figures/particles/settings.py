"""The particles figure's settings."""

from typing import Any, ClassVar

import param

from sims.particles.rig import MAX_MASS_KG, MAX_PARTICLES, MIN_MASS_KG
from sims.particles.solver import Physics
from sims.setting_group import SettingGroup
from sims.settings import Logarithmic

DEFAULT_PHYSICS = Physics()
DEFAULT_MASS_KG = 0.05


class ParticlesSettings(SettingGroup):
    scene: param.Selector[str] = param.Selector(
        default="playground",
        objects={
            "Playground": "playground",
            "Bridges": "bridges",
            "Blobs": "blobs",
            "Hanging chain": "catenary",
            "PBD beside XPBD": "compare",
            "One pass, slowly": "lesson",
            "Empty room": "empty",
        },
        doc="What is in the room to begin with. Undo brings back what you had built in the scene before.",
    )
    tool: param.Selector[str] = param.Selector(
        default="grab",
        objects={"Grab": "grab", "Pin": "pin", "Cut": "cut", "Build": "build"},
        doc="What the pointer does. While grabbing, a click chooses a particle to weigh, a double click pins it, and "
        "a drag with Shift cuts.",
    )
    part: param.Selector[str] = param.Selector(
        default="rope",
        objects=["rope", "chain", "elastic", "bridge", "blob", "ball"],
        doc="What a stroke builds. An end that lies on a particle is tied to it.",
    )
    method: param.Selector[str] = param.Selector(
        default=DEFAULT_PHYSICS.method,
        objects={"XPBD": "xpbd", "PBD": "pbd", "Both": "both"},
        doc="How elastic links give. With both, those on the left go by PBD and those on the right by XPBD.",
    )
    iterations = param.Integer(
        DEFAULT_PHYSICS.iterations, bounds=(1, 30), doc="Passes over all the constraints in each substep."
    )
    substeps = param.Integer(
        DEFAULT_PHYSICS.substeps, bounds=(1, 40), doc="The parts that each sixtieth of a second is cut into."
    )
    compliance = Logarithmic(
        DEFAULT_PHYSICS.compliance,
        bounds=(0, 0.01),
        softbounds=(1e-5, 0.01),
        label="XPBD compliance (m/N)",
        doc="How much longer an elastic link gets for each newton. Blobs have an elastic skin.",
    )
    stiffness = Logarithmic(
        DEFAULT_PHYSICS.stiffness,
        bounds=(0.001, 1),
        label="PBD stiffness",
        doc="The share of an elastic link's error that each pass removes.",
    )
    gravity = param.Number(
        DEFAULT_PHYSICS.gravity,
        bounds=(0, 25),
        step=0.01,
        label="Gravity (m/s²)",
        doc="9.81 on Earth, 1.62 on the Moon.",
    )
    damping = param.Number(
        DEFAULT_PHYSICS.damping, bounds=(0, 10), step=0.05, label="Damping (1/s)", doc="How fast all motion dies away."
    )
    friction = param.Number(
        DEFAULT_PHYSICS.friction, bounds=(0, 1), step=0.05, doc="Between any two things that touch."
    )
    selected = param.Integer(
        0, bounds=(0, MAX_PARTICLES), label="Chosen particle", doc="The particle whose mass you set, or 0 for none."
    )
    mass = Logarithmic(
        DEFAULT_MASS_KG,
        bounds=(MIN_MASS_KG, MAX_MASS_KG),
        label="Mass (kg)",
        doc="The mass of the chosen particle. A heavier one takes less of each correction.",
    )
    walkthrough = param.Boolean(
        False,
        label="Step through the solver",
        doc="Stop time, and make each step project one constraint. Drag a particle to give the solver work to do.",
    )
    pace = param.Integer(
        12, bounds=(1, 60), label="Pace (constraints/s)", doc="How fast the walk through a pass plays."
    )

    work_settings = {"scene"}
    presets: ClassVar[dict[str, dict[str, dict[str, Any]]]] = {
        "scene": {
            "bridges": {"iterations": 8},
            "blobs": {"friction": 0.1},
            "catenary": {"pace": 6, "damping": 1.5},
            "compare": {"method": "both", "iterations": 1, "damping": 3.0},
            "lesson": {"walkthrough": True, "pace": 1},
        }
    }

    @property
    def physics(self) -> Physics:
        """The settings that the solver reads."""
        return Physics(*(getattr(self, name) for name in Physics._fields))
