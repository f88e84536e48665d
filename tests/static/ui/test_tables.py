"""Tables through the page: encodings, workbooks, the summary line and the preview."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

TABLE_DIRECTORY = Path(__file__).parents[2] / "reference" / "tables"
FIGURE_NAME = "draw-a-curve"


def upload_file(driver, content, summary=None):
    buffer = (TABLE_DIRECTORY / content).read_bytes() if isinstance(content, str) else content
    driver.page.set_input_files("dialog input[type=file]", {"name": "a", "mimeType": "text/csv", "buffer": buffer})
    if summary:
        expect(driver.page.locator(".table-summary span")).to_have_text(f"{summary}.", timeout=60_000)


def get_points(driver):
    rows = [row.split(",") for row in driver.page.evaluate("livefig.call('download')").splitlines()]
    return rows[0][:2], [[float(row[column]) for row in rows[1:]] for column in (0, 1)]


@pytest.mark.parametrize(
    ("content", "titles", "y"),
    [
        ("cp1252-header.csv", ["Größe", "Gewicht"], [2.5, 3.5, 1.5]),
        ("cp1252-pound.csv", ["year", "price"], [550, 725, 910]),
        ("cp1252-nbsp-thousands.csv", ["annee", "ventes"], [950, 980, 990, 1200]),
        ("rupee.csv", ["q", "p"], [500, 700, 900]),
        ("Größe\tHöhe\r\n1\t2\r\n3\t5\r\n".encode("utf-16"), ["Größe", "Höhe"], [2, 5]),
        ("the time in the morning,the café\n1,2\n3,5".encode(), ["the time in the morning", "the café"], [2, 5]),
    ],
)
def test_encoding_is_detected(open_figure, content, titles, y):
    driver = open_figure(FIGURE_NAME)
    driver.page.evaluate("livefig.call('clear')")
    upload_file(driver, content)
    expect(driver.page.locator(".table-summary")).to_be_visible(timeout=60_000)
    actual_titles, (_, actual_y) = get_points(driver)
    assert (actual_titles, actual_y) == (titles, y)


def test_workbook_is_exact_and_sheet_choice_survives_reload(open_figure):
    driver = open_figure(FIGURE_NAME)
    page = driver.page
    upload_file(driver, "workbook.xlsx", "3 rows, header on row 3, 2 rows left out, sheet 1 of 2")
    first_sheet = ["day (days from 2024-02-01)", "level"], [[0, 1, 3], [1.234, 0.6333333333333333, 2.468]]
    assert get_points(driver) == first_sheet
    page.click(".table-summary button")
    page.get_by_label("Sheet").select_option("Hours")
    expect(page.locator(".table-preview .summary")).to_contain_text("sheet 2 of 2")
    driver.flush()
    page.reload()
    assert driver.wait_for_state() == "live"
    expect(page.locator(".table-summary span")).to_have_text("3 rows, header on row 2, sheet 2 of 2.")
    assert get_points(driver)[1] == [pytest.approx([10 + 1 / 3, 11 + 1 / 3, 13 + 1 / 3], abs=1e-12), [1200, 1350, 1e-7]]
    driver.stage.press("Control+z")
    driver.flush()
    assert get_points(driver) == first_sheet


def test_preview_is_keyboard_operable(open_figure):
    driver = open_figure(FIGURE_NAME)
    page = driver.page
    upload_file(driver, "de-paste-thousands.csv")
    expect(page.get_by_role("button", name="Decimals: 1.2")).to_be_focused(timeout=60_000)
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator(".table-preview .summary")).to_contain_text("3 rows, header on line 1")
    page.focus(".table-preview .rows")
    for key in "ArrowDown", "ArrowDown", "Space":
        page.keyboard.press(key)
    expect(page.locator(".table-preview .summary")).to_contain_text("1 row left out")
    expect(page.get_by_label("Use line 3")).to_be_focused()
    assert get_points(driver)[1] == [[2020, 2022], [950, 1350]]
    page.keyboard.press("Control+z")
    expect(page.get_by_label("Use line 3")).to_be_checked()
    page.keyboard.press("Escape")
    assert get_points(driver)[1] == [[2020, 2021, 2022], [950, 1200, 1350]]


@pytest.mark.parametrize(
    ("content", "cause"), [(b"PK\3\4 cut off", "not an .xlsx workbook"), (b"\xd0\xcf\x11\xe0\0\0\0", "not plain text")]
)
def test_unsupported_file_is_refused(open_figure, content, cause):
    driver = open_figure(FIGURE_NAME)
    upload_file(driver, content)
    expect(driver.page.locator("dialog[open] .refusal")).to_contain_text(cause, timeout=60_000)
    driver.page.keyboard.press("Escape")
