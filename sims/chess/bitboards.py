"""Sets of squares as signed 64-bit integers, and the squares that each piece attacks. Bit 0 is a1, and bit 63 is h8.

A sliding piece's attacks come from kindergarten bitboards: one multiplication gathers the occupancy of a line into six
bits, which index a table. A right shift copies the sign bit, so a mask follows each.
"""

from collections.abc import Callable, Iterable

import numpy as np

from sims.kernels import inline

I16Matrix = np.ndarray[tuple[int, int], np.dtype[np.int16]]
I64Matrix = np.ndarray[tuple[int, int], np.dtype[np.int64]]


def create_bitboard(squares: Iterable[int]) -> int:
    """Return the set of the distinct `squares`."""
    return (sum(1 << square for square in squares) + 2**63) % 2**64 - 2**63


def _build_masks(is_related: Callable[[np.ndarray, np.ndarray], np.ndarray]) -> np.ndarray:
    """Return, for each square, the squares whose offsets in file and rank satisfy `is_related`."""
    ranks, files = np.divmod(np.arange(64), 8)
    return (is_related(files - files[:, None], ranks - ranks[:, None]) * SQUARE_BITS).sum(axis=1)


def _build_slider_tables() -> tuple[np.ndarray, np.ndarray]:
    """Return the attacks along every rank, and along the a-file, by the slider's index and the inner occupancy."""
    slider, occupancy, target = np.ogrid[:8, 0:128:2, :8]
    between = (1 << np.maximum(slider, target)) - 1 & -(2 << np.minimum(slider, target))
    is_attacked = (occupancy & between == 0) & (slider != target)
    # FILE_GATHER reverses the order of a file's squares.
    file_attacks = (is_attacked[::-1, :, ::-1] * SQUARE_BITS[::8]).sum(axis=2)
    return (is_attacked * SQUARE_BITS[:8]).sum(axis=2) * FILE_A, file_attacks


SQUARE_BITS = np.int64(1) << np.arange(64, dtype=np.int64)
FILE_A = np.int64(create_bitboard(range(0, 64, 8)))
FILE_B, FILE_H = FILE_A << 1, FILE_A << 7
BACK_RANKS = np.int64(create_bitboard([*range(8), *range(56, 64)]))
DARK_SQUARES = np.int64(create_bitboard(square for square in range(64) if (square + square // 8) % 2 == 0))
FILE_GATHER = 0x0080402010080400
KNIGHT_ATTACKS = _build_masks(lambda dx, dy: abs(dx * dy) == 2)
KING_ATTACKS = _build_masks(lambda dx, dy: np.maximum(abs(dx), abs(dy)) == 1)
RANK_MASKS = _build_masks(lambda dx, dy: dy == 0)
DIAGONAL_MASKS = _build_masks(lambda dx, dy: dx == dy)
ANTIDIAGONAL_MASKS = _build_masks(lambda dx, dy: dx == -dy)
LINE_ATTACKS, FILE_ATTACKS = _build_slider_tables()


@inline
def count_squares(bitboard: int) -> int:
    """Return the population count. LLVM compiles this sequence to one instruction."""
    bitboard -= bitboard >> 1 & 0x5555555555555555
    bitboard = (bitboard & 0x3333333333333333) + (bitboard >> 2 & 0x3333333333333333)
    return int(np.int64(bitboard + (bitboard >> 4) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101 >> 56 & 0xFF)


@inline
def get_first_square(bitboard: int) -> int:
    """Return the index of the lowest set bit."""
    return count_squares(~bitboard & bitboard - 1) & 63


@inline
def get_line_attacks(square: int, line: int, occupied: int) -> int:
    """Return the attacks along `line`, which is the rank or a diagonal through `square`."""
    return line & LINE_ATTACKS[square & 7, (occupied & line) * FILE_B >> 58 & 63]


@inline
def get_bishop_attacks(square: int, occupied: int) -> int:
    diagonal_attacks = get_line_attacks(square, DIAGONAL_MASKS[square], occupied)
    return diagonal_attacks | get_line_attacks(square, ANTIDIAGONAL_MASKS[square], occupied)


@inline
def get_rook_attacks(square: int, occupied: int) -> int:
    file = square & 7
    file_attacks = FILE_ATTACKS[square >> 3, (occupied >> file & FILE_A) * FILE_GATHER >> 58 & 63] << file
    return file_attacks | get_line_attacks(square, RANK_MASKS[square], occupied)


@inline
def shift_forward(bitboard: int, side: int) -> int:
    """Move each square one rank up if `side` is 0, which is White, and otherwise one rank down."""
    return bitboard >> 8 & 0x00FFFFFFFFFFFFFF if side else int(np.int64(bitboard) << 8)


@inline
def get_pawn_attacks(pawns: int, side: int) -> int:
    """Return the squares that any of `pawns` attacks."""
    advanced = shift_forward(pawns, side)
    return int((advanced & ~FILE_H) << 1 | advanced >> 1 & ~FILE_H)
