"""The sound figure, taught through Chromium's fake microphone."""

import numpy as np
import pytest
from media_driver import COUNT_LIVE_TRACKS, MediaDriver, create_tone, encode_wav, wait_until

from sims.audio import synthesise_vowel

RATE = 16_000
#: The recording's vowel is loud and its whistle is quiet, so the level identifies each without the classifier.
IS_VOWEL, IS_WHISTLE = "livefig.readouts.level_db > -27", "Math.abs(livefig.readouts.level_db + 34) < 2"
#: Presses a button once a condition has become true, with no round trip in which the sound could move on.
PRESS_AT_ONSET = """async (button) => {
  const poll = () => new Promise((done) => setTimeout(done, 10));
  while (livefig.readouts.guess !== "silence") await poll();
  for (let count = 0; count < 10; count = (%s) ? count + 1 : 0) await poll();
  button.click();
}"""


@pytest.fixture
def driver(browser_type, browser_type_launch_args, tmp_path):
    """A driver whose microphone repeats a whistle and a vowel, with a pause after each."""
    pause = np.zeros(RATE // 4)
    samples = np.concatenate([create_tone(2600, RATE, 1.8, 0.028), pause, synthesise_vowel("had", 1.8), pause])
    path = tmp_path / "microphone.wav"
    path.write_bytes(encode_wav(samples + np.random.default_rng(0).normal(0, 3e-4, len(samples)), RATE))
    flags = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
    flags += [f"--use-file-for-fake-audio-capture={path}", *browser_type_launch_args["args"]]
    with browser_type.launch(**browser_type_launch_args | {"args": flags}) as browser:
        driver = MediaDriver(browser)
        yield driver
        assert driver.errors == []


def test_taught_sounds_are_recognised_survive_reload_and_stay_out_of_link(driver, gallery_url):
    url = f"{gallery_url}sound/"
    page = driver.load(url).page
    page.get_by_role("button", name="Microphone", exact=True).click()
    page.locator(".device-badge[data-active]").wait_for()
    wait_until(page, IS_WHISTLE)
    for name, condition, expected in ("A", IS_VOWEL, "A"), ("B", IS_WHISTLE, "AB"):
        page.get_by_role("button", name=f"Teach {name}").evaluate(PRESS_AT_ONSET % condition)
        wait_until(page, f"livefig.readouts.taught === '{expected}'")
    for name, condition in ("B", IS_WHISTLE), ("A", IS_VOWEL):
        wait_until(page, f"{condition} && livefig.readouts.guess === '{name}'")
    assert page.evaluate(COUNT_LIVE_TRACKS) == 1

    page.reload()
    assert driver.wait_for_state() == "live"
    assert (driver.readouts["taught"], page.evaluate(COUNT_LIVE_TRACKS), page.url) == ("AB", 0, url)
    page.get_by_role("button", name="Copy link").click()
    wait_until(page, "document.querySelector('.notices [data-link]')?.textContent.includes('stay in this browser')")
    assert page.evaluate("navigator.clipboard.readText()") == url

    page.get_by_role("button", name="Pause").click()
    assert driver.choose_file("Sound file", encode_wav(synthesise_vowel("had", 1, 140, 44_100), 44_100)) == ""
    driver.flush()
    assert (driver.settings["source"], driver.readouts["guess"]) == ("file", "A")
