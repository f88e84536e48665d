// Finds the field of view that just holds the data's box and its labels.

/** Room for the labels around the box, in CSS pixels. */
const MARGINS_PX = { left: 50, right: 22, top: 30, bottom: 38 };
/** On a small stage the margins shrink, so that together they take at most this fraction of it. */
const MAX_MARGIN_FRACTION = 0.4;

/**
 * Fit the upright cylinder around the box, so that the result is constant while the reader orbits it. Return the focal
 * length and the offset (x, y) of the area within the margins, in CSS pixels, and the slope of the ray to center there.
 * @param {{x: number, y: number, z: number}} halfSize
 * @param {number} distance From the camera to the box's center.
 * @param {number} elevation In radians.
 * @param {{width: number, height: number, topInset: number}} stage
 */
export function computeBoxFraming(halfSize, distance, elevation, { width, height, topInset }) {
  const radius = Math.hypot(halfSize.x, halfSize.z), sin = Math.sin(elevation), cos = Math.cos(elevation);
  const slopes = [-halfSize.y, halfSize.y].flatMap((y) =>
    [-radius, radius].map((z) => (y * cos - z * sin) / (distance - y * sin - z * cos))
  );
  const topSlope = Math.max(...slopes), bottomSlope = Math.min(...slopes);
  const sideSlope = radius / Math.sqrt((distance - halfSize.y * Math.abs(sin)) ** 2 - (radius * cos) ** 2);
  const [left, right] = limitMargins(MARGINS_PX.left, MARGINS_PX.right, width);
  const [top, bottom] = limitMargins(MARGINS_PX.top + topInset, MARGINS_PX.bottom, height);
  const focalLength = Math.min(
    (width - left - right) / (2 * sideSlope),
    (height - top - bottom) / (topSlope - bottomSlope),
  );
  return { focalLength, middleSlope: (topSlope + bottomSlope) / 2, x: (left - right) / 2, y: (top - bottom) / 2 };
}

/** @param {number} before @param {number} after @param {number} length */
function limitMargins(before, after, length) {
  const factor = Math.min(MAX_MARGIN_FRACTION * length / (before + after), 1);
  return [before * factor, after * factor];
}
