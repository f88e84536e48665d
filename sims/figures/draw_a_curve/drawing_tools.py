"""The geometry of the pen and the eraser. Positions are scaled coordinates, as x + iy."""

import numpy as np

from sims.points.cloud import snap_to_grid
from sims.toolkit.dragging import get_swept_mask

from .drawing import Drawing, Positions

#: The arc length between the points of a stroke.
POINT_SPACING = 0.02
#: Strokes are snapped to a grid that is finer than a pixel, so that a link holds them exactly.
GRID_STEPS_PER_UNIT = 1000
#: The maximum distance from a Bézier control point to its end point, which limits the rounding of a corner.
MAX_CONTROL_DISTANCE = 0.05


def snap_positions(positions: Positions) -> Positions:
    x, y = snap_to_grid([positions.real, positions.imag], GRID_STEPS_PER_UNIT)
    return x + 1j * y


def smooth_path(path: Positions) -> Positions:
    """Interpolate the pointer's positions, which are far apart when it moves fast, with cubic Bézier curves."""
    chords = np.diff(path)
    lengths = np.abs(chords)
    directions = chords / lengths
    # The mean of two directions shrinks as the turn sharpens, so a zigzag keeps its corners.
    inner_tangents = (directions[:-1] + directions[1:]) / 2
    tangents = np.concatenate([directions[:1], inner_tangents, directions[-1:]])
    control_distances = np.minimum(lengths / 3, MAX_CONTROL_DISTANCE)
    p0, p3 = path[:-1], path[1:]
    p1, p2 = p0 + control_distances * tangents[:-1], p3 - control_distances * tangents[1:]
    t = np.arange(6)[:, None] / 6
    curve = (1 - t) ** 3 * p0 + 3 * (1 - t) ** 2 * t * p1 + 3 * (1 - t) * t**2 * p2 + t**3 * p3
    return np.append(curve.T, path[-1])


def resample_path(path: Positions) -> Positions:
    """Return points POINT_SPACING apart along `path`, and its end, so that density is independent of pointer speed."""
    arc_lengths = np.append(0, np.cumsum(np.abs(np.diff(path))))
    length = arc_lengths[-1]
    sample_lengths = np.arange(0, max(length - POINT_SPACING / 2, POINT_SPACING / 4), POINT_SPACING)
    return np.interp(np.append(sample_lengths, length), arc_lengths, path)


class Pen:
    """Adds one stroke to `background`. With `overwrites`, it replaces the older lines in its range of x."""

    def __init__(self, background: Drawing, start: complex, overwrites: bool) -> None:
        self.background, self.overwrites = background, overwrites
        self.path = [start]

    def move_to(self, position: complex) -> bool:
        """Extend the path, and return whether it changed. A step of a pixel or two would only add jitter."""
        has_moved = abs(position - self.path[-1]) >= POINT_SPACING
        if has_moved:
            self.path.append(position)
        return has_moved

    @property
    def is_dot(self) -> bool:
        return len(self.path) == 1

    def build_drawing(self) -> Drawing:
        path, background = np.array(self.path), self.background
        if self.is_dot:
            return background.with_stroke(snap_positions(path))
        stroke = snap_positions(resample_path(smooth_path(path)))
        if self.overwrites:
            x = background.positions.real
            is_in_range = (x >= stroke.real.min()) & (x <= stroke.real.max())
            background = background.without_points(background.is_on_line & is_in_range)
        return background.with_stroke(stroke)


class Eraser:
    """Removes from `drawing` every point that an ellipse sweeps over. `radii` is its x radius + i · its y radius."""

    def __init__(self, drawing: Drawing, start: complex, radii: complex) -> None:
        self.drawing, self.position, self.radii = drawing, start, radii
        self.move_to(start)

    def move_to(self, position: complex) -> bool:
        """Sweep to `position`, and return whether any point was removed."""
        previous = self.drawing
        arguments = previous.positions, self.position, position, self.radii
        is_swept = get_swept_mask(*(np.array([value.real, value.imag]) for value in arguments))
        self.drawing, self.position = previous.without_points(is_swept), position
        return self.drawing is not previous
