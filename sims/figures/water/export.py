"""The water figure's tables. The origin is the center of the tank."""

from typing import TYPE_CHECKING

import numpy as np

from sims.simulation import Frame
from sims.toolkit.export import rename_columns
from sims.toolkit.layers import zip_columns
from sims.water.sph import ID_ROW
from sims.water.tank import WATER_KG_M3

from .measurements import MARTIN_MOYCE

if TYPE_CHECKING:
    from .model import Water


#: Martin and Moyce's dimensionless time and distance, as on the chart's axes.
FRONT_HEADINGS = {"time": "time × √(2g/a)", "front": "distance / a"}


def build_tables(model: Water) -> Frame:
    """Return the particles, the ball and the charts."""
    tank = model.tank
    state = tank.state[:, np.argsort(tank.state[ID_ROW, : tank.count])]
    measurements = {
        "speed_m_s": np.hypot(state[2], state[3]),
        "pressure_kpa": np.maximum(state[4] - 1, 0) * np.float32(WATER_KG_M3 * model.settings.sound_speed**2 / 1000),
    }
    tables = {
        "particles": zip_columns(("x_m", "y_m"), tank.to_world(state[:2])) | measurements,
        "ball": zip_columns(("x_m", "y_m"), tank.to_world(tank.ball[:2, None])) if model.settings.ball else {},
        "depths": model.pressure_profile,
    }
    if model.settings.scene == "dam":
        tables["front"] = rename_columns(model.front.columns(), **FRONT_HEADINGS)
        tables["experiment"] = rename_columns(MARTIN_MOYCE, **FRONT_HEADINGS)
    return tables
