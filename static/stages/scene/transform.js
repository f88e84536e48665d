// Maps the data's coordinates to the stage's. Doing so in float64 keeps any scale or offset within a GPU's precision.

import { Vector3 } from "./three.js";

export class DataTransform {
  /** The data position of the stage's origin. */
  center = new Vector3();
  /** Stage units per data unit, along each axis. */
  scale = new Vector3(1, 1, 1);
  /** Incremented at each change. */
  revision = 0;

  /** Stage units per data unit, for a length that has no direction, such as a radius. */
  get lengthScale() {
    return Math.min(this.scale.x, this.scale.y, this.scale.z);
  }

  /** @param {Vector3} center @param {Vector3} scale */
  set(center, scale) {
    if (center.equals(this.center) && scale.equals(this.scale)) return;
    this.center.copy(center);
    this.scale.copy(scale);
    this.revision++;
  }

  /** Transform `point` in place. @param {Vector3} point */
  toStage(point) {
    return point.sub(this.center).multiply(this.scale);
  }

  /** Transform `point` in place. @param {Vector3} point */
  toData(point) {
    return point.divide(this.scale).add(this.center);
  }
}
