"""Figures of one file, from the command line to the browser."""

import re
from compression import zstd
from pathlib import Path

import numpy as np
import panel as pn
import pytest
from click.testing import CliRunner

from livefig import interact
from livefig.cli import main
from livefig.dev import static_server

DOCS = (Path(__file__).parents[3] / "docs" / "interact.md").read_text("utf-8")
RESONANCE, CLOUD = re.findall(r"(?ms)^```python\n(.*?)^```", DOCS)[:2]
STATIC_MODEL = """
import param
from bokeh.models import Span
from livefig import Figure, Plot, layer
from sims import Simulation
from helper import FACTOR

class Slope(Simulation):
    slope = param.Number(1, bounds=(0, 5))

    def frame(self):
        return {"line": {"x": [0, 1], "y": [0, FACTOR * self.slope]}}

def figure():
    stage = Plot(x=(0, 1), y=(0, 10), title="only on the host")
    stage.line("x", "y", source=layer("line"))
    stage.add_layout(Span(location=1))
    return Figure(Slope, stage, title="Slope")
"""
COMPILED = """
import numpy as np
from numba import njit
from livefig import interact

@njit
def accumulate(count, t):
    return np.arange(count).cumsum() + t

@interact(steps=(2, 9), t=(0, 2))
def triangle(t, steps=4):
    return accumulate(steps, t)
"""
FILES = {
    "resonance.py": RESONANCE,
    "posts/first/cloud.py": CLOUD,
    "posts/second/wave.py": STATIC_MODEL,
    "posts/second/helper.py": "FACTOR = 2",
    "posts/third/Café-2.py": COMPILED,
}


def write_files(directory, files):
    for name, text in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_text(text, "utf-8")
    return [str(directory / name) for name in files if "helper" not in name]


@pytest.fixture(scope="module")
def site_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("blog")
    arguments = ["build", *write_files(directory, FILES), "--out", str(directory / "site")]
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return directory / "site"


@pytest.fixture(scope="module")
def site_url(site_directory):
    with static_server.serve_in_background(site_directory) as url:
        yield url


def test_function_figure_follows_its_settings_and_is_otherwise_idle(site_url, create_driver):
    driver = create_driver().load(f"{site_url}resonance/?gamma=0.5")
    driver.set_settings(omega0=2)
    columns = driver.get_frame()["data"]
    assert columns["amplitude"] == pytest.approx(1 / np.hypot(4 - columns["frequency"] ** 2, columns["frequency"] / 2))
    assert not driver.page.locator("[data-action=play]").is_visible()
    driver.flush()
    request_count = driver.page.evaluate("requests")
    driver.page.wait_for_timeout(300)
    assert driver.page.evaluate("requests") == request_count


def test_point_is_dragged_on_custom_plot(site_url, create_driver):
    driver = create_driver().load(f"{site_url}cloud/")
    driver.drag(driver.plot_to_window(0.5, 0), driver.plot_to_window(-1, 1))
    columns = driver.get_frame()["data"]
    assert (columns["x"].mean(), columns["y"].mean()) == pytest.approx((-1, 1), abs=0.1)


def test_simulation_shares_file_with_dashboard(site_directory, site_url, create_driver):
    driver = create_driver().load(f"{site_url}wave/?slope=3")
    assert driver.get_frame()["line"]["y"].tolist() == [0, 6]
    models = b"".join(zstd.decompress(path.read_bytes()) for path in site_directory.glob("runtime/model*"))
    assert b"class Slope" in models and b"only on the host" not in models and b"bokeh" not in models


def test_animation_runs_compiled_code(site_url, create_driver):
    driver = create_driver().load(f"{site_url}Caf%C3%A9-2/?steps_=3&step=60")
    driver.page.wait_for_function("livefig.readouts.t === 1")
    assert driver.get_frame()["data"]["value"].tolist() == [1, 2, 4]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"app.py": "import panel as pn\nraise SystemExit"}, r"(?s)app.py\D+1.*a Panel app.*@interact\("),
        ({"plot.py": "x = 1\nimport matplotlib.pyplot as plt"}, r"(?s)plot.py\D+2.*a Matplotlib script.*@interact\("),
        ({"empty.py": "x = 1"}, "or one under @interact"),
        ({"two.py": RESONANCE + CLOUD}, "several figures: resonance, cloud"),
        ({"typo.py": RESONANCE.replace("gamma=(", "gama=(")}, "gama is neither an argument of resonance"),
        ({"none.py": RESONANCE.replace("return ", "")}, r"none.py\D+6.*returned NoneType"),
        ({"a/same.py": RESONANCE, "b/same.py": CLOUD}, "would both become the page same/"),
        ({"a.b.py": RESONANCE}, "Rename it"),
        (
            {
                "a/one.py": STATIC_MODEL,
                "a/helper.py": "FACTOR = 1",
                "b/two.py": STATIC_MODEL,
                "b/helper.py": "FACTOR = 2",
            },
            "would have the same name in the browser",
        ),
    ],
)
def test_invalid_file_names_cause(project_directory, run_cli, files, message):
    result = run_cli("build", *write_files(project_directory, files))
    assert result.exit_code == 1 and re.search(message, result.output), result.output


def test_function_figure_is_callable_and_runs_under_panel():
    @interact(scale=(1, 5))
    def ramp(scale=2):
        """A straight line."""
        return {"x": [0, 1], "y": [0, scale], "top": scale}

    live_figure = ramp.panel({"scale": 4})
    assert (ramp(3)["top"], live_figure.readouts["top"], ramp.figure.summary) == (3, 4, "A straight line.")
    assert type(pn.panel(ramp)) is type(live_figure)
