"""The Embed button, and the PNG, GIF and CSV exports."""

import csv
import html
import io
import re

import numpy as np
import pytest
from PIL import Image, ImageColor, ImageSequence

from livefig import theme


def click_menu_item(scope, item):
    scope.get_by_role("button", name="Save", exact=True).click()
    scope.get_by_role("menuitem", name=item).click()


def capture_download(page, action):
    with page.expect_download() as download:
        action()
    return download.value.suggested_filename, download.value.path().read_bytes()


def to_pixels(image):
    return np.asarray(image.convert("RGB"), dtype=float)


def get_colour_center(image, colour):
    """Return the centroid of `colour`, as fractions of the picture's width and height."""
    rows, columns = np.nonzero(np.abs(to_pixels(image) - ImageColor.getrgb(colour)).max(axis=2) < 12)
    assert len(rows) > 50
    return np.array([columns.mean() / image.width, rows.mean() / image.height])


def download_table(page, table):
    click_menu_item(page, "Download the numbers")
    option = page.locator("dialog[open] option", has_text=re.compile(f"^{table} "))
    page.get_by_label("Table").select_option(label=option.inner_text())
    name, data = capture_download(page, page.get_by_role("button", name="Download CSV").click)
    rows = list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline="")))
    return name, rows


def test_snippets_contain_current_settings(open_figure, toy_url):
    driver = open_figure("puck")
    page, label = driver.page, '"><b>&amp;'
    driver.set_settings(speed=2, label=label)
    page.get_by_role("button", name="Embed").click()
    element, frame = (page.input_value(f"[data-form={form}]") for form in ("element", "iframe"))
    page.get_by_role("button", name="Copy", exact=True).first.click()
    page.get_by_role("button", name="Copied").wait_for()
    assert page.evaluate("navigator.clipboard.readText()") == element
    page.keyboard.press("Escape")
    assert f'<script src="{toy_url}embed.js">' in element and "<b>" not in element + frame
    driver.load(html.unescape(re.search('src="([^"]+)"', frame)[1]))
    assert "/puck/embed.html?" in page.url
    assert (driver.settings["speed"], driver.settings["label"]) == (2, label)


def test_menu_styles_do_not_move_select_controls(open_figure):
    page = open_figure("puck").page
    page.click(".more summary")
    assert page.locator("[data-control=size]").bounding_box()["y"] > page.locator(".more").bounding_box()["y"]


def test_menu_keyboard_navigation_and_dismissal(open_figure):
    page = open_figure("puck").page
    menu_button, menu = page.get_by_role("button", name="Save", exact=True), page.get_by_role("menu")
    menu_button.press("Enter")
    page.keyboard.press("ArrowUp")
    assert page.evaluate("document.activeElement.dataset.action") == "html"
    page.keyboard.press("Escape")
    assert menu.is_hidden() and page.evaluate("document.activeElement.dataset.action") == "menu"
    menu_button.click()
    assert menu.is_visible()
    page.click("h1")
    assert menu.is_hidden()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_png_matches_stage_at_higher_resolution(open_figure, scheme):
    driver = open_figure("puck", "speed=1")
    page, blue = driver.page, theme.COLOURS["blue"][scheme == "dark"]
    page.emulate_media(color_scheme=scheme)
    driver.step(30)
    name, data = capture_download(page, lambda: click_menu_item(page, "Save a picture"))
    image, screen = Image.open(io.BytesIO(data)), Image.open(io.BytesIO(driver.stage.screenshot()))
    assert name == "puck.png" and image.width >= 1600
    assert image.convert("RGBA").getpixel((2, 2)) == (
        *ImageColor.getrgb(theme.COLOURS["surface"][scheme == "dark"]),
        255,
    )
    assert get_colour_center(image, blue) == pytest.approx(get_colour_center(screen, blue), abs=0.004)
    assert page.evaluate("devicePixelRatio") == 1


def test_png_includes_overlay_labels(open_figure):
    driver = open_figure("solar-system")
    page = driver.page
    _, data = capture_download(page, lambda: click_menu_item(page, "Save a picture"))
    image, stage = Image.open(io.BytesIO(data)), driver.stage.bounding_box()
    for label in (driver.stage.get_by_text("Neptune"), page.locator(".headline p").first):
        box = label.bounding_box()
        corner = np.array([box["x"] - stage["x"], box["y"] - stage["y"]])
        region = np.array([*corner, *np.add(corner, (box["width"], box["height"]))]) * image.width / stage["width"]
        assert (to_pixels(image.crop(tuple(region))).min(axis=2) > 150).mean() > 0.04


def test_clip_has_real_time_speed_and_restores_pause(open_figure):
    driver = open_figure("puck", "speed=1")
    page = driver.page

    def record_and_stop():
        click_menu_item(page, "Record a clip")
        page.wait_for_function("livefig.readouts.steps >= 24")
        page.get_by_role("button", name="Stop and save").dispatch_event("click")

    name, data = capture_download(page, record_and_stop)
    clip = Image.open(io.BytesIO(data))
    assert name == "puck.gif" and clip.info["loop"] == 0
    frames = [
        (frame.info["duration"], get_colour_center(frame, theme.BLUE)[0]) for frame in ImageSequence.Iterator(clip)
    ]
    assert {duration for duration, _ in frames} == {40}
    displacements = np.array([x for _, x in frames[:10]]) - frames[0][1]
    # 40 ms is 2.4 steps.
    assert displacements / displacements[-1] * 22 == pytest.approx(np.round(2.4 * np.arange(10)), abs=0.3)
    assert page.locator(".livefig[data-paused]").count() == 1


