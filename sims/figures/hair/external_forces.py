"""Wind, the dryer, the comb and contact with the body. Each is computed once a frame, for every mass."""

import math

import numpy as np

from sims.arrays import F32Matrix, F32Vector
from sims.kernels import inline, kernel

F = np.float32
DRYER_M_S = 8.0
#: The semi-axes of the ellipse in which the comb's teeth catch hair.
COMB_HALF_LENGTH_M, COMB_HALF_WIDTH_M = 0.06, 0.03


@inline
def approximate_sine(cycles: float) -> float:
    """Approximate sin(2π `cycles`) by two parabolas. Unlike a sine, this vectorises."""
    fraction = cycles - np.floor(cycles) - F(0.5)
    return F(16) * fraction * (abs(fraction) - F(0.5))


@kernel(boundscheck=False)
def set_wind_and_gravity(
    external_m_s2: F32Matrix, pos_m: F32Matrix, phase: F32Vector, time_s: float, wind_m_s2: float, gravity_m_s2: float
) -> None:
    """Set the acceleration of gravity and of a wind along x. Gusts travel with it, offset by each strand's `phase`."""
    wind, gravity, heading = F(wind_m_s2), F(gravity_m_s2), F(math.copysign(1, wind_m_s2))
    gust_phase, lift_phase, flutter_phase = F(0.23 * time_s % 1), F(0.61 * time_s % 1), F(1.7 * time_s % 1)
    x, y, external_x, external_y = pos_m[0], pos_m[1], external_m_s2[0], external_m_s2[1]
    for i in range(len(x)):
        axial, strand_phase = heading * x[i], phase[i]
        gust = approximate_sine(F(0.5) * axial - gust_phase + F(0.6) * strand_phase)
        lift = F(0.55) * approximate_sine(F(2.6) * axial - y[i] - lift_phase + F(0.4) * strand_phase)
        flutter = F(0.6) * approximate_sine(F(4.3) * axial - F(2) * y[i] - flutter_phase + F(1.3) * strand_phase)
        external_x[i] = wind * (F(1) + F(0.3) * gust)
        external_y[i] = abs(wind) * (F(0.15) + lift + flutter) - gravity


@kernel(boundscheck=False)
def add_dryer_jet(
    external_m_s2: F32Matrix, pos_m: F32Matrix, phase: F32Vector, time_s: float, jet_m_s2: float, pose: F32Vector
) -> None:
    """Add a jet that widens and slows with distance. `pose` is the nozzle's position and direction."""
    tool_x, tool_y, aim_x, aim_y = pose[0], pose[1], pose[2], pose[3]
    jet, flutter_phase = F(jet_m_s2), F(4.7 * time_s % 1)
    x, y, external_x, external_y = pos_m[0], pos_m[1], external_m_s2[0], external_m_s2[1]
    for i in range(len(x)):
        dx, dy = x[i] - tool_x, y[i] - tool_y
        axial, lateral = dx * aim_x + dy * aim_y, dy * aim_x - dx * aim_y
        inv_width = F(1) / (F(0.05) + F(0.3) * abs(axial))
        relative_lateral = lateral * inv_width
        strength = (
            jet * max(F(0), F(1) - relative_lateral * relative_lateral) * min(F(1), F(0.1) * inv_width)
            if axial > 0
            else F(0)
        )
        swirl = F(0.4) * relative_lateral + F(0.6) * approximate_sine(F(5) * axial - flutter_phase + F(2) * phase[i])
        external_x[i] += strength * (aim_x - swirl * aim_y)
        external_y[i] += strength * (aim_y + swirl * aim_x)


@kernel(boundscheck=False)
def set_comb_coupling(coupling: F32Vector, pos_m: F32Matrix, max_coupling: float, pose: F32Vector) -> None:
    """Couple the masses among the teeth to the comb. `pose` is its position and the direction of its teeth."""
    tool_x, tool_y, aim_x, aim_y = pose[0], pose[1], pose[2], pose[3]
    x, y = pos_m[0], pos_m[1]
    for i in range(len(x)):
        dx, dy = x[i] - tool_x, y[i] - tool_y
        axial = (dx * aim_x + dy * aim_y) * F(1 / COMB_HALF_WIDTH_M)
        lateral = (dy * aim_x - dx * aim_y) * F(1 / COMB_HALF_LENGTH_M)
        coupling[i] = F(max_coupling) * min(F(1), max(F(0), F(3) * (F(1) - axial * axial - lateral * lateral)))


@kernel(boundscheck=False)
def compute_contact_planes(
    contact_planes: F32Matrix, pos_m: F32Matrix, slice_scale: F32Vector, colliders_m: F32Matrix
) -> None:
    """Give each mass the tangent to the nearer of two spheres (x, y, radius), as a normal and an offset.

    A strand moves in its own plane, which cuts the spheres at `slice_scale` times their radius.
    """
    head_x, head_y, head_r = colliders_m[0, 0], colliders_m[0, 1], colliders_m[0, 2]
    back_x, back_y, back_r = colliders_m[1, 0], colliders_m[1, 1], colliders_m[1, 2]
    x, y, normal_x, normal_y, offset = pos_m[0], pos_m[1], contact_planes[0], contact_planes[1], contact_planes[2]
    for i in range(len(x)):
        head_distance = math.sqrt((x[i] - head_x) ** 2 + (y[i] - head_y) ** 2 + F(1e-12))
        back_distance = math.sqrt((x[i] - back_x) ** 2 + (y[i] - back_y) ** 2 + F(1e-12))
        head_gap, back_gap = head_distance - slice_scale[i] * head_r, back_distance - slice_scale[i] * back_r
        is_head_nearer = head_gap < back_gap
        inv_distance = F(1) / (head_distance if is_head_nearer else back_distance)
        nx = (x[i] - (head_x if is_head_nearer else back_x)) * inv_distance
        ny = (y[i] - (head_y if is_head_nearer else back_y)) * inv_distance
        normal_x[i], normal_y[i] = nx, ny
        offset[i] = nx * x[i] + ny * y[i] - (head_gap if is_head_nearer else back_gap)
