// The hair's time steps in tuned JavaScript. Each strand is copied into small arrays, where it takes all its steps in
// cache. One sweep from the root computes a mass's spring forces and moves it, passing the reactions on in locals.

/**
 * Arrays are laid out as in sims/figures/hair/springs.py, with their rows end to end.
 * @param {Record<string, any>} inputs
 */
export function createHair(inputs) {
  const [pos, vel, rest, external, coupling, planes] = ["pos", "vel", "rest", "external", "coupling", "planes"]
    .map((name) => Float32Array.from(inputs[name]));
  const { strands, count, h, k, bending, span, damping, drag, explicit, tool: [toolU, toolV], head: [headU, headV] } =
    inputs;
  const size = rest.length, rows = size / strands, FIELDS = 10, local = new Float64Array(FIELDS * rows);

  /** @param {number} length The rest length of the strand's structural springs. */
  function advanceStrand(length) {
    const m = local, end = FIELDS * rows, bendingLength = span * length;
    for (let step = 1; step <= count; step++) {
      const elapsed = step * h;
      let nextX = 0, nextY = 0, laterX = 0, laterY = 0;
      for (let a = 0; a < end; a += FIELDS) {
        let x = m[a], y = m[a + 1], u = m[a + 2], v = m[a + 3], ax = nextX, ay = nextY;
        nextX = laterX, nextY = laterY;
        const b = a + FIELDS, c = b + FIELDS;
        if (b < end) {
          const dx = m[b] - x, dy = m[b + 1] - y, invLength = 1 / Math.sqrt(dx * dx + dy * dy + 1e-14);
          const tension = k +
            k * (damping * ((m[b + 2] - u) * dx + (m[b + 3] - v) * dy) * invLength - length) * invLength;
          ax += tension * dx, ay += tension * dy, nextX -= tension * dx, nextY -= tension * dy;
        }
        if (c < end) {
          const dx = m[c] - x, dy = m[c + 1] - y, invLength = 1 / Math.sqrt(dx * dx + dy * dy + 1e-14);
          const tension = bending +
            bending * (damping * ((m[c + 2] - u) * dx + (m[c + 3] - v) * dy) * invLength - bendingLength) * invLength;
          ax += tension * dx, ay += tension * dy, laterX = -tension * dx, laterY = -tension * dy;
        }
        if (a < 2 * FIELDS) {
          m[a] = x + headU * h, m[a + 1] = y + headV * h, m[a + 2] = headU, m[a + 3] = headV;
          continue;
        }
        let newU = u + h * (ax + m[a + 4] - drag * u), newV = v + h * (ay + m[a + 5] - drag * v);
        const weight = m[a + 6], nx = m[a + 7], ny = m[a + 8];
        if (weight > 0) newU += weight * (toolU - newU), newV += weight * (toolV - newV);
        x += h * (explicit ? u : newU), y += h * (explicit ? v : newV), u = newU, v = newV;
        const planeSpeed = nx * headU + ny * headV, depth = m[a + 9] + planeSpeed * elapsed - nx * x - ny * y;
        if (depth > 0) {
          const closingSpeed = planeSpeed - nx * u - ny * v;
          x += depth * nx, y += depth * ny;
          if (closingSpeed > 0) u += closingSpeed * nx, v += closingSpeed * ny;
        }
        m[a] = x, m[a + 1] = y, m[a + 2] = u, m[a + 3] = v;
      }
    }
  }

  function step() {
    for (let strand = 0; strand < strands; strand++) {
      for (let i = strand, a = 0; i < size; i += strands, a += FIELDS) {
        local[a] = pos[i], local[a + 1] = pos[size + i], local[a + 2] = vel[i], local[a + 3] = vel[size + i];
        local[a + 4] = external[i], local[a + 5] = external[size + i], local[a + 6] = coupling[i];
        local[a + 7] = planes[i], local[a + 8] = planes[size + i], local[a + 9] = planes[2 * size + i];
      }
      advanceStrand(rest[strand]);
      for (let i = strand, a = 0; i < size; i += strands, a += FIELDS) {
        pos[i] = local[a], pos[size + i] = local[a + 1], vel[i] = local[a + 2], vel[size + i] = local[a + 3];
      }
    }
  }
  return { pos, step };
}
