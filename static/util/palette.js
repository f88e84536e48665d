// Derives a legible palette from a background and an accent. Every colour is written #rrggbb.

/** @import { Config, Scheme } from "./config.js" */

/** Minimum contrast ratios. The first three are those of WCAG 2.2 for enhanced text, text and graphics. */
const INK_CONTRAST = 7, TEXT_CONTRAST = 4.5, GRAPHIC_CONTRAST = 3, ACCENT_CONTRAST = 2;
const SERIES_NAMES = ["blue", "orange", "green", "red", "purple", "sky", "yellow"];
const BLACK = "#000000", WHITE = "#ffffff";

/** @param {string} colour */
const parseChannels = (colour) => [1, 3, 5].map((index) => parseInt(colour.slice(index, index + 2), 16));

/** @param {number[]} channels From 0 to 255. */
export const formatColour = (channels) =>
  "#" + channels.map((channel) => Math.round(channel).toString(16).padStart(2, "0")).join("");

/** @param {string} from @param {string} to @param {number} fraction */
function mixColours(from, to, fraction) {
  const target = parseChannels(to);
  return formatColour(parseChannels(from).map((channel, index) => channel + fraction * (target[index] - channel)));
}

/** Return the relative luminance, as WCAG defines it. @param {string} colour */
function computeLuminance(colour) {
  const [red, green, blue] = parseChannels(colour).map((channel) => channel / 255)
    .map((value) => value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

/** @param {string} first @param {string} second */
function computeContrast(first, second) {
  const ratio = (computeLuminance(first) + 0.05) / (computeLuminance(second) + 0.05);
  return Math.max(ratio, 1 / ratio);
}

/** Return the scheme whose text contrasts more with `background`. @param {string} background @returns {Scheme} */
export function selectScheme(background) {
  return computeContrast(background, WHITE) > computeContrast(background, BLACK) ? "dark" : "light";
}

/**
 * Return the colours that replace the defaults of `scheme`, by their CSS variables.
 * @param {Config["palette"]} palette
 * @param {{scheme: Scheme, background?: string, accent?: string}} theme `scheme` must be that of `background`.
 */
export function derivePalette(palette, { scheme, background, accent }) {
  const isDark = scheme === "dark", [textLimit, backgroundLimit] = isDark ? [WHITE, BLACK] : [BLACK, WHITE];
  const getDefault = (/** @type {string} */ name) => palette[name][Number(isDark)];
  const paper = background ?? getDefault("paper");
  let surface = background ? mixColours(paper, textLimit, 0.04) : getDefault("surface");
  // A mid-tone has no contrast to spare, so its surface moves away from the text.
  if (computeContrast(surface, textLimit) < INK_CONTRAST) surface = mixColours(paper, backgroundLimit, 0.12);

  /** Move `colour` towards black or white until it has `minContrast`. @param {string} colour @param {number} minContrast */
  function ensureContrast(colour, minContrast) {
    for (let percent = 0; percent < 100; percent += 2) {
      const candidate = mixColours(colour, textLimit, percent / 100);
      if ([paper, surface].every((behind) => computeContrast(candidate, behind) >= minContrast)) return candidate;
    }
    return textLimit;
  }

  /** @type {Record<string, string>} */
  const colours = {};
  if (background) {
    const ink = ensureContrast(mixColours(paper, textLimit, 0.9), INK_CONTRAST);
    Object.assign(colours, {
      paper,
      surface,
      ink,
      rule: mixColours(paper, ink, 0.16),
      faint: mixColours(paper, ink, 0.42),
      muted: ensureContrast(mixColours(paper, ink, 0.7), TEXT_CONTRAST),
      "invalid-text": ensureContrast(getDefault("invalid-text"), TEXT_CONTRAST),
    });
    for (const name of SERIES_NAMES) {
      const defaultContrast = computeContrast(getDefault(name), getDefault("surface"));
      colours[name] = ensureContrast(getDefault(name), Math.min(GRAPHIC_CONTRAST, 0.9 * defaultContrast));
    }
  }
  if (background || accent) {
    colours.accent = ensureContrast(accent ?? colours.blue, ACCENT_CONTRAST);
    colours["accent-text"] = ensureContrast(colours.accent, TEXT_CONTRAST);
  }
  if (accent) colours["accent-button"] = colours["accent-text"];
  return colours;
}
