// Mouse and touch input for a chart's tooltips, tap tools and legend. A vertical swipe and the wheel scroll the page.

import { createInspector } from "../stages/plot/inspector.js";
import { listenToDismissal, locateEvent } from "./pointer.js";

/** @param {any} view A Bokeh plot's view. @param {AbortSignal} signal */
export function listenToChartPointer(view, signal) {
  const inspector = createInspector(view);
  if (!inspector) return;
  const element = /** @type {HTMLElement} */ (view.el.parentElement);
  view.el.inert = true;
  element.style.touchAction = "pan-y pinch-zoom";

  /** @param {PointerEvent} event */
  const inspectEvent = (event) => {
    const point = locateEvent(element, event);
    element.style.cursor = inspector.findLegendEntry(point.x, point.y) ? "pointer" : "";
    inspector.inspect(point.x, point.y, point);
  };
  element.addEventListener("pointerdown", inspectEvent);
  element.addEventListener("pointermove", inspectEvent);
  element.addEventListener("click", (event) => {
    const point = locateEvent(element, event);
    inspector.click(point.x, point.y, point);
  });
  element.addEventListener("pointercancel", () => inspector.clear());
  listenToDismissal(element, () => inspector.clear(), signal);
}
