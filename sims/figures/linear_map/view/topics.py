"""Each topic's layers and readouts. `matrix` is A, and `displayed` is its interpolation from the identity."""

import math

import numpy as np

from sims.arrays import F64Matrix, F64Vector
from sims.linear.algebra import determinant, eigen, rotate_90, rotation_matrix, solve, svd
from sims.simulation import Readouts
from sims.toolkit.layers import build_point_layer

from ..notation import format_number, format_pair
from . import grid
from .animation import interpolate_matrix, interpolate_svd
from .layer_builder import ORIGIN, LayerBuilder, Role, build_path_layer, normalise, sample_circle

AXIS_ROLES = (Role.MAJOR, Role.MINOR)
DEGREES = np.linspace(0, 360, 121)
DIRECTIONS = sample_circle(120)
#: The sine of the angle within which x counts as lying along an eigenvector.
ALIGNMENT_TOLERANCE = 1e-4


def describe_matrix(matrix: F64Matrix) -> Readouts:
    """Return the readouts that all the matrix topics share."""
    first, second = (value if not value.imag else format_number(value) for value in eigen(matrix).values)
    max_stretch, min_stretch = svd(matrix).stretches
    return {
        "determinant": determinant(matrix),
        "trace": matrix.trace(),
        "rank": bool(max_stretch) + bool(min_stretch),
        "eigenvalue_1": first,
        "eigenvalue_2": second,
        "sigma_1": max_stretch,
        "sigma_2": abs(min_stretch),
        "condition": max_stretch / abs(min_stretch) if min_stretch else "∞",
    }


def draw_determinant(builder: LayerBuilder, matrix: F64Matrix, progress: float) -> Readouts:
    """Draw the grid, the unit disc, and the unit square, whose signed area is the determinant."""
    displayed, det = interpolate_matrix(matrix, progress), determinant(matrix)
    grid.draw_transformed_grid(builder, displayed)
    grid.draw_unit_disc(builder, displayed)
    grid.draw_unit_square(builder, displayed)
    grid.draw_basis(builder, displayed)
    builder.draw_cached(_draw_determinant_curve, matrix)
    builder.layers["marker"] = build_point_layer([(progress, determinant(displayed))])
    note = f"Every area is multiplied by {format_number(abs(det))}{', and the plane is flipped' if det < 0 else ''}."
    if not det:
        note = f"The plane is flattened to a {'line' if matrix.any() else 'point'}. Nothing can undo that."
    return {"headline": f"det A = {format_number(det)}", "note": note}


def _draw_determinant_curve(builder: LayerBuilder, matrix: F64Matrix) -> None:
    """The determinant is quadratic in the progress, so three values determine it."""
    midpoint_value, end_value = determinant(interpolate_matrix(matrix, 0.5)), determinant(matrix)
    t = np.linspace(0, 1, 41)
    y = (1 - t) * (1 - 2 * t) + 4 * midpoint_value * t * (1 - t) + end_value * t * (2 * t - 1)
    builder.layers["curve"] = {"x": t, "y": y}


def draw_eigenvectors(builder: LayerBuilder, matrix: F64Matrix, progress: float, x: F64Vector) -> Readouts:
    """Draw the image of each point of the unit circle, the invariant lines, and `x` with its image."""
    displayed, (values, vectors) = interpolate_matrix(matrix, progress), eigen(matrix)
    grid.draw_transformed_grid(builder, displayed, opacity=0.45)
    grid.draw_unit_disc(builder, displayed, is_filled=False)
    grid.draw_basis(builder, displayed, is_faint=True)
    starts = DIRECTIONS[:-1:2]
    ends, hue = starts @ displayed.T, np.arange(len(starts)) / len(starts)
    builder.layers["threads"] = build_path_layer(np.stack([starts, ends], axis=1), turn=hue)
    builder.layers["beads"] = build_point_layer(ends, turn=hue)
    for role, value, vector in zip(AXIS_ROLES, values, vectors, strict=False):
        builder.add_line(role, vector)
        builder.add_label(role, -0.34 * builder.size * vector, f"λ = {format_number(value)}")
    builder.add_arrow(Role.OUTPUT, displayed @ x, "Ax")
    builder.add_arrow(Role.INPUT, x)
    builder.add_label(Role.INPUT, x, "x", -rotate_90(normalise(x)))

    center, half_gap = values[0].real / 2 + values[1].real / 2, abs(values[0] - values[1]) / 2
    lambdas = center + np.linspace(-1, 1, 41) * max(1.6 * half_gap, 1)
    builder.layers["curve"] = {"x": lambdas, "y": ((lambdas - values[0]) * (lambdas - values[1])).real}
    if len(vectors):
        builder.layers["marker"] = build_point_layer([(value, 0) for value in values])

    headline = f"λ = {format_number(values[0])} and {format_number(values[1])}"
    note = f"{'Along' if len(vectors) == 2 else 'Only along'} {' and '.join(map(format_pair, vectors))}."
    if not len(vectors):
        note = "No line stays put: every direction turns."
        headline = f"λ = {format_number(values[0]).replace(' + ', ' ± ')}"
    elif values[0] == values[1]:
        headline = f"λ = {format_number(values[0])}, twice"
        note = "Every line through the origin stays put." if len(vectors) == 2 else note
    for value, vector in zip(values, vectors, strict=False):
        if x.any() and abs(normalise(x) @ rotate_90(vector)) < ALIGNMENT_TOLERANCE:
            note = f"x is an eigenvector: Ax = {format_number(value)} x."
    return {
        "headline": headline,
        "note": note,
        "turned": _compute_angle_deg(x, matrix @ x),
        "eigenvectors": vectors.tolist(),
    }


