"""The status codes and the report of an integrator's kernel, and the helpers that all such kernels use."""

import numpy as np

from sims.arrays import F64Matrix, F64Vector
from sims.kernels import inline

#: The status codes that a kernel returns.
COMPLETED, CONTACT, BUDGET_EXHAUSTED, SINGULAR, DIVERGED = range(5)
#: Indices into its report. FIRST_BODY and SECOND_BODY are the pair that stopped it or limited its step size.
ELAPSED, STEP_COUNT, EVALUATION_COUNT, FIRST_BODY, SECOND_BODY = range(5)


@inline
def copy_array(target: np.ndarray, source: np.ndarray) -> None:
    for k in range(len(source)):
        target[k] = source[k]


@inline
def is_finite(pos: F64Vector, vel: F64Vector) -> bool:
    finite = True
    for k in range(len(pos)):
        finite &= abs(pos[k]) + abs(vel[k]) < np.inf
    return finite


@inline
def record_step(report: F64Vector, path: F64Matrix, pos: F64Vector, step: int) -> None:
    report[STEP_COUNT] = step + 1
    if step < len(path):
        copy_array(path[step], pos)
