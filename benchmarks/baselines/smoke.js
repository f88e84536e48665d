// The smoke baseline: the figure's whole step in a closed tank, in tuned JavaScript.
// Flat typed arrays, passes fused wherever they can be, nothing allocated while stepping.

const HALO = 2, JACOBI_WEIGHT_LOW = 0.562, JACOBI_WEIGHT_HIGH = 1.39, TARGET_REDUCTION = 2000, COOLING_PER_S = 0.9;

/** out = A p, and returns p · A p. */
function applyLaplacian(out, p, { w, h, openX, openY }) {
  let total = 0;
  for (let j = HALO; j < h - HALO; j++) {
    let k = j * w + HALO, c = p[k], west = openX[k] * (c - p[k - 1]);
    for (const end = k + w - 2 * HALO; k < end; k++) {
      const next = p[k + 1], east = openX[k + 1] * (next - c);
      const flow = west - east + openY[k] * (c - p[k - w]) + openY[k + w] * (c - p[k + w]);
      out[k] = flow;
      total += c * flow;
      west = east, c = next;
    }
  }
  return total;
}

function relax(out, p, { w, h, openX, openY, invDiagonal, residual }, weight) {
  for (let j = HALO; j < h - HALO; j++) {
    let k = j * w + HALO, c = p[k], west = openX[k] * (c - p[k - 1]);
    for (const end = k + w - 2 * HALO; k < end; k++) {
      const next = p[k + 1], east = openX[k + 1] * (next - c);
      const flow = west - east + openY[k] * (c - p[k - w]) + openY[k + w] * (c - p[k + w]);
      out[k] = c + weight * invDiagonal[k] * (residual[k] - flow);
      west = east, c = next;
    }
  }
}

function runVCycle(levels, depth) {
  const level = levels[depth], coarse = levels[depth + 1], { w, h, invDiagonal, residual, correction, scratch } = level;
  for (let k = 0; k < w * h; k++) scratch[k] = JACOBI_WEIGHT_LOW * invDiagonal[k] * residual[k];
  relax(correction, scratch, level, JACOBI_WEIGHT_HIGH);
  if (coarse) {
    const { w: cw, h: ch, residual: coarseResidual, correction: coarseCorrection } = coarse;
    applyLaplacian(scratch, correction, level);
    for (let j = HALO; j < ch - HALO; j++) {
      for (let c = j * cw + HALO, end = c + cw - 2 * HALO, k = (2 * j - HALO) * w + HALO; c < end; c++, k += 2) {
        coarseResidual[c] = residual[k] - scratch[k] + residual[k + 1] - scratch[k + 1] +
          (residual[k + w] - scratch[k + w] + residual[k + w + 1] - scratch[k + w + 1]);
      }
    }
    runVCycle(levels, depth + 1);
    for (let j = HALO; j < ch - HALO; j++) {
      for (let c = j * cw + HALO, end = c + cw - 2 * HALO, k = (2 * j - HALO) * w + HALO; c < end; c++, k += 2) {
        const change = coarseCorrection[c];
        correction[k] += change,
          correction[k + 1] += change,
          correction[k + w] += change,
          correction[k + w + 1] += change;
      }
    }
  }
  for (let n = coarse ? 1 : 8; n > 0; n--) {
    relax(scratch, correction, level, JACOBI_WEIGHT_HIGH);
    relax(correction, scratch, level, JACOBI_WEIGHT_LOW);
  }
}

