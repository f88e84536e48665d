"""Code that never returns stops the build with an error, on the host or in the browser's Python."""

import re
import subprocess
import sys

import pytest

from livefig.runtime import dry_run

MODEL = "pendulum/model.py"
INFINITE_KERNEL = "for _ in range(100):", "while state[0] == state[0]:"
#: The watchdog exits its own process, so this runs in a subprocess.
SHORT_TIMEOUT_SCRIPT = """
from pathlib import Path
from livefig.support import watchdog
from pendulum import model
model.integrate_motion(model.np.full(2, model.np.nan), 1.0, 0.0, 0.1)
watchdog.TIMEOUT_S = watchdog.GRACE_PERIOD_S = 0.5
with watchdog.enforce_timeout(Path.cwd()):
    model.spin()
"""


def test_kernel_timeout_in_browser_names_model_and_limit(run_cli, edit_file, monkeypatch):
    monkeypatch.setattr(dry_run, "PROCESS_TIMEOUT_S", 5)
    edit_file(MODEL, *INFINITE_KERNEL)
    edit_file(
        MODEL, "if not self.is_dragged:", "if not self.is_dragged and __import__('sys').platform == 'emscripten':"
    )
    result = run_cli("build")
    assert result.exit_code == 1
    assert re.search(r"model\.py: the dry run of pendulum\.model:Pendulum .* limit of 5 s.* kernel", result.output)


def test_kernel_timeout_on_host_names_model_line_and_limit(run_cli, edit_file, monkeypatch):
    monkeypatch.setattr(dry_run, "PROCESS_TIMEOUT_S", 5)
    edit_file(MODEL, *INFINITE_KERNEL)
    result = run_cli("build")
    expected = (
        r"model\.py, line \d+: the dry run of pendulum\.model:Pendulum .* limit of 5 s.* kernel.*\n +integrate_motion\("
    )
    assert result.exit_code == 1 and re.search(expected, result.output), result.output


@pytest.mark.parametrize(
    ("anchor", "replacement"),
    [
        ("        if not self.is_dragged:", "        while True: pass\n        if not self.is_dragged:"),
        ("import math\n", "import math, sys\nwhile sys.platform == 'emscripten': pass\n"),
    ],
    ids=["step", "import"],
)
def test_python_timeout_names_model_line_and_limit(run_cli, edit_file, monkeypatch, anchor, replacement):
    monkeypatch.setattr(dry_run, "PYTHON_TIMEOUT_S", 5)
    edit_file(MODEL, anchor, replacement)
    result = run_cli("build")
    expected = r"model\.py, line \d+: the dry run of pendulum\.model:Pendulum .* limit of 5 s.*\n +while .*: pass"
    assert result.exit_code == 1 and re.search(expected, result.output), result.output


@pytest.mark.parametrize("infinite_loop", ["while True: pass", "integrate_motion(np.ones(2), 1.0, 0.0, 0.1)"])
def test_host_timeout_names_line(project_directory, edit_file, infinite_loop):
    edit_file(MODEL, *INFINITE_KERNEL)
    edit_file(MODEL, "class Pendulum", f"def spin():\n    {infinite_loop}\n\nclass Pendulum")
    line = (project_directory / MODEL).read_text("utf-8").partition(infinite_loop)[0].count("\n") + 1
    process = subprocess.run([sys.executable, "-c", SHORT_TIMEOUT_SCRIPT], capture_output=True, text=True, timeout=120)
    assert process.returncode == 1 and f"model.py, line {line}" in process.stderr.replace('"', "")
