"""Graph search (Russell and Norvig, chapter 3). Each path that it keeps, their "search node", is an entry in a log."""

import math

import numpy as np

from sims.arrays import F64Matrix, F64Vector, I32Matrix, I32Vector, U8Vector
from sims.kernels import inline, kernel

from .frontier import HEAP, QUEUE, pop_entry, push_entry
from .heuristics import estimate_cost
from .jump_points import find_jump_point, prune_moves

#: The rows of `log`. By entry: its node, its parent entry, and the offset of its move. By expansion: the entry
#: expanded, and the number of entries and of frontier nodes afterwards. The last row is the frontier's storage.
NODE, PARENT, OFFSET, EXPANDED, ENTRY_COUNT, FRONTIER_SIZE, FRONTIER_ENTRIES = range(7)
#: The rows of `float_log`: each entry's path cost g, and the frontier's keys.
COST, FRONTIER_KEYS = range(2)
LOG_FULL = -1


def allocate_log(capacity: int) -> tuple[I32Matrix, F64Matrix]:
    return np.empty((FRONTIER_ENTRIES + 1, capacity), np.int32), np.empty((FRONTIER_KEYS + 1, capacity))


@kernel(boundscheck=False)
def expand_nodes(
    move_sets: I32Vector,
    node_costs: U8Vector,
    move_starts: I32Vector,
    move_offsets: I32Vector,
    move_lengths: F64Vector,
    width: int,
    container: int,
    g_weight: float,
    h_weight: float,
    heuristic: int,
    start: int,
    goal: int,
    limit: float,
    jump_neighbours: int,
    reached: I32Vector,
    log: I32Matrix,
    float_log: F64Matrix,
) -> int:
    """Expand nodes until `goal` is expanded or the frontier is empty. Return the number of expansions, or LOG_FULL.

    On a uniform-cost grid, a `jump_neighbours` of 4 or 8 selects jump point search. Otherwise it is 0. `reached` is
    scratch space for each node's newest entry, counted from 1 and negated once the node is expanded.
    """
    nodes, parents, entries = log[NODE], log[PARENT], log[FRONTIER_ENTRIES]
    cost, keys = float_log[COST], float_log[FRONTIER_KEYS]
    goal_row, goal_column = goal // width, goal % width
    reached[:] = 0
    reached[start], nodes[0], parents[0], cost[0] = 1, start, -1, 0.0
    push_entry(container, entries, keys, 0, 0, 0.0)
    size, entry_count, frontier_size, expansion_count = 1, 1, 1, 0
    while size:
        entry = pop_entry(container, entries, keys, size, entry_count)
        size -= 1
        node = nodes[entry]
        if reached[node] != entry + 1:
            continue
        reached[node] = -reached[node]
        frontier_size -= 1
        if jump_neighbours and entry:
            move_set = prune_moves(move_sets, node, log[OFFSET, entry], width, jump_neighbours)
        else:
            move_set = move_sets[node]
        begin, end = move_starts[move_set], move_starts[move_set + 1]
        if entry_count + end - begin > len(nodes):
            return LOG_FULL
        for move in range(begin, begin if node == goal else end):
            offset = move_offsets[move]
            repeats = find_jump_point(move_sets, node, offset, goal, width, jump_neighbours) if jump_neighbours else 1
            if not repeats:
                continue
            child = np.uint32(node + repeats * offset)
            previous, g = reached[child], cost[entry] + repeats * move_lengths[move] * node_costs[child]
            if g > limit:
                continue
            if previous and not _should_replace(container, limit, previous < 0, g < cost[abs(previous) - 1]):
                continue
            row = int(child // np.uint32(width))
            h = estimate_cost(heuristic, row - goal_row, int(child) - row * width - goal_column) if h_weight else 0.0
            push_entry(container, entries, keys, size, entry_count, g_weight * g + h_weight * h)
            nodes[entry_count], parents[entry_count] = child, entry
            log[OFFSET, entry_count], cost[entry_count] = offset, g
            size, entry_count, frontier_size = size + 1, entry_count + 1, frontier_size + (previous <= 0)
            reached[child] = entry_count
        log[EXPANDED, expansion_count], log[ENTRY_COUNT, expansion_count] = entry, entry_count
        log[FRONTIER_SIZE, expansion_count] = frontier_size
        expansion_count += 1
        if node == goal:
            break
    return expansion_count


@inline
def _should_replace(container: int, limit: float, is_expanded: bool, is_cheaper: bool) -> bool:
    """Return whether a new path to a reached node replaces the existing one."""
    if container == QUEUE:
        return False
    if container == HEAP:
        return is_cheaper and not is_expanded
    # Under a depth limit, a cheaper path to a node may reach descendants that the first could not.
    return is_cheaper if limit < math.inf else not is_expanded
