"""The settings of the robot figure."""

from typing import ClassVar

import param

from sims.setting_group import SettingGroup
from sims.settings import Logarithmic

#: The rows and columns for each `size`.
MAZE_SHAPES = {"small": (7, 11), "medium": (11, 15), "large": (23, 31)}


class RobotSettings(SettingGroup):
    driver: param.Selector[str] = param.Selector(
        objects={"It roams": "roam", "You drive": "drive"},
        label="Who steers",
        doc="An arrow key or a tap takes the wheel.",
    )
    tool: param.Selector[str] = param.Selector(
        objects=["drive", "wall", "colour"],
        doc="Tap a cell to drive there, or paint. Wall erases if it starts on a wall. Colour lays the next colour.",
    )
    error = param.Number(
        0.25,
        bounds=(0, 1),
        step=0.01,
        label="Sensor error",
        doc="The chance that a reading is one of the three wrong colours. At 0.75 it says nothing.",
    )
    hindsight = param.Integer(
        20,
        bounds=(0, 100),
        label="Hindsight (steps)",
        doc="How many later readings the smoothed belief and the Viterbi path may use.",
    )
    odometry = param.Boolean(
        True, label="Knows its own orders", doc="Without this it knows only that it tried some open neighbour."
    )
    plan: param.Selector[str] = param.Selector(
        objects=["maze", "hall", "twins"], doc="Corridors, an open floor, or two mazes that are just alike."
    )
    size: param.Selector[str] = param.Selector(
        objects=list(MAZE_SHAPES), default="medium", doc="11 by 7 cells, 15 by 11, or 31 by 23."
    )
    slip = param.Number(0.1, bounds=(0, 0.9), step=0.01, label="Wheel slip", doc="The chance that a move goes nowhere.")
    kidnap = Logarithmic(
        0.02,
        bounds=(1e-12, 0.5),
        label="Chance of a kidnapping",
        doc="At each step. The robot allows for it, and while it roams it happens this often.",
    )
    speed = param.Number(4, bounds=(1, 30), step=1, label="Speed (steps/s)", doc="How quickly it moves and senses.")

    work_settings: ClassVar[set[str]] = {"plan", "size", "seed"}
