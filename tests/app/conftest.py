import pytest
from click.testing import CliRunner

from livefig.cli import main


@pytest.fixture
def project_directory(tmp_path, monkeypatch):
    """An empty working directory, whose name has a space and a non-ASCII character."""
    (tmp_path / "mes idées").mkdir()
    monkeypatch.chdir(tmp_path / "mes idées")
    return tmp_path / "mes idées"


@pytest.fixture
def run_cli(project_directory):
    """Runs the `livefig` command in the project directory."""
    return lambda *arguments: CliRunner().invoke(main, arguments, catch_exceptions=False)


@pytest.fixture
def edit_file(project_directory, run_cli):
    """Creates the starter pendulum, and returns a function that replaces text in one of the project's files."""
    run_cli("new", "pendulum")

    def replace_text(name, old, new):
        text = (project_directory / name).read_text("utf-8")
        assert text.count(old) == 1
        (project_directory / name).write_text(text.replace(old, new), "utf-8")

    return replace_text
