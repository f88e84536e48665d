"""The quadcopter's pointer gestures, keys and commands, through the player."""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from players import create_player

from livefig.figures.drone import figure
from sims.figures.drone import Drone
from sims.figures.drone.airframe import LEG_M, get_hub_m
from sims.figures.drone.target import HOME_M, MAX_TARGET_M, MOVE_DIRECTIONS, TURN_SIGNS
from sims.toolkit import url_state

EYE = (0.0, 3.0, 5.0)


create_drone_player = partial(create_player, Drone, task="chase")


def send_pointer(player, kind, position, **fields):
    return player.handle_pointer(
        {"kind": kind, **dict(zip("xyz", map(float, position), strict=True)), "eye": EYE, **fields}
    )


def drag_pointer(player, start, end, steps=0, **fields):
    assert send_pointer(player, "down", start, **fields) == "hold"
    send_pointer(player, "move", end)
    player.step(steps)
    send_pointer(player, "up", end)


def test_target_drag_ends_tour_and_persists():
    player = create_drone_player(task="tour")
    x, y, z = player.sim.target.pos_m
    drag_pointer(player, (x, y, z), (1, 1.8, z))
    query = player.build_report()["query"]
    assert query["task"] == "chase"
    player.step(300)
    assert player.sim.craft.pos_m == pytest.approx((1, 1.8, z), abs=0.01)
    player.reset()
    for sim in (player.sim, create_drone_player(**query).sim):
        assert sim.target.pos_m == pytest.approx((1, 1.8, z), abs=1e-3)


def test_floor_marker_and_shift_drag_horizontally():
    player = create_drone_player()
    drag_pointer(player, (0, 0, 0), (1, 0, -1))
    assert player.sim.target.pos_m == pytest.approx((1, 1.1, -1))
    drag_pointer(player, (1, 1.1, -1), (-1, 1.1, 0.5), shift=True)
    assert player.sim.target.pos_m == pytest.approx((-1, 1.1, 0.5))


def test_target_is_clamped_beyond_horizon():
    player = create_drone_player()
    drag_pointer(player, HOME_M, (50, 50, 0))
    assert player.sim.target.pos_m == pytest.approx((*MAX_TARGET_M[:2], 0))
    drag_pointer(player, (MAX_TARGET_M[0], 0, 0), (0, 9, 0))
    assert player.sim.target.pos_m == pytest.approx((*MAX_TARGET_M[:2], 0))


def test_empty_space_ignores_press_and_click_moves_target():
    player = create_drone_player()
    assert send_pointer(player, "down", (-1.2, 1.7, 0)) is None
    send_pointer(player, "click", (-1.2, 1.7, 0))
    assert player.sim.target.pos_m == pytest.approx((-1.2, 1.7, 0))


def test_tap_toggles_rotor():
    player = create_drone_player()
    for expected in (["rear_right"], []):
        send_pointer(player, "click", player.sim.craft.to_world(get_hub_m(3)), reach=0.3)
        assert player.get_settings()["cut"] == expected
        assert (3 in player.sim.frame()["rotors"]["number"]) == (not expected)


def test_craft_returns_after_rotor_drag():
    player = create_drone_player()
    drag_pointer(player, player.sim.craft.to_world(get_hub_m(1)), (1.6, 1.6, 0), steps=30)
    assert player.sim.readouts()["error_cm"] > 80
    player.step(300)
    assert player.sim.readouts()["error_cm"] < 2


@pytest.mark.parametrize("seed", range(6))
def test_craft_recovers_from_shove(seed):
    player = create_drone_player(seed=seed)
    player.run_command(["shove"])
    player.step(12)
    assert player.sim.readouts()["error_cm"] > 20
    player.step(300)
    assert player.sim.readouts()["error_cm"] < 2


@pytest.mark.parametrize(
    ("heading", "action", "direction"),
    [(0, "forward", (0, 0, -1)), (0, "right", (1, 0, 0)), (90, "forward", (-1, 0, 0)), (90, "right", (0, 0, -1))],
)
def test_keys_follow_heading_and_url_has_stopping_point(heading, action, direction):
    player = create_drone_player(heading=heading)
    player.handle_keys([action])
    player.step(30)
    player.handle_keys([])
    linked_m = url_state.decode_state(player.build_report()["query"]["state"])
    player.step(180)
    assert player.sim.craft.pos_m - HOME_M == pytest.approx(0.75 * np.array(direction), abs=0.02)
    assert player.sim.target.pos_m == pytest.approx(linked_m, abs=0.02)


def test_keys_wrap_heading_and_land_craft():
    player = create_drone_player()
    player.handle_keys(["turn_left", "down", "no such action"])
    player.step(135)
    player.handle_keys([])
    player.step(180)
    assert player.get_settings()["heading"] == pytest.approx(-90)
    assert -player.sim.craft.axes[:, 2] == pytest.approx((1, 0, 0), abs=0.01)
    assert player.sim.craft.pos_m[1] == pytest.approx(LEG_M, abs=0.005)
    assert not player.sim.has_crashed


def test_non_string_keys_are_rejected():
    assert "refused" in create_drone_player().handle_request({"calls": [["keys", [{}]]]})["results"][0]


def test_crash_ends_on_rotor_restore_or_throw():
    player = create_drone_player(cut="front_left,front_right")
    player.step(240)
    assert player.sim.has_crashed
    player.set_settings({"cut": []})
    assert not player.sim.has_crashed

    craft = player.sim.craft
    craft.pos_m[:], craft.attitude[:] = (1, 0.08, 0), (0, 1, 0, 0)
    player.step(120)
    assert player.sim.has_crashed
    drag_pointer(player, craft.pos_m.copy(), (1, 2.4, 0), steps=40)
    player.step(300)
    assert player.sim.readouts()["error_cm"] < 3


def test_shoved_tumble_returns_home_and_conserves_momentum():
    player = create_drone_player(task="tumble")
    player.run_command(["shove"])
    momentum = player.sim.craft.angular_momentum
    player.step(300)
    assert player.sim.craft.pos_m == pytest.approx(HOME_M, abs=1e-3)
    assert player.sim.craft.angular_momentum == pytest.approx(momentum, abs=1e-12)


@pytest.mark.parametrize("saved", [[0, 1], [0, 9, 0], ["0", 1, 0], [True, 1, 0], [np.nan, 1, 0]])
def test_restore_rejects_invalid_target(saved):
    with pytest.raises(ValueError, match="the target"):
        Drone().restore(saved)


def test_keys_cover_actions_and_exclude_crosshair_keys():
    assert set(figure().keys.values()) == {*MOVE_DIRECTIONS, *TURN_SIGNS}
    with pytest.raises(ValueError, match="Enter"):
        replace(figure(), keys={"Enter": "forward"})


def test_camera_follows_except_during_drag():
    player = create_drone_player()
    before = player.sim.camera.focus_m.copy()
    drag_pointer(player, HOME_M, (1.2, *HOME_M[1:]), steps=60)
    assert player.sim.craft.pos_m[0] > 0.5 and np.array_equal(player.sim.camera.focus_m, before)
    player.step(120)
    assert 0.6 < player.sim.frame()["focus"]["x"][0] < 1.2
