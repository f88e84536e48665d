// Fits the limits of a colour bar to the data, as those of an axis are. Bokeh would rescale the colours on every frame.

import { RangeFitter } from "./range-fitter.js";

const FITTED_MAPPERS = new Set(["LinearColorMapper", "LogColorMapper"]);

class ColourRange {
  #mapper;
  #columns;
  #fitter;
  #isLogarithmic;

  /** @param {any} mapper @param {{source: any, field: string}[]} columns The columns that `mapper` maps. */
  constructor(mapper, columns) {
    this.#mapper = mapper;
    this.#columns = columns;
    const isLogarithmic = this.#isLogarithmic = mapper.type === "LogColorMapper";
    this.#fitter = new RangeFitter({
      isLogarithmic,
      padding: 0,
      isRounded: true,
      fixedLimits: [mapper.low, mapper.high],
    });
  }

  /** @param {number} elapsedMs See `RangeFitter.update`. */
  fitData(elapsedMs) {
    const minimum = this.#isLogarithmic ? 0 : -Infinity;
    let low = Infinity, high = -Infinity;
    for (const { source, field } of this.#columns) {
      const column = source.get_column(field) ?? [];
      for (const values of typeof column[0] === "object" ? column : [column]) {
        for (let index = 0; index < values.length; index++) {
          const value = values[index];
          if (value < low && value > minimum) low = value;
          if (value > high && value < Infinity) high = value;
        }
      }
    }
    if (low <= high) this.#fitter.update({ low, high }, elapsedMs);
    const { limits } = this.#fitter;
    if (limits) this.#mapper.setv({ low: limits[0], high: limits[1] }, { sync: false });
  }

  resetFit() {
    this.#fitter.reset();
  }
}

/** Return a range for each colour bar's mapper that lacks a limit. @param {any[]} views The views of a stage's plots. */
export function createColourRanges(views) {
  const models = views.flatMap((view) => [...view.model.references()]);
  const mappers = new Set(models.filter((model) => model.type === "ColorBar").map((bar) => bar.color_mapper));
  const renderers = models.filter((model) => model.type === "GlyphRenderer");
  /** @param {any} mapper */
  const findColumns = (mapper) =>
    renderers.flatMap(({ glyph, data_source: source }) => {
      const specs = [glyph.fill_color, glyph.line_color].filter((spec) => spec?.transform === mapper);
      return (glyph.color_mapper === mapper ? [glyph.image] : specs).map(({ field }) => ({ source, field }));
    });
  return [...mappers]
    .filter((mapper) => FITTED_MAPPERS.has(mapper.type) && (mapper.low === null || mapper.high === null))
    .map((mapper) => new ColourRange(mapper, findColumns(mapper)));
}
