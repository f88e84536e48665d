"""The river-crossing puzzle and its state space graph."""

from numbers import Integral
from typing import NamedTuple

from sims.search import BREADTH_FIRST, Graph, search

#: The maximum of `chickens`, `foxes` and `boat`.
MAX_COUNT = 100


class State(NamedTuple):
    """The animals on the left bank, and whether the boat is at the right bank. Its crew counts with its bank."""

    chickens: int
    foxes: int
    across: bool


class Puzzle:
    """The graph's nodes are the safe states. Every crossing is reversible, so the graph is undirected."""

    def __init__(self, chickens: int, foxes: int, boat: int) -> None:
        for name, count, minimum in (("chickens", chickens, 1), ("foxes", foxes, 0), ("boat", boat, 1)):
            if not (isinstance(count, Integral) and minimum <= count <= MAX_COUNT):
                raise ValueError(f"{name} must be a whole number from {minimum} to {MAX_COUNT}; got {count!r}")
        self.chickens, self.foxes, self.boat = chickens, foxes, boat
        initial_state, goal_state = State(chickens, foxes, False), State(0, 0, True)
        all_states = (
            State(c, f, across) for c in range(chickens + 1) for f in range(foxes + 1) for across in (False, True)
        )
        self.states = [
            state
            for state in all_states
            if state in (initial_state, goal_state) or self.find_unsafe_bank(state) is None
        ]
        self.state_nodes = {state: node for node, state in enumerate(self.states)}
        self.start, self.goal = self.state_nodes[initial_state], self.state_nodes[goal_state]
        self.neighbours = [self._get_successors(state) for state in self.states]
        self.graph = Graph.from_neighbours(self.neighbours)

    def count_on_bank(self, state: State, is_right_bank: bool) -> tuple[int, int]:
        """Count the chickens and the foxes on one bank."""
        return (
            (self.chickens - state.chickens, self.foxes - state.foxes)
            if is_right_bank
            else (state.chickens, state.foxes)
        )

    def find_unsafe_bank(self, state: State) -> bool | None:
        """Return the bank where foxes outnumber chickens, True for the right, or None if both are safe."""
        for is_right_bank in (False, True):
            chickens, foxes = self.count_on_bank(state, is_right_bank)
            if 0 < chickens < foxes:
                return is_right_bank
        return None

    def _get_successors(self, state: State) -> list[int]:
        """Return the nodes of the safe states that are one crossing from `state`."""
        if self.find_unsafe_bank(state) is not None:
            return []
        chickens, foxes = self.count_on_bank(state, state.across)
        sign = 1 if state.across else -1
        successors = (
            State(state.chickens + sign * c, state.foxes + sign * f, not state.across)
            for c in range(min(chickens, self.boat) + 1)
            for f in range(min(foxes, self.boat - c) + 1)
            if c + f
        )
        return [self.state_nodes[successor] for successor in successors if successor in self.state_nodes]

    def compute_distances(self, origin: int) -> dict[int, int]:
        """Return the minimum number of crossings from `origin` to each reachable node, nearest first."""
        result = search(self.graph, origin, None, BREADTH_FIRST)
        return dict(zip(result.order.tolist(), map(int, result.costs[result.expanded_entries]), strict=True))


def solve(chickens: int, foxes: int, boat: int) -> list[State] | None:
    """Return the states of a shortest solution, the start included, or None if there is none."""
    puzzle = Puzzle(chickens, foxes, boat)
    result = search(puzzle.graph, puzzle.start, puzzle.goal, BREADTH_FIRST)
    return [puzzle.states[node] for node in result.path] if result.found_goal else None
