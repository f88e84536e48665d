// Paints a Bokeh multi-line glyph as thousands of smooth, glossy fibres. app/plots.py selects it by tag.

import { toCssColour } from "./glow.js";
import { HairlineBuffer } from "./hairlines.js";

/** Widths are given for a plot whose shorter side is this long, and scale with it. */
const REFERENCE_SIDE_PX = 520;
/** A fibre has a highlight where it is perpendicular to the light (Kajiya and Kay 1989), at this angle on screen. */
const LIGHT_RAD = -1.25;
/** The light's angle varies by this much between fibres, which softens the edge of a highlight. */
const SCATTER_RAD = 0.3;
/** A segment is highlighted if the cosine of its angle to the light is below this. */
const HIGHLIGHT_COSINE = 0.17;
/** Up to this many fibres, paths are faster than a pixel buffer. */
const MAX_PATH_COUNT = 100;

/** @typedef {Pick<HairlineBuffer, "beginStroke" | "moveTo" | "lineTo" | "quadraticCurveTo" | "stroke">} Pen */

/** @type {WeakMap<object, HairlineBuffer>} */
const buffers = new WeakMap();

/** @this {any} @param {CanvasRenderingContext2D} ctx @param {number[]} indices */
export function paintStrands(ctx, indices) {
  const { width, height } = this.renderer.plot_view.bbox, scale = Math.min(width, height) / REFERENCE_SIDE_PX;
  const transform = ctx.getTransform(), { line_width } = this.visuals.line;
  const isHairline = (/** @type {number} */ i) => line_width.get(i) * scale * transform.a <= 1;
  if (indices.length > MAX_PATH_COUNT && scale > 0 && indices.every(isHairline)) {
    const buffer = getBuffer(this, Math.ceil(width * transform.a), Math.ceil(height * transform.a));
    buffer.clear(transform);
    drawStrands(this, buffer, indices, scale);
    buffer.paint(ctx);
  } else {
    ctx.save();
    ctx.lineJoin = "bevel";
    drawStrands(this, createPathPen(ctx), indices, scale);
    ctx.restore();
  }
}

/** @param {object} glyph @param {number} width @param {number} height */
function getBuffer(glyph, width, height) {
  let buffer = buffers.get(glyph);
  if (buffer?.width !== width || buffer.height !== height) {
    buffers.set(glyph, buffer = new HairlineBuffer(width, height));
  }
  return buffer;
}

/** @param {CanvasRenderingContext2D} ctx @returns {Pen} */
function createPathPen(ctx) {
  return {
    beginStroke(packed, alpha, whiteFraction, lineWidth) {
      ctx.lineWidth = lineWidth;
      ctx.strokeStyle = getCachedColour(packed, alpha, whiteFraction);
      ctx.beginPath();
    },
    moveTo: (x, y) => ctx.moveTo(x, y),
    lineTo: (x, y) => ctx.lineTo(x, y),
    quadraticCurveTo: (controlX, controlY, x, y) => ctx.quadraticCurveTo(controlX, controlY, x, y),
    stroke: () => ctx.stroke(),
  };
}

/** @param {any} glyph @param {Pen} pen @param {number[]} indices @param {number} scale Multiplies each width. */
function drawStrands({ sxs, sys, visuals }, pen, indices, scale) {
  const { line_color, line_alpha, line_width } = visuals.line;
  for (const i of indices) {
    const x = sxs.get(i), y = sys.get(i), last = x.length - 1;
    if (last < 1) continue;
    const colour = line_color.get(i), alpha = line_alpha.get(i), lineWidth = line_width.get(i) * scale;
    pen.beginStroke(colour, alpha, 0, lineWidth);
    pen.moveTo(x[0], y[0]);
    for (let j = 1; j < last; j++) addCurveSegment(pen, x, y, j);
    pen.lineTo(x[last], y[last]);
    pen.stroke();

    const angle = LIGHT_RAD + SCATTER_RAD * (i * 0.618034 % 1 - 0.5), lx = Math.cos(angle), ly = Math.sin(angle);
    let lastLitIndex = 0;
    for (let j = 1; j < last; j++) {
      const dx = x[j + 1] - x[j - 1], dy = y[j + 1] - y[j - 1];
      if (!((dx * lx + dy * ly) ** 2 < HIGHLIGHT_COSINE ** 2 * (dx * dx + dy * dy))) continue;
      if (!lastLitIndex) pen.beginStroke(colour, 0.55 * alpha, 0.45, lineWidth);
      if (!lastLitIndex || lastLitIndex < j - 1) pen.moveTo((x[j - 1] + x[j]) / 2, (y[j - 1] + y[j]) / 2);
      addCurveSegment(pen, x, y, lastLitIndex = j);
    }
    if (lastLitIndex) pen.stroke();
  }
}

/**
 * Round the corner at point j, ending halfway to the next.
 * @param {Pen} pen @param {Float32Array} x @param {Float32Array} y @param {number} j
 */
function addCurveSegment(pen, x, y, j) {
  pen.quadraticCurveTo(x[j], y[j], (x[j] + x[j + 1]) / 2, (y[j] + y[j + 1]) / 2);
}

/** @type {Map<number, string>} */
const colourCache = new Map();
const MAX_CACHED_COLOURS = 4096;

/** `toCssColour`, memoised, since a few colours recur thousands of times. @type {typeof toCssColour} */
function getCachedColour(packed, alpha, whiteFraction = 0) {
  const key = (packed >>> 8) * 512 + Math.round(255 * alpha) * 2 + Number(whiteFraction > 0);
  if (colourCache.size > MAX_CACHED_COLOURS) colourCache.clear();
  if (!colourCache.has(key)) colourCache.set(key, toCssColour(packed, alpha, whiteFraction));
  return /** @type {string} */ (colourCache.get(key));
}
