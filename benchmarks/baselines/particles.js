// The particles figure's substeps in plain JavaScript: the same constraints, in the same order.

const HEIGHT = 2.5, MAX_SPEED = 15, MAX_DEPENETRATION = 1, EPSILON = 1e-12;

/** Advance `state` by a step, and return its positions as x, y pairs. Links and contacts are flat rows. */
export function step(state) {
  const { substeps, iterations, dt, gravity, friction } = state;
  const [pos, vel, w, maxOffsets, linkTable, areas, gaps, restGaps, wakeThresholds] =
    "pos vel w maxOffsets linkTable areas gaps restGaps wakeThresholds"
      .split(" ").map((name) => Float64Array.from(state[name]));
  const [links, blobs, contacts] = [state.links, state.blobs, state.contacts].map((rows) => Int32Array.from(rows));
  const previous = pos.slice(), gradients = pos.slice(), lastChecked = pos.slice();
  let approach = 0;
  const startMs = performance.now();
  for (let substep = 0; substep < substeps; substep++) {
    previous.set(pos);
    for (let k = 5; k < linkTable.length; k += 6) linkTable[k] = 0;
    for (let k = 0; k < gaps.length; k++) gaps[k] = Math.min(gaps[k] + MAX_DEPENETRATION * dt, restGaps[k]);
    for (let i = 0; i < w.length; i++) {
      if (w[i] === 0) continue;
      pos[2 * i] += vel[2 * i] * dt;
      pos[2 * i + 1] += (vel[2 * i + 1] - gravity * dt) * dt;
    }
    for (let pass = 0; pass < iterations; pass++) {
      projectLinks(pos, links, linkTable);
      projectAreas(pos, w, blobs, areas, gradients);
      if (gaps.length) {
        approach += updateApproachBound(pos, lastChecked);
        projectContacts(pos, previous, w, contacts, gaps, restGaps, wakeThresholds, approach, friction);
      }
      projectWalls(pos, previous, maxOffsets, friction);
    }
    for (let k = 0; k < pos.length; k++) vel[k] = clamp((pos[k] - previous[k]) / dt, -MAX_SPEED, MAX_SPEED);
  }
  return { ms: performance.now() - startMs, pos: Array.from(pos) };
}

const clamp = (value, low, high) => value < low ? low : value > high ? high : value;

function projectLinks(pos, links, linkTable) {
  for (let k = 0, row = 0; k < links.length; k += 2, row += 6) {
    const a = 2 * links[k], b = 2 * links[k + 1], multiplier = linkTable[row + 5];
    const ax = pos[a], ay = pos[a + 1], bx = pos[b], by = pos[b + 1], dx = ax - bx, dy = ay - by;
    const squared = dx * dx + dy * dy + EPSILON, length = Math.sqrt(squared);
    const allowedLength = linkTable[row] - linkTable[row + 1] * multiplier;
    const correction = (squared - allowedLength * length) * (linkTable[row + 2] / squared);
    const scaleA = correction * linkTable[row + 3], scaleB = correction * linkTable[row + 4];
    linkTable[row + 5] = multiplier - correction * length;
    pos[a] = ax - scaleA * dx;
    pos[a + 1] = ay - scaleA * dy;
    pos[b] = bx + scaleB * dx;
    pos[b + 1] = by + scaleB * dy;
  }
}

function projectAreas(pos, w, blobs, areas, gradients) {
  for (let blob = 0; blob < areas.length; blob++) {
    const first = blobs[3 * blob], end = blobs[3 * blob + 1];
    let twiceArea = 0, denominator = 0;
    let beforeX = pos[2 * end - 4], beforeY = pos[2 * end - 3], x = pos[2 * end - 2], y = pos[2 * end - 1];
    for (let i = end - 1, after = first; after < end; i = after++) {
      const afterX = pos[2 * after], afterY = pos[2 * after + 1];
      const sx = afterY - beforeY, sy = beforeX - afterX, wi = w[i];
      twiceArea += x * sx;
      denominator += (gradients[2 * i] = wi * sx) * sx + (gradients[2 * i + 1] = wi * sy) * sy;
      beforeX = x; beforeY = y; x = afterX; y = afterY;
    }
    const multiplier = 0.5 * (areas[blob] - twiceArea / 2) / (denominator / 4 + 1e-9);
    for (let k = 2 * first; k < 2 * end; k += 2) {
      pos[k] += multiplier * gradients[k];
      pos[k + 1] += multiplier * gradients[k + 1];
    }
  }
}

