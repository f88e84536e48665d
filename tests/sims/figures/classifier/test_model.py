"""The classifier model: its scores, its panes and its response to edits."""

import numpy as np
import pytest
from invariants import assert_reply_encodes

from sims import Pointer, View
from sims.figures.classifier.estimators import ESTIMATORS
from sims.figures.classifier.model import Classifier
from sims.runtime.player import Player


def run_until_halted(**settings):
    sim = Classifier(**settings)
    while not sim.halted:
        sim.step()
    return sim


def create_event(sim, kind, x, y, pane_index=0):
    return Pointer(kind, *map(float, sim.panes[pane_index].viewport.to_stage(x, y)), reach=0.01)


def test_cv_error_is_mean_of_folds_and_exposes_overfitting():
    settings = {"preset": "moons", "noise": 0.7, "k": 1, "rival": "knn", "rival_k": 31}
    scores = run_until_halted(**settings).readouts()
    assert scores["error"] == 0 and scores["validated_error"] > scores["rival_validated_error"]
    by_fold = [Classifier(**settings, fold=fold).readouts()["error"] for fold in range(1, 6)]
    assert scores["validated_error"] == pytest.approx(np.mean(by_fold))


def test_higher_threshold_trades_recall_for_precision():
    low, high = (Classifier(preset="overlap", model="logistic", threshold=t).readouts() for t in (0.3, 0.8))
    assert high["precision"] > low["precision"] and high["recall"] < low["recall"]


@pytest.mark.parametrize(("features", "is_separable"), [("plain", False), ("polynomial", True), ("radial", True)])
def test_nonlinear_features_make_ring_separable(features, is_separable):
    frame = Classifier(preset="ring", noise=0.3, view_as="3d", features=features).frame()
    assert np.array_equal(frame["lifted"]["y"] > frame["plane"]["y"][0], frame["lifted"]["label"] == 0) == is_separable


def test_hover_in_either_pane_shows_neighbours():
    sim = Classifier(k=3)
    sim.pointer(create_event(sim, "hover", 0.1, 0.2, pane_index=1))
    closest = sim.cloud.samples[np.argsort(np.hypot(*(sim.cloud.samples - (0.1, 0.2)).T))[:3]]
    assert sorted(sim.frame()["neighbours"]["x"]) == pytest.approx(sorted(sim.panes[0].build_layer(*closest.T)["x"]))
    sim.pointer(Pointer("leave"))
    assert "neighbours" not in sim.frame()


def test_tall_stage_stacks_panes_and_each_receives_pointer():
    sim = Classifier()
    sim.look(View(-1.1, 1.1, -1.8, 1.8))
    upper, lower = (pane.viewport.bounds for pane in sim.panes)
    assert (upper.left, upper.right) == (lower.left, lower.right) and upper.bottom > lower.top
    for pane in sim.panes:
        sim.pointer(Pointer("hover", *pane.viewport.to_stage(0.3, -0.9), reach=0.01))
        assert sim.interaction.query == pytest.approx((0.3, -0.9))


def test_map_and_scores_update_during_drag():
    sim = run_until_halted(preset="pair", count=20, k=1, rival="none")
    before = sim.frame()["regions"]["image"][0]
    assert sim.readouts()["validated_error"] == 0
    assert sim.pointer(create_event(sim, "down", *sim.cloud.samples[0])) == "hold"
    for n in range(40):
        sim.pointer(create_event(sim, "move", 0.5 + n / 500, 0.35))
        sim.step()
    assert sim.readouts()["validated_error"] > 0 and not np.array_equal(before, sim.frame()["regions"]["image"][0])


@pytest.mark.parametrize("model", ESTIMATORS)
def test_degenerate_data_give_frame_or_message(model):
    player = Player(Classifier)
    player.open({"query": {"model": model, "rival": "none", "fold": "5", "k": "99"}})

    def step_and_get_readouts():
        player.step(30)
        for view in ("3d", "map"):
            player.set_settings({"view_as": view})
            assert_reply_encodes(player)
        return player.get_readouts()

    player.run_command(["clear"])
    assert "No points" in step_and_get_readouts()["message"]
    player.sim.pointer(create_event(player.sim, "down", 0, 0))
    player.sim.pointer(create_event(player.sim, "up", 0, 0))
    assert "only one class" in step_and_get_readouts()["message"]
    player.run_command(["load", "x,y,kind\n" + "1,1,cat\n1,1,dog\n" * 5])
    assert step_and_get_readouts()["error"] == 0.5
    player.run_command(["load", "x,y,kind\n" + "".join(f"7,{1e6 * n},cat\n7,{1e6 * n + 3e7},dog\n" for n in range(5))])
    player.set_settings({"k": 1})
    assert step_and_get_readouts()["error"] == 0
    assert player.run_command(["download"]).splitlines()[1].endswith("cat,cat")
