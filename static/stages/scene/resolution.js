// Adapts the pixel ratio during motion: lowers it if that makes slow frames faster.

const SAMPLE_FRAMES = 12;
const SLOW_MS = 26;
const FAST_MS = 18;
const SCALE_STEP = 0.8;
/** The maximum rendered pixels per CSS pixel during motion. */
const MAX_RATIO = 2;
/** Below this many pixels there is little left to gain, so only a larger stage is drawn coarser than CSS pixels. */
const MIN_PIXELS = 450_000;

export class AdaptiveResolution {
  /** The stage's area in CSS pixels. */
  area = 1;
  #ratioLimit = MAX_RATIO;
  /** @type {number[]} */
  #frameTimes = [];
  /** The limit and the frame time before the last step down, until that step is evaluated. @type {number[] | null} */
  #trial = null;
  /** The number of evaluations to skip. It backs off exponentially after each reversal, to prevent oscillation. */
  #cooldown = 0;
  #backoff = 8;

  /** Drawn pixels per CSS pixel. */
  get ratio() {
    return Math.min(devicePixelRatio, Math.max(this.#ratioLimit, this.#minRatio));
  }

  get #minRatio() {
    return Math.min(1, Math.sqrt(MIN_PIXELS / this.area));
  }

  /** Record the interval from a rendered frame to the browser's next. @param {number} frameMs */
  recordFrameTime(frameMs) {
    if (this.#frameTimes.push(frameMs) < SAMPLE_FRAMES) return;
    const times = this.#frameTimes.splice(0).sort((a, b) => a - b).slice(1, -2);
    const meanMs = times.reduce((sum, time) => sum + time) / times.length;
    const trial = this.#trial;
    this.#trial = null;
    this.#cooldown--;
    if (trial && meanMs > 0.93 * trial[1]) {
      // The fill rate was not the bottleneck: the display may run at 30 Hz.
      this.#ratioLimit = trial[0];
      this.#cooldown = this.#backoff *= 2;
    } else if (meanMs > SLOW_MS && this.#cooldown <= 0 && this.ratio > this.#minRatio) {
      this.#trial = [this.#ratioLimit, meanMs];
      this.#ratioLimit = this.ratio * Math.max(Math.min(SCALE_STEP, Math.sqrt(FAST_MS / meanMs)), 0.5);
    } else if (
      meanMs < FAST_MS && this.#cooldown < -this.#backoff && this.ratio < Math.min(devicePixelRatio, MAX_RATIO)
    ) {
      this.#ratioLimit = Math.min(MAX_RATIO, this.ratio / SCALE_STEP);
      this.#cooldown = 0;
      this.#backoff *= 2;
    }
  }
}
