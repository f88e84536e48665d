"""The river, its banks and the animals.

The stage is 10 tall, with the state graph at the bottom. In scene coordinates, y = 0 is the bottom edge of the scene.
"""

import math
from functools import cached_property

import numpy as np

from sims.pointer import Pointer, View
from sims.river.puzzle import Puzzle
from sims.simulation import Layer
from sims.toolkit.layers import freeze_layer, smoothstep
from sims.toolkit.viewport import Viewport

from ..animal_positions import Animals
from ..timeline import BOARDING_FRACTION, Crossing
from .shapes import (
    ALARM,
    BOAT,
    CHICKEN,
    CLOUD,
    FIR,
    FOX,
    OAR,
    SHADOW,
    LandscapeMaterial,
    Pose,
    Shape,
    build_ellipse,
    build_polygon,
    build_shape_layer,
    transform_shapes,
)

#: The scene extends beyond these bounds, to fill a wider or taller stage.
VIEWPORT = Viewport(bounds=View(-5, 5, 4.1, 10), world=View(-5, 5, 0, 5.9))
WATERLINE, HORIZON = 0.75, 3.05
#: The river's fraction of the stage's width, and the width of a seat relative to a passenger's size.
RIVER_FRACTION, SEAT_WIDTH = 0.37, 0.72

#: The x and y of an animal's feet, and its size.
Placement = tuple[float, float, float]


def get_rowed_fraction(progress: float) -> float:
    """Return the fraction of the river that the boat has covered, at `progress` through a crossing."""
    return smoothstep(min(max((progress - BOARDING_FRACTION) / (1 - 2 * BOARDING_FRACTION), 0.0), 1.0))


