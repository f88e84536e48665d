// Drives a plot's hover, crosshair and tap tools and its legend. The plot is inert, so the page supplies the positions.

import { Tooltip } from "./tooltip.js";

/** @import { TooltipEntry } from "./tooltip.js" */
/** @typedef {{reach: number, shift?: boolean, touch?: boolean}} PointerDetails */

const MAX_TOOLTIP_ENTRIES = 6;
/** Widens each legend item, so that the gaps between them respond too. */
const LEGEND_REACH_PX = 4;

/** Return undefined if the plot has nothing to inspect or click. @param {any} view A Bokeh plot's view. */
export function createInspector(view) {
  const legends = view.computed_renderer_views.filter((/** @type {any} */ { model }) =>
    model.type === "Legend" && model.click_policy !== "none"
  );
  return legends.length || view.tool_views.size ? new Inspector(view, legends) : undefined;
}

/** Positions are in CSS pixels from the plot's top left corner. */
class Inspector {
  #view;
  #legends;
  #hoverTools;
  #crosshairTools;
  #tapTools;
  #tooltip;
  /** @type {[number, number, PointerDetails] | undefined} */ #pointer;

  /** @param {any} view @param {any[]} legends The views of the legends that respond to a click. */
  constructor(view, legends) {
    /** @param {string} type */
    const findTools = (type) => [...view.tool_views.values()].filter(({ model }) => model.type === type);
    this.#view = view;
    this.#legends = legends;
    this.#hoverTools = findTools("HoverTool");
    this.#crosshairTools = findTools("CrosshairTool");
    this.#tapTools = findTools("TapTool");
    this.#tooltip = new Tooltip(view);
    // Bokeh's own tooltips are outside the figure's theme, and may extend beyond a frame.
    for (const tool of this.#hoverTools) tool.ttmodels.clear();
    view.connect(view.repainted, () => this.#pointer && this.#updateTooltip(...this.#pointer));
  }

  /** @param {number} sx @param {number} sy @param {PointerDetails} details */
  inspect(sx, sy, details) {
    if (!this.#view.frame.bbox.contains(sx, sy) || this.findLegendEntry(sx, sy)) return this.clear();
    for (const tool of this.#crosshairTools) tool._move({ sx, sy });
    this.#updateTooltip(...this.#pointer = [sx, sy, details]);
  }

  clear() {
    if (!this.#pointer) return;
    this.#pointer = undefined;
    for (const tool of [...this.#crosshairTools, ...this.#hoverTools]) tool._move_exit();
    this.#tooltip.hide();
  }

  /**
   * Toggle a legend item, or else run the tap tools.
   * @param {number} sx @param {number} sy @param {PointerDetails} details
   * @returns {"legend" | "plot"}
   */
  click(sx, sy, { reach, shift = false }) {
    const entry = this.findLegendEntry(sx, sy);
    if (entry) {
      entry.el.dispatchEvent(new Event("pointerdown"));
      return "legend";
    }
    for (const tool of this.#tapTools) {
      tool._tap({
        ...snapToGlyph(this.#getRenderers(tool), sx, sy, reach),
        modifiers: { shift, ctrl: false, alt: false },
      });
    }
    return "plot";
  }

  /** Return the nearest legend item in reach. @param {number} sx @param {number} sy */
  findLegendEntry(sx, sy) {
    if (!this.#legends.length) return;
    const { el } = this.#view, origin = el.getBoundingClientRect(), scale = origin.width / el.offsetWidth;
    const x = origin.x + scale * sx, y = origin.y + scale * sy;
    let nearest, minDistance = LEGEND_REACH_PX;
    for (const entry of this.#legends.flatMap((legend) => legend.entries)) {
      const { left, right, top, bottom, width } = entry.el.getBoundingClientRect();
      const distance = Math.max(left - x, x - right, top - y, y - bottom);
      if (width && distance < minDistance) [nearest, minDistance] = [entry, distance];
    }
    return nearest;
  }

  /** Return the layer and row that a tap tool would select. @param {number} sx @param {number} sy @param {number} reach */
  findRow(sx, sy, reach) {
    const renderers = this.#tapTools.flatMap((tool) => this.#getRenderers(tool))
      .filter(({ model }) => model.data_source?.name);
    const geometry = { type: "point", ...snapToGlyph(renderers, sx, sy, reach) };
    for (const renderer of renderers.toReversed()) {
      const selection = renderer.hit_test(geometry), row = selection?.indices.at(-1) ?? selection?.line_indices[0];
      if (row !== undefined) return { layer: renderer.model.data_source.name, row };
    }
  }

  /** Return the views of a tool's visible renderers. @param {any} tool @returns {any[]} */
  #getRenderers(tool) {
    return tool.computed_renderers
      .filter((/** @type {any} */ model) => model.visible && !(model.muted && tool.model.muted_policy === "ignore"))
      .flatMap((/** @type {any} */ model) => this.#view.views.find_one(model) ?? []);
  }

  /** @param {number} sx @param {number} sy @param {PointerDetails} details */
  #updateTooltip(sx, sy, { reach, touch = false }) {
    /** @param {TooltipEntry} entry */
    const getDistance = ({ x, y }) => Math.hypot(x - sx, y - sy);
    const entries = this.#hoverTools.flatMap((tool) => this.#collectEntries(tool, sx, sy, reach));
    const nearest = new Set(entries.toSorted((a, b) => getDistance(a) - getDistance(b)).slice(0, MAX_TOOLTIP_ENTRIES));
    const [anchor] = nearest;
    if (anchor) this.#tooltip.show(entries.filter((entry) => nearest.has(entry)), anchor, touch);
    else this.#tooltip.hide();
  }

  /** @param {any} tool @param {number} sx @param {number} sy @param {number} reach @returns {TooltipEntry[]} */
  #collectEntries(tool, sx, sy, reach) {
    const { mode, tags, tooltips } = tool.model;
    /** @type {string[]} */
    const columns = tags.at(-1)?.columns ?? [];
    const renderers = this.#getRenderers(tool).filter(({ model }) =>
      model.type === "GlyphRenderer" && columns.every((column) => model.data_source.columns().includes(column))
    );
    const geometry = mode === "mouse"
      ? { type: "point", ...snapToGlyph(renderers, sx, sy, reach) }
      : { type: "span", direction: mode === "vline" ? "h" : "v", sx, sy };
    tool._inspect(geometry.sx, geometry.sy, "xy");
    if (tooltips === null) return [];
    return renderers.filter((renderer) => isHit(renderer, geometry)).flatMap(({ model, glyph }) => {
      const isLine = ["Line", "Step", "MultiLine"].includes(glyph.model.type);
      const colour = (glyph.model.fill_color ?? glyph.model.line_color)?.value;
      return tool.render_entries(model, geometry).map((/** @type {any} */ { html, vars }) => (
        { content: html, x: vars.snap_sx, y: vars.snap_sy, colour, hasMarker: isLine }
      ));
    });
  }
}

/** A patch reports a hit by its `view` alone. @param {any} renderer @param {object} geometry */
function isHit(renderer, geometry) {
  const selection = renderer.hit_test(geometry);
  return Boolean(selection && (!selection.is_empty() || selection.view));
}

/**
 * Return the position itself if it is on a glyph, and otherwise the nearest point or line within `reach`. Bokeh's hit
 * test for a line is 2 pixels wide, which a finger cannot meet.
 * @param {any[]} renderers @param {number} sx @param {number} sy @param {number} reach
 */
function snapToGlyph(renderers, sx, sy, reach) {
  let nearest = { sx, sy }, minDistance = reach;
  const glyphRenderers = renderers.filter(({ glyph }) => glyph);
  if (glyphRenderers.some((renderer) => isHit(renderer, { type: "point", sx, sy }))) return nearest;
  for (const { glyph: { sx: xs = [], sy: ys = [], model } } of glyphRenderers) {
    const offset = model.type === "Line" ? 1 : 0;
    for (let index = 0; index + offset < Math.min(xs.length, ys.length); index++) {
      const x = xs[index], y = ys[index], dx = xs[index + offset] - x, dy = ys[index + offset] - y;
      const t = Math.max(0, Math.min(1, ((sx - x) * dx + (sy - y) * dy) / (dx * dx + dy * dy) || 0));
      const distance = Math.sqrt((x + t * dx - sx) ** 2 + (y + t * dy - sy) ** 2);
      if (distance < minDistance) [nearest, minDistance] = [{ sx: x + t * dx, sy: y + t * dy }, distance];
    }
  }
  return nearest;
}
