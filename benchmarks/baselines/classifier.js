// The k-nearest-neighbours baseline: the figure's own quadtree algorithm, in tuned JavaScript.
// Each cell passes only its undecided points to its children. Without SIMD, selection is faster than counting. The
// benchmark tries several sizes of the newLeafSize cell, with loose and with tighter bounds. A map allocates nothing.

/** Return the value that would be offset `index` if the first `count` were sorted. */
function quickselect(values, count, index) {
  let low = 0, high = count - 1;
  while (low < high) {
    const pivot = values[index];
    let i = low, j = high;
    do {
      while (values[i] < pivot) i++;
      while (pivot < values[j]) j--;
      if (i <= j) {
        const swapped = values[i];
        values[i++] = values[j], values[j--] = swapped;
      }
    } while (i <= j);
    if (j < index) low = i;
    if (index < i) high = j;
  }
  return values[index];
}

/** `compute(leafSize, useTightBounds)` fills `probabilities`, by class, row and column. */
export function createKnnGrid({ x, y, labels, axis: nodes, k, classes }) {
  const axis = Float32Array.from(nodes), side = axis.length, total = x.length, area = side * side, levels = 11;
  const xs = new Float32Array(levels * total), ys = new Float32Array(levels * total);
  const cellLabels = new Uint8Array(levels * total), votes = new Int32Array(4 * levels);
  const [distancesSq, variations, scratch] = [0, 0, 0].map(() => new Float64Array(total));
  const best = new Float64Array(k), bestLabels = new Uint8Array(k), probabilities = new Float32Array(classes * area);
  const voteWeight = 1 / k;
  let leafSize = 0, useTightBounds = false;
  xs.set(x), ys.set(y), cellLabels.set(labels);

  function rankCandidates(level, count, remaining, row, column, rowEnd, columnEnd) {
    const first = level * total, end = first + count;
    for (let r = row; r < rowEnd; r++) {
      for (let c = column; c < columnEnd; c++) {
        const qx = axis[c], qy = axis[r];
        let bestCount = 0, worst = Infinity;
        for (let i = first; i < end; i++) {
          const dx = xs[i] - qx, dy = ys[i] - qy, distanceSq = dx * dx + dy * dy;
          if (distanceSq >= worst) continue;
          let j = bestCount < remaining ? bestCount++ : bestCount - 1;
          for (; j > 0 && best[j - 1] > distanceSq; j--) best[j] = best[j - 1], bestLabels[j] = bestLabels[j - 1];
          best[j] = distanceSq, bestLabels[j] = cellLabels[i];
          if (bestCount === remaining) worst = best[bestCount - 1];
        }
        let packed = 0;
        for (let j = 0; j < remaining; j++) packed += 1 << 8 * bestLabels[j];
        for (let label = 0, offset = r * side + c; label < classes; label++, offset += area, packed >>>= 8) {
          probabilities[offset] = (votes[4 * level + label] + (packed & 255)) * voteWeight;
        }
      }
    }
  }

  function visitCell(level, count, remaining, row, column, size) {
    if (row >= side || column >= side) return;
    const rowEnd = Math.min(side, row + size), columnEnd = Math.min(side, column + size);
    const width = axis[columnEnd - 1] - axis[column], height = axis[rowEnd - 1] - axis[row];
    const qx = axis[column] + width / 2, qy = axis[row] + height / 2, from = (level - 1) * total, to = level * total;
    for (let i = 0; i < count; i++) {
      const dx = xs[from + i] - qx, dy = ys[from + i] - qy;
      scratch[i] = distancesSq[i] = dx * dx + dy * dy;
    }
    const limit = quickselect(scratch, count, remaining - 1);
    let nearX = 0, nearY = 0, near = 0;
    for (let i = 0; i < count; i++) if (distancesSq[i] <= limit) nearX += xs[from + i], nearY += ys[from + i], near++;
    nearX /= near, nearY /= near;
    // The nearest and the rest bound the k-th distance from above and below, with no further selection.
    let low = Infinity, high = -Infinity;
    for (let i = 0; i < count; i++) {
      const variation = variations[i] = width * Math.abs(xs[from + i] - nearX) + height * Math.abs(ys[from + i] - nearY);
      if (distancesSq[i] <= limit && distancesSq[i] + variation > high) high = distancesSq[i] + variation;
      if (distancesSq[i] >= limit && distancesSq[i] - variation < low) low = distancesSq[i] - variation;
    }
    if (useTightBounds && remaining > 1) {
      for (let i = 0; i < count; i++) scratch[i] = distancesSq[i] - variations[i];
      low = quickselect(scratch, count, remaining - 1);
      for (let i = 0; i < count; i++) scratch[i] = distancesSq[i] + variations[i];
      high = quickselect(scratch, count, remaining - 1);
    }
    for (let label = 0; label < 4; label++) votes[4 * level + label] = votes[4 * level - 4 + label];
    let undecidedCount = 0, labelMask = 0;
    for (let i = 0; i < count; i++) {
      if (distancesSq[i] - variations[i] > high) continue;
      const label = cellLabels[from + i];
      if (distancesSq[i] + variations[i] < low) votes[4 * level + label]++, remaining--;
      else xs[to + undecidedCount] = xs[from + i], ys[to + undecidedCount] = ys[from + i], cellLabels[to + undecidedCount++] = label, labelMask |= 1 << label;
    }
    if (!(labelMask & labelMask - 1) || undecidedCount === remaining) {
      for (let i = 0; i < remaining; i++) votes[4 * level + cellLabels[to + i]]++;
      for (let label = 0; label < classes; label++) {
        const probability = votes[4 * level + label] * voteWeight;
        for (let r = row; r < rowEnd; r++) {
          for (let offset = label * area + r * side, c = column; c < columnEnd; c++) probabilities[offset + c] = probability;
        }
      }
    } else if (size <= leafSize) rankCandidates(level, undecidedCount, remaining, row, column, rowEnd, columnEnd);
    else {
      const half = size >> 1;
      for (let n = 0; n < 4; n++) {
        visitCell(level + 1, undecidedCount, remaining, row + (n >> 1) * half, column + (n & 1) * half, half);
      }
    }
  }

  function compute(newLeafSize, newUseTightBounds) {
    leafSize = newLeafSize, useTightBounds = newUseTightBounds;
    visitCell(1, total, k, 0, 0, 2 ** Math.ceil(Math.log2(side)));
  }

  return { probabilities, compute };
}
