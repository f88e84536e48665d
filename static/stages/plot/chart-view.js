// Applies a chart's view layer: its ranges, and whether its y axis is linear or logarithmic.

import { getBokeh } from "./bound-plot.js";

/** @import { Frame } from "../../util/types.js" */

const NO_SYNC = { sync: false };

/** @param {any} view A Bokeh plot's view. @param {Frame[string]} layer */
export function applyChartView(view, { x, y, y_scale }) {
  if (!x?.length) return;
  if (y_scale) setYScale(view, y_scale[0] === "log");
  view.model.x_range.setv({ start: x[0], end: x[1] }, NO_SYNC);
  view.model.y_range.setv({ start: y[0], end: y[1] }, NO_SYNC);
}

/** @param {any} view @param {boolean} isLogarithmic */
function setYScale(view, isLogarithmic) {
  const plot = view.model, [axis] = plot.left;
  if (isLogarithmic === (plot.y_scale.type === "LogScale")) return;
  // A site's Bokeh has a model only if a figure uses it, or a string in these scripts is its whole name.
  const names = isLogarithmic
    ? ["LogTicker", "LogTickFormatter", "LogScale"]
    : ["BasicTicker", "BasicTickFormatter", "LinearScale"];
  const [Ticker, Formatter, Scale] = names.map((name) => getBokeh().Models[name]);
  const ticker = new Ticker({ desired_num_ticks: axis.ticker.desired_num_ticks });
  axis.setv({ ticker, formatter: new Formatter() }, NO_SYNC);
  plot.setv({ y_scale: new Scale() }, NO_SYNC);
  // Each renderer caches the scales that it was first drawn with.
  for (const renderer of view.computed_renderer_views) renderer._coordinates = undefined;
}
