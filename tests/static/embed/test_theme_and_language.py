"""A Swahili site with its own theme, on its own pages and in a blog of another origin that overrides the theme."""

import re
import shutil
from io import BytesIO
from types import SimpleNamespace

import pytest
from page_driver import PageDriver
from PIL import Image
from playwright.sync_api import expect
from public_host import run_public_host

from livefig import manifest
from livefig.dev import static_server
from livefig.runtime import fetch_npm_package
from livefig.site.assets import FONTS
from livefig.site.builder import build_site

FIGURE_SOURCE = """
import numpy as np
from livefig import interact

@interact(kasi=(0.5, 3.0))
def wimbi(kasi=1.0):
    x = np.linspace(0, 6, 50)
    return {"muda": x, "kimo": np.sin(kasi * x)}
"""
MANIFEST_SOURCE = """
version: 1
title: Mawimbi
language: sw
strings: {copy_link: "<b>Kiungo</b></script>"}
theme: {font: monospace, background: {light: "#eef7ee", dark: "#102010"}, accent: "#b03000"}
sections: [{figures: wimbi}]
"""
BLOG_STYLE = """
@font-face { font-family: "Blog Serif"; font-weight: 200 900; src: url(serif.woff2) format("woff2"); }
:root { --livefig-font: "Blog Serif", cursive; --livefig-background: #fdf6e3; --livefig-accent: #b4236c; }
:root.dark { --livefig-background: #002b36; --livefig-accent: #ff8fc7; }
"""
READ_AXIS = """() => {
  const axis = [...Bokeh.documents[0].all_models].find((model) => model.axis_label === "muda");
  return { font: axis.axis_label_text_font, colour: axis.axis_label_text_color };
}"""
MEASURE_TEXT = """(font) => Object.assign(new OffscreenCanvas(1, 1).getContext("2d"), { font: `40px ${font}` })
  .measureText("Mipangilio zaidi").width"""


@pytest.fixture(scope="module")
def hosts(tmp_path_factory):
    project, site, blog, service = (tmp_path_factory.mktemp(name) for name in ("author", "site", "blog", "service"))
    (project / "wimbi.py").write_text(FIGURE_SOURCE)
    (project / "panel.yaml").write_text(MANIFEST_SOURCE)
    build_site(manifest.load_manifest(project), site)
    for directory, role in (blog, "serif"), (service, "maths"):
        package, name = FONTS[role]
        shutil.copyfile(fetch_npm_package(*package) / "files" / name, directory / f"{role}.woff2")
    (service / "fonts.css").write_text("@font-face { font-family: Service; src: url(maths.woff2); }")
    with (
        static_server.serve_in_background(site) as site_url,
        static_server.serve_in_background(blog) as blog_url,
        run_public_host(service) as service_url,
    ):
        (blog / "index.html").write_text(
            f"""<!doctype html><link rel="icon" href="data:,"><link rel="stylesheet" href="{service_url}fonts.css">
            <style>{BLOG_STYLE}</style><script src="{site_url}embed.js"></script>
            <live-fig id="figure" src="{site_url}wimbi/?kasi=9"></live-fig>
            <div style="height: 5000px"></div><live-fig id="far" src="{site_url}wimbi/"></live-fig>"""
        )
        yield SimpleNamespace(site=site, site_url=site_url, blog_url=blog_url.replace("127.0.0.1", "localhost"))


@pytest.fixture(scope="module")
def blog_driver(browser, hosts):
    driver = PageDriver(browser)
    driver.page.goto(hosts.blog_url)
    driver.page.evaluate("figure.ready")
    yield driver
    driver.close()


@pytest.fixture
def blog(blog_driver):
    page = blog_driver.page
    page.evaluate("document.documentElement.className = figure.style.cssText = ''")
    yield SimpleNamespace(page=page, frame=page.locator("#figure iframe").element_handle().content_frame())
    errors, blog_driver.errors[:] = list(blog_driver.errors), []
    assert [error for error in errors if not error.startswith("livefig ignores")] == []


def get_colours(png):
    """Return an image's colours as #rrggbb, the most frequent first."""
    image = Image.open(BytesIO(png)).convert("RGB")
    return [f"#{bytes(colour).hex()}" for _, colour in sorted(image.getcolors(2**24), reverse=True)]


