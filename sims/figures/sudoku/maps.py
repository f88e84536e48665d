"""Maps to colour. Points are x + iy in a board's coordinates: 0 to 9 on each axis, from the top left."""

import cmath
import heapq
import math
import random
from typing import NamedTuple

type Vertex = tuple[int, int]


class RegionMap(NamedTuple):
    names: list[str]
    outlines: list[list[complex]]
    centers: list[complex]
    borders: list[tuple[int, int]]


#: A hexagon's corners and its neighbours' centres, on an integer lattice. Neighbour k is across corners k and k + 1.
CORNERS = ((1, -1), (1, 1), (0, 2), (-1, 1), (-1, -1), (0, -2))
NEIGHBOURS = ((2, 0), (1, 3), (-1, 3), (-2, 0), (-1, -3), (1, -3))
LATTICE_SPACING = 0.15

#: A model-written, approximate outline of each state: a label's longitude and south latitude, and then the vertices'.
AUSTRALIA = {
    "Western Australia": "122 26 129 15 127 13.8 125 15 123.5 17 122.8 16.5 121.5 19.3 117 20.7 114 22 113.4 25.5 "
    "115.7 31.5 115 34.2 118 35.1 120 34 123.5 34 126 32.3 129 31.7",
    "Northern Territory": "133.5 20 129 26 138 26 138 16.6 135.5 14.8 136.8 12.2 132.5 11.4 130.3 12.8 129 15",
    "South Australia": "135 29 129 26 129 31.7 131.3 31.5 134 32.6 135.7 34.9 137.8 33 137.5 35.3 139.3 35.7 "
    "140 37.4 141 38.1 141 26",
    "Queensland": "144.5 23 138 16.6 138 26 141 26 141 29 149 29 153.6 28.2 153 25 150.7 22.5 146.3 19 145.3 15 "
    "143.8 14.3 142.5 10.7 141.6 12.8 141.5 16 140.5 17.7",
    "New South Wales": "147 32 141 29 141 34 144.5 36 148 36 150 37.5 151.2 34 152.8 32 153.6 28.2 149 29",
    "Victoria": "143.8 37.2 141 34 141 38.1 143.5 38.8 145 38.3 146.4 39.1 148 37.9 150 37.5 148 36 144.5 36",
    "Tasmania": "146.6 42.1 144.6 40.7 145.4 42.8 146.7 43.7 148 43.1 148.3 40.8 146.5 41.1",
}
AUSTRALIA_BORDERS = [(0, 1), (0, 2), (1, 2), (1, 3), (2, 3), (2, 4), (2, 5), (3, 4), (4, 5)]


def build_australia() -> RegionMap:
    points = []
    for text in AUSTRALIA.values():
        degrees = [*map(float, text.split())]
        pairs = zip(degrees[::2], degrees[1::2], strict=True)
        points.append([complex(4.5 + 0.215 * (east - 133.5), 4.5 + 0.24 * (south - 27.2)) for east, south in pairs])
    return RegionMap([*AUSTRALIA], [row[1:] for row in points], [row[0] for row in points], AUSTRALIA_BORDERS)


def generate_island(region_count: int) -> RegionMap:
    """Grow regions over a lattice of hexagons. Only three meet at a corner, so every border has a visible length."""
    generator = random.Random(region_count)
    phases = [generator.uniform(0, math.tau) for _ in range(3)]

    def to_point(vertex: Vertex) -> complex:
        return LATTICE_SPACING * complex(vertex[0], vertex[1] / math.sqrt(3))

    def is_land(point: complex) -> bool:
        waves = sum(math.sin(k * cmath.phase(point) + phase) for k, phase in zip((2, 3, 7), phases, strict=True))
        return abs(point) < min(3.95 + 0.22 * waves, 4.25)

    lattice = [(x, 3 * row) for row in range(-17, 18) for x in range(-30 + row % 2, 31, 2)]
    land = {cell: point for cell in lattice if is_land(point := to_point(cell))}
    # Each seed is the cell farthest from the earlier seeds and from the coast.
    distances, seeds = {cell: 2 * (4.2 - abs(point)) * generator.uniform(0.8, 1) for cell, point in land.items()}, []
    for _ in range(region_count):
        seeds.append(seed := max(distances, key=distances.__getitem__))
        distances = {cell: min(distance, abs(land[cell] - land[seed])) for cell, distance in distances.items()}
    owners: dict[Vertex, int] = {}
    frontier = [(0.0, region, seed) for region, seed in enumerate(seeds)]
    while frontier:
        cost, region, cell = heapq.heappop(frontier)
        if cell in land and cell not in owners:
            owners[cell] = region
            for dx, dy in NEIGHBOURS:
                heapq.heappush(frontier, (cost + generator.uniform(1, 2), region, (cell[0] + dx, cell[1] + dy)))

    successors: list[dict[Vertex, Vertex]] = [{} for _ in seeds]
    members: list[list[complex]] = [[] for _ in seeds]
    borders = set()
    for (x, y), region in owners.items():
        members[region].append(land[x, y])
        for side, (dx, dy) in enumerate(NEIGHBOURS):
            if (other := owners.get((x + dx, y + dy), -1)) != region:
                start, end = CORNERS[side], CORNERS[(side + 1) % 6]
                successors[region][x + start[0], y + start[1]] = x + end[0], y + end[1]
                borders |= {(region, other)} if other > region else set()
    outlines = []
    for successor in successors:
        loop = [min(successor)]
        while (vertex := successor[loop[-1]]) != loop[0]:
            loop.append(vertex)
        outlines.append([to_point(vertex) + 4.5 + 4.5j for vertex in loop])
    centers = [sum(points) / len(points) + 4.5 + 4.5j for points in members]
    return RegionMap([f"region {index + 1}" for index in range(region_count)], outlines, centers, sorted(borders))


def contains_point(outline: list[complex], point: complex) -> bool:
    """Return whether a ray from `point` towards +x crosses `outline` an odd number of times."""
    edges = zip(outline, [*outline[1:], outline[0]], strict=True)
    crossings = [
        a + (b - a) * (point - a).imag / (b - a).imag
        for a, b in edges
        if (a.imag > point.imag) != (b.imag > point.imag)
    ]
    return sum(crossing.real > point.real for crossing in crossings) % 2 == 1
