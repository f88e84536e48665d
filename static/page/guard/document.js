// Prepares any page of a site before its first paint.

import { applyTheme } from "../../util/apply-theme.js";
import { getConfig } from "../../util/config.js";

/** @import { Theme } from "../../util/apply-theme.js" */

/** Run `callback` once the HTML has been parsed. @param {() => void} callback */
export function runWhenParsed(callback) {
  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", callback);
  else callback();
}

/** Apply the theme and the page's styles, then let the browser paint. @param {Theme} [hostTheme] */
export function prepareDocument(hostTheme) {
  if (hostTheme) applyTheme(document.documentElement, getConfig(), hostTheme);
  else applySiteTheme();
  const style = /** @type {HTMLStyleElement} */ (document.querySelector("style"));
  if (!style.sheet) restoreInlineStyles(style);
  // base.html blocks rendering on the external copy of this script, which is not needed once either copy has run.
  document.querySelector("script[blocking]")?.removeAttribute("blocking");
}

/** Apply the URL's `theme`, and the font and colours of panel.yaml. */
function applySiteTheme() {
  const html = document.documentElement, config = getConfig(), { font, background, accent } = config.theme;
  const urlScheme = /[?&]theme=(light|dark)(&|$)/i.exec(location.search)?.[1].toLowerCase();
  if (urlScheme) html.dataset.theme = urlScheme;
  const hasSiteTheme = font || Object.keys({ ...background, ...accent }).length;
  if (!hasSiteTheme || !CSS.supports("color", "light-dark(red, red)")) return;
  const darkQuery = matchMedia("(prefers-color-scheme: dark)");
  const isDark = () => urlScheme ? urlScheme === "dark" : darkQuery.matches;
  const update = () => applyTheme(html, config, { scheme: isDark() ? "dark" : "light" });
  darkQuery.addEventListener("change", update);
  update();
}

/**
 * Apply through the CSSOM the page's own styles, which a Content-Security-Policy has blocked as inline.
 * @param {HTMLStyleElement} style
 */
function restoreInlineStyles(style) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(style.textContent);
  document.adoptedStyleSheets = [sheet];
  document.documentElement.toggleAttribute("data-inline-styles-blocked", true);
  runWhenParsed(() => {
    for (const element of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[style]"))) {
      element.style.cssText = element.getAttribute("style") ?? "";
    }
  });
}
