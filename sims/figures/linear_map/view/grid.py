"""The plane before and after a map: its grid, its unit circle and its unit square."""

import math

import numpy as np

from sims.arrays import F64Cube, F64Matrix, F64Vector
from sims.kernels import kernel
from sims.linear.algebra import determinant
from sims.toolkit.layers import build_point_layer, freeze, freeze_layer
from sims.toolkit.ticks import compute_ticks

from ..notation import format_number
from .layer_builder import ORIGIN, LayerBuilder, Role, build_path_layer, sample_circle

#: The maximum number of grid lines on each side of the origin. If more would fit, they fade out.
MAX_LINES_PER_SIDE = 40
WEDGE_COUNT, ARC_POINTS = 24, 4
UNIT_CIRCLE = sample_circle(WEDGE_COUNT * ARC_POINTS)
WHEEL = np.array(
    [[ORIGIN, *UNIT_CIRCLE[start : start + ARC_POINTS + 1]] for start in range(0, len(UNIT_CIRCLE) - 1, ARC_POINTS)]
)
RING_RADII = np.array([0.25, 0.5, 0.75])[:, None, None]
#: The number of glow strokes on the ellipse, each wider than the last.
HALO_COUNT = 4
MESH_SUBDIVISIONS = 4
SQUARE = np.array([[0.0, 0], [1, 0], [1, 1], [0, 1]])
CIRCLE_LAYER = freeze_layer(build_point_layer(UNIT_CIRCLE))
HALO_SPREADS, WEDGE_TURNS = freeze([np.arange(HALO_COUNT, dtype=np.uint8), np.arange(WEDGE_COUNT) / WEDGE_COUNT])
FIRST_ROLE, SECOND_ROLE = bytes([Role.FIRST]), bytes([Role.SECOND])


def draw_reference_grid(builder: LayerBuilder) -> None:
    """Draw the untransformed grid and its tick labels."""
    view = builder.view
    min_spacing = max(builder.size / 8, (view.width + view.height) / 50)
    xs, ys = compute_ticks(view.left, view.right, min_spacing), compute_ticks(view.bottom, view.top, min_spacing)
    vertical_lines = [[(x, view.bottom), (x, view.top)] for x in xs]
    horizontal_lines = [[(view.left, y), (view.right, y)] for y in ys]
    builder.layers["paper"] = build_path_layer(vertical_lines + horizontal_lines, axis=np.concatenate([xs, ys]) == 0)
    ticks = [(x, 0) for x in xs] + [(0, y) for y in ys if y]
    ticks = [tick for tick in ticks if tick[1] < builder.get_max_label_y(tick[0])] or ticks
    builder.layers["numbers"] = build_point_layer(ticks, text=[f"{x + y:g}".replace("-", "−") for x, y in ticks])


def draw_transformed_grid(builder: LayerBuilder, matrix: F64Matrix, opacity: float = 1.0) -> None:
    """Draw the images of the lines of integer x and integer y, and a finer mesh between them."""
    first, second = matrix.T.tolist()
    first_ends, first_opacities = _compute_parallel_lines(builder, first, second)
    second_ends, second_opacities = _compute_parallel_lines(builder, second, first)
    builder.layers["grid"] = build_path_layer(
        np.concatenate((first_ends, second_ends)),
        role=np.frombuffer(FIRST_ROLE * len(first_ends) + SECOND_ROLE * len(second_ends), np.uint8),
        weight=opacity * np.concatenate((first_opacities, second_opacities)),
    )
    # Each family of the mesh is one path that reverses outside the view, which is much faster to draw.
    fine = [
        _compute_parallel_lines(builder, direction, [value / MESH_SUBDIVISIONS for value in step], is_alternating=True)
        for direction, step in ((first, second), (second, first))
    ]
    xs, ys = ([ends[..., axis].ravel() for ends, _ in fine] for axis in (0, 1))
    # The outermost line is the faintest.
    builder.layers["mesh"] = {"xs": xs, "ys": ys, "weight": [opacity * opacities.item(0) for _, opacities in fine]}