class Scene:
    """Each animal has a fixed position on each bank. Events must be in scene coordinates."""

    def __init__(self, puzzle: Puzzle, view: View) -> None:
        self.puzzle, self.view = puzzle, view
        self.half_width = view.width / 2
        self.shore_x = RIVER_FRACTION * self.half_width
        self.bank_placements, size = self._lay_out_bank()
        self.seat_count = min(puzzle.boat, len(self.bank_placements))
        self.passenger_size = min(size, 1.25 * self.shore_x / (SEAT_WIDTH * self.seat_count + 0.6))
        self.boat_length = self.passenger_size * (SEAT_WIDTH * self.seat_count + 0.6)

    def _lay_out_bank(self) -> tuple[list[Placement], float]:
        """Arrange the foxes behind the chickens on the right bank, in the rows that maximise their size."""
        counts, bank_width = (self.puzzle.chickens, self.puzzle.foxes), self.half_width - self.shore_x - 0.45

        def get_row_count(column_count: int) -> int:
            return sum(math.ceil(count / column_count) for count in counts)

        def get_animal_size(column_count: int) -> float:
            return min(1.4, bank_width / (1.02 * column_count + 0.2), 3.0 / (0.85 * get_row_count(column_count) + 0.2))

        column_count = max(
            range(1, max(counts) + 1), key=lambda column_count: (get_animal_size(column_count), column_count)
        )
        placements, row, row_pitch = [], 0, min(1.3, 2.15 / max(get_row_count(column_count) - 1, 1))
        for count in counts:
            for index in range(count):
                animal_row, column = row + index // column_count, index % column_count
                inset = bank_width * (column + 0.55 + 0.15 * (animal_row % 2)) / (column_count + 0.2)
                placements.append(
                    (self.half_width - 0.2 - inset, 0.35 + row_pitch * animal_row, get_animal_size(column_count))
                )
            row += math.ceil(count / column_count)
        return placements, get_animal_size(column_count)

    def get_boat_x(self, fraction: float) -> float:
        """`fraction` is 0 at the left bank and 1 at the right."""
        return (2 * fraction - 1) * (self.shore_x - self.boat_length / 2 - 0.1)

    def get_placements(self, crossing: Crossing) -> tuple[list[Placement], float]:
        """Return every animal's placement, and the boat's x."""
        right_bank, is_from_right, crew, progress, _ = crossing
        rowed_fraction = get_rowed_fraction(progress)
        boat_x = self.get_boat_x(1 - rowed_fraction if is_from_right else rowed_fraction)
        ashore = smoothstep(max(1 - min(progress, 1 - progress) / BOARDING_FRACTION, 0.0))
        landed = right_bank ^ crew if progress > 0.5 else right_bank
        placements = [
            (x if animal in landed else -x, y, size) for animal, (x, y, size) in enumerate(self.bank_placements)
        ]
        for seat, animal in enumerate(sorted(crew)):
            seat_offset = (seat - (len(crew) - 1) / 2) * SEAT_WIDTH * self.passenger_size
            seat_x = boat_x + (seat_offset if is_from_right else -seat_offset)
            aboard = np.array([seat_x, WATERLINE + 0.12 * self.passenger_size, self.passenger_size])
            x, y, size = aboard + ashore * (placements[animal] - aboard)
            placements[animal] = x, y + 2.4 * ashore * (1 - ashore), size
        return placements, boat_x

    def get_poses(
        self, placements: list[Placement], boat_x: float, is_from_right: bool, crew: Animals, outnumbered: Animals
    ) -> list[Pose]:
        """Return the animals from back to front, then the boat, which covers its passengers."""
        poses: list[Pose] = []
        for animal in sorted(range(len(placements)), key=lambda animal: (animal in crew, -placements[animal][1])):
            x, y, size = placements[animal]
            is_afloat = abs(x) < self.shore_x
            body = CHICKEN if animal < self.puzzle.chickens else FOX
            parts = (
                [SHADOW] * math.isclose(y, self.bank_placements[animal][1]) + [body] + [ALARM] * (animal in outnumbered)
            )
            poses += [(part, x, y, -size if (is_from_right if is_afloat else x > 0) else size, size) for part in parts]
        oar = OAR.rotate(0.6 * math.cos(3 * math.pi * boat_x / self.get_boat_x(1)))
        return [
            *poses,
            (BOAT, boat_x, WATERLINE, self.boat_length, self.passenger_size),
            (oar, boat_x, WATERLINE + 0.3 * self.passenger_size, self.passenger_size, self.passenger_size),
        ]

    def find_animal(self, event: Pointer, placements: list[Placement]) -> int | None:
        distances = [math.hypot(event.x - x, event.y - y - 0.55 * size) - 0.45 * size for x, y, size in placements]
        return distances.index(min(distances)) if min(distances) <= event.reach / 2 else None

    def is_on_hull(self, event: Pointer, boat_x: float) -> bool:
        return abs(event.x - boat_x) < self.boat_length / 2 and 0 < event.y < WATERLINE + 0.36 * self.passenger_size

    def is_on_water(self, event: Pointer) -> bool:
        return abs(event.x) < self.shore_x and 0 < event.y < HORIZON

    @cached_property
    def landscape(self) -> Layer:
        edge, top = self.half_width + 1, VIEWPORT.to_world(0, self.view.top)[1] + 1
        x = np.linspace(-edge, edge, 90)

        def build_ridge(height: np.ndarray) -> np.ndarray:
            return np.hstack([[x, HORIZON + height], build_polygon(edge, 0, -edge, 0)])

        # The river narrows and winds as it nears the horizon.
        depth = np.linspace(0, 1, 40)
        y, center_x = depth * HORIZON, 0.2 * self.shore_x * np.sin(8 * depth) * depth**4
        width = self.shore_x * (1.03 - 0.9 * depth**3.2)

        def build_channel(margin: float) -> np.ndarray:
            half_width = width + margin * (1.1 - depth)
            return np.hstack([[center_x - half_width, y], [(center_x + half_width)[::-1], y[::-1]]])

        sun: Shape = LandscapeMaterial.SUN, build_ellipse(0.66 * self.half_width, 4.05, 0.62, 0.62, 40)
        sky_shapes = [sun, *transform_shapes([CLOUD], 0.84 * self.half_width, 4.2, 0.8, 0.7)]
        shapes: list[Shape] = [
            (LandscapeMaterial.SKY, build_polygon(-edge, 0, edge, 0, edge, top, -edge, top)),
            # On a narrow stage the headline needs the whole sky.
            *(sky_shapes if self.half_width > 6.5 else []),
            (LandscapeMaterial.FAR_HILL, build_ridge(0.55 + 0.25 * np.sin(0.9 * x + 2.4) + 0.1 * np.sin(2.1 * x))),
            (LandscapeMaterial.HILL, build_ridge(0.5 * np.sin(0.3 * x) ** 2 + 0.06 * np.sin(1.7 * x) + 0.08)),
            (LandscapeMaterial.GRASS, build_ridge(0 * x)),
            (LandscapeMaterial.SAND, build_channel(0.2)),
            (LandscapeMaterial.WATER, build_channel(0)),
        ]
        for x_fraction, height in ((-0.3, 0.5), (-0.24, 0.7), (-0.19, 0.42), (0.25, 0.48), (0.31, 0.66), (0.93, 0.7)):
            shapes += transform_shapes([FIR], x_fraction * self.half_width, HORIZON - 0.1, height, height)
        for index in range(14):
            # Steps of the golden ratio scatter the ripples evenly.
            row, x_fraction = 2 + 5 * index // 2, 1.5 * (index * 0.618 % 1) - 0.75
            ripple = build_ellipse(center_x[row] + x_fraction * width[row], y[row], 0.14 * width[row], 0.022, 12)
            shapes.append((LandscapeMaterial.RIPPLE, ripple))
        return freeze_layer(build_shape_layer(shapes, VIEWPORT))
