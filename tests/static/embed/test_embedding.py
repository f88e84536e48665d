"""Figures in a third-party page: on another origin, under a sub-path, among hostile styles and in a sandbox."""

import json
import re
import shutil
from io import BytesIO
from pathlib import Path
from types import SimpleNamespace
from urllib.request import urlopen

import pytest
from page_driver import PageDriver
from PIL import Image
from playwright.sync_api import Error, expect
from public_host import run_public_host

from livefig import manifest
from livefig.dev import static_server
from livefig.site.builder import build_site

HOSTILE_CSS = """
* { box-sizing: content-box !important; font: 40px/3 cursive !important; letter-spacing: 9px !important;
    color: red !important; direction: rtl; }
iframe, img, canvas, button, main, .box, .livefig { display: none !important; }
live-fig { display: inline !important; height: 5px !important; padding: 30px !important; border: 9px solid !important; }
live-fig::before { content: "oops"; display: block; }
#column { transform: translateX(0); overflow: hidden; }
"""
LAYOUT_SHIFT_SCRIPT = """<script>
window.totalShift = 0;
new PerformanceObserver((entries) => entries.getEntries().forEach((shift) => totalShift += shift.value))
  .observe({ type: "layout-shift", buffered: true });
</script>"""
# Handles the same messages as WordPress's wp-embed.js.
WORDPRESS_SCRIPT = """<script>
addEventListener("message", ({ source, data }) => {
  const frame = document.querySelector(`iframe[data-secret="${data.secret}"]`);
  if (source !== frame?.contentWindow) return;
  if (data.message === "height") frame.height = Math.min(1000, Math.max(200, parseInt(data.value)));
  if (data.message === "link" && document.activeElement === frame) location.href = data.value;
});
</script>"""
LIVE_TIMEOUT = {"timeout": 60_000}


@pytest.fixture(scope="module")
def hosts(tmp_path_factory):
    """The toy site, served with and without CORS, and a blog on another site."""
    project = shutil.copytree(Path(__file__).parents[2] / "sites/toy", tmp_path_factory.mktemp("author") / "toy")
    (project / "pictures").mkdir(exist_ok=True)
    for theme, colour in (("light", "gold"), ("dark", "navy")):
        Image.new("RGB", (160, 100), colour).save(project / f"pictures/puck-{theme}.webp")
    site_root, blog_directory = tmp_path_factory.mktemp("www"), tmp_path_factory.mktemp("blog")
    with run_public_host(site_root) as cors_url, static_server.serve_in_background(site_root) as plain_url:
        with (project / "panel.yaml").open("a") as file:
            file.write(f"url: {cors_url}my figures\n")
        build_site(manifest.load_manifest(project), site_root / "my figures")
        with static_server.serve_in_background(blog_directory) as blog:
            blog = blog.replace(static_server.LOOPBACK, "localhost")
            yield SimpleNamespace(
                site=f"{cors_url}my%20figures/",
                site_without_cors=f"{plain_url}my%20figures/",
                blog=blog,
                blog_directory=blog_directory,
            )


def open_post(driver, hosts, body, style="", width=680):
    head = f'<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">{LAYOUT_SHIFT_SCRIPT}'
    head += f"<style>{style}</style>"
    name = f"{len(list(hosts.blog_directory.iterdir()))}.html"
    html = f'{head}<body style="margin: 0"><div id="column" style="width: {width}px">{body}<p>The end</p></div>'
    (hosts.blog_directory / name).write_text(html, "utf-8")
    driver.page.goto(hosts.blog + name)
    return driver.page


def get_frame(page, name):
    return page.locator(f"#{name} iframe").element_handle().content_frame()


@pytest.fixture(scope="module")
def article(browser, hosts):
    """Two figures and, far below, a third. Their host sends no CORS header."""
    driver, site = PageDriver(browser), hosts.site_without_cors
    body = f"""<script src="{site}embed.js"></script><live-fig id="a" src="{site}puck/?paused=1&speed=1"></live-fig>
      <script src="{site}embed.js"></script><live-fig id="b" src="{site}quick-puck?paused=1&controls=none"></live-fig>
      <div style="height: 5000px"></div><live-fig id="far" src="{site}puck/embed.html?controls=speed"></live-fig>"""
    page = open_post(driver, hosts, body, HOSTILE_CSS + ".night { background: oklch(0.2 0.02 260); }", width=320)
    driver.heights = page.evaluate("[a.offsetHeight, b.offsetHeight]")
    expect(page.locator("#a")).to_have_attribute("state", "live", **LIVE_TIMEOUT)
    page.evaluate("b.ready")
    yield driver
    driver.close()
    assert driver.errors == []


def test_layout_is_stable_under_hostile_styles(article):
    page = article.page
    assert page.evaluate("[a.offsetHeight, b.offsetHeight, a.offsetWidth, totalShift]") == [*article.heights, 320, 0]
    for name, height in zip("ab", article.heights, strict=True):
        frame = get_frame(page, name)
        assert frame.evaluate("[innerWidth, document.documentElement.scrollWidth]") == [320, 320]
        assert frame.locator("main").bounding_box()["height"] == pytest.approx(height, abs=1.5)
        assert frame.locator("[data-stage]").bounding_box()["height"] == pytest.approx(304 / 1.05, rel=0.1)


