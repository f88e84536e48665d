"""The draw-a-curve model: drawing, training and table import."""

import csv
from functools import partial

import numpy as np
import pytest
from players import create_player

from sims.figures.draw_a_curve.model import DrawACurve
from sims.numerics import optimizers

OVERFIT_QUERY = "preset=sine&noise=0.2&holdout=0.9&activation=tanh"
TABLE = "Harvest\nYear;Note;Tonnes;Rain\n" + "".join(
    f"{1900 + n};ok;{5000 + 30 * n},5;{n % 7 if n else ''}\n" for n in range(100)
)


open_player = partial(create_player, DrawACurve)


def train_and_get_readouts(query, steps):
    player = open_player(query)
    player.step(steps)
    return player.sim.readouts()


def wavy_curve(x):
    return 0.5 * np.sin(11 * x) + 0.2 * np.sin(4 * x + 1)


def draw(player, curve=wavy_curve, span=(-1, 1), end="up", steps=0):
    for index, x in enumerate(np.linspace(*span, 60)):
        player.handle_pointer({"kind": "move" if index else "down", "x": x, "y": curve(x)})
        player.step(steps)
    if end:
        player.handle_pointer({"kind": end, "x": x, "y": curve(x)})


def tap(player, x, y):
    for kind in ("down", "up", "click"):
        player.handle_pointer({"kind": kind, "x": x, "y": y})


def download_table(player):
    names, *rows = csv.reader(player.run_command(["download"]).splitlines())
    return dict(zip(names, np.array(rows, float).T, strict=True))


@pytest.mark.parametrize("activation", ["relu", "sigmoid", "tanh"])
def test_network_fits_curve_during_and_after_drag(activation):
    player = open_player(f"activation={activation}")
    draw(player, end=None, steps=1)
    variance = player.sim.data.points.y.var()
    assert player.sim.readouts()["loss"] < 0.1 * variance
    player.handle_pointer({"kind": "up", "x": 1, "y": wavy_curve(1)})
    player.step(60)
    fit = player.sim.frame()["fit"]
    assert np.mean((fit["y"] - wavy_curve(fit["x"])) ** 2) < 0.003 * variance


@pytest.mark.parametrize("optimizer", optimizers.NAMES)
def test_every_optimizer_converges_at_default_rate(optimizer):
    assert train_and_get_readouts(f"optimizer={optimizer}", 60)["loss"] < 1e-3


@pytest.mark.parametrize("optimizer", optimizers.NAMES)
@pytest.mark.parametrize("size", ["units=256&activation=tanh", "layers=4", "units=16"])
def test_default_rate_suits_other_network_sizes(optimizer, size):
    assert train_and_get_readouts(f"optimizer={optimizer}&{size}", 40)["loss"] < 0.01


def test_rate_follows_network_size_until_set():
    player = open_player()
    default_rate = player.sim.rate
    player.set_settings({"units": 256})
    assert player.sim.rate == open_player("units=256").sim.rate == DrawACurve(units=256).rate < default_rate
    assert player.build_report()["query"] == {"units": "256"}
    player.set_settings({"rate": default_rate})
    assert open_player(**player.build_report()["query"]).sim.rate == default_rate
    player.set_settings({"units": 8})
    assert player.sim.rate == default_rate
    player.set_settings({"optimizer": "adamax"})
    assert player.sim.rate == open_player("units=8&optimizer=adamax").sim.rate


@pytest.mark.parametrize("size", ["layers=0", "units=20", "units=200&layers=4", "layers=2&activation=sigmoid"])
def test_fit_layer_matches_prediction(size):
    player = open_player(size)
    player.step(5)
    fit = player.sim.frame()["fit"]
    assert fit["y"] == pytest.approx(player.sim.run.predict(fit["x"]), abs=0.01 if "200" in size else 1e-5)


def test_drawing_outside_unit_range_is_fitted():
    player = open_player("beyond=1")
    draw(player, lambda x: np.sin(3 * x), (-3, 3))
    player.step(60)
    assert player.sim.readouts()["loss"] < 1e-3


def test_zero_hidden_layers_is_least_squares():
    player = open_player("layers=0&batch_size=256")
    player.step(100)
    table = download_table(player)
    assert table["fit"] == pytest.approx(np.polyval(np.polyfit(table["x"], table["y"], 1), table["x"]), abs=1e-3)


