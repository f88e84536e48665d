"""The linear-map figure's tables."""

from typing import TYPE_CHECKING

import numpy as np

from sims.linear.algebra import eigen, solve
from sims.simulation import Frame, Layer
from sims.toolkit.export import build_unscaled_table, concatenate_tables, rename_columns
from sims.toolkit.layers import transpose_rows

from .settings import PCA_TOPIC

if TYPE_CHECKING:
    from .model import LinearMap


#: {topic: the headings of its chart's x and y}
CHART_HEADINGS = {
    "determinant": ("progress", "signed_area"),
    "eigenvectors": ("lambda", "characteristic_polynomial"),
    "dot_product": ("angle_deg", "cosine"),
    "svd": ("direction_deg", "stretch"),
    PCA_TOPIC: ("direction_deg", "variance_percent"),
}


def build_tables(model: LinearMap) -> Frame:
    """Return the vectors or principal axes of the current topic, and its chart."""
    frame = model.frame()
    if model.settings.topic == PCA_TOPIC:
        tables = {"principal_axes": _build_axis_table(model)}
    else:
        tables = {"vectors": _build_vector_table(model)}
    if model.settings.topic == "solve":
        tables["equations"] = {
            "x1_coefficient": model.A[:, 0],
            "x2_coefficient": model.A[:, 1],
            "b": model.vectors["b"],
        }
    elif (name := f"{model.settings.topic}_curve") in frame:
        x_heading, y_heading = CHART_HEADINGS[model.settings.topic]
        tables[name] = rename_columns(frame[name], x=x_heading, y=y_heading)
    return tables


def _build_vector_table(model: LinearMap) -> Layer:
    matrix, vectors = model.A, model.get_handles()
    if model.settings.topic == "eigenvectors":
        vectors["Ax"] = matrix @ vectors["x"]
        vectors |= {f"eigenvector {number}": vector for number, vector in enumerate(eigen(matrix).vectors, 1)}
    elif model.settings.topic == "solve":
        vectors["x"] = solve(matrix, vectors["b"]).x
    elif model.settings.topic == "dot_product" and model.settings.mapped:
        vectors |= {f"A{name}": matrix @ vector for name, vector in vectors.items()}
    return transpose_rows(("vector", "x", "y"), [(name, *vector) for name, vector in vectors.items()])


def _build_axis_table(model: LinearMap) -> Layer:
    """Each arrow runs from the mean to two standard deviations along its axis."""
    if not model.pca:
        return {}
    mean, axes, variances = model.pca
    arrows = {
        f"PC {index + 1}": build_unscaled_table(
            model.cloud.scaling,
            *np.column_stack([mean, mean + 2 * np.sqrt(variance) * axes[index]]),
            standard_deviations=[0, 2],
            variance_percent=np.full(2, 100 * variance / variances.sum()),
        )
        for index, variance in enumerate(variances)
    }
    return concatenate_tables("axis", arrows)
