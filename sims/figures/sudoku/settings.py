"""The settings of the sudoku figure."""

from typing import ClassVar

import param

from sims.setting_group import SettingGroup
from sims.settings import Logarithmic

PROBLEMS = {
    "Easy Sudoku": "easy",
    "Medium Sudoku": "medium",
    "Hard Sudoku": "hard",
    "Sudoku with several solutions": "several",
    "Sudoku with no solution": "impossible",
    "Your own Sudoku": "own",
    "Map of an island": "island",
    "Map of Australia": "australia",
}
MIN_REGIONS, MAX_REGIONS = 8, 80


class SudokuSettings(SettingGroup):
    problem: param.Selector[str] = param.Selector(
        default="medium", objects=PROBLEMS, doc="What to solve. Each problem keeps the changes that you make to it."
    )
    forward_checking = param.Boolean(
        True, doc="Cross a value off the neighbours’ lists at once, and go back as soon as a list is empty."
    )
    mrv = param.Boolean(True, label="MRV", doc="Minimum remaining values: fill the cell with the fewest values left.")
    degree = param.Boolean(True, doc="Fill the cell with the most empty neighbours. With MRV, this only breaks ties.")
    lcv = param.Boolean(
        True, label="Least-constraining value", doc="First try the value that leaves the neighbours the most choice."
    )
    colours = param.Integer(4, bounds=(2, 6), doc="How many colours the map may use.")
    regions = param.Integer(40, bounds=(MIN_REGIONS, MAX_REGIONS), doc="Each number of regions gives another island.")
    noise = param.Number(
        0.3, bounds=(0, 1), step=0.05, label="WalkSAT’s noise", doc="How often WalkSAT flips at random within a clause."
    )
    restart_interval = param.Integer(
        1000, bounds=(100, 5000), step=100, label="GSAT restarts after (flips)", doc="The length of each of its tries."
    )
    max_steps: param.Selector[int] = param.Selector(
        default=5000,
        objects={"1,000": 1000, "5,000": 5000, "20,000": 20_000, "100,000": 100_000},
        label="Step limit",
        doc="A solver that has not finished by this step gives up.",
    )
    pace = Logarithmic(1.0, bounds=(0.1, 10), doc="At 1, the race starts at ten steps a second, and then speeds up.")

    work_settings: ClassVar[set[str]] = {"problem", "regions"}
