// Encodes an animated GIF incrementally. Only the pixels that changed are stored.

import { GIFEncoder } from "npm:gifenc@1.0.3/dist/gifenc.esm.js";
import { areSimilar, Palette, PALETTE_SIZE } from "./palette.js";

/** The index after the palette's last colour, through which the previous frame shows. */
const TRANSPARENT_INDEX = PALETTE_SIZE;
/** The palette is recomputed when the fraction of pixels that it does not match has grown by this much. */
const MAX_MISMATCH_INCREASE = 0.0005;
/** Quantising is slow, so for this many frames a palette is held to a looser threshold. */
const MIN_PALETTE_FRAMES = 5, MAX_EARLY_MISMATCH_INCREASE = 0.02;

export class GifWriter {
  /** Whether any frame differs from the one before. */
  hasMotion = false;
  #encoder = GIFEncoder();
  /** @type {Palette | undefined} */ #palette;
  /** The previous input frame. @type {Uint32Array | undefined} */ #previousPixels;
  /** The previous frame, as a decoder displays it. */ #displayedPixels;
  #initialMismatch = 0;
  #paletteAge = 0;

  /** @param {number} width @param {number} height @param {number} frameMs A multiple of ten. */
  constructor(width, height, frameMs) {
    this.width = width;
    this.height = height;
    this.frameMs = frameMs;
    this.#displayedPixels = new Int32Array(width * height).fill(-1);
  }

  /** @returns {number} */
  get byteLength() {
    return this.#encoder.bytesView().length;
  }

  /** @param {Uint8ClampedArray} rgba An opaque frame, which must not be changed afterwards. */
  addFrame(rgba) {
    const pixels = new Uint32Array(rgba.buffer),
      previous = this.#previousPixels,
      displayed = this.#displayedPixels,
      { width, height } = this;
    const palette = this.#updatePalette(rgba, pixels), isNewPalette = this.#paletteAge === 0;
    const indices = new Uint8Array(pixels.length).fill(TRANSPARENT_INDEX);
    for (let y = 0, i = 0; y < height; y++) {
      for (let x = 0; x < width; x++, i++) {
        const isUnchanged = previous?.[i] === pixels[i];
        // An unchanged pixel keeps its colour across palettes unless it was a poor match, which prevents flicker.
        if (isUnchanged && (!isNewPalette || areSimilar(displayed[i], pixels[i]))) continue;
        if (previous && !isUnchanged) this.hasMotion = true;
        const index = palette.getIndex(pixels[i], x, y);
        if (palette.colours[index] !== displayed[i]) displayed[i] = palette.colours[indices[i] = index];
      }
    }
    this.#previousPixels = pixels;
    this.#encoder.writeFrame(indices, width, height, {
      palette: Array.from({ length: TRANSPARENT_INDEX + 1 }, (_, index) => palette.table[index] ?? [0, 0, 0]),
      delay: this.frameMs,
      transparent: Boolean(previous),
      transparentIndex: TRANSPARENT_INDEX,
      dispose: 1,
    });
  }

  finish() {
    this.#encoder.finish();
    return new Blob([this.#encoder.bytes()], { type: "image/gif" });
  }

  /** @param {Uint8ClampedArray} rgba @param {Uint32Array} pixels */
  #updatePalette(rgba, pixels) {
    const maxMismatch = this.#initialMismatch +
      (++this.#paletteAge < MIN_PALETTE_FRAMES ? MAX_EARLY_MISMATCH_INCREASE : MAX_MISMATCH_INCREASE);
    if (!this.#palette || this.#palette.estimateMismatch(pixels) > maxMismatch) {
      this.#palette = new Palette(rgba);
      this.#initialMismatch = this.#palette.estimateMismatch(pixels);
      this.#paletteAge = 0;
    }
    return this.#palette;
  }
}
