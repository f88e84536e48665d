"""Outlines of the animals and the boat. An animal is about 1 wide, stands on the origin and faces right."""

import math
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from sims.arrays import F32Cube, F64Matrix, U8Vector
from sims.simulation import Layer
from sims.toolkit.viewport import Viewport

LandscapeMaterial = IntEnum("LandscapeMaterial", "SKY SUN CLOUD FAR_HILL HILL TREE WATER RIPPLE SAND GRASS", start=0)
SpriteMaterial = IntEnum("SpriteMaterial", "FEATHER WING COMB BEAK FUR BIB SOCK HULL PLANK SHADOW WAKE", start=0)
#: A material, and an outline as a row of x and a row of y.
Shape = tuple[int, F64Matrix]
#: The maximum number of vertices in one shape of a sprite.
MAX_VERTICES = 56


def build_polygon(*coordinates: float) -> F64Matrix:
    """Return the polygon through x, y, x, y and so on."""
    return np.array(coordinates, float).reshape(-1, 2).T


def build_rounded_polygon(*coordinates: float) -> F64Matrix:
    """Round a polygon by cutting its corners (Chaikin 1974). A corner that is given twice stays sharp."""
    outline = build_polygon(*coordinates)
    for _ in range(2):
        next_vertices = np.roll(outline, -1, axis=1)
        outline = np.stack(
            [0.75 * outline + 0.25 * next_vertices, 0.25 * outline + 0.75 * next_vertices], axis=2
        ).reshape(2, -1)
    return outline


def build_ellipse(x: float, y: float, x_radius: float, y_radius: float, vertex_count: int = 20) -> F64Matrix:
    angle = np.linspace(0, 2 * np.pi, vertex_count, endpoint=False)
    return np.array([x + x_radius * np.cos(angle), y + y_radius * np.sin(angle)])


def transform_shapes(shapes: list[Shape], x: float, y: float, x_scale: float, y_scale: float) -> list[Shape]:
    """Scale `shapes`, then translate them by (x, y)."""
    scale, shift = np.array([[x_scale], [y_scale]]), np.array([[x], [y]])
    return [(material, outline * scale + shift) for material, outline in shapes]


def build_shape_layer(shapes: list[Shape], viewport: Viewport) -> Layer:
    """Return `shapes` as polygons in stage coordinates, in drawing order."""
    outlines = [np.array(viewport.to_stage(*outline), np.float32) for _, outline in shapes]
    return {
        "xs": [outline[0] for outline in outlines],
        "ys": [outline[1] for outline in outlines],
        "stuff": np.array([material for material, _ in shapes], np.uint8),
    }


class Sprite(NamedTuple):
    """Shapes that move together. Each is padded to MAX_VERTICES with its last vertex, so one array holds them all."""

    materials: U8Vector
    outlines: F32Cube

    @classmethod
    def from_shapes(cls, *shapes: Shape) -> Sprite:
        padded = [np.pad(outline, ((0, 0), (0, MAX_VERTICES - outline.shape[1])), "edge") for _, outline in shapes]
        return cls(np.array([material for material, _ in shapes], np.uint8), np.array(padded, np.float32))

    def rotate(self, angle: float) -> Sprite:
        cos, sin = math.cos(angle), math.sin(angle)
        return Sprite(self.materials, np.array([[cos, -sin], [sin, cos]], np.float32) @ self.outlines)


#: A sprite, its x and y, and its x and y scales. A negative scale mirrors it.
Pose = tuple[Sprite, float, float, float, float]


def build_sprite_layer(poses: list[Pose], viewport: Viewport) -> Layer:
    """Return the shapes of `poses` as polygons in stage coordinates, in drawing order."""
    materials, outlines = zip(*(pose[0] for pose in poses), strict=True)
    transforms = np.array([pose[1:] for pose in poses])
    transforms[:, 0], transforms[:, 1] = viewport.to_stage(transforms[:, 0], transforms[:, 1])
    by_shape = transforms.astype(np.float32).repeat([*map(len, materials)], axis=0)[:, :, None]
    vertices = np.concatenate(outlines) * by_shape[:, 2:] + by_shape[:, :2]
    return {"xs": vertices[:, 0], "ys": vertices[:, 1], "stuff": np.concatenate(materials)}


