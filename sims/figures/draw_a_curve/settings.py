"""The draw-a-curve figure's settings."""

from bisect import bisect_left
from typing import Any, ClassVar

import param

from sims.numerics.optimizers import LABELS
from sims.points import CUSTOM
from sims.setting_group import SettingGroup
from sims.settings import Listed, Logarithmic
from sims.toolkit.table_import.source import MAX_MENU_COLUMNS

from .presets import CURVES

ACTIVATIONS = {"ReLU": "relu", "Sigmoid": "sigmoid", "Tanh": "tanh"}
OPTIMIZERS = {label: name for name, label in LABELS.items()}
#: The maximum total number of hidden units in a small and in a medium network.
SIZE_THRESHOLDS = 16, 128
#: Each optimizer's learning rates for a small, a medium and a large network.
DEFAULT_LEARNING_RATES = {
    "sgd": (0.02, 0.01, 0.01),
    "momentum": (0.01, 0.01, 0.005),
    "nesterov": (0.01, 0.005, 0.005),
    "adagrad": (0.1, 0.03, 0.007),
    "rmsprop": (0.003, 0.001, 0.0003),
    "adam": (0.01, 0.003, 0.001),
    "adamw": (0.01, 0.003, 0.001),
    "adamax": (0.03, 0.01, 0.003),
}


class CurveSettings(SettingGroup):
    preset: param.Selector[str] = param.Selector(
        default="waves",
        objects={name.capitalize(): name for name in CURVES} | {"Your own": CUSTOM},
        label="Curve",
        doc="A ready-made curve of 256 points, or what you have drawn or brought.",
    )
    tool: param.Selector[str] = param.Selector(
        default="draw",
        objects=["draw", "add", "erase"],
        label="Pen",
        doc="Draw replaces the line that it passes over or under. Add keeps it, and a tap makes a dot. "
        "With Shift held, any pen erases.",
    )
    units = param.Integer(64, bounds=(1, 256), label="Units in a layer", doc="How wide each hidden layer is.")
    layers = param.Integer(
        1, bounds=(0, 4), label="Hidden layers", doc="With none, the network is a straight line: linear regression."
    )
    activation: param.Selector[str] = param.Selector(
        default="relu", objects=ACTIVATIONS, doc="The shape of one unit: a hinge, or one of two soft steps."
    )
    x_column = Listed(
        1, bounds=(1, MAX_MENU_COLUMNS), label="Column for x", doc="Which of your file's numbers go across."
    )
    y_column = Listed(
        2, bounds=(1, MAX_MENU_COLUMNS), label="Column for y", doc="Which of your file's numbers are fitted."
    )
    show_units = param.Boolean(
        True, label="Show each unit", doc="Draw what each unit of the last layer adds to the fit."
    )
    show_bends = param.Boolean(True, label="Show the bends", doc="Mark where each ReLU switches on or off.")
    beyond = param.Boolean(
        False, label="Look beyond the data", doc="Stand back, to see the fit where it has no points."
    )
    optimizer: param.Selector[str] = param.Selector(
        default="adam", objects=OPTIMIZERS, doc="The rule that turns gradients into changes of the weights."
    )
    rate = Logarithmic(
        0.003,
        bounds=(1e-5, 10),
        label="Learning rate",
        doc="The size of each change to the weights. It suits the network and the optimizer until you change it.",
    )
    ease = param.Boolean(
        True,
        label="Ease the rate off",
        doc="Lower the rate as training goes on, so that the fit settles. It recovers when you change the points.",
    )
    momentum = param.Number(
        0.9, bounds=(0, 0.999), step=0.01, doc="How much of the earlier gradients each change remembers."
    )
    batch_size = param.Integer(
        32,
        bounds=(1, 100_000),
        softbounds=(1, 256),
        doc="How many points each gradient is averaged over. As many as there are, or more, is full-batch descent.",
    )
    max_epochs = param.Integer(
        0,
        bounds=(0, 10_000_000),
        label="Limit on epochs (0 for none)",
        doc="An epoch is one pass over the training points. 0 sets no limit.",
    )
    pace = param.Integer(
        50,
        bounds=(1, 200),
        label="Pace (epochs a step)",
        doc="The most epochs in one step, of which there are 60 a second. A large network or table manages fewer.",
    )
    noise = param.Number(
        0.0,
        bounds=(0, 0.5),
        step=0.01,
        doc="The standard deviation of noise added to each y, where half the picture's height is about 1.",
    )
    holdout = param.Number(
        0.0,
        bounds=(0, 0.95),
        step=0.05,
        label="Share held out",
        doc="The share of the points that the network never trains on. They measure the validation loss.",
    )

    work_settings: ClassVar[set[str]] = {"preset"}
    restart_on: ClassVar[set[str]] = {"units", "layers", "activation", "optimizer", "noise", "holdout"}
    #: Selecting an optimizer always resets the rate, since the previous optimizer's may be far from suitable.
    presets: ClassVar[dict[str, dict[Any, dict[str, Any]]]] = {
        "optimizer": {name: {"rate": medium_rate} for name, (_, medium_rate, _) in DEFAULT_LEARNING_RATES.items()}
    }

    @classmethod
    def get_dependent_defaults(cls, settings: dict[str, Any]) -> dict[str, Any]:
        """The updates of all units add up in the output, so a larger network needs a lower learning rate."""
        return {
            "rate": DEFAULT_LEARNING_RATES[settings["optimizer"]][
                bisect_left(SIZE_THRESHOLDS, settings["units"] * settings["layers"])
            ]
        }
