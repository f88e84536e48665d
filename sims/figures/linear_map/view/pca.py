"""A cloud's principal axes, and the variance that is explained by a line through its mean."""

import math

import numpy as np

from sims.arrays import F64Matrix, F64Vector
from sims.linear.algebra import PrincipalAxes, rotate_90, rotation_matrix
from sims.points import Cloud
from sims.simulation import Readouts
from sims.toolkit.layers import build_point_layer

from .grid import UNIT_CIRCLE
from .layer_builder import LayerBuilder, Role, build_path_layer

#: More lines from points to their projections would only cover one another.
MAX_PROJECTION_LINES = 400
#: The distance from the mean to the projection line's handle.
HANDLE_DISTANCE = 0.95
ANGLES_DEG = np.linspace(0, 180, 61)


def get_line_direction(pca: PrincipalAxes, tilt_deg: float) -> F64Vector:
    """Return the unit vector at `tilt_deg` from the first principal axis."""
    return rotation_matrix(math.radians(tilt_deg)) @ pca.axes[0]


def project_onto_line(
    samples: F64Matrix, mean: F64Vector, line_direction: F64Vector, progress: float = 1.0
) -> F64Matrix:
    """Move `samples` towards their orthogonal projections on a line, by the fraction `progress`."""
    normal = rotate_90(line_direction)
    return samples - progress * np.outer((samples - mean) @ normal, normal)


def draw_pca(builder: LayerBuilder, cloud: Cloud, pca: PrincipalAxes, tilt_deg: float, flatten: float) -> Readouts:
    """Draw the axes, two standard deviations long, and the line with the points' projections on it."""
    mean, axes, variances = pca
    line_direction, deviations = get_line_direction(pca, tilt_deg), np.sqrt(variances)
    visible = cloud.samples[:: math.ceil(len(cloud) / MAX_PROJECTION_LINES)]
    projections = project_onto_line(visible, mean, line_direction)
    builder.layers["drops"] = build_path_layer(
        np.stack([project_onto_line(visible, mean, line_direction, flatten), projections], axis=1)
    )
    rings = [mean + count * (UNIT_CIRCLE * deviations) @ axes for count in (1, 2, 3)]
    builder.layers["contours"] = build_path_layer(rings)
    builder.add_line(Role.INPUT, line_direction, point=mean)
    for role, axis, deviation, name in zip((Role.MAJOR, Role.MINOR), axes, deviations, ("PC 1", "PC 2"), strict=True):
        builder.add_arrow(role, mean + 2 * deviation * axis, name if deviation > 1e-6 else "", tail=mean)

    first, second = (100 * variances / variances.sum()).tolist()
    axis_deg = math.degrees(math.atan2(axes[0, 1], axes[0, 0]))
    explained_percent = first - (first - second) * math.sin(math.radians(tilt_deg)) ** 2
    builder.layers["curve"] = {
        "x": ANGLES_DEG,
        "y": first - (first - second) * np.sin(np.radians(ANGLES_DEG - axis_deg)) ** 2,
    }
    builder.layers["marker"] = build_point_layer([((axis_deg + tilt_deg) % 180, explained_percent)])
    builder.add_label(
        Role.INPUT, mean - HANDLE_DISTANCE * line_direction, f"{explained_percent:.1f}%", np.array([0.0, -1])
    )
    readouts = {"kept": explained_percent, "share": first, "axis_angle": axis_deg}
    x_axis, y_axis = cloud.scaling
    if x_axis.half_range == y_axis.half_range:
        readouts["variance_1"], readouts["variance_2"] = (variances * x_axis.half_range**2).tolist()
    return readouts


def get_pca_notes(cloud: Cloud, pca: PrincipalAxes) -> list[str]:
    """Return the caveats that apply to the axes."""
    first, second = pca.variances
    conditions = {
        "Each column is on a scale of its own": cloud.scaling.x.half_range != cloud.scaling.y.half_range,
        "Every line keeps as much, so any two axes will do": first - second <= 1e-9 * first,
    }
    return [text for text, applies in conditions.items() if applies]
