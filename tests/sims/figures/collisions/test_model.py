"""The discs against known answers and invariants, and the three searches against one another."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sims import Pointer
from sims.chance import uniform
from sims.figures.collisions import Collisions, metrics
from sims.figures.collisions.box import Box
from sims.figures.collisions.broad_phase import METHODS
from sims.figures.collisions.discs import INV_MASS, MARK, MAX_LARGE_DISCS, MAX_SMALL_DISCS, RADIUS, VX, VY, X, Y
from sims.runtime.player import Player


def run_counted_steps(sim, steps):
    for _ in range(steps):
        sim.step()
        sim.steps += 1
    return sim


def drag(sim, start, end, steps=6):
    sim.pointer(Pointer("down", *start, reach=0.02))
    for x, y in np.linspace(start, end, steps + 1)[1:]:
        sim.pointer(Pointer("move", x, y, reach=0.02))
        run_counted_steps(sim, 1)
    sim.pointer(Pointer("up", *end))


def click(sim, x, y):
    for kind in ("down", "up", "click"):
        sim.pointer(Pointer(kind, x, y, reach=0.02))


def create_box(first, second, large=False):
    box = Box(0.02)
    box.add_discs(first, large=large)
    box.add_discs(second)
    return box


@st.composite
def random_boxes(draw):
    """Generate discs that may overlap, touch the walls or coincide."""
    count, seed = draw(st.integers(0, 300)), draw(st.integers(0, 1000))
    box = Box(draw(st.floats(0.0007, 0.035)))
    positions = (uniform(seed, count + 3, 2).T - 0.5) * draw(st.sampled_from([0, 0.05, 0.4, 2])) + [[0.75], [0.5]]
    states = np.vstack([positions, 0 * positions])
    box.add_discs(states[:, : draw(st.integers(0, 3))], large=True)
    box.add_discs(states[:, 3:])
    return box


@given(box=random_boxes())
def test_every_method_finds_overlapping_pairs(box):
    x, y, radius = box.discs[[X, Y, RADIUS]]
    overlapping = (x - x[:, None]) ** 2 + (y - y[:, None]) ** 2 < (radius + radius[:, None]) ** 2
    for method in METHODS:
        box.configure(box.radius_m, method)
        assert np.array_equal(box.broad_phase.find_pairs(box.table), np.argwhere(np.tril(overlapping, -1))), method


@given(box=random_boxes(), x=st.floats(0, 1.5), y=st.floats(0, 1), radius=st.floats(0, 0.5))
def test_every_method_finds_discs_in_circle(box, x, y, radius):
    inside = (box.discs[X] - np.float32(x)) ** 2 + (box.discs[Y] - np.float32(y)) ** 2 < np.float32(radius) ** 2
    inside[: box.large_count] = False
    for method in METHODS:
        box.configure(box.radius_m, method)
        query = box.broad_phase.query_range(box.table, x, y, radius)
        assert sorted(query.indices) == np.flatnonzero(inside).tolist(), method
        assert query.test_count >= inside.sum()


@pytest.mark.parametrize("settings", [{}, {"restitution": 0.2}, {"scene": "frost"}, {"response": "vanish"}])
def test_run_is_independent_of_method(settings):
    first, *others = (
        run_counted_steps(Collisions(count=400, method=method, **settings), 80).box.discs for method in METHODS
    )
    assert all(np.array_equal(first, other_run) for other_run in others)


def test_pair_test_count_matches_complexity():
    def count_pair_tests(method, count):
        return run_counted_steps(Collisions(scene="one_speed", method=method, count=count), 1).readouts()["pair_tests"]

    assert count_pair_tests("all_pairs", 1000) == 1001 * 1000 // 2
    for method in ("grid", "quadtree"):
        assert count_pair_tests(method, 1000) < 5 * 1000 and count_pair_tests(method, 16_000) < 5 * 16_000


@pytest.mark.parametrize("restitution", [0, 0.5, 1])
def test_head_on_collision_matches_restitution_law(restitution):
    box = create_box([0.5, 0.5, 1, 0], [0.65, 0.5, 0, 0], large=True)
    box.set_rules(restitution)
    for _ in range(10):
        box.step()
    mass = (0.07 / 0.02) ** 2
    expected = [(mass - restitution) / (mass + 1), mass * (1 + restitution) / (mass + 1)]
    assert box.discs[VX] == pytest.approx(expected, abs=1e-6)


def test_equal_discs_scatter_at_right_angles():
    box = create_box([0.5, 0.5, 0.5, 0], [0.6, 0.52, 0, 0])
    for _ in range(20):
        box.step()
    first, second = box.discs[VX : VY + 1].T
    assert min(np.hypot(*first), np.hypot(*second)) > 0.1
    assert first @ second == pytest.approx(0, abs=1e-7)


@pytest.mark.parametrize("speed", [0.5, 4, 50])
def test_fast_discs_do_not_tunnel(speed):
    box = create_box([0.5, 0.5, speed, 0], [1.0, 0.5, -speed, 0])
    while box.time_s < 2 / speed:
        box.step()
        assert box.discs[X, 0] < box.discs[X, 1]


def test_momentum_is_conserved_before_wall_contact():
    sim = run_counted_steps(Collisions(restitution=0.5), 20)
    velocities, inv_mass = sim.box.discs[VX : VY + 1], sim.box.discs[INV_MASS]
    assert np.count_nonzero(velocities[0]) > 50
    assert (velocities / inv_mass).sum(axis=1) * inv_mass[0] == pytest.approx([1.3, 0.07], abs=1e-5)


@pytest.mark.parametrize("scene", ["break", "hot_and_cold"])
def test_energy_and_momentum_are_conserved(scene):
    readouts = run_counted_steps(Collisions(scene=scene), 1000).readouts()
    assert readouts["energy_kept"] == pytest.approx(100, abs=1e-3)
    assert readouts["momentum_error"] < 1e-6


def test_inelastic_collisions_only_lose_energy():
    sim = Collisions(scene="one_speed", restitution=0.7)
    energy_percent = [run_counted_steps(sim, 10).readouts()["energy_kept"] for _ in range(20)]
    assert (np.diff(energy_percent) < 0).all() and energy_percent[-1] < 20


def test_speeds_relax_to_maxwell_boltzmann():
    sim = Collisions(scene="one_speed", count=5000)
    assert sim.readouts()["misfit"] > 30
    speeds = np.sort(metrics.compute_speeds(run_counted_steps(sim, 200).box.discs[:, 1:]))
    expected_cdf = 1 - np.exp(-(speeds**2) / np.mean(speeds**2))
    ks_distance = np.abs(expected_cdf - (np.arange(5000) + 0.5) / 5000).max()
    assert ks_distance < 1.63 / np.sqrt(5000)  # Kolmogorov and Smirnov's test, at 1%
    assert sim.readouts()["misfit"] == pytest.approx(100 * ks_distance, abs=0.5)


@pytest.mark.parametrize(
    ("response", "count", "speed", "mark"), [("colour", 3, 1, 1), ("freeze", 3, 0, 1), ("vanish", 1, 0, 0)]
)
def test_response_affects_only_colliding_discs(response, count, speed, mark):
    box = create_box([0.2, 0.2, 0, 0], [[0.5, 0.7], [0.5, 0.5], [1, -1], [0, 0]])
    box.set_rules(response=response)
    for _ in range(10):
        box.step()
    assert box.disc_count == count and box.discs[MARK, 0] == 0
    assert box.discs[VX, 1:].tolist() == [-speed, speed][: count - 1]
    assert (box.discs[MARK, 1:] == mark).all()


def test_frost_grows_only_from_large_disc():
    box = run_counted_steps(Collisions(scene="frost", count=2000), 60).box
    frozen = box.discs[:, box.discs[INV_MASS] == 0]
    assert 20 < frozen.shape[1] < 500 and np.hypot(frozen[X] - 0.75, frozen[Y] - 0.5).max() < 0.35


@given(count=st.integers(2, 600), coverage=st.floats(0.02, 0.5), scene=st.sampled_from(["break", "one_speed"]))
def test_initial_discs_do_not_overlap(count, coverage, scene):
    readouts = Collisions(count=count, coverage=coverage, scene=scene).readouts()
    assert (readouts["discs"], readouts["touching"]) == (count, 0)


def test_throw_sets_velocity_and_is_saved():
    player = Player(Collisions)
    player.open({})
    drag(player.sim, (0.2, 0.47), (0.26, 0.59))
    assert player.sim.box.discs[: VY + 1, 0] == pytest.approx([0.26, 0.59, 0.6, 1.2], abs=1e-3)
    drag(player.sim, (1.25, 0.72), (1.0, 0.3))
    click(player.sim, 0.2, 0.1)
    restored = Player(Collisions)
    assert restored.open({"query": player.build_report()["query"]}) == []
    player.reset()
    assert restored.sim.box.large_count == 2 and restored.sim.editor.ring_m == pytest.approx([1.0, 0.3])
    assert np.array_equal(restored.sim.box.discs, player.sim.box.discs)


def test_disc_counts_are_limited():
    sim = Collisions(count=MAX_SMALL_DISCS - 100)
    drag(sim, (0.1, 0.9), (0.3, 0.9))
    assert sim.count == sim.readouts()["discs"] == MAX_SMALL_DISCS and "full" in sim.readouts()["message"]
    for k in range(MAX_LARGE_DISCS):
        click(sim, 0.1 + 0.2 * (k % 6), 0.1 + 0.17 * (k // 6))
    assert run_counted_steps(sim, 2).box.large_count == MAX_LARGE_DISCS and "large" in sim.readouts()["message"]


def test_compression_into_corner_stays_bounded():
    sim = Collisions(scene="one_speed", count=500, coverage=0.5)
    drag(sim, (0.4, 0.5), (-3, -3), steps=200)
    discs = sim.box.discs
    assert metrics.compute_speeds(discs).max() < 15
    assert (discs[X : Y + 1] >= discs[RADIUS]).all() and (discs[X : Y + 1] < [[1.5], [1]]).all()


@pytest.mark.parametrize("large", [[], [[9, 0, 0, 0]], [[1, 1, 0, 99]], [[1, 1, 0, None]], [[1, 1, 0, 0]] * 13])
def test_invalid_state_is_rejected(large):
    with pytest.raises(ValueError):
        Collisions().restore({"ring": [1, 1], "large": large})


def test_ring_count_is_never_stale():
    player = Player(Collisions)
    player.open({"query": {"scene": "one_speed", "count": "500"}})
    sim = player.sim
    for call in (
        ["step", 5],
        ["set", {"query_radius": 0.3}],
        ["pointer", {"kind": "down", "x": 1.25, "y": 0.72}],
        ["pointer", {"kind": "move", "x": 1.5, "y": 1.0}],
        ["reset", None],
    ):
        in_ring_count = player.handle_request({"calls": [call]})["readouts"]["in_ring"]
        assert (
            in_ring_count
            == (np.hypot(*(sim.box.discs[X : Y + 1, 1:] - sim.editor.ring_m[:, None])) < sim.query_radius).sum()
        )


def test_vanish_response_colours_by_speed():
    sim = run_counted_steps(Collisions(scene="one_speed", response="vanish", count=200), 10)
    assert 0 < len(sim.frame()["discs"]["speed"]) == sim.readouts()["discs"] < 200