def record_clip(page, condition):
    """Record until the JavaScript expression `condition` holds, and return the GIF."""

    def record_and_stop():
        click_menu_item(page, "Record a clip")
        page.wait_for_function(condition)
        page.get_by_role("button", name="Stop and save", include_hidden=True).dispatch_event("click")

    return Image.open(io.BytesIO(capture_download(page, record_and_stop)[1]))


def test_motionless_clip_is_saved_with_message(open_figure):
    page = open_figure("puck", "speed=0").page
    assert record_clip(page, "livefig.readouts.steps >= 5").width == 720
    page.get_by_text("The figure did not move").wait_for()


def test_clip_of_converged_run_replays_it(open_figure):
    driver = open_figure("clusters", "pace=10")
    driver.step(1000)
    assert driver.readouts["status"] == "converged"
    clip = record_clip(driver.page, "livefig.readouts.status == 'running' && livefig.readouts.steps >= 2")
    first, *_, last = (to_pixels(frame) for frame in ImageSequence.Iterator(clip))
    assert (np.abs(first - last).max(axis=2) > 30).mean() > 0.01


def test_png_omits_status_message(open_figure):
    page = open_figure("puck").page
    _, expected = capture_download(page, lambda: click_menu_item(page, "Save a picture"))
    page.evaluate("""() => {
        const message = document.querySelector(".message");
        message.after(Object.assign(message.cloneNode(), {textContent: "The run diverged."}));
    }""")
    assert page.get_by_text("The run diverged.").is_visible()
    assert capture_download(page, lambda: click_menu_item(page, "Save a picture"))[1] == expected


def test_visible_charts_are_saved_in_one_png(open_figure):
    page = open_figure("regression").page
    name, data = capture_download(page, lambda: click_menu_item(page, "Save the charts"))
    image = Image.open(io.BytesIO(data))
    assert name == "regression-charts.png" and image.width >= 1600
    # Of the three charts, two apply. The second has the line of held-out error.
    assert image.width > 3 * image.height
    second_chart = image.crop((image.width // 2, 0, *image.size))
    assert (np.abs(to_pixels(second_chart) - ImageColor.getrgb(theme.PURPLE)).max(axis=2) < 12).sum() > 1000


def test_loaded_file_keeps_its_headings_units_and_class_names(open_figure):
    driver = open_figure("classifier", "tool=paint")
    page, text = driver.page, "$,2020,species\n5.1,3.5,setosa\n4.9,3,setosa\n7,3.2,virginica\n6.4,3.3,virginica"
    page.evaluate("(text) => livefig.call('load', text)", text)
    _, rows = download_table(page, "points")
    assert list(rows[0].items())[:3] == [("$", "5.1"), ("2020", "3.5"), ("class", "setosa")]
    page.locator("[data-control=brush]").get_by_role("button", name="virginica").click()
    page.wait_for_function("livefig.settings.brush == 'B'")


@pytest.mark.parametrize("label", ["=1+1", " @x", '-é, "b"'])
def test_numbers_are_exact_and_text_stays_text(open_figure, label):
    driver = open_figure("puck")
    driver.page.evaluate("livefig.call('load', 'x,y\\n-0.123456789012,0.5')")
    driver.set_settings(label=label)
    name, rows = download_table(driver.page, "Everything")
    assert name == "puck.csv"
    assert (rows[0]["table"], float(rows[0]["x"])) == ("puck", driver.get_frame()["puck"]["x"][0])
    values = {(row["table"], row["name"]): row["value"] for row in rows}
    assert values["readouts", "label"] == "'" + driver.readouts["label"]
    assert values["settings", "speed"] == "0.1"


def test_line_layer_has_row_per_point(open_figure):
    driver = open_figure("descent")
    name, rows = download_table(driver.page, "routes")
    assert name.endswith("-routes.csv")
    expected = driver.get_frame("routes")["routes"]["xs"]
    assert np.float32([row["xs"] for row in rows]).tolist() == np.float32(expected).tolist()
    assert [row["row"] for row in rows if row["i"] == "0"] == list("01234")


def test_blocked_download_shows_fallback_dialog(create_driver, toy_url):
    driver = create_driver()
    page = driver.page
    page.goto(toy_url)
    page.set_content(f'<iframe sandbox="allow-scripts" src="{toy_url}puck/embed.html" width=700 height=700>')
    frame = page.frame_locator("iframe")
    frame.locator("html[data-state=live]").wait_for()
    click_menu_item(frame, "Save a picture")
    assert "forbids downloads" in frame.get_by_role("dialog").inner_text()
    assert frame.locator("dialog img").evaluate("async (image) => (await image.decode(), image.naturalWidth)") >= 1600
    frame.get_by_role("button", name="Close").click()
    click_menu_item(frame, "Download the numbers")
    frame.get_by_role("button", name="Download CSV").click()
    frame.get_by_role("dialog", name="puck.csv").get_by_role("button", name="Copy").click()
    frame.get_by_role("button", name="Copied").wait_for()
    assert page.evaluate("navigator.clipboard.readText()").startswith("table,x,y,name,value\npuck,")
    driver.errors[:] = [text for text in driver.errors if not re.search("allow-downloads|Clipboard API", text)]
