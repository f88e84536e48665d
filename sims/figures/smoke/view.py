"""The layers of the fluid, the obstacles and the emitters."""

from functools import lru_cache

import numpy as np

from sims.arrays import F32Vector, U8Matrix
from sims.kernels import kernel
from sims.simulation import Layer
from sims.smoke.fluid import Fluid
from sims.smoke.grid import CHANNELS, HALO, ZERO, clamp

from .scene_objects import SceneObject

MAX_LEVEL = np.float32(255)
#: A colour scale ends at this multiple of the field's RMS, or at its minimum if that is greater.
SCALE_RMS_MULTIPLES = {"velocity": 3.2, "pressure": 4.5, "vorticity": 5.0}
MIN_SCALES = {"velocity": 0.05, "pressure": 0.005, "vorticity": 0.5}
AIR_KG_M3 = 1.2
ARROW_ROWS = 16
ARROW = np.array([-0.5, 0.5, 0.2 + 0.17j, 0.5, 0.2 - 0.17j, np.nan])
SEMICIRCLE = np.exp(1j * np.linspace(-np.pi / 2, np.pi / 2, 17))


@kernel(boundscheck=False)
def quantise_field(levels: U8Matrix, field: F32Vector, channels: int, low: float, high: float) -> None:
    """Copy a field without its halo, as levels from 0 at `low` to 255 at `high`."""
    rows, length = levels.shape
    gain = np.float32(255 / (high - low))
    offset = np.float32(0.5 - low * gain)
    for j in range(rows):
        out, row = levels[j], field[(j + HALO) * (length + 2 * HALO * channels) + HALO * channels :]
        for i in range(length):
            out[i] = np.int32(clamp(row[i] * gain + offset, ZERO, MAX_LEVEL))


def build_image_layer(fluid: Fluid, field: F32Vector, low: float, high: float, channels: int = 1) -> Layer:
    columns, rows = fluid.grid
    levels = np.empty((rows, columns * channels), np.uint8)
    quantise_field(levels, field, channels, low, high)
    image = levels.reshape(rows, columns, channels) if channels > 1 else levels
    return {"image": [image], "left": [0], "right": [columns / rows], "bottom": [0], "top": [1]}


def compute_field(fluid: Fluid, view: str, dt_s: float) -> F32Vector:
    """Return the speed in m/s, the pressure above the mean in Pa, or the vorticity in 1/s. It is 0 in walls."""
    grid, fluid_mask = fluid.grid, fluid.boundaries.fluid
    fluid.update_vorticity()
    if view == "velocity":
        field = np.sqrt(fluid.center_u**2 + fluid.center_v**2)
    elif view == "pressure":
        field = (fluid.pressure - (fluid.pressure * fluid_mask).sum() / max(fluid_mask.sum(), 1)) * (
            AIR_KG_M3 * grid.cell_m / dt_s
        )
    else:
        field = fluid.curl / grid.cell_m
    field *= fluid_mask
    return field


def build_field_layers(fluid: Fluid, view: str, dt_s: float) -> tuple[dict[str, Layer], float]:
    """Return the layers of one view, and the value at the top of its scale: in m/s, Pa or 1/s."""
    if view == "dye":
        return {"dye": build_image_layer(fluid, fluid.dye, 0.0, 1.0, CHANNELS)}, 1.0
    field = compute_field(fluid, view, dt_s)
    scale = max(SCALE_RMS_MULTIPLES[view] * float(np.sqrt(np.mean(field * field))), MIN_SCALES[view])
    if view == "velocity":
        return {"speed": build_image_layer(fluid, field, 0.0, scale), "arrows": build_arrow_layer(fluid, scale)}, scale
    return {"signed": build_image_layer(fluid, field, -scale, scale)}, scale


def build_arrow_layer(fluid: Fluid, max_speed_m_s: float) -> Layer:
    """Return the velocity arrows as one NaN-separated polyline."""
    grid, stride = fluid.grid, fluid.grid.rows // ARROW_ROWS
    u, v = (
        grid.get_interior(field)[stride // 2 :: stride, stride // 2 :: stride]
        for field in (fluid.center_u, fluid.center_v)
    )
    j, i = np.indices(u.shape)
    centers = ((i + 1j * j) * stride + (stride // 2 + 0.5) * (1 + 1j)) * grid.cell_m
    lengths = (u + 1j * v) / np.maximum(np.hypot(u, v), 0.6 * max_speed_m_s) * 0.9 / ARROW_ROWS
    points = (centers.reshape(-1, 1) + lengths.reshape(-1, 1) * ARROW).ravel().astype(np.complex64)
    return {"x": points.real, "y": points.imag}


@lru_cache(maxsize=1)
def build_object_layers(objects: tuple[SceneObject, ...]) -> dict[str, Layer]:
    """Return a polygon for each obstacle segment, and a circle for each emitter."""
    capsules = [np.zeros((0, 2 * len(SEMICIRCLE)))]
    for scene_object in objects:
        if scene_object.kind == "obstacle":
            start, stop = (ends[:, None] for ends in scene_object.get_segments())
            cap = scene_object.radius_m * np.exp(1j * np.angle(stop - start)) * SEMICIRCLE
            capsules.append(np.hstack([stop + cap, start - cap]))
    polygons = np.vstack(capsules).astype(np.complex64)
    emitters = [scene_object for scene_object in objects if scene_object.kind != "obstacle"]
    return {
        "obstacles": {"xs": polygons.real, "ys": polygons.imag},
        "emitters": {
            "x": [scene_object.points[0].real for scene_object in emitters],
            "y": [scene_object.points[0].imag for scene_object in emitters],
            "radius": [scene_object.radius_m for scene_object in emitters],
        },
    }