def test_figure_and_saved_picture_follow_host_toggle(blog):
    expect(blog.frame.locator("body")).to_have_css("background-color", "rgb(253, 246, 227)")
    expect(blog.frame.locator(".noUi-connect")).to_have_css("background-color", "rgb(180, 35, 108)")
    blog.page.evaluate("document.documentElement.className = 'dark'")
    expect(blog.frame.locator("body")).to_have_css("background-color", "rgb(0, 43, 54)")
    assert min(bytes.fromhex(blog.frame.evaluate(READ_AXIS)["colour"][1:])) > 140
    blog.frame.get_by_role("button", name="Hifadhi", exact=True).click()
    with blog.page.expect_download() as download:
        blog.frame.get_by_role("menuitem", name="Hifadhi picha").click()
    colours = get_colours(download.value.path().read_bytes())
    # The stage is 4% of the way from the background to white.
    assert colours[0] == "#0a333e" and "#ff8fc7" in colours[:5]


def test_placeholder_has_host_colours(blog):
    blog.page.evaluate("document.documentElement.className = 'dark'")
    # Scrolling to the element would start it.
    png = blog.page.screenshot(full_page=True, clip=blog.page.locator("#far").bounding_box())
    assert set(get_colours(png)[:2]) == {"#002b36", "#0a333e"}


@pytest.mark.parametrize("family", ['"Blog Serif"', "Service"])
def test_host_web_font_reaches_plot(blog, family):
    blog.page.evaluate("(family) => figure.style.setProperty('--livefig-font', `${family}, cursive`)", family)
    blog.page.evaluate("(family) => document.fonts.load(`1em ${family}`)", family)
    expected_width = blog.page.evaluate(MEASURE_TEXT, family)
    assert abs(expected_width - blog.frame.evaluate(MEASURE_TEXT, f"{family}, cursive")) > 1
    blog.frame.wait_for_function(f"Math.abs(({MEASURE_TEXT})(({READ_AXIS})().font) - {expected_width}) < 0.5")


def test_transparent_background_and_auto_font_come_from_page(blog):
    rule = "html.plain { background: #201030; font-family: fantasy; }"
    rule += "html.plain live-fig { --livefig-font: auto; --livefig-background: transparent; }"
    blog.page.add_style_tag(content=rule)
    blog.page.evaluate("document.documentElement.className = 'plain'")
    expect(blog.frame.locator("body")).to_have_css("background-color", "rgb(32, 16, 48)")
    expect(blog.frame.locator(".livefig")).to_have_css("font-family", re.compile("^fantasy"))


def test_change_without_mutation_is_followed(blog):
    blog.page.evaluate("""() => {
      const sheet = new CSSStyleSheet();
      document.adoptedStyleSheets = [sheet];
      requestAnimationFrame(() => setTimeout(() => sheet.replaceSync("live-fig { --livefig-accent: teal; }")));
    }""")
    expect(blog.frame.locator(".noUi-connect")).to_have_css("background-color", "rgb(0, 128, 128)")
    blog.page.evaluate("document.adoptedStyleSheets = []")


def test_invalid_host_values_fall_back_to_site_theme(blog):
    style = "--livefig-font: '</style>'; --livefig-background: url(a.png); --livefig-accent: 12px"
    blog.page.evaluate("(style) => figure.style.cssText = style", style)
    expect(blog.frame.locator("body")).to_have_css("background-color", "rgb(238, 247, 238)")
    expect(blog.frame.locator(".noUi-connect")).to_have_css("background-color", "rgb(176, 48, 0)")
    expect(blog.frame.locator(".livefig")).to_have_css("font-family", re.compile("^monospace"))


def test_interface_and_player_notice_are_translated(blog):
    expect(blog.frame.locator("html")).to_have_attribute("lang", "sw")
    notice = "kasi lazima iwe nambari kati ya 0.5 na 3; imepokelewa 9. Chaguomsingi linatumika."
    expect(blog.frame.locator(".notices p > *")).to_have_text([notice, "Ondoa"])
    expect(blog.frame.locator("[data-action=link]")).to_have_attribute("aria-label", "<b>Kiungo</b></script>")


def test_site_page_has_site_theme_in_each_scheme(create_driver, hosts):
    page = create_driver().page
    page.goto(f"{hosts.site_url}licences/")
    expect(page.locator("h1")).to_have_text("Leseni na shukrani")
    expect(page.locator("body")).to_have_css("background-color", "rgb(238, 247, 238)")
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(16, 32, 16)")


def test_site_has_only_its_own_language(hosts):
    texts = [path.read_text("utf-8") for path in hosts.site.rglob("*") if path.suffix in {".html", ".js"}]
    phrases = ["Kagua muunganisho", "Check your connection", "Vérifiez", "Downloading Python"]
    assert [phrase for phrase in phrases if any(phrase in text for text in texts)] == phrases[:1]
