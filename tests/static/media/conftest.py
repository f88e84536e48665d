from pathlib import Path

import pytest
from media_driver import MediaDriver, create_tone, encode_wav
from public_host import run_public_host

from livefig import manifest

SOURCE_DIRECTORY = Path(__file__).parents[2] / "sites" / "media"


@pytest.fixture(scope="session")
def media_site(build_shared_site):
    return build_shared_site(manifest.load_manifest(SOURCE_DIRECTORY), "media")


@pytest.fixture(scope="session")
def media_url(media_site):
    with run_public_host(media_site) as host_url:
        yield host_url


@pytest.fixture(scope="module")
def device_browser(browser_type, browser_type_launch_args, tmp_path_factory):
    """A browser with two fake cameras, and a fake microphone that plays a 440 Hz tone."""
    tone_path = tmp_path_factory.mktemp("microphone") / "tone.wav"
    tone_path.write_bytes(encode_wav(create_tone(440, 48_000, 30), 48_000))
    flags = [
        "--use-fake-device-for-media-stream=device-count=2,fps=30",
        "--use-fake-ui-for-media-stream",
        f"--use-file-for-fake-audio-capture={tone_path}",
    ]
    browser = browser_type.launch(**browser_type_launch_args | {"args": [*browser_type_launch_args["args"], *flags]})
    yield browser
    browser.close()


@pytest.fixture(scope="module")
def module_media_driver(device_browser):
    return MediaDriver(device_browser)


@pytest.fixture
def driver(module_media_driver, media_url):
    """A driver at the probe figure, which stays open between tests. It must not log an error."""
    driver = module_media_driver.navigate(f"{media_url}media_probe/", "")
    driver.page.locator(".device:enabled").first.wait_for()
    yield driver
    driver.page.evaluate("window.interceptRequest = undefined; document.querySelector('dialog[open]')?.close()")
    errors, driver.errors[:] = list(driver.errors), []
    assert errors == []
