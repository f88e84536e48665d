"""The hair figure's physics against analytic results, and its gestures."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sims.figures.hair import Hair, scalp
from sims.figures.hair.stability import Mode, compute_max_eigenvalue
from sims.figures.hair.strands import MAX_STRETCH_M, Material, Strands
from sims.pointer import Pointer
from sims.runtime.player import Player

INTEGRATORS = ["semi_implicit", "explicit"]


def run_until_halted(hair, steps):
    for _ in range(steps):
        if not hair.halted:
            hair.step()
    return hair


def drag_pointer(hair, start, end, steps=20):
    grip = hair.pointer(Pointer("down", *start, reach=0.01))
    for position in np.linspace(start, end, steps + 1)[1:]:
        hair.pointer(Pointer("move", *position))
        hair.step()
    return grip


def get_mean_tip_m(hair):
    return hair.hair.grid_m[:, -1].mean(axis=1)


def create_settled_hair(**settings):
    return run_until_halted(Hair(strands=40, wind=0, **settings), 120)


@pytest.mark.parametrize(("mass", "stiffness", "damping"), [(10, 1, 0), (20, 0.5, 0), (2, 1.5, 0), (10, 1, 0.02)])
def test_spring_period_matches_damped_oscillator(mass, stiffness, damping):
    hair = run_until_halted(
        Hair(scene="spring", mass=mass, stiffness=stiffness, damping=damping, time_step=0.5, gravity=3), 200
    )
    period_s = 2 * math.pi / math.sqrt(1000 * stiffness / mass - (500 * damping / mass) ** 2)
    assert hair.readouts()["period_s"] == pytest.approx(period_s, rel=1e-3)
    assert hair.readouts()["predicted_period_s"] == pytest.approx(period_s)


@pytest.mark.parametrize("integrator", INTEGRATORS)
def test_only_explicit_euler_gains_energy_at_analytic_rate(integrator):
    hair = Hair(scene="spring", integrator=integrator, gravity=2)

    def get_energy():
        return hair.hair.vel_m_s[1, -1] ** 2 + 100 * (hair.hair.pos_m[1, -1] + 0.22 + 0.02) ** 2

    before = get_energy()
    steps = run_until_halted(hair, 120).time_s / hair.dt_s
    if integrator == "explicit":
        assert get_energy() / before == pytest.approx((1 + 100 * hair.dt_s**2) ** steps, rel=1e-3)
    else:
        assert get_energy() / before == pytest.approx(1, abs=10 * hair.dt_s)


def test_hanging_chain_stretch_matches_load():
    hair = run_until_halted(Hair(scene="strand", bending=0, drag=10), 600)
    stretch_m = -np.diff(hair.hair.pos_m[1, 1:]) - 0.042
    np.testing.assert_allclose(stretch_m, np.arange(10, 0, -1) * 0.001 * 9.81 / 30, rtol=5e-3)


def test_damping_is_axial():
    speeds = []
    for axis in (0, 1):
        chain = Strands(scalp.create_single_root(), 1, 0.2, np.zeros(2))
        chain.vel_m_s[axis, -1] = 0.01
        chain.advance(Material(100.0, damping_s=0.2), 1000, 1e-3, False)
        speeds.append(np.hypot(*chain.vel_m_s[:, -1]))
    assert speeds[0] == pytest.approx(0.01, rel=0.01) and speeds[1] < 1e-4


def test_bending_stiffness_lifts_short_hair():
    limp, soft, stiff = (
        get_mean_tip_m(create_settled_hair(length=0.14, masses=6, body=0.3, bending=bending))
        for bending in (0, 60, 600)
    )
    assert limp[0] < soft[0] < stiff[0] and limp[1] < stiff[1]


@pytest.mark.parametrize(("bending", "tip_m"), [(0.0, (0.1, -0.1)), (1e4, (0, -0.2))])
def test_only_bending_springs_straighten_fold(bending, tip_m):
    chain = Strands(scalp.create_single_root(), 2, 0.2, np.zeros(2))
    chain.pos_m[:, -1] = 0.1, -0.1
    chain.advance(Material(1e4, bending, 1e-3, 20.0, body=0.05), 5000, 1e-3, False)
    np.testing.assert_allclose(chain.pos_m[:, -1], tip_m, atol=5e-3)


@given(st.integers(1, 48), st.floats(0.5, 1e4), st.floats(0, 5e3))
def test_max_eigenvalue_matches_numpy(masses, structural, bending):
    nodes = np.eye(masses + 2)[:, 2:]
    links, skips = nodes[1:] - nodes[:-1], nodes[2:] - nodes[:-2]
    largest = np.linalg.eigvalsh(structural * links.T @ links + bending * skips.T @ skips)[-1]
    assert compute_max_eigenvalue(masses, structural, bending) == pytest.approx(largest, rel=1e-9)


@given(st.floats(1, 1e7), st.floats(0.01, 3), st.booleans())
def test_growth_crosses_one_at_stability_limit(stiffness, damping_ratio, explicit):
    mode = Mode(stiffness, 2 * damping_ratio * math.sqrt(stiffness))
    limit_s = mode.get_max_step_s(explicit)
    assert mode.get_growth(0.999 * limit_s, explicit) < 1 < mode.get_growth(1.001 * limit_s, explicit)


@pytest.mark.parametrize("explicit", [False, True])
@pytest.mark.parametrize("masses", [1, 2, 7, 30])
@pytest.mark.parametrize(
    "material", [Material(4e5, 1e5, 3e-4, 8.0), Material(1e3, 0.0, 0.01), Material(1e4, 3e4, 0.02)]
)
def test_stability_limit_is_accurate_to_one_percent(material, masses, explicit):
    limit_s = material.get_fastest_mode(masses).get_max_step_s(explicit)
    speeds = []
    for step_ratio in (0.99, 1.01):
        chain = Strands(scalp.create_single_root(), masses, 0.5, np.zeros(2))
        chain.vel_m_s[1, 2:] = 0.01 * (-1) ** np.arange(masses) * np.linspace(1, 2, masses)
        chain.advance(material, 20_000, step_ratio * limit_s, explicit)
        speeds.append(np.abs(chain.vel_m_s).max())
    assert speeds[0] < 0.01 and not speeds[1] < 0.1


@pytest.mark.parametrize("scene", ["head", "strand", "spring"])
def test_explicit_euler_reports_instability_then_divergence(scene):
    player = Player(Hair)
    player.open({"query": {"scene": scene, "strands": "30"}})
    player.step(60)
    assert player.get_readouts()["message"] == ""
    player.set_settings({"integrator": "explicit"})
    player.step(30)
    assert player.get_readouts()["message"].startswith("Unstable")
    player.step(900)
    assert player.get_readouts()["status"] == "diverged"
    assert (
        player.get_readouts()["message"].startswith("Diverged") and "explicit Euler" in player.get_readouts()["message"]
    )
    player.set_settings({"integrator": "semi_implicit"})
    player.step(60)
    assert player.get_readouts()["status"] == "running"


def test_head_is_stable_only_below_limit():
    assert run_until_halted(Hair(strands=40, time_step=1.3), 300).stretch_m < 0.005
    assert run_until_halted(Hair(strands=40, time_step=1.4), 300).stretch_m > 0.01
    assert run_until_halted(Hair(strands=40, time_step=1.7), 300).halted == "diverged"


def test_dryer_without_drag_shows_message():
    assert "air drag" in Hair(scene="spring", tool="blow").readouts()["message"]


def test_nan_position_halts_as_diverged():
    hair = Hair(strands=9)
    hair.hair.pos_m[0, 50] = np.nan
    assert hair.hair.get_max_stretch_m() == MAX_STRETCH_M
    assert run_until_halted(hair, 1).halted == "diverged"


@pytest.mark.parametrize("wind", [-6, 0, 6])
def test_hair_follows_wind_without_penetrating_head(wind):
    hair = run_until_halted(Hair(strands=40, wind=wind), 150)
    x_m, y_m = get_mean_tip_m(hair)
    assert x_m * np.sign(wind) > 0.2 if wind else y_m < -0.25
    assert (np.hypot(*hair.hair.grid_m[:, 2:]) > scalp.SKULL_RADIUS_M * hair.hair.roots.slice_scale - 1e-3).all()


@pytest.mark.parametrize("tool", ["comb", "pull"])
def test_comb_and_pull_move_hair(tool):
    hair = create_settled_hair(tool=tool)
    start = hair.hair.grid_m[:, 10, 5].astype(float)
    assert drag_pointer(hair, start, (0.35, -0.1)) == "hold"
    assert hair.hair.pos_m[0].max() > 0.22
    hair.pointer(Pointer("up"))
    assert run_until_halted(hair, 180).hair.pos_m[0].max() < 0.16


def test_dryer_blows_only_while_pressed():
    hair = create_settled_hair(tool="blow")
    hair.pointer(Pointer("hover", -0.2, -0.2))
    before = get_mean_tip_m(run_until_halted(hair, 20))[0]
    drag_pointer(hair, (-0.2, -0.2), (-0.2, -0.2), steps=40)
    assert before < 0.12 and get_mean_tip_m(hair)[0] > before + 0.1


@given(
    st.sampled_from(["head", "strand", "spring"]),
    st.sampled_from(["comb", "blow", "pull"]),
    st.booleans(),
    st.lists(st.tuples(st.floats(-2, 2), st.floats(-2, 2)), min_size=1, max_size=5),
)
def test_random_gestures_keep_run_stable(scene, tool, drags_head, positions):
    hair = Hair(scene=scene, tool=tool, strands=8)
    start = hair.interaction.handle_m[:2] if drags_head else hair.hair.pos_m[:, -1].tolist()
    hair.pointer(Pointer("down", *start))
    for position in positions:
        hair.pointer(Pointer("move", *position))
        run_until_halted(hair, 12)
    hair.pointer(Pointer("up"))
    assert run_until_halted(hair, 20).halted is None
    np.testing.assert_allclose(hair.hair.grid_m[:, 1], hair.hair.roots.position_m + hair.origin_m[:, None], atol=2e-4)


def test_head_position_persists_and_is_validated():
    hair = Hair(strands=8)
    drag_pointer(hair, (-0.06, -0.05), (0.14, -0.1))
    restored = Hair(strands=8)
    restored.restore(hair.save())
    hair.restart()
    assert restored.save() == [0.2, -0.05]
    np.testing.assert_allclose(restored.hair.pos_m, hair.hair.pos_m, atol=1e-4)
    for invalid_state in ([9, 0], [0], "ab", [True, 0], {"x": 0}):
        with pytest.raises(ValueError, match="head"):
            restored.restore(invalid_state)


@given(st.integers(1, 4000), st.integers(0, 2**31 - 1))
def test_root_count_matches_strand_count(strands, seed):
    assert {values.shape[-1] for values in scalp.create_head_roots(strands, seed)} == {strands}


def test_reset_and_restore_round_origin_identically():
    moved, restored = Hair(strands=5), Hair(strands=5)
    moved.origin_m[:] = 0.123456, -0.054321
    restored.restore(moved.save())
    moved.restart()
    assert np.array_equal(moved.hair.pos_m, restored.hair.pos_m)
