// Draws a figure's visible side charts, with their titles, in one image.

import { queryRequired } from "../../util/dom.js";
import { exportPlot } from "../../stages/plot/export.js";
import { getBackgroundColour } from "./screenshot.js";
import { rasteriseElement } from "./label-rasteriser.js";

/** @import { FigureHandle } from "../types.js" */

const MARGIN_PX = 14;
const MAX_COLUMNS = 2;

/**
 * @param {FigureHandle} figure
 * @param {(width: number) => number} getPixelRatio Returns the image's pixels per CSS pixel, given its CSS width.
 */
export async function renderCharts({ root, charts, session }, getPixelRatio) {
  const visibleCharts = charts.filter(({ view }) => view.el.offsetParent);
  // A chart that is off screen may be a second out of date.
  for (const chart of visibleCharts) chart.updateSources(session.frame, () => true);
  await Promise.all(visibleCharts.map(({ view }) => view.ready));

  /** @type {HTMLElement[]} */
  const elements = visibleCharts.map(({ view }) => view.el.closest(".chart"));
  const rects = elements.map((element) => element.getBoundingClientRect());
  const columnCount = Math.min(MAX_COLUMNS, rects.length);
  const cellWidth = MARGIN_PX + Math.max(...rects.map(({ width }) => width));
  const cellHeight = MARGIN_PX + Math.max(...rects.map(({ height }) => height));
  const width = MARGIN_PX + columnCount * cellWidth;
  const height = MARGIN_PX + Math.ceil(rects.length / columnCount) * cellHeight;
  const ratio = getPixelRatio(width);

  const canvas = document.createElement("canvas");
  canvas.width = Math.ceil(width * ratio);
  canvas.height = Math.ceil(height * ratio);
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.fillStyle = getBackgroundColour(root);
  context.fillRect(0, 0, canvas.width, canvas.height);
  visibleCharts.forEach((chart, index) => {
    const left = MARGIN_PX + (index % columnCount) * cellWidth - rects[index].x;
    const top = MARGIN_PX + Math.floor(index / columnCount) * cellHeight - rects[index].y;
    context.setTransform(ratio, 0, 0, ratio, ratio * left, ratio * top);
    rasteriseElement(context, queryRequired(elements[index], "p"));
    const plotRect = chart.view.el.getBoundingClientRect();
    context.drawImage(exportPlot(chart.view, ratio), plotRect.x, plotRect.y, plotRect.width, plotRect.height);
  });
  return canvas;
}
