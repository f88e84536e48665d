// Applies a font, a background and an accent to an element, as CSS variables. theme.js passes them on to canvases.

import { derivePalette, selectScheme } from "./palette.js";

/** @import { Config, Scheme } from "./config.js" */

/**
 * What a host page requests. Colours are written #rrggbb, and `font` is a list of families.
 * @typedef {{scheme: Scheme, font?: string, background?: string, accent?: string}} Theme
 */

const FALLBACK_FONT = "system-ui, sans-serif";
const MAX_FONT_LENGTH = 1000;
/** The CSS variables that `applyTheme` may set, besides those of the palette. */
const EXTRA_VARIABLES = ["sans", "serif", "accent", "accent-text", "accent-button"];

/** @param {any} value */
const validateColour = (value) => typeof value === "string" && /^#[0-9a-f]{6}$/.test(value) ? value : undefined;

/** Return `value` if it is a list of font families, with no function, escape or comment. @param {any} value */
export function validateFont(value) {
  const isPlain = typeof value === "string" && value.length <= MAX_FONT_LENGTH && !/[\\;{}<>()/!]/.test(value);
  return isPlain && CSS.supports("font-family", `${value}, ${FALLBACK_FONT}`) ? value : undefined;
}

/**
 * Apply the valid values of `requested`, and the site's in place of the others. Return the theme in use, whose scheme
 * is the one that is legible on its background.
 * @param {HTMLElement} root
 * @param {Pick<Config, "theme" | "palette">} config
 * @param {Theme} requested
 * @returns {Theme}
 */
export function applyTheme(root, { theme: siteTheme, palette }, requested) {
  const requestedScheme = requested.scheme === "dark" ? "dark" : "light";
  const background = validateColour(requested.background) ?? siteTheme.background[requestedScheme];
  const scheme = background ? selectScheme(background) : requestedScheme;
  const accent = validateColour(requested.accent) ?? siteTheme.accent[scheme];
  const font = validateFont(requested.font) ?? validateFont(siteTheme.font);
  const theme = { scheme, font, background, accent }, colours = derivePalette(palette, theme);

  for (const name of [...Object.keys(palette), ...EXTRA_VARIABLES]) root.style.removeProperty(`--${name}`);
  /** The canvases' replacement for each colour, by its default light value. @type {Record<string, string>} */
  const replacements = {};
  for (const [name, colour] of Object.entries(colours)) {
    // A stage that is always dark has overlays in the dark scheme, even on a light page.
    const [light, dark] = palette[name] ?? palette.blue;
    root.style.setProperty(`--${name}`, scheme === "dark" ? colour : `light-dark(${colour}, ${dark})`);
    if (name in palette) replacements[light] = colour;
  }
  for (const name of font ? ["--sans", "--serif"] : []) root.style.setProperty(name, `${font}, ${FALLBACK_FONT}`);
  const canvasTheme = { replacements, font, accent: accent && { [palette.blue[0]]: colours.accent } };
  Object.assign(root.dataset, { theme: scheme, canvasTheme: JSON.stringify(canvasTheme) });
  root.toggleAttribute("data-custom-background", Boolean(background));
  return theme;
}
