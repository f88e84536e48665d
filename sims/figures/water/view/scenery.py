"""The layers of the tank, the tap, the ball and the brush."""

import math

import numpy as np

from sims.simulation import Frame, Layer
from sims.toolkit.dragging import Point
from sims.toolkit.layers import build_xy_layer, zip_columns
from sims.water.tank import Tank

from ..scenes import BALL_RADIUS_M, SCENES
from ..settings import WaterSettings
from ..tools import BRUSH_RADIUS_M, JET_WIDTH_M

SQUARE = np.array([[-1, 1, 1, -1, -1], [-1, -1, 1, 1, -1]])
#: The visible margin around the tank, where a drag tilts it.
TANK_MARGIN_M = 0.11


def build_tank_layers(tank: Tank, settings: WaterSettings) -> Frame:
    """Return the tank, its outline at the target tilt, the tap, and a view that contains them."""
    tap_m, half_size_m = SCENES[settings.scene].tap_m, tank.size_m[:, None] / 2
    corners_m, target_rad = SQUARE * half_size_m, math.radians(settings.tilt)
    target_m = (corners_m[0] + 1j * corners_m[1]) * complex(math.cos(target_rad), math.sin(target_rad))
    is_lagging = abs(target_rad - tank.tilt_rad) > math.radians(settings.rocking + 2)
    max_tilt_rad = max(abs(tank.tilt_rad), math.radians(settings.rocking))
    half_view_m = (tank.size_m * math.cos(max_tilt_rad) + tank.size_m[::-1] * math.sin(max_tilt_rad)) / 2
    nozzle_m = SQUARE * [[0.65 * JET_WIDTH_M], [0.09]] + [[0], [0.06]]
    return {
        "tank": build_xy_layer(tank.to_world(corners_m + half_size_m)),
        "surround": build_xy_layer(tank.to_world(np.hstack([corners_m, 9 * corners_m[:, ::-1]]) + half_size_m)),
        "asked": build_xy_layer(np.array([target_m.real, target_m.imag])) if is_lagging else {},
        "tap": build_xy_layer(tank.to_world(nozzle_m + np.reshape(tap_m, (2, 1)))) if tap_m else {},
        "view": zip_columns("xy", np.outer((half_view_m + TANK_MARGIN_M).round(3), [-1, 1])),
    }


def build_ball_layer(tank: Tank) -> Layer:
    return build_xy_layer(tank.to_world(tank.ball[:2, None])) | {"radius": [BALL_RADIUS_M]}


def build_brush_layer(center_m: Point | None, tool: str) -> Layer:
    radius_m = BRUSH_RADIUS_M if tool == "splash" else JET_WIDTH_M / 2
    return {} if center_m is None else build_xy_layer(center_m[:, None]) | {"radius": [radius_m]}
