"""The textbook integrators, composed of drifts and kicks (Hairer, Lubich and Wanner 2006, sections I.1 and II.1)."""

from typing import Any

import numpy as np

from sims.arrays import F32Vector, F64Matrix, F64Vector
from sims.kernels import inline, kernel

from .encounters import find_swept_contact
from .force_table import compute_tabulated_accelerations
from .forces import add_relativity, compute_accelerations
from .status_codes import (
    BUDGET_EXHAUSTED,
    COMPLETED,
    CONTACT,
    DIVERGED,
    ELAPSED,
    EVALUATION_COUNT,
    FIRST_BODY,
    SECOND_BODY,
    copy_array,
    is_finite,
    record_step,
)

EULER, SEMI_IMPLICIT_EULER, LEAPFROG, RK4 = range(4)
#: The rows of the work array. CACHED_POS and CACHE hold the inputs and the potential energy of the last evaluation.
ACC, CACHED_POS, CACHE, OLD_POS, OLD_VEL, MEAN_VEL, MEAN_ACC = range(7)
WORK_ROW_COUNT = 7
#: Indices into the CACHE row. Each body's mass follows from CACHED_GM on.
POTENTIAL, CACHED_SOFTENING, CACHED_GM = range(3)

#: Masses, the square of the softening length, 1 / c², the force table, and two float32 buffers (empty for float64
#: sums): one for positions and masses, and one for accelerations. As separate arrays, they need no aliasing checks.
ForceModel = tuple[F64Vector, float, float, F64Matrix, F32Vector, F32Vector]


@inline
def evaluate_forces(work: F64Matrix, pos: F64Vector, vel: F64Vector, force_model: ForceModel) -> None:
    """Compute the accelerations and the potential energy, and cache their inputs."""
    gm, softening_sq, inv_c_sq, force_table, pos_gm32, acc32 = force_model
    acc, cache, size = work[ACC], work[CACHE], len(pos)
    if len(force_table):
        cache[POTENTIAL] = compute_tabulated_accelerations(acc, pos, None, gm, softening_sq, force_table)
    elif len(pos_gm32):
        pos32, gm32 = pos_gm32[:size], pos_gm32[size:]
        copy_array(pos32, pos)
        copy_array(gm32, gm)
        cache[POTENTIAL] = compute_accelerations(acc32, pos32, None, gm32, np.float32(softening_sq))
        copy_array(acc, acc32)
    else:
        cache[POTENTIAL] = compute_accelerations(acc, pos, None, gm, softening_sq)
    if inv_c_sq:
        add_relativity(acc, pos, vel, gm, inv_c_sq)
    copy_array(work[CACHED_POS], pos)
    copy_array(cache[CACHED_GM : CACHED_GM + len(gm)], gm)
    # Relativity depends on velocity too, so such an evaluation is never reused.
    cache[CACHED_SOFTENING] = np.nan if inv_c_sq else softening_sq


@inline
def starts_with(cached: F64Vector, values: F64Vector) -> bool:
    is_equal = True
    for k in range(len(values)):
        is_equal &= cached[k] == values[k]
    return is_equal


@inline
def update_forces(work: F64Matrix, pos: F64Vector, vel: F64Vector, force_model: ForceModel) -> int:
    """Evaluate the forces unless the cached evaluation is still valid. Return the number of evaluations."""
    gm, softening_sq, inv_c_sq, _, _, _ = force_model
    is_same_model = (
        work[CACHE, CACHED_SOFTENING] == softening_sq and not inv_c_sq and starts_with(work[CACHE, CACHED_GM:], gm)
    )
    if is_same_model and starts_with(work[CACHED_POS], pos):
        return 0
    evaluate_forces(work, pos, vel, force_model)
    return 1


@inline
def add_scaled(value: Any, rate: Any, dt: float) -> None:
    """Add `rate * dt` to `value`: a drift for positions and velocities, a kick for velocities and accelerations."""
    for k in range(len(value)):
        value[k] += rate[k] * dt


drift = kick = add_scaled


@inline
def step_euler(work: F64Matrix, pos: F64Vector, vel: F64Vector, force_model: ForceModel, dt: float) -> int:
    evaluate_forces(work, pos, vel, force_model)
    drift(pos, vel, dt)
    kick(vel, work[ACC], dt)
    return 1


