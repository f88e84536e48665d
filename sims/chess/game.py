"""A game's moves and outcome, and perft."""

from collections import Counter

import numpy as np

from sims.validation import check_integer

from .moves import MAX_MOVES, Position, State, compute_state, count_leaves, split_move
from .notation import STARTING_FEN, format_fen, format_san, format_uci, parse_fen

MAX_PERFT_DEPTH = 64
#: Counting this many sequences takes days, in a kernel that Ctrl+C cannot interrupt.
MAX_PERFT_COUNT = 1e13
#: Fifty moves by each side with no capture and no pawn move.
MAX_HALFMOVE_CLOCK = 100


def perft(fen: str, depth: int) -> int:
    """Return the number of sequences of `depth` legal moves from `fen`. By convention, no draw ends a sequence."""
    position, depth = parse_fen(fen), check_integer("depth", depth, 0, MAX_PERFT_DEPTH)
    if depth > 4 and (shallow_count := _count_sequences(position, 4)):
        estimate = shallow_count * (shallow_count / _count_sequences(position, 2)) ** (depth / 2 - 2)
        if estimate > MAX_PERFT_COUNT:
            raise ValueError(f"depth {depth} gives about {estimate:.0e} sequences; the limit is {MAX_PERFT_COUNT:.0e}")
    return _count_sequences(position, depth)


def _count_sequences(position: Position, depth: int) -> int:
    if depth == 0:
        return 1
    return int(count_leaves(np.array([position] * depth, np.int64), depth, np.empty(depth * MAX_MOVES, np.int32)))


class Game:
    """The moves from a position. A third repetition or the fiftieth move ends the game, with no claim."""

    def __init__(self, fen: str = STARTING_FEN) -> None:
        self.moves: list[int] = []
        #: The state before each move, and then the current one.
        self.states: list[State] = []
        self._occurrences: Counter[Position] = Counter()
        self._append_state(compute_state(parse_fen(fen)))

    @property
    def state(self) -> State:
        return self.states[-1]

    @property
    def fen(self) -> str:
        return format_fen(self.state.position)

    @property
    def outcome(self) -> str | None:
        """Why the game has ended, or None."""
        state = self.state
        if not state.legal_moves:
            return "checkmate" if state.is_check else "stalemate"
        if state.has_insufficient_material:
            return "insufficient material"
        if state.position.halfmove_clock >= MAX_HALFMOVE_CLOCK:
            return "the fifty-move rule"
        return "threefold repetition" if self._occurrences[_clear_counters(state.position)] >= 3 else None

    def get_repeated_positions(self, ply: int) -> list[Position]:
        """Return the positions that have occurred twice after `ply` moves, and can still recur."""
        first = max(0, ply - self.states[ply].position.halfmove_clock)
        counts = Counter(_clear_counters(state.position) for state in self.states[first : ply + 1])
        return [position for position, count in counts.items() if count >= 2]

    def parse_move(self, text: str) -> int:
        """Return the legal move that `text` names in UCI notation or SAN."""
        state, name = self.state, str(text).strip().rstrip("+#")
        for move in state.legal_moves:
            if format_uci(move) == name:
                return move
        for move in state.legal_moves:
            if format_san(state, move).rstrip("+#") == name:
                return move
        raise ValueError(f"{text!r:.20} is not a legal move in {self.fen}")

    def play_move(self, move: int | str) -> None:
        """Play one of `state.legal_moves`, or a move in UCI notation or SAN."""
        if outcome := self.outcome:
            raise ValueError(f"the game has ended by {outcome}")
        if isinstance(move, bool) or move not in self.state.legal_moves:
            move = self.parse_move(str(move))
        self.moves.append(int(move))
        self._append_state(compute_state(self.state.position, int(move)))

    def _append_state(self, state: State) -> None:
        # An en passant square distinguishes positions only if the capture is legal.
        position = state.position
        if position.en_passant and not any(
            position.pawns >> origin & position.en_passant >> target & 1
            for origin, target, _ in map(split_move, state.legal_moves)
        ):
            state = state._replace(position=position._replace(en_passant=0))
        self.states.append(state)
        self._occurrences[_clear_counters(state.position)] += 1


def _clear_counters(position: Position) -> Position:
    return position._replace(halfmove_clock=0, fullmove_number=0)
