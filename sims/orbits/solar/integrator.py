"""Integrates the solar system by a sixth-order symplectic method, in steps of two days except in close encounters.

A state is flat: the positions (au), then the velocities (au/day), then each body's GM (au³/day²).
"""

import numpy as np

from sims.arrays import F64Matrix, F64Vector
from sims.kernels import inline, kernel

from ..encounters import find_min_time_scale
from ..fixed_step import drift, kick
from ..forces import add_relativity, add_to_body, compute_accelerations, dot, get_relative_vector
from ..status_codes import copy_array
from .bodies import AU_KM, EARTH, MOON, POLE, SUN

LIGHT_SPEED_AU_DAY = 173.144_632_674
#: The Earth's oblateness J₂ times its equatorial radius squared, in au², and its pole, which has no x.
J2_RADIUS_SQ = 1.082_63e-3 * (6378.137 / AU_KM) ** 2
POLE_Y, POLE_Z = POLE[1:, EARTH].tolist()
STEP_DAYS = 2.0
#: The maximum step, as a fraction of the shortest pairwise time scale. The real solar system always allows STEP_DAYS.
STEP_FRACTION = 0.8
#: An encounter that needs a shorter step is within about three radii of the Sun or four of the Earth, near the Roche
#: limit. The pair is merged instead, which bounds the work.
MIN_STEP_DAYS = STEP_DAYS / 64
#: A body that has merged into another keeps its column, with no mass, at a multiple of this distance.
MERGED_BODY_DISTANCE_AU = 1e7

#: The first half of SRKN₁₁ᵇ (Blanes and Moan 2002, table 3). The second half mirrors it.
_KICKS = (0.0414649985182624, 0.198128671918067, -0.0400061921041533, 0.0752539843015807, -0.0115113874206879)
_DRIFTS = (0.123229775946271, 0.290553797799558, -0.127049212625417, -0.246331761062075, 0.357208872795928)
_MIDDLE_KICK, _MIDDLE_DRIFT = 0.5 - sum(_KICKS), 1 - 2 * sum(_DRIFTS)
#: For each stage, the drift and then the kick, as fractions of a step. The first has no drift.
STAGES = np.array(
    [
        (0.0, *_DRIFTS, _MIDDLE_DRIFT, *_DRIFTS[::-1]),
        (*_KICKS, _MIDDLE_KICK, _MIDDLE_KICK, *_KICKS[::-1]),
    ]
)


@inline
def add_oblateness(acc: F64Vector, pos: F64Vector, gm: F64Vector) -> None:
    """Add the force between the Moon and the Earth's equatorial bulge: the gradient of the J₂ potential."""
    r = get_relative_vector(pos, EARTH, MOON)
    dist_sq, polar_height = dot(r, r), r[1] * POLE_Y + r[2] * POLE_Z
    prefactor = 1.5 * J2_RADIUS_SQ / (dist_sq * dist_sq * np.sqrt(dist_sq))
    r_coefficient, pole_coefficient = (
        prefactor * (5 * polar_height * polar_height / dist_sq - 1),
        -2 * prefactor * polar_height,
    )
    ax, ay, az = (
        r_coefficient * r[0],
        r_coefficient * r[1] + pole_coefficient * POLE_Y,
        r_coefficient * r[2] + pole_coefficient * POLE_Z,
    )
    add_to_body(acc, MOON, gm[EARTH] * ax, gm[EARTH] * ay, gm[EARTH] * az)
    add_to_body(acc, EARTH, -gm[MOON] * ax, -gm[MOON] * ay, -gm[MOON] * az)


@inline
def apply_perturbations(
    pos: F64Vector, vel: F64Vector, gm: F64Vector, acc: F64Vector, days: float, inv_c_sq: float
) -> None:
    """Kick by J₂ and relativity. At 1e-6 of the total or less, they need only Strang (1968) splitting."""
    acc[:] = 0
    add_oblateness(acc, pos, gm)
    if inv_c_sq:
        add_relativity(acc, pos, vel, gm, inv_c_sq)
    kick(vel, acc, days)


@inline
def merge_bodies(pos: F64Vector, vel: F64Vector, gm: F64Vector, first: int, second: int) -> None:
    """Give the mass and momentum of both bodies to the Sun, or else to the more massive."""
    survivor, absorbed = (first, second) if first == SUN or gm[first] >= gm[second] else (second, first)
    n, mass_fraction = len(gm), gm[absorbed] / (gm[survivor] + gm[absorbed])
    for axis in range(3):
        pos[axis * n + survivor] += mass_fraction * (pos[axis * n + absorbed] - pos[axis * n + survivor])
        vel[axis * n + survivor] += mass_fraction * (vel[axis * n + absorbed] - vel[axis * n + survivor])
        pos[axis * n + absorbed], vel[axis * n + absorbed] = MERGED_BODY_DISTANCE_AU * absorbed, 0.0
    gm[survivor] += gm[absorbed]
    gm[absorbed] = 0.0


@inline
def advance_state(state: F64Vector, days: float, inv_c_sq: float, stages: F64Matrix, work: F64Matrix) -> None:
    n = len(state) // 7
    pos, vel, gm, acc = state[: 3 * n], state[3 * n : 6 * n], state[6 * n :], work[0]
    remaining_days = abs(days)
    compute_accelerations(acc, pos, None, gm, 0.0)
    while remaining_days > 0:
        time_scale_days, first, second = find_min_time_scale(pos, vel, gm, 0.0)
        if STEP_FRACTION * time_scale_days < MIN_STEP_DAYS:
            merge_bodies(pos, vel, gm, first, second)
            compute_accelerations(acc, pos, None, gm, 0.0)
            continue
        h = np.copysign(min(STEP_DAYS, STEP_FRACTION * time_scale_days, remaining_days), days)
        apply_perturbations(pos, vel, gm, work[1], h / 2, inv_c_sq)
        kick(vel, acc, stages[1, 0] * h)
        for stage in range(1, stages.shape[1]):
            drift(pos, vel, stages[0, stage] * h)
            compute_accelerations(acc, pos, None, gm, 0.0)
            kick(vel, acc, stages[1, stage] * h)
        apply_perturbations(pos, vel, gm, work[1], h / 2, inv_c_sq)
        remaining_days -= abs(h)


@kernel(boundscheck=False)
def fill_states(states: F64Matrix, days: float, inv_c_sq: float, stages: F64Matrix, work: F64Matrix) -> None:
    """Set each row after the first to the previous row advanced by `days`. `work` has shape (2, 3n)."""
    for row in range(1, len(states)):
        copy_array(states[row], states[row - 1])
        advance_state(states[row], days, inv_c_sq, stages, work)
