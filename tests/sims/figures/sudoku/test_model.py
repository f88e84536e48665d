"""The sudoku figure's editing, verdicts, maps and experiments."""

import numpy as np
import pytest
from players import create_player

from sims.figures.sudoku import Sudoku
from sims.figures.sudoku.layout import get_keys
from sims.figures.sudoku.maps import contains_point, generate_island
from sims.figures.sudoku.problems import PUZZLES
from sims.figures.sudoku.settings import MAX_REGIONS, MIN_REGIONS


def click_point(player, point):
    player.handle_pointer({"kind": "click", "x": point.real, "y": point.imag})


def click_variable(player, index):
    click_point(player, player.sim.layout.boards[0].to_stage(complex(player.sim.race.problem.centers[index])))


def run_race(link):
    player = create_player(Sudoku, link)
    player.seek(player.sim.last_step())
    return player.get_readouts()


def test_presets_have_their_verdicts():
    verdicts = [Sudoku(problem=name).race.verdict for name in PUZZLES]
    assert verdicts == ["unique", "unique", "unique", "several", "none", "several"]


@pytest.mark.parametrize("view", [(0, 15, 0, 10), (0, 5, 0, 10)], ids=["wide", "narrow"])
def test_keypad_enters_clues_and_clash_is_named(view):
    player = create_player(Sudoku, problem="own")
    player.set_view(dict(zip(("left", "right", "bottom", "top"), view, strict=True)))
    for index in (0, 5):
        click_variable(player, index)
        click_point(player, get_keys(player.sim.layout, 9)[7])
    assert player.sim.save() == {"own": "7....7" + "." * 75}
    assert player.get_readouts()["verdict_text"] == "No solution: row 1, column 1 and row 1, column 6 both have a 7."
    assert np.isfinite(player.sim.frame()["clashes"]["x"]).sum() == 2
    player.run_command(["undo"])
    assert (player.sim.race.verdict, player.sim.halted, player.sim.steps) == ("several", "ready", 0)


def test_cursor_moves_and_stops_at_the_edge():
    sim = Sudoku()
    with pytest.raises(ValueError, match="select a cell"):
        sim.enter_value(1)
    for direction in ((1, 0), (1, 0), (0, 1), (-1, 0), (-1, 0)):
        sim.move_cursor(*direction)
    assert sim.cursor == 9


def test_drag_moves_cursor_and_cancel_restores_it():
    player = create_player(Sudoku)
    click_variable(player, 3)
    for kind, index, expected in (("down", 10, 10), ("move", 12, 12), ("cancel", 12, 3)):
        point = player.sim.layout.boards[0].to_stage(complex(player.sim.race.problem.centers[index]))
        player.handle_pointer({"kind": kind, "x": point.real, "y": point.imag})
        assert player.sim.cursor == expected


def test_pasted_puzzle_is_kept_and_invalid_text_changes_nothing():
    player = create_player(Sudoku, problem="island")
    player.run_command(["load_puzzle", PUZZLES["hard"].replace(".", "0")])
    with pytest.raises(ValueError, match="3 cells"):
        player.run_command(["load_puzzle", "123"])
    assert (player.sim.problem, player.sim.save()) == ("own", {"own": PUZZLES["hard"]})


def test_click_cycles_colour_and_removed_colour_is_blank():
    player = create_player(Sudoku, problem="australia")
    for index in (0, 1, 2, 2, 2, 2):
        click_variable(player, index)
    assert player.sim.race.clues.tolist() == [1, 1, 4, 0, 0, 0, 0]
    assert "Western Australia and Northern Territory both have colour 1" in player.get_readouts()["verdict_text"]
    player.set_settings({"colours": 3})
    assert player.sim.race.clues[2] == 0


@pytest.mark.parametrize("region_count", range(MIN_REGIONS, MAX_REGIONS + 1))
def test_island_borders_match_outlines(region_count):
    _, outlines, centers, borders = generate_island(region_count)
    vertex_sets = [set(outline) for outline in outlines]
    assert borders == [
        (a, b) for a in range(region_count) for b in range(a + 1, region_count) if vertex_sets[a] & vertex_sets[b]
    ]
    assert all(map(contains_point, outlines, centers, strict=True))


@pytest.mark.parametrize(
    ("link", "expected_steps", "expected_outcome"),
    [
        ("", 104, "solved"),
        ("forward_checking=0&mrv=0&degree=0&lcv=0&max_steps=20000", 7114, "solved"),
        ("mrv=0&degree=0&lcv=0", 278, "solved"),
        ("mrv=0", 5000, "step_limit"),
        ("problem=hard", 650, "solved"),
        ("problem=hard&lcv=0", 56, "solved"),
        ("problem=impossible", 89, "unsatisfiable"),
    ],
)
def test_experiments_take_the_stated_steps(link, expected_steps, expected_outcome):
    readouts = run_race(link)
    assert (readouts["backtracking_steps"], readouts["backtracking_outcome"]) == (expected_steps, expected_outcome)


def test_experiments_show_their_claims():
    easy = run_race("problem=easy")
    assert easy["backtracking_outcome"] == easy["gsat_outcome"] == easy["walksat_outcome"] == "solved"
    assert run_race("")["walksat_steps"] < 5000
    assert run_race("problem=island&colours=3")["verdict"] == "none"
    race = Sudoku(problem="australia", colours=3).race
    assert race.problem.names[race.backtracking.variables[0]] == "South Australia"
