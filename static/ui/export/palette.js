// The colours of a GIF's frame. A colour between two close ones is dithered, so that soft shading shows no bands.

import { nearestColorIndex, quantize } from "npm:gifenc@1.0.3/dist/gifenc.esm.js";

/** One fewer than a GIF allows, which leaves an index for transparency. */
export const PALETTE_SIZE = 255;
/** The Euclidean distance in RGB within which two colours are similar. */
const MAX_SIMILAR_DISTANCE = 14;
/** Ordered dithering is stable from frame to frame, unlike error diffusion. */
const BAYER_THRESHOLDS = [0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5];
const SAMPLE_STRIDE = 7;

/** Pixels and colours are packed as 0xBBGGRR. */
export class Palette {
  /** By colour, three bytes: 1 + the nearest index, a second index, and the second's weight in sixteenths. */
  #ditherCache = new Uint32Array(1 << 24);

  /** @param {Uint8ClampedArray} rgba */
  constructor(rgba) {
    /** @type {number[][]} */
    this.table = quantize(rgba, PALETTE_SIZE);
    this.colours = Int32Array.from(this.table, ([red, green, blue]) => red | green << 8 | blue << 16);
  }

  /**
   * Return the dithered palette index of `pixel` at (`x`, `y`).
   * @param {number} pixel
   * @param {number} x
   * @param {number} y
   */
  getIndex(pixel, x, y) {
    const mix = this.#ditherCache[pixel & 0xffffff] ||= this.#computeDither(pixel);
    return mix >> 16 > BAYER_THRESHOLDS[(y & 3) << 2 | x & 3] ? mix >> 8 & 255 : (mix & 255) - 1;
  }

  /**
   * Estimate from a sample the fraction of `pixels` that have no similar palette colour.
   * @param {Uint32Array} pixels
   */
  estimateMismatch(pixels) {
    let count = 0;
    for (let i = 0; i < pixels.length; i += SAMPLE_STRIDE) {
      if (!areSimilar(this.colours[this.getIndex(pixels[i], 0, 3)], pixels[i])) count += SAMPLE_STRIDE;
    }
    return count / pixels.length;
  }

  /** @param {number} pixel */
  #computeDither(pixel) {
    const { table, colours } = this, target = [pixel & 255, pixel >> 8 & 255, pixel >> 16 & 255];
    const first = nearestColorIndex(table, target), error = subtract(target, table[first]);
    const extrapolation = MAX_SIMILAR_DISTANCE / 2 / (Math.hypot(...error) || 1);
    const second = nearestColorIndex(table, target.map((value, k) => value + extrapolation * error[k]));
    const step = subtract(table[second], table[first]);
    const fraction = areSimilar(colours[first], colours[second]) ? dot(error, step) / (dot(step, step) || 1) : 0;
    return 1 + first | second << 8 | Math.max(0, Math.floor(16 * fraction)) << 16;
  }
}

/** @param {number[]} a @param {number[]} b */
const subtract = (a, b) => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
/** @param {number[]} a @param {number[]} b */
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** @param {number} a @param {number} b */
export function areSimilar(a, b) {
  const red = (a & 255) - (b & 255), green = (a >> 8 & 255) - (b >> 8 & 255), blue = (a >> 16 & 255) - (b >> 16 & 255);
  return red * red + green * green + blue * blue <= MAX_SIMILAR_DISTANCE * MAX_SIMILAR_DISTANCE;
}
