// The box that holds a scene's data. The axes draw it, and a fitted camera has it scaled into the unit sphere.

import { createEmptyExtent, FittedRange, getSpan, getUnion } from "./fitted-range.js";
import { Vector3 } from "./three.js";

/** The radius that a camera at its default distance shows in full. */
const VIEW_RADIUS = 0.96;
/** The default `Camera` suits data whose largest coordinate is within these limits, so they are shown through it. */
const UNIT_DATA_MIN = 0.15, UNIT_DATA_MAX = 1.15;
/** The same for the radius of a floor, which sets the scale even if the data are small. */
const UNIT_FLOOR_MIN = 0.5, UNIT_FLOOR_MAX = 4;
/** At equal scales, no side is shorter than this fraction of the longest, so that its ticks have room. */
const MIN_SIDE = 0.25;
/** The space on each side of a single object, in multiples of its size. */
const SINGLE_OBJECT_MARGIN = 1.5;

export class DataBox {
  /** Each axis's [low, high], as drawn now and once the easing ends. */
  limits = [[-1, 1], [-1, 1], [-1, 1]];
  targetLimits = this.limits;
  /** @type {FittedRange[]} */
  ranges;
  /** Half of each side, in the stage's units. */
  halfSize = new Vector3(1, 1, 1);
  #hasData = false;
  /** Whether the data have so far suited the default `Camera`. */
  #isUnscaled = false;
  #axes;
  #hasUnitFloor;
  #transform;

  /**
   * @param {any[]} markSpecs
   * @param {import("./transform.js").DataTransform | null} transform Null unless the camera is fitted.
   */
  constructor(markSpecs, transform) {
    const axes = this.#axes = markSpecs.find(({ kind }) => kind === "axes");
    this.#hasUnitFloor = markSpecs.some(({ kind, radius }) =>
      kind === "floor" && radius >= UNIT_FLOOR_MIN && radius <= UNIT_FLOOR_MAX
    );
    this.#transform = transform;
    this.ranges = ["x", "y", "z"].map((name, axis) => new FittedRange(axes?.[name], axes?.initial?.[axis]));
  }

  /** @param {import("./mark.js").Mark<any>[]} marks @param {number} elapsedMs */
  measure(marks, elapsedMs) {
    const extents = this.ranges.map(createEmptyExtent);
    // Sizes have no one unit in a stretched box, so there only positions count.
    const pointCount = marks.reduce((sum, mark) => sum + mark.expandExtents(extents, !this.#axes?.box), 0);
    if (!pointCount) return;
    const reach = Math.max(...extents.flat().map(Math.abs));
    const fitsUnitView = reach <= UNIT_DATA_MAX && (reach >= UNIT_DATA_MIN || this.#hasUnitFloor);
    if (!this.#hasData && fitsUnitView && !this.#axes) {
      this.#isUnscaled = true;
      for (const range of this.ranges) range.setLimits([-1, 1].map((sign) => sign * VIEW_RADIUS / Math.sqrt(3)));
    }
    this.#hasData = true;
    this.#isUnscaled &&= reach <= UNIT_DATA_MAX;
    if (this.#isUnscaled) return;
    // One point says nothing of the scale on which it moves.
    const needsMargin = pointCount === 1 && this.#axes && !this.#axes.box;
    this.ranges.forEach((range, axis) => {
      const extent = extents[axis], margin = SINGLE_OBJECT_MARGIN * getSpan(extent);
      const surroundings = fitsUnitView ? [-1, 1] : [extent[0] - margin, extent[1] + margin];
      range.include(needsMargin ? getUnion(extent, surroundings) : extent, elapsedMs);
    });
  }

  /** Derive the limits and the transform from the ranges. */
  update() {
    const box = this.#axes?.box;
    this.limits = this.#getLimits("current");
    this.targetLimits = this.#getLimits("target");
    const spans = new Vector3().fromArray(this.limits.map(getSpan));
    this.halfSize.copy(spans).divideScalar(2);
    if (!this.#transform) return;
    const longestSpan = Math.max(...spans);
    if (box) this.halfSize.fromArray(box);
    else this.halfSize.copy(spans).divideScalar(longestSpan);
    this.halfSize.setLength(VIEW_RADIUS);
    const center = new Vector3().fromArray(this.limits.map(([low, high]) => (low + high) / 2));
    this.#transform.set(center, this.halfSize.clone().multiplyScalar(2).divide(spans));
  }

  /** @param {"current" | "target"} state */
  #getLimits(state) {
    if (this.#axes?.box) return this.ranges.map((range) => range[state]);
    const spans = this.ranges.map((range) => range.isPlaceholder ? 0 : getSpan(range[state]));
    const longestSpan = Math.max(...spans);
    return this.ranges.map((range, axis) => {
      const [low, high] = range[state], center = (low + high) / 2;
      // While all of the data are at one point, the box is a cube.
      const minSpan = longestSpan ? MIN_SIDE * longestSpan : Math.max(...this.ranges.map((r) => getSpan(r[state])));
      if (spans[axis] >= minSpan) return [low, high];
      const [fixedLow, fixedHigh] = this.#axes?.["xyz"[axis]] ?? [null, null];
      if (fixedLow === null && fixedHigh === null) return [center - minSpan / 2, center + minSpan / 2];
      return [fixedLow ?? high - minSpan, fixedHigh ?? low + minSpan];
    });
  }
}
