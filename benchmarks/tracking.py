"""Time the tracking kernels against OpenCV.js and jsfeat at 640 x 480, in Chromium: `python -m benchmarks.tracking`.

The time of `track_points` is the whole call, with its validation, allocations and uniqueness search, and its window is
24 pixels to the peers' 21. `python -m benchmarks.tracking camera` measures the figure with a fake camera.
"""

import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import cv2
import numpy as np
from playwright.sync_api import Page

from livefig.dev import find_chromium as chromium
from sims.figures.tracking.scenes import build_scene

from .frame_rate import SOFTWARE_RENDERING_ARGUMENTS
from .harness import (
    BenchmarkSite,
    call_baseline,
    measure_interleaved,
    measure_step_ms,
    print_table,
    serve_benchmark_site,
    wait_until_live,
)
from .vision_peers import encode_array, install_peers

TARGET_SPEEDUP, CAMERA_FPS = 2.0, 30
SHIFT = 6.3, -4.6
#: {job: (calls in a round, stride of the compared values, the most that they may differ)}
JOBS = {"flow": (2, 1, 0.15), "warp": (8, 101, 1.01), "region": (20, 1, 0)}
#: Returns the frames tracked in a second, and the figure's last message.
COUNT_CAMERA_FRAMES = """async () => {
  const firstFrame = livefig.readouts.frame, startMs = performance.now();
  await new Promise((done) => setTimeout(done, 3000));
  const count = livefig.readouts.frame - firstFrame;
  return [1000 * count / (performance.now() - startMs), livefig.readouts.message];
}"""


def generate_inputs(point_count: int) -> dict[str, Any]:
    """Return two frames with texture at several scales, points, an affine map, and a disc of noisy colour."""
    rng = np.random.default_rng(0)
    texture = sum(sigma * cv2.GaussianBlur(rng.normal(size=(480, 640)), (0, 0), sigma) for sigma in (1.5, 4, 12))
    first = (128 + 70 * np.asarray(texture)).clip(0, 255).astype(np.uint8)
    translation = np.array([[1, 0, SHIFT[0]], [0, 1, SHIFT[1]]])
    y, x = np.mgrid[-240:240, -320:320]
    rgb = np.where((np.hypot(x, y) < 180)[..., None], (200, 60, 90), 30) + rng.integers(20, size=(480, 640, 3))
    return {
        "first": first,
        "second": cv2.warpAffine(first, translation, (640, 480), flags=cv2.INTER_LANCZOS4),
        "points": rng.uniform(40, (600, 440), (point_count, 2)),
        "matrix": np.array([[0.8, -0.1, 70], [0.1, 0.8, 15], [0, 0, 1]]),
        "rgb": rgb.astype(np.uint8),
    }


def load_inputs(page: Page, point_count: int) -> None:
    inputs = {name: encode_array(array) for name, array in generate_inputs(point_count).items()}
    page.evaluate("(inputs) => livefig.call('set_inputs', inputs)", inputs)
    call_baseline(page, "tracking.js", "setInputs", inputs)


def compare_job(page: Page, job: str) -> tuple[float, str, float, float]:
    """Return livefig's time, the fastest peer, its time, and the ratio. Exit if a peer's result differs."""
    repeats, stride, tolerance = JOBS[job]
    call_js = partial(call_baseline, page, "tracking.js")
    page.evaluate("(job) => livefig.call('select_job', job).then(() => livefig.step(1))", job)
    result = np.array(page.evaluate("(stride) => livefig.call('get_result', stride)", stride))
    peers = call_js("listPeers", job)
    for peer in peers:
        difference = np.abs(result - call_js("getResult", {"job": job, "peer": peer, "stride": stride})).max()
        if not difference <= tolerance:
            sys.exit(f"The {job} results of livefig and {peer} differ by {difference:g}; the limit is {tolerance}.")
    timers = {peer: partial(call_js, "timeJob", {"job": job, "peer": peer, "repeats": repeats}) for peer in peers}
    ms = measure_interleaved({"livefig": partial(measure_step_ms, page, repeats), **timers}, warm_up=2, summary=min)
    fastest = min(peers, key=ms.__getitem__)
    return ms["livefig"], fastest, ms[fastest], ms[fastest] / ms["livefig"]


def measure_speedup(site: BenchmarkSite, large: bool) -> float:
    install_peers(site)
    with site.open_figure("tracker") as page:
        load_inputs(page, 1000 if large else 100)
        return compare_job(page, "flow")[-1]


def run_benchmark(site: BenchmarkSite) -> None:
    install_peers(site)
    rows = []
    with site.open_figure("tracker") as page:
        for point_count in (100, 1000):
            load_inputs(page, point_count)
            rows.append((f"Track {point_count} points", *compare_job(page, "flow")))
        rows += [("Affine warp", *compare_job(page, "warp")), ("Grow a region", *compare_job(page, "region"))]
    print_table("640 × 480", ["Job", "livefig (ms)", "Fastest peer", "Peer (ms)", "Times as fast"], rows)
    if any(row[-1] < TARGET_SPEEDUP for row in rows):
        sys.exit(f"The target is {TARGET_SPEEDUP:g} times as fast as the faster peer.")


def write_video(path: Path) -> None:
    """Write the butterfly's flight, forwards and then backwards so that it loops, as 640 x 480 YUV4MPEG2."""
    scene = build_scene("meadow", "box", 0, None)
    images = [cv2.resize(scene.render_frame(3 * index).rgb, (640, 480)) for index in range(CAMERA_FPS)]
    frames = [b"FRAME\n" + cv2.cvtColor(image, cv2.COLOR_RGB2YUV_I420).tobytes() for image in images]
    header = f"YUV4MPEG2 W640 H480 F{CAMERA_FPS}:1 Ip A1:1 C420jpeg\n".encode()
    path.write_bytes(b"".join([header, *frames, *reversed(frames)]))


def run_camera_benchmark(site: BenchmarkSite) -> None:
    rows: list[tuple[Any, ...]] = []
    with TemporaryDirectory() as directory:
        write_video(video_path := Path(directory, "camera.y4m"))
        arguments = [
            *chromium.LAUNCH_ARGUMENTS,
            *SOFTWARE_RENDERING_ARGUMENTS,
            "--use-fake-ui-for-media-stream",
            f"--use-fake-device-for-media-stream=fps={CAMERA_FPS}",
            f"--use-file-for-fake-video-capture={video_path}",
        ]
        with site.browser.browser_type.launch(executable_path=chromium.find_executable(), args=arguments) as browser:
            page = browser.new_page()
            page.goto(f"{site.url}tracking/index.html?paused=1")
            wait_until_live(page)
            page.get_by_role("button", name="Camera", exact=True).click()
            page.wait_for_function("livefig.settings.scene === 'own' && livefig.readouts.frame > 45")
            for settings in {"method": "inverse"}, {"method": "affine"}, {"tool": "colour"}:
                page.evaluate("(settings) => livefig.set(settings)", settings)
                rows.append((*settings.values(), *page.evaluate(COUNT_CAMERA_FRAMES)))
    print_table("A fake camera", ["Tracker", "Frames a second", "Message"], rows)
    if any(row[1] < CAMERA_FPS - 1 for row in rows):
        sys.exit(f"The target is {CAMERA_FPS} frames a second.")


if __name__ == "__main__":
    is_camera = sys.argv[1:] == ["camera"]
    with serve_benchmark_site("tracking" if is_camera else "tracker") as benchmark_site:
        (run_camera_benchmark if is_camera else run_benchmark)(benchmark_site)
