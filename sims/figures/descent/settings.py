"""The settings of the descent figure."""

from typing import Any, ClassVar

import param

from sims.numerics.optimizers import LABELS
from sims.setting_group import SettingGroup
from sims.settings import Logarithmic, Notation

from .surfaces import SURFACES

#: The display name of every optimizer, gradient-free ones included.
OPTIMIZER_LABELS = LABELS | {
    "random_search": "Random search",
    "evolution": "Evolution",
    "nelder_mead": "Nelder–Mead",
    "custom": "Your own",
}
OPTIMIZER_OPTIONS = {label: name for name, label in OPTIMIZER_LABELS.items()}
INITIAL_PRESET = SURFACES["himmelblau"].get_preset()
MAX_START_COORDINATE = 1e5


def declare_learning_rate(name: str) -> Any:
    doc = f"The learning rate of {OPTIMIZER_LABELS[name]}: PyTorch's lr."
    label = f"{OPTIMIZER_LABELS[name]} rate"
    return Logarithmic(INITIAL_PRESET[f"{name}_rate"], bounds=(1e-9, 100), softbounds=(1e-4, 3), label=label, doc=doc)


def declare_momentum(name: str, label: str) -> Any:
    doc = f"How much of its past gradients {OPTIMIZER_LABELS[name]} keeps at each step."
    return param.Number(0.9, bounds=(0, 0.999), softbounds=(0, 0.99), step=0.01, label=label, doc=doc)


class DescentSettings(SettingGroup):
    surface: param.Selector[str] = param.Selector(
        default="himmelblau",
        objects={surface.label: name for name, surface in SURFACES.items()},
        doc="The loss to descend. Each comes with a start and rates that suit it.",
    )
    formula = Notation(
        INITIAL_PRESET["formula"],
        label="Loss (type your own)",
        doc="Any formula in x and y, such as sin(2x) + y^2. Changing it makes the surface your own.",
    )
    view: param.Selector[str] = param.Selector(
        default="map", objects={"Contours": "map", "3-D": "3d"}, doc="How the surface is drawn."
    )
    optimizers = param.ListSelector(
        default=["sgd", "momentum", "nesterov", "rmsprop", "adam"],
        objects=OPTIMIZER_OPTIONS,
        doc="Who races. Random search, Evolution and Nelder–Mead use no gradient. Your own is the one in the source.",
    )
    condition = Logarithmic(
        10,
        bounds=(1, 1000),
        label="Condition number",
        doc="The bowl's curvature across its valley, over that along it.",
    )
    rotation = param.Number(
        25, bounds=(-90, 90), step=1, label="Rotation (°)", doc="The direction of the bowl's valley."
    )
    standardise = param.Boolean(False, doc="Fit the line to inputs with a mean of 0 and a standard deviation of 1.")
    batch: param.Selector[str] = param.Selector(
        default="full",
        objects={"All": "full", "Minibatch": "minibatch", "One": "single"},
        label="Points in each gradient",
        doc="Whether each gradient of the line fit comes from all the points, four of them, or one.",
    )

    sgd_rate = declare_learning_rate("sgd")
    momentum_rate = declare_learning_rate("momentum")
    momentum_momentum = declare_momentum("momentum", "Momentum β")
    nesterov_rate = declare_learning_rate("nesterov")
    nesterov_momentum = declare_momentum("nesterov", "Nesterov β")
    adagrad_rate = declare_learning_rate("adagrad")
    rmsprop_rate = declare_learning_rate("rmsprop")
    adam_rate = declare_learning_rate("adam")
    adam_momentum = declare_momentum("adam", "Adam β₁")
    adamw_rate = declare_learning_rate("adamw")
    adamw_momentum = declare_momentum("adamw", "AdamW β₁")
    adamax_rate = declare_learning_rate("adamax")
    adamax_momentum = declare_momentum("adamax", "Adamax β₁")
    search_radius = Logarithmic(0.5, bounds=(0.001, 10), doc="How far the gradient-free rivals look at first.")

    max_steps = param.Integer(
        500, bounds=(1, 5000), label="Most steps", doc="A run that gets this far is out of steps."
    )
    playback = Logarithmic(30, bounds=(1, 500), label="Playback (steps/s)", doc="The pace of the race.")
    start_x = param.Number(
        INITIAL_PRESET["start_x"],
        bounds=(-MAX_START_COORDINATE, MAX_START_COORDINATE),
        softbounds=(-6, 6),
        step=0.05,
        doc="Where the runs start, in x.",
    )
    start_y = param.Number(
        INITIAL_PRESET["start_y"],
        bounds=(-MAX_START_COORDINATE, MAX_START_COORDINATE),
        softbounds=(-6, 6),
        step=0.05,
        doc="Where the runs start, in y.",
    )
    inspect: param.Selector[str] = param.Selector(
        default="momentum",
        objects=OPTIMIZER_OPTIONS,
        label="Arrows for",
        doc="Whose gradient, momentum and curvature show while paused. Clicking a racer also chooses it.",
    )
    arrows = param.Boolean(True, label="Arrows when paused", doc="Show the gradient, momentum and the Hessian's axes.")

    presets: ClassVar = {"surface": {name: surface.get_preset() for name, surface in SURFACES.items()}}
    work_settings: ClassVar = {"surface"}

    @property
    def start(self) -> tuple[float, float]:
        return self.start_x, self.start_y

    def get_learning_rate(self, optimizer: str) -> float:
        return getattr(self, f"{optimizer}_rate")

    def get_momentum(self, optimizer: str) -> float:
        """Return 0 if `optimizer` has no momentum setting."""
        return getattr(self, f"{optimizer}_momentum", 0.0)
