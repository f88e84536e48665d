// Paints a grid of bytes as a colour-mapped field or a picture, over a Bokeh quad glyph. app/plots.py selects it by tag.

import { createElement } from "../../../util/dom.js";

/** The exposure of the tone map. Channels are summed, and saturate towards white. */
const EXPOSURE = 2.3;
/** Sums of level × colour are looked up in steps of 2 to this power. */
const TONE_SHIFT = 6;
const TONE_MAP = Uint8Array.from(
  { length: 4096 },
  (_, n) => 255 * (1 - Math.exp(-EXPOSURE * (n << TONE_SHIFT) / 255 ** 2)),
);

/** @typedef {Uint8Array & {shape: number[]}} Levels */
/** @typedef {{context: CanvasRenderingContext2D, pixels: ImageData, levels?: Levels, palette?: string[]}} PixelBuffer */
/** For each glyph view, the buffer of each row. @type {WeakMap<object, PixelBuffer[]>} */
const buffers = new WeakMap();

/** Parse "#rrggbb" into red, green and blue. @param {string} colour */
const parseHexColour = (colour) => [1, 3, 5].map((offset) => parseInt(colour.slice(offset, offset + 2), 16));

/** Map each level to a palette colour. @param {Uint32Array} out @param {Levels} levels @param {number[][]} colours */
function applyPalette(out, levels, colours) {
  const table = Uint32Array.from({ length: 256 }, (_, level) => {
    const [r, g, b] = colours[level * colours.length >> 8];
    return r | g << 8 | b << 16 | 255 << 24;
  });
  for (let k = 0; k < out.length; k++) out[k] = table[levels[k]];
}

/**
 * Blend up to four channels per cell additively, each with its own colour.
 * @param {Uint32Array} out
 * @param {Levels} levels
 * @param {number[][]} colours
 */
function mixChannels(out, levels, colours) {
  const count = levels.shape[2], black = [0, 0, 0];
  const [[r0, g0, b0], [r1, g1, b1], [r2, g2, b2], [r3, g3, b3]] = [...colours.slice(0, count), black, black, black];
  const [second, third, fourth] = [1, 2, 3].map((n) => Math.min(n, count - 1));
  for (let k = 0, offset = 0; k < out.length; k++, offset += count) {
    const a = levels[offset], b = levels[offset + second], c = levels[offset + third], d = levels[offset + fourth];
    out[k] = TONE_MAP[a * r0 + b * r1 + c * r2 + d * r3 >> TONE_SHIFT] |
      TONE_MAP[a * g0 + b * g1 + c * g2 + d * g3 >> TONE_SHIFT] << 8 |
      TONE_MAP[a * b0 + b * b1 + c * b2 + d * b3 >> TONE_SHIFT] << 16 | 255 << 24;
  }
}

/** Copy grey, RGB or RGBA levels to RGBA pixels. @param {Uint32Array} out @param {Levels} levels */
function copyPixels(out, levels) {
  const channelCount = levels.shape[2] ?? 1;
  if (channelCount === 4) new Uint8Array(out.buffer).set(levels);
  else if (channelCount === 3) {
    for (let k = 0, offset = 0; k < out.length; k++, offset += 3) {
      out[k] = levels[offset] | levels[offset + 1] << 8 | levels[offset + 2] << 16 | 255 << 24;
    }
  } else for (let k = 0; k < out.length; k++) out[k] = levels[k * channelCount] * 0x010101 | 255 << 24;
}

/**
 * Return a canvas with a pixel for each cell.
 * @param {object} owner
 * @param {number} rowIndex
 * @param {Levels} levels
 * @param {string[]} [palette] Without it, `levels` are the colours themselves.
 */
function renderLevels(owner, rowIndex, levels, palette) {
  const [height, width] = levels.shape;
  const rowBuffers = buffers.get(owner) ?? [];
  buffers.set(owner, rowBuffers);
  let buffer = rowBuffers[rowIndex];
  if (buffer?.pixels.width !== width || buffer.pixels.height !== height) {
    const canvas = createElement("canvas", { width, height });
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    buffer = rowBuffers[rowIndex] = { context, pixels: new ImageData(width, height) };
  }
  if (buffer.levels !== levels || buffer.palette !== palette) {
    Object.assign(buffer, { levels, palette });
    const out = new Uint32Array(buffer.pixels.data.buffer);
    if (palette) (levels.shape.length > 2 ? mixChannels : applyPalette)(out, levels, palette.map(parseHexColour));
    else copyPixels(out, levels);
    buffer.context.putImageData(buffer.pixels, 0, 0);
  }
  return buffer.context.canvas;
}

/** @this {any} @param {CanvasRenderingContext2D} ctx @param {number[]} indices */
export function paintField(ctx, indices) {
  const { data_source: source, tags } = this.renderer.model, images = source.data.image;
  const isPicture = tags[2] === "picture", palette = isPicture ? undefined : this.model.fill_color.transform.palette;
  const [firstRowY, lastRowY] = isPicture ? [this.stop, this.sbottom] : [this.sbottom, this.stop];
  for (const i of indices) {
    if (!images[i].length) continue;
    ctx.save();
    // Sharp cells of under two pixels would alias against the pixel grid.
    const cellPixels = devicePixelRatio * Math.abs(this.sright[i] - this.sleft[i]) / images[i].shape[1];
    ctx.imageSmoothingEnabled = tags[1] !== "sharp" || cellPixels < 2;
    // Bilinear sampling skips pixels below half size. The next quality has mipmaps.
    if (isPicture && cellPixels < 0.5) ctx.imageSmoothingQuality = "medium";
    ctx.transform(this.sright[i] - this.sleft[i], 0, 0, lastRowY[i] - firstRowY[i], this.sleft[i], firstRowY[i]);
    ctx.drawImage(renderLevels(this, i, images[i], palette), 0, 0, 1, 1);
    ctx.restore();
  }
}
