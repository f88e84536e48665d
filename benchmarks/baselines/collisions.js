// The collisions baseline: the figure's own method on a sorted grid, in typed arrays, with nothing allocated in a step.

const WIDTH = 1.5, HEIGHT = 1, STEP = 1 / 60, MAX_SUBSTEPS = 12;

/** `table` has the rows of sims/figures/collisions/discs.py. The first `large` discs are large. */
export function createDiscs(table, large, cellsPerDisc = 3, restitution = 1) {
  const [x, y, vx, vy, wallX, wallY, radii, invMass] = table.map((row) => Float64Array.from(row));
  const count = x.length, small = count - large, radius = radii[large], limit = 4 * radius * radius;
  const rows = Math.max(1, Math.floor(Math.min(Math.sqrt(cellsPerDisc * small / 1.5), HEIGHT / (2.001 * radius))));
  const row = Math.ceil(rows * WIDTH) + 1, perMetre = rows / HEIGHT;
  const starts = new Int32Array(row * (rows + 1) + 3);
  const bucketIds = new Int32Array(count), order = new Int32Array(count), buckets = new Int32Array(count);
  const sx = new Float64Array(count), sy = new Float64Array(count);
  const raw = new Int32Array(8 * count), pairs = new Int32Array(8 * count), pairStarts = new Int32Array(8 * count + 1);

  function moveDiscs(dt) {
    for (let i = 0; i < count; i++) {
      const r = radii[i], u = vx[i], v = vy[i];
      let px = x[i] + u * dt, py = y[i] + v * dt;
      if (px < r) { px = r; if (u < 0) { vx[i] = -u; wallX[i] += 2 * u; } }
      else if (px > WIDTH - r) { px = WIDTH - r; if (u > 0) { vx[i] = -u; wallX[i] += 2 * u; } }
      if (py < r) { py = r; if (v < 0) { vy[i] = -v; wallY[i] += 2 * v; } }
      else if (py > HEIGHT - r) { py = HEIGHT - r; if (v > 0) { vy[i] = -v; wallY[i] += 2 * v; } }
      x[i] = px; y[i] = py;
    }
  }

  function sortDiscs() {
    starts.fill(0);
    for (let i = large; i < count; i++) starts[bucketIds[i] = (x[i] * perMetre | 0) + row * (y[i] * perMetre | 0)]++;
    for (let b = 0, total = 0; b < starts.length; b++) starts[b] = total = total + starts[b] | 0;
    for (let i = large; i < count; i++) {
      const bucket = bucketIds[i], k = --starts[bucket];
      order[k] = i; buckets[k] = bucket; sx[k] = x[i]; sy[k] = y[i];
    }
  }

  const packPair = (i, j) => i > j ? i << 15 | j : j << 15 | i;

  function findPairs() {
    let pairCount = 0;
    for (let k = 0; k < small; k++) {
      const px = sx[k], py = sy[k], bucket = buckets[k];
      for (let j = k + 1, end = starts[bucket + 2]; j < end; j++) {
        const dx = sx[j] - px, dy = sy[j] - py;
        if (dx * dx + dy * dy < limit) raw[pairCount++] = packPair(order[k], order[j]);
      }
      for (let j = starts[bucket + row - 1], end = starts[bucket + row + 2]; j < end; j++) {
        const dx = sx[j] - px, dy = sy[j] - py;
        if (dx * dx + dy * dy < limit) raw[pairCount++] = packPair(order[k], order[j]);
      }
    }
    for (let i = 0; i < large; i++) {
      const px = x[i], py = y[i], reach = radii[i] + radius;
      const low = Math.max(0, (px - reach) * perMetre | 0), high = Math.min(row - 1, ((px + reach) * perMetre | 0) + 1);
      const top = Math.min(rows - 1, (py + reach) * perMetre | 0);
      for (let line = Math.max(0, (py - reach) * perMetre | 0); line <= top; line++) {
        for (let j = starts[line * row + low], end = starts[line * row + high]; j < end; j++) {
          const dx = sx[j] - px, dy = sy[j] - py;
          if (dx * dx + dy * dy < reach * reach) raw[pairCount++] = packPair(i, order[j]);
        }
      }
      for (let j = 0; j < i; j++) {
        if ((x[j] - px) ** 2 + (y[j] - py) ** 2 < (radii[i] + radii[j]) ** 2) raw[pairCount++] = packPair(i, j);
      }
    }
    return pairCount;
  }

  function sortPairs(pairCount) {
    const perDisc = pairCount / count;
    pairStarts.fill(0, 0, pairCount + 1);
    for (let k = 0; k < pairCount; k++) pairStarts[((raw[k] >> 15) * perDisc | 0) + 1]++;
    for (let b = 0; b < pairCount; b++) pairStarts[b + 1] += pairStarts[b];
    for (let k = 0; k < pairCount; k++) pairs[pairStarts[(raw[k] >> 15) * perDisc | 0]++] = raw[k];
    for (let k = 1; k < pairCount; k++) {
      const pair = pairs[k];
      let index = k;
      for (; index > 0 && pairs[index - 1] > pair; index--) pairs[index] = pairs[index - 1];
      pairs[index] = pair;
    }
  }

  function applyImpulse(i, weightX, weightY, impulse, separation) {
    const r = radii[i], px = x[i] + separation * weightX, py = y[i] + separation * weightY;
    vx[i] += impulse * weightX; vy[i] += impulse * weightY;
    x[i] = px < r ? r : px > WIDTH - r ? WIDTH - r : px;
    y[i] = py < r ? r : py > HEIGHT - r ? HEIGHT - r : py;
  }

  function resolveCollisions(pairCount) {
    for (let k = 0; k < pairCount; k++) {
      const i = pairs[k] >> 15, j = pairs[k] & 32767, wi = invMass[i], wj = invMass[j], mass = 1 / (wi + wj);
      const dx = x[j] - x[i], dy = y[j] - y[i], distance = Math.sqrt(dx * dx + dy * dy);
      const nx = distance > 0 ? dx / distance : 1, ny = distance > 0 ? dy / distance : 0;
      const closing = (vx[i] - vx[j]) * nx + (vy[i] - vy[j]) * ny, depth = radii[i] + radii[j] - distance;
      const impulse = closing > 0 ? (1 + restitution) * closing * mass : 0, separation = depth > 0 ? depth * mass : 0;
      applyImpulse(i, -wi * nx, -wi * ny, impulse, separation);
      applyImpulse(j, wj * nx, wj * ny, impulse, separation);
    }
  }

  function step() {
    let maxSpeedSq = 0;
    for (let i = 0; i < count; i++) {
      const squared = vx[i] * vx[i] + vy[i] * vy[i];
      if (squared > maxSpeedSq) maxSpeedSq = squared;
    }
    const required = Math.sqrt(maxSpeedSq) * STEP / radius, substeps = Math.min(Math.floor(required) + 1, MAX_SUBSTEPS);
    for (let k = 0; k < substeps; k++) {
      moveDiscs(STEP / Math.max(required, substeps));
      sortDiscs();
      const pairCount = findPairs();
      sortPairs(pairCount);
      resolveCollisions(pairCount);
    }
  }

  return { step, getPositions: () => [Array.from(x), Array.from(y)] };
}

