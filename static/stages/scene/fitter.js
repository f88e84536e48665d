// Keeps a scene's fitted ranges, those of its box and of its colour maps, in step with the frames.

/** @typedef {import("./mark.js").Mark<any>} Mark */

/** After a setting has changed, how long the data must be constant before the ranges shrink to them. */
const SETTLE_DELAY_MS = 700;
/** How many frames can be the result of one change. */
const MAX_SETTLE_FRAMES = 4;
/** A longer interval between frames is a pause, and counts only this much towards shrinking. */
const MAX_FRAME_INTERVAL_MS = 250;

export class Fitter {
  #lastMeasuredMs = -Infinity;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #settleTimer;
  #settleFramesLeft = 0;
  #reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
  #box;
  #marks;
  #ranges;
  #requestRender;

  /** @param {import("./data-box.js").DataBox | null} box @param {Mark[]} marks @param {() => void} requestRender */
  constructor(box, marks, requestRender) {
    this.#box = box;
    this.#marks = marks;
    this.#ranges = [...box?.ranges ?? [], ...marks.flatMap((mark) => mark.colourScale?.range ?? [])];
    this.#requestRender = requestRender;
  }

  /** Fit the frame that the marks are bound to. */
  measure() {
    const now = performance.now(), intervalMs = now - this.#lastMeasuredMs;
    const elapsedMs = Math.min(intervalMs, MAX_FRAME_INTERVAL_MS);
    this.#lastMeasuredMs = now;
    this.#box?.measure(this.#marks, elapsedMs);
    for (const mark of this.#marks) mark.measureColours(elapsedMs);
    clearTimeout(this.#settleTimer);
    // Frames that keep coming are from a running figure, and pausing it later must not move the view.
    if (this.#settleFramesLeft <= 0) return;
    this.#settleFramesLeft--;
    this.#settleTimer = setTimeout(() => this.#shrinkToData(), SETTLE_DELAY_MS);
  }

  /** Ease the ranges, and return whether any changed. @param {number} elapsedMs */
  advance(elapsedMs) {
    const changes = this.#ranges.map((range) => range.advance(this.#reducedMotion.matches ? Infinity : elapsedMs));
    this.#box?.update();
    return changes.includes(true);
  }

  /** Let the ranges shrink sooner, since a setting has changed or the view was reset. @param {boolean} isReset */
  invalidateHistory(isReset) {
    for (const range of this.#ranges) range.invalidateHistory(isReset);
    this.#settleFramesLeft = this.#ranges.length ? MAX_SETTLE_FRAMES : 0;
  }

  #shrinkToData() {
    for (const range of this.#ranges) range.shrinkToData();
    this.#requestRender();
  }

  dispose() {
    clearTimeout(this.#settleTimer);
  }
}
