// Reads the files of the host page's web fonts. A frame inherits no @font-face, and could not fetch the files from
// another origin without a CORS header, so the element sends it their bytes.

/** @typedef {{family: string, descriptors: FontFaceDescriptors, url: string}} FontSource */
/** @typedef {FontSource & {bytes: ArrayBuffer}} FontFile */

/** The weights that a figure uses. Italics are synthesised. */
const WEIGHTS = [400, 600, 700];
/** Plots draw these characters, whether or not the figure's markup has them. */
const COMMON_TEXT = "Aa0−";
/** The CSS property of each descriptor that distinguishes the faces of one family. */
const DESCRIPTOR_PROPERTIES = {
  weight: "font-weight",
  style: "font-style",
  stretch: "font-stretch",
  unicodeRange: "unicode-range",
};

/** Each response's body, or undefined if the request failed, by URL. @type {Map<string, Promise<Blob | undefined>>} */
const responses = new Map();

/** @param {string} url */
function fetchOnce(url) {
  if (!responses.has(url)) {
    const request = fetch(url, { cache: "force-cache" });
    responses.set(url, request.then((response) => response.ok ? response.blob() : undefined).catch(() => undefined));
  }
  return responses.get(url);
}

/** @param {string} family */
export const normaliseFamily = (family) => family.trim().replace(/^["']|["']$/g, "").toLowerCase();

/** @param {FontFace} face */
const getFaceKey = ({ family, weight, style, stretch, unicodeRange }) =>
  [normaliseFamily(family), weight, style, stretch, unicodeRange].join();

/**
 * Return the readable files of the faces with which the page would draw `text` in `font`.
 * @param {string} font A list of families.
 * @param {string} text
 * @returns {Promise<FontFile[]>}
 */
export async function readFontFiles(font, text) {
  const loads = WEIGHTS.map((weight) => document.fonts.load(`${weight} 1em ${font}`, COMMON_TEXT + text));
  const keys = new Set((await Promise.all(loads.map((load) => load.catch(() => [])))).flat().map(getFaceKey));
  if (!keys.size) return [];

  /** @type {Map<string, FontSource>} */
  const sources = new Map();
  /** The URLs of other origins' stylesheets, whose rules a script may not read. @type {string[]} */
  const opaqueUrls = [];
  for (const sheet of [...document.styleSheets, ...document.adoptedStyleSheets]) {
    collectSources(sheet, document.baseURI, sources, opaqueUrls);
  }
  // Font services allow CORS requests for their stylesheets. Other servers may not, so those come last.
  opaqueUrls.sort((a, b) => Number(/font/i.test(b)) - Number(/font/i.test(a)));
  for (const url of opaqueUrls) {
    if ([...keys].every((key) => sources.has(key))) break;
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(await (await fetchOnce(url))?.text() ?? "");
    collectSources(sheet, url, sources, []);
  }
  const files = await Promise.all([...keys].map(async (key) => {
    const source = sources.get(key), blob = source && await fetchOnce(source.url);
    return blob ? [{ ...source, bytes: await blob.arrayBuffer() }] : [];
  }));
  return files.flat();
}

/**
 * Add the @font-face rules in `parent` to `sources`, and the URLs of unreadable stylesheets to `opaqueUrls`.
 * @param {any} parent A stylesheet or a rule.
 * @param {string} baseUrl
 * @param {Map<string, FontSource>} sources
 * @param {string[]} opaqueUrls
 */
function collectSources(parent, baseUrl, sources, opaqueUrls) {
  let rules;
  try {
    rules = parent.cssRules ?? [];
  } catch {
    return void opaqueUrls.push(parent.href);
  }
  const sheetUrl = parent.href ?? baseUrl;
  for (const rule of rules) {
    if (!(rule instanceof CSSFontFaceRule)) {
      collectSources(rule.styleSheet ?? rule, sheetUrl, sources, opaqueUrls);
      continue;
    }
    const family = normaliseFamily(rule.style.getPropertyValue("font-family"));
    const urls = [...rule.style.getPropertyValue("src").matchAll(/url\("([^"]+)"\)/g)].map((match) => match[1]);
    const url = urls.find((candidate) => !/\.(eot|svg)\b/i.test(candidate));
    if (!url || !URL.canParse(url, sheetUrl)) continue;
    const descriptors = Object.fromEntries(
      Object.entries(DESCRIPTOR_PROPERTIES).map(([name, property]) => [name, rule.style.getPropertyValue(property)])
        .filter(([, value]) => value),
    );
    // A FontFace serialises the descriptors as those of `document.fonts` do. This one is never loaded.
    const key = getFaceKey(new FontFace(family, "local(none)", descriptors));
    sources.set(key, { family, descriptors, url: new URL(url, sheetUrl).href });
  }
}
