// Rasterises lines of up to one pixel's width into a pixel buffer (Wu 1991). A canvas is slow to stroke hundreds.

/** The greatest distance between a curve and the lines that replace it, in pixels. */
const FLATNESS_PX = 0.2;
const MAX_CURVE_LINES = 16;
/** A line that starts further away cannot reach the buffer, and would overflow fixed point. */
const MAX_COORDINATE_PX = 16384;

/** Has a canvas's path methods, and draws each segment at once. A stroke is covered as a canvas covers a hairline. */
export class HairlineBuffer {
  /** Premultiplied 0xAABBGGRR, until `paint` converts them. */ #pixels;
  #image;
  #canvas;
  #scale = 1;
  #offsetX = 0;
  #offsetY = 0;
  /** The pen's position, in pixels from the center of the first pixel. */ #x = 0;
  #y = 0;
  /** Pairs of channels, 16 bits apart, so that one multiplication scales both. */ #redBlue = 0;
  #greenAlpha = 0;
  /** From 0 to 256. */ #opacity = 0;

  /** @param {number} width @param {number} height */
  constructor(width, height) {
    this.width = width;
    this.height = height;
    this.#image = new ImageData(width, height);
    this.#pixels = new Int32Array(this.#image.data.buffer);
    this.#canvas = new OffscreenCanvas(width, height);
  }

  /** Start a picture. @param {DOMMatrix} transform The target context's, which only scales and translates. */
  clear({ a, e, f }) {
    this.#pixels.fill(0);
    [this.#scale, this.#offsetX, this.#offsetY] = [a, e - 0.5, f - 0.5];
  }

  /**
   * @param {number} packed Bokeh's 0xRRGGBBAA.
   * @param {number} alpha @param {number} whiteFraction @param {number} lineWidth
   */
  beginStroke(packed, alpha, whiteFraction, lineWidth) {
    const whiten = (/** @type {number} */ channel) => Math.round(channel + (255 - channel) * whiteFraction);
    this.#redBlue = whiten(packed >>> 24) | whiten(packed >>> 8 & 255) << 16;
    this.#greenAlpha = whiten(packed >>> 16 & 255) | 255 << 16;
    this.#opacity = 256 * Math.max(0, Math.min(1, alpha)) * lineWidth * this.#scale + 0.5 | 0;
  }

  /** @param {number} x @param {number} y */
  moveTo(x, y) {
    this.#x = x * this.#scale + this.#offsetX;
    this.#y = y * this.#scale + this.#offsetY;
  }

  /** @param {number} x @param {number} y */
  lineTo(x, y) {
    this.#drawLine(x * this.#scale + this.#offsetX, y * this.#scale + this.#offsetY);
  }

  /** @param {number} controlX @param {number} controlY @param {number} endX @param {number} endY */
  quadraticCurveTo(controlX, controlY, endX, endY) {
    const scale = this.#scale, x0 = this.#x, y0 = this.#y;
    const x1 = controlX * scale + this.#offsetX, y1 = controlY * scale + this.#offsetY;
    const x2 = endX * scale + this.#offsetX, y2 = endY * scale + this.#offsetY;
    const bendX = x0 - 2 * x1 + x2, bendY = y0 - 2 * y1 + y2;
    const deviation = Math.sqrt(bendX * bendX + bendY * bendY) / 4;
    const lineCount = Math.min(MAX_CURVE_LINES, Math.ceil(Math.sqrt(deviation / FLATNESS_PX)));
    for (let index = 1; index < lineCount; index++) {
      const t = index / lineCount;
      this.#drawLine(x0 + t * (2 * (x1 - x0) + t * bendX), y0 + t * (2 * (y1 - y0) + t * bendY));
    }
    this.#drawLine(x2, y2);
  }

  stroke() {}

  /** Draw the picture over `ctx`, pixel for pixel. @param {CanvasRenderingContext2D} ctx */
  paint(ctx) {
    const pixels = this.#pixels;
    for (let index = 0; index < pixels.length; index++) {
      const pixel = pixels[index], alpha = pixel >>> 24;
      if (alpha === 0 || alpha === 255) continue;
      const gain = 255 / alpha;
      pixels[index] = alpha << 24 | (pixel >>> 16 & 255) * gain << 16 | (pixel >>> 8 & 255) * gain << 8 |
        (pixel & 255) * gain;
    }
    this.#canvas.getContext("2d")?.putImageData(this.#image, 0, 0);
    ctx.save();
    ctx.resetTransform();
    ctx.drawImage(this.#canvas, 0, 0);
    ctx.restore();
  }

  /** Move the pen, and shade two pixels at each pixel center that it passes on its major axis. @param {number} x @param {number} y */
  #drawLine(x, y) {
    const { width, height } = this, x0 = this.#x, y0 = this.#y, isSteep = Math.abs(y - y0) > Math.abs(x - x0);
    this.#x = x;
    this.#y = y;
    const u0 = isSteep ? y0 : x0, u1 = isSteep ? y : x, v0 = isSteep ? x0 : y0, v1 = isSteep ? x : y;
    const uStride = isSteep ? width : 1, vStride = isSteep ? 1 : width, vCount = isSteep ? width : height;
    const slope = (v1 - v0) / (u1 - u0), uCount = isSteep ? height : width;
    const start = Math.max(0, Math.ceil(Math.min(u0, u1))), end = Math.min(uCount, Math.ceil(Math.max(u0, u1)));
    // The minor coordinate is in fixed point, with 16 bits of fraction.
    const firstV = v0 + slope * (start - u0);
    if (!(start < end && Math.abs(firstV) < MAX_COORDINATE_PX)) return;
    const pixels = this.#pixels, redBlue = this.#redBlue, greenAlpha = this.#greenAlpha, opacity = this.#opacity;
    const step = slope * 65536 | 0, endOffset = end * uStride | 0;
    for (let offset = start * uStride | 0, v = firstV * 65536 | 0; offset < endOffset; offset += uStride) {
      const row = v >> 16, index = offset + Math.imul(row, vStride) | 0, weight = (v >> 8 & 255) * opacity + 128 >> 8;
      if (row >= 0 && row < vCount) pixels[index] = blendPixel(pixels[index], redBlue, greenAlpha, opacity - weight);
      if (row >= -1 && row < vCount - 1) {
        pixels[index + vStride] = blendPixel(pixels[index + vStride], redBlue, greenAlpha, weight);
      }
      v = v + step | 0;
    }
  }
}

/** @param {number} pixel @param {number} redBlue @param {number} greenAlpha @param {number} weight From 0 to 256. */
function blendPixel(pixel, redBlue, greenAlpha, weight) {
  const MASK = 0xff00ff, HALF = 0x800080, remainder = 256 - weight;
  return (Math.imul(pixel & MASK, remainder) + Math.imul(redBlue, weight) + HALF) >> 8 & MASK |
    (Math.imul(pixel >>> 8 & MASK, remainder) + Math.imul(greenAlpha, weight) + HALF) & ~MASK;
}
