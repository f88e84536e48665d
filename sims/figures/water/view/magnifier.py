"""One particle's neighbour search, outlined in the tank and enlarged in a corner of it."""

import numpy as np

from sims.pointer import View
from sims.simulation import Frame, Layer
from sims.toolkit.layers import build_xy_layer
from sims.toolkit.viewport import Viewport
from sims.water.sph import CELLS_PER_SUPPORT
from sims.water.tank import NeighbourSearch, Tank

from .scenery import SQUARE

#: Half of the magnifier's side, and the number of support radii that this shows.
HALF_SIZE_M, VISIBLE_RADII = 0.66, 2.3
MARGIN_M = 0.06
#: The values of the column "role".
UNTESTED, CANDIDATE, NEIGHBOUR, INSPECTED = range(4)


def create_viewport(tank: Tank, center_m: np.ndarray, half_extent_m: float) -> Viewport:
    """Show the square around `center_m` in the tank's upper right, or upper left if that would cover `center_m`."""
    inset_m = HALF_SIZE_M + MARGIN_M
    x, y = tank.size_m - inset_m
    if (center_m > tank.size_m - 2 * inset_m).all():
        x = inset_m
    bounds = View(x - HALF_SIZE_M, x + HALF_SIZE_M, y - HALF_SIZE_M, y + HALF_SIZE_M)
    return Viewport.fit(bounds, complex(*center_m), half_extent_m, half_extent_m)


def build_magnifier_layers(tank: Tank, search: NeighbourSearch) -> Frame:
    pos_m, index, candidates, neighbours = search
    center_m, half_extent_m = pos_m[:, [index]].astype(float), VISIBLE_RADII * tank.support_m
    viewport = create_viewport(tank, center_m[:, 0], half_extent_m)

    def magnify(points_m: np.ndarray) -> Layer:
        clipped_m = np.clip(points_m, center_m - half_extent_m, center_m + half_extent_m)
        return build_xy_layer(tank.to_world(np.array(viewport.to_stage(*clipped_m))))

    cell_size_m = np.array([[tank.support_m / CELLS_PER_SUPPORT], [tank.support_m]])
    cell = np.floor(center_m / cell_size_m)
    lines: list[list[tuple[float, float]]]
    lines = [[(k, -9), (k, 9), (k, np.nan)] for k in range(-3 * CELLS_PER_SUPPORT, 3 * CELLS_PER_SUPPORT + 1)]
    lines += [[(-99, k), (99, k), (np.nan, k)] for k in range(-3, 4)]
    roles = np.full(tank.count, UNTESTED, np.uint8)
    roles[candidates], roles[neighbours], roles[index] = CANDIDATE, NEIGHBOUR, INSPECTED
    radius_m = 0.27 * tank.spacing_m
    is_visible = np.abs(pos_m - center_m).max(axis=0) < half_extent_m - radius_m
    bonds_m = np.repeat(pos_m[:, neighbours], 2, axis=1)
    bonds_m[:, ::2] = center_m
    return {
        "spot": build_xy_layer(tank.to_world(center_m + half_extent_m * SQUARE)),
        "loupe": magnify(center_m + half_extent_m * SQUARE),
        "searched": magnify((cell + 0.5 + SQUARE * [[CELLS_PER_SUPPORT + 0.5], [1.5]]) * cell_size_m),
        "cells": magnify((cell + np.reshape(lines, (-1, 2)).T) * cell_size_m),
        "reach": magnify(center_m) | {"radius": np.array([viewport.x_scale * tank.support_m])},
        "bonds": magnify(bonds_m),
        "enlarged": magnify(pos_m[:, is_visible])
        | {"role": roles[is_visible], "radius": np.full(is_visible.sum(), viewport.x_scale * radius_m)},
    }
