"""Time the spam filters in Chromium, from an edit to its answer: `python -m benchmarks.spam [MESSAGES ...]`."""

import random
import sys
from itertools import accumulate, count

from playwright.sync_api import Page

from sims.figures.spam.settings import DEFAULT_MESSAGE, METHODS

from .harness import measure_interleaved, print_table, serve_benchmark_site

SIZES = (72, 6000)
FRAME_MS = 1000 / 60
TIME_SET_SETTINGS = """async (settings) => {
  const startMs = performance.now();
  await livefig.set(settings);
  return performance.now() - startMs;
}"""


def generate_messages(message_count: int, label: int) -> str:
    """Messages of 15 words whose frequencies follow Zipf's law. A third of the words depend on the class."""
    rng, ranks = random.Random(label), range(1, 10_000)
    weights = list(accumulate(1 / rank for rank in ranks))
    rows = (rng.choices(ranks, cum_weights=weights, k=15) for _ in range(message_count))
    return "\n".join(" ".join(f"w{rank + label * (rank % 3 == 0)}" for rank in row) for row in rows)


def measure_latency(page: Page, message_count: int, method: str) -> tuple[int, str, float, float, float]:
    """Return the size, the method, the time for a keystroke in ms and in frames, and the time to retrain."""
    spam, serial = generate_messages(message_count // 2, 1), count()
    page.evaluate(
        TIME_SET_SETTINGS,
        {"method": method, "spam_messages": spam, "ham_messages": generate_messages(message_count // 2, 0)},
    )
    times = measure_interleaved(
        {
            "typing": lambda: page.evaluate(TIME_SET_SETTINGS, {"message": f"{DEFAULT_MESSAGE} w{next(serial)}"}),
            "training": lambda: page.evaluate(TIME_SET_SETTINGS, {"spam_messages": f"{spam} w{next(serial)}"}),
        },
        rounds=5,
    )
    return message_count, method, times["typing"], times["typing"] / FRAME_MS, times["training"]


def main() -> None:
    sizes = [int(size) for size in sys.argv[1:]] or SIZES
    with serve_benchmark_site("spam") as site, site.open_figure("spam") as page:
        rows = [measure_latency(page, size, method) for size in sizes for method in METHODS.values()]
    print_table("Spam", ("messages", "filter", "keystroke (ms)", "frames", "training and folds (ms)"), rows)


if __name__ == "__main__":
    main()
