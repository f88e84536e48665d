"""The layers of a frame. Shapes are in metres."""

import numpy as np

from sims.arrays import F32Vector, F64Matrix, F64Vector
from sims.simulation import Frame
from sims.toolkit.layers import build_xy_layer, freeze, zip_columns

from .external_forces import COMB_HALF_LENGTH_M
from .scalp import HAIRLINE_M, SKULL_RADIUS_M
from .stability import Mode
from .strands import Strands

HEAD_VIEW = {"x": np.array([-0.19, 0.5]), "y": np.array([-0.38, 0.18])}
CHAIN_VIEW = {"x": np.array([-0.36, 0.42]), "y": np.array([-0.52, 0.12])}


def smooth_polyline(*corners_mm: tuple[float, float]) -> F64Matrix:
    """Smooth corners in millimetres by Chaikin's corner cutting, and return metres. A repeated corner stays sharp."""
    line = np.array(corners_mm) / 1000
    for _ in range(3):
        cuts = np.stack([0.75 * line[:-1] + 0.25 * line[1:], 0.25 * line[:-1] + 0.75 * line[1:]], axis=1)
        line = np.vstack([line[0], cuts.reshape(-1, 2), line[-1]])
    return line.T


LINE_BREAK = np.full((2, 1), np.nan)
BUST_M = smooth_polyline(
    (0, 93), (-42, 88), (-74, 62), (-89, 28), (-93, 4), (-88, -9), (-96, -26), (-112, -47), (-110, -54), (-96, -58),
    (-95, -64), (-102, -73), (-98, -77), (-91, -79), (-98, -83), (-97, -89), (-88, -93), (-90, -104), (-89, -118),
    (-72, -124), (-46, -119), (-32, -126), (-24, -160), (-28, -190), (-56, -226), (-88, -274), (-100, -322),
    (-100, -322), (-56, -338), (0, -322), (56, -296), (119, -292), (119, -292), (120, -246), (98, -200), (66, -168),
    (52, -130), (52, -88), (74, -58), (94, -22), (92, 32), (54, 84), (0, 93),
)  # fmt: skip
EYELID_M = smooth_polyline((-77, -14), (-69, -21), (-58, -20), (-51, -14))
BROW_M = smooth_polyline((-84, 4), (-70, 10), (-56, 9), (-46, 2))
EAR_M = smooth_polyline((-2, -12), (6, -3), (17, -10), (15, -30), (6, -46), (-1, -41))
FEATURES_M = np.hstack([EYELID_M, LINE_BREAK, BROW_M, LINE_BREAK, EAR_M])
CROWN_RAD = np.linspace(-0.94, 2.47, 40)
SCALP_M = np.hstack(
    [
        smooth_polyline(*(1000 * HAIRLINE_M.T[1:-1] + (2, 2))),
        SKULL_RADIUS_M * np.array([np.cos(CROWN_RAD), np.sin(CROWN_RAD)]),
    ]
)
BLOCK_M = np.array([[-0.04, 0.04, 0.04, -0.04], [0, 0, 0.024, 0.024]])

# A tool is drawn pointing along x.
TOOTH_M = np.array([[-0.012, 0.02, 0.02, -0.012], [-0.0022, -0.001, 0.001, 0.0022]])
COMB_SHAPE_M = np.hstack(
    [TOOTH_M + np.array([[0], [y_m]]) for y_m in np.linspace(-COMB_HALF_LENGTH_M, COMB_HALF_LENGTH_M, 15)]
    + [smooth_polyline((-12, 62), (-25, 62), (-27, 0), (-25, -62), (-12, -62))]
)
DRYER_M = smooth_polyline(
    (0, 15), (0, 15), (-24, 14), (-50, 24), (-92, 26), (-98, 0), (-92, -22), (-80, -24), (-88, -82), (-66, -86),
    (-58, -26), (-48, -22), (-24, -14), (0, -15), (0, -15),
)  # fmt: skip
STEPS_MS = freeze(np.geomspace(0.02, 50, 120))


