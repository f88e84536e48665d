"""Converts the sheet to the layers of a frame."""

import numpy as np

from sims.simulation import Frame, Layer
from sims.toolkit.layers import build_xyz_layer, freeze_layer, zip_columns
from sims.toolkit.raycasting import Ray

from .scenes import BALL_RADIUS_M
from .sheet import Sheet
from .tearing import compute_particle_strains

EMPTY_LAYER = freeze_layer(build_xyz_layer(np.zeros((3, 0))))


def build_uv_layer(resolution: int) -> Layer:
    """Return the particles' texture coordinates."""
    coordinates = np.indices((resolution, resolution), np.float32).reshape(2, -1) / (resolution - 1)
    return freeze_layer(zip_columns("vu", coordinates))


def build_sheet_layers(sheet: Sheet, include_strain: bool) -> Frame:
    """Return the layers of the cloth, its pins, the ball and the pole."""
    grid_m = sheet.get_grid_positions_m()
    cloth = build_xyz_layer(grid_m.reshape(3, -1))
    if include_strain:
        cloth["strain"] = compute_particle_strains(sheet.mesh, grid_m).ravel()
    return {
        "cloth": cloth,
        "faces": zip_columns("abc", sheet.mesh.faces),
        "pins": build_xyz_layer(sheet.pos_m[:, sheet.pinned_slots]),
        "ball": build_xyz_layer(sheet.balls[:, :3].T)
        | {"radius": np.full(len(sheet.balls), BALL_RADIUS_M, np.float32)},
        "pole": build_xyz_layer(np.array(sheet.scene.pole_m).reshape(-1, 3).T),
    }


def build_pointer_layers(sheet: Sheet, highlighted_slots: list[int], cut_rays: list[Ray]) -> Frame:
    """Return the layers of the highlighted particle and of the cut's trail."""
    return {
        "held": build_xyz_layer(sheet.pos_m[:, highlighted_slots]) if highlighted_slots else EMPTY_LAYER,
        "blade": build_xyz_layer(np.array([ray.point_at(ray.focus_m) for ray in cut_rays]).T)
        if cut_rays
        else EMPTY_LAYER,
    }
