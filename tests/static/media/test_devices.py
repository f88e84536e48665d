"""The camera and microphone, with Chromium's fake devices, in each place that a figure can run."""

from pathlib import Path

import pytest
from editor_driver import EditorDriver
from faulty_host import FaultyHost
from hosts import run_panel_server
from media_driver import (
    COUNT_LIVE_TRACKS,
    MediaDriver,
    create_tone,
    encode_picture,
    encode_wav,
    fit_tone,
    start_device,
    wait_until,
)
from PIL import Image
from playwright.sync_api import expect

from livefig.dev import static_server

#: {cause: an expression that brings it about}
STOP_CAUSES = {
    "stop button": "document.querySelector('[data-action=stop-device]').click()",
    "device button": "document.querySelector('.device').click()",
    "pause": "livefig.pause()",
    "off screen": "document.querySelector('.livefig').style.translate = '0 -9000px'",
    "hidden tab": """Object.defineProperty(document, 'hidden', { value: true, configurable: true });
        document.dispatchEvent(new Event('visibilitychange')); delete document.hidden""",
}


def wait_until_stopped(frame):
    wait_until(frame, f"{COUNT_LIVE_TRACKS} === 0 && !document.querySelector('div.device-badge')")


def check_both_devices(frame):
    start_device(frame, "Camera")
    start_device(frame, "Microphone")
    assert frame.evaluate(COUNT_LIVE_TRACKS) == 2
    frame.evaluate("livefig.pause()")
    wait_until_stopped(frame)


@pytest.fixture
def new_driver(device_browser):
    driver = MediaDriver(device_browser)
    yield driver
    driver.close()


def test_camera_starts_on_click_and_survives_reset_and_switch(driver):
    page = driver.page
    assert page.evaluate("tracks.length") == 0
    page.evaluate("livefig.pause()")
    start_device(page)
    picture = driver.get_picture()
    assert picture.shape == (480, 640, 3)
    # The fake camera's background is pure green, and its timestamp is at the top left until it is mirrored.
    assert picture[300, :50, [0, 2]].max() < 10 < picture[300, :50, 1].min()
    assert picture[30:70, 500:580, 0].max() > 40 > picture[30:70, 60:140, 0].max()
    expect(page.locator("[data-action=play]")).to_have_attribute("aria-label", "Pause")
    page.get_by_role("button", name="Reset").click()
    wait_until(page, f"livefig.readouts.frame_count > {driver.readouts['frame_count']}")
    page.get_by_role("button", name="Switch").click()
    wait_until(page, "tracks.length === 2")
    assert page.evaluate("tracks.map((track) => track.readyState)") == ["ended", "live"]
    assert page.evaluate("tracks[0].label !== tracks[1].label")


@pytest.mark.parametrize("cause", STOP_CAUSES)
def test_camera_stops_and_model_is_notified(driver, cause):
    start_device(driver.page)
    driver.page.evaluate(f"() => {{ {STOP_CAUSES[cause]} }}")
    wait_until_stopped(driver.page)
    driver.page.evaluate("document.querySelector('.livefig').style.translate = ''")
    driver.flush()
    assert driver.readouts["ended_count"] == 1


def test_still_picture_and_start_over_stop_camera(driver):
    start_device(driver.page)
    assert driver.choose_file("Your picture", encode_picture(Image.new("L", (5, 4)), "PNG")) == ""
    wait_until_stopped(driver.page)
    assert driver.get_picture().shape == (4, 5, 3)
    start_device(driver.page)
    driver.page.locator(".history [data-action=start-over]").click()
    wait_until_stopped(driver.page)
    driver.flush()
    assert driver.readouts["frame_count"] == 0


def test_permission_granted_after_pause_ends_track(driver):
    page = driver.page
    track_count = page.evaluate("tracks.length")
    page.evaluate("() => { window.interceptRequest = () => new Promise((resolve) => window.grant = resolve); }")
    page.get_by_role("button", name="Camera").click()
    expect(page.locator("div.device-badge")).to_contain_text("starting")
    page.evaluate("async () => { await livefig.pause(); grant(); }")
    wait_until(page, f"tracks.length > {track_count}")
    wait_until_stopped(page)
    assert (driver.readouts["frame_count"], driver.notices) == (0, [])


@pytest.mark.parametrize(
    ("error_name", "message"),
    [
        ("NotAllowedError", "permission was refused"),
        ("NotFoundError", "none was found"),
        ("NotReadableError", "Another program may be using it"),
    ],
)
def test_device_error_names_cause(driver, error_name, message):
    driver.page.evaluate(
        "(name) => { window.interceptRequest = () => { throw new DOMException('', name); }; }", error_name
    )
    driver.page.get_by_role("button", name="Microphone").click()
    expect(driver.page.locator(".notices")).to_contain_text(message)
    wait_until_stopped(driver.page)


