"""The robot's beliefs against the dense HMM functions, and its gestures and commands."""

import copy
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from players import create_player

from sims import hmm
from sims.figures.robot import Robot
from sims.figures.robot.trajectory import CAPACITY
from sims.figures.robot.world import WALL

create_robot_player = partial(create_player, Robot)


def send_event(player, kind, position, pane=0, **event_fields):
    x, y = player.sim.board.panes[pane].to_stage(*position[::-1])
    return player.handle_pointer({"kind": kind, "x": x, "y": y, **event_fields})


def drag(player, start, end, end_kind="up", pane=0):
    for kind, position in ("down", start), ("move", end), (end_kind, end):
        send_event(player, kind, position, pane)


def get_position(player):
    return player.sim.run.position


def get_far_corner(player):
    return (0, 0) if sum(get_position(player)) > 12 else (10, 14)


@given(st.integers(0, 1000), st.sampled_from([0, 0.2, 1]), st.sampled_from([1e-12, 0.05]))
def test_beliefs_match_dense_model(seed, error, kidnap):
    player = create_robot_player(seed=seed, error=error, kidnap=kidnap, odometry=False, size="small", hindsight=0)
    player.step(40)
    sim, floor = player.sim, player.sim.run.world.floor
    positions = np.argwhere(sim.tiles != WALL)
    is_adjacent = abs(positions[:, None] - positions).sum(axis=2) == 1
    transition = (1 - sim.slip) * is_adjacent / is_adjacent.sum(axis=1, keepdims=True) + sim.slip * np.eye(len(floor))
    transition = (1 - kidnap) * transition + kidnap / len(floor)
    emission = np.where(sim.tiles[sim.tiles != WALL][:, None] == range(4), 1 - error, error / 3)
    model = np.full(len(floor), 1 / len(floor)), transition, emission, sim.run.window.readings
    np.testing.assert_allclose(sim.run.window.filtered[:, floor], hmm.filtered(*model), atol=1e-5)
    np.testing.assert_allclose(sim.run.window.smoothed[:, floor], hmm.smoothed(*model), atol=1e-5)

    def compute_log_probability(path):
        return np.log([*transition[path[:-1], path[1:]], *emission[path, sim.run.window.readings]]).sum()

    assert compute_log_probability(np.searchsorted(floor, sim.run.window.viterbi)) == pytest.approx(
        compute_log_probability(hmm.viterbi(*model)), abs=1e-4
    )


def test_smoothing_gain_and_sensor_error_rate():
    player, samples = create_robot_player(), []
    for _ in range(1000):
        player.step(1)
        sim, readouts = player.sim, player.get_readouts()
        is_wrong = sim.run.window.readings[sim.run.current_row] != sim.tiles[get_position(player)]
        samples.append((readouts["filtered_on_truth"], readouts["smoothed_on_truth"], is_wrong))
    filtered, smoothed, is_wrong = np.mean(samples, axis=0)
    assert 0.5 < filtered < smoothed - 0.1
    assert is_wrong == pytest.approx(0.25, abs=0.04)


@pytest.mark.parametrize(("error", "kidnap", "pane"), [(0.25, 0.02, 0), (0, 1e-12, 1)])
def test_recovers_from_kidnapping(error, kidnap, pane):
    player = create_robot_player(error=error, kidnap=kidnap)
    player.step(22)
    assert player.get_readouts()["filtered_on_truth"] > 0.5
    corner = get_far_corner(player)
    drag(player, get_position(player), corner, pane=pane)
    assert get_position(player) == corner and player.get_readouts()["filtered_on_truth"] < 0.1
    assert any(player.step(1) or player.get_readouts()["filtered_on_truth"] > 0.8 for _ in range(40))


def test_driven_robot_smooths_only_after_seek():
    player = create_robot_player(plan="hall", slip=0, driver="drive")
    drag(player, get_position(player), (5, 2))
    for direction in ["right"] * 6 + ["up", "left", "down", "down"] + ["left"] * 9:
        player.run_command([direction])
    assert get_position(player) == (4, 0) and player.sim.steps == 19 and player.sim.steps_per_second == 0
    assert player.get_readouts()["smoothed_on_truth"] == player.get_readouts()["filtered_on_truth"]
    player.seek(2)
    assert player.get_readouts()["smoothed_on_truth"] > 2 * player.get_readouts()["filtered_on_truth"]
    player.run_command(["up"])
    assert get_position(player) == (6, 4) and player.sim.last_step() == 3


def test_click_drives_to_cell():
    player = create_robot_player()
    corner = get_far_corner(player)
    send_event(player, "click", corner)
    for _ in range(200):
        player.step(bool(player.sim.steps_per_second))
    assert get_position(player) == corner and player.sim.driver == "drive"


