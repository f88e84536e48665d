"""Random sample consensus (Fischler and Bolles 1981), for any kind of model."""

import math
from collections.abc import Callable
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np
from numba import njit

from ..arrays import BoolVector, F64Vector

I64Vector = np.ndarray[tuple[int], np.dtype[np.int64]]
#: Returns the model of the points at some indices, or None if they are degenerate.
Fit = Callable[[I64Vector], Any]
#: Returns the squared error of every point under a model. NaN counts as an outlier.
ComputeErrors = Callable[[Any], F64Vector]

#: Local optimisation starts at these multiples of the threshold, since a minimal sample extrapolates badly.
THRESHOLD_SCALES = (8.0, 4.0, 2.0)
MAX_REFITS = 10


class Trial(NamedTuple):
    """One minimal sample, with its model before any refit. That is None if the sample is degenerate."""

    sample: I64Vector
    model: Any
    inlier_count: int
    #: Whether its cost is below that of every earlier trial.
    is_best: bool


class Consensus(NamedTuple):
    """The best model after refitting, and the mask of its inliers."""

    model: Any
    inliers: BoolVector
    trial_count: int


def validate_ransac_options(threshold: float, confidence: float, max_trials: int, seed: int = 0) -> None:
    """Raise a ValueError that names the first option that is out of range."""
    if not (isinstance(threshold, Real) and 0 < threshold < 1e100):
        raise ValueError(f"threshold must be a positive, finite number; got {threshold!r}")
    if not (isinstance(confidence, Real) and 0 < confidence < 1):
        raise ValueError(f"confidence must be above 0 and below 1; got {confidence!r}")
    if not (isinstance(max_trials, Integral) and max_trials >= 1):
        raise ValueError(f"max_trials must be a positive integer; got {max_trials!r}")
    if not (isinstance(seed, Integral) and 0 <= seed < 2**63):
        raise ValueError(f"seed must be an integer from 0 to 2**63 - 1; got {seed!r}")


def run_ransac(
    fit: Fit,
    compute_errors: ComputeErrors,
    point_count: int,
    sample_size: int,
    threshold: float,
    confidence: float = 0.999,
    max_trials: int = 10_000,
    seed: int = 0,
    min_trials: int = 1,
    trials: list[Trial] | None = None,
) -> Consensus | None:
    """Return the model of least cost, or None if every sample is degenerate. Each trial is appended to `trials`.

    The cost is MSAC's sum of truncated squared errors (Torr and Zisserman 2000). Each best trial is refitted to its
    inliers, as in LO-RANSAC (Chum, Matas and Kittler 2003). The search stops, after at least `min_trials`, once a
    sample of only inliers has been drawn with probability `confidence`.
    """
    validate_ransac_options(threshold, confidence, max_trials, seed)
    if not 1 <= sample_size <= point_count:
        raise ValueError(f"sample_size must be from 1 to point_count, {point_count}; got {sample_size}")
    max_error = float(threshold) ** 2
    best_model, best_cost, best_trial_cost, required_trials, trial_count = None, math.inf, math.inf, math.inf, 0
    while trial_count < min(max(required_trials, min_trials), max_trials):
        sample = np.empty(sample_size, np.int64)
        draw_sample(int(seed), trial_count, point_count, sample)
        trial_count += 1
        model = fit(sample)
        cost, inlier_count = (math.inf, 0) if model is None else score_errors(compute_errors(model), max_error)
        if trials is not None:
            trials.append(Trial(sample, model, inlier_count, cost < best_trial_cost))
        if cost < best_trial_cost:
            best_trial_cost = cost
            model, cost, inlier_count = optimize_locally(fit, compute_errors, model, sample_size, max_error)
            if cost < best_cost:
                best_model, best_cost = model, cost
                required_trials = count_required_trials(inlier_count / point_count, sample_size, float(confidence))
    return None if best_model is None else Consensus(best_model, compute_errors(best_model) <= max_error, trial_count)


def optimize_locally(
    fit: Fit, compute_errors: ComputeErrors, model: Any, sample_size: int, max_error: float
) -> tuple[Any, float, int]:
    """Refit `model` to its inliers under a shrinking threshold. Return the best model, its cost and inlier count."""
    errors = compute_errors(model)
    best = model, *score_errors(errors, max_error)
    for scales in (), THRESHOLD_SCALES:
        errors, previous_indices = compute_errors(best[0]), b""
        for scale in (*scales, *[1.0] * MAX_REFITS):
            indices = (errors <= scale * scale * max_error).nonzero()[0].astype(np.int64)
            if indices.tobytes() == previous_indices:
                continue
            if len(indices) <= sample_size or (model := fit(indices)) is None:
                break
            errors, previous_indices = compute_errors(model), indices.tobytes()
            cost, inlier_count = score_errors(errors, max_error)
            if cost < best[1]:
                best = model, cost, inlier_count
    return best


@njit
def score_errors(squared_errors: F64Vector, max_error: float) -> tuple[float, int]:
    """Return the sum of `squared_errors` truncated at `max_error`, and how many are within it."""
    cost, inlier_count = 0.0, 0
    for error in squared_errors:
        is_inlier = error <= max_error
        cost += error if is_inlier else max_error
        inlier_count += 1 if is_inlier else 0
    return cost, inlier_count


@njit
def draw_sample(seed: int, trial: int, point_count: int, sample: I64Vector) -> None:
    """Fill `sample` with distinct indices below `point_count`, by SplitMix64 (Steele, Lea and Flood 2014)."""
    if len(sample) > point_count:
        raise ValueError("sample must not be longer than point_count")
    state = np.uint64(seed) * np.uint64(0xD1342543DE82EF95) + np.uint64(trial) * np.uint64(0x2545F4914F6CDD1D)
    count = 0
    while count < len(sample):
        state += np.uint64(0x9E3779B97F4A7C15)
        bits = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
        bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
        sample[count] = (bits ^ (bits >> np.uint64(31))) % np.uint64(point_count)
        is_new = True
        for index in range(count):
            is_new &= sample[index] != sample[count]
        count += is_new


@njit(error_model="numpy")
def count_required_trials(inlier_fraction: float, sample_size: int, confidence: float) -> float:
    """Return how many trials draw a sample of only inliers with `confidence` (Hartley and Zisserman 2004, 4.18)."""
    probability = inlier_fraction ** float(sample_size)
    if probability <= 0:
        return math.inf
    return 1.0 if probability >= 1 else math.log1p(-confidence) / math.log1p(-probability)
