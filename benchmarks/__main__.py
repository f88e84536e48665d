"""One table of every figure, small and large: `python -m benchmarks [NAME ...]`. It fails if a target is missed."""

import sys
from collections.abc import Iterator

import click

from livefig import manifest
from sims.normalize.language_model import ENGLISH_PATH

from . import cold_serve, frame_rate, startup
from .costs import Costs, measure_costs
from .harness import ROOT, BenchmarkSite, print_table, serve_benchmark_site
from .workload_sizes import WORKLOADS, Workloads

MAX_TRANSFER_MS, MAX_STEP_MS, FRAME_MS = 1.5, 6.0, 1000 / 60
#: The data that a figure may download besides `startup.MAX_DOWNLOAD_MB`.
DATA_MB = {"normalize": ENGLISH_PATH.stat().st_size / 1e6}
COLUMNS = ["Figure", "Size", "Playing (fps)", "Dragging (fps)", "Step (ms)", "Transfer (ms)", "Drag (ms)"]
COLUMNS += ["First visit", "Warm visit", "Gzipped (MB)", "Memory (MB)", "Growth", "Times as fast", "As"]

#: {column: value}
type Row = dict[str, object]


def compute_growth(small: Costs, large: Costs) -> float:
    """How many times as long a step with its frame, or a drag, has become."""
    drags = large.drag_ms / small.drag_ms if large.drag_ms and small.drag_ms else 0
    return max(drags, (large.step_ms + large.transfer_ms) / (small.step_ms + small.transfer_ms))


def format_costs(costs: Costs) -> Row:
    row: Row = {"Step (ms)": costs.step_ms, "Transfer (ms)": costs.transfer_ms, "Drag (ms)": costs.drag_ms or ""}
    return row | {"Gzipped (MB)": costs.gzipped_mb, "Memory (MB)": round(costs.memory_mb)}


def measure_defaults(site: BenchmarkSite, name: str, wheel: str, missed: list[str]) -> tuple[Costs, Row]:
    """Return a figure's costs and row at its defaults, and add to `missed`. `wheel` is the bare page's NumPy."""
    with startup.serve_uncompressed(site) as plain_url:
        stock_s = startup.measure_stock_s(site, plain_url, wheel)
    costs = measure_costs(site, name, {})
    first_ratio, warm_ratio = costs.live_s / stock_s, startup.measure_reload_s(site, f"{site.url}{name}/") / stock_s
    with frame_rate.use_software_rendering(site) as software_site:
        rates = frame_rate.measure_frame_rates(software_site, name)
    limits = {
        "transfer (ms)": (costs.transfer_ms, MAX_TRANSFER_MS),
        "a step with its frame (ms)": (costs.step_ms + costs.transfer_ms, MAX_STEP_MS),
        "a drag (ms)": (costs.drag_ms or 0, FRAME_MS),
        "the first visit": (first_ratio, startup.MAX_RATIOS["first visit"]),
        "a warm visit": (warm_ratio, startup.MAX_RATIOS["reload"]),
        "the download (MB)": (costs.gzipped_mb, startup.MAX_DOWNLOAD_MB + DATA_MB.get(name, 0)),
    }
    missed += [
        f"{name}: {key} is {value:.2f}, over {limit:.2f}" for key, (value, limit) in limits.items() if value > limit
    ]
    missed += frame_rate.list_missed_rates(name, rates)
    row: Row = {"Playing (fps)": round(rates.playing.fps), "First visit": first_ratio, "Warm visit": warm_ratio}
    return costs, row | ({"Dragging (fps)": round(rates.dragging.fps)} if rates.dragging else {})


def measure_figure(
    site: BenchmarkSite, name: str, workloads: Workloads, wheel: str, missed: list[str]
) -> Iterator[Row]:
    """Yield a figure's rows, and add to `missed`."""
    default_costs, default_row = measure_defaults(site, name, wheel, missed)
    jobs = {"small": workloads.small, "large": workloads.large}
    costs = {"default": default_costs} | {size: measure_costs(site, name, job) for size, job in jobs.items() if job}
    small = "small" if workloads.small else "default"
    for size, cost in costs.items():
        row = {"Figure": name, "Size": size} | format_costs(cost) | (default_row if size == "default" else {})
        if size == "large":
            growth = compute_growth(costs[small], cost)
            row["Growth"] = f"{growth:.1f} of {workloads.work:g}"
            if growth > workloads.work:
                missed.append(f"{name}: the large job's cost grew {row['Growth']} times")
        if workloads.measure_speedup and size in {small, "large"}:
            ratio = workloads.measure_speedup(site, size == "large")
            row |= {"Times as fast": ratio, "As": workloads.peer}
            if ratio < workloads.target:
                missed.append(
                    f"{name}, {size}: {ratio:.1f} times as fast as {workloads.peer}, under {workloads.target:g}"
                )
        yield row


@click.command()
@click.argument("names", nargs=-1)
def main(names: tuple[str, ...]) -> None:
    all_names = [entry.name for _, entry in manifest.load_manifest(ROOT).iter_entries()]
    selected = {name: WORKLOADS.get(name, Workloads({}, 1)) for name in names or all_names}
    rows: list[list[object]] = []
    missed: list[str] = []
    with serve_benchmark_site(
        *selected, *(workloads.workload for workloads in selected.values() if workloads.workload)
    ) as site:
        wheel = startup.install_stock(site.directory / "stock")
        for name, workloads in selected.items():
            for row in measure_figure(site, name, workloads, wheel, missed):
                rows.append([row.get(column, "") for column in COLUMNS])
                print(
                    *(f"{cell:.2f}" if isinstance(cell, float) else cell for cell in rows[-1]),
                    sep=" | ",
                    file=sys.stderr,
                )
        print_table("Every figure", COLUMNS, rows)
        if not names:
            missed += cold_serve.report_cold_serve(site.browser)
    sys.exit("\n".join(["Missed:", *missed]) if missed else 0)


if __name__ == "__main__":
    main()
