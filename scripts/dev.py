"""Sets up a fresh clone, with nothing but Python 3.15 or later, and then runs the gallery, the tests or the checks.

python scripts/dev.py serve [options of livefig serve]
python scripts/dev.py test [options of pytest]
python scripts/dev.py check
"""

import os
import re
import runpy
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
#: These override any pip settings that would install outside the virtual environment.
PIP_LOCATION_OPTIONS = ["--no-user", "--target=", f"--prefix={ENVIRONMENT}", f"--root={ROOT.anchor}"]
MAX_TEST_WORKERS = 4


def run_command(*command: str | Path) -> bool:
    """Run `command` in the project's directory, and return whether it succeeded."""
    return subprocess.run(command, cwd=ROOT).returncode == 0


def install_dependencies(extras: str) -> None:
    """Create the virtual environment if it is missing or too old, and install if pyproject.toml has changed."""
    if not (PYTHON.exists() and run_command(PYTHON, "-c", "import sys; sys.exit(sys.version_info < (3, 15))")):
        venv.create(ENVIRONMENT, clear=True, with_pip=True, symlinks=os.name != "nt")
    pyproject = (ROOT / "pyproject.toml").read_bytes()
    stamp = ENVIRONMENT / f"installed{extras}"
    if not stamp.exists() or stamp.read_bytes() != pyproject:
        print("Installing livefig and what it needs into .venv ...", flush=True)
        # A source build of Numba needs its own version of LLVM, and takes minutes to fail without it.
        options = [*PIP_LOCATION_OPTIONS, "--only-binary=numba,llvmlite", "--no-compile", "--quiet"]
        if not run_command(PYTHON, "-m", "pip", "install", *options, "--editable", f".{extras}"):
            sys.exit(explain_install_failure())
        compile_bytecode()
        stamp.write_bytes(pyproject)


def compile_bytecode() -> None:
    """Compile on every core, where pip uses one. With PYTHONDONTWRITEBYTECODE, each process would do it again."""
    # Libraries' test suites are never imported. The result is ignored, as pip ignores files that do not compile.
    options = ["-qq", "-j0", "-x", r"[/\\]tests[/\\]"]
    run_command(PYTHON, "-W", "ignore", "-m", "compileall", *options, ENVIRONMENT.name, "app", "sims")


def explain_install_failure() -> str:
    """Return the message for a failed installation. It names Numba if the index has no wheel for this platform."""
    requirement = re.findall(r'"(numba[~=>][^"]+)"', (ROOT / "pyproject.toml").read_text("utf-8"))[0]
    options = [*PIP_LOCATION_OPTIONS, "--dry-run", "--ignore-installed", "--no-deps", "--only-binary=:all:"]
    command = [str(PYTHON), "-m", "pip", "install", *options, "--retries=1", requirement]
    result = subprocess.run(command, capture_output=True, text=True, errors="replace")
    is_connection_error = re.search("Retrying|Could not fetch URL", result.stdout + result.stderr)
    if is_connection_error or "No matching distribution" not in result.stderr:
        return "The installation failed. pip's error is above."
    return (
        f"The installation failed: pip found no wheel of {requirement} for {sysconfig.get_platform()}.\n"
        "Numba has wheels for Linux with glibc (x86-64, ARM64), macOS 12 or later on Apple silicon, and x86-64 "
        "Windows.\nOn an Intel Mac or Windows on ARM, use Linux in a container, a virtual machine or WSL."
    )


def ensure_browser() -> None:
    """Use a Chromium on PATH, else Playwright's, else Debian's if we are root."""
    if runpy.run_path(str(ROOT / "app/dev/find_chromium.py"))["find_executable"]():
        return
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0 and shutil.which("apt-get")
    if run_command(PYTHON, "-m", "playwright", "install", "chromium", *["--with-deps"] * bool(as_root)):
        return
    if not (
        as_root
        and run_command("apt-get", "update")
        and run_command("apt-get", "install", "-y", "chromium-headless-shell")
    ):
        sys.exit("The tests need a browser, and none could be installed. Put Chromium or Chrome on PATH.")


def main(task: str = "", *options: str) -> bool:
    """Run `task`, and return whether it succeeded."""
    if sys.version_info < (3, 15):
        sys.exit("livefig needs Python 3.15 or later.")
    if task == "serve":
        install_dependencies("")
        return run_command(PYTHON, "-m", "livefig", "serve", "--open", *options)
    if task == "test":
        install_dependencies("[dev]")
        ensure_browser()
        # More workers than cores would bring the product's own timeouts within reach on a slow machine.
        worker_count = min(os.process_cpu_count() or 1, MAX_TEST_WORKERS)
        # tests/support/scheduling.py defines the groups and their order.
        distribution = [f"--numprocesses={worker_count}", "--dist=loadgroup", "--no-loadscope-reorder"]
        return run_command(PYTHON, "-m", "pytest", *distribution, *options)
    if task == "check":
        install_dependencies("[dev]")
        checks = [
            "ruff check",
            "ruff format --check",
            "mypy",
            "deno fmt --check",
            "deno lint",
            "deno check --quiet static",
        ]
        failed = [check for check in checks if not run_command(PYTHON, "-m", *check.split())]
        # import-linter has no __main__.
        return run_command(PYTHON.with_name("lint-imports")) and not failed
    sys.exit(__doc__)


if __name__ == "__main__":
    try:
        sys.exit(0 if main(*sys.argv[1:]) else 1)
    except KeyboardInterrupt:
        sys.exit(130)