@inline
def step_semi_implicit_euler(
    work: F64Matrix, pos: F64Vector, vel: F64Vector, force_model: ForceModel, dt: float
) -> int:
    evaluate_forces(work, pos, vel, force_model)
    kick(vel, work[ACC], dt)
    drift(pos, vel, dt)
    return 1


@inline
def step_leapfrog(work: F64Matrix, pos: F64Vector, vel: F64Vector, force_model: ForceModel, dt: float) -> int:
    """Kick, drift, kick. The next step reuses the final forces, so a step costs one evaluation."""
    initial_evaluations = update_forces(work, pos, vel, force_model)
    kick(vel, work[ACC], dt / 2)
    drift(pos, vel, dt)
    evaluate_forces(work, pos, vel, force_model)
    kick(vel, work[ACC], dt / 2)
    return 1 + initial_evaluations


@inline
def step_rk4(work: F64Matrix, pos: F64Vector, vel: F64Vector, force_model: ForceModel, dt: float) -> int:
    """Evaluate the derivatives at the start, twice at the midpoint and at the end, and apply their weighted mean."""
    acc, mean_vel, mean_acc = work[ACC], work[MEAN_VEL], work[MEAN_ACC]
    copy_array(work[OLD_VEL], vel)
    mean_vel[:] = 0
    mean_acc[:] = 0
    for stage in range(4):
        evaluate_forces(work, pos, vel, force_model)
        weight = 1 / 6 if stage == 0 or stage == 3 else 1 / 3
        add_scaled(mean_vel, vel, weight)
        add_scaled(mean_acc, acc, weight)
        stage_dt = dt / 2 if stage < 2 else dt
        copy_array(pos, work[OLD_POS])
        drift(pos, vel if stage < 3 else mean_vel, stage_dt)
        copy_array(vel, work[OLD_VEL])
        kick(vel, acc if stage < 3 else mean_acc, stage_dt)
    return 4


@kernel(boundscheck=False)
def take_fixed_steps(
    pos: F64Vector,
    vel: F64Vector,
    gm: F64Vector,
    radius: F64Vector,
    softening_sq: float,
    inv_c_sq: float,
    force_table: F64Matrix,
    dt: float,
    steps: int,
    max_evaluations: int,
    path: F64Matrix,
    report: F64Vector,
    work: F64Matrix,
    pos_gm32: F32Vector,
    acc32: F32Vector,
    method: int,
) -> int:
    """Take `steps` steps of `dt`, fill in `report`, and return a status code."""
    force_model = (gm, softening_sq, inv_c_sq, force_table, pos_gm32, acc32)
    report[:] = 0
    for step in range(steps):
        if report[EVALUATION_COUNT] >= max_evaluations:
            return BUDGET_EXHAUSTED
        copy_array(work[OLD_POS], pos)
        if method == EULER:
            report[EVALUATION_COUNT] += step_euler(work, pos, vel, force_model, dt)
        elif method == SEMI_IMPLICIT_EULER:
            report[EVALUATION_COUNT] += step_semi_implicit_euler(work, pos, vel, force_model, dt)
        elif method == LEAPFROG:
            report[EVALUATION_COUNT] += step_leapfrog(work, pos, vel, force_model, dt)
        else:
            report[EVALUATION_COUNT] += step_rk4(work, pos, vel, force_model, dt)
        report[ELAPSED] = (step + 1) * dt
        record_step(report, path, pos, step)
        report[FIRST_BODY], report[SECOND_BODY] = find_swept_contact(work[OLD_POS], pos, gm, radius)
        if report[FIRST_BODY] >= 0:
            return CONTACT
    return COMPLETED if is_finite(pos, vel) else DIVERGED


@kernel(boundscheck=False)
def compute_potential_energy(
    pos: F64Vector,
    vel: F64Vector,
    gm: F64Vector,
    softening_sq: float,
    inv_c_sq: float,
    force_table: F64Matrix,
    work: F64Matrix,
    pos_gm32: F32Vector,
    acc32: F32Vector,
) -> float:
    """Update the accelerations in `work`, and return the potential energy."""
    update_forces(work, pos, vel, (gm, softening_sq, inv_c_sq, force_table, pos_gm32, acc32))
    return work[CACHE, POTENTIAL]