def test_paint_survives_reset_and_link_and_is_undoable():
    player = create_robot_player(plan="hall", tool="wall")
    drag(player, get_position(player), (5, 5))
    before = player.sim.tiles
    drag(player, (5, 0), (5, 40))
    assert np.argwhere(player.sim.tiles == WALL).tolist() == [[5, column] for column in range(15) if column != 5]
    player.set_settings({"tool": "colour"})
    drag(player, (0, 0), (0, 3))
    assert set(player.sim.tiles[0, :4]) == {(before[0, 0] + 1) % 4}
    player.reset()
    np.testing.assert_equal(create_robot_player(**player.build_report()["query"]).sim.frame(), player.sim.frame())
    player.run_command(["undo"])
    player.set_settings({"tool": "wall"})
    drag(player, (5, 0), (5, 14))
    np.testing.assert_equal(player.sim.tiles, before)


def test_cancelled_stroke_restores_run():
    player = create_robot_player(tool="wall")
    player.step(9)
    before = copy.deepcopy(player.sim.frame())
    drag(player, get_far_corner(player), (4, 6), "cancel")
    np.testing.assert_equal(player.sim.frame(), before)


def test_entering_tap_paints_nothing():
    player = create_robot_player(plan="hall", tool="wall")
    player.step(9)
    corner = get_far_corner(player)
    send_event(player, "down", corner)
    assert player.sim.tiles[corner] == WALL
    send_event(player, "up", corner, entering=True)
    assert (player.sim.save(), player.sim.steps, len(player.sim.undo_stack)) == (None, 9, 0)


def test_undo_during_stroke_reverts_only_that_stroke():
    player = create_robot_player(plan="hall", tool="wall")
    drag(player, get_position(player), (5, 5))
    drag(player, (0, 0), (0, 3))
    expected_tiles = player.sim.tiles
    send_event(player, "down", (9, 9))
    player.run_command(["undo"])
    send_event(player, "move", (9, 12))
    send_event(player, "up", (9, 12))
    np.testing.assert_equal(player.sim.tiles, expected_tiles)


def test_restore_requires_floor_cell():
    player = create_robot_player()
    player.sim.restore({"maze": [1, 1, "0"], "home": [7, -3]})
    player.step(5)
    assert player.get_readouts()["smoothed_on_truth"] == pytest.approx(1)
    with pytest.raises(ValueError, match="no floor"):
        player.sim.restore({"maze": [1, 1, "4"], "home": None})


def test_eviction_bounds_history_and_preserves_recent_steps():
    player = create_robot_player(size="small", hindsight=100)
    player.step(CAPACITY - 200)
    before = copy.deepcopy(player.sim.frame())
    player.step(500)
    player.seek(CAPACITY - 200)
    np.testing.assert_equal(player.sim.frame(), before)
    player.seek(0)
    assert 1000 <= player.sim.last_step() - player.sim.steps < CAPACITY
    player.set_settings({"error": 0})
    player.step(30)
    assert np.isfinite(player.sim.run.window.smoothed).all()


POINTER_KINDS = ["down", "move", "up", "cancel", "click"]
ACTIONS = st.one_of(
    st.tuples(st.sampled_from(["step", "seek"]), st.integers(0, 30)),
    st.tuples(st.just("command"), st.sampled_from([["left"], ["up"], ["new_maze"], ["undo"]])),
    st.tuples(st.just("reset"), st.none()),
    st.tuples(
        st.just("set"),
        st.sampled_from(
            [{"error": 0}, {"tool": "wall"}, {"size": "small"}, {"driver": "drive"}, {"driver": "roam"}, {"seed": 1}]
        ),
    ),
    st.tuples(st.sampled_from(POINTER_KINDS), st.sampled_from([None, (0, 0), (3, 4)])),
)


@given(st.lists(ACTIONS, min_size=20, max_size=60))
def test_cached_beliefs_match_recomputation(actions):
    player = create_robot_player()
    for name, argument in actions:
        if name not in POINTER_KINDS:
            player.handle_request({"calls": [[name, argument]]})
        else:
            send_event(player, name, argument or get_position(player))
        sim, expected_frame = player.sim, copy.deepcopy(player.sim.frame())
        assert sim.tiles[get_position(player)] != WALL and sim.steps <= sim.last_step()
        np.testing.assert_allclose(sim.run.window.smoothed.sum(axis=1), 1, atol=1e-5)
        sim.run.beliefs.invalidate_from(0)
        sim.seek(sim.steps)
        np.testing.assert_equal(sim.frame(), expected_frame)


def test_tape_captions_fit_phone():
    player = create_player(Robot, driver="drive")
    player.set_view({"left": 0, "right": 15, "bottom": 0, "top": 27})
    assert max(map(len, player.sim.frame()["captions"]["text"])) < 20
