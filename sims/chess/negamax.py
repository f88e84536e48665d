"""Negamax with alpha-beta pruning (Knuth and Moore 1975), and the techniques that act within one iteration.

The recursion is an explicit stack with a row for each ply, so a search can stop after any node and resume. A value is
in centipawns for the side to move. Values are fail-soft: outside (alpha, beta), a value is a bound on the true one.
"""

import numpy as np
from numba import njit

from sims.arrays import I32Vector
from sims.kernels import inline

from .bitboards import I16Matrix, I64Matrix
from .evaluation import PIECE_VALUES, SQUARE_VALUES, evaluate_position
from .game import MAX_HALFMOVE_CLOCK
from .moves import (
    ALL_MOVES,
    CAPTURES_AND_PROMOTIONS,
    COUNT_ONLY,
    MAX_MOVES,
    NO_PIECE,
    NULL_MOVE,
    Position,
    apply_move,
    generate_moves,
    get_checkers,
    get_piece_type,
    has_insufficient_material,
    load_position,
    split_move,
    store_position,
)

#: The bits of `flags`.
ALPHA_BETA, ORDERING, TABLE, DEEPENING, ASPIRATION, NULL_MOVES, QUIESCENCE = (1 << bit for bit in range(7))
#: Being checkmated at ply n has the value n - MATE. No evaluation reaches MIN_MATE.
MATE, MIN_MATE, INFINITY = 1_000_000, 900_000, 2_000_000
MAX_QUIESCENCE_PLIES = 8
NULL_MOVE_REDUCTION = 2
#: The columns of `stack`, after those of the Position. MOVE led to the node. LINE starts the best line from it.
DEPTH, ALPHA, BETA, INITIAL_ALPHA, VALUE, MOVE, MOVE_INDEX, MOVE_COUNT, HASH, NODE_INDEX = range(13, 23)
KILLER_MOVE, PREVIOUS_BEST_MOVE, LINE_LENGTH, LINE = range(23, 27)
#: A node's MOVE_INDEX before it is entered.
NOT_ENTERED = -1
#: The columns of `table`. The true value is from ENTRY_LOWER to ENTRY_UPPER.
ENTRY_HASH, ENTRY_DEPTH, ENTRY_LOWER, ENTRY_UPPER, ENTRY_MOVE = range(5)
#: The columns of `trace`, which lists the nodes in preorder, and the kinds of node.
TRACE_PLY, TRACE_MOVE, TRACE_KIND = range(3)
PLAIN_NODE, QUIESCENCE_NODE, CUTOFF_NODE, TABLE_NODE, NULL_MOVE_NODE = range(5)


@inline
def hash_position(position: Position) -> int:
    """Mix every field but the move counters into 64 bits."""
    mixed = np.int64(0)
    for index in range(11):
        mixed = (mixed ^ position[index]) * 0x2545F4914F6CDD1D
        mixed = (mixed ^ mixed >> 32 & 0xFFFFFFFF) * 0x5851F42D4C957F2D
        mixed ^= mixed >> 29 & 0x7FFFFFFFF
    return int(mixed)


@inline
def is_draw(position: Position, repeated: I64Matrix) -> bool:
    """`repeated` has a row for each position that has occurred twice in the game, without its move counters."""
    for row in range(len(repeated)):
        difference = 0
        for index in range(11):
            difference |= repeated[row, index] ^ position[index]
        if not difference:
            return True
    return position.halfmove_clock >= MAX_HALFMOVE_CLOCK or has_insufficient_material(position)


@inline
def shift_mate(value: int, ply_count: int) -> int:
    """Bring a mate `ply_count` plies nearer. The table counts from the node, and the search from the root."""
    return value + ply_count if value > MIN_MATE else value - ply_count if value < -MIN_MATE else value


@inline
def score_move(position: Position, move: int, hint_move: int, killer_move: int) -> int:
    """Rank the hint first, then captures by most valuable victim and least valuable attacker, then the killer."""
    origin, target, promotion = split_move(move)
    piece_type = get_piece_type(position, origin)
    victim = get_piece_type(position, target) if position.enemy >> target & 1 else NO_PIECE
    if move == hint_move:
        return 30_000
    if victim != NO_PIECE or promotion:
        return 2000 + 8 * PIECE_VALUES[victim] + (PIECE_VALUES[promotion] if promotion else 0) - piece_type
    if move == killer_move:
        return 1000
    mirror = 56 * position.side
    return 500 + SQUARE_VALUES[piece_type, target ^ mirror] - SQUARE_VALUES[piece_type, origin ^ mirror]


