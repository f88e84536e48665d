"""The gradient, the momentum and the Hessian's principal axes at one optimizer's position. Points are x + iy."""

import cmath
import math
from collections.abc import Iterator
from itertools import chain

from sims.descent import Loss, Run
from sims.pointer import View
from sims.simulation import Frame, Layer
from sims.toolkit.layers import sample_unit_circle

from .contours import get_view_size
from .formatting import format_number

#: As fractions of the view's size: the length of the longer arrow, and of the longer semi-axis.
ARROW_LENGTH, SEMI_AXIS_LENGTH = 0.17, 0.13
#: A label's width + i × height, in the same units. On a phone's narrow stage the same font takes a larger fraction.
LABEL_SIZE, NARROW_LABEL_SIZE = 0.11 + 0.05j, 0.2 + 0.08j
UNIT_CIRCLE = sample_unit_circle(60)
#: Complex, so that a product with a point needs no conversion.
COSINES, SINES = UNIT_CIRCLE.real + 0j, UNIT_CIRCLE.imag + 0j


def build_arrow_layers(loss: Loss, run: Run, step: int, view: View) -> Frame:
    """`step` must be before the last step of `run`."""
    origin, view_size = complex(*run.path[step].tolist()), get_view_size(view)
    arrows = _compute_arrows(run, step, view_size)
    shafts = list(arrows.values())
    curvatures, semi_axes = _compute_semi_axes(loss, origin, view_size)
    curves = _build_segment_layer([(origin - semi_axis, origin + semi_axis) for semi_axis in semi_axes])
    if curvatures and math.prod(curvatures) > 0:
        ellipse = origin + semi_axes[0] * COSINES + semi_axes[1] * SINES
        curves["xs"].append(ellipse.real)
        curves["ys"].append(ellipse.imag)

    labels = [*arrows, *(f"λ = {format_number(curvature)}" for curvature in curvatures)]
    anchor_lists = [[shaft] for shaft in shafts] + [[end, -end] for end in semi_axes]
    label_positions = _position_labels(origin, anchor_lists, view)
    tips, kinds = [origin + shaft for shaft in shafts], [int(name == "momentum") for name in arrows]
    angles = [cmath.phase(shaft) - math.pi / 2 for shaft in shafts]
    return {
        "arrows": _build_segment_layer([(origin, tip) for tip in tips]) | {"kind": kinds},
        "arrow_tips": _build_position_layer(tips) | {"angle": angles, "kind": kinds},
        "curvature": curves,
        "arrow_names": _build_position_layer(label_positions) | {"text": labels},
    }


def _build_position_layer(points: list[complex]) -> Layer:
    """For so few rows, lists are quicker than arrays to create and to send."""
    return {"x": [point.real for point in points], "y": [point.imag for point in points]}


def _build_segment_layer(segments: list[tuple[complex, complex]]) -> Layer:
    return {"xs": [[a.real, b.real] for a, b in segments], "ys": [[a.imag, b.imag] for a, b in segments]}


def _compute_arrows(run: Run, step: int, view_size: float) -> dict[str, complex]:
    """Return the nonzero components of the step after `step`, by label, scaled by one factor."""
    momentum, descent = complex(*run.momentum_displacements[step].tolist()), -complex(*run.gradients[step].tolist())
    displacement = complex(*run.path[step + 1].tolist()) - complex(*run.path[step].tolist())
    vectors = {"−gradient": descent and descent / abs(descent) * abs(displacement - momentum), "momentum": momentum}
    vectors = {label: vector for label, vector in vectors.items() if vector and cmath.isfinite(vector)}
    max_length = max(map(abs, vectors.values()), default=1.0)
    # An arrow too short to see is drawn just long enough to show its direction.
    return {
        label: vector / abs(vector) * max(abs(vector) / max_length, 0.3) * ARROW_LENGTH * view_size
        for label, vector in vectors.items()
    }


def _compute_semi_axes(loss: Loss, origin: complex, view_size: float) -> tuple[list[float], list[complex]]:
    """Return the Hessian's eigenvalues and the semi-axes of its ellipse, or none if it is zero or not finite."""
    eigenvalues, directions = loss.compute_principal_axes(origin.real, origin.imag)
    curvatures: list[float] = eigenvalues.tolist()
    if not (all(map(math.isfinite, curvatures)) and any(curvatures)):
        return [], []
    max_curvature = max(map(abs, curvatures))
    widths = [1 / math.sqrt(max(abs(curvature) / max_curvature, 0.04)) for curvature in curvatures]
    return curvatures, [
        complex(*direction) * width / max(widths) * SEMI_AXIS_LENGTH * view_size
        for direction, width in zip(directions.tolist(), widths, strict=True)
    ]


def _position_labels(origin: complex, anchor_lists: list[list[complex]], view: View) -> list[complex]:
    """Put each label just beyond one of its anchors, inside `view` and clear of the earlier labels."""
    label_size = get_view_size(view) * (NARROW_LABEL_SIZE if view.is_narrow else LABEL_SIZE)

    width, height = label_size.real, label_size.imag

    def get_violations(position: complex) -> tuple[bool, bool]:
        x, y = position.real, position.imag
        overlaps = any(abs(x - other.real) < width and abs(y - other.imag) < height for other in positions)
        is_inside = view.contains(x - width / 2, y - height / 2) and view.contains(x + width / 2, y + height / 2)
        return not is_inside, overlaps

    def clamp_to_view(position: complex) -> complex:
        margin = 0.51 * label_size
        x = min(max(position.real, view.left + margin.real), view.right - margin.real)
        return complex(x, min(max(position.imag, view.bottom + margin.imag), view.top - margin.imag))

    def generate_positions(anchors: list[complex]) -> Iterator[complex]:
        headings = [cmath.rect(1, cmath.phase(anchor)) for anchor in anchors]
        for gap in (0.7, 1.3, 1.9, 2.5):
            for anchor, heading in zip(anchors, headings, strict=True):
                yield origin + anchor + gap * complex(width * heading.real, height * heading.imag)

    def choose_position(anchors: list[complex]) -> complex:
        """Return the first candidate with the least violations."""
        clamped = map(clamp_to_view, generate_positions(anchors)) if view.contains(origin.real, origin.imag) else ()
        candidates: dict[tuple[bool, bool], complex] = {}
        for candidate in chain(generate_positions(anchors), clamped):
            if not any(violations := get_violations(candidate)):
                return candidate
            candidates.setdefault(violations, candidate)
        return candidates[min(candidates)]

    positions: list[complex] = []
    for anchors in anchor_lists:
        positions.append(choose_position(anchors))
    return positions
