"""The initial rig of each scene."""

from collections.abc import Callable

import numpy as np

from sims.particles.parts import add_polyline, ball, blob, bridge, strand
from sims.particles.rig import Kind, Rig

#: The catenary scene's chain has this many links, of this length.
CHAIN_LINK_COUNT, CHAIN_LINK_LENGTH_M = 42, 0.1
#: The mass that hangs from each cord in the comparison scene.
LOAD_KG = 2.0
#: The displacement of the lesson's particles before the first pass, by index.
LESSON_OFFSETS_M = {
    1: -0.1 - 0.6j,
    2: 0.3 - 0.75j,
    3: 0.6 - 0.1j,
    7: 0.1 - 0.2j,
    8: 0.3 + 0.1j,
    9: -0.07j,
    11: -0.22 - 0.2j,
}


def add_sagging_rope(rig: Rig, left: complex, right: complex, sag_m: float) -> list[int]:
    """Add a parabolic rope between two pins, and return its particles."""
    t = np.linspace(0, 1, 30)
    rope = strand(rig, left + (right - left) * t - 4j * sag_m * t * (1 - t), Kind.ROPE)
    rig.pinned[rope[-1]] = True
    return rope


def build_playground(rig: Rig) -> None:
    """Add a wrecking ball that swings at a pile of blobs, and more blobs that drop on a rope and a bridge."""
    add_sagging_rope(rig, -1.9 + 1.6j, -0.45 + 1.5j, 0.28)
    bridge(rig, [-1.3 + 0.55j, 0.8 + 0.55j])
    chain = strand(rig, [0.3 + 2.4j, 1.72 + 2.1j], Kind.CHAIN)
    rig.mass_kg[chain[-1]] = 5
    for center, radius_m in (
        (-1.3 + 1.75j, 0.27), (0.12 + 0.86j, 0.26), (-0.85 + 2.15j, 0.19), (-0.45 + 0.82j, 0.21),
        (0.02 + 1.4j, 0.19), (1.45 + 1.2j, 0.32),
    ):  # fmt: skip
        blob(rig, center, radius_m)


def build_bridges(rig: Rig) -> None:
    """Add a truss and a suspension bridge, each with a load."""
    cable = add_sagging_rope(rig, -1.7 + 2.35j, 1.7 + 2.35j, 0.56)
    deck = add_polyline(rig, rig.pos_m[0, cable[::4]] + 1.45j, Kind.BEAM, None, None)
    rig.pinned[[deck[0], deck[-1]]] = True
    rig.add_links(list(zip(cable[4::4], deck[1:-1], strict=False)), Kind.ROPE)
    rig.mass_kg[deck[len(deck) // 3]] = 2
    bridge(rig, [-1.7 + 0.55j, 1.7 + 0.55j])
    ball(rig, -0.5 + 1.0j, 0.17)
    blob(rig, 0.8 + 1.05j, 0.27)


def build_blobs(rig: Rig) -> None:
    """Add blobs that fall between pegs."""
    for x, y in ((-1.35, 1.1), (-0.45, 1.1), (0.45, 1.1), (1.35, 1.1), (-0.9, 0.6), (0, 0.6), (0.9, 0.6)):
        peg = ball(rig, complex(x, y), 0.09)
        rig.pinned[peg] = True
    for k in range(13):
        blob(rig, complex(-1.68 + 0.28 * k, 1.6 + 0.57 * (k % 2)), 0.17 + 0.025 * (3 * k % 4))


def build_catenary(rig: Rig) -> None:
    """Add a chain that is released from a V shape."""
    half_m, span_m = CHAIN_LINK_COUNT * CHAIN_LINK_LENGTH_M / 2, 1.4
    chain = strand(rig, [-span_m + 2.2j, 1j * (2.2 - (half_m**2 - span_m**2) ** 0.5), span_m + 2.2j], Kind.CHAIN)
    rig.pinned[chain[-1]] = True


def build_comparison(rig: Rig) -> None:
    """Add the same loaded cord and the same blob on each side of the room."""
    for side, hue in ((-1, 1), (1, 0)):
        cord = strand(rig, [0.5 * side + 2.3j, 0.5 * side + 1.18j], Kind.ELASTIC)
        rig.mass_kg[cord[-1]] = LOAD_KG
        blob(rig, 1.3 * side + 0.6j, 0.42, hue=hue)


def build_lesson(rig: Rig) -> None:
    """Add few enough constraints to follow each: four links with unequal masses, a blob and a ball."""
    particles = add_polyline(
        rig, -1.8 + 1.9j + np.array([0, 0.4 - 0.4j, 0.9 - 0.6j, 1.4 - 0.4j, 1.8]), Kind.ROPE, None, None
    )
    rig.mass_kg[particles], rig.pinned[[particles[0], particles[-1]]] = [0.5, 0.5, 2, 0.5, 0.5], True
    ring = blob(rig, 0.8 + 0.55j, 0.5, count=6)
    rig.mass_kg[ring] = 0.3
    ball(rig, 1.5 + 1.0j, 0.13)


SCENE_BUILDERS: dict[str, Callable[[Rig], None]] = {
    "playground": build_playground,
    "bridges": build_bridges,
    "blobs": build_blobs,
    "catenary": build_catenary,
    "compare": build_comparison,
    "lesson": build_lesson,
}


def build_scene(name: str) -> Rig:
    """Return the rig of the scene `name`, which is empty if that has no builder."""
    rig = Rig.empty()
    if name in SCENE_BUILDERS:
        SCENE_BUILDERS[name](rig)
    return rig
