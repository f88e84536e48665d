"""Installs the last commit as an author would, outside the checkout, and builds and opens the gallery with it.

    python scripts/check_install.py

It installs a wheel and then a git URL. Every directory's name has a space and an accent.
"""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from livefig import manifest
from livefig.dev import find_chromium, static_server

ROOT = Path(__file__).resolve().parent.parent


def run_command(directory: Path, *command: str | Path) -> None:
    """Run `command` in `directory`, and raise if it fails."""
    print("$", *command, flush=True)
    subprocess.run(command, cwd=directory, check=True)


def check_site(site_directory: Path) -> None:
    """Fail unless every figure of the gallery is there with its picture, and the first goes live."""
    names = [entry.name for _, entry in manifest.load_manifest(ROOT).iter_entries()]
    for name in names:
        if not ((site_directory / name / "embed.html").exists() and any(site_directory.glob(f"assets/{name}-light.*"))):
            sys.exit(f"{site_directory} lacks {name} or its picture")
    with static_server.serve_in_background(site_directory) as url, sync_playwright() as playwright:
        page = find_chromium.launch_browser(playwright).new_page()
        page.goto(f"{url}{names[0]}/?paused=1")
        page.wait_for_selector("html[data-state=live]", timeout=120_000)


def check_installations(wheel: Path, work_directory: Path) -> None:
    """Install from `wheel` and then from git, and build the gallery with each."""
    work_directory.mkdir()
    run_command(work_directory, sys.executable, "-m", "venv", "environment")
    bin_directory = work_directory / "environment" / ("Scripts" if os.name == "nt" else "bin")
    for method, source in {
        "wheel": [str(wheel)],
        "git": ["--force-reinstall", "--no-deps", f"git+{ROOT.as_uri()}"],
    }.items():
        run_command(work_directory, bin_directory / "python", "-m", "pip", "install", "--quiet", *source)
        run_command(work_directory, bin_directory / "livefig", "build", "--out", f"from {method}")
        check_site(work_directory / f"from {method}")


def main() -> None:
    with TemporaryDirectory(prefix="café au lait ") as name:
        temporary_directory = Path(name)
        # The wheel is built from a source archive, as on a package index.
        run_command(temporary_directory, "git", "clone", "--quiet", ROOT, "clone")
        run_command(temporary_directory, sys.executable, "-m", "build", "--quiet", "--outdir", "dist", "clone")
        (wheel,) = temporary_directory.glob("dist/*.whl")
        check_installations(wheel, temporary_directory / "mon été")
    print("Both installations built the gallery.")


if __name__ == "__main__":
    main()
