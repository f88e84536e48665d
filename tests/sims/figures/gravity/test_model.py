"""The gravity figure's gestures, edits, undo and links, through the player."""

from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from players import create_player
from pytest import approx

from sims.figures.gravity import Gravity
from sims.figures.gravity.bodies import MAX_BODIES, Bodies, Body
from sims.figures.gravity.reference_frames import ReferenceFrame
from sims.figures.gravity.serialization import encode_link_state
from sims.runtime.player import Player
from sims.toolkit import url_state

open_player = partial(create_player, Gravity)


def open_with_bodies(*rows, **query):
    return open_player(state=url_state.encode_state({"time": 0, "bodies": list(rows)}), **query)


def drag(player, start, end, last_kind="up"):
    for kind, z in (("down", start), ("move", end), (last_kind, end)):
        player.handle_pointer({"kind": kind, "x": z.real, "y": z.imag})


def get_positions(player, layer="bodies"):
    columns = player.sim.frame()[layer]
    return columns["x"] + 1j * columns["y"]


def get_state(player):
    return encode_link_state(player.sim.run.bodies)


def test_run_is_independent_of_playback_and_frame_rate():
    slow, fast = open_player(playback="0.1"), open_player(playback="10")
    for _ in range(200):
        slow.step(1)
        slow.build_report()
    fast.step(200)
    assert get_state(slow) == get_state(fast)
    assert fast.sim.steps_per_second == approx(100 * slow.sim.steps_per_second)


@pytest.mark.parametrize(
    "query",
    [{}, {"integrator": "euler"}, {"preset": "lagrange"}, {"preset": "hohmann"}, {"preset": "cluster", "bodies": "50"}],
)
def test_predicted_path_matches_actual_path(query):
    player = open_player(**query)
    player.step(37)
    drag(player, -0.3 + 0.7j, 0.1 + 0.8j, last_kind="move")
    predicted = get_positions(player, "prediction")
    player.step(5)
    player.handle_pointer({"kind": "up", "x": 0.1, "y": 0.8})
    tag, actual_path = player.sim.selected, []
    for _ in predicted:
        actual_path.append(get_positions(player)[player.sim.run.bodies.tags.index(tag)])
        player.step(1)
    assert len(actual_path) > 30
    assert actual_path == approx(predicted, abs=1e-12)


@pytest.mark.parametrize("integrator", ["adaptive", "rk4"])
def test_merge_conserves_momentum_and_adds_no_error(integrator):
    player = open_with_bodies(
        [1, 1, -0.5, 0, 0.3, 0.1], [2, 3, 0.5, 0, 0, 0.2], integrator=integrator, time_step="0.001"
    )
    player.set_settings({"selected": 1})
    player.step(1000)
    (body,) = player.sim.run.bodies.get_tagged()
    assert (body.tag, body.mass, player.sim.selected) == (2, 4, 2)
    assert body.mass * body.velocity == approx(0.3 + 0.7j)
    assert body.position == approx(0.25 + body.velocity * 1.0)
    assert max(player.sim.run.compute_errors()) < (1e-12 if integrator == "adaptive" else 1e-5)


def test_point_mass_collision_reports_divergence():
    player = open_with_bodies([1, 1, -0.5, 0, 0, 0], [2, 1, 0.5, 0, 0, 0], merge="false")
    player.step(200)
    readouts = player.build_report()["readouts"]
    assert readouts["status"] == "diverged" and "two bodies" in readouts["message"]


def test_drags_set_position_and_velocity():
    player = open_player()
    before = player.sim.run.bodies[3]
    drag(player, 0j, 0.4j)
    assert player.sim.run.bodies[3] == before._replace(position=0.4j)
    arrow_time = player.sim.scene.arrow_time
    drag(player, 0.4j + arrow_time * before.velocity, 0.4j + arrow_time * 2)
    assert player.sim.run.bodies[3].velocity == approx(2)
    assert (player.sim.speed, player.sim.heading) == (2, 0)


def test_cancel_and_click_leave_bodies_unchanged():
    player = open_player()
    before = get_state(player)
    drag(player, 0.5j, 0.9j, last_kind="cancel")
    drag(player, 0j, 0j)
    assert (get_state(player), player.sim.save(), player.sim.halted, player.sim.selected) == (before, None, None, 3)


def test_settings_edit_selected_body_with_one_undo_per_slider_drag():
    player = open_player(selected="2")
    player.step(20)
    before = get_state(player)
    for mass in (1.5, 2, 3):
        player.adjust_settings([1, {"mass": mass}])
    player.set_settings({"speed": 2, "heading": 90})
    assert (player.sim.run.bodies[2].mass, player.sim.run.bodies[2].velocity) == approx((3, 2j))
    player.step(40)
    assert max(player.sim.run.compute_errors()) < 1e-13
    player.run_command(["undo"])
    player.run_command(["undo"])
    assert (get_state(player), player.sim.save(), player.sim.mass) == (before, None, 1)
    with pytest.raises(ValueError, match="nothing to undo"):
        player.run_command(["undo"])


