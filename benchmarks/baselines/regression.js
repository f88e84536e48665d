// Cross-validates polynomial fits by absolute error with a ridge penalty, by the interior-point method of
// sims/learning/least_absolute_deviations.py. Loops are fused, and the products take four columns at a time.

/** @param {Float64Array} vector @param {Float64Array[]} columns @param {number} size @param {Float64Array} out */
function fillDots(vector, columns, size, out) {
  let j = 0;
  for (; j + 4 <= size; j += 4) {
    const p = columns[j], q = columns[j + 1], r = columns[j + 2], s = columns[j + 3];
    let a = 0, b = 0, c = 0, d = 0;
    for (let k = 0; k < vector.length; k++) {
      const factor = vector[k];
      a += factor * p[k], b += factor * q[k], c += factor * r[k], d += factor * s[k];
    }
    out[j] = a, out[j + 1] = b, out[j + 2] = c, out[j + 3] = d;
  }
  for (; j < size; j++) {
    const p = columns[j];
    let a = 0;
    for (let k = 0; k < vector.length; k++) a += vector[k] * p[k];
    out[j] = a;
  }
}

/** @param {Float64Array} vector @param {Float64Array[]} columns @param {Float64Array} coefficients */
function subtractCombination(vector, columns, coefficients) {
  let j = 0;
  for (; j + 2 <= columns.length; j += 2) {
    const p = columns[j], q = columns[j + 1], a = coefficients[j], b = coefficients[j + 1];
    for (let k = 0; k < vector.length; k++) vector[k] -= a * p[k] + b * q[k];
  }
  if (j < columns.length) { for (let k = 0; k < vector.length; k++) vector[k] -= coefficients[j] * columns[j][k]; }
}

/** @param {Float64Array[]} columns @param {Float64Array} y @param {number} penalty @param {Float64Array[]} workspace */
function fitLeastAbsoluteDeviations(columns, y, penalty, workspace) {
  const n = y.length, size = columns.length, coef = new Float64Array(size), step = new Float64Array(size);
  const [u, v, s, t, weights, scratch, du, dv, dz, invS, invT, targetU, targetV] = workspace
    .map((row) => row.subarray(0, n));
  const system = columns.map(() => new Float64Array(size));
  let total = 0;
  for (let k = 0; k < n; k++) total += Math.abs(y[k]);
  for (let k = 0; k < n; k++) {
    u[k] = Math.max(y[k], 0) + total / n, v[k] = Math.max(-y[k], 0) + total / n, s[k] = t[k] = 1;
  }
  for (let iteration = 0; iteration < 80; iteration++) {
    let gap = 0;
    for (let k = 0; k < n; k++) {
      gap += u[k] * s[k] + v[k] * t[k];
      weights[k] = 1 / (u[k] * (invS[k] = 1 / s[k]) + v[k] * (invT[k] = 1 / t[k]));
    }
    if (!(gap > 1e-11 * total)) break;
    for (let i = 0; i < size; i++) {
      const column = columns[i], row = system[i];
      for (let k = 0; k < n; k++) scratch[k] = weights[k] * column[k];
      fillDots(scratch, columns, i + 1, row);
      if (i) row[i] += penalty;
      for (let j = 0; j <= i; j++) {
        let remainder = row[j];
        for (let k = 0; k < j; k++) remainder -= row[k] * system[j][k];
        if (j < i) row[j] = remainder / system[j][j];
        else row[j] = remainder > size * Number.EPSILON * row[i] ? Math.sqrt(remainder) : Infinity;
      }
    }
    let stepSize = 0;
    for (let isCorrector = 0; isCorrector < 2; isCorrector++) {
      const mu = (1 - stepSize) ** 3 * gap / (2 * n);
      for (let k = 0; k < n; k++) {
        const a = targetU[k] = isCorrector ? (mu + du[k] * dz[k]) * invS[k] : 0;
        const b = targetV[k] = isCorrector ? (mu - dv[k] * dz[k]) * invT[k] : 0;
        scratch[k] = (t[k] - s[k]) / 2 + weights[k] * (dz[k] = u[k] - v[k] - a + b);
      }
      fillDots(scratch, columns, size, step);
      for (let i = 0; i < size; i++) {
        if (i) step[i] -= penalty * coef[i];
        for (let j = 0; j < i; j++) step[i] -= system[i][j] * step[j];
        step[i] /= system[i][i];
      }
      for (let i = size - 1; i >= 0; i--) {
        step[i] /= system[i][i];
        for (let j = 0; j < i; j++) step[j] -= step[i] * system[i][j];
      }
      subtractCombination(dz, columns, step);
      let maxRate = 0.995;
      for (let k = 0; k < n; k++) {
        const dualStep = dz[k] *= weights[k], upperRate = dualStep * invS[k], lowerRate = dualStep * invT[k];
        const a = du[k] = targetU[k] + u[k] * (upperRate - 1), b = dv[k] = targetV[k] - v[k] * (lowerRate + 1);
        if (upperRate > maxRate) maxRate = upperRate;
        if (-lowerRate > maxRate) maxRate = -lowerRate;
        if (-a > maxRate * u[k]) maxRate = -a / u[k];
        if (-b > maxRate * v[k]) maxRate = -b / v[k];
      }
      stepSize = 0.995 / maxRate;
    }
    for (let j = 0; j < size; j++) coef[j] += stepSize * step[j];
    for (let k = 0; k < n; k++) {
      u[k] += stepSize * du[k], v[k] += stepSize * dv[k];
      s[k] -= stepSize * dz[k], t[k] += stepSize * dz[k];
    }
  }
  return coef;
}

/** @param {{columns: number[][], y: number[], foldOf: number[], strengths: number[]}} job */
export function runSweep({ columns, y, foldOf, strengths }) {
  /** @param {(fold: number) => boolean} includesFold */
  function selectSamples(includesFold) {
    /** @param {number[]} values */
    const take = (values) => Float64Array.from(values.filter((_, k) => includesFold(foldOf[k])));
    return { columns: columns.map(take), y: take(y) };
  }
  const all = selectSamples(() => true), workspace = Array.from({ length: 13 }, () => new Float64Array(y.length));
  const splits = [...new Set(foldOf)].map((testFold) => [
    selectSamples((fold) => fold !== testFold),
    selectSamples((fold) => fold === testFold),
  ]);
  const startMs = performance.now();
  const errors = strengths.map((strength) =>
    [[all, all], ...splits].map(([train, test]) => {
      const residuals = test.y.slice();
      const coef = fitLeastAbsoluteDeviations(train.columns, train.y, 2 * train.y.length * strength, workspace);
      subtractCombination(residuals, test.columns, coef);
      let total = 0;
      for (let k = 0; k < residuals.length; k++) total += Math.abs(residuals[k]);
      return total / y.length;
    })
  );
  return { ms: performance.now() - startMs, heldOut: errors.map((row) => row.slice(1).reduce((a, b) => a + b)) };
}
