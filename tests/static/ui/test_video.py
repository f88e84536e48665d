"""MP4 and WebM recordings, decoded by FFmpeg's libraries."""

import av
import numpy as np
import pytest
from PIL import ImageColor
from playwright.sync_api import expect

from livefig import theme


def start_recording(page, container):
    page.get_by_role("button", name="Save", exact=True).click()
    page.get_by_role("menuitem", name=f"Record a video {container}").click()


def get_puck_x(frame):
    is_blue = np.abs(frame.to_ndarray(format="rgb24").astype(int) - ImageColor.getrgb(theme.BLUE)).max(axis=2) < 16
    assert is_blue.sum() > 200
    return np.nonzero(is_blue)[1].mean()


@pytest.mark.parametrize("container", ["MP4", "WebM"])
def test_video_is_1080p_at_true_speed(open_figure, container):
    page = open_figure("puck", "speed=1").page
    with page.expect_download() as download:
        start_recording(page, container)
        page.wait_for_function("livefig.readouts.steps >= 20")
        expect(page.locator("[data-action=clip]")).to_be_disabled()
        page.get_by_role("button", name="Stop and save").dispatch_event("click")
    assert download.value.suggested_filename == f"puck.{container.lower()}"
    with av.open(str(download.value.path())) as video:
        assert container.lower() in video.format.name
        frames, duration_s = [*video.decode(video=0)], video.duration / av.time_base
    assert {(frame.width, frame.height) for frame in frames} == {(1920, 1080)}
    assert [frame.time for frame in frames] == pytest.approx(np.arange(len(frames)) / 30, abs=1e-3)
    assert duration_s == pytest.approx(page.evaluate("livefig.readouts.steps") / 60, abs=2e-3)
    distances = np.diff([*map(get_puck_x, frames[:8])])
    assert distances.min() > 5 and np.ptp(distances) < 1
    assert page.locator(".livefig[data-paused]").count() == 1


def test_missing_encoder_is_named_and_figure_continues(create_driver, toy_url):
    driver = create_driver()
    driver.page.add_init_script("delete globalThis.VideoEncoder")
    start_recording(driver.load(f"{toy_url}puck/?paused=1").page, "MP4")
    expect(driver.page.locator(".notices")).to_contain_text("cannot encode")
    driver.step(3)
    assert driver.readouts["steps"] == 3
