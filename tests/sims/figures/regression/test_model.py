"""The regression model: its fits, its weight plane, its cross-validation and its gestures."""

import itertools
from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose
from players import create_player

from sims import learning
from sims.figures.regression import Regression
from sims.figures.regression.fitting import build_polynomial_features

OBJECTIVES = [*itertools.product(("squared", "absolute"), ("none", "ridge", "lasso"))]
open_player = partial(create_player, Regression)


def open_with_table(x, y, **query):
    player = open_player(**query)
    player.run_command(["load", "a,b\n" + "\n".join(f"{a},{b}" for a, b in zip(x, y, strict=True))])
    return player


def send_event(player, kind, layer, row=0, offset=(0, 0)):
    columns = player.sim.frame()[layer]
    return player.handle_pointer({"kind": kind, "x": columns["x"][row] + offset[0], "y": columns["y"][row] + offset[1]})


@pytest.mark.parametrize("degree", [0, 1, 9, 15])
def test_least_squares_matches_numpy(degree):
    sim = Regression(penalty="none", degree=degree)
    x, y = sim.cloud.scaled_xy
    assert_allclose(y - sim.residuals, np.polynomial.Legendre.fit(x, y, degree)(x), atol=1e-8)


@pytest.mark.parametrize(("error", "penalty"), OBJECTIVES)
def test_degree_zero_gives_mean_or_median(error, penalty):
    sim = Regression(preset="outliers", count=21, degree=0, penalty=penalty, error=error)
    assert sim.weights[0] == pytest.approx((np.mean if error == "squared" else np.median)(sim.cloud.y), abs=1e-8)
    assert sim.frame()["fit"]["ys"].size


@pytest.mark.parametrize(("error", "penalty"), OBJECTIVES)
@pytest.mark.parametrize("degree", [1, 2, 9])
def test_contour_has_constant_error_and_is_tangent_to_penalty(error, penalty, degree):
    sim = Regression(error=error, penalty=penalty, degree=degree)
    plane = sim.plane
    contours = plane.compute_contours(0.2, 3)
    shifts = contours - plane.solution
    errors = sim.objective.compute_mean_error(sim.residuals - np.stack([shifts.real, shifts.imag], -1) @ plane.features)
    assert_allclose(errors, errors[:, :1] + 0 * errors, rtol=1e-6)
    assert errors[0, 0] == pytest.approx(sim.readouts()["training_error"], rel=1e-6)
    assert (np.diff(errors[1:, 0]) > 0).all()
    if penalty != "none":
        assert min(map(plane.norm, contours[0])) == pytest.approx(plane.norm(plane.solution), abs=1e-4)


@pytest.mark.parametrize("strength", [0.025, 0.00123])
def test_validation_error_matches_refit_without_each_fold(strength):
    player = open_player()
    player.set_settings({"strength": strength})
    (x, y), fold_of = player.sim.cloud.scaled_xy, learning.deal(20, 5)
    X, residuals = build_polynomial_features(x, 9)[1:].T, []
    for is_held_out in (fold_of == fold for fold in range(5)):
        coef, intercept = learning.lasso(X[~is_held_out], y[~is_held_out], strength / 2)
        residuals += [*(y - X @ coef - intercept)[is_held_out]]
    assert player.get_readouts()["held_out_error"] == pytest.approx(np.mean(np.square(residuals)))


def test_cross_validation_selects_degree_of_cubic():
    x = np.linspace(0, 5, 30)
    player = open_with_table(x, x**3 - 6 * x**2, penalty="none")
    player.run_command(["choose_best"])
    assert player.sim.degree == 3


def test_experiments_match_page_text():
    assert (Regression(degree=3, strength=0.1).weights[[1, 3]] != 0).tolist() == [True, False]
    assert Regression(degree=3, strength=0.1, penalty="ridge").weights.all()
    unpenalised, ridge, large_sample = (
        Regression(degree=14, **settings).readouts()
        for settings in ({"penalty": "none"}, {"penalty": "ridge", "strength": 1e-3}, {"penalty": "none", "count": 300})
    )
    assert ridge["weights_in_use"] == "14 of 14"
    assert unpenalised["held_out_error"] > 100 * ridge["held_out_error"]
    assert large_sample["held_out_error"] < 1.3 * large_sample["training_error"]
    outliers = {"preset": "outliers", "degree": 1, "penalty": "none", "noise": 0.15, "count": 21}
    assert Regression(**outliers).weights[1] < 0.4
    assert Regression(**outliers, error="absolute").weights[1] == pytest.approx(0.6, abs=0.07)


