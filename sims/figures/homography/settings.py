"""The homography figure's settings."""

import param

from sims.setting_group import SettingGroup
from sims.settings import Logarithmic


class HomographySettings(SettingGroup):
    task: param.Selector[str] = param.Selector(
        default="find",
        objects={"Find the cover": "find", "Drag corners": "corners"},
        doc="Let matched features locate the plane, or mark its four corners yourself.",
    )
    ratio = param.Number(
        0.9,
        bounds=(0.4, 1),
        step=0.01,
        label="Ratio test",
        doc="A match is kept if its distance is at most this fraction of the second best. 1 keeps every match.",
    )
    occlusion = param.Number(
        0.0,
        bounds=(0, 1),
        step=0.05,
        label="Hide the book",
        doc="The fraction of the generated book that is under a sheet of paper.",
    )
    tolerance = param.Number(
        3.0,
        bounds=(0.5, 30),
        step=0.5,
        label="Inlier tolerance (px)",
        doc="A match agrees with a homography that sends it to within this distance of its partner.",
    )
    contrast = param.Integer(
        20,
        bounds=(5, 200),
        label="FAST threshold",
        doc="How much brighter or darker than a corner its arc must be, in grey levels out of 255.",
    )
    opacity = param.Number(1.0, bounds=(0, 1), step=0.05, label="Picture opacity", doc="0 shows what lies beneath.")
    pace = Logarithmic(
        10.0,
        bounds=(1, 60),
        label="Pace (trials/s)",
        doc="How fast RANSAC's trials are shown. A search of over 100 goes faster.",
    )
