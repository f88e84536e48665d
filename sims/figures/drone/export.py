"""The quadcopter's tables. The y axis points up."""

from typing import TYPE_CHECKING

from sims.simulation import Frame
from sims.toolkit.export import rename_columns

from .airframe import ROTORS
from .view.stage import build_layer

if TYPE_CHECKING:
    from .model import Drone


HISTORY_HEADINGS = (
    {rotor: f"{rotor}_thrust_n" for rotor in ROTORS}
    | {axis: f"{axis}_rad_s" for axis in ("pitch", "yaw", "roll")}
    | {component: f"{component}_kg_m2_s" for component in ("lx", "ly", "lz")}
)


def build_tables(model: Drone) -> Frame:
    """Return the craft's position and orientation quaternion, its target and the charts."""
    return {
        "body": build_layer("x_m y_m z_m qw qx qy qz", [*model.craft.pos_m, *model.craft.quaternion]),
        "target": {} if model.is_tumbling else build_layer("x_m y_m z_m", model.target.pos_m),
        "history": rename_columns(model.history.columns(), **HISTORY_HEADINGS),
    }
