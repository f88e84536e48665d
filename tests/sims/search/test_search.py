"""Graph search and `shortest_path`, against NetworkX's results and Bellman-Ford."""

import itertools
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reference_data import load_reference

from sims.search import BREADTH_FIRST, DEPTH_FIRST, DIJKSTRA, GREEDY, Graph, a_star, deepening, search, shortest_path
from sims.search.grid import build_grid_graph, cell_to_node
from sims.search.heuristics import EUCLIDEAN, MANHATTAN, OCTILE
from sims.search.maze_generation import generate_maze

MAZES = load_reference("paths")["mazes"]


def compute_path_cost(cell_costs, path, diagonal):
    """Return the cost of `path`, and assert that every move is legal."""
    total = 0.0
    for (r, c), (row, column) in itertools.pairwise(path):
        assert max(abs(row - r), abs(column - c)) == 1 and min(row, column) >= 0
        assert (
            cell_costs[row, column]
            and cell_costs[r, column]
            and cell_costs[row, c]
            and (diagonal or r == row or c == column)
        )
        total += math.hypot(row - r, column - c) * cell_costs[row, column]
    return total


def run_bellman_ford(cell_costs, start, diagonal):
    """Return the optimal cost from `start` to every cell."""
    cell_costs = np.pad(cell_costs, 1)
    costs = np.full(cell_costs.shape, np.inf)
    costs[start[0] + 1, start[1] + 1] = 0
    moves = [move for move in itertools.product((-1, 0, 1), repeat=2) if any(move) and (diagonal or not all(move))]
    while True:
        previous_costs = costs
        for row_delta, column_delta in moves:
            is_legal = (
                (cell_costs > 0) & (np.roll(cell_costs, row_delta, 0) > 0) & (np.roll(cell_costs, column_delta, 1) > 0)
            )
            candidate_costs = (
                np.roll(costs, (row_delta, column_delta), (0, 1)) + math.hypot(row_delta, column_delta) * cell_costs
            )
            costs = np.where(is_legal, np.minimum(costs, candidate_costs), costs)
        if np.array_equal(previous_costs, costs):
            return costs[1:-1, 1:-1]


@st.composite
def grid_problems(draw, max_cost=1):
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    shape = rng.integers(1, 20, 2)
    cell_costs = (rng.integers(1, max_cost + 1, shape) * (rng.random(shape) > 0.4 * rng.random())).astype(np.uint8)
    start, goal = (tuple(rng.integers(shape).tolist()) for _ in range(2))
    cell_costs[start] = cell_costs[goal] = 1
    return cell_costs, start, goal, draw(st.booleans())


@pytest.mark.parametrize("diagonal", [False, True])
def test_all_grid_formats_match_networkx(diagonal):
    for maze in MAZES:
        rows, expected = maze["grid"], maze["cost_8" if diagonal else "cost_4"]
        walls = np.array([list(row) for row in rows]) == "#"
        grid_forms = (
            walls,
            np.asfortranarray(walls),
            walls.tolist(),
            1.0 * walls,
            np.where(walls, "#", "."),
            np.array(rows),
        )
        result = shortest_path(rows, maze["start"], maze["goal"], diagonal)
        for grid in (*grid_forms, "\n".join(rows) + "\n", [list(row) for row in rows]):
            assert shortest_path(grid, np.array(maze["start"]), maze["goal"], diagonal=diagonal) == result
        if expected is None:
            assert result is None
        else:
            path, cost = result
            assert (path[0], path[-1]) == (tuple(maze["start"]), tuple(maze["goal"]))
            assert [cost, compute_path_cost(~walls, path, diagonal)] == pytest.approx([expected] * 2, abs=1e-12)


@settings(max_examples=150)
@given(grid_problems())
def test_jump_point_search_is_optimal(problem):
    cell_costs, start, _, diagonal = problem
    for goal, optimal_cost in np.ndenumerate(run_bellman_ford(cell_costs, start, diagonal)):
        path, cost = shortest_path(cell_costs == 0, start, goal, diagonal) or ([], math.inf)
        assert cost == pytest.approx(optimal_cost, abs=1e-9)
        assert not path or (path[0], path[-1], compute_path_cost(cell_costs, path, diagonal)) == (
            start,
            goal,
            pytest.approx(cost),
        )


@pytest.mark.parametrize("diagonal", [False, True])
def test_large_grids(diagonal):
    pillars = np.zeros((301, 301), bool)
    pillars[1::2, 1::2] = pillars[-2, -2:] = pillars[-1, -2] = True
    for walls in generate_maze(511, 511, 1, 0.05), pillars, np.random.default_rng(0).random((512, 512)) < 0.2:
        walls[0, 0] = walls[-1, -1] = False
        graph, goal = build_grid_graph((~walls).view(np.uint8), diagonal), (len(walls) - 1,) * 2
        dijkstra_result = search(graph, cell_to_node(graph, (0, 0)), cell_to_node(graph, goal), DIJKSTRA)
        _, cost = shortest_path(walls, (0, 0), goal, diagonal) or ([], math.inf)
        assert cost == pytest.approx(dijkstra_result.cost, abs=1e-6)


