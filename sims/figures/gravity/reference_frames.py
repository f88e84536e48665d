"""Frames of reference: inertial, following one body, or co-rotating with two. Those bodies are its anchors."""

from typing import NamedTuple

import numpy as np

from .bodies import Bodies, Body, Points, combine_bodies


class ReferenceFrame(NamedTuple):
    """A frame at one instant: its origin and x axis in the inertial frame, and their rates of change."""

    origin: complex = 0j
    velocity: complex = 0j
    x_axis: complex = 1 + 0j
    angular_velocity: float = 0.0

    @classmethod
    def from_anchors(cls, bodies: Bodies, anchor_tags: list[int]) -> ReferenceFrame:
        """With no anchor the frame is inertial. It follows one, and co-rotates with two about their barycentre."""
        anchors = [bodies[tag] for tag in anchor_tags if tag in bodies]
        if not anchors:
            return cls()
        _, _, origin, velocity = combine_bodies(anchors)
        separation = anchors[0].position - anchors[-1].position
        if len(anchors) == 1 or not separation:
            return cls(origin, velocity)
        angular_velocity = ((anchors[0].velocity - anchors[1].velocity) / separation).imag
        return cls(origin, velocity, separation / abs(separation), angular_velocity)

    def transform_position(self, position: complex) -> complex:
        """Convert an inertial position to this frame."""
        return (position - self.origin) / self.x_axis

    def transform_positions(self, positions: Points) -> Points:
        """Convert an array of inertial positions to this frame."""
        return (positions - self.origin) * self.x_axis.conjugate()

    def transform_velocity(self, body: Body) -> complex:
        """Return the velocity of `body` in this frame."""
        position = self.transform_position(body.position)
        return (body.velocity - self.velocity) / self.x_axis - 1j * self.angular_velocity * position

    def inverse_transform(self, body: Body, position: complex, velocity: complex) -> Body:
        """Return `body` with the inertial state that has `position` and `velocity` in this frame."""
        inertial_velocity = self.velocity + (velocity + 1j * self.angular_velocity * position) * self.x_axis
        return body._replace(position=self.origin + position * self.x_axis, velocity=inertial_velocity)


def transform_paths(paths: Points, bodies: Bodies, anchor_tags: list[int]) -> Points:
    """Convert each row of `paths`, which has a column per tagged body, to the frame of the anchors at that time."""
    if not anchor_tags:
        return paths
    columns = [bodies.tags.index(tag) for tag in anchor_tags]
    weights = bodies.mass[columns]
    transformed: Points = paths - (paths[:, columns] * weights).sum(axis=1, keepdims=True) / weights.sum()
    if len(anchor_tags) == 2:
        transformed *= np.exp(-1j * np.angle(paths[:, columns[:1]] - paths[:, columns[1:]]))
    return transformed


def choose_anchor_tags(bodies: Bodies, reference: str, preferred_tags: tuple[int, ...]) -> list[int]:
    """Return the anchors for the setting `reference`: none, one body, or a body and its primary."""
    anchor = None if reference == "fixed" else bodies.find_first(preferred_tags)
    if not anchor:
        return []
    primary = bodies.find_primary(anchor) if reference == "rotate" else None
    return [anchor.tag, primary.tag] if primary else [anchor.tag]
