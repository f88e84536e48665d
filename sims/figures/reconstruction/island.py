"""The scene: a lighthouse, a cottage and trees, as convex solids with feature points along their edges."""

import math
from typing import NamedTuple

import numpy as np
from numba import njit

from sims import chance
from sims.arrays import BoolVector, F64Matrix, F64Vector, I32Vector

GRASS, SAND, WHITE, BRICK, SLATE, GLASS, LEAF, WOOD = range(8)
SHADE_COUNT, MAX_VERTICES = 6, 12
LIGHT = np.array([-0.55, -0.6, 0.58])


class Face(NamedTuple):
    #: Anticlockwise, seen from outside.
    vertices: F64Matrix
    material: int


def build_ring(x: float, y: float, z: float, radius: float, side_count: int) -> F64Matrix:
    angles = (np.arange(side_count) + 0.5) * (2 * math.pi / side_count)
    return np.array([x + radius * np.cos(angles), y + radius * np.sin(angles), np.full(side_count, z)]).T


def build_prism(bottom: F64Matrix, top: F64Matrix, material: int) -> list[Face]:
    """Return the sides that join two polygons, and then the polygons themselves."""
    sides = [np.array([bottom[i - 1], bottom[i], top[i], top[i - 1]]) for i in range(len(bottom))]
    return [Face(vertices, material) for vertices in (*sides, top, bottom[::-1])]


def build_stack(x: float, y: float, side_count: int, *sections: tuple[float, float, float, int]) -> list[list[Face]]:
    """Return solids on top of each other, from each one's height, bottom radius, top radius and material."""
    solids, z = [], 0.0
    for height, bottom_radius, top_radius, material in sections:
        rings = build_ring(x, y, z, bottom_radius, side_count), build_ring(x, y, z + height, top_radius, side_count)
        solids.append(build_prism(*rings, material))
        z += height
    return solids


def build_cottage(left: float, right: float, front: float, back: float) -> list[Face]:
    middle = (front + back) / 2
    gable = [(front, 0), (back, 0), (back, 1.5), (middle, 2.6), (front, 1.5)]
    left_end, right_end = (np.array([(x, y, z) for y, z in gable]) for x in (left, right))
    faces = build_prism(left_end, right_end, WHITE)
    faces[3:5] = [face._replace(material=BRICK) for face in faces[3:5]]
    # A door or a window lies in the plane of its wall, so it leaves the solid as it is.
    corners = [(left, front), (right, front), (right, back), (left, back)]
    for wall, ((x0, y0), (x1, y1)) in enumerate(zip(corners, corners[1:] + corners[:1], strict=True)):
        for start in (0.35,) if wall % 2 else (0.1, 0.4, 0.7):
            is_door, end = wall == 0 and start == 0.4, start + (0.3 if wall % 2 else 0.2)
            bottom = 0 if is_door else 0.6
            outline = (start, bottom), (end, bottom), (end, 1.2), (start, 1.2)
            vertices = np.array([(x0 + t * (x1 - x0), y0 + t * (y1 - y0), z) for t, z in outline])
            faces.append(Face(vertices, WOOD if is_door else SLATE))
    return faces