def _compute_parallel_lines(
    builder: LayerBuilder, line_direction: list[float], step: list[float], is_alternating: bool = False
) -> tuple[F64Cube, F64Vector]:
    """Return the end points and the opacities of the lines along `line_direction` through the multiples of `step`."""
    length = math.hypot(*line_direction) or 1
    dx, dy = line_direction[0] / length, line_direction[1] / length
    spacing = step[1] * dx - step[0] * dy
    required_count = builder.radius / abs(spacing) if abs(spacing) > 1e-9 * builder.radius else 0
    line_count = 2 * math.ceil(min(required_count, MAX_LINES_PER_SIDE)) + 1
    overflow_fraction = max(0.0, 1 - MAX_LINES_PER_SIDE / required_count) if required_count else 0.0
    ends, opacities = np.empty((line_count, 2, 2)), np.empty(line_count)
    fill_parallel_lines(dx, dy, spacing, builder.radius, overflow_fraction, is_alternating, ends, opacities)
    return ends, opacities


@kernel(boundscheck=False)
def fill_parallel_lines(
    dx: float,
    dy: float,
    spacing: float,
    radius: float,
    overflow_fraction: float,
    is_alternating: bool,
    ends: F64Cube,
    opacities: F64Vector,
) -> None:
    """Write lines along (dx, dy), centered on the origin. With `is_alternating`, every second one is reversed."""
    for line in range(len(ends)):
        index = line - len(ends) // 2
        offset = min(max(index * spacing, -2 * radius), 2 * radius)
        half_length = -radius if is_alternating and line % 2 else radius
        ends[line, 0, 0], ends[line, 0, 1] = -offset * dy - half_length * dx, offset * dx - half_length * dy
        ends[line, 1, 0], ends[line, 1, 1] = -offset * dy + half_length * dx, offset * dx + half_length * dy
        fade = min(1.0, 4 * overflow_fraction) * abs(index) / (MAX_LINES_PER_SIDE + 1)
        opacities[line] = (1 - fade) * (1 - 0.6 * overflow_fraction)


def draw_unit_disc(builder: LayerBuilder, matrix: F64Matrix, is_filled: bool = True) -> None:
    """Draw the unit circle and its image. Each wedge keeps its colour, so a rotation or a reflection is visible."""
    ellipse = UNIT_CIRCLE @ matrix.T
    builder.layers["circle"], builder.layers["ellipse"] = CIRCLE_LAYER, build_point_layer(ellipse)
    builder.layers["halo"] = build_path_layer(ellipse[None, ::2].repeat(HALO_COUNT, 0), spread=HALO_SPREADS)
    if is_filled:
        builder.layers["wheel"] = build_path_layer(WHEEL @ matrix.T, turn=WEDGE_TURNS)
        builder.layers["rings"] = build_path_layer(RING_RADII * ellipse)


def draw_unit_square(builder: LayerBuilder, matrix: F64Matrix) -> None:
    """Draw the image of the unit square, and its signed area if that fits."""
    corners, area = SQUARE @ matrix.T, determinant(matrix)
    builder.layers["square"] = build_path_layer(corners[None], flipped=np.array([area < 0], np.uint8))
    if abs(area) > 0.06 * builder.size * max(math.hypot(*column) for column in matrix.T.tolist()):
        builder.add_label(Role.INPUT, 0.76 * corners[2], f"area {format_number(area)}")


def draw_basis(builder: LayerBuilder, matrix: F64Matrix, is_faint: bool = False) -> None:
    """Draw the columns of `matrix`, which are the images of the basis vectors."""
    # Each label is on the side away from the other column.
    outward = math.copysign(1, determinant(matrix))
    for role, column, name, side in (Role.FIRST, matrix[:, 0], "a₁", -1), (Role.SECOND, matrix[:, 1], "a₂", 1):
        if is_faint:
            builder.add_path("guides", role, ORIGIN, column)
        else:
            builder.add_arrow(role, column)
            offset = complex(*column.tolist()) * complex(0.6, side * outward)
            offset /= abs(offset) or 1
            builder.add_label(role, column, name, np.array([offset.real, offset.imag]))


def draw_matrix_entries(builder: LayerBuilder, matrix: F64Matrix) -> None:
    """Draw the matrix in the view's bottom right corner. The column "inset" counts characters from there."""
    corner, texts = (builder.view.right, builder.view.bottom), list(map(format_number, matrix.ravel()))
    width = max(4, *map(len, texts)) + 1
    rows, columns = np.array([[0, 0, 1, 1], [0, 1, 0, 1]], np.uint8)
    builder.layers["plate"] = build_point_layer([corner], text=["\N{FIGURE SPACE}" * (2 * width + 1)])
    builder.layers["brackets"] = build_point_layer(
        [corner] * 2, text=["[", "]"], inset=np.array([2 * width + 0.3, -0.3])
    )
    builder.layers["entries"] = build_point_layer(
        [corner] * 4, row=rows, role=columns, text=texts, inset=width * (1.5 - columns)
    )
