// Two-view bundle adjustment as in sims/vision/bundle.py, with unrolled sums, typed arrays and no allocation.

const system = new Float64Array(42), step = new Float64Array(6);
let job;

function reduceSystem(camera, points, observed, aspect, damping) {
  const p0 = camera[0], p1 = camera[1], p2 = camera[2], p3 = camera[3];
  const q0 = camera[4], q1 = camera[5], q2 = camera[6], q3 = camera[7];
  const r0 = camera[8], r1 = camera[9], r2 = camera[10], r3 = camera[11];
  const c0 = 1 / (1 + damping), c1 = 1 / (aspect * aspect + damping), c2 = 1 / damping;
  const weightedC1 = aspect * aspect * c1, varianceY = 1 / (aspect * aspect), n = points.length / 3;
  let s00 = 0, s01 = 0, s02 = 0, s03 = 0, s04 = 0, s05 = 0, s06 = 0;
  let s11 = 0, s12 = 0, s13 = 0, s14 = 0, s15 = 0, s16 = 0;
  let s22 = 0, s23 = 0, s24 = 0, s25 = 0, s26 = 0;
  let s33 = 0, s34 = 0, s35 = 0, s36 = 0;
  let s44 = 0, s45 = 0, s46 = 0;
  let s55 = 0, s56 = 0;
  for (let i = 0; i < n; i++) {
    const u = points[i], v = points[n + i], w = points[2 * n + i];
    const scale = 1 / (r0 * u + r1 * v + r2 + r3 * w);
    const x = (p0 * u + p1 * v + p2 + p3 * w) * scale, y = (q0 * u + q1 * v + q2 + q3 * w) * scale;
    const shiftU = (observed[i] - u) * c0, shiftV = (observed[n + i] - v) * weightedC1;
    const bx0 = (p0 - x * r0) * scale, bx1 = (p1 - x * r1) * scale, bx2 = (p3 - x * r3) * scale;
    const by0 = (q0 - y * r0) * scale, by1 = (q1 - y * r1) * scale, by2 = (q3 - y * r3) * scale;
    const ex = x - observed[2 * n + i] + bx0 * shiftU + bx1 * shiftV;
    const ey = y - observed[3 * n + i] + by0 * shiftU + by1 * shiftV;
    const gx0 = c0 * bx0, gx1 = c1 * bx1, gx2 = c2 * bx2, gy0 = c0 * by0, gy1 = c1 * by1, gy2 = c2 * by2;
    const xx = 1 + gx0 * bx0 + gx1 * bx1 + gx2 * bx2, xy = gx0 * by0 + gx1 * by1 + gx2 * by2;
    const yy = varianceY + gy0 * by0 + gy1 * by1 + gy2 * by2, inverse = 1 / (xx * yy - xy * xy);
    const m0 = yy * inverse, m1 = -xy * inverse, m2 = xx * inverse;
    const ay1 = x * y, ax0 = -ay1, ax1 = 1 + x * x, ax2 = -y, ay0 = -1 - y * y, ay2 = x;
    const ax3 = w * scale, ay4 = ax3, ax5 = -x * ax3, ay5 = -y * ax3;
    const x0 = m0 * ax0 + m1 * ay0, y0 = m1 * ax0 + m2 * ay0;
    s00 += x0 * ax0 + y0 * ay0;
    s01 += x0 * ax1 + y0 * ay1;
    s02 += x0 * ax2 + y0 * ay2;
    s03 += x0 * ax3;
    s04 += y0 * ay4;
    s05 += x0 * ax5 + y0 * ay5;
    s06 -= x0 * ex + y0 * ey;
    const x1 = m0 * ax1 + m1 * ay1, y1 = m1 * ax1 + m2 * ay1;
    s11 += x1 * ax1 + y1 * ay1;
    s12 += x1 * ax2 + y1 * ay2;
    s13 += x1 * ax3;
    s14 += y1 * ay4;
    s15 += x1 * ax5 + y1 * ay5;
    s16 -= x1 * ex + y1 * ey;
    const x2 = m0 * ax2 + m1 * ay2, y2 = m1 * ax2 + m2 * ay2;
    s22 += x2 * ax2 + y2 * ay2;
    s23 += x2 * ax3;
    s24 += y2 * ay4;
    s25 += x2 * ax5 + y2 * ay5;
    s26 -= x2 * ex + y2 * ey;
    const x3 = m0 * ax3, y3 = m1 * ax3;
    s33 += x3 * ax3;
    s34 += y3 * ay4;
    s35 += x3 * ax5 + y3 * ay5;
    s36 -= x3 * ex + y3 * ey;
    const x4 = m1 * ay4, y4 = m2 * ay4;
    s44 += y4 * ay4;
    s45 += x4 * ax5 + y4 * ay5;
    s46 -= x4 * ex + y4 * ey;
    const x5 = m0 * ax5 + m1 * ay5, y5 = m1 * ax5 + m2 * ay5;
    s55 += x5 * ax5 + y5 * ay5;
    s56 -= x5 * ex + y5 * ey;
  }
  system[0] = s00 + damping, system[1] = s01, system[2] = s02, system[3] = s03;
  system[4] = s04, system[5] = s05, system[6] = s06;
  system[8] = s11 + damping, system[9] = s12, system[10] = s13;
  system[11] = s14, system[12] = s15, system[13] = s16;
  system[16] = s22 + damping, system[17] = s23, system[18] = s24, system[19] = s25, system[20] = s26;
  system[24] = s33 + damping, system[25] = s34, system[26] = s35, system[27] = s36;
  system[32] = s44 + damping, system[33] = s45, system[34] = s46;
  system[40] = s55 + damping, system[41] = s56;
}

