// Paints a Bokeh circle glyph as glowing bodies or as dust. `glow` and `dust` in app/plots.py select them by tag.

const MIN_RADIUS_PX = 3.5;
/** The halo's radius, in radii of the body. */
const HALO_RADII = 6;
const HALO_STOPS = [0, 0.08, 0.18, 0.32, 0.5, 0.72, 1];

/** Bokeh packs a colour as 0xRRGGBBAA. @param {number} packed @param {number} alpha @param {number} [whiteFraction] */
export function toCssColour(packed, alpha, whiteFraction = 0) {
  const channels = [24, 16, 8].map((shift) => (packed >>> shift & 255) * (1 - whiteFraction) + 255 * whiteFraction);
  return `rgb(${channels.join(" ")} / ${alpha})`;
}

/** @type {Record<string, (this: any, ctx: CanvasRenderingContext2D, indices: number[]) => void>} */
export const PAINTERS = {
  glow(ctx, indices) {
    ctx.save();
    for (const i of indices) {
      const x = this.sx[i], y = this.sy[i], radius = Math.max(this.sradius[i], MIN_RADIUS_PX);
      if (!isFinite(x + y + radius)) continue;
      const colour = this.visuals.fill.fill_color.get(i);
      const halo = ctx.createRadialGradient(x, y, radius * 0.9, x, y, radius * HALO_RADII);
      for (const stop of HALO_STOPS) {
        halo.addColorStop(stop, toCssColour(colour, 0.62 * (1 - stop) ** 2 / (1 + 4 * stop)));
      }
      const body = ctx.createRadialGradient(x, y, 0, x, y, radius);
      body.addColorStop(0, toCssColour(colour, 1, radius > 5 ? 0.85 : 0.3));
      body.addColorStop(0.55, toCssColour(colour, 1, radius > 5 ? 0.5 : 0.1));
      body.addColorStop(1, toCssColour(colour, 1));
      for (const [fill, fillRadius] of /** @type {const} */ ([[halo, radius * HALO_RADII], [body, radius]])) {
        ctx.globalCompositeOperation = fill === halo ? "lighter" : "source-over";
        ctx.fillStyle = fill;
        ctx.beginPath();
        ctx.arc(x, y, fillRadius, 0, 2 * Math.PI);
        ctx.fill();
      }
    }
    ctx.restore();
  },

  dust(ctx, indices) {
    const { sx, sy, visuals: { fill: { fill_color, fill_alpha } } } = this;
    // Fewer grains are drawn larger, so that a cloud keeps its total brightness.
    const side = Math.max(1.3, Math.min(4, 0.17 * this.renderer.plot_view.bbox.height / Math.sqrt(sx.length)));
    let currentColour;
    ctx.save();
    ctx.globalCompositeOperation = "lighter";
    for (const i of indices) {
      const colour = fill_color.get(i);
      if (colour !== currentColour) ctx.fillStyle = toCssColour(currentColour = colour, fill_alpha.get(i));
      ctx.fillRect(sx[i] - side / 2, sy[i] - side / 2, side, side);
    }
    ctx.restore();
  },
};
