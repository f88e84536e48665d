// The baselines for word vectors: skip-gram's updates, unrolled by four, and t-SNE's gradient over each pair once.

/** Runs the current job once, and returns its result. */
let runJob;

function createSkipGramJob({ dimensions, targetCount, learningRate, ...arrays }) {
  const inputs = Float32Array.from(arrays.inputs), outputs = new Float32Array(inputs.length);
  const examples = Int32Array.from(arrays.examples), exampleCount = examples.length / (targetCount + 1);
  const probabilities = new Float32Array(exampleCount * targetCount), losses = new Float64Array(1);
  const starts = new Int32Array(targetCount), scales = new Float64Array(targetCount);
  return () => {
    let loss = 0;
    for (let row = 0; row < exampleCount; row++) {
      const first = row * (targetCount + 1), center = examples[first] * dimensions;
      let likelihood = 1;
      for (let target = 0; target < targetCount; target++) {
        const start = starts[target] = examples[first + 1 + target] * dimensions;
        let a = 0, b = 0, c = 0, d = 0;
        for (let i = center, j = start, end = center + dimensions; i < end; i += 4, j += 4) {
          a += inputs[i] * outputs[j];
          b += inputs[i + 1] * outputs[j + 1];
          c += inputs[i + 2] * outputs[j + 2];
          d += inputs[i + 3] * outputs[j + 3];
        }
        const probability = 1 / (1 + Math.exp(-Math.min(Math.max(a + b + c + d, -25), 25)));
        likelihood *= target ? 1 - probability : probability;
        probabilities[row * targetCount + target] = probability;
        scales[target] = learningRate * ((target ? 0 : 1) - probability);
      }
      loss -= Math.log(likelihood);
      for (let axis = 0; axis < dimensions; axis += 4) {
        const i = center + axis, v0 = inputs[i], v1 = inputs[i + 1], v2 = inputs[i + 2], v3 = inputs[i + 3];
        let a = v0, b = v1, c = v2, d = v3;
        for (let target = 0; target < targetCount; target++) {
          const j = starts[target] + axis, scale = scales[target];
          a += scale * outputs[j];
          b += scale * outputs[j + 1];
          c += scale * outputs[j + 2];
          d += scale * outputs[j + 3];
        }
        for (let target = 0; target < targetCount; target++) {
          const j = starts[target] + axis, scale = scales[target];
          outputs[j] += scale * v0;
          outputs[j + 1] += scale * v1;
          outputs[j + 2] += scale * v2;
          outputs[j + 3] += scale * v3;
        }
        inputs[i] = a;
        inputs[i + 1] = b;
        inputs[i + 2] = c;
        inputs[i + 3] = d;
      }
    }
    losses[0] = loss;
    return inputs;
  };
}

function createTsneJob(arrays) {
  const affinities = Float64Array.from(arrays.affinities), positions = Float64Array.from(arrays.positions);
  const count = positions.length / 2, gradient = new Float64Array(2 * count);
  const weights = new Float64Array(count * (count - 1) / 2);
  return () => {
    let total = 0;
    for (let i = 0, pair = 0; i < count; i++) {
      const x = positions[i], y = positions[count + i];
      for (let j = 0; j < i; j++) {
        const dx = x - positions[j], dy = y - positions[count + j];
        total += weights[pair++] = 1 / (1 + dx * dx + dy * dy);
      }
    }
    const scale = 0.5 / total;
    for (let i = 0, pair = 0; i < count; i++) {
      const x = positions[i], y = positions[count + i];
      let sumX = 0, sumY = 0;
      for (let j = 0; j < i; j++) {
        const weight = weights[pair++], force = 4 * (affinities[i * count + j] - scale * weight) * weight;
        const forceX = force * (x - positions[j]), forceY = force * (y - positions[count + j]);
        sumX += forceX;
        sumY += forceY;
        gradient[j] -= forceX;
        gradient[count + j] -= forceY;
      }
      gradient[i] = sumX;
      gradient[count + i] = sumY;
    }
    return gradient;
  };
}

/** Set up `job`, and return the result of its first run. */
export function startJob(job) {
  runJob = job.affinities ? createTsneJob(job) : createSkipGramJob(job);
  return Array.from(runJob());
}

export function timeJob(repeats) {
  const startMs = performance.now();
  for (let repeat = 0; repeat < repeats; repeat++) runJob();
  return (performance.now() - startMs) / repeats;
}