function solveSystem() {
  for (let pivot = 0; pivot < 6; pivot++) {
    for (let row = pivot + 1; row < 6; row++) {
      const factor = system[7 * pivot + row] / system[8 * pivot];
      for (let column = row; column < 7; column++) system[7 * row + column] -= factor * system[7 * pivot + column];
    }
  }
  for (let row = 5; row >= 0; row--) {
    let remainder = system[7 * row + 6];
    for (let column = row + 1; column < 6; column++) remainder -= system[7 * row + column] * step[column];
    step[row] = remainder / system[8 * row];
  }
}

/** Return the length of the translation before it is scaled to 1. */
function moveCamera(camera, moved) {
  const a = step[0] / 2, b = step[1] / 2, c = step[2] / 2, scale = 2 / (1 + a * a + b * b + c * c);
  for (let column = 0; column < 4; column++) {
    const x = camera[column], y = camera[4 + column], z = camera[8 + column];
    const p = b * z - c * y, q = c * x - a * z, r = a * y - b * x;
    moved[column] = x + scale * (p + b * r - c * q);
    moved[4 + column] = y + scale * (q + c * p - a * r);
    moved[8 + column] = z + scale * (r + a * q - b * p);
  }
  const x = moved[3] + step[3], y = moved[7] + step[4], z = moved[11] + step[5];
  const baseline = Math.sqrt(x * x + y * y + z * z);
  moved[3] = x / baseline, moved[7] = y / baseline, moved[11] = z / baseline;
  return baseline;
}

