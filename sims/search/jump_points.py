"""Jump point search (Harabor and Grastien 2011), in the variant that cuts no corners, for a uniform-cost grid.

Most shortest paths across a grid differ only in the order of their moves. The canonical one takes its diagonals first
or, with four neighbours, its vertical moves first. It makes any other turn only at the corner of a wall, where it has a
forced neighbour. So a move can be repeated until it reaches such a jump point, without expanding the cells between.
"""

import numpy as np

from sims.arrays import I32Vector
from sims.kernels import inline

#: The bits of a move set for the straight moves. The next four bits are the diagonals.
NORTH, WEST, SOUTH, EAST = 1, 2, 4, 8


@inline
def prune_moves(move_sets: I32Vector, node: int, offset: int, width: int, neighbour_count: int) -> int:
    """Return the move set of natural and forced neighbours of a `node` that was reached by repeating `offset`."""
    row_offset, column_offset = _split_offset(offset, width)
    directions = _get_direction_bit(row_offset, NORTH, SOUTH) | _get_direction_bit(column_offset, WEST, EAST)
    if row_offset and neighbour_count == 4:
        directions |= WEST | EAST
    elif not (row_offset and column_offset):
        directions |= (WEST | EAST if row_offset else NORTH | SOUTH) & move_sets[node] & ~move_sets[node - offset]
    diagonals = directions & (directions >> 1 | directions << 3) & 15
    return int(move_sets[node] & (directions | diagonals << 4))


@inline
def find_jump_point(move_sets: I32Vector, node: int, offset: int, goal: int, width: int, neighbour_count: int) -> int:
    """Return how many repeats of `offset` lead to `goal` or to a jump point, or 0 if they reach neither."""
    row_offset, column_offset = _split_offset(offset, width)
    if not row_offset or (not column_offset and neighbour_count == 8):
        return _jump_straight(move_sets, node, offset, goal)
    directions = _get_direction_bit(row_offset, NORTH, SOUTH) | _get_direction_bit(column_offset, WEST, EAST)
    forward_bit = (directions & (directions >> 1 | directions << 3) & 15) << 4 if column_offset else directions
    first_offset, second_offset = (row_offset, column_offset) if column_offset else (-1, 1)
    count = 0
    while move_sets[np.uint32(node)] & forward_bit:
        node, count = node + offset, count + 1
        if (
            node == goal
            or _jump_straight(move_sets, node, first_offset, goal)
            or _jump_straight(move_sets, node, second_offset, goal)
        ):
            return count
    return 0


@inline
def _jump_straight(move_sets: I32Vector, node: int, offset: int, goal: int) -> int:
    """`find_jump_point` for a straight move. A jump point has a sideways move that the previous cell lacked."""
    is_horizontal = abs(offset) == 1
    forward_bit, side_bits = (
        (_get_direction_bit(offset, WEST, EAST), NORTH | SOUTH)
        if is_horizontal
        else (_get_direction_bit(offset, NORTH, SOUTH), WEST | EAST)
    )
    moves, count = move_sets[np.uint32(node)], 0
    while moves & forward_bit:
        node, count = node + offset, count + 1
        previous_moves, moves = moves, move_sets[np.uint32(node)]
        if moves & ~previous_moves & side_bits or node == goal:
            return count
    return 0


@inline
def _split_offset(offset: int, width: int) -> tuple[int, int]:
    row_offset = width if offset > 1 else -width if offset < -1 else 0
    return row_offset, offset - row_offset


@inline
def _get_direction_bit(offset: int, negative_bit: int, positive_bit: int) -> int:
    return positive_bit if offset > 0 else negative_bit if offset < 0 else 0
