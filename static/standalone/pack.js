// Writes a single file. The build runs this under Deno, and "Download this figure" in the browser.

import { encodeBytes } from "./encoding.js";

/** @import { Download } from "../runtime/archive.js" */
/** @import { OpeningState } from "../util/environment.js" */

/**
 * What app/site/single_file.py writes for each figure.
 * @typedef {object} Manifest
 * @property {string} name The figure's name.
 * @property {string} template The page, with the two placeholders below.
 * @property {string} dialog The HTML of the template that asks what a download includes.
 * @property {Download[]} files In the order that the page needs them.
 * @property {Download[]} notices Licence notices, which stay readable text.
 */

const NOTICES_PLACEHOLDER = "<!--notices-->", FILES_PLACEHOLDER = "<!--files-->";
/** A single file contains its own manifest, under this name, so that it can write another. */
const MANIFEST_NAME = "manifest.json";
/** These are Zstandard, which the worker decompresses. Any other file is gzipped, if only for the checksum. */
const RUNTIME_ARCHIVE_PATTERN = /^runtime\/.*\.bin$/;

/** @param {string} text */
const escapeHtml = (text) => text.replace(/[&<"]/g, (character) => `&#${character.charCodeAt(0)};`);

/**
 * @param {Manifest} manifest
 * @param {Map<string, Uint8Array<ArrayBuffer>>} contents The bytes of its files and notices, by name.
 * @param {OpeningState | null} openingState
 */
export async function packFigure(manifest, contents, openingState) {
  /** @param {string} name */
  const getBytes = (name) => /** @type {Uint8Array<ArrayBuffer>} */ (contents.get(name));
  const blocks = await Promise.all([
    ...manifest.files.map(({ name }) => packFile(name, getBytes(name))),
    packFile(MANIFEST_NAME, new TextEncoder().encode(JSON.stringify(manifest))),
  ]);
  const notices = manifest.notices.map(({ name }) => formatNotice(name, new TextDecoder().decode(getBytes(name))));
  const [head, remainder] = manifest.template.split(NOTICES_PLACEHOLDER);
  const [middle, tail] = remainder.split(FILES_PLACEHOLDER);
  const totalLength = blocks.reduce((sum, block) => sum + block.size, 0);
  const stateJson = JSON.stringify(openingState).replaceAll("<", "\\u003c");
  return new Blob([
    head,
    ...notices,
    middle,
    `<div id="packed-files" data-length="${totalLength}" hidden>\n`,
    ...blocks,
    // This comes last, so its absence shows that the file is truncated.
    `</div>\n<script type="application/json" id="opening-state">${stateJson}</script>`,
    tail,
  ], { type: "text/html" });
}

/** @param {string} name @param {Uint8Array<ArrayBuffer>} bytes */
async function packFile(name, bytes) {
  const isGzipped = !RUNTIME_ARCHIVE_PATTERN.test(name);
  if (isGzipped) {
    const stream = new Blob([bytes]).stream().pipeThrough(new CompressionStream("gzip"));
    bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  }
  const attributes = `data-name="${escapeHtml(name)}" data-size="${bytes.length}"${isGzipped ? " data-gzip" : ""}`;
  return new Blob([`<script type="application/octet-stream" ${attributes}>`, encodeBytes(bytes), "</script>\n"]);
}

/** @param {string} name @param {string} text */
function formatNotice(name, text) {
  const title = escapeHtml(name.replace(/^licences\/|\.txt$/g, ""));
  // The parser drops one newline after <pre>.
  return `<details class="listing"><summary>${title}</summary>` +
    `<pre tabindex="0" data-notice="${escapeHtml(name)}">\n${escapeHtml(text)}</pre></details>\n`;
}
