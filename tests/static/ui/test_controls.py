"""File import, downloads, slider marks and refusals."""

import re

import pytest
from playwright.sync_api import expect


def open_upload(driver):
    driver.page.click(".more summary")
    driver.page.get_by_role("button", name="Place from a file").click()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_file_reaches_model_without_upload(open_figure, encoding):
    driver = open_figure("puck")
    open_upload(driver)
    file = {"name": "a.csv", "mimeType": "text/csv", "buffer": "Länge;Höhe\n0,25;0,5\n".encode(encoding)}
    request_count = len(driver.requested_urls)
    driver.page.set_input_files("dialog input[type=file]", file)
    expect(driver.page.locator("dialog[open]")).to_have_count(0)
    # The only requests are for the site's scripts that decode a file.
    scripts = re.compile(r"http://127\.0\.0\.1:\d+/assets/(tables|text|chunk)-\w{8}\.js")
    other_urls = [url for url in driver.requested_urls[request_count:] if not scripts.fullmatch(url)]
    assert (driver.readouts["x_m"], other_urls) == (0.25, [])


def test_refused_paste_stays_with_message(open_figure):
    driver = open_figure("puck")
    open_upload(driver)
    driver.page.get_by_label("Pasted text").fill("x,y\n1,2\n<b>2,3\n4,5")
    driver.page.get_by_role("button", name="Use pasted text").click()
    expect(driver.page.locator("dialog[open] .refusal")).to_contain_text("“<b>2” on line 3")
    assert driver.page.get_by_label("Pasted text").input_value().endswith("4,5")
    driver.page.get_by_role("button", name="Cancel").click()


def test_stage_accepts_paste_and_drop(open_figure):
    driver = open_figure("puck")
    driver.page.evaluate("navigator.clipboard.writeText('0.75\\t0')")
    driver.stage.press("Control+v")
    driver.page.wait_for_function("livefig.readouts.x_m === 0.75")
    data_transfer = driver.page.evaluate_handle(
        "() => { const data = new DataTransfer(); data.items.add(new File(['-0.5,0'], 'a.csv')); return data; }"
    )
    driver.stage.dispatch_event("drop", {"dataTransfer": data_transfer})
    driver.page.wait_for_function("livefig.readouts.x_m === -0.5")
    driver.stage.press("Home")
    driver.flush()
    assert driver.readouts["x_m"] == 0


def test_download_contains_command_result(open_figure):
    driver = open_figure("puck", "label=%3D1")
    driver.page.click(".more summary")
    with driver.page.expect_download() as download:
        driver.page.get_by_role("button", name="Export").click()
    assert (download.value.suggested_filename, download.value.path().read_text()) == ("puck.csv", "name,x\n'=1,0.0\n")


def test_slider_mark_is_at_its_value(open_figure):
    slider = open_figure("puck").page.locator("[data-control=speed]")
    track, tick = slider.locator(".noUi-target").bounding_box(), slider.get_by_text("limit").bounding_box()
    assert (tick["x"] + tick["width"] / 2 - track["x"]) / track["width"] == pytest.approx(4 / 5, abs=0.01)


def test_parse_error_selects_character_at_position(open_figure):
    driver = open_figure("puck")
    field = driver.page.locator("[data-control=label] input")
    field.fill("ab!cd")
    field.press("Enter")
    driver.flush()
    assert field.evaluate("(field) => [field.selectionStart, field.selectionEnd]") == [2, 3]
    field.fill("fine")
    field.press("Enter")


def test_hidden_button_has_no_shortcut(open_figure):
    driver = open_figure("puck", "marks=ring")
    driver.step(6)
    driver.stage.press("c")
    driver.flush()
    assert driver.readouts["steps"] == 6
