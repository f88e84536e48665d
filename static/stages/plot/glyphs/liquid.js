// Paints a Bokeh circle glyph as one body of liquid. app/plots.py selects it by tag.
// Each circle splats a kernel on a coarse grid. An isoline of the sum is the surface, filled with the mean colour.

/** The kernel's radius and a cell's side, in radii of a circle. */
const KERNEL_RADII = 3.2, CELL_RADII = 1.35;
const MIN_CELL_PX = 1.5;
/** The kernel is 1 at its center, and packed circles sum to about 3. The surface is the isoline at `ISO_LEVEL`. */
const ISO_LEVEL = 0.72, PACKED_DENSITY = 2.4;
const MAX_SMOOTHING_PASSES = 7;
/** The depth at which the light has fallen to 1/e, as a fraction of the plot's height. */
const ATTENUATION_DEPTH = 0.17;
/** At most this many circles can show a bubble, and only those with this much foam. */
const MAX_BUBBLES = 2500, MIN_BUBBLE_FOAM = 0.3;

/** @param {number} channel @param {number} fraction */
const whiten = (channel, fraction) => channel + (255 - channel) * fraction;

/** Reused between frames. `sums` holds a weight and three weighted channels for each cell. */
const scratch = {
  sums: new Float32Array(0),
  visited: new Uint8Array(0),
  /** @type {ImageData | undefined} */ image: undefined,
  /** @type {OffscreenCanvas | undefined} */ canvas: undefined,
};

/** @this {any} @param {CanvasRenderingContext2D} ctx */
export function paintLiquid(ctx) {
  const { sx, sy, sradius, visuals: { fill: { fill_color, fill_alpha }, line } } = this;
  const bbox = this.renderer.plot_view.frame.bbox;
  if (!sx.length || !(sradius[0] > 0)) return;
  const cellPx = Math.max(CELL_RADII * sradius[0], MIN_CELL_PX), kernelRadius = KERNEL_RADII / CELL_RADII;
  // The margin keeps every kernel clear of the grid's edge, so that every contour closes.
  const margin = Math.ceil(2 * kernelRadius) + 2, left = bbox.left - margin * cellPx, top = bbox.top - margin * cellPx;
  const width = Math.ceil(bbox.width / cellPx) + 2 * margin, height = Math.ceil(bbox.height / cellPx) + 2 * margin;
  const { sums, visited, image, canvas } = getClearedScratch(width, height);

  const bubbles = new Path2D(), stride = Math.ceil(sx.length / MAX_BUBBLES);
  for (let i = 0; i < sx.length; i++) {
    const x = (sx[i] - left) / cellPx, y = (sy[i] - top) / cellPx, foam = line.doit ? fill_alpha.get(i) : 0;
    if (
      !(x > kernelRadius + 1 && x < width - kernelRadius - 2 && y > kernelRadius + 1 && y < height - kernelRadius - 2)
    ) continue;
    splatKernel(sums, width, x, y, kernelRadius, fill_color.get(i), foam);
    if (foam < MIN_BUBBLE_FOAM || i % stride) continue;
    // The golden ratio gives each bubble a size of its own.
    const radius = foam * cellPx * (0.12 + 0.42 * (i * 0.618034 % 1) ** 2);
    bubbles.moveTo(sx[i] + radius, sy[i]);
    bubbles.arc(sx[i], sy[i], radius, 0, 2 * Math.PI);
  }
  shadeCells(
    new Uint32Array(image.data.buffer),
    sums,
    width,
    line.doit ? line.line_color.get(0) : null,
    cellPx / bbox.height,
  );
  canvas.getContext("2d")?.putImageData(image, 0, 0);

  const surface = traceContours(sums, visited, width, left, top, cellPx);
  const colours = /** @type {CanvasPattern} */ (ctx.createPattern(canvas, "no-repeat"));
  colours.setTransform({ a: cellPx, d: cellPx, e: left - cellPx / 2, f: top - cellPx / 2 });
  ctx.save();
  ctx.imageSmoothingEnabled = true;
  ctx.fillStyle = colours;
  ctx.fill(surface, "evenodd");
  ctx.fillStyle = "#fffd";
  ctx.fill(bubbles);
  ctx.restore();
}

/**
 * Give each cell its mean colour. Light enters from above, and is diffused and attenuated with depth.
 * @param {Uint32Array} pixels @param {Float32Array} sums @param {number} width
 * @param {number | null} light Its colour, if there is any.
 * @param {number} cellHeightFraction A cell's height, as a fraction of the plot's.
 */
function shadeCells(pixels, sums, width, light, cellHeightFraction) {
  const red = (light ?? 0) >>> 24, green = (light ?? 0) >>> 16 & 255, blue = (light ?? 0) >>> 8 & 255;
  const transmittance = Math.exp(-cellHeightFraction / ATTENUATION_DEPTH),
    lightStrength = light === null ? 0 : 1,
    irradiance = new Float32Array(width).fill(1);
  for (let row = 0; row < pixels.length; row += width) {
    for (let column = 1, aboveLeft = 1; column < width - 1; column++) {
      const offset = 4 * (row + column), weight = sums[offset], above = irradiance[column];
      if (weight === 0) {
        pixels[row + column] = 0;
        irradiance[column] = aboveLeft = 0.6 * above + 0.4;
        continue;
      }
      const saturation = Math.min(weight / PACKED_DENSITY, 1);
      const intensity = irradiance[column] = (aboveLeft + above + irradiance[column + 1]) / 3 *
        (1 + (transmittance - 1) * saturation);
      aboveLeft = above;
      // Thin water is bright too, wherever it is.
      const glow = lightStrength * Math.max(0.8 * intensity * intensity * intensity, 0.8 * (1 - saturation));
      const baseGain = (1 - glow) * (1 - lightStrength * 0.3 * (1 - intensity)) / weight;
      pixels[row + column] = 255 << 24 | sums[offset + 3] * baseGain + blue * glow << 16 |
        sums[offset + 2] * baseGain + green * glow << 8 | sums[offset + 1] * baseGain + red * glow;
    }
  }
}

