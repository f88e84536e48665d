"""`livefig build`: what it overwrites, deletes and publishes."""

import shutil
from compression import zstd
from contextlib import chdir
from pathlib import Path

import pytest


def read_files(directory):
    return {path.relative_to(directory).as_posix(): path.read_bytes() for path in directory.rglob("*.*")}


@pytest.fixture
def output_directory(tmp_path):
    return tmp_path / "public"


@pytest.fixture
def build(run_cli, output_directory):
    return lambda *options: run_cli("build", "--out", str(output_directory), *options)


@pytest.mark.parametrize(
    ("page_name", "title", "expected"),
    [("bob", "My figures", "  pendulum/\n"), ("pendulum", "Lectures", 'another site, "My figures"')],
    ids=["other figure", "same figure name"],
)
def test_second_project_needs_replace(tmp_path, edit_file, build, output_directory, page_name, title, expected):
    assert build().exit_code == 0
    first_site = read_files(output_directory)
    with chdir(shutil.copytree(Path.cwd(), tmp_path / "second")):
        entry = f"{{name: {page_name}, figure: pendulum}}"
        Path("panel.yaml").write_text(f"version: 1\ntitle: {title}\nsections: [{{figures: [{entry}]}}]")
        result = build()
        assert result.exit_code == 1 and expected in result.output and "--replace" in result.output
        assert read_files(output_directory) == first_site
        assert build("--replace").exit_code == build().exit_code == 0
    assert [path.parent.name for path in output_directory.glob("*/embed.html")] == [page_name]


def test_retitled_or_cloned_project_rebuilds(project_directory, tmp_path, edit_file, build, output_directory):
    assert build().exit_code == 0
    edit_file("panel.yaml", "My figures", "Lectures")
    assert build().exit_code == 0
    (old_archive,) = output_directory.glob("runtime/model.*")
    edit_file("pendulum/model.py", "[1.0, 0.0]", "[0.5, 0.0]")
    with chdir(shutil.copytree(project_directory, tmp_path / "clone")):
        assert build().exit_code == 0
    (new_archive,) = output_directory.glob("runtime/model.*")
    assert new_archive != old_archive


def test_build_lists_author_files_and_publishes_no_local_path(
    project_directory, tmp_path, edit_file, build, output_directory
):
    for name in ("forces.py", "pendulum/notes.py", "pendulum/unused.py", "pendulum/table.csv", "CREDITS.txt"):
        (project_directory / name).write_text("# text\n")
    (project_directory / "plot.svg").write_text("<svg/>")
    (project_directory / "post.md").write_text("# Title\n\nSummary.\n\n![A plot](plot.svg)\n")
    edit_file("panel.yaml", "sections:", "articles: [post.md]\nsections:")
    edit_file("pendulum/model.py", "import math\n", "import math\nimport forces\nDATA_FILES = ['table.csv']\n")
    edit_file("pendulum/figure.py", "from .model", "from pathlib import Path\nfrom . import notes\nfrom .model")
    edit_file("pendulum/figure.py", "hint=", "source=[notes], notices=[Path('CREDITS.txt').resolve()], hint=")
    result = build()
    assert [Path(line.strip()).as_posix() for line in result.stdout.splitlines() if line.startswith("  ")] == [
        "CREDITS.txt",
        "forces.py",
        "pendulum/model.py",
        "pendulum/notes.py",
        "pendulum/table.csv",
        "plot.svg",
        "post.md",
    ]
    for name, data in read_files(output_directory).items():
        assert tmp_path.name.encode() not in (zstd.decompress(data) if name.endswith(".bin") else data), name
