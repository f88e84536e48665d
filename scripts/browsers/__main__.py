"""Runs the gallery in other browsers, and saves screenshots: `xvfb-run -a python -m scripts.browsers`."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import click
from selenium.common import WebDriverException
from selenium.webdriver.remote.webdriver import WebDriver

from livefig import manifest
from livefig.dev import static_server
from livefig.site import figure_loader
from livefig.site.builder import build_site

from . import checks, drivers
from .checks import BrowserSession
from .instrumentation import InstrumentedSite

ROOT = Path(__file__).resolve().parents[2]
BROWSERS = ("firefox", "webkit", "phone")
#: One of each kind of stage: 3-D, a plot, and text.
EXPORTED_FIGURES = ("cloth", "gravity", "spam")


def collect_checks(gallery: manifest.Manifest) -> dict[str, Callable[[BrowserSession], None]]:
    """Return every check by its name."""
    figures = {
        name: partial(checks.check_figure, name=name, page=page)
        for name, page in figure_loader.load_pages(gallery).items()
    }
    menus = {f"save-{name}": partial(checks.check_export_menu, name=name) for name in EXPORTED_FIGURES}
    names = [Path(path).stem for path in gallery.contents.articles]
    return {**figures, **menus, **{name: partial(checks.check_article, name=name) for name in names}}


def run_check(name: str, check: Callable[[BrowserSession], None], session: BrowserSession) -> bool:
    """Run one check, print its result, and return whether it passed."""
    start_s, errors = time.monotonic(), session.site.errors
    try:
        check(session)
    except (AssertionError, WebDriverException) as error:
        errors.append(str(error).partition("Stacktrace")[0].strip())
        session.save_screenshot(f"failed-{name}")
    session.driver.get("about:blank")
    verdict, passed = "; ".join(dict.fromkeys(errors)) or "ok", not errors
    errors.clear()
    click.echo(f"  {name:<16}{time.monotonic() - start_s:4.0f} s  {verdict}")
    return passed


@click.command(help=__doc__)
@click.argument("only", nargs=-1)
@click.option("--browser", "browsers", multiple=True, type=click.Choice(BROWSERS), default=BROWSERS)
@click.option("--slowdown", type=click.FloatRange(1), default=4, show_default=True, help="Of the phone's CPU.")
@click.option("--site", type=click.Path(exists=True, path_type=Path), help="A gallery that is already built.")
@click.option("--out", type=click.Path(path_type=Path), default=ROOT / "build" / "browsers", help="For screenshots.")
def main(only: tuple[str, ...], browsers: tuple[str, ...], slowdown: float, site: Path | None, out: Path) -> None:
    gallery = manifest.load_manifest(ROOT)
    checks_by_name = collect_checks(gallery)
    if unknown := set(only) - set(checks_by_name):
        raise click.UsageError(f"There is no {', '.join(unknown)}. Choose from {', '.join(checks_by_name)}.")
    if not site:
        build_site(gallery, site := out / "site", replace=True)
    start: dict[str, Callable[[], WebDriver]] = {
        "firefox": drivers.start_firefox,
        "webkit": drivers.start_webkit,
        "phone": partial(drivers.start_phone, slowdown),
    }
    instrumented_site, failures = InstrumentedSite(site), 0
    with static_server.serve_in_background(instrumented_site) as url:
        for browser in browsers:
            (out / browser).mkdir(parents=True, exist_ok=True)
            device = "touch" if browser == "phone" else "mouse"
            for number, name in enumerate(only or checks_by_name):
                # A browser for each check, since after a drag by touch a driven Chromium loses the next page's tap.
                with start[browser]() as driver:
                    driver.set_script_timeout(checks.TIMEOUT_S)
                    if number == 0:
                        click.echo(f"{browser} {driver.capabilities['browserVersion']}")
                    failures += not run_check(
                        name,
                        checks_by_name[name],
                        BrowserSession(driver, device, url, instrumented_site, out / browser),
                    )
    if failures:
        raise click.ClickException(f"{failures} failed. The screenshots are in {out}.")
    click.echo(f"All passed. The screenshots are in {out}.")


if __name__ == "__main__":
    main()
