"""A single file in a browser: from file://, on a host, in a frame, and as "Download this figure" makes it."""

import html
import json
import re
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from editor_driver import EditorDriver
from playwright.sync_api import expect
from public_host import run_public_host

from livefig.cli import main

TOY_DIRECTORY = Path(__file__).parents[2] / "sites" / "toy"
MARKUP = "</script><!--files--><!--notices--><script>alert(1)</script> $& é"


@pytest.fixture(scope="module")
def single_file(tmp_path_factory):
    """The toy figure with markup in its title, built by the command and then renamed."""
    project = tmp_path_factory.mktemp("single-file")
    shutil.copytree(TOY_DIRECTORY / "puck", project / "puck")
    entry = {"name": "marked-puck", "figure": "puck", "title": MARKUP}
    (project / "panel.yaml").write_text(json.dumps({"version": 1, "title": "T", "sections": [{"figures": [entry]}]}))
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(project)
        result = CliRunner().invoke(main, ["build", "--single-file", "--out", "out"])
    assert result.exit_code == 0, result.output
    assert "model.py" in result.output
    assert [path.name for path in (project / "out").iterdir()] == ["marked-puck.html"]
    return (project / "out" / "marked-puck.html").rename(project / "out" / "my copy.html")


def click_menu_item(scope, item):
    scope.get_by_role("button", name="Save", exact=True).click()
    scope.get_by_role("menuitem", name=item).click()


def save_download(page, action, path):
    with page.expect_download() as download:
        action()
    download.value.save_as(path)
    return path


def read_opening_state(path):
    return json.loads(re.search(r'id="opening-state">(.*?)</script>', path.read_text("utf-8"))[1])


def list_network_requests(driver):
    return [url for url in driver.requested_urls if not url.startswith(("blob:", "data:"))]


def test_file_runs_offline_and_keeps_work(create_driver, single_file, tmp_path):
    url = f"{single_file.as_uri()}?paused=1"
    driver = create_driver(offline=True).load(url)
    page = driver.page
    assert page.inner_text("h1") == MARKUP
    assert "Mozilla Public License" in page.text_content("#licences")
    assert page.evaluate("async () => (await document.fonts.load('1em Maths')).length") == 1
    lazy_imports = "import numpy, statistics; statistics.mean([float(numpy.linalg.det(2 * numpy.eye(2))), 6.0])"
    assert page.workers[0].evaluate("(code) => pyodide.runPython(code)", lazy_imports) == pytest.approx(5)
    picture = save_download(page, lambda: click_menu_item(page, "Save a picture"), tmp_path / "a.png")
    assert picture.read_bytes().startswith(b"\x89PNG")
    assert not page.locator("dialog[open]").count()

    page.get_by_role("button", name="Copy link").click()
    expect(page.locator(".notices")).to_contain_text("works only here")
    page.get_by_role("button", name="Embed").click()
    assert 'src="./my%20copy.html?paused=1"' in page.input_value("[data-form=iframe]")
    expect(page.locator("[data-form=element]")).to_be_hidden()
    page.keyboard.press("Escape")

    page.get_by_role("link", name="Try ice").click()
    page.wait_for_url(re.compile("surface=ice"))
    page.evaluate("async () => { await livefig.pause(); await livefig.call('load', 'x,y\\n0.5,0.25'); }")
    page.wait_for_url(re.compile("paused=1"))
    assert list_network_requests(driver) == [url]
    page.reload()
    assert driver.wait_for_state() == "live"
    assert (driver.settings["surface"], driver.readouts["x_m"]) == ("ice", 0.5)


def test_download_opens_as_figure_stood(create_driver, toy_url, tmp_path):
    driver = create_driver().load(f"{toy_url}puck/embed.html?paused=1&theme=dark&speed=2")
    page = driver.page
    label = "</script><b>private"
    driver.set_settings(label=label)
    page.evaluate("livefig.call('load', 'x,y\\n0.5,0.25')")
    confirm = page.get_by_role("button", name="Download", exact=True).click

    click_menu_item(page, "Download this figure")
    page.get_by_label("Include my own data").uncheck()
    assert read_opening_state(save_download(page, confirm, tmp_path / "public.html")) == {"search": "?speed=2&paused=1"}
    click_menu_item(page, "Download this figure")
    path = save_download(page, confirm, tmp_path / "first.html")

    driver.load(path.as_uri())
    assert (driver.settings["speed"], driver.settings["label"], driver.readouts["x_m"]) == (2, label, 0.5)
    assert "private" not in page.url
    driver.set_settings(speed=3)
    click_menu_item(page, "Download this figure")
    copy = save_download(page, confirm, tmp_path / "second.html")
    page.get_by_role("button", name="Start over").first.click()
    page.wait_for_function("livefig.settings.speed === 2")
    assert driver.settings["label"] == label

    driver.load(f"{copy.as_uri()}?theme=dark")
    assert (driver.settings["speed"], driver.settings["label"], driver.readouts["x_m"]) == (3, label, 0.5)
    driver.navigate(copy.as_uri(), "surface=ice&paused=1")
    assert (driver.settings["surface"], driver.settings["label"]) == ("ice", "puck")
    assert (
        path.read_text("utf-8").partition('opening-state">')[0]
        == copy.read_text("utf-8").partition('opening-state">')[0]
    )


