"""Time the transformer's training against TensorFlow.js, and in play, in Chromium: `python -m benchmarks.transformer`.

Both sides train the same model from the same weights on the same batches, in float32 on one thread, and must give the
same losses. The figure's time is that of whole steps, which also build the batch, average the weights and test.
"""

import sys
from functools import partial
from typing import Any

from playwright.sync_api import Page

from livefig.dev.find_chromium import LAUNCH_ARGUMENTS, find_executable
from sims.figures.transformer import TransformerLab

from .frame_rate import SOFTWARE_RENDERING_ARGUMENTS, TARGET_FPS
from .harness import (
    BenchmarkSite,
    get_baseline_url,
    measure_interleaved,
    measure_step_ms,
    print_table,
    run_in_worker_after_paint,
    serve_benchmark_site,
    wait_until_live,
)
from .training import BACKENDS, fetch_tfjs

TARGET_SPEEDUP, TARGET_ACCURACY_PERCENT, TIME_LIMIT_S = 3, 90, 60
CHECKED_UPDATES, ROUND_COUNT = 12, 5
CASES: dict[str, dict[str, Any]] = {
    "Pig Latin, 2 x 32": {},
    "Text, 2 x 32": {"task": "text"},
    "Pig Latin, 3 x 48": {"layers": 3, "width": 48},
}
#: Each backend has a worker of its own, since workers are keyed by their source.
RUN_BASELINE = """async ({ url, job }) => { // BACKEND
  if (job) {
    globalThis.trainer = await (await import(url)).createTrainer(job);
    return job.batches.map(() => trainer.trainBatch());
  }
  const startMs = performance.now();
  let updateCount = 0;
  for (; performance.now() - startMs < 300; updateCount++) trainer.trainBatch();
  return (performance.now() - startMs) / updateCount;
}"""
#: Plays until the run ends or the time is up.
MEASURE_PLAY = """async ([targetPercent, limitS]) => {
  await livefig.play();
  const startMs = performance.now(), result = { targetS: null, longestFrameMs: 0 };
  let frameCount = 0, lastMs = startMs;
  while (lastMs - startMs < 1000 * limitS && livefig.readouts.status === "running") {
    await new Promise(requestAnimationFrame);
    result.longestFrameMs = Math.max(result.longestFrameMs, performance.now() - lastMs);
    lastMs = performance.now();
    frameCount++;
    if (livefig.readouts.accuracy >= targetPercent) result.targetS ??= (lastMs - startMs) / 1000;
  }
  const durationS = (lastMs - startMs) / 1000;
  return { ...result, durationS, fps: frameCount / durationS, accuracy: livefig.readouts.accuracy };
}"""


def run_baseline(page: Page, backend: str, **request: object) -> Any:
    return run_in_worker_after_paint(page, RUN_BASELINE.replace("BACKEND", backend), request)


def create_job(settings: dict[str, Any]) -> dict[str, Any]:
    """Return the figure's initial weights and first batches."""
    run = TransformerLab(**settings).run
    parameters = {name: values.tolist() for name, values in run.model.parameters.items()}
    parameters["output"] = [row[: len(run.task.alphabet)] for row in parameters["output"]]
    return {
        "architecture": list(run.model.architecture),
        "parameters": parameters,
        "batches": [[list(map(list, example)) for example in run.get_batch(i)] for i in range(CHECKED_UPDATES)],
        "rates": [run.get_learning_rate(i) for i in range(CHECKED_UPDATES)],
    }


def compare_with_baseline(site: BenchmarkSite, settings: dict[str, Any]) -> list[Any]:
    """Return each side's time for an update, the difference of their mean losses, and the speedup."""
    fetch_tfjs(site.directory / "baselines" / "tfjs")
    with site.open_bare_figure("transformer") as page:
        page.evaluate("(settings) => livefig.set(settings)", settings)
        loss = page.evaluate("(count) => livefig.step(count).then(() => livefig.readouts.loss)", CHECKED_UPDATES)
        url, job = get_baseline_url(page, "transformer.js"), create_job(settings)
        losses = [run_baseline(page, name, url=url, job=job | {"backend": name}) for name in BACKENDS]
        if not (error := max(abs(sum(values) / CHECKED_UPDATES - loss) for values in losses)) < 1e-4:
            sys.exit(f"For {settings}, the mean losses differ by {error:.1e}.")
        candidates = {name: partial(run_baseline, page, name) for name in BACKENDS}
        times = measure_interleaved({**candidates, "livefig": partial(measure_step_ms, page, 60)}, ROUND_COUNT)
    return [*times.values(), f"{error:.0e}", min(times[name] for name in BACKENDS) / times["livefig"]]


def measure_speedup(site: BenchmarkSite, large: bool) -> float:
    return compare_with_baseline(site, CASES["Pig Latin, 3 x 48"] if large else {})[-1]


def measure_play(site: BenchmarkSite) -> dict[str, Any]:
    """Play the figure's own page at the defaults, with software painting."""
    browser_type = site.browser.browser_type
    arguments = [*LAUNCH_ARGUMENTS, *SOFTWARE_RENDERING_ARGUMENTS]
    with browser_type.launch(executable_path=find_executable(), args=arguments) as browser:
        page = browser.new_page(viewport={"width": 1200, "height": 1000})
        page.goto(f"{site.url}transformer/index.html?paused=1")
        wait_until_live(page)
        return page.evaluate(MEASURE_PLAY, [TARGET_ACCURACY_PERCENT, TIME_LIMIT_S])


def main() -> None:
    with serve_benchmark_site("transformer") as site:
        rows: list[list[Any]] = [[name, *compare_with_baseline(site, settings)] for name, settings in CASES.items()]
        columns = ["Model", "TF.js wasm", "TF.js cpu", "livefig", "Losses differ by", "Times as fast"]
        print_table("Milliseconds an update", columns, rows)
        play = measure_play(site)
    columns = ["To 90% (s)", "Whole run (s)", "Final accuracy (%)", "fps", "Longest frame (ms)"]
    keys = ["targetS", "durationS", "accuracy", "fps", "longestFrameMs"]
    print_table("Playing at the defaults", columns, [[play[key] for key in keys]])
    if min(row[-1] for row in rows) < TARGET_SPEEDUP or play["targetS"] is None or play["fps"] < TARGET_FPS:
        sys.exit(
            f"The targets are {TARGET_SPEEDUP} times as fast, and 90% within {TIME_LIMIT_S} s at {TARGET_FPS} fps."
        )


if __name__ == "__main__":
    main()
