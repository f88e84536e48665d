"""The settings of the maze figure."""

from typing import Any, ClassVar

import param

from sims.setting_group import SettingGroup
from sims.settings import Logarithmic

ALGORITHMS = {
    "A*": "astar",
    "Dijkstra": "dijkstra",
    "Greedy best-first": "greedy",
    "Breadth-first": "breadth",
    "Depth-first": "depth",
}
WORLDS = ("country", "maze", "trap", "scatter", "empty")


class MazeSettings(SettingGroup):
    algorithm: param.Selector[str] = param.Selector(
        default="astar", objects=ALGORITHMS, label="Search", doc="The search that is drawn in blue."
    )
    rival: param.Selector[str] = param.Selector(
        default="dijkstra", objects=ALGORITHMS, label="Against", doc="The search that is drawn in orange."
    )
    world: param.Selector[str] = param.Selector(
        objects=list(WORLDS), label="Map", doc="The ground under your paint. Each seed gives another."
    )
    tool: param.Selector[str] = param.Selector(
        objects=["wall", "forest", "erase", "probe"],
        label="Paint",
        doc="What a drag paints. Shift erases. Probe paints nothing, and shows f, g and h under a finger.",
    )
    heuristic: param.Selector[str] = param.Selector(
        default="octile",
        objects=["manhattan", "euclidean", "octile"],
        label="Heuristic, h",
        doc="How A* and greedy search estimate the cost from a cell to the goal.",
    )
    weight = param.Number(1.0, bounds=(0, 5), step=0.05, label="Weight on h", doc="A* ranks cells by g + weight × h.")
    neighbours: param.Selector[int] = param.Selector(
        default=8, objects=[4, 8], doc="With 8, a diagonal move costs √2, and may not cut the corner of a wall."
    )
    size = param.Integer(45, bounds=(8, 512), label="Size (cells)", doc="The cells along each side of the grid.")
    forest_cost = param.Integer(4, bounds=(1, 20), doc="A move into forest costs this many times as much as any other.")
    brush = param.Integer(1, bounds=(1, 8), doc="How broad a stroke is. Forest is painted one size broader.")
    pace = Logarithmic(1.0, bounds=(0.01, 10), doc="At 1, a search would cover the whole grid in six seconds.")

    restart_on: ClassVar[set[str]] = {"algorithm", "rival", "world"}
    work_settings: ClassVar[set[str]] = {"world", "size", "seed"}
    presets: ClassVar[dict[str, dict[Any, dict[str, Any]]]] = {"neighbours": {4: {"heuristic": "manhattan"}}}
