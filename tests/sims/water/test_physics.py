"""The water, against theory, experiment and brute force."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sims.figures.water import Water, measurements
from sims.figures.water.scenes import BALL_RADIUS_M, DAM_WIDTH_M
from sims.water import sph
from sims.water.tank import Tank, build_lattice, compute_spacing_m


def iterate_steps(water, seconds):
    """Yield after each step."""
    end_s = water.time_s + seconds
    while water.time_s < end_s:
        water.step()
        yield water


def simulate_water(seconds, **settings):
    *_, water = iterate_steps(Water(**settings), seconds)
    return water


def create_random_tank(seed, count, spread_m):
    """Return a tank with a Gaussian cloud of particles, which may be dense, sparse or against the walls."""
    rng, tank = np.random.default_rng(seed), Tank(2.0, 1.0, 0.04, count)
    center_m = rng.random((2, 1)) * tank.size_m[:, None]
    tank.add(np.clip(center_m + spread_m * rng.normal(size=(2, count)), 0.01, tank.size_m[:, None] - 0.01))
    tank.vel_m_s[:] = rng.normal(size=(2, count))
    return tank


given_random_particles = given(st.integers(0, 2**32 - 1), st.integers(1, 250), st.floats(0.02, 1))


@given_random_particles
def test_neighbours_match_brute_force(seed, count, spread_m):
    tank = create_random_tank(seed, count, spread_m)
    for tank.inspected_id in range(0, count, 11):
        pos_m, index, candidates, neighbours = tank.search()
        assert np.array_equal(pos_m[:, index], tank.pos_m[:, tank.inspected_id])
        expected = np.flatnonzero(np.hypot(*(pos_m - pos_m[:, [index]])) < tank.support_m)
        assert sorted([index, *neighbours]) == expected.tolist()
        assert len(set(candidates)) == len(candidates)


@given_random_particles
def test_sweeps_sum_each_pair_once(seed, count, spread_m):
    tank = create_random_tank(seed, count, spread_m)
    tank.search()
    support_m, viscosity = tank.support_m, 0.01
    sweep_arguments = (count, tank.sorted_state, tank.buckets, tank.bucket_starts, tank.row_stride, support_m)
    tank.pressure_term[:count] = np.linspace(1, 2, count) * sph.get_gradient_scale(support_m)
    sph.accumulate_weights(*sweep_arguments, tank.density)
    sph.accumulate_forces(*sweep_arguments, viscosity, tank.pressure_term, tank.ax, tank.ay)

    state, pressure_term = tank.sorted_state[:4, :count].astype(float), tank.pressure_term[:count].astype(float)
    dx, dy, du, dv = state[:, :, None] - state[:, None]
    q = np.minimum(np.hypot(dx, dy) / support_m, 1)
    weights = ((1 - q) ** 4 * (1 + 4 * q)).sum(axis=1) - 1
    assert 4 / support_m**5 * tank.density[:count] == pytest.approx(weights, rel=1e-4, abs=1e-4)
    viscous_term = (
        8
        * viscosity
        * sph.get_gradient_scale(support_m)
        * (du * dx + dv * dy)
        / (dx**2 + dy**2 + 0.0025 * support_m**2)
    )
    force = (support_m * (1 - q)) ** 3 * (pressure_term[:, None] + pressure_term - viscous_term)
    for actual, pair_forces in ((tank.ax, force * dx), (tank.ay, force * dy)):
        assert actual[:count] == pytest.approx(
            pair_forces.sum(axis=1), abs=1e-4 * (1 + np.abs(pair_forces).sum(axis=1).max())
        )


@pytest.mark.parametrize("settings", [{}, {"particles": 2000, "gravity": 4}])
def test_still_water_has_hydrostatic_pressure(settings):
    water = simulate_water(2, scene="still", **settings)
    surface_m = water.tank.count * water.tank.particle_m2 / water.tank.size_m[0]
    ratios = []
    for _ in iterate_steps(water, 0.5):
        depth_m = surface_m - water.tank.pos_m[1]
        pressure_pa = 1000 * water.sound_speed**2 * np.maximum(water.tank.state[4, : water.tank.count] - 1, 0)
        bands = [(depth_m > top_m) & (depth_m < top_m + 0.14) for top_m in (0.1, 0.24, 0.38, 0.52)]
        ratios.append([pressure_pa[band].mean() / (1000 * water.gravity * depth_m[band].mean()) for band in bands])
    assert np.mean(ratios, axis=0) == pytest.approx(1, abs=0.05)
    assert np.hypot(*water.tank.vel_m_s).mean() < 0.05


def test_dam_scene_matches_martin_moyce():
    front = simulate_water(0.8, scene="dam").frame()["front"]
    time, measured = (np.array(measurements.MARTIN_MOYCE[name]) for name in ("time", "front"))
    reached = time < front["time"][-1]
    assert reached.sum() == 5
    assert np.interp(time[reached], front["time"], front["front"]) == pytest.approx(measured[reached], rel=0.2)


def test_long_tank_matches_all_martin_moyce_points():
    spacing_m, water = compute_spacing_m(2 * DAM_WIDTH_M**2, 2000), Water()
    tank = Tank(8 * DAM_WIDTH_M, 2.25, spacing_m, 2000)
    tank.add(build_lattice(DAM_WIDTH_M, 2000, spacing_m))
    fronts = []
    for step in range(1, 72):
        tank.advance(1 / 60, water.sound_speed, water.viscosity, 9.81)
        fronts.append(measurements.measure_dam_front(tank, step / 60, 9.81))
    actual = np.interp(measurements.MARTIN_MOYCE["time"], *np.transpose(fronts))
    assert actual == pytest.approx(measurements.MARTIN_MOYCE["front"], rel=0.2)


def test_collision_conserves_momentum_and_dissipates_energy():
    tank = Tank(8.0, 8.0, 0.03, 600)
    drop_m = build_lattice(0.5, 300, 0.03)
    tank.add(drop_m + np.array([[3.4], [3.7]]), (1.5, 0))
    tank.add(drop_m + np.array([[4.1], [3.9]]), (-0.5, 0))

    def get_momenta_and_energy():
        (x, y), (u, v) = tank.pos_m.astype(float) - 4, tank.vel_m_s.astype(float)
        return [u.mean(), v.mean(), (x * v - y * u).mean()], (u**2 + v**2).mean()

    momenta, energy = get_momenta_and_energy()
    for _ in range(30):
        tank.advance(1 / 60, 23.0, 0.002, 0.0)
    assert get_momenta_and_energy()[0] == pytest.approx(momenta, abs=1e-4)
    assert get_momenta_and_energy()[1] < 0.9 * energy


@pytest.mark.parametrize("density", [250, 750])
def test_ball_obeys_archimedes_principle(density):
    water = simulate_water(4, scene="still", ball=True, ball_density=density, particles=1200, viscosity=0.01)
    tank = water.tank
    level_m = measurements.compute_rest_level_m(tank, density) + tank.size_m[1] / 2
    relative_height = (np.mean([tank.ball[1] for _ in iterate_steps(water, 2.5)]) - level_m) / BALL_RADIUS_M
    submerged_fraction = (math.acos(relative_height) - relative_height * math.sqrt(1 - relative_height**2)) / math.pi
    assert submerged_fraction == pytest.approx(density / 1000, abs=0.05)


def test_dense_ball_sinks():
    assert (
        simulate_water(2.5, scene="still", ball=True, ball_density=2000, particles=1000).tank.ball[1]
        < BALL_RADIUS_M + 0.06
    )


def test_surface_stays_level_in_tilted_tank():
    water = Water(scene="still", particles=1000, viscosity=0.05)
    water.tilt = 15
    *_, water = iterate_steps(water, 9)
    x, y = water.tank.to_world(water.tank.pos_m)
    assert water.tank.tilt_rad == pytest.approx(math.radians(15))
    tops_m = [y[abs(x - sample_x) < 0.2].max() for sample_x in (-1.5, 0, 1.2)]
    assert tops_m == pytest.approx([measurements.compute_rest_level_m(water.tank, 0)] * 3, abs=0.08)


def test_slosh_resonates_at_natural_period():
    def measure_slosh_m(period_s):
        water = Water(scene="still", particles=600, rocking=2, rocking_period=period_s)
        return max(abs(water.tank.pos_m[0].mean() - 2) for _ in iterate_steps(water, 10))

    wavenumber, depth_m = math.pi / 4, 0.65
    period_s = math.tau / math.sqrt(9.81 * wavenumber * math.tanh(wavenumber * depth_m))
    assert period_s == pytest.approx(Water.rocking_period, abs=0.05)
    assert measure_slosh_m(period_s) > 3 * measure_slosh_m(2)
