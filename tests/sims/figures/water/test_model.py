"""The water figure's tools, saved state and layers."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from players import run_steps

from sims.figures.water import Water
from sims.pointer import Pointer


def drag_pointer(water, start, end, steps, release=True):
    grip = water.pointer(Pointer("down", *start))
    for point in np.linspace(start, end, steps).tolist():
        water.step()
        water.pointer(Pointer("move", *point))
    if release:
        water.pointer(Pointer("up", *end))
    return grip


def create_still_water(**settings):
    return Water(**{"scene": "still", "particles": 1000} | settings)


def get_heights(water):
    return water.frame()["water"]["y"]


def test_stir_drag_lifts_water():
    water = create_still_water()
    drag_pointer(water, (0, -0.8), (0, 0.6), 40, release=False)
    run_steps(water, 30)
    assert (get_heights(water) > 0.2).sum() > 30


def test_click_splashes():
    water = create_still_water()
    water.pointer(Pointer("click", 0, -0.6))
    run_steps(water, 20)
    assert get_heights(water).max() > 0.2


def test_pour_adds_particles_at_jet_rate_up_to_capacity():
    water = create_still_water(tool="pour")
    drag_pointer(water, (0, 0.8), (0, 0.8), 60, release=False)
    assert (water.tank.count - 1000) * water.tank.particle_m2 == pytest.approx(0.15 * 3, rel=0.15)
    run_steps(water, 400)
    assert water.tank.count == 2000
    assert (get_heights(water) > 0.5).any()


def test_submerged_pour_is_stable():
    water = create_still_water(tool="pour")
    drag_pointer(water, (0, -0.8), (0.5, -0.9), 60)
    assert np.hypot(*water.tank.vel_m_s).max() < 5


def test_drag_outside_tank_sets_tilt():
    water = create_still_water()
    drag_pointer(water, (2.05, 0), (2.05 * math.cos(0.3), 2.05 * math.sin(0.3)), 10)
    assert water.tilt == pytest.approx(math.degrees(0.3), abs=0.5)


def test_ball_is_thrown_and_release_position_persists():
    water = create_still_water(ball=True)
    assert drag_pointer(water, (0, -0.42), (-1, 0.5), 20) == "hold"
    assert water.tank.ball[2] < -2 and water.tank.ball[3] > 2
    release_m, restored = water.tank.ball[:2].copy(), create_still_water(ball=True)
    restored.restore(water.save())
    water.restart()
    for model in (water, restored):
        assert model.tank.ball[:2] == pytest.approx(release_m, abs=1e-3)


@pytest.mark.parametrize("position", [[9, 1], [1, math.nan], [1], "no"])
def test_restore_rejects_invalid_ball_position(position):
    with pytest.raises(ValueError):
        create_still_water().restore({"ball": position})


def test_inspect_tracks_particle_without_changing_state():
    inspected, reference = Water(particles=1000, tool="inspect"), Water(particles=1000)
    inspected.pointer(Pointer("down", -1.5, 0))
    inspected.pointer(Pointer("up", -1.5, 0))
    tank = inspected.tank
    assert tank.to_world(tank.pos_m)[:, tank.get_indices_by_id()[tank.inspected_id]] == pytest.approx(
        [-1.5, 0], abs=tank.spacing_m
    )
    for _ in range(40):
        before_m, vel_m_s = (
            tank.pos_m[:, tank.get_indices_by_id()[tank.inspected_id]].copy(),
            tank.vel_m_s[:, tank.get_indices_by_id()[tank.inspected_id]].copy(),
        )
        inspected.step()
        reference.step()
        roles = inspected.frame()["enlarged"]["role"]
        assert (roles == 2).sum() == inspected.readouts()["neighbours"]
        assert tank.pos_m[:, tank.get_indices_by_id()[tank.inspected_id]] == pytest.approx(
            before_m + vel_m_s / 60, abs=0.3 * tank.spacing_m
        )
    assert np.array_equal(tank.state, reference.tank.state)


POSITIONS = st.tuples(st.floats(-3, 3), st.floats(-2, 2))


@settings(max_examples=12)
@given(
    st.lists(
        st.tuples(st.sampled_from(["splash", "pour", "tilt", "inspect", "ball"]), POSITIONS, POSITIONS), max_size=4
    )
)
def test_random_gestures_keep_particles_in_tank(gestures):
    water = Water(particles=500)
    tank = water.tank
    for tool, start, end in gestures:
        if tool == "ball":
            start = tank.to_world(tank.ball[:2, None])[:, 0].tolist()
        else:
            water.tool = tool
        drag_pointer(water, start, end, 15)
        water.frame()
    assert tank.count >= 500
    assert ((tank.pos_m > 0) & (tank.pos_m < tank.size_m[:, None])).all()
    assert np.isfinite(tank.state).all() and np.isfinite(tank.ball).all()


def test_wave_breaks_and_foams_unlike_still_water():
    wave, still = Water(particles=1000), Water(scene="still", particles=1000)
    for _ in range(25):
        wave.step()
        still.step()
    x, y = wave.tank.pos_m
    heights_m = np.sort(y[abs(x - 2) < 0.15])
    assert np.diff(heights_m).max() > 0.8 and (heights_m > 1.2).sum() > 10
    assert wave.frame()["water"]["foam"].max() > 0.8
    assert still.frame()["water"]["foam"].max() < 0.1


def test_pressure_profile_follows_gravity_while_paused():
    water = create_still_water()
    water.gravity = 2.0
    water.changed({"gravity"})
    depths = water.frame()["depths"]
    assert depths["hydrostatic_kpa"] == pytest.approx(2 * depths["depth_m"])


def test_high_viscosity_suppresses_foam():
    syrup = Water(scene="tap", viscosity=0.1, particles=500)
    for _ in range(40):
        syrup.step()
    assert 0 < syrup.frame()["water"]["foam"].max() < 0.05


@pytest.mark.parametrize("show", ["water", "pressure"])
def test_particle_layer_has_world_positions_and_shades_by_id(show):
    water = run_steps(Water(tilt=20, show=show), 20)
    tank, layer = water.tank, water.frame()[show]
    state = tank.state[:, tank.get_indices_by_id()]
    shade = np.hypot(*state[2:4]) / 5 if show == "water" else (state[4] - 1) * 23**2 / 10
    assert np.array([layer["x"], layer["y"]]) == pytest.approx(tank.to_world(state[:2]), abs=1e-5)
    assert layer["shade"] == pytest.approx(shade.clip(0, 1), abs=1e-4) and layer["shade"].max() > 0.2
