"""A maze as a hidden Markov model: a state for each cell, a transition table for each action, and four colours."""

from functools import cached_property
from typing import Any

import numpy as np

from sims.arrays import F64Vector, I32Vector, U8Matrix, U8Vector
from sims.chance import uniform
from sims.hmm.grid import GridModel
from sims.hmm.trellis import get_direction_offset
from sims.kernels import kernel
from sims.search import BREADTH_FIRST, Graph, search
from sims.search.maze_generation import generate_maze

COLOUR_COUNT = 4
#: A tile is a colour index or this value.
WALL = COLOUR_COUNT
#: Actions. The first five are the directions of `sims.hmm.trellis`; WANDER is a move to a random free neighbour.
WAIT, RIGHT, LEFT, UP, DOWN, WANDER = range(6)


def generate_tiles(plan: str, rows: int, columns: int, seed: int) -> U8Matrix:
    """Return the tiles of a new maze, the lowest row first."""
    tiles = (COLOUR_COUNT * uniform(seed + 1, rows, columns)).astype(np.uint8)
    if plan == "twins":
        half = generate_tiles("maze", rows, columns // 2, seed)
        return np.hstack([half, np.full((rows, 1), WALL, np.uint8), half])
    if plan == "maze":
        tiles[generate_maze(rows, columns, seed, loop_fraction=0.3)] = WALL
    return tiles


class World:
    """Cells are numbered row by row. Walls pad the right, top and bottom, so no move leaves the grid."""

    def __init__(self, tiles: U8Matrix, error: float, slip: float, kidnap: float) -> None:
        self.error, self.slip, self.kidnap = error, slip, kidnap
        padded = np.full((len(tiles) + 2, tiles.shape[1] + 1), WALL, np.uint8)
        padded[1:-1, :-1] = tiles
        self.tiles, self.width = padded.ravel(), padded.shape[1]
        self.floor = np.flatnonzero(self.tiles != WALL)
        self.offsets = [get_direction_offset(direction, self.width) for direction in range(5)]

        is_free = self.tiles != WALL
        self.is_legal = np.array([is_free & np.roll(is_free, -offset) for offset in self.offsets])
        likelihoods = is_free * np.where(
            self.tiles == np.arange(COLOUR_COUNT)[:, None], 1 - error, error / (COLOUR_COUNT - 1)
        )
        self.hmm = GridModel.from_outgoing(
            (1 - kidnap) * self._build_transitions(), likelihoods, self.width, kidnap / len(self.floor)
        )

    def _build_transitions(self) -> Any:
        """Return the transition probabilities without kidnapping, as [action][direction][from]."""
        transitions = np.zeros((WANDER + 1, *self.is_legal.shape))
        for direction in RIGHT, LEFT, UP, DOWN:
            transitions[direction, direction] = (1 - self.slip) * self.is_legal[direction]
        transitions[WANDER] = transitions.sum(axis=0) / np.maximum(1, self.is_legal[RIGHT:].sum(axis=0))
        transitions[:, WAIT] = self.is_legal[WAIT] * np.maximum(0, 1 - transitions.sum(axis=1))
        return transitions

    def to_cell(self, row: int, column: int) -> int:
        return (row + 1) * self.width + column

    def to_row_column(self, cells: Any) -> tuple[Any, Any]:
        return cells // self.width - 1, cells % self.width

    def sample_floor_cell(self, random_value: float) -> int:
        return int(self.floor[int(random_value * len(self.floor))])

    def get_legal_moves(self, cell: int) -> list[int]:
        return [direction for direction in (RIGHT, LEFT, UP, DOWN) if self.is_legal[direction, cell]]

    def get_readings(self, cells: I32Vector, sensor_noise: F64Vector) -> I32Vector:
        """Return the reading in each of `cells`. It is wrong where the uniform `sensor_noise` is below `error`."""
        readings = np.empty(len(cells), np.int32)
        _read_sensor(self.tiles, cells, sensor_noise, self.error, readings)
        return readings

    def get_action_towards(self, cell: int, goal: int) -> int:
        """Return the first action of a shortest path to `goal`, or WAIT if `goal` is `cell` or is unreachable."""
        path = search(self._graph, cell, goal, BREADTH_FIRST).path
        return self.offsets.index(path[1] - cell) if len(path) > 1 else WAIT

    @cached_property
    def _graph(self) -> Graph:
        cells = range(len(self.tiles))
        return Graph.from_neighbours(
            [[cell + self.offsets[direction] for direction in self.get_legal_moves(cell)] for cell in cells]
        )


@kernel(boundscheck=False)
def _read_sensor(tiles: U8Vector, cells: I32Vector, sensor_noise: F64Vector, error: float, readings: I32Vector) -> None:
    for t in range(len(cells)):
        colour_shift = 1 + int(sensor_noise[t] * 2**16) % (COLOUR_COUNT - 1) if sensor_noise[t] < error else 0
        readings[t] = (tiles[cells[t]] + colour_shift) % COLOUR_COUNT
