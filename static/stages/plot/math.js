// Draws the formulas in labels from outlines that app/plot_math.py made at build time.

import { createTypesetNodes, EM_PER_UNIT } from "../../util/formula.js";

/** @import { TypesetLines } from "../../util/formula.js" */

/** By a label's source text. @type {Map<string, TypesetLines>} */
const typesetLabels = new Map();

/** Make Bokeh draw these labels typeset. Call it before their views are built. @param {any} Bokeh @param {Record<string, TypesetLines>} labels */
export function registerMath(Bokeh, labels) {
  if (!typesetLabels.size) patchText(Bokeh);
  for (const [text, lines] of Object.entries(labels)) typesetLabels.set(text, lines);
}

/** If the element's text is a registered label, show it typeset. Its `textContent` stays the same. @param {Element} element */
export function typesetElement(element) {
  const lines = typesetLabels.get(element.textContent);
  if (!lines || element.shadowRoot) return;
  const span = document.createElement("span");
  span.append(...createTypesetNodes(lines));
  element.attachShadow({ mode: "open" }).append(span);
}

/** @param {any} Bokeh */
function patchText(Bokeh) {
  // Bokeh would pass a formula to MathJax, which the site does not have.
  const utils = Bokeh.require("models/text/utils"), { parse_delimited_string: parse } = utils;
  const { PlainText } = Bokeh.require("models/text/plain_text");
  utils.parse_delimited_string = (/** @type {string} */ text) =>
    typesetLabels.has(text) ? new PlainText({ text }) : parse(text);

  const graphics = Bokeh.require("core/graphics"), { font_metrics } = Bokeh.require("core/util/text");
  /** @param {TypesetLines} lines @param {string} font */
  function measureLines(lines, font) {
    const metrics = font_metrics(font), [, size, unit] = font.match(/([\d.]+)(px|pt)/) ?? [];
    const scale = EM_PER_UNIT * Number(size ?? 13) * (unit === "pt" ? 4 / 3 : 1);
    const boxes = lines.map((runs) => {
      const formulas = runs.filter((run) => typeof run !== "string");
      const widths = runs.map((run) => typeof run === "string" ? graphics.text_width(run, font) : scale * run.width);
      const ascent = Math.max(metrics.ascent, ...formulas.map((formula) => scale * formula.ascent));
      const descent = Math.max(metrics.descent, ...formulas.map((formula) => scale * formula.descent));
      return { runs, widths, ascent, descent, width: widths.reduce((a, b) => a + b, 0) };
    });
    const height = boxes.reduce((sum, { ascent, descent }) => sum + ascent + descent, 0);
    return { boxes, scale, metrics, height, width: Math.max(...boxes.map(({ width }) => width)) };
  }

  const textBox = graphics.TextBox.prototype, { _size: measurePlainText, paint: paintPlainText } = textBox;
  textBox._size = function () {
    const lines = typesetLabels.get(this.text);
    return lines ? measureLines(lines, this.font) : measurePlainText.call(this);
  };
  textBox.paint = function (/** @type {CanvasRenderingContext2D} */ ctx) {
    const lines = typesetLabels.get(this.text);
    if (!lines) return paintPlainText.call(this, ctx);
    const size = measureLines(lines, this.font), { sx, sy } = this.position;
    const origin = this._computed_position(size, size.metrics, lines.length);
    ctx.save();
    ctx.translate(sx, sy);
    ctx.rotate(this.angle ?? 0);
    Object.assign(ctx, { font: this.font, fillStyle: this.color, textAlign: "left", textBaseline: "alphabetic" });
    let y = origin.y - sy;
    for (const { runs, widths, ascent, descent } of size.boxes) {
      let x = origin.x - sx;
      runs.forEach((run, index) => {
        if (typeof run === "string") ctx.fillText(run, x, y + ascent);
        else {
          const path = new Path2D();
          path.addPath(new Path2D(run.path), {
            a: size.scale,
            d: size.scale,
            e: x - size.scale * run.left,
            f: y + ascent,
          });
          ctx.fill(path);
        }
        x += widths[index];
      });
      y += ascent + descent;
    }
    ctx.restore();
  };

  // A legend is HTML on screen, and goes through a TextBox only when it is exported.
  const legend = Bokeh.require("models/annotations/legend").LegendView.prototype, renderItems = legend._render_items;
  legend._render_items = function () {
    renderItems.call(this);
    for (const element of [this.title_el, ...this.entries.map((/** @type {any} */ entry) => entry.label_el)]) {
      typesetElement(element);
    }
  };
}
