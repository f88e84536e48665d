"""The frontier of a search. Its ordering is the only difference between the search algorithms."""

from typing import NamedTuple

import numpy as np

from sims.arrays import F64Vector, I32Vector
from sims.kernels import inline

from .heuristics import OCTILE

QUEUE, STACK, HEAP = range(3)


class Frontier(NamedTuple):
    """A FIFO queue, a LIFO stack, or a min-heap on f = `g_weight` g + `h_weight` h. Ties go to the newest entry."""

    container: int
    g_weight: float = 0.0
    h_weight: float = 0.0
    heuristic: int = OCTILE


BREADTH_FIRST = Frontier(QUEUE)
DEPTH_FIRST = Frontier(STACK)
#: Dijkstra (1959).
DIJKSTRA = Frontier(HEAP, g_weight=1.0)
GREEDY = Frontier(HEAP, h_weight=1.0)


def a_star(heuristic: int = OCTILE, weight: float = 1.0) -> Frontier:
    """Hart, Nilsson and Raphael (1968), with the weight of Pohl (1970)."""
    return Frontier(HEAP, 1.0, float(weight), heuristic)


@inline
def push_entry(container: int, entries: I32Vector, keys: F64Vector, size: int, entry: int, key: float) -> None:
    """Add `entry` to a frontier of `size` entries. A queue is implicit: it is the entries in order of creation."""
    # An unsigned index avoids the check for a negative one.
    hole = np.uint32(size)
    while container == HEAP and hole:
        parent = np.uint32((hole - 1) >> 1)
        if key > keys[parent]:
            break
        entries[hole], keys[hole] = entries[parent], keys[parent]
        hole = parent
    entries[hole], keys[hole] = entry, key


@inline
def pop_entry(container: int, entries: I32Vector, keys: F64Vector, size: int, entry_count: int) -> int:
    """Remove and return the next of `size` entries. `entry_count` is the number pushed so far."""
    if container == QUEUE:
        return entry_count - size
    last = np.uint32(size - 1)
    entry, key = entries[last], keys[last]
    if container == STACK:
        return int(entry)
    best_entry, hole, child = entries[0], np.uint32(0), np.uint32(1)
    while child < last:
        sibling = np.uint32(child + 1)
        child = np.uint32(child + _has_priority(keys[sibling], entries[sibling], keys[child], entries[child]))
        if not _has_priority(keys[child], entries[child], key, entry):
            break
        entries[hole], keys[hole] = entries[child], keys[child]
        hole, child = child, np.uint32(2 * child + 1)
    entries[hole], keys[hole] = entry, key
    return int(best_entry)


@inline
def _has_priority(key: float, entry: int, other_key: float, other_entry: int) -> bool:
    return (key < other_key) | ((key == other_key) & (entry > other_entry))