def draw_dot_product(builder: LayerBuilder, matrix: F64Matrix | None, u: F64Vector, v: F64Vector) -> Readouts:
    """Draw two vectors, after `matrix` if there is one, the angle between them, and the projection of `v` on `u`."""
    prefix, unmapped_dot = "", determinant([u, rotate_90(v)])
    if matrix is not None:
        grid.draw_transformed_grid(builder, matrix, opacity=0.5)
        for role, vector, name in ((Role.FIRST, u, "u"), (Role.SECOND, v, "v")):
            builder.add_label(role, vector, name, normalise(vector))
        builder.add_path("guides", Role.FIRST, ORIGIN, u)
        builder.add_path("guides", Role.SECOND, ORIGIN, v)
        prefix, u, v = "A", matrix @ u, matrix @ v
    dot, angle_deg = determinant([u, rotate_90(v)]), _compute_angle_deg(u, v)
    length_u, length_v = math.hypot(*u), math.hypot(*v)
    name_u, name_v = f"{prefix}u", f"{prefix}v"
    readouts = {
        "dot": dot,
        "dot_before": unmapped_dot,
        "angle": angle_deg,
        "length_u": length_u,
        "length_v": length_v,
        "cosine": None,
    }
    note = "A vector of no length has no direction, so there is no angle."
    builder.layers["curve"] = {"x": DEGREES[:61], "y": DIRECTIONS[:61, 0]}
    if angle_deg is not None:
        readouts["cosine"] = cosine = max(-1.0, min(1.0, dot / (length_u * length_v)))
        u_direction, projection = normalise(u), u * dot / length_u**2
        for role, side in ((Role.MAJOR, u_direction), (Role.OUTPUT, -u_direction)):
            edge, depth = builder.radius * rotate_90(u_direction), builder.radius * side
            builder.add_path("sides", role, edge, edge + depth, depth - edge, -edge)
        builder.add_line(Role.GUIDE, u_direction, layer="guides")
        builder.add_path("guides", Role.SECOND, v, projection)
        builder.add_path("shadow", Role.MAJOR if dot > 0 else Role.OUTPUT, ORIGIN, projection)
        angles_rad = np.linspace(0, math.copysign(math.radians(angle_deg), rotate_90(u) @ v), 25)
        arc = np.outer(np.cos(angles_rad), u_direction) + np.outer(np.sin(angles_rad), rotate_90(u_direction))
        radius = min(0.1 * builder.size, 0.6 * length_u, 0.6 * length_v)
        builder.add_path("angle", Role.INPUT, ORIGIN, *radius * arc)
        builder.add_label(Role.INPUT, radius * arc[12], f"{angle_deg:.0f}°", arc[12])
        builder.layers["marker"] = build_point_layer([(angle_deg, cosine)])
        note = f"Lengths times cosine: {format_number(length_u)} × {format_number(length_v)} × {format_number(cosine)}"
        note = note if dot else "They are at right angles."
    builder.add_arrow(Role.FIRST, u, name_u)
    builder.add_arrow(Role.SECOND, v, name_v)
    return {"headline": f"{name_u} · {name_v} = {format_number(dot)}", "note": note, **readouts}


