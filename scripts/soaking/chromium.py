"""Runs a plan in Chromium, and measures the worker and the page after each lap."""

from collections.abc import Iterable
from pathlib import Path

from playwright.sync_api import Browser, CDPSession, ConsoleMessage, Error, Page

from .plan import Action
from .result import HEAP, NODES, PYTHON, WORKER, SoakResult

SCRIPT_DIRECTORY = Path(__file__).parent
#: Small, since without a graphics card each pixel costs time.
VIEWPORT = 360, 640
TIMEOUT_MS = 180_000
MEASURE_PYTHON_HEAP = "(source) => pyodide.runPython(`${source}\nmeasure_live_bytes()`)"


def run_soak(browser: Browser, url: str, laps: Iterable[list[Action]]) -> SoakResult:
    result = SoakResult()

    def record_console_message(message: ConsoleMessage) -> None:
        # The software renderer reports its own slowness.
        if "GL Driver Message" not in message.text:
            result.errors.append(f"console: {message.text}")

    with browser.new_context(viewport={"width": VIEWPORT[0], "height": VIEWPORT[1]}) as context:
        context.add_init_script(path=SCRIPT_DIRECTORY / "frames.js")
        page = context.new_page()
        page.on("console", record_console_message)
        page.on("pageerror", lambda error: result.errors.append(f"uncaught: {error.stack or error}"))
        session = context.new_cdp_session(page)
        try:
            page.goto(f"{url}?paused=1", timeout=TIMEOUT_MS)
            page.wait_for_selector("html:not([data-state=loading])", state="attached", timeout=TIMEOUT_MS)
            for lap in laps:
                totals = {"steps": result.steps, "resets": result.resets}
                totals = page.evaluate((SCRIPT_DIRECTORY / "session.js").read_text("utf-8"), [lap, totals])
                result.steps, result.resets = totals["steps"], totals["resets"]
                result.samples.append(measure_memory(page, session))
        except Error as error:
            result.errors.append(error.message)
    return result


def measure_memory(page: Page, session: CDPSession) -> dict[str, float]:
    (worker,) = page.workers
    session.send("HeapProfiler.collectGarbage")
    heap = session.send("Runtime.getHeapUsage")
    sizes = {
        PYTHON: worker.evaluate(MEASURE_PYTHON_HEAP, (SCRIPT_DIRECTORY / "heap_size.py").read_text("utf-8")),
        WORKER: worker.evaluate("pythonMemory.buffer.byteLength"),
        # Typed arrays keep their bytes outside the heap proper.
        HEAP: heap["usedSize"] + heap["backingStorageSize"],
    }
    nodes = session.send("Memory.getDOMCounters")["nodes"]
    return {name: round(size / 1e6, 2) for name, size in sizes.items()} | {NODES: nodes}
