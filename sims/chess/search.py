"""A resumable search for the best move: iterative deepening and aspiration windows around negamax."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from sims.validation import check_integer

from . import negamax
from .game import Game
from .moves import MAX_MOVES, NULL_MOVE, Position
from .negamax import ALPHA, BETA, DEPTH, INFINITY, LINE, LINE_LENGTH, MOVE, MOVE_INDEX, NOT_ENTERED, VALUE

#: In the order of the bits of negamax's `flags`.
TECHNIQUES = ("alpha_beta", "ordering", "table", "deepening", "aspiration", "null_moves", "quiescence")
#: Those that leave the minimax value unchanged.
EXACT_TECHNIQUES = TECHNIQUES[:5]
MAX_DEPTH = 16
MAX_PLIES = MAX_DEPTH + negamax.MAX_QUIESCENCE_PLIES + 1
MAX_NODE_BUDGET = 10**12
#: A power of two.
TABLE_SIZE = 2**15
ASPIRATION_MARGIN = 25


class Iteration(NamedTuple):
    """A finished search to one depth."""

    depth: int
    #: In centipawns, for the side to move.
    value: int
    #: The principal variation. A hit in the table truncates it.
    line: list[int]
    #: The index of its root among all the nodes visited.
    root_index: int


class Search:
    """Searches `game`'s position after `ply` moves, by default the last, and stops after `node_budget` nodes.

    The first `trace_size` nodes are recorded. No clock is read, so the same arguments give the same result.
    """

    def __init__(
        self,
        game: Game,
        depth: int,
        techniques: Collection[str] = TECHNIQUES,
        node_budget: int = 1_000_000,
        ply: int | None = None,
        trace_size: int = 0,
    ) -> None:
        if not set(techniques) <= set(TECHNIQUES):
            raise ValueError(f"techniques must be a collection of {', '.join(TECHNIQUES)}; got {techniques!r:.80}")
        self.depth = check_integer("depth", depth, 1, MAX_DEPTH)
        self.node_budget = check_integer("node_budget", node_budget, 1, MAX_NODE_BUDGET)
        ply = len(game.moves) if ply is None else check_integer("ply", ply, 0, len(game.moves))
        self.root = game.states[ply]
        self.node_count = self._ply = 0
        self.iterations: list[Iteration] = []
        self._flags = sum(1 << bit for bit, name in enumerate(TECHNIQUES) if name in techniques)
        self._repeated = np.array(game.get_repeated_positions(ply), np.int64).reshape(-1, len(Position._fields))
        self._stack = np.zeros((MAX_PLIES, LINE + MAX_PLIES), np.int64)
        self._stack[0, :DEPTH] = self.root.position
        self._moves = np.empty(MAX_PLIES * MAX_MOVES, np.int32)
        self._table = np.zeros((TABLE_SIZE if self._flags & negamax.TABLE else 0, negamax.ENTRY_MOVE + 1), np.int64)
        self._trace = np.empty((check_integer("trace_size", trace_size, 0, self.node_budget), 3), np.int16)
        self._start_root(1 if self._flags & negamax.DEEPENING else self.depth, -INFINITY, INFINITY)

    @property
    def is_complete(self) -> bool:
        """Whether it has reached `depth`."""
        return self._ply < 0

    @property
    def value(self) -> int | None:
        """The value of the deepest finished iteration, if there is one."""
        return self.iterations[-1].value if self.iterations else None

    @property
    def line(self) -> list[int]:
        """The deepest finished iteration's line, or else the best so far. It is empty only with no legal move."""
        if self.iterations:
            return self.iterations[-1].line
        first_move = int(self._stack[1, MOVE])
        return self._get_root_line() or ([first_move] if first_move != NULL_MOVE else self.root.legal_moves[:1])

    @property
    def trace(self) -> np.ndarray:
        """The ply, move and kind of each recorded node, in the order of their visits."""
        return self._trace[: self.node_count]

    def run(self, node_limit: int = MAX_NODE_BUDGET) -> Search:
        """Continue until it is complete, or `node_count` reaches `node_limit` or the budget. Return the search."""
        node_limit = min(int(node_limit), self.node_budget)
        while self._ply >= 0 and self.node_count < node_limit:
            arrays = self._moves, self._table, self._repeated, self._trace
            self._ply, self.node_count = negamax.visit_nodes(
                self._stack, self._ply, *arrays, self._flags, self.node_count, node_limit
            )
            if self._ply < 0:
                self._finish_root()
        return self

    def _start_root(self, depth: int, alpha: int, beta: int) -> None:
        root = self._stack[0]
        root[DEPTH], root[ALPHA], root[BETA], root[MOVE_INDEX] = depth, alpha, beta, NOT_ENTERED
        self._ply = 0
        self._root_index, self._window = self.node_count, (alpha, beta)

    def _finish_root(self) -> None:
        """Search again if the value is outside the aspiration window, and otherwise go one ply deeper."""
        depth, value, (alpha, beta) = int(self._stack[0, DEPTH]), int(self._stack[0, VALUE]), self._window
        if not alpha < value < beta:
            # The window only ever widens. With null moves, a search may contradict the bound from the one before.
            self._start_root(depth, -INFINITY if value <= alpha else alpha, INFINITY if value >= beta else beta)
            return
        line = self._get_root_line()
        self.iterations.append(Iteration(depth, value, line, self._root_index))
        if depth == self.depth:
            return
        self._stack[: len(line), negamax.PREVIOUS_BEST_MOVE] = line
        if self._flags & negamax.ASPIRATION and self._flags & negamax.ALPHA_BETA and depth >= 2:
            # A value favours the side that moves last, so the estimate comes from a depth of the same parity.
            estimate = self.iterations[-2].value
            self._start_root(depth + 1, estimate - ASPIRATION_MARGIN, estimate + ASPIRATION_MARGIN)
        else:
            self._start_root(depth + 1, -INFINITY, INFINITY)

    def _get_root_line(self) -> list[int]:
        return self._stack[0, LINE : LINE + self._stack[0, LINE_LENGTH]].tolist()
