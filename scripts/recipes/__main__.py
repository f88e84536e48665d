"""Builds each site in docs/recipes with its own tool, and reads it in Chromium: `python -m scripts.recipes`."""

import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from urllib.parse import urlsplit

import click
from playwright.sync_api import Browser, sync_playwright

from livefig import manifest
from livefig.dev import find_chromium as chromium
from livefig.dev import static_server
from livefig.site.builder import build_site

from . import wordpress

RECIPES = Path(__file__).parents[2] / "docs" / "recipes"
WIDTHS = (1000, 320)
#: WordPress lets no embedded frame grow past this.
WORDPRESS_MAX_HEIGHT_PX = 1000


class Generator(NamedTuple):
    #: The shell command that builds the figures and the site, as the docs give it.
    command: str
    #: The directory that the command writes, and the post's address within it.
    output_directory: str
    post_path: str


GENERATORS = {
    "html": Generator("cd .. && livefig build --out html/figures", ".", ""),
    "hugo": Generator("livefig build content/posts/*/*.py --out static/figures && hugo", "public", "posts/resonance/"),
    "jekyll": Generator("livefig build _posts/*.py --out figures && jekyll build", "_site", "posts/resonance/"),
    "mkdocs": Generator("mkdocs build --strict", "site", "posts/resonance/"),
    "mkdocs-flat": Generator("mkdocs build --strict --no-directory-urls", "site", "posts/resonance.html"),
    "quarto": Generator("livefig build posts/*/*.py --out figures && quarto render", "_site", "posts/resonance/"),
    "sphinx": Generator("sphinx-build -W . _build", "_build", "posts/resonance.html"),
    "sphinx-dirhtml": Generator("sphinx-build -W -b dirhtml . _build", "_build", "posts/resonance/"),
}
NAMES = [*GENERATORS, "wordpress"]


def build_figures(output_directory: Path, url: str) -> None:
    site = manifest.load_manifest(RECIPES)
    site.contents.url = url
    build_site(site, output_directory)


@contextmanager
def serve_static_site(name: str, directory: Path) -> Iterator[dict[str, str]]:
    """Build a recipe's site, serve it under a sub-path, and yield its post's address."""
    recipe = GENERATORS[name]
    source = shutil.copytree(RECIPES, directory / "recipes") / name.partition("-")[0]
    subprocess.run(recipe.command, shell=True, cwd=source, check=True, stdout=subprocess.DEVNULL)
    shutil.copytree(source / recipe.output_directory, directory / "www" / "blog")
    with static_server.serve_in_background(directory / "www") as host:
        yield {name: f"{host}blog/{recipe.post_path}"}


@contextmanager
def serve_wordpress_site(directory: Path) -> Iterator[dict[str, str]]:
    """Put the figures beside a WordPress, and yield a post with a pasted link and one with a Custom HTML block."""
    with static_server.create_listener() as probe:
        base_url = "http://{}:{}".format(*probe.getsockname())
    figures = directory / "www" / "figures"
    build_figures(figures, f"{base_url}/figures/")
    shutil.copy(RECIPES / "wordpress" / "htaccess", figures / ".htaccess")
    block = (RECIPES / "wordpress" / "block.html").read_text("utf-8").replace("https://example.com", base_url)
    posts = {
        "wordpress-link": f"{base_url}/figures/runaway/",
        "wordpress-block": f"<!-- wp:html -->{block}<!-- /wp:html -->",
    }
    # Apache reads the files as another user.
    directory.chmod(0o755)
    with wordpress.run_wordpress(directory, base_url, list(posts.values())) as post_urls:
        yield dict(zip(posts, post_urls, strict=True))


def check_post(browser: Browser, name: str, post_url: str, pictures: Path | None) -> None:
    """Open a post, and check that its figure runs with the post's settings and fits the page."""
    with browser.new_context(viewport={"width": WIDTHS[0], "height": 1000}) as context:
        context.set_default_timeout(90_000)
        page, errors = context.new_page(), []
        base_url = urlsplit(post_url).netloc
        context.route(lambda url: urlsplit(url).netloc != base_url, lambda route: route.abort())
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("response", lambda response: errors.append(response.url) if response.status >= 400 else None)
        page.goto(post_url)
        page.locator("live-fig, iframe").first.scroll_into_view_if_needed()
        iframe = page.wait_for_selector("live-fig iframe, iframe.wp-embedded-content")
        frame = iframe and iframe.content_frame()
        assert iframe and frame
        frame.wait_for_selector("html:is([data-state=live], [data-state=error])")
        assert frame.get_attribute("html", "data-state") == "live", frame.inner_text("body")
        if "/resonance" in frame.url:
            assert frame.evaluate("livefig.settings.gamma") == 0.5
            initial_frame = frame.evaluate("JSON.stringify(livefig.frame())")
            assert (
                frame.evaluate("livefig.set({gamma: 1}).then(() => JSON.stringify(livefig.frame()))") != initial_frame
            )
        else:
            frame.wait_for_function("livefig.readouts.steps > 200")
            settings = frame.evaluate("livefig.pause().then(() => livefig.settings)")
            assert (settings["preset"], settings["integrator"]) == ("one_planet", "euler"), settings
        if name == "html":
            assert float(page.inner_text("#axis")) > 1.1
            page.click("#mend")
            frame.wait_for_function("livefig.settings.integrator === 'leapfrog'")
        for width in WIDTHS:
            page.set_viewport_size({"width": width, "height": 1000})
            page.wait_for_function("document.documentElement.scrollWidth <= innerWidth")
            frame.wait_for_function(f"{width / 2} < innerWidth && innerWidth <= {width}")
            max_height = WORDPRESS_MAX_HEIGHT_PX if name == "wordpress-link" else "Infinity"
            frame.wait_for_function(f"Math.min(document.documentElement.scrollHeight, {max_height}) <= innerHeight + 1")
            if pictures:
                page.screenshot(path=pictures / f"{name}-{width}.png")
        assert not errors, errors


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(NAMES))
@click.option(
    "--pictures", type=click.Path(file_okay=False, path_type=Path), help="Keep screenshots in this directory."
)
def main(names: tuple[str, ...], pictures: Path | None) -> None:
    """Try the named recipes, or all. Their tools must be on PATH."""
    with sync_playwright() as playwright:
        browser = chromium.launch_browser(playwright)
        for name in names or NAMES:
            with TemporaryDirectory() as temporary_directory:
                directory = Path(temporary_directory)
                with (
                    serve_wordpress_site(directory)
                    if name == "wordpress"
                    else serve_static_site(name, directory) as posts
                ):
                    for post, post_url in posts.items():
                        check_post(browser, post, post_url, pictures)
                        click.echo(f"{post}: live, with its settings, at {' and '.join(map(str, WIDTHS))} px")


if __name__ == "__main__":
    main()