@pytest.mark.parametrize("query", [{}, {"preset": "lagrange"}, {"preset": "hohmann"}])
def test_edits_persist_across_reset_and_link(query):
    player = open_player(**query)
    player.step(50)
    drag(player, 0.7j, 0.3 + 0.7j)
    player.step(200)
    expected, restored = get_state(player), open_player(**player.build_report()["query"])
    player.reset()
    for current in (player, restored):
        current.step(200)
        assert get_state(current) == expected


def test_undo_restores_replaced_scene():
    player = open_player()
    drag(player, 0.5j, 0.9j)
    edited_state = get_state(player)
    player.set_settings({"preset": "cluster", "bodies": 20})
    player.run_command(["undo"])
    assert (player.sim.preset, player.sim.integrator, get_state(player)) == ("figure_eight", "adaptive", edited_state)


def test_full_scene_fits_in_link_and_rejects_launch():
    player = open_player(merge="false", launch_mass="0.0012345678")
    for index in range(MAX_BODIES - 3):
        drag(player, 2 + index * 0.3j, 2.2 + index * 0.31j)
        player.step(1)
    assert player.build_report()["too_long"] == []
    with pytest.raises(ValueError, match="room for 64"):
        drag(player, -5 + 0j, -6 + 0j)
    assert player.sim.halted is None


@pytest.mark.parametrize(
    "row", [[0, 1, 0, 0, 0, 0], [2, -1, 0, 0, 0, 0], [2, 1, 1e300, 0, 0, 0], [1, 1, 1, 1, 0, 0], []]
)
def test_invalid_link_state_is_ignored(row):
    saved = url_state.encode_state({"time": 0, "bodies": [[1, 1, 0, 0, 0, 0], row]})
    (notice,) = Player(Gravity).open({"query": {"state": saved}})
    assert "left out" in notice


def test_manual_zoom_disables_auto_zoom():
    player = open_with_bodies([1, 1, 0, 0, 0, 0], [2, 1e-6, 0.5, 0, 0, 1.9])
    player.step(400)
    view = player.sim.frame()["view"]
    assert view["x"][0] < get_positions(player)[1].real < -1.3 and get_positions(player)[1].imag < view["y"][1]
    player.set_view({"left": -1, "right": 1, "bottom": -1, "top": 1, "by_reader": True})
    player.step(50)
    assert player.sim.frame()["view"] == view


POSITIONS = st.builds(complex, st.sampled_from([-1, 0, 0.45, 0.5]), st.sampled_from([0, 0.5]))
ACTIONS = st.one_of(
    st.tuples(POSITIONS, POSITIONS, st.sampled_from(["up", "move", "cancel"])),
    st.sampled_from(["undo", "delete", "revert"]),
    st.sampled_from([{"mass": 100}, {"speed": 0}, {"selected": 1}, {"selected": 2}, {"merge": False}]),
    st.sampled_from([{"reference": "rotate"}, {"reference": "follow"}, {"integrator": "euler"}]),
    st.builds(dict, preset=st.sampled_from(["one_planet", "slingshot", "hohmann", "binary"])),
)


@settings(max_examples=60)
@given(st.lists(ACTIONS, max_size=14))
def test_random_edits_stay_finite_or_report_divergence(actions):
    player = open_player(preset="one_planet")
    for action in actions:
        if isinstance(action, tuple):
            drag(player, *action)
        else:
            player.handle_request({"calls": [["set", action] if isinstance(action, dict) else ["command", [action]]]})
        player.step(12)
        player.build_report()
        assert player.sim.halted == "diverged" or np.isfinite(get_positions(player)).all()


@pytest.mark.parametrize("preset", Gravity.param.preset.objects)
def test_launch_after_deleting_all_bodies(preset):
    player = open_player(preset=preset, bodies="10", reference="rotate", show_forces="true", show_centre="true")
    for tag in list(player.sim.run.bodies.tags):
        player.set_settings({"selected": tag})
        player.run_command(["delete"])
        player.step(9)
        player.build_report()
    drag(player, 0j, 0.5j)
    player.step(9)
    assert len(get_positions(player)) == 1


