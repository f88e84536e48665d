"""The engine's search of one position, and the smaller sets of techniques that it is compared with."""

from typing import NamedTuple

from sims.chess import TECHNIQUES, Game, Search

from .settings import ChessSettings

#: The steps in which the tree is drawn. The timeline is longer if a comparison needs more.
TREE_STEPS = 180
MAX_STEPS = 360
MINIMAX_NODE_BUDGET = 5_000_000
COMPARISON_NODE_BUDGET = 1_000_000


def get_node_limit(step: int) -> int:
    """Return how many nodes each comparison may have visited after `step` steps."""
    return MINIMAX_NODE_BUDGET * step**2 // MAX_STEPS**2


class Progress(NamedTuple):
    """One comparison at one step."""

    node_count: int
    #: Whether it has reached its depth or its budget.
    has_stopped: bool
    #: For White, once it has reached its depth.
    value: int | None


class Analysis:
    """Searches `game` after `ply` moves at once. The comparisons are resumed step by step, so that no step is long."""

    def __init__(self, game: Game, ply: int, settings: ChessSettings) -> None:
        self.game, self.ply = game, ply
        self.techniques = [name for name in TECHNIQUES if name in settings.techniques]
        budget = settings.node_budget
        self.search = Search(game, settings.depth, self.techniques, budget, ply, trace_size=budget).run()
        self.furthest_step = 0
        #: By the technique that each adds to the one before, after "minimax".
        self._comparisons: dict[str, Search] = {}

    def get_white_value(self, search: Search) -> int | None:
        return search.value and search.value * (-1 if search.root.position.side else 1)

    def compute_progress(self, step: int) -> dict[str, Progress]:
        """Run each comparison as far as `step` if it has not got there yet, and return its state at that step."""
        self.furthest_step, limit, progress = max(self.furthest_step, step), get_node_limit(step), {}
        for count, name in enumerate(["minimax", *self.techniques]):
            if name not in self._comparisons:
                budget = COMPARISON_NODE_BUDGET if count else MINIMAX_NODE_BUDGET
                self._comparisons[name] = Search(
                    self.game, self.search.depth, self.techniques[:count], budget, self.ply
                )
            search = self._comparisons[name].run(limit)
            has_stopped = search.node_count <= limit and (search.is_complete or search.node_count == search.node_budget)
            value = self.get_white_value(search) if has_stopped and search.is_complete else None
            progress[name] = Progress(min(search.node_count, limit), has_stopped, value)
        return progress
