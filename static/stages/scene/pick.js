// Finds the pickable row under the pointer.

/**
 * The front-most row that covers a pixel, or else the nearest within reach.
 * @param {import("./mark.js").Mark[]} marks
 * @param {number} x @param {number} y @param {number} reach
 * @returns {{layer?: string, row?: number}}
 */
export function pickRow(marks, x, y, reach) {
  let hit = {}, bestGap = reach, bestUnitsPerPixel = Infinity;
  for (const mark of marks.filter(({ spec }) => spec.pickable)) {
    for (const shape of mark.getScreenShapes()) {
      const gap = Math.max(getGap(shape, { x, y, radius: 0 }), 0);
      if (gap < bestGap || gap === bestGap && shape.unitsPerPixel < bestUnitsPerPixel) {
        [hit, bestGap, bestUnitsPerPixel] = [{ layer: mark.spec.layer, row: shape.row }, gap, shape.unitsPerPixel];
      }
    }
  }
  return hit;
}

/** @typedef {Omit<import("./mark.js").ScreenShape, "row" | "unitsPerPixel">} Shape */

/**
 * Return the distance in pixels between two screen shapes: zero or less if they overlap.
 * @param {Shape} a
 * @param {Shape} b
 */
export function getGap(a, b) {
  const gapX = Math.abs(a.x - b.x) - (a.halfWidth ?? 0) - (b.halfWidth ?? 0);
  const gapY = Math.abs(a.y - b.y) - (a.halfHeight ?? 0) - (b.halfHeight ?? 0);
  return Math.hypot(Math.max(gapX, 0), Math.max(gapY, 0)) - a.radius - b.radius;
}
