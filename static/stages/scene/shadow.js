// Soft shadows on a level floor, without a second pass over the scene.
//
// Each caster's area is projected along the light onto a coarse grid. The blur grows with height above the floor, so a
// shadow is sharp at a contact and fades with height.

export const GRID_SIZE = 96;
const MAX_SAMPLES = 5000;
/** The height, as a fraction of the floor's radius, from which a shadow is wholly soft. */
const SOFT_HEIGHT = 0.2;

export class Shadow {
  /** How dark each cell is, row by row along z. */
  darkness = new Uint8Array(GRID_SIZE * GRID_SIZE);
  /** The position, from the floor's axis, that casters' coordinates are relative to. */
  origin = { x: 0, y: 0, z: 0 };
  y = 0;
  radius = 1;
  cellsPerUnit = 1;
  #sharp = new Float32Array(GRID_SIZE * GRID_SIZE);
  #soft = new Float32Array(GRID_SIZE * GRID_SIZE);
  #scratch = new Float32Array(GRID_SIZE * GRID_SIZE);

  /** @param {number[]} lightDirection Points towards the light. */
  constructor(lightDirection) {
    // Shadows are sheared less than the light's direction implies, which keeps them under their casters.
    this.shearX = 0.25 * lightDirection[0] / lightDirection[1];
    this.shearZ = 0.25 * lightDirection[2] / lightDirection[1];
  }

  /** Set the floor's height and radius, in the casters' units. @param {number} y @param {number} radius */
  setFloor(y, radius) {
    this.y = y;
    this.radius = radius;
    this.cellsPerUnit = GRID_SIZE / (2 * radius);
  }

  /**
   * @param {ArrayLike<number>} position
   * @param {ArrayLike<number>} index
   * @param {number} [sampleFraction] Of `MAX_SAMPLES`, for one caster among many.
   */
  addTriangles(position, index, sampleFraction = 1) {
    const triangleCount = index.length / 3, sampleCount = Math.ceil(sampleFraction * MAX_SAMPLES);
    for (let sample = 0; sample < sampleCount && triangleCount; sample++) {
      const corner = 3 * Math.floor((sample + sample * 0.618034 % 1) * triangleCount / sampleCount);
      const a = 3 * index[corner], b = 3 * index[corner + 1], c = 3 * index[corner + 2];
      const x = position[a], y = position[a + 1], z = position[a + 2];
      const ux = position[b] - x, uy = position[b + 1] - y, uz = position[b + 2] - z;
      const vx = position[c] - x, vy = position[c + 1] - y, vz = position[c + 2] - z;
      const nx = uy * vz - uz * vy, ny = uz * vx - ux * vz, nz = ux * vy - uy * vx;
      // The whole area counts, not only what faces the light: a sheet seen edge-on still hides some of the sky.
      const area = 0.5 * Math.sqrt(nx * nx + ny * ny + nz * nz) * triangleCount / sampleCount;
      // The R2 sequence (Roberts 2018) spreads samples evenly over a large triangle.
      let s = sample * 0.754878 % 1, t = sample * 0.56984 % 1;
      if (s + t > 1) s = 1 - s, t = 1 - t;
      this.#addSample(x + s * ux + t * vx, y + s * uy + t * vy, z + s * uz + t * vz, area);
    }
  }

  /**
   * @param {ArrayLike<number>} spheres The x, y, z and radius of each.
   * @param {number} count
   */
  addSpheres(spheres, count) {
    for (let offset = 0; offset < 4 * count; offset += 4) {
      const radius = spheres[offset + 3], area = 2 * Math.PI * radius * radius;
      const sampleCount = Math.min(Math.ceil(2 * area * this.cellsPerUnit ** 2), MAX_SAMPLES);
      // A Fermat spiral at the golden angle, over the lower hemisphere.
      for (let sample = 0; sample < sampleCount; sample++) {
        const sampleFraction = (sample + 0.5) / sampleCount,
          distance = radius * Math.sqrt(sampleFraction),
          angle = sample * 2.399963;
        const y = spheres[offset + 1] - radius * Math.sqrt(1 - sampleFraction);
        this.#addSample(
          spheres[offset] + distance * Math.cos(angle),
          y,
          spheres[offset + 2] + distance * Math.sin(angle),
          area / sampleCount,
        );
      }
    }
  }

  /** Convert the accumulated samples to `darkness`, and clear them. */
  resolve() {
    const sharp = this.#sharp, soft = this.#soft;
    applyBoxBlur(sharp, this.#scratch, 1);
    applyBoxBlur(soft, this.#scratch, 4);
    applyBoxBlur(soft, this.#scratch, 3);
    for (let cell = 0; cell < sharp.length; cell++) {
      const coverage = 2 * sharp[cell] + 0.42 * soft[cell];
      this.darkness[cell] = 255 * coverage / (1 + coverage) + 0.5;
    }
    sharp.fill(0);
    soft.fill(0);
  }

  /**
   * Distribute `area` among the four cells around its projection.
   * @param {number} x @param {number} y @param {number} z @param {number} area
   */
  #addSample(x, y, z, area) {
    x += this.origin.x, y += this.origin.y, z += this.origin.z;
    // A sample's weight fades to zero below the floor.
    area *= Math.min(1 + (y - this.y) * this.cellsPerUnit / 3, 1);
    const height = Math.max(y - this.y, 0);
    const gridX = (x - height * this.shearX + this.radius) * this.cellsPerUnit - 0.5;
    const gridZ = (z - height * this.shearZ + this.radius) * this.cellsPerUnit - 0.5;
    if (!(gridX >= 0 && gridX < GRID_SIZE - 1 && gridZ >= 0 && gridZ < GRID_SIZE - 1 && area > 0 && area < Infinity)) {
      return;
    }
    const column = Math.floor(gridX), row = Math.floor(gridZ);
    const softness = Math.min(height / (SOFT_HEIGHT * this.radius), 1), coverage = area * this.cellsPerUnit ** 2;
    splatBilinear(this.#sharp, row * GRID_SIZE + column, gridX - column, gridZ - row, coverage * (1 - softness));
    splatBilinear(this.#soft, row * GRID_SIZE + column, gridX - column, gridZ - row, coverage * softness);
  }
}

/** @param {Float32Array} grid @param {number} cell @param {number} s @param {number} t @param {number} amount */
function splatBilinear(grid, cell, s, t, amount) {
  grid[cell] += amount * (1 - s) * (1 - t);
  grid[cell + 1] += amount * s * (1 - t);
  grid[cell + GRID_SIZE] += amount * (1 - s) * t;
  grid[cell + GRID_SIZE + 1] += amount * s * t;
}

/** Blur `grid` in place. @param {Float32Array} grid @param {Float32Array} scratch @param {number} radius */
function applyBoxBlur(grid, scratch, radius) {
  blurAndTranspose(grid, scratch, radius);
  blurAndTranspose(scratch, grid, radius);
}

/** @param {Float32Array} source @param {Float32Array} target @param {number} radius */
function blurAndTranspose(source, target, radius) {
  const weight = 1 / (2 * radius + 1);
  for (let row = 0; row < GRID_SIZE; row++) {
    let sum = 0;
    for (let column = -radius; column < GRID_SIZE; column++) {
      if (column + radius < GRID_SIZE) sum += source[row * GRID_SIZE + column + radius];
      if (column > radius) sum -= source[row * GRID_SIZE + column - radius - 1];
      if (column >= 0) target[column * GRID_SIZE + row] = sum * weight;
    }
  }
}
