"""Runs single files from file:// in Firefox: `xvfb-run -a python -m scripts.browsers.single_file`."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click
from selenium.webdriver.remote.webdriver import WebDriver
from selenium.webdriver.support.wait import WebDriverWait

from livefig import manifest
from livefig.site import figure_loader
from livefig.site.builder import build_site

from . import drivers
from .checks import FLUSH, FRAME, STEPS, TIMEOUT_S
from .probes import VIEWS, assert_frame_matches_host

ROOT = Path(__file__).resolve().parents[2]
WAIT_UNTIL_LIVE = """while (document.documentElement.dataset.state === "loading") {
  await new Promise((resolve) => setTimeout(resolve, 50));
}
if (document.documentElement.dataset.state !== "live") throw new Error(document.querySelector(".failure").innerText);"""


def run_script(driver: WebDriver, script: str) -> Any:
    return driver.execute_script(f"return (async () => {{ {script} }})()")


def save_from_menu(driver: WebDriver, action: str, download_directory: Path) -> Path:
    """Click an item of the Save menu, and return its file, whose suffix is `action`."""
    earlier_paths = set(download_directory.iterdir())
    for name in ("menu", action):
        driver.find_element("css selector", f"[data-action={name}]").click()

    def find_download(_: WebDriver) -> Path | None:
        paths = set(download_directory.iterdir()) - earlier_paths
        # Firefox creates an empty file, and then replaces it with the finished ".part".
        return next((path for path in paths if path.suffix == f".{action}" and path.stat().st_size), None)

    path = WebDriverWait(driver, TIMEOUT_S, 0.2).until(find_download)
    assert path
    return path


def check_single_file(driver: WebDriver, path: Path, page: figure_loader.Page, download_directory: Path) -> None:
    """Check that a file agrees with the host, and saves a picture and a copy that runs in a sandbox."""
    driver.get(f"{path.as_uri()}?paused=1")
    views = run_script(driver, f"{WAIT_UNTIL_LIVE} return {VIEWS}")
    frame = run_script(driver, f"await livefig.step({STEPS}); {FLUSH} {FRAME}")
    assert_frame_matches_host(page, views, STEPS, json.loads(frame))
    driver.save_screenshot(path.with_suffix(".png"))
    assert save_from_menu(driver, "png", download_directory).read_bytes().startswith(b"\x89PNG")
    copy = save_from_menu(driver, "html", download_directory)

    post = download_directory / f"post-{copy.name}"
    post.write_text(f'<iframe src="{copy.name}" sandbox="allow-scripts" width="680" height="700"></iframe>')
    driver.get(post.as_uri())
    driver.switch_to.frame(0)
    run_script(driver, f"{WAIT_UNTIL_LIVE} await livefig.step(1);")


@click.command(help=__doc__)
@click.argument("names", nargs=-1)
@click.option("--out", type=click.Path(path_type=Path), default=ROOT / "build" / "single-file", help="For the files.")
def main(names: tuple[str, ...], out: Path) -> None:
    gallery = manifest.load_manifest(ROOT).select_figures(names or ("cloth", "solar-system", "draw-a-curve"))
    build_site(gallery, out, as_single_files=True)
    with TemporaryDirectory() as directory, drivers.start_firefox(Path(directory)) as driver:
        driver.set_script_timeout(TIMEOUT_S)
        for name, page in figure_loader.load_pages(gallery).items():
            check_single_file(driver, out.resolve() / f"{name}.html", page, Path(directory))
            click.echo(f"{name}: ok in Firefox {driver.capabilities['browserVersion']}")


if __name__ == "__main__":
    main()
