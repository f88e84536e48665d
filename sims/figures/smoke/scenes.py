"""The initial conditions of each scene."""

from typing import NamedTuple

import numpy as np

from sims.smoke.boundaries import Sides
from sims.smoke.fluid import Fluid

from .scene_objects import DYE_COUNT, SceneObject

STEP_S = 1 / 60
WARM_UP_STEP_S = 3 * STEP_S
#: u on the cavity's vertical center line at Re = 100 (Ghia, Ghia and Shin 1982), by height.
GHIA_PROFILE = {
    0.0: 0.0, 0.0547: -0.03717, 0.0625: -0.04192, 0.0703: -0.04775, 0.1016: -0.06434, 0.1719: -0.10150,
    0.2813: -0.15662, 0.4531: -0.21090, 0.5: -0.20581, 0.6172: -0.13641, 0.7344: 0.00332, 0.8516: 0.23151,
    0.9531: 0.68717, 0.9609: 0.73722, 0.9688: 0.78871, 0.9766: 0.84123, 1.0: 1.0,
}  # fmt: skip
CYLINDER_RADIUS_M = 0.07


class Scene(NamedTuple):
    length_m: int
    sides: Sides
    objects: tuple[SceneObject, ...] = ()
    #: The number of steps of WARM_UP_STEP_S that are taken before the first frame.
    warm_up_steps: int = 0
    #: The length scale of the Reynolds number.
    reference_length_m: float = 0.0


JETS = tuple(SceneObject("jet", (complex(x, 0.08),), 0.065, dye) for dye, x in enumerate((0.45, 1.0, 1.55)))
EMITTERS = (
    SceneObject("swirl", (0.45 + 0.42j,), 0.08, 0),
    SceneObject("radial", (1 + 0.55j,), 0.06, 0),
    SceneObject("swirl", (1.55 + 0.42j,), 0.08, 1),
)
SCENES = {
    "plume": Scene(2, Sides(), JETS, warm_up_steps=40),
    "street": Scene(
        2, Sides(wind_m_s=0.7), (SceneObject("obstacle", (0.36 + 0.5j,), CYLINDER_RADIUS_M),), 24, 2 * CYLINDER_RADIUS_M
    ),
    "cavity": Scene(1, Sides(sticky=True, lid_m_s=1.0), reference_length_m=1.0),
    "emitters": Scene(2, Sides(), EMITTERS, warm_up_steps=40),
}


def build_stripe_dye(rows: int, count: int) -> np.ndarray:
    """Return the dyes at each row for horizontal stripes, in three bands of colour."""
    height = (np.arange(rows) + 0.5) / rows
    return np.sin(np.pi * count * height)[:, None] ** 4 * (
        (height * DYE_COUNT).astype(int)[:, None] == np.arange(DYE_COUNT)
    )


def build_inlet_dye(rows: int) -> np.ndarray:
    """Return the dyes at each row of the inlet: a colour for each side of the cylinder, and thin lines beyond."""
    y = (np.arange(rows) + 0.5) / rows - 0.5
    lines = 0.55 * np.cos(np.pi * 16 * y) ** 6 * (abs(y) > 0.09)
    bands = [np.exp(-(((y - center) / 0.028) ** 4)) for center in (0.028, -0.028)]
    return np.column_stack([bands[0], bands[1], lines])


def set_initial_dye(fluid: Fluid, name: str) -> None:
    dye = fluid.grid.get_interior(fluid.dye)[:, :, :DYE_COUNT]
    if name == "cavity":
        dye[:] = build_stripe_dye(fluid.grid.rows, 9)[:, None]
    elif name == "street":
        dye[:] = build_inlet_dye(fluid.grid.rows)[:, None]


def compute_ghia_error(heights_m: np.ndarray, u_m_s: np.ndarray) -> float:
    """Return the maximum difference from GHIA_PROFILE, excluding the floor and the lid."""
    return float(abs(np.interp(list(GHIA_PROFILE), heights_m, u_m_s) - list(GHIA_PROFILE.values()))[1:-1].max())
