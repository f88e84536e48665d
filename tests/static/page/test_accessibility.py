"""axe-core on every page but a live figure's, which test_every_figure.py audits."""

import pytest
from axe import find_violations


def test_audit_detects_violation_in_each_theme(create_driver):
    page = create_driver().page
    page.set_content("""<html lang="en"><title>Faults</title><button></button>
      <p style="color-scheme: light dark; color: black; background: light-dark(white, #111)">Dim at night""")
    assert [violation.partition(" at ")[0] for violation in find_violations(page)] == [
        "dark: color-contrast",
        "light: button-name",
    ]


@pytest.mark.parametrize("path", ["", "licences/"])
def test_gallery_and_licences_have_no_violations(create_driver, gallery_url, path):
    page = create_driver().page
    page.goto(gallery_url + path)
    assert find_violations(page) == []


def test_embed_and_dialogs_have_no_violations(create_driver, toy_url):
    page = create_driver().load(f"{toy_url}puck/embed.html?paused=1&speed=nonsense").page
    assert find_violations(page) == []
    page.get_by_role("button", name="Embed").click()
    assert find_violations(page, "dialog") == []
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Save", exact=True).click()
    page.get_by_role("menuitem", name="Download the numbers").click()
    page.wait_for_selector("dialog[open] select")
    assert find_violations(page, "dialog") == []


def test_failed_figure_and_source_have_no_violations(create_driver, toy_url):
    driver = create_driver()
    driver.context.add_init_script("WebAssembly.validate = () => false")
    driver.page.goto(f"{toy_url}puck/")
    assert driver.wait_for_state() == "error"
    driver.page.evaluate("document.querySelectorAll('details').forEach((details) => details.open = true)")
    assert find_violations(driver.page) == []