function movePoints(camera, points, observed, aspect, damping, baseline, moved) {
  const p0 = camera[0], p1 = camera[1], p2 = camera[2], p3 = camera[3];
  const q0 = camera[4], q1 = camera[5], q2 = camera[6], q3 = camera[7];
  const r0 = camera[8], r1 = camera[9], r2 = camera[10], r3 = camera[11];
  const c0 = 1 / (1 + damping), c1 = 1 / (aspect * aspect + damping), c2 = 1 / damping;
  const weightedC1 = aspect * aspect * c1, varianceY = 1 / (aspect * aspect), n = points.length / 3;
  const s0 = step[0], s1 = step[1], s2 = step[2], s3 = step[3], s4 = step[4], s5 = step[5];
  for (let i = 0; i < n; i++) {
    const u = points[i], v = points[n + i], w = points[2 * n + i];
    const scale = 1 / (r0 * u + r1 * v + r2 + r3 * w);
    const x = (p0 * u + p1 * v + p2 + p3 * w) * scale, y = (q0 * u + q1 * v + q2 + q3 * w) * scale;
    const shiftU = (observed[i] - u) * c0, shiftV = (observed[n + i] - v) * weightedC1;
    const bx0 = (p0 - x * r0) * scale, bx1 = (p1 - x * r1) * scale, bx2 = (p3 - x * r3) * scale;
    const by0 = (q0 - y * r0) * scale, by1 = (q1 - y * r1) * scale, by2 = (q3 - y * r3) * scale;
    const ex = x - observed[2 * n + i] + bx0 * shiftU + bx1 * shiftV;
    const ey = y - observed[3 * n + i] + by0 * shiftU + by1 * shiftV;
    const gx0 = c0 * bx0, gx1 = c1 * bx1, gx2 = c2 * bx2, gy0 = c0 * by0, gy1 = c1 * by1, gy2 = c2 * by2;
    const xx = 1 + gx0 * bx0 + gx1 * bx1 + gx2 * bx2, xy = gx0 * by0 + gx1 * by1 + gx2 * by2;
    const yy = varianceY + gy0 * by0 + gy1 * by1 + gy2 * by2, inverse = 1 / (xx * yy - xy * xy);
    const m0 = yy * inverse, m1 = -xy * inverse, m2 = xx * inverse;
    const ay1 = x * y, ax0 = -ay1, ax1 = 1 + x * x, ax2 = -y, ay0 = -1 - y * y, ay2 = x;
    const ax3 = w * scale, ay4 = ax3, ax5 = -x * ax3, ay5 = -y * ax3;
    const dx = ex + ax0 * s0 + ax1 * s1 + ax2 * s2 + ax3 * s3 + ax5 * s5;
    const dy = ey + ay0 * s0 + ay1 * s1 + ay2 * s2 + ay4 * s4 + ay5 * s5;
    const mx = m0 * dx + m1 * dy, my = m1 * dx + m2 * dy;
    moved[i] = u + shiftU - gx0 * mx - gy0 * my;
    moved[n + i] = v + shiftV - gx1 * mx - gy1 * my;
    moved[2 * n + i] = (w - gx2 * mx - gy2 * my) * baseline;
  }
}

function computeCost(camera, points, observed, aspect) {
  const p0 = camera[0], p1 = camera[1], p2 = camera[2], p3 = camera[3];
  const q0 = camera[4], q1 = camera[5], q2 = camera[6], q3 = camera[7];
  const r0 = camera[8], r1 = camera[9], r2 = camera[10], r3 = camera[11];
  const n = points.length / 3;
  let costX = 0, costY = 0;
  for (let i = 0; i < n; i++) {
    const u = points[i], v = points[n + i], w = points[2 * n + i], scale = 1 / (r0 * u + r1 * v + r2 + r3 * w);
    const du = u - observed[i], dx = (p0 * u + p1 * v + p2 + p3 * w) * scale - observed[2 * n + i];
    const dv = v - observed[n + i], dy = (q0 * u + q1 * v + q2 + q3 * w) * scale - observed[3 * n + i];
    costX += du * du + dx * dx;
    costY += dv * dv + dy * dy;
  }
  return costX + aspect * aspect * costY;
}

export function setJob({ camera, points, observed, ...options }) {
  const buffers = [0, 1].map(() => ({ camera: new Float64Array(12), points: new Float64Array(points.length) }));
  const initial = { camera: Float64Array.from(camera), points: Float64Array.from(points) };
  job = { ...options, initial, observed: Float64Array.from(observed), buffers };
}

/** Return the time for one of `runs` adjustments, and the final camera followed by the cost. */
export function timeAdjustment(runs) {
  const { initial, observed, buffers, aspect, iterationCount } = job, startMs = performance.now();
  let state = initial, cost = 0;
  for (let run = 0; run < runs; run++) {
    state = initial;
    cost = computeCost(state.camera, state.points, observed, aspect);
    for (let count = 0, damping = job.damping; count < iterationCount && damping < 1e6;) {
      const next = buffers[count & 1];
      reduceSystem(state.camera, state.points, observed, aspect, damping);
      solveSystem();
      const baseline = moveCamera(state.camera, next.camera);
      movePoints(state.camera, state.points, observed, aspect, damping, baseline, next.points);
      const nextCost = computeCost(next.camera, next.points, observed, aspect);
      if (nextCost < cost) state = next, cost = nextCost, damping = Math.max(damping / 3, 1e-9), count++;
      else damping *= 10;
    }
  }
  return { ms: (performance.now() - startMs) / runs, result: [...state.camera, cost] };
}
