"""Time `build_code` on the host, and a keystroke in the figure in Chromium: `python -m benchmarks.huffman`.

The figure has no hot loop, and so no kernel to set against JavaScript.
"""

import random
import sys
import time
from functools import partial
from itertools import count

from playwright.sync_api import Page

from sims.figures.huffman.settings import MAX_TEXT_LENGTH, SAMPLES
from sims.huffman import build_code

from .harness import measure_interleaved, print_table, serve_benchmark_site
from .spam import TIME_SET_SETTINGS

LENGTHS = (1_000_000, 4_000_000, 16_000_000)
#: The limit on the time per character of the longest text, over that of the shortest.
MAX_TIME_RATIO = 2


def generate_text(length: int, alphabet_size: int = 500) -> str:
    """Return `length` characters whose frequencies follow Zipf's law."""
    alphabet = [chr(0x4E00 + rank) for rank in range(alphabet_size)]
    return "".join(random.Random(0).choices(alphabet, [1 / (rank + 1) for rank in range(alphabet_size)], k=length))


def measure_build_ms(text: str) -> float:
    start_s = time.process_time()
    build_code(text)
    return 1000 * (time.process_time() - start_s)


def measure_keystroke_ms(page: Page, text: str) -> float:
    """Return the time from a change of the last character to the arrival of its frame."""
    serial = count()
    timers = {"typing": lambda: page.evaluate(TIME_SET_SETTINGS, {"text": f"{text}{next(serial) % 10}"})}
    return measure_interleaved(timers, warm_up=3)["typing"]


def main() -> None:
    texts = [SAMPLES["seashells"], SAMPLES["multilingual"], generate_text(MAX_TEXT_LENGTH - 1)]
    with serve_benchmark_site("huffman") as site, site.open_figure("huffman") as page:
        rows = [(len(text), len(set(text)), measure_keystroke_ms(page, text)) for text in texts]
    print_table("A keystroke", ("Characters", "Distinct", "ms"), rows)

    text = generate_text(LENGTHS[0])
    timers = {str(length): partial(measure_build_ms, text * (length // len(text))) for length in LENGTHS}
    times_ms = measure_interleaved(dict(timers), rounds=3, warm_up=0, summary=min).values()
    ns_per_character = [1e6 * ms / length for ms, length in zip(times_ms, LENGTHS, strict=True)]
    print_table("build_code", ("Characters", "ns each"), zip(LENGTHS, ns_per_character, strict=True))
    if ns_per_character[-1] > MAX_TIME_RATIO * ns_per_character[0]:
        sys.exit(f"The time per character grew by more than {MAX_TIME_RATIO} times.")


if __name__ == "__main__":
    main()
