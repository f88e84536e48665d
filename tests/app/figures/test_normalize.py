"""The normalisation figure and its diagram stage, in a browser."""

from page_driver import PHONE_VIEWPORT
from playwright.sync_api import expect


def test_type_hover_paste_and_train(open_figure):
    driver = open_figure("normalize")
    page = driver.page
    box = page.get_by_role("textbox", name="Your sentence")
    box.fill("")
    box.press_sequentially("see u tmrw")
    expect(page.locator(".prose-words")).to_have_text("seeyoutomorrow")
    page.locator(".prose-diagram").get_by_text("you", exact=True).hover()
    expect(driver.stage).to_contain_text("“you” for “u”: context")
    page.locator(".prose-words").get_by_text("tomorrow").click()
    expect(driver.stage).to_contain_text("of 10 particles")

    page.get_by_role("button", name="Training").click()
    page.get_by_role("textbox", name="Paste messages").fill("<b>owl</b>: we are goin home\nwren: dat is good")
    page.wait_for_function("livefig.readouts.messages === 2")
    driver.step(40)
    expect(driver.stage).to_contain_text("goin → going")
    page.get_by_role("button", name="Styles", exact=True).click()
    expect(driver.stage).to_contain_text("Counting rules")
    driver.step(40)
    expect(driver.stage).to_contain_text("2 styles")
    expect(page.locator(".prose-diagram")).to_contain_text("<b>owl</b>wren")


def test_phone_scrolls_with_particles(open_figure):
    driver = open_figure("normalize")
    page = driver.page
    page.set_viewport_size(PHONE_VIEWPORT)
    driver.set_settings(sentence="i am goin home " * 20 + "2morrow")
    last_word = page.locator(".prose-diagram").get_by_text("tomorrow", exact=True)
    driver.stage.scroll_into_view_if_needed()
    expect(last_word).not_to_be_in_viewport()
    driver.step(1000)
    expect(last_word).to_be_in_viewport(ratio=0.9)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE_VIEWPORT["width"]
