// Creates DOM nodes for a label that app/plot_math.py typeset at build time.

/** An SVG path and its dimensions, in thousandths of an em from a point on the baseline. */
/** @typedef {{source: string, path: string, left: number, width: number, ascent: number, descent: number}} Formula */
/** @typedef {(string | Formula)[][]} TypesetLines */

/** The maths font has a smaller x-height than the page's, so it is drawn 15% larger. */
export const EM_PER_UNIT = 1.15 / 1000;
const SVG_NAMESPACE = "http://www.w3.org/2000/svg";

/** @param {TypesetLines} lines @returns {(string | Element)[]} */
export function createTypesetNodes(lines) {
  return lines.flatMap((runs, index) => index ? ["\n", ...runs] : runs)
    .map((run) => typeof run === "string" ? run : createSvg(run));
}

/** @param {Formula} formula */
function createSvg({ source, path, left, width, ascent, descent }) {
  const svg = document.createElementNS(SVG_NAMESPACE, "svg");
  svg.setAttribute("viewBox", `${left} ${-ascent} ${width} ${ascent + descent}`);
  svg.appendChild(document.createElementNS(SVG_NAMESPACE, "path")).setAttribute("d", path);
  Object.assign(svg, { role: "img", ariaLabel: source });
  Object.assign(svg.style, {
    width: `${width * EM_PER_UNIT}em`,
    height: `${(ascent + descent) * EM_PER_UNIT}em`,
    verticalAlign: `${-descent * EM_PER_UNIT}em`,
    fill: "currentColor",
    overflow: "visible",
  });
  return svg;
}
