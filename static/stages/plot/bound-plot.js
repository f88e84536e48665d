// Updates a Bokeh plot's data sources from the layers of the same names, and applies the theme.

import { paintDiscs } from "./glyphs/discs.js";
import { paintField } from "./glyphs/field.js";
import { PAINTERS as GLOW_PAINTERS } from "./glyphs/glow.js";
import { paintLiquid } from "./glyphs/liquid.js";
import { paintMarble } from "./glyphs/marble.js";
import { paintPolylines } from "./glyphs/polylines.js";
import { paintStrands } from "./glyphs/strands.js";
import { cacheLayers } from "./layer-cache.js";
import { patchPlotUpdates } from "./bokeh-patches.js";

/** @import { Column, Frame } from "../../util/types.js" */

/** Custom glyph painters, by renderer tag. @type {typeof GLOW_PAINTERS} */
const PAINTERS = {
  ...GLOW_PAINTERS,
  discs: paintDiscs,
  field: paintField,
  liquid: paintLiquid,
  marble: paintMarble,
  strands: paintStrands,
};
/** FONT in app/plots.py. Text in any other font keeps it. */
const DEFAULT_FONT = "Inter, system-ui, sans-serif";

/** @returns {any} */
export const getBokeh = () => /** @type {any} */ (globalThis).Bokeh;

export class BoundPlot {
  /** @type {{source: any, emptyData: Record<string, Column>}[]} */ #sources;
  /** @type {{model: any, name: string, lightValue: any}[]} */ #themedProperties = [];

  /** @param {any} view A Bokeh plot's view. */
  constructor(view) {
    this.view = view;
    patchPlotUpdates(view);
    cacheLayers(view);
    const models = [...view.model.references()];
    this.#sources = models
      .filter((model) => model.type === "ColumnDataSource" && model.name)
      .map((source) => ({
        source,
        emptyData: Object.fromEntries(source.columns().map((/** @type {string} */ column) => [column, []])),
      }));
    for (const renderer of view.model.renderers) {
      const painter = PAINTERS[renderer.tags[0]] ?? (renderer.glyph?.type === "MultiLine" && paintPolylines);
      if (painter) view.views.get_one(renderer).glyph._paint = painter;
    }
    for (const model of models) {
      for (const name of Object.keys(model.properties).filter((name) => /(color|font)$|^palette$/.test(name))) {
        if (!model.properties[name].is_unset) this.#themedProperties.push({ model, name, lightValue: model[name] });
      }
    }
  }

  /** @param {Frame} frame @param {(layer: string) => boolean} hasChanged */
  updateSources(frame, hasChanged) {
    for (const { source, emptyData } of this.#sources) {
      if (!hasChanged(source.name)) continue;
      const columns = Object.entries(frame[source.name] ?? {}).map(([name, values]) => [name, toBokehColumn(values)]);
      source.setv({ data: columns.length ? Object.fromEntries(columns) : emptyData }, { check_eq: false, sync: false });
    }
  }

  /** Apply the theme's colours and the page's font. @param {(colour: string) => string} mapColour */
  setTheme(mapColour) {
    const font = getComputedStyle(this.view.el).getPropertyValue("--sans") || DEFAULT_FONT;
    /** @param {any} value @returns {any} */
    function mapValue(value) {
      if (value === DEFAULT_FONT) return font;
      if (typeof value === "string") return mapColour(value);
      if (Array.isArray(value)) return value.map(mapValue);
      return typeof value?.value === "string" ? { ...value, value: mapValue(value.value) } : value;
    }
    for (const { model, name, lightValue } of this.#themedProperties) {
      model.setv({ [name]: mapValue(lightValue) }, { sync: false });
    }
  }
}

/**
 * Bokeh expects a matrix as a list of rows, and each image in a column as an NDArray.
 * @param {any} values
 */
function toBokehColumn(values) {
  if (values.shape?.length === 2) {
    const [rows, length] = values.shape;
    return Array.from({ length: rows }, (_, row) => values.subarray(row * length, (row + 1) * length));
  }
  if (!Array.isArray(values) || !values[0]?.shape) return values;
  const { ndarray } = getBokeh().require("core/util/ndarray");
  return values.map((image) => ndarray(image, { shape: image.shape }));
}
