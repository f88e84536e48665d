// Patches out Bokeh's per-frame work for features that a figure does not use.

const MAX_CACHED_VALUES = 4000;
/** Copies of a glyph, for when the reader pans, selects or mutes. Bokeh updates each even if it is not drawn. */
const UNUSED_GLYPHS = ["decimated_glyph", "selection_glyph", "nonselection_glyph", "muted_glyph"];
const UPDATE_METHODS = ["set_data", "set_visuals", "after_visuals", "after_lazy_visuals", "map_data"];

const noop = () => {};

/** Affects every plot in the document, so call it only on a built site's page. @param {any} Bokeh */
export function patchPainting(Bokeh) {
  // Bokeh looks up a CSS override for every visual property on every paint. This page has none.
  Bokeh.require("core/visuals/visual").VisualProperties.prototype._get_css_value = () => "";

  // It measures each label several times a frame.
  const graphics = Bokeh.require("core/graphics"), measureText = graphics.text_width;
  /** @type {Map<string, number>} */
  const widths = new Map();
  graphics.text_width = (/** @type {string} */ text, /** @type {string} */ font) => {
    const key = `${font}\n${text}`, cached = widths.get(key);
    if (cached !== undefined) return cached;
    const width = measureText(text, font);
    if (widths.size >= MAX_CACHED_VALUES) widths.clear();
    if (document.fonts.status === "loaded") widths.set(key, width);
    return width;
  };

  // It sets and restores the font for each label, and strokes each outline even if that is transparent.
  const { paint } = graphics.TextBox.prototype, transparent = Bokeh.require("core/util/color").color2css(null);
  graphics.TextBox.prototype.paint = function (/** @type {any} */ ctx) {
    ctx.font = this.font;
    ctx.strokeText = this.outline_color === transparent ? noop : Object.getPrototypeOf(ctx).strokeText;
    paint.call(this, ctx);
  };

  // It rewrites each renderer's stylesheet on every paint, and the next label then forces a style recalculation.
  const styleSheet = Bokeh.require("core/dom").InlineStyleSheet.prototype, updateStyleSheet = styleSheet._update;
  styleSheet._update = function (/** @type {string} */ css) {
    if (css !== this.css) updateStyleSheet.call(this, css);
  };

  // It copies every column element by element, to filter rows.
  const bitSet = Bokeh.require("core/util/bitset").BitSet.prototype, { select } = bitSet;
  bitSet.select = function (/** @type {any} */ array) {
    return this.count === this.size && this.size === array.length ? array.slice() : select.call(this, array);
  };

  // It parses a whole palette for each update, and formats a colour for each mark.
  const colours = Bokeh.require("core/util/color"), { color2rgba, color2css } = colours;
  const parseColour = memoize(color2rgba);
  colours.color2rgba = (/** @type {any} */ colour, alpha = 1) =>
    typeof colour === "string" && alpha === 1 ? [...parseColour(colour)] : color2rgba(colour, alpha);
  const formatColour = memoize((/** @type {number} */ packed) => color2css(packed));
  colours.color2css = (/** @type {any} */ colour, alpha = 1) =>
    Number.isInteger(colour)
      ? formatColour(colour & ~255 | colours.byte(alpha * (colour & 255)))
      : color2css(colour, alpha);
}

/** @template Key, Value @param {(key: Key) => Value} compute @returns {(key: Key) => Value} */
function memoize(compute) {
  const values = new Map();
  return (key) => {
    let value = values.get(key);
    if (value !== undefined) return value;
    if (values.size >= MAX_CACHED_VALUES) values.clear();
    values.set(key, value = compute(key));
    return value;
  };
}

/** @param {any} view A Bokeh plot's view. */
export function patchPlotUpdates(view) {
  // Bokeh reads this before every label, which forces a style recalculation.
  Object.defineProperty(view, "base_font_size", { value: view.base_font_size });
  const models = [...view.model.references()];
  const needsIndex = view.model.toolbar.tools.length || models.some((model) => model.type === "DataRange1d");
  // A tap in another plot selects rows here too, if they share a data source.
  const needsGlyphCopies = models.some((model) => model.muted || model.click_policy === "mute") ||
    [...view.model.document.all_models].some((model) => model.type === "TapTool");
  const needsMask = [...view.model.document.all_models].some((model) => model.domain?.length);
  for (const model of view.model.renderers.filter((/** @type {any} */ renderer) => renderer.type === "GlyphRenderer")) {
    const renderer = view.views.get_one(model);
    for (const unusedGlyph of needsGlyphCopies ? [] : UNUSED_GLYPHS.map((name) => renderer[name])) {
      for (const method of UPDATE_METHODS) unusedGlyph[method] = noop;
      unusedGlyph.paint = (/** @type {any[]} */ ...args) => renderer.glyph.paint(...args);
    }
    if (!needsIndex) disableSpatialIndex(renderer.glyph);
    // Culling rows outside the ranges creates models on each paint, which pays only if the reader can zoom.
    if (!needsMask && !view.model.tags[0]?.navigable) renderer.glyph._mask_data = null;
    // A change of `masked` maps every visual property again. Only a colour mapper's `domain` reads it.
    if (!needsMask) renderer._update_masked_indices = () => renderer.glyph.mask_data();
    // A renderer's element is empty, and moving it with the glyph's bounds would cost a layout in every frame.
    if (!model.elements?.length) renderer.update_position = noop;
    assignAttributes(renderer.glyph);
    skipConstantVisuals(renderer.glyph);
    mergeDataUpdates(renderer);
    skipPaintDuringUpdate(renderer);
  }
  cacheAxisSizes(view);
}

