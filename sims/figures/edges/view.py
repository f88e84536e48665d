"""Lays out the picture, its thumbnails, the accumulator and the selected pixel's neighbourhood."""

import math
from collections.abc import Sequence

import numpy as np

from sims.pointer import View
from sims.simulation import Frame, Layer
from sims.toolkit.layers import transpose_rows
from sims.vision.filters import reflect_index

from .detection import WHITE, Features, Lines
from .layout import Layout, fit_accumulator, fit_image
from .selection import Selection, find_sorted_voters
from .settings import VIEWS
from .shading import shade_view, shade_votes

THUMBNAIL_SIZE_PX = 160
SINUSOID_POINT_COUNT = 37
#: An arrow of unit length along x, as points x + iy of a polyline that ends with a break.
ARROW = np.array([-0.5, 0.5, 0.22 + 0.2j, 0.5, 0.22 - 0.2j, complex(math.nan, math.nan)])
#: The centers of a 3 x 3 grid's cells in reading order, in cell widths from its middle.
GRID_OFFSETS = np.array([complex(x, -y) for y in (-1, 0, 1) for x in (-1, 0, 1)])
#: The gradient whose arrow has half the greatest length, in levels per pixel.
HALF_LENGTH_GRADIENT = 5.0
LEGENDS = {
    "picture": "Blue lines are the accumulator's peaks, and green rings are corners.",
    "blur": "Each pixel is a weighted mean of those around it.",
    "gradient": "Orange is change from left to right, and blue is change from top to bottom.",
    "edges": "White ridges of the gradient are edges. Grey ones are too weak.",
    "corners": "Harris's response is orange at a corner, and blue along an edge.",
}


def build_boxes(boxes: Sequence[View], **columns: object) -> Layer:
    return transpose_rows(("left", "right", "bottom", "top"), boxes) | columns


def get_center(box: View) -> complex:
    return complex(box.left + box.right, box.bottom + box.top) / 2


def build_labels(layout: Layout, shown: str, lines: Lines) -> Frame:
    box, space, stage = layout.accumulator, lines.space, layout.stage
    viewport = fit_accumulator(box, *lines.votes.shape)
    titled = {"Votes for each line": box, "Brightness": layout.brightness, "Gradient": layout.gradient}
    titles = [(panel.left, panel.top, text) for text, panel in titled.items()]
    below = [(get_center(panel).real, panel.bottom, text) for text, panel in zip(VIEWS, layout.thumbnails, strict=True)]
    below += [(box.left + box.width * angle / 180, box.bottom, f"{angle}°") for angle in (0, 60, 120, 180)]
    rho_tick = next((tick for tick in (300, 200, 100, 50, 20, 10) if tick < space.rhos[-1]), 2)
    rho_ticks = [
        (*viewport.to_stage(-0.5, space.center_column + rho / space.rho_step), str(rho).replace("-", "−"))
        for rho in (-rho_tick, 0, rho_tick)
    ]
    selected_box = layout.thumbnails[list(VIEWS.values()).index(shown)]
    return {
        "view": {"x": [stage.left, stage.right], "y": [stage.bottom, stage.top]},
        "titles": transpose_rows(("x", "y", "text"), titles),
        "labels_below": transpose_rows(("x", "y", "text"), below),
        "labels_left": transpose_rows(("x", "y", "text"), rho_ticks),
        "theta_label": {"x": [get_center(box).real], "y": [box.bottom], "text": ["Angle θ"]},
        "rho_label": {"x": [box.left], "y": [get_center(box).imag], "text": ["Distance ρ (px)"]},
        "chosen_thumbnail": build_boxes([selected_box]),
    }


def build_thumbnails(layout: Layout, features: Features) -> Frame:
    shape = features.blurred.shape
    images = [shade_view(features, view, math.ceil(max(shape) / THUMBNAIL_SIZE_PX)) for view in VIEWS.values()]
    return {"thumbnails": build_boxes([fit_image(box, *shape).bounds for box in layout.thumbnails], image=images)}


def build_picture(layout: Layout, features: Features, shown: str) -> Frame:
    viewport = fit_image(layout.picture, *features.blurred.shape)
    x, y = viewport.to_stage(*features.corners[: None if shown in {"picture", "corners"} else 0].T)
    return {
        "picture": build_boxes([viewport.bounds], image=[shade_view(features, shown, 1)]),
        "corners": {"x": x, "y": y},
    }


def build_segments(layout: Layout, lines: Lines, cells: Sequence[Sequence[int]]) -> Layer:
    """Return the part within the picture of each cell's line."""
    space, rows = lines.space, []
    viewport = fit_image(layout.picture, *space.shape)
    for column, row in cells:
        rho, cosine, sine = float(space.rhos[column]), math.cos(space.thetas[row]), math.sin(space.thetas[row])
        x, y, start, stop = space.origin[0] + rho * cosine, space.origin[1] + rho * sine, -math.inf, math.inf
        for position, direction, size in ((x, -sine or 1e-12, space.shape[1]), (y, cosine, space.shape[0])):
            near, far = sorted(((-0.5 - position) / direction, (size - 0.5 - position) / direction))
            start, stop = max(start, near), min(stop, far)
        if start < stop:
            rows.append([value for t in (start, stop) for value in viewport.to_stage(x - t * sine, y + t * cosine)])
    return transpose_rows(("x0", "y0", "x1", "y1"), rows)


