// The k-means baseline: Lloyd's algorithm in double precision, with one fused pass per iteration and a 2-D fast path.

/** Assign each point and add it to its cluster's sums. Return how many changed. */
function iteratePlanar(points, centers, labels, sums) {
  const count = labels.length, k = centers.length >> 1;
  let changed = 0;
  for (let i = 0; i < count; i++) {
    const x = points[2 * i], y = points[2 * i + 1];
    let minDistanceSq = Infinity, nearest = 0;
    for (let j = 0; j < k; j++) {
      const dx = x - centers[2 * j], dy = y - centers[2 * j + 1], distanceSq = dx * dx + dy * dy;
      // A mask, since a branch here would often be mispredicted.
      nearest ^= (nearest ^ j) & -(distanceSq < minDistanceSq);
      minDistanceSq = Math.min(minDistanceSq, distanceSq);
    }
    changed += +(labels[i] !== nearest);
    labels[i] = nearest;
    sums[3 * nearest] += x, sums[3 * nearest + 1] += y, sums[3 * nearest + 2] += 1;
  }
  return changed;
}

/** The same with a branch, which is faster where it is predicted well. */
function iteratePlanarBranching(points, centers, labels, sums) {
  const count = labels.length, k = centers.length >> 1;
  let changed = 0;
  for (let i = 0; i < count; i++) {
    const x = points[2 * i], y = points[2 * i + 1];
    let minDistanceSq = Infinity, nearest = 0;
    for (let j = 0; j < k; j++) {
      const dx = x - centers[2 * j], dy = y - centers[2 * j + 1], distanceSq = dx * dx + dy * dy;
      if (distanceSq < minDistanceSq) minDistanceSq = distanceSq, nearest = j;
    }
    if (labels[i] !== nearest) changed++, labels[i] = nearest;
    sums[3 * nearest] += x, sums[3 * nearest + 1] += y, sums[3 * nearest + 2] += 1;
  }
  return changed;
}

function iterateGeneral(points, centers, labels, sums, axes) {
  const count = labels.length, k = centers.length / axes | 0;
  let changed = 0;
  for (let i = 0, pointOffset = 0; i < count; i++, pointOffset += axes) {
    let minDistanceSq = Infinity, nearest = 0;
    for (let j = 0, centerOffset = 0; j < k; j++, centerOffset += axes) {
      let distanceSq = 0;
      for (let axis = 0; axis < axes; axis++) {
        const offset = points[pointOffset + axis] - centers[centerOffset + axis];
        distanceSq += offset * offset;
      }
      if (distanceSq < minDistanceSq) minDistanceSq = distanceSq, nearest = j;
    }
    if (labels[i] !== nearest) changed++, labels[i] = nearest;
    const row = nearest * (axes + 1);
    for (let axis = 0; axis < axes; axis++) sums[row + axis] += points[pointOffset + axis];
    sums[row + axes] += 1;
  }
  return changed;
}

let points;

/** Store the points, in row-major order, for later runs. */
export function setPoints(values) {
  points = Float64Array.from(values);
}

/** Run to convergence `runs` times, each initialised with the next `k` points. */
export function runKMeans({ axes, k, runs, branching }) {
  const iterate = axes !== 2 ? iterateGeneral : branching ? iteratePlanarBranching : iteratePlanar;
  const labels = new Int32Array(points.length / axes), sums = new Float64Array(k * (axes + 1));
  const startMs = performance.now(), finalCenters = points.slice(0, runs * k * axes);
  let rounds = 0;
  for (let run = 0; run < runs; run++) {
    const centers = finalCenters.subarray(run * k * axes, (run + 1) * k * axes);
    for (labels.fill(-1); iterate(points, centers, labels, sums.fill(0), axes); rounds++) {
      for (let j = 0; j < k; j++) {
        const row = j * (axes + 1), size = sums[row + axes];
        for (let axis = 0; size && axis < axes; axis++) centers[j * axes + axis] = sums[row + axis] / size;
      }
    }
  }
  return { ms: (performance.now() - startMs) / runs, centers: Array.from(finalCenters), rounds };
}
