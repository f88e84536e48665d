"""One graph search, whose frontier makes it breadth-first, depth-first, greedy, Dijkstra's or A*."""

from .frontier import BREADTH_FIRST, DEPTH_FIRST, DIJKSTRA, GREEDY, Frontier, a_star
from .graph import Graph
from .grid_path import shortest_path
from .search_trace import Search, deepening, search

__all__ = [
    "BREADTH_FIRST",
    "DEPTH_FIRST",
    "DIJKSTRA",
    "GREEDY",
    "Frontier",
    "Graph",
    "Search",
    "a_star",
    "deepening",
    "search",
    "shortest_path",
]
