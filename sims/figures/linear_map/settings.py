"""The linear-map figure's settings."""

from typing import Any, ClassVar

import param

from sims.points import CUSTOM, PointSettings, create_preset_setting
from sims.settings import Notation

#: The topic that shows points in place of a matrix.
PCA_TOPIC = "principal_axes"
VECTOR_SETTINGS = ("u", "v", "b")
UNDOABLE_SETTINGS = ("matrix", *VECTOR_SETTINGS, "direction")

TOPICS = {
    "Grid and determinant": "determinant",
    "Eigenvectors": "eigenvectors",
    "Dot product": "dot_product",
    "Solve Ax = b": "solve",
    "SVD": "svd",
    "Principal axes": "principal_axes",
}
EXAMPLES = {
    "lean": "1.5, 0.75; 0.5, 1.25",
    "stretch": "2, 0; 0, 0.5",
    "shear": "1, 1; 0, 1",
    "rotation": "0.6, -0.8; 0.8, 0.6",
    "reflection": "0, 1; 1, 0",
    "spiral": "1, -1.5; 1, 0.5",
    "saddle": "1, 1; 2, 0",
    "projection": "0.8, 0.4; 0.4, 0.2",
    "nearly_flat": "2, 1; 1, 0.6",
    CUSTOM: "1, 0; 0, 1",
}


class LinearMapSettings(PointSettings):
    topic: param.Selector[str] = param.Selector(objects=TOPICS, doc="What to look at. The matrix carries over.")
    example: param.Selector[str] = param.Selector(
        objects={"Your own" if name == CUSTOM else name.replace("_", " ").capitalize(): name for name in EXAMPLES},
        doc="A ready-made matrix. Your own starts from the identity.",
    )
    matrix = Notation(
        EXAMPLES["lean"],
        label="Matrix A, row by row",
        doc="Two rows of two numbers or fractions, as in 2, 1; 0, 1/2 or [[2, 1], [0, 0.5]].",
    )
    progress = param.Number(
        1.0, bounds=(0, 1), step=0.01, label="From I to A", doc="How far the plane has gone from where it was."
    )
    moves = param.Number(
        3.0, bounds=(0, 3), step=0.02, label="Rotate, stretch, rotate", doc="How many of the SVD's moves are made."
    )
    direction = param.Number(
        -10.0, bounds=(-180, 180), step=1, label="Direction of x (°)", doc="Anticlockwise from the right."
    )
    u = Notation("2, 0.5", label="Vector u", doc="Two numbers.")
    v = Notation("1, 1.5", label="Vector v", doc="Two numbers.")
    mapped = param.Boolean(False, label="Apply A to both", doc="See whether the map keeps their dot product.")
    b = Notation("-2.25, 0.25", label="Target b", doc="Two numbers: the right-hand side of Ax = b.")
    tilt = param.Number(
        0.0,
        bounds=(-90, 90),
        step=1,
        label="Turn the line (°)",
        doc="How far the line on to which the points fall is from their first principal axis.",
    )
    flatten = param.Number(0.0, bounds=(0, 1), step=0.01, doc="At 1, each point is replaced by its shadow on the line.")
    preset = create_preset_setting("ellipse", "pair", "line", "outliers", "moons", "ring")
    scaling: param.Selector[str] = param.Selector(
        objects={"Auto": "auto", "As given": "same", "Standard": "standard"},
        label="Scale of your columns",
        doc="Standard gives both the same spread. Auto does so only if one has over ten times the other's.",
    )

    presets: ClassVar[dict[str, dict[Any, dict[str, Any]]]] = {
        "example": {name: {"matrix": text} for name, text in EXAMPLES.items()}
    }

    def get_values(self, names: tuple[str, ...]) -> dict[str, Any]:
        return {name: getattr(self, name) for name in names}
