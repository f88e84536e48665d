// The water baseline: the figure's SPH, in tuned JavaScript. It has no ball and no tilt.
// Particles are kept in cell order and each pair is tested once. The density pass lists the close pairs without a
// branch, so that the square root and the forces are computed only for those. Nothing is allocated while stepping.

/** `start` holds x, y, u, v and density for each particle in turn. `step` takes `substeps` of `dt`. */
export function createWater(start, constants) {
  const { width, height, support, cellsPerSupport, rowStride, bucketCount, substeps, dt, gravity, margin } = constants;
  const { maxSpeed, restWeight, boundaryWeight, repulsion, stiffness, viscosity, friction, extrapolation } = constants;
  const { maxDensity } = constants, count = start.length / 5;
  const invSupport = 1 / support, supportSq = support * support, softening = 0.0025 * supportSq;
  const state = Float32Array.from(start), sorted = new Float32Array(5 * count);
  const starts = new Int32Array(bucketCount + 1);
  const bucketOf = new Int32Array(count), sortedBuckets = new Int32Array(count);
  const density = new Float32Array(count), pressureTerm = new Float32Array(count), acc = new Float32Array(2 * count);
  const neighbours = new Int32Array(40 * count), cubes = new Float32Array(40 * count), ends = new Int32Array(count);

  function sortParticles() {
    starts.fill(0);
    for (let i = 0; i < count; i++) {
      const column = state[5 * i] * invSupport * cellsPerSupport | 0, row = state[5 * i + 1] * invSupport | 0;
      starts[bucketOf[i] = column + rowStride * row]++;
    }
    for (let b = 0, total = 0; b <= bucketCount; b++) starts[b] = total += starts[b];
    for (let i = 0; i < count; i++) {
      const index = --starts[bucketOf[i]], to = 5 * index, from = 5 * i;
      sortedBuckets[index] = bucketOf[i];
      sorted[to] = state[from], sorted[to + 1] = state[from + 1], sorted[to + 2] = state[from + 2];
      sorted[to + 3] = state[from + 3], sorted[to + 4] = state[from + 4];
    }
  }

  function accumulateWeights() {
    density.fill(0);
    for (let i = 0, pairCount = 0; i < count; i++) {
      const x = sorted[5 * i], y = sorted[5 * i + 1], b = sortedBuckets[i], first = pairCount;
      for (let j = i + 1, end = starts[b + cellsPerSupport + 1]; j < end; j++) {
        const dx = x - sorted[5 * j], dy = y - sorted[5 * j + 1], distanceSq = dx * dx + dy * dy;
        neighbours[pairCount] = j, cubes[pairCount] = distanceSq;
        pairCount += +(distanceSq < supportSq);
      }
      for (
        let j = starts[b + rowStride - cellsPerSupport], end = starts[b + rowStride + cellsPerSupport + 1]; j < end; j++
      ) {
        const dx = x - sorted[5 * j], dy = y - sorted[5 * j + 1], distanceSq = dx * dx + dy * dy;
        neighbours[pairCount] = j, cubes[pairCount] = distanceSq;
        pairCount += +(distanceSq < supportSq);
      }
      let total = 0;
      for (let k = first; k < pairCount; k++) {
        const t = 1 - Math.sqrt(cubes[k]) * invSupport, cube = t * t * t, w = cube * t * (5 - 4 * t);
        cubes[k] = cube;
        density[neighbours[k]] += w;
        total += w;
      }
      density[i] += total;
      ends[i] = pairCount;
    }
  }

  function computePressures() {
    for (let i = 0; i < count; i++) {
      const x = sorted[5 * i], y = sorted[5 * i + 1];
      let side = 1 - 2 * invSupport * (x < width / 2 ? x : width - x);
      let floor = 1 - 2 * invSupport * (y < height / 2 ? y : height - y);
      if (side < 0) side = 0;
      if (floor < 0) floor = 0;
      const sideGradient = boundaryWeight * side * side, floorGradient = boundaryWeight * floor * floor;
      const boundary = sideGradient * side + floorGradient * floor;
      const rho = density[i] = Math.min((density[i] + 1 + boundary) / restWeight, maxDensity);
      const excess = rho > 1 ? rho - 1 : 0, previousExcess = sorted[5 * i + 4] > 1 ? sorted[5 * i + 4] - 1 : 0;
      const extrapolated = excess + extrapolation * (excess - previousExcess);
      const term = pressureTerm[i] = extrapolated > 0 ? stiffness * extrapolated / (rho * rho) : 0;
      acc[2 * i] = term * repulsion * (x < width / 2 ? sideGradient : -sideGradient) -
        friction * boundary * sorted[5 * i + 2];
      acc[2 * i + 1] = term * repulsion * (y < height / 2 ? floorGradient : -floorGradient) -
        friction * boundary * sorted[5 * i + 3];
    }
  }

  /** A particle's last force comes from its term pairs, so it can be integrated offset once. */
  function applyForcesAndIntegrate() {
    for (let i = 0, k = 0; i < count; i++) {
      let x = sorted[5 * i], y = sorted[5 * i + 1], u = sorted[5 * i + 2], v = sorted[5 * i + 3];
      let ax = acc[2 * i], ay = acc[2 * i + 1];
      for (const term = pressureTerm[i], end = ends[i]; k < end; k++) {
        const j = neighbours[k], offset = 5 * j, dx = x - sorted[offset], dy = y - sorted[offset + 1];
        const separationRate = ((u - sorted[offset + 2]) * dx + (v - sorted[offset + 3]) * dy) /
          (dx * dx + dy * dy + softening);
        const force = cubes[k] * (term + pressureTerm[j] - viscosity * separationRate), fx = force * dx;
        const fy = force * dy;
        acc[2 * j] -= fx, acc[2 * j + 1] -= fy;
        ax += fx, ay += fy;
      }
      u += dt * ax, v += dt * (ay - gravity);
      if (u * u + v * v > maxSpeed * maxSpeed) {
        const speedScale = maxSpeed / Math.sqrt(u * u + v * v);
        u *= speedScale, v *= speedScale;
      }
      x += dt * u, y += dt * v;
      if (x < margin) x = margin, u = Math.max(u, 0);
      else if (x > width - margin) x = width - margin, u = Math.min(u, 0);
      if (y < margin) y = margin, v = Math.max(v, 0);
      else if (y > height - margin) y = height - margin, v = Math.min(v, 0);
      state[5 * i] = x, state[5 * i + 1] = y, state[5 * i + 2] = u, state[5 * i + 3] = v, state[5 * i + 4] = density[i];
    }
  }

  function step() {
    for (let s = 0; s < substeps; s++) {
      sortParticles(), accumulateWeights(), computePressures(), applyForcesAndIntegrate();
    }
  }
  return { state, step };
}
