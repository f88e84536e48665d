"""`livefig new`, and the contents of a site that is built from its output."""

import subprocess
import sys
from compression import zstd

import pytest
from hypothesis import given
from hypothesis import strategies as st

from livefig import manifest, starter
from livefig.support.errors import BuildError


def read_files(project_directory):
    return {
        path.relative_to(project_directory).as_posix(): path.read_bytes()
        for path in project_directory.rglob("*")
        if path.is_file()
    }


@pytest.mark.parametrize("name", ["pendulum/model.py", "pendulum/figure.py", "pendulum", "pendulum.py"])
def test_existing_file_prevents_any_write(project_directory, run_cli, name):
    (project_directory / name).parent.mkdir(exist_ok=True)
    (project_directory / name).write_text("mine")
    result = run_cli("new", "pendulum")
    assert result.exit_code == 1 and "nothing was written" in result.output
    assert read_files(project_directory) == {name: b"mine"}


def test_second_figure_keeps_manifest_and_prints_entry(project_directory, run_cli):
    run_cli("new", "pendulum")
    before = read_files(project_directory)
    assert "      - swing\n" in run_cli("new", "swing").output
    assert read_files(project_directory).items() > before.items()
    assert read_files(project_directory).keys() - before.keys() == {"swing/model.py", "swing/figure.py"}


@given(st.text(max_size=8) | st.from_regex(manifest.NAME_PATTERN) | st.sampled_from(["null", "no", "../up", "assets"]))
def test_name_is_refused_or_gives_valid_manifest(tmp_path_factory, name):
    root = tmp_path_factory.mktemp("new")
    try:
        starter.create_figure(name, root)
    except BuildError:
        assert not read_files(root)
    else:
        assert [entry.name for _, entry in manifest.load_manifest(root).iter_entries()] == [name]


@pytest.mark.parametrize("name", ["sims/__init__.py", "sims/mine.py", "sims.py"])
def test_shadowing_sims_is_reported_before_import(project_directory, run_cli, name):
    run_cli("new", "pendulum")
    (project_directory / name).parent.mkdir(exist_ok=True)
    (project_directory / name).write_text("raise RuntimeError")
    process = subprocess.run(
        [sys.executable, "-m", "livefig", "build"], capture_output=True, text=True, errors="replace"
    )
    assert process.returncode == 1 and "would shadow livefig's own package" in process.stderr


def test_site_has_only_required_files(project_directory, run_cli):
    run_cli("new", "double-swing")
    with (project_directory / "double-swing/model.py").open("a") as model:
        model.write('if __name__ == "__main__":\n    from . import draft\n')
    for name in (".env", "notes.py", "double-swing/draft.py", "double-swing/data.csv"):
        (project_directory / name).write_text("PRIVATE_WORDS = 1")
    before = read_files(project_directory)
    assert run_cli("build", "--out", "site").exit_code == 0
    site = read_files(project_directory / "site")
    assert {
        name: data for name, data in read_files(project_directory).items() if not name.startswith("site/")
    } == before
    assert b"Double swing" in site["double-swing/index.html"]
    (model,) = (zstd.decompress(data) for name, data in site.items() if name.startswith("runtime/model."))
    assert b"double-swing/model.pyc" in model and b"/figure.py" not in model and b"sims/figures" not in model
    for data in [model, *site.values()]:
        assert (
            b"PRIVATE_WORDS" not in data
            and b"isWebGLRenderer" not in data
            and project_directory.name.encode() not in data
        )
    assert not {"licences/three.txt", "licences/planet-maps.txt"} & site.keys()
