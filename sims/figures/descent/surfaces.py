"""The built-in losses: each one's formula, default view, start and learning rates."""

import math
from typing import Any, NamedTuple

from sims.numerics.optimizers import NAMES
from sims.pointer import View


class Surface(NamedTuple):
    label: str
    default_view: View
    start: tuple[float, float]
    #: One for each optimizer, in the order of `optimizers.NAMES`.
    learning_rates: tuple[float, ...]
    #: Empty if the surface is made from other settings.
    formula: str = ""

    def get_preset(self) -> dict[str, Any]:
        """Return the default settings for this surface."""
        rates = {f"{name}_rate": rate for name, rate in zip(NAMES, self.learning_rates, strict=True)}
        return {"formula": self.formula, "start_x": self.start[0], "start_y": self.start[1], **rates}


# A link with nothing but a formula starts from the first surface's settings, so "custom" shares them.
DEFAULT_START, DEFAULT_RATES = (0.2, -4.0), (0.004, 0.004, 0.004, 0.5, 0.04, 0.4, 0.4, 0.6)

SURFACES = {
    "himmelblau": Surface(
        "Himmelblau", View(-5.4, 5.4, -4.9, 4.7), DEFAULT_START, DEFAULT_RATES, "(x^2 + y - 11)^2 + (x + y^2 - 7)^2"
    ),
    "bowl": Surface(
        "Quadratic bowl", View(-4.5, 4.5, -3, 3), (-3.9, -0.4), (0.185, 0.03, 0.03, 0.8, 0.05, 0.2, 0.2, 0.3)
    ),
    "rosenbrock": Surface(
        "Rosenbrock",
        View(-2.1, 2.1, -0.7, 2.3),
        (-1.2, 1.8),
        (0.001, 0.001, 0.0007, 0.6, 0.02, 0.4, 0.4, 0.5),
        "(1 - x)^2 + 100(y - x^2)^2",
    ),
    "beale": Surface(
        "Beale",
        View(-3.2, 4.4, -2.4, 2.6),
        (1.0, 1.7),
        (0.01, 0.003, 0.003, 0.5, 0.02, 0.15, 0.15, 0.3),
        "(1.5 - x + x*y)^2 + (2.25 - x + x*y^2)^2 + (2.625 - x + x*y^3)^2",
    ),
    "saddle": Surface(
        "Saddle",
        View(-3.4, 3.4, -2.3, 2.3),
        (-2.9, 0.001),
        (0.03, 0.02, 0.02, 0.3, 0.03, 0.08, 0.08, 0.1),
        "x^2/2 + (y^2 - 2)^2/4",
    ),
    "many_minima": Surface(
        "Many minima",
        View(-5.8, 4.6, -3.2, 4.2),
        (-4.4, 3.4),
        (0.03, 0.04, 0.04, 0.8, 0.05, 1, 1, 1.2),
        "(x^2 + y^2)/5 + 2 - cos(2.5x) - cos(2.5y)",
    ),
    "line_fit": Surface(
        "Line fit", View(-1.6, 4.4, -1.6, 3.6), (-1.0, -1.0), (0.135, 0.01, 0.01, 0.6, 0.04, 0.15, 0.15, 0.2)
    ),
    "custom": Surface(
        "Your own formula", View(-4.8, 4.8, -4.8, 4.8), DEFAULT_START, DEFAULT_RATES, "(x^2 + y^2 - 9)^2 - 12y + 40"
    ),
}

#: The line fit's points lie between 0 and this, in both coordinates.
LINE_FIT_EXTENT = 4.0
#: Its initial points, as a row of x and a row of y.
LINE_FIT_POINTS = (
    (0.3, 0.7, 1.0, 1.3, 1.6, 1.9, 2.2, 2.5, 2.8, 3.1, 3.4, 3.7),
    (1.2, 0.9, 1.7, 1.4, 2.1, 1.7, 2.5, 2.1, 2.9, 2.6, 3.4, 3.0),
)


def format_bowl_formula(condition: float, rotation_deg: float) -> str:
    """Return a quadratic whose curvature is 1 along its valley and `condition` across it."""
    cos, sin = math.cos(math.radians(rotation_deg)), math.sin(math.radians(rotation_deg))
    return f"((({cos:.17f})*x + ({sin:.17f})*y)^2 + {condition:.17f}*(({cos:.17f})*y - ({sin:.17f})*x)^2)/2"


def compute_max_stable_rate(name: str, curvature: float, momentum: float) -> float:
    """Return the rate above which sgd, momentum or nesterov diverges on a quadratic with maximum `curvature`."""
    gain = {"sgd": 1, "momentum": 1 + momentum, "nesterov": (1 + momentum) / (1 + 2 * momentum)}[name]
    return 2 * gain / curvature
