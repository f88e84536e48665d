"""Generates and applies legal moves. A move is the integer `origin | target << 6 | promotion << 12`.

Checks and pins are found first, so no move has to be tried and taken back, and a move can be counted by its bit alone.
"""

from typing import NamedTuple, cast

import numpy as np
from numba import njit

from sims.arrays import I32Vector
from sims.kernels import inline

from .bitboards import (
    BACK_RANKS,
    DARK_SQUARES,
    KING_ATTACKS,
    KNIGHT_ATTACKS,
    RANK_MASKS,
    SQUARE_BITS,
    I64Matrix,
    count_squares,
    get_bishop_attacks,
    get_first_square,
    get_pawn_attacks,
    get_rook_attacks,
    shift_forward,
)

WHITE, BLACK = 0, 1
PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING, NO_PIECE = range(7)
#: Passes the turn. It also stands for no move.
NULL_MOVE = 0
#: An upper bound on the moves in any position, with any number of queens.
MAX_MOVES = 1024
#: The modes of `generate_moves`. Numba would compile it once for each literal int, so these are NumPy's.
COUNT_ONLY, ALL_MOVES, CAPTURES_AND_PROMOTIONS = cast(list[int], np.arange(3, dtype=np.int64))


class Position(NamedTuple):
    """Bitboards, and the rest of a FEN. The first six fields are indexed by the piece type."""

    pawns: int
    knights: int
    bishops: int
    rooks: int
    queens: int
    kings: int
    #: The pieces of the side to move.
    own: int
    enemy: int
    side: int
    #: The rooks that may still castle.
    castling: int
    #: The square that a pawn has just skipped, as a bitboard.
    en_passant: int
    halfmove_clock: int
    fullmove_number: int


@inline
def split_move(move: int) -> tuple[int, int, int]:
    """Return the origin, the target, and the promotion's piece type or 0."""
    return move & 63, move >> 6 & 63, move >> 12 & 7


@inline
def get_piece_type(position: Position, square: int) -> int:
    for piece_type in range(NO_PIECE):
        if position[piece_type] >> square & 1:
            return piece_type
    return NO_PIECE


@inline
def get_attackers(position: Position, square: int, occupied: int) -> int:
    """Return the enemy pieces that attack `square`, if only the `occupied` squares block."""
    return position.enemy & (
        get_pawn_attacks(SQUARE_BITS[square], position.side) & position.pawns
        | KNIGHT_ATTACKS[square] & position.knights
        | KING_ATTACKS[square] & position.kings
        | get_bishop_attacks(square, occupied) & (position.bishops | position.queens)
        | get_rook_attacks(square, occupied) & (position.rooks | position.queens)
    )


@inline
def get_checkers(position: Position) -> int:
    return get_attackers(position, get_first_square(position.kings & position.own), position.own | position.enemy)


@inline
def has_insufficient_material(position: Position) -> bool:
    """Return whether the kings have at most one knight with them, or only bishops on squares of one colour."""
    if position.pawns | position.rooks | position.queens:
        return False
    if position.knights:
        return count_squares(position.knights | position.bishops) == 1
    return bool(position.bishops & DARK_SQUARES == 0 or position.bishops & ~DARK_SQUARES == 0)


@inline
def get_slider_attacks(square: int, occupied: int, is_diagonal: bool) -> int:
    return get_bishop_attacks(square, occupied) if is_diagonal else get_rook_attacks(square, occupied)


@inline
def find_checks_and_pins(position: Position, king: int, is_diagonal: bool) -> tuple[int, int]:
    """Return the rays from `king` to the enemy sliders that give check, and to those that pin one piece."""
    check_rays = pin_rays = 0
    sliders = position.enemy & (position.queens | (position.bishops if is_diagonal else position.rooks))
    king_attacks = get_slider_attacks(king, position.enemy, is_diagonal)
    sliders &= king_attacks
    while sliders:
        slider = get_first_square(sliders)
        sliders ^= SQUARE_BITS[slider]
        ray = king_attacks & get_slider_attacks(slider, SQUARE_BITS[king], is_diagonal) | SQUARE_BITS[slider]
        blocker_count = count_squares(ray & position.own)
        check_rays |= ray if blocker_count == 0 else 0
        pin_rays |= ray if blocker_count == 1 else 0
    return check_rays, pin_rays


