"""The pieces as polygons, from back to front. Points are x + iy, in a square from -0.5 to 0.5."""

import numpy as np

from sims.toolkit.layers import sample_unit_circle


def _parse_points(text: str) -> np.ndarray:
    """Read "x,y x,y ...", in hundredths of a square from the middle of its lower edge."""
    return np.array([complex(*map(int, point.split(","))) for point in text.split()]) / 100 - 0.5j


def _mirror_outline(right_half: str) -> np.ndarray:
    points = _parse_points(right_half)
    return np.concatenate([points, -points[::-1].conjugate()])


def _create_disc(x: int, y: int, radius: float) -> np.ndarray:
    return (complex(x, y - 50) + radius * sample_unit_circle(20 if radius > 5 else 10)) / 100


_BASE = _mirror_outline("28,10 29,12 29,16 27,19 23,21")
_COLLAR = _mirror_outline("19,21 21,23 21,27 19,29")
#: By piece type.
PIECE_POLYGONS = (
    [
        _mirror_outline("23,10 24,12 24,17 21,22 15,27 10,35 8,42 7,49"),
        _create_disc(0, 64, 12.5),
        _mirror_outline("13,47 15,49 15,52 13,54"),
    ],
    [
        _parse_points(
            "-20,21 -19,28 -14,36 -6,44 -2,53 -8,52 -15,49 -21,43 -27,42 -33,46 -34,52 -28,61 -22,71 -14,78 -14,89 "
            "-5,81 1,88 4,80 13,76 21,67 26,55 28,40 26,21"
        ),
        _parse_points("4,80 13,76 21,67 26,55 28,40 26,21 20,21 22,40 20,54 16,64 10,72"),
        _create_disc(-15, 67, 1.8),
        _BASE,
    ],
    [
        _mirror_outline("19,21 12,27 9,36"),
        _mirror_outline("11,40 16,46 18,53 17,60 13,68 7,75 2,80"),
        _parse_points("10,71 0,57 2,56 12,69"),
        _create_disc(0, 84, 5.2),
        _mirror_outline("15,34 17,36 17,39 15,41"),
        _BASE,
    ],
    [
        _mirror_outline("18,29 15,60"),
        _mirror_outline("16,59 24,66 24,83 14,83 14,75 5,75 5,83"),
        _COLLAR,
        _BASE,
    ],
    [
        _mirror_outline("19,29 24,42 34,70 17,50 17,78 6,52 0,82"),
        *(_create_disc(x, y, 4.5) for x, y in ((-34, 71), (-17, 80), (0, 85), (17, 80), (34, 71))),
        _COLLAR,
        _BASE,
    ],
    [
        _mirror_outline("3,66 3,78 10,78 10,84 3,84 3,92"),
        _mirror_outline("19,29 24,37 31,46 34,54 32,61 26,66 18,66 11,62 0,52"),
        _mirror_outline("3,29 6,44 9,56 9,63 6,68 2,70"),
        _COLLAR,
        _BASE,
    ],
)
