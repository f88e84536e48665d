"""The optimizer called "Your own". It starts as gradient descent."""

from collections.abc import Iterator

import numpy as np

from sims.descent import Loss


def generate_points(loss: Loss, point: np.ndarray, rate: float) -> Iterator[np.ndarray]:
    """Yield the point (x, y) after each step.

    Variables that outlast a step, such as a velocity, go before the loop.
    `loss` has `evaluate_at(x, y)`, `gradient(x, y)` and `hessian(x, y)`, which
    use all of a line fit's points. `rate` is the setting "SGD rate".
    """
    while True:
        gradient = loss.gradient(*point)
        if np.hypot(*gradient) < 1e-9:
            return
        point = point - rate * gradient
        yield point
