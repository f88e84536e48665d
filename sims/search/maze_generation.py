"""Generates a maze by randomised depth-first search."""

import numpy as np

from sims.arrays import F64Matrix, I32Vector, U8Matrix
from sims.chance import uniform
from sims.kernels import kernel


def generate_maze(rows: int, columns: int, seed: int, loop_fraction: float = 0.0) -> np.ndarray:
    """Return True for each wall. Cells with an even row and column are free rooms, and all free cells are connected.

    The maze is a tree, except that `loop_fraction` of the walls between rooms are then removed.
    """
    room_count = ((rows + 1) // 2) * ((columns + 1) // 2)
    walls, random_values = np.ones((rows, columns), np.uint8), uniform(seed, 3, room_count)
    _carve_passages(walls, random_values, np.empty(room_count, np.int32))
    for doors, door_values in (walls[1:-1:2, ::2], random_values[1]), (walls[::2, 1:-1:2], random_values[2]):
        doors[door_values[: doors.size].reshape(doors.shape) < loop_fraction] = 0
    return walls.view(np.bool_)


@kernel(boundscheck=False)
def _carve_passages(walls: U8Matrix, random_values: F64Matrix, stack: I32Vector) -> None:
    rows, columns = walls.shape
    walls[0, 0], stack[0] = 0, 0
    depth, carved_count = 1, 0
    while depth:
        row, column = stack[depth - 1] // columns, stack[depth - 1] % columns
        # Each random value orders the four directions: the first one, and the sense of rotation.
        ordering = int(8 * random_values[0, carved_count])
        depth -= 1
        for turn in range(4):
            direction = (ordering + (turn if ordering < 4 else -turn)) & 3
            row_delta, column_delta = (direction == 0) - (direction == 2), (direction == 1) - (direction == 3)
            next_row, next_column = row + 2 * row_delta, column + 2 * column_delta
            if 0 <= next_row < rows and 0 <= next_column < columns and walls[next_row, next_column]:
                walls[row + row_delta, column + column_delta] = walls[next_row, next_column] = 0
                stack[depth + 1] = next_row * columns + next_column
                depth, carved_count = depth + 2, carved_count + 1
                break
