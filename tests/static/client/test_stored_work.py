"""A reader's work survives reload, Back and a restart, on a page and in embeds, and reaches no server."""

import re
from types import SimpleNamespace
from urllib.parse import parse_qs, unquote_plus, urlsplit

import pytest
from playwright.sync_api import expect
from starlette.middleware.cors import CORSMiddleware

from livefig.dev import static_server

SECRET = "confidential"
#: Where the toy figure puts its puck after loading TABLE. Its saved state is this position.
POSITION_M = 0.4375
TABLE = f"x,y\n{POSITION_M},0.25\n"
READ_DATABASE = """async () => {
  const getResult = (request) => new Promise((resolve) => request.onsuccess = () => resolve(request.result));
  const database = await getResult(indexedDB.open("livefig"));
  const parts = await getResult(database.transaction("parts").objectStore("parts").getAll());
  database.close();
  return parts.join();
}"""
LIVE_TIMEOUT = {"timeout": 60_000}


@pytest.fixture(scope="module")
def hosts(toy_site, tmp_path_factory):
    """The toy site on a host that logs each request's URL and headers, and a blog on another origin."""
    blog_directory = tmp_path_factory.mktemp("blog")
    application, log = CORSMiddleware(static_server.create_app(toy_site), allow_origins=["*"]), []

    async def log_request(scope, receive, send):
        log.append(unquote_plus(repr([scope.get("path"), scope.get("query_string"), scope.get("headers")])))
        await application(scope, receive, send)

    with (
        static_server.serve_in_background(log_request) as site,
        static_server.serve_in_background(blog_directory) as blog,
    ):
        blog = blog.replace(static_server.LOOPBACK, "localhost")
        yield SimpleNamespace(site=site, blog=blog, blog_directory=blog_directory, log=log)


def open_post(page, hosts, name, body):
    (hosts.blog_directory / name).write_text(f'<!doctype html><link rel="icon" href="data:,">{body}', "utf-8")
    page.goto(hosts.blog + name)


def wait_until_live(frame):
    expect(frame.locator("html")).to_have_attribute("data-state", "live", **LIVE_TIMEOUT)


def enter_private_data(frame, api="livefig"):
    frame.evaluate(
        f"async ([label, table]) => {{ await {api}.set({{label}}); await {api}.call('load', table); }}",
        [SECRET, TABLE],
    )


def get_private_data(frame, api="livefig"):
    return frame.evaluate(f"{api}.set({{}}).then(() => [{api}.settings.label, {api}.readouts.x_m])")


def assert_nothing_leaked(hosts):
    assert hosts.log and [entry for entry in hosts.log if SECRET in entry or "state=" in entry] == []


def test_page_keeps_private_work_until_start_over(create_driver, hosts):
    driver = create_driver().load(f"{hosts.site}puck/?paused=1&speed=2")
    page = driver.page
    enter_private_data(page)
    driver.set_settings(speed=0, size=3)
    page.reload()
    wait_until_live(page)
    assert get_private_data(page) == [SECRET, POSITION_M]

    page.get_by_role("link", name="Try ice").click()
    page.wait_for_function("livefig.settings.surface === 'ice'")
    page.evaluate("livefig.pause().then(() => livefig.reset())")
    assert get_private_data(page) == [SECRET, POSITION_M] and driver.settings["size"] == 1
    driver.set_settings(label="second entry")
    page.evaluate("location.hash = 'footnote'")
    assert get_private_data(page) == ["second entry", POSITION_M]
    page.evaluate("history.go(-2)")
    page.wait_for_function("livefig.settings.size === 3")
    assert get_private_data(page) == [SECRET, POSITION_M]

    page.locator("nav a").first.click()
    page.wait_for_url(hosts.site)
    page.go_back()
    wait_until_live(page)
    assert get_private_data(page) == [SECRET, POSITION_M]
    page.keyboard.press("Control+z")
    assert get_private_data(page) == [SECRET, 0]
    page.wait_for_url(re.compile("size=3"))
    assert SECRET not in page.evaluate("JSON.stringify([history.state, navigation.entries().map(({url}) => url)])")
    assert SECRET in page.evaluate(READ_DATABASE)

    page.get_by_role("button", name="Start over").click()
    page.get_by_role("button", name="Bring them back").click()
    page.wait_for_function("(label) => livefig.settings.label === label", arg=SECRET)
    page.get_by_role("button", name="Start over").click()
    expect(page.get_by_role("button", name="Bring them back")).to_be_visible()
    assert get_private_data(page) == ["puck", 0] and driver.settings["speed"] == 2
    assert page.evaluate(READ_DATABASE) == ""
    assert parse_qs(urlsplit(page.url).query) == {"paused": ["1"], "speed": ["2"]}
    assert_nothing_leaked(hosts)


