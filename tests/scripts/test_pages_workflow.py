"""The workflow that publishes the gallery to GitHub Pages."""

import os
import shlex
import shutil
from pathlib import Path

from click.testing import CliRunner
from ruamel.yaml import YAML

from livefig.cli import main

ROOT = Path(__file__).parents[2]


def test_build_step_writes_uploaded_directory_for_fork_url(tmp_path, monkeypatch):
    steps = YAML().load(ROOT / ".github/workflows/pages.yml")["jobs"]["build"]["steps"]
    (build_step,) = (step for step in steps if step.get("run", "").startswith("livefig "))
    monkeypatch.chdir(shutil.copytree(ROOT / "tests/sites/toy", tmp_path / "fork"))
    monkeypatch.setenv(*build_step["env"], "https://example.org/my-fork")
    result = CliRunner().invoke(main, shlex.split(os.path.expandvars(build_step["run"]))[1:])
    assert result.exit_code == 0, result.output
    page = Path(steps[-1]["with"]["path"], "puck/index.html").read_text("utf-8")
    assert '"og:url" content="https://example.org/my-fork/puck/"' in page


def test_relative_url_is_refused():
    assert "absolute URL" in CliRunner().invoke(main, ["build", "--url", "my-fork"]).output
