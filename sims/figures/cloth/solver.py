"""The substep of position-based dynamics: predict, project, recover velocities (Macklin et al. 2019, algorithm 1)."""

import math

from sims.arrays import F32Matrix, F32Vector, I32Matrix, I32Vector
from sims.kernels import kernel
from sims.numerics.pbd import predict_positions, recover_and_predict, recover_velocities

from .constraints import project_bending_constraints, project_distance_constraints, project_tethers
from .contacts import may_reach_floor, project_self_collisions, project_solid_collisions


@kernel(boundscheck=False)
def run_substeps(
    substep_count: int,
    dt_s: float,
    pos_m: F32Matrix,
    predicted_m: F32Matrix,
    vel_m_s: F32Matrix,
    acc_m_s2: F32Matrix,
    inv_mass: F32Vector,
    distance_batches: I32Matrix,
    rest_m: F32Vector,
    bending_batches: I32Matrix,
    scale_factors: F32Vector,
    anchors: I32Vector,
    tether_lengths_m: F32Matrix,
    tether_scale: float,
    collision_pairs: I32Matrix,
    min_distance_m: float,
    balls: F32Matrix,
    floor_m: float,
    friction: float,
) -> None:
    """Run one solver iteration per substep. At equal cost, that is stiffer than many iterations of one step."""
    if not may_reach_floor(pos_m, vel_m_s, inv_mass, floor_m, substep_count * dt_s):
        floor_m = -math.inf
    predict_positions(pos_m, predicted_m, vel_m_s, acc_m_s2, dt_s)
    for substep in range(substep_count):
        if substep:
            recover_and_predict(pos_m, predicted_m, vel_m_s, acc_m_s2, dt_s)
        project_tethers(pos_m, anchors, tether_lengths_m, tether_scale)
        project_bending_constraints(pos_m, predicted_m, anchors, bending_batches, scale_factors)
        project_distance_constraints(pos_m, predicted_m, anchors, distance_batches, rest_m, scale_factors)
        project_self_collisions(pos_m, predicted_m, vel_m_s, inv_mass, collision_pairs, min_distance_m, friction, dt_s)
        project_solid_collisions(pos_m, predicted_m, vel_m_s, inv_mass, balls, floor_m, friction, dt_s)
    recover_velocities(vel_m_s, pos_m, predicted_m, dt_s)
