"""Edit and run in a browser. Each run starts a Python, so a test covers a whole scenario."""

import json
import re
import zipfile
from types import SimpleNamespace

import pytest
from axe import find_violations
from editor_driver import TIMEOUT_MS, EditorDriver
from faulty_host import FaultyHost
from page_driver import DESKTOP_VIEWPORT, PHONE_VIEWPORT
from playwright.sync_api import expect
from starlette.responses import HTMLResponse

from livefig import manifest
from livefig.dev import static_server

STEP_LINE = "self.position = advance(self.position, float(self.speed))"
STRICT_POLICY = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'"
EDITING_POLICY = "default-src 'self'; script-src 'self' blob: 'wasm-unsafe-eval'; worker-src 'self' data:"
POLICY_ERROR_PATTERN = re.compile("Content Security Policy", re.IGNORECASE)
POST_HTML = """<!doctype html><link rel="icon" href="data:,"><script src="embed.js"></script>
<live-fig id="editable" editable src="sketch/?paused=1"></live-fig>
<live-fig id="other" src="sketch/?paused=1"></live-fig>"""
#: Edited code that tries to reach the test's own server, and the storage of its origin.
PROBE_SOURCE = """
import js

def probe(name, action):
    try:
        print(name, action())
    except Exception:
        print(name, "denied")

def request(url):
    xhr = js.XMLHttpRequest.new()
    xhr.open("GET", url, False)
    xhr.send()
    return xhr.status

probe("origin", lambda: js.origin)
probe("xhr", lambda: request(URL + "probe-xhr"))
probe("indexedDB", lambda: js.indexedDB.open("livefig"))
probe("caches", lambda: js.caches.keys)
probe("localStorage", lambda: js.localStorage.length)
probe("cookie", lambda: js.document.cookie)
probe("parent", lambda: js.parent.location.href)
js.setTimeout(js.fetch, 0, URL + "probe-fetch")
js.BroadcastChannel.new("probe").postMessage("reached")

"""


@pytest.fixture(scope="module")
def running_host(editing_site):
    site, paths = FaultyHost(editing_site), []

    async def serve(scope, receive, send):
        paths.append(scope.get("path", ""))
        await (HTMLResponse(POST_HTML) if paths[-1] == "/post.html" else site)(scope, receive, send)

    with static_server.serve_in_background(serve) as url:
        yield SimpleNamespace(url=url, site=site, requested_paths=paths)


@pytest.fixture
def host(running_host, shared_driver):
    yield running_host
    running_host.site.headers.clear()
    shared_driver.page.evaluate("localStorage.clear()")
    shared_driver.page.set_viewport_size(DESKTOP_VIEWPORT)


def open_editor(driver, url):
    driver.page.goto("about:blank")
    return EditorDriver(driver.load(url).page).open()


def get_control_names(page):
    return page.locator(".side > .controls > [data-control]").evaluate_all("(all) => all.map((e) => e.dataset.control)")


def test_run_keeps_work_and_updates_controls(shared_driver, host, tmp_path):
    driver, page = shared_driver, shared_driver.page
    driver.requested_urls.clear()
    driver.load(f"{host.url}sketch/?paused=1")
    assert [url for url in driver.requested_urls if "editor" in url or "editing" in url] == []
    driver.set_settings(speed=2)
    page.evaluate("livefig.call('add_mark', 4)")
    editor = EditorDriver(page).open()
    original_text = editor.text

    editor.replace_text("position + speed", "position + 10 * speed")
    editor.replace_text("size = param.Integer(3, bounds=(1, 9))", "gain = param.Number(1.0, bounds=(0, 4))")
    editor.replace_text('"ring"]', '"ring", "<b>"]')
    editor.replace_text(STEP_LINE, f"{STEP_LINE} * self.gain; print('<i>at', self.position)")
    assert editor.run() == ""
    driver.step()
    assert (driver.readouts["position"], driver.readouts["mark_count"]) == (20, 1)
    expect(editor.panel.locator(".output")).to_have_text("<i>at 20.0")
    expect(editor.panel.locator(".notes")).to_contain_text("plain Python, which is slower: advance")
    assert get_control_names(page) == ["gain", "speed", "shape"]
    page.locator("[data-control=gain] [type=range]").press("End")
    page.get_by_role("button", name="<b>").click()
    page.evaluate("livefig.call('add_mark', 5)")
    assert (driver.settings["gain"], driver.settings["shape"]) == (4, "<b>")
    assert find_violations(page) == []

    page.click("[data-action=link]")
    expect(page.locator(".notices")).to_contain_text("Your edited code is not in it")
    link = page.evaluate("navigator.clipboard.readText()")
    assert "speed=2" in link
    assert "gain" not in link

    with page.expect_download() as download:
        editor.click("download")
    zipfile.ZipFile(download.value.path()).extractall(tmp_path)
    (project_directory,) = tmp_path.iterdir()
    assert (project_directory / "sketch.py").read_text("utf-8") == editor.text
    assert "sketch" in [entry.name for _, entry in manifest.load_manifest(project_directory).iter_entries()]

    editor.click("revert")
    editor.wait_until_idle()
    driver.step()
    assert editor.text == original_text
    assert (driver.readouts["position"], driver.readouts["mark_count"]) == (2, 2)
    assert get_control_names(page) == ["speed", "size", "shape"]
    page.get_by_role("button", name="Restore the earlier version").click()
    driver.flush()
    assert driver.readouts["mark_count"] == 1