@inline
def enter_node(stack: I64Matrix, ply: int, moves: I32Vector, table: I64Matrix, repeated: I64Matrix, flags: int) -> int:
    """Set the node's value if it needs no children, and otherwise list its moves. Return its kind."""
    position, depth, start = load_position(stack, ply), stack[ply, DEPTH], ply * MAX_MOVES
    alpha, beta, hint_move = stack[ply, ALPHA], stack[ply, BETA], stack[ply, PREVIOUS_BEST_MOVE]
    stack[ply, INITIAL_ALPHA], stack[ply, VALUE] = alpha, -INFINITY
    stack[ply, MOVE_INDEX] = stack[ply, MOVE_COUNT] = stack[ply, LINE_LENGTH] = 0
    kind, is_check = QUIESCENCE_NODE if depth < 0 else PLAIN_NODE, get_checkers(position) != 0
    if not generate_moves(position, moves, start, COUNT_ONLY):
        stack[ply, VALUE] = ply - MATE if is_check else 0
        return kind
    if ply and is_draw(position, repeated):
        stack[ply, VALUE] = 0
        return kind

    if flags & TABLE and depth > 0:
        # Within reach of the fifty-move rule, the value depends on the clock too.
        is_clock_relevant = position.halfmove_clock + depth + MAX_QUIESCENCE_PLIES >= MAX_HALFMOVE_CLOCK
        key = stack[ply, HASH] = hash_position(position) + is_clock_relevant * position.halfmove_clock
        slot = key & len(table) - 1
        if table[slot, ENTRY_HASH] == key:
            hint_move = table[slot, ENTRY_MOVE]
            lower, upper = shift_mate(table[slot, ENTRY_LOWER], -ply), shift_mate(table[slot, ENTRY_UPPER], -ply)
            # A deeper entry would be a better estimate, but not the minimax value at this depth.
            if ply and table[slot, ENTRY_DEPTH] == depth and (lower >= beta or upper <= alpha or lower == upper):
                stack[ply, VALUE] = upper if upper <= alpha else lower
                return TABLE_NODE

    mode, null_move_count = ALL_MOVES, 0
    may_pass = flags & NULL_MOVES != 0 and depth >= 2 and stack[ply, MOVE] != NULL_MOVE and abs(beta) < MIN_MATE
    estimate = evaluate_position(position) if depth <= 0 or may_pass else 0
    if depth <= (-MAX_QUIESCENCE_PLIES if flags & QUIESCENCE else 0):
        stack[ply, VALUE] = estimate
        return kind
    if depth <= 0 and not is_check:
        # The side to move may decline every capture.
        stack[ply, VALUE], mode = estimate, CAPTURES_AND_PROMOTIONS
        if flags & ALPHA_BETA:
            stack[ply, ALPHA] = max(alpha, estimate)
            if estimate >= beta:
                return kind
    # With only pawns, zugzwang is too common for a pass to be a lower bound.
    elif may_pass and estimate >= beta and not is_check and position.own & ~position.pawns & ~position.kings:
        moves[start], null_move_count = 32_000 << 16 | NULL_MOVE, 1

    start += null_move_count
    move_count = generate_moves(position, moves, start, mode)
    stack[ply, MOVE_COUNT] = null_move_count + move_count
    if flags & ORDERING:
        for index in range(start, start + move_count):
            moves[index] |= score_move(position, moves[index] & 0xFFFF, hint_move, stack[ply, KILLER_MOVE]) << 16
    return kind


