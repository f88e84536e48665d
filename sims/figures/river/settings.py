"""The settings of the river figure."""

from typing import ClassVar

import param

from sims.setting_group import SettingGroup
from sims.settings import Logarithmic

READER = "you"
SOLVERS = {
    "You": READER,
    "Breadth-first search": "breadth_first",
    "Depth-first search": "depth_first",
    "Iterative deepening": "iterative_deepening",
}
PUZZLE_SETTINGS = {"chickens", "foxes", "boat"}


class RiverSettings(SettingGroup):
    solver: param.Selector[str] = param.Selector(
        objects=SOLVERS, default="breadth_first", label="Played by", doc="You, or one of three searches."
    )
    chickens = param.Integer(3, bounds=(1, 10), doc="How many chickens must cross.")
    foxes = param.Integer(3, bounds=(0, 10), doc="How many foxes must cross.")
    boat = param.Integer(2, bounds=(1, 6), label="Seats in the boat", doc="The most that can cross at once.")
    speed = Logarithmic(1.0, bounds=(0.5, 200), label="Speed (states/s)", doc="How fast a search visits states.")

    presets: ClassVar = {"solver": {"iterative_deepening": {"speed": 8.0}}}
    work_settings: ClassVar = {"solver", *PUZZLE_SETTINGS}
