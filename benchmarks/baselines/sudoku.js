// The constraint solvers' baseline, on typed arrays. It checks no input, and records only each step's variable.

const CELL_COUNT = 81, NEIGHBOUR_COUNT = 20;

/** Backtracking with forward checking, degree and least-constraining value. It prunes by neighbour lists and a trail. */
function runBacktracking(clues, neighbours, record) {
  const domains = new Int32Array(CELL_COUNT), degrees = new Int32Array(CELL_COUNT);
  const trail = new Int32Array(CELL_COUNT * NEIGHBOUR_COUNT);
  let step = 0, blankCount = 0;
  for (let cell = 0; cell < CELL_COUNT; cell++) {
    degrees[cell] = clues[cell] ? -100 : 0;
    if (clues[cell]) continue;
    blankCount++;
    domains[cell] = 511;
    for (let k = cell * NEIGHBOUR_COUNT, end = k + NEIGHBOUR_COUNT; k < end; k++) {
      if (clues[neighbours[k]]) domains[cell] &= ~(1 << (clues[neighbours[k]] - 1));
      else degrees[cell]++;
    }
  }

  /** Return whether the search has ended. */
  function search(depth, trailStart) {
    if (depth === blankCount) return true;
    let cell = 0, maxDegree = -1;
    for (let other = 0; other < CELL_COUNT; other++) {
      if (degrees[other] > maxDegree) maxDegree = degrees[cell = other];
    }
    const domain = domains[cell], start = cell * NEIGHBOUR_COUNT, end = start + NEIGHBOUR_COUNT;
    domains[cell] = 0;
    degrees[cell] -= 100;
    for (let k = start; k < end; k++) degrees[neighbours[k]]--;
    for (let untried = domain; untried;) {
      if (step === record.length) return true;
      let bit = untried & -untried;
      if (bit !== untried) {
        for (let rest = untried, minCount = 99; rest; rest &= rest - 1) {
          const shift = 31 - Math.clz32(rest & -rest);
          let count = 0;
          for (let k = start; k < end; k++) count += (domains[neighbours[k]] >> shift) & 1;
          if (count < minCount) minCount = count, bit = 1 << shift;
        }
      }
      untried ^= bit;
      record[step++] = cell;
      let trailEnd = trailStart, hasEmptyDomain = false;
      for (let k = start; k < end && !hasEmptyDomain; k++) {
        const other = neighbours[k];
        if (domains[other] & bit) {
          trail[trailEnd++] = other;
          hasEmptyDomain = (domains[other] ^= bit) === 0;
        }
      }
      if (!hasEmptyDomain && search(depth + 1, trailEnd)) return true;
      while (trailEnd > trailStart) domains[trail[--trailEnd]] |= bit;
    }
    for (let k = start; k < end; k++) degrees[neighbours[k]]++;
    degrees[cell] += 100;
    domains[cell] = domain;
    return false;
  }
  search(0, 0);
  return step;
}

/** GSAT or WalkSAT, with incremental make and break counts. */
function runLocalSearch([clauseStarts, literals, occurrenceStarts, occurrences], isGsat, state, random, record) {
  const variableCount = state.length, clauseCount = clauseStarts.length - 1;
  const makes = new Int32Array(variableCount), breaks = new Int32Array(variableCount);
  const trueCounts = new Int32Array(clauseCount), trueXors = new Int32Array(clauseCount);
  const unsatisfied = new Int32Array(clauseCount), positions = new Int32Array(clauseCount);
  let count = 0;
  for (let clause = 0; clause < clauseCount; clause++) {
    for (let k = clauseStarts[clause]; k < clauseStarts[clause + 1]; k++) {
      if (state[literals[k] >> 1] ^ (literals[k] & 1)) trueCounts[clause]++, trueXors[clause] ^= literals[k] >> 1;
    }
    if (trueCounts[clause] === 1) breaks[trueXors[clause]]++;
    else if (trueCounts[clause] === 0) {
      unsatisfied[positions[clause] = count++] = clause;
      for (let k = clauseStarts[clause]; k < clauseStarts[clause + 1]; k++) makes[literals[k] >> 1]++;
    }
  }
  for (let step = 0; step < record.length; step++) {
    if (count === 0) return step;
    random = (Math.imul(1664525, random) + 1013904223) | 0;
    let variable = 0;
    if (isGsat) {
      const mask = random >>> 20;
      let maxKey = -(2 ** 30);
      for (let v = 0; v < variableCount; v++) {
        const key = ((makes[v] - breaks[v]) << 12) | (v ^ mask);
        if (key > maxKey) maxKey = key;
      }
      variable = (maxKey ^ mask) & 4095;
    } else {
      const clause = unsatisfied[((random >>> 0) * count / 2 ** 32) | 0];
      random = (Math.imul(1664525, random) + 1013904223) | 0;
      const isNoisy = (random >>> 0) < 0.3 * 2 ** 32;
      random = (Math.imul(1664525, random) + 1013904223) | 0;
      const start = clauseStarts[clause], length = clauseStarts[clause + 1] - start;
      const offset = ((random >>> 0) * length / 2 ** 32) | 0;
      variable = literals[start + offset] >> 1;
      for (let k = 1; k < length; k++) {
        const other = literals[start + (offset + k) % length] >> 1;
        if (breaks[other] < breaks[variable]) variable = other;
      }
      if (isNoisy && breaks[variable] > 0) variable = literals[start + offset] >> 1;
    }
    const literal = 2 * variable + state[variable];
    state[variable] ^= 1;
    for (let k = occurrenceStarts[literal], end = occurrenceStarts[literal + 1]; k < end; k++) {
      const clause = occurrences[k], previous = trueCounts[clause]++;
      if (previous === 0) {
        const last = unsatisfied[--count];
        unsatisfied[positions[last] = positions[clause]] = last;
        breaks[variable]++;
        if (isGsat) for (let j = clauseStarts[clause]; j < clauseStarts[clause + 1]; j++) makes[literals[j] >> 1]--;
      } else if (previous === 1) breaks[trueXors[clause]]--;
      trueXors[clause] ^= variable;
    }
    for (let k = occurrenceStarts[literal ^ 1], end = occurrenceStarts[(literal ^ 1) + 1]; k < end; k++) {
      const clause = occurrences[k], remaining = --trueCounts[clause];
      trueXors[clause] ^= variable;
      if (remaining === 0) {
        unsatisfied[positions[clause] = count++] = clause;
        breaks[variable]--;
        if (isGsat) for (let j = clauseStarts[clause]; j < clauseStarts[clause + 1]; j++) makes[literals[j] >> 1]++;
      } else if (remaining === 1) breaks[trueXors[clause]]++;
    }
    record[step] = variable;
  }
  return record.length;
}

export function runSolver({ solver, maxSteps, repeats, randomSeed, ...job }) {
  const formula = job.formula.map((values) => Int32Array.from(values)), record = new Int32Array(maxSteps);
  const [clues, neighbours, state] = [job.clues, job.neighbours, job.initialState].map((v) => Int32Array.from(v));
  const startMs = performance.now();
  let stepCount = 0;
  for (let repeat = 0; repeat < repeats; repeat++) {
    stepCount = solver === "backtracking"
      ? runBacktracking(clues, neighbours, record)
      : runLocalSearch(formula, solver === "gsat", state.slice(), randomSeed, record);
  }
  const ms = performance.now() - startMs;
  return { ms, checksum: [stepCount, record.subarray(0, stepCount).reduce((sum, variable) => sum + variable, 0)] };
}
