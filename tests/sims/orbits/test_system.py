"""The N-body system and its integrators, against known results and invariants."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nbody_systems import SEEDS, create_kepler_system, create_random_system

from sims.orbits import METHODS, System, orbital_elements


def create_head_on_system(speed, impact_parameter=0.0):
    return System(
        [1e-9, 1e-9], [[0, 1], [0, impact_parameter], [0, 0]], [[0, -speed], [0, 0], [0, 0]], radius=[1e-3, 2e-3]
    )


@given(SEEDS, st.integers(0, 70), st.sampled_from([0, 0.1]), st.booleans())
def test_forces_and_potential_match_direct_sum(seed, count, softening, use_float32):
    system = create_random_system(seed, count, softening=softening, use_float32=use_float32)
    system.gm[seed % 3 :: 3] = system.gm[count - seed % 5 :] = 0
    separations = system.pos[:, None, :] - system.pos[:, :, None]
    dist = np.sqrt((separations**2).sum(axis=0) + softening**2 + np.diag(np.full(count, np.inf)))
    tolerance = 2e-5 if use_float32 else 1e-13
    expected = (separations * system.gm / dist**3).sum(axis=2)
    assert np.allclose(system.acceleration(), expected, rtol=0, atol=tolerance * np.abs(expected).max(initial=0))
    assert system.potential_energy() == pytest.approx(-system.gm @ (1 / dist) @ system.gm / 2, rel=tolerance)


@pytest.mark.parametrize(("method", "order"), [("euler", 1), ("semi-implicit-euler", 1), ("leapfrog", 2), ("rk4", 4)])
def test_fixed_step_convergence_order(method, order):
    def compute_error(steps):
        system, exact = create_kepler_system(0.3), create_kepler_system(0.3)
        system.advance(2 / steps, method, steps)
        exact.advance(2.0)
        return np.abs(system.pos - exact.pos).max()

    assert math.log2(compute_error(200) / compute_error(400)) == pytest.approx(order, abs=0.1)


def test_adaptive_method_has_order_15():
    def compute_error(steps):
        system = create_kepler_system(0, step_fraction=math.inf, tolerance=0.0)
        system.advance(12 * math.tau / steps, steps=steps)
        return np.abs(system.pos - create_kepler_system(0).pos).max()

    assert math.log(compute_error(24) / compute_error(32), 32 / 24) > 14


@pytest.mark.parametrize(
    ("method", "count"), [("euler", 10), ("semi-implicit-euler", 10), ("leapfrog", 11), ("rk4", 40)]
)
def test_force_evaluations_are_counted(method, count):
    system = create_random_system(0, 5)
    for _ in range(10):
        system.advance(0.01, method)
    assert system.force_evaluations == count


def test_energy_is_bounded_for_leapfrog_and_grows_for_euler():
    def compute_axis_drift(method, orbits):
        system = create_kepler_system(0.3)
        system.advance(math.tau / 200, method, 200 * orbits)
        return orbital_elements(1, system.pos[:, 1], system.vel[:, 1]).semi_major_axis - 1

    assert abs(compute_axis_drift("leapfrog", 1000)) < 3e-3
    assert compute_axis_drift("euler", 10) > 0.5


@given(SEEDS, st.integers(2, 12), st.sampled_from(METHODS))
def test_methods_conserve_invariants(seed, count, method):
    system = create_random_system(seed, count, softening=0.05)
    energy, momentum, angular = system.energy(), system.momentum(), system.angular_momentum()
    center, center_vel = system.center_of_mass()
    system.advance(0.01, method, 100)
    assert np.allclose(system.momentum(), momentum, rtol=0, atol=1e-14)
    assert np.allclose(system.center_of_mass()[0], center + center_vel, rtol=0, atol=1e-13)
    if method not in ("euler", "rk4"):
        assert np.allclose(system.angular_momentum(), angular, rtol=0, atol=1e-14)
    if method == "adaptive":
        assert system.energy() == pytest.approx(energy, abs=1e-14)


def test_diagnostics_of_known_state():
    system = System([2, 3], [[0, 2], [0, 0], [0, 0]], [[0, 0], [0, 1], [0, 4]])
    assert (system.kinetic_energy(), system.potential_energy()) == (25.5, -3)
    assert system.angular_momentum().tolist() == [0, -24, 6]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("attribute", ["gm", "pos", "vel", "softening", "light_speed"])
def test_edits_between_calls_take_effect(method, attribute):
    system = create_random_system(1, 4, softening=0.1, light_speed=30.0 if attribute == "light_speed" else math.inf)
    system.advance(0.05, method, 3)
    setattr(system, attribute, getattr(system, attribute) * (math.inf if attribute == "light_speed" else 1.5))
    fresh = System(system.gm, system.pos, system.vel, softening=system.softening)
    for current in (system, fresh):
        current.advance(0.05, method, 3)
    assert np.allclose(system.pos, fresh.pos, rtol=0, atol=1e-13)


@pytest.mark.parametrize("method", METHODS)
def test_copy_evolves_identically_and_records_path(method):
    system = create_random_system(2, 4)
    system.advance(0.125, method)
    path = np.zeros((6, 3, 4))
    assert system.copy().advance(0.125, method, 6, path=path) == (None, 0.75, 6, (-1, -1))
    for row in path:
        system.advance(0.125, method)
        assert np.allclose(system.pos, row, rtol=0, atol=1e-14)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("count", [0, 1])
def test_fewer_than_two_bodies_move_linearly(method, count):
    system = create_random_system(0, count, radius=np.ones(count))
    expected = system.pos + 2 * system.vel
    assert system.advance(0.5, method, 4).stop_reason is None
    assert np.allclose(system.pos, expected)


@pytest.mark.parametrize("method", METHODS)
def test_advance_stops_at_max_evaluations(method):
    system = create_kepler_system(0.5)
    outcome = system.advance(0.01, method, 10**12, max_evaluations=500)
    assert outcome.stop_reason == "budget"
    assert 500 <= system.force_evaluations < 600
    assert system.time == outcome.elapsed >= 0.01 * outcome.steps > 0


def test_resized_arrays_are_rejected():
    system = create_random_system(0, 3)
    system.gm = np.ones(4)
    with pytest.raises(ValueError, match="must have shapes"):
        system.advance(0.1)


@given(st.floats(0.1, 1e9), st.floats(0, 2.9e-3), st.sampled_from([1, -1]))
def test_adaptive_method_stops_at_contact_time(speed, impact_parameter, direction):
    system = create_head_on_system(direction * speed, impact_parameter)
    outcome = system.advance(direction * 100.0)
    assert (outcome.stop_reason, outcome.pair) == ("contact", (0, 1))
    assert math.dist(*system.pos.T) == pytest.approx(3e-3, rel=1e-8)
    assert abs(outcome.elapsed) == pytest.approx((1 - math.sqrt(9e-6 - impact_parameter**2)) / speed, rel=1e-4)


@pytest.mark.parametrize("method", METHODS)
def test_fast_bodies_do_not_tunnel_and_near_misses_pass(method):
    assert create_head_on_system(1e4, impact_parameter=2.9e-3).advance(0.01, method, 5).stop_reason == "contact"
    assert create_head_on_system(1e4, impact_parameter=3.1e-3).advance(0.01, method, 5).stop_reason is None


def test_advance_resumes_after_coincident_bodies_are_separated():
    system = create_head_on_system(0)
    system.pos[0, 1] = 0
    assert system.advance(1.0)[:2] == ("contact", 0)
    system.pos[0, 1] = 1
    assert system.advance(1.0).stop_reason is None


def test_relativistic_periapsis_precession():
    light_speed, eccentricity, orbits = 2000.0, 0.4, 200
    system = create_kepler_system(eccentricity, light_speed=light_speed)
    system.advance(orbits * math.tau)
    precession_rad = orbital_elements(1, system.pos[:, 1], system.vel[:, 1]).periapsis_rad - math.pi
    assert precession_rad == pytest.approx(orbits * 6 * math.pi / (light_speed**2 * (1 - eccentricity**2)), rel=1e-3)
