"""Finds and launches a Chromium for Playwright."""

import shutil
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from playwright.sync_api import Browser, Playwright

#: The headless shell comes first, since it has no browser UI to draw.
EXECUTABLE_NAMES = (
    "chromium-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
)
#: Machines without a graphics card still get WebGL.
LAUNCH_ARGUMENTS = ["--enable-unsafe-swiftshader"]


def find_executable() -> str | None:
    """Return the browser on PATH. With None, Playwright uses the one that it installed itself."""
    return next(filter(None, map(shutil.which, EXECUTABLE_NAMES)), None)


def launch_browser(playwright: Playwright) -> Browser:
    return playwright.chromium.launch(executable_path=find_executable(), args=LAUNCH_ARGUMENTS)
