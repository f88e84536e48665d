// The tagging baseline: Viterbi decoding of many sentences. It checks no input, and keeps its arrays between runs.
// One loop stores back-pointers. The other takes maxima of four rows at a time, and recomputes the path's pointers.

let job;

/** Store a problem, converting its arrays to typed arrays. */
export function setJob({ start, transitions, emissions, lengths }) {
  const n = start.length, cellCount = n * Math.max(...lengths);
  job = {
    n,
    start: Float64Array.from(start),
    transitions: Float64Array.from(transitions),
    incoming: Float64Array.from(transitions, (_, index) => transitions[index % n * n + Math.floor(index / n)]),
    emissions: Float64Array.from(emissions),
    lengths: Int32Array.from(lengths),
    scores: new Float64Array(cellCount),
    pointers: new Uint8Array(cellCount),
    path: new Int32Array(emissions.length / n),
  };
}

function findBestState(scores, offset, n) {
  let best = 0;
  for (let j = 1; j < n; j++) if (scores[offset + j] > scores[offset + best]) best = j;
  return best;
}

function decodeWithPointers({ n, start, incoming, emissions, scores, pointers, path }, first, length) {
  for (let j = 0; j < n; j++) scores[j] = start[j] + emissions[first * n + j];
  for (let t = 1; t < length; t++) {
    const row = t * n, previous = row - n, emissionRow = (first + t) * n;
    for (let j = 0, k = 0; j < n; j++) {
      let best = -Infinity, source = 0;
      for (let i = 0; i < n; i++, k++) {
        const score = scores[previous + i] + incoming[k];
        if (score > best) best = score, source = i;
      }
      scores[row + j] = best + emissions[emissionRow + j], pointers[row + j] = source;
    }
  }
  let state = path[first + length - 1] = findBestState(scores, (length - 1) * n, n);
  for (let t = length - 1; t > 0; t--) state = path[first + t - 1] = pointers[t * n + state];
}

function decodeInBlocks({ n, start, transitions, incoming, emissions, scores, path }, first, length) {
  for (let j = 0; j < n; j++) scores[j] = start[j] + emissions[first * n + j];
  for (let t = 1; t < length; t++) {
    const row = t * n, previous = row - n, emissionRow = (first + t) * n;
    for (let j = 0; j < n; j++) {
      let best = -Infinity;
      for (let i = 0; i < (n & 3); i++) {
        const score = scores[previous + i] + transitions[i * n + j];
        if (score > best) best = score;
      }
      scores[row + j] = best;
    }
    for (let i = n & 3; i < n; i += 4) {
      const a = scores[previous + i], b = scores[previous + i + 1];
      const c = scores[previous + i + 2], d = scores[previous + i + 3];
      const p = i * n, q = p + n, r = q + n, s = r + n;
      for (let j = 0; j < n; j++) {
        const w = a + transitions[p + j], x = b + transitions[q + j];
        const y = c + transitions[r + j], z = d + transitions[s + j];
        let best = scores[row + j];
        if (w > best) best = w;
        if (x > best) best = x;
        if (y > best) best = y;
        if (z > best) best = z;
        scores[row + j] = best;
      }
    }
    for (let j = 0; j < n; j++) scores[row + j] += emissions[emissionRow + j];
  }
  let state = path[first + length - 1] = findBestState(scores, (length - 1) * n, n);
  for (let t = length - 1; t > 0; t--) {
    let best = -Infinity, source = 0;
    for (let i = 0; i < n; i++) {
      const score = scores[(t - 1) * n + i] + incoming[state * n + i];
      if (score > best) best = score, source = i;
    }
    state = path[first + t - 1] = source;
  }
}

/** Decode every sentence `runs` times, and return the mean time of a run in milliseconds. */
export function timeDecoding({ runs, blocks }) {
  const startMs = performance.now(), decode = blocks ? decodeInBlocks : decodeWithPointers;
  for (let run = 0; run < runs; run++) {
    for (let index = 0, first = 0; index < job.lengths.length; first += job.lengths[index++]) {
      decode(job, first, job.lengths[index]);
    }
  }
  return (performance.now() - startMs) / runs;
}

export const getPath = () => [...job.path];
