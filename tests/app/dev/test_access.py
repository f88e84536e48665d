"""Only the author's local pages can read a site under preview."""

from contextlib import closing
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import pytest

from livefig.dev import static_server
from livefig.dev.access import LocalAccessMiddleware
from livefig.dev.live_reload import EVENTS_PATH, LiveReloadApp
from livefig.dev.rebuild_loop import BuildResult

PATHS = ["", "embed.js", EVENTS_PATH.lstrip("/")]
#: Tries each way in which a page can read from another origin, and returns those that worked.
READ_SITE = """async (site) => {
  const load = (tag, src) => new Promise((resolve) => {
    document.body.append(Object.assign(document.createElement(tag), { src, onload: resolve, onerror: resolve }));
  });
  const results = {};
  addEventListener("message", () => results.frame = true);
  results.fetch = await fetch(`${site}embed.js`).then(() => true, () => false);
  results.events = await new Promise((resolve) => Object.assign(new EventSource(`${site}livefig-events`), {
    onmessage() { resolve(true); this.close(); },
    onerror() { resolve(false); this.close(); },
  }));
  await load("iframe", site);
  await load("script", `${site}embed.js`);
  results.script = self.didScriptRun;
  return Object.keys(results).filter((channel) => results[channel]).sort();
}"""


@pytest.fixture(scope="module")
def preview_url(tmp_path_factory):
    directory = tmp_path_factory.mktemp("preview")
    (directory / "index.html").write_text("<body><script>parent.postMessage('source', '*')</script></body>")
    (directory / "embed.js").write_text("self.didScriptRun = true")
    preview = LiveReloadApp(directory)
    preview.publish_result(BuildResult("first"))
    with static_server.serve_in_background(LocalAccessMiddleware(preview, "Lab.example")) as url:
        yield url
        preview.close()


def get_response(url, **headers):
    try:
        response = urlopen(Request(url, headers=headers))
    except HTTPError as error:
        response = error
    with response:
        return response.status, response.headers


@pytest.mark.parametrize("path", PATHS)
def test_cors_allows_only_local_origins(preview_url, path):
    local_origins = ["http://localhost:1313", "http://127.0.0.1:4000", "http://[::1]:80", "https://blog.localhost"]
    other_origins = ["null", "https://example.org", "http://localhost.example.org", "http://127.0.0.1.example.org"]
    for origin in [*local_origins, *other_origins, "http://notlocalhost", "http://192.0.2.1", "http://[", ""]:
        _, headers = get_response(preview_url + path, Origin=origin)
        assert headers["Access-Control-Allow-Origin"] == (origin if origin in local_origins else None)
        assert "Origin" in headers["Vary"]


def test_page_on_same_host_is_local(preview_url):
    _, headers = get_response(preview_url, Host="192.0.2.1:8000", Origin="http://192.0.2.1:1313")
    assert headers["Access-Control-Allow-Origin"] == "http://192.0.2.1:1313"
    assert "192.0.2.1:*" in headers["Content-Security-Policy"].split()


@pytest.mark.parametrize("path", PATHS)
def test_unknown_host_name_is_refused(preview_url, path):
    for host in ("localhost:8000", "[::1]:8000", "192.0.2.1", "lab.example:8000"):
        assert get_response(preview_url + path, Host=host)[0] == 200
    for host in ("example.org:8000", "localhost.example.org", "127.0.0.1.example.org", "[", ""):
        assert get_response(preview_url + path, Host=host)[0] in {400, 403}


@pytest.mark.parametrize(
    ("host", "is_sandboxed", "expected"),
    [("localhost", False, ["events", "fetch", "frame", "script"]), ("blog.test", False, []), ("blog.test", True, [])],
)
def test_browser_enforces_access(
    launch_browser, browser_type_launch_args, preview_url, tmp_path, host, is_sandboxed, expected
):
    (tmp_path / "index.html").write_text('<body><iframe sandbox="allow-scripts" srcdoc="<body>"></iframe>')
    arguments = [*browser_type_launch_args["args"], f"--host-resolver-rules=MAP blog.test {static_server.LOOPBACK}"]
    with closing(launch_browser(args=arguments)) as browser, static_server.serve_in_background(tmp_path) as blog_url:
        page = browser.new_page()
        page.goto(blog_url.replace(static_server.LOOPBACK, host))
        assert page.frames[is_sandboxed].evaluate(READ_SITE, preview_url) == expected
