"""The cloth's gestures and saved state."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from players import run_steps

from sims import Pointer
from sims.figures.cloth import Cloth
from sims.figures.cloth.sheet import MAX_PINS, WORLD_LIMIT_M
from sims.toolkit import url_state

EYE = (0.4, 1.2, 2.6)


def send_event(cloth, kind, point, **event_fields):
    return cloth.pointer(Pointer(kind, *map(float, point), eye=EYE, **event_fields))


def get_position(cloth, v, u):
    last = cloth.resolution - 1
    return cloth.sheet.get_grid_positions_m()[:, round(v * last), round(u * last)].astype(float)


def drag(cloth, start, offset, steps, hold_steps=0, release=True, **event_fields):
    grip = send_event(cloth, "down", start, **event_fields)
    for k in range(1, steps + hold_steps + 1):
        send_event(cloth, "move", start + np.multiply(offset, min(1, k / steps)), **event_fields)
        cloth.step()
    if release:
        send_event(cloth, "up", start + offset)
    return grip


def get_points(cloth, layer):
    return np.transpose([cloth.frame()[layer][axis] for axis in "xyz"])


def cut_horizontally(cloth, height=0.75):
    send_event(cloth, "down", (-2, height, 0), shift=True)
    send_event(cloth, "move", (2, height + 0.1, 0), shift=True)
    send_event(cloth, "up", (2, height + 0.1, 0))


def test_empty_space_returns_no_grip():
    cloth = Cloth(resolution=16)
    assert send_event(cloth, "hover", (2, 2, 0)) is None
    assert send_event(cloth, "down", (2, 2, 0)) is None
    assert send_event(cloth, "hover", get_position(cloth, 0.6, 0.6)) == "hold"
    assert get_points(cloth, "held") == pytest.approx(get_position(cloth, 0.6, 0.6)[None])
    send_event(cloth, "leave", (0, 0, 0))
    assert len(get_points(cloth, "held")) == 0


@pytest.mark.parametrize("resolution", [8, 33, 64])
def test_moderate_drag_moves_cloth_without_tearing(resolution):
    cloth = run_steps(Cloth(resolution=resolution), 40)
    start = get_position(cloth, 1, 1)
    assert drag(cloth, start, (-0.5, 0.5, 0), 15, hold_steps=10, release=False) == "hold"
    assert get_points(cloth, "held")[0] == pytest.approx(start + np.array([-0.5, 0.5, 0]), abs=0.2)
    assert len(get_points(cloth, "pins")) == 2
    send_event(cloth, "cancel", start)
    assert run_steps(cloth, 40).readouts()["torn"] == 0
    assert len(get_points(cloth, "held")) == 0


def test_released_sheet_keeps_velocity():
    cloth = Cloth(resolution=16, wind=0, gravity=0, damping=0)
    for pin in get_points(cloth, "pins"):
        send_event(cloth, "click", pin, clicks=2)
    drag(cloth, get_position(cloth, 0.5, 1), (1, 0, 0), 30)
    released = get_points(cloth, "cloth")[:, 0].mean()
    assert get_points(run_steps(cloth, 30), "cloth")[:, 0].mean() - released > 0.7


def test_hard_pull_makes_narrow_tear():
    cloth = run_steps(Cloth(resolution=40), 40)
    initial_face_count = len(cloth.frame()["faces"]["a"])
    drag(cloth, get_position(cloth, 0.55, 0.5), (0, -1.1, 0), 50, hold_steps=20)
    assert cloth.readouts()["torn"] > 20
    assert 0.93 * initial_face_count < len(cloth.frame()["faces"]["a"]) < initial_face_count


def test_weak_flag_tears_in_strong_wind():
    assert run_steps(Cloth(scene="flag", resolution=48, wind=15, tear_threshold=0.05), 120).readouts()["torn"] > 0


@pytest.mark.parametrize("scene", ["hanging", "flag"])
def test_cut_piece_lands_on_floor(scene):
    cloth = run_steps(Cloth(scene=scene, resolution=24, wind=0), 30)
    cloth.sheet.cut_edges((np.indices(cloth.sheet.mesh.intact_edges.shape)[1:] == 12).any(axis=0))
    assert 0 < min(get_points(run_steps(cloth, 5), "cloth")[:, 1].min() for _ in range(20)) < 0.01


def test_restored_pin_is_clamped_to_floor():
    cloth = Cloth(resolution=8)
    cloth.restore({"side": 8, "pins": [[0, 0, 0.1, -0.5, 0.2]]})
    assert cloth.save()["pins"] == [[0, 0, 0.1, 0, 0.2]]


def test_cut_piece_falls_freely_until_world_limit():
    cloth = run_steps(Cloth(resolution=24, wind=0, damping=0), 30)
    cloth.sheet.scene = cloth.sheet.scene._replace(floor_m=-np.inf)
    cut_horizontally(cloth)
    is_detached = np.isinf(cloth.sheet.tether_lengths_m).all(axis=0) & (cloth.sheet.inv_mass > 0)
    assert 0.2 < is_detached.sum() / 24**2 < 0.7
    before = cloth.sheet.vel_m_s[1, is_detached].mean()
    assert run_steps(cloth, 30).sheet.vel_m_s[1, is_detached].mean() - before == pytest.approx(-9.81 / 2, rel=1e-3)
    torn, min_y = cloth.readouts()["torn"], get_points(run_steps(cloth, 150), "cloth")[:, 1].min()
    assert min_y == get_points(run_steps(cloth, 30), "cloth")[:, 1].min() < -WORLD_LIMIT_M
    assert cloth.readouts()["torn"] == torn


def test_stroke_cuts_only_crossed_edges():
    cloth = Cloth(resolution=31, tool="cut")
    faces = cloth.frame()["faces"]["a"]
    assert send_event(cloth, "down", (2, 2, 0)) == "stroke"
    send_event(cloth, "move", (2, 0, 0))
    assert cloth.frame()["faces"]["a"] is faces
    send_event(cloth, "down", get_position(cloth, 0.5, 0.3))
    send_event(cloth, "move", get_position(cloth, 0.5, 0.6))
    assert len(get_points(cloth, "blade")) == 2
    _, rows, columns = np.nonzero(cloth.sheet.mesh.initial_edges & ~cloth.sheet.mesh.intact_edges)
    assert 13 <= rows.min() <= rows.max() <= 17
    assert 7 <= columns.min() <= 10
    assert 17 <= columns.max() <= 20
    assert not cloth.frame()["faces"]["a"].flags.writeable


@pytest.mark.parametrize(("tool", "clicks"), [("grab", 2), ("pin", 1)])
def test_click_toggles_pin(tool, clicks):
    cloth = Cloth(resolution=16, tool=tool)
    position = get_position(cloth, 1, 0)
    send_event(cloth, "click", position, clicks=3 - clicks)
    assert len(get_points(cloth, "pins")) == 2
    send_event(cloth, "click", position, clicks=clicks)
    assert get_position(run_steps(cloth, 30), 1, 0) == pytest.approx(position)
    send_event(cloth, "click", position, clicks=clicks)
    assert np.linalg.norm(get_position(run_steps(cloth, 20), 1, 0) - position) > 0.1


def test_pin_count_is_limited():
    cloth = Cloth(resolution=11, tool="pin")
    with pytest.raises(ValueError, match=f"all {MAX_PINS} pins"):
        for v, u in np.ndindex(5, 6):
            send_event(cloth, "click", get_position(cloth, 0.2 + v / 5, u / 5), reach=0.01)
    assert len(get_points(cloth, "pins")) == MAX_PINS


def test_drag_moves_paused_cloth():
    cloth = Cloth(resolution=16)
    start = get_position(cloth, 0, 0)
    send_event(cloth, "down", start)
    for k in range(1, 11):
        send_event(cloth, "move", start + np.array([0.02 * k, 0, 0]))
    assert get_position(cloth, 0, 0)[0] == pytest.approx(start[0] + 0.2, abs=0.03)
    assert cloth.readouts()["time_s"] == 0


def test_dragged_ball_carries_cloth():
    cloth = run_steps(Cloth(scene="drape", resolution=24), 90)
    ball, center = get_points(cloth, "ball")[0], get_position(cloth, 0.5, 0.5)
    assert drag(cloth, ball + np.array([0, 0.15, 0]), (0.2, 0.3, 0), 60, hold_steps=20) == "hold"
    moved = get_points(cloth, "ball")[0] - ball
    assert moved == pytest.approx([0.2, 0.3, 0], abs=0.06)
    assert get_position(cloth, 0.5, 0.5) - center == pytest.approx(moved, abs=0.04)


@pytest.mark.parametrize("scene", ["hanging", "flag", "drape"])
def test_saved_state_round_trip(scene):
    cloth = run_steps(Cloth(scene=scene, resolution=20), 60)
    assert cloth.save() is None
    top_of_ball_or_pin = get_position(cloth, 0.5, 0.5) if scene == "drape" else get_position(cloth, 0, 0)
    drag(cloth, top_of_ball_or_pin, (0.1, 0.05, 0), 10, hold_steps=20)
    send_event(cloth, "click", get_position(cloth, 1, 0.5), clicks=2)
    cut_horizontally(cloth, 0.3 if scene == "drape" else 0.8)
    saved = url_state.decode_state(url_state.encode_state(cloth.save()))
    assert saved.keys() == {"side", "pins", "cuts"} | ({"ball"} if scene == "drape" else set())

    restored = Cloth(scene=scene, resolution=20)
    restored.restore(saved)
    assert restored.save() == saved
    assert np.array_equal(restored.sheet.mesh.faces, cloth.sheet.mesh.faces)
    for layer in ("pins", "ball"):
        assert np.sort(get_points(restored, layer), 0) == pytest.approx(np.sort(get_points(cloth, layer), 0), abs=1e-3)
    restored.restart()
    assert restored.save() is None


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        ([], "only side"),
        ({"side": 8, "wind": 1}, "only side"),
        ({"side": 9}, "another resolution"),
        ({"side": 8, "pins": [[0, 8, 0, 1, 0]]}, "row and a column"),
        ({"side": 8, "pins": [[0, -1, 0, 1, 0]]}, "row and a column"),
        ({"side": 8, "pins": [[0, 0, 0, 1e9, 0]]}, "a pin is out of bounds"),
        ({"side": 8, "pins": [[0, 0, 0, "1", 0]]}, "must be 3 numbers"),
        ({"side": 8, "pins": [[0, 0, 0, 1, 0]] * 99}, "at most"),
        ({"side": 8, "ball": [0, 1, 0]}, "no ball"),
        ({"side": 8, "cuts": [200, 200]}, "fit the sheet"),
        ({"side": 8, "cuts": [1.5]}, "fit the sheet"),
    ],
)
def test_invalid_state_is_rejected_without_changes(saved, message):
    cloth = run_steps(Cloth(resolution=8), 3)
    before = get_points(cloth, "cloth")
    with pytest.raises(ValueError, match=message):
        cloth.restore(saved)
    assert np.array_equal(get_points(cloth, "cloth"), before)


POSITIONS = st.tuples(st.floats(-0.7, 0.7), st.floats(-0.2, 1.5), st.floats(-0.3, 0.3))
EVENT_KINDS = st.sampled_from(["down", "move", "move", "up", "cancel", "click", "hover", "leave"])


@given(
    st.sampled_from(["hanging", "flag", "drape"]),
    st.sampled_from(["grab", "pin", "cut"]),
    st.lists(st.tuples(EVENT_KINDS, POSITIONS, st.integers(1, 2), st.integers(0, 4)), min_size=8, max_size=20),
)
def test_random_gestures_are_deterministic_and_serializable(scene, tool, events):
    first, second, restored = (Cloth(scene=scene, tool=tool, resolution=10) for _ in range(3))
    for cloth in (first, second):
        for kind, point, clicks, steps in events:
            send_event(cloth, kind, point, clicks=clicks, reach=0.3)
            run_steps(cloth, steps)
    assert np.isfinite(get_points(first, "cloth")).all()
    assert np.array_equal(get_points(first, "cloth"), get_points(second, "cloth"))
    if saved := first.save():
        restored.restore(json.loads(json.dumps(saved)))
        assert restored.save() == saved