@inline
def get_king_targets(position: Position, king: int, is_in_check: bool) -> int:
    """Return the squares to which the king may move or castle."""
    occupied = (position.own | position.enemy) ^ SQUARE_BITS[king]
    targets = candidates = KING_ATTACKS[king] & ~position.own
    rooks = 0 if is_in_check else position.castling & position.own
    if rooks >> (king | 7) & 1 and not occupied >> king + 1 & 0b11:
        targets |= SQUARE_BITS[king + 2]
    if rooks >> (king & 56) & 1 and not occupied >> king - 3 & 0b111:
        targets |= SQUARE_BITS[king - 2]
    castling_targets, candidates = targets ^ candidates, targets
    while candidates:
        target = get_first_square(candidates)
        candidates ^= SQUARE_BITS[target]
        if get_attackers(position, target, occupied):
            targets ^= SQUARE_BITS[target]
    # The king may not castle across an attacked square.
    return targets & (~castling_targets | targets << 1 | targets >> 1)


@inline
def generate_moves(position: Position, moves: I32Vector, start: int, mode: int) -> int:
    """Return the number of legal moves that `mode` selects. Unless it is COUNT_ONLY, write them from `moves[start]`."""
    own, enemy, side = position.own, position.enemy, position.side
    occupied, king = own | enemy, get_first_square(position.kings & own)
    diagonal_checks, diagonal_pins = find_checks_and_pins(position, king, True)
    straight_checks, straight_pins = find_checks_and_pins(position, king, False)
    checks = KNIGHT_ATTACKS[king] & position.knights | get_pawn_attacks(SQUARE_BITS[king], side) & position.pawns
    checks = checks & enemy | diagonal_checks | straight_checks
    # Any piece but the king must capture or block the only checker.
    allowed = ~own if not checks else checks if count_squares(checks & enemy) == 1 else 0
    selected = enemy if mode == CAPTURES_AND_PROMOTIONS else -1

    end, pieces = start, own
    while pieces:
        origin = get_first_square(pieces)
        bit = SQUARE_BITS[origin]
        pieces ^= bit
        # A pinned piece stays on its ray. It cannot reach another ray of the same kind.
        diagonal_mask = 0 if bit & straight_pins else diagonal_pins if bit & diagonal_pins else -1
        straight_mask = 0 if bit & diagonal_pins else straight_pins if bit & straight_pins else -1
        targets = promotions = 0
        if bit & position.pawns:
            pushes = shift_forward(bit, side) & ~occupied
            pushes |= shift_forward(pushes & RANK_MASKS[40 if side else 16], side) & ~occupied
            attacks = get_pawn_attacks(bit, side)
            targets = (pushes & straight_mask | attacks & enemy & diagonal_mask) & allowed
            promotions = int(targets & BACK_RANKS)
            targets = targets & selected | promotions
            if attacks & position.en_passant:
                # Two pawns leave one rank, which the pins do not cover.
                captured = shift_forward(position.en_passant, 1 - side)
                if not get_attackers(position, king, occupied ^ bit ^ captured ^ position.en_passant) & ~captured:
                    targets |= position.en_passant
        elif origin == king:
            targets = get_king_targets(position, king, checks != 0) & selected
        else:
            if bit & position.knights:
                targets = KNIGHT_ATTACKS[origin] & diagonal_mask & straight_mask
            if bit & (position.bishops | position.queens):
                targets = get_bishop_attacks(origin, occupied) & diagonal_mask
            if bit & (position.rooks | position.queens):
                targets |= get_rook_attacks(origin, occupied) & straight_mask
            targets &= allowed & selected

        if mode == COUNT_ONLY:
            end += count_squares(targets) * (4 if promotions else 1)
            continue
        while targets:
            target = get_first_square(targets)
            targets ^= SQUARE_BITS[target]
            for promotion in range(QUEEN if promotions else 0, 0 if promotions else -1, -1):
                moves[end] = origin | target << 6 | promotion << 12
                end += 1
    return end - start


