"""The classifier figure's settings. The second model has its own copy of each hyperparameter, named `rival_...`."""

from typing import Any

import param

from sims.points import LabelledSettings, create_preset_setting
from sims.points.cloud import CLASSES
from sims.settings import Logarithmic

#: The prefix of each model's settings, readouts and layers.
MODEL_PREFIXES = ("", "rival_")
MODELS = {
    "Nearest neighbours": "knn",
    "Logistic or softmax regression": "logistic",
    "Gaussian naive Bayes": "bayes",
    "Support vector machine": "svm",
    "Neural network": "network",
}


def create_setting_pair(setting_type: Any, label: str, doc: str, **options: Any) -> tuple[Any, Any]:
    """Return a setting for the first model, and its copy for the second."""
    return setting_type(label=label, doc=doc, **options), setting_type(label=f"{label}, second", doc=doc, **options)


class ClassifierSettings(LabelledSettings):
    """The data, the two models and their evaluation."""

    preset = create_preset_setting("pinwheel", "moons", "ring", "xor", "spirals", "pair", "overlap", "three", "four")
    count = param.Integer(300)
    noise = param.Number(0.55)

    view_as: Any = param.Selector(
        objects={"Map": "map", "Lifted in 3-D": "3d"},
        label="View",
        doc="Both maps, or the first model's score as height.",
    )
    lift = param.Number(1.0, bounds=(0, 1), step=0.01, doc="How far the points are raised out of the plane.")
    model: Any = param.Selector(objects=MODELS, label="First model", doc="The classifier on the left, or above.")
    rival: Any = param.Selector(
        default="svm", objects=MODELS | {"None": "none"}, label="Second model", doc="The classifier to compare it with."
    )
    k, rival_k = create_setting_pair(
        param.Integer, "Neighbours, k", "How many of the nearest points vote.", default=9, bounds=(1, 99)
    )
    features, rival_features = create_setting_pair(
        param.Selector,
        "Features",
        "What logistic regression weighs: x and y alone, their powers and products, or Gaussian bumps as well.",
        objects=["plain", "polynomial", "radial"],
    )
    degree, rival_degree = create_setting_pair(
        param.Integer, "Degree", "The highest power of x and y.", default=2, bounds=(1, 8)
    )
    bumps, rival_bumps = create_setting_pair(
        param.Integer, "Bumps each way", "The side of the square lattice of radial features.", default=1, bounds=(1, 6)
    )
    cost, rival_cost = create_setting_pair(
        Logarithmic,
        "Cost of errors, C",
        "The higher it is, the harder the model tries to fit every point.",
        default=10.0,
        bounds=(0.001, 1000),
    )
    smoothing, rival_smoothing = create_setting_pair(
        Logarithmic,
        "Smoothing",
        "The share of the variance of all the points that is added to each class's own.",
        default=0.0,
        bounds=(0, 10),
        softbounds=(0.01, 10),
    )
    width, rival_width = create_setting_pair(
        Logarithmic, "Kernel width", "How far a support vector's pull reaches.", default=0.3, bounds=(0.04, 2)
    )
    units, rival_units = create_setting_pair(
        param.Integer, "Hidden units", "The size of the network.", default=12, bounds=(1, 48)
    )
    threshold = param.Number(
        0.5, bounds=(0.01, 0.99), step=0.01, doc="How sure a model must be to call a point positive."
    )
    positive: Any = param.Selector(
        objects=list(CLASSES),
        label="Positive class",
        doc="The class that the threshold, precision and recall are about.",
    )
    folds = param.Integer(5, bounds=(2, 10), doc="How many parts cross-validation deals the points into.")
    fold = param.Integer(
        0,
        bounds=(0, 10),
        label="Hold out fold",
        doc="Train without this fold, drawn hollow, and score on it alone. 0 trains and scores on every point.",
    )

    @classmethod
    def get_dependent_defaults(cls, settings: dict[str, Any]) -> dict[str, Any]:
        """The 3-D view opens on the model that it explains best."""
        is_3d = settings["view_as"] == "3d"
        return {"model": "logistic" if is_3d else "knn", "features": "polynomial" if is_3d else "plain"}
