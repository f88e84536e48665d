// Packs the reader's edits into a zip of a project that `livefig build` takes.

import { strToU8, zipSync } from "npm:fflate@0.8.4";

/** @import { EditableFile, Sources } from "./types.js" */

/**
 * What app/site/editing_kit.py describes. A file has `text`, `base64`, or the path of the listed `source` to copy.
 * @typedef {object} Project
 * @property {string} name
 * @property {{path: string, text?: string, base64?: string, source?: string, only_if_edited?: boolean,
 *   append_defaults?: boolean}[]} files
 */

/**
 * @param {Project} project
 * @param {EditableFile[]} listedFiles
 * @param {Sources} sources
 * @param {object} defaults The site's defaults for the settings.
 */
export function createProjectZip({ name, files }, listedFiles, sources, defaults) {
  const originals = new Map(listedFiles.map(({ path, source }) => [path, source]));
  /** @type {Record<string, Uint8Array>} */
  const entries = {};
  for (const { path, text = "", base64, source, only_if_edited, append_defaults } of files) {
    if (source && only_if_edited && !Object.hasOwn(sources, source)) continue;
    const content = source ? sources[source] ?? originals.get(source) : text;
    entries[`${name}/${path}`] = base64 === undefined
      ? strToU8(content + (append_defaults ? `${JSON.stringify(defaults)}\n` : ""))
      : Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  }
  return new Blob([/** @type {Uint8Array<ArrayBuffer>} */ (zipSync(entries))], { type: "application/zip" });
}