/** Conjugate gradients, preconditioned by V-cycles. Returns the number of cycles. */
function solvePressure(p, b, rhsNormSq, direction, levels) {
  const finest = levels[0], { residual, correction, scratch, invDiagonal } = finest, size = p.length;
  let normSq = 0, rho = Infinity, cycles = 0;
  applyLaplacian(scratch, p, finest);
  for (let k = 0; k < size; k++) normSq += (residual[k] = b[k] - scratch[k]) ** 2;
  if (!(normSq < rhsNormSq)) normSq = rhsNormSq, p.fill(0), residual.set(b);
  for (; normSq > rhsNormSq / TARGET_REDUCTION ** 2 && cycles < 60; cycles++) {
    runVCycle(levels, 0);
    const previousRho = rho;
    rho = normSq = 0;
    for (let k = 0; k < size; k++) rho += residual[k] * correction[k];
    const beta = rho / previousRho;
    for (let k = 0; k < size; k++) direction[k] = invDiagonal[k] > 0 ? correction[k] + beta * direction[k] : 0;
    const alpha = rho / applyLaplacian(scratch, direction, finest);
    for (let k = 0; k < size; k++) {
      p[k] += alpha * direction[k];
      normSq += (residual[k] -= alpha * scratch[k]) ** 2;
    }
  }
  return cycles;
}

const clamp = (value, low, high) => value > low ? (value < high ? value : high) : low;

function interpolate(field, offset, strideX, strideY, x, y) {
  const a = field[offset], c = field[offset + strideY];
  const below = a + x * (field[offset + strideX] - a);
  return below + y * (c + x * (field[offset + strideY + strideX] - c) - below);
}

function computeDisplacements(displacementX, displacementY, cu, cv, w, h, dtPerCell) {
  for (let j = HALO - 1; j <= h - HALO; j++) {
    for (let i = HALO - 1, k = j * w + i; i <= w - HALO; i++, k++) {
      const x = clamp(i - dtPerCell / 2 * cu[k], 1, w - HALO), y = clamp(j - dtPerCell / 2 * cv[k], 1, h - HALO);
      const ix = x | 0, iy = y | 0, offset = iy * w + ix;
      displacementX[k] = dtPerCell * interpolate(cu, offset, 1, w, x - ix, y - iy);
      displacementY[k] = dtPerCell * interpolate(cv, offset, 1, w, x - ix, y - iy);
    }
  }
}

function advectVelocity(out, field, stride, displacementX, displacementY, w, h) {
  for (let j = HALO; j < h - HALO; j++) {
    for (let i = HALO, k = j * w + i; i < w - HALO; i++, k++) {
      const x = clamp(i - 0.5 * (displacementX[k] + displacementX[k - stride]), 1, w - HALO), ix = x | 0;
      const y = clamp(j - 0.5 * (displacementY[k] + displacementY[k - stride]), 1, h - HALO), iy = y | 0;
      out[k] = interpolate(field, iy * w + ix, 1, w, x - ix, y - iy);
    }
  }
}

function advectDye(
  out, dye, predicted, sources, displacementX, displacementY, cu, cv, fluid, retention, w, h, dtPerCell,
) {
  const strideY = 4 * w;
  for (let j = HALO - 1; j <= h - HALO; j++) {
    for (let i = HALO - 1, k = j * w + i; i <= w - HALO; i++, k++) {
      const x = clamp(i - displacementX[k], 1, w - HALO), y = clamp(j - displacementY[k], 1, h - HALO), ix = x | 0;
      const iy = y | 0;
      const offset = sources[k] = 4 * (iy * w + ix), fx = x - ix, fy = y - iy;
      for (let n = 0; n < 4; n++) predicted[4 * k + n] = interpolate(dye, offset + n, 4, strideY, fx, fy);
    }
  }
  for (let j = HALO; j < h - HALO; j++) {
    for (let i = HALO, k = j * w + i; i < w - HALO; i++, k++) {
      const x = clamp(i + 2 * dtPerCell * cu[k] - displacementX[k], 1, w - HALO), ix = x | 0;
      const y = clamp(j + 2 * dtPerCell * cv[k] - displacementY[k], 1, h - HALO), iy = y | 0;
      const forward = 4 * (iy * w + ix), fx = x - ix, fy = y - iy, fluidMask = fluid[k];
      for (let n = 0, offset = sources[k], target = 4 * k; n < 4; n++, offset++, target++) {
        const a = dye[offset], b = dye[offset + 4], c = dye[offset + strideY], d = dye[offset + strideY + 4];
        // Cells without dye need no correction.
        if (a + b + c + d === 0) {
          out[target] = 0;
          continue;
        }
        let corrected = predicted[target] +
          0.5 * (dye[target] - interpolate(predicted, forward + n, 4, strideY, fx, fy));
        if (corrected < a && corrected < b && corrected < c && corrected < d) corrected = Math.min(a, b, c, d);
        else if (corrected > a && corrected > b && corrected > c && corrected > d) corrected = Math.max(a, b, c, d);
        corrected *= fluidMask * retention[n];
        out[target] = corrected > 1e-4 ? corrected : 0;
      }
    }
    const left = j * strideY + 4 * HALO, right = (j + 1) * strideY - 4 * (HALO + 1);
    for (let n = 0; n < 4; n++) out[left - 4 + n] = out[left + n], out[right + 4 + n] = out[right + n];
  }
  out.copyWithin((HALO - 1) * strideY, HALO * strideY, (HALO + 1) * strideY);
  out.copyWithin((h - HALO) * strideY, (h - HALO - 1) * strideY, (h - HALO) * strideY);
}

