"""The adaptive integrator: Gauss-Radau collocation of order 15 (Everhart 1985), as in IAS15 (Rein and Spiegel 2015).

A step fits a polynomial to the accelerations at eight nodes, integrates it twice to predict the positions at those
nodes, and iterates this predictor-corrector loop to convergence. We depart from IAS15 in two ways. The polynomial is
stored as its values at the nodes. And the step size is a fixed fraction of the shortest pairwise time scale, which is
insensitive to round-off and never requires a step to be rejected.
"""

import numpy as np

from sims.arrays import F64Cube, F64Matrix, F64Vector
from sims.kernels import inline, kernel

from .encounters import find_min_contact_time, find_min_time_scale
from .force_table import compute_tabulated_accelerations, find_min_free_fall_time
from .forces import add_relativity, compute_accelerations
from .radau_tables import BARYCENTRIC, END, NODE, POSITION, SPACING, VELOCITY
from .status_codes import (
    BUDGET_EXHAUSTED,
    COMPLETED,
    CONTACT,
    DIVERGED,
    ELAPSED,
    EVALUATION_COUNT,
    FIRST_BODY,
    SECOND_BODY,
    SINGULAR,
    copy_array,
    is_finite,
    record_step,
)

#: The rows of the work array. Row 0 is the acceleration at the start of a step, and rows 1 to 7 are its change at each
#: later node. The compensations are the round-off terms of the compensated sums of the positions and velocities.
START_ACC, PREVIOUS = 0, END
ACC, SHIFT, NODE_POS, NODE_VEL, POS_COMPENSATION, VEL_COMPENSATION, LAST_STEP = range(2 * END, 2 * END + 7)
WORK_ROW_COUNT = LAST_STEP + 1

MAX_ITERATIONS = 12
#: Above this ratio of step sizes, extrapolating the previous polynomial predicts worse than a constant acceleration.
MAX_EXTRAPOLATION_RATIO = 4.0

#: Masses, the square of the softening length, 1 / c², and the force table.
ForceModel = tuple[F64Vector, float, float, F64Matrix]


@inline
def sum_weighted_rows(work: F64Matrix, first_row: int, w: tuple[float, ...], k: int) -> float:
    """Return the sum of eight rows at column `k`, weighted by `w`. The first is the largest, so it is added last."""
    low_sum = w[1] * work[first_row + 1, k] + w[2] * work[first_row + 2, k] + w[3] * work[first_row + 3, k]
    high_sum = (w[4] * work[first_row + 4, k] + w[5] * work[first_row + 5, k]) + (
        w[6] * work[first_row + 6, k] + w[7] * work[first_row + 7, k]
    )
    return (low_sum + high_sum) + w[0] * work[first_row, k]


@inline
def get_weights(tables: F64Cube, table: int, node: int) -> tuple[float, ...]:
    w = tables[table, node]
    return w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7]


@inline
def predict_accelerations(work: F64Matrix, tables: F64Cube, ratio: float) -> None:
    """Extrapolate the previous step's polynomial to the nodes of a step that is `ratio` times as long."""
    if not 0 < ratio < MAX_EXTRAPOLATION_RATIO:
        work[1:END] = 0
        return
    c, b = get_weights(tables, NODE, SPACING), get_weights(tables, NODE, BARYCENTRIC)
    for node in range(1, END):
        t = 1 + ratio * tables[NODE, SPACING, node]
        product = t * (t - c[1]) * (t - c[2]) * (t - c[3]) * (t - c[4]) * (t - c[5]) * (t - c[6]) * (t - c[7])
        w = (
            1.0,
            product * b[1] / (t - c[1]),
            product * b[2] / (t - c[2]),
            product * b[3] / (t - c[3]),
            product * b[4] / (t - c[4]),
            product * b[5] / (t - c[5]),
            product * b[6] / (t - c[6]),
            product * b[7] / (t - c[7]),
        )
        for k in range(work.shape[1]):
            work[node, k] = sum_weighted_rows(work, PREVIOUS, w, k) - work[START_ACC, k]


@inline
def evaluate_forces(
    work: F64Matrix, pos: F64Vector, vel: F64Vector, force_model: ForceModel, tables: F64Cube, node: int, h: float
) -> None:
    """Compute the accelerations at the positions that the polynomial predicts for `node`."""
    gm, softening_sq, inv_c_sq, force_table = force_model
    node_dt, w = h * tables[NODE, SPACING, node], get_weights(tables, POSITION, node)
    for k in range(len(pos)):
        work[SHIFT, k] = node_dt * vel[k] + (
            h * h * sum_weighted_rows(work, START_ACC, w, k) + work[POS_COMPENSATION, k]
        )
    if len(force_table):
        compute_tabulated_accelerations(work[ACC], pos, work[SHIFT], gm, softening_sq, force_table)
    else:
        compute_accelerations(work[ACC], pos, work[SHIFT], gm, softening_sq)
    if inv_c_sq:
        w = get_weights(tables, VELOCITY, node)
        for k in range(len(pos)):
            work[NODE_POS, k] = pos[k] + work[SHIFT, k]
            work[NODE_VEL, k] = vel[k] + h * sum_weighted_rows(work, START_ACC, w, k)
        add_relativity(work[ACC], work[NODE_POS], work[NODE_VEL], gm, inv_c_sq)


