"""Starts each browser. Drivers are named by path, so Selenium downloads nothing and reports to nobody."""

import shutil
from pathlib import Path

import click
from selenium import webdriver
from selenium.webdriver.remote.webdriver import WebDriver

from livefig.dev.find_chromium import EXECUTABLE_NAMES, LAUNCH_ARGUMENTS

WINDOW = (1200, 900)
PHONE = {"width": 390, "height": 844, "pixelRatio": 2, "touch": True, "mobile": True}


def find_executable(*names: str) -> str:
    """Return the first of these that is on PATH."""
    if path := next(filter(None, map(shutil.which, names)), None):
        return path
    raise click.ClickException(f"{names[0]} is not on PATH. See docs/browsers.md.")


def start_firefox(download_directory: Path | None = None) -> WebDriver:
    options = webdriver.FirefoxOptions()
    options.binary_location = find_executable("firefox-esr", "firefox")
    options.set_preference("webgl.force-enabled", True)
    if download_directory:
        options.set_preference("browser.download.folderList", 2)
        options.set_preference("browser.download.dir", str(download_directory))
        options.set_preference("browser.download.alwaysOpenPanel", False)
    driver = webdriver.Firefox(options, webdriver.FirefoxService(find_executable("geckodriver")))
    driver.set_window_size(*WINDOW)
    return driver


def start_webkit() -> WebDriver:
    driver = webdriver.WebKitGTK(
        webdriver.WebKitGTKOptions(), webdriver.WebKitGTKService(find_executable("WebKitWebDriver"))
    )
    driver.set_window_size(*WINDOW)
    return driver


def start_phone(slowdown: float) -> WebDriver:
    options = webdriver.ChromeOptions()
    options.binary_location = find_executable(*EXECUTABLE_NAMES)
    # As under Playwright, there is no sandbox, which a container could not start.
    for argument in ("--headless", "--no-sandbox", *LAUNCH_ARGUMENTS):
        options.add_argument(argument)
    options.add_experimental_option("mobileEmulation", {"deviceMetrics": PHONE})
    driver = webdriver.Chrome(options, webdriver.ChromeService(find_executable("chromedriver")))
    driver.execute_cdp_cmd("Emulation.setCPUThrottlingRate", {"rate": slowdown})
    return driver
