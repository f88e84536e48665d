// The axes: the far walls of the data's box with their grid, and ticks along three edges of its outline.

import { AxisLabels } from "./axis-labels.js";
import { Lines } from "./lines.js";
import { Mark } from "./mark.js";
import * as three from "./three.js";
import { chooseStep, createTickFormat, getMultipliers } from "./ticks.js";

/** @typedef {import("./axis-labels.js").ScreenAxis} ScreenAxis */

const VERTICAL_AXIS = 1;
const MIN_TICK_SPACING_PX = 44, MAX_INTERVALS = 8;
const TICK_LENGTH_PX = 5;
/** An axis that is shorter than this on the screen points at the reader, and has no labels. */
const MIN_AXIS_LENGTH_PX = 18;
const GRID_OPACITY = 0.13, EDGE_OPACITY = 0.6, NUMBER_OPACITY = 0.72;
/** The colours of text on a light and on a dark background. */
const DARK_INK = "#1e1d1a", LIGHT_INK = "#eceef2";

const WALL_MATERIAL = {
  vertexShader: `
    varying float vTint;

    void main() {
      vTint = dot(abs(normal), vec3(0.55, 1.0, 0.75));
      gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
    }
  `,
  fragmentShader: `
    uniform float tint;
    varying float vTint;

    void main() { gl_FragColor = vec4(vec3(1.0), tint * vTint); }
  `,
  side: three.BackSide,
};
/** Blended, but in the opaque pass and before the data, so that every mark covers the axes. */
const BACKDROP_OPTIONS = { transparent: false, blending: three.CustomBlending, depthTest: false, depthWrite: false };

export class Axes extends Mark {
  #tint = { value: 0 };
  #walls;
  #lines;
  #labels;
  /** @type {Record<string, number[]>} */
  #segments = {};

