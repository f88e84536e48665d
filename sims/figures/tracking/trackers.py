"""The two trackers. Each turns a frame and its previous estimate into a new estimate. Points are x + iy, in pixels."""

import math
from typing import NamedTuple

import numpy as np
from numba import njit

from sims.arrays import F64Matrix, I32Matrix, U8Cube, U8Vector
from sims.media import Picture
from sims.vision.alignment import Alignment, Pyramid, Template
from sims.vision.linalg import decompose_symmetric
from sims.vision.regions import grow_spans, is_similar, unpack_colour

from .settings import TrackingSettings

#: The RMS difference of normalised patches above which the box is lost. Unrelated patches give sqrt(2).
MAX_ERROR = 1.15
#: The box is lost if a side would be stretched or shrunk by more than this factor.
MAX_STRETCH = 4.0
#: The stages in which a region's growth is shown.
GROWTH_STAGE_COUNT = 6


class BoxEstimate(NamedTuple):
    alignment: Alignment
    #: The last warp of `alignment`, or the first if the box is lost.
    warp: F64Matrix
    is_lost: bool

    @property
    def center(self) -> complex:
        return complex(self.warp[0, 2], self.warp[1, 2])

    @property
    def iteration_count(self) -> int:
        return len(self.alignment.warps) - 1


class RegionEstimate(NamedTuple):
    seed: complex
    center: complex
    area: int
    is_lost: bool
    iteration_count: int = GROWTH_STAGE_COUNT - 1


class BoxTracker:
    def __init__(self, settings: TrackingSettings, pyramid: Pyramid, center: complex, size: complex) -> None:
        self.settings = settings
        self.template = Template(pyramid, (center.real, center.imag), size.real, size.imag, settings.levels)
        warp, patch = self.template.initial_warp, self.template.patches[0]
        self.initial_estimate = BoxEstimate(Alignment([warp], [0.0], [0]), warp, False)
        self.is_flat = float(patch.pixels.std()) < 0.9
        (smaller, larger), vectors = decompose_symmetric(patch.hessian[:2, :2].copy())
        #: The ratio of the structure tensor's eigenvalues, and the direction in which motion is hardest to see.
        self.eigenvalue_ratio = max(float(smaller / larger), 0.0) if larger > 0 else 0.0
        self.weak_direction = complex(*vectors[0])

    def track_frame(self, picture: Picture, pyramid: Pyramid, previous: BoxEstimate) -> BoxEstimate:
        alignment = self.template.align(pyramid, previous.warp, self.settings.method, self.settings.max_iterations)
        (a, b, x), (c, d, y), _ = alignment.warps[-1].tolist()
        stretch = max(math.hypot(a, c), math.hypot(b, d))
        is_valid = stretch < MAX_STRETCH and a * d - b * c > stretch / MAX_STRETCH
        is_inside = 0 <= x < picture.width and 0 <= y < picture.height
        if is_valid and is_inside and alignment.errors[-1] < MAX_ERROR:
            return BoxEstimate(alignment, alignment.warps[-1], False)
        return BoxEstimate(alignment, previous.warp, True)


class ColourTracker:
    def __init__(self, settings: TrackingSettings, picture: Picture, point: complex) -> None:
        x, y = min(max(round(point.real), 0), picture.width - 1), min(max(round(point.imag), 0), picture.height - 1)
        self.settings, self.colour = settings, picture.rgb[y, x].copy()
        self.initial_estimate = self._measure_region(picture, complex(x, y))

    def track_frame(self, picture: Picture, pyramid: Pyramid, previous: RegionEstimate) -> RegionEstimate:
        center = previous.center
        x, y = find_seed(picture.rgb, int(center.real), int(center.imag), self.colour, self.settings.tolerance)
        return self._measure_region(picture, complex(x, y)) if x >= 0 else previous._replace(area=0, is_lost=True)

    def grow_region(self, picture: Picture, seed: complex) -> I32Matrix:
        return grow_spans(picture.rgb, int(seed.real), int(seed.imag), self.colour, self.settings.tolerance)

    def _measure_region(self, picture: Picture, seed: complex) -> RegionEstimate:
        y, start, stop = self.grow_region(picture, seed).T.astype(np.float64)
        lengths = stop - start
        area = lengths.sum()
        return RegionEstimate(seed, complex(lengths @ (start + stop - 1) / 2, lengths @ y) / area, int(area), False)


@njit(boundscheck=False)
def find_seed(rgb: U8Cube, near_x: int, near_y: int, reference: U8Vector, tolerance: int) -> tuple[int, int]:
    """Return the nearest (x, y) of a coarse grid that is similar to `reference`, as are 4 neighbours, or (-1, -1)."""
    colour = unpack_colour(reference)
    best_distance, seed = np.inf, (-1, -1)
    for y in range(2 + (near_y - 2) % 4, rgb.shape[0] - 2, 4):
        for x in range(2 + (near_x - 2) % 4, rgb.shape[1] - 2, 4):
            distance = (x - near_x) ** 2 + (y - near_y) ** 2
            if distance < best_distance and is_similar(rgb, x, y, colour, tolerance):
                match_count = 0
                for dx, dy in (-2, 0), (2, 0), (0, -2), (0, 2):
                    match_count += is_similar(rgb, x + dx, y + dy, colour, tolerance)
                if match_count == 4:
                    best_distance, seed = distance, (x, y)
    return seed
