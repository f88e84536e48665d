"""The river figure's tables."""

from collections.abc import Iterable

import numpy as np

from sims.river.puzzle import Puzzle
from sims.simulation import Frame, Layer
from sims.toolkit.layers import transpose_rows

from .timeline import Timeline


def build_tables(timeline: Timeline) -> Frame:
    """Return the reachable states, the route to the current state, and the chart."""
    puzzle, snapshot = timeline.puzzle, timeline.snapshot
    distances = puzzle.compute_distances(puzzle.start)
    states = _build_state_table(puzzle, distances) | {"fewest_crossings": list(distances.values())}
    if snapshot:
        statuses = dict.fromkeys(snapshot.visited, "visited") | dict.fromkeys(snapshot.frontier, "waiting")
        states["status"] = [statuses.get(node, "") for node in distances]
    return {
        "states": states,
        "route": {"crossings": np.arange(len(timeline.path))} | _build_state_table(puzzle, timeline.path),
        "memory": timeline.trace.build_memory_layer(timeline.step) if timeline.trace else {},
    }


def _build_state_table(puzzle: Puzzle, nodes: Iterable[int]) -> Layer:
    states = (puzzle.states[node] for node in nodes)
    rows = [(state.chickens, state.foxes, "right" if state.across else "left") for state in states]
    return transpose_rows(("left_bank_chickens", "left_bank_foxes", "boat"), rows)
