"""The state of the bodies at one instant, and its edits."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from sims.arrays import F64Matrix, F64Vector

#: The most that fit in a link at full precision.
MAX_BODIES = 64
MIN_MASS, MAX_MASS = 1e-9, 100.0

Points = np.ndarray[Any, np.dtype[np.complex128]]


class Body(NamedTuple):
    """One body. Its `tag`, from 1 to MAX_BODIES, is a stable identifier."""

    tag: int
    mass: float
    position: complex
    velocity: complex


@dataclass
class Bodies:
    """Tagged bodies come first. The rest are a cluster's stars, which cannot be selected. Edits return copies."""

    tags: list[int]
    mass: F64Vector
    pos: F64Matrix
    vel: F64Matrix
    time: float = 0.0

    @classmethod
    def from_bodies(cls, bodies: Iterable[Body], time: float = 0.0) -> Bodies:
        """Bodies with the tag 0 are a cluster's stars, and must come last."""
        body_list = list(bodies)
        mass, position, velocity = np.array([body[1:] for body in body_list], complex).reshape(-1, 3).T
        pos, vel = (np.array([z.real, z.imag, np.zeros(len(z))]) for z in (position, velocity))
        return cls([body.tag for body in body_list if body.tag], mass.real.copy(), pos, vel, time)

    def __contains__(self, tag: int) -> bool:
        return tag in self.tags

    def __getitem__(self, tag: int) -> Body:
        index, pos, vel = self.tags.index(tag), self.pos, self.vel
        return Body(
            tag, float(self.mass[index]), complex(pos[0, index], pos[1, index]), complex(vel[0, index], vel[1, index])
        )

    def get_tagged(self) -> list[Body]:
        return [self[tag] for tag in self.tags]

    def get_positions(self) -> Points:
        """Return the positions of the tagged bodies."""
        return to_complex(self.pos[:, : len(self.tags)])

    def get_center_of_mass(self) -> complex:
        x, y, _ = (self.pos * self.mass).sum(axis=1).tolist()
        return complex(x, y) / (float(self.mass.sum()) or 1.0)

    def copy(self) -> Bodies:
        return Bodies(list(self.tags), self.mass.copy(), self.pos.copy(), self.vel.copy(), self.time)

    def with_body(self, body: Body) -> Bodies:
        """Replace the body that has the same tag, or add `body`."""
        return self.replace_tagged({each.tag: each for each in (*self.get_tagged(), body)}.values())

    def without_body(self, tag: int) -> Bodies:
        return self.replace_tagged(body for body in self.get_tagged() if body.tag != tag)

    def with_merged_pair(self, first_tag: int, second_tag: int) -> Bodies:
        """Merge two bodies at their centre of mass, conserving momentum. The heavier keeps its tag."""
        heavier, lighter = sorted((self[first_tag], self[second_tag]), key=lambda body: -body.mass)
        return self.without_body(lighter.tag).with_body(combine_bodies([heavier, lighter]))

    def subsample_stars(self, max_count: int) -> Bodies:
        """Keep at most `max_count` of a cluster's stars, scaled to preserve their total mass."""
        first_star, count = len(self.tags), len(self.mass)
        if count - first_star <= max_count:
            return self
        indices = np.r_[:first_star, first_star : count : math.ceil((count - first_star) / max_count)]
        mass = self.mass[indices]
        mass[first_star:] *= self.mass[first_star:].sum() / mass[first_star:].sum()
        return Bodies(self.tags, mass, self.pos[:, indices], self.vel[:, indices], self.time)

    def find_free_tag(self) -> int:
        """Return the lowest unused tag, or 0 if there is none."""
        return min(set(range(1, MAX_BODIES + 1)) - set(self.tags), default=0)

    def find_first(self, preferred_tags: Iterable[int]) -> Body | None:
        """Return the first of `preferred_tags` that exists, or else the first tagged body."""
        return next((self[tag] for tag in (*preferred_tags, *self.tags) if tag in self.tags), None)

    def find_primary(self, body: Body) -> Body | None:
        """Return the primary of `body`: of those at least as massive, the one that exerts the strongest tidal force."""
        others = [other for other in self.get_tagged() if other.position != body.position]
        heavier = [other for other in others if other.mass >= body.mass]
        return max(
            heavier or others,
            key=lambda other: math.cbrt(other.mass) / abs(other.position - body.position),
            default=None,
        )

    def replace_tagged(self, bodies: Iterable[Body]) -> Bodies:
        """Replace all tagged bodies with `bodies`, and keep a cluster's stars."""
        result, stars = Bodies.from_bodies(bodies, self.time), slice(len(self.tags), None)
        result.mass = np.concatenate([result.mass, self.mass[stars]])
        result.pos = np.concatenate([result.pos, self.pos[:, stars]], axis=1)
        result.vel = np.concatenate([result.vel, self.vel[:, stars]], axis=1)
        return result


def to_complex(vectors: F64Matrix) -> Points:
    """Convert columns of (x, y, z) to points x + iy."""
    return np.asarray(vectors[0] + 1j * vectors[1], complex)


def combine_bodies(bodies: list[Body]) -> Body:
    """Return one body with the mass, centre of mass and momentum of several, and the tag of the first."""
    mass = sum(body.mass for body in bodies)
    position = sum(body.mass * body.position for body in bodies) / mass
    return Body(bodies[0].tag, mass, position, sum(body.mass * body.velocity for body in bodies) / mass)