function computeVorticity(curl, cu, cv, u, v, w) {
  const end = u.length - w;
  for (let k = 0; k < end; k++) cu[k] = 0.5 * (u[k] + u[k + 1]), cv[k] = 0.5 * (v[k] + v[k + w]);
  for (let k = w; k < end; k++) curl[k] = 0.5 * (cv[k + 1] - cv[k - 1] - cu[k + w] + cu[k - w]);
}

/** Confinement, buoyancy and the walls, in one pass. */
function applyForces(u, v, curl, dye, impulseY, { w, openX, openY }, confinement, buoyancy) {
  for (let k = w, end = u.length - w, lastX = 0; k < end; k++) {
    const gradientX = Math.abs(curl[k + 1]) - Math.abs(curl[k - 1]);
    const gradientY = Math.abs(curl[k + w]) - Math.abs(curl[k - w]);
    const strength = confinement * curl[k] / Math.sqrt(gradientX * gradientX + gradientY * gradientY + 1e-8);
    const x = strength * gradientY, y = impulseY[k] = buoyancy * dye[4 * k + 3] - strength * gradientX;
    u[k] = openX[k] * (u[k] + 0.5 * (x + lastX));
    v[k] = openY[k] * (v[k] + 0.5 * (y + impulseY[k - w]));
    lastX = x;
  }
}

function diffuse(previous, current, aperture, w, mu, rate) {
  for (let k = w, end = current.length - w; k < end; k++) {
    const value = current[k], neighbourSum = current[k - 1] + current[k + 1] + current[k - w] + current[k + w];
    previous[k] = aperture[k] > 0 ? mu * (value + rate * (neighbourSum - 4 * value)) + (1 - mu) * previous[k] : value;
  }
}

function fillHalo(u, v, w, h) {
  u.copyWithin((HALO - 1) * w, HALO * w, (HALO + 1) * w);
  u.copyWithin((h - HALO) * w, (h - HALO - 1) * w, (h - HALO) * w);
  for (let left = HALO, right = w - HALO - 1; left < w * h; left += w, right += w) {
    v[left - 1] = v[left], v[right + 1] = v[right], u[left - 1] = u[left], u[right + 2] = u[right + 1];
  }
}

function computeNetInflow(netInflow, u, v, fluid, w) {
  let total = 0;
  for (let k = w, end = u.length - w; k < end; k++) {
    total += (netInflow[k] = fluid[k] * (u[k] - u[k + 1] + v[k] - v[k + w])) ** 2;
  }
  return total;
}

function subtractGradient(u, v, p, { w, openX, openY }) {
  for (let k = w, end = u.length - w; k < end; k++) {
    u[k] -= openX[k] * (p[k] - p[k - 1]);
    v[k] -= openY[k] * (p[k] - p[k - w]);
  }
}

const bump = (dx, dy) => Math.max(0, 1 - dx * dx - dy * dy) ** 2;

