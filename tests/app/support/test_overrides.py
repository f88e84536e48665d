"""tests/app/site/test_editing_kit.py builds a project that has overrides."""

import subprocess
import sys

import pytest

from livefig.manifest import load_manifest
from livefig.support.errors import BuildError

MANIFEST = "version: 1\ntitle: Edited\noverrides: mine\nsections:\n  - figures: [river]\n"


def write_override(root, path, text=""):
    (root / "panel.yaml").write_text(MANIFEST)
    (root / "mine" / path).parent.mkdir(parents=True, exist_ok=True)
    (root / "mine" / path).write_text(text)


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("sims/simulation.py", "is not a module that a project may replace"),
        ("livefig/cli.py", "is not a module that a project may replace"),
        ("solver.py", "is not a module that a project may replace"),
        ("sims/figures/cloth/solvre.py", "replaces nothing"),
    ],
)
def test_invalid_override_is_refused(tmp_path, path, message):
    write_override(tmp_path, path)
    with pytest.raises(BuildError, match=f"panel.yaml:3:1: overrides: .*{message}"):
        load_manifest(tmp_path).find_overrides()


def test_missing_directory_is_refused(tmp_path):
    (tmp_path / "panel.yaml").write_text(MANIFEST)
    with pytest.raises(BuildError, match="mine is not a directory"):
        load_manifest(tmp_path).find_overrides()


def test_each_load_imports_the_present_source(tmp_path):
    """As under `livefig serve`. It has a process of its own, since other tests hold the modules that it unloads."""
    write_override(tmp_path, "sims/numerics/pbd.py", "VALUE = 1")
    script = """
from pathlib import Path
from livefig.support import overrides
import sims.numerics.pbd
path = Path("mine/sims/numerics/pbd.py")
for value in (1, 2):
    path.write_text(f"VALUE = {value}")
    overrides.set_overrides(overrides.find_overrides(Path("mine")))
    from sims.numerics import pbd
    print(pbd.VALUE)
overrides.set_overrides({})
from sims.numerics import pbd
print(hasattr(pbd, "VALUE"))
"""
    output = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert output.split() == ["1", "2", "False"]
