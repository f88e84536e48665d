"""Each gravity preset against its known result."""

import math
from cmath import phase
from itertools import pairwise

import numpy as np
import pytest
from pytest import approx

from sims.figures.gravity import Gravity
from sims.figures.gravity.kepler import Orbit
from sims.figures.gravity.presets import CRAFT, INNER_RADIUS, OUTER_RADIUS, PLANET, STAR
from sims.figures.gravity.view.annotations import find_lagrange_points


def run_until(sim, time):
    """Step until a time, and yield the bodies after each step."""
    while sim.run.bodies.time < time - 1e-9:
        sim.step()
        yield sim.run.bodies


def simulate(time, **settings):
    sim = Gravity(**settings)
    for _ in run_until(sim, time):
        pass
    return sim


def test_circular_speed_gives_circular_orbit():
    sim = Gravity(preset="one_planet", start_speed=1)
    distances = [abs(bodies[PLANET].position - bodies[STAR].position) for bodies in run_until(sim, 3)]
    assert distances == approx([0.45] * len(distances), rel=1e-12)
    assert sim.readouts()["orbit_speed"] == approx(math.sqrt(1.001 / 0.45))


@pytest.mark.parametrize(("speed_ratio", "escapes"), [(1.41, False), (1.42, True)])
def test_escape_speed_is_sqrt2_times_circular_speed(speed_ratio, escapes):
    assert (simulate(2, preset="one_planet", start_speed=speed_ratio).readouts()["period"] == "escapes") == escapes


@pytest.mark.parametrize("speed_ratio", [0.8, 1.1, 1.25])
def test_keplers_second_and_third_laws(speed_ratio):
    sim = simulate(8, preset="one_planet", start_speed=speed_ratio)
    readouts, sector_time = sim.readouts(), sim.annotator.steps_per_sector * sim.time_step
    exact_area = 0.45 * speed_ratio * math.sqrt(1.001 / 0.45) * sector_time / 2
    assert [readouts["area"], readouts["area_before"]] == approx([exact_area] * 2, rel=2e-3)
    assert readouts["third_law"] == approx(4 * math.pi**2 / 1.001, rel=1e-4)
    assert readouts["eccentricity"] == approx(abs(speed_ratio**2 - 1), abs=1e-3)


@pytest.mark.parametrize("speed_ratio", [0.8, 1.25, 1.5])
def test_orbit_path_satisfies_conic_equation(speed_ratio):
    sim = Gravity(preset="one_planet", start_speed=speed_ratio)
    path = Orbit(sim.run.bodies[PLANET], sim.run.bodies[STAR]).sample_path() - sim.run.bodies[STAR].position
    e = speed_ratio**2 - 1
    assert np.abs(path) + e * path.real == approx(0.45 * speed_ratio**2)


def test_moon_stays_bound_with_keplerian_period():
    sim = Gravity(preset="sun_planet_moon")
    offsets = np.array([bodies[CRAFT].position - bodies[PLANET].position for bodies in run_until(sim, 13)])
    assert np.abs(offsets).max() < sim.readouts()["hill_radius"] / 2
    moon_period = 13 * math.tau / np.unwrap(np.angle(offsets))[-1]
    assert moon_period == approx(math.tau * math.sqrt(0.075**3 / 0.0302), rel=0.03)


def test_binary_stars_orbit_barycenter():
    for bodies in run_until(Gravity(preset="binary"), 20):
        assert abs(bodies[PLANET].position + 2 * bodies[STAR].position) < 0.005
        assert Orbit(bodies[PLANET], bodies[STAR]).eccentricity == approx(0.3, abs=1e-3)


def test_figure_eight_is_periodic():
    period = 6.32591398
    sim = simulate(period, time_step=period / 600)
    assert sim.run.bodies.pos == approx(sim.scene.start.pos, abs=1e-6)


def test_earth_moon_lagrange_points():
    mass_ratio = 0.012150585
    barycentric_x = [point.real - mass_ratio for point in find_lagrange_points(mass_ratio)]
    assert barycentric_x == approx([0.836915, 1.155682, -1.005063, 0.487849, 0.487849], abs=1e-6)


def test_trojans_librate_about_l4_and_l5():
    sim = Gravity(preset="lagrange")
    angles = np.array(
        [np.angle(bodies.get_positions()[2:] / bodies[PLANET].position, deg=True) for bodies in run_until(sim, 200)]
    )
    angles *= np.sign(angles[0])
    assert angles.min() > 25 and angles.max() < 115
    assert np.ptp(angles[:, :2], axis=0).max() < 1
    frame = sim.frame()
    assert frame["labels"]["text"] == ["L1", "L2", "L3", "L4", "L5"]
    assert frame["labels"]["y"] == approx([0, 0, 0, 0.866, -0.866], abs=1e-3)
    assert (frame["bodies"]["x"][1], frame["bodies"]["y"][1]) == approx((1 / 1.003, 0), abs=1e-5)


def test_slingshot_gains_speed_and_conserves_tisserand_parameter():
    def tisserand_parameter(bodies):
        orbit = Orbit(bodies[CRAFT], bodies[STAR])
        return 1 / orbit.semi_major_axis + 2 * math.sqrt(orbit.semi_major_axis * (1 - orbit.eccentricity**2))

    sim = simulate(4.5, preset="slingshot")
    assert sim.readouts()["speed_after"] > 1.5 * sim.readouts()["speed_before"]
    assert tisserand_parameter(sim.run.bodies) == approx(tisserand_parameter(sim.scene.start), rel=0.03)


def test_hohmann_transfer_reaches_outer_orbit():
    sim = simulate(8, preset="hohmann")
    orbit = Orbit(sim.run.bodies[CRAFT], sim.run.bodies[STAR])
    assert (orbit.semi_major_axis, orbit.eccentricity) == approx((OUTER_RADIUS, 0), abs=1e-7)
    assert sim.frame()["labels"]["x"] == approx([INNER_RADIUS, -OUTER_RADIUS], abs=1e-7)
    assert sim.charts.columns()["energy"].max() < 1e-13


def test_pythagorean_problem_ejects_lightest_body():
    """Szebehely and Peters (1967): masses 4 and 5 form a binary near t = 60, and 3 escapes into the first quadrant."""
    bodies = simulate(75, preset="pythagorean").run.bodies
    pair = Orbit(bodies[1], bodies[2])
    assert (pair.semi_major_axis, pair.eccentricity) == approx((0.55, 0.99), abs=0.01)
    assert abs(bodies[3].position) > 20
    assert math.degrees(phase(bodies[3].position)) == approx(71, abs=1)


def test_cluster_satisfies_virial_theorem_with_one_evaluation_per_step():
    sim = simulate(6, preset="cluster", bodies=400)
    sim.frame()
    readouts = sim.readouts()
    assert (sim.integrator, readouts["count"], readouts["force_evaluations"]) == ("leapfrog", 400, 500)
    assert readouts["virial_ratio"] == approx(1, abs=0.1)
    assert readouts["energy_error"] < 1e-3


def test_energy_chart_ranks_integrators():
    def get_max_energy_error(integrator):
        return simulate(7, preset="one_planet", integrator=integrator).charts.columns()["energy"].max()

    errors = [get_max_energy_error(name) for name in ("euler", "semi-implicit-euler", "leapfrog", "rk4", "adaptive")]
    assert all(coarse > 5 * fine for coarse, fine in pairwise(errors))
