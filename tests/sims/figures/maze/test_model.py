"""The maze figure's model: painting, dragging, saved state and readouts."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sims.figures.maze.map_presets import FOREST, WALL
from sims.figures.maze.model import Maze
from sims.figures.maze.settings import ALGORITHMS, WORLDS
from sims.figures.maze.view.stage import FRONTIER, VISITED
from sims.pointer import Pointer, View
from sims.toolkit import url_state


def send_event(maze, kind, cell, board=0, **event_fields):
    x, y = maze.boards[board].cells_to_points(*np.array([cell]).T, maze.size).ravel().tolist()
    return maze.pointer(Pointer(kind, x, y, reach=0.01, **event_fields))


def drag(maze, *cells, end_kind="up", **event_fields):
    send_event(maze, "down", cells[0], **event_fields)
    for cell in cells[1:]:
        send_event(maze, "move", cell, **event_fields)
    send_event(maze, end_kind, cells[-1], **event_fields)


def create_finished_maze(**settings):
    maze = Maze(**settings)
    maze.seek(maze.last_step())
    return maze


@pytest.mark.parametrize(("board", "column"), [(0, -2), (0, -1e15), (1, -1.4)])
def test_stroke_from_outside_board_starts_at_edge(board, column):
    outside, inside = Maze(), Maze()
    outside.look(View(-2, 2, -1, 1))
    assert send_event(outside, "hover", (3, column), board) is None
    drag(outside, (3, column), (3, 9), board=board)
    drag(inside, (3, 0), (3, 9))
    assert outside.save() == inside.save() != Maze().save()


@pytest.mark.parametrize("board", [0, 1])
def test_path_updates_during_drag(board):
    maze = Maze(world="empty")
    (row, column), goal = maze.endpoints
    assert send_event(maze, "down", goal, board) == "hold"
    send_event(maze, "move", (row - 3, column + 10), board)
    assert maze.readouts()["cost"] == maze.readouts()["rival_cost"] == pytest.approx(7 + 3 * math.sqrt(2))
    assert maze.steps == maze.last_step() and len(maze.frame()["path"]["x"]) > 1


@pytest.mark.parametrize("end_kind", ["up", "cancel"])
@pytest.mark.parametrize(("searches", "slower"), [(("astar", "dijkstra"), "rival_"), (("breadth", "greedy"), "")])
def test_large_grid_defers_slower_search_during_drag(searches, slower, end_kind):
    maze, faster = (
        create_finished_maze(world="empty", size=200, algorithm=searches[0], rival=searches[1]),
        "rival_" * (not slower),
    )
    (row, column), goal = maze.endpoints
    initial_cost = maze.readouts()[f"{slower}cost"]
    send_event(maze, "down", goal)
    send_event(maze, "move", (row, column + 30))
    assert (maze.readouts()[f"{faster}cost"], maze.readouts()[f"{slower}expanded"]) == (30, 1)
    assert maze.frame()[f"{slower}title"]["facts"] == ["waits until you let go"]
    send_event(maze, end_kind, (row, column + 30))
    assert maze.readouts()[f"{slower}cost"] == (30 if end_kind == "up" else initial_cost) and maze.halted
    assert maze.frame()[f"{faster}title"]["facts"][0].endswith("shortest")


@pytest.mark.parametrize(
    ("endpoints", "cause"),
    [([[0, 0]], "one goal"), ([[0, 0], [0]], "the goal must be 2 numbers"), ([[0, 1], [0, 0]], "the start is out of")],
)
def test_invalid_endpoints_error_message(endpoints, cause):
    with pytest.raises(ValueError, match=cause):
        Maze().restore({"ends": endpoints})


def test_dragged_goal_snaps_to_free_cell():
    maze = Maze(world="trap")
    drag(maze, maze.endpoints[1], (22, 33))
    assert maze.ground[22, 33] == WALL and maze.endpoints[1] in {(22, 32), (22, 34)}
    drag(maze, maze.endpoints[1], (-500, 500))
    assert maze.endpoints[1] == (0, 44)


def test_paint_changes_cost_and_is_undoable():
    maze = create_finished_maze(world="empty", neighbours=4, forest_cost=5)
    open_cost = maze.readouts()["cost"]
    drag(maze, (0, 22), (44, 22))
    assert maze.readouts()["cost"] is None and "no way" in maze.frame()["title"]["facts"][0]
    maze.tool = "forest"
    drag(maze, (0, 22), (44, 22))
    assert (maze.ground[:, 21:24] == FOREST).all() and maze.readouts()["cost"] == open_cost + 3 * 4
    drag(maze, (20, 10), (20, 30), shift=True)
    assert maze.readouts()["cost"] == open_cost
    maze.new_maze()
    assert (maze.world, maze.save()) == ("maze", None)
    maze.world = "empty"
    for _ in range(2):
        maze.undo()
    assert maze.readouts()["cost"] == open_cost + 3 * 4


def test_stroke_skips_start_and_cancel_rolls_back():
    maze = Maze(world="empty")
    maze.seek(5)
    row, column = start = maze.endpoints[0]
    drag(maze, (row, 0), (row, 44), end_kind="cancel")
    assert (maze.save(), maze.steps, maze.halted) == (None, 5, None)
    drag(maze, (row, 0), (row, 44))
    assert maze.endpoints[0] == start and np.flatnonzero(maze.ground[row] != WALL).tolist() == [column]


def test_entering_tap_paints_nothing():
    maze = Maze(world="empty")
    maze.seek(5)
    send_event(maze, "down", (3, 3))
    assert maze.ground[3, 3] == WALL
    send_event(maze, "up", (3, 3), entering=True)
    assert (maze.save(), maze.steps, len(maze.undo_stack)) == (None, 5, 0)


def test_edits_survive_link_reset_and_resize():
    maze, rng = Maze(size=512, world="maze"), np.random.default_rng(1)
    drag(maze, maze.endpoints[0], (400, 100))
    for maze.tool in ["wall", "forest", "erase"] * 10:
        drag(maze, *rng.integers(512, size=(2, 2)))
    encoded, restored = url_state.encode_state(maze.save()), Maze(size=512, world="maze")
    restored.restore(url_state.decode_state(encoded))
    for restored.size in 8, 512:
        restored.changed({"size"})
    restored.restart()
    assert (
        len(encoded) < url_state.MAX_VALUE_LENGTH
        and restored.endpoints == maze.endpoints
        and np.array_equal(restored.ground, maze.ground)
    )


@given(
    st.fixed_dictionaries(
        {
            "algorithm": st.sampled_from(list(ALGORITHMS.values())),
            "heuristic": st.sampled_from(["manhattan", "euclidean", "octile"]),
            "weight": st.sampled_from([0, 0.7, 0.75, 1, 1.05, 3]),
            "neighbours": st.sampled_from([4, 8]),
            "world": st.sampled_from(WORLDS),
            "seed": st.integers(0, 99),
        }
    )
)
def test_optimality_guarantee_holds(settings):
    readouts = create_finished_maze(size=24, **settings).readouts()
    assert "can miss" in readouts["promise"] or readouts["cost"] == pytest.approx(readouts["rival_cost"])


@pytest.mark.parametrize("settings", [{"weight": 2}, {"heuristic": "manhattan", "seed": 49}, {"algorithm": "breadth"}])
def test_suboptimal_experiments_are_reported(settings):
    maze = create_finished_maze(**settings)
    readouts = maze.readouts()
    assert "can miss" in readouts["promise"] and readouts["cost"] > readouts["rival_cost"] + 0.1
    assert maze.frame()["title"]["facts"][0].endswith("% over")


def test_image_matches_readout_counts():
    maze = Maze()
    maze.seek(300)
    readouts = maze.readouts()
    for run_index, (prefix, image) in enumerate(zip(("", "rival_"), maze.frame()["cells"]["image"], strict=True)):
        assert (image >= VISITED).sum() == readouts[f"{prefix}expanded"] == 300
        assert (image == FRONTIER + run_index).sum() == readouts[f"{prefix}frontier"]


def test_hover_shows_scores_at_current_step():
    maze = Maze(world="empty", neighbours=4, weight=2)
    (row, column), goal = maze.endpoints
    h = abs(goal[0] - row) + abs(goal[1] - column - 1)
    send_event(maze, "hover", (row, column + 1))
    assert maze.frame()["probe"]["text"] == [f"not reached · h {h}.0"] * 2
    maze.seek(1)
    assert maze.frame()["probe"]["text"] == [f"f {1 + 2 * h}.0 = g 1.0 + 2 × h {h}.0", f"f = g 1.0 · h {h}.0 unused"]
    maze.look(View(-1.8, 1.8, -1.8, 1.8))
    assert len(maze.frame()["cells"]["image"]) == len(maze.frame()["probe"]["text"]) == 1


def test_tall_stage_stacks_interactive_boards():
    maze = Maze()
    maze.look(View(-1.8, 1.8, -3.3, 3.3))
    upper, lower = (board.bounds for board in maze.boards)
    assert upper.left == lower.left and -3.3 < lower.bottom < lower.top < upper.bottom
    for board, cell in enumerate([(maze.size - 2, 3), (1, 5)]):
        drag(maze, maze.comparison.goal, cell, board=board)
        assert tuple(maze.comparison.goal) == cell
