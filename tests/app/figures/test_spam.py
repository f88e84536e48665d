"""Browser tests of the spam figure, and through it of the prose stage."""

from axe import find_violations
from page_driver import PHONE_VIEWPORT
from playwright.sync_api import expect


def test_type_hover_click_write_and_undo(open_figure):
    driver = open_figure("spam", "smoothing=0")
    page, words = driver.page, driver.page.locator(".prose-words .prose-list > *")
    box = page.get_by_role("textbox", name="Your message")
    box.fill("")
    box.press_sequentially("Free prize\nMum")
    expect(driver.stage).to_contain_text("“mum” rules out spam")
    expect(box).to_have_value("Free prize\nMum")
    words.nth(0).hover()
    expect(driver.stage).to_contain_text("“free” is 12 of 373 words in spam")
    words.nth(2).click()
    expect(driver.stage).to_contain_text("Spam, 93% sure")

    page.get_by_role("button", name="Write ham").click()
    expect(driver.stage).to_contain_text("Not spam")
    expect(box).to_have_value(driver.settings["message"])
    page.get_by_role("button", name="Undo").click()
    expect(box).to_have_value("Free prize\nMum")

    box.fill("x" * 10_001)
    expect(page.locator("[data-control=message] .refusal")).to_contain_text("at most 10,000 characters")
    box.blur()
    driver.flush()
    expect(box).to_have_value("x" * 10_001)
    box.fill("x")


def test_verdict_is_accessible_on_phone(open_figure):
    driver = open_figure("spam")
    driver.page.set_viewport_size(PHONE_VIEWPORT)
    driver.step(5)
    assert find_violations(driver.page, ".prose-lines") == []


def test_message_is_escaped_and_fits_phone(open_figure):
    driver = open_figure("spam")
    driver.page.set_viewport_size(PHONE_VIEWPORT)
    driver.set_settings(message="<img src=x onerror=alert(1)> " + "w" * 300 + " free" * 300)
    driver.flush()
    assert driver.page.locator(".prose img").count() == 0
    expect(driver.stage).to_contain_text("onerror=")
    stage = driver.stage.bounding_box()
    for block in driver.page.locator(".prose .prose-list").all():
        box = block.bounding_box()
        assert box["y"] + box["height"] <= stage["y"] + stage["height"]
    words = driver.page.locator(".prose-words .prose-list")
    assert words.evaluate("(list) => list.scrollWidth <= list.clientWidth")
    words.hover()
    driver.page.mouse.wheel(0, 100)
    driver.page.wait_for_function("document.querySelector('.prose-words .prose-list').scrollTop > 0")
