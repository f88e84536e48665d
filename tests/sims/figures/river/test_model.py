"""The river figure: its searches and a reader's game."""

from functools import partial
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from players import create_player

from sims.figures.river.animal_positions import MAX_CROSSINGS
from sims.figures.river.model import River
from sims.figures.river.view.scene import VIEWPORT
from sims.runtime.player import Player
from sims.toolkit import url_state

SEARCHES = ["breadth_first", "depth_first", "iterative_deepening"]
PUZZLES = st.tuples(st.integers(1, 10), st.integers(0, 10), st.integers(1, 6))


def solve_by_brute_force(chickens, foxes, boat):
    """Try every load from every state. Return the minimum number of crossings and the number of reachable states."""

    def is_safe(c, f):
        banks = [(c, f), (chickens - c, foxes - f)]
        return all(min(bank) >= 0 and (bank[0] == 0 or bank[0] >= bank[1]) for bank in banks)

    loads = [load for load in product(range(boat + 1), repeat=2) if 1 <= sum(load) <= boat]
    distances = {(chickens, foxes, -1): 0}
    level, crossings = set(distances) if is_safe(chickens, foxes) else set(), 0
    while level:
        crossings += 1
        level = {(c + direction * dc, f + direction * df, -direction) for c, f, direction in level for dc, df in loads}
        level = {state for state in level if is_safe(*state[:2]) and state not in distances}
        distances |= dict.fromkeys(level, crossings)
    return distances.get((0, 0, 1)), len(distances)


create_river_player = partial(create_player, River)


def get_final_readouts(**query):
    player = create_river_player(**query)
    player.seek(10**6)
    return player.get_readouts()


def tap(player, x, y):
    for kind in ("down", "up", "click"):
        player.handle_pointer({"kind": kind, "x": x, "y": y, "reach": 0.15})
    return player.get_readouts()["message"]


def get_animal_center(player, animal):
    x, y, size = player.sim.scene.get_placements(player.sim.crossing)[0][animal]
    return VIEWPORT.to_stage(x, y + 0.6 * size)


def row_across(player, *crew):
    for animal in crew:
        assert tap(player, *get_animal_center(player, animal)) == ""
    message = tap(player, 0, 6.5)
    player.glide(1000)
    return message


@given(PUZZLES, st.sampled_from(SEARCHES))
def test_searches_match_brute_force(puzzle, solver):
    chickens, foxes, boat = puzzle
    min_crossings, states = solve_by_brute_force(*puzzle)
    player = create_river_player(chickens=chickens, foxes=foxes, boat=boat, solver=solver)
    player.seek(10**6)
    readouts, river = player.get_readouts(), player.sim
    assert readouts["states"] == states >= readouts["peak_memory"]
    if min_crossings is None:
        assert (readouts["status"], readouts["headline"], readouts["memory"]) == ("no solution", "No solution", states)
        return
    assert readouts["status"] == "solved" and readouts["fewest"] == min_crossings
    assert readouts["crossings"] >= min_crossings if solver == "depth_first" else readouts["crossings"] == min_crossings
    assert all(1 <= len(crew) <= boat for crew in river.timeline.crews)
    assert all(next_node in river.timeline.puzzle.neighbours[node] for node, next_node in pairwise(river.timeline.path))


@given(PUZZLES, st.sampled_from(SEARCHES), st.floats(0, 1))
def test_memory_readout_counts_marked_states(puzzle, solver, fraction):
    player = create_river_player(**dict(zip(("chickens", "foxes", "boat"), puzzle, strict=True)), solver=solver)
    player.seek(round(fraction * player.sim.timeline.visit_count))
    assert player.get_readouts()["memory"] == np.count_nonzero(player.sim.frame()["states"]["mark"])


def test_search_statistics_match_page_text():
    breadth_first, depth_first, deepening = (
        get_final_readouts(chickens=8, foxes=5, boat=3, solver=solver) for solver in SEARCHES
    )
    assert breadth_first["crossings"] == deepening["crossings"] == 11 and depth_first["crossings"] == 33
    assert depth_first["visited"] < breadth_first["visited"] < deepening["visited"] == 545
    assert depth_first["peak_memory"] < breadth_first["peak_memory"]