/** @param {number} width @param {number} height */
function getClearedScratch(width, height) {
  let { image, canvas } = scratch;
  if (!canvas || image?.width !== width || image.height !== height) {
    image = scratch.image = new ImageData(width, height);
    canvas = scratch.canvas = new OffscreenCanvas(width, height);
    scratch.sums = new Float32Array(4 * width * height);
    scratch.visited = new Uint8Array(width * height);
  }
  return { sums: scratch.sums.fill(0), visited: scratch.visited.fill(0), image, canvas };
}

/**
 * @param {Float32Array} sums @param {number} width @param {number} x @param {number} y @param {number} kernelRadius
 * @param {number} colour Packed by Bokeh as 0xRRGGBBAA.
 * @param {number} foam How much to whiten it.
 */
function splatKernel(sums, width, x, y, kernelRadius, colour, foam) {
  // Water absorbs red first, so thin foam is turquoise.
  const red = whiten(colour >>> 24, 0.65 * foam * foam * foam),
    green = whiten(colour >>> 16 & 255, 0.85 * foam * foam);
  const blue = whiten(colour >>> 8 & 255, 0.95 * foam), scale = 1 / (kernelRadius * kernelRadius);
  for (let row = y - kernelRadius + 1 | 0; row < y + kernelRadius; row++) {
    const halfChordSquared = kernelRadius * kernelRadius - (row - y) * (row - y),
      halfChord = Math.sqrt(halfChordSquared);
    for (
      let column = x - halfChord + 1 | 0, offset = 4 * (row * width + column);
      column < x + halfChord;
      column++, offset += 4
    ) {
      const falloff = (halfChordSquared - (column - x) * (column - x)) * scale, weight = falloff * falloff;
      sums[offset] += weight;
      sums[offset + 1] += weight * red;
      sums[offset + 2] += weight * green;
      sums[offset + 3] += weight * blue;
    }
  }
}

/**
 * Marching squares. Each loop is traced with an inside cell on one side and an outside cell on the other.
 * @param {Float32Array} sums @param {Uint8Array} visited @param {number} width
 * @param {number} left @param {number} top @param {number} cellPx
 */
function traceContours(sums, visited, width, left, top, cellPx) {
  const path = new Path2D(), neighbourOffsets = [-1, -width, 1, width];
  /** @param {number} k */
  const isInside = (k) => sums[4 * k] > ISO_LEVEL;
  for (let start = 1; start < visited.length; start++) {
    if (!isInside(start) || isInside(start - 1) || visited[start]) continue;
    const loop = [];
    let cell = start, side = 0;
    do {
      const outward = neighbourOffsets[side], forward = neighbourOffsets[side + 1 & 3];
      const crossing = cellPx * (sums[4 * cell] - ISO_LEVEL) / (sums[4 * cell] - sums[4 * (cell + outward)]) *
        Math.sign(outward);
      const x = left + cellPx * (cell % width), y = top + cellPx * Math.floor(cell / width);
      loop.push(side & 1 ? x : x + crossing, side & 1 ? y + crossing : y);
      if (side === 0) visited[cell] = 1;
      if (isInside(cell + forward + outward)) cell += forward + outward, side = side + 3 & 3;
      else if (isInside(cell + forward)) cell += forward;
      else side = side + 1 & 3;
    } while (cell !== start || side !== 0);
    addSmoothedLoop(path, loop);
  }
  return path;
}

/**
 * Add a closed loop of x and y to `path`, after smoothing out the ripple that single circles cause.
 * @param {Path2D} path
 * @param {number[]} loop
 */
function addSmoothedLoop(path, loop) {
  const n = loop.length;
  // Smoothing would shrink a drop to nothing, so a short loop gets less of it.
  for (let pass = Math.min(n >> 4, MAX_SMOOTHING_PASSES); pass > 0; pass--) {
    for (let axis = 0; axis < 2; axis++) {
      const first = loop[axis];
      for (let k = axis, previous = loop[n - 2 + axis]; k < n; k += 2) {
        const current = loop[k];
        loop[k] = (previous + current + (k + 2 < n ? loop[k + 2] : first)) / 3;
        previous = current;
      }
    }
  }
  path.moveTo((loop[n - 2] + loop[0]) / 2, (loop[n - 1] + loop[1]) / 2);
  for (let k = 0; k < n; k += 2) {
    const x = loop[k], y = loop[k + 1];
    path.quadraticCurveTo(x, y, (x + loop[(k + 2) % n]) / 2, (y + loop[(k + 3) % n]) / 2);
  }
}
