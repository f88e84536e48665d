// The site's strings and theme, which app/support/page_config.py supplies.

/** @typedef {"light" | "dark"} Scheme */
/** @typedef {Partial<Record<Scheme, string>>} SchemeColours */

/**
 * @typedef {object} Config
 * @property {string} language A BCP 47 tag.
 * @property {Record<string, string>} strings
 * @property {Record<string, string>} playerStrings Those of sims/messages.py that differ from English.
 * @property {{font: string | null, background: SchemeColours, accent: SchemeColours}} theme
 * @property {Record<string, [string, string]>} palette The light and dark value of each colour, by its CSS variable.
 */

/** @type {Config | undefined} */
let config;

/** Call this first in a script that runs outside a site's pages. @param {Config} value */
export function setConfig(value) {
  config = value;
}

/** @returns {Config} */
export function getConfig() {
  return config ?? (config = JSON.parse(document.getElementById("livefig-config")?.textContent ?? "{}"));
}

/**
 * Return a string of app/languages/en.yaml in the site's language, with its placeholders replaced by `values`.
 * @param {string} key Must be a literal, since the build searches the source for the keys to include.
 * @param {Record<string, unknown>} [values]
 */
export function translate(key, values = {}) {
  return (getConfig().strings?.[key] ?? key).replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
}