def test_failure_falls_back_to_last_good_version(shared_driver, host):
    driver, page = shared_driver, shared_driver.page
    editor = open_editor(driver, f"{host.url}sketch/?paused=1")
    marked_line = editor.panel.locator(".error-line")
    editor.replace_text(STEP_LINE, "self.position += (7")
    assert "SyntaxError" in editor.run()
    expect(marked_line).to_have_text("self.position += (7")
    editor.replace_text("(7", "7")
    assert editor.run() == ""
    expect(marked_line).to_have_count(0)

    editor.replace_text("+= 7", "+= 1 / (50 - self.steps)")
    assert editor.run() == ""
    driver.step(50)
    driver.step()
    expect(editor.error).to_contain_text("ZeroDivisionError")
    expect(marked_line).to_contain_text("50 - self.steps")
    expect(editor.status).to_contain_text("An earlier version")
    assert driver.readouts["position"] == 7

    editor.replace_text("(Simulation):", "(Simulation):\n    while True: pass")
    editor.wait_for_sandbox()
    page.keyboard.press("Control+Enter")
    expect(editor.status).to_contain_text("endless loop", timeout=TIMEOUT_MS)
    driver.step()
    editor.click("stop")
    editor.wait_until_idle()
    driver.step()
    assert driver.readouts["position"] == 21


def test_endless_step_in_embed_spares_other_figure(shared_driver, host):
    page = shared_driver.page
    page.goto(f"{host.url}post.html")
    page.evaluate("Promise.all([editable.ready, other.ready])")
    assert page.frame_locator("#other iframe").locator("[data-edit]").count() == 0
    editor = EditorDriver(page, page.frame_locator("#editable iframe")).open()
    editor.replace_text(STEP_LINE, "while self.steps == 1: pass")
    assert editor.run() == ""
    page.evaluate("void (window.blockedStep = editable.step(2))")
    expect(editor.status).to_contain_text("endless loop", timeout=TIMEOUT_MS)
    assert page.evaluate("other.step(3).then(() => other.readouts.position)") == 3
    editor.click("stop")
    assert page.evaluate("blockedStep.then(() => editable.readouts.position)") == 1


