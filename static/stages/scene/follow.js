// Tracks a moving target, and animates the transition to a new one.

import { MathUtils, Vector3 } from "./three.js";

/** The time constant of a change of width outside a transition. */
const ZOOM_TIME_CONSTANT_MS = 400;
/** The azimuth from the light at which a transition ends, so that the terminator is visible. */
const PHASE_ANGLE_RAD = -0.7;

export class Follower {
  origin = new Vector3();
  /** The width that is framed. */
  scale = 1;
  /** The rotation about the y axis, in radians. */
  heading = 0;
  #hasTarget = false;
  /** @type {{offset: Vector3, scale: number, heading: number, rotation?: number, progress: number} | null} */
  #transition = null;

  /**
   * Start a transition to `point`. For the first target it is instant.
   * @param {Vector3} point
   * @param {boolean} isInstant
   */
  startTransition(point, isInstant) {
    const { scale, heading } = this, progress = isInstant || !this.#hasTarget ? 1 : 0;
    this.#transition = { offset: this.origin.clone().sub(point), scale, heading, progress };
    this.#hasTarget = true;
  }

  /**
   * Advance by `elapsedMs`, and return whether the motion continues.
   * @param {number} elapsedMs
   * @param {Vector3} point
   * @param {number} width
   * @param {Vector3 | null} lightPosition
   * @param {number} azimuth The azimuth of the reader's controls.
   */
  update(elapsedMs, point, width, lightPosition, azimuth) {
    const transition = this.#transition;
    this.origin.copy(point);
    if (!transition) {
      const excess = Math.log(this.scale / width) * Math.exp(-elapsedMs / ZOOM_TIME_CONSTANT_MS),
        isMoving = Math.abs(excess) > 1e-3;
      this.scale = isMoving ? width * Math.exp(excess) : width;
      return isMoving;
    }
    const path = createZoomPath(transition.scale, width, transition.offset.length());
    transition.progress = Math.min(transition.progress + elapsedMs / Math.min(700 + 180 * path.length, 3200), 1);
    const eased = MathUtils.smoothstep(transition.progress, 0, 1), sample = path.getPointAt(eased);
    this.origin.addScaledVector(transition.offset, sample.remaining);
    this.scale = sample.width;
    const targetHeading = lightPosition && !lightPosition.equals(point)
      ? Math.atan2(lightPosition.x - point.x, lightPosition.z - point.z) + PHASE_ANGLE_RAD - azimuth
      : 0;
    transition.rotation ??= MathUtils.euclideanModulo(targetHeading - transition.heading + Math.PI, 2 * Math.PI) -
      Math.PI;
    this.heading = transition.heading + eased * transition.rotation;
    if (transition.progress === 1) this.#transition = null;
    return transition.progress < 1;
  }
}

/**
 * The path that zooms out, pans and zooms in at a constant apparent speed (van Wijk and Nuij 2003, eq. 9, with rho² =
 * 2). It gives the remaining fraction of the distance, in a form that stays accurate near zero.
 * @param {number} from @param {number} to The widths at its ends.
 * @param {number} distance
 */
function createZoomPath(from, to, distance) {
  const span = Math.max(distance, 1e-6 * Math.min(from, to)), growth = to * to - from * from;
  const start = -Math.asinh((growth + 4 * span * span) / (4 * from * span));
  const end = -Math.asinh((growth - 4 * span * span) / (4 * to * span));
  return {
    length: end - start,
    getPointAt(/** @type {number} */ fraction) {
      const remainingLength = (1 - fraction) * (end - start),
        widening = Math.cosh(start) / Math.cosh(end - remainingLength);
      return { width: from * widening, remaining: widening * Math.sinh(remainingLength) / Math.sinh(end - start) };
    },
  };
}
