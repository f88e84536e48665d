"""The forward, backward and Viterbi passes (Rabiner 1989, section III), for dense and grid transitions.

One recursion serves all three: propagate each state's score along the transitions, multiply by the observation
likelihood, and scale. Only the semiring differs. SUM gives Rabiner's scaled alpha, LOG gives its logarithm, and MAX
gives Viterbi's delta.

Step t uses the table `transitions[actions[t]]` and the row `likelihoods[symbols[t]]`. With a `width` of 0 a table is
dense, [from][to]. Otherwise the states are a grid of that width, whose first and last rows cannot be entered, and a
table is [direction][to], for the five directions of `get_direction_offset`. Each of the first five actions only stays
or moves in its own direction. On a grid, any state also leads to any other, with `jump_weight`.
"""

import math
from typing import Any

import numpy as np

from sims.kernels import inline

SUM, LOG, MAX = range(3)
DIRECTION_COUNT = 5


def to_log_space(probabilities: Any) -> Any:
    """Return weights for LOG and MAX, in which zero becomes minus infinity."""
    with np.errstate(divide="ignore"):
        return np.log(probabilities)


@inline
def plus(semiring: int, a: Any, b: Any) -> Any:
    """The semiring's addition, which combines two paths to a state."""
    if semiring == SUM:
        return a + b
    high = b if a < b else a
    if semiring == MAX or high == -math.inf:
        return high
    return high + math.log1p(math.exp(-abs(a - b)))


@inline
def times(semiring: int, a: Any, b: Any) -> Any:
    """The semiring's multiplication, which chains two weights."""
    return a * b if semiring == SUM else a + b


@inline
def get_zero(semiring: int, template: Any) -> Any:
    """Return the weight of an impossible event, in the dtype of `template`."""
    return template.dtype.type(0.0 if semiring == SUM else -math.inf)


@inline(reorder=True)
def accumulate(semiring: int, total: Any, weight: Any) -> Any:
    """`plus`, for a running total. A sum may be taken in any order, so it vectorises."""
    return total + weight if semiring == SUM else plus(semiring, total, weight)


@inline
def sum_row(semiring: int, state_count: int, row: Any) -> Any:
    """Reduce `row` with `plus`. A maximum does not vectorise, so there are four independent accumulators."""
    a = b = c = d = get_zero(semiring, row)
    for j in range(state_count >> 2):
        a, b = plus(semiring, a, row[4 * j]), plus(semiring, b, row[4 * j + 1])
        c, d = plus(semiring, c, row[4 * j + 2]), plus(semiring, d, row[4 * j + 3])
    for j in range(state_count & ~3, state_count):
        a = plus(semiring, a, row[j])
    return plus(semiring, plus(semiring, a, b), plus(semiring, c, d))


@inline
def invert_weight(semiring: int, weight: Any, template: Any) -> Any:
    """Return the inverse of `weight` under `times`, in the dtype of `template`."""
    return template.dtype.type(1 / weight if semiring == SUM else -weight)


@inline
def get_direction_offset(direction: int, width: int) -> int:
    """Return the change in state index for a `direction` on a grid: stay, right, left, up or down."""
    # In plain Python, NumPy's booleans cannot be subtracted.
    return int(direction == 1) - int(direction == 2) + width * (int(direction == 3) - int(direction == 4))


@inline
def get_action(actions: Any, t: int) -> Any:
    """If `actions` is None, every step uses table 0."""
    return np.uint32(0 if actions is None else actions[t])


@inline
def propagate_dense(semiring: int, state_count: int, previous: Any, table: Any, output: Any) -> None:
    """Propagate `previous` through `table`. Processing four rows at a time saves three quarters of the stores."""
    for j in range(state_count):
        output[j] = get_zero(semiring, output)
    for block in range(state_count >> 2):
        i = 4 * block
        a, b, c, d = previous[i], previous[i + 1], previous[i + 2], previous[i + 3]
        for j in range(state_count):
            first = plus(semiring, times(semiring, a, table[i, j]), times(semiring, b, table[i + 1, j]))
            second = plus(semiring, times(semiring, c, table[i + 2, j]), times(semiring, d, table[i + 3, j]))
            output[j] = plus(semiring, output[j], plus(semiring, first, second))
    for i in range(state_count & ~3, state_count):
        a = previous[i]
        for j in range(state_count):
            output[j] = plus(semiring, output[j], times(semiring, a, table[i, j]))


