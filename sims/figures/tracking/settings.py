"""The settings of the tracking figure."""

from typing import ClassVar

import param

from sims.setting_group import SettingGroup
from sims.vision.alignment import Method


class TrackingSettings(SettingGroup):
    tool: param.Selector[str] = param.Selector(
        objects={"A box": "box", "A colour": "colour"},
        label="Follow",
        doc="Follow a box by Lucas-Kanade alignment, or follow a colour by region growing and paint with it.",
    )
    method: param.Selector[Method] = param.Selector(
        objects={"Translation": "translation", "Affine": "affine", "Inverse compositional": "inverse"},
        default="inverse",
        label="Warp",
        doc="Translation only slides the box. The other two also turn, stretch and shear it, the last at less cost.",
    )
    scene: param.Selector[str] = param.Selector(
        objects={"Meadow": "meadow", "Stripes": "stripes", "Your own": "own"},
        doc="A generated scene, whose true motion is known, or your camera or picture.",
    )
    iterate = param.Boolean(
        False,
        label="One iteration at a time",
        doc="Each step is one iteration, not one frame. A generated scene then moves eight times as far per frame.",
    )
    tolerance = param.Integer(
        48,
        bounds=(0, 128),
        label="Colour tolerance",
        doc="How far red, green and blue may each be from the clicked colour, out of 255.",
    )
    speed = param.Number(1, bounds=(0, 20), step=0.1, doc="How far a generated scene moves between frames.")
    levels = param.Integer(
        3,
        bounds=(1, 4),
        label="Pyramid levels",
        doc="Each extra level first aligns a copy at half the size, which catches larger jumps.",
    )
    max_iterations = param.Integer(
        15, bounds=(1, 40), label="Iteration limit", doc="The most iterations on one level, for one frame."
    )

    work_settings: ClassVar[set[str]] = {"scene"}