def test_run_holds_out_each_point_once_and_halts():
    player, fold_x = open_player(), {}
    while not player.sim.halted:
        player.step(1)
        fold_x[player.sim.displayed_fold] = player.sim.frame()["fold"].get("x", [])
    assert_allclose(np.sort(np.concatenate([*fold_x.values()])), np.sort(player.sim.frame()["points"]["x"]), atol=1e-6)


def test_readouts_follow_drag_and_link_reproduces_fit():
    player = open_player()
    before = player.get_readouts()
    assert send_event(player, "down", "points", 3) == "hold"
    send_event(player, "move", "points", 3, offset=(0, -0.5))
    assert all(player.get_readouts()[name] > before[name] for name in ("training_error", "held_out_error"))
    send_event(player, "up", "points", 3)
    assert_allclose(open_player(**player.build_report()["query"]).sim.weights, player.sim.weights)


def test_absolute_error_sweep_lags_drag_and_catches_up():
    player, displayed_sweeps = open_player(error="absolute"), set()
    sim = player.sim
    send_event(player, "down", "points", 3)
    for _ in range(20):
        send_event(player, "move", "points", 3, offset=(0, -0.02))
        assert not sim.parameter_sweep.completed_count
        player.step(1)
        assert sim.displayed_sweep.is_finished
        displayed_sweeps.add(sim.displayed_sweep)
    assert len(displayed_sweeps) > 3
    held_out = player.get_readouts()["held_out_error"]
    send_event(player, "up", "points", 3)
    reopened = open_player(**player.build_report()["query"]).sim
    assert_allclose(sim.displayed_sweep.validation_errors, reopened.displayed_sweep.validation_errors)
    assert held_out == pytest.approx(reopened.readouts()["held_out_error"])


def test_drag_in_weight_plane_sets_strength():
    player = open_player()
    assert send_event(player, "down", "fitted") == "hold"
    send_event(player, "move", "fitted", offset=(-0.2, 0.3))
    assert player.sim.strength > 0.05
    send_event(player, "cancel", "fitted")
    assert player.sim.strength == 0.025


@pytest.mark.parametrize(("error", "penalty"), OBJECTIVES)
@pytest.mark.parametrize(
    ("x", "y"),
    [([1, 1], [2, 2]), ([3, 3, 3], [1, 2, 6]), ([1, 2, 3], [5, 5, 5]), ([0, 1e-9, 2e-9, 1e9], [1e12, 0, 3, 4])],
)
def test_degenerate_points_give_finite_frame(error, penalty, x, y):
    player = open_with_table(x, y, error=error, penalty=penalty, degree="15")
    with np.errstate(all="raise", under="ignore"):
        frame = player.sim.frame()
    assert np.abs(player.sim.residuals).max() < 2.1
    for layer in ("contours", "fitted", "best", "residuals"):
        assert all(np.isfinite(values).all() for values in frame[layer].values()), layer


def test_zero_and_one_point():
    player = open_player()
    player.run_command(["clear"])
    assert "No points" in player.build_report()["readouts"]["message"]
    with pytest.raises(ValueError, match="at least two points"):
        player.run_command(["choose_best"])
    for kind in ("down", "up"):
        player.handle_pointer({"kind": kind, "x": -1, "y": 0.5})
    readouts = player.build_report()["readouts"]
    assert (readouts["points"], readouts["training_error"], readouts["held_out_error"]) == (1, 0, None)


def test_equation_and_download_use_data_units():
    years = np.arange(1990, 2020)
    player = open_with_table(years, 2500.0 * years - 4e6, penalty="none", degree="1")
    assert player.get_readouts()["equation"] == "y = −4000000 + 2500 x"
    assert_allclose(player.sim.results()["fit"], 2500.0 * years - 4e6)


def test_costly_sweep_runs_in_batches():
    player = open_player(count="3000", error="absolute", degree="3")
    assert "Cross-validating as it plays: 0% done" in player.sim.get_notes()
    player.step(40)
    assert player.get_readouts()["held_out_error"] == pytest.approx(player.get_readouts()["training_error"], rel=0.02)


def test_marker_size_is_independent_of_weight_plane():
    with_plane, without_plane = (open_player(degree=degree).sim.frame()["points"]["radius"] for degree in (1, 0))
    assert_allclose(without_plane, with_plane)


@pytest.mark.parametrize(("slope", "corner"), [(2, "bottom_right"), (-2, "top_right")])
def test_table_equation_avoids_points_on_narrow_stage(slope, corner):
    player = open_with_table(range(9), slope * np.arange(9), degree=1, penalty="none")
    player.set_view({"left": -1, "right": 1, "bottom": -1.5, "top": 1.5})
    notes = player.sim.frame()["notes"]
    assert list(notes["anchor"]) == [corner] and notes["text"][0].startswith("y = 0")
