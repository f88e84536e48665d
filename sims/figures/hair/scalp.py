"""The roots of the strands. The head is in profile, facing left, with the center of its skull at the origin."""

from typing import NamedTuple

import numpy as np

from sims.arrays import F64Matrix, F64Vector
from sims.chance import uniform

SKULL_RADIUS_M = 0.095
#: The skull and the back, as x, y and radius.
COLLIDERS_M = np.array([[0, 0, SKULL_RADIUS_M], [0.012, -0.275, 0.112]])
#: From the brow, over the ear, to the nape: x, then y.
HAIRLINE_M = np.array(
    [
        [-0.095, -0.074, -0.056, -0.04, -0.026, -0.012, 0.008, 0.024, 0.036, 0.056, 0.095],
        [0.09, 0.058, 0.05, 0.034, 0.008, 0.004, 0.004, -0.012, -0.05, -0.076, -0.09],
    ]
)
CLUMP_COUNT = 36
#: The bounds within which the head can be dragged.
MIN_ORIGIN_M, MAX_ORIGIN_M = (-0.2, -0.2), (0.45, 0.1)


class Roots(NamedTuple):
    """One column for each strand, in back-to-front order."""

    position_m: F64Matrix
    direction: F64Matrix
    #: The strand's length as a fraction of the longest.
    length_fraction: F64Vector
    #: The radius of the body's cross-section in the strand's plane, as a fraction of the greatest.
    slice_scale: F64Vector
    #: The phase of gusts, from 0 to 1.
    phase: F64Vector
    #: From 0, deep in the hair, to 1, on top.
    exposure: F64Vector


def create_single_root() -> Roots:
    """Return the root of one strand that hangs from the origin."""
    return Roots(np.zeros((2, 1)), np.array([[0.0], [-1.0]]), np.ones(1), np.zeros(1), np.zeros(1), np.ones(1))


def create_head_roots(strand_count: int, seed: int) -> Roots:
    """Spread roots over the near half of the scalp, swept back. Each clump follows the attributes of a guide strand."""
    samples = uniform(seed, 4 * (strand_count + CLUMP_COUNT) + 100, 6).T
    depth, angle = samples[0], 2 * np.pi * samples[1]
    x, y = SKULL_RADIUS_M * np.sqrt(1 - depth**2) * [np.cos(angle), np.sin(angle)]
    on_scalp = np.flatnonzero(y > np.interp(x, *HAIRLINE_M))
    guides, roots = on_scalp[:CLUMP_COUNT], on_scalp[:strand_count]
    points = np.array([x, y, SKULL_RADIUS_M * depth])
    guide = guides[np.square(points[:, roots, None] - points[:, None, guides]).sum(axis=0).argmin(axis=1)]
    order = np.argsort(depth[guide] + 0.3 * depth[roots] - 3 * x[guide], kind="stable")
    roots, guide = roots[order], guide[order]

    def sample_attribute(row: int, independence: float) -> F64Vector:
        return (1 - independence) * samples[row, guide] + independence * samples[row, roots]

    slice_scale = np.sqrt(1 - depth[roots] ** 2)
    heading = angle[roots] - np.pi / 2 + 0.15 + 0.5 * sample_attribute(2, 0.4)
    # Over the ear, hair lies back and down instead of following the curve of the skull.
    direction = slice_scale**2 * [np.cos(heading), np.sin(heading)] + (1 - slice_scale**2) * np.array([[0.9], [-0.4]])
    return Roots(
        position_m=points[:2, roots],
        direction=direction / np.hypot(*direction),
        length_fraction=0.68 + 0.32 * sample_attribute(3, 0.55),
        slice_scale=slice_scale,
        phase=sample_attribute(4, 0.07),
        exposure=0.45 * np.linspace(0, 1, strand_count) + 0.55 * sample_attribute(5, 0.55),
    )
