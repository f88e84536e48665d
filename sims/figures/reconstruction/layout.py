"""The three panes of the stage, and clipping to their edges."""

import numpy as np
from numba import njit

from sims import Layer, View
from sims.arrays import F64Cube
from sims.toolkit.viewport import Viewport

from .camera import Camera

#: The viewpoint of the large pane.
OBSERVER = Camera(0, 38, 24, focal_px=1880, size_px=(800, 660))
IMAGE = View(0, 640, 480, 0)


class Layout:
    """The images are beside the overview, or under it on a narrow stage."""

    def __init__(self, is_narrow: bool) -> None:
        self.is_narrow = is_narrow
        self.overview = Viewport(View(0, 8, 0, 6.6), View(0, 800, 660, 0))
        if is_narrow:
            self.extent = View(-0.05, 8.05, -3.5, 7.3)
            self.images = [Viewport(View(left, left + 3.92, -3.4, -0.46), IMAGE) for left in (0, 4.08)]
        else:
            self.extent = View(0, 12.4, -0.15, 6.75)
            self.images = [Viewport(View(8.1, 12.25, bottom, bottom + 3.1125), IMAGE) for bottom in (3.4875, 0)]


def build_point_layer(pane: Viewport, pixels: np.ndarray) -> Layer:
    """Return the columns x and y for `pixels` of `pane`, whose last axis is (x, y)."""
    x, y = pane.to_stage(pixels[..., 0], pixels[..., 1])
    return {"x": x.astype(np.float32).ravel(), "y": y.astype(np.float32).ravel()}


def build_segment_layer(pane: Viewport, starts: np.ndarray, ends: np.ndarray) -> Layer:
    """Return one line with a break after each segment, which is quicker to draw than separate segments."""
    vertices = np.full((len(starts), 3, 2), np.nan)
    vertices[:, 0], vertices[:, 1] = starts, ends
    return build_point_layer(pane, vertices.clip(0, (pane.world.right, pane.world.bottom)))


def build_polygon_layer(pane: Viewport, polygons: F64Cube) -> Layer:
    """Return the columns xs and ys for convex `polygons`, clipped to `pane`."""
    clipped = clip_polygons(np.ascontiguousarray(polygons), float(pane.world.right), float(pane.world.bottom))
    xs, ys = pane.to_stage(clipped[..., 0], clipped[..., 1])
    return {"xs": xs.astype(np.float32), "ys": ys.astype(np.float32)}


def clip_line(a: float, b: float, c: float) -> list[tuple[float, float]]:
    """Return the ends of the line ax + by + c = 0 within an image. They coincide if it misses the image."""
    width, height = IMAGE.right, IMAGE.bottom
    crossings = [(x, -(a * x + c) / b) for x in (0, width) if b] + [(-(b * y + c) / a, y) for y in (0, height) if a]
    ends = sorted((x, y) for x, y in crossings if 0 <= x <= width and 0 <= y <= height) or [(0, 0)]
    return [ends[0], ends[-1]]


@njit(error_model="numpy")
def clip_polygons(polygons: F64Cube, width: float, height: float) -> F64Cube:
    """Clip convex polygons to an image (Sutherland and Hodgman 1974). Each result repeats its last vertex."""
    size = polygons.shape[1] + 4
    clipped, buffers = np.zeros((len(polygons), size, 2)), np.zeros((2, size, 2))
    for index in range(len(polygons)):
        count = polygons.shape[1]
        for i in range(count):
            buffers[0, i, 0], buffers[0, i, 1] = polygons[index, i, 0], polygons[index, i, 1]
        for edge in range(4):
            source, target, axis, kept = buffers[edge % 2], buffers[1 - edge % 2], edge // 2, 0
            limit, sign = ((width, height)[axis], -1.0) if edge % 2 else (0.0, 1.0)
            for i in range(count):
                j = (i + 1) % count
                start, end = sign * (source[i, axis] - limit), sign * (source[j, axis] - limit)
                # Rounding can make a polygon that is seen edge-on concave, and so give it more crossings.
                if start >= 0 and kept < size:
                    target[kept, 0], target[kept, 1] = source[i, 0], source[i, 1]
                    kept += 1
                if (start >= 0) != (end >= 0) and kept < size:
                    for k in range(2):
                        target[kept, k] = source[i, k] + start / (start - end) * (source[j, k] - source[i, k])
                    kept += 1
            count = kept
        for i in range(size if count else 0):
            for k in range(2):
                clipped[index, i, k] = buffers[0, min(i, count - 1), k]
    return clipped
