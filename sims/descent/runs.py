"""Runs optimizers side by side from one start, and classifies how each run ends."""

import math
import numbers
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from sims.arrays import F64Cube, F64Matrix, F64Vector, I32Matrix
from sims.kernels import inline, kernel
from sims.numerics.optimizers import (
    RULE_SIZE,
    STATE_ROWS,
    advance_beta_powers,
    apply_update,
    create_rule,
    update_weights,
)

from .evaluation import LANES, X, Y, execute_code, load_constants
from .formula import Formula
from .losses import Loss

STATUS_NAMES = ("converged", "diverged", "out of steps", "diverged")
CONVERGED, DIVERGED, OUT_OF_STEPS, UNDEFINED = range(4)
MAX_STEPS = 1_000_000
#: A run has diverged once a coordinate reaches this magnitude.
MAX_COORDINATE = 1e12
#: It has converged once it is almost stationary and its gradient stays below the tolerance for its last steps.
GRADIENT_TOLERANCE, MIN_CONVERGED_STEPS = 1e-4, 5
#: The trend of the loss is measured over this many windows, which cover the second half of a long run.
TREND_WINDOWS = 5
#: A run whose loss stays this many times max(1, |initial loss|) above the initial loss has diverged.
DIVERGED_RISE = 10
#: The columns of a run's history, after X and Y.
LOSS, GRADIENT_X, GRADIENT_Y = 2, 3, 4
#: The rows of a lane's state that follow those of its optimizer.
POINT, GRADIENT, BETA_POWERS = range(STATE_ROWS, STATE_ROWS + 3)


class Run:
    """One optimizer's history, truncated where it ended. Each array has a row for the start and one for each step."""

    def __init__(self, history: F64Matrix, status_code: int, rule: F64Vector | None = None) -> None:
        self.history, self.status_code, self.rule = history, status_code, rule

    @property
    def step_count(self) -> int:
        return len(self.history) - 1

    @property
    def path(self) -> F64Matrix:
        return self.history[:, :LOSS]

    @property
    def losses(self) -> F64Vector:
        return self.history[:, LOSS]

    @property
    def gradients(self) -> F64Matrix:
        return self.history[:, GRADIENT_X:]

    @property
    def status(self) -> str:
        return STATUS_NAMES[self.status_code]

    @property
    def is_undefined(self) -> bool:
        """Whether it diverged by stepping to where the loss or its gradient is undefined."""
        return self.status_code == UNDEFINED

    @cached_property
    def probes(self) -> F64Cube:
        """The points that a gradient-free method holds or tries next, with the shape (steps + 1, points, 2)."""
        return np.empty((len(self.history), 0, 2))

    @cached_property
    def momentum_displacements(self) -> F64Matrix:
        """The part of each next step that is due to momentum."""
        out = np.zeros((len(self.history), 2))
        if self.rule is not None:
            states, scratch = np.zeros((2, STATE_ROWS, 2)), np.zeros((3, 2))
            _compute_momentum_displacements(self.rule, self.history, states, scratch, out)
        return out


def trajectory(formula: str, optimizer: str, start: ArrayLike, steps: int, **hyperparameters: Any) -> F64Matrix:
    """Return the start and the point after each step, as `torch.optim` would compute them in float64.

    It never stops early: a run that overflows continues as infinity or NaN. Invalid input raises ValueError.
    """
    loss = Formula(formula)
    histories, _ = _compute_histories(loss, [create_rule(optimizer, **hyperparameters)], start, steps)
    return histories[0, :, :LOSS].copy()


def run_optimizers(loss: Loss, rules: Sequence[F64Vector], start: ArrayLike, steps: int) -> list[Run]:
    """Run each of `rules`, from `sims.numerics.optimizers.create_rule`, from the same `start`."""
    histories, terminations = _compute_histories(loss, rules, start, steps)
    return [
        Run(histories[k, : last_step + 1], status_code, rules[k])
        for k, (last_step, status_code) in enumerate(terminations.tolist())
    ]


def record_run(loss: Loss, points: Iterable[ArrayLike], start: ArrayLike, steps: int) -> Run:
    """Return the run of an optimizer that is written in Python, and yields `points`: one (x, y) after each step."""
    path = [validate_start(start, steps)]
    with np.errstate(all="ignore"):
        for point in islice(points, steps):
            if (coordinates := np.asarray(point, float)).shape != (2,):
                raise ValueError(f"an optimizer must yield points (x, y); got {point!r}.")
            x, y = coordinates.tolist()
            path.append((x, y))
            if not (abs(x) < MAX_COORDINATE and abs(y) < MAX_COORDINATE):
                break
    step_count = len(path) - 1
    if step_count < steps:
        # An optimizer that has returned stays at its last point.
        path += path[-1:] * MIN_CONVERGED_STEPS
    xs, ys = np.array(path).T
    histories = np.column_stack([xs, ys, *loss.evaluate_with_gradient(xs, ys)])[None]
    terminations = np.empty((1, 2), np.int32)
    _classify_runs(histories, terminations)
    last_step, status_code = terminations[0].tolist()
    return Run(histories[0, : min(last_step, step_count) + 1], status_code)


