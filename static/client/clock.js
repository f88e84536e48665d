// Computes how many steps are due, with a fixed-step accumulator.

import { handleRefusal } from "./session.js";

/** @import { Session } from "./session.js" */

/** The maximum backlog of simulated time. Beyond it, a slow device runs slower. */
const MAX_CATCH_UP_S = 0.1;
/** The maximum expected duration of one request, so that catching up does not make the animation stutter. */
const REQUEST_BUDGET_MS = 40;

export class Clock {
  playing = false;
  #session;
  #isOnScreen = true;
  #isSuspended = false;
  #accumulatedTicks = 0;
  #isRequestPending = false;
  #isScheduled = false;
  /** @type {number | undefined} */ #lastMs;

  /**
   * @param {Session} session
   * @param {Element} element Nothing runs while this is off screen.
   * @param {AbortSignal} signal
   */
  constructor(session, element, signal) {
    this.#session = session;
    const observer = new IntersectionObserver((entries) => {
      this.#isOnScreen = entries[entries.length - 1].isIntersecting;
      this.#scheduleFrame();
    });
    observer.observe(element);
    signal.addEventListener("abort", () => observer.disconnect());
    document.addEventListener("visibilitychange", () => {
      this.#lastMs = undefined;
      this.#scheduleFrame();
    }, { signal });
    session.on("frame", () => this.#scheduleFrame());
  }

  /** @param {boolean} playing */
  setPlaying(playing) {
    this.playing = playing;
    this.#scheduleFrame();
  }

  /** Suspend the clock while a recorder takes the steps. @param {boolean} isSuspended */
  setSuspended(isSuspended) {
    this.#isSuspended = isSuspended;
    this.#scheduleFrame();
  }

  get #isRunning() {
    const { finishing, rate } = this.#session;
    return (this.playing || finishing) && !this.#isSuspended && this.#isOnScreen && !document.hidden && rate > 0;
  }

  #scheduleFrame() {
    if (this.#isScheduled || !this.#isRunning) return;
    this.#isScheduled = true;
    requestAnimationFrame((nowMs) => this.#handleFrame(nowMs));
  }

  /** @param {number} nowMs */
  #handleFrame(nowMs) {
    const { rate, stepMs } = this.#session;
    const elapsedS = (nowMs - (this.#lastMs ?? nowMs)) / 1000;
    this.#isScheduled = false;
    this.#lastMs = this.#isRunning ? nowMs : undefined;
    if (!this.#isRunning) return;
    this.#scheduleFrame();

    const maxTicks = Math.max(1, Math.floor(Math.min(MAX_CATCH_UP_S * rate, REQUEST_BUDGET_MS / stepMs)));
    this.#accumulatedTicks = Math.min(this.#accumulatedTicks + elapsedS * rate, maxTicks + 0.49);
    this.#requestDueTicks();
  }

  /** Request the ticks that are due. If a request is pending, they are sent on its reply, not a frame later. */
  #requestDueTicks() {
    // Rounding, not flooring: when a frame is one step long, jitter would otherwise alternate none with two.
    const dueTicks = Math.round(this.#accumulatedTicks);
    if (dueTicks < 1 || this.#isRequestPending || !this.#isRunning) return;
    this.#accumulatedTicks -= dueTicks;
    this.#isRequestPending = true;
    this.#session.tick(dueTicks).catch(handleRefusal()).finally(() => {
      this.#isRequestPending = false;
      this.#requestDueTicks();
    });
  }
}
