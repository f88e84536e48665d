// The limits of one of a stage's Bokeh ranges, which several plots may share: fixed, fitted, or moved by the reader.

import { RangeFitter } from "./range-fitter.js";

/** @import { Extent } from "./range-fitter.js" */

/** How far the reader may zoom, in or out, relative to the default limits. */
const MAX_ZOOM = 1e4;
const SERIES_GLYPHS = new Set(["Line", "Step", "VArea", "VAreaStep"]);

export class AxisRange {
  /** The views of the plots that use the range. @type {any[]} */ views = [];
  /** The start and end to show, before equal scales widen them. @type {number[]} */ requestedLimits;
  /** @type {number[]} */ #defaultLimits;
  /** @type {RangeFitter | undefined} */ #fitter;
  #isLogarithmic;

  /** @param {any} view The view of a plot that uses the range. @param {"x" | "y"} dimension */
  constructor(view, dimension) {
    const range = this.range = view.model[`${dimension}_range`];
    this.dimension = dimension;
    const isLogarithmic = this.#isLogarithmic = view.model[`${dimension}_scale`].type === "LogScale";
    this.#defaultLimits = [range.start, range.end];
    if (range.type === "DataRange1d") {
      // This flag stops Bokeh from fitting the range itself.
      range.have_updated_interactively = true;
      const fixedLimits = [range._initial_start, range._initial_end];
      this.#fitter = new RangeFitter({
        isLogarithmic,
        padding: range.range_padding_units === "percent" ? range.range_padding / 2 : 0,
        isRounded: range.range_padding > 0,
        fixedLimits: range.flipped ? fixedLimits.reverse() : fixedLimits,
      });
      this.#defaultLimits = isLogarithmic ? [1, 10] : [0, 1];
    }
    this.requestedLimits = this.#defaultLimits;
  }

  get fitsData() {
    return Boolean(this.#fitter);
  }

  /** @param {number} elapsedMs See `RangeFitter.update`. */
  fitData(elapsedMs) {
    const { range } = this, fitter = this.#fitter, extent = fitter && this.#measureExtent();
    if (!fitter || !extent) return;
    const isAtDefault = this.requestedLimits === this.#defaultLimits;
    fitter.update(extent, elapsedMs, isAtDefault ? [range.min, range.max] : undefined);
    if (!fitter.limits) return;
    this.#defaultLimits = range.flipped ? fitter.limits.toReversed() : fitter.limits;
    if (isAtDefault) this.requestedLimits = this.#defaultLimits;
  }

  resetFit() {
    this.#fitter?.reset();
  }

  /** Use limits from the model's view layer, which replace any fitting. @param {ArrayLike<number>} limits */
  setDefaultLimits(limits) {
    this.#fitter = undefined;
    this.requestedLimits = this.#defaultLimits = Array.from(limits);
  }

  resetLimits() {
    this.requestedLimits = this.#defaultLimits;
  }

  /** Move the limits so that `from` appears where `to` is now. @param {number} from @param {number} to */
  pan(from, to) {
    const offset = this.#toLinear(from) - this.#toLinear(to);
    this.#transformLimits((limit) => limit + offset);
  }

  /** @param {number} factor Above 1 moves closer. */
  canZoom(factor) {
    const zoomLevel = factor * this.#getSpan(this.#defaultLimits) / this.#getSpan(this.requestedLimits);
    return zoomLevel <= MAX_ZOOM && zoomLevel >= 1 / MAX_ZOOM;
  }

  /** @param {number} factor @param {number} center The value that stays in position. */
  zoom(factor, center) {
    const origin = this.#toLinear(center);
    this.#transformLimits((limit) => origin + (limit - origin) / factor);
  }

  /** Set the Bokeh range. A categorical one is read-only. @param {number[]} limits */
  applyLimits([start, end]) {
    if (this.range.type !== "FactorRange") this.range.setv({ start, end }, { sync: false });
  }

  /** Transform the limits in linear coordinates, within the range's `bounds`. @param {(limit: number) => number} transform */
  #transformLimits(transform) {
    const { bounds, type } = this.range;
    if (type === "FactorRange") return;
    const limits = this.requestedLimits.map((limit) => transform(this.#toLinear(limit)));
    const [minimum, maximum] = bounds === "auto" ? this.#defaultLimits.toSorted((a, b) => a - b) : bounds ?? [];
    const low = minimum == null ? -Infinity : this.#toLinear(minimum);
    const high = maximum == null ? Infinity : this.#toLinear(maximum);
    const offset = Math.max(0, low - Math.min(...limits)) + Math.min(0, high - Math.max(...limits));
    this.requestedLimits = limits
      .map((limit) => Math.max(low, Math.min(high, limit + offset)))
      .map((limit) => this.#isLogarithmic ? 10 ** limit : limit);
  }

  /** @param {number} value */
  #toLinear(value) {
    return this.#isLogarithmic ? Math.log10(value) : value;
  }

  /** @param {number[]} limits */
  #getSpan([start, end]) {
    return Math.abs(this.#toLinear(end) - this.#toLinear(start));
  }

  /** Return the extent of the visible glyphs, if they have any finite values. @returns {Extent | undefined} */
  #measureExtent() {
    const { range, dimension } = this;
    const extents = this.views.flatMap((view) => view.auto_ranged_renderers)
      .filter(({ model, coordinates }) => model.visible && coordinates[`${dimension}_source`] === range)
      .filter(({ model }) => !range.renderers.length || range.renderers === "auto" || range.renderers.includes(model))
      .map((renderer) => this.#measureRenderer(renderer))
      .filter(({ low, high }) => Number.isFinite(low) && Number.isFinite(high));
    if (!extents.length) return;
    let { low, high } = getUnion(extents);
    const kind = /** @type {const} */ (["image", "series"]).find((candidate) => {
      const union = getUnion(extents.filter((extent) => extent.kind === candidate));
      return union.low === low && union.high === high;
    });
    const hasMarkers = extents.some((extent) => extent.hasMarkers);
    if (range.follow === "end") low = Math.max(low, high - (range.follow_interval ?? Infinity));
    if (range.follow === "start") high = Math.min(high, low + (range.follow_interval ?? Infinity));
    if (range.range_padding_units === "absolute") {
      const paddedLow = low - range.range_padding;
      return { low: this.#isLogarithmic && paddedLow <= 0 ? low : paddedLow, high: high + range.range_padding };
    }
    // More than Bokeh's default padding is the author's choice, and applies to every kind of glyph.
    return { low, high, kind: range.range_padding > 0.1 ? undefined : kind, hasMarkers };
  }

  /** @param {any} renderer A renderer's view. @returns {Extent} */
  #measureRenderer(renderer) {
    const { dimension } = this, { glyph, model } = renderer;
    const bounds = this.#isLogarithmic ? renderer.log_bounds() : renderer.bounds();
    const extent = { low: bounds[`${dimension}0`], high: bounds[`${dimension}1`] };
    if (glyph?.model.type.startsWith("Image") || model.tags[0] === "field") return { ...extent, kind: "image" };
    if (glyph?.model.type === "Scatter") return { ...extent, hasMarkers: true };
    if (dimension === "y" || !SERIES_GLYPHS.has(glyph?.model.type)) return extent;
    const ends = [glyph.x[0], glyph.x[glyph.x.length - 1]];
    // A point with no finite y is not in the bounds, so an end may lie beyond them.
    const isSeries = Math.min(...ends) <= extent.low && Math.max(...ends) >= extent.high;
    if (!isSeries || !ends.every((end) => Number.isFinite(this.#toLinear(end)))) return extent;
    return { low: Math.min(...ends), high: Math.max(...ends), kind: "series" };
  }
}

/** @param {Extent[]} extents */
const getUnion = (extents) => ({
  low: Math.min(...extents.map(({ low }) => low)),
  high: Math.max(...extents.map(({ high }) => high)),
});
