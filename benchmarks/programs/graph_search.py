"""Shortest paths and spanning trees."""
# ruff: noqa: ANN001, ANN201
# mypy: ignore-errors

import heapq

import numpy as np
from numba import njit


def create_graph(node_count):
    """Return a directed graph of degree 6, as compressed sparse rows."""
    generator = np.random.default_rng(1)
    targets = generator.integers(0, node_count, 6 * node_count).astype(int)
    return np.arange(0, 6 * node_count + 1, 6), targets, generator.random(6 * node_count)


def create_maze(size):
    walls = np.random.default_rng(2).random((size, size)) < 0.25
    walls[:3, :3] = walls[-3:, -3:] = False
    return walls


@njit
def search_breadth_first(walls, start):
    distances = np.full(walls.shape, -1, dtype=np.int32)
    distances[start] = 0
    frontier = [start]
    while frontier:
        following = []
        for row, column in frontier:
            for i, j in ((row + 1, column), (row - 1, column), (row, column + 1), (row, column - 1)):
                if 0 <= i < walls.shape[0] and 0 <= j < walls.shape[1] and not walls[i, j] and distances[i, j] < 0:
                    distances[i, j] = distances[row, column] + 1
                    following.append((i, j))
        frontier = following
    return distances


@njit(cache=True)
def search_dijkstra(offsets, targets, weights, source):
    distances = np.full(len(offsets) - 1, np.inf)
    distances[source] = 0.0
    heap = [(0.0, source)]
    while len(heap) > 0:
        distance, node = heapq.heappop(heap)
        if distance > distances[node]:
            continue
        for edge in range(offsets[node], offsets[node + 1]):
            target = targets[edge]
            if distance + weights[edge] < distances[target]:
                distances[target] = distance + weights[edge]
                heapq.heappush(heap, (distances[target], target))
    return distances


@njit
def search_a_star(walls, start, goal):
    costs, parents, closed = {start: 0}, {start: start}, set()
    heap = [(0, start)]
    while heap:
        _, node = heapq.heappop(heap)
        if node == goal:
            break
        if node in closed:
            continue
        closed.add(node)
        for di, dj in [(0, 1), (1, 0), (0, -1), (-1, 0)]:
            i, j = node[0] + di, node[1] + dj
            if not (0 <= i < walls.shape[0] and 0 <= j < walls.shape[1]) or walls[i, j]:
                continue
            if (i, j) not in costs or costs[node] + 1 < costs[i, j]:
                costs[i, j], parents[i, j] = costs[node] + 1, node
                heapq.heappush(heap, (costs[i, j] + abs(goal[0] - i) + abs(goal[1] - j), (i, j)))
    if goal not in parents:
        raise ValueError("goal is unreachable from start")
    path = [goal]
    while path[-1] != start:
        path.append(parents[path[-1]])
    return np.array(path[::-1]), len(closed)


@njit(inline="always")
def find_root(parents, node):
    while parents[node] != node:
        parents[node] = parents[parents[node]]
        node = parents[node]
    return node


@njit
def find_spanning_tree(edges, weights, node_count):
    parents = np.arange(node_count)
    is_selected = np.zeros(len(weights), dtype=np.bool_)
    for edge in np.argsort(weights):
        first, second = find_root(parents, edges[edge, 0]), find_root(parents, edges[edge, 1])
        if first != second:
            parents[first] = second
            is_selected[edge] = True
    return np.nonzero(is_selected)[0], weights[is_selected].sum()


def create_edge_list(node_count):
    _, targets, weights = create_graph(node_count)
    return np.column_stack((np.repeat(np.arange(node_count), 6), targets)), weights, node_count


@njit
def find_all_distances(lengths):
    """Use the Floyd-Warshall algorithm, one row at a time."""
    distances = lengths.copy()
    for k in range(len(distances)):
        for i in range(len(distances)):
            distances[i] = np.minimum(distances[i], distances[i, k] + distances[k])
    return distances


PROGRAMS = {
    "breadth_first": (search_breadth_first, lambda size: (create_maze(size), (0, 0)), 60, 600),
    "dijkstra": (search_dijkstra, lambda size: (*create_graph(size), 0), 600, 30_000),
    "a_star": (search_a_star, lambda size: (create_maze(size), (0, 0), (size - 1, size - 1)), 24, 260),
    "kruskal": (find_spanning_tree, create_edge_list, 300, 15_000),
    "floyd_warshall": (find_all_distances, lambda size: (np.random.default_rng(3).random((size, size)),), 28, 160),
}