def test_downloaded_edits_run_only_on_request(create_driver, single_file, tmp_path):
    author = create_driver().load(f"{single_file.as_uri()}?paused=1")
    editor = EditorDriver(author.page).open()
    editor.replace_text('"x_m": self.position[0]', '"x_m": 42.0')
    assert editor.run() == ""
    assert author.readouts["x_m"] == 42
    click_menu_item(author.page, "Download this figure")
    expect(author.page.get_by_label("Include my changes to the code")).to_be_checked()
    confirm = author.page.locator("dialog[open] [data-action=download]").click
    path = save_download(author.page, confirm, tmp_path / "edited.html")
    author.page.close()

    reader = create_driver().load(path.as_uri())
    editor = EditorDriver(reader.page).open()
    assert '"x_m": 42.0' in editor.text
    assert reader.readouts["x_m"] == 0
    editor.click("run")
    reader.page.wait_for_function("livefig.readouts.x_m === 42")
    assert list_network_requests(reader) == [path.as_uri()]


@pytest.mark.parametrize("source", ["sandboxed", "srcdoc"])
def test_file_runs_in_frame(create_driver, single_file, tmp_path, source):
    shutil.copy(single_file, tmp_path / "puck.html")
    attributes = {
        "sandboxed": 'src="puck.html" sandbox="allow-scripts"',
        "srcdoc": f'srcdoc="{html.escape(single_file.read_text("utf-8"))}"',
    }[source]
    frame_tag = f'<iframe {attributes} width="680" height="700"></iframe>'
    (tmp_path / "post.html").write_text(f'<meta charset="utf-8"><link rel="icon" href="data:,">{frame_tag}', "utf-8")
    driver = create_driver()
    with run_public_host(tmp_path) as url:
        driver.page.goto(f"{url}post.html")
        frame = driver.page.frames[1]
        frame.wait_for_function("self.livefig?.readouts.steps > 0")
    expect(frame.locator("#licences")).to_be_hidden()
    frame.get_by_role("button", name="About this figure").click()
    frame.get_by_role("link", name="Try ice").click()
    frame.wait_for_function("livefig.settings.surface === 'ice'")
    assert frame.get_by_role("button", name="Copy link").count() == (source == "sandboxed")
    assert set(list_network_requests(driver)) <= {f"{url}post.html", f"{url}puck.html"}


@pytest.mark.parametrize(
    ("modify", "expected"),
    [
        (lambda text: text[: len(text) // 2], "This file is incomplete"),
        (lambda text: re.sub(r"(assets/page\.[^>]*>.{99}).{9}", r"\1#########", text), "damaged, in its part page."),
    ],
)
def test_damaged_file_is_reported(create_driver, single_file, tmp_path, modify, expected):
    (tmp_path / "a.html").write_text(modify(single_file.read_text("utf-8")), "utf-8")
    driver = create_driver()
    driver.page.goto((tmp_path / "a.html").as_uri())
    assert driver.wait_for_state() == "error"
    assert expected in driver.page.inner_text(".failure")


def test_cloth_download_is_under_10_mb(open_figure, tmp_path):
    page = open_figure("cloth").page
    path = save_download(page, lambda: click_menu_item(page, "Download this figure"), tmp_path / "cloth.html")
    assert path.stat().st_size < 10_000_000


def test_download_from_element_keeps_step_and_package(create_driver, gallery_url, tmp_path):
    """descent has a timeline, and imports contourpy."""
    post = f'<script src="{gallery_url}embed.js"></script><live-fig src="{gallery_url}descent/?step=12"></live-fig>'
    (tmp_path / "post.html").write_text(f'<!doctype html><link rel="icon" href="data:,">{post}')
    driver = create_driver()
    page = driver.page
    with run_public_host(tmp_path) as url:
        page.goto(f"{url}post.html")
        page.wait_for_selector("live-fig[state=live]")
    frame = page.frame_locator("live-fig iframe")
    path = save_download(page, lambda: click_menu_item(frame, "Download this figure"), tmp_path / "descent.html")
    assert driver.load(path.as_uri()).readouts["steps"] == 12
    lazy_import = "import email.utils; email.utils.parseaddr('A <a@example.org>')[0]"
    assert page.workers[-1].evaluate("(code) => pyodide.runPython(code)", lazy_import) == "A"
