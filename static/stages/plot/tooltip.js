// Shows a plot's tooltip in the figure's theme, and keeps it inside the figure.

import { createElement } from "../../util/dom.js";
import { typesetElement } from "./math.js";

/**
 * One hit of a hover tool, at a position in the plot's pixels.
 * @typedef {{content: HTMLElement, x: number, y: number, colour?: string, hasMarker: boolean}} TooltipEntry
 */

const GAP_PX = 12;
/** Clears the fingertip. */
const TOUCH_GAP_PX = 28;
const MARGIN_PX = 4;

export class Tooltip {
  #view;
  #overlay = createElement("div", { className: "plot-overlay" });
  #box = createElement("div", { className: "plot-tooltip", role: "tooltip" });

  /** @param {any} view A Bokeh plot's view. */
  constructor(view) {
    this.#view = view;
  }

  /** @param {TooltipEntry[]} entries @param {TooltipEntry} anchor The entry to show it beside. @param {boolean} isTouch */
  show(entries, anchor, isTouch) {
    const overlay = this.#overlay, box = this.#box, container = this.#view.el.closest(".view, .chart");
    // Lines that share a layer have the same rows.
    const distinctEntries = [...new Map(entries.map((entry) => [entry.content.textContent, entry])).values()];
    box.replaceChildren(...distinctEntries.map(({ content, colour }) => {
      for (const label of content.querySelectorAll(".bk-tooltip-row-label")) {
        label.textContent = label.textContent.replace(/: $/, "");
        typesetElement(label);
      }
      const section = createElement("div", {});
      section.style.borderLeftColor = colour ?? "";
      section.append(content);
      return section;
    }));
    overlay.replaceChildren(box);
    if (!overlay.isConnected) container.append(overlay);

    const origin = overlay.getBoundingClientRect(), scale = origin.width / overlay.offsetWidth;
    const plotRect = this.#view.el.getBoundingClientRect();
    const plotX = (plotRect.x - origin.x) / scale, plotY = (plotRect.y - origin.y) / scale;
    const x = plotX + anchor.x, y = plotY + anchor.y, { offsetWidth: width, offsetHeight: height } = box;
    const maxLeft = overlay.offsetWidth - width - MARGIN_PX, maxTop = overlay.offsetHeight - height - MARGIN_PX;
    const isAbove = isTouch && y - height - TOUCH_GAP_PX >= MARGIN_PX;
    const left = isAbove ? x - width / 2 : x + GAP_PX <= maxLeft ? x + GAP_PX : x - GAP_PX - width;
    const top = isAbove ? y - height - TOUCH_GAP_PX : y - height / 2;
    box.style.left = `${Math.max(MARGIN_PX, Math.min(maxLeft, left))}px`;
    // A box that is taller than a chart extends upwards, since the chart may be at the bottom of a frame.
    box.style.top = `${Math.min(maxTop, Math.max(MARGIN_PX, top))}px`;

    for (const entry of entries.filter(({ hasMarker }) => hasMarker)) {
      const marker = createElement("div", { className: "plot-marker" });
      const position = { left: `${plotX + entry.x}px`, top: `${plotY + entry.y}px` };
      Object.assign(marker.style, position, { backgroundColor: entry.colour ?? "" });
      box.before(marker);
    }
  }

  hide() {
    this.#overlay.remove();
  }
}
