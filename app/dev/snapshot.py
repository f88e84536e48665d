"""Takes the pictures that the gallery and the loading state show."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urlencode

from PIL import Image, ImageOps

from sims.settings import format_value

from ..manifest import Manifest
from ..site import figure_loader
from ..site.builder import build_site
from ..site.figure_loader import PREVIEW_SUFFIX, THEMES, Page, get_picture_path
from ..support.errors import BuildError
from ..support.progress import report_progress
from . import find_chromium
from .access import LocalAccessMiddleware
from .previews import record_preview
from .static_server import create_app, serve_in_background

VIEWPORT_SIZE_PX = {"width": 1100, "height": 900}
PIXEL_RATIO = 1.5
SCREENSHOT_STYLE = """
[data-stage] > :not(.picture), .headline, .facts { display: none }
[data-stage] { border-radius: 0 !important }
"""
#: A stage whose edge is between pixels has a line of the page's background along it.
TRIM_PX = 2


def take_snapshots(manifest: Manifest, names: Sequence[str]) -> None:
    """Write the poster and the preview of each figure in `names`, or of all figures, in both themes."""
    try:
        from playwright.sync_api import Error, sync_playwright
    except ImportError:
        raise BuildError("Snapshots need Playwright and a Chromium: pip install playwright") from None
    pages = figure_loader.load_pages(manifest)
    for name in set(names) - pages.keys():
        raise BuildError(f"There is no figure named {name}; the site has {', '.join(pages)}")
    directory = manifest.root / manifest.contents.pictures
    directory.mkdir(parents=True, exist_ok=True)
    # Blocks are built only with their articles.
    can_select = names and not any(pages[name].entry.block for name in names)

    with TemporaryDirectory() as site_directory, sync_playwright() as playwright:
        build_site(manifest.select_figures(dict.fromkeys(names)) if can_select else manifest, Path(site_directory))
        try:
            browser = find_chromium.launch_browser(playwright)
        except Error:
            raise BuildError("No Chromium would start. Put one on PATH, or run: playwright install chromium") from None
        with serve_in_background(LocalAccessMiddleware(create_app(Path(site_directory)))) as url:
            for name in names or pages:
                with report_progress(f"Taking pictures of {name}"):
                    write_posters(browser, url, pages[name], directory)
                    write_previews(browser, url, pages[name], directory)


@contextmanager
def _open_figure(browser: Any, site_url: str, page: Page, **options: Any) -> Iterator[Any]:
    """Yield a tab with the figure paused at its poster's settings. Raise BuildError if the figure fails in it."""
    query = {"paused": 1} | {key: format_value(value) for key, value in page.figure.poster.settings.items()}
    with browser.new_page(viewport=VIEWPORT_SIZE_PX, **options) as tab:
        tab.set_default_timeout(120_000)
        tab.goto(f"{site_url}{page.name}/?{urlencode(query)}")
        tab.wait_for_selector("html:not([data-state=loading])")
        tab.add_style_tag(content=SCREENSHOT_STYLE)
        _check_running(tab, page)
        yield tab


def _check_running(tab: Any, page: Page) -> None:
    if tab.get_attribute("html", "data-state") == "error":
        cause = "\n".join(tab.locator(".failure :is(p, pre)").all_text_contents())
        raise BuildError(f"{page.name} did not reach its poster's step. {cause}")


def write_posters(browser: Any, site_url: str, page: Page, directory: Path) -> None:
    with _open_figure(browser, site_url, page, device_scale_factor=PIXEL_RATIO) as tab:
        tab.evaluate("steps => livefig.step(steps).catch(() => {})", page.figure.poster.steps)
        _check_running(tab, page)
        tab.wait_for_load_state("networkidle")
        for theme in THEMES:
            tab.emulate_media(color_scheme=theme)
            # A stage that drew coarsely while moving sharpens once it is idle.
            tab.wait_for_timeout(1500)
            picture = ImageOps.crop(Image.open(BytesIO(tab.locator("[data-stage]").screenshot())), TRIM_PX)
            picture.save(get_picture_path(directory, page.name, theme), quality=82)


def write_previews(browser: Any, site_url: str, page: Page, directory: Path) -> None:
    for theme in THEMES:
        with _open_figure(browser, site_url, page, color_scheme=theme) as tab:
            tab.wait_for_load_state("networkidle")
            stage = tab.locator("[data-stage]")
            stage.scroll_into_view_if_needed()
            clip = {
                key: round(value) + (TRIM_PX if key in "xy" else -2 * TRIM_PX)
                for key, value in stage.bounding_box().items()
            }
            record_preview(tab, page.figure, clip, get_picture_path(directory, page.name, theme, PREVIEW_SUFFIX))
            _check_running(tab, page)
