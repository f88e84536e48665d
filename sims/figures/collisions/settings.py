"""The collisions figure's settings."""

import param

from sims.setting_group import SettingGroup

from .discs import MAX_SMALL_DISCS

SCENES = {
    "Break a rack": "break",
    "All at one speed": "one_speed",
    "Hot meets cold": "hot_and_cold",
    "Outbreak": "outbreak",
    "Frost": "frost",
}


class CollisionsSettings(SettingGroup):
    scene: param.Selector[str] = param.Selector(default="break", objects=SCENES, doc="How the discs start.")
    count = param.Integer(
        2000, bounds=(2, MAX_SMALL_DISCS), label="Discs", doc="How many small discs there are. More discs are smaller."
    )
    restitution = param.Number(
        1.0, bounds=(0, 1), step=0.01, doc="How fast two discs part, over how fast they met. At 1 no energy is lost."
    )
    method: param.Selector[str] = param.Selector(
        default="grid",
        objects={"All pairs": "all_pairs", "Grid": "grid", "Quadtree": "quadtree"},
        label="Search",
        doc="How to find the discs that touch. It changes the work, and never the run.",
    )
    response: param.Selector[str] = param.Selector(
        default="bounce",
        objects={"Bounce": "bounce", "Change colour": "colour", "Freeze": "freeze", "Vanish": "vanish"},
        label="Discs that collide",
        doc="What a collision does to a small disc.",
    )
    spreading = param.Boolean(
        False,
        label="Only by contagion",
        doc="A disc changes only when it meets a large disc, or one that has already changed.",
    )
    coverage = param.Number(
        0.18, bounds=(0.02, 0.5), step=0.01, doc="The share of the box that the small discs cover, if there are enough."
    )
    query_radius = param.Number(
        0.12, bounds=(0, 0.5), step=0.01, label="Range query (m)", doc="The radius of the ring. At 0 there is none."
    )
    cells = param.Boolean(True, label="Show cells", doc="Draw the cells of the grid or the quadtree.")

    work_settings = {"scene"}
    restart_on = {"scene", "count", "coverage"}
    presets = {
        "scene": {
            "outbreak": {"response": "colour", "spreading": True, "count": 6000, "coverage": 0.22},
            "frost": {"response": "freeze", "spreading": True, "count": 8000, "coverage": 0.15},
        }
    }
