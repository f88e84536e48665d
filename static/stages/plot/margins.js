// Aligns the frames of the plots in a layout, by widening their margins.

/** @import { StagePlot } from "./stage-plot.js" */

/** For each side, the position of a cell's edge. @type {Record<string, (element: HTMLElement) => number>} */
const EDGE_GETTERS = {
  left: (element) => element.offsetLeft,
  right: (element) => element.offsetLeft + element.offsetWidth,
  top: (element) => element.offsetTop,
  bottom: (element) => element.offsetTop + element.offsetHeight,
};

/** @param {StagePlot} plot @param {string} side */
function measureMargin({ view: { bbox, frame } }, side) {
  const { left, right, top, bottom } = frame.bbox;
  return Math.round({ left, top, right: bbox.width - right, bottom: bbox.height - bottom }[side] ?? 0);
}

/**
 * Give plots with axes whose cells share an edge the same margin there. A right margin, which may hold a wide colour
 * bar, is matched only between plots that share an x range.
 * @param {StagePlot[]} allPlots
 */
export function alignMargins(allPlots) {
  const plots = allPlots.filter(({ view }) => view.model.min_border > 0);
  if (plots.length < 2) return;
  for (const [side, getEdge] of Object.entries(EDGE_GETTERS)) {
    for (const plot of plots) {
      const neighbours = plots.filter(({ element, xRange }) =>
        Math.abs(getEdge(element) - getEdge(plot.element)) <= 1 && (side !== "right" || xRange === plot.xRange)
      );
      const margin = Math.max(...neighbours.map((neighbour) => measureMargin(neighbour, side)));
      if (margin > measureMargin(plot, side) + 1) {
        plot.view.model.setv({ [`min_border_${side}`]: margin }, { sync: false });
      }
    }
  }
}

/** Return a function that restores the margins that `plots` have now. @param {StagePlot[]} plots */
export function saveMargins(plots) {
  const names = Object.keys(EDGE_GETTERS).map((side) => `min_border_${side}`);
  const margins = plots.map(({ view }) => Object.fromEntries(names.map((name) => [name, view.model[name]])));
  return () => plots.forEach(({ view }, index) => view.model.setv(margins[index], { sync: false }));
}
