"""Time each stage of the edges figure against OpenCV.js and jsfeat, in Chromium: `python -m benchmarks.edges`.

The input is a photograph at 640 x 480. Each peer runs on every pixel type that it has, and the fastest counts. jsfeat
has no Hough transform or Harris response. `python -m benchmarks.edges camera` measures the figure with a fake camera.
"""

import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from PIL import Image
from playwright.sync_api import Page

from livefig import SAMPLE_PHOTOS
from livefig.dev import find_chromium as chromium
from sims.vision import canny_edges

from .harness import (
    TRACK_WORKER_TIME,
    BenchmarkSite,
    call_baseline,
    measure_interleaved,
    print_table,
    serve_benchmark_site,
    wait_until_live,
)
from .vision_peers import decode_array, encode_array, install_peers

TARGET_SPEEDUP, CAMERA_FPS = 2.0, 30
SIZE, REPEATS, CAMERA_DURATION_MS = (640, 480), 4, 4000
#: The thresholds are for Sobel's operator before its division by 8.
PARAMETERS = {"sigma": 1.4, "low": 80.0, "high": 200.0, "angleCount": 180, "minVotes": 90}
#: The peers extend the image beyond its border in different ways.
INTERIOR = np.s_[..., 8:-8, 8:-8]
#: Counts the replies that have a new picture.
COUNT_PICTURES = """async (durationMs) => {
  let pictureCount = 0, picture = livefig.frame().picture.image[0];
  globalThis.spent = 0;
  const startMs = await new Promise(requestAnimationFrame);
  while (await new Promise(requestAnimationFrame) - startMs < durationMs) {
    pictureCount += picture !== (picture = livefig.frame().picture.image[0]);
  }
  return [1000 * pictureCount / durationMs, spent / pictureCount, picture.shape, livefig.readouts.edge_count];
}"""


def load_photograph(size: tuple[int, int]) -> Image.Image:
    return Image.open(SAMPLE_PHOTOS["Coffee"]).resize(size)


def is_same_result(stage: str, variant: str, result: np.ndarray, peer_result: np.ndarray) -> bool:
    if stage == "hough":
        # OpenCV compares a cell with four neighbours, not eight, and so also returns some cells beside a peak.
        return bool(np.abs(result[:10, None] - peer_result.reshape(-1, 2)).max(axis=2).min(axis=1).max() < 1e-4)
    actual, expected = result[INTERIOR], peer_result.reshape(result.shape)[INTERIOR]
    if stage == "canny":
        # jsfeat's magnitude is |x| + |y|, which is never less than the length, and so finds further edges.
        if variant == "jsfeat":
            return bool((expected[actual > 0] > 0).mean() > 0.85)
        return bool(((actual > 0) != (expected > 0)).sum() < 0.005 * actual.sum())
    if stage == "blur":
        # With uint8 the weights are rounded too, and jsfeat's then sum to less than 1.
        return (
            np.allclose(actual, expected, rtol=0.02, atol=2)
            if "uint8" in variant
            else np.allclose(actual, expected, atol=1e-3)
        )
    scale = {"sobel": 8, "harris": 16}[stage]
    return np.allclose(scale * actual, expected, rtol=0, atol=1e-5 * np.abs(expected).max())


def compare_stage(page: Page, stage: str, variants: list[str]) -> tuple[Any, ...]:
    call_js = partial(call_baseline, page, "edges.js")
    page.evaluate("(stage) => livefig.call('set_stage', stage)", stage)
    result = decode_array(page.evaluate("livefig.call('get_result')"))
    for variant in variants:
        if not is_same_result(
            stage, variant, result, decode_array(call_js("getResult", {"stage": stage, "variant": variant}))
        ):
            sys.exit(f"The {stage} results of livefig and {variant} differ.")
    timers = {
        variant: partial(call_js, "timeStage", {"stage": stage, "variant": variant, "repeats": REPEATS})
        for variant in variants
    }
    ms = measure_interleaved(
        {"livefig": lambda: page.evaluate("(count) => livefig.step(count)", REPEATS)["ms"] / REPEATS, **timers},
        rounds=7,
        warm_up=2,
        summary=min,
    )
    fastest = min(variants, key=ms.__getitem__)
    return stage, ms["livefig"], fastest, ms[fastest], ms[fastest] / ms["livefig"]


