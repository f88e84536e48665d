"""A static evaluation in centipawns: material, and a bonus for each piece's square (Shannon 1950)."""

import numpy as np

from sims.kernels import inline

from .bitboards import SQUARE_BITS, count_squares, get_first_square
from .moves import KING, Position

#: By piece type, with 0 for the king and for no piece.
PIECE_VALUES = np.array([100, 320, 330, 500, 900, 0, 0], np.int64)
#: With this many knights, bishops, rooks and queens or fewer, the kings head for the centre.
MAX_ENDGAME_PIECES = 4


def _build_square_values() -> np.ndarray:
    """Return each white piece type's value on each square. The last row is the king's in the endgame."""
    rank, file = np.divmod(np.arange(64, dtype=np.int64), 8)
    file_centrality = np.minimum(file, 7 - file)
    centrality = file_centrality + np.minimum(rank, 7 - rank)
    bonuses = [
        np.array([0, 0, 0, 2, 8, 25, 60, 0])[rank] + np.array([0, 0, 3, 12])[file_centrality] * np.minimum(rank - 1, 2),
        8 * centrality - 25,
        4 * centrality - 12 * (rank == 0),
        3 * file_centrality + 15 * (rank == 6),
        centrality,
        np.array([15, 30, 10, 0])[file_centrality] - 25 * rank,
        10 * centrality,
    ]
    return np.array(bonuses, np.int64) + PIECE_VALUES[:, None]


SQUARE_VALUES = _build_square_values()


@inline
def sum_square_values(pieces: int, row: int, side: int) -> int:
    total = 0
    while pieces:
        square = get_first_square(pieces)
        pieces ^= SQUARE_BITS[square]
        total += SQUARE_VALUES[row, square ^ 56 * side]
    return total


@inline
def evaluate_position(position: Position) -> int:
    """Return the advantage of the side to move."""
    own, enemy, kings = position.own, position.enemy, position.kings
    is_endgame = count_squares((own | enemy) ^ position.pawns ^ kings) <= MAX_ENDGAME_PIECES
    value = 0
    for piece_type in range(KING + 1):
        pieces, row = position[piece_type], piece_type + (piece_type == KING and is_endgame)
        value += sum_square_values(pieces & own, row, position.side)
        value -= sum_square_values(pieces & enemy, row, 1 - position.side)
    if own & ~kings == 0 or enemy & ~kings == 0:
        # Mating a bare king needs the other king's support.
        first, second = get_first_square(kings & own), get_first_square(kings & enemy)
        distance = abs((first & 7) - (second & 7)) + abs((first >> 3) - (second >> 3))
        value += 8 * distance * (1 if own & ~kings == 0 else -1)
    return value