/** The same discs in Rapier, a general engine: no friction, no spin, no sleep, and one step of its own per frame. */
export async function createRapierDiscs(url, table) {
  const { default: R } = await import(url);
  await R.init();
  // Rapier is tuned for bodies of about a unit's size.
  const [x, y, vx, vy, , , radii] = table, scale = 0.5 / radii.at(-1), world = new R.World({ x: 0, y: 0 });
  const makeElastic = (shape) => shape.setRestitution(1).setFriction(0);
  for (const [dx, dy] of [[-1, 0], [1, 0], [0, -1], [0, 1]]) {
    const wall = R.ColliderDesc.cuboid(scale * WIDTH / 2, scale * HEIGHT / 2);
    world.createCollider(makeElastic(wall).setTranslation(scale * WIDTH * (0.5 + dx), scale * HEIGHT * (0.5 + dy)));
  }
  const bodies = x.map((_, i) => {
    const motion = R.RigidBodyDesc.dynamic().setTranslation(scale * x[i], scale * y[i]).lockRotations();
    const body = world.createRigidBody(motion.setLinvel(scale * vx[i], scale * vy[i]).setCanSleep(false));
    world.createCollider(makeElastic(R.ColliderDesc.ball(scale * radii[i])), body);
    return body;
  });
  const getEnergy = () =>
    bodies.reduce((sum, body) => sum + body.mass() * (body.linvel().x ** 2 + body.linvel().y ** 2), 0);
  const initialEnergy = getEnergy();
  return { step: () => world.step(), getEnergyRatio: () => getEnergy() / initialEnergy };
}
