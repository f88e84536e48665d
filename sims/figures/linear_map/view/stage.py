"""Builds the layers and the readouts of the selected topic."""

import numpy as np

from sims.arrays import F64Matrix, F64Vector
from sims.linear.algebra import PrincipalAxes
from sims.pointer import View
from sims.points import Cloud
from sims.points.view import build_cloud_layer
from sims.simulation import Frame, Readouts
from sims.toolkit.memo import LayerCache

from ..settings import PCA_TOPIC, LinearMapSettings
from . import grid, topics
from .animation import get_progress
from .layer_builder import LayerBuilder, Role
from .pca import draw_pca, get_line_direction, project_onto_line

HANDLE_ROLES = {"a1": Role.FIRST, "a2": Role.SECOND, "u": Role.FIRST, "v": Role.SECOND, "b": Role.OUTPUT}


def draw_plane(
    view: View,
    settings: LinearMapSettings,
    handles: dict[str, F64Vector],
    matrix: F64Matrix,
    time_s: float,
    cache: LayerCache,
) -> tuple[Frame, Readouts]:
    """Draw one of the topics about `matrix`, at `time_s` into its animation."""
    builder, progress = LayerBuilder(view, cache), get_progress(time_s, settings.progress)
    builder.draw_cached(grid.draw_reference_grid)
    if settings.topic != "dot_product" or settings.mapped:
        builder.draw_cached(grid.draw_matrix_entries, matrix)
    match settings.topic:
        case "eigenvectors":
            readouts = topics.draw_eigenvectors(builder, matrix, progress, handles["x"])
        case "dot_product":
            readouts = topics.draw_dot_product(builder, matrix if settings.mapped else None, handles["u"], handles["v"])
        case "solve":
            readouts = topics.draw_solution(builder, matrix, progress, handles["b"])
        case "svd":
            readouts = topics.draw_svd(builder, matrix, get_progress(time_s, settings.moves))
        case _:
            readouts = topics.draw_determinant(builder, matrix, progress)
    return _build_frame(builder, handles, settings.topic), readouts


def draw_points(
    view: View,
    settings: LinearMapSettings,
    handles: dict[str, F64Vector],
    cloud: Cloud,
    pca: PrincipalAxes | None,
    tilt_deg: float,
) -> tuple[Frame, Readouts]:
    """Draw the principal axes of `cloud`, and the projection line at `tilt_deg` from the first."""
    if not pca:
        return {}, {}
    builder = LayerBuilder(view)
    if settings.flatten:
        layer = build_cloud_layer(cloud, cloud.labels, view)
        samples, direction = np.column_stack([layer["x"], layer["y"]]), get_line_direction(pca, tilt_deg)
        x, y = project_onto_line(samples, pca.mean, direction, settings.flatten).T
        builder.layers["points"] = layer | {"x": x, "y": y}
    readouts = draw_pca(builder, cloud, pca, tilt_deg, settings.flatten)
    return _build_frame(builder, handles, PCA_TOPIC), readouts


def _build_frame(builder: LayerBuilder, handles: dict[str, F64Vector], topic: str) -> Frame:
    for name, position in handles.items():
        builder.add_marker("handles", HANDLE_ROLES.get(name, Role.INPUT), position)
    frame = builder.build_frame()
    # Each topic has its own chart.
    for name in frame.keys() & {"curve", "marker"}:
        frame[f"{topic}_{name}"] = frame.pop(name)
    return frame
