"""How long a jump to a date takes in the browser, as the first one on a page that has just opened.

Run it with `python -m benchmarks.solar`. The target is 300 ms.
"""

from functools import partial

from .harness import BenchmarkSite, measure_interleaved, print_table, serve_benchmark_site

JUMP_SCRIPT = """async (date) => {
  const start = performance.now();
  await livefig.set({ date });
  return performance.now() - start;
}"""
#: {name: (initial query, target date)}. The real trajectory is integrated from a waypoint, and 1904-09-06 is the
#: furthest date from one. An experiment is integrated from its epoch.
JUMPS = {
    "today to 1900": ("", "1900-01-01"),
    "today to 1904": ("", "1904-09-06"),
    "today to 2050": ("", "2050-12-31"),
    "today to 1900, relativity off": ("relativity=false", "1900-01-01"),
}


def measure_first_jump_ms(site: BenchmarkSite, query: str, date: str) -> float:
    with site.open_figure("solar-system", query) as page:
        return float(page.evaluate(JUMP_SCRIPT, date))


def main() -> None:
    with serve_benchmark_site("solar-system") as site:
        durations_ms = measure_interleaved(
            {name: partial(measure_first_jump_ms, site, *jump) for name, jump in JUMPS.items()}, 3, warm_up=0
        )
    print_table("The first jump on a fresh page", ["Jump", "ms"], durations_ms.items())


if __name__ == "__main__":
    main()
