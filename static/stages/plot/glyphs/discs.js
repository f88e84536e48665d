// Paints a Bokeh circle glyph as flat discs, tens of thousands at a time. app/plots.py selects it by tag.
// A canvas is slow to fill that many paths, so small discs are blitted into a pixel buffer.

/** Up to this many discs, paths are faster than a pixel buffer. */
const MAX_PATH_COUNT = 600;
/** In device pixels. A larger disc is always a path. */
const MAX_SPRITE_RADIUS = 24;
/** A sprite is rasterised at this many offsets along each axis of a pixel, so that slow discs move smoothly. */
const SUBPIXEL_STEPS = 4;

/** @typedef {{offsets: Int32Array[], alphas: Uint32Array[]}} Sprite */
/** @typedef {{image: ImageData, pixels: Uint32Array, canvas: OffscreenCanvas, sprites: Map<number, Sprite>}} PixelBuffer */

/** @type {WeakMap<object, PixelBuffer>} */
const buffers = new WeakMap();

/** A plot's discs share one buffer. @param {object} plot @param {number} width @param {number} height */
function getClearedBuffer(plot, width, height) {
  let buffer = buffers.get(plot);
  if (buffer?.image.width !== width || buffer.image.height !== height) {
    const image = new ImageData(width, height), pixels = new Uint32Array(image.data.buffer);
    buffers.set(plot, buffer = { image, pixels, canvas: new OffscreenCanvas(width, height), sprites: new Map() });
  }
  buffer.pixels.fill(0);
  return buffer;
}

/** Return the offsets and coverage of a disc's pixels. @param {PixelBuffer} buffer @param {number} radiusEighths */
function getSprite(buffer, radiusEighths) {
  let sprite = buffer.sprites.get(radiusEighths);
  if (sprite) return sprite;
  const radius = radiusEighths / 8, extent = Math.ceil(radius) + 1;
  buffer.sprites.set(radiusEighths, sprite = { offsets: [], alphas: [] });
  for (let phase = 0; phase < SUBPIXEL_STEPS * SUBPIXEL_STEPS; phase++) {
    const x = (phase % SUBPIXEL_STEPS + 0.5) / SUBPIXEL_STEPS - 0.5,
      y = (Math.floor(phase / SUBPIXEL_STEPS) + 0.5) / SUBPIXEL_STEPS - 0.5;
    const offsets = [], alphas = [];
    for (let row = -extent; row <= extent; row++) {
      for (let column = -extent; column <= extent; column++) {
        const coverage = Math.min(1, radius + 0.5 - Math.hypot(column - x, row - y));
        if (coverage <= 0) continue;
        offsets.push(row * buffer.image.width + column);
        alphas.push(Math.round(255 * coverage) << 24);
      }
    }
    sprite.offsets.push(Int32Array.from(offsets));
    sprite.alphas.push(Uint32Array.from(alphas));
  }
  return sprite;
}

/** @this {any} @param {CanvasRenderingContext2D} ctx @param {number[]} indices */
export function paintDiscs(ctx, indices) {
  const { sx, sy, sradius, visuals: { fill: { fill_color } } } = this;
  const pathIndices = indices.length > MAX_PATH_COUNT ? blitSmallDiscs(this, ctx, indices) : indices;
  for (const i of pathIndices) {
    ctx.fillStyle = `#${(fill_color.get(i) >>> 8).toString(16).padStart(6, "0")}`;
    ctx.beginPath();
    ctx.arc(sx[i], sy[i], sradius[i], 0, 2 * Math.PI);
    ctx.fill();
  }
}

/**
 * Blit the discs that are small and within the buffer, and return the indices of the others.
 * @param {any} glyph @param {CanvasRenderingContext2D} ctx @param {number[]} indices
 */
function blitSmallDiscs(glyph, ctx, indices) {
  const { sx, sy, sradius, visuals: { fill: { fill_color } }, renderer: { plot_view } } = glyph;
  const { a: scale, e: offsetX, f: offsetY } = ctx.getTransform();
  const width = Math.ceil(plot_view.bbox.width * scale), height = Math.ceil(plot_view.bbox.height * scale);
  if (!(width > 0 && height > 0)) return [];
  const buffer = getClearedBuffer(plot_view, width, height), { pixels } = buffer, skippedIndices = [];
  let spriteEighths = 0, sprite = getSprite(buffer, spriteEighths);
  for (const i of indices) {
    const x = sx[i] * scale + offsetX, y = sy[i] * scale + offsetY, radius = Math.max(0.6, sradius[i] * scale);
    if (!(radius <= MAX_SPRITE_RADIUS && x > radius + 2 && x < width - radius - 2 && y >= 0 && y < height)) {
      skippedIndices.push(i);
      continue;
    }
    const radiusEighths = Math.round(8 * radius);
    if (radiusEighths !== spriteEighths) sprite = getSprite(buffer, spriteEighths = radiusEighths);
    const phase = (x * SUBPIXEL_STEPS & SUBPIXEL_STEPS - 1) +
      SUBPIXEL_STEPS * (y * SUBPIXEL_STEPS & SUBPIXEL_STEPS - 1);
    const offsets = sprite.offsets[phase], alphas = sprite.alphas[phase], center = (y | 0) * width + (x | 0);
    // Bokeh packs a colour as 0xRRGGBBAA, and a pixel is 0xAABBGGRR. Where discs overlap, the higher alpha wins.
    const packed = fill_color.get(i), colour = packed >>> 24 | packed >>> 8 & 0xff00 | packed << 8 & 0xff0000;
    for (let k = 0; k < offsets.length; k++) {
      const pixelIndex = center + offsets[k], alpha = alphas[k];
      if (alpha >>> 24 >= pixels[pixelIndex] >>> 24) pixels[pixelIndex] = alpha | colour;
    }
  }
  buffer.canvas.getContext("2d")?.putImageData(buffer.image, 0, 0);
  // Under Bokeh's offset of half a pixel, the buffer would be resampled.
  ctx.save();
  ctx.resetTransform();
  ctx.drawImage(buffer.canvas, 0, 0);
  ctx.restore();
  return skippedIndices;
}
