// A range that follows changing data without jitter: it grows at once, shrinks after a delay, and eases either way.

import { ceilStep, roundOutwards } from "./ticks.js";

/** The time constants of the easing. */
const GROW_TIME_MS = 90, SHRINK_TIME_MS = 220;
/** How long running data must stay small before the range shrinks, normally and after a setting has changed. */
const SHRINK_DELAY_MS = 8000, SHRINK_DELAY_AFTER_CHANGE_MS = 2500;
/** Data are small when they span less than this fraction of the range. */
const MIN_FILL = 0.55;
/** Limits are multiples of about this fraction of the span: coarse on growth, to leave headroom, and else fine. */
const COARSE_STEP = 1 / 10, FINE_STEP = 1 / 50;
/** A change of span by more than this ratio is not eased. */
const MAX_EASED_RATIO = 1000;
/** A span below this fraction of the values is rounding error. */
const MIN_RELATIVE_SPAN = 1e-12;
/** Larger values are ignored, as infinity is, so that a span cannot overflow. */
const MAX_MAGNITUDE = 1e300;

export const createEmptyExtent = () => [Infinity, -Infinity];

/** @param {number[]} a @param {number[]} b */
export const getUnion = (a, b) => [Math.min(a[0], b[0]), Math.max(a[1], b[1])];

/** @param {number[]} range */
export const getSpan = ([low, high]) => high - low;

/** Whether `value` is a finite number. NaN in a list arrives as null. @param {unknown} value */
export const isFittable = (value) => typeof value === "number" && Math.abs(value) < MAX_MAGNITUDE;

/** @param {number[]} range */
const isDegenerate = ([low, high]) => !(high - low > Math.max(MIN_RELATIVE_SPAN * Math.max(-low, high), 1e-290));

export class FittedRange {
  /** The limits in use, which ease towards `target`. */
  current = [-1, 1];
  target = [-1, 1];
  /** Whether the data have spanned nothing so far, so that the limits are arbitrary. */
  isPlaceholder = true;
  #extent = createEmptyExtent();
  /** The union of the extents since `#smallDurationMs` was zero. */
  #recentExtent = createEmptyExtent();
  #smallDurationMs = 0;
  #shrinkDelayMs = SHRINK_DELAY_MS;
  #sinceChangeMs = Infinity;
  #hasShrunk = false;
  #fixedLimits;
  #initialExtent;

  /**
   * @param {(number | null)[] | null} fixedLimits A limit that is not null never changes.
   * @param {number[] | null} [initialExtent] Included in the data until a setting changes.
   */
  constructor(fixedLimits, initialExtent) {
    this.#fixedLimits = fixedLimits ?? [null, null];
    this.#initialExtent = initialExtent ?? createEmptyExtent();
    const anchor = this.#fixedLimits.find(isFittable) ?? 0;
    this.#setTarget([anchor, anchor], 0);
  }

  get isFixed() {
    return this.#fixedLimits.every(isFittable);
  }

  /**
   * Record the extent of a frame's data.
   * @param {number[]} extent
   * @param {number} elapsedMs How long the previous frame was shown while the figure ran.
   */
  include(extent, elapsedMs) {
    if (this.isFixed || !(extent[0] <= extent[1])) return;
    extent = this.#extent = this.#applyFixedLimits(getUnion(extent, this.#initialExtent));
    const recentExtent = this.#recentExtent = getUnion(this.#recentExtent, extent);
    if (this.isPlaceholder) return this.#setTarget(recentExtent, FINE_STEP);
    const union = getUnion(this.target, extent);
    if (getSpan(union) > getSpan(this.target) * (1 + 1e-5)) {
      // The last shrink was premature. Backing off lets slow periodic data settle on one range.
      if (this.#hasShrunk) this.#shrinkDelayMs *= 3;
      this.#hasShrunk = false;
      const rounded = roundOutwards(extent, ceilStep(COARSE_STEP * getSpan(union)));
      const grown = this.target.map((limit, side) => union[side] === limit ? limit : rounded[side]);
      this.#setTarget(grown, 0);
    }
    this.#smallDurationMs += elapsedMs;
    this.#sinceChangeMs += elapsedMs;
    if (!this.#isSmall(recentExtent)) return this.#restartDelay();
    const isAfterChange = this.#sinceChangeMs < 2 * SHRINK_DELAY_AFTER_CHANGE_MS;
    if (this.#smallDurationMs < (isAfterChange ? SHRINK_DELAY_AFTER_CHANGE_MS : this.#shrinkDelayMs)) return;
    this.#hasShrunk = !isAfterChange;
    this.#setTarget(recentExtent, COARSE_STEP);
    this.#restartDelay();
  }

  /** Discard the history of the data, since a setting has changed or the run has restarted. @param {boolean} isReset */
  invalidateHistory(isReset) {
    if (!isReset) this.#initialExtent = createEmptyExtent();
    this.#shrinkDelayMs = SHRINK_DELAY_MS;
    this.#hasShrunk = false;
    this.#sinceChangeMs = 0;
    this.#restartDelay();
  }

  /** Fit the last frame's data now, if they are small. */
  shrinkToData() {
    if (this.#isSmall(this.#extent)) this.#setTarget(this.#extent, FINE_STEP);
  }

  /** Use exactly these limits until the data call for others. @param {number[]} limits */
  setLimits(limits) {
    this.#setTarget(limits, 0);
    this.current = this.target;
  }

  /** Ease the limits by `elapsedMs`, which may be Infinity, and return whether they changed. @param {number} elapsedMs */
  advance(elapsedMs) {
    const { current, target } = this;
    if (current === target) return false;
    const isGrowing = target[0] < current[0] || target[1] > current[1];
    const remaining = Math.exp(-elapsedMs / (isGrowing ? GROW_TIME_MS : SHRINK_TIME_MS));
    const errors = current.map((limit, side) => (limit - target[side]) * remaining);
    const hasArrived = errors.every((error) => Math.abs(error) < 1e-3 * getSpan(target));
    this.current = hasArrived ? target : target.map((limit, side) => limit + errors[side]);
    return true;
  }

  /** @param {number[]} extent */
  #isSmall(extent) {
    return !isDegenerate(extent) && getSpan(extent) < MIN_FILL * getSpan(this.target);
  }

  #restartDelay() {
    this.#smallDurationMs = 0;
    this.#recentExtent = createEmptyExtent();
  }

  /** Data that are wholly beyond a fixed limit become degenerate at it. @param {number[]} extent */
  #applyFixedLimits([low, high]) {
    const [fixedLow, fixedHigh] = this.#fixedLimits;
    return [fixedLow ?? Math.min(low, fixedHigh ?? low), fixedHigh ?? Math.max(high, fixedLow ?? high)];
  }

  /** @param {number[]} extent @param {number} stepFraction Zero for no rounding. */
  #setTarget(extent, stepFraction) {
    const wasPlaceholder = this.isPlaceholder;
    this.isPlaceholder = isDegenerate(this.#applyFixedLimits(extent));
    if (this.isPlaceholder) {
      const margin = Math.abs(extent[0]) / 10 || 1;
      extent = [extent[0] - margin, extent[0] + margin];
    } else if (stepFraction) extent = roundOutwards(extent, ceilStep(stepFraction * getSpan(extent)));
    this.target = this.#applyFixedLimits(extent);
    const ratio = getSpan(this.target) / getSpan(this.current);
    if (wasPlaceholder || ratio > MAX_EASED_RATIO || ratio < 1 / MAX_EASED_RATIO) this.current = this.target;
  }
}