def build_head_layers(hair: Strands, origin_m: F64Vector) -> Frame:
    """A bust in profile, and each strand as a row of points from its root."""
    shapes = {"bust": BUST_M, "scalp": SCALP_M, "features": FEATURES_M}
    layers = {name: build_xy_layer(shape_m + origin_m[:, None]) for name, shape_m in shapes.items()}
    strands = zip_columns(("xs", "ys"), hair.grid_m[:, 1:].transpose(0, 2, 1).copy())
    return layers | {"hair": strands | {"exposure": hair.roots.exposure}, "view": HEAD_VIEW}


def build_chain_layers(hair: Strands, origin_m: F64Vector) -> Frame:
    """One strand as a diagram: masses, coils for structural springs, and arcs on alternate sides for bending ones."""
    # Multiplying by i rotates a point x + iy by 90°. A run that has diverged may have overflowed.
    x_m, y_m = np.nan_to_num(hair.pos_m[:, 1:]).clip(-1e3, 1e3)
    points = x_m + 1j * y_m
    links, spans = np.diff(points)[:, None], (points[2:] - points[:-2])[:, None]
    width_m = min(0.02, 0.17 * hair.spacing_m[0])
    turns = max(3, 9 // len(links))
    fractions = np.array([0, *np.linspace(0.15, 0.85, 2 * turns + 2), 1])
    zigzag = np.array([0, 0, *[1, -1] * turns, 0, 0])
    coils = points[:-1, None] + links * (fractions + 1j * zigzag * width_m / (abs(links) + 1e-9))
    t, sides = np.linspace(0, 1, 13), (-1) ** np.arange(len(spans))[:, None]
    arcs = points[:-2, None] + spans * (t + 1j * sides * t * (1 - t))
    arcs = np.hstack([arcs, np.full_like(spans, complex(np.nan, np.nan))]).ravel()
    return {
        "view": CHAIN_VIEW,
        "block": build_xy_layer(BLOCK_M + origin_m[:, None]),
        "coils": zip_columns(("xs", "ys"), np.array([coils.real, coils.imag], np.float32))
        | {"strain": abs(links[:, 0]) / hair.spacing_m[0] - 1},
        "bends": build_xy_layer([arcs.real, arcs.imag]),
        "masses": build_xy_layer([x_m[1:], y_m[1:]]) | {"radius": np.full(len(links), 1.1 * width_m)},
    }


def build_tool_layers(action: str, pose: F32Vector, is_pressed: bool, time_s: float) -> Frame:
    """Draw the tool for `action`. `pose` is its position and direction."""
    if action == "pull":
        return {"held": build_xy_layer(pose[:2, None])}
    if action not in {"comb", "blow"}:
        return {}
    x_m, y_m, cos, sin = pose
    # Mirrored when it points left, so that the handle stays underneath.
    flip = 1 if cos >= 0 else -1
    shapes = {"comb": COMB_SHAPE_M} if action == "comb" else {"dryer": DRYER_M}
    if action == "blow" and is_pressed:
        streaks = np.arange(9)[:, None]
        axial_m = 0.008 + 0.13 * ((3 * time_s + 0.38 * streaks) % 1) + np.array([0, 0.025, np.nan])
        shapes["jet"] = np.array([axial_m.ravel(), ((streaks / 4 - 1) * (0.012 + 0.25 * axial_m)).ravel()])
    return {
        name: build_xy_layer([x_m + cos * x - flip * sin * y, y_m + sin * x + flip * cos * y])
        for name, (x, y) in shapes.items()
    }


def build_stability_layers(mode: Mode, dt_s: float, explicit: bool) -> Frame:
    """Each integrator's growth against the time step, and the point in use. Growth is capped, to stay in the chart."""
    curves = {
        name: np.array([min(mode.get_growth(step_ms / 1000, name == "explicit"), 3) for step_ms in STEPS_MS.tolist()])
        for name in ("explicit", "semi_implicit")
    }
    chosen = {"step_ms": np.array([1000 * dt_s]), "growth": np.array([min(mode.get_growth(dt_s, explicit), 1.5)])}
    return {"growth": {"step_ms": STEPS_MS, **curves}, "chosen": chosen}