@inline
def accumulate_cell(semiring: int, total: Any, weight: Any) -> Any:
    """`accumulate` on a grid. No log is above 0, so the maximum has the smallest bit pattern, which vectorises."""
    if semiring != MAX:
        return np.float32(accumulate(semiring, total, weight))
    return np.uint32(min(np.float32(total).view(np.uint32), np.float32(weight).view(np.uint32))).view(np.float32)


@inline
def multiply_element(semiring: int, sign: int, propagated: Any, output: Any, factors: Any, j: int) -> Any:
    """Return `propagated` times `factors[j]`.

    A forward pass, whose `sign` is 1, stores the product in `output`. A backward pass stores it in `factors`, and
    `propagated` in `output`.
    """
    product = times(semiring, propagated, factors[j])
    if sign > 0:
        output[j] = product
    else:
        output[j], factors[j] = propagated, product
    return product


@inline
def multiply_row(semiring: int, state_count: int, sign: int, output: Any, factors: Any) -> Any:
    """Apply `multiply_element` to the scores in `output`, and return the total."""
    total = get_zero(semiring, output)
    for j in range(state_count):
        product = multiply_element(semiring, sign, output[j], output, factors, j)
        if semiring != MAX:
            total = accumulate(semiring, total, product)
    return sum_row(semiring, state_count, output) if semiring == MAX else total


@inline
def propagate_grid(
    semiring: int,
    previous: Any,
    table: Any,
    action: int,
    width: int,
    sign: int,
    jump_term: Any,
    output: Any,
    factors: Any,
) -> Any:
    """`propagate` on a grid, in one loop. `jump_term` is the weight that jumps contribute to every state."""
    same_cell, weights = previous[width:], table[:, width:]
    inner, inner_factors = output[width : len(output) - width], factors[width:]
    total = np.float32(get_zero(semiring, output))
    if action < DIRECTION_COUNT:
        source_cell = previous[width - sign * get_direction_offset(action, width) :]
        move_weights = weights[action if action else 1]
        for j in range(len(inner)):
            stay_term = plus(semiring, jump_term, times(semiring, same_cell[j], weights[0, j]))
            propagated = plus(semiring, stay_term, times(semiring, source_cell[j], move_weights[j]))
            product = multiply_element(semiring, sign, propagated, inner, inner_factors, j)
            total = accumulate_cell(semiring, total, product)
        return total
    left, right = previous[width - sign :], previous[width + sign :]
    below, above = previous[width - sign * width :], previous[width + sign * width :]
    for j in range(len(inner)):
        stay_term = plus(semiring, jump_term, times(semiring, same_cell[j], weights[0, j]))
        horizontal = plus(semiring, times(semiring, left[j], weights[1, j]), times(semiring, right[j], weights[2, j]))
        vertical = plus(semiring, times(semiring, below[j], weights[3, j]), times(semiring, above[j], weights[4, j]))
        propagated = plus(semiring, stay_term, plus(semiring, horizontal, vertical))
        product = multiply_element(semiring, sign, propagated, inner, inner_factors, j)
        total = accumulate_cell(semiring, total, product)
    return total


@inline
def propagate(
    semiring: int,
    state_count: int,
    previous: Any,
    model: Any,
    t: int,
    sign: int,
    jump_term: Any,
    output: Any,
    factors: Any,
) -> Any:
    """Propagate scores one step, back if `sign` is -1, and multiply them by `factors`. Return the total."""
    transitions, actions, _, _, width, _ = model
    action, float_type = get_action(actions, t), output.dtype.type
    if width:
        table, jump = transitions[action], float_type(jump_term)
        return float_type(propagate_grid(semiring, previous, table, action, width, sign, jump, output, factors))
    propagate_dense(semiring, state_count, previous, transitions[action], output)
    return multiply_row(semiring, state_count, sign, output, factors)


