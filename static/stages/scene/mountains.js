// A mountain backdrop at infinite distance: bands of sky and rock that rotate with the camera.

import { Mark } from "./mark.js";
import * as three from "./three.js";

const RIDGES = 4, SEGMENTS = 240;
/** The slope from the eye up to the furthest ridge, and how much lower each nearer one is. */
const SKYLINE = -0.2, RIDGE_SPACING = 0.062;

const vertexShader = `
  attribute vec2 weight; // the fractions of sky and of rock; the rest is mist
  uniform vec3 sky, colour, mist;
  varying vec3 vColour;

  void main() {
    vColour = mix(mix(mist, sky, weight.x), colour, weight.y);
    vec3 ray = mat3(viewMatrix) * position;
    gl_Position = vec4(ray.xy * vec2(projectionMatrix[0][0], projectionMatrix[1][1]), 0.0, -ray.z);
  }
`;

const fragmentShader = `
  varying vec3 vColour;

  void main() {
    gl_FragColor = vec4(vColour, 1.0);
  }
`;

/** Peaks are the cusps of rectified sine waves. @param {number} ridge @param {number} bearing */
function getCrestSlope(ridge, bearing) {
  const wave = (/** @type {number} */ cycles) => 0.64 - Math.abs(Math.sin(cycles * (bearing + 2.4 * ridge + 1)));
  return SKYLINE - RIDGE_SPACING * ridge + 0.05 * wave(6 - ridge) + 0.035 * wave(11) + 0.014 * wave(29);
}

export class Mountains extends Mark {
  #colours = Object.fromEntries(["sky", "colour", "mist"].map((name) => [name, { value: new three.Color() }]));

  /**
   * @param {any} spec
   * @param {import("./mark.js").SceneContext} context
   */
  constructor(spec, context) {
    super(spec, context, new three.BufferGeometry());
    /** @type {number[][]} */
    const [positions, weights, index] = [[], [], []];
    /**
     * Add a band that encircles the camera.
     * @param {(bearing: number) => number[][]} getEdges The slope and colour weights of each edge.
     */
    function addBand(getEdges) {
      for (let segment = 0; segment <= SEGMENTS; segment++) {
        const bearing = 2 * Math.PI * segment / SEGMENTS, vertexIndex = positions.length / 3;
        if (segment) {
          index.push(vertexIndex - 2, vertexIndex - 1, vertexIndex, vertexIndex, vertexIndex - 1, vertexIndex + 1);
        }
        for (const [slope, ...weight] of getEdges(bearing)) {
          positions.push(Math.sin(bearing), slope, Math.cos(bearing));
          weights.push(...weight);
        }
      }
    }
    addBand(() => [[50, 1, 0], [0, 1, 0]]);
    addBand(() => [[0, 1, 0], [SKYLINE, 0, 0]]);
    addBand(() => [[SKYLINE, 0, 0], [SKYLINE - 2 * RIDGE_SPACING, 0, 0]]);
    for (let ridge = 0; ridge < RIDGES; ridge++) {
      const rock = (ridge + 1) / RIDGES, foot = SKYLINE - RIDGE_SPACING * (ridge + 2.2);
      const getEdge = (/** @type {number} */ slope) => [slope, 0, rock * (0.55 + 0.2 * (slope - foot) / RIDGE_SPACING)];
      addBand((bearing) => [getEdge(getCrestSlope(ridge, bearing)), getEdge(foot)]);
      if (ridge === RIDGES - 1) addBand(() => [getEdge(foot), [-50, ...getEdge(foot).slice(1)]]);
    }
    this.geometry.setIndex(index).setAttribute("position", new three.Float32BufferAttribute(positions, 3));
    this.geometry.setAttribute("weight", new three.Float32BufferAttribute(weights, 2));
    const backgroundOptions = { depthWrite: false, depthTest: false, side: three.DoubleSide };
    const material = this.createMaterial({
      vertexShader,
      fragmentShader,
      uniforms: this.#colours,
      ...backgroundOptions,
    });
    this.addObject(new three.Mesh(this.geometry, material)).renderOrder = -2;
  }

  /** @override */
  applyTheme() {
    for (const [name, { value }] of Object.entries(this.#colours)) value.set(this.context.mapColour(this.spec[name]));
  }

  /** @override */
  bindFrame() {
    this.object.visible = this.isVisible;
  }
}
