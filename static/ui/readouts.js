// Shows the readouts and the side charts, ten times a second at most.

import { applyChartView } from "../stages/plot/chart-view.js";
import { listenToChartPointer } from "../input/chart-pointer.js";
import { queryRequired, setText } from "../util/dom.js";
import { formatForDisplay } from "../util/format.js";
import { staggerPaints } from "../stages/plot/chart-painter.js";
import { throttle } from "../util/throttle.js";
import { translate } from "../util/config.js";

/** @import { BoundPlot } from "../stages/plot/bound-plot.js" */
/** @import { Session } from "../client/session.js" */

const REFRESH_MS = 100;
/** An off-screen chart is still updated, for printing and for full-page screenshots. */
const OFFSCREEN_REFRESH_MS = 1000;

/**
 * @param {HTMLElement} root
 * @param {BoundPlot[]} charts
 * @param {Session} session
 * @param {AbortSignal} signal
 */
export function bindReadouts(root, charts, session, signal) {
  const cells = /** @type {NodeListOf<HTMLElement>} */ (root.querySelectorAll("[data-readout]"));
  for (const chart of charts) bindChart(chart, session, signal);

  const refresh = throttle(REFRESH_MS, () => {
    const values = session.readouts;
    for (const cell of cells) {
      const { readout = "", digits = 3 } = cell.dataset, value = values[readout];
      const text = typeof value === "boolean"
        ? (value ? translate("boolean_true") : translate("boolean_false"))
        : value;
      setText(
        cell,
        typeof value === "number" ? formatForDisplay(value, Number(digits)) : text ?? (cell.closest("dd") ? "–" : ""),
      );
    }
    setText(
      queryRequired(root, ".message"),
      values.message || (values.status === "diverged" ? translate("diverged") : ""),
    );
  });
  session.on("frame", refresh);
  refresh();
}

/**
 * Update `chart` when its layers change, and give it pointer input.
 * @param {BoundPlot} chart
 * @param {Session} session
 * @param {AbortSignal} signal
 */
function bindChart(chart, session, signal) {
  listenToChartPointer(chart.view, signal);
  staggerPaints(chart.view);
  const staleLayers = new Set(Object.keys(session.frame));
  function updateChart() {
    if (signal.aborted) return;
    const viewLayer = chart.view.model.tags[0].view;
    if (staleLayers.has(viewLayer)) applyChartView(chart.view, session.frame[viewLayer]);
    chart.updateSources(session.frame, (layer) => staleLayers.has(layer));
    staleLayers.clear();
  }
  const [refreshOnScreen, refreshOffScreen] = [REFRESH_MS, OFFSCREEN_REFRESH_MS].map((ms) => throttle(ms, updateChart));
  let refresh = refreshOnScreen;
  const observer = new IntersectionObserver((entries) => {
    refresh = entries[entries.length - 1].isIntersecting ? refreshOnScreen : refreshOffScreen;
    refresh();
  });
  observer.observe(chart.view.el);
  signal.addEventListener("abort", () => observer.disconnect());
  session.on("frame", (changed) => {
    for (const layer in changed) staleLayers.add(layer);
    refresh();
  });
  refresh();
}