def validate_start(start: Any, steps: int) -> tuple[float, float]:
    """Return `start` as two floats, or raise a ValueError if it or `steps` is invalid."""
    if not isinstance(steps, (int, numbers.Integral)) or not 0 <= steps <= MAX_STEPS:
        raise ValueError(f"steps must be a whole number from 0 to {MAX_STEPS:,}; got {steps!r}.")
    coordinates = start if isinstance(start, (tuple, list)) else np.array(start, object, ndmin=1)
    if len(coordinates) == 2 and _is_finite(coordinates[0]) and _is_finite(coordinates[1]):
        return float(coordinates[0]), float(coordinates[1])
    raise ValueError(f"start must be two finite numbers; got {start!r}.")


def _is_finite(value: Any) -> bool:
    return isinstance(value, (float, numbers.Real)) and math.isfinite(value)


def _compute_histories(
    loss: Loss, rules: Sequence[F64Vector], start: ArrayLike, steps: int
) -> tuple[F64Cube, I32Matrix]:
    """Return every run's untruncated history, and its last step and status code."""
    x, y = validate_start(start, steps)
    code, constants, (loss_register, dx_register, dy_register) = loss.descent_program
    rule_count = len(rules)
    rule_matrix, batch_inputs = np.array(rules, float).reshape(rule_count, RULE_SIZE), loss.get_batch_inputs(steps + 1)
    registers, states = np.empty((len(constants), LANES)), np.empty((LANES, STATE_ROWS + 3, 2))
    histories, terminations = np.empty((rule_count, steps + 1, 5)), np.empty((rule_count, 2), np.int32)
    _optimize(
        code, constants, loss_register, dx_register, dy_register, batch_inputs, rule_matrix, x, y,
        registers, states, histories, terminations,
    )  # fmt: skip
    return histories, terminations


@kernel(boundscheck=False)
def _optimize(
    code: I32Matrix,
    constants: F64Vector,
    loss_register: int,
    dx_register: int,
    dy_register: int,
    batch_inputs: F64Matrix,
    rules: F64Matrix,
    x: float,
    y: float,
    registers: F64Matrix,
    states: F64Cube,
    histories: F64Cube,
    terminations: I32Matrix,
) -> None:
    """Step LANES optimizers at a time, each in its own column of `registers`, and then classify the runs."""
    # Knowing the lengths lets the compiler unroll the loops.
    if registers.shape[1] != LANES or states.shape != (LANES, STATE_ROWS + 3, 2) or histories.shape[2] != 5:
        raise ValueError("registers, states or histories has the wrong shape")
    for first in range(0, len(rules), LANES):
        load_constants(constants, registers)
        registers[X, :], registers[Y, :] = x, y
        states[:] = 0.0
        states[:, BETA_POWERS] = 1.0
        states[:, POINT, X], states[:, POINT, Y] = x, y
        lane_rules, lane_histories = rules[first : first + LANES], histories[first : first + LANES]
        losses, gradients_x, gradients_y = (
            registers[loss_register],
            registers[dx_register],
            registers[dy_register],
        )
        for step in range(histories.shape[1]):
            for k in range(batch_inputs.shape[1]):
                registers[2 + k, :] = batch_inputs[step, k]
            execute_code(code, registers)
            # Loading a pair just after two scalar stores is slow, so these loops are not fused.
            for k in range(LANES):
                states[k, GRADIENT, X], states[k, GRADIENT, Y] = gradients_x[k], gradients_y[k]
            for k in range(len(lane_rules)):
                rule, row, state = lane_rules[k], lane_histories[k, step], states[k]
                point, gradient = state[POINT], state[GRADIENT]
                row[X], row[Y], row[LOSS] = point[X], point[Y], losses[k]
                row[GRADIENT_X], row[GRADIENT_Y] = gradient[X], gradient[Y]
                apply_update(rule, step + 1, advance_beta_powers(rule, state[BETA_POWERS]), point, gradient, state)
            for k in range(LANES):
                registers[X, k], registers[Y, k] = states[k, POINT, X], states[k, POINT, Y]
    _classify_runs(histories, terminations)


