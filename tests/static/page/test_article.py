"""An article's links control its embedded figures."""

import pytest
from axe import find_violations
from page_driver import PHONE_VIEWPORT
from playwright.sync_api import expect


@pytest.fixture
def article_url(site, gallery_url):
    if not (site / "small-steps").exists():
        pytest.skip("the article needs the whole gallery")
    return f"{gallery_url}small-steps/"


def test_link_applies_settings_regardless_of_prior_state(create_driver, article_url):
    page = create_driver(viewport={"width": 1200, "height": 800}, reduced_motion="reduce").page
    page.goto(f"{article_url}../")
    page.get_by_role("link", name="One step at a time").click()
    for link_text, integrator, time_step in (
        ("Halve the step", "euler", 0.004),
        ("Make the swap", "semi-implicit-euler", 0.008),
    ):
        page.get_by_role("link", name=link_text).click()
        page.wait_for_function(
            """([integrator, step]) => {
              const { settings, playing, readouts } = document.querySelector("#orbit live-fig");
              return settings.integrator === integrator && settings.time_step === step && playing && readouts.steps > 0;
            }""",
            arg=[integrator, time_step],
        )
        assert page.locator("[aria-current]").all_inner_texts() == [link_text]
    assert page.url == article_url
    page.evaluate("document.querySelector('#orbit live-fig').pause()")
    assert find_violations(page) == []


def test_element_is_link_in_old_browser(create_driver, article_url):
    page = create_driver().page
    page.add_init_script("CSS.supports = () => false")
    page.goto(article_url)
    page.locator("#orbit live-fig a").click()
    expect(page.locator(".failure p")).to_contain_text("This browser lacks")


def test_link_navigates_without_javascript(create_driver, article_url):
    page = create_driver(java_script_enabled=False, reduced_motion="reduce").page
    page.goto(article_url)
    page.get_by_role("link", name="three steps").click()
    page.wait_for_url("**/cloth/?*substeps=3")


def test_link_scrolls_to_figure_and_shows_back_button(create_driver, article_url):
    page = create_driver(viewport=PHONE_VIEWPORT, reduced_motion="reduce").page
    page.goto(article_url)
    link, back_button = (
        page.get_by_role("link", name="Make the swap"),
        page.get_by_role("button", name="Back to the text"),
    )
    link.click()
    expect(back_button).to_be_visible(timeout=60_000)
    assert page.locator("#orbit live-fig").bounding_box()["y"] == pytest.approx(0, abs=1)
    back_button.click()
    expect(back_button).to_be_hidden(timeout=60_000)
    expect(link).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE_VIEWPORT["width"]
