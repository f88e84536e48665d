"""A figure under a real `panel serve`, and in a real JupyterLab."""

import secrets
from pathlib import Path

import nbformat
import pytest
from hosts import run_jupyter_lab, run_panel_server
from playwright.sync_api import expect

LIVE_SELECTOR = ".livefig[data-state=live]"
TIMEOUT = {"timeout": 60_000}
LARGE_VIEWPORT = {"width": 1200, "height": 1100}


@pytest.fixture(scope="module")
def app_url():
    with run_panel_server(Path(__file__).with_name("app.py")) as server_url:
        yield f"{server_url}app"


def wait_for_figures(driver, count):
    expect(driver.page.locator(LIVE_SELECTOR)).to_have_count(count, **TIMEOUT)
    return driver.page.locator(".livefig").all()


def run_script(figure, script):
    return figure.evaluate(f"async ({{ livefig }}) => {{ {script} }}")


def drag_puck(page, figure):
    """Drag the puck from the center to the upper left, and return its final position."""
    figure.locator("[data-stage]").scroll_into_view_if_needed()
    box = figure.locator("[data-stage]").bounding_box()
    # The axes push the plot's center up and to the right of the stage's.
    x, y = box["x"] + box["width"] / 2 + 19, box["y"] + box["height"] / 2 - 20
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x - 60, y - 60, steps=3)
    page.mouse.up()
    return run_script(figure, "await livefig.set({}); const { x, y } = livefig.frame().puck; return [x[0], y[0]]")


def test_layout_figures_sync_with_python_independently(app_url, create_driver):
    driver, other_driver = create_driver(viewport=LARGE_VIEWPORT), create_driver(viewport=LARGE_VIEWPORT)
    page = driver.page
    page.goto(app_url)
    first, second = wait_for_figures(driver, 2)
    run_script(second, "await livefig.pause()")

    # Far more steps and calls than one request may hold.
    assert run_script(first, "await livefig.step(200_000); return livefig.readouts.x_m") == pytest.approx(2000)
    expect(page.get_by_text("200000 steps")).to_be_visible(**TIMEOUT)
    many_calls = "await Promise.all(Array.from({ length: 600 }, (_, i) => livefig.set({ steps_left: i + 1000 })))"
    assert run_script(first, f"{many_calls}; await livefig.reset(); return livefig.settings.steps_left") == 1599
    oversized_call = "return livefig.call('load', 'x'.repeat(7e6)).catch((error) => error.message)"
    assert "at most 6,000,000 characters" in run_script(first, oversized_call)

    x, y = drag_puck(page, first)
    assert x < -0.2 and y > 0.2

    python_input, figure_input = page.locator(".python-input input"), first.get_by_label("Label")
    python_input.fill("from Python")
    python_input.press("Enter")
    expect(figure_input).to_have_value("from Python", **TIMEOUT)
    figure_input.fill("from the reader")
    figure_input.press("Enter")
    expect(python_input).to_have_value("from the reader", **TIMEOUT)
    page.locator(".pause input").uncheck()
    first.get_by_label("Pause").click()
    expect(page.locator(".pause input")).to_be_checked(**TIMEOUT)
    assert run_script(second, "return livefig.settings.label") == "puck"

    other_driver.page.goto(app_url)
    assert run_script(
        wait_for_figures(other_driver, 2)[0], "return [livefig.settings.label, livefig.readouts.steps]"
    ) == ["puck", 0]
    assert [url for url in driver.requested_urls if not url.startswith(("http://127.0.0.1", "blob:", "data:"))] == []


def test_error_stops_one_figure_and_hides_traceback(app_url, create_driver):
    driver = create_driver(viewport=LARGE_VIEWPORT)
    driver.page.goto(app_url)
    first, second = wait_for_figures(driver, 2)
    run_script(first, "await livefig.set({ faulty: true }); await livefig.step().catch(() => {})")
    expect(first.locator(".failure pre")).to_have_text("The server’s log has the cause.")
    run_script(second, "await livefig.step()")
    first.get_by_text("Try again").click()
    wait_for_figures(driver, 2)


def test_figure_runs_in_jupyterlab(create_driver, tmp_path):
    cells = [
        "import panel as pn\nfrom puck.figure import figure\npn.extension(inline=True)",
        "live = figure().panel(paused=True)\nlive",
        "figure()",
        "live.settings.speed = 3\nlive.step(20)\nf'{live.settings.label} at {live.simulation.position[1] > 0.2}'",
    ]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, cells)], metadata=kernel)
    nbformat.write(notebook, tmp_path / "puck.ipynb")
    driver, token = create_driver(viewport={"width": 1300, "height": 2000}), secrets.token_hex()
    page = driver.page

    def run_cell(index):
        page.locator(".jp-Notebook .jp-InputArea-editor").nth(index).click()
        page.keyboard.press("Control+Enter")

    with run_jupyter_lab(tmp_path, token) as server_url:
        page.goto(f"{server_url}lab/tree/puck.ipynb?token={token}")
        page.get_by_text("| Idle").wait_for()
        for index in range(3):
            run_cell(index)
        first, second = wait_for_figures(driver, 2)
        expect(second.locator("[data-readout=x_m]")).not_to_have_text("0", **TIMEOUT)
        run_script(second, "await livefig.pause()")
        assert drag_puck(page, first)[1] > 0.2

        # Each of these keys is also one of the notebook's shortcuts.
        first.get_by_label("Label").click()
        page.keyboard.type(" add box\n")
        run_script(first, "await livefig.set({})")
        run_cell(3)
        expect(page.get_by_text("'puck add box at True'")).to_be_visible(**TIMEOUT)
        expect(first.get_by_label("Speed, typed")).to_have_value("3", **TIMEOUT)
        assert run_script(first, "return livefig.readouts.steps") == 20

        page.evaluate("jupyterapp.commands.execute('apputils:change-theme', { theme: 'JupyterLab Dark' })")
        expect(page.locator(".host[data-theme=dark]")).to_have_count(2, **TIMEOUT)
        page.close()
