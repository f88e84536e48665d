"""The camera's focus. It follows only a fraction of the craft's displacement, so that the motion stays visible."""

import numpy as np

from sims.arrays import F64Vector

from ..target import HOME_M, MAX_TARGET_M, MIN_TARGET_M

#: The followed fraction of the displacement from HOME_M along each axis, and the smoothing factor per step.
FOLLOW_FRACTIONS, EASING = np.array([0.8, 0.7, 0.65]), 0.2
#: The visible height. The tour is a close-up; dragging the target needs a wider view that includes the floor.
CLOSE_UP_HEIGHT_M, WIDE_HEIGHT_M = 1.4, 2.3
#: A close-up is aimed this much higher, to include the thrust arrows.
CLOSE_UP_OFFSET_M = 0.2


class FollowCamera:
    """A focus point, and the height to frame around it."""

    def __init__(self, craft_m: F64Vector, is_close_up: bool) -> None:
        self.focus_m = np.zeros(3)
        self.follow(craft_m, is_close_up, easing=1)

    def follow(self, craft_m: F64Vector, is_close_up: bool, easing: float = EASING) -> None:
        goal_m = HOME_M + FOLLOW_FRACTIONS * (craft_m.clip(MIN_TARGET_M, MAX_TARGET_M) - HOME_M)
        goal_m[1] += CLOSE_UP_OFFSET_M * is_close_up
        self.focus_m += easing * (goal_m - self.focus_m)
        self.frame_height_m = CLOSE_UP_HEIGHT_M if is_close_up else WIDE_HEIGHT_M
