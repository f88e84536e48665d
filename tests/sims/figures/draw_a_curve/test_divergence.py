"""The status of draw-a-curve agrees with its loss."""

import pytest
from players import create_player

from sims.figures.draw_a_curve.model import DrawACurve


@pytest.mark.parametrize(
    ("link", "step_count"),
    [
        ("units=256&layers=4&rate=10", 2),
        ("units=256&layers=4&optimizer=rmsprop&rate=0.1", 2),
        ("units=32&layers=3&optimizer=adagrad&rate=10", 61),
        ("units=64&layers=2&rate=10&batch_size=256&max_epochs=1", 1),
    ],
)
def test_exploded_loss_halts_and_lower_rate_recovers(link, step_count):
    player = create_player(DrawACurve, link)
    player.step(step_count)
    assert player.get_readouts()["status"] == "diverged"
    player.set_settings({"rate": 1e-4, "max_epochs": 0})
    player.step(3)
    assert player.get_readouts()["status"] == "running" and player.get_readouts()["loss"] < 1


def test_transient_spike_is_not_divergence():
    player = create_player(DrawACurve, "units=32&layers=3&optimizer=adagrad&rate=1")
    player.step(1)
    assert player.get_readouts()["loss"] > 1e4
    player.step(70)
    assert player.get_readouts()["status"] == "running" and player.get_readouts()["loss"] < 1
