// Chooses round limits for changing data, with hysteresis: they grow at once, and shrink only after a delay.

/** @typedef {[low: number, high: number]} Limits */
/**
 * The finite minimum and maximum of the data. `kind` is "image" if images reach both, and "series" if the first and
 * last points of lines do. Neither needs padding. Padding crosses zero only if the data `hasMarkers`, which an axis
 * at zero would cut in half.
 * @typedef {{low: number, high: number, kind?: "image" | "series", hasMarkers?: boolean}} Extent
 */
/**
 * @typedef {object} FitOptions
 * @property {boolean} isLogarithmic
 * @property {number} padding The fraction of the data's span to add at each end.
 * @property {boolean} isRounded
 * @property {(number | null)[]} fixedLimits The low and high limits, where the author has set them.
 */

/** Limits shrink only if the data spans less than this fraction of them. */
const SHRINK_THRESHOLD = 0.4;
const INITIAL_SHRINK_DELAY_MS = 2000;
/** Multiplies the delay when a shrink is followed by growth, so that a slow oscillation reaches steady limits. */
const SHRINK_BACKOFF = 4;
/** Growth pads this many times as much as a first fit, so that steadily growing data moves the limits less often. */
const GROWTH_PADDING_FACTOR = 3;
/** Ignores rounding errors, such as those of float32 columns. A fraction of the span. */
const TOLERANCE = 1e-6;
const ROUND_MANTISSAS = [1, 2, 2.5, 5, 10];

export class RangeFitter {
  /** @type {Limits | undefined} */ limits;
  #options;
  /** @type {Extent | undefined} */ #previousExtent;
  /** The union of the extents since the data fell below `SHRINK_THRESHOLD`, and for how long it has. */
  /** @type {{extent: Extent, durationMs: number} | undefined} */ #smallPeriod;
  #shrinkDelayMs = INITIAL_SHRINK_DELAY_MS;
  #hasShrunk = false;

  /** @param {FitOptions} options */
  constructor(options) {
    this.#options = options;
  }

  /** Discard the history, so that the next extent is fitted as if it were the first. */
  reset() {
    this.limits = this.#previousExtent = this.#smallPeriod = undefined;
    this.#shrinkDelayMs = INITIAL_SHRINK_DELAY_MS;
    this.#hasShrunk = false;
  }

