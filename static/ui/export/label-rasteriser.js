// Draws DOM labels on a canvas, at their laid-out positions. It supports only backgrounds, text and formulas, which is
// all that they use, and so is fast enough to run for every frame of a clip.

const COLOUR_PATTERN = /(?:rgba?|color)\([^)]*\)/g;

/** @param {CanvasRenderingContext2D} context In the window's coordinates. @param {Element} element */
export function rasteriseElement(context, element) {
  const style = getComputedStyle(element);
  const isHidden = style.display === "none" || style.visibility === "hidden" || style.opacity === "0";
  if (isHidden || element.matches("button, canvas")) return;
  if (element instanceof SVGSVGElement) return drawPaths(context, element, style);
  drawBackground(context, element.getBoundingClientRect(), style);
  context.save();
  // Clip scrolled content to the current path, which `drawBackground` has set to the element's outline.
  if (style.overflowY === "auto") context.clip();
  for (const child of element.childNodes) {
    if (child instanceof Element) rasteriseElement(context, child);
    else if (child instanceof Text) drawText(context, child, style);
  }
  context.restore();
}

/** @param {CanvasRenderingContext2D} context @param {SVGSVGElement} svg @param {CSSStyleDeclaration} style */
function drawPaths(context, svg, style) {
  const outline = new Path2D();
  for (const path of svg.querySelectorAll("path")) {
    outline.addPath(new Path2D(path.getAttribute("d") ?? ""), path.getScreenCTM() ?? undefined);
  }
  context.fillStyle = style.color;
  context.fill(outline);
}

/** @param {CanvasRenderingContext2D} context @param {DOMRect} rect @param {CSSStyleDeclaration} style */
function drawBackground(context, { x, y, width, height }, style) {
  const stops = style.backgroundImage.match(COLOUR_PATTERN);
  context.fillStyle = style.backgroundColor;
  if (stops) {
    const gradient = context.fillStyle = context.createLinearGradient(x, 0, x + width, 0);
    stops.forEach((colour, index) => gradient.addColorStop(index / Math.max(1, stops.length - 1), colour));
  }
  context.beginPath();
  context.roundRect(x, y, width, height, parseFloat(style.borderTopLeftRadius));
  context.fill();
}

/** @param {CanvasRenderingContext2D} context @param {Text} text @param {CSSStyleDeclaration} style */
function drawText(context, text, style) {
  context.save();
  context.font = `${style.fontStyle} ${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
  context.letterSpacing = `${parseFloat(style.letterSpacing) || 0}px`;
  context.fillStyle = style.color;
  context.shadowColor = style.textShadow.match(COLOUR_PATTERN)?.[0] ?? "transparent";
  context.shadowBlur = 3 * context.getTransform().a;
  for (const line of getLineRanges(text)) {
    const lineText = line.toString(), { x, y, width } = line.getBoundingClientRect();
    context.fillText(lineText, x, y + context.measureText(lineText).fontBoundingBoxAscent, width);
  }
  context.restore();
}

/** Return a range for each line box of `text`. @param {Text} text */
function getLineRanges(text) {
  /** @type {Range[]} */
  const lineRanges = [];
  for (const { 0: character, index } of text.data.matchAll(/\S/gu)) {
    const range = new Range(), line = lineRanges.at(-1);
    range.setStart(text, index);
    range.setEnd(text, index + character.length);
    if (line?.getBoundingClientRect().y === range.getBoundingClientRect().y) line.setEnd(text, range.endOffset);
    else lineRanges.push(range);
  }
  return lineRanges;
}
