// The hidden Markov baseline: forward, backward and Viterbi, over a dense table or over a maze's floor alone.
// It checks no input, keeps its arrays between runs, and stores no back-pointers.

/** out = previous × table, four rows per pass. */
function sumRows(previous, offset, table, n, out, to) {
  let i = n & 3;
  for (let j = 0; j < n; j++) {
    let sum = 0;
    for (let k = 0; k < i; k++) sum += previous[offset + k] * table[k * n + j];
    out[to + j] = sum;
  }
  for (; i < n; i += 4) {
    const a = previous[offset + i],
      b = previous[offset + i + 1],
      c = previous[offset + i + 2],
      d = previous[offset + i + 3];
    const p = i * n, q = p + n, r = q + n, s = r + n;
    for (let j = 0; j < n; j++) {
      out[to + j] += (a * table[p + j] + b * table[q + j]) + (c * table[r + j] + d * table[s + j]);
    }
  }
}

function maxRows(previous, offset, table, n, out, to) {
  let i = n & 3;
  for (let j = 0; j < n; j++) {
    let best = -Infinity;
    for (let k = 0; k < i; k++) {
      const score = previous[offset + k] + table[k * n + j];
      if (score > best) best = score;
    }
    out[to + j] = best;
  }
  for (; i < n; i += 4) {
    const a = previous[offset + i],
      b = previous[offset + i + 1],
      c = previous[offset + i + 2],
      d = previous[offset + i + 3];
    const p = i * n, q = p + n, r = q + n, s = r + n;
    for (let j = 0; j < n; j++) {
      const w = a + table[p + j], x = b + table[q + j], y = c + table[r + j], z = d + table[s + j];
      let best = out[to + j];
      if (w > best) best = w;
      if (x > best) best = x;
      if (y > best) best = y;
      if (z > best) best = z;
      out[to + j] = best;
    }
  }
}

/** Multiply a row by another, and rescale it to a total of 1. Return the scale. */
function multiplyAndNormalise(rows, offset, by, from, n) {
  let sum = 0;
  for (let j = 0; j < n; j++) sum += rows[offset + j] *= by[from + j];
  const scale = 1 / sum;
  for (let j = 0; j < n; j++) rows[offset + j] *= scale;
  return scale;
}

function findBestState(scores, offset, n) {
  let best = 0;
  for (let j = 1; j < n; j++) if (scores[offset + j] > scores[offset + best]) best = j;
  return best;
}

function inferDense(job) {
  const { n, start, transitions, transposed, logTransitions, likelihoods, logLikelihoods, symbols } = job;
  const { rows, scores, beta, weightedBeta, path } = job;
  const last = symbols.length - 1;
  for (let j = 0; j < n; j++) rows[j] = start[j], scores[j] = Math.log(start[j]), beta[j] = 1;
  for (let t = 0; t <= last; t++) {
    const offset = t * n, symbolOffset = symbols[t] * n;
    if (t) {
      sumRows(rows, offset - n, transitions, n, rows, offset),
        maxRows(scores, offset - n, logTransitions, n, scores, offset);
    }
    multiplyAndNormalise(rows, offset, likelihoods, symbolOffset, n);
    for (let j = 0; j < n; j++) scores[offset + j] += logLikelihoods[symbolOffset + j];
  }
  let state = path[last] = findBestState(scores, last * n, n), scale = 1;
  for (let t = last; t > 0; t--) {
    const offset = (t - 1) * n, symbolOffset = symbols[t] * n;
    let best = -Infinity, source = 0;
    for (let j = 0; j < n; j++) {
      weightedBeta[j] = scale * beta[j] * likelihoods[symbolOffset + j];
      const score = scores[offset + j] + logTransitions[j * n + state];
      if (score > best) best = score, source = j;
    }
    sumRows(weightedBeta, 0, transposed, n, beta, 0);
    scale = multiplyAndNormalise(rows, offset, beta, 0, n);
    state = path[t - 1] = source;
  }
}

