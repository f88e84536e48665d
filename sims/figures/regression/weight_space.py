"""The error and the penalty as functions of two weights, with the others fixed at their fitted values.

The fit is also the optimum of this slice, so there a contour of the error is tangent to one of the penalty.
"""

import numpy as np

from sims.arrays import F64Matrix, F64Vector
from sims.kernels import kernel
from sims.learning.linalg import gram_matrix, orthonormalise

from .fitting import Objective

UNIT_CIRCLE = np.exp(2j * np.pi * np.arange(129) / 128)
#: Along a direction in which the error is constant, a contour extends to this many times its width.
MAX_ASPECT_RATIO = 1e3


class WeightPlane:
    """A point in it is a complex number: the weight of `powers[0]` + i · the weight of `powers[1]`."""

    def __init__(
        self,
        objective: Objective,
        features: F64Matrix,
        residuals: F64Vector,
        weights: F64Vector,
        powers: tuple[int, int],
    ) -> None:
        self.objective, self.powers, self.residuals = objective, powers, residuals
        # Centering makes the intercept follow the other weights, so that the mean prediction is unchanged.
        self.features = np.array([features[power] - (features[power].mean() if all(powers) else 0) for power in powers])
        self.features[np.abs(self.features).max(axis=1) < 1e-14] = 0
        self.solution = complex(*weights[[*powers]])
        shift = objective._replace(penalty="none").fit(self.features, residuals, np.array([1]))[0]
        #: The point that minimises the error alone.
        self.minimum = self.solution + complex(*shift)
        self.min_residuals = residuals - shift @ self.features

    @property
    def minimum_norm(self) -> float:
        """The distance from the origin to `minimum`, in the penalty's norm."""
        return self.norm(self.minimum) if all(self.powers) else abs(self.minimum)

    def norm(self, point: complex) -> float:
        """Return the penalty's norm of `point`. The intercept does not count."""
        x, y = abs(point.real) * bool(self.powers[0]), abs(point.imag) * bool(self.powers[1])
        return x + y if self.objective.penalty == "lasso" else abs(complex(x, y))

    def compute_constraint_region(self) -> np.ndarray:
        """Outline the points whose penalty is at most the fit's: a disc, a diamond or, for one weight, a strip."""
        radius = self.norm(self.solution)
        if not all(self.powers):
            return radius * np.array([1, -1, -1, 1]) + 1j * MAX_ASPECT_RATIO * np.array([1, 1, -1, -1])
        return radius * (UNIT_CIRCLE[::32] if self.objective.penalty == "lasso" else UNIT_CIRCLE)

    def compute_contours(self, spacing: float, count: int) -> np.ndarray:
        """Return the contour through the fit, and then `count` more, about `spacing` apart at their closest."""
        moments = gram_matrix(self.features) / len(self.min_residuals)
        max_curvature = max(moments.trace(), 1e-12)
        # The rays are evenly spaced around the ellipse, however thin it is, and the first passes through the fit.
        (a, b), (_, c) = moments
        min_curvature = max_curvature / MAX_ASPECT_RATIO**2
        shear = b / max(a, min_curvature)
        root_a, root_schur = np.sqrt(np.maximum([a, c - b * shear], min_curvature))
        offset = self.solution - self.minimum
        start = complex(root_a * (offset.real + shear * offset.imag), root_schur * offset.imag)
        circle = UNIT_CIRCLE * (start / abs(start) if start else 1)
        y = circle.imag / root_schur
        rays = circle.real / root_a - shear * y + 1j * y
        radii = np.append(abs(start), spacing * np.sqrt(max_curvature) * np.arange(1, count + 1))
        if self.objective.error == "squared":
            return self.minimum + radii[:, None] * rays
        typical_direction = orthonormalise(self.features)[0].sum(axis=0) * np.sqrt(len(self.min_residuals) / 2)
        levels = np.abs(self.min_residuals - radii[:, None] * typical_direction).sum(axis=1)
        levels[0] = np.abs(self.residuals).sum()
        distances = np.empty((len(levels), len(rays)))
        directions = np.column_stack([rays.real, rays.imag])
        max_distance, scratch = MAX_ASPECT_RATIO * radii.max(), np.empty(len(self.min_residuals))
        _cast_rays(self.features, self.min_residuals, directions, levels, max_distance, scratch, distances)
        return self.minimum + distances * rays


@kernel(reorder=True, boundscheck=False)
def _cast_rays(
    features: F64Matrix,
    residuals: F64Vector,
    rays: F64Matrix,
    levels: F64Vector,
    max_distance: float,
    slopes: F64Vector,
    distances: F64Matrix,
) -> None:
    """Find the distance along each ray at which the absolute error reaches each level.

    The error is convex and piecewise linear, so Newton's method converges quickly from the previous ray's distance.
    """
    first, second = features[0], features[1]
    for ray in range(len(rays)):
        x, y = rays[ray, 0], rays[ray, 1]
        for k in range(len(slopes)):
            slopes[k] = x * first[k] + y * second[k]
        for level in range(len(levels)):
            distance = distances[level, ray - 1] if ray else max_distance
            for _ in range(30):
                excess, slope = -levels[level], 0.0
                for k in range(len(slopes)):
                    residual = distance * slopes[k] - residuals[k]
                    excess += abs(residual)
                    slope += slopes[k] if residual > 0 else -slopes[k]
                next_distance = min(max(distance - excess / slope, 0.0), max_distance) if slope > 0 else max_distance
                if abs(excess) <= 1e-7 * levels[level] or next_distance == distance:
                    break
                distance = next_distance
            distances[level, ray] = distance
