// The catalogues of figures: that of this embed.js, and those of other sites whose embed.js is on the page.

import { setConfig } from "../util/config.js";

/** @import { Config } from "../util/config.js" */

/**
 * @typedef {object} CatalogueEntry
 * @property {string} title
 * @property {number[]} shell Indices into its catalogue's `lines`.
 * @property {Record<string, any>} settings
 * @property {Record<string, string>} pictures
 * @property {string[]} [devices] "camera" and "microphone", if it uses them.
 */
/** @typedef {{style: string, lines: string[], figures: Record<string, CatalogueEntry>, config: Config}} Catalogue */
/**
 * @typedef {object} FigureSource
 * @property {URL} site
 * @property {URL} page
 * @property {URL} frame
 * @property {string} layoutKey Two URLs with the same key differ only in what a live figure can change.
 * @property {CatalogueEntry} [entry]
 * @property {string[]} lines
 * @property {Config} config
 */

/** The build wraps the script in a function that supplies this. @type {Catalogue} */
// @ts-ignore: see above
export const siteCatalogue = LIVEFIG_CATALOGUE;

/** Only the first copy of the script defines the element, so the copies share this. @type {Map<string, Catalogue>} */
const catalogues = /** @type {any} */ (globalThis)[Symbol.for("livefig.catalogues")] ??= new Map();

export function registerCatalogue() {
  setConfig(siteCatalogue.config);
  // A module has no `currentScript`, so `resolveSource` falls back on `siteCatalogue`.
  const script = /** @type {HTMLScriptElement | null} */ (document.currentScript);
  if (script?.src) catalogues.set(new URL(".", script.src).href, siteCatalogue);
}

/**
 * Resolve the URL of a figure's page or embed, with or without the trailing slash.
 * @param {string} src
 * @returns {FigureSource | undefined}
 */
export function resolveSource(src) {
  if (!src.trim() || !URL.canParse(src, document.baseURI)) return;
  const page = new URL(src, document.baseURI);
  if (!/^(https?|file):$/.test(page.protocol)) return;
  page.pathname = page.pathname.replace(/(\/((embed|index)(\.html)?)?)?$/, "/");
  page.hash = "";
  const site = new URL("..", page), frame = new URL(`embed.html${page.search}`, page);
  const { figures, lines, config } = catalogues.get(site.href) ?? siteCatalogue;
  const name = page.pathname.split("/").at(-2) ?? "";
  const layoutKey = `${page.origin}${page.pathname} ${page.searchParams.get("controls")}`;
  return {
    site,
    page,
    frame,
    layoutKey,
    lines,
    config,
    entry: Object.hasOwn(figures, name) ? figures[name] : undefined,
  };
}
