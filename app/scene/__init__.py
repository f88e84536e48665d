"""A 3-D stage, described as marks that are bound to a simulation's layers.

    Scene(Floor(), Mesh("sheet", faces="faces"), Spheres("balls", radius="radius", colour="tomato"))

A mark draws one object for each row of its layer. A number or a colour is the same for every row. Any other string
names a column: "radius" in the mark's own layer, or "weave.u" in another that has as many rows. A mark whose layer is
missing or empty draws nothing. The y axis points up unless `up="z"`, and colours from `livefig.theme` follow light and
dark.
"""

from .axes import Axes
from .cameras import Camera, FittedCamera, Follow
from .colours import ColourMap, Weave
from .marks import (
    Arrows,
    Box,
    Ellipsoid,
    Globes,
    Hoop,
    Labels,
    Lines,
    Look,
    Mark,
    Mesh,
    Part,
    Points,
    Rings,
    Rod,
    Solids,
    Spheres,
)
from .scene import Scene
from .scenery import Floor, Mountains, Stars
from .values import Triple, Value, When

__all__ = [
    "Arrows",
    "Axes",
    "Box",
    "Camera",
    "ColourMap",
    "Ellipsoid",
    "FittedCamera",
    "Floor",
    "Follow",
    "Globes",
    "Hoop",
    "Labels",
    "Lines",
    "Look",
    "Mark",
    "Mesh",
    "Mountains",
    "Part",
    "Points",
    "Rings",
    "Rod",
    "Scene",
    "Solids",
    "Spheres",
    "Stars",
    "Triple",
    "Value",
    "Weave",
    "When",
]
