"""The clusters figure's settings."""

from typing import Any, ClassVar

import param

from sims.points import PointSettings, create_preset_setting
from sims.settings import Logarithmic

from .parameter_sweep import MAX_CLUSTERS

MAX_ATTEMPT = 1_000_000


class ClustersSettings(PointSettings):
    preset = create_preset_setting("blobs", "islands", "uneven", "stripes", "moons", "ring", "uniform")
    count = param.Integer(400)
    noise = param.Number(0.15)
    k = param.Integer(5, bounds=(1, MAX_CLUSTERS), label="Clusters, k", doc="How many centres there are.")
    start: param.Selector[str] = param.Selector(
        default="random",
        objects={"Random": "random", "k-means++": "plusplus"},
        doc="The centres start on points chosen at random, or by k-means++, which favours points far from the rest.",
    )
    attempt = param.Integer(11, bounds=(1, MAX_ATTEMPT), doc="Each attempt draws other starting centres.")
    pace = Logarithmic(2.5, bounds=(0.5, 60), label="Pace (moves/s)", doc="An assignment or an update is one move.")
    rescue = param.Boolean(
        False,
        label="Rescue empty clusters",
        doc="A centre with no points jumps to the point that is furthest from its own centre.",
    )
    scaling: param.Selector[str] = param.Selector(
        default="standard",
        objects={"Standardised": "standard", "As they are": "same"},
        label="Your columns",
        doc="Unless a table's columns are given the same standard deviation, the one with larger numbers decides.",
    )
    show_cells = param.Boolean(True, label="Voronoi cells", doc="Tint the region that is nearest to each centre.")
    show_spokes = param.Boolean(True, label="Spokes", doc="Join each of up to 1,000 points to its centre.")

    restart_on: ClassVar[set[str]] = {"k", "start", "attempt"}
    presets: ClassVar[dict[str, dict[Any, dict[str, Any]]]] = {
        "preset": {"islands": {"k": 9}, "uneven": {"k": 3}, "stripes": {"k": 3}, "moons": {"k": 2}, "ring": {"k": 2}}
    }
