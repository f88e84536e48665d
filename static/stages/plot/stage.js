// The 2-D stage: one or more Bokeh plots, whose ranges the page controls.

import { AxisRange } from "./axis-range.js";
import { createColourRanges } from "./colour-range.js";
import { exportPlots } from "./export.js";
import { alignMargins, saveMargins } from "./margins.js";
import { StagePlot } from "./stage-plot.js";

/** @import { Stage } from "../../util/types.js" */

/** Fitted ranges may shrink this long after the reader's last edit. */
const SETTLE_DELAY_MS = 300;
/** A longer gap between frames is a pause, which does not count towards the delay before a range shrinks. */
const MAX_FRAME_GAP_MS = 100;

/**
 * @param {any[]} views The views of the Bokeh plots, in the order of `Pointer.plot`.
 * @param {(view: Record<string, number | boolean>) => void} onViewChange Called with a plot's visible region, as a
 *   `sims.View`.
 * @returns {Stage}
 */
export function createPlotStage(views, onViewChange) {
  /** @type {Map<any, AxisRange>} */
  const rangesByModel = new Map();
  /** @param {any} view @param {"x" | "y"} dimension */
  function getAxisRange(view, dimension) {
    const model = view.model[`${dimension}_range`], range = rangesByModel.get(model) ?? new AxisRange(view, dimension);
    rangesByModel.set(model, range);
    range.views.push(view);
    return range;
  }
  const plots = views.map((view) => new StagePlot(view, getAxisRange(view, "x"), getAxisRange(view, "y")));
  const axisRanges = [...rangesByModel.values()];
  const fittedRanges = [...axisRanges.filter((range) => range.fitsData), ...createColourRanges(views)];
  const picture = /** @type {HTMLElement} */ (plots[0].element.closest(".picture"));
  picture.classList.toggle("with-axes", views.some((view) => view.model.min_border > 0));
  const restoreMargins = saveMargins(plots);

  /** The plot under the pointer, or the one on which the current gesture began. */
  let activePlot = plots[0];
  let isGestureActive = false;
  /** A hidden stage is still resized, but the model gets only the views of the stage that is shown. */
  let isHidden = false;
  /** The `elapsedMs` of the fit that is due before the next paint, if one is. @type {number | undefined} */
  let pendingFitMs;
  let isResetPending = false;
  let lastDrawMs = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let settleTimer;
  /** @type {boolean | undefined} */
  let wasPaused;
  /** @type {string[]} */
  const reportedLimits = [];
  const staleViews = new Set();
  /** @type {Promise<void> | undefined} */
  let pendingPaint;

  // Bokeh's own throttle waits on a timer before it waits for a frame, which drops every other frame of an animation.
  const requestPaint = () =>
    pendingPaint ??= new Promise(requestAnimationFrame).then(() => {
      if (views[0].is_destroyed) return;
      // A new range requests a paint, and shares this one.
      fitRanges();
      pendingPaint = undefined;
      for (const view of views) if (staleViews.delete(view)) view.repaint();
      alignMargins(plots);
    });

  /** @param {number} elapsedMs See `RangeFitter.update`. */
  function requestFit(elapsedMs) {
    if (!fittedRanges.length) return;
    pendingFitMs = (pendingFitMs ?? 0) + elapsedMs;
    requestPaint();
  }

  function requestSettledFit() {
    clearTimeout(settleTimer);
    if (fittedRanges.length) settleTimer = setTimeout(() => requestFit(Infinity), SETTLE_DELAY_MS);
  }

  function resetFits() {
    for (const range of fittedRanges) range.resetFit();
    requestFit(0);
  }

  function fitRanges() {
    if (pendingFitMs === undefined || isGestureActive) return;
    for (const range of fittedRanges) range.fitData(pendingFitMs);
    pendingFitMs = undefined;
    applyLimits();
  }

  function applyLimits(byReader = false) {
    const limitsByRange = new Map(axisRanges.map((range) => [range, range.requestedLimits]));
    for (const plot of plots) plot.equalizeScales(limitsByRange);
    for (const [range, limits] of limitsByRange) range.applyLimits(limits);
    views.forEach(({ model: { x_range: x, y_range: y }, frame: { bbox } }, plot) => {
      const size = { width_px: bbox.width, height_px: bbox.height };
      const region = { left: x.start, right: x.end, bottom: y.start, top: y.end, ...size };
      if (isHidden || reportedLimits[plot] === JSON.stringify(region)) return;
      reportedLimits[plot] = JSON.stringify(region);
      onViewChange({ ...region, by_reader: byReader, plot });
    });
  }

  /** @param {number} x @param {number} y */
  function findPlot(x, y) {
    if (isGestureActive || plots.length === 1) return activePlot;
    return activePlot = plots.reduce((a, b) => b.measureDistance(x, y) < a.measureDistance(x, y) ? b : a);
  }

  function resetLimits() {
    restoreMargins();
    for (const range of axisRanges) range.resetLimits();
    applyLimits();
    resetFits();
  }

  const updateMarginProperty = () =>
    views[0].el.closest(".view").style.setProperty("--margin", `${views[0].frame.bbox.left}px`);

  for (const { view, options } of plots) {
    view.throttled_paint = Object.assign(() => {
      staleViews.add(view);
      return requestPaint();
    }, { stop() {} });
    const { inner_width, inner_height } = view.model.properties;
    view.connect(inner_width.change, () => {
      // With equal scales the ticks depend on the margin, and the margin on their labels. To prevent a feedback loop,
      // the margin does not shrink until the view is reset.
      if (options.equal) view.model.setv({ min_border_left: view.frame.bbox.left }, { sync: false });
      updateMarginProperty();
    });
    view.on_change([inner_width, inner_height], () => {
      applyLimits();
      requestFit(0);
    });
  }
  updateMarginProperty();
  applyLimits();

  return {
    navigable: plots.some(({ options }) => options.navigable),
    inspectable: plots.some(({ inspector }) => inspector),
    setHidden(value) {
      if (value === isHidden) return;
      isHidden = value;
      reportedLimits.length = 0;
      if (!isHidden) applyLimits();
    },
    draw(frame, changed) {
      if (plots.map((plot) => plot.applyFrame(frame, changed)).includes(true)) applyLimits();
      // The view is reset before the model is, so the fit is repeated with the new run's data.
      if (isResetPending) resetFits();
      isResetPending = false;
      if (!Object.keys(changed).length) return;
      requestFit(Math.min(MAX_FRAME_GAP_MS, performance.now() - lastDrawMs));
      lastDrawMs = performance.now();
    },
    locatePointer(px, py, reach) {
      const plot = findPlot(px, py);
      const [x, y] = plot.stageToWorld(px, py), [right, above] = plot.stageToWorld(px + reach, py - reach);
      const location = { x, y, reach: Math.abs(right - x), aspect: Math.abs((above - y) / (right - x)) };
      return { ...location, plot: plots.indexOf(plot), ...plot.inspector?.findRow(...plot.stageToPlot(px, py), reach) };
    },
    beginGesture({ x, y }) {
      findPlot(x, y);
      isGestureActive = true;
    },
    endGesture() {
      isGestureActive = false;
      // The time during the gesture does not count towards shrinking.
      if (pendingFitMs !== Infinity) pendingFitMs = undefined;
      requestFit(0);
    },
    inspect(point) {
      const target = point && findPlot(point.x, point.y);
      for (const plot of plots) if (plot !== target) plot.inspector?.clear();
      if (point) target?.inspector?.inspect(...target.stageToPlot(point.x, point.y), point);
    },
    hasControlAt({ x, y }) {
      const plot = findPlot(x, y);
      return Boolean(plot.inspector?.findLegendEntry(...plot.stageToPlot(x, y)));
    },
    click(point, clickCount) {
      const plot = findPlot(point.x, point.y);
      const target = plot.inspector?.click(...plot.stageToPlot(point.x, point.y), point);
      if (target === "legend") resetFits();
      else if (clickCount === 2 && plot.options.resettable) resetLimits();
    },
    drag(dx, dy) {
      activePlot.pan(dx, dy);
      applyLimits(true);
    },
    zoom(factor, x, y) {
      findPlot(x, y).zoom(factor, x, y);
      applyLimits(true);
    },
    resetView() {
      resetLimits();
      isResetPending = true;
    },
    setTheme: (mapColour) => plots.forEach((plot) => plot.setTheme(mapColour)),
    applySettings(settings) {
      for (const plot of plots) plot.applySettings(settings);
      // Every edit is followed by the settings. A pause, which may catch an oscillation near zero, is not an edit.
      if (settings.paused === wasPaused) requestSettledFit();
      wasPaused = settings.paused;
      requestFit(0);
    },
    waitForPaint: async () => {
      await Promise.all(views.map((view) => view.ready));
      await Promise.all(views.map((view) => view.throttled_paint()));
    },
    renderToCanvas: (ratio = devicePixelRatio) => exportPlots(views, picture, ratio),
    dispose: () => clearTimeout(settleTimer),
  };
}
