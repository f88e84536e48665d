"""The smoke figure's settings."""

import param

from sims.setting_group import SettingGroup
from sims.settings import Logarithmic

from .scene_objects import MAX_RADIUS_M, MIN_RADIUS_M


class SmokeSettings(SettingGroup):
    scene: param.Selector[str] = param.Selector(
        objects={"Plumes": "plume", "Vortex street": "street", "Lid-driven cavity": "cavity", "Emitters": "emitters"},
        doc="The tank, and what stands in it.",
    )
    tool: param.Selector[str] = param.Selector(
        objects={
            "Stir and paint": "stir",
            "Draw an obstacle": "obstacle",
            "Place a radial emitter": "radial",
            "Place a swirling emitter": "swirl",
            "Place a warm jet": "jet",
            "Erase": "erase",
        },
        doc="What a press on the fluid does. Obstacles and emitters can be dragged with any tool but the eraser.",
    )
    view: param.Selector[str] = param.Selector(
        objects=["dye", "velocity", "pressure", "vorticity"], label="Show", doc="The field that is drawn."
    )
    confinement = param.Number(
        5.0,
        bounds=(0, 20),
        step=0.5,
        label="Vorticity confinement",
        doc="Gives eddies back the spin that the grid blurs.",
    )
    solver: param.Selector[str] = param.Selector(
        objects={"Multigrid": "multigrid", "Gauss–Seidel": "gauss_seidel"},
        label="Pressure solver",
        doc="Multigrid runs until the divergence has fallen 2,000-fold. Gauss–Seidel makes 40 sweeps.",
    )
    resolution: param.Selector[int] = param.Selector(
        objects={f"{columns} × {columns // 2}": columns for columns in (128, 192, 256, 384, 512)},
        default=256,
        label="Grid",
        doc="Cells along a tank of 2 m by 1 m. The cavity is square, so it has half as many.",
    )
    viscosity = Logarithmic(
        0.0, bounds=(0, 0.05), softbounds=(1e-5, 0.05), label="Viscosity (m²/s)", doc="How thick the fluid is."
    )
    buoyancy = param.Number(
        1.5, bounds=(-5, 5), step=0.1, label="Buoyancy (m/s²)", doc="The lift on the warmest smoke. Below 0, it sinks."
    )
    fading = param.Number(0.3, bounds=(0, 2), step=0.05, label="Fading (1/s)", doc="How quickly dye disappears.")
    strength = param.Number(1.0, bounds=(0, 3), step=0.1, label="Emitter strength", doc="How hard the emitters blow.")
    dye: param.Selector[str] = param.Selector(
        objects={"Each in turn": "each", "First": "first", "Second": "second", "Third": "third", "None": "none"},
        doc="The dye that you paint with, and that a new emitter starts from.",
    )
    brush = param.Number(
        0.05,
        bounds=(MIN_RADIUS_M, MAX_RADIUS_M),
        step=0.005,
        label="Brush (m)",
        doc="The radius of what you paint or place.",
    )

    restart_on = {"scene", "resolution"}
    work_settings = {"scene"}
    presets = {
        "scene": {
            "street": {"viscosity": 0.0002, "confinement": 0.0, "buoyancy": 0.0, "fading": 0.0},
            "cavity": {"viscosity": 0.01, "confinement": 0.0, "buoyancy": 0.0, "fading": 0.0},
            "emitters": {"confinement": 2.0, "buoyancy": 0.0},
        }
    }
