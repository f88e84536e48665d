"""Time `draw-a-curve`'s training against TensorFlow.js, in Chromium: `python -m benchmarks.training`.

Both sides train the same network by Adam on 256 points, in float32 on one thread. The figure's time is that of whole
steps, with its shuffling and its record of the loss.
"""

import itertools
import shutil
import sys
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from playwright.sync_api import Page

from livefig.runtime.javascript import fetch_npm_package
from sims.figures.draw_a_curve.model import DrawACurve
from sims.network import Network, Trainer

from .harness import (
    WAIT_FOR_PAINT,
    BenchmarkSite,
    get_baseline_url,
    measure_interleaved,
    print_table,
    run_in_worker,
    serve_benchmark_site,
)

TFJS_VERSION = "4.22.0"
TFJS_FILES = {"tfjs": "tf.es2017.min.js", "tfjs-backend-wasm": "tf*-backend-wasm*"}
BACKENDS = ("wasm", "cpu")
#: How many times as fast each (layers, units) should be.
TARGETS = {(1, 32): 5, (1, 256): 5, (3, 64): 2}
POINT_COUNT, RATE, ROUND_COUNT, CHECKED_EPOCHS = 256, 0.001, 5, 3
X = np.linspace(-1, 1, POINT_COUNT)
Y = np.sin(7 * X) / 2

#: Each backend has a worker of its own, since workers are keyed by their source.
RUN_BASELINE = """async ({ url, job }) => { // BACKEND
  if (job) {
    globalThis.network = await (await import(url)).createNetwork(job);
    network.train(job.orders.length);
    return network.predict();
  }
  const startMs = performance.now();
  let epochs = 0;
  for (; performance.now() - startMs < 100; epochs++) network.train(1);
  return 1000 * epochs / (performance.now() - startMs);
}"""
#: It waits until the frame is drawn, so that drawing does not slow the baseline.
MEASURE_FIGURE = f"""async (steps) => {{
  const before = livefig.readouts.epochs;
  const {{ ms }} = await livefig.step(steps);
  await {WAIT_FOR_PAINT};
  return 1000 * (livefig.readouts.epochs - before) / ms;
}}"""


def fetch_tfjs(output_directory: Path) -> None:
    output_directory.mkdir(exist_ok=True)
    for package, pattern in TFJS_FILES.items():
        for path in (fetch_npm_package(f"@tensorflow/{package}", TFJS_VERSION) / "dist").glob(pattern):
            shutil.copy(path, output_directory)


def run_baseline(page: Page, backend: str, **request: object) -> Any:
    return run_in_worker(page, RUN_BASELINE.replace("BACKEND", backend), request)


def start_baselines(page: Page, network: Network, batch_size: int) -> float:
    """Train both sides from the same weights on the same batches. Return their relative difference."""
    layers = [[part.tolist() for part in pair] for pair in network.get_layers(network.weights)]
    initial_predictions, trainer, orders = network.predict(X), Trainer(network, "adam", RATE, 0.9, batch_size), []
    trainer.set_data(X, Y)
    for epoch in range(CHECKED_EPOCHS):
        trainer.train(1e12, epoch + 1)
        orders.append(trainer.order.tolist())
    job = {"layers": layers, "activation": network.activation, "rate": RATE, "batchSize": batch_size}
    job |= {"x": X.tolist(), "y": Y.tolist(), "orders": orders}
    url = get_baseline_url(page, "training.js")
    baseline_predictions = np.array(
        [run_baseline(page, name, url=url, job={**job, "backend": name}) for name in BACKENDS]
    )
    predictions = network.predict(X)
    return float(np.abs(baseline_predictions - predictions).max() / np.abs(predictions - initial_predictions).max())


def matches_host(page: Page, settings: dict[str, Any]) -> bool:
    """Return whether the browser's trainer agrees with the host's, which was checked against TensorFlow.js."""
    model = DrawACurve(**settings)
    for _ in range(3):
        model.step()
    host, browser = model.readouts(), page.evaluate("livefig.step(3).then(() => livefig.readouts)")
    return browser["points"] == POINT_COUNT and all(
        np.isclose(host[key], browser[key], 1e-3) for key in ("epochs", "loss")
    )


def compare_with_baseline(page: Page, layers: int, units: int, activation: str, batch_size: int) -> list[Any]:
    """Return a row of the table. The ratio comes last."""
    network, name = Network(units, layers, activation), f"{layers} x {units} {activation}"
    if not (relative_error := start_baselines(page, network, batch_size)) < 0.001:
        sys.exit(f"For {name}, the two fits differ by {relative_error:.2%} of their change in training.")
    settings = {"layers": layers, "units": units, "activation": activation, "batch_size": batch_size}
    settings |= {"optimizer": "adam", "rate": RATE, "max_epochs": 10_000_000}
    page.evaluate("(settings) => livefig.set(settings).then(livefig.reset)", settings)
    if not matches_host(page, settings):
        sys.exit(f"For {name}, the figure is not training as the host does on {POINT_COUNT} points.")
    # The figure's first steps are short on purpose.
    page.evaluate("livefig.step(100)")
    candidates = {name: partial(run_baseline, page, name) for name in BACKENDS}
    speeds = measure_interleaved({**candidates, "livefig": partial(page.evaluate, MEASURE_FIGURE, 30)}, ROUND_COUNT)
    ratio = speeds["livefig"] / max(speeds[name] for name in BACKENDS)
    return [name, batch_size, *(f"{speed:,.0f}" for speed in speeds.values()), f"{relative_error:.0e}", ratio]


def measure_speedup(site: BenchmarkSite, large: bool) -> float:
    fetch_tfjs(site.directory / "baselines" / "tfjs")
    with site.open_bare_figure("draw-a-curve") as page:
        return compare_with_baseline(page, 3 if large else 1, 64, "tanh", POINT_COUNT)[-1]


def main() -> None:
    rows, has_missed_target = [], False
    with serve_benchmark_site("draw-a-curve") as site, site.open_bare_figure("draw-a-curve") as page:
        fetch_tfjs(site.directory / "baselines" / "tfjs")
        for size, activation, batch_size in itertools.product(TARGETS, ("relu", "tanh"), (32, POINT_COUNT)):
            rows.append(compare_with_baseline(page, *size, activation, batch_size))
            has_missed_target |= rows[-1][-1] < TARGETS[size]
    columns = ["Network", "Batch", "TF.js wasm", "TF.js cpu", "livefig", "Fits differ by", "Times as fast"]
    print_table("Epochs a second", columns, rows)
    if has_missed_target:
        sys.exit("The targets are 5 times as fast with one hidden layer, and twice with three.")


if __name__ == "__main__":
    main()
