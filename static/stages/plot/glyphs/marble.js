// Paints a Bokeh circle glyph as a lit ball. app/plots.py selects it by tag.

import { toCssColour } from "./glow.js";

/** @this {any} @param {CanvasRenderingContext2D} ctx @param {number[]} indices */
export function paintMarble(ctx, indices) {
  for (const i of indices) {
    const x = this.sx[i], y = this.sy[i], radius = this.sradius[i];
    if (!isFinite(x + y + radius)) continue;
    const { fill: { fill_color }, line: { line_color } } = this.visuals;
    const gradient = ctx.createRadialGradient(x - 0.35 * radius, y - 0.45 * radius, 0, x, y, radius);
    gradient.addColorStop(0, toCssColour(fill_color.get(i), 1, 0.75));
    gradient.addColorStop(0.45, toCssColour(fill_color.get(i), 1));
    gradient.addColorStop(1, toCssColour(line_color.get(i), 1));
    ctx.fillStyle = gradient;
    ctx.beginPath();
    ctx.arc(x, y, radius, 0, 2 * Math.PI);
    ctx.fill();
  }
}
