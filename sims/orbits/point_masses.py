"""`integrate`: advances point masses over a time interval, with input validation."""

import math
from typing import Any

import numpy as np

from sims.arrays import F64Matrix, F64Vector

from .system import System

#: The default limit on one call's work, in pair interactions: about 20 seconds.
MAX_PAIRS = 20_000_000_000
#: The default limit on pairs in one force evaluation: 10,000 bodies with mass. Above it, one step takes many seconds.
MAX_PAIRS_PER_EVALUATION = 51_000_000
#: The work is split into this many chunks, so that it can be interrupted, and an infeasible job fails after the first.
CHUNK_COUNT = 100
#: A job is infeasible when its projected number of evaluations is this many times the limit.
MAX_PROJECTED_OVERRUN = 3


def integrate(
    masses: Any, positions: Any, velocities: Any, t: float, *, max_evaluations: int | None = None
) -> tuple[F64Matrix, F64Matrix]:
    """Return the positions and velocities, of shape (n, 3), after a time `t`, which may be negative. G is 1.

    Raises ValueError for bad input, for a collision, and for a job that needs more than `max_evaluations` of the
    forces, which by default is about 20 seconds' work. Bodies are numbered from 0.
    """
    gm, pos, vel = validate_bodies(masses, positions, velocities)
    duration = to_float_array("t", t)
    if duration.ndim or not np.isfinite(duration):
        raise ValueError(f"t must be one finite number; got {t!r}.")
    t = float(duration)
    with np.errstate(over="ignore", invalid="ignore"):
        if len(gm) > 1 and gm.any() and t:
            integrate_in_place(gm, pos, vel, t, max_evaluations)
        else:
            pos += vel * t
    finite = np.isfinite(pos) & np.isfinite(vel)
    raise_for_first_invalid(~finite.all(axis=1), f"goes beyond the range of floating point before t = {t:g}")
    return pos, vel


def integrate_in_place(gm: F64Vector, pos: F64Matrix, vel: F64Matrix, t: float, max_evaluations: int | None) -> None:
    length_exponent, time_exponent = choose_unit_exponents(gm, pos, vel)
    order = np.argsort(gm == 0, kind="stable")
    system = System(
        np.ldexp(gm[order], 2 * time_exponent - 3 * length_exponent),
        np.ldexp(pos[order].T, -length_exponent),
        np.ldexp(vel[order].T, time_exponent - length_exponent),
    )
    pair_count = system.count_pairs_per_evaluation()
    if max_evaluations is None and pair_count > MAX_PAIRS_PER_EVALUATION:
        raise ValueError(
            f"{len(gm):,} bodies are too many: one force evaluation sums {pair_count:,} pairs, and the limit is "
            f"{MAX_PAIRS_PER_EVALUATION:,}, or 10,000 bodies with mass. Set max_evaluations to run it regardless."
        )
    limit = MAX_PAIRS // pair_count if max_evaluations is None else max_evaluations
    target_time = float(np.ldexp(t, -time_exponent))
    if math.isinf(target_time):
        raise ValueError(f"t = {t:g} is too long for these bodies.")
    while True:
        outcome = system.advance(target_time - system.time, max_evaluations=1 + int(limit) // CHUNK_COUNT)
        if outcome.stop_reason in (None, "diverged"):
            break
        pair = "Body {} and body {}".format(*sorted(order[list(outcome.pair)]))
        elapsed, evaluation_count = math.ldexp(system.time, time_exponent), system.force_evaluations
        if outcome.stop_reason == "singular":
            raise ValueError(f"{pair} collide at t = {elapsed:.9g}, which is a singularity for point masses.")
        is_infeasible = evaluation_count * abs(target_time) > MAX_PROJECTED_OVERRUN * limit * abs(system.time)
        if evaluation_count >= limit or is_infeasible:
            raise ValueError(
                f"t = {t:g} is too long: reaching {elapsed:.3g} took {evaluation_count:,} force evaluations, and the "
                f"limit is {limit:,}. {pair} limit the step size. Shorten t or raise max_evaluations."
            )
    pos[order] = np.ldexp(system.pos.T, length_exponent)
    vel[order] = np.ldexp(system.vel.T, length_exponent - time_exponent)


def choose_unit_exponents(gm: F64Vector, pos: F64Matrix, vel: F64Matrix) -> tuple[int, int]:
    """Return the base-2 exponents of the system's size and of its free-fall or crossing time, whichever is shorter.

    Scaling by powers of two is exact, and keeps r³ and v² within floating-point range in any units.
    """
    length_exponent = math.frexp(np.abs(pos - pos[0]).max())[1]
    free_fall_exponent = (3 * length_exponent - math.frexp(gm.max())[1]) // 2
    speed = np.abs(vel - vel[0]).max()
    return length_exponent, min(
        free_fall_exponent, length_exponent - math.frexp(speed)[1]
    ) if speed else free_fall_exponent


def validate_bodies(masses: Any, positions: Any, velocities: Any) -> tuple[F64Vector, F64Matrix, F64Matrix]:
    """Return copies of the inputs as arrays, or raise a ValueError that names the first invalid body."""
    gm = to_float_array("masses", masses)
    if gm.ndim != 1:
        raise ValueError(f"masses must have shape (n,); got {gm.shape}.")
    pos, vel = to_vectors("positions", positions, len(gm)), to_vectors("velocities", velocities, len(gm))
    raise_for_first_invalid(~np.isfinite(gm), "has a mass that is NaN or infinite")
    raise_for_first_invalid(gm < 0, "has a negative mass")
    raise_for_first_invalid(~np.isfinite(pos).all(axis=1), "has a position that is NaN or infinite")
    raise_for_first_invalid(~np.isfinite(vel).all(axis=1), "has a velocity that is NaN or infinite")
    order = np.lexsort(pos.T)
    is_coincident = (pos[order[1:]] == pos[order[:-1]]).all(axis=1)
    if is_coincident.any():
        first, second = order[is_coincident.argmax() :][:2]
        raise ValueError(f"Body {first} and body {second} are coincident: both are at {pos[first].tolist()}.")
    return gm, pos, vel


def to_float_array(name: str, values: Any) -> np.ndarray:
    try:
        array = np.asarray(values)
        return array.astype(np.float64, order="C", casting="unsafe" if array.dtype == object else "same_kind")
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{name} must be real numbers, in rows of equal length: {error}") from None


def to_vectors(name: str, values: Any, count: int) -> F64Matrix:
    array = to_float_array(name, values)
    if array.shape != (count, 3) and (count or array.size):
        raise ValueError(f"{name} must have shape ({count}, 3), a row for each mass; got {array.shape}.")
    return array.reshape(count, 3)


def raise_for_first_invalid(is_invalid: Any, problem: str) -> None:
    if is_invalid.any():
        raise ValueError(f"Body {is_invalid.argmax()} {problem}.")
