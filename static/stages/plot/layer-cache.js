// Paints a Bokeh plot's canvas, and copies each run of unchanged renderers from a bitmap. Bokeh would paint them all.

/** A renderer is cached once this many paints have not changed it, so that one that often changes costs no bitmaps. */
const STABLE_PAINT_COUNT = 8;
const MAX_BITMAPS = 4;
/** Copying a bitmap takes about as long as painting this many marks. */
const MIN_RUN_COST = 24;
/** What a renderer costs besides its marks, what an axis or a title costs, and what a text label costs, in marks. */
const RENDERER_COST = 8, GUIDE_COST = 24, LABEL_COST = 4;
/** The bitmaps are freed this long after the last paint. */
const RELEASE_DELAY_MS = 2000;
/** Painters that add light to the pixels beneath them, which a bitmap of their own does not have. */
const ADDITIVE_TAGS = new Set(["glow", "dust"]);
/** Besides glyphs, these depend only on the plot's ranges and on their own models. A legend, say, reads others' data. */
const CACHEABLE_TYPE_PATTERN = /^(\w+Axis|Grid|Title)$/;
/** Bokeh clips every renderer at these levels to the frame. */
const CLIPPED_LEVELS = new Set(["image", "underlay", "glyph"]);

/** @typedef {{renderers: any[], isStable: boolean}} Run Consecutive renderers' views, in painting order. */

class LayerCache {
  #view;
  #levels;
  #paintCount = 0;
  /** The paint at which each renderer last changed. @type {Map<any, number>} */ #changeIndices = new Map();
  /** `layer` is a Bokeh `CanvasLayer`. @type {{renderers: any[], layer: any}[]} */ #bitmaps = [];
  /** @type {ReturnType<typeof setTimeout> | undefined} */ #releaseTimer;

  /** @param {any} view A Bokeh plot's view. @param {string[]} levels The render levels of one of its canvases. */
  constructor(view, levels) {
    this.#view = view;
    this.#levels = levels;
  }

  /** @param {any} renderer */
  invalidate(renderer) {
    this.#changeIndices.delete(renderer);
  }

  invalidateAll() {
    this.#changeIndices.clear();
  }

