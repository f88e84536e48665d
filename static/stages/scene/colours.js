// Converts colours and colour maps to RGB values for each row.

import { Color } from "./three.js";

/** @typedef {(colour: string) => string} ColourMapper */
/** @typedef {{column: string, low: number | null, high: number | null, initial: number[] | null, log: boolean, palette: string[], label: string, ends: string[] | null}} ColourMap */

export const FALLBACK_COLOUR = "#808080";
/** The number of parsed colours that are cached. A column may have any number of different ones. */
const MAX_CACHED_COLOURS = 4096;
/** @type {Map<unknown, string | null>} */
const parsedColours = new Map();

/** Return any CSS colour as "#rrggbb", without its alpha, or null if `colour` is not one. @param {unknown} colour */
export function parseColour(colour) {
  if (typeof colour !== "string") return null;
  if (/^#[\da-f]{6}$/i.test(colour)) return colour;
  if (!parsedColours.has(colour)) {
    if (parsedColours.size >= MAX_CACHED_COLOURS) parsedColours.clear();
    parsedColours.set(colour, parseWithCanvas(colour));
  }
  return parsedColours.get(colour) ?? null;
}

/** @type {CanvasRenderingContext2D | null} */
let parsingContext = null;

/** A canvas ignores an invalid fill style, and serializes an sRGB one in one of two forms. @param {string} colour */
function parseWithCanvas(colour) {
  const context = parsingContext ??=
    /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
  context.fillStyle = "transparent";
  context.fillStyle = colour;
  const serialized = String(context.fillStyle);
  if (serialized.startsWith("#")) return serialized;
  const [red, green, blue, alpha] = serialized.startsWith("rgba(") && serialized.match(/[\d.]+/g)?.map(Number) || [];
  return alpha ? `#${new Color(red / 255, green / 255, blue / 255).getHexString()}` : null;
}

/**
 * Return a function from any colour of a scene to its "#rrggbb" in the theme.
 * @param {ColourMapper} mapThemeColour
 * @param {string} black The colour that "black" stands for.
 * @param {(error: Error) => void} reportError
 * @returns {ColourMapper}
 */
export function createColourResolver(mapThemeColour, black, reportError) {
  return (colour) => {
    const parsed = typeof colour === "string" && parseColour(mapThemeColour(colour === "black" ? black : colour));
    // A missing value has no colour to get wrong.
    if (parsed || !colour || colour === "transparent") return parsed || FALLBACK_COLOUR;
    const remedy = typeof colour === "string" ? 'Use a CSS name or "#rrggbb".' : "For numbers, use a ColourMap.";
    reportError(new Error(`A colour column holds ${JSON.stringify(colour)}, which is not a colour. ${remedy}`));
    return FALLBACK_COLOUR;
  };
}

/**
 * @param {{[index: number]: number}} out
 * @param {string | ArrayLike<string>} colours One colour, or one for each row.
 * @param {number} count
 * @param {ColourMapper} mapColour
 */
export function fillColours(out, colours, count, mapColour) {
  const colour = new Color();
  let previousName;
  for (let row = 0; row < count; row++) {
    const name = typeof colours === "string" ? colours : colours[row];
    if (name !== previousName) colour.set(mapColour(previousName = name));
    colour.toArray(/** @type {number[]} */ (out), 3 * row);
  }
}

/**
 * Return a function that maps `low` to 0 and `high` to 1. It does not clamp.
 * @param {number[]} limits @param {boolean} isLogarithmic
 * @returns {(value: number) => number}
 */
export function createNormalizer([low, high], isLogarithmic) {
  const gain = 1 / (isLogarithmic ? Math.log(high / low) : high - low);
  return (value) => gain * (isLogarithmic ? Math.log((value ?? NaN) / low) : (value ?? NaN) - low);
}

/**
 * @param {{[index: number]: number}} out
 * @param {ArrayLike<number>} values
 * @param {number} count
 * @param {ColourMap} map
 * @param {number[]} limits
 * @param {ColourMapper} mapColour
 */
export function applyColourMap(out, values, count, { log, palette }, limits, mapColour) {
  const stops = new Float32Array(3 * palette.length);
  fillColours(stops, palette, palette.length, mapColour);
  const lastIndex = palette.length - 1;
  const normalize = createNormalizer(limits, log);
  for (let row = 0; row < count; row++) {
    const scaled = lastIndex * normalize(values[row]);
    const position = scaled > 0 ? Math.min(scaled, lastIndex) : 0;
    const lowerIndex = Math.min(Math.floor(position), lastIndex - 1);
    for (let channel = 0; channel < 3; channel++) {
      const from = stops[3 * lowerIndex + channel];
      out[3 * row + channel] = from + (position - lowerIndex) * (stops[3 * lowerIndex + 3 + channel] - from);
    }
  }
}
