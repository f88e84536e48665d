"""The Huffman figure in a browser."""

from page_driver import PHONE_VIEWPORT
from playwright.sync_api import expect

#: The labels that end in an ellipsis.
FIND_TRUNCATED_LABELS = """() => [...document.querySelectorAll(".prose-diagram .prose-list > *")]
  .filter((label) => label.scrollWidth > label.clientWidth).map((label) => label.textContent)"""


def test_type_hover_and_decode(open_figure):
    driver = open_figure("huffman")
    page = driver.page
    box = page.get_by_role("textbox", name="Your text")
    box.fill("")
    expect(driver.stage).to_contain_text("Type some text")
    box.press_sequentially("<b> bb")
    page.wait_for_function("livefig.readouts.characters === 6")
    page.locator(".prose-words").last.get_by_text("␣").click()
    expect(driver.stage).to_contain_text("is “␣”")
    page.locator(".prose-diagram").get_by_text("b", exact=True).hover()
    expect(driver.stage).to_contain_text("“b” × 3 is 0: 1 bit")

    page.set_viewport_size(PHONE_VIEWPORT)
    driver.set_settings(text="abcdefghijklmnopqrstuvwxyz\u202e\u200d")
    expect(page.locator(".prose-diagram")).to_contain_text("U+202E")
    assert page.evaluate(FIND_TRUNCATED_LABELS) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE_VIEWPORT["width"]
