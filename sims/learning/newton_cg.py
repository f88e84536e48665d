"""Newton steps for large softmax regressions, by conjugate gradients, which never forms the Hessian."""

from collections.abc import Callable

import numpy as np

from sims.arrays import F64Matrix, F64Vector

#: A step is accepted once the squared, preconditioned residual has fallen to this fraction of its initial value.
RESIDUAL_FRACTION = 1e-2
#: Limits on the Hessian-vector products of one step and of a whole fit.
MAX_STEP_ITERATIONS, MAX_TOTAL_ITERATIONS = 250, 10_000
#: After a step of more iterations than this, the preconditioner is a full matrix, for up to so many features.
ILL_CONDITIONED_ITERATIONS, MAX_INVERTED_FEATURES = 50, 2000


class StepSolver:
    """Solves for the steps of one fit. `design` has a row per feature, and `penalties` the ridge weight of each."""

    def __init__(self, design: F64Matrix, penalties: F64Vector) -> None:
        self.design, self.squared_design, self.penalties = design, design * design, penalties
        self.iteration_count = 0
        self.is_ill_conditioned = False

    def solve(self, probabilities: F64Matrix, gradient: F64Matrix) -> F64Matrix:
        """Return the step for each class but the first, relative to the first, given the gradient in the same form.

        The system is better conditioned over all classes, with weights that sum to zero, so it is solved there.
        """
        residual = np.vstack([-gradient.sum(axis=0), gradient])
        # Of two classes each holds half of the penalised difference.
        penalties = self.penalties * (2 if len(residual) == 2 else 1)
        precondition = self._build_preconditioner((probabilities * (1 - probabilities)).mean(axis=0), penalties)
        step, direction = np.zeros_like(residual), precondition(residual)
        initial_norm = norm = np.vdot(residual, direction)
        for iteration in range(MAX_STEP_ITERATIONS):
            self.is_ill_conditioned |= iteration > ILL_CONDITIONED_ITERATIONS
            image = self._multiply_hessian(probabilities, direction) + penalties * direction
            curvature = np.vdot(direction, image)
            if not curvature > 0:
                break
            step += norm / curvature * direction
            residual -= norm / curvature * image
            preconditioned = precondition(residual)
            previous_norm, norm = norm, np.vdot(residual, preconditioned)
            if norm <= RESIDUAL_FRACTION * initial_norm:
                break
            direction = preconditioned + norm / previous_norm * direction
        return step[1:] - step[0]

    def _build_preconditioner(self, row_weights: F64Vector, penalties: F64Vector) -> Callable[[F64Matrix], F64Matrix]:
        """Approximate the inverse Hessian of one average class: by its diagonal, or in full once that proves slow."""
        diagonal = self.squared_design @ row_weights + penalties
        diagonal[diagonal == 0] = 1
        if not self.is_ill_conditioned or len(diagonal) > MAX_INVERTED_FEATURES:
            return lambda residual: residual / diagonal
        weighted = self.design * np.sqrt(row_weights)
        # The relative damping keeps collinear features from making the matrix singular.
        inverse = np.linalg.inv(weighted @ weighted.T + np.diag(penalties + 1e-10 * diagonal))
        return lambda residual: residual @ inverse

    def _multiply_hessian(self, probabilities: F64Matrix, direction: F64Matrix) -> F64Matrix:
        """Return the Hessian of the log loss times `direction`."""
        self.iteration_count += 1
        if self.iteration_count > MAX_TOTAL_ITERATIONS:
            raise ValueError(
                f"logistic regression did not converge in {MAX_TOTAL_ITERATIONS:,} iterations; lower C or scale X down"
            )
        scores = direction @ self.design
        return (probabilities * (scores - (probabilities * scores).sum(axis=0))) @ self.design.T