function applySplat(u, v, dye, w, h, splat) {
  const [x, y, radius, relaxation, toU, toV, spin] = splat, half = 0.5 / radius;
  for (let j = Math.max(HALO, y - radius | 0); j < Math.min(h - HALO, y + radius + 2 | 0); j++) {
    for (let i = Math.max(HALO, x - radius | 0); i < Math.min(w - HALO, x + radius + 2 | 0); i++) {
      const k = j * w + i, dx = (i - x) / radius, dy = (j - y) / radius, weight = bump(dx, dy);
      u[k] += relaxation * bump(dx - half, dy) * (toU - spin * dy - u[k]);
      v[k] += relaxation * bump(dx, dy - half) * (toV + spin * dx - v[k]);
      for (let n = 0; n < 4; n++) dye[4 * k + n] = clamp(dye[4 * k + n] + weight * splat[7 + n], 0, 1);
    }
  }
}

/**
 * `config` has the settings, the levels' sizes, the stages of viscosity and the splats of each step. `data` holds u, v,
 * pressure, dye, the fluid mask, and the apertures and inverse diagonals of all the levels.
 */
export function createSmoke(config, data) {
  let cursor = 0;
  const readValues = (count) => data.slice(cursor, cursor += count);
  const [, size, w, h] = config.levels[0], totalSize = config.levels.at(-1)[1], { dt } = config;
  const createField = (count = size) => new Float32Array(count);
  let u = readValues(size), v = readValues(size), nextU = createField(), nextV = createField();
  let nextDye = createField(4 * size);
  const p = readValues(size);
  let dye = readValues(4 * size), steps = 0;
  const fluid = readValues(size);
  const shared = { openX: readValues(totalSize), openY: readValues(totalSize), invDiagonal: readValues(totalSize) };
  const levels = config.levels.map(([offset, end, w, h]) => {
    const [openX, openY, invDiagonal] = Object.values(shared).map((values) => values.slice(offset, end));
    return {
      w, h, openX, openY, invDiagonal, residual: createField(w * h), correction: createField(w * h),
      scratch: createField(w * h),
    };
  });
  const [cu, cv, curl, displacementX, displacementY, impulseY, netInflow, direction] = Array.from(
    { length: 8 },
    () => createField(),
  );
  const predicted = createField(4 * size), sources = new Int32Array(size), finest = levels[0];
  const retention = Float32Array.from(
    [config.fading, config.fading, config.fading, COOLING_PER_S],
    (rate) => Math.exp(-rate * dt),
  );

  function step() {
    for (const splat of config.splats[steps++]) applySplat(u, v, dye, w, h, splat);
    fillHalo(u, v, w, h);
    computeVorticity(curl, cu, cv, u, v, w);
    computeDisplacements(displacementX, displacementY, cu, cv, w, h, dt * (h - 2 * HALO));
    advectDye(
      nextDye, dye, predicted, sources, displacementX, displacementY, cu, cv, fluid, retention, w, h,
      dt * (h - 2 * HALO),
    );
    advectVelocity(nextU, u, 1, displacementX, displacementY, w, h);
    advectVelocity(nextV, v, w, displacementX, displacementY, w, h);
    [u, nextU, v, nextV, dye, nextDye] = [nextU, u, nextV, v, nextDye, dye];
    applyForces(u, v, curl, dye, impulseY, finest, config.confinement * dt, config.buoyancy * dt);
    for (const [mu, rate] of config.stages) {
      fillHalo(u, v, w, h);
      diffuse(nextU, u, finest.openX, w, mu, rate);
      diffuse(nextV, v, finest.openY, w, mu, rate);
      [u, nextU, v, nextV] = [nextU, u, nextV, v];
    }
    const before = computeNetInflow(netInflow, u, v, fluid, w);
    const cycles = solvePressure(p, netInflow, before, direction, levels);
    subtractGradient(u, v, p, finest);
    return { cycles, reduction: Math.sqrt(before / computeNetInflow(netInflow, u, v, fluid, w)) };
  }
  return { step, getState: () => ({ u, dye }) };
}
