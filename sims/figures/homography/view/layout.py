"""Where the cover, the scene and the matrix go on the stage. Its y axis points up, and a picture's points down."""

from typing import NamedTuple

import numpy as np

from sims import Layer, View
from sims.arrays import F64Matrix, F64Vector, U8Cube


class Panel(NamedTuple):
    """A picture of `width` by `height` pixels, each `scale` units of the stage wide."""

    left: float
    top: float
    scale: float
    width: int
    height: int

    def from_pixels(self, points: F64Matrix) -> tuple[F64Vector, F64Vector]:
        scale = self.scale
        return points[:, 0] * scale + (self.left + scale / 2), (self.top - scale / 2) - points[:, 1] * scale

    def from_fractions(self, fractions: F64Matrix) -> tuple[F64Vector, F64Vector]:
        return self.from_pixels(fractions * (self.width, self.height) - 0.5)

    def to_fractions(self, x: float, y: float) -> F64Vector:
        return np.array([(x - self.left) / (self.scale * self.width), (self.top - y) / (self.scale * self.height)])

    def build_image_layer(self, image: U8Cube) -> Layer:
        right, bottom = self.left + self.scale * self.width, self.top - self.scale * self.height
        # Freezing the layer makes only this view read-only.
        return {"image": [image.view()], "left": [self.left], "right": [right], "top": [self.top], "bottom": [bottom]}


def fit_panel(view: View, box: tuple[float, float, float, float], shape: tuple[int, ...]) -> Panel:
    """Centre a picture of `shape` in `box`: left, top, width and height as fractions of `view`, from its top left."""
    left, top, width, height = box
    scale = min(width * view.width / shape[1], height * view.height / shape[0])
    x, y = view.left + (left + width / 2) * view.width, view.top - (top + height / 2) * view.height
    return Panel(x - scale * shape[1] / 2, y + scale * shape[0] / 2, scale, shape[1], shape[0])


class Layout:
    """The cover is beside the scene, or above it on a narrow stage."""

    def __init__(self, view: View, cover_shape: tuple[int, ...], scene_shape: tuple[int, ...]) -> None:
        if view.is_narrow:
            boxes = (0.03, 0.07, 0.33, 0.32), (0.03, 0.42, 0.94, 0.56)
            columns, rows, title = (0.56, 0.76, 0.96), (0.19, 0.245, 0.3), (0.43, 0.15)
        else:
            boxes = (0.02, 0.08, 0.25, 0.6), (0.29, 0.08, 0.69, 0.885)
            columns, rows, title = (0.092, 0.181, 0.27), (0.83, 0.885, 0.94), (0.02, 0.78)
        self.cover, self.scene = fit_panel(view, boxes[0], cover_shape), fit_panel(view, boxes[1], scene_shape)
        self.matrix_x = [view.left + column * view.width for _ in rows for column in columns]
        self.matrix_y = [view.top - row * view.height for row in rows for _ in columns]
        self.title_x = [view.left + x * view.width for x in (boxes[0][0], title[0])]
        self.title_y = [self.cover.top + 0.012 * view.height, view.top - title[1] * view.height]
        if not view.is_narrow:
            self.title_x.append(self.scene.left)
            self.title_y.append(self.scene.top + 0.012 * view.height)
