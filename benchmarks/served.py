"""The round trip of one step under `panel serve`, against the same figure on Pyodide and a bare Panel component."""

from functools import partial
from typing import Any

import panel as pn
from playwright.sync_api import Page

from livefig.dev import static_server
from livefig.figures import cloth, gravity

from .harness import TIMEOUT_MS, measure_interleaved, print_table, serve_benchmark_site

FIGURES = {"gravity": gravity.figure, "cloth": cloth.figure}
TRIP_COUNT = 20
#: Waits between trips, as the clock does, so that the server's rate limit is not what is timed.
TIME_STEPS = """async (root, trips) => {
  const figure = root.livefig ?? livefig, durationsMs = [];
  for (let trip = 0; trip < trips; trip++) {
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve, 20)));
    const startMs = performance.now();
    await figure.step(1);
    durationsMs.push(performance.now() - startMs);
  }
  return durationsMs.sort((a, b) => a - b)[trips >> 1];
}"""


class Echo(pn.custom.JSComponent):
    """Panel's own way to send a message and answer it, with no work and no data."""

    _esm = """export function render({ model, el }) {
      let resolveReply;
      model.on("msg:custom", () => resolveReply());
      el.className = "livefig";
      el.dataset.state = "live";
      el.livefig = { step: () => new Promise((resolve) => { resolveReply = resolve; model.send_msg(1); }) };
    }"""

    def _handle_msg(self, data: Any) -> None:
        self._send_msg(data)


def measure_round_trip_ms(page: Page) -> float:
    return page.locator(".livefig[data-state=live]").evaluate(TIME_STEPS, TRIP_COUNT, timeout=TIMEOUT_MS)


def main() -> None:
    def create_app(name: str) -> Any:
        # Panel calls a plain function for each session, but not a partial.
        return lambda: FIGURES[name]().panel(paused=True)

    apps = {name: create_app(name) for name in FIGURES} | {"echo": lambda: Echo()}
    with static_server.create_listener() as probe:
        port = probe.getsockname()[1]
    server_options = {"address": "127.0.0.1", "port": port, "websocket_origin": f"127.0.0.1:{port}"}
    server = pn.serve(apps, threaded=True, show=False, verbose=False, **server_options)
    rows = []
    try:
        with serve_benchmark_site() as site:
            for name in FIGURES:
                with (
                    site.open_figure(name) as built_page,
                    site.open_page() as served_page,
                    site.open_page() as echo_page,
                ):
                    served_page.goto(f"http://127.0.0.1:{port}/{name}")
                    echo_page.goto(f"http://127.0.0.1:{port}/echo")
                    pages = {"served": served_page, "built": built_page, "echo": echo_page}
                    ms = measure_interleaved(
                        {key: partial(measure_round_trip_ms, page) for key, page in pages.items()}, rounds=3
                    )
                    rows.append([name, *ms.values(), ms["served"] / ms["built"]])
    finally:
        server.stop()
    columns = ["Figure", "panel serve (ms)", "Pyodide (ms)", "Empty Panel message (ms)", "panel serve / Pyodide"]
    print_table("One step, from asking for it to having its frame", columns, rows)


if __name__ == "__main__":
    main()