def build_lines(layout: Layout, lines: Lines) -> Frame:
    x, y = fit_accumulator(layout.accumulator, *lines.votes.shape).to_stage(lines.peaks[:, 1], lines.peaks[:, 0])
    return {
        "accumulator": build_boxes([layout.accumulator], image=[shade_votes(lines.votes)]),
        "peaks": {"x": x, "y": y},
        "lines": build_segments(layout, lines, lines.peaks.tolist()),
    }


def build_cell(layout: Layout, lines: Lines, cell: tuple[int, int] | None) -> Frame:
    """Return the selected cell, its line and the pixels that voted for it."""
    cells = [cell] if cell else []
    viewport = fit_accumulator(layout.accumulator, *lines.votes.shape)
    voters = lines.space.find_voters(lines.points, *cell) if cell else lines.points[:0]
    x, y = fit_image(layout.picture, *lines.space.shape).to_stage(*voters.T)
    return {
        "cell": transpose_rows("xy", [viewport.to_stage(row, column) for column, row in cells]),
        "cell_line": build_segments(layout, lines, cells),
        "voters": {"x": x, "y": y, "radius": np.full(len(x), 2.4)},
    }


def build_pixel(
    layout: Layout, features: Features, lines: Lines, pixel: tuple[int, int] | None, cell: tuple[int, int] | None
) -> Frame:
    """Return the sinusoid and the neighbourhood of `pixel` or, without one, of the middle voter for `cell`."""
    if cell and not pixel and len(voters := find_sorted_voters(lines, cell)):
        pixel = tuple(voters[len(voters) // 2].tolist())
    if not pixel:
        grids = build_boxes([layout.brightness, layout.gradient], image=[np.zeros((3, 3), np.uint8)] * 2)
        empty: Layer = {"x": [], "y": []}
        return {"grids": grids, "levels": empty | {"text": [], "is_light": []}} | dict.fromkeys(
            ("pixel", "sinusoid", "arrows"), empty
        )
    (x, y), space, (height, width) = pixel, lines.space, lines.space.shape
    indices = [
        reflect_index(y + v, height) * width + reflect_index(x + u, width) for v in (-1, 0, 1) for u in (-1, 0, 1)
    ]
    levels = np.rint(WHITE * features.blurred.take(indices)).astype(np.uint8)
    # The stage's y runs up, and the picture's down.
    gradients = WHITE * (features.gradient_x.take(indices) - 1j * features.gradient_y.take(indices))
    shafts = gradients / (np.abs(gradients) + HALF_LENGTH_GRADIENT)
    arrows = (
        get_center(layout.gradient)
        + layout.gradient.width / 3 * (GRID_OFFSETS[:, None] + 0.9 * shafts[:, None] * ARROW).ravel()
    )
    centers = get_center(layout.brightness) + layout.brightness.width / 3 * GRID_OFFSETS
    # Edge pixels are lighter in the gradient's grid.
    shades = 28 + 72 * features.edge_mask.take(indices)
    rows = np.linspace(0, len(space.thetas) - 1, SINUSOID_POINT_COUNT)
    rhos = space.compute_sinusoid(x, y, rows * space.thetas[1])
    curve_x, curve_y = fit_accumulator(layout.accumulator, *lines.votes.shape).to_stage(
        rows, space.center_column + rhos / space.rho_step
    )
    return {
        "pixel": transpose_rows("xy", [fit_image(layout.picture, height, width).to_stage(x, y)]),
        "sinusoid": {"x": curve_x, "y": curve_y},
        "grids": build_boxes([layout.brightness, layout.gradient], image=[levels.reshape(3, 3), shades.reshape(3, 3)]),
        "levels": {
            "x": centers.real,
            "y": centers.imag,
            "text": list(map(str, levels.tolist())),
            "is_light": (levels > 118).view(np.uint8),
        },
        "arrows": {"x": arrows.real, "y": arrows.imag},
    }


def describe_selection(features: Features, lines: Lines, selection: Selection) -> str:
    if selection.pixel:
        x, y = selection.pixel
        gx, gy = WHITE * float(features.gradient_x[y, x]), WHITE * float(features.gradient_y[y, x])
        if features.edge_mask[y, x]:
            verdict = "An edge: it votes."
        elif features.ridges[y, x] or math.hypot(gx, gy) < 0.5:
            verdict = "Too weak to vote."
        else:
            verdict = "A neighbour is at least as steep."
        return f"Pixel ({x}, {y}) has gradient ({gx:z.1f}, {gy:z.1f}). {verdict}".replace("-", "−")
    column, row = selection.cell or (0, 0)
    theta_deg, rho, count = math.degrees(lines.space.thetas[row]), lines.space.rhos[column], lines.votes[row, column]
    return f"The line θ = {theta_deg:.1f}°, ρ = {rho:.0f} px has {count} vote{'s' * int(count != 1)}.".replace("-", "−")