def test_offscreen_figure_starts_on_call_and_stays_idle(article):
    page = article.page
    assert page.locator("#far iframe").count() == 0
    page.evaluate("far.set({speed: 2})")
    assert page.evaluate("[far.state, far.playing, far.settings.speed, scrollY]") == ["live", True, 2, 0]
    page.evaluate("far.scrollIntoView()")
    page.wait_for_function("far.readouts.steps > 20")
    page.evaluate("scrollTo(0, 0)")
    is_idle_script = """async () => {
      const before = far.readouts.steps;
      await new Promise((resolve) => setTimeout(resolve, 400));
      return far.set({}).then(() => far.readouts.steps === before);
    }"""
    assert any(page.evaluate(is_idle_script) for _ in range(10))
    assert page.evaluate("far.playing")


def test_figures_share_worker_with_independent_state(article):
    page = article.page
    page.evaluate("Promise.all([a.step(60), b.step(30)])")
    assert page.evaluate("[a.readouts.x_m, b.frame().puck.x[0]]") == pytest.approx([1, 1.5])
    assert page.evaluate("[a.readouts.steps, b.readouts.steps, b.settings.surface]") == [60, 30, "ice"]
    assert len(page.workers) == 1
    archive_urls = [url for url in article.requested_urls if url.endswith(".bin")]
    assert archive_urls and len(archive_urls) == len(set(archive_urls))


def test_element_api_and_events(article):
    page = article.page
    page.evaluate(
        "events = []; document.addEventListener('settingschange', (e) => events.push([e.target.id, e.detail.label]))"
    )
    page.evaluate("a.set({label: 'disc'})")
    assert page.evaluate("events") == [["a", "disc"]]
    assert page.evaluate("a.call('export')").splitlines()[1].startswith("disc,")
    with pytest.raises(Error, match="speed must be a number between 0 and 5; got NaN"):
        page.evaluate("a.set({speed: NaN})")
    with pytest.raises(Error, match="RangeError"):
        page.evaluate("a.step(-1)")
    frame = get_frame(page, "a")
    page.evaluate("a.src = a.src.replace('speed=1', 'speed=4'); a.ready")
    page.wait_for_function("a.settings.speed === 4 && a.settings.label === 'puck'")
    assert get_frame(page, "a") is frame


def test_theme_follows_host_unless_attribute_is_set(article):
    page, html = article.page, get_frame(article.page, "a").locator("html")
    expect(html).to_have_attribute("data-theme", "light")
    page.evaluate("document.body.className = 'night'")
    expect(html).to_have_attribute("data-theme", "dark")
    page.evaluate("a.setAttribute('theme', 'light')")
    expect(html).to_have_attribute("data-theme", "light")
    page.evaluate("a.removeAttribute('theme'); document.body.className = ''")


def test_element_grows_when_settings_expand(article):
    page, frame = article.page, get_frame(article.page, "a")
    stage = frame.locator("[data-stage]").bounding_box()["height"]
    frame.get_by_text("More settings").click()
    page.wait_for_function("(before) => a.offsetHeight > before + 200", arg=article.heights[0])
    assert frame.locator("[data-stage]").bounding_box()["height"] == stage
    frame.get_by_text("More settings").click()
    page.wait_for_function("(before) => Math.abs(a.offsetHeight - before) < 2", arg=article.heights[0])


def test_messages_from_other_windows_are_ignored(article):
    page = article.page
    get_frame(page, "b").evaluate("parent.postMessage({message: 'height', value: innerHeight + 50}, '*')")
    page.wait_for_function("(before) => b.offsetHeight === before + 50", arg=article.heights[1])
    assert page.evaluate("a.offsetHeight") == pytest.approx(article.heights[0], abs=2)


def test_plain_iframe_fits_stage_to_height(create_driver, hosts):
    driver = create_driver()
    driver.context.add_init_script("WebAssembly.validate = () => false")
    src = f"{hosts.site_without_cors}puck/embed.html"
    page = open_post(driver, hosts, f'<div id="f"><iframe src="{src}" width="680" style="border: 0"></iframe></div>')
    for height in (850, 980):
        page.evaluate("(height) => f.firstChild.height = height", height)
        has_height_script = "(height) => Math.abs(document.querySelector('main').offsetHeight - height) < 2"
        get_frame(page, "f").wait_for_function(has_height_script, arg=height)


def test_moved_element_keeps_settings(article):
    page = article.page
    page.evaluate("b.set({speed: 2.5}).then(() => a.after(b))")
    page.evaluate("b.ready")
    assert page.evaluate("[b.settings.speed, b.playing]") == [2.5, False] and len(page.workers) == 1


