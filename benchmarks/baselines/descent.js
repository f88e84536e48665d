// The descent baseline. Like the figure, it interprets a tape over many points at once and executes no typed text.

/** A sine and a cosine from one reduction and two series, which is faster than Math.sin and Math.cos. */
function computeSinCos(registers, a, sines, cosines, n) {
  for (let i = 0; i < n; i++) {
    const angle = registers[a + i];
    if (!(Math.abs(angle) < 1e5)) {
      registers[sines + i] = Math.sin(angle), registers[cosines + i] = Math.cos(angle);
      continue;
    }
    const k = Math.floor(angle * (2 / Math.PI) + 0.5), quadrant = k | 0;
    const r = angle - k * 1.5707963267341256 - k * 6.077100506303966e-11 - k * 2.0222662487959506e-21;
    const q = r * r, qq = q * q, sign = 1 - (quadrant & 2);
    let s = (q * (1 / 355687428096000) - 1 / 1307674368000) * qq + (q * (1 / 6227020800) - 1 / 39916800);
    let c = (q * (1 / 20922789888000) - 1 / 87178291200) * qq + (q * (1 / 479001600) - 1 / 3628800);
    s = sign * (r + r * q * ((s * qq + (q * (1 / 362880) - 1 / 5040)) * qq + (q * (1 / 120) - 1 / 6)));
    c = sign * (1 + q * ((c * qq + (q * (1 / 40320) - 1 / 720)) * qq + (q * (1 / 24) - 1 / 2)));
    if (quadrant & 1) registers[sines + i] = c, registers[cosines + i] = -s;
    else registers[sines + i] = s, registers[cosines + i] = c;
  }
}

function executeCode(code, registers, n) {
  for (let line = 0; line < code.length; line += 4) {
    const out = code[line + 1] * n, a = code[line + 2] * n, b = code[line + 3] * n;
    switch (code[line]) {
      case 1: for (let i = 0; i < n; i++) registers[out + i] = registers[a + i] + registers[b + i]; break;
      case 2: for (let i = 0; i < n; i++) registers[out + i] = registers[a + i] - registers[b + i]; break;
      case 3: for (let i = 0; i < n; i++) registers[out + i] = registers[a + i] * registers[b + i]; break;
      case 4: for (let i = 0; i < n; i++) registers[out + i] = registers[a + i] / registers[b + i]; break;
      case 5:
        for (let i = 0; i < n; i++) {
          const p = registers[a + i], q = registers[b + i];
          registers[out + i] = p === 0 || q === 0 ? 0 : p * q;
        }
        break;
      case 6: for (let i = 0; i < n; i++) registers[out + i] = Math.sqrt(registers[a + i]); break;
      case 12: for (let i = 0; i < n; i++) registers[out + i] = Math.exp(registers[a + i]); break;
      case 13: for (let i = 0; i < n; i++) registers[out + i] = Math.log(registers[a + i]); break;
      case 14: for (let i = 0; i < n; i++) registers[out + i] = Math.sin(registers[a + i]); break;
      case 15: for (let i = 0; i < n; i++) registers[out + i] = Math.cos(registers[a + i]); break;
      case 26: computeSinCos(registers, a, out, b, n); break;
      default: throw new Error(`The baseline lacks operation ${code[line]}.`);
    }
  }
}

function allocateRegisters(constants, n) {
  const registers = new Float64Array(constants.length * n);
  constants.forEach((value, row) => registers.fill(value, row * n, row * n + n));
  return registers;
}

/** Run the eight optimizers with constant defaults, and return their points at `stepCounts`. It classifies no runs. */
function runOptimizers({ code, constants, results, size, start, rate, momentum, stepCounts }) {
  const [loss, gradientX, gradientY] = results;
  const registers = allocateRegisters(constants, 8).fill(start[0], 0, 8).fill(start[1], 8, 16);
  const histories = new Float64Array((size + 1) * 40), m = new Float64Array(16), v = new Float64Array(16);
  const gradients = new Float64Array(16), complement = 1 - momentum;
  let power1 = 1, power2 = 1;
  for (let step = 0; step <= size; step++) {
    executeCode(code, registers, 8);
    for (let k = 0, offset = step * 40; k < 8; k++, offset += 5) {
      histories[offset] = registers[k]; histories[offset + 1] = registers[8 + k];
      histories[offset + 2] = registers[loss * 8 + k];
      histories[offset + 3] = gradients[k] = registers[gradientX * 8 + k];
      histories[offset + 4] = gradients[8 + k] = registers[gradientY * 8 + k];
    }
    power1 *= momentum; power2 *= 0.999;
    const stepSize = rate / (1 - power1), vCorrection = 1 / Math.sqrt(1 - power2);
    for (let axis = 0; axis < 16; axis += 8) {
      let i = axis, g = gradients[i];
      registers[i] -= rate * g;
      g = gradients[++i]; registers[i] -= rate * (m[i] = momentum * m[i] + g);
      g = gradients[++i]; registers[i] -= rate * (g + momentum * (m[i] = momentum * m[i] + g));
      g = gradients[++i]; registers[i] -= rate * g / (Math.sqrt(v[i] += g * g) + 1e-10);
      g = gradients[++i]; registers[i] -= rate * g / (Math.sqrt(v[i] = 0.99 * v[i] + 0.01 * g * g) + 1e-8);
      registers[axis + 6] *= 1 - rate * 0.01;
      for (let variant = 0; variant < 2; variant++) {
        g = gradients[++i]; m[i] = momentum * m[i] + complement * g; v[i] = 0.999 * v[i] + 0.001 * g * g;
        registers[i] -= stepSize * m[i] / (Math.sqrt(v[i]) * vCorrection + 1e-8);
      }
      g = gradients[++i]; m[i] = momentum * m[i] + complement * g;
      const decayed = 0.999 * v[i], magnitude = Math.abs(g) + 1e-8;
      registers[i] -= stepSize * m[i] / (v[i] = decayed > magnitude ? decayed : magnitude);
    }
  }
  return stepCounts.flatMap((step, k) => [histories[step * 40 + k * 5], histories[step * 40 + k * 5 + 1]]);
}

/** Fill a grid over [-2, 2]², computing the terms in x or y alone once, and return its diagonal. */
function evaluateGrid({ xCode, yCode, code, yRegisters, constants, results: [loss], size }) {
  const registers = allocateRegisters(constants, size), yValues = allocateRegisters(constants, size);
  const out = new Float64Array(size * size);
  for (let i = 0; i < size; i++) registers[i] = yValues[size + i] = -2 + 4 * i / (size - 1);
  executeCode(xCode, registers, size);
  executeCode(yCode, yValues, size);
  for (let row = 0; row < size; row++) {
    for (const register of yRegisters) {
      registers.fill(yValues[register * size + row], register * size, register * size + size);
    }
    executeCode(code, registers, size);
    out.set(registers.subarray(loss * size, loss * size + size), row * size);
  }
  return Array.from({ length: size }, (_, i) => out[i * size + i]);
}

export const JOBS = { optimizers: runOptimizers, grid: evaluateGrid };
