// Routes a press from any device: to the simulation if it claims it, and otherwise to the camera.

import { handleRefusal } from "../client/session.js";

/** @import { Stage } from "../util/types.js" */
/** @import { Session } from "../client/session.js" */
/**
 * A position on the stage, in CSS pixels. `entering` is true if a tap there would enter the figure.
 * @typedef {{x: number, y: number, reach: number, shift: boolean, touch?: boolean, entering?: boolean}} ScreenPoint
 */
/**
 * `grip` is undefined until the simulation replies. A press `isOnControl`, such as a legend, is not offered to it.
 * @typedef {object} Press
 * @property {ScreenPoint} start
 * @property {ScreenPoint} last
 * @property {ScreenPoint} lastCameraPoint
 * @property {boolean} hasMoved
 * @property {boolean} isOnControl
 * @property {string | null} [grip]
 */

const DOUBLE_CLICK_MS = 450;

export class GestureController {
  /** The simulation's reply to the latest press. @type {Promise<string | null>} */
  lastGrip = Promise.resolve(null);
  /** @type {Press | undefined} */
  #press;
  /** @type {{point: ScreenPoint, timeMs: number, count: number} | undefined} */
  #lastClick;

  /**
   * @param {Session} session
   * @param {Stage} stage
   * @param {HTMLElement} element Carries the cursor, as `data-grip` and `data-pressed`.
   * @param {(message: string) => void} notify
   */
  constructor(session, stage, element, notify) {
    this.session = session;
    this.stage = stage;
    this.element = element;
    this.notify = notify;
  }

  get isPressed() {
    return Boolean(this.#press);
  }

  /** Whether the simulation has claimed the press as a "hold", or has yet to reply. */
  get isHolding() {
    return this.isPressed && (this.#press?.grip === undefined || this.#press.grip === "hold");
  }

  /** Whether the simulation has claimed the press as a "stroke". */
  get isStroking() {
    return this.#press?.grip === "stroke";
  }

  /** @param {ScreenPoint} point */
  async press(point) {
    this.stage.beginGesture?.(point);
    const isOnControl = Boolean(this.stage.hasControlAt?.(point));
    /** @type {Press} */
    const press = this.#press = { start: point, last: point, lastCameraPoint: point, hasMoved: false, isOnControl };
    this.element.dataset.pressed = "";
    this.lastGrip = isOnControl ? Promise.resolve(null) : this.#sendEvent("down", point);
    press.grip = await this.lastGrip;
    this.element.dataset.grip = isOnControl ? "click" : press.grip ?? "";
    this.#dragCamera(press);
  }

  /** @param {ScreenPoint} point */
  async move(point) {
    const press = this.#press;
    if (!press) {
      this.stage.inspect?.(point);
      const grip = await this.#sendEvent("hover", point, { merge: "hover", nextFrame: true });
      if (!this.#press) this.element.dataset.grip = this.stage.hasControlAt?.(point) ? "click" : grip ?? "";
      return;
    }
    press.hasMoved ||= getDistance(point, press.start) > point.reach / 3;
    // A finger moves a few pixels during a tap, which must not count as a stroke.
    if (point.touch && !press.hasMoved && press.grip !== "hold") return;
    press.last = point;
    // A drag that neither the simulation nor the camera uses moves the tooltip.
    this.stage.inspect?.(press.grip === null && !this.stage.navigable ? point : undefined);
    // A stroke sends every point, but a hold only the latest.
    if (press.grip !== null) {
      this.#sendEvent("move", point, { merge: press.grip === "hold" ? "move" : "", nextFrame: true });
    }
    this.#dragCamera(press);
  }

  /** End the press, and return whether it was a click, other than on a control. @param {"up" | "cancel"} kind */
  release(kind) {
    const press = this.#press;
    if (!press) return false;
    this.#press = undefined;
    delete this.element.dataset.pressed;
    const isClick = kind === "up" && !press.hasMoved, entering = isClick && press.start.entering;
    if (press.grip !== null && !press.isOnControl) this.#sendEvent(kind, press.last, {}, { entering });
    this.stage.endGesture?.();
    if (kind === "cancel") this.stage.inspect?.();
    if (!isClick) return false;
    const previousClick = this.#lastClick, point = press.last, timeMs = performance.now();
    const isRepeat = previousClick && timeMs - previousClick.timeMs < DOUBLE_CLICK_MS &&
      getDistance(previousClick.point, point) < point.reach;
    this.#lastClick = { point, timeMs, count: isRepeat ? previousClick.count + 1 : 1 };
    if (!press.isOnControl) this.#sendEvent("click", point, {}, { clicks: this.#lastClick.count, entering });
    this.stage.click?.(point, this.#lastClick.count);
    this.stage.inspect?.(point);
    return !press.isOnControl;
  }

  leave() {
    if (!this.#press) this.session.call("pointer", { kind: "leave" }).catch(handleRefusal());
  }

  /** @param {Press} press */
  #dragCamera(press) {
    const { last, lastCameraPoint } = press;
    if (press.grip !== null || last === lastCameraPoint) return;
    press.lastCameraPoint = last;
    this.stage.drag(last.x - lastCameraPoint.x, last.y - lastCameraPoint.y, last.shift);
  }

  /**
   * @param {string} kind @param {ScreenPoint} point @param {Parameters<Session["call"]>[2]} [options]
   * @param {{clicks?: number, entering?: boolean}} [details]
   * @returns {Promise<string | null>} The simulation's grip.
   */
  async #sendEvent(kind, { x, y, reach, shift }, options, { clicks = 1, entering = false } = {}) {
    const event = { ...this.stage.locatePointer(x, y, reach), kind, shift, clicks, entering };
    const result = await this.session.call("pointer", event, options).catch(handleRefusal(this.notify));
    return result?.value ?? null;
  }
}

/** @param {{x: number, y: number}} a @param {{x: number, y: number}} b */
export function getDistance(a, b) {
  return Math.hypot(a.x - b.x, a.y - b.y);
}