def test_won_game_persists_in_link():
    player = create_river_player(solver="you")
    for crew in [(3, 5), (5,), (4, 5), (3,), (0, 2), (2, 4), (1, 2), (5,), (3, 4), (3,), (3, 5)]:
        assert row_across(player, *crew) == ""
    assert player.get_readouts()["headline"] == "All across in 11 crossings"
    restored = create_river_player(**player.build_report()["query"])
    np.testing.assert_equal(restored.sim.frame(), player.sim.frame())
    restored.seek(4)
    assert restored.sim.timeline.puzzle.states[restored.sim.timeline.path[-1]] == (3, 1, False)


def test_illegal_moves_are_rejected_with_message():
    player = create_river_player(solver="you")
    assert "cannot row itself" in row_across(player)
    assert row_across(player, 0, 1) == "Foxes would outnumber chickens on the left bank, 3 to 1."
    assert player.sim.timeline.outnumbered == {2}
    assert "holds only 2" in tap(player, *get_animal_center(player, 4))
    assert player.sim.steps == 0
    assert row_across(player, 1, 3) == ""
    assert "other bank" in tap(player, *get_animal_center(player, 2))
    assert player.sim.timeline.game == [{0, 3}]


def test_tap_switches_to_game_and_selects_state():
    player = create_river_player()
    player.step(8)
    river, current_node = player.sim, player.sim.timeline.path[-1]
    tap(player, 0, 6.5)
    assert river.solver == "breadth_first"
    tap(player, *get_animal_center(player, 2))
    assert (river.solver, river.timeline.path[-1], river.steps) == ("you", current_node, 5)
    tap(player, *river.state_graph.positions[river.timeline.puzzle.state_nodes[2, 2, False]])
    player.glide(1000)
    assert river.timeline.puzzle.states[river.timeline.path[-1]] == (2, 2, False)


def test_drag_boards_animal():
    player = create_river_player(solver="you")
    x, y = get_animal_center(player, 4)
    for kind, position in (("down", (x, y)), ("move", (-1, 5.5)), ("up", (-1, 5.5))):
        player.handle_pointer({"kind": kind, "x": position[0], "y": position[1]})
    assert player.sim.timeline.aboard == {4}


def test_glide_moves_boat_without_stepping():
    player = create_river_player()
    player.seek(player.sim.timeline.visit_count + 1)
    start, boat_xs = player.sim.steps, []
    for _ in range(9):
        player.glide(10)
        boat_xs.append(player.sim.scene.get_placements(player.sim.crossing)[1])
    assert boat_xs == sorted(boat_xs) and boat_xs[0] == pytest.approx(-boat_xs[-1]) and len(set(boat_xs)) > 5
    assert player.sim.steps == start
    player.step(1)
    assert (player.sim.steps, player.sim.partway) == (start + 1, 0)


def test_longest_game_fits_in_link():
    player = create_river_player(solver="you", chickens=10, foxes=0, boat=6)
    rng = np.random.default_rng(0)
    crews = [rng.choice(10, 6, replace=False).tolist() for _ in range(MAX_CROSSINGS // 2)]
    player.sim.restore([crew for crew in crews for _ in range(2)])
    assert player.build_report()["too_long"] == []
    assert "may have 500 crossings" in row_across(player, 0)


@pytest.mark.parametrize("game", [[[0, 1]], [[9]], [[3], [4]], [[3, 4, 5]], [[]], [[True]], "x"])
def test_illegal_saved_game_is_rejected(game):
    player = Player(River)
    assert len(player.open({"query": {"solver": "you", "state": url_state.encode_state(game)}})) == 1
    assert player.sim.timeline.game == []


@pytest.mark.parametrize("invalid_value", [1.5, "3", None, True, [2]])
def test_invalid_seek_is_rejected(invalid_value):
    player = create_river_player()
    reply = player.handle_request({"calls": [["step", 2], ["seek", invalid_value]]})
    assert "seek takes a whole number" in reply["results"][1]["refused"]
    assert reply["readouts"]["steps"] == 2


def test_four_row_graph_has_labels():
    assert len(create_river_player(chickens="4", foxes="4", boat="3").sim.frame()["numbers"]["text"]) == 22
