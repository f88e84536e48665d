"""The clusters page in a browser."""


def test_paint_and_undo(open_figure):
    driver = open_figure("clusters", "tool=paint")
    driver.drag(driver.stage_to_window(0.3, 0.08), driver.stage_to_window(0.7, 0.08))
    assert driver.readouts["points"] > 410 and driver.settings["preset"] == "own"
    driver.page.get_by_role("button", name="Undo").click()
    driver.page.wait_for_function("livefig.readouts.points === 400 && livefig.settings.preset === 'blobs'")


def test_file_upload_shows_column_menus(open_figure):
    driver = open_figure("clusters", "k=2")
    table = b"name,age,pay,height\nAa,20,18000,1.6\nBb,22,,1.7\nCc,61,90000,1.8\nDd,64,95000,1.9\n"
    driver.page.get_by_role("button", name="Your data").click()
    driver.page.set_input_files("dialog input", {"name": "staff.csv", "mimeType": "text/csv", "buffer": table})
    driver.page.wait_for_function("livefig.readouts.points === 3")
    driver.page.get_by_role("combobox", name="Up").select_option(label="height")
    driver.page.wait_for_function("livefig.readouts.points === 4")
