"""The quadcopter's dynamics and control, against analytic results."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sims.figures.drone import Drone
from sims.figures.drone.airframe import ARM_M, INERTIA_KG_M2, LEG_M, MASS_KG, MAX_THRUST_N, ROTORS, TORQUE_M
from sims.figures.drone.controller import allocate_thrusts
from sims.figures.drone.flight import SPEED, STEP_S
from sims.figures.drone.forces import compute_rotor_wrench
from sims.figures.drone.rigid_body import RigidBody, integrate_body

WEIGHT_N = MASS_KG * 9.81
LEVEL_BODY = RigidBody((0, 1, 0), (0, 0, 0), (1, 0, 0, 0), (0, 0, 0))


def record_steps(drone, seconds, measure=lambda drone: drone.craft.pos_m - drone.target.pos_m):
    samples = []
    for _ in range(round(seconds / STEP_S)):
        drone.step()
        samples.append(np.array(measure(drone)))
    return np.array(samples)


def test_hover_thrust_is_quarter_weight():
    drone = Drone(task="chase")
    drone.craft.rotors[SPEED] = 0, 100, 500, 200
    record_steps(drone, 8)
    assert drone.craft.thrusts_n == pytest.approx([WEIGHT_N / 4] * 4, rel=1e-4)


def test_thrust_is_quadratic_and_diagonal_pair_gives_pure_yaw():
    (_, slow_n, _), _ = compute_rotor_wrench(LEVEL_BODY, np.array([200.0, 0, 0, 200]))
    (_, fast_n, _), torque = compute_rotor_wrench(LEVEL_BODY, np.array([400.0, 0, 0, 400]))
    assert fast_n == pytest.approx(4 * slow_n)
    assert torque == pytest.approx((0, TORQUE_M * fast_n, 0))
    assert compute_rotor_wrench(LEVEL_BODY, np.array([0, 400.0, 400, 0]))[1] == pytest.approx(
        (0, -TORQUE_M * fast_n, 0)
    )


def test_front_pair_pitches_up():
    (_, thrust_n, _), torque = compute_rotor_wrench(LEVEL_BODY, np.array([400.0, 400, 0, 0]))
    assert torque == pytest.approx((ARM_M * thrust_n, 0, 0))


def test_position_update_is_semi_implicit():
    after = integrate_body(LEVEL_BODY, (MASS_KG, 0, 0), (0, 0, 0), True, 0.1)
    assert (after.vel_m_s[0], after.pos_m[0]) == pytest.approx((0.1, 0.01))


@given(st.tuples(*[st.floats(-10, 10)] * 3), st.tuples(*[st.floats(-1, 1)] * 3))
def test_substep_obeys_euler_equation(spin, torque):
    inertia, dt_s = np.array(INERTIA_KG_M2), 1e-7
    after = integrate_body(LEVEL_BODY._replace(spin_rad_s=spin), (0, 0, 0), torque, True, dt_s)
    expected = (torque - np.cross(spin, inertia * spin)) / inertia
    assert np.subtract(after.spin_rad_s, spin) / dt_s == pytest.approx(expected, abs=1e-2)


def allocate_and_apply(thrust_n, torque):
    thrusts_n = np.zeros(4)
    allocate_thrusts(thrust_n, torque, np.ones(4), thrusts_n)
    (_, total_n, _), actual_torque = compute_rotor_wrench(LEVEL_BODY, np.sqrt(thrusts_n / 2e-5))
    return thrusts_n, total_n, actual_torque


@given(st.floats(10, 20), st.tuples(st.floats(-0.4, 0.4), st.floats(-0.08, 0.08), st.floats(-0.4, 0.4)))
def test_unsaturated_mixer_matches_command(thrust_n, torque):
    _, total_n, actual_torque = allocate_and_apply(thrust_n, torque)
    assert (total_n, *actual_torque) == pytest.approx((thrust_n, *torque), abs=1e-9)


@given(st.floats(0, 100), st.tuples(*[st.floats(-20, 20)] * 3))
def test_saturated_mixer_preserves_tilt_direction(thrust_n, torque):
    thrusts_n, _, actual_torque = allocate_and_apply(thrust_n, torque)
    assert thrusts_n.min() >= 0 and thrusts_n.max() <= MAX_THRUST_N
    torque_scale = min(1, 2 * ARM_M * MAX_THRUST_N / (abs(torque[0]) + abs(torque[2]) + 1e-12))
    assert (actual_torque[0], actual_torque[2]) == pytest.approx(
        (torque_scale * torque[0], torque_scale * torque[2]), abs=1e-8
    )


def test_tumble_conserves_momentum_energy_and_orthonormality():
    drone = Drone(task="tumble")
    momentum, energy_j = drone.craft.angular_momentum, drone.craft.spin_energy_j
    samples = record_steps(drone, 30, lambda drone: [*drone.craft.angular_momentum, drone.craft.spin_energy_j])
    assert np.abs(samples[:, :3] - momentum).max() < 1e-11 * math.hypot(*momentum)
    assert samples[:, 3] == pytest.approx(energy_j, rel=1e-5)
    assert drone.craft.axes @ drone.craft.axes.T == pytest.approx(np.eye(3), abs=1e-14)


def test_intermediate_axis_flip_period_matches_jacobi():
    """Landau and Lifshitz, Mechanics, section 37: the spin about the middle axis is an elliptic sine."""
    drone = Drone(task="tumble")
    low, intermediate, high = sorted(INERTIA_KG_M2)
    twice_e, l_sq = 2 * drone.craft.spin_energy_j, np.square(drone.craft.angular_momentum).sum()
    smaller, larger = sorted(
        [(high - intermediate) * (l_sq - twice_e * low), (intermediate - low) * (twice_e * high - l_sq)]
    )
    a, b = 1, math.sqrt(1 - smaller / larger)
    for _ in range(12):
        a, b = (a + b) / 2, math.sqrt(a * b)
    flip_interval_s = math.pi / a / math.sqrt(larger / (low * intermediate * high))

    pitch = record_steps(drone, 20, lambda drone: drone.craft.spin_rad_s[0])
    flips = np.nonzero(np.diff(np.sign(pitch)))[0]
    assert len(flips) >= 3 and pitch.min() < -5.9
    assert np.diff(flips) * STEP_S == pytest.approx(flip_interval_s, rel=0.005)


@pytest.mark.parametrize(
    ("settings", "axis"), [({"axis": "yaw"}, 1), ({"axis": "roll"}, 2), ({"gyroscopic": False}, 0)]
)
def test_stable_spins_do_not_flip(settings, axis):
    assert record_steps(Drone(task="tumble", **settings), 10, lambda drone: drone.craft.spin_rad_s[axis]).min() > 5.9


def record_step_response(**gains):
    """The error along x, over the four seconds after a jump of 1.5 m."""
    return record_steps(Drone(task="steps", **gains), 4.45)[30:, 0]


def test_step_response_settles_within_two_percent():
    error_m = record_step_response()
    assert error_m[0] < -1.49 and error_m.max() < 0.03
    assert np.abs(error_m[66:]).max() < 0.03


def test_underdamped_response_overshoots():
    error_m = record_step_response(position_gain=3, velocity_gain=1.5, integral_gain=0)
    assert error_m.max() > 0.3 and error_m[120:].min() < -0.05


def test_slow_inner_loop_never_settles():
    drone = Drone(task="steps", attitude_gain=3, position_gain=4)
    record_steps(drone, 1)
    drone.task = "chase"
    assert np.abs(record_steps(drone, 15)[-180:, 0]).max() > 0.5


def test_integral_term_removes_steady_state_wind_error():
    drone = Drone(task="chase", wind=12, gusts=0, integral_gain=0)
    drag_n = 0.12 * 12 + 0.03 * 12**2
    assert record_steps(drone, 6)[-1, 0] == pytest.approx(drag_n / MASS_KG / (2.2 * 6), rel=1e-3)
    assert drone.craft.tilt_rad == pytest.approx(math.atan(drag_n / WEIGHT_N), rel=1e-3)
    drone.integral_gain = 5
    drone.changed({"integral_gain"})
    assert np.abs(record_steps(drone, 8)[-1]).max() < 1e-3


def test_feed_forward_reduces_tracking_error():
    feedback_error_m, feed_forward_error_m = (
        np.abs(record_steps(Drone(feed_forward=enabled), 8)[180:]).max() for enabled in (False, True)
    )
    assert feed_forward_error_m < feedback_error_m / 5


@pytest.mark.parametrize("rotor", ROTORS)
def test_fail_safe_holds_position_while_spinning(rotor):
    drone = Drone()
    record_steps(drone, 1.5)
    drone.param.update(cut=[rotor], task="chase")
    drone.changed({"cut", "task"})
    assert np.abs(record_steps(drone, 14)[-60:]).max() < 0.03
    assert drone.readouts()[f"{rotor}_n"] == 0
    # Two co-rotating rotors carry the weight, and aerodynamic drag balances their yaw torque.
    assert abs(drone.craft.spin_rad_s[1]) == pytest.approx(TORQUE_M * WEIGHT_N / 0.016, rel=0.03)


@pytest.mark.parametrize("settings", [{"cut": ["front_left"], "fail_safe": False}, {"cut": list(ROTORS)}])
def test_crash_is_reported_and_craft_rests_on_floor(settings):
    drone = Drone(task="chase", **settings)
    record_steps(drone, 8)
    assert "Crashed" in drone.readouts()["message"]
    assert 0 < drone.craft.pos_m[1] <= LEG_M and np.abs(drone.craft.vel_m_s).max() < 1e-3


def test_craft_recovers_from_inverted_attitude():
    drone = Drone(task="chase")
    drone.craft.pos_m[1], drone.craft.attitude[:] = 2.2, (0, 0, 0, 1)
    assert np.abs(record_steps(drone, 6)[-1]).max() < 0.02


@given(
    st.fixed_dictionaries(
        {
            name: st.sampled_from(Drone.param[name].bounds)
            for name in Drone.param
            if name.endswith("gain") or name in {"wind", "gusts", "heading"}
        }
    ),
    st.lists(st.sampled_from(ROTORS), unique=True),
)
def test_extreme_gains_keep_craft_in_bounds(settings, cut):
    assert np.abs(record_steps(Drone(cut=cut, **settings), 3, lambda drone: drone.craft.pos_m)).max() < 5