def test_unplugged_camera_is_reported(driver):
    start_device(driver.page)
    driver.page.evaluate("tracks.at(-1).dispatchEvent(new Event('ended'))")
    expect(driver.page.locator(".notices")).to_contain_text("Camera: it was disconnected")
    wait_until_stopped(driver.page)


def test_microphone_chunks_form_continuous_tone(driver):
    """One lost sample would shift the phase by 0.17 radians. The fake device itself drops audio on a busy machine, so
    the best of several windows counts. Each spans at least four chunks.
    """
    start_device(driver.page, "Microphone")
    wait_until(driver.page, "livefig.readouts.sample_count > 20000")
    samples = driver.get_samples()
    fits = [fit_tone(samples[start : start + 1600], 440) for start in range(0, len(samples) - 1600, 400)]
    assert any(amplitude == pytest.approx(0.5, rel=0.02) and residual < 0.002 for amplitude, residual in fits), fits


def test_microphone_stops_playback(driver):
    page, button = driver.page, driver.page.locator("[data-control=get_sound] button")
    driver.choose_file("Your sound", encode_wav(create_tone(440, 16_000, 2), 16_000))
    # The sound then never ends by itself.
    page.evaluate("Object.defineProperty(AudioBufferSourceNode.prototype, 'onended', {set() {}, configurable: 1}), 0")
    button.click()
    expect(button).to_have_text("Stop")
    start_device(page, "Microphone")
    page.evaluate("delete AudioBufferSourceNode.prototype.onended")
    expect(button).to_have_text("Play sound")


def test_edited_code_gets_camera_only_after_new_click(driver):
    page = driver.page
    editor = EditorDriver(page).open()
    editor.replace_text("compute_mean(picture.gray)", "-picture.width")
    start_device(page)
    editor.code.focus()
    assert editor.run() == ""
    wait_until_stopped(page)
    assert driver.readouts["frame_count"] == 0
    start_device(page)
    assert driver.readouts["mean"] == -640
    page.goto("about:blank")


def test_single_file_has_devices_and_samples(driver, new_driver, tmp_path):
    driver.page.get_by_role("button", name="Save", exact=True).click()
    with driver.page.expect_download() as download:
        driver.page.get_by_role("menuitem", name="Download this figure").click()
    download.value.save_as(path := tmp_path / "probe.html")
    page = new_driver.load(path.as_uri()).page
    check_both_devices(page)
    page.get_by_role("button", name="Your picture").click()
    page.get_by_role("button", name="Coffee").click()
    wait_until(page, "livefig.frame().photo.image[0].shape[1] === 600")
    assert new_driver.errors == []


def test_frames_need_permission_and_run_under_strict_policy(new_driver, media_site, tmp_path):
    site, page = FaultyHost(media_site), new_driver.page
    site.headers["Content-Security-Policy"] = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'"
    blog = static_server.create_app(tmp_path)
    with static_server.serve_in_background(site) as site_url, static_server.serve_in_background(blog) as blog_url:
        (tmp_path / "element.html").write_text(
            f'<script src="{site_url}embed.js"></script><live-fig src="{site_url}media_probe/">'
        )
        (tmp_path / "frame.html").write_text(
            f'<iframe src="{site_url}media_probe/embed.html" width=900 height=700></iframe>'
        )
        page.goto(f"{blog_url}element.html")
        page.locator("live-fig[state=live]").wait_for()
        frame = next(frame for frame in page.frames if "embed.html" in frame.url)
        check_both_devices(frame)
        frame.get_by_role("button", name="Embed").click()
        assert 'allow="fullscreen; clipboard-write; camera; microphone"' in frame.input_value("[data-form=iframe]")
        page.goto(f"{blog_url}frame.html")
        page.frames[1].get_by_role("button", name="Camera").click()
        expect(page.frames[1].locator(".notices")).to_contain_text("add camera to the frame’s allow attribute")


def test_panel_streams_to_server_and_stops_on_removal(new_driver):
    page = new_driver.page
    with run_panel_server(Path(__file__).with_name("probe_app.py")) as server_url:
        page.goto(f"{server_url}probe_app")
        figure = page.locator(".livefig[data-state=live]")
        figure.get_by_role("button", name="Camera").click()
        figure.get_by_role("button", name="Microphone").click()
        expect(figure.locator(".notices")).to_contain_text("sent to it")
        figure.evaluate("(root) => { window.livefig = root.livefig; }")
        wait_until(page, "livefig.readouts.frame_count > 1 && livefig.readouts.sample_count > 1")
        page.get_by_role("button", name="Remove").click()
        wait_until(page, f"tracks.length === 2 && {COUNT_LIVE_TRACKS} === 0")


def test_other_figures_have_no_media_script_or_permission(toy_site):
    assert list(toy_site.rglob("media.*.js")) == []
    assert '"devices"' not in (toy_site / "embed.js").read_text("utf-8")
