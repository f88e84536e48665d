"""Figures on a host that has a Content-Security-Policy, sends wrong MIME types, or truncates cacheable responses."""

import re
from pathlib import Path
from types import SimpleNamespace

import pytest
from faulty_host import FAST_INTERVALS, FaultyHost, prepend
from page_driver import PageDriver
from playwright.sync_api import expect

from livefig import manifest
from livefig.dev import static_server
from livefig.site.builder import build_site

ROOT = Path(__file__).parents[3]
CSP = "Content-Security-Policy"
SITE_POLICY = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'"
HOST_PAGE_POLICY = "script-src https://example.org; frame-src https://example.org; img-src https://example.org"
PLOT_FIGURE, SCENE_FIGURE = "descent", "solar-system"
CONTAINERS = ["page", "embed", "element"]


@pytest.fixture(scope="module")
def servers(tmp_path_factory):
    site_directory, blog_directory = tmp_path_factory.mktemp("site"), tmp_path_factory.mktemp("blog")
    build_site(manifest.load_manifest(ROOT).select_figures([PLOT_FIGURE, SCENE_FIGURE]), site_directory)
    site, blog = FaultyHost(site_directory), FaultyHost(blog_directory)
    with static_server.serve_in_background(site) as site_url, static_server.serve_in_background(blog) as blog_url:
        for name in (PLOT_FIGURE, SCENE_FIGURE):
            element = f'<script src="{site_url}embed.js"></script><live-fig src="{site_url}{name}/?paused=1">'
            frame = f'<iframe src="{site_url}{name}/embed.html?paused=1" width="900" height="700"></iframe>'
            (blog_directory / f"element-{name}.html").write_text(f"<!doctype html>{element}A link</live-fig>")
            (blog_directory / f"embed-{name}.html").write_text(f"<!doctype html>{frame}")
            sandboxed_frame = frame.replace("<iframe", '<iframe sandbox="allow-scripts"')
            (blog_directory / f"sandbox-{name}.html").write_text(f"<!doctype html>{sandboxed_frame}")
        blog_url = blog_url.replace(static_server.LOOPBACK, "localhost")
        yield SimpleNamespace(site=site, blog=blog, site_url=site_url, blog_url=blog_url)


@pytest.fixture
def hosts(servers, browser):
    """The servers without faults, and a page with an empty cache. Console errors are expected in these tests."""
    driver = PageDriver(browser)
    yield SimpleNamespace(**vars(servers), driver=driver, page=driver.page)
    driver.close()
    for host in (servers.site, servers.blog):
        host.faults.clear()
        host.headers.clear()


def open_figure(hosts, container, name=PLOT_FIGURE):
    """Navigate, and return the page or frame locator that holds the figure."""
    if container == "page":
        hosts.page.goto(f"{hosts.site_url}{name}/?paused=1", wait_until="commit")
        return hosts.page
    hosts.page.goto(f"{hosts.blog_url}{container}-{name}.html", wait_until="commit")
    return hosts.page.frame_locator("iframe")


def read_failure(figure):
    """Wait for the outcome, and return the failure message, or "" if the figure is live."""
    figure.locator("html:is([data-state=live], [data-state=error])").wait_for(state="attached")
    return figure.locator(".failure p").text_content()


def click_try_again(hosts, figure):
    hosts.site.faults.clear()
    figure.locator("html").evaluate("(html) => delete html.dataset.state")
    figure.get_by_role("button", name="Try again").click()


def capture_figure(figure):
    assert read_failure(figure) == ""
    figure.locator("html").evaluate("() => document.fonts.ready")
    return figure.locator(".livefig").evaluate(
        """(root) => {
          const collect = (node) => [...node.querySelectorAll("*")].flatMap((element) =>
            [element, ...element.shadowRoot ? collect(element.shadowRoot) : []]);
          return collect(root).filter((element) => element.checkVisibility()).map((element) => {
            const { color, backgroundColor, display } = getComputedStyle(element);
            return [element.tagName, color, backgroundColor, display, element.clientWidth, element.clientHeight];
          });
        }"""
    )


def test_documented_policies_match_tested():
    text = (ROOT / "docs" / "embedding.md").read_text("utf-8")
    assert re.findall(rf"^{CSP}: (.*)", text, re.MULTILINE) == [SITE_POLICY, HOST_PAGE_POLICY]


