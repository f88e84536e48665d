"""Hit tests, and the motion of a dragged object. Points have two or three coordinates."""

import math
from collections import deque

import numpy as np
from numpy.typing import ArrayLike, NDArray

Point = NDArray[np.float64]

#: The release velocity is a mean over this many steps, since pointer events and steps are not synchronised.
VELOCITY_WINDOW_STEPS = 5


def find_nearest(
    points: NDArray[np.floating], position: ArrayLike, reach: float, radius: ArrayLike = 0.0
) -> int | None:
    """Return the index of the point whose rim is nearest to `position`, or None if none is within `reach`.

    `points` has a row per axis.
    """
    distances = np.sqrt(np.square(points - np.reshape(position, (-1, 1))).sum(axis=0)) - np.asarray(radius)
    in_reach = distances <= reach
    return int(np.where(in_reach, distances, np.inf).argmin()) if in_reach.any() else None


def get_swept_mask(
    points: NDArray[np.floating], start: ArrayLike, end: ArrayLike, radii: ArrayLike
) -> NDArray[np.bool]:
    """Return a mask of the points that an ellipse covers from `start` to `end`. `points` has a row per axis."""
    # Measured in radii, the ellipse is a unit circle.
    first, last, scale = np.array([start, end, radii])[..., None]
    offsets, segment = (points - first) / scale, (last - first) / scale
    t = np.clip((offsets * segment).sum(axis=0) / max(np.square(segment).sum(), 1e-12), 0, 1)
    return np.square(offsets - t * segment).sum(axis=0) <= 1


def clamp_length(vector: Point, max_length: float) -> Point:
    """Return `vector`, scaled down to `max_length` if it is longer."""
    length = math.hypot(*vector)
    return vector * (max_length / length) if length > max_length else vector


class GrabTarget:
    """Moves object `index` from `position` after a pointer that was pressed at `pointer_position`.

    The pointer sets `goal`, which is clamped between the corners `low` and `high`. Each step moves `position` towards
    it.
    """

    def __init__(
        self,
        index: int,
        position: ArrayLike,
        pointer_position: ArrayLike,
        low: ArrayLike = -math.inf,
        high: ArrayLike = math.inf,
        max_speed: float = math.inf,
    ) -> None:
        self.index, self.max_speed = index, max_speed
        self.low, self.high = np.asarray(low), np.asarray(high)
        self.position: Point = np.array(position, np.float64)
        self.goal: Point = self.position.copy()
        #: Keeps the object from jumping to the pointer.
        self.offset: Point = self.position - np.asarray(pointer_position)
        self.velocities: deque[Point] = deque(maxlen=VELOCITY_WINDOW_STEPS)
        self.has_stepped = False

    def set_goal(self, pointer_position: ArrayLike) -> None:
        """Set `goal` from the pointer's position."""
        self.goal = np.clip(np.asarray(pointer_position) + self.offset, self.low, self.high)

    def advance(self, dt_s: float) -> Point:
        """Move `position` towards `goal` for one step, and return the velocity of that move."""
        velocity = clamp_length((self.goal - self.position) / dt_s, self.max_speed)
        self.position = self.position + velocity * dt_s
        self.velocities.append(velocity)
        self.has_stepped = True
        return velocity

    def snap_to_goal(self) -> Point:
        """Move `position` to `goal` and return it. While `has_stepped` is false the figure may be paused, and this
        shows the drag.
        """
        self.position = self.goal.copy()
        return self.position

    def get_release_velocity(self) -> Point:
        """Return the mean velocity of the last steps. It is zero if the pointer is at rest or no step has run."""
        return sum(self.velocities, np.zeros_like(self.position)) / max(len(self.velocities), 1)