class Island:
    """The faces of all solids, as arrays. The solids of the ground come first."""

    def __init__(self) -> None:
        ground = [[Face(build_ring(0, 0, 0, radius, 12), material)] for radius, material in ((5.1, SAND), (4.6, GRASS))]
        tower = [(1.0, 1 - 0.1 * i, 0.9 - 0.1 * i, (WHITE, BRICK)[i % 2]) for i in range(4)]
        lantern = (0.16, 0.88, 0.88, SLATE), (0.65, 0.45, 0.45, GLASS), (0.6, 0.66, 0.01, BRICK)
        solids = [*build_stack(-1.7, 0.5, 8, *tower, *lantern), build_cottage(0.1, 3.1, -1.3, 0.7)]
        for x, y, size in (-3.8, -0.3, 0.75), (0.6, 3.1, 1.25), (2.7, 2.6, 0.95):
            solids += build_stack(x, y, 6, (0.45 * size, 0.13, 0.13, WOOD), (2.2 * size, 0.8 * size, 0.01, LEAF))
        faces = [face for solid in ground + solids for face in solid]
        counts = [len(solid) for solid in ground + solids]
        #: Each polygon repeats its last vertex up to MAX_VERTICES.
        self.polygons = np.array([face.vertices.take(range(MAX_VERTICES), 0, mode="clip") for face in faces])
        a, b, c = self.polygons[:, :3].transpose(1, 0, 2)
        normals = np.cross(b - a, c - b)
        normals /= np.sqrt((normals**2).sum(axis=1, keepdims=True))
        #: A point p is outside a face if plane[:3] @ p > plane[3].
        self.planes = np.column_stack([normals, (normals * a).sum(axis=1)])
        #: The faces of solid i run from starts[i] to starts[i + 1]. The ground hides nothing, and is left out.
        self.starts = np.cumsum(counts).astype(np.int32)[len(ground) - 1 :]
        shades = np.minimum(SHADE_COUNT * (1 + normals @ LIGHT) / 2, SHADE_COUNT - 1).astype(np.int32)
        self.colours = SHADE_COUNT * np.array([face.material for face in faces], np.int32) + shades
        vertices = [np.concatenate([face.vertices for face in solid]) for solid in ground + solids]
        #: The bounding box of each face's solid.
        self.lower = np.repeat([points.min(axis=0) for points in vertices], counts, axis=0)
        self.upper = np.repeat([points.max(axis=0) for points in vertices], counts, axis=0)

    def sample_points(self, seed: int, count: int) -> F64Matrix:
        """Return `count` points on the edges, where a feature detector would find them."""
        starts = self.polygons.reshape(-1, 3)
        edges = np.roll(self.polygons, -1, axis=1).reshape(-1, 3) - starts
        cumulative = np.sqrt((edges**2).sum(axis=1)).cumsum()
        # Multiples of the golden ratio are spread more evenly than random numbers.
        offset, jitter = chance.uniform(seed, 1, 1)[0, 0], chance.uniform(seed, count, 1)[:, 0]
        distances = (offset + np.arange(count) * (math.sqrt(5) - 1) / 2 + jitter / count) % 1 * cumulative[-1]
        indices = cumulative.searchsorted(distances)
        lengths = np.diff(cumulative, prepend=0)[indices]
        return starts[indices] + edges[indices] * (1 - (cumulative[indices] - distances) / lengths)[:, None]

    def sort_visible_faces(self, eye: F64Vector) -> np.ndarray:
        """Return the indices of the faces that face `eye`, from back to front, for the painter's algorithm."""
        offsets = (self.lower + self.upper)[:, :2] / 2 - eye[:2]
        vertical_gaps = np.maximum(self.lower[:, 2] - eye[2], eye[2] - self.upper[:, 2])
        distances = np.hypot(*offsets.T) + 1e-3 * vertical_gaps
        distances[: self.starts[0]] = np.inf
        order = np.argsort(-distances, kind="stable")
        return order[(self.planes[:, :3] @ eye > self.planes[:, 3])[order]]


@njit(boundscheck=False, error_model="numpy")
def find_unoccluded(points: F64Matrix, eye: F64Vector, planes: F64Matrix, starts: I32Vector) -> BoolVector:
    """Return which `points` have a line of sight to `eye` that crosses no solid (Cyrus and Beck 1978)."""
    is_visible = np.empty(len(points), np.bool_)
    for index in range(len(points)):
        x, y, z = points[index, 0], points[index, 1], points[index, 2]
        is_visible[index] = True
        for solid in range(len(starts) - 1):
            # The part of the segment, from 0 at the point to 1 at the eye, that is inside every plane so far.
            enter, leave = 1e-4, 1.0
            for face in range(starts[solid], starts[solid + 1]):
                a, b, c, d = planes[face, 0], planes[face, 1], planes[face, 2], planes[face, 3]
                start, end = a * x + b * y + c * z - d - 1e-9, a * eye[0] + b * eye[1] + c * eye[2] - d - 1e-9
                if start > 0:
                    enter = max(enter, start / (start - end)) if end <= 0 else 1.0
                elif end > 0:
                    leave = min(leave, start / (start - end))
                if enter >= leave:
                    break
            if enter < leave:
                is_visible[index] = False
                break
    return is_visible