def draw_solution(builder: LayerBuilder, matrix: F64Matrix, progress: float, b: F64Vector) -> Readouts:
    """Draw the solution x, and `b` as a linear combination of the columns."""
    displayed, (x, solution_count) = interpolate_matrix(matrix, progress), solve(matrix, b)
    grid.draw_transformed_grid(builder, displayed)
    image, corner = displayed @ x, x[0] * displayed[:, 0]
    builder.add_path("shadow", Role.FIRST, ORIGIN, corner)
    builder.add_path("shadow", Role.SECOND, corner, image)
    grid.draw_basis(builder, displayed)
    if solution_count != "one" and matrix.any():
        first_rad, _, last_rad = svd(matrix)
        builder.add_line(Role.OUTPUT, rotation_matrix(last_rad)[:, 0])
        builder.add_line(Role.INPUT, rotation_matrix(first_rad)[1], point=x, layer="guides")
    if solution_count == "none":
        builder.add_path("guides", Role.OUTPUT, matrix @ x, b)
    builder.add_arrow(Role.OUTPUT, b, "b")
    builder.add_marker("dots", Role.INPUT, x)
    builder.add_marker("dots", Role.OUTPUT, image)
    builder.add_label(Role.INPUT, x, "x", np.array([0, 0.7]))

    # Each row of Ax = b is a line on which x must lie.
    half_length = max(2.0, 0.5 * math.hypot(*x))
    for role, row, value in zip(AXIS_ROLES, matrix, b, strict=True):
        if row.any():
            foot, line_direction = x + row * (value - row @ x) / (row @ row), half_length * normalise(rotate_90(row))
            builder.add_path("equations", role, foot - line_direction, foot + line_direction)
    builder.layers["marker"] = build_point_layer([x])
    headline, note = {
        "one": (
            f"x = {format_pair(x)}",
            f"b = {format_number(x[0])} a₁ {'−' if x[1] < 0 else '+'} {format_number(abs(x[1]))} a₂",
        ),
        "many": (
            "Many solutions",
            f"Any x{' on the dashed line' * bool(matrix.any())}. The shortest is {format_pair(x)}.",
        ),
        "none": ("No solution", f"b is out of reach. x = {format_pair(x)} comes nearest."),
    }[solution_count]
    residual_norm = math.dist(matrix @ x, b) if solution_count == "none" else 0.0
    return {
        "headline": headline,
        "note": note,
        "solutions": solution_count,
        "x_1": x[0],
        "x_2": x[1],
        "miss": residual_norm,
    }


def draw_svd(builder: LayerBuilder, matrix: F64Matrix, factor_count: float) -> Readouts:
    """Draw the right singular vectors as they are rotated onto the axes, scaled along them, and rotated again."""
    displayed, (first_rad, (max_stretch, min_stretch), last_rad) = interpolate_svd(matrix, factor_count), svd(matrix)
    grid.draw_transformed_grid(builder, displayed, opacity=0.7)
    grid.draw_unit_disc(builder, displayed)
    grid.draw_basis(builder, displayed, is_faint=True)
    builder.layers["goal"] = build_point_layer(grid.UNIT_CIRCLE @ matrix.T)
    names = ("v₁", "v₂") if factor_count <= 1 else ("σ₁u₁", "σ₂u₂") if factor_count == 3 else ("σ₁", "σ₂")
    for role, direction, name in zip(AXIS_ROLES, rotation_matrix(first_rad), names, strict=True):
        builder.add_arrow(role, displayed @ direction, name)
    builder.layers["curve"] = {"x": DEGREES, "y": np.hypot(*(matrix @ DIRECTIONS.T))}
    extremum_angles_deg = (90 * np.arange(4) - math.degrees(first_rad)) % 360
    builder.layers["marker"] = {"x": extremum_angles_deg, "y": np.array([max_stretch, abs(min_stretch)] * 2)}
    first_deg, last_deg = (round(math.degrees(angle_rad), 9) for angle_rad in (first_rad, last_rad))
    flip_text = " with a flip" if min_stretch < 0 else ""
    captions = (
        f"rotate by {format_number(first_deg)}°",
        f"stretch by {format_number(max_stretch)} and {format_number(abs(min_stretch))}{flip_text}",
        f"rotate by {format_number(last_deg)}°",
    )
    factor_number = max(math.ceil(factor_count), 1)
    factor_name = ("Rotate", "Stretch", "Rotate")[factor_number - 1]
    headline = "A = UΣVᵀ" if factor_count in (0, 3) else f"{factor_number}. {factor_name}"
    note = ", ".join(captions) if factor_count in (0, 3) else captions[factor_number - 1]
    return {"headline": headline, "note": f"{note.capitalize()}."}


def _compute_angle_deg(u: F64Vector, v: F64Vector) -> float | None:
    if not (u.any() and v.any()):
        return None
    return math.degrees(math.atan2(abs(determinant([u, v])), determinant([u, rotate_90(v)])))
