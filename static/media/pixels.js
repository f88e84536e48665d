// Scales pictures, and converts them to the RGB bytes that a model receives.

import { createElement } from "../util/dom.js";

/** A picture is read in tiles of at most this size, since a phone refuses a canvas of over 16 megapixels. */
const TILE_WIDTH = 4096, TILE_HEIGHT = 256;

/** Return a canvas context whose pixels are quick to read. @param {number} width @param {number} height */
export function createContext(width, height) {
  const canvas = createElement("canvas", { width, height });
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { willReadFrequently: true }));
}

/**
 * Return the size, with the same proportions and no larger, whose sides are from 1 to `maxSize`.
 * @param {number} width @param {number} height @param {number} maxSize
 */
export function fitSize(width, height, maxSize) {
  const scale = Math.min(1, maxSize / Math.max(width, height));
  return { width: Math.max(1, Math.round(width * scale)), height: Math.max(1, Math.round(height * scale)) };
}

/** Drop the alpha channel. @param {ImageData} image @param {boolean} isMirrored Whether to reverse each row, in place. */
export function packRgb({ data, width, height }, isMirrored) {
  const pixels = new Int32Array(data.buffer), words = new Int32Array(3 * Math.ceil(pixels.length / 4));
  if (isMirrored) { for (let y = 0; y < height; y++) pixels.subarray(y * width, (y + 1) * width).reverse(); }
  // Four pixels make three words. An index past the end reads as undefined, which these operators take as 0.
  for (let index = 0, offset = 0; offset < words.length; index += 4, offset += 3) {
    const second = pixels[index + 1], third = pixels[index + 2];
    words[offset] = pixels[index] & 0xffffff | second << 24;
    words[offset + 1] = second >> 8 & 0xffff | third << 16;
    words[offset + 2] = third >> 16 & 0xff | pixels[index + 3] << 8;
  }
  return new Uint8Array(words.buffer, 0, 3 * pixels.length);
}

/**
 * Return the weights of a triangle filter along one axis. Source pixel `i` adds `fractions[i]` of its value to target
 * `indices[i] + 1`, and the remainder to target `indices[i]`. Targets are padded with one index at each end.
 * @param {number} sourceSize @param {number} targetSize
 */
function computeWeights(sourceSize, targetSize) {
  const indices = new Int32Array(sourceSize), fractions = new Float32Array(sourceSize);
  const totals = new Float32Array(targetSize + 2);
  for (let i = 0; i < sourceSize; i++) {
    const position = (i + 0.5) * targetSize / sourceSize + 0.5, index = indices[i] = Math.floor(position);
    const fraction = fractions[i] = position - index;
    totals[index] += 1 - fraction;
    totals[index + 1] += fraction;
  }
  return { indices, fractions, totals };
}

/** @typedef {ReturnType<typeof computeWeights>} Weights */

/**
 * Add the pixels of `tile`, whose first is at (`left`, `top`) in the source, to the padded RGB image `sums`.
 * @param {Float32Array} sums @param {ImageData} tile @param {number} left @param {number} top
 * @param {Weights} columns @param {Weights} rows
 */
function accumulateTile(sums, { data, width, height }, left, top, { indices, fractions, totals }, rows) {
  const stride = 3 * totals.length, rowSums = new Float32Array(stride), pixels = new Uint32Array(data.buffer);
  for (let y = 0; y < height; y++) {
    rowSums.fill(0);
    // The source pixels between two targets are summed in registers.
    for (let x = 0; x < width;) {
      const index = indices[left + x];
      let red = 0, green = 0, blue = 0, nextRed = 0, nextGreen = 0, nextBlue = 0;
      for (; x < width && indices[left + x] === index; x++) {
        const pixel = pixels[y * width + x], fraction = fractions[left + x];
        const r = pixel & 255, g = pixel >> 8 & 255, b = pixel >> 16 & 255;
        red += r, green += g, blue += b;
        nextRed += fraction * r, nextGreen += fraction * g, nextBlue += fraction * b;
      }
      rowSums[3 * index] += red - nextRed;
      rowSums[3 * index + 1] += green - nextGreen;
      rowSums[3 * index + 2] += blue - nextBlue;
      rowSums[3 * index + 3] = nextRed;
      rowSums[3 * index + 4] = nextGreen;
      rowSums[3 * index + 5] = nextBlue;
    }
    const offset = rows.indices[top + y] * stride, fraction = rows.fractions[top + y];
    for (let k = 0; k < stride; k++) {
      sums[offset + k] += (1 - fraction) * rowSums[k];
      sums[offset + stride + k] += fraction * rowSums[k];
    }
  }
}

/**
 * Lay `bitmap` on white, and return it as RGB at a size that is no larger. A canvas's own scaling differs between
 * browsers and may skip pixels. Here every pixel contributes, through a triangle filter as wide as two target pixels.
 * @param {ImageBitmap} bitmap @param {number} width @param {number} height
 */
export async function downscaleBitmap(bitmap, width, height) {
  const columns = computeWeights(bitmap.width, width), rows = computeWeights(bitmap.height, height);
  const stride = 3 * (width + 2), sums = new Float32Array(stride * (height + 2));
  const context = createContext(Math.min(TILE_WIDTH, bitmap.width), Math.min(TILE_HEIGHT, bitmap.height));
  context.fillStyle = "#fff";
  for (let top = 0; top < bitmap.height; top += TILE_HEIGHT) {
    for (let left = 0; left < bitmap.width; left += TILE_WIDTH) {
      context.fillRect(0, 0, TILE_WIDTH, TILE_HEIGHT);
      context.drawImage(bitmap, -left, -top);
      const tileWidth = Math.min(TILE_WIDTH, bitmap.width - left),
        tileHeight = Math.min(TILE_HEIGHT, bitmap.height - top);
      accumulateTile(sums, context.getImageData(0, 0, tileWidth, tileHeight), left, top, columns, rows);
    }
    // The page stays responsive between rows of tiles.
    await new Promise((resolve) => setTimeout(resolve));
  }
  const rgb = new Uint8Array(3 * width * height);
  for (let y = 1, offset = 0; y <= height; y++) {
    for (let k = 3; k < stride - 3; k++) {
      rgb[offset++] = sums[y * stride + k] / (rows.totals[y] * columns.totals[k / 3 | 0]) + 0.5;
    }
  }
  return rgb;
}
