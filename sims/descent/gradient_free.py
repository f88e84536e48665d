"""Three gradient-free methods. Each step evaluates its few candidate points in one pass over the loss."""

import math

import numpy as np
from numpy.typing import ArrayLike

from sims.arrays import F64Cube, F64Matrix, F64Vector, I32Matrix
from sims.chance import normal
from sims.kernels import inline, kernel

from .evaluation import X, Y, execute_code
from .losses import Loss
from .runs import CONVERGED, DIVERGED, LOSS, MAX_COORDINATE, OUT_OF_STEPS, UNDEFINED, Run, validate_start

GRADIENT_FREE_METHODS = ("random_search", "evolution", "nelder_mead")
POPULATION_SIZE = 8
#: A search has converged once its radius is this fraction of the initial radius.
RADIUS_TOLERANCE = 1e-5
#: The weights of the better half of a generation, best first.
_RAW_WEIGHTS = [math.log(POPULATION_SIZE / 2 + 0.5) - math.log(rank + 1) for rank in range(POPULATION_SIZE // 2)]
RECOMBINATION_WEIGHTS = np.array(_RAW_WEIGHTS) / sum(_RAW_WEIGHTS)


def run_gradient_free(loss: Loss, name: str, start: ArrayLike, steps: int, scale: float = 0.5, seed: int = 0) -> Run:
    """Run one of GRADIENT_FREE_METHODS. `scale` is the initial search radius."""
    if name not in GRADIENT_FREE_METHODS:
        raise ValueError(f"There is no gradient-free method {name!r}. Choose from {', '.join(GRADIENT_FREE_METHODS)}.")
    if not 0 < scale < MAX_COORDINATE:
        raise ValueError(f"scale must be above 0 and below {MAX_COORDINATE:g}; got {scale!r}.")
    x, y = validate_start(start, steps)
    history = np.zeros((steps + 1, 5))
    probes = np.zeros((steps + 1, 3 if name == "nelder_mead" else POPULATION_SIZE, 2))
    history[0, : LOSS + 1], probes[0] = (x, y, loss.evaluate_at(x, y)), (x, y)
    if math.isnan(history[0, LOSS]):
        return _create_run(history[:1], UNDEFINED, probes)

    program = loss.value_program
    arguments = (program.code, program.allocate_registers(POPULATION_SIZE), program.results[0], scale, history, probes)
    if name == "nelder_mead":
        last_step = _run_nelder_mead(*arguments, np.empty((3, 3)))
    elif name == "evolution":
        noise = normal(seed, steps + 1, 2 * POPULATION_SIZE)
        last_step = _run_evolution_strategy(*arguments, noise, RECOMBINATION_WEIGHTS)
    else:
        last_step = _run_random_search(*arguments, normal(seed, steps + 1, 2 * POPULATION_SIZE))
    if last_step > steps:
        return _create_run(history, OUT_OF_STEPS, probes)
    status_code = DIVERGED if _has_diverged(history[last_step]) else CONVERGED
    end = max(last_step, 1) if status_code == DIVERGED else last_step + 1
    return _create_run(history[:end], status_code, probes)


def _create_run(history: F64Matrix, status_code: int, probes: F64Cube) -> Run:
    run = Run(history, status_code)
    run.probes = probes[: len(history)]
    return run


@inline
def _has_diverged(row: F64Vector) -> bool:
    return not (abs(row[X]) < MAX_COORDINATE and abs(row[Y]) < MAX_COORDINATE and row[LOSS] > -1e300)


@inline
def _nan_to_infinity(value: float) -> float:
    """Rank an undefined loss last."""
    return value if value == value else math.inf


@inline
def _find_best(values: F64Vector, excluded_mask: int) -> int:
    """Return the index of the lowest of `values` whose bit is not set in `excluded_mask`."""
    best = -1
    for k in range(POPULATION_SIZE):
        if not excluded_mask >> k & 1 and (best < 0 or _nan_to_infinity(values[k]) < _nan_to_infinity(values[best])):
            best = k
    return best


@kernel(boundscheck=False)
def _run_random_search(
    code: I32Matrix,
    registers: F64Matrix,
    loss_register: int,
    scale: float,
    history: F64Matrix,
    probes: F64Cube,
    noise: F64Matrix,
) -> int:
    """Move to the best random candidate if it is lower. The radius grows on success and shrinks on failure."""
    x, y, loss, radius = history[0, X], history[0, Y], history[0, LOSS], scale
    for step in range(len(history)):
        history[step, X], history[step, Y], history[step, LOSS] = x, y, loss
        for k in range(POPULATION_SIZE):
            probes[step, k, X] = registers[X, k] = x + radius * noise[step, 2 * k]
            probes[step, k, Y] = registers[Y, k] = y + radius * noise[step, 2 * k + 1]
        if radius < RADIUS_TOLERANCE * scale or _has_diverged(history[step]):
            return step
        execute_code(code, registers)
        best = _find_best(registers[loss_register], 0)
        if registers[loss_register, best] < loss:
            x, y, loss, radius = registers[X, best], registers[Y, best], registers[loss_register, best], radius * 1.3
        else:
            radius *= 0.8
    return len(history)


@kernel(boundscheck=False)
def _run_evolution_strategy(
    code: I32Matrix,
    registers: F64Matrix,
    loss_register: int,
    scale: float,
    history: F64Matrix,
    probes: F64Cube,
    noise: F64Matrix,
    weights: F64Vector,
) -> int:
    """Move the mean to the weighted better half of the population, and adapt the covariance and step size.

    This is matrix adaptation (MA-ES), a short form of CMA-ES. A candidate is mean + sigma × [[a, b], [c, d]] × noise.
    """
    x, y, loss, sigma = history[0, X], history[0, Y], history[0, LOSS], scale
    a, b, c, d = 1.0, 0.0, 0.0, 1.0
    path_u = path_v = 0.0
    mu_eff = 0.0
    for weight in weights:
        mu_eff += weight * weight
    mu_eff = 1 / mu_eff
    c_s, c_1, c_mu = (mu_eff + 2) / (mu_eff + 7), 0.15, 0.1
    for step in range(len(history)):
        history[step, X], history[step, Y], history[step, LOSS] = x, y, loss
        for k in range(POPULATION_SIZE):
            u, v = noise[step, 2 * k], noise[step, 2 * k + 1]
            probes[step, k, X] = registers[X, k] = x + sigma * (a * u + b * v)
            probes[step, k, Y] = registers[Y, k] = y + sigma * (c * u + d * v)
        if sigma * (abs(a) + abs(b) + abs(c) + abs(d)) < RADIUS_TOLERANCE * scale or _has_diverged(history[step]):
            return step
        execute_code(code, registers)

        excluded_mask, mean_u, mean_v, uu, uv, vv = 0, 0.0, 0.0, 0.0, 0.0, 0.0
        for weight in weights:
            k = _find_best(registers[loss_register], excluded_mask)
            excluded_mask |= 1 << k
            u, v = noise[step, 2 * k], noise[step, 2 * k + 1]
            mean_u, mean_v = mean_u + weight * u, mean_v + weight * v
            uu, uv, vv = uu + weight * u * u, uv + weight * u * v, vv + weight * v * v
        registers[X, :] = x + sigma * (a * mean_u + b * mean_v)
        registers[Y, :] = y + sigma * (c * mean_u + d * mean_v)
        execute_code(code, registers)
        if not registers[loss_register, 0] < math.inf:
            sigma /= 2
            continue
        x, y, loss = registers[X, 0], registers[Y, 0], registers[loss_register, 0]

        # Correlated steps lengthen the evolution path, which increases sigma and stretches the matrix along it.
        gain = math.sqrt(mu_eff * c_s * (2 - c_s))
        path_u, path_v = (1 - c_s) * path_u + gain * mean_u, (1 - c_s) * path_v + gain * mean_v
        p = 1 + (c_1 * (path_u * path_u - 1) + c_mu * (uu - 1)) / 2
        q = (c_1 * path_u * path_v + c_mu * uv) / 2
        r = 1 + (c_1 * (path_v * path_v - 1) + c_mu * (vv - 1)) / 2
        a, b, c, d = a * p + b * q, a * q + b * r, c * p + d * q, c * q + d * r
        sigma *= math.exp(c_s / (1 + c_s) * (math.sqrt((path_u**2 + path_v**2) * 2 / math.pi) - 1))
    return len(history)


@kernel(boundscheck=False)
def _run_nelder_mead(
    code: I32Matrix,
    registers: F64Matrix,
    loss_register: int,
    scale: float,
    history: F64Matrix,
    probes: F64Cube,
    simplex: F64Matrix,
) -> int:
    """Replace the worst vertex of the simplex by reflection, expansion or contraction, or else shrink the simplex."""
    reflected, expanded, outside, inside, shrunk = 0, 1, 2, 3, 4
    registers[X, :], registers[Y, :] = history[0, X], history[0, Y]
    registers[X, 1] += scale
    registers[Y, 2] += scale
    execute_code(code, registers)
    for k in range(3):
        _set_vertex(simplex[k], registers, loss_register, k)
    best, second, worst = simplex[0], simplex[1], simplex[2]
    for step in range(len(history)):
        _sort_pair(best, second)
        _sort_pair(second, worst)
        _sort_pair(best, second)
        if step:
            history[step, X], history[step, Y], history[step, LOSS] = best[X], best[Y], best[LOSS]
        diameter = 0.0
        for axis in range(2):
            for k in range(3):
                probes[step, k, axis] = simplex[k, axis]
                diameter = max(diameter, abs(simplex[k, axis] - best[axis]))
            centroid = (best[axis] + second[axis]) / 2
            direction = centroid - worst[axis]
            registers[axis, reflected], registers[axis, expanded] = centroid + direction, centroid + 2 * direction
            registers[axis, outside], registers[axis, inside] = centroid + direction / 2, centroid - direction / 2
            registers[axis, shrunk], registers[axis, shrunk + 1] = centroid, (best[axis] + worst[axis]) / 2
        if diameter < RADIUS_TOLERANCE * scale or _has_diverged(history[step]):
            return step
        execute_code(code, registers)
        values = registers[loss_register]
        if values[reflected] < best[LOSS] and values[expanded] < values[reflected]:
            _set_vertex(worst, registers, loss_register, expanded)
        elif values[reflected] < second[LOSS]:
            _set_vertex(worst, registers, loss_register, reflected)
        elif values[reflected] < worst[LOSS] and values[outside] <= values[reflected]:
            _set_vertex(worst, registers, loss_register, outside)
        elif not values[reflected] < worst[LOSS] and values[inside] < worst[LOSS]:
            _set_vertex(worst, registers, loss_register, inside)
        else:
            _set_vertex(second, registers, loss_register, shrunk)
            _set_vertex(worst, registers, loss_register, shrunk + 1)
    return len(history)


@inline
def _set_vertex(vertex: F64Vector, registers: F64Matrix, loss_register: int, column: int) -> None:
    vertex[X], vertex[Y], vertex[LOSS] = (
        registers[X, column],
        registers[Y, column],
        _nan_to_infinity(registers[loss_register, column]),
    )


@inline
def _sort_pair(first: F64Vector, second: F64Vector) -> None:
    if second[LOSS] < first[LOSS]:
        for k in range(3):
            first[k], second[k] = second[k], first[k]