@pytest.mark.parametrize(("container", "name"), [("page", PLOT_FIGURE), ("element", SCENE_FIGURE)])
def test_minimal_policy_changes_no_layout_or_colour(hosts, container, name):
    expected = capture_figure(open_figure(hosts, container, name))
    hosts.page.goto("about:blank")
    hosts.driver.context.new_cdp_session(hosts.page).send("Network.clearBrowserCache")
    hosts.site.headers[CSP] = SITE_POLICY
    hosts.blog.headers[CSP] = "default-src 'none'; " + HOST_PAGE_POLICY.replace("https://example.org", hosts.site_url)
    figure = open_figure(hosts, container, name)
    assert capture_figure(figure) == expected
    expect(figure.locator("html")).to_have_attribute("data-inline-styles-blocked", "")


def test_gallery_is_styled_under_minimal_policy(hosts):
    def measure_cards():
        hosts.page.goto(f"{hosts.site_url}?theme=dark")
        hosts.page.evaluate("document.fonts.ready")
        return [card.bounding_box() for card in hosts.page.locator(".cards li").all()]

    expected = measure_cards()
    hosts.site.headers[CSP] = SITE_POLICY
    assert measure_cards() == expected and len(expected) == 2
    expect(hosts.page.locator("html")).to_have_attribute("data-inline-styles-blocked", "")
    expect(hosts.page.locator("html")).to_have_attribute("data-theme", "dark")


@pytest.mark.parametrize(
    ("container", "policy", "directive"),
    [
        *[(container, "default-src 'self'", "script-src 'self' 'wasm-unsafe-eval'") for container in CONTAINERS],
        ("page", f"{SITE_POLICY}; worker-src 'none'", "worker-src 'self'"),
        ("element", f"{SITE_POLICY}; connect-src 'none'", "connect-src 'self'"),
        ("page", "script-src 'unsafe-inline'", "script-src 'self'"),
        ("page", "require-trusted-types-for 'script'", "require-trusted-types-for"),
    ],
)
def test_site_policy_failure_names_directive(hosts, container, policy, directive):
    hosts.site.headers[CSP] = policy
    figure = open_figure(hosts, container)
    assert directive in read_failure(figure)
    expect(figure.locator(".failure")).to_be_visible()
    expect(figure.locator(".loading")).to_be_hidden()


def test_policy_that_blocks_every_script_is_named(hosts):
    hosts.site.headers[CSP] = "script-src 'none'"
    figure = open_figure(hosts, "page")
    expect(figure.get_by_text("script-src 'self' 'wasm-unsafe-eval'")).to_be_visible(timeout=20_000)
    expect(figure.locator(".loading")).to_be_hidden()


def test_host_page_policy_failure_names_directive(hosts):
    hosts.blog.headers[CSP] = "frame-src 'self'"
    open_figure(hosts, "element")
    hosts.page.locator("live-fig[state=error]").wait_for()
    message = hosts.page.evaluate("document.querySelector('live-fig').ready.catch((error) => error.message)")
    assert f"frame-src {hosts.site_url.rstrip('/')}" in message


@pytest.mark.parametrize(
    ("container", "pattern", "headers"),
    [
        ("page", r"\.js$", {"X-Content-Type-Options": "nosniff"}),
        ("element", r"\.js$", {}),
        ("embed", "/worker", {}),
        ("page", "/emscripten", {}),
        ("page", "/stage", {}),
    ],
)
def test_wrong_mime_type_is_named(hosts, container, pattern, headers):
    hosts.site.faults[pattern] = "text/plain"
    hosts.site.headers |= headers
    assert "wrong MIME type (text/plain)" in read_failure(open_figure(hosts, container, SCENE_FIGURE))


