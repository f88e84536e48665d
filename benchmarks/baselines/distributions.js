// Samples, their histogram and their means in one pass, from the same uniform numbers as sims/distributions.

/** @param {number} bits */
function hashUint32(bits) {
  bits = Math.imul(bits ^ bits >>> 16, 0x7feb352d);
  bits = Math.imul(bits ^ bits >>> 15, 0x846ca68b);
  return bits ^ bits >>> 16;
}

/** Giles's (2011) approximation to the normal quantile. @param {number} u */
function normalPpf(u) {
  const w = -Math.log(4 * u * (1 - u));
  let p;
  if (w < 5) {
    const t = w - 2.5;
    p = -4.39150654e-6 + t * (-3.5233877e-6 + t * (3.43273939e-7 + t * 2.81022636e-8));
    p = 1.50140941 + t * (0.246640727 + t * (-4.17768164e-3 + t * (-1.25372503e-3 + t * (2.1858087e-4 + t * p))));
  } else {
    const t = Math.sqrt(w) - 3;
    p = -3.67342844e-3 + t * (1.34934322e-3 + t * (1.00950558e-4 + t * -2.00214257e-4));
    p = 2.83297682 + t * (1.00167406 + t * (9.43887047e-3 + t * (-7.6224613e-3 + t * (5.73950773e-3 + t * p))));
  }
  return Math.SQRT2 * p * (2 * u - 1);
}

/** @param {any} distribution @returns {(u: number) => number} */
function createPpf({ kind, mean, deviation, low, width, first, spacing, ...tables }) {
  if (kind === "Normal") return (u) => mean + deviation * normalPpf(u);
  if (kind === "Exponential") return (u) => -mean * Math.log(1 - u);
  if (kind === "Uniform") return (u) => low + width * u;
  const cumulative = Float64Array.from(tables.cumulative), guide = Int32Array.from(tables.guide_table);
  const findInterval = (/** @type {number} */ u) => {
    let k = guide[u * guide.length | 0];
    while (cumulative[k + 1] <= u) k++;
    return k;
  };
  if (kind === "Categorical") return (u) => first + findInterval(u);
  const heights = Float64Array.from(tables.heights);
  return (u) => {
    const k = findInterval(u), area = (u - cumulative[k]) / spacing, height = heights[k];
    const densityAtX = Math.sqrt(Math.abs(height * height + 2 * (heights[k + 1] - height) * area));
    return spacing * (k + 2 * area / (height + densityAtX + 1e-300));
  };
}

/** @param {{distribution: any, bins: number[], key: number, n: number, samples: number}} job */
export function createSampler({ distribution, bins: [low, width, binCount], key, n, samples }) {
  const ppf = createPpf(distribution), scale = 1 / width, start = low - width, last = binCount + 1, salt = key | 0;
  return () => {
    const counts = new Int32Array(binCount + 2), means = new Float32Array(samples);
    for (let j = 0, draw = 0; j < samples; j++) {
      let total = 0;
      for (let i = 0; i < n; i++, draw++) {
        const x = ppf(((hashUint32(hashUint32(draw) + salt | 0) >>> 9) + 0.5) * 2 ** -23);
        const binIndex = (x - start) * scale | 0;
        counts[binIndex < 0 ? 0 : binIndex > last ? last : binIndex]++;
        total += x;
      }
      means[j] = total / n;
    }
    return { counts, means };
  };
}
