"""The distributions page, in a browser."""

import numpy as np
import pytest
from playwright.sync_api import expect

from sims.figures.distributions import Distributions
from sims.figures.distributions.settings import NAMED_DISTRIBUTIONS


def test_density_drawn_after_clear_is_sampled(open_figure):
    driver = open_figure("distributions")
    driver.page.get_by_role("button", name="Clear").click()
    expect(driver.page.locator(".message")).to_contain_text("draw a density")
    driver.drag(driver.stage_to_window(0.5, 0.25), driver.stage_to_window(0.9, 0.25))
    driver.page.get_by_role("button", name="Add 1,000").click()
    driver.page.wait_for_function("livefig.readouts.means === 1000")
    assert driver.readouts["mean_found"] == pytest.approx(7.1, abs=0.15)
    driver.page.wait_for_url("**state=*")


def test_browser_samplers_match_host(open_figure):
    driver = open_figure("distributions")
    for name in NAMED_DISTRIBUTIONS:
        driver.set_settings(distribution=name)
        driver.page.evaluate("livefig.call('add_samples')")
        host = Distributions(distribution=name)
        host.add_samples()
        np.testing.assert_allclose(
            driver.get_frame("seen_cdf")["seen_cdf"]["y"], host.frame()["seen_cdf"]["y"], atol=3e-4
        )
        assert driver.readouts["error_found"] == pytest.approx(host.readouts()["error_found"], rel=1e-5)


def test_reset_straight_after_a_reply_paints_consistent_columns(open_figure):
    driver = open_figure("distributions")
    driver.page.set_viewport_size({"width": 320, "height": 320})
    script = "(settings) => livefig.set(settings).then(livefig.reset).then(() => livefig.step(400))"
    driver.page.evaluate(script, {"n": 16, "samples": 50_000, "speed": 10_000})
    driver.flush()
    assert (driver.readouts["status"], driver.errors) == ("finished", [])