# fmt: off
CHICKEN = Sprite.from_shapes(
    (SpriteMaterial.BEAK, build_polygon(
        -.09, .24, -.09, 0, .03, 0, -.05, .04, -.05, .22, .06, .22, .06, 0, .18, 0, .1, .04, .1, .24,
    )),
    (SpriteMaterial.COMB, build_rounded_polygon(
        .08, .78, .03, .95, .13, .95, .14, .88, .15, 1.02, .24, 1, .22, .88, .28, .97, .35, .91, .27, .78,
    )),
    (SpriteMaterial.WING, build_rounded_polygon(
        -.2, .4, -.52, .52, -.5, .62, -.38, .58, -.5, .74, -.4, .78, -.32, .66, -.32, .84, -.2, .76, -.14, .5,
    )),
    (SpriteMaterial.BEAK, build_polygon(.3, .77, .46, .71, .3, .65)),
    (SpriteMaterial.FEATHER, build_rounded_polygon(
        -.4, .7, -.4, .7, -.2, .54, .02, .54, .04, .84, .2, .89, .35, .8, .32, .62, .42, .42, .26, .16, -.12, .13,
        -.38, .32,
    )),
    (SpriteMaterial.COMB, build_ellipse(.32, .6, .04, .06, 10)),
    (SpriteMaterial.WING, build_rounded_polygon(-.27, .46, -.27, .46, 0, .47, .18, .46, .14, .27, -.12, .25)),
    (SpriteMaterial.SOCK, build_ellipse(.23, .745, .026, .026, 10)),
)
FOX = Sprite.from_shapes(
    (SpriteMaterial.FUR, build_rounded_polygon(
        0, 0, 0, 0, -.42, -.02, -.6, .26, -.46, .7, -.46, .7, -.26, .46, -.26, .2, 0, .16,
    )),
    (SpriteMaterial.BIB, build_polygon(
        -.535, .44, -.46, .7, -.36, .58, -.295, .47, -.38, .5, -.41, .41, -.47, .48,
    )),
    (SpriteMaterial.FUR, build_rounded_polygon(
        -.22, 0, -.22, 0, -.26, .3, -.04, .52, .02, .74, .32, .7, .34, .42, .26, .2, .27, 0, .27, 0,
    )),
    (SpriteMaterial.BIB, build_rounded_polygon(.1, .66, .33, .66, .34, .44, .24, .24, .24, .24, .11, .44)),
    (SpriteMaterial.SOCK, build_rounded_polygon(
        .17, .17, .17, .17, .265, .17, .265, .17, .27, .06, .35, .04, .35, 0, .35, 0, .17, 0, .17, 0,
    )),
    (SpriteMaterial.SOCK, build_polygon(.15, .86, .26, 1.07, .32, .82)),
    (SpriteMaterial.BIB, build_rounded_polygon(
        -.06, .66, -.06, .66, .2, .8, .55, .68, .55, .68, .3, .56, .1, .56,
    )),
    (SpriteMaterial.FUR, build_rounded_polygon(
        -.07, .66, -.07, .66, 0, .84, .02, 1.09, .02, 1.09, .16, .92, .32, .9, .38, .76, .55, .7, .55, .7, .3, .65,
        .14, .7,
    )),
    (SpriteMaterial.SOCK, build_polygon(.04, .87, .04, 1.02, .12, .9)),
    (SpriteMaterial.SOCK, build_ellipse(.545, .69, .035, .03, 10)),
    (SpriteMaterial.SOCK, build_ellipse(.28, .78, .024, .028, 10)),
)
#: The boat is 1 long, with its waterline at 0.
BOAT = Sprite.from_shapes(
    (SpriteMaterial.WAKE, build_ellipse(0, -.02, .56, .1)),
    (SpriteMaterial.HULL, build_rounded_polygon(
        -.5, .46, -.5, .46, -.25, .32, .25, .32, .5, .46, .5, .46, .44, .1, .32, -.04, -.32, -.04, -.44, .1,
    )),
    (SpriteMaterial.PLANK, build_rounded_polygon(
        -.51, .5, -.51, .5, -.25, .36, .25, .36, .51, .5, .51, .5, .495, .41, .495, .41, .25, .27, -.25, .27, -.495,
        .41, -.495, .41,
    )),
)
OAR = Sprite.from_shapes(
    (SpriteMaterial.PLANK, build_polygon(
        -.02, .06, .02, .06, .02, -.3, .06, -.36, .05, -.6, -.05, -.6, -.06, -.36, -.02, -.3,
    )),
)
CLOUD: Shape = LandscapeMaterial.CLOUD, build_rounded_polygon(
    -1.1, 0, -.9, .3, -.5, .25, -.3, .7, .3, .6, .4, .3, 1, .3, 1.1, 0,
)
FIR: Shape = LandscapeMaterial.TREE, build_rounded_polygon(
    -.3, 0, -.3, 0, -.15, .55, 0, 1, 0, 1, .15, .55, .3, 0, .3, 0,
)
# fmt: on
SHADOW = Sprite.from_shapes((SpriteMaterial.SHADOW, build_ellipse(-0.03, 0.01, 0.42, 0.07)))
ALARM = Sprite.from_shapes(
    (SpriteMaterial.FEATHER, build_ellipse(-0.2, 1.08, 0.2, 0.2)),
    (SpriteMaterial.COMB, build_polygon(-0.24, 1.22, -0.16, 1.22, -0.18, 1.04, -0.22, 1.04)),
    (SpriteMaterial.COMB, build_ellipse(-0.2, 0.975, 0.035, 0.035, 10)),
)