@pytest.mark.parametrize("container", CONTAINERS)
def test_first_retry_replaces_every_truncated_file_in_cache(hosts, container):
    pattern = r"^/(assets|runtime)/.*\.(js|bin|webp)$"
    paths = [f"/{path.relative_to(hosts.site.site).as_posix()}" for path in hosts.site.site.glob("*/*")]
    hosts.site.faults[pattern] = "cut off"
    figure = open_figure(hosts, container, SCENE_FIGURE)
    assert re.fullmatch(r"The download of page\.\w+\.js was cut off\.", read_failure(figure))
    figure.locator("html").evaluate(
        "(_, paths) => Promise.all(paths.map((path) => fetch(path).then((response) => response.blob())))",
        [path for path in paths if re.search(pattern, path)],
    )
    click_try_again(hosts, figure)
    assert read_failure(figure) == ""
    # The figure goes live without its textures and the Save menu's modules.
    for path in (next(hosts.site.site.glob(f"assets/{name}")) for name in ("earth.*.webp", "gif-recorder-*.js")):
        read_size = "async (_, url) => (await (await fetch(url)).blob()).size"
        assert figure.locator("html").evaluate(read_size, f"/assets/{path.name}") == path.stat().st_size


@pytest.mark.parametrize(
    ("container", "pattern"), [("element", r"/hub\."), ("element", "/embed.html"), ("page", "/index.html")]
)
def test_first_retry_replaces_truncated_document(hosts, container, pattern):
    hosts.site.faults[pattern] = "cut off"
    figure = open_figure(hosts, container)
    assert "cut off" in read_failure(figure)
    click_try_again(hosts, figure)
    assert read_failure(figure) == ""


def test_reload_replaces_truncated_lazy_module(hosts):
    def save_picture():
        assert read_failure(hosts.page) == ""
        hosts.page.click("[data-action=menu]")
        hosts.page.click("[data-action=png]")

    hosts.site.faults["/screenshot-"] = "cut off"
    open_figure(hosts, "page")
    save_picture()
    hosts.page.locator(".notices").get_by_text("reload the page").wait_for()
    hosts.site.faults.clear()
    hosts.page.reload()
    with hosts.page.expect_download() as download:
        save_picture()
    assert download.value.suggested_filename == "gradient-descent.png"


def test_sandboxed_frame_needs_data_worker(hosts):
    hosts.site.headers |= {CSP: SITE_POLICY, "Access-Control-Allow-Origin": "*"}
    figure = open_figure(hosts, "sandbox")
    assert "worker-src data:" in read_failure(figure)
    hosts.site.headers[CSP] += "; worker-src 'self' data:"
    assert read_failure(open_figure(hosts, "sandbox")) == ""


def test_stalled_copy_of_inline_script_does_not_delay_figure(hosts):
    hosts.site.faults[r"/(guard|hub)\.\w+\.js"] = "stalled"
    assert read_failure(open_figure(hosts, "element")) == ""


@pytest.mark.parametrize("script", ["close();", "WebAssembly.compile = () => new Promise(() => close());"])
def test_worker_that_ends_during_boot_is_named(hosts, script):
    hosts.driver.context.add_init_script(FAST_INTERVALS.replace("10", "5"))
    hosts.site.faults["/worker"] = prepend(script)
    assert "worker ended" in read_failure(open_figure(hosts, "page"))


#: Simulates iOS 18.0 to 18.5, by crashing on any small module that has a `ref.test` instruction of WebAssembly GC.
CRASH_ON_WASM_GC = """{
  const check = (source) => {
    const bytes = new Uint8Array(source);
    const usesGc = bytes.length < 2000 && bytes.some((byte, index) => byte === 0xfb && bytes[index + 1] === 0x14);
    if (usesGc) self.postMessage({ failed: "crashed" });
    return source;
  };
  const { compile, Module } = WebAssembly;
  WebAssembly.compile = (source) => compile(check(source));
  WebAssembly.Module = new Proxy(Module, { construct: (_, [source]) => new Module(check(source)) });
}"""


@pytest.mark.parametrize(("version", "expected_failure"), [("18_3_1", ""), ("18_6", "crashed")])
def test_wasm_gc_is_unused_only_before_ios_18_6(hosts, create_driver, version, expected_failure):
    driver = create_driver(
        user_agent=f"Mozilla/5.0 (iPhone; CPU iPhone OS {version} like Mac OS X) AppleWebKit/605.1.15"
    )
    hosts.site.faults["/worker"] = prepend(CRASH_ON_WASM_GC)
    driver.page.goto(f"{hosts.site_url}{PLOT_FIGURE}/?paused=1")
    assert read_failure(driver.page) == expected_failure
    if not expected_failure:
        driver.step(20)
        hosts.site.faults.clear()
        assert read_failure(open_figure(hosts, "page")) == ""
        hosts.driver.step(20)
        assert driver.hash_frame() == hosts.driver.hash_frame()
