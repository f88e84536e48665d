"""Encodes the bodies for a link, and the undo checkpoints for stored work."""

from dataclasses import replace
from typing import Any, NamedTuple

from sims.toolkit.state_validation import is_number_list

from .bodies import MAX_BODIES, MIN_MASS, Bodies, Body
from .trails import Trails

#: The bound on the magnitude of any number in a link.
MAX_LINK_VALUE = 1e9


def encode_link_state(bodies: Bodies) -> dict[str, Any]:
    """Return the tagged bodies as JSON values."""
    rows = [[tag, mass, z.real, z.imag, v.real, v.imag] for tag, mass, z, v in bodies.get_tagged()]
    return {"time": bodies.time, "bodies": rows}


def decode_link_state(saved: Any, scene_start: Bodies) -> Bodies:
    """Validate what `encode_link_state` returned, and return its bodies with any cluster stars of `scene_start`."""
    rows, time = saved["bodies"], saved["time"]
    if not (is_number_list([time]) and all(is_number_list(row) and len(row) == 6 for row in rows)):
        raise ValueError("the state must have a time, and six numbers for each body")
    if len(rows) > MAX_BODIES:
        raise ValueError(f"the state must have at most {MAX_BODIES} bodies; got {len(rows)}")
    if not all(abs(number) <= MAX_LINK_VALUE for row in (*rows, [time]) for number in row):
        raise ValueError(f"every number in the state must have a magnitude of at most {MAX_LINK_VALUE:g}")
    bodies = [Body(int(tag), mass, complex(x, y), complex(vx, vy)) for tag, mass, x, y, vx, vy in rows]
    if len({body.tag for body in bodies if 1 <= body.tag <= MAX_BODIES}) < len(bodies):
        raise ValueError(f"body tags must be distinct, and from 1 to {MAX_BODIES}")
    for body in bodies:
        if body.mass < MIN_MASS:
            raise ValueError(f"the mass of body {body.tag} must be at least {MIN_MASS:g}; got {body.mass:g}")
    return replace(scene_start.replace_tagged(bodies), time=float(time))


def encode_bodies(bodies: Bodies | None) -> dict[str, Any] | None:
    """Return every body exactly, including a cluster's stars."""
    if bodies is None:
        return None
    return {"tags": bodies.tags, "mass": bodies.mass, "pos": bodies.pos, "vel": bodies.vel, "time": bodies.time}


def decode_bodies(value: dict[str, Any]) -> Bodies:
    return Bodies(value["tags"], value["mass"], value["pos"], value["vel"], value["time"])


class Checkpoint(NamedTuple):
    """The state before an edit."""

    settings: dict[str, Any]
    edited_start: Bodies | None
    bodies: Bodies
    trails: Trails

    def encode(self) -> dict[str, Any]:
        bodies = {"start": encode_bodies(self.edited_start), "bodies": encode_bodies(self.bodies)}
        return {"settings": self.settings, "trail_tags": self.trails.tags, "trails": self.trails.positions} | bodies

    @classmethod
    def decode(cls, value: dict[str, Any]) -> Checkpoint:
        trails = Trails(value["trail_tags"])
        trails.positions = value["trails"]
        edited_start = value["start"] and decode_bodies(value["start"])
        return cls(value["settings"], edited_start, decode_bodies(value["bodies"]), trails)
