"""The descent figure's loss chart and text agree with its runs."""

import numpy as np
import pytest
from players import create_player

from sims.figures.descent.model import Descent


def run_to_end(link):
    player = create_player(Descent, link)
    player.step(5000)
    return player.sim


@pytest.mark.parametrize(
    ("link", "scale"),
    [
        ("surface=bowl&sgd_rate=0.5", "log"),
        ("surface=bowl&sgd_rate=0.5&optimizers=sgd", "log"),
        ("formula=1e-20(x^2%2By^2)", "log"),
        ("formula=1e20(x^2%2By^2)&optimizers=adam", "log"),
        ("formula=x^2-y^2", "linear"),
        ("formula=relu(x)", "linear"),
        ("formula=-3", "linear"),
    ],
)
def test_chart_has_unclipped_losses(link, scale):
    sim = run_to_end(link)
    frame, runs = sim.frame(), sim.runs.values()
    low, high = frame["loss_view"]["y"]
    assert frame["loss_view"]["y_scale"] == (scale,) and low < sim.start_loss < high
    for losses, run in zip(frame["losses_so_far"]["ys"], runs, strict=True):
        assert np.array_equal(losses, run.losses)
        assert run.status == "diverged" or losses.max() < high


def test_chart_range_excludes_diverged_run_unless_alone():
    sim = run_to_end("surface=bowl&sgd_rate=0.5")
    assert sim.frame()["loss_view"]["y"][1] < 1e9 < 1e20 < sim.readouts()["sgd_loss"]
    sim = run_to_end("surface=bowl&sgd_rate=0.5&optimizers=sgd")
    assert sim.frame()["loss_view"]["y"][1] > sim.readouts()["sgd_loss"] > 1e20


@pytest.mark.parametrize(
    ("link", "expected"),
    [
        ("formula=x^2%2B3&start_x=0", "loss 3,\nconverged at step 0"),
        ("formula=x^2&start_x=8&sgd_rate=0.25&max_steps=2", "loss 4,\nout of steps"),
        ("formula=x^2&start_x=1&sgd_rate=1.5&max_steps=4", "loss 256,\ndiverged at step 4"),
        ("formula=ln x&start_x=1&sgd_rate=2", "loss 0,\nundefined at step 1"),
        ("formula=ln x&start_x=-1", "loss undefined"),
    ],
)
def test_progress_has_loss_and_status(link, expected):
    assert run_to_end(f"{link}&optimizers=sgd").readouts()["sgd_progress"] == expected


def test_infinite_initial_gradient_has_message():
    assert run_to_end("formula=cbrt x&start_x=0").readouts()["message"].startswith("The gradient is undefined")