function updateApproachBound(pos, lastChecked) {
  let left = Infinity, right = -Infinity, low = Infinity, high = -Infinity;
  for (let k = 0; k < pos.length; k += 2) {
    const x = pos[k], y = pos[k + 1], dx = x - lastChecked[k], dy = y - lastChecked[k + 1];
    if (dx < left) left = dx;
    if (dx > right) right = dx;
    if (dy < low) low = dy;
    if (dy > high) high = dy;
    lastChecked[k] = x;
    lastChecked[k + 1] = y;
  }
  return Math.sqrt((right - left) ** 2 + (high - low) ** 2);
}

function projectContacts(pos, previous, w, contacts, gaps, restGaps, wakeThresholds, approach, friction) {
  for (let k = 0; k < gaps.length; k++) {
    if (approach < wakeThresholds[k]) continue;
    const p = 2 * contacts[4 * k], a = 2 * contacts[4 * k + 1], b = 2 * contacts[4 * k + 2];
    const ex = pos[b] - pos[a], ey = pos[b + 1] - pos[a + 1];
    let dx = pos[p] - pos[a], dy = pos[p + 1] - pos[a + 1];
    const t = clamp((dx * ex + dy * ey) / (ex * ex + ey * ey + EPSILON), 0, 1), s = 1 - t;
    dx -= t * ex;
    dy -= t * ey;
    const gap = gaps[k], trapped = contacts[4 * k + 3] < 0, squared = dx * dx + dy * dy;
    if (squared >= gap * gap && !trapped) {
      wakeThresholds[k] = approach + Math.sqrt(squared) - restGaps[k];
      continue;
    }
    const distance = (Math.sqrt(squared) + EPSILON) * (trapped && dx * ey < dy * ex ? -1 : 1), depth = gap - distance;
    if (depth <= 0) continue;
    const inverseDistance = 1 / distance, nx = dx * inverseDistance, ny = dy * inverseDistance;
    const slipX = pos[p] - previous[p] - s * (pos[a] - previous[a]) - t * (pos[b] - previous[b]);
    const slipY = pos[p + 1] - previous[p + 1] - s * (pos[a + 1] - previous[a + 1]) -
      t * (pos[b + 1] - previous[b + 1]);
    const frictionStep = clamp(slipY * nx - slipX * ny, -friction * depth, friction * depth);
    const wp = w[p >> 1], wa = s * w[a >> 1], wb = t * w[b >> 1], mass = 1 / (wp + s * wa + t * wb + EPSILON);
    const mx = mass * (depth * nx + frictionStep * ny), my = mass * (depth * ny - frictionStep * nx);
    pos[p] += wp * mx;
    pos[p + 1] += wp * my;
    pos[a] -= wa * mx;
    pos[a + 1] -= wa * my;
    pos[b] -= wb * mx;
    pos[b + 1] -= wb * my;
  }
}

function projectWalls(pos, previous, maxOffsets, friction) {
  for (let k = 0; k < pos.length; k += 2) {
    const x = pos[k], y = pos[k + 1], offsetY = y - HEIGHT / 2;
    if (Math.abs(x) <= maxOffsets[k] && Math.abs(offsetY) <= maxOffsets[k + 1]) continue;
    const depthX = x - clamp(x, -maxOffsets[k], maxOffsets[k]);
    const depthY = offsetY - clamp(offsetY, -maxOffsets[k + 1], maxOffsets[k + 1]);
    const frictionStepX = friction * Math.abs(depthY), frictionStepY = friction * Math.abs(depthX);
    pos[k] = x - depthX - clamp(x - previous[k], -frictionStepX, frictionStepX);
    pos[k + 1] = y - depthY - clamp(y - previous[k + 1], -frictionStepY, frictionStepY);
  }
}
