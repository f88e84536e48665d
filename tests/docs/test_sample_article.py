"""Follows the links of the gallery's article, and holds its numbers to what the models do."""

import re
from pathlib import Path
from urllib.parse import parse_qsl

import numpy as np
import pytest

from sims.orbits import planet_positions
from sims.runtime.player import Player

TEXT = " ".join((Path(__file__).parents[2] / "articles" / "small-steps.md").read_text("utf-8").split())
MODELS = {
    "orbit": "sims.figures.gravity:Gravity",
    "sky": "sims.figures.solar_system:SolarSystem",
    "sheet": "sims.figures.cloth:Cloth",
    "valley": "sims.figures.descent.model:Descent",
    "network": "sims.figures.draw_a_curve.model:DrawACurve",
}
YEAR_STEPS = 237


def open_article_link(link_text):
    """Return a player for the figure as the link with `link_text` opens it."""
    label, changes = re.search(rf"\[{re.escape(link_text)}\]\(#(\w+)\??([^)]*)\)", TEXT).groups()
    initial_query = re.search(rf'\?(\S*) "{label}"\)', TEXT)[1]
    player = Player.load(MODELS[label])
    assert player.open({"query": dict(parse_qsl(f"{initial_query}&{changes}"))}) == []
    return player


def run_article_link(link_text, steps):
    player = open_article_link(link_text)
    player.step(steps)
    return player.build_report()["readouts"]


def test_orbit_claims():
    circle = run_article_link("one planet on a circle", YEAR_STEPS)
    assert (circle["axis"], circle["time"]) == pytest.approx((0.45, circle["period"]), rel=1e-3)
    assert run_article_link("Try Euler's rule", YEAR_STEPS)["axis"] / 0.45 == pytest.approx(1.25, abs=0.02)
    assert run_article_link("Halve the step", 4 * YEAR_STEPS)["axis"] / 0.45 == pytest.approx(1.25, abs=0.02)
    assert run_article_link("Make the swap", 50 * YEAR_STEPS)["axis"] == pytest.approx(0.45, rel=1e-3)
    strides = run_article_link("nineteen great strides to the year", 19 * 100)
    assert strides["time"] == pytest.approx(100 * circle["period"], rel=0.01)
    assert strides["axis"] == pytest.approx(0.45, rel=0.15)


def test_solar_system_claims():
    sky = run_article_link("Leave out Einstein's correction", 600)
    assert sky["date"].endswith("January 1950")
    assert round(sky["mercury_shift_km"], -3) == 11_000
    planets = planet_positions(run_article_link("the launch of Voyager 2", 5 * 60)["jd"])
    longitudes = [np.arctan2(*planets[name][1::-1]) for name in ("jupiter", "saturn", "uranus", "neptune")]
    assert np.ptp(np.unwrap(longitudes)) < np.pi / 2


@pytest.mark.parametrize(
    ("link_text", "percent"), [("Take one step for each frame", 100), ("three steps", 40), ("fifteen", 5)]
)
def test_cloth_strain_claims(link_text, percent):
    """The strain comes and goes with the breeze, so the text gives its usual size. A few seconds of it are chaotic."""
    sheet, strains = open_article_link(link_text), []
    for _ in range(100):
        sheet.step(12)
        strains.append(sheet.sim.readouts()["worst_strain_percent"])
    assert np.median(strains) == pytest.approx(percent, rel=0.15)
    assert sheet.sim.readouts()["particles"] == 4096


@pytest.mark.parametrize(
    ("link_text", "racer", "claim"),
    [
        ("a rate of 0.05", "sgd", r"takes (\d+) steps to settle"),
        ("0.1", "sgd", r"settles in (\d+)"),
        ("0.18", "sgd", r"needs only (\d+)"),
        ("at the same rate of 0.18", "momentum", r"home in (\d+) steps"),
    ],
)
def test_descent_step_counts(link_text, racer, claim):
    assert run_article_link(link_text, 500)[f"{racer}_progress"].endswith(
        f"\nconverged at step {re.search(claim, TEXT)[1]}"
    )


def test_descent_stability_limit():
    assert run_article_link("exactly 0.2", 500)["status"] == "out of steps"
    assert run_article_link("0.21", 500)["status"] == "diverged"


def test_network_training_claims():
    untrained, slow, good, adam = (
        run_article_link("0.01", 0),
        run_article_link("a rate of 0.0001", 300),
        run_article_link("0.01", 300),
        run_article_link("Adam", 300),
    )
    assert good["weights"] == 193
    assert slow["epochs"] > 10_000 and slow["loss"] > untrained["loss"] / 10
    assert run_article_link("0.01", 120)["loss"] < untrained["loss"] / 100
    assert adam["loss"] < good["loss"] / 10
    diverged = run_article_link("1", 10)
    assert (diverged["status"], diverged["epochs"]) == ("diverged", 0)
