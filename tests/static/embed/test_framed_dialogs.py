"""A dialog opens on screen, in a cross-origin frame that is taller than the screen."""

import pytest
from phone import get_center, get_phone_options, is_on_screen, scroll_to
from playwright.sync_api import expect

from livefig.dev import static_server

EMBEDS = {
    "element": '<script src="{site}embed.js"></script><live-fig src="{site}puck/?paused=1"></live-fig>',
    "iframe": '<iframe src="{site}puck/embed.html?paused=1" style="width: 100%; height: 1400px; border: 0"></iframe>',
}


@pytest.mark.parametrize("embed", EMBEDS)
def test_dialog_opens_on_screen(create_driver, toy_url, tmp_path, embed):
    (tmp_path / "index.html").write_text(
        '<!doctype html><meta name="viewport" content="width=device-width"><link rel="icon" href="data:,">'
        f'<body style="margin: 0; padding: 700px 0">{EMBEDS[embed].format(site=toy_url)}'
    )
    page = create_driver(**get_phone_options(height=568)).page
    with static_server.serve_in_background(tmp_path) as host:
        page.goto(host.replace(static_server.LOOPBACK, "localhost"))
    scroll_to(page, 700)
    frame = page.frame_locator("iframe:visible")
    expect(frame.locator("html")).to_have_attribute("data-state", "live", timeout=60_000)
    frame.locator(".more summary").tap()
    dialog = frame.locator("dialog[open]")

    for name in ("Place from a file", "Embed"):
        button = frame.get_by_role("button", name=name, exact=True)
        for button_y in (40, 284, 530):
            scroll_to(page, page.evaluate("scrollY") + get_center(button)[1] - button_y)
            button.tap()
            expect(dialog).to_have_css("opacity", "1")
            page.wait_for_timeout(100)
            assert is_on_screen(dialog), (name, button_y, dialog.bounding_box())
            assert dialog.bounding_box()["height"] > 200
            dialog.locator("[data-action=close]").tap()
