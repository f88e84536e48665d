"""The hair figure's settings."""

import param

from sims.setting_group import SettingGroup
from sims.settings import Logarithmic


class HairSettings(SettingGroup):
    scene: param.Selector[str] = param.Selector(
        default="head",
        objects={"Head": "head", "Strand": "strand", "Spring": "spring"},
        doc="A head of hair, one strand with its springs on show, or one mass on one spring.",
    )
    tool: param.Selector[str] = param.Selector(
        default="comb",
        objects={"Comb": "comb", "Blow": "blow", "Pull": "pull"},
        doc="What the pointer does. With any of them, you can drag the face, or the block that a strand hangs from.",
    )
    integrator: param.Selector[str] = param.Selector(
        default="semi_implicit",
        objects={"Semi-implicit Euler": "semi_implicit", "Explicit Euler": "explicit"},
        doc="Explicit Euler moves each mass with its old velocity, and semi-implicit Euler with its new one.",
    )
    time_step = Logarithmic(
        0.5, bounds=(0.02, 50), label="Time step (ms)", doc="Past the stability limit, every step magnifies the error."
    )
    wind = param.Number(
        2.0, bounds=(-6, 6), step=0.1, label="Wind (m/s)", doc="The mean speed of a gusty wind, towards the right."
    )
    strands = param.Integer(600, bounds=(1, 4000), doc="How many strands grow on the head.")
    masses = param.Integer(16, bounds=(1, 48), doc="How many masses each strand has, besides its root.")
    length = param.Number(
        0.48, bounds=(0.1, 0.6), step=0.01, label="Length (m)", doc="Of the longest strand, unloaded."
    )
    mass = Logarithmic(1.0, bounds=(0.1, 20), label="Mass (g)", doc="Of each mass. Lighter ones vibrate faster.")
    stiffness = Logarithmic(
        400.0, bounds=(0.5, 10_000), label="Stiffness (N/m)", doc="Of the structural springs, between neighbours."
    )
    bending = Logarithmic(
        100.0,
        bounds=(0, 5000),
        softbounds=(0.5, 5000),
        label="Bending (N/m)",
        doc="The stiffness of the springs that skip one mass.",
    )
    body = param.Number(
        0.05,
        bounds=(0, 0.3),
        step=0.01,
        doc="How much longer a bending spring is at rest than the two that it spans. Its push straightens the strand.",
    )
    damping = Logarithmic(
        0.12,
        bounds=(0, 2),
        softbounds=(0.001, 2),
        label="Damping (N·s/m)",
        doc="Along each structural spring. A bending spring is damped in proportion to its stiffness.",
    )
    drag = param.Number(
        8.0,
        bounds=(0, 15),
        step=0.1,
        label="Air drag (1/s)",
        doc="How quickly a mass takes on the speed of the air. At 0, wind and the dryer do nothing.",
    )
    gravity = param.Number(9.81, bounds=(0, 25), step=0.01, label="Gravity (m/s²)", doc="9.81 on Earth.")

    restart_on = {"scene", "strands", "masses", "length"}
    work_settings = {"scene"}
    presets = {
        "scene": {
            "strand": {"tool": "pull", "time_step": 1.0, "wind": 0.0, "masses": 10, "length": 0.42}
            | {"stiffness": 30.0, "bending": 6.0, "damping": 0.01, "drag": 2.0},
            "spring": {"tool": "pull", "time_step": 8.33, "wind": 0.0, "masses": 1, "length": 0.22, "mass": 10.0}
            | {"stiffness": 1.0, "bending": 0.0, "damping": 0.0, "drag": 0.0},
        }
    }