@pytest.mark.parametrize("query", ["units=9", "activation=tanh", "layers=2&units=8"])
def test_unit_curves_sum_to_fit(query):
    player = open_player(query)
    player.step(20)
    units, run = player.sim.frame()["units"], player.sim.run
    x = np.linspace(-1, 1, 50)
    unit_outputs = [
        np.interp(x, np.sort(xs), ys[np.argsort(xs)]) for xs, ys in zip(units["xs"], units["ys"], strict=True)
    ]
    assert sum(unit_outputs) + run.network.output_bias == pytest.approx(run.predict(x), abs=0.02)


def test_fit_is_linear_between_breakpoints():
    player = open_player("units=5")
    player.step(20)
    frame = player.sim.frame()
    x, bends = np.linspace(-1, 1, 400), frame["bends"]
    vertices = np.sort([-1, *bends["x"], 1])
    predict = player.sim.run.predict
    assert len(bends["x"]) <= 5
    assert np.interp(x, vertices, predict(vertices)) == pytest.approx(predict(x), abs=1e-4)


def test_link_reproduces_run():
    player = open_player("noise=0.1")
    draw(player)
    other = open_player(**player.build_report()["query"])
    player.reset()
    for current_player in (player, other):
        current_player.step(5)
    assert other.run_command(["download"]) == player.run_command(["download"])


def test_cancelled_drag_and_tap_change_nothing():
    player = open_player()
    player.step(10)
    before = player.run_command(["download"])
    draw(player, end="cancel")
    tap(player, 0.2, 0.9)
    assert player.run_command(["download"]) == before and player.build_report()["query"] == {}
    player.set_settings({"preset": "own"})
    assert player.sim.halted == "waiting"


def test_taps_on_empty_drawing_add_dots():
    player = open_player("preset=own")
    for x in (-0.5, 0.5):
        tap(player, x, x)
    assert player.sim.frame()["dots"]["x"].size == 2 and player.sim.halted is None


def test_undo_reverts_every_kind_of_edit():
    player, snapshots = open_player(), []
    changes = [
        lambda: draw(player),
        lambda: (player.set_settings({"tool": "erase"}), draw(player, span=(0, 0.3))),
        lambda: player.run_command(["clear"]),
        lambda: player.run_command(["load", TABLE]),
        lambda: player.set_settings({"y_column": 3}),
        lambda: player.set_settings({"preset": "bump"}),
    ]
    for change in changes:
        snapshots.append((player.sim.preset, player.sim.y_column, player.sim.data.points.y.tolist()))
        change()
        assert player.sim.data.points.y.tolist() != snapshots[-1][2]
    for before in reversed(snapshots):
        player.run_command(["undo"])
        assert (player.sim.preset, player.sim.y_column, player.sim.data.points.y.tolist()) == before


def test_drawing_survives_preset_change():
    player = open_player()
    draw(player)
    drawing = player.build_report()["query"]
    player.set_settings({"preset": "sine"})
    player.set_settings({"preset": "own"})
    assert player.build_report()["query"] == drawing


def test_max_epochs_is_exact_and_adjustable():
    player = open_player("max_epochs=37")
    for limit in (37, 90, 12):
        player.set_settings({"max_epochs": limit})
        player.step(50)
        assert (player.sim.readouts()["epochs"], player.sim.halted) == (limit, "finished")
    draw(player)
    assert player.sim.halted is None


def test_converged_run_resumes_on_edit():
    player = open_player("layers=0&pace=2")
    player.step(3000)
    assert player.sim.halted == "converged"
    player.set_settings({"tool": "add"})
    draw(player)
    assert player.sim.halted is None


def test_lower_rate_recovers_from_divergence():
    player = open_player("optimizer=sgd&rate=1")
    player.step(20)
    assert player.sim.halted == "diverged"
    player.set_settings({"rate": 0.01})
    player.step(20)
    assert player.sim.halted is None


def test_reset_repeats_initial_weights_and_pin_persists():
    player = open_player()
    start = download_table(player)["fit"]
    player.step(20)
    player.run_command(["pin"])
    table = download_table(player)
    player.reset()
    assert np.array_equal(download_table(player)["fit"], start)
    player.run_command(["new_weights"])
    assert not np.array_equal(download_table(player)["fit"], start)
    pinned = player.sim.frame()["pinned"]
    assert np.interp(table["x"], pinned["x"], pinned["y"]) == pytest.approx(table["fit"], abs=1e-4)