  /**
   * Update `limits` for the latest data.
   * @param {Extent} dataExtent
   * @param {number} elapsedMs The running time since the previous call, or Infinity to shrink with no delay.
   * @param {number[]} [visibleLimits] The limits on screen, if equal scales have made them wider than `limits`.
   */
  update(dataExtent, elapsedMs, visibleLimits) {
    const [fixedLow, fixedHigh] = this.#options.fixedLimits;
    const low = fixedLow ?? Math.min(dataExtent.low, fixedHigh ?? Infinity);
    const extent = { ...dataExtent, low, high: fixedHigh ?? Math.max(dataExtent.high, low) };
    const limits = this.#computeLimits(extent, elapsedMs, visibleLimits);
    this.#previousExtent = extent;
    if (Number.isFinite(this.#getSpan(...limits))) this.limits = [fixedLow ?? limits[0], fixedHigh ?? limits[1]];
  }

  /** @param {Extent} extent @param {number} elapsedMs @param {number[]} [visibleLimits] @returns {Limits} */
  #computeLimits(extent, elapsedMs, visibleLimits) {
    const { limits } = this, previous = this.#previousExtent;
    // A first extent with no span, such as a trace's first point, gives only provisional limits.
    const isFirstSeries = previous && this.#isDegenerate(previous) && extent.kind === "series";
    if (!limits || !previous || extent.kind === "image" || isFirstSeries) return this.#fitExtent(extent);
    const isScrolling = extent.kind === "series" && extent.low > previous.low && extent.high > previous.high;
    if (isScrolling) return this.#fitExtent(extent);

    const [low, high] = visibleLimits ?? limits, tolerance = TOLERANCE * this.#getSpan(low, high);
    const isBelow = this.#getSpan(extent.low, low) > tolerance, isAbove = this.#getSpan(high, extent.high) > tolerance;
    if (!isBelow && !isAbove) return this.#shrinkLimits(limits, extent, elapsedMs);

    if (this.#hasShrunk) this.#shrinkDelayMs *= SHRINK_BACKOFF;
    this.#hasShrunk = false;
    this.#smallPeriod = undefined;
    const union = { ...extent, low: Math.min(extent.low, limits[0]), high: Math.max(extent.high, limits[1]) };
    const grown = this.#padExtent(union, GROWTH_PADDING_FACTOR * this.#options.padding);
    return [isBelow ? grown[0] : limits[0], isAbove ? grown[1] : limits[1]];
  }

  /** @param {Limits} limits @param {Extent} extent @param {number} elapsedMs @returns {Limits} */
  #shrinkLimits(limits, extent, elapsedMs) {
    const isImmediate = elapsedMs === Infinity;
    const period = (!isImmediate && this.#smallPeriod) || { extent, durationMs: 0 };
    const { low, high } = period.extent;
    const union = { ...extent, low: Math.min(low, extent.low), high: Math.max(high, extent.high) };
    const isSmall = this.#getSpan(union.low, union.high) < SHRINK_THRESHOLD * this.#getSpan(...limits);
    const durationMs = period.durationMs + elapsedMs;
    this.#smallPeriod = isSmall ? { extent: union, durationMs } : undefined;
    if (!isSmall || durationMs < this.#shrinkDelayMs || this.#isDegenerate(union)) return limits;
    this.#smallPeriod = undefined;
    this.#hasShrunk = !isImmediate;
    return this.#fitExtent(union);
  }

  /** @param {Extent} extent @returns {Limits} */
  #fitExtent(extent) {
    const { low, high, kind } = extent;
    if (!this.#isDegenerate(extent)) return kind ? [low, high] : this.#padExtent(extent, this.#options.padding);
    if (this.#options.isLogarithmic) return this.#padExtent({ low: low / 10, high: high * 10 }, 0);
    const radius = Math.abs(low) / 2 || 1;
    return this.#padExtent({ low: low - radius, high: high + radius }, 0);
  }

  /** Pad and round. @param {Extent} extent @param {number} fraction @returns {Limits} */
  #padExtent({ low, high, hasMarkers }, fraction) {
    const { isLogarithmic, isRounded } = this.#options, padding = fraction * this.#getSpan(low, high);
    /** @type {Limits} */
    const limits = isLogarithmic ? [low / 10 ** padding, high * 10 ** padding] : [
      Math.max(low - padding, low >= 0 && !hasMarkers ? 0 : -Infinity),
      Math.min(high + padding, high <= 0 && !hasMarkers ? 0 : Infinity),
    ];
    if (!isRounded) return limits;
    const [start, end] = limits, step = roundMantissa((end - start) / 10, "up");
    if (isLogarithmic && end > 4 * start) return [roundMantissa(start, "down"), roundMantissa(end, "up")];
    const indices = [Math.floor(start / step + TOLERANCE), Math.ceil(end / step - TOLERANCE)];
    return /** @type {Limits} */ (indices.map((index) => Number((index * step).toPrecision(15))));
  }

  /** @param {number} low @param {number} high */
  #getSpan(low, high) {
    return this.#options.isLogarithmic ? Math.log10(high / low) : high - low;
  }

  /** @param {Extent} extent */
  #isDegenerate({ low, high }) {
    return high - low <= 1e-13 * Math.abs(high);
  }
}

/** Round a positive `value` to one of `ROUND_MANTISSAS` times a power of ten. @param {number} value @param {"up" | "down"} direction */
function roundMantissa(value, direction) {
  const exponent = Math.floor(Math.log10(value));
  const candidates = ROUND_MANTISSAS.map((mantissa) => Number(`${mantissa}e${exponent}`));
  const rounded = direction === "up"
    ? candidates.find((candidate) => candidate >= value)
    : candidates.findLast((candidate) => candidate <= value);
  return rounded ?? value;
}