@inline
def apply_move(position: Position, move: int) -> Position:
    """Return the position after `move`, which must be legal or NULL_MOVE."""
    pawns, knights, bishops, rooks, queens, kings, own, enemy, side, castling, skipped, clock, number = position
    origin, target, promotion = split_move(move)
    origin_bit, target_bit = SQUARE_BITS[origin], SQUARE_BITS[target]
    changed, en_passant = origin_bit ^ target_bit, 0
    is_pawn_move = (pawns & changed & origin_bit) != 0
    captured = enemy & changed
    if is_pawn_move and target_bit == skipped:
        captured = shift_forward(skipped, 1 - side)
    elif is_pawn_move and abs(target - origin) == 16:
        en_passant = SQUARE_BITS[(origin + target) >> 1]
        en_passant = en_passant if get_pawn_attacks(en_passant, side) & pawns & enemy else 0
    elif kings & changed & origin_bit:
        castling &= ~own
        if abs(target - origin) == 2:
            rook_changed = SQUARE_BITS[origin | 7 if target > origin else origin & 56]
            rook_changed |= SQUARE_BITS[(origin + target) >> 1]
            rooks, own = rooks ^ rook_changed, own ^ rook_changed
    return Position(
        pawns & ~captured ^ (0 if not is_pawn_move else origin_bit if promotion else changed),
        knights & ~captured ^ (changed if knights & origin_bit else target_bit if promotion == KNIGHT else 0),
        bishops & ~captured ^ (changed if bishops & origin_bit else target_bit if promotion == BISHOP else 0),
        rooks & ~captured ^ (changed if rooks & origin_bit else target_bit if promotion == ROOK else 0),
        queens & ~captured ^ (changed if queens & origin_bit else target_bit if promotion == QUEEN else 0),
        kings ^ (changed if kings & origin_bit else 0),
        enemy ^ captured,
        own ^ changed,
        1 - side,
        castling & ~changed,
        en_passant,
        0 if is_pawn_move or captured else clock + 1,
        number + side,
    )


@inline
def load_position(rows: I64Matrix, row: int) -> Position:
    return Position(
        rows[row, 0], rows[row, 1], rows[row, 2], rows[row, 3], rows[row, 4], rows[row, 5], rows[row, 6],
        rows[row, 7], rows[row, 8], rows[row, 9], rows[row, 10], rows[row, 11], rows[row, 12],
    )  # fmt: skip


@inline
def store_position(rows: I64Matrix, row: int, position: Position) -> None:
    for index in range(len(position)):
        rows[row, index] = position[index]


@njit(boundscheck=False)
def count_leaves(positions: I64Matrix, depth: int, moves: I32Vector) -> int:
    """Return perft of `positions[depth - 1]`. The rows before it are scratch, as are `depth * MAX_MOVES` of `moves`."""
    position, start = load_position(positions, depth - 1), (depth - 1) * MAX_MOVES
    move_count = generate_moves(position, moves, start, COUNT_ONLY if depth == 1 else ALL_MOVES)
    if depth == 1:
        return move_count
    leaf_count = 0
    for index in range(start, start + move_count):
        store_position(positions, depth - 2, apply_move(position, moves[index] & 0xFFFF))
        leaf_count += count_leaves(positions, depth - 1, moves)
    return leaf_count


@njit(boundscheck=False)
def update_position(positions: I64Matrix, move: int, moves: I32Vector) -> tuple[int, bool, bool]:
    """Apply `move` to the last of `positions` unless it is negative, and write the legal replies to `moves`.

    Return their number, whether the position is check, and whether its material is insufficient.
    """
    row = len(positions) - 1
    position = load_position(positions, row)
    if move >= 0:
        position = apply_move(position, move)
        store_position(positions, row, position)
    move_count = generate_moves(position, moves, row, ALL_MOVES)
    return move_count, get_checkers(position) != 0, has_insufficient_material(position)


class State(NamedTuple):
    """A position, and what the rules say of it."""

    position: Position
    legal_moves: list[int]
    is_check: bool
    has_insufficient_material: bool


def compute_state(position: Position, move: int = -1) -> State:
    """Return the state of `position`, after `move` if there is one."""
    positions, moves = np.array([position], np.int64), np.empty(MAX_MOVES, np.int32)
    move_count, is_check, is_insufficient = update_position(positions, move, moves)
    return State(Position(*positions[0].tolist()), moves[:move_count].tolist(), bool(is_check), bool(is_insufficient))