def test_failure_is_isolated_and_retryable(article):
    page = article.page
    with pytest.raises(Error, match="stopped with an error"):
        page.evaluate("a.set({faulty: true}).then(() => a.step())")
    assert page.evaluate("b.reset().then(() => b.step(3)).then(() => [a.state, b.readouts.steps])") == ["error", 3]
    assert "the puck <b>cracked</b>" in get_frame(page, "a").inner_text(".failure pre")
    get_frame(page, "a").get_by_role("button", name="Try again").click()
    expect(page.locator("#a")).to_have_attribute("state", "live", **LIVE_TIMEOUT)


def test_hang_fails_one_figure_and_restarts_others(article):
    page = article.page
    page.evaluate("b.set({speed: 1.5})")
    (hung_worker,) = page.workers
    result = page.evaluate(
        """async () => {
          const hang = a.call("spin").catch((error) => error.message);
          await new Promise((resolve) => setTimeout(resolve, 2000));
          await b.step(60);
          return [await hang, a.state, b.state, b.settings.speed, b.readouts.x_m];
        }"""
    )
    assert result == ["The simulation stopped responding for 10 seconds.", "error", "live", 1.5, pytest.approx(1.5)]
    # The browser gives a busy worker a moment to stop, and the new one may be ready first.
    if hung_worker in page.workers:
        with hung_worker.expect_event("close"):
            pass
    assert len(page.workers) == 1


def test_offscreen_figure_shows_poster_and_invalid_src_fails(create_driver, hosts):
    driver, site = create_driver(), hosts.site
    body = f"""<script type="module" src="{site}embed.js"></script><live-fig id="wrong" src="{site}nothing/"></live-fig>
      <live-fig id="empty"></live-fig><div style="height: 900px"></div>
      <live-fig id="far" src="{site}puck/"></live-fig>"""
    page = open_post(driver, hosts, body, "body { background: #111; }")
    for name, message in (("wrong", "There is no figure at"), ("empty", "needs a src")):
        with pytest.raises(Error, match=message):
            page.evaluate(f"{name}.ready")
    assert not [url for url in driver.requested_urls if "/runtime/" in url or "/puck/" in url]
    driver.context.route("**/puck/embed.html", lambda route: route.fulfill(body=""))
    page.evaluate("far.scrollIntoView()")

    def get_pixel():
        return Image.open(BytesIO(page.screenshot())).convert("RGB").getpixel((20, 60))

    assert any(get_pixel() == pytest.approx((0, 0, 128), abs=6) for _ in range(50))
    driver.errors.clear()


def open_wordpress_post(driver, hosts, site):
    src = f"{site}puck/embed.html?paused=1#?secret=abc"
    frame = f'<iframe id="f" sandbox="allow-scripts" data-secret="abc" src="{src}" width="600" height="400"></iframe>'
    page = open_post(driver, hosts, WORDPRESS_SCRIPT + frame)
    return page, page.locator("#f").element_handle().content_frame()


def test_wordpress_frame_runs_and_resizes(create_driver, hosts):
    _, frame = open_wordpress_post(create_driver(), hosts, hosts.site)
    expect(frame.locator("html")).to_have_attribute("data-state", "live", **LIVE_TIMEOUT)
    assert frame.evaluate(
        "livefig.set({speed: 2}).then(() => livefig.step(30)).then(() => livefig.readouts.x_m)"
    ) == pytest.approx(1)
    frame.wait_for_function(
        "innerHeight > 600 && Math.abs(document.querySelector('main').offsetHeight - innerHeight) < 2"
    )


def test_sandbox_without_cors_shows_poster_and_link(create_driver, hosts):
    driver = create_driver()
    page, frame = open_wordpress_post(driver, hosts, hosts.site_without_cors)
    expect(frame.locator("html")).to_have_attribute("data-state", "error", **LIVE_TIMEOUT)
    frame.wait_for_function("document.querySelector('.poster .only-light').naturalWidth === 160")
    expect(frame.locator(".poster .only-light")).to_be_visible()
    frame.wait_for_function("innerHeight === 384")
    frame.get_by_role("link", name="Open “Puck”").click()
    page.wait_for_url(f"{hosts.site_without_cors}puck/?paused=1", wait_until="commit")
    driver.errors[:] = [text for text in driver.errors if not re.search("CORS|ERR_FAILED", text)]


def test_oembed_and_social_card(hosts):
    page = urlopen(f"{hosts.site}puck/").read().decode()
    response = json.load(urlopen(re.search(r'type="application/json\+oembed" href="([^"]+)"', page)[1]))
    assert (response["version"], response["type"], response["provider_name"]) == ("1.0", "rich", "Toy <b>site</b>")
    link = f'<blockquote><a href="{hosts.site}puck/">Puck</a></blockquote>'
    assert response["html"].startswith(f'{link}<iframe src="{hosts.site}puck/embed.html" title="Puck" width="100%"')
    assert f'property="og:image" content="{response["thumbnail_url"]}"' in page and "Toy &lt;b&gt;site" in page
    card = Image.open(BytesIO(urlopen(response["thumbnail_url"]).read()))
    assert (card.format, card.size) == ("JPEG", (response["thumbnail_width"], response["thumbnail_height"]))
    assert "thumbnail_url" not in json.load(urlopen(f"{hosts.site}quick-puck/oembed.json"))
