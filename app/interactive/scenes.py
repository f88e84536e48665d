"""The default stage for a function that returns a 3-D line or a surface."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from sims.interact.model import FunctionModel, compute_result
from sims.interact.results import DATA_LAYER, Result

from .. import theme
from ..plots import Span
from ..scene import Axes, ColourMap, Lines, Mesh, Scene

#: The relative sides of the box, by the kind of result.
BOX_SIDES = {"line_3d": (1.0, 1.0, 0.9), "surface": (1.0, 1.0, 0.62)}
#: Colours a line by its height, which shows what is in front of what. All of it stands out in both themes.
LINE_PALETTE = theme.ramp(theme.BLUE, theme.PURPLE, theme.ORANGE, size=9)
#: How many times of an animation are evaluated to find its ranges.
SAMPLE_COUNT = 32
#: Multiples of this, modulo 1, are evenly spread, and do not alias with a periodic function.
GOLDEN_FRACTION = (math.sqrt(5) - 1) / 2


def create_scene(
    model: type[FunctionModel],
    result: Result,
    labels: Sequence[str],
    ranges: Sequence[Span | None],
    equal: bool,
    colours: Sequence[str],
) -> Scene:
    """Return a scene with z up. `labels` and `ranges` are those of x, y and z. `colours` may be empty."""
    extents = _measure_animation(model) if model.has_step() else None
    axes = Axes(
        x=ranges[0],
        y=ranges[1],
        z=ranges[2],
        x_label=labels[0],
        y_label=labels[1],
        z_label=labels[2],
        box=None if equal else BOX_SIDES[result.kind],
        initial=extents,
    )
    low, high = axes.z or (None, None)
    z_extent = extents[2] if extents else None
    if result.kind == "line_3d":
        colour_map = ColourMap("z", low, high, palette=colours or LINE_PALETTE, initial=z_extent)
        return Scene(Lines(DATA_LAYER, colour_map=colour_map), axes, up="z")
    colour_map = ColourMap("z", low, high, palette=colours or theme.HEAT, label=labels[2] or "z", initial=z_extent)
    return Scene(Mesh(DATA_LAYER, faces="faces", colour_map=colour_map, contours=True), axes, up="z")


def _measure_animation(model: type[FunctionModel]) -> tuple[tuple[float, float], ...] | None:
    """Return the extent of x, y and z over the timeline, so that the axes are constant while it plays."""
    extents = [(points.min(axis=1), points.max(axis=1)) for points in _sample_points(model) if points.size]
    if not extents:
        return None
    return tuple(zip(np.min(extents, axis=(0, 1)).tolist(), np.max(extents, axis=(0, 1)).tolist(), strict=True))


def _sample_points(model: type[FunctionModel]) -> Iterator[np.ndarray]:
    """Yield the finite points at the default settings, by [axis, row], for each of some times."""
    simulation = model()
    for fraction in [1, *(index * GOLDEN_FRACTION % 1 for index in range(SAMPLE_COUNT - 1))]:
        simulation.steps = round(fraction * (simulation.last_step() or 0))
        try:
            layer = compute_result(simulation).frame[DATA_LAYER]
            points = np.array([layer[name] for name in "xyz"], float)
        except Exception:
            # The figure reports the error, with its traceback, when it reaches that time.
            continue
        yield points[:, np.isfinite(points).all(axis=0)]
