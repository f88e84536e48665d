"""The distributions figure's model, through the player."""

import math
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from players import create_player

from sims import View
from sims.figures.distributions import Distributions, drawn_density
from sims.figures.distributions.sampling import Sampler, derive_key
from sims.figures.distributions.settings import NAMED_DISTRIBUTIONS

open_player = partial(create_player, Distributions)


def drag(player, *points, last_kind="up"):
    """Drag through `points`, each a value and a density on the upper histogram."""
    viewport = player.sim.stage.upper_viewport
    for kind, position in [("down", points[0]), *(("move", point) for point in points[1:]), (last_kind, points[-1])]:
        x, y = viewport.to_stage(*position)
        player.handle_pointer({"kind": kind, "x": x, "y": y})


@pytest.mark.parametrize("name", ["drawn", *NAMED_DISTRIBUTIONS])
def test_finished_histogram_matches_distribution(name):
    player = open_player(distribution=name, speed=10_000)
    player.step(200)
    sim, readouts = player.sim, player.get_readouts()
    assert (readouts["status"], readouts["means"], readouts["draws"]) == ("finished", 5000, 80_000)
    assert readouts["error_found"] == pytest.approx(readouts["error"], rel=0.04)
    bars, bins = sim.frame()["bars"], sim.family.bins
    _, densities = sim.stage.upper_viewport.to_world(0, bars["top"][: bins.bin_count])
    np.testing.assert_allclose(densities * bins.width, np.diff(sim.family.distribution.cdf(bins.edges)), atol=0.006)
    player.run_command(["add_samples"])
    assert player.get_readouts()["means"] == 6000
    rows = np.loadtxt(player.run_command(["download"]).splitlines(), delimiter=",", skiprows=1)
    assert rows[:, 2].mean() == pytest.approx(player.get_readouts()["mean_found"])


def test_parameter_change_reuses_variates():
    player = open_player(distribution="normal", sigma=1)
    player.step(200)
    before = player.sim.means.copy()
    player.set_settings({"mu": 2, "sigma": 0.5})
    assert len(before) > 100
    np.testing.assert_allclose(player.sim.means, 2 + before / 2, atol=1e-5)


@given(st.lists(st.tuples(st.sampled_from(["speed", "samples", "n"]), st.sampled_from([0, 1])), max_size=6))
def test_samples_are_independent_of_setting_history(changes):
    player = open_player(speed=3000)
    for name, bound_index in changes:
        player.step(9)
        player.set_settings({name: player.declarations[name].bounds[bound_index]})
        player.build_report()
    sampler = player.sim.sampler
    direct = Sampler(sampler.distribution, sampler.bins, sampler.sample_size, len(sampler.means), derive_key(0))
    direct.sample_until(sampler.sample_count)
    assert np.array_equal(sampler.counts, direct.counts) and player.sim.mean_count <= sampler.sample_count


@pytest.mark.parametrize(
    ("name", "start", "end", "expected"),
    [
        ("bernoulli", (0, 0.7), (0, 0.2), {"p": 0.8}),
        ("binomial", (6, 0), (15, 0), {"p": 0.75}),
        ("poisson", (3, 0), (14, 0), {"events": 14}),
        ("uniform", (-2, 0.2), (4, 0.2), {"low": 4, "high": 3}),
        ("exponential", (1, 0), (-3, 0), {"rate": 4}),
        ("normal", (0, 0.33), (-2, 0.3), {"mu": -2, "sigma": 1.2}),
        ("normal", (1.2, 0.2), (2, 0.2), {"mu": 0, "sigma": 2}),
        ("categorical", (2, 0.07), (2, 9), {"weights": "0, 1, 0, 0, 0, 0"}),
    ],
)
def test_handles_set_parameters(name, start, end, expected):
    player = open_player(distribution=name)
    drag(player, start, end, end)
    assert expected.items() <= player.get_settings().items()


def test_drawing_persists_across_reset_and_link_and_is_undoable():
    player = open_player()
    player.run_command(["clear"])
    player.step(5)
    assert player.build_report()["readouts"]["status"] == "blank"
    drag(player, (6, 0.1), (8, 0.1))
    player.reset()
    assert player.get_readouts()["mean"] == pytest.approx(7)
    drag(player, (1, 0.1), (2, 0.1), last_kind="cancel")
    assert open_player(**player.build_report()["query"]).get_readouts()["mean"] == pytest.approx(7)
    player.run_command(["undo"])
    player.run_command(["undo"])
    assert np.array_equal(player.sim.heights, drawn_density.get_preset_heights("hills"))


@pytest.mark.parametrize("distribution", NAMED_DISTRIBUTIONS)
def test_cancelled_drag_restores_parameters(distribution):
    player = open_player(distribution=distribution)
    before = player.get_settings(), player.get_readouts()
    drag(player, (1, 0.1), (2, 0.15), last_kind="cancel")
    assert (player.get_settings(), player.get_readouts()) == before
    drag(player, (1, 0.1), (2, 0.15))
    assert player.get_settings() != before[0]


def test_invalid_link_weights_fall_back_to_default():
    player = open_player()
    assert "weights must be" in player.open({"query": {"weights": "1, two"}})[0]
    player.set_settings({"distribution": "categorical"})
    assert len(player.sim.family.handles) == 6


@pytest.mark.parametrize("text", ["", "1", "0, 0", "1, -1", "1, nan", "1, 1/0", "1, two", "1 " * 21])
def test_invalid_weights_are_rejected_without_state_change(text):
    player = open_player(distribution="categorical", weights="1/4, 3/4")
    player.step(90)
    before = player.get_readouts()
    with pytest.raises(ValueError, match="weights must be"):
        player.set_settings({"weights": text})
    assert player.get_readouts() == before and before["mean"] == 1.75


@pytest.mark.parametrize("name", NAMED_DISTRIBUTIONS)
@pytest.mark.parametrize("end", [0, 1])
def test_families_at_parameter_bounds(name, end):
    extreme = {
        key: Distributions.param[key].bounds[end]
        for key in ["p", "trials", "events", "low", "high", "rate", "mu", "sigma", "n"]
    }
    player = open_player(distribution=name, speed=500, **extreme)
    player.step(80)
    player.handle_pointer({"kind": "hover", "x": 0.1, "y": end - 0.5})
    readouts = player.build_report()["readouts"]
    assert np.isfinite(player.sim.frame()["beads"]["y"]).all()
    assert readouts["mean_found"] == pytest.approx(
        readouts["mean"], abs=4 * readouts["error"] / math.sqrt(readouts["means"])
    )
    assert bool(readouts["message"]) == (name in {"bernoulli", "binomial", "uniform"})


@pytest.mark.parametrize("edges", [(-1e9, 1e9, 0, 1e-6), (0, 1e-6, -1e9, 1e9)])
def test_view_extent_is_clamped(edges):
    sim = Distributions()
    sim.look(View(*edges))
    assert all(1 <= abs(edge) <= 8 for edge in sim.view[:4])
    assert sim.frame()