  /**
   * @param {any} spec
   * @param {import("./mark.js").SceneContext} context
   */
  constructor(spec, context) {
    super(spec, context, new three.BoxGeometry(2, 2, 2));
    const material = this.createMaterial({ ...WALL_MATERIAL, ...BACKDROP_OPTIONS, uniforms: { tint: this.#tint } });
    this.#walls = this.addObject(new three.Mesh(this.geometry, material));
    Object.assign(this.#walls, { renderOrder: -0.6, visible: spec.grid });
    const lineSpec = { layer: "axes", x: "x", y: "y", z: "z", width: 1, opacity: "opacity", rod: false, glow: 0 };
    this.#lines = new Lines({ ...lineSpec, colour: DARK_INK }, { ...context, isClipped: false, mapColour: String });
    const lineMesh = /** @type {three.Mesh} */ (this.#lines.object.children[0]);
    Object.assign(lineMesh.material, BACKDROP_OPTIONS);
    lineMesh.renderOrder = -0.5;
    this.object.add(this.#lines.object);
    this.#labels = new AxisLabels(context.overlay, context.uniforms.stageSize.value, context.typesetLabels);
  }

  get #box() {
    return /** @type {import("./data-box.js").DataBox} */ (this.context.box);
  }

  /** @override */
  applyTheme() {
    const { spec, context } = this, background = context.uniforms.background.value;
    const isDark = 0.3 * background.r + 0.6 * background.g + 0.1 * background.b < 0.5;
    const ink = new three.Color(spec.colour ? context.mapColour(spec.colour) : isDark ? LIGHT_INK : DARK_INK);
    const numberColour = spec.colour ? ink : background.clone().lerp(ink, NUMBER_OPACITY);
    this.#tint.value = isDark ? 0.04 : 0.6;
    this.#lines.spec.colour = `#${ink.getHexString()}`;
    this.#labels.setColours(ink.getStyle(), numberColour.getStyle(), background.getStyle());
  }

  /** @override */
  bindFrame() {
    this.object.visible = this.isVisible;
  }

  /** @override */
  warmUp() {
    this.#lines.warmUp();
  }

  /** @override */
  onBeforeRender() {
    if (!this.context.hasFrame()) return;
    if (!this.isVisible) return this.#labels.layOut([]);
    const { orbit } = this.context, { limits, halfSize } = this.#box, eye = orbit.getEye().toArray();
    const center = limits.map(([low, high]) => (low + high) / 2);
    orbit.transform.toStage(this.#walls.position.fromArray(center)).sub(orbit.origin);
    this.#walls.scale.copy(halfSize);

    this.#segments = { x: [], y: [], z: [], opacity: [] };
    const farCorner = limits.map(([low, high], axis) => eye[axis] > center[axis] ? low : high);
    const nearCorner = limits.map(([low, high], axis) => eye[axis] > center[axis] ? high : low);
    const screenCenter = this.#project(center);
    this.#labels.layOut([0, 1, 2].map((axis) => {
      const ticks = this.#computeTicks(axis);
      if (this.spec.grid) this.#addGrid(axis, ticks.values, farCorner, nearCorner);
      return this.#addEdge(axis, ticks, this.#chooseEdge(axis, farCorner, nearCorner), screenCenter);
    }));
    this.#lines.needsUpdate = true;
    this.#lines.update({ axes: this.#segments }, {});
  }

  /** The step ignores foreshortening and the easing, so that the grid is constant while either changes. @param {number} axis */
  #computeTicks(axis) {
    const { orbit } = this.context, { limits, targetLimits, halfSize } = this.#box;
    const lengthPx = 2 * halfSize.getComponent(axis) / orbit.getUnitsPerPixel(orbit.distance);
    const maxIntervals = three.MathUtils.clamp(lengthPx / MIN_TICK_SPACING_PX, 4, MAX_INTERVALS);
    const [low, high] = limits[axis], [targetLow, targetHigh] = targetLimits[axis];
    const range = high - low > 2 * (targetHigh - targetLow) ? limits[axis] : targetLimits[axis];
    const step = chooseStep(range, maxIntervals), multipliers = getMultipliers(limits[axis], step);
    return {
      multipliers,
      values: multipliers.map((multiplier) => multiplier * step),
      ...createTickFormat(range, step),
    };
  }

  /**
   * Add the grid lines at `values` of `axis`, on the two far walls that contain it.
   * @param {number} axis @param {number[]} values @param {number[]} farCorner @param {number[]} nearCorner
   */
  #addGrid(axis, values, farCorner, nearCorner) {
    const [low, high] = this.#box.limits[axis], margin = 0.01 * (high - low);
    const innerValues = values.filter((value) => value > low + margin && value < high - margin);
    for (const otherAxis of [(axis + 1) % 3, (axis + 2) % 3]) {
      // The edge that two walls share is added for only one of them.
      const edges = otherAxis === (axis + 1) % 3 ? [low, high] : [nearCorner[axis]];
      for (const value of [...innerValues, ...edges]) {
        const start = farCorner.with(axis, value);
        this.#addSegment(start, start.with(otherAxis, nearCorner[otherAxis]), GRID_OPACITY);
      }
    }
  }

  /**
   * Return a point on the edge that has the labels of `axis`. It is on the box's outline, and so clear of the data: the
   * left one for the vertical axis, and otherwise the lower one.
   * @param {number} axis @param {number[]} farCorner @param {number[]} nearCorner
   */
  #chooseEdge(axis, farCorner, nearCorner) {
    const middle = farCorner.with(axis, (farCorner[axis] + nearCorner[axis]) / 2);
    const candidates = [(axis + 1) % 3, (axis + 2) % 3].map((other) => middle.with(other, nearCorner[other]));
    const [first, second] = candidates.map((point) => this.#project(point));
    return candidates[Number(axis === VERTICAL_AXIS ? second.x < first.x : second.y > first.y)];
  }

  /**
   * Add the edge through `middle` with its ticks, and return where its labels go.
   * @param {number} axis
   * @param {ReturnType<typeof createTickFormat> & {multipliers: number[], values: number[]}} ticks
   * @param {number[]} middle
   * @param {three.Vector3} screenCenter
   * @returns {ScreenAxis | null}
   */
  #addEdge(axis, { multipliers, values, formatTick, suffix }, middle, screenCenter) {
    const [start, end] = this.#box.limits[axis].map((limit) => middle.with(axis, limit));
    this.#addSegment(start, end, EDGE_OPACITY);
    const ends = [this.#project(start), this.#project(end)];
    const normal = new three.Vector2(ends[1].y - ends[0].y, ends[0].x - ends[1].x);
    const isBehindCamera = ends.some((point) => point.z <= 0);
    if (isBehindCamera || !(normal.length() >= MIN_AXIS_LENGTH_PX)) return null;
    const outwardness = normal.x * (ends[0].x - screenCenter.x) + normal.y * (ends[0].y - screenCenter.y);
    normal.setLength(outwardness < 0 ? -1 : 1);
    const ticks = values.map((value, index) => {
      const point = middle.with(axis, value), pixel = this.#project(point);
      const tip = this.context.orbit.offsetOnScreen(point, TICK_LENGTH_PX * normal.x, TICK_LENGTH_PX * normal.y);
      this.#addSegment(point, tip, EDGE_OPACITY);
      return { x: pixel.x, y: pixel.y, multiplier: multipliers[index], text: formatTick(value) };
    });
    const title = [this.spec[`${"xyz"[axis]}_label`], suffix].filter(Boolean);
    return { ends, normal, ticks, title, isVertical: axis === VERTICAL_AXIS };
  }

  /** @param {number[]} start @param {number[]} end @param {number} opacity */
  #addSegment(start, end, opacity) {
    ["x", "y", "z"].forEach((name, axis) => this.#segments[name].push(start[axis], end[axis], NaN));
    this.#segments.opacity.push(opacity, opacity, opacity);
  }

  /** @param {number[]} point */
  #project(point) {
    return this.context.orbit.project(new three.Vector3().fromArray(point));
  }

  /** @override */
  dispose() {
    super.dispose();
    this.#lines.dispose();
  }
}
