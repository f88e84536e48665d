// The legend of a colour map.

import { createLabelNodes } from "./label-text.js";

const STYLE = `display: grid; grid-template-columns: 1fr 1fr; gap: 3px; width: 124px; padding: 6px 8px;
  border-radius: 6px; font-size: 12px; line-height: 1.2; color: var(--muted);
  background: color-mix(in srgb, var(--surface) 80%, transparent)`;

/**
 * @param {import("./colours.js").ColourMap} map
 * @param {string[]} ends The text at its two ends.
 * @param {import("./mark.js").SceneContext} context
 */
export function createLegend({ label, palette }, [first, last], { mapColour, typesetLabels }) {
  /** @param {string} style @param {string} text */
  function createLabel(style, text) {
    const element = createStyledDiv(style);
    element.append(...createLabelNodes(text, typesetLabels));
    return element;
  }
  const legend = createStyledDiv(STYLE);
  legend.dataset.legend = "";
  legend.append(
    createLabel("grid-column: span 2; color: var(--ink)", label),
    createStyledDiv(
      `grid-column: span 2; height: 7px; border-radius: 4px; background: linear-gradient(90deg, ${
        palette.map(mapColour)
      })`,
    ),
    createLabel("white-space: nowrap", first),
    createLabel("text-align: right; white-space: nowrap", last),
  );
  return legend;
}

/** @param {string} style */
export function createStyledDiv(style) {
  const element = document.createElement("div");
  element.style.cssText = style;
  return element;
}
