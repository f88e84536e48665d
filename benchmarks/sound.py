"""Time `compute_mfcc` against npm's libraries, in Chromium: `python -m benchmarks.sound`.

PFFFT (WebAssembly with SIMD) and fft.js do only the FFT, so tuned JavaScript does their other stages, and both must
give livefig's result. Meyda has other filters and another logarithm, so it is only timed, at the same sizes.
"""

import shutil
import sys
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from playwright.sync_api import Page

from livefig.runtime.deno import get_deno_environment, run_deno
from sims.audio import MelAnalyser

from .harness import BenchmarkSite, call_baseline, measure_interleaved, print_table, serve_benchmark_site
from .workloads.mfcc.model import HOP_LENGTH, SAMPLE_RATE, MfccWorkload

PFFFT_PACKAGE, PFFFT_VERSION = "@echogarden/pffft-wasm", "0.4.2"
LIBRARY_ENTRY = 'export { default as FFT } from "npm:fft.js@4.0.4"; export { default as Meyda } from "npm:meyda@5.6.3";'
PEERS = ("PFFFT", "fft.js", "Meyda")
#: The frame count, FFT size and filter count: one step of the figure, its history, 30 s, and librosa's default sizes.
CASES = [(1, 512, 26), (188, 512, 26), (1875, 512, 26), (188, 2048, 128)]
#: How many samples each side transforms in one round.
SAMPLES_PER_ROUND = 2_000_000


def fetch_baselines(site: BenchmarkSite) -> None:
    directory = site.directory / "baselines"
    (entry := directory / "entry.js").write_text(LIBRARY_ENTRY)
    bundled = run_deno("bundle", "--platform=browser", entry, failure="Could not fetch fft.js and Meyda.")
    (directory / "sound-libraries.js").write_text(bundled)
    run_deno("cache", f"npm:{PFFFT_PACKAGE}@{PFFFT_VERSION}", failure="Could not fetch PFFFT.")
    package = next(Path(get_deno_environment()["DENO_DIR"], "npm").glob(f"**/{PFFFT_PACKAGE}/{PFFFT_VERSION}"))
    shutil.copytree(package / "dist" / "simd", directory / "pffft", dirs_exist_ok=True)


def build_baseline_job(model: MfccWorkload) -> dict[str, Any]:
    analyser = MelAnalyser(SAMPLE_RATE, model.fft_size, model.filter_count, htk=True)
    bins = [np.flatnonzero(row)[[0, -1]] + (0, 1) for row in analyser.filters]
    arrays = {"samples": model.samples, "window": analyser.window, "dct": analyser.dct, "bins": np.array(bins)}
    arrays["weights"] = analyser.filters[analyser.filters > 0]
    return {name: array.ravel().tolist() for name, array in arrays.items()} | {
        "sampleRate": SAMPLE_RATE,
        "hopLength": HOP_LENGTH,
        "frameCount": model.frame_count,
        "fftSize": model.fft_size,
        "filterCount": model.filter_count,
        "coefficientCount": len(analyser.dct),
    }


def compare_mfcc(page: Page, frame_count: int, fft_size: int, filter_count: int) -> tuple[Any, ...]:
    call_js = partial(call_baseline, page, "sound.js")
    case = {"frame_count": frame_count, "fft_size": fft_size, "filter_count": filter_count}
    runs = max(1, SAMPLES_PER_ROUND // (max(frame_count, 8) * fft_size))
    page.evaluate("(settings) => livefig.set(settings)", case | {"runs": runs})
    call_js("setJob", build_baseline_job(MfccWorkload(**case)))

    def time_peer(name: str) -> float:
        return float(call_js("timeMfcc", {"name": name, "runs": max(1, runs // 20) if name == "Meyda" else runs}))

    timers: dict[str, Any] = {name: partial(time_peer, name) for name in PEERS}
    ms = measure_interleaved(timers | {"livefig": lambda: page.evaluate("livefig.step(1)")["ms"] / runs}, warm_up=3)
    expected = page.evaluate("livefig.call('get_mfcc')")
    for name in PEERS[:2]:
        time_peer(name)
        if not np.allclose(call_js("getOutput", None), expected, 0, 0.01):
            sys.exit(f"With {case}, {name} and compute_mfcc disagree.")
    return frame_count, fft_size, filter_count, 1000 * ms["livefig"], *(ms[name] / ms["livefig"] for name in PEERS)


def measure_speedup(site: BenchmarkSite, large: bool) -> float:
    fetch_baselines(site)
    with site.open_figure("mfcc") as page:
        return float(min(compare_mfcc(page, *CASES[2 if large else 1])[4:]))


def main() -> None:
    with serve_benchmark_site("mfcc") as site:
        fetch_baselines(site)
        with site.open_figure("mfcc") as page:
            rows = [compare_mfcc(page, *case) for case in CASES]
    print_table("MFCCs, and how many times as fast", ["Frames", "FFT size", "Filters", "livefig (µs)", *PEERS], rows)


if __name__ == "__main__":
    main()