@inline(reorder=True)
def correct_accelerations(work: F64Matrix, node: int) -> float:
    """Store the new accelerations at `node` in the polynomial, and return the squared norm of the correction."""
    correction_sq = 0.0
    for k in range(work.shape[1]):
        change = work[ACC, k] - work[START_ACC, k]
        correction_sq += (change - work[node, k]) ** 2
        work[node, k] = change
    return correction_sq


@inline
def iterate_predictor_corrector(
    work: F64Matrix,
    pos: F64Vector,
    vel: F64Vector,
    force_model: ForceModel,
    tables: F64Cube,
    h: float,
    tolerance: float,
) -> int:
    """Iterate until the next correction is estimated to be within `tolerance`. Return the number of evaluations."""
    acc_norm_sq = 0.0
    for k in range(len(pos)):
        acc_norm_sq += work[START_ACC, k] ** 2
    previous_correction_sq = np.inf
    for iteration in range(1, MAX_ITERATIONS + 1):
        correction_sq = 0.0
        for node in range(1, END):
            evaluate_forces(work, pos, vel, force_model, tables, node, h)
            correction_sq += correct_accelerations(work, node)
        next_correction_sq = (
            correction_sq if iteration == 1 else correction_sq * (correction_sq / previous_correction_sq)
        )
        if not (next_correction_sq > tolerance * tolerance * acc_norm_sq and correction_sq < previous_correction_sq):
            break
        previous_correction_sq = correction_sq
    return iteration * (END - 1)


@inline
def two_sum(total: float, term: float) -> tuple[float, float]:
    """Return the rounded sum and its round-off error (Knuth's two-sum)."""
    rounded = total + term
    rounded_term = rounded - total
    return rounded, (total - (rounded - rounded_term)) + (term - rounded_term)


@inline
def finish_step(work: F64Matrix, pos: F64Vector, vel: F64Vector, tables: F64Cube, h: float) -> None:
    """Advance `pos` and `vel` to the end of the step, and store its polynomial for the next prediction."""
    pos_weights, vel_weights = get_weights(tables, POSITION, END), get_weights(tables, VELOCITY, END)
    for k in range(len(pos)):
        second_order_term = h * (h * sum_weighted_rows(work, START_ACC, pos_weights, k) + work[VEL_COMPENSATION, k])
        pos[k], work[POS_COMPENSATION, k] = two_sum(
            pos[k], h * vel[k] + (second_order_term + work[POS_COMPENSATION, k])
        )
        vel[k], work[VEL_COMPENSATION, k] = two_sum(
            vel[k], h * sum_weighted_rows(work, START_ACC, vel_weights, k) + work[VEL_COMPENSATION, k]
        )
    for node in range(END):
        copy_array(work[PREVIOUS + node], work[node])
    work[LAST_STEP, 0] = h


@kernel(boundscheck=False)
def take_adaptive_steps(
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
    tables: F64Cube,
    step_fraction: float,
    tolerance: float,
) -> int:
    """Integrate to each of `steps` multiples of `dt` exactly, fill in `report`, and return a status code."""
    force_model, direction = (gm, softening_sq, inv_c_sq, force_table), np.copysign(1.0, dt)
    report[:] = 0
    for step in range(steps):
        target_time = (step + 1) * dt
        while report[ELAPSED] != target_time:
            if report[EVALUATION_COUNT] >= max_evaluations:
                return BUDGET_EXHAUSTED
            evaluate_forces(work, pos, vel, force_model, tables, 0, 0.0)
            copy_array(work[START_ACC], work[ACC])
            report[EVALUATION_COUNT] += 1
            contact_time, report[FIRST_BODY], report[SECOND_BODY] = find_min_contact_time(
                pos, vel, work[START_ACC], gm, radius, direction
            )
            time = report[ELAPSED]
            if time + direction * contact_time == time:
                return CONTACT
            time_scale, report[FIRST_BODY], report[SECOND_BODY] = find_min_time_scale(pos, vel, gm, softening_sq)
            if len(force_table):
                time_scale = min(time_scale, find_min_free_fall_time(pos, gm, softening_sq, force_table))
            max_step, remaining = min(step_fraction * time_scale, contact_time), abs(target_time - time)
            # Two equal steps avoid a very short final step, which would degrade the next prediction.
            step_size = remaining / 2 if max_step < remaining < 2 * max_step else max_step
            next_time = target_time if max_step >= remaining else time + direction * step_size
            # Computed as a difference, h is exactly the increment of the elapsed time.
            h = next_time - time
            if h == 0:
                return SINGULAR
            predict_accelerations(work, tables, h / work[LAST_STEP, 0])
            report[EVALUATION_COUNT] += iterate_predictor_corrector(work, pos, vel, force_model, tables, h, tolerance)
            finish_step(work, pos, vel, tables, h)
            report[ELAPSED] = next_time
            if not is_finite(pos, vel):
                return DIVERGED
        record_step(report, path, pos, step)
    return COMPLETED
