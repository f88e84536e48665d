"""The linear-map model: its handles, its topics and its principal axes."""

from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from players import create_player

from sims import View, chance
from sims.figures.linear_map.model import LinearMap
from sims.figures.linear_map.settings import EXAMPLES, TOPICS
from sims.tables import write_table

open_player = partial(create_player, LinearMap)


def drag(player, handle, to, end="up"):
    x, y = player.sim.get_handles()[handle]
    assert player.handle_pointer({"kind": "down", "x": x, "y": y, "reach": 0.2}) == "hold"
    for kind in ("move", end):
        player.handle_pointer({"kind": kind, "x": to[0], "y": to[1], "reach": 0.2})


def test_dragged_matrix_survives_link_and_reset():
    player = open_player(example="shear")
    drag(player, "a1", (-1.234, 0.777))
    assert (player.sim.matrix, player.sim.example) == ("-1.23, 1; 0.78, 1", "own")
    player.reset()
    reopened = open_player(**player.build_report()["query"])
    assert reopened.get_settings() == player.get_settings()
    assert reopened.get_readouts()["determinant"] == pytest.approx(-2.01)
    player.run_command(["undo"])
    assert (player.sim.matrix, player.sim.example) == (EXAMPLES["shear"], "shear")


def test_cancelled_drag_and_invalid_text_change_nothing():
    player = open_player()
    before = player.get_settings(), player.get_readouts()["determinant"]
    drag(player, "a2", (-1, 1), end="cancel")
    with pytest.raises(ValueError, match="b has “x”"):
        player.set_settings({"matrix": "1 0 0 1", "b": "x"})
    assert (player.get_settings(), player.get_readouts()["determinant"]) == before


@pytest.mark.parametrize(
    ("query", "handle", "to", "readout", "expected"),
    [
        ({}, "a2", (-1.1, -0.35), "rank", 1),
        ({"topic": "dot_product"}, "v", (-0.3, 1.27), "dot", 0),
        ({"topic": "solve", "example": "projection"}, "b", (1.4, 0.72), "solutions", "many"),
        ({"topic": "eigenvectors"}, "x", (0.82, 0.57), "note", "x is an eigenvector: Ax = 2 x."),
        ({"topic": "eigenvectors", "example": "saddle"}, "x", (0.46, -0.88), "note", "x is an eigenvector: Ax = -1 x."),
    ],
)
def test_drag_snaps_to_special_case(query, handle, to, readout, expected):
    player = open_player(**query)
    drag(player, handle, to)
    assert str(player.get_readouts()[readout]).replace("−", "-").removesuffix(".0") == str(expected)


def test_rotation_preserves_dot_product_and_shear_does_not():
    rotated, sheared = (
        open_player(topic="dot_product", mapped="1", example=name).get_readouts() for name in ("rotation", "shear")
    )
    assert (rotated["dot_before"], rotated["dot"], sheared["dot"]) == pytest.approx((2.75, 2.75, 7))
    assert rotated["cosine"] == pytest.approx(2.75 / np.sqrt(4.25 * 3.25))


def test_svd_animation_applies_factors_in_order_and_halts():
    player, headlines = open_player(topic="svd"), []
    while not player.sim.halted:
        headlines.append(player.get_readouts()["headline"])
        player.step(20)
    assert list(dict.fromkeys(headlines)) == ["A = UΣVᵀ", "1. Rotate", "2. Stretch", "3. Rotate"]
    assert (player.sim.frame()["grid"]["xs"] == open_player(topic="svd").sim.frame()["grid"]["xs"]).all()


@pytest.mark.parametrize("example", ["lean", "spiral", "reflection"])
def test_square_area_matches_chart(example):
    frame = open_player(example=example, progress="0.3").sim.frame()
    (x,), (y,) = frame["square"]["xs"], frame["square"]["ys"]
    assert frame["determinant_curve"]["y"][12] == pytest.approx((x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2)


@given(
    entries=st.lists(st.sampled_from([0, 1, -1, 0.3, 1e6, -1e6, 1e-30]), min_size=10, max_size=10),
    topic=st.sampled_from(list(TOPICS.values())[:-1]),
    steps=st.integers(0, 150),
)
def test_every_frame_is_finite_and_small(entries, topic, steps):
    spans = {"matrix": slice(4), "u": slice(4, 6), "v": slice(6, 8), "b": slice(8, 10)}
    player = open_player(topic=topic, mapped="1", **{name: str(entries[span]) for name, span in spans.items()})
    player.step(steps)
    for name, layer in player.sim.frame().items():
        for values in layer.values():
            assert not isinstance(values, np.ndarray) or (np.isfinite(values).all() and values.size < 1000), name


@pytest.mark.parametrize("view", [View(-3.3, 3.3, -2.05, 2.05), View(-2.6, 2.6, -2.6, 2.6)])
def test_labels_avoid_headline(view):
    sim = open_player(matrix="-2.4, 1; 1.9, 1").sim
    sim.look(view)
    for layer in sim.frame()["labels"], sim.frame()["numbers"]:
        assert not ((layer["x"] < -0.1) & (layer["y"] > view.top - 0.15 * view.height)).any()


def test_table_variances_are_in_data_units():
    cloud = chance.normal(2, 200, 2) @ [[30, 10], [0, 8]] + 170
    player = open_player()
    player.run_command(["load", write_table({"height": cloud[:, 0].tolist(), "span": cloud[:, 1].tolist()})])
    readouts, variances = player.get_readouts(), np.linalg.eigvalsh(np.cov(cloud.T))[::-1]
    assert (readouts["variance_1"], readouts["variance_2"]) == pytest.approx(variances)
    assert np.cov(list(player.sim.results().values())) == pytest.approx(np.diag(variances), abs=1e-8)


def test_columns_with_different_scales_are_standardised():
    cloud = chance.normal(2, 200, 2) @ [[1, 1], [0, 1]] * [1e5, 0.01]
    player = open_player()
    player.run_command(["load", write_table({"price": cloud[:, 0].tolist(), "rate": cloud[:, 1].tolist()})])
    assert player.get_readouts()["share"] == pytest.approx(50 + 50 * np.corrcoef(cloud.T)[0, 1])
    assert "Each column is on a scale of its own" in player.sim.get_notes()


def test_explained_variance_matches_projected_points():
    player = open_player(topic="principal_axes", flatten="1")
    drag(player, "line", (0.2, -0.9))
    dots = player.sim.frame()["points"]
    explained_percent = 100 * (dots["x"].var() + dots["y"].var()) / player.sim.cloud.samples.var(axis=0).sum()
    assert player.get_readouts()["kept"] == pytest.approx(explained_percent, rel=1e-5)
    assert explained_percent < player.get_readouts()["share"] - 10


def test_too_few_points_give_message():
    player = open_player()
    player.run_command(["clear"])
    player.set_settings({"topic": "principal_axes"})
    assert player.get_readouts()["points"] == 200
    player.run_command(["clear"])
    assert "No points" in player.get_readouts()["message"]
    for kind in ("down", "up"):
        player.handle_pointer({"kind": kind, "x": 0.3, "y": 0.3})
    assert "two different points" in player.get_readouts()["message"]


@pytest.mark.parametrize("example", EXAMPLES)
def test_handles_avoid_headline_on_narrow_stage(example):
    player = open_player(example=example, topic="eigenvectors")
    player.sim.look(View(-3, 3, -3, 3))
    bottom, top = player.sim.frame()["view"]["y"]
    assert all(bottom < y < bottom + 0.75 * (top - bottom) for _, y in player.sim.get_handles().values())