def test_wall_endpoint_has_no_path():
    assert [shortest_path([".#"], *ends) for ends in (((0, 0), (0, 1)), ((0, 1), (0, 0)), ((0, 1),) * 2)] == [None] * 3


@pytest.mark.parametrize(
    ("grid", "start", "message"),
    [
        ([], (0, 0), "at least one cell"),
        ([""], (0, 0), "at least one cell"),
        (None, (0, 0), "grid must be"),
        (["..", "."], (0, 0), "row 1"),
        (["..", ".", "..."], (0, 0), "row 1"),
        ([[0, 0], [0]], (0, 0), "row 1"),
        (["..", 7], (0, 0), "row 1"),
        (["..", ".x"], (0, 0), r"'x' at \(1, 1\)"),
        (["..", "█."], (0, 0), r"'█' at \(1, 0\)"),
        ([[0, 2]], (0, 0), r"2 at \(0, 1\)"),
        ([[0, math.nan]], (0, 0), "nan"),
        (np.zeros((2, 2, 2)), (0, 0), "2-D"),
        (["." * 5000] * 5000, (0, 0), "the maximum is"),
        ([".."], (0, 2), r"start \(0, 2\) is outside"),
        ([".."], (-1, 0), "outside"),
        ([".."], (0.5, 0), "two whole numbers"),
        ([".."], 3, "two whole numbers"),
    ],
)
def test_invalid_input_error_message(grid, start, message):
    with pytest.raises(ValueError, match=message):
        shortest_path(grid, start, (0, 0))


@given(grid_problems(max_cost=9))
def test_frontier_cost_bounds(problem):
    cell_costs, start, goal, diagonal = problem
    graph, optimal_cost = build_grid_graph(cell_costs, diagonal), run_bellman_ford(cell_costs, start, diagonal)[goal]
    bounds = {DIJKSTRA: 1, a_star(OCTILE): 1, a_star(EUCLIDEAN): 1, a_star(OCTILE, 2.5): 2.5}
    bounds |= {a_star(MANHATTAN): math.sqrt(2) if diagonal else 1, GREEDY: 1e6, DEPTH_FIRST: 1e6, BREADTH_FIRST: 1e6}
    results = {
        frontier: search(graph, cell_to_node(graph, start), cell_to_node(graph, goal), frontier) for frontier in bounds
    }
    for frontier, result in results.items():
        assert optimal_cost - 1e-6 <= result.cost <= bounds[frontier] * optimal_cost + 1e-6
        assert len(set(result.order)) == len(result) and len(result.path) >= len(results[BREADTH_FIRST].path)
        assert [len(result.get_frontier(k + 1)) for k in range(len(result))] == result.frontier_sizes.tolist()
        if result.found_goal:
            path = [divmod(int(node) - graph.width, graph.width) for node in result.path]
            assert compute_path_cost(cell_costs, path, diagonal) == pytest.approx(result.cost)
    assert (np.diff(results[DIJKSTRA].costs[results[DIJKSTRA].expanded_entries]) >= 0).all()
    assert len(results[a_star(OCTILE)]) <= len(results[DIJKSTRA])


def test_queue_and_stack_expansion_order():
    graph = Graph.from_neighbours([[1, 2], [3], [4], [], [1]])
    assert search(graph, 0, None, BREADTH_FIRST).order.tolist() == [0, 1, 2, 3, 4]
    assert search(graph, 0, 3, DEPTH_FIRST).path.tolist() == [0, 2, 4, 1, 3]


@given(st.integers(1, 12).flatmap(lambda n: st.lists(st.lists(st.integers(0, n - 1)), min_size=n, max_size=n)))
def test_deepening_matches_breadth_first(neighbours):
    graph, goal = Graph.from_neighbours(neighbours), len(neighbours) - 1
    results = list(deepening(graph, 0, goal))
    assert results[-1].cost == search(graph, 0, goal, BREADTH_FIRST).cost
    assert all(result.costs.max() <= depth for depth, result in enumerate(results))


def test_out_of_range_nodes_are_rejected():
    with pytest.raises(ValueError, match="neighbour"):
        Graph.from_neighbours([[1]])
    with pytest.raises(ValueError, match="must be nodes"):
        search(Graph.from_neighbours([[0]]), 0, 1, DIJKSTRA)


def test_string_frontier_is_rejected():
    with pytest.raises(ValueError, match="frontier must be BREADTH_FIRST"):
        search(Graph.from_neighbours([[1], []]), 0, 1, "queue")