/** An action moves the robot in one direction or not at all, so each cell has one predecessor and one successor. */
function inferMaze(job) {
  const { n, stay, go, logStay, from, to, jump, likelihoods, logLikelihoods, actions, symbols } = job;
  const { rows, scores, bestStates, beta, weightedBeta, path } = job;
  const last = symbols.length - 1, logJump = Math.log(jump), logGo = Math.log(go + jump);
  for (let j = 0; j < n; j++) rows[j] = beta[j] = 1, scores[j] = logLikelihoods[symbols[0] * n + j];
  multiplyAndNormalise(rows, 0, likelihoods, symbols[0] * n, n);
  bestStates[0] = findBestState(scores, 0, n);
  for (let t = 1; t <= last; t++) {
    const offset = t * n, previous = offset - n, symbolOffset = symbols[t] * n, actionOffset = actions[t] * n;
    const jumped = scores[previous + bestStates[t - 1]] + logJump;
    let sum = 0, top = -Infinity, first = 0;
    for (let j = 0; j < n; j++) {
      const source = from[actionOffset + j];
      let probability = jump + rows[previous + j] * stay[actionOffset + j],
        best = scores[previous + j] + logStay[actionOffset + j];
      if (source >= 0) {
        probability += rows[previous + source] * go;
        best = Math.max(best, scores[previous + source] + logGo);
      }
      sum += rows[offset + j] = probability * likelihoods[symbolOffset + j];
      best = scores[offset + j] = Math.max(best, jumped) + logLikelihoods[symbolOffset + j];
      if (best > top) top = best, first = j;
    }
    bestStates[t] = first;
    const scale = 1 / sum;
    for (let j = 0; j < n; j++) rows[offset + j] *= scale;
  }
  let state = path[last] = bestStates[last], scale = 1;
  for (let t = last; t > 0; t--) {
    const offset = (t - 1) * n, symbolOffset = symbols[t] * n, actionOffset = actions[t] * n;
    let sum = 0;
    for (let j = 0; j < n; j++) sum += weightedBeta[j] = scale * beta[j] * likelihoods[symbolOffset + j];
    for (let j = 0; j < n; j++) {
      const target = to[actionOffset + j];
      beta[j] = jump * sum + weightedBeta[j] * stay[actionOffset + j] + (target >= 0 ? go * weightedBeta[target] : 0);
    }
    scale = multiplyAndNormalise(rows, offset, beta, 0, n);
    const source = from[actionOffset + state], jumped = scores[offset + bestStates[t - 1]] + logJump;
    const stayed = scores[offset + state] + logStay[actionOffset + state];
    const moved = source < 0 ? -Infinity : scores[offset + source] + logGo;
    state = path[t - 1] = jumped >= Math.max(stayed, moved) ? bestStates[t - 1] : stayed >= moved ? state : source;
  }
}

let job;

/** Store a problem, converting its arrays to typed arrays. */
export function setJob({ integerArrays, floatArrays, ...scalars }) {
  const { n } = scalars, steps = integerArrays.symbols.length;
  const toTypedArrays = (arrays, ArrayType) =>
    Object.entries(arrays).map(([name, values]) => [name, ArrayType.from(values)]);
  job = {
    ...scalars,
    ...Object.fromEntries([...toTypedArrays(integerArrays, Int32Array), ...toTypedArrays(floatArrays, Float64Array)]),
    rows: new Float64Array(steps * n),
    scores: new Float64Array(steps * n),
    beta: new Float64Array(n),
    weightedBeta: new Float64Array(n),
    bestStates: new Int32Array(steps),
    path: new Int32Array(steps),
  };
}

export function timeInference(runs) {
  const startMs = performance.now();
  for (let run = 0; run < runs; run++) (job.actions ? inferMaze : inferDense)(job);
  return (performance.now() - startMs) / runs;
}

export const getResult = () => ({ smoothed: [...job.rows.subarray(0, job.n)], path: [...job.path] });
