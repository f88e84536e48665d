// One of the plots of a 2-D stage: its coordinates, its navigation, and what it takes from a frame.

import { BoundPlot, getBokeh } from "./bound-plot.js";
import { createInspector } from "./inspector.js";
import { matchesCondition } from "../../util/conditions.js";

/** @import { AxisRange } from "./axis-range.js" */
/** @import { Frame } from "../../util/types.js" */

export class StagePlot extends BoundPlot {
  /** @param {any} view A Bokeh plot's view. @param {AxisRange} xRange @param {AxisRange} yRange */
  constructor(view, xRange, yRange) {
    super(view);
    this.xRange = xRange;
    this.yRange = yRange;
    /** @type {{equal: boolean, navigable: boolean, view?: string, dimensions?: string, resettable?: boolean}} */
    this.options = view.model.tags[0];
    /** The slot, which is the whole stage or one cell of it. @type {HTMLElement} */
    this.element = view.el.parentElement;
    this.inspector = createInspector(view);
    // Bokeh would otherwise take the focus and the cursor from the stage.
    view.el.inert = true;
    // Bokeh clears from half a pixel in, so whatever crosses the top or left edge would leave a mark there.
    for (const canvasLayer of [view.canvas_view.primary, view.canvas_view.overlays]) {
      canvasLayer.clear = () =>
        canvasLayer.ctx.clearRect(-1, -1, canvasLayer.bbox.width + 2, canvasLayer.bbox.height + 2);
    }
  }

  /** Update the data, and return whether the view layer has set the limits. @param {Frame} frame @param {Frame} changed */
  applyFrame(frame, changed) {
    this.updateSources(frame, (layer) => layer in changed);
    const { view: layerName } = this.options, { model } = this.view;
    if (!layerName || !(layerName in changed)) return false;
    const { x, y, x_label, y_label } = frame[layerName];
    if (x_label) {
      // Bokeh would read a plain string as TeX, if it stood between dollar signs.
      const { PlainText } = getBokeh().require("models/text/plain_text");
      model.below[0].setv({ axis_label: new PlainText({ text: x_label[0] }) }, { sync: false });
      model.left[0].setv({ axis_label: new PlainText({ text: y_label[0] }) }, { sync: false });
    }
    if (!x?.length) return false;
    this.xRange.setDefaultLimits(x);
    this.yRange.setDefaultLimits(y);
    return true;
  }

  /** @param {Record<string, any>} settings */
  applySettings(settings) {
    for (const renderer of this.view.model.renderers) {
      const condition = renderer.tags.at(-1)?.when;
      if (condition) renderer.setv({ visible: matchesCondition(condition, settings) }, { sync: false });
    }
  }

  /** If the scales must be equal, widen one of the two ranges in `limitsByRange`. @param {Map<AxisRange, number[]>} limitsByRange */
  equalizeScales(limitsByRange) {
    const { width, height } = this.view.frame.bbox;
    if (!(this.options.equal && width > 0 && height > 0)) return;
    const [x, y] = [this.xRange, this.yRange].map((range) => limitsByRange.get(range) ?? range.requestedLimits);
    const scaleRatio = (getSpan(x) / width) / (getSpan(y) / height);
    if (scaleRatio > 1) limitsByRange.set(this.yRange, scaleLimits(y, scaleRatio));
    else limitsByRange.set(this.xRange, scaleLimits(x, 1 / scaleRatio));
  }

  /** Convert from the stage's pixels to the plot's. @param {number} x @param {number} y @returns {[number, number]} */
  stageToPlot(x, y) {
    return [x - this.element.offsetLeft, y - this.element.offsetTop];
  }

  /** @param {number} x @param {number} y In the stage's pixels. */
  stageToWorld(x, y) {
    const { x_scale, y_scale } = this.view.frame, [sx, sy] = this.stageToPlot(x, y);
    return [x_scale.invert(sx), y_scale.invert(sy)];
  }

  /** Return the distance from a position on the stage to the plot, which is 0 inside it. @param {number} x @param {number} y */
  measureDistance(x, y) {
    const [sx, sy] = this.stageToPlot(x, y), { offsetWidth, offsetHeight } = this.element;
    return Math.hypot(Math.max(0, -sx, sx - offsetWidth), Math.max(0, -sy, sy - offsetHeight));
  }

  /** @param {number} dx @param {number} dy */
  pan(dx, dy) {
    const from = this.stageToWorld(0, 0), to = this.stageToWorld(dx, dy);
    for (const [index, range] of this.#getNavigableRanges()) range.pan(from[index], to[index]);
  }

  /** @param {number} factor @param {number} x @param {number} y */
  zoom(factor, x, y) {
    const ranges = this.#getNavigableRanges(), center = this.stageToWorld(x, y);
    if (!ranges[0]?.[1].canZoom(factor)) return;
    for (const [index, range] of ranges) range.zoom(factor, center[index]);
  }

  #getNavigableRanges() {
    const { navigable, dimensions = "xy" } = this.options;
    return [...[this.xRange, this.yRange].entries()].filter(([index]) => navigable && dimensions.includes("xy"[index]));
  }
}

/** @param {number[]} limits */
const getSpan = ([start, end]) => Math.abs(end - start);

/** @param {number[]} limits @param {number} factor */
function scaleLimits(limits, factor) {
  const center = (limits[0] + limits[1]) / 2;
  return limits.map((limit) => center + (limit - center) * factor);
}
