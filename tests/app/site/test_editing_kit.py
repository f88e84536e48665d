"""A downloaded project builds, runs the edited code compiled, and has no file that the site did not publish."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from editing_driver import write_project
from public_host import run_public_host

from livefig.manifest import create_file_manifest, load_manifest
from livefig.site import editing_kit, figure_loader
from livefig.site.builder import build_site

ROOT = Path(__file__).parents[3]
EDITABLE_DIRECTORY = ROOT / "tests" / "sites" / "editable"


def load_page(manifest, prefix):
    return next(page for name, page in figure_loader.load_pages(manifest).items() if name.startswith(prefix))


def list_paths(project):
    return {file["path"] for file in project["files"]} - {"README.md", "panel.yaml"}


@pytest.fixture
def run_site(create_driver):
    """Returns the readouts and settings of a figure after one step. The driver fails if a kernel is not compiled."""

    def run(site_directory, name):
        with run_public_host(site_directory) as url:
            driver = create_driver()
            driver.load(f"{url}{name}/embed.html?paused=1")
            driver.step()
            return driver.readouts | driver.settings

    return run


@pytest.fixture
def site_directory(tmp_path):
    return Path(shutil.copytree(EDITABLE_DIRECTORY, tmp_path / "author"))


def test_built_in_figure(tmp_path, run_site):
    flight, model = "sims/figures/drone/flight.py", "sims/figures/drone/model.py"
    probe = '"triple": triple(2.0), "compiled": [len(item._variants) for item in (triple, flight.run_substeps)],'
    definition = "import numba\ntriple = numba.njit(lambda x: 3 * x)\n"
    replacements = [
        (flight, "    dt_s = STEP_S / SUBSTEPS\n", "    dt_s = 0.0\n    state[POS, 0] = 0.125\n"),
        (model, "from .wind import Wind\n", f"from .wind import Wind\n{definition}"),
        (model, '"energy_j":', f'{probe} "x_m": craft.pos_m[0], "energy_j":'),
    ]
    project = write_project(load_page(load_manifest(ROOT).select_figures(["drone"]), "drone"), tmp_path, replacements)
    written_paths = {path.relative_to(tmp_path / "overrides").as_posix() for path in tmp_path.rglob("*.py")}
    assert written_paths == {flight, model, "livefig/figures/drone.py"}
    # Overrides unload modules, which other tests in this process hold.
    process = subprocess.run([sys.executable, "-m", "livefig", "build", "--out", "site"], cwd=tmp_path, check=False)
    assert process.returncode == 0
    values = run_site(tmp_path / "site", project["name"])
    assert (values["x_m"], values["triple"], values["compiled"]) == (0.125, 6, [1, 1])
    assert "0.125" in (tmp_path / "site" / "drone" / "index.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("prefix", "replacement", "defaults", "paths", "expected"),
    [
        (
            "spring",
            ("0.01 *", "0.02 *"),
            {"stiffness": 5},
            {"spring/model.py", "spring/figure.py", "spring/mass.txt"},
            {"x": 1 - 0.02 * 5 / 0.5},
        ),
        ("wave", ("2 * frequency", "3 * frequency"), {}, {"wave.py"}, {"peak": 3}),
        ("ramp", ("2 * x", "5 * x"), {}, {"ramp/figure.py"}, {"top": 5}),
    ],
    ids=["package", "one-file", "block"],
)
def test_author_figure(tmp_path, run_site, prefix, replacement, defaults, paths, expected):
    page = load_page(load_manifest(EDITABLE_DIRECTORY), prefix)
    (file,) = editing_kit.describe_editable_files(page, page.render())
    project = write_project(page, tmp_path, [(file["path"], *replacement)], defaults)
    assert list_paths(project) == paths
    assert "An unpublished" not in json.dumps(project) + file["source"]
    build_site(load_manifest(tmp_path), tmp_path / "site")
    values = run_site(tmp_path / "site", project["name"])
    assert {name: values[name] for name in expected} == pytest.approx(expected)


def test_dashboard_is_published_only_on_request(site_directory, tmp_path):
    (site_directory / "spring" / "private.py").write_text("REMARK = 'An unpublished helper.'\n")
    dashboard_path = site_directory / "spring" / "figure.py"
    dashboard_path.write_text(f"from . import private\n{dashboard_path.read_text()}")
    page = load_page(load_manifest(site_directory), "spring")
    project = write_project(page, tmp_path / "plain")
    assert not project["has_dashboard"] and "An unpublished" not in json.dumps(project)
    assert "models.Circle(" in (tmp_path / "plain" / "spring" / "figure.py").read_text()
    assert {path.name for path in editing_kit.list_published_paths(page, page.render())} == {"model.py", "mass.txt"}

    page = load_page(load_manifest(site_directory).override(publish_source=True), "spring")
    project = write_project(page, tmp_path / "whole")
    assert project["has_dashboard"] and "spring/private.py" in list_paths(project)
    assert (tmp_path / "whole" / "spring" / "figure.py").read_text() == dashboard_path.read_text()
    assert dashboard_path in editing_kit.list_published_paths(page, page.render())


def test_unlisted_model_file_has_only_its_model(site_directory, tmp_path):
    path = site_directory / "wave.py"
    text = path.read_text().replace('title="A wave"', "source=[math_module]")
    path.write_text(text.replace("UNUSED = math.tau", "import json as math_module\nREMARK = 'An unpublished value.'"))
    project = write_project(load_page(load_manifest(site_directory), "wave"), tmp_path / "project")
    assert list_paths(project) == {"wave.py"} and "An unpublished" not in json.dumps(project)
    assert load_page(load_manifest(tmp_path / "project"), "wave").figure.title == "Wave"


@pytest.mark.parametrize(("stem", "expected"), [("My_Wave", "my-wave"), ("cloth", "my-cloth")])
def test_file_gets_a_name_that_panel_yaml_accepts(tmp_path, stem, expected):
    path = Path(shutil.copyfile(EDITABLE_DIRECTORY / "wave.py", tmp_path / f"{stem}.py"))
    project = write_project(load_page(create_file_manifest([path]), stem), tmp_path / "project")
    assert project["name"] == expected
    assert load_page(load_manifest(tmp_path / "project"), expected).figure.title == "A wave"


def test_project_has_no_exercises(tmp_path):
    page = load_page(load_manifest(ROOT).select_figures(["cloth"]), "cloth")
    write_project(page, tmp_path)
    assert page.exercises and not load_manifest(tmp_path).contents.exercises


def test_package_paths_and_urls_are_left_out(site_directory):
    packages = ["sympy>=1", "../private/thing-1-py3-none-any.whl", "thing @ https://token@example.org/thing.whl"]
    page = load_page(load_manifest(site_directory).override(packages=packages), "wave")
    (_, manifest_file, *_) = editing_kit.describe_project(page, page.render())["files"]
    assert 'packages: ["sympy>=1"]\n' in manifest_file["text"]