def test_sharing_names_private_data_and_can_omit_it(open_figure):
    driver = open_figure("puck", "speed=0")
    page = driver.page
    enter_private_data(page)

    page.get_by_role("button", name="Embed").click()
    snippet = page.get_by_role("textbox", name="Plain iframe")
    expect(snippet).to_have_value(re.compile(f"label={SECRET}&amp;state="))
    page.get_by_role("checkbox", name="Include the text of “Label” and what you drew or loaded").uncheck()
    expect(snippet).to_have_value(re.compile(r'embed\.html\?speed=0&amp;paused=1"'))
    page.keyboard.press("Escape")

    page.get_by_role("button", name="Copy link").click()
    expect(page.locator(".notices")).to_contain_text("It contains the text of “Label” and what you drew or loaded")
    link = page.evaluate("navigator.clipboard.readText()")
    page.get_by_role("button", name="Copy without it").click()
    expect(page.locator(".toast")).to_be_visible()
    assert urlsplit(page.evaluate("navigator.clipboard.readText()")).query == "speed=0&paused=1"
    open_figure("puck", urlsplit(link).query)
    assert get_private_data(page) == [SECRET, POSITION_M]


def test_each_embed_keeps_its_work_through_reload(create_driver, hosts):
    page, source = create_driver().page, f"{hosts.site}puck/embed.html?paused=1"
    elements = f'<script src="{hosts.site}embed.js"></script>' + f'<live-fig src="{source}"></live-fig>' * 2
    open_post(page, hosts, "reload.html", f'<iframe name="plain" src="{source}" height="500"></iframe>{elements}')
    first, second = (f"document.querySelectorAll('live-fig')[{index}]" for index in range(2))
    wait_until_live(page.frame("plain"))
    enter_private_data(page.frame("plain"))
    page.evaluate(f"{first}.set({{speed: 3}})")
    page.evaluate("location.hash = 'footnote'")
    enter_private_data(page, second)
    page.reload()
    wait_until_live(page.frame("plain"))
    assert get_private_data(page.frame("plain")) == get_private_data(page, second) == [SECRET, POSITION_M]
    assert get_private_data(page, first) == ["puck", 0] and page.evaluate(f"{first}.settings.speed") == 3
    assert_nothing_leaked(hosts)


def test_work_lasts_in_memory_where_storage_is_denied(create_driver, hosts):
    driver, source = create_driver(), f"{hosts.site}puck/embed.html?paused=1"
    page = driver.page
    driver.context.add_init_script("IDBFactory.prototype.open = () => { throw new DOMException('', 'SecurityError'); }")
    body = f"""<iframe name="plain" sandbox="allow-scripts" src="{source}" height="500"></iframe>
      <script src="{hosts.site}embed.js"></script><live-fig id="moved" src="{source}"></live-fig><div id="end"></div>"""
    open_post(page, hosts, "denied.html", body)
    enter_private_data(page, "moved")
    page.evaluate("end.append(moved)")
    assert get_private_data(page, "moved") == [SECRET, POSITION_M]
    page.evaluate("moved.call('undo')")
    assert get_private_data(page, "moved") == [SECRET, 0]

    frame = page.frame_locator("[name=plain]")
    sandboxed = page.locator("[name=plain]").element_handle().content_frame()
    wait_until_live(frame)
    enter_private_data(sandboxed)
    sandboxed.evaluate("livefig.set({faulty: true}).then(() => livefig.step()).catch(() => {})")
    frame.get_by_role("button", name="Try again").click()
    wait_until_live(frame)
    assert get_private_data(sandboxed) == [SECRET, POSITION_M]
    assert_nothing_leaked(hosts)
