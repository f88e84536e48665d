// Applies the host page's theme and web fonts in a frame.

import { applyTheme } from "../util/apply-theme.js";
import { getConfig } from "../util/config.js";
import { normaliseFamily } from "./font-export.js";

/** @import { Theme } from "../util/apply-theme.js" */
/** @import { FontFile } from "./font-export.js" */

export class FrameTheme {
  /** @type {Theme | undefined} */ #theme;
  /** @type {FontFace[]} */ #faces = [];
  /** The name under which each of the host's families is registered. @type {Map<string, string>} */
  #aliases = new Map();
  #fontVersion = 0;

  /** @param {Theme} theme */
  setTheme(theme) {
    this.#theme = theme;
    self.name = formatFrameName(theme);
    const config = getConfig(), families = String(theme.font ?? config.theme.font ?? "").split(",");
    const font = families.map((family) => this.#aliases.get(normaliseFamily(family)) ?? family).join();
    applyTheme(document.documentElement, config, { ...theme, font });
  }

  /**
   * Register `files` under new family names. Bokeh caches text metrics by name, and repaints only if that changes.
   * @param {FontFile[]} files
   */
  async setFonts(files) {
    const version = ++this.#fontVersion, families = [...new Set(files.map(({ family }) => family))];
    const aliases = new Map(families.map((family, index) => [family, `livefig-host-${version}-${index}`]));
    const loads = files.map(({ family, bytes, descriptors }) =>
      new FontFace(String(aliases.get(family)), bytes, descriptors).load().catch(() => [])
    );
    const faces = (await Promise.all(loads)).flat();
    if (version !== this.#fontVersion) return;
    for (const face of this.#faces) document.fonts.delete(face);
    for (const face of faces) document.fonts.add(face);
    this.#faces = faces;
    this.#aliases = aliases;
    if (this.#theme) this.setTheme(this.#theme);
  }
}

/** A frame's name carries its theme, which guard.js applies before the first paint. @param {Theme} theme */
export function formatFrameName({ scheme, ...values }) {
  return `live-fig ${scheme} ${JSON.stringify(values)}`.replace(/ \{\}$/, "");
}