@pytest.mark.parametrize("integrator", ["adaptive", "leapfrog"])
def test_prediction_continues_through_merge_of_other_bodies(integrator):
    player = open_with_bodies([1, 1, -0.3, 0, 0.3, 0.1], [2, 3, 0.3, 0, 0, 0.2], integrator=integrator)
    drag(player, 2j, 0.3 + 2j, last_kind="move")
    predicted = get_positions(player, "prediction")
    player.handle_pointer({"kind": "up", "x": 0.3, "y": 2})
    player.step(100)
    assert player.sim.run.bodies.tags == [2, 3]
    assert get_positions(player)[1] == approx(predicted[100], abs=1e-12)


def test_settings_track_selected_body():
    player = open_player(preset="one_planet", selected="2")
    before = player.get_settings()["speed"]
    player.step(80)
    reported, velocity = player.build_report()["settings"], player.sim.run.bodies[2].velocity
    assert reported["speed"] == approx(abs(velocity), abs=1e-3) != before
    assert reported["heading"] == approx(np.angle(velocity, deg=True), abs=0.1)


def test_large_cluster_prediction_approximates_path():
    player = open_player(preset="cluster", bodies="1000")
    drag(player, -2 + 2j, -1.5 + 2j, last_kind="move")
    predicted = get_positions(player, "prediction")
    player.handle_pointer({"kind": "up", "x": -1.5, "y": 2})
    player.step(150)
    actual = player.sim.run.bodies[player.sim.selected].position
    assert len(predicted) > 300
    assert abs(actual - predicted[150]) < 0.1 * abs(actual - predicted[0])


def test_single_anchor_frame_has_no_rotation_with_nan_position():
    frame = ReferenceFrame.from_anchors(Bodies.from_bodies([Body(1, 1.0, complex("nan"), 0j)]), [1])
    assert (frame.x_axis, frame.angular_velocity) == (1, 0)


def test_single_star_has_no_virial_ratio():
    player = open_player(preset="cluster", bodies="2", selected="1")
    player.run_command(["delete"])
    assert (player.get_readouts()["count"], player.get_readouts()["virial_ratio"]) == (1, None)


def test_diverged_run_accepts_reference_change():
    player = open_with_bodies(
        [1, 1, 0, 0, 0, 0], [2, 1, 0, 0, 0, 0], integrator="euler", merge="false", reference="follow"
    )
    player.step(2)
    player.set_settings({"reference": "fixed"})
    assert player.build_report()["readouts"]["status"] == "diverged"


def test_link_preserves_selection_of_launched_body():
    player = open_player()
    drag(player, 1 + 1j, 1.2 + 1j)
    restored = open_player(**player.build_report()["query"])
    assert (restored.sim.selected, restored.sim.mass) == (4, 0.01)


@pytest.mark.parametrize("row", [[1, 1, 0], [1, "heavy", 0, 0, 0, 0]])
def test_restore_rejects_malformed_body(row):
    with pytest.raises(ValueError, match="six numbers for each body"):
        Gravity().restore({"time": 0, "bodies": [row]})


COINCIDENT_BODIES = [1, 1, 0, 0, 0, 0], [2, 2, 0, 0, 0, 0.3], [3, 1, 1, 0, 0, 1], [4, 1, 0, 0, 0, 0]


@pytest.mark.parametrize("integrator", ["leapfrog", "adaptive"])
def test_coincident_bodies_merge_with_finite_invariants(integrator):
    player = open_with_bodies(*COINCIDENT_BODIES, integrator=integrator, show_forces="true")
    assert player.sim.run.bodies[2] == Body(2, 4.0, 0j, 0.15j)
    player.step(16)
    assert player.sim.halted is None and np.isfinite(player.sim.run.expected_invariants).all()
    assert (player.sim.readouts()["energy_error"] > 1e-9) == (integrator == "leapfrog")


@pytest.mark.filterwarnings("error")
def test_coincident_bodies_without_merge_diverge_immediately():
    readouts = open_with_bodies(*COINCIDENT_BODIES, merge="false", show_forces="true").build_report()["readouts"]
    assert (readouts["status"], readouts["energy_error"]) == ("diverged", None)


def test_speed_chart_uses_reference_frame():
    sim = open_player(preset="slingshot", reference="follow", anchor="2").sim
    bodies = sim.run.bodies
    assert sim.frame()["history"]["speed"][-1] == approx(abs(bodies[3].velocity - bodies[2].velocity))


def test_following_planet_zooms_to_hill_sphere():
    player = open_player(preset="sun_planet_moon", reference="follow", anchor="2")
    for _ in range(2):
        assert 1 < player.sim.frame()["view"]["y"][1] / player.sim.readouts()["hill_radius"] < 2
        player.step(200)
    player.set_settings({"reference": "fixed"})
    assert player.sim.frame()["view"]["y"][1] > np.abs(get_positions(player)).max()
