"""The layers of a frame."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sims.arrays import F64Matrix, F64Vector
from sims.kernels import kernel
from sims.simulation import Frame, Layer
from sims.toolkit.layers import freeze_layer, zip_columns
from sims.trace import Trace

from ..airframe import HUBS_M, MAX_THRUST_N
from ..flight import Craft
from ..target import Target
from ..vectors import add_scaled, load_vector, multiply_quaternions, quaternion_from_rotvec, rotate, scale
from ..wind import Wind


def build_layer(names: str, values: ArrayLike) -> Layer:
    """Return a layer from one or more rows of `values`, with a column for each of the space-separated `names`."""
    column_names = names.split()
    return zip_columns(column_names, np.array(values, float).reshape(-1, len(column_names)).T)


#: A ribbon tapers with age, from this width to 0.
RIBBON_WIDTH = 4.0
ROTOR_COLUMNS = ("number", "x", "y", "z", "qw", "qx", "qy", "qz", "dx", "dy", "dz", "blur")
PAD = freeze_layer(build_layer("x y z", (0, 0, 0)))
NO_TETHER_LAYER = freeze_layer(build_layer("x y z", []))
NO_WIND_LAYER = freeze_layer(build_layer("x y z strength", []))


def build_craft_layers(craft: Craft, blades_rad: F64Vector, is_intact: NDArray[np.bool]) -> Frame:
    """The body, and the pose and thrust of each rotor that has not been cut."""
    rotors = np.empty((len(ROTOR_COLUMNS), len(blades_rad)))
    fill_rotor_columns(craft.pos_m, craft.attitude, HUBS_M, blades_rad, craft.thrusts_n, rotors)
    return {
        "body": build_layer("x y z qw qx qy qz", [*craft.pos_m.tolist(), *craft.quaternion]),
        "rotors": zip_columns(ROTOR_COLUMNS, rotors.compress(is_intact, axis=1)),
    }


@kernel
def fill_rotor_columns(
    pos_m: F64Vector,
    attitude: F64Vector,
    hubs_m: F64Matrix,
    blades_rad: F64Vector,
    thrusts_n: F64Vector,
    rotors: F64Matrix,
) -> None:
    """Write a row of `rotors` for each of ROTOR_COLUMNS."""
    q = attitude[0], attitude[1], attitude[2], attitude[3]
    up = rotate(q, (0.0, 1.0, 0.0))
    for i, thrust_n in enumerate(thrusts_n):
        hub_m = add_scaled(load_vector(pos_m), rotate(q, load_vector(hubs_m[i])), 1.0)
        blade = multiply_quaternions(q, quaternion_from_rotvec((0.0, blades_rad[i], 0.0)))
        rotors[0, i] = i
        rotors[1, i], rotors[2, i], rotors[3, i] = hub_m
        rotors[4, i], rotors[5, i], rotors[6, i], rotors[7, i] = blade
        rotors[8, i], rotors[9, i], rotors[10, i] = scale(up, thrust_n)
        rotors[11, i] = 0.5 * math.sqrt(thrust_n / MAX_THRUST_N)


def build_target_layers(target: Target) -> Frame:
    """The target, and a plumb line from it to the floor."""
    x, y, z = target.pos_m
    return {"target": build_layer("x y z", target.pos_m), "plumb": build_layer("x y z", [(x, y, z), (x, 0, z)])}


def build_ribbon_layer(hubs: Trace) -> Layer:
    """The path of each hub, with a break after each. The trace has four xs, then ys, then zs."""
    positions_m = hubs.get_rows().T.reshape(3, 4, -1)
    lines = np.empty((3, 4, positions_m.shape[2] + 1), np.float32)
    lines[..., :-1], lines[..., -1] = positions_m, np.nan
    return zip_columns("xyz", lines.reshape(3, -1)) | _build_ribbon_styles(lines.shape[2])


@lru_cache(maxsize=2)
def _build_ribbon_styles(vertex_count: int) -> Layer:
    widths = np.tile(np.linspace(0, RIBBON_WIDTH, vertex_count, dtype=np.float32), 4)
    return freeze_layer({"number": np.arange(4, dtype=np.float32).repeat(vertex_count), "width": widths})


def build_spin_layers(craft: Craft) -> Frame:
    """The angular momentum and the angular velocity, as arrows from the centre of mass."""
    vectors = {"momentum": craft.angular_momentum, "spin": craft.axes @ craft.spin_rad_s}
    return {name: build_layer("x y z dx dy dz", [*craft.pos_m, *vector]) for name, vector in vectors.items()}


def build_wind_layer(wind: Wind) -> Layer:
    """Streaks, with a break after each."""
    if not any(wind.vel_m_s.tolist()):
        return NO_WIND_LAYER
    ends_m, strength = wind.get_streaks()
    points = np.full((len(ends_m), 3, 4), np.nan)
    points[:, :2, :3], points[:, :, 3] = ends_m, 0.7 * strength[:, None]
    return build_layer("x y z strength", points)
