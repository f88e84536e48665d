// The lines of a diagram in a stage of text, as SVG, so that they follow the theme and scroll with their labels.

/** @import { Frame } from "../../util/types.js" */

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";
/** A stroke has its full width in a diagram this tall, and is thinner in a smaller one. */
const FULL_HEIGHT_PX = 380;

/** @type {WeakMap<Element, {x: Float32Array, y: Float32Array, style: string}>} */
const drawnStrokes = new WeakMap();

/** @param {HTMLElement} parent */
export function appendSvg(parent) {
  const svg = parent.appendChild(document.createElementNS(SVG_NAMESPACE, "svg"));
  svg.setAttribute("viewBox", "0 0 1 1");
  svg.setAttribute("preserveAspectRatio", "none");
  return svg;
}

/** @param {SVGElement} svg @param {Frame[string]} layer @param {string[]} colours */
export function updateStrokes(svg, layer, colours) {
  /** @type {Record<string, any>} */
  const { xs = [], ys, width, colour, strength } = layer ?? {};
  const [count, length] = xs.shape ?? [0, 0], paths = /** @type {SVGElement[]} */ ([...svg.children]);
  for (const extraPath of paths.splice(count)) extraPath.remove();
  for (let row = 0; row < count; row++) {
    const path = paths[row] ?? svg.appendChild(document.createElementNS(SVG_NAMESPACE, "path"));
    const [x, y] = [xs, ys].map((column) => column.slice(row * length, (row + 1) * length));
    // As numbers, since text from edited code must not reach the CSS.
    const widthPx = Number(width[row]), opacity = Number(strength[row]);
    const thickness = `min(${widthPx}px, ${100 * widthPx / FULL_HEIGHT_PX}cqh)`;
    const style = `stroke: ${colours[colour[row]]}; stroke-opacity: ${opacity}; stroke-width: ${thickness}`;
    // The browser rasterises a path again if either is set, even to the same value.
    const previous = drawnStrokes.get(path);
    drawnStrokes.set(path, { x, y, style });
    if (style !== previous?.style) path.style.cssText = style;
    if (previous && hasSameValues(x, previous.x) && hasSameValues(y, previous.y)) continue;
    const points = Array.from(x, (_, index) => `${x[index].toFixed(5)} ${y[index].toFixed(4)}`);
    // A dot is a very short line with round ends. With no length at all, a canvas omits it and WebKit makes it huge.
    path.setAttribute("d", `M${points.join(" ")}h1e-5`);
  }
}

/** @param {Float32Array} a @param {Float32Array} b */
const hasSameValues = (a, b) => a.length === b.length && a.every((value, index) => value === b[index]);

/** Scroll the marked heading into view, if it has moved or the stage was resized. @param {HTMLElement} list */
export function scrollToMarkedHeading(list, wasResized = false) {
  const heading = /** @type {HTMLElement | null} */ (list.querySelector(".heading.marked"));
  const pane = /** @type {HTMLElement} */ (list.closest(".prose-diagram"));
  if (!heading || (!wasResized && list.dataset.followed === String(heading.offsetLeft))) return;
  list.dataset.followed = String(heading.offsetLeft);
  const left = heading.offsetLeft - pane.clientWidth / 2;
  if (Math.abs(left - pane.scrollLeft) > pane.clientWidth / 4) pane.scrollTo({ left });
}

/**
 * Return the label nearest to a point in client coordinates.
 * @param {HTMLElement} list
 * @param {number} x
 * @param {number} y
 */
export function findNearestLabel(list, x, y) {
  const labels = [...list.children];
  const distances = labels.map((label) => {
    const rect = label.getBoundingClientRect();
    return Math.hypot(rect.x + rect.width / 2 - x, rect.y + rect.height / 2 - y);
  });
  return labels[distances.indexOf(Math.min(...distances))];
}

/** Copy a stage's lines to a canvas. @param {HTMLElement} element @param {number} ratio */
export function renderStrokes(element, ratio) {
  const canvas = document.createElement("canvas"), { x, y, width, height } = element.getBoundingClientRect();
  Object.assign(canvas, { width: width * ratio, height: height * ratio });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.setTransform(ratio, 0, 0, ratio, -x * ratio, -y * ratio);
  context.lineCap = context.lineJoin = "round";
  for (const pane of element.querySelectorAll(".prose-diagram:not([hidden])")) {
    const clipRect = pane.getBoundingClientRect();
    context.save();
    context.beginPath();
    context.rect(clipRect.x, clipRect.y, clipRect.width, clipRect.height);
    context.clip();
    for (const path of pane.querySelectorAll("path")) {
      const { stroke: strokeStyle, strokeOpacity, strokeWidth } = getComputedStyle(path),
        transformedPath = new Path2D();
      transformedPath.addPath(new Path2D(path.getAttribute("d") ?? ""), path.getScreenCTM() ?? undefined);
      Object.assign(context, { strokeStyle, globalAlpha: strokeOpacity, lineWidth: parseFloat(strokeWidth) });
      context.stroke(transformedPath);
    }
    context.restore();
  }
  return canvas;
}