@inline
def push_child(stack: I64Matrix, ply: int, moves: I32Vector, flags: int) -> None:
    """Play the node's next move, and negate its window. With ORDERING, that is one pass of a selection sort."""
    first = best = ply * MAX_MOVES + stack[ply, MOVE_INDEX]
    if flags & ORDERING:
        for index in range(first + 1, ply * MAX_MOVES + stack[ply, MOVE_COUNT]):
            best = index if moves[index] > moves[best] else best
    move, moves[best] = moves[best] & 0xFFFF, moves[first]
    stack[ply, MOVE_INDEX] += 1
    child = ply + 1
    store_position(stack, child, apply_move(load_position(stack, ply), move))
    depth, alpha, beta = stack[ply, DEPTH] - 1, stack[ply, ALPHA], stack[ply, BETA]
    if move == NULL_MOVE:
        depth, alpha = max(0, depth - NULL_MOVE_REDUCTION), beta - 1
    stack[child, DEPTH], stack[child, ALPHA], stack[child, BETA] = depth, -beta, -alpha
    stack[child, MOVE], stack[child, MOVE_INDEX] = move, NOT_ENTERED


@inline
def back_up_value(stack: I64Matrix, ply: int, flags: int) -> None:
    """Update the node at `ply` with the value of its finished child."""
    child = ply + 1
    value, move, beta = -stack[child, VALUE], stack[child, MOVE], stack[ply, BETA]
    if move == NULL_MOVE:
        # If even a pass reaches beta, assume that some move does (Donninger 1993).
        if value >= beta:
            stack[ply, VALUE] = stack[ply, ALPHA] = beta
    elif value > stack[ply, VALUE]:
        stack[ply, VALUE], stack[ply, LINE], stack[ply, LINE_LENGTH] = value, move, stack[child, LINE_LENGTH] + 1
        for index in range(stack[child, LINE_LENGTH]):
            stack[ply, LINE + 1 + index] = stack[child, LINE + index]
        if flags & ALPHA_BETA:
            stack[ply, ALPHA] = max(stack[ply, ALPHA], value)
        if value >= beta and not load_position(stack, ply).enemy >> split_move(move)[1] & 1:
            stack[ply, KILLER_MOVE] = move


@inline
def store_entry(stack: I64Matrix, ply: int, table: I64Matrix) -> None:
    slot, value = stack[ply, HASH] & len(table) - 1, stack[ply, VALUE]
    table[slot, ENTRY_HASH], table[slot, ENTRY_DEPTH] = stack[ply, HASH], stack[ply, DEPTH]
    table[slot, ENTRY_LOWER] = shift_mate(value, ply) if value > stack[ply, INITIAL_ALPHA] else -2 * INFINITY
    table[slot, ENTRY_UPPER] = shift_mate(value, ply) if value < stack[ply, BETA] else 2 * INFINITY
    table[slot, ENTRY_MOVE] = stack[ply, LINE] if stack[ply, LINE_LENGTH] else NULL_MOVE


@njit(boundscheck=False)
def visit_nodes(
    stack: I64Matrix,
    ply: int,
    moves: I32Vector,
    table: I64Matrix,
    repeated: I64Matrix,
    trace: I16Matrix,
    flags: int,
    node_count: int,
    node_limit: int,
) -> tuple[int, int]:
    """Resume at `ply` until `node_count` reaches `node_limit`. Return both. The ply is -1 once the root is finished."""
    while ply >= 0:
        if stack[ply, MOVE_INDEX] == NOT_ENTERED:
            if node_count >= node_limit:
                break
            kind = enter_node(stack, ply, moves, table, repeated, flags)
            if node_count < len(trace):
                trace[node_count, TRACE_PLY], trace[node_count, TRACE_KIND] = ply, kind
                trace[node_count, TRACE_MOVE] = stack[ply, MOVE]
            stack[ply, NODE_INDEX] = node_count
            node_count += 1
        if stack[ply, MOVE_INDEX] < stack[ply, MOVE_COUNT]:
            if stack[ply, ALPHA] < stack[ply, BETA]:
                push_child(stack, ply, moves, flags)
                ply += 1
                continue
            if stack[ply, NODE_INDEX] < len(trace) and stack[ply, DEPTH] > 0:
                trace[stack[ply, NODE_INDEX], TRACE_KIND] = CUTOFF_NODE if stack[ply, LINE_LENGTH] else NULL_MOVE_NODE
        if flags & TABLE and stack[ply, DEPTH] > 0 and stack[ply, MOVE_COUNT]:
            store_entry(stack, ply, table)
        ply -= 1
        if ply >= 0:
            back_up_value(stack, ply, flags)
    return ply, node_count
