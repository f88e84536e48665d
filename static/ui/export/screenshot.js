// Renders the stage, its labels and the key below it to a canvas. Status messages are omitted.

import { queryRequired } from "../../util/dom.js";
import { rasteriseElement } from "./label-rasteriser.js";

/** @import { FigureHandle } from "../types.js" */
/** @import { Stage } from "../../util/types.js" */

/** Bokeh starts half a pixel in, and a stage may end between pixels. */
const TRIM_PX = 1;
const KEY_MARGIN_PX = 10;
/** The key has no margin of its own at the sides. */
const KEY_INDENT_PX = 8;

/** Return the client rectangle that a screenshot covers. @param {HTMLElement} root */
export function getScreenshotBounds(root) {
  const { x, y, width, bottom } = queryRequired(root, ".view").getBoundingClientRect();
  const key = root.querySelector(".key")?.getBoundingClientRect();
  const height = (key?.height ? key.bottom + KEY_MARGIN_PX : bottom) - y;
  return new DOMRect(x + TRIM_PX, y + TRIM_PX, width - 2 * TRIM_PX, height - 2 * TRIM_PX);
}

/** The figure itself is transparent, but its menu has the page's background colour. @param {HTMLElement} root */
export function getBackgroundColour(root) {
  return getComputedStyle(queryRequired(root, ".save-menu")).backgroundColor;
}

/**
 * @param {FigureHandle} figure
 * @param {number} ratio Pixels of the canvas per CSS pixel.
 */
export function takeScreenshot({ root, stage }, ratio) {
  const bounds = getScreenshotBounds(root),
    stageElement = queryRequired(root, "[data-stage]"),
    activeSlot = queryRequired(root, ".picture:not(.inactive)");
  const canvas = document.createElement("canvas");
  canvas.width = Math.floor(bounds.width * ratio);
  canvas.height = Math.floor(bounds.height * ratio);
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.imageSmoothingQuality = "high";
  context.scale(ratio, ratio);
  context.translate(-bounds.x, -bounds.y);

  /** @param {string} colour @param {DOMRect} rect */
  function fillRect(colour, { x, y, width, height }) {
    context.fillStyle = colour;
    context.fillRect(x, y, width, height);
  }
  fillRect(getBackgroundColour(root), bounds);
  fillRect(getComputedStyle(stageElement).backgroundColor, stageElement.getBoundingClientRect());
  const { x, y, width, height } = activeSlot.getBoundingClientRect();
  context.drawImage(/** @type {Stage} */ (stage).renderToCanvas(ratio), x, y, width, height);

  for (const element of [activeSlot, ...root.querySelectorAll(".headline, .facts")]) rasteriseElement(context, element);
  context.translate(KEY_INDENT_PX, 0);
  for (const key of root.querySelectorAll(".key")) rasteriseElement(context, key);
  return canvas;
}
