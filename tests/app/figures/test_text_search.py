"""Browser tests of the text-search figure."""

from playwright.sync_api import expect


def test_click_query_and_own_documents(open_figure):
    driver = open_figure("text-search")
    page = driver.page
    driver.stage.get_by_text("Titan", exact=True).click()
    expect(driver.stage).to_contain_text("Sun to Titan: 3 links")

    box = page.get_by_role("textbox", name="Search")
    box.fill("ice AND OR water")
    box.press("Enter")
    expect(page.locator("[data-control=query] .refusal")).to_contain_text("at character 9")
    assert box.evaluate("(input) => input.selectionStart") == 8
    box.fill("secret")
    box.press("Enter")
    expect(driver.stage).to_contain_text("The crawl is complete")

    driver.set_settings(pages="own", view="ranks")
    page.get_by_role("textbox", name="Your documents").fill("# <b>One</b>\nA secret <img src=x>\n# Two\nNone")
    expect(driver.stage).to_contain_text("1. <b>One</b>")
    assert page.locator(".prose img, .prose b").count() == 0
    driver.flush()
    assert "secret" not in page.url