def compare_stages(site: BenchmarkSite, size: tuple[int, int]) -> list[tuple[Any, ...]]:
    install_peers(site)
    image = np.asarray(load_photograph(size).convert("L"))
    job = PARAMETERS | {"image": encode_array(image), "edges": encode_array(canny_edges(image, 2, 5).view(np.uint8))}
    with site.open_figure("filters") as page:
        page.evaluate("(job) => livefig.call('set_job', job)", job)
        return [compare_stage(page, *item) for item in call_baseline(page, "edges.js", "setJob", job).items()]


def measure_speedup(site: BenchmarkSite, large: bool) -> float:
    return float(min(row[-1] for row in compare_stages(site, (1280, 960) if large else SIZE)))


def write_video(path: Path) -> None:
    """Write a second of a pan across the photograph, as YUV4MPEG2."""
    photograph = load_photograph((SIZE[0] + 2 * CAMERA_FPS, SIZE[1])).convert("YCbCr")
    chunks = [f"YUV4MPEG2 W{SIZE[0]} H{SIZE[1]} F{CAMERA_FPS}:1 Ip A1:1 C420jpeg\n".encode()]
    for left in range(0, 2 * CAMERA_FPS, 2):
        luma, *chroma = photograph.crop((left, 0, left + SIZE[0], SIZE[1])).split()
        chunks += [b"FRAME\n", luma.tobytes(), *(plane.reduce(2).tobytes() for plane in chroma)]
    path.write_bytes(b"".join(chunks))


def run_camera_benchmark(site: BenchmarkSite) -> None:
    with TemporaryDirectory() as directory:
        write_video(video_path := Path(directory, "camera.y4m"))
        arguments = [
            *chromium.LAUNCH_ARGUMENTS,
            "--disable-accelerated-2d-canvas",
            "--disable-gpu-compositing",
            "--use-fake-ui-for-media-stream",
            f"--use-fake-device-for-media-stream=fps={CAMERA_FPS}",
            f"--use-file-for-fake-video-capture={video_path}",
        ]
        with site.browser.browser_type.launch(executable_path=chromium.find_executable(), args=arguments) as browser:
            page = browser.new_page()
            page.goto(f"{site.url}edges/index.html?paused=1")
            wait_until_live(page)
            page.evaluate(TRACK_WORKER_TIME)
            page.get_by_role("button", name="Camera", exact=True).click()
            page.wait_for_function("livefig.readouts.status === 'live'")
            page.wait_for_timeout(1500)
            row = page.evaluate(COUNT_PICTURES, CAMERA_DURATION_MS)
    print_table("A fake camera", ["Frames a second", "Worker (ms)", "Shape", "Edge pixels"], [row])
    if row[0] < CAMERA_FPS - 1:
        sys.exit(f"The target is {CAMERA_FPS} frames a second.")


def run_benchmark(site: BenchmarkSite) -> None:
    rows = compare_stages(site, SIZE)
    print_table("640 x 480", ["Stage", "livefig (ms)", "Fastest peer", "Peer (ms)", "Times as fast"], rows)
    if any(row[-1] < TARGET_SPEEDUP for row in rows):
        sys.exit(f"The target is {TARGET_SPEEDUP:g} times as fast as the faster peer at every stage.")


if __name__ == "__main__":
    is_camera = sys.argv[1:] == ["camera"]
    with serve_benchmark_site("edges" if is_camera else "filters") as benchmark_site:
        (run_camera_benchmark if is_camera else run_benchmark)(benchmark_site)