def test_experiments_match_page_text():
    early, late = (
        train_and_get_readouts(OVERFIT_QUERY + "&max_epochs=60", 20),
        train_and_get_readouts(OVERFIT_QUERY, 150),
    )
    assert late["loss"] < early["loss"] / 5 and late["validation_loss"] > 1.3 * early["validation_loss"]
    assert (
        train_and_get_readouts("preset=chirp&units=16&layers=3", 90)["loss"]
        < train_and_get_readouts("preset=chirp&units=48", 90)["loss"] / 3
    )


def test_table_keeps_data_units():
    player = open_player("holdout=0.2&noise=0.05")
    player.run_command(["load", TABLE])
    player.step(40)
    table, view, readouts = download_table(player), player.sim.frame()["view"], player.sim.readouts()
    assert list(table) == ["Year", "Tonnes", "fit", "with noise", "held out"]
    assert table["Tonnes"].tolist() == [5000.5 + 30 * n for n in range(100)]
    assert table["fit"] == pytest.approx(table["Tonnes"], rel=0.05)
    assert (view["x_label"], view["y_label"]) == (("Year",), ("Tonnes",)) and 1890 < view["x"][0] < 1900
    errors, is_held_out = (table["fit"] - table["with noise"]) ** 2, table["held out"] == 1
    assert (readouts["loss"], readouts["validation_loss"]) == pytest.approx(
        (errors[~is_held_out].mean(), errors[is_held_out].mean()), rel=1e-3
    )


def test_columns_are_selectable_and_table_stays_out_of_link():
    player = open_player()
    player.run_command(["load", TABLE])
    assert player.sim.readouts()["y_column_options"] == ["Year", "Tonnes", "Rain"]
    player.set_settings({"x_column": 2, "y_column": 3})
    assert list(download_table(player)) == ["Tonnes", "Rain", "fit"]
    assert player.get_readouts()["table_summary"] == "99 rows, header on line 2, 2 rows left out, decimal commas"
    with pytest.raises(ValueError, match="only 3 columns"):
        player.set_settings({"y_column": 4})
    assert player.build_report()["query"] == {"preset": "own", "x_column": "2", "y_column": "3"}


@pytest.mark.parametrize(
    "text", ["5\n7\n9", "x,y\n1,2", "x,fit\n1,3\n2,3", "t,v\n1700000000000,1e-30\n1700000000001,3e-30"]
)
def test_degenerate_tables_are_fitted(text):
    player = open_player()
    player.run_command(["load", text])
    player.step(60)
    _, y, fit = download_table(player).values()
    assert fit == pytest.approx(y, rel=0.02, abs=0)


@pytest.mark.parametrize(
    ("text", "cause"), [("a,b\nc,d", "no column of numbers"), ("x,y\n1,\n,2", "no row"), ("1,1e200\n2,3", "beyond")]
)
def test_invalid_table_changes_nothing(text, cause):
    player = open_player()
    draw(player)
    before = player.build_report()["query"]
    with pytest.raises(ValueError, match=cause):
        player.run_command(["load", text])
    assert player.build_report()["query"] == before


def test_large_table_loss_is_sampled_while_playing_and_exact_on_pause():
    x = np.linspace(0, 50, 100_000)
    player = open_player()
    player.run_command(["load", "\n".join(f"{a:.4f},{np.sin(a / 4):.4f}" for a in x)])
    player.step(30)
    assert player.sim.frame()["dots"]["x"].size == 2500 and "sample" in player.sim.frame()["notes"]["text"][0]
    player.settle()
    _, y, fit = download_table(player).values()
    assert player.sim.readouts()["loss"] == pytest.approx(np.mean((fit - y) ** 2), rel=1e-3)
    assert player.sim.readouts()["loss"] < 1e-3


def test_ambiguous_dates_raise_question():
    player, text = open_player(), "Day,Sales\n01/02/2024,3\n01/03/2024,5\n01/04/2024,4\n"
    with pytest.raises(ValueError, match=r"“01/02/2024”.*date_order='day'"):
        player.run_command(["load", text])
    player.run_command(["load", text, {"date_order": "day"}])
    assert player.sim.data.points.x.tolist() == [0, 29, 60]