def test_edited_code_is_isolated(shared_driver, host):
    driver, page = shared_driver, shared_driver.page
    editor = open_editor(driver, f"{host.url}sketch/?paused=1")
    page.evaluate("livefig.call('add_mark', 4)")
    page.evaluate("void ((window.channel = new BroadcastChannel('probe')).onmessage = () => window.isReached = true)")
    probe_source = f"URL = {host.url!r}{PROBE_SOURCE}"
    editor.replace_text("(Simulation):", f"(Simulation):\n    exec({probe_source!r}, {{}})")
    editor.replace_text("return self.marks or None", "return [PAYLOAD]")
    editor.replace_text("class Sketch", "PAYLOAD = 'import os; os.abort()'\nclass Sketch")
    assert editor.run() == ""
    driver.step(3)
    output = editor.panel.locator(".output")
    expect(output).to_contain_text("parent")
    denied_names = ("xhr", "indexedDB", "caches", "localStorage", "cookie", "parent")
    assert dict(map(str.split, output.inner_text().splitlines())) == {"origin": "null"} | dict.fromkeys(
        denied_names, "denied"
    )
    page.click("[data-action=link]")
    expect(page.locator(".notices")).to_contain_text("leaves out what you have drawn")
    assert "state" not in page.evaluate("navigator.clipboard.readText()")
    assert not page.evaluate("window.isReached")
    assert [path for path in host.requested_paths if "probe" in path] == []

    edited_text = editor.text
    # A reader's input lets the edited `save` replace the drawing, but only in a new history entry.
    driver.set_settings(speed=3)
    page.go_back()
    page.reload()
    assert driver.wait_for_state() == "live"
    editor.open().wait_for_sandbox()
    assert driver.readouts["mark_count"] == 1
    assert editor.text == edited_text
    expect(editor.status).to_contain_text("Press Run")
    expect(output).to_be_hidden()
    driver.errors[:] = [error for error in driver.errors if "probe" not in error and "Failed to fetch" not in error]


def test_outdated_draft_solution_and_keyboard_on_phone(shared_driver, host):
    driver, page = shared_driver, shared_driver.page
    page.set_viewport_size(PHONE_VIEWPORT)
    driver.load(f"{host.url}ripple/")
    draft = json.dumps({"path": "ripple.py", "base": "# older", "text": "# mine"})
    page.evaluate("(draft) => localStorage.setItem('livefig-draft \"/ripple/\" ripple.py', draft)", draft)
    solution = json.dumps([{"path": "ripple.py", "old": "np.sin(frequency * x)", "new": "frequency * x"}])
    page.locator("article").evaluate(
        """(article, solution) => article.insertAdjacentHTML("afterbegin", `<section class="exercise">
          <p data-task>Make it straight.</p><button data-edit="ripple.py" data-line="9">Try</button>
          <button data-edit="ripple.py" data-solution='${solution}'>Solve</button></section>`)""",
        solution,
    )
    opener, editor = page.get_by_role("button", name="Try", exact=True), EditorDriver(page)
    opener.press("Enter")
    expect(editor.panel.locator(".cm-activeLine")).to_contain_text("np.sin")
    for locator in (driver.stage, editor.panel.locator("[data-action=run]"), editor.panel.locator(".cm-activeLine")):
        expect(locator).to_be_in_viewport()
    expect(editor.panel.locator(".banners")).to_contain_text("your edits were not applied")
    original_text = editor.text
    editor.panel.get_by_role("button", name="Use my version").click()
    assert editor.text == "# mine"
    editor.code.press("Control+z")
    assert editor.text == original_text

    editor.panel.get_by_role("button", name="Insert the solution").click()
    expect(editor.status).to_contain_text("Press Run")
    assert editor.run() == ""
    assert max(column[-1] for column in driver.get_frame()["data"].values()) == 2

    editor.code.press("Tab")
    expect(editor.code).not_to_be_focused()
    editor.panel.locator("[data-action=run]").press("Escape")
    expect(opener).to_be_focused()
    assert driver.notices == ["This figure is running your edited code."]


@pytest.mark.parametrize("policy", [STRICT_POLICY, EDITING_POLICY], ids=["strict", "editing"])
def test_content_security_policy(shared_driver, host, policy):
    host.site.headers |= {"Content-Security-Policy": policy, "Cache-Control": "no-store"}
    shared_driver.page.goto(f"{host.url}sketch/?paused=1&seed={len(policy)}")
    editor = EditorDriver(shared_driver.page)
    shared_driver.page.wait_for_selector("html[data-state=live]")
    editor.open()
    editor.replace_text(STEP_LINE, "self.position += 7")
    error = editor.run()
    shared_driver.step()
    assert shared_driver.readouts["position"] == (1 if policy == STRICT_POLICY else 7)
    assert ("worker-src 'self' data:" in error) == (policy == STRICT_POLICY)
    # The page tries inline scripts and styles first, and the browser reports each.
    shared_driver.errors[:] = [text for text in shared_driver.errors if not POLICY_ERROR_PATTERN.search(text)]
