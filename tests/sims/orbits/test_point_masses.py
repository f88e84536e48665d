"""`integrate`, against known results and invariants.

reference/nbody.json was made with REBOUND's IAS15, and names its version.
"""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nbody_systems import SEEDS, create_kepler_system, create_random_system
from reference_data import load_reference

from sims.orbits import integrate, orbital_elements

CASES = load_reference("nbody")["cases"]
ZERO_VELOCITIES = [[0, 0, 0], [0, 0, 0]]
SEPARATED_POSITIONS = [[0, 0, 0], [1, 0, 0]]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_integrate_matches_rebound(case):
    for state in case["states"]:
        pos, vel = integrate(case["masses"], case["positions"], case["velocities"], state["t"])
        assert np.abs(pos - state["positions"]).max() < 1e-9 * state["error_growth"]
        assert np.abs(vel - state["velocities"]).max() < 1e-9 * state["error_growth"]


@pytest.mark.parametrize(("eccentricity", "tolerance"), [(0, 1e-12), (0.99, 1e-10), (0.999999, 1e-6)])
@pytest.mark.parametrize("offset", [0, 2**20])
def test_integrate_closes_ellipse_far_from_origin(eccentricity, tolerance, offset):
    start = create_kepler_system(eccentricity)
    before = start.pos.T + offset
    axis = orbital_elements(1, before[1] - before[0], start.vel[:, 1]).semi_major_axis
    pos, _ = integrate(start.gm, before, start.vel.T, 10 * math.tau * axis**1.5)
    assert np.abs(pos - before).max() < tolerance + np.spacing(float(offset))


def test_integrate_is_not_slowed_by_zero_net_force():
    angles = 0.3 + math.tau * np.arange(3) / 3
    ring = np.column_stack([np.cos(angles), np.sin(angles), np.zeros(3)])
    rate = math.sqrt(1 + 1 / math.sqrt(3))
    pos = np.vstack([ring, [0, 0, 0]])
    after, _ = integrate(np.ones(4), pos, np.cross([0, 0, rate], pos), math.tau / rate, max_evaluations=2000)
    assert np.allclose(after, pos, rtol=0, atol=1e-10)


@given(SEEDS, st.integers(2, 6))
def test_integrate_is_reversible_and_preserves_inputs(seed, count):
    start = create_random_system(seed, count)
    inputs = (start.gm, start.pos.T, start.vel.T)
    for array in inputs:
        array.flags.writeable = False
    pos, vel = integrate(start.gm, *integrate(*inputs, 1), -1)
    assert np.allclose((pos, vel), inputs[1:], rtol=0, atol=1e-10)


@given(SEEDS, st.integers(-90, 90), st.integers(-15, 15))
def test_integrate_is_invariant_to_units_and_body_order(seed, length_power, time_power):
    start, order = create_random_system(seed, 4), np.random.default_rng(seed).permutation(4)
    start.gm[1] = 0
    length, time = 10.0**length_power, 10.0**time_power
    expected, _ = integrate(start.gm, start.pos.T, start.vel.T, 1)
    gm, pos, vel = start.gm * length**3 / time**2, start.pos.T * length, start.vel.T * length / time
    assert np.allclose(integrate(gm[order], pos[order], vel[order], time)[0] / length, expected[order], atol=1e-10)


def test_integrate_without_gravity():
    assert [array.shape for array in integrate([], [], [], 1)] == [(0, 3), (0, 3)]
    assert integrate([5], [[1, 2, 3]], [[1, 0, 0]], -2)[0].tolist() == [[-1, 2, 3]]
    assert integrate([0, 0], SEPARATED_POSITIONS, [[1, 0, 0], [0, 0, 0]], 2)[0].tolist() == [[2, 0, 0], [1, 0, 0]]
    assert integrate([1, 1], SEPARATED_POSITIONS, ZERO_VELOCITIES, 0)[0].tolist() == SEPARATED_POSITIONS


@pytest.mark.parametrize(("speed", "t"), [(10, 1e100), (1e200, 1)])
def test_integrate_handles_escape_to_extreme_distance(speed, t):
    pos, _ = integrate([1, 0], SEPARATED_POSITIONS, [[0, 0, 0], [speed, 0, 0]], t)
    assert pos[1, 0] == pytest.approx(speed * t * math.sqrt(1 - 2 / speed / speed))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([1, -1], SEPARATED_POSITIONS, ZERO_VELOCITIES, 1), "Body 1 has a negative mass"),
        (([math.nan, 1], SEPARATED_POSITIONS, ZERO_VELOCITIES, 1), "Body 0 has a mass that is NaN"),
        (([1, 1], [[0, 0, 0], [1, math.inf, 0]], ZERO_VELOCITIES, 1), "Body 1 has a position"),
        (([1, 1], SEPARATED_POSITIONS, [[0, 0, 0], [0, 0, math.nan]], 1), "Body 1 has a velocity"),
        (([1, 1, 0], [*SEPARATED_POSITIONS, [-0.0, 0, 0]], np.zeros((3, 3)), 0), "Body 0 and body 2 are coincident"),
        (([1, 1], [[0, 0], [1, 0]], ZERO_VELOCITIES, 1), r"positions must have shape \(2, 3\)"),
        (([1, 1], SEPARATED_POSITIONS, [[0, 0, 0], [0]], 1), "velocities must be real numbers"),
        (([1, 1j], SEPARATED_POSITIONS, ZERO_VELOCITIES, 1), "masses must be real numbers"),
        ((1, SEPARATED_POSITIONS, ZERO_VELOCITIES, 1), "masses must have shape"),
        (([1, 1], SEPARATED_POSITIONS, ZERO_VELOCITIES, math.inf), "t must be one finite number"),
        (([1, 1], SEPARATED_POSITIONS, ZERO_VELOCITIES, [1, 2]), "t must be one finite number"),
        (([1, 1], SEPARATED_POSITIONS, ZERO_VELOCITIES, 1), r"Body 0 and body 1 collide at t = 0\.78539816"),
        (([0, 2], SEPARATED_POSITIONS, ZERO_VELOCITIES, -1), r"Body 0 and body 1 collide at t = -0\.78539816"),
        (([1, 1], [[0.1, 0.2, 0.3], [0.7, 0.9, -0.4]], ZERO_VELOCITIES, 5), "Body 0 and body 1 collide"),
        (
            ([1, 0], SEPARATED_POSITIONS, [[0, 0, 0], [0, 1, 0]], 1e300),
            "too long.*Body 0 and body 1 limit the step size",
        ),
        (([1], [[0, 0, 0]], [[1e200, 0, 0]], 1e200), "Body 0 goes beyond the range"),
    ],
)
def test_integrate_error_messages(arguments, message):
    with pytest.raises(ValueError, match=message):
        integrate(*arguments)
