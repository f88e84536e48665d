"""A loss as a 3-D mesh, scaled to within 1 of the origin. Height is the scene's y, and the loss's y runs along -z."""

from functools import cached_property
from typing import Any

import numpy as np

from sims.arrays import F64Matrix
from sims.descent import Loss
from sims.pointer import Pointer, View
from sims.simulation import Frame, Layer
from sims.toolkit.layers import freeze, triangulate_grid, zip_columns

from .contours import MAX_LOSS, ContourMap

SAMPLE_COUNT = 110
MAX_HEIGHT = 0.62
#: The height of lines above the mesh, whose flat triangles would otherwise hide parts of them.
LINE_OFFSET = 0.006
#: Each of a run's first steps is subdivided into segments of about this length, up to a maximum count.
SEGMENT_LENGTH, MAX_SEGMENTS, MAX_SUBDIVIDED_STEPS = 0.04, 16, 150


class SurfaceMesh:
    """Height is logarithmic in the loss above its minimum, so that steep walls do not flatten the valleys."""

    def __init__(self, loss: Loss, view: View) -> None:
        self.contours = contours = ContourMap(loss, view, SAMPLE_COUNT)
        self.center = (view.left + view.right) / 2, (view.bottom + view.top) / 2
        self.radius = max(view.width, view.height) / 2
        #: The bounds of what is drawn, which are just past the edges of the mesh.
        self.half_extent = 0.53 * np.array([view.width, view.height]) / self.radius
        sorted_losses = contours.sorted_losses
        self.min_loss = sorted_losses[0]
        self.loss_range = max(sorted_losses[-1] - sorted_losses[0], 1e-100)
        #: Below about this excess loss, height is linear in it.
        self.linear_threshold = max(sorted_losses[len(sorted_losses) // 3] - sorted_losses[0], 1e-30 * self.loss_range)

    def get_heights(self, losses: Any) -> Any:
        excess = np.clip(losses, self.min_loss, MAX_LOSS) - self.min_loss
        fractions = np.log1p(excess / self.linear_threshold) / np.log1p(self.loss_range / self.linear_threshold)
        return MAX_HEIGHT * np.minimum(fractions, 1.2)

    def to_scene(self, xy: Any, losses: Any, offset: float = LINE_OFFSET) -> F64Matrix:
        """Convert rows of the loss's x and y to rows of x, y and z. Points outside the mesh are NaN."""
        x, y = (np.asarray(xy) - np.reshape(self.center, (2, 1))) / self.radius
        is_inside = (np.abs(x) < self.half_extent[0]) & (np.abs(y) < self.half_extent[1])
        return np.where(is_inside, [x, self.get_heights(losses) + offset, -y], np.nan)

    def project_path(self, path: F64Matrix) -> tuple[F64Matrix, Any]:
        """Project `path` onto the mesh, so that no step passes through it. Return it, and each step's column."""
        lengths = np.nan_to_num(np.hypot(*np.diff(path))) / self.radius
        segment_counts = np.ceil(np.clip(lengths / SEGMENT_LENGTH, 1, MAX_SEGMENTS)).astype(np.intp)
        segment_counts[MAX_SUBDIVIDED_STEPS:] = 1
        step_columns = np.concatenate([[0], np.cumsum(segment_counts)])
        x, y = (np.interp(np.arange(step_columns[-1] + 1), step_columns, row) for row in path)
        return self.to_scene([x, y], self.contours.loss.evaluate(x, y), offset=0.02), step_columns

    @cached_property
    def layers(self) -> Frame:
        """The vertices, the faces and the contours."""
        contours = self.contours
        losses = np.where(contours.is_undefined, self.min_loss, contours.losses).ravel()
        x, y = (grid.ravel() for grid in np.meshgrid(contours.xs, contours.ys))
        limits = np.concatenate([contours.sorted_losses[:1], contours.levels, contours.sorted_losses[-1:]])
        colour_values = np.interp(losses, limits, np.linspace(0, 1, len(limits)))

        vertices = self.to_scene([x, y], losses, offset=0)
        faces = triangulate_grid(*contours.losses.shape)
        faces = faces[:, ~contours.is_undefined.ravel()[faces].any(axis=0)]

        rings = [
            self.to_scene(xy, np.full(xy.shape[1], level))
            for level, xy in zip(contours.levels, contours.lines, strict=True)
        ]
        return {
            "ground": build_3d_layer(freeze(vertices)) | {"height": freeze(colour_values)},
            "faces": zip_columns("abc", freeze(faces)),
            "rings": build_3d_layer(freeze(np.concatenate([np.zeros((3, 0)), *rings], axis=1))),
        }

    def raycast(self, event: Pointer) -> tuple[float, float] | None:
        """Return the loss's x and y where the pointer's ray first hits the mesh, or None."""
        eye = np.array(event.eye)
        direction = np.array([event.x, event.y, event.z]) - eye
        distance = np.sqrt(direction @ direction)
        scene_x, scene_y, scene_z = eye[:, None] + direction[:, None] * (1 + np.linspace(-2, 2, 4000) / distance)
        x, y = self.center[0] + scene_x * self.radius, self.center[1] - scene_z * self.radius
        view = self.contours.view
        is_inside = (view.left <= x) & (x <= view.right) & (view.bottom <= y) & (y <= view.top)
        is_above = scene_y > self.get_heights(self.contours.loss.evaluate(x, y))
        hits = np.nonzero(is_inside[1:] & is_above[:-1] & ~is_above[1:])[0]
        return (float(x[hits[0]]), float(y[hits[0]])) if len(hits) else None


def build_3d_layer(positions: F64Matrix) -> Layer:
    """Return rows of x, y and z as a layer, which is empty if all of them are NaN."""
    return zip_columns("xyz", positions[:, :0] if np.isnan(positions).all() else positions)