@inline
def forward(semiring: int, state_count: int, model: Any, rows: Any, first_step: int) -> int:
    """Fill `rows` from `first_step` on, each scaled to a total of one. Return the number of feasible steps.

    `model` is (transitions, actions, likelihoods, symbols, width, jump_weight). If `first_step` is 0, row 0 must hold
    the initial weights. A grid's first and last rows must hold the semiring's zero at every later step.
    """
    _, _, likelihoods, symbols, width, jump_weight = model
    for t in range(first_step, len(rows)):
        row, likelihood = rows[t], likelihoods[np.uint32(symbols[t])]
        if t:
            total = propagate(semiring, state_count, rows[t - 1], model, t, 1, jump_weight, row, likelihood)
        else:
            total = multiply_row(semiring, state_count, 1, row, likelihood)
        if total == get_zero(semiring, row):
            return t
        scale, interior = invert_weight(semiring, total, row), row[width:]
        for j in range(state_count - 2 * width):
            interior[j] = times(semiring, interior[j], scale)
    return len(rows)


@inline
def backward(semiring: int, state_count: int, model: Any, rows: Any, beta: Any, weighted_beta: Any) -> None:
    """Convert filtered `rows` to smoothed ones. `beta` and `weighted_beta` are scratch rows, of zeros on a grid.

    A dense table must be [to][from], and a grid's [direction][from].

    `beta` is the likelihood of the later observations given each state; times `scale`, the smoothed row totals one. It
    is set to zero for states that filtering has ruled out, where it could overflow.
    """
    _, _, likelihoods, symbols, width, jump_weight = model
    zero, scale = get_zero(semiring, beta), beta.dtype.type(1 if semiring == SUM else 0)
    for j in range(state_count):
        beta[j] = scale
    interior_beta, interior_weighted = beta[width:], weighted_beta[width:]
    for t in range(len(rows) - 1, -1, -1):
        row, likelihood, weighted_sum = rows[t, width:], likelihoods[np.uint32(symbols[t]), width:], zero
        for j in range(state_count - 2 * width):
            weighted = times(semiring, times(semiring, interior_beta[j], scale), likelihood[j])
            interior_weighted[j] = weighted = zero if row[j] == zero else weighted
            row[j], weighted_sum = times(semiring, row[j], scale), accumulate(semiring, weighted_sum, weighted)
        if t:
            jump_term = times(semiring, jump_weight, weighted_sum)
            total = propagate(semiring, state_count, weighted_beta, model, t, -1, jump_term, beta, rows[t - 1])
            scale = invert_weight(semiring, total, row)


@inline
def find_best_state(row: Any) -> int:
    """Return the first state with the maximum score, which scaling has made 0."""
    state = 0
    while state < len(row) - 1 and row[state] < 0:
        state += 1
    return state


@inline
def backtrack(model: Any, scores: Any, path: Any) -> None:
    """Fill `path` backwards from the best final state.

    Recomputing each predecessor is cheap, and saves the forward pass from storing a back-pointer for every state.
    """
    transitions, actions, _, _, width, jump_weight = model
    state = path[len(path) - 1] = find_best_state(scores[len(path) - 1])
    for t in range(len(path) - 1, 0, -1):
        previous, table, source, best = scores[t - 1], transitions[get_action(actions, t)], -1, jump_weight
        for direction in range(DIRECTION_COUNT if width else len(previous)):
            origin = state - get_direction_offset(direction, width) if width else direction
            score = previous[origin] + table[direction, state]
            if score > best:
                source, best = origin, score
        state = path[t - 1] = source if source >= 0 else find_best_state(previous)
