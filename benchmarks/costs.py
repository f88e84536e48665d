"""What one figure costs its reader, in Chromium: time to `live`, bytes, memory, a step, its frame, and a drag."""

import gzip
import statistics
from typing import Any, NamedTuple
from urllib.parse import unquote, urlencode

from playwright.sync_api import Page

from scripts.browsers.probes import FIND_GRIP, get_drag_grips
from sims.toolkit.url_state import MAX_VALUE_LENGTH

from .harness import WAIT_FOR_PAINT, BenchmarkSite, wait_until_live

PLAYING_MS, STEP_COUNT, MOVE_COUNT = 2000, 25, 9
#: Records when the figure went live, on the page's clock and on the system's.
RECORD_LIVE_TIME = """new MutationObserver(() => {
  if (document.documentElement?.dataset.state === "live") globalThis.live ??= [performance.now(), Date.now()];
}).observe(document, { subtree: true, attributeFilter: ["data-state"] })"""
#: Records the times of the page's last request to the worker, of the last reply, and of the last pointer move.
RECORD_MESSAGE_TIMES = """{
  const port = MessagePort.prototype, post = port.postMessage;
  const { set } = Object.getOwnPropertyDescriptor(port, "onmessage");
  port.postMessage = function (...parts) {
    if (typeof parts[0] === "string") globalThis.requestMs ??= performance.now();
    return post.apply(this, parts);
  };
  Object.defineProperty(port, "onmessage", { set(listener) {
    set.call(this, listener && ((event) => {
      if (event.data instanceof ArrayBuffer) globalThis.replyMs = performance.now();
      listener(event);
    }));
  } });
  addEventListener("pointermove", () => globalThis.movedMs = performance.now(), true);
}"""
ONE_STEP = f"""async () => {{
  if (livefig.readouts.status !== "running") await livefig.reset();
  await {WAIT_FOR_PAINT};
  globalThis.requestMs = undefined;
  const {{ ms }} = await livefig.step(1);
  return [ms, replyMs - requestMs];
}}"""
PLAY = """async (durationMs) => {
  await livefig.reset();
  await livefig.play();
  for (const end = performance.now() + durationMs; performance.now() < end;) {
    await new Promise(requestAnimationFrame);
    if (livefig.readouts.status !== "running") await livefig.reset();
  }
  await livefig.pause();
}"""


class Costs(NamedTuple):
    step_ms: float
    #: From the page's request to the reply's arrival, less the step.
    transfer_ms: float
    #: From a move of the pointer to the arrival of the frame that shows it; None if there is nothing to drag.
    drag_ms: float | None
    live_s: float
    gzipped_mb: float
    #: Python's memory and the page's heap.
    memory_mb: float


def measure_startup(site: BenchmarkSite, page: Page, url: str) -> tuple[float, float]:
    """Open a figure's page. Return the seconds until it was live, and the gzipped megabytes asked for before then."""
    requests: list[Any] = []
    page.context.on("request", lambda request: requests.append(request))
    page.add_init_script(RECORD_LIVE_TIME)
    page.goto(url, wait_until="commit")
    wait_until_live(page)
    page.wait_for_load_state("networkidle")
    # A font may still be on its way, and a later visit would be charged for the rest of it.
    page.evaluate("document.fonts.ready.then(() => null)")
    live_ms, live_at = page.evaluate("live")
    urls = {request.url for request in requests if request.timing["startTime"] < live_at}
    paths = [site.directory / unquote(url.removeprefix(site.url).partition("?")[0]) for url in urls if site.url in url]
    contents = [path.read_bytes() for path in paths if path.is_file()]
    return live_ms / 1000, sum(min(len(data), len(gzip.compress(data, 6))) for data in contents) / 1e6


def measure_playing_memory_mb(page: Page) -> float:
    """Play, and return the memory then in use."""
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable")
    page.evaluate(PLAY, PLAYING_MS)
    session.send("HeapProfiler.collectGarbage")
    metrics = {metric["name"]: metric["value"] for metric in session.send("Performance.getMetrics")["metrics"]}
    python = page.workers[0].evaluate("pythonMemory.buffer.byteLength")
    return (python + metrics["JSHeapUsedSize"]) / 1e6


def measure_drag_ms(page: Page) -> float | None:
    grips = get_drag_grips(has_prose_stage=page.locator(".prose").count() > 0)
    if not (position := page.evaluate(FIND_GRIP, [grips, [0.5, 0.5]])):
        return None
    x, y = position
    page.mouse.move(x, y)
    page.mouse.down()
    page.evaluate(f"livefig.set({{}}).then(() => {WAIT_FOR_PAINT})")
    # A drag that the model does not claim turns the camera, which the worker never hears of.
    if not page.get_attribute("[data-stage]", "data-grip"):
        return None
    latencies_ms = []
    for move in range(1, MOVE_COUNT + 1):
        page.evaluate(WAIT_FOR_PAINT)
        page.mouse.move(x + 6 * move, y - 2 * move)
        page.wait_for_function("replyMs > movedMs", polling=50, timeout=10_000)
        latencies_ms.append(page.evaluate("replyMs - movedMs"))
    page.mouse.up()
    return statistics.median(latencies_ms)


def measure_costs(site: BenchmarkSite, name: str, settings: dict[str, object]) -> Costs:
    """Open a figure with an empty cache, and measure it."""
    in_link = {key: value for key, value in settings.items() if len(str(value)) < MAX_VALUE_LENGTH}
    with site.open_page() as page:
        page.add_init_script(RECORD_MESSAGE_TIMES)
        live_s, gzipped_mb = measure_startup(site, page, f"{site.url}{name}/index.html?paused=1&{urlencode(in_link)}")
        page.evaluate("(settings) => livefig.set(settings)", settings)
        # Playing comes first, since the browser optimises Python's own code only once it has been in use.
        memory_mb = measure_playing_memory_mb(page)
        page.evaluate("livefig.reset().then(() => livefig.step(60))")
        step_ms, round_trip_ms = map(
            statistics.median, zip(*(page.evaluate(ONE_STEP) for _ in range(STEP_COUNT)), strict=True)
        )
        return Costs(step_ms, round_trip_ms - step_ms, measure_drag_ms(page), live_s, gzipped_mb, memory_mb)
