"""The recent positions of each tagged body."""

import numpy as np

from .bodies import Bodies
from .presets import Scene
from .run import Run, RunConfig

TRAIL_LENGTH = 240


class Trails:
    """Positions are stored in the inertial frame, so that they can be redrawn in any frame of reference."""

    def __init__(self, tags: list[int]) -> None:
        self.tags = list(tags)
        #: A row for each time, oldest first, and a column for each of `tags`. NaN where there is no position.
        self.positions = np.full((TRAIL_LENGTH, len(tags)), np.nan, complex)

    @classmethod
    def integrate_backwards(cls, scene: Scene, time_step: float) -> Trails:
        """Return the trails that lead up to the start of `scene`."""
        trails = cls(scene.start.tags)
        if scene.initial_trail_steps:
            start = scene.start.copy()
            start.vel *= -1
            run = Run(start, RunConfig(scene, "adaptive", time_step * scene.trail_stride, merge=False))
            for age in range(scene.initial_trail_steps // scene.trail_stride):
                trails.positions[-1 - age] = run.bodies.get_positions()
                run.step()
        return trails

    def append(self, bodies: Bodies) -> None:
        """Append the positions of `bodies`, and drop the oldest."""
        self.sync_tags(bodies)
        self.positions[:-1] = self.positions[1:]
        self.positions[-1] = bodies.get_positions()

    def sync_tags(self, bodies: Bodies) -> None:
        """Drop the trails of removed bodies, and add empty trails for new ones."""
        if bodies.tags != self.tags:
            previous = dict(zip(self.tags, self.positions.T, strict=True))
            self.tags, self.positions = list(bodies.tags), Trails(bodies.tags).positions
            for column, tag in enumerate(self.tags):
                self.positions[:, column] = previous.get(tag, np.nan)

    def copy(self, cleared_tag: int = 0) -> Trails:
        """Return a copy in which the trail of `cleared_tag` is empty."""
        trails = Trails(self.tags)
        trails.positions[:] = self.positions
        if cleared_tag in self.tags:
            trails.positions[:, self.tags.index(cleared_tag)] = np.nan
        return trails
