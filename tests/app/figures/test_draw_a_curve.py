"""Drawing, and bringing a table, in a browser."""

from urllib.parse import urlsplit

import numpy as np
from playwright.sync_api import expect

NAME = "draw-a-curve"


def test_drawing_is_fitted_and_restored_from_link(open_figure):
    driver = open_figure(NAME)
    page = driver.page
    for index, x in enumerate(np.linspace(0.15, 0.9, 30)):
        page.mouse.move(*driver.stage_to_window(x, 0.45 + 0.25 * np.sin(16 * x)))
        if not index:
            page.mouse.down()
    page.mouse.up()
    expect(driver.stage).to_be_focused()
    driver.step(120)
    strokes = driver.get_frame("ink")["ink"]
    assert driver.readouts["loss"] < 0.003 * strokes["y"].var()
    page.wait_for_url("**/*state=*")
    query = urlsplit(page.url).query
    open_figure(NAME)
    assert np.array_equal(open_figure(NAME, query).get_frame("ink")["ink"]["y"], strokes["y"])


def test_table_fills_column_menus_and_axis_labels(open_figure):
    driver = open_figure(NAME)
    page = driver.page
    menu = page.get_by_role("combobox", name="Column for y")
    expect(menu).to_be_hidden()
    page.get_by_role("button", name="Your data").click()
    text = b"Year;Tonnes;$$<b>Cost$$\n2001;1,5;300\n2002;2,5;200\n2003;2,0;700\n"
    page.locator("dialog input").set_input_files({"name": "a.csv", "mimeType": "text/csv", "buffer": text})
    expect(menu).to_have_value("Tonnes")
    menu.select_option(label="$$<b>Cost$$")
    driver.flush()
    titles = """Bokeh.index.roots.filter((view) => view.el.closest("[data-stage]")).flatMap(
      ({ model }) => [model.below[0].axis_label.text, model.left[0].axis_label.text])"""
    assert page.evaluate(titles) == ["Year", "$$<b>Cost$$"]
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the fit").click()
    assert download.value.path().read_text().splitlines()[1].startswith("2001.0,300.0,")
    page.get_by_role("button", name="Clear").click()
    expect(menu).to_be_hidden()
