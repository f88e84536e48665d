"""Encodes a rig: exactly for stored work, and for a link as delta-encoded integers, which compress well."""

from dataclasses import fields
from itertools import pairwise
from typing import Any

import numpy as np

from sims.particles.rig import (
    BEAD_RADIUS_M,
    HALF_WIDTH_M,
    HEIGHT_M,
    HUE_COUNT,
    MAX_LINKS,
    MAX_MASS_KG,
    MAX_PARTICLES,
    MIN_MASS_KG,
    Kind,
    Rig,
)

#: Lengths and masses are rounded to multiples of this many metres or kilograms.
QUANTUM = 1e-4
#: The key in stored work of each field of a Rig.
STORED_KEYS = ("positions", "velocities", "masses", "pinned", "links", "kinds", "lengths", "blobs", "areas")
#: For each table: the maximum row count, and each column's minimum, maximum and quantum.
TABLE_LIMITS: dict[str, tuple[int, list[tuple[float, float, float]]]] = {
    "particles": (
        MAX_PARTICLES,
        [
            (-HALF_WIDTH_M, HALF_WIDTH_M, QUANTUM),
            (0, HEIGHT_M, QUANTUM),
            (MIN_MASS_KG, MAX_MASS_KG, QUANTUM),
            (0, 1, 1),
        ],
    ),
    "links": (
        MAX_LINKS,
        [(0, MAX_PARTICLES, 1), (0, MAX_PARTICLES, 1), (0, max(Kind), 1), (BEAD_RADIUS_M, 5, QUANTUM)],
    ),
    "blobs": (
        MAX_PARTICLES,
        [(0, MAX_PARTICLES, 1), (0, MAX_PARTICLES, 1), (0, HUE_COUNT - 1, 1), (0.01, 1, QUANTUM / 100)],
    ),
}


def quantise_rig(rig: Rig) -> dict[str, list[list[int]]]:
    """Return everything but the velocities, as tables of delta-encoded integers."""
    tables = {
        "particles": [*rig.pos_m, rig.mass_kg, rig.pinned],
        "links": [*rig.links.T, rig.kinds, rig.rest_length_m],
        "blobs": [*rig.blobs.T, rig.rest_area_m2],
    }
    return {
        name: [
            np.diff(np.rint(np.clip(column, low, high) / quantum), prepend=0).astype(np.int32).tolist()
            for column, (low, high, quantum) in zip(columns, TABLE_LIMITS[name][1], strict=True)
        ]
        for name, columns in tables.items()
    }


def encode_rig(rig: Rig) -> dict[str, np.ndarray]:
    """Return the rig's arrays by their keys in stored work, where nothing is rounded."""
    return dict(zip(STORED_KEYS, (getattr(rig, field.name) for field in fields(rig)), strict=True))


def decode_rig(arrays: dict[str, np.ndarray]) -> Rig:
    """Reverse `encode_rig`."""
    return Rig(*(arrays[key] for key in STORED_KEYS))


def parse_table(saved: dict[str, Any], name: str) -> list[np.ndarray]:
    """Return the columns of table `name`, or raise ValueError if they violate its TABLE_LIMITS."""
    (max_rows, limits), columns = TABLE_LIMITS[name], saved[name]
    if len(columns) != len(limits) or any(
        type(column) is not list or len(column) != len(columns[0]) for column in columns
    ):
        raise ValueError(f"{name} must be {len(limits)} lists of equal length; got {columns!r:.40}")
    if len(columns[0]) > max_rows:
        raise ValueError(f"{name} must have at most {max_rows} rows; got {len(columns[0])}")
    if any(type(number) is not int for column in columns for number in column):
        raise ValueError(f"{name} must hold only integers")
    values = []
    for column, (low, high, quantum) in zip(columns, limits, strict=True):
        values.append(np.cumsum(np.array(column, np.float64)) * quantum)
        if ((values[-1] < low - quantum / 2) | (values[-1] > high + quantum / 2)).any():
            raise ValueError(f"column {len(values) - 1} of {name} is out of range; it must be from {low} to {high}")
        values[-1] = values[-1].clip(low, high)
    return values


def parse_rig(saved: Any) -> Rig:
    """Reverse `quantise_rig`, with zero velocities. Raise ValueError if `saved` is not a valid rig."""
    if not isinstance(saved, dict) or saved.keys() != TABLE_LIMITS.keys():
        raise ValueError(f"the saved rig must hold particles, links and blobs; got {saved!r:.40}")
    x, y, mass_kg, pinned = parse_table(saved, "particles")
    a, b, kinds, rest_m = parse_table(saved, "links")
    first, end, hue, rest_area_m2 = parse_table(saved, "blobs")
    if (np.maximum(a, b) >= len(x)).any() or (a == b).any():
        raise ValueError(f"a link does not join two of the {len(x)} particles")
    pairs = set(zip(a.tolist(), b.tolist(), strict=True))
    rings = [list(range(int(low), int(high))) for low, high in zip(first, end, strict=True)]
    if (first[1:] < end[:-1]).any() or any(len(ring) < 3 or {*pairwise([*ring, ring[0]])} - pairs for ring in rings):
        raise ValueError("a blob has no skin: it needs its own ring of at least 3 linked particles")
    links, blobs = (np.column_stack(columns).astype(np.int32) for columns in ([a, b], [first, end, hue]))
    pos_m = np.array([x, y])
    return Rig(
        pos_m, np.zeros_like(pos_m), mass_kg, pinned > 0, links, kinds.astype(np.int32), rest_m, blobs, rest_area_m2
    )
