"""The settings of the reconstruction figure."""

import param

from sims.setting_group import SettingGroup

#: From the centre of the island, in metres. The whole island is then in front of each camera.
MIN_DISTANCE_M, MAX_DISTANCE_M = 6.5, 8.5


def declare_angle(default: float, number: int) -> param.Number:
    doc = f"Where camera {number} stands, anticlockwise from the front of the island."
    return param.Number(default, bounds=(-180, 180), step=0.1, label=f"Camera {number} angle (°)", doc=doc)


def declare_distance(default: float, number: int) -> param.Number:
    bounds, doc = (MIN_DISTANCE_M, MAX_DISTANCE_M), f"How far camera {number} is from the centre of the island."
    return param.Number(default, bounds=bounds, step=0.01, label=f"Camera {number} distance (m)", doc=doc)


def declare_height(default: float, number: int) -> param.Number:
    doc = f"How far camera {number} is above the sea."
    return param.Number(default, bounds=(1, 6), step=0.1, label=f"Camera {number} height (m)", doc=doc)


class ReconstructionSettings(SettingGroup):
    noise = param.Number(
        1.5, bounds=(0, 5), step=0.1, label="Noise (px)", doc="The standard deviation of each measured coordinate."
    )
    wrong = param.Integer(
        15, bounds=(0, 45), label="Wrong matches (%)", doc="How many points are paired with some other point."
    )
    ransac = param.Boolean(True, label="RANSAC", doc="Leave out the matches that disagree with the majority.")
    sample = param.Integer(
        12,
        bounds=(8, 100),
        label="Matches for the first guess",
        doc="How many of the accepted matches the eight-point algorithm gets. Bundle adjustment gets them all.",
    )
    count = param.Integer(
        1000, bounds=(20, 3000), label="Points on the island", doc="Only those that both cameras see are matched."
    )
    first_angle, second_angle = declare_angle(-44, 1), declare_angle(14, 2)
    first_distance, second_distance = declare_distance(8.2, 1), declare_distance(8.2, 2)
    first_height, second_height = declare_height(2.4, 1), declare_height(3.2, 2)
