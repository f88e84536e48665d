"""`livefig serve`, while an author edits."""

import random
import subprocess
import sys
from contextlib import contextmanager
from urllib.request import Request, urlopen

import pytest
from playwright.sync_api import expect

MODEL = "pendulum/model.py"
TIMEOUT_MS = 90_000
FUNCTION_FIGURE = """\
import sys
from livefig import interact
OFFSET = {offset}

@interact(slope=(0.0, 2.0))
def line(slope=1.0):
    return {{"x": [0.0, 1.0], "y": [OFFSET, slope * {unique_number}]}}
"""
BROWSER_FAILURE = "float('<b>' if sys.platform == 'emscripten' else '0')"
ADD_ELEMENT = """name => {
  const element = Object.assign(document.createElement("live-fig"), { src: `../${name}/` });
  document.querySelector("main").prepend(element);
  return element.ready.then(() => element.state, (error) => error.message);
}"""


@contextmanager
def run_server(project_directory):
    command = [sys.executable, "-m", "livefig", "serve", "--port=0"]
    with (
        (project_directory / "serve.log").open("w") as log,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, text=True) as server,
    ):
        try:
            yield server.stdout.readline().split()[2]
        finally:
            server.terminate()


@pytest.fixture
def server_url(project_directory, edit_file):
    """The URL of a server whose first build fails."""
    edit_file("panel.yaml", "- pendulum", "- pendulm")
    with run_server(project_directory) as url:
        yield url


def test_figure_is_compiled_when_first_requested(project_directory, create_driver):
    def write_figure(name, offset="0.0"):
        source = FUNCTION_FIGURE.format(offset=offset, unique_number=random.SystemRandom().random())
        (project_directory / f"{name}.py").write_text(source)

    for name in ("first", "second", "unopened"):
        write_figure(name)
    write_figure("broken", BROWSER_FAILURE)
    (project_directory / "post.md").write_text("# Post\n\nSummary.\n\n![Caption](first)\n")
    (project_directory / "panel.yaml").write_text(
        "version: 1\ntitle: A\narticles: [post.md]\nsections: [{figures: [first, second, unopened, broken]}]"
    )
    driver = create_driver()
    page = driver.page
    with run_server(project_directory) as url:
        with urlopen(f"{url}livefig-events", timeout=TIMEOUT_MS / 1000) as events:
            page.goto(f"{url}post/")
            page.wait_for_selector("live-fig[state=live]")
            assert any(b'"text": "Compiling first' in line for line in events)
        assert page.evaluate(ADD_ELEMENT, "second") == "live"
        assert sum("/hub" in frame.url for frame in page.frames) == 1
        assert "broken.py, line 3" in page.evaluate(ADD_ELEMENT, "broken")

        assert page.goto(f"{url}broken/").status == 202
        assert driver.wait_for_state() == "error"
        assert "could not convert string to float: '<b>'" in page.inner_text(".failure pre")
        with page.expect_navigation():
            write_figure("broken")
        assert driver.wait_for_state() == "live"
        assert page.goto(f"{url}first/").status == 200
        page.close()
    assert "Compiling unopened" not in (project_directory / "serve.log").read_text(errors="replace")


def test_save_reloads_page_or_shows_error(project_directory, edit_file, server_url, create_driver):
    driver = create_driver()
    page, error_box = driver.page, driver.page.locator("#livefig-problem")

    def save_and_wait(*change):
        with page.expect_navigation(timeout=TIMEOUT_MS):
            edit_file(*change)
        assert driver.wait_for_state() == "live"

    page.goto(f"{server_url}pendulum/?paused=1&length=0.5")
    expect(error_box).to_contain_text("there is no file pendulm/figure.py", timeout=TIMEOUT_MS)
    driver.errors.clear()
    save_and_wait("panel.yaml", "- pendulm", "- pendulum")

    edit_file(MODEL, "for _ in range(100):", 'open("<b>")\n    for _ in range(100):')
    expect(error_box).to_contain_text('open("<b>")\nUntyped global name', timeout=TIMEOUT_MS)
    assert driver.step(1)
    for path in ("pendulum/embed.html", "embed.js", "livefig-events"):
        for origin, expected in [("http://localhost:1313",) * 2, ("https://example.org", None), ("null", None)]:
            with urlopen(Request(server_url + path, headers={"Origin": origin})) as response:
                assert response.headers["Access-Control-Allow-Origin"] == expected

    edit_file(MODEL, "import math\n", "import math, os; os._exit(3)\n")
    expect(error_box).to_contain_text("stopped unexpectedly, with exit code 3", timeout=TIMEOUT_MS)
    edit_file(MODEL, "import math, os; os._exit(3)\n", "import math\n")
    expect(error_box).to_contain_text("Untyped global name", timeout=TIMEOUT_MS)

    edit_file(MODEL, "        if not self.is_dragged:", "        1 / (5 - self.steps)\n        if not self.is_dragged:")
    save_and_wait(MODEL, 'open("<b>")', "state[0] = 0.0\n    return")
    driver.step(1)
    assert driver.get_frame("bob")["bob"]["y"] == pytest.approx([-0.5])
    assert error_box.count() == 0
    assert "Untyped global name" in (project_directory / "serve.log").read_text(errors="replace")

    page.evaluate("livefig.step(9).catch(() => {})")
    traceback = page.inner_text(".failure pre")
    assert 'File "pendulum/model.py", line' in traceback and "1 / (5 - self.steps)" in traceback
    assert "ZeroDivisionError" in traceback
