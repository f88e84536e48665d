// The limits of a colour map, which are given or else fitted to its column.

import { createEmptyExtent, FittedRange, isFittable } from "./fitted-range.js";
import { formatLimit } from "./ticks.js";

/** The significant digits of a limit in the legend. */
const LIMIT_DIGITS = 4;

export class ColourScale {
  /** In powers of ten if the map is logarithmic. Null if both limits are given. */
  range;
  #map;

  /** @param {import("./colours.js").ColourMap} map */
  constructor(map) {
    this.#map = map;
    const limits = [map.low, map.high].map((limit) => limit === null ? null : this.#toLinear(limit));
    const initialExtent = map.initial?.map((limit) => this.#toLinear(limit));
    this.range = limits.includes(null)
      ? new FittedRange(limits, initialExtent?.every(isFittable) ? initialExtent : null)
      : null;
  }

  /** The [low, high] to colour by. */
  get limits() {
    return this.#getLimits("current");
  }

  /** The text at the legend's two ends. */
  get ends() {
    const limits = this.#getLimits("target"), span = limits[1] - limits[0];
    // A given limit, such as π, need not be round.
    const round = (/** @type {number} */ limit) => {
      const extraDigits = Math.max(Math.floor(Math.log10(Math.abs(limit) / span)), 0);
      return Number.isInteger(limit) ? limit : Number(limit.toPrecision(LIMIT_DIGITS + extraDigits));
    };
    return this.#map.ends ?? limits.map(round).map(formatLimit);
  }

  /** @param {ArrayLike<number>} values @param {number} elapsedMs */
  measure(values, elapsedMs) {
    if (!this.range) return;
    const { log } = this.#map;
    let [low, high] = createEmptyExtent();
    for (let row = 0; row < values.length; row++) {
      const value = values[row];
      if (!isFittable(value) || log && value <= 0) continue;
      if (value < low) low = value;
      if (value > high) high = value;
    }
    this.range.include(log ? [Math.floor(Math.log10(low)), Math.ceil(Math.log10(high))] : [low, high], elapsedMs);
  }

  /** @param {number} value */
  #toLinear(value) {
    return this.#map.log ? Math.log10(value) : value;
  }

  /** @param {"current" | "target"} state */
  #getLimits(state) {
    const { low, high, log } = this.#map, fitted = this.range?.[state] ?? [];
    return [low, high].map((limit, side) => limit ?? (log ? 10 ** fitted[side] : fitted[side]));
  }
}
