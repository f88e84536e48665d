"""Time FAST, matching and RANSAC against OpenCV.js and jsfeat, in Chromium: `python -m benchmarks.homography`.

FAST runs on a photograph at 640 x 480, and the rest on the figure's own features, with no ratio test. jsfeat has no
matcher. The target applies to the two kernels. RANSAC's loop is Python, and is timed for information.
"""

import sys
from functools import partial
from typing import Any

import numpy as np
from PIL import Image
from playwright.sync_api import Page

from livefig import SAMPLE_PHOTOS
from sims.figures.homography import Homography
from sims.vision.homography import project_points

from .harness import BenchmarkSite, call_baseline, measure_interleaved, print_table, serve_benchmark_site
from .vision_peers import encode_array, install_peers

TARGET_SPEEDUP, SIZE, REPEATS = 2.0, (640, 480), 8
KERNEL_STAGES = "corners", "matching"
COVER_POINTS = np.array([[40.0, 40.0], [200.0, 40.0], [200.0, 280.0], [40.0, 280.0]])


def create_job(size: tuple[int, int]) -> dict[str, Any]:
    search = Homography(ratio=1).run_search()
    arrays = {
        "image": np.asarray(Image.open(SAMPLE_PHOTOS["Coffee"]).resize(size).convert("L")),
        "queries": search.scene.descriptors.view(np.uint8),
        "candidates": search.cover.descriptors.view(np.uint8),
        "candidatePoints": search.cover.points,
        "source": search.source,
        "target": search.target,
    }
    options = {"contrast": 20, "tolerance": 3.0, "confidence": 0.999}
    return options | {name: encode_array(array) for name, array in arrays.items()}


def is_same_result(stage: str, peer: str, result: list[float], peer_result: list[float]) -> bool:
    if stage == "ransac":
        images = [project_points(np.reshape(entries, (3, 3)) * 1.0, COVER_POINTS) for entries in (result, peer_result)]
        return bool(np.abs(images[0] - images[1]).max() < 2)
    if peer == "jsfeat":
        # jsfeat 0.0.8 has an off-by-one error that drops the last candidate of each row. It also skips the last row.
        corners, peer_corners = (set(zip(values[::2], values[1::2], strict=True)) for values in (result, peer_result))
        max_y = max(y for _, y in corners) - 2
        corners, peer_corners = ({(x, y) for x, y in group if y <= max_y} for group in (corners, peer_corners))
        missing_rows = [y for _, y in corners - peer_corners]
        return peer_corners <= corners and len(set(missing_rows)) == len(missing_rows)
    return result == peer_result


def compare_stage(page: Page, stage: str, peers: list[str]) -> tuple[Any, ...]:
    call_js = partial(call_baseline, page, "homography.js")
    result = page.evaluate("(stage) => livefig.call('set_stage', stage)", stage)
    for peer in peers:
        if not is_same_result(stage, peer, result, call_js("getResult", {"stage": stage, "peer": peer})):
            sys.exit(f"The {stage} results of livefig and {peer} differ.")
    timers = {peer: partial(call_js, "timeStage", {"stage": stage, "peer": peer, "repeats": REPEATS}) for peer in peers}
    ms = measure_interleaved(
        {"livefig": lambda: page.evaluate("(count) => livefig.step(count)", REPEATS)["ms"] / REPEATS, **timers},
        warm_up=3,
        summary=min,
    )
    fastest = min(peers, key=ms.__getitem__)
    return stage, ms["livefig"], fastest, ms[fastest], ms[fastest] / ms["livefig"]


def compare_stages(site: BenchmarkSite, size: tuple[int, int]) -> list[tuple[Any, ...]]:
    install_peers(site)
    job = create_job(size)
    with site.open_figure("features") as page:
        page.evaluate("(job) => livefig.call('set_job', job)", job)
        return [compare_stage(page, *item) for item in call_baseline(page, "homography.js", "setJob", job).items()]


def get_min_speedup(rows: list[tuple[Any, ...]]) -> float:
    return float(min(row[-1] for row in rows if row[0] in KERNEL_STAGES))


def measure_speedup(site: BenchmarkSite, large: bool) -> float:
    return get_min_speedup(compare_stages(site, (1280, 960) if large else SIZE))


if __name__ == "__main__":
    with serve_benchmark_site("features") as benchmark_site:
        results = compare_stages(benchmark_site, SIZE)
    print_table("640 x 480", ["Stage", "livefig (ms)", "Fastest peer", "Peer (ms)", "Times as fast"], results)
    if get_min_speedup(results) < TARGET_SPEEDUP:
        sys.exit(f"The target is {TARGET_SPEEDUP:g} times as fast as the faster peer, for each kernel.")