@kernel(boundscheck=False)
def _classify_runs(histories: F64Cube, terminations: I32Matrix) -> None:
    for k in range(len(histories)):
        terminations[k, 0], terminations[k, 1] = _classify_run(histories[k])


@inline
def _classify_run(history: F64Matrix) -> tuple[int, int]:
    """Return a run's last step and status code. It uses the whole history, so a pause at a saddle is not the end."""
    last_step, max_norm = len(history) - 1, 0.0
    for step in range(last_step + 1):
        row = history[step]
        norm = _gradient_l1_norm(row)
        if not abs(row[X]) + abs(row[Y]) + abs(row[LOSS]) + norm < MAX_COORDINATE:
            if not (abs(row[X]) < MAX_COORDINATE and abs(row[Y]) < MAX_COORDINATE):
                return max(step - 1, 0), DIVERGED
            if not abs(row[LOSS]) + norm < math.inf:
                return max(step - 1, 0), UNDEFINED if step == 0 or math.isnan(row[LOSS]) else DIVERGED
        max_norm = norm if norm > max_norm else max_norm

    # On a plateau every gradient is small, so the tolerance is relative to the largest.
    tolerance = max(GRADIENT_TOLERANCE * min(1.0, max_norm), 1e-13)
    converged_step = last_step + 1
    while (
        converged_step
        and _gradient_l1_norm(history[converged_step - 1]) <= tolerance
        and _l1_distance(history[converged_step - 1], history[last_step]) <= 10 * GRADIENT_TOLERANCE
    ):
        converged_step -= 1
    if last_step + 1 - converged_step >= min(MIN_CONVERGED_STEPS, last_step + 1):
        return converged_step, CONVERGED
    # Just past the limit of stability, a run grows too slowly to reach MAX_COORDINATE.
    is_far = _l1_distance(history[0], history[last_step]) > 10 * max(1.0, abs(history[0, X]), abs(history[0, Y]))
    final_norm = _gradient_l1_norm(history[last_step])
    is_steepening = final_norm > 10 * _gradient_l1_norm(history[0]) and final_norm > max_norm / 2
    return last_step, DIVERGED if (is_far and is_steepening) or _is_loss_diverging(history) else OUT_OF_STEPS


@inline
def _is_loss_diverging(history: F64Matrix) -> bool:
    """Return whether the loss ends above its start, and is either still growing or far above it and not recovering.

    An unstable run oscillates, so the trend is that of the peak loss in each of the last TREND_WINDOWS windows.
    """
    row_count, initial_loss = len(history), history[0, LOSS]
    rise = history[row_count - 1, LOSS] - initial_loss
    if row_count < 3 or not rise > 1e-9 * abs(initial_loss):
        return False
    window_size = max(1, row_count // (2 * TREND_WINDOWS))
    first_step = row_count - window_size * min(TREND_WINDOWS, row_count // window_size)
    first_peak = peak = _find_peak_loss(history[first_step : first_step + window_size])
    is_growing, growth = True, 0.0
    for window in range(first_step + window_size, row_count, window_size):
        previous_peak, peak = peak, _find_peak_loss(history[window : window + window_size])
        # Growth that slows down approaches a bounded oscillation.
        is_growing &= peak - previous_peak > 0.9 * growth
        growth = peak - previous_peak
    if is_growing and peak >= _find_peak_loss(history):
        return True
    return rise > DIVERGED_RISE * max(1.0, abs(initial_loss)) and peak - initial_loss > (first_peak - initial_loss) / 2


@inline
def _find_peak_loss(history: F64Matrix) -> float:
    peak = -math.inf
    for step in range(len(history)):
        peak = max(peak, history[step, LOSS])
    return peak


@inline
def _gradient_l1_norm(row: F64Vector) -> float:
    return abs(row[GRADIENT_X]) + abs(row[GRADIENT_Y])


@inline
def _l1_distance(row: F64Vector, other: F64Vector) -> float:
    return abs(row[X] - other[X]) + abs(row[Y] - other[Y])


@kernel(boundscheck=False)
def _compute_momentum_displacements(
    rule: F64Vector, history: F64Matrix, states: F64Cube, scratch: F64Matrix, out: F64Matrix
) -> None:
    """Take each step twice, once with zero momentum, and write the difference to `out`."""
    point, point_without_momentum, gradient = scratch[0], scratch[1], scratch[2]
    for step in range(len(history)):
        for axis in range(2):
            point[axis] = point_without_momentum[axis] = history[step, X + axis]
            gradient[axis] = history[step, GRADIENT_X + axis]
            states[1, 0, axis] = 0
        for variant in range(2):
            update_weights(rule, step + 1, scratch[variant], gradient, states[variant])
        for axis in range(2):
            out[step, axis] = point[axis] - point_without_momentum[axis]