  /** @param {any} ctx The context of a Bokeh `CanvasLayer`. */
  paint(ctx) {
    const runs = this.#splitRuns();
    // A new bitmap has the screen's pixel ratio, which the canvas adopts only at its next layout.
    const canCache = !ctx.layer.pixel_ratio_changed;
    const cachedRuns = runs.filter((run) => canCache && run.isStable && estimateCost(run) >= MIN_RUN_COST)
      .sort((a, b) => estimateCost(b) - estimateCost(a)).slice(0, MAX_BITMAPS);
    this.#releaseBitmaps((bitmap) => !cachedRuns.some((run) => hasSameRenderers(run, bitmap)));
    for (const run of runs) {
      if (!cachedRuns.includes(run)) this.#paintRenderers(ctx, run.renderers);
      else ctx.layer.undo_transform(() => ctx.drawImage(this.#getBitmap(run, ctx.layer), 0, 0));
    }
    clearTimeout(this.#releaseTimer);
    if (cachedRuns.length) this.#releaseTimer = setTimeout(() => this.#releaseBitmaps(() => true), RELEASE_DELAY_MS);
  }

  /** Count a paint, and group the renderers by whether they can be cached. */
  #splitRuns() {
    /** @type {Run[]} */
    const runs = [];
    const paintIndex = this.#paintCount++;
    for (const level of this.#levels) {
      for (const renderer of this.#view.computed_renderer_views) {
        if (renderer.model.level !== level) continue;
        if (!this.#changeIndices.has(renderer)) this.#changeIndices.set(renderer, paintIndex);
        const age = paintIndex - Number(this.#changeIndices.get(renderer));
        // A blank renderer is painted once, which updates its screen coordinates and its element.
        if (age > 0 && isBlank(renderer)) continue;
        const isStable = age >= STABLE_PAINT_COUNT && isCacheable(renderer), lastRun = runs.at(-1);
        if (lastRun?.isStable === isStable) lastRun.renderers.push(renderer);
        else runs.push({ renderers: [renderer], isStable });
      }
    }
    return runs;
  }

  /** @param {Run} run @param {any} targetLayer @returns {HTMLCanvasElement} */
  #getBitmap(run, { bbox }) {
    let bitmap = this.#bitmaps.find((candidate) => hasSameRenderers(run, candidate));
    if (!bitmap) {
      const layer = this.#view.canvas_view.create_layer();
      layer.resize(bbox.width, bbox.height);
      // A reset of the graphics card erases a canvas.
      layer.canvas.oncontextlost = layer.canvas.oncontextrestored = () => this.#view.request_repaint();
      this.#paintRenderers(layer.prepare(), run.renderers);
      layer.finish();
      this.#bitmaps.push(bitmap = { renderers: run.renderers, layer });
    }
    return bitmap.layer.canvas;
  }

  /** @param {(bitmap: {renderers: any[]}) => boolean} isUnused */
  #releaseBitmaps(isUnused) {
    // Safari limits the memory of canvases, and counts one until it is resized or collected.
    for (const { layer } of this.#bitmaps.filter(isUnused)) layer.resize(0, 0);
    this.#bitmaps = this.#bitmaps.filter((bitmap) => !isUnused(bitmap));
  }

  /** @param {any} ctx @param {any[]} renderers */
  #paintRenderers(ctx, renderers) {
    for (const renderer of renderers) {
      ctx.save();
      if (CLIPPED_LEVELS.has(renderer.model.level) || renderer.needs_clip) clipToPixels(ctx, this.#view.frame.bbox);
      renderer.paint(ctx);
      ctx.restore();
    }
  }
}

/**
 * Clip to the pixels that `bbox` touches. Bokeh's clip runs through the middle of pixels, so it is antialiased, and a
 * software rasteriser then masks everything that it draws.
 * @param {any} ctx
 * @param {{left: number, right: number, top: number, bottom: number}} bbox
 */
function clipToPixels(ctx, { left, right, top, bottom }) {
  const { a: scale, e: offset } = ctx.getTransform();
  const [x0, y0] = [left, top].map((edge) => Math.floor(scale * edge + offset));
  const [x1, y1] = [right, bottom].map((edge) => Math.ceil(scale * edge + offset));
  ctx.layer.undo_transform(() => {
    ctx.beginPath();
    ctx.rect(x0, y0, x1 - x0, y1 - y0);
    ctx.clip();
  });
}

/** @param {any} renderer */
const isGlyphRenderer = (renderer) => renderer.model.type === "GlyphRenderer";

/** @param {any} renderer */
function isBlank(renderer) {
  const { type, visible } = renderer.model;
  if (isGlyphRenderer(renderer)) return !visible || renderer.glyph.data_size === 0;
  return !visible && CACHEABLE_TYPE_PATTERN.test(type);
}

/** @param {any} renderer */
function isCacheable(renderer) {
  const { type, tags } = renderer.model;
  return isGlyphRenderer(renderer) ? !ADDITIVE_TAGS.has(tags[0]) : CACHEABLE_TYPE_PATTERN.test(type);
}

/** Estimate the time to paint `run`, in marks. @param {Run} run */
function estimateCost({ renderers }) {
  let cost = 0;
  for (const { glyph, model } of renderers) {
    if (!glyph) cost += model.type === "Title" && !model.text ? 0 : GUIDE_COST;
    else if (glyph.image || model.tags[0] === "field") cost += MIN_RUN_COST;
    else cost += RENDERER_COST + (glyph.labels ? LABEL_COST : 1) * (glyph.xs?.data?.length ?? glyph.data_size);
  }
  return cost;
}

/** @param {{renderers: any[]}} a @param {{renderers: any[]}} b */
function hasSameRenderers(a, b) {
  return a.renderers.length === b.renderers.length && a.renderers.every((view, index) => view === b.renderers[index]);
}

/**
 * Make a plot paint through caches, which Bokeh's own record of invalidated renderers keeps current. Exports do not.
 * @param {any} view A Bokeh plot's view.
 */
export function cacheLayers(view) {
  if (view.model.output_backend !== "canvas") return;
  const primaryCache = new LayerCache(view, [...CLIPPED_LEVELS, "guide", "annotation"]);
  const overlayCache = new LayerCache(view, ["overlay"]);
  const { overlays } = view.canvas_view, { _paint_levels: paintLevel } = view, painters = view._invalidated_painters;

  // Bokeh clears its record just before it paints, and a paint may invalidate renderers until then.
  painters.clear = () => {
    for (const renderer of painters) {
      const cache = renderer.model.level === "overlay" ? overlayCache : primaryCache;
      // A grid follows its axis, and a graph's nodes are a renderer within a renderer.
      if (isGlyphRenderer(renderer) && view.computed_renderer_views.includes(renderer)) cache.invalidate(renderer);
      else cache.invalidateAll();
    }
    if (view._invalidate_all) [primaryCache, overlayCache].forEach((cache) => cache.invalidateAll());
    Set.prototype.clear.call(painters);
  };
  /** @param {any} ctx @param {string} level @param {any[]} parameters */
  view._paint_levels = (ctx, level, ...parameters) => {
    if (view.is_forcing_paint) paintLevel.call(view, ctx, level, ...parameters);
    else if (level === "image") primaryCache.paint(ctx);
    else if (level === "overlay") overlayCache.paint(ctx);
  };
  // An empty canvas would still be composited in every frame.
  const hasOverlay = () =>
    view.computed_renderer_views.some((/** @type {any} */ { model }) => model.level === "overlay");
  view.connect(view.repainted, () => overlays.el.style.display = hasOverlay() ? "" : "none");
  // A font is loaded in subsets, each when a label first needs it.
  document.fonts.addEventListener("loadingdone", () => view.request_repaint(), { signal: view.abort_signal });
}
