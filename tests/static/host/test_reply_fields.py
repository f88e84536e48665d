"""Under `panel serve`, the controls use a reply's `option_labels` and a refusal's `position`."""

from pathlib import Path

import pytest
from hosts import run_panel_server
from playwright.sync_api import expect


@pytest.fixture(scope="module")
def app_url():
    with run_panel_server(Path(__file__).with_name("option_labels_app.py")) as server_url:
        yield f"{server_url}option_labels_app"


@pytest.fixture
def figure(create_driver, app_url):
    page = create_driver().page
    page.goto(app_url)
    figure = page.locator(".livefig[data-state=live]")
    figure.wait_for()
    return figure


def test_option_labels_follow_readouts(figure):
    options, buttons = figure.locator("[data-control=column] option"), figure.locator("[data-control=group] button")
    expect(options).to_have_text(["x", "y"])
    expect(buttons).to_have_text(["step 0", "other"])
    figure.evaluate("({ livefig }) => livefig.step()")
    expect(options).to_have_text(["x", "y", "z"])
    expect(buttons).to_have_text(["step 1", "other"])
    figure.locator("[data-control=column] select").select_option(label="z")
    assert figure.evaluate("({ livefig }) => livefig.set({}).then(() => livefig.settings.column)") == 3


@pytest.mark.parametrize(("text", "position"), [("ab?cd", 2), ("?abc", 0)])
def test_parse_error_selects_character_at_position(figure, text, position):
    field = figure.locator("[data-control=text] input")
    field.fill(text)
    field.press("Enter")
    expect(figure.locator("[data-control=text] .refusal")).to_have_text("invalid character")
    assert field.evaluate("(field) => [field.selectionStart, field.selectionEnd]") == [position, position + 1]
