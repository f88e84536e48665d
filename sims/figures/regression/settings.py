"""The regression figure's settings."""

import param

from sims.points import PointSettings, create_preset_setting
from sims.settings import Logarithmic

from .fitting import MAX_DEGREE
from .parameter_sweep import MAX_STRENGTH, MIN_STRENGTH


class RegressionSettings(PointSettings):
    preset = create_preset_setting("wave", "line", "cubic", "step", "outliers")
    count = param.Integer(20, softbounds=(2, 200))
    noise = param.Number(0.5)
    degree = param.Integer(9, bounds=(0, MAX_DEGREE), doc="The highest power of x in the fit.")
    error: param.Selector[str] = param.Selector(
        default="squared",
        objects=["squared", "absolute"],
        doc="How a miss is counted. Its square makes far points matter most.",
    )
    penalty: param.Selector[str] = param.Selector(
        default="lasso",
        objects=["none", "ridge", "lasso"],
        doc="Ridge charges for the square of each weight, and the lasso for its size.",
    )
    strength = Logarithmic(
        0.025,
        bounds=(MIN_STRENGTH, MAX_STRENGTH),
        label="Strength λ",
        doc="How much the penalty counts against the error.",
    )
    sweep = param.Boolean(False, label="Sweep the strength", doc="Run the strength up and down while the figure plays.")
    folds = param.Integer(5, bounds=(2, 20), doc="Cross-validation holds out one of this many parts at a time.")
    panels: param.Selector[str] = param.Selector(
        default="both",
        objects=["both", "points", "weights"],
        label="Show",
        doc="The points with their fit, the plane of two weights, or both.",
    )
    weight_across = param.Integer(1, bounds=(1, MAX_DEGREE), doc="The power whose weight runs across the plane.")
    weight_up = param.Integer(5, bounds=(0, MAX_DEGREE), doc="The power whose weight runs up the plane.")
    show_fan = param.Boolean(True, label="Show other fits", doc="Faint lines: the fit at other strengths, or degrees.")