/**
 * Bokeh stores each of a glyph's columns with two calls of `defineProperty` for every update, and then copies all the
 * glyph's enumerable properties for every paint.
 * @param {any} glyph A renderer's main glyph, which inherits no columns.
 */
function assignAttributes(glyph) {
  const writableNames = new Set();
  glyph._define_attr = (/** @type {string} */ name, /** @type {any} */ value) => {
    if (writableNames.has(name)) return void (glyph[name] = value);
    writableNames.add(name);
    Object.defineProperty(glyph, name, { value, configurable: true, enumerable: true, writable: true });
    Object.defineProperty(glyph, `inherited_${name}`, { value: false, configurable: true, enumerable: false });
  };
}

/**
 * Bokeh evaluates all of a glyph's visual properties for new data. A constant depends only on the number of rows.
 * @param {any} glyph
 */
function skipConstantVisuals(glyph) {
  const { set_visuals: setVisuals } = glyph, properties = [...glyph._iter_visuals()];
  /** The constant that each property had when it was last evaluated, for `rowCount` rows. */
  const constants = new Map();
  let rowCount = -1, selectedProperties = properties;
  glyph._iter_visuals = () => selectedProperties;
  glyph.set_visuals = (/** @type {any} */ source, /** @type {any} */ indices) => {
    if (rowCount !== indices.count) constants.clear();
    rowCount = indices.count;
    selectedProperties = properties.filter((property) => constants.get(property) !== property.get_value());
    for (const property of selectedProperties) {
      const spec = property.get_value();
      constants.set(property, "value" in spec && !spec.transform ? spec : undefined);
    }
    try {
      setVisuals.call(glyph, source, indices);
    } finally {
      selectedProperties = properties;
    }
  };
}

/** One change of a data source makes Bokeh filter its rows twice, and update each glyph twice. @param {any} renderer */
function mergeDataUpdates(renderer) {
  const { update_data: updateData, model: { view: rows } } = renderer, { compute_indices: computeIndices } = rows;
  /** @type {Promise<void> | undefined} */
  let pendingUpdate;
  renderer.update_data = () =>
    pendingUpdate ??= Promise.resolve().then(() => {
      pendingUpdate = undefined;
      return updateData.call(renderer);
    });
  rows.compute_indices = (/** @type {any} */ source) => {
    const { size, count } = rows.indices;
    const isCurrent = rows.filter.type === "AllIndices" && count === size && size === (source.get_length() ?? 1);
    if (!isCurrent) computeIndices.call(rows, source);
  };
}

/**
 * Bokeh updates a glyph's coordinates and then, some microtasks later, its colours. A layout in between would paint it
 * with columns of different lengths. The update ends with a request to paint.
 * @param {any} renderer
 */
function skipPaintDuringUpdate(renderer) {
  const { set_data: setData, paint } = renderer;
  let updateCount = 0;
  renderer.set_data = (/** @type {any[]} */ ...parameters) => {
    updateCount++;
    return setData.apply(renderer, parameters).finally(() => updateCount--);
  };
  renderer.paint = (/** @type {any} */ ctx) => updateCount || paint.call(renderer, ctx);
}

/**
 * Before each paint, Bokeh formats and measures an axis's labels to see whether the layout still fits them. An axis with
 * labels inside the frame has a negative size, which never fits, so the plot would be laid out and painted in full.
 * @param {any} view A Bokeh plot's view.
 */
function cacheAxisSizes(view) {
  const { compute_layout: computeLayout } = view;
  view.compute_layout = () => {
    for (const axis of view.axis_views.filter((/** @type {any} */ { layout }) => layout)) {
      const { height } = axis.get_size();
      let isVerified = false;
      axis.layout.has_size_changed = () => {
        // A new range, ticker or font invalidates the whole plot.
        if (!isVerified || view._invalidate_all) isVerified = axis.get_size().height === height;
        return !isVerified;
      };
    }
    computeLayout.call(view);
  };
}

/**
 * Bokeh builds a spatial index of every row, for hit tests, culling and fitting ranges. That can cost more than
 * painting.
 * @param {any} glyph
 */
function disableSpatialIndex(glyph) {
  Object.defineProperty(glyph, "_index_size", { value: 0 });
  glyph._index_data = noop;
  glyph._mask_data = null;
}
